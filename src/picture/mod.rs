//! Pictures, for any game: shapes and text that can be written as SVG or painted as PNG.
//!
//! A family makes a [`Drawing`] from the parts in this folder, and a [`Page`] gives it a title and
//! a legend.

pub mod chart;
pub mod counters;
mod drawing;
pub mod game_graph;
pub mod layout;
mod page;
#[cfg(feature = "cli")]
mod png;
#[cfg(feature = "cli")]
pub mod pool;
pub mod raster;
pub mod sequence;
pub mod squares;
mod svg;
mod text;
pub mod value_grid;

pub use self::drawing::{Colour, Drawing, Figure, Pixels, Point, Spot};
pub use self::page::Page;
pub use self::text::Text;
use crate::base::error::Error;

/// A picture of a position or of a table.
#[derive(Clone, Debug)]
pub struct Picture {
    title: String,
    drawing: Drawing,
}

impl Picture {
    /// A drawing without a page around it.
    pub(crate) fn bare(title: impl ToString, drawing: Drawing) -> Self {
        Self { title: Text::new(title).words, drawing }
    }

    /// The picture as a self-contained SVG document.
    pub fn to_svg(&self) -> String {
        svg::write(&self.title, &self.drawing)
    }

    /// The picture as a PNG file, at twice the size of the SVG. It needs no installed font.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] if it cannot be painted, as when its font lacks a character of a name.
    #[cfg(feature = "cli")]
    pub fn to_png(&self) -> crate::base::error::Result<Vec<u8>> {
        png::paint(&self.drawing)
    }
}

/// The refusal of a position that no page could show. `limit` is what a picture can hold.
pub fn too_large(limit: impl std::fmt::Display) -> Error {
    Error::input(format!("it is too large to draw: a picture holds at most {limit}"))
}
