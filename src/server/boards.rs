//! Boards as the page shows them: a picture, and for each move its preview and where it is clicked.

use serde::Serialize;

use crate::base::text::shortened;
use crate::picture::pool::{Pooled, ShapePool};
use crate::picture::{Drawing, Pixels};
use crate::play::{Choice, Referee, Tabletop};
use crate::{Error, Result};

/// The previews that are drawn at one time may have this many shapes in all.
pub const MOST_SHAPES: usize = 2_000_000;

#[derive(Serialize)]
pub struct Board {
    name: String,
    width: Pixels,
    height: Pixels,
    picture: Option<Pooled>,
    /// Why it has no picture, or cannot be clicked.
    note: Option<String>,
    moves: Vec<BoardMove>,
    more_moves: bool,
}

#[derive(Serialize)]
struct BoardMove {
    words: String,
    preview: Option<Pooled>,
}

impl Board {
    /// The board of a tabletop that has one part, with these of its moves. It is clicked only if
    /// they are all its moves, and their previews have at most `most_shapes`.
    pub fn new(
        referee: &Referee,
        lone: &Tabletop,
        choices: &[Choice],
        more_moves: bool,
        most_shapes: usize,
        pool: &mut ShapePool,
    ) -> Result<Self> {
        let (mut picture, mut note, mut size) = (None, None, (0.0, 0.0));
        match lone.picture(None) {
            Ok(drawing @ Drawing { width, height, .. }) => {
                (picture, size) = (Some(pool.add(drawing)), (width, height));
            }
            Err(Error::Input(cause)) => note = Some(format!("No board is shown, since {cause}.")),
            Err(Error::Stopped(_)) => note = Some("This game is too large to draw.".into()),
            Err(failure) => return Err(failure),
        }
        let shapes = picture.as_ref().map(|picture| picture.shape_count() * choices.len());
        let is_clicked = !more_moves && shapes.is_some_and(|shapes| shapes <= most_shapes);
        if !is_clicked {
            note.get_or_insert("This board has too many moves for clicks.".into());
        }
        let (budget, mut moves) = (referee.budget(), Vec::new());
        for choice in choices {
            budget.check()?;
            let marked = is_clicked.then(|| lone.picture(Some(choice))).transpose()?;
            let preview = marked.map(|drawing| pool.add(drawing));
            moves.push(BoardMove { words: choice.order.clone(), preview });
        }
        let name = shortened(&lone.position().to_string(), 60).into_owned();
        Ok(Self { name, width: size.0, height: size.1, picture, note, moves, more_moves })
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        let of_move = |step: &BoardMove| {
            size_of_val(step) + step.words.len() + step.preview.as_ref().map_or(0, Pooled::bytes)
        };
        self.moves.iter().map(of_move).sum()
    }
}
