//! Reading the clauses of a rule.

mod expressions;

use std::fmt::Display;

use super::arithmetic::Listing;
use super::spelling::{KEYWORDS, spell};
use super::tokens::{Placed, Token, mistake, tokens};
use super::{Clause, Condition, Expression, Program, Sequence, Step, Variable};
use crate::base::error::{Error, Result};
use crate::base::limits::{RULE_LOOPS, RULE_NUMBERS};
use crate::games::rule::shape::Shape;

const LISTINGS: [(&str, Listing); 3] = [
    ("divisors", Listing::Divisors),
    ("prime_factors", Listing::PrimeFactors),
    ("digits", Listing::Digits),
];

pub fn parse(text: &str) -> Result<Program> {
    let mut parser = Parser { text, tokens: tokens(text)?, next: 0, names: Vec::new(), nesting: 0 };
    let (mut shape, mut clauses, mut canonical) = (None, Vec::new(), Vec::new());
    while parser.peek() != Token::End {
        let start = parser.next;
        clauses.push(parser.clause(&mut shape)?);
        canonical.push(spell(&parser.tokens[start..parser.next], |word| match parser.find(word) {
            Some(variable) => char::from(b'a' + variable as u8).into(),
            None => word.into(),
        }));
        parser.eat(";");
    }
    let empty = || Error::with_example("the rule has no clause", "n -> n - k for k in 1..3");
    let texts: Vec<&str> = clauses.iter().map(|clause| &clause.text[..]).collect();
    let (text, canonical) = (texts.join("; "), canonical.join("; "));
    Ok(Program { shape: shape.ok_or_else(empty)?, clauses, text, canonical })
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Placed<'a>>,
    next: usize,
    /// The variables that the clause has bound so far. A number in the pattern has an empty name.
    names: Vec<&'a str>,
    nesting: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.next].0
    }

    fn is_at(&self, wanted: &str) -> bool {
        matches!(self.peek(), Token::Word(text) | Token::Sign(text) if text == wanted)
    }

    fn eat(&mut self, wanted: &str) -> bool {
        let is_found = self.is_at(wanted);
        self.next += usize::from(is_found);
        is_found
    }

    fn expect(&mut self, wanted: &str, purpose: &str) -> Result<()> {
        if self.eat(wanted) { Ok(()) } else { self.expected(format!("`{wanted}` {purpose}")) }
    }

    fn refuse<T>(&self, token: usize, cause: impl Display) -> Result<T> {
        Err(mistake(self.text, self.tokens[token].1, cause))
    }

    fn expected<T>(&self, wanted: impl Display) -> Result<T> {
        let found = match self.peek() {
            Token::End | Token::Sign(";") => "the clause ends".into(),
            Token::Word(text) | Token::Sign(text) => format!("found `{text}`"),
            Token::Number(number) => format!("found `{number}`"),
        };
        self.refuse(self.next, format!("expected {wanted}, but {found}"))
    }

    /// Reads one or more items with commas between them, and the closing bracket.
    fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        self.expect(close, "or `,`").map(|()| items)
    }

    fn find(&self, name: &str) -> Option<Variable> {
        self.names.iter().position(|bound| *bound == name)
    }

    fn is_at_clause_end(&self) -> bool {
        self.peek() == Token::End || self.is_at(";")
    }

    fn clause(&mut self, shape: &mut Option<Shape>) -> Result<Clause> {
        let start = self.next;
        self.names.clear();
        if self.is_at("rule") && self.tokens[start + 1].0 == Token::Sign("(") {
            return self.refuse(start, "expected the clauses alone, without `rule( )` around them");
        }
        let (own_shape, required) = self.pattern()?;
        let shape = *shape.get_or_insert(own_shape);
        if own_shape != shape {
            let cause = format!("expected {shape} as in the first clause, but found {own_shape}");
            return self.refuse(start, format!("all clauses must have one shape: {cause}"));
        }
        self.expect("->", "after the pattern")?;
        // The result uses variables that are bound after it, so it is read last.
        let result_start = self.next;
        while !(self.is_at_clause_end() || self.is_at("for") || self.is_at("if")) {
            self.next += 1;
        }
        let result_end = self.next;
        let steps = self.steps(shape)?;
        let end = std::mem::replace(&mut self.next, result_start);
        let result = self.result(shape)?;
        if self.next != result_end {
            return self.expected("an operator, `for`, `if` or `;`");
        }
        self.next = end;
        let text = spell(&self.tokens[start..end], str::to_owned);
        Ok(Clause { required, steps, result, text, weight: (end - start).div_ceil(24) })
    }

    fn pattern(&mut self) -> Result<(Shape, Vec<(Variable, i64)>)> {
        let (start, is_unordered) = (self.next, self.is_at("{"));
        let place = |parser: &mut Self| {
            let Token::Number(number) = parser.peek() else {
                return parser.new_name("a pattern such as `n` or `(a, b)`").map(|name| {
                    parser.names.push(name);
                    None
                });
            };
            parser.next += 1;
            parser.names.push("");
            Ok(Some((parser.names.len() - 1, number)))
        };
        let places = if self.eat("(") || self.eat("{") {
            self.list(if is_unordered { "}" } else { ")" }, place)?
        } else {
            vec![place(self)?]
        };
        if places.len() > RULE_NUMBERS {
            return self.refuse(start, format!("a state has at most {RULE_NUMBERS} numbers"));
        }
        Ok((Shape::new(places.len(), is_unordered), places.into_iter().flatten().collect()))
    }

    fn new_name(&mut self, wanted: &str) -> Result<&'a str> {
        let name = match self.peek() {
            Token::Word(name) if !KEYWORDS.contains(&name) => name,
            _ => return self.expected(wanted),
        };
        if self.find(name).is_some() {
            return self.refuse(self.next, format!("expected a new name, but `{name}` is in use"));
        }
        if expressions::function_names().any(|function| function == name) {
            return self
                .refuse(self.next, format!("expected a new name, but `{name}` is a function"));
        }
        self.next += 1;
        Ok(name)
    }

    fn steps(&mut self, shape: Shape) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        while !self.is_at_clause_end() {
            if self.eat("if") {
                match self.condition()? {
                    Condition::All(parts) => steps.extend(parts.into_iter().map(Step::If)),
                    condition => steps.push(Step::If(condition)),
                }
            } else if !self.is_at("for") {
                return self.expected("an operator, `for`, `if` or `;`");
            } else if self.names.len() == shape.numbers() + RULE_LOOPS {
                return self.refuse(self.next, format!("a clause has at most {RULE_LOOPS} loops"));
            } else {
                self.next += 1;
                let name = self.new_name("a name after `for`")?;
                self.expect("in", "after the name")?;
                steps.push(Step::For(self.names.len(), self.sequence()?));
                self.names.push(name);
            }
        }
        Ok(steps)
    }

    fn sequence(&mut self) -> Result<Sequence> {
        if self.eat("{") {
            return self.list("}", Self::number).map(Sequence::List);
        }
        if let Some((_, listing)) = LISTINGS.into_iter().find(|(name, _)| self.eat(name)) {
            self.expect("(", "after the function")?;
            let number = self.number()?;
            return self
                .expect(")", "after its one number")
                .map(|()| Sequence::Of(listing, number));
        }
        if self.is_at("[") || self.is_at("range") && self.find("range").is_none() {
            return self.expected("a sequence such as `1..n` or `{1, 3, 4}`");
        }
        let low = self.number()?;
        self.expect("..", "as in `1..n`")?;
        Ok(Sequence::Range(low, self.number()?))
    }

    fn result(&mut self, shape: Shape) -> Result<Vec<Expression>> {
        if !self.eat("[") {
            self.state(shape)
        } else if self.eat("]") {
            Ok(Vec::new())
        } else {
            Ok(self.list("]", |parser| parser.state(shape))?.concat())
        }
    }

    fn state(&mut self, shape: Shape) -> Result<Vec<Expression>> {
        let start = self.next;
        let numbers = match shape.numbers() {
            1 if !self.is_at("{") => vec![self.number()?],
            count if (count == 1 || shape.is_unordered()) && self.eat("{") => {
                self.list("}", Self::number)?
            }
            _ if !shape.is_unordered() && self.eat("(") => self.list(")", Self::number)?,
            _ => return self.expected(format!("the shape of the pattern, {shape}")),
        };
        if numbers.len() != shape.numbers() {
            let cause = format!("expected the shape of the pattern, {shape}");
            return self.refuse(start, format!("{cause}, but found {}", numbers.len()));
        }
        Ok(numbers)
    }
}
