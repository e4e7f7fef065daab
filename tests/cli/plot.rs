//! Pictures.

use crate::support::Sandbox;

const PIECE: &str = "#12395b";
const HIGHLIGHT: &str = "#d55e00";
const REMOVED: &str = "#fbd9bd";

fn picture_in(sandbox: &Sandbox, arguments: &str) -> String {
    sandbox.ok(&format!("{arguments} -o plot.svg"));
    String::from_utf8(sandbox.read("plot.svg")).unwrap()
}

fn picture(arguments: &str) -> String {
    picture_in(&Sandbox::new(), &format!("plot {arguments}"))
}

/// How many figures are filled with this colour, the square of a legend included.
fn marks(svg: &str, colour: &str) -> usize {
    let start = format!("<path fill=\"{colour}\"");
    svg.lines().filter(|line| line.starts_with(&start)).map(|path| path.matches('M').count()).sum()
}

/// The lines of text in a picture, in order.
fn texts(svg: &str) -> Vec<&str> {
    svg.lines().filter_map(|line| Some(line.strip_suffix("</text>")?.split_once('>')?.1)).collect()
}

fn with_graph(edges: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", edges);
    sandbox.build("games.db", "graph-g --edges moves.csv");
    sandbox
}

#[test]
fn each_plot_is_small_and_has_a_title_axes_and_a_legend() {
    for (arguments, words) in [
        ("grundy", ["Grundy values of Grundy's game", ">heap<", "1 to 7 heaps in a bin"]),
        ("kayles --to 1e6", ["heaps 0 to 1,000,000", ">Grundy value<", "256 or more"]),
        ("sub-1,3,4 --to 12", ["with period 7.", "every second period", "value 0"]),
        ("chomp --to 14x14", ["Winning first bites", "poison", ">4,9 or 5,6<"]),
        ("chomp --to 3x200", ["P-positions of Chomp", "length of row 2", "length of row 3"]),
        ("chomp --to 5x9 --table p-positions", ["within 5x9", "length of row 5", "P-positions<"]),
        ("chomp --to 3x200 --table openings", ["first bites", "column of the bite", "3 rows"]),
        ("chomp --to 4x5 --table values", ["full Chomp boards", ">columns<", "value 0"]),
        ("wythoff", ["Wythoff", "second heap", "the player to move loses"]),
        ("wythoff --to 100 --table values", ["Grundy values", "second heap", "value 1–"]),
        ("cram --to 3x4", ["Grundy values of Cram", ">columns<", "value 0"]),
        ("fibonacci-nim --to 12", ["fibonacci-nim", "limit", "value 0"]),
    ] {
        let svg = picture(arguments);
        assert!(svg.starts_with("<svg") && svg.ends_with("</svg>\n") && !svg.contains("href"));
        assert!(svg.len() < 500_000, "{arguments}");
        words.iter().for_each(|words| assert!(svg.contains(words), "{arguments}: {words}"));
    }
}

#[test]
fn every_point_of_a_small_plot_is_drawn() {
    // Below 100, the lost heaps of Grundy's game are 0, 1, 2, 4, 7, 10, 20, 23, 26, 50 and 53.
    let grundy = picture("grundy --to 99");
    assert_eq!((marks(&grundy, PIECE), marks(&grundy, HIGHLIGHT)), (1 + 89, 1 + 11));
    assert_eq!(marks(&picture("wythoff --to 10"), "#0072b2"), 1 + 9);
    // Only 8x10 has two winning bites, and 1x1 has none.
    let openings = picture("chomp --to 8x10");
    assert_eq!((marks(&openings, "#005a8f"), marks(&openings, "#b83c00")), (1 + 78, 1 + 2));
}

#[test]
fn a_small_grid_has_its_values_written_in_it() {
    let svg = picture("wythoff --to 3 --table values");
    assert_eq!(texts(&svg)[2..18].join(" "), "0 1 2 3 1 2 0 4 2 0 1 5 3 4 5 6");
}

#[test]
fn an_exercise_gives_nothing_away_and_its_key_marks_each_winning_move() {
    let exercise = picture("nim 3 4 5");
    assert_eq!((marks(&exercise, PIECE), marks(&exercise, REMOVED)), (12, 0));
    assert_eq!(texts(&exercise), ["nim:3,4,5", "3", "4", "5"]);
    for (position, moves, removed) in [
        ("nim 3 4 5", &["take 2 from 3"][..], 2),
        ("nim 1 2 --misere", &["take 2 from 2"], 2),
        ("nim 1 2 3", &[], 0),
        ("grundy 6", &["split 6 into 2 and 4"], 0),
        ("kayles 4", &["take pins 2 and 3"], 2),
        ("dawsons-chess 5", &["advance the pawn in column 3"], 9),
        ("dawsons-chess 2", &["advance the pawn in column 1", "advance the pawn in column 2"], 12),
        ("kayles:IXIIIIIIIIIII", &["take pin 6", "take pin 10"], 2),
        ("nim 1 1 1", &["take 1 from 1"; 3], 3),
        (
            "cram 1x3",
            &[
                "cover row 1, column 1 and row 1, column 2",
                "cover row 1, column 2 and row 1, column 3",
            ],
            4,
        ),
        ("officers 5", &["take 1 from 5, leaving 2 and 2", "take 1 from 5"], 2),
        (
            "wythoff 2 2",
            &[
                "take 1 from the second heap",
                "take 1 from the first heap",
                "take 2 from both heaps",
            ],
            3,
        ),
        ("chomp 2x3 + nim:0", &["bite row 2, column 3"], 6),
        ("cram 1x4", &["cover row 1, column 2 and row 1, column 3"], 2),
        ("node-kayles 1x3", &["choose row 1, column 2"], 3),
        ("fibonacci-nim 4", &["take 1"], 1),
    ] {
        let key = picture(&format!("{position} --moves winning"));
        let marked: Vec<_> = texts(&key)
            .into_iter()
            .filter_map(|text| text.strip_prefix("Winning move: "))
            .collect();
        assert_eq!((&marked[..], marks(&key, REMOVED)), (moves, removed), "{position}");
    }
}

#[test]
fn a_key_leaves_out_no_winning_move() {
    let key = picture("dawsons-chess:18 --moves winning");
    let column =
        |text: &str| text.strip_prefix("Winning move: advance the pawn in column ")?.parse().ok();
    assert_eq!(Vec::<u8>::from_iter(texts(&key).into_iter().filter_map(column)), [5, 7, 12, 14]);
    let key = picture(&format!("nim{} --moves winning", " 1".repeat(15)));
    assert_eq!(key.matches("take 1 from 1").count(), 15);
    assert!(key.contains("more winning moves:") && key.contains("take 1 from 1 in part 15"));
}

#[test]
fn a_row_is_drawn_with_its_gaps() {
    let exercise = picture(&format!("kayles:{}", "IX".repeat(30)));
    assert_eq!((marks(&exercise, PIECE), texts(&exercise).last()), (30, Some(&"60")));
}

#[test]
fn a_large_graph_speaks_of_replies_only_if_there_are_some() {
    let edges: String = (0..30).map(|node| format!("start,n{node}\n")).collect();
    let note = |edges: &str| {
        let svg = picture_in(&with_graph(edges), "--db games.db plot graph-g:start");
        texts(&svg).last().unwrap().to_string()
    };
    assert_eq!(note(&edges), "n29");
    assert_eq!(note(&format!("{edges}n0,end\n")), "Every move is shown, but not the replies.");
}

#[test]
fn a_position_that_is_too_large_is_refused_and_no_file_is_left() {
    let sandbox = Sandbox::new();
    let many = format!("nim{}", " 1".repeat(25));
    for position in ["nim 1e18", "kayles 301", "chomp 1x1000", "wythoff 5 9e18", &many] {
        sandbox.run(&format!("plot {position} -o large.svg")).fails(2, "too large to draw");
    }
    sandbox.run("plot chomp 40x41 --moves winning -o large.svg").fails(3, "is not known");
    assert!(!sandbox.path("large.svg").exists());
}

#[test]
fn the_extension_chooses_the_format() {
    let sandbox = Sandbox::new();
    sandbox.ok("plot grundy --to 99 -o values.PNG");
    let file = std::io::Cursor::new(sandbox.read("values.PNG"));
    let mut painted = png::Decoder::new(file).read_info().unwrap();
    // The title is the only thing in the top rows, so this shows that text is painted.
    let dark_in_row = |_| {
        let row = painted.next_row().unwrap().unwrap();
        row.data().iter().step_by(4).filter(|&&red| red < 64).count()
    };
    assert!((0..90).map(dark_in_row).sum::<usize>() > 2000);
    sandbox.run("plot grundy --to 99 -o values.jpg").fails(2, "only SVG and PNG");
    assert!(sandbox.ok("plot nim 3 -o -").starts_with("<svg"));
}

#[test]
fn names_from_a_file_stay_text() {
    let sandbox = with_graph("from,to\nstart,<script>&\n<script>&,]]>\u{ffff}\n");
    let svg = picture_in(&sandbox, "--db games.db plot graph-g:start");
    assert_eq!(texts(&svg)[2..], ["\"&lt;script&gt;&amp;\"", "\"]]&gt;\u{fffd}\""]);
    sandbox.run("--db games.db plot graph-g -o plot.svg").fails(2, "is a whole number");
}

#[test]
fn a_png_is_refused_if_its_font_lacks_a_name() {
    let sandbox = with_graph("from,to\nstart,左\nstart,右\nначало,конец\n");
    sandbox.run("--db games.db plot graph-g:start -o a.png").fails(2, "its font lacks");
    assert!(!sandbox.path("a.png").exists());
    assert!(picture_in(&sandbox, "--db games.db plot graph-g:start").contains('左'));
    sandbox.ok("--db games.db plot graph-g:начало -o a.png");
}

#[test]
fn a_graph_with_numbered_nodes_is_plotted_like_a_heap_game() {
    let edges: String = (1001..=1009).map(|node| format!("{node},{}\n", node - 1)).collect();
    let svg = picture_in(&with_graph(&edges), "--db games.db plot graph-g");
    assert!(svg.contains("nodes 1,000 to 1,009"));
    assert_eq!((marks(&svg, PIECE), marks(&svg, HIGHLIGHT)), (1 + 5, 1 + 5));
}
