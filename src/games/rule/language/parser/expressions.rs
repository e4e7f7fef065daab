//! Reading numbers and conditions by precedence climbing, with Python's order of operators.

use super::{LISTINGS, Parser};
use crate::base::error::Result;
use crate::base::limits::NESTING;
use crate::games::rule::language::spelling::KEYWORDS;
use crate::games::rule::language::tokens::Token;
use crate::games::rule::language::{Binary, Comparison, Condition, Expression, Unary};
use crate::notation::nearest;

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
}

/// Each with its own level, and that of its right operand.
const OPERATORS: [(&str, Binary, Level, Level); 6] = [
    ("+", Binary::Add, Level::Sum, Level::Product),
    ("-", Binary::Subtract, Level::Sum, Level::Product),
    ("*", Binary::Multiply, Level::Product, Level::Sign),
    ("/", Binary::Divide, Level::Product, Level::Sign),
    ("%", Binary::Remainder, Level::Product, Level::Sign),
    ("^", Binary::Power, Level::Sign, Level::Sign),
];
const COMPARISONS: [(&str, Comparison); 6] = [
    ("<", Comparison::Less),
    ("<=", Comparison::AtMost),
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    (">=", Comparison::AtLeast),
    (">", Comparison::Greater),
];
const FUNCTIONS: [(&str, Function); 8] = [
    ("min", Function::OfSeveral(Binary::Min)),
    ("max", Function::OfSeveral(Binary::Max)),
    ("gcd", Function::OfSeveral(Binary::Gcd)),
    ("xor", Function::OfSeveral(Binary::Xor)),
    ("abs", Function::OfOne(Unary::Abs)),
    ("isqrt", Function::OfOne(Unary::Isqrt)),
    ("popcount", Function::OfOne(Unary::Popcount)),
    ("is_prime", Function::IsPrime),
];

#[derive(Clone, Copy)]
enum Function {
    OfOne(Unary),
    OfSeveral(Binary),
    IsPrime,
}

pub fn function_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.map(|(name, _)| name).into_iter().chain(LISTINGS.map(|(name, _)| name))
}

/// What a bracket holds is known only once it has been read.
enum Term {
    Number(Expression),
    Condition(Condition),
}

impl Parser<'_> {
    pub(super) fn number(&mut self) -> Result<Expression> {
        self.number_from(Level::Or)
    }

    pub(super) fn condition(&mut self) -> Result<Condition> {
        self.condition_from(Level::Or)
    }

    fn number_from(&mut self, level: Level) -> Result<Expression> {
        let (start, term) = (self.next, self.term(level)?);
        self.as_number(term, start)
    }

    fn condition_from(&mut self, level: Level) -> Result<Condition> {
        let (start, term) = (self.next, self.term(level)?);
        self.as_condition(term, start)
    }

    fn as_number(&self, term: Term, start: usize) -> Result<Expression> {
        match term {
            Term::Number(number) if number.depth() > NESTING => self.too_deep(start),
            Term::Number(number) => Ok(number),
            Term::Condition(_) => self.refuse(start, "expected a number, but found a condition"),
        }
    }

    fn as_condition(&self, term: Term, start: usize) -> Result<Condition> {
        let Term::Condition(condition) = term else {
            return self.refuse(start, "expected a condition such as `k != 0`, but found a number");
        };
        Ok(condition)
    }

    fn too_deep<T>(&self, start: usize) -> Result<T> {
        self.refuse(start, format!("the rule is nested deeper than the limit of {NESTING}"))
    }

    /// Reads as far as the operators bind at least this tightly.
    fn term(&mut self, level: Level) -> Result<Term> {
        let start = self.next;
        if self.nesting > NESTING {
            return self.too_deep(start);
        }
        self.nesting += 1;
        let mut term = self.operand(level)?;
        loop {
            let operator = OPERATORS.into_iter().find(|it| it.2 >= level && self.eat(it.0));
            term = if let Some((_, operator, _, right)) = operator {
                let operands = [self.as_number(term, start)?, self.number_from(right)?];
                Term::Number(Expression::Binary(operator, operands.into()))
            } else if level <= Level::Comparison && COMPARISONS.iter().any(|it| self.is_at(it.0)) {
                Term::Condition(self.comparisons(self.as_number(term, start)?)?)
            } else if level <= Level::And && self.is_at("and") {
                let first = self.as_condition(term, start)?;
                Term::Condition(Condition::All(self.series(first, "and", Level::Not)?))
            } else if level <= Level::Or && self.is_at("or") {
                let first = self.as_condition(term, start)?;
                Term::Condition(Condition::Any(self.series(first, "or", Level::And)?))
            } else {
                self.nesting -= 1;
                return Ok(term);
            };
        }
    }

    fn series(&mut self, first: Condition, word: &str, level: Level) -> Result<Vec<Condition>> {
        let mut parts = vec![first];
        while self.eat(word) {
            parts.push(self.condition_from(level)?);
        }
        Ok(parts)
    }

    fn comparisons(&mut self, mut left: Expression) -> Result<Condition> {
        let mut links = Vec::new();
        while let Some((_, comparison)) = COMPARISONS.into_iter().find(|it| self.eat(it.0)) {
            let right = self.number_from(Level::Sum)?;
            let left = std::mem::replace(&mut left, right.clone());
            links.push(Condition::Compare(comparison, left, right));
        }
        Ok(if links.len() == 1 { links.remove(0) } else { Condition::All(links) })
    }

    fn operand(&mut self, level: Level) -> Result<Term> {
        if level <= Level::Not && self.eat("not") {
            return Ok(Term::Condition(Condition::Not(self.condition_from(Level::Not)?.into())));
        }
        if self.eat("-") {
            let operand = self.number_from(Level::Sign)?;
            return Ok(Term::Number(Expression::Unary(Unary::Negate, operand.into())));
        }
        if self.eat("+") {
            return self.number_from(Level::Sign).map(Term::Number);
        }
        if self.eat("(") {
            let inner = self.term(Level::Or)?;
            if self.is_at(",") {
                let advice = "a sum of states is written in `[ ]`, and a set in `{ }`";
                return self
                    .refuse(self.next, format!("expected one number in this bracket; {advice}"));
            }
            return self.expect(")", "to close the bracket").map(|()| inner);
        }
        if let Some((name, function)) = FUNCTIONS.into_iter().find(|it| self.eat(it.0)) {
            return self.call(name, function);
        }
        let leaf = match self.peek() {
            Token::Number(number) => Expression::Number(number),
            Token::Word(name) if !KEYWORDS.contains(&name) => match self.find(name) {
                Some(variable) => Expression::Variable(variable),
                None => return self.refuse(self.next, self.unknown(name)),
            },
            _ => return self.expected("a number, a name or `(`"),
        };
        self.next += 1;
        Ok(Term::Number(leaf))
    }

    fn call(&mut self, name: &str, function: Function) -> Result<Term> {
        let start = self.next - 1;
        self.expect("(", "after the function")?;
        let mut arguments = self.list(")", Self::number)?;
        let first = arguments.remove(0);
        match (function, arguments.is_empty()) {
            (Function::IsPrime, true) => Ok(Term::Condition(Condition::IsPrime(first))),
            (Function::OfOne(operator), true) => {
                Ok(Term::Number(Expression::Unary(operator, first.into())))
            }
            (Function::OfSeveral(operator), false) => {
                let join = |left, right| Expression::Binary(operator, [left, right].into());
                Ok(Term::Number(arguments.into_iter().fold(first, join)))
            }
            (_, true) => self.refuse(start, format!("expected two or more numbers in `{name}`")),
            (_, false) => self.refuse(start, format!("expected one number in `{name}`")),
        }
    }

    fn unknown(&self, name: &str) -> String {
        let advice = if LISTINGS.iter().any(|(listing, _)| *listing == name) {
            return format!("expected a number, but `{name}` is a sequence for `for`");
        } else if self.tokens[self.next + 1].0 == Token::Sign("(") {
            match nearest(name, function_names()) {
                Some(function) => format!("did you mean `{function}`?"),
                None => {
                    format!("the functions are {}", Vec::from_iter(function_names()).join(", "))
                }
            }
        } else {
            let bound = self.names.iter().filter(|name| !name.is_empty());
            let bound: String = bound.map(|name| format!("`{name}`, ")).collect();
            format!("expected {bound}a number, or a name that `for {name} in` binds")
        };
        format!("unknown name `{name}`; {advice}")
    }
}
