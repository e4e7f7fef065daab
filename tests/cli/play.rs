//! Games against the computer and between two people, over a pipe.

use crate::support::Sandbox;

fn transcript(position: &str, typed: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "start,a + b\nstart,a\na,end\nb,a\nb,end\n");
    sandbox.build("games.db", "graph-g --edges moves.csv");
    sandbox.pipe(&(typed.replace(';', "\n") + "\n"), &format!("--db games.db play {position}")).ok()
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "no `{words}` in:\n{text}");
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
        ("nim 1 1 --players 2", "1;1", "Player 2 wins!"),
        ("nim 1 1 --players 2 --misere", "1;1", "Player 1 wins!"),
    ] {
        let text = transcript(position, typed);
        assert!(text.ends_with(&format!("{ending}\n")), "{text}");
    }
}

#[test]
fn illegal_moves_hints_and_undo_are_answered_patiently() {
    let text = transcript("chomp 3x4", "undo;1 1;9 9;what;hint;3 4;undo;moves;quit");
    assert_says(&text, "There is nothing to undo.");
    assert_eq!(text.matches("is not a legal move here").count(), 3, "{text}");
    assert_says(&text, "You can win: bite row 2, column 3.");
    assert_eq!(text.matches("Position: chomp:3x4").count(), 2, "{text}");
    assert_eq!(text.matches("\n  bite row").count(), 11, "{text}");
    assert!(text.ends_with("Goodbye.\n"));
    assert_says(&transcript("kayles:2 + nim:2", "2 -> 0"), "That fits parts 1 and 2.");
    assert_says(&transcript("nim 3 4 5", "take 2"), "That fits parts 1, 2 and 3.");
}

#[test]
fn only_a_perfect_opponent_needs_the_game_to_be_in_reach() {
    Sandbox::new().run("play grundy 1e15").fails(3, "out of reach");
    assert_says(&transcript("grundy 1e15 --level easy", "1"), "The computer splits");
    Sandbox::new().run("play nim 3 --players 2 --level easy").fails(2, "two players");
}

#[test]
fn a_known_win_is_played_even_where_the_other_bites_are_unknown() {
    assert_says(&transcript("chomp 30x30", "30 30"), "The computer bites row 2, column 2.");
}

#[test]
fn the_computer_wins_quickly_and_loses_slowly() {
    assert_says(&transcript("nim 2 3 5 7 --first computer", ""), "The computer takes 3 from 3.");
    assert_says(&transcript("nim 2 3 1 --first computer", ""), "The computer takes 1 from 3.");
}

#[test]
fn every_game_has_a_board() {
    for (position, board) in [
        ("nim 3 7", "  1: nim:3  ooo\n  2: nim:7  ooooo oo\n"),
        ("kayles 3", "   I I I\n   1 2 3\n"),
        ("dawsons-chess 2", "   v v\n   . .\n   ^ ^\n   1 2\n"),
        ("officers 3", "  ooo\n"),
        ("wythoff 2 1", "   1 . . Q\n   0 * . .\n     0 1 2\n"),
        ("chomp 2x2", "   1 P #\n   2 # #\n"),
        ("fibonacci-nim 4", "  oooo\n  At most 3 may be taken now.\n"),
        ("cram:.#/..", "   1 . #\n   2 . .\n"),
        ("graph-g:b", "  move to a\n  move to end\n"),
        ("kayles 1e18", "  Still standing: 1 to 1000000000000000000\n"),
    ] {
        assert_says(&transcript(&format!("{position} --players 2"), ""), board);
    }
}

#[test]
fn pins_keep_their_numbers() {
    let text = transcript("kayles 9 --players 2", "1;take pins 4 and 5;take pin 6;5;8-9;3 7");
    assert_says(&text, "Player 1 takes pin 6.");
    assert_says(&text, "Position: kayles:2,1\n   . I I . . . I . .\n   1 2 3 4 5 6 7 8 9\n");
    assert_eq!(text.matches("is not a legal move here").count(), 2, "{text}");
}

#[test]
fn moves_are_taken_as_people_type_them() {
    for (position, typed, understood) in [
        ("sub-1,3,4 10", "3", "take 3 from 10"),
        ("nim 3 4", "4", "take 4 from 4"),
        ("nim 3 4", "Remove 1 from 4", "take 1 from 4"),
        ("nim 3 4", "part 2: 1", "take 1 from 4"),
        ("nim 3 4 5", "take 2 from heap 1", "take 2 from 3"),
        ("nim 3 4 5", "Take 2 from pile #3.", "take 2 from 5"),
        ("nim 3 4 5", "heap 2: 1", "take 1 from 4"),
        ("nim 3 4 5", "take 1 from heap 5", "take 1 from 5"),
        ("nim 3 4 5", "take 1 from the heap of 3", "take 1 from 3"),
        ("nim 7", "take 2 from heap 1", "take 2 from 7"),
        ("grundy 7 9", "split heap 2 into 2 and 7", "split 9 into 2 and 7"),
        ("officers 4 6", "take 1 from heap 2, leaving 2 and 3", "take 1 from 6, leaving 2 and 3"),
        ("fibonacci-nim 9", "take 2 from heap 1", "take 2"),
        ("wythoff 3 5", "take 1 from heap 2", "take 1 from the second heap"),
        ("grundy 7", "2", "split 7 into 2 and 5"),
        ("grundy 7 9", "4 3", "split 7 into 3 and 4"),
        ("officers 6", "2+3", "take 1 from 6, leaving 2 and 3"),
        ("kayles 7", "7 -> 1+5 (take pin 2)", "take pin 2"),
        ("kayles 7", "6, 5", "take pins 5 and 6"),
        ("kayles 3 7", "7 -> 6 (take pin 1) in part 2 (kayles:7)", "take pin 1 in part 2"),
        ("dawsons-chess 5", "5", "advance the pawn in column 5"),
        (
            "dawsons-chess 5",
            "5 -> 3 (advance the pawn in column 1 or column 5)",
            "advance the pawn in column 1",
        ),
        ("cram 2x3", "1 2 2 2", "cover row 1, column 2 and row 2, column 2"),
        ("wythoff 3 5", "1 1", "take 1 from both heaps"),
        ("wythoff 3 5", "down 2", "take 2 from the second heap"),
        ("wythoff 3 5", "to 1 5", "take 2 from the first heap"),
    ] {
        assert_says(&transcript(position, typed), &format!("You {understood}.\n"));
    }
    for (position, typed) in
        [("kayles 7", "take pins 3 and 5"), ("nim 5", "-1"), ("officers 5", "take pin 2")]
    {
        assert_says(&transcript(position, typed), "not a legal move");
    }
}

#[test]
fn every_listed_move_and_the_example_in_the_help_can_be_typed() {
    let sum = "sub-2,5:6 + grundy:5 + 0.F:5 + kayles:3 + dawsons-chess:4 + dawsons-kayles:3 + chomp:2 \
        + wythoff:1,1 + fibonacci-nim:3 + graph-g:start --players 2";
    let text = transcript(sum, "moves;help");
    let listed = text
        .split("your move:\n")
        .nth(1)
        .unwrap()
        .lines()
        .filter_map(|line| line.strip_prefix("  "));
    let examples = text.split("For example: `").skip(1).filter_map(|rest| rest.split('`').next());
    let moves: Vec<&str> = listed.chain(examples).collect();
    assert_eq!(moves.len(), 27 + 8, "{text}");
    let replay = transcript(sum, &moves.join(";undo;"));
    let understood =
        replay.lines().filter_map(|line| line.strip_prefix("Player 1 ")?.strip_suffix('.'));
    let as_orders: Vec<String> = understood.map(|words| words.replacen("s ", " ", 1)).collect();
    assert_eq!(as_orders, moves);
}

#[test]
fn the_first_move_that_threw_away_a_win_is_named_at_the_end() {
    let text = transcript("sub-1,2 7 --players 2", "1;1;1;2;2");
    assert_says(&text, "Move 3 threw away a win. The position was sub(1,2):5:");
    assert_says(&text, "Player 1's move was: take 1 from 5.\nA winning move was: take 2 from 5.");
    assert_says(&transcript("nim 2", "2"), "You never threw away a win.");
    assert_says(&transcript("nim 1 1", "1"), "There was never a win to throw away.");
}

#[test]
fn the_easy_level_makes_mistakes_and_a_seed_repeats_them() {
    let game = |seed| transcript(&format!("nim 9 --first computer --level easy --seed {seed}"), "");
    let games: Vec<String> = (0..8).map(game).collect();
    assert!(games.iter().any(|text| text.ends_with("The computer wins.\n")));
    assert!(games.iter().any(|text| text.ends_with("Goodbye.\n")));
    assert_eq!((0..8).map(game).collect::<Vec<_>>(), games);
}

#[test]
fn a_drawn_game_has_a_hint_and_ends_by_repetition() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "start,a\nstart,end\na,trap\na,b\nb,a\ntrap,end\n");
    sandbox.build("games.db", "graph-g --edges moves.csv --cycles");
    let text = sandbox.pipe("hint\nb\nb\n", "--db games.db play graph-g:a").ok();
    assert_says(&text, "you can draw: move to b.");
    assert!(text.ends_with("The game is a draw.\n"), "{text}");
    let text = sandbox.pipe("a\n", "--db games.db play graph-g:start").ok();
    assert_says(&text, "Move 1 threw away a win.");
}

#[test]
fn a_game_on_a_graph_shows_who_touches_whom() {
    let sandbox = Sandbox::new();
    sandbox.write("path.csv", "from,to\na,b\nb,c\nc,d\n");
    sandbox.build("games.db", "node-kayles-g --edges path.csv");
    let text = sandbox.pipe("b\nd\n", "--db games.db play node-kayles-g:all --players 2").ok();
    assert_says(&text, "  b touches a, c\n");
    assert_says(&text, "  d stands alone\n");
    assert!(text.ends_with("Player 2 wins!\n"), "{text}");
}
