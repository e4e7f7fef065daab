//! Writing a drawing as SVG.

use std::fmt::{self, Display, Formatter};

use super::drawing::Mark;
use super::text::Anchor;
use super::{Colour, Drawing, Figure, Pixels, Point, Text};
use crate::base::text::joined;

pub fn write(title: &str, Drawing { width, height, marks, .. }: &Drawing) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" \
         width=\"{width}\" height=\"{height}\" font-family=\"sans-serif\" font-size=\"{}\" \
         fill=\"{}\" stroke-linejoin=\"round\">\n<title>{}</title>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"{}\"/>\n{}</svg>\n",
        Text::USUAL_SIZE,
        Colour::INK,
        escaped(title),
        Colour::PAPER,
        joined(marks, ""),
    )
}

/// Users' names must stay text. XML has no way to write the last two code points of Unicode's
/// first plane, and `Text` has already escaped the control characters.
fn escaped(words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    words.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// A tenth of a pixel is exact enough, and keeps the file small.
fn rounded(length: Pixels) -> Pixels {
    (length * 10.0).round() / 10.0
}

impl Display for Colour {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}

impl Display for Point {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", rounded(self.x), rounded(self.y))
    }
}

/// A figure displays as the data of a path, with one `M` in it.
impl Display for Figure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rectangle(corner, width, height) => {
                let (width, height) = (rounded(*width), rounded(*height));
                write!(f, "M{corner}h{width}v{height}h-{width}z")
            }
            Self::Circle(centre, radius) => {
                let radius = rounded(*radius);
                let (left, across) = (centre.moved(-radius, 0.0), 2.0 * radius);
                let arc = format!("a{radius} {radius} 0 1 1");
                write!(f, "M{left}{arc} {across} 0{arc} -{across} 0z")
            }
            Self::Line(from, to) => write!(f, "M{from}L{to}"),
            Self::Polygon(corners) => write!(f, "M{}z", joined(corners, "L")),
            Self::Curve(points) => write!(f, "M{}C{}", points[0], joined(&points[1..], " ")),
        }
    }
}

impl Display for Mark {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fill(colour, figures) => {
                writeln!(f, "<path fill=\"{colour}\" d=\"{}\"/>", joined(figures, ""))
            }
            Self::Stroke(colour, width, figures) => writeln!(
                f,
                "<path fill=\"none\" stroke=\"{colour}\" stroke-width=\"{}\" d=\"{}\"/>",
                rounded(*width),
                joined(figures, "")
            ),
            Self::Text(at, text) => write_text(f, *at, text),
            Self::Group(corner, marks) => {
                writeln!(f, "<g transform=\"translate({corner})\">\n{}</g>", joined(marks, ""))
            }
        }
    }
}

fn write_text(f: &mut Formatter<'_>, at: Point, text: &Text) -> fmt::Result {
    write!(f, "<text x=\"{}\" y=\"{}\"", rounded(at.x), rounded(at.y + text.baseline()))?;
    if text.size != Text::USUAL_SIZE {
        write!(f, " font-size=\"{}\"", rounded(text.size))?;
    }
    if text.colour != Colour::INK {
        write!(f, " fill=\"{}\"", text.colour)?;
    }
    if text.is_bold {
        f.write_str(" font-weight=\"bold\"")?;
    }
    if text.runs_upwards {
        write!(f, " transform=\"rotate(-90 {at})\"")?;
    }
    f.write_str(match text.anchor {
        Anchor::Start => "",
        Anchor::Middle => " text-anchor=\"middle\"",
        Anchor::End => " text-anchor=\"end\"",
    })?;
    writeln!(f, ">{}</text>", escaped(&text.words))
}
