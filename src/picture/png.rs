//! Painting a drawing as a PNG, with a font that is compiled into the program.
//!
//! It is painted and compressed a band of rows at a time, so its pixels are never all in memory.

use std::io::Write;

use tiny_skia::{FillRule, LineJoin, Paint, PathBuilder, Pixmap, Rect, Stroke, Transform};
use ttf_parser::{Face, OutlineBuilder};

use super::drawing::Mark;
use super::text::Anchor;
use super::{Colour, Drawing, Figure, Pixels, Point, Text};
use crate::base::error::{Error, Result};
use crate::base::text::quoted;

/// Twice the size stays sharp in print and on a projector.
const SCALE: f64 = 2.0;
/// A larger picture is painted at a smaller scale, so that viewers can open it.
const MOST_PIXELS: f64 = 16e6;
const PIXELS_IN_BAND: u32 = 1 << 18;

struct Painter {
    band: Pixmap,
    regular: Face<'static>,
    bold: Face<'static>,
    /// The first character that the font lacks.
    missing: Option<char>,
}

pub fn paint(drawing: &Drawing) -> Result<Vec<u8>> {
    paint_in_bands(drawing, PIXELS_IN_BAND)
        .map_err(|cause| Error::input(format!("the PNG cannot be made: {cause}")))
}

fn paint_in_bands(
    drawing: &Drawing,
    pixels_in_band: u32,
) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let scale = SCALE.min((MOST_PIXELS / (drawing.width * drawing.height)).sqrt());
    let [width, height] = [drawing.width, drawing.height].map(|side| (side * scale) as u32);
    let band_height = pixels_in_band.div_ceil(width.max(1)).min(height);
    let mut painter = Painter {
        band: Pixmap::new(width, band_height).ok_or("it has no area")?,
        regular: Face::parse(dejavu::sans::regular(), 0)?,
        bold: Face::parse(dejavu::sans::bold(), 0)?,
        missing: None,
    };
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    // The paper is opaque, so the painter's premultiplied pixels are plain ones.
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    let mut rows = writer.stream_writer()?;
    for top in (0..height).step_by(band_height as usize) {
        painter.band.fill(tiny_skia::Color::WHITE);
        let scaled = Transform::from_scale(scale as f32, scale as f32);
        painter.paint(&drawing.marks, scaled.post_translate(0.0, -(top as f32)));
        let pixels = width * band_height.min(height - top);
        rows.write_all(&painter.band.data()[..pixels as usize * tiny_skia::BYTES_PER_PIXEL])?;
    }
    // Names that are painted as rows of empty boxes could not be told apart.
    if let Some(missing) = painter.missing {
        let missing = quoted(&missing.to_string());
        return Err(format!("its font lacks {missing}; an SVG can show any text").into());
    }
    rows.finish()?;
    writer.finish()?;
    Ok(file)
}

impl Painter {
    fn paint(&mut self, marks: &[Mark], transform: Transform) {
        // The band's edges, in the units of these marks.
        let [top, bottom] = [0, self.band.height()]
            .map(|row| f64::from((row as f32 - transform.ty) / transform.sy));
        let is_near =
            |(from, to): (Pixels, Pixels), margin| from - margin < bottom && to + margin > top;
        let visible = |figures: &[Figure], margin| {
            outline(figures.iter().filter(|figure| is_near(figure.top_and_bottom(), margin)))
        };
        for mark in marks {
            match mark {
                Mark::Fill(colour, figures) => self.fill(visible(figures, 1.0), *colour, transform),
                Mark::Stroke(colour, width, figures) => {
                    let line_join = LineJoin::Round;
                    let stroke = Stroke { width: *width as f32, line_join, ..Stroke::default() };
                    if let Some(path) = visible(figures, width + 1.0).finish() {
                        self.band.stroke_path(&path, &solid(*colour), &stroke, transform, None);
                    }
                }
                Mark::Text(at, text) => {
                    let length = if text.runs_upwards { text.width() } else { 0.0 };
                    if is_near((at.y, at.y), 2.0 * text.size + length) {
                        self.write(text, moved_to(*at, transform));
                    }
                }
                Mark::Group(corner, marks) => self.paint(marks, moved_to(*corner, transform)),
            }
        }
    }

    fn fill(&mut self, outline: PathBuilder, colour: Colour, transform: Transform) {
        if let Some(path) = outline.finish() {
            self.band.fill_path(&path, &solid(colour), FillRule::Winding, transform, None);
        }
    }

    fn write(&mut self, text: &Text, transform: Transform) {
        let face = if text.is_bold { &self.bold } else { &self.regular };
        let mut line = Line::default();
        for character in text.words.chars() {
            let Some(glyph) = face.glyph_index(character) else {
                self.missing.get_or_insert(character);
                continue;
            };
            face.outline_glyph(glyph, &mut line);
            line.width += f32::from(face.glyph_hor_advance(glyph).unwrap_or(0));
        }
        let start = match text.anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => -line.width / 2.0,
            Anchor::End => -line.width,
        };
        let scale = text.size as f32 / f32::from(face.units_per_em());
        let transform = transform
            .pre_rotate(if text.runs_upwards { -90.0 } else { 0.0 })
            .pre_translate(start * scale, text.baseline() as f32)
            .pre_scale(scale, -scale);
        self.fill(line.outline, text.colour, transform);
    }
}

fn moved_to(point: Point, transform: Transform) -> Transform {
    transform.pre_translate(point.x as f32, point.y as f32)
}

fn solid(colour: Colour) -> Paint<'static> {
    let ([red, green, blue], mut paint) = (colour.channels(), Paint::default());
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}

fn outline<'a>(figures: impl Iterator<Item = &'a Figure>) -> PathBuilder {
    let mut path = PathBuilder::new();
    let single = |point: &Point| (point.x as f32, point.y as f32);
    for figure in figures {
        match figure {
            Figure::Rectangle(corner, width, height) => {
                let (x, y) = single(corner);
                if let Some(rectangle) = Rect::from_xywh(x, y, *width as f32, *height as f32) {
                    path.push_rect(rectangle);
                }
            }
            Figure::Circle(centre, radius) => {
                path.push_circle(centre.x as f32, centre.y as f32, *radius as f32);
            }
            Figure::Line(from, to) => {
                path.move_to(from.x as f32, from.y as f32);
                path.line_to(to.x as f32, to.y as f32);
            }
            Figure::Polygon(corners) => {
                corners.iter().take(1).map(single).for_each(|(x, y)| path.move_to(x, y));
                corners.iter().skip(1).map(single).for_each(|(x, y)| path.line_to(x, y));
                path.close();
            }
            Figure::Curve(points) => {
                let [from, first, second, to] = points.each_ref().map(single);
                path.move_to(from.0, from.1);
                path.cubic_to(first.0, first.1, second.0, second.1, to.0, to.1);
            }
        }
    }
    path
}

/// The outlines of the glyphs so far, in the font's units.
#[derive(Default)]
struct Line {
    outline: PathBuilder,
    width: f32,
}

impl OutlineBuilder for Line {
    fn move_to(&mut self, x: f32, y: f32) {
        self.outline.move_to(self.width + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.outline.line_to(self.width + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.outline.quad_to(self.width + x1, y1, self.width + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.outline.cubic_to(self.width + x1, y1, self.width + x2, y2, self.width + x, y);
    }

    fn close(&mut self) {
        self.outline.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Query, Tablebase};

    fn pixels(drawing: &Drawing, pixels_in_band: u32) -> Vec<u8> {
        let file = std::io::Cursor::new(paint_in_bands(drawing, pixels_in_band).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        pixels
    }

    #[test]
    fn bands_leave_no_seams() {
        let position = "kayles:4 + wythoff:2,3 + chomp:2x3 + nim:3".parse().unwrap();
        let key = Tablebase::starter().unwrap().answer_picture(&position, &Query::default());
        let mut drawing = key.unwrap().drawing;
        drawing.write(Point::new(12.0, 200.0), Text::new("along an axis").centred().upwards());
        let (whole, banded) = (pixels(&drawing, u32::MAX), pixels(&drawing, 20_000));
        assert!(whole.contains(&0x22) && whole.len() == banded.len());
        // A curve that is cut at the edge of a band is smoothed a little differently.
        let differences = whole.iter().zip(banded).map(|(whole, banded)| whole.abs_diff(banded));
        assert!(differences.max() < Some(100));
    }
}
