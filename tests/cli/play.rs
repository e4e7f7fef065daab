//! Games against the computer, over a pipe.

use crate::support::Sandbox;

fn transcript(position: &str, typed: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "start,a + b\nstart,a\na,end\nb,a\nb,end\n");
    sandbox.build("games.db", "graph-g --edges moves.csv");
    sandbox.pipe(&(typed.replace(';', "\n") + "\n"), &format!("--db games.db play {position}")).ok()
}

#[test]
fn perfect_play_wins_and_a_slip_loses() {
    for (position, typed, ending) in [
        ("nim 1 2", "2 -> 1;1 -> 0", "You win!"),
        ("nim 1 2", "take 2 from 2", "The computer wins."),
        ("nim 1 2 --misere", "2 -> 0", "You win!"),
        ("nim 1 1 --first computer", "1 -> 0", "You win!"),
        ("grundy 6", "6 -> 2+4;3 -> 1+2", "You win!"),
        ("chomp 2x2", "2 2;1 2", "You win!"),
        ("wythoff 2 2", "2 2", "You win!"),
        ("graph-g:start", "a", "The computer wins."),
        ("kayles:2 + nim:2", "2: 2 -> 0", "The computer wins."),
    ] {
        let text = transcript(position, typed);
        assert!(text.ends_with(&format!("{ending}\n")), "{text}");
    }
}

#[test]
fn illegal_moves_hints_and_undo_are_answered_patiently() {
    let text = transcript("chomp 3x4", "undo;1 1;9 9;what;hint;3 4;undo;moves;quit");
    assert!(text.contains("There is nothing to undo."));
    assert_eq!(text.matches("is not a legal move here").count(), 3, "{text}");
    assert!(text.contains("You can win: bite row 2, column 3."), "{text}");
    assert_eq!(text.matches("Position: chomp:3x4").count(), 2, "{text}");
    assert_eq!(text.matches("\n  bite row").count(), 11, "{text}");
    assert!(text.ends_with("Goodbye.\n"));
    assert!(transcript("kayles:2 + nim:2", "2 -> 0").contains("That fits parts 1 and 2"));
}

#[test]
fn a_game_that_cannot_be_played_perfectly_is_not_begun() {
    Sandbox::new().run("play grundy 1e15").fails(3, "out of reach");
}

#[test]
fn a_known_win_is_played_even_where_the_other_bites_are_unknown() {
    assert!(
        transcript("chomp 30x30", "30 30").contains("The computer plays bite row 2, column 2.")
    );
}

#[test]
fn pins_are_counted_along_the_row() {
    for (typed, played) in [
        ("take pin 2", "7 -> 1+5"),
        ("take pins 3 and 4", "7 -> 2+3"),
        ("7 -> 6 (take pin 1)", "7 -> 6"),
    ] {
        assert!(transcript("kayles 7", typed).contains(&format!("You play {played} ")), "{typed}");
    }
    assert!(transcript("kayles 7", "take pins 3 and 5").contains("not a legal move"));
}
