use crate::games::{Position, Ruleset, parse_position};

/// Tables are stored under these spellings, so none of them may change.
#[test]
fn each_ruleset_has_one_spelling() {
    for (typed, canonical) in [
        ("04.30", "4.3"),
        ("4.", "4.0"),
        ("00.00[00]", "0.0"),
        ("0.7373[73]", "0.[73]"),
        ("0.137[37]", "0.1[37]"),
        ("4?.0", "grundy"),
        ("{2}!.", "grundy"),
        ("0.{2,3}", "0.C"),
        ("0.3!3=", "0.33"),
        ("0.3f!", "0.3F!"),
        ("0.6?", "0.6!"),
        ("0.{1, 2=}", "0.6="),
        ("8?.0", "8?.0"),
        ("0.{1,3,4,5+}", "0.{1,3+}"),
        ("0.{4,0}", "0.{0,4}"),
        ("{2+}!.0", "{2+}!.0"),
        ("0.[*=]", "0.[{0+}=]"),
        ("0.{3,2!}", "0.{2!,3}"),
        ("0.{2,3!+}", "0.{2,3!+}"),
        ("0.{2=,3?,4+?}", "0.{2=,3?+}"),
        ("0.{3=,3!}", "0.{3!,3=}"),
        ("S({2,3})", "sub(2,3)"),
        ("sub([3, 2])", "sub(2,3)"),
        ("sub(3..)", "sub(3..)"),
        ("sub-1..", "sub(1..)"),
        ("sub(7.., 1, 5..6, 9)", "sub(1,5..)"),
        ("AllBut{5,3,2}", "allbut(2,3,5)"),
        ("allbut-1,2,3", "allbut(1..3)"),
    ] {
        let ruleset: Ruleset = typed.parse().unwrap();
        assert_eq!(ruleset.canonical(), canonical, "{typed}");
        assert_eq!(canonical.parse::<Ruleset>().unwrap(), ruleset, "{typed}");
    }
}

#[test]
fn a_plus_within_a_code_does_not_start_a_sum() {
    let nim: Ruleset = "nim".parse().unwrap();
    for (typed, clean) in [
        ("0.{1,3+}:9 + {2+}!.0:7", "0.{1,3+}:9 + {2+}!.0:7"),
        ("3,4 + 0.6=:5", "nim:3,4 + 0.6=:5"),
        ("3 + sub-3..:40", "nim:3 + sub(3..):40"),
        ("4.:5", "4.0:5"),
    ] {
        assert_eq!(parse_position(typed, Some(&nim)).unwrap().to_string(), clean);
    }
}

#[test]
fn a_refusal_names_the_true_cause() {
    for (typed, cause) in [
        ("0.???:5", "write `x` for each unknown digit"),
        ("0.6!!:5", "does not come straight after a digit"),
        ("0.[3]!:5", "does not come straight after a digit"),
        ("4!:5", "needs a point"),
        (".:5", "has no digits"),
        ("0.{}:5", "numbers of heaps"),
        ("0.{1,3:5", "`}`"),
        ("0.{63}:5", "limit of 62"),
        ("0.{2!,3}=:5", "both within its braces and after them"),
        ("{1+}.0:5", "takes nothing must split"),
        ("80.0:5", "one digit before its point"),
        ("sub(1,2,4,8,...):5", "is not guessed"),
        ("sub(1,2,4…):5", "is not guessed"),
        ("sub(1...3):5", "two points"),
        ("sub({2,3):5", "`}`"),
        ("allbut(3..):5", "finite list"),
        ("allbut(primes):5", "finite list"),
        ("albut(2):5", "`allbut`"),
    ] {
        let message = typed.parse::<Position>().unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains("example"), "{typed}: {message}");
    }
}

#[test]
fn a_code_has_at_most_10000_digits() {
    let code = |digits: usize| format!("0.{}7", "0".repeat(digits - 1));
    assert!(code(10_000).parse::<Ruleset>().is_ok());
    assert!(code(10_001).parse::<Ruleset>().unwrap_err().to_string().contains("limit of 10000"));
}
