//! The heap games that have a name, and the ways to write the others.

use std::sync::Arc;

use super::{Code, Digit, HeapRules};
use crate::games::traits::{Form, Named};

pub const NAMED: &[Named<HeapRules>] = &[
    Named { names: &["nim"], example: "3,4,5", ruleset: || HeapRules::Nim },
    Named { names: &["grundy", "grady-gamble"], example: "5,8,13", ruleset: || HeapRules::Grundy },
    Named { names: &["kayles"], example: "1,11", ruleset: || code("kayles", 0, &[7, 7], &[]) },
    Named {
        names: &["dawsons-chess"],
        example: "18",
        ruleset: || code("dawsons-chess", 0, &[1, 3, 7], &[]),
    },
    Named {
        names: &["dawsons-kayles"],
        example: "18",
        ruleset: || code("dawsons-kayles", 0, &[0, 7], &[]),
    },
    Named { names: &["officers"], example: "20", ruleset: || code("officers", 0, &[6], &[]) },
    Named { names: &["lasker"], example: "2,5,7", ruleset: || code("lasker", 4, &[], &[3]) },
];

/// The rules of a named code in its own terms.
pub fn rules_of(name: &str) -> Option<&'static str> {
    Some(match name {
        "kayles" => "in a row of pins, knock down one pin, or two pins that stand side by side",
        "dawsons-kayles" => "in a row of pins, knock down two pins that stand side by side",
        "dawsons-chess" => {
            "advance a pawn in one of a row of columns; forced captures clear it and its neighbours"
        }
        "officers" => {
            "take one counter from a heap of two or more, and if you like split the rest in two"
        }
        "lasker" => "take any number from one heap, or split one heap in two",
        _ => return None,
    })
}

/// A named code, from the digit before its point, those after it, and those that repeat.
fn code(name: &'static str, whole: u8, fraction: &[u8], cycle: &[u8]) -> HeapRules {
    let digits = |digits: &[u8]| digits.iter().copied().map(Digit).collect::<Vec<_>>();
    let code = Code::new(Digit(whole), &digits(fraction), &digits(cycle));
    HeapRules::Code(Arc::new(code.named(name)))
}

pub const FORMS: &[Form] = &[
    Form {
        keyword: None,
        examples: &["0.137:18", "4.7:9", "0.3F:20", "0.[3]:7"],
        help: "Any octal or hexadecimal code. The digit at place k says what may be left after taking k\n\
            from a heap: add 1 for nothing, 2 for one heap, 4 for two and 8 for three. [..] repeats.",
    },
    Form {
        keyword: None,
        examples: &["kayles:IXIIIIIIIIIII"],
        help: "A game that is played on a row, typed as that row: I is a pin or a pawn, and X or . a gap.",
    },
    Form {
        keyword: None,
        examples: &["0.3F!:20", "8?.0:20", "0.6=:20", "0.{1,3+}:20"],
        help: "Generalised digits. Braces list how many heaps may be left, and 3+ is three or more. After a\n\
            digit, ! makes those heaps all differ, ? not all equal, and = all equal.",
    },
    Form {
        keyword: Some("sub"),
        examples: &["sub(1,3,4):10", "sub(1..3):9", "sub(3..):40"],
        help: "Take from one heap a number in the set. Or, with a name in place of the set:\n\
            \x20 squares          a square (1, 4, 9, ...)\n\
            \x20 triangular       a triangular number (1, 3, 6, ...)\n\
            \x20 cubes            a cube (1, 8, 27, ...)\n\
            \x20 primes           a prime (2, 3, 5, ...)\n\
            \x20 fibonacci        a Fibonacci number (1, 2, 3, 5, ...)\n\
            \x20 powers-of-2      a power of 2 (1, 2, 4, ...)\n\
            \x20 proper-divisors  a proper divisor of its size",
    },
    Form {
        keyword: Some("allbut"),
        examples: &["allbut(2,3,5):40"],
        help: "Take from one heap any number that is not in the set.",
    },
];
