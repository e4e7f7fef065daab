//! Expressions and conditions, over a block of bindings at once.

use super::column::{Column, Row, rows_where};
use crate::base::budget::Stop;
use crate::games::rule::language::{Condition, Expression};

/// Why a batch of moves was not made.
pub enum Halt {
    /// Something may be undefined, or the moves are too many.
    Unsure,
    Stopped(Stop),
}

/// Bindings of a clause's variables, in the order of their states. There is at least one.
pub struct Block {
    pub rows: usize,
    /// The index of each row's state in the batch.
    pub owners: Column,
    pub variables: Vec<Column>,
}

impl Block {
    /// A block made from this one. Only the variables that have a bit in `live` are kept.
    pub fn derive(&self, rows: usize, live: u32, column: impl Fn(&Column) -> Column) -> Self {
        let mut variables = Vec::with_capacity(self.variables.len() + 1);
        let kept = |(at, old)| if live >> at & 1 == 1 { column(old) } else { Column::Same(0) };
        variables.extend(self.variables.iter().enumerate().map(kept));
        Self { rows, owners: column(&self.owners), variables }
    }

    pub fn take(&self, rows: &[Row], live: u32) -> Self {
        self.derive(rows.len(), live, |column| column.take(rows))
    }

    /// Keeps the rows at which the mask is set; `None` if there are none.
    pub fn filter(self, mask: &[bool], live: u32) -> Option<Self> {
        if mask.iter().fold(true, |all, is_set| all & is_set) {
            return Some(self);
        }
        let rows = rows_where(mask, true);
        (!rows.is_empty()).then(|| self.take(&rows, live))
    }

    pub fn value(&self, expression: &Expression) -> Result<Column, Halt> {
        let column = match expression {
            Expression::Number(number) => Some(Column::Same(*number)),
            Expression::Variable(variable) => Some(self.variables[*variable].clone()),
            Expression::Unary(operator, operand) => self.value(operand)?.unary(*operator),
            Expression::Binary(operator, operands) => {
                self.value(&operands[0])?.binary(*operator, &self.value(&operands[1])?)
            }
        };
        column.ok_or(Halt::Unsure)
    }

    pub fn values(&self, expressions: &[Expression]) -> Result<Vec<Column>, Halt> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    pub fn mask(&self, condition: &Condition) -> Result<Vec<bool>, Halt> {
        Ok(match condition {
            Condition::Compare(comparison, left, right) => {
                self.value(left)?.compare(*comparison, &self.value(right)?, self.rows)
            }
            Condition::IsPrime(number) => self.value(number)?.are_prime(self.rows),
            Condition::Not(inner) => self.mask(inner)?.into_iter().map(|holds| !holds).collect(),
            Condition::All(parts) | Condition::Any(parts) => {
                let (undecided, mut mask) =
                    (matches!(condition, Condition::All(_)), self.mask(&parts[0])?);
                for part in &parts[1..] {
                    let rows = rows_where(&mask, undecided);
                    if rows.is_empty() {
                        break;
                    }
                    let later = self.take(&rows, part.variables()).mask(part)?;
                    rows.iter().zip(later).for_each(|(&row, holds)| mask[row as usize] = holds);
                }
                mask
            }
        })
    }
}
