use super::testing::{lines, saved_forms};
use crate::base::limits::LINE_BYTES;
use crate::database::plan::{parse_plan, read_plan};
use crate::database::position_list::PositionList;

/// Each position, or `LINE: cause`.
fn positions(bytes: &[u8], game: Option<&str>) -> Vec<String> {
    let mut list =
        PositionList::new(lines(bytes), game.map(|game| game.parse().unwrap()), false).unwrap();
    let replies = std::iter::from_fn(|| list.next(&mut || Ok(())).unwrap());
    replies
        .map(|(line, read)| {
            read.map_or_else(|error| format!("{line}: {error}"), |position| position.to_string())
        })
        .collect()
}

#[test]
fn position_lists_read_alike_however_they_were_saved() {
    for text in [
        "nim:3,3\nkayles:1000000\n",
        "# games\n\n nim:3,3\u{a0} # even\n,,\nKAYLES 1E+06\n",
        "\"nim:3,3\",,\nkayles:1000000.0;;\n",
        "Position\n\"nim:3,3\"\nkayles:1e6\n",
        "Spring term;;\n\nid;POSITION;note\n1;nim:3,3;\"a;\nb\"\n;;\n2; \"kayles:1e6\" ;é\n",
        "#\tposition\n1\tnim:3,3\n2\tkayles:1e6\n",
    ] {
        for bytes in saved_forms(text) {
            assert_eq!(positions(&bytes, None), ["nim:3,3", "kayles:1000000"], "{text:?}");
        }
    }
    assert_eq!(positions(b"5 7\n5\t7\n\"5\",\"7\"\n5.0;7.0\n", Some("nim")), ["nim:5,7"; 4]);
}

#[test]
fn a_bad_line_costs_that_line_only() {
    let long = [b"position\n".as_slice(), &vec![b'7'; 2 * LINE_BYTES + 9], b"\r\nnim:1\n"].concat();
    for (bytes, cause) in [
        (&b"position\nnim:3,3\nnim:1\n"[..], "double quotes"),
        (b"id,position\n1,nim:3,3\n2,nim:1\n", "3 cells, not 2"),
        (b"id,position\n1,\"nim:3\n2,nim:1\n", "not closed"),
        (b"id,position\n1,\"nim:3\n2,\"nim:1\"\n", "not closed"),
        (b"\nnim:1.23457E+17\nnim:1\n", "rounded"),
        (b"id,position\n#a,nim:3\n2,nim:1\n", "a comment, or a row"),
        (b"\xff\xfe\n\0\0\xd8\n\0n\0i\0m\0:\x001\0", "UTF-16"),
        (b"id,position\n# 1,nim:3\n2,nim:1\n", "a comment, or a row"),
        (b"\n1,nim:3\nid,position\n2,nim:1\n", "above the header"),
        (b"\nn\0i\0m\0\nnim:1\n", "byte-order mark"),
        (b"\nnim:\xe9\nnim:1\n", "UTF-8"),
        (b"title\nnim:2\nposition\nnim:1\n", "above the header"),
        (&long, "limit"),
    ] {
        let replies = positions(bytes, None);
        assert!(replies[0].starts_with("2: ") && replies[0].contains(cause), "{replies:?}");
        assert_eq!(replies[1..], ["nim:1"]);
    }
}

#[test]
fn plans_read_alike_and_name_their_faults() {
    let clean = parse_plan("[[table]]\nruleset = '0.3f'\nto = '1000'\nvalues = true").unwrap();
    for bytes in
        saved_forms("# plan\n[[Table]]\nRULESET\u{a0}= \"0.3F\"\nto = 1e3\nvalues = TRUE\n")
    {
        assert_eq!(read_plan(lines(&bytes)).unwrap(), clean);
    }
    for (text, cause) in [
        ("[[table]]\nruleset = 0.77\nto = 5", "in quotes"),
        ("[[table]]\nruleset = 'nim'\ntoo = 5", "unknown key `too`"),
        ("[[table]]\n\nruleset = nim", "line 3"),
        ("", "no table"),
    ] {
        assert!(parse_plan(text).unwrap_err().to_string().contains(cause), "{text}");
    }
}
