//! A rule as a tree, and the value of each of its parts.

use super::arithmetic::{Binary, Comparison, Listing, Unary, Undefined};
use crate::games::rule::shape::Shape;
use crate::theory::divisors::is_prime;

/// A variable's place: first the numbers of the pattern, and then one for each loop.
pub type Variable = usize;

#[derive(Debug)]
pub struct Program {
    pub shape: Shape,
    pub clauses: Vec<Clause>,
    /// The clauses on one line, with the author's names.
    pub text: String,
    /// The same with the variables named by their places.
    pub canonical: String,
}

#[derive(Debug)]
pub struct Clause {
    /// The numbers that the pattern demands.
    pub required: Vec<(Variable, i64)>,
    pub steps: Vec<Step>,
    /// The numbers of each state that is left, one state after another.
    pub result: Vec<Expression>,
    pub text: String,
    /// About how many steps of work it takes to try one binding of its variables.
    pub weight: usize,
}

#[derive(Debug)]
pub enum Step {
    For(Variable, Sequence),
    If(Condition),
}

#[derive(Debug)]
pub enum Sequence {
    Range(Expression, Expression),
    List(Vec<Expression>),
    Of(Listing, Expression),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expression {
    Number(i64),
    Variable(Variable),
    Unary(Unary, Box<Self>),
    Binary(Binary, Box<[Self; 2]>),
}

#[derive(Debug)]
pub enum Condition {
    Compare(Comparison, Expression, Expression),
    IsPrime(Expression),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl Expression {
    #[inline]
    pub fn value(&self, variables: &[i64]) -> Result<i64, Undefined> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Variable(variable) => Ok(variables[*variable]),
            _ => self.computed(variables),
        }
    }

    /// The recursive half of `value`, which is apart so that a leaf costs no call.
    fn computed(&self, variables: &[i64]) -> Result<i64, Undefined> {
        match self {
            Self::Unary(operator, operand) => operator.apply(operand.value(variables)?),
            Self::Binary(operator, operands) => {
                operator.apply(operands[0].value(variables)?, operands[1].value(variables)?)
            }
            Self::Number(_) | Self::Variable(_) => self.value(variables),
        }
    }

    /// Its value, if that depends on no variable.
    pub fn constant(&self) -> Option<i64> {
        (self.variables() == 0).then(|| self.value(&[]).ok())?
    }

    pub fn operands_of(&self, wanted: Binary) -> Option<&[Self; 2]> {
        match self {
            Self::Binary(operator, operands) if *operator == wanted => Some(operands),
            _ => None,
        }
    }

    /// A bit for each variable that it reads.
    pub fn variables(&self) -> u32 {
        match self {
            Self::Number(_) => 0,
            Self::Variable(variable) => 1 << variable,
            Self::Unary(_, operand) => operand.variables(),
            Self::Binary(_, operands) => Self::variables_of(&operands[..]),
        }
    }

    pub fn variables_of(all: &[Self]) -> u32 {
        all.iter().fold(0, |read, expression| read | expression.variables())
    }

    /// By how much it grows with the variable, if it is linear in that with a fixed slope.
    pub fn slope(&self, variable: Variable) -> Option<i64> {
        match self {
            _ if self.variables() >> variable & 1 == 0 => Some(0),
            Self::Variable(_) => Some(1),
            Self::Unary(Unary::Negate, operand) => operand.slope(variable)?.checked_neg(),
            Self::Binary(operator @ (Binary::Add | Binary::Subtract), operands) => {
                operator.apply(operands[0].slope(variable)?, operands[1].slope(variable)?).ok()
            }
            Self::Binary(Binary::Multiply, operands) => match operands[0].constant() {
                Some(factor) => operands[1].slope(variable)?.checked_mul(factor),
                None => operands[1].constant()?.checked_mul(operands[0].slope(variable)?),
            },
            _ => None,
        }
    }

    pub(super) fn depth(&self) -> usize {
        match self {
            Self::Number(_) | Self::Variable(_) => 0,
            Self::Unary(_, operand) => 1 + operand.depth(),
            Self::Binary(_, operands) => 1 + operands[0].depth().max(operands[1].depth()),
        }
    }
}

impl Condition {
    pub fn holds(&self, variables: &[i64]) -> Result<bool, Undefined> {
        let some_part_is = |parts: &[Self], wanted: bool| {
            let mut results = parts.iter().map(|part| part.holds(variables));
            results.find(|result| *result != Ok(!wanted)).transpose().map(|found| found.is_some())
        };
        Ok(match self {
            Self::Compare(comparison, left, right) => {
                comparison.holds(left.value(variables)?, right.value(variables)?)
            }
            Self::IsPrime(number) => is_prime(number.value(variables)?.max(0) as u64),
            Self::Not(inner) => !inner.holds(variables)?,
            Self::All(parts) => !some_part_is(parts, false)?,
            Self::Any(parts) => some_part_is(parts, true)?,
        })
    }

    pub fn variables(&self) -> u32 {
        match self {
            Self::Compare(_, left, right) => left.variables() | right.variables(),
            Self::IsPrime(number) => number.variables(),
            Self::Not(inner) => inner.variables(),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().fold(0, |read, part| read | part.variables())
            }
        }
    }
}

impl Step {
    pub fn variables(&self) -> u32 {
        match self {
            Self::If(condition) => condition.variables(),
            Self::For(_, Sequence::Range(low, high)) => low.variables() | high.variables(),
            Self::For(_, Sequence::List(items)) => Expression::variables_of(items),
            Self::For(_, Sequence::Of(_, number)) => number.variables(),
        }
    }
}
