use proptest::prelude::*;

use super::*;
use crate::testing::{any_position, seeded};

#[test]
fn typed_forms_mean_the_clean_ones() {
    for (typed, clean) in [
        ("Grundy 5 8 13", "grundy:5,8,13"),
        ("grady-gamble:5;8", "grundy:5,8"),
        ("4!.0:6", "grundy:6"),
        ("nim [1, 3, 5, 7]", "nim:1,3,5,7"),
        ("nim(1,3) + *3+*", "nim:1,3,3,1"),
        ("nim:1_000_000,1e6,2^20,1E+06,12.0,2.5e3", "nim:1000000,1000000,1048576,1000000,12,2500"),
        ("nim:2^63-1", "nim:9223372036854775807"),
        ("nim:9007199254740993", "nim:9007199254740993"),
        ("chomp 8 x 10", "chomp:8x10"),
        ("CHOMP:8×10", "chomp:8x10"),
        ("chomp:2x3,2X1,0,0", "chomp:3,3,1,1"),
        ("chomp 5 3 1", "chomp:5,3,1"),
        ("chomp:60x2,1", "chomp:60x2,1"),
        (".6:1e6", "0.6:1000000"),
        ("0.1E3 7", "0.1E3:7"),
        ("0.3f00:20", "0.3F:20"),
        ("0.33[33]:7", "0.[3]:7"),
        ("0.1[21]:7", "0.[12]:7"),
        ("nim:1e2+0.77:3", "nim:100 + 0.77:3"),
        ("Dawson's-Chess:\u{a0}18", "dawsons-chess:18"),
        ("S{4,1,3}:10", "sub(1,3,4):10"),
        ("sub-1,3,4:10", "sub(1,3,4):10"),
        ("sub-1,2,3 9 4", "sub(1..3):9,4"),
        ("sub( 1 .. 3, 2..5 ) : 9", "sub(1..5):9"),
        ("sub-Powers-of-2:9", "sub(powers-of-2):9"),
        ("wythoff 5 3", "wythoff:5,3"),
        ("graph(g):1,2 \"3,4\"", "graph(g):1 + graph(g):2 + graph(g):\"3,4\""),
        ("graph-fib:start", "graph(fib):start"),
        ("graph(fib) \"a \"\"b\"\" + c\"+*1", "graph(fib):\"a \"\"b\"\" + c\" + nim:1"),
    ] {
        assert_eq!(typed.parse::<Position>().unwrap().to_string(), clean, "{typed}");
    }
}

#[test]
fn doubtful_input_is_refused_with_its_cause_and_an_example() {
    for (typed, cause) in [
        ("", "no position"),
        ("nim", "needs a state"),
        ("nim:1,000", "thousands"),
        ("nim:1.000", "thousands"),
        ("nim 1 000", "thousands"),
        ("sub(1,000):5", "thousands"),
        ("nim:1,,2", "not a number"),
        ("nim:3+4", "`+` must come before"),
        ("nim:3 kayles:4", "second ruleset"),
        ("nim:3 0.77:4", "second ruleset"),
        ("nim:3 *4", "second ruleset"),
        ("nim:2^63", "limit"),
        ("nim:1e999999999999", "limit"),
        ("nim:1.23457E+17", "rounded"),
        ("nim:1.23E+06", "rounded"),
        ("nim:12345678901234568.0", "rounded"),
        ("nim:1e-3", "not a number"),
        ("nim:1..3", "cannot read"),
        ("chomp 10 9", "ambiguous"),
        ("chomp:3,5", "must not grow"),
        ("chomp:3,0,1", "must not grow"),
        ("chomp:0", "poisoned square"),
        ("grundy:-1", "negative"),
        ("grundy 5 -1", "negative"),
        ("grundy:2.5", "whole number"),
        ("0.G:3", "digits 0 to 9"),
        ("1.3:3", "must start with"),
        ("kayels:5", "`kayles`"),
        ("treblecross:5", "0.007"),
        ("S1:10 S3:10", "quotes"),
        ("sub(0,1):3", "cannot hold 0"),
        ("sub(1-3):5", "two points"),
        ("chomp:8*10", "starts a Nim heap"),
        ("sub(sqares):3", "`squares`"),
        ("wythoff:1,2,3", "exactly two"),
        ("graph(g):a kayles:3", "needs a `+`"),
    ] {
        let message = typed.parse::<Position>().unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains("example"), "{typed}: {message}");
    }
}

#[test]
fn a_game_names_the_ruleset_of_bare_lines() {
    for (game, line, clean) in [
        ("nim", "5 7 2 5", "nim:5,7,2,5"),
        ("nim", "4.0 7", "nim:4,7"),
        ("nim", "4.0:7", "4.0:7"),
        ("nim", "1E+02 + kayles 3", "nim:100 + kayles:3"),
        ("graph(g)", "kayles", "graph(g):kayles"),
        ("graph(g)", "a + kayles:3", "graph(g):a + kayles:3"),
    ] {
        let position = parse_position(line, Some(&game.parse().unwrap()));
        assert_eq!(position.unwrap().to_string(), clean);
    }
    assert!(parse_position("0.77 5", Some(&"nim".parse().unwrap())).is_err());
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_printed_position_reads_back(position in any_position()) {
        prop_assert_eq!(&position.to_string().parse::<Position>().unwrap(), &position);
        prop_assert_eq!(&format!("{position:#}").parse::<Position>().unwrap(), &position);
    }
}

#[test]
fn a_set_is_accepted_only_if_its_stored_spelling_is() {
    let pairs = |count| {
        crate::base::text::joined((1..=count).map(|at| format!("{}..{}", 3 * at, 3 * at + 1)), ",")
    };
    let largest: Ruleset = format!("sub({})", pairs(50_000)).parse().unwrap();
    assert!(largest.canonical().parse::<Ruleset>().is_ok_and(|again| again == largest));
    assert!(format!("sub({})", pairs(50_001)).parse::<Ruleset>().is_err());
}
