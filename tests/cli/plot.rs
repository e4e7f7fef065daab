//! Pictures.

use crate::support::Sandbox;

fn picture(arguments: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("plot {arguments} -o plot.svg"));
    String::from_utf8(sandbox.read("plot.svg")).unwrap()
}

/// How many rectangles have this colour.
fn marks(svg: &str, colour: &str) -> usize {
    let start = format!("<path fill=\"{colour}\"");
    svg.lines().filter(|line| line.starts_with(&start)).map(|path| path.matches('z').count()).sum()
}

#[test]
fn each_plot_is_small_and_has_a_title_axes_and_a_legend() {
    for (arguments, words) in [
        ("grundy", ["Grundy values of grundy", ">heap<", "1 to 7 heaps in a bin"]),
        ("kayles --to 1e7", ["heaps 0 to 10,000,000", ">Grundy value<", "256 or more"]),
        ("chomp --to 14x14", ["Winning first bites", "rows of the board", "several winning bites"]),
        ("chomp --to 3x200", ["P-positions of Chomp", "length of row 1", ">row 3<"]),
        (
            "chomp --to 3x200 --table openings",
            ["Winning first bites", "column of the bite", "3 rows"],
        ),
        ("wythoff", ["Wythoff", "second heap", "the player to move loses"]),
    ] {
        let svg = picture(arguments);
        assert!(svg.starts_with("<svg") && svg.ends_with("</svg>\n") && !svg.contains("href"));
        assert!(
            svg.len() < 500_000 && words.iter().all(|words| svg.contains(words)),
            "{arguments}"
        );
    }
}

#[test]
fn every_point_of_a_small_plot_is_drawn() {
    assert_eq!(marks(&picture("grundy --to 99"), "#12395b"), 100);
    assert_eq!(marks(&picture("wythoff --to 10"), "#0072b2"), 9);
    // Only 8x10 has two winning bites, and 1x1 has none.
    let openings = picture("chomp --to 8x10");
    assert_eq!((marks(&openings, "#0072b2"), marks(&openings, "#d55e00")), (78, 2));
}
