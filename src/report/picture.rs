//! Pictures of a position: an exercise, and its answer key.
use crate::base::error::{Error, Result};
use crate::base::text::{counted, shortened};
use crate::engine::{Answer, MoveChoice, Query, Tablebase};
use crate::games::{Part, PartMove, Position};
use crate::picture::{Drawing, Page, Picture, Pixels, Text, layout, too_large};
use crate::theory::{Outcome, Play};

const MOST_PARTS: usize = 24;
/// The first winning moves each get a panel with the whole position in it. The others are listed.
const MOST_PANELS: usize = 12;
const MOST_MOVES: usize = 1000;
const PAGE_WIDTH: Pixels = 1000.0;
/// The tallest position that is drawn, and the height that its panels may fill together.
const MOST_HEIGHT: Pixels = 2500.0;
const PANELS_HEIGHT: Pixels = 5000.0;

impl Tablebase {
    /// Draws a position as its players see it, with nothing given away.
    ///
    /// ```
    /// use nimbase::Tablebase;
    ///
    /// let picture = Tablebase::starter()?.picture(&"nim:3,4,5".parse()?)?;
    /// assert!(picture.to_svg().starts_with("<svg"));
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Input`] if the position is too large to draw, and those of [`query`](Self::query).
    pub fn picture(&self, position: &Position) -> Result<Picture> {
        let parts = self.attached_parts(position, &Query::default())?;
        Ok(Page::new(shortened(&position.to_string(), 70)).around(draw(&parts, None)?))
    }

    /// The same without a title, for a page that has its own.
    pub(crate) fn bare_picture(&self, position: &Position, query: &Query) -> Result<Picture> {
        let drawing = draw(&self.attached_parts(position, query)?, None)?;
        Ok(Picture::bare(shortened(&position.to_string(), 70), drawing))
    }

    /// Draws a position once for each of its winning moves, with that move marked, and says who
    /// wins. Past 12 drawings, the other moves are listed in words. With [`MoveChoice::Best`] it
    /// marks only one move, at each place where that can be made.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`] if the winning moves are not known, and those of
    /// [`picture`](Self::picture).
    pub fn answer_picture(&self, position: &Position, query: &Query) -> Result<Picture> {
        let parts = self.attached_parts(position, query)?;
        // This comes first, so that a position that is too large is refused before it is searched.
        let unmarked = draw(&parts, None)?;
        let moves = if query.moves == MoveChoice::Best { query.moves } else { MoveChoice::Winning };
        let query =
            Query { moves, move_limit: Some(MOST_MOVES), outcome_only: true, ..query.clone() };
        let answer = self.query(position, &query)?;
        if let Some(gap) = &answer.gap {
            return Err(Error::Unknown(gap.to_string()));
        }
        let misere = if query.play == Play::Misere { ", in misère play" } else { "" };
        let mut page = Page::new(format!("{}{misere}", shortened(&position.to_string(), 70)));
        page.note(verdict(&answer));
        let winning = winning_moves(&parts, &answer);
        if winning.is_empty() {
            return Ok(page.around(unmarked));
        }
        let room = MOST_PANELS.min((PANELS_HEIGHT / unmarked.height) as usize);
        let (drawn, listed) = winning.split_at(room.min(winning.len()));
        let panels = drawn.iter().map(|marked| panel(&parts, marked));
        let panels = layout::rows(panels.collect::<Result<Vec<_>>>()?, 36.0, PAGE_WIDTH);
        Ok(page.around(match listed {
            [] => panels,
            _ => layout::column([panels, list(&parts, listed)], 36.0),
        }))
    }

    fn attached_parts(&self, position: &Position, query: &Query) -> Result<Vec<Part>> {
        if position.boards().nth(MOST_PARTS).is_some() {
            return Err(too_large(format_args!("{MOST_PARTS} parts")).at("the sum"));
        }
        self.with_session(query, |session, context| {
            Ok(session.attach(context, position)?.boards().collect())
        })
    }
}

/// A move, with the index of its part.
type Marked = (usize, PartMove);

/// Every way to make a winning move. Those in a row go from left to right.
fn winning_moves(parts: &[Part], answer: &Answer) -> Vec<Marked> {
    let mut winning = Vec::new();
    for listed in answer.moves.iter().flatten().filter(|listed| listed.wins == Some(true)) {
        let (part, component) = Part::locate(parts, listed.component);
        let ways = parts[part].ways_to_make(component, &listed.step);
        winning.extend(ways.into_iter().map(|made| (part, made)));
    }
    winning.sort_by_key(|(part, made)| match made {
        PartMove::Place(place) => (*part, Some(*place)),
        PartMove::Step(_) => (*part, None),
    });
    winning
}

fn verdict(answer: &Answer) -> &'static str {
    match answer.outcome {
        Some(Outcome::N) if answer.ended => "No move is left, so the player to move has won.",
        Some(Outcome::N) if answer.more_moves => {
            "The player to move wins. There are more winning moves than these."
        }
        Some(Outcome::N) => "The player to move wins.",
        Some(Outcome::P) => "The player to move loses: there is no winning move.",
        None if answer.is_draw => "The game is a draw: there is no winning move.",
        None => "It is not known who wins.",
    }
}

fn panel(parts: &[Part], marked @ (part, made): &Marked) -> Result<Drawing> {
    let words = parts[*part].move_in_words(made);
    let heading = Text::new(format!("Winning move: {}", shortened(&words, 70))).bold();
    Ok(layout::column([heading.into(), draw(parts, Some(marked))?], 8.0))
}

/// The winning moves that have no panel, in words.
fn list(parts: &[Part], moves: &[Marked]) -> Drawing {
    let heading = Text::new(format!("And {}:", counted(moves.len() as u64, "more winning move")));
    let entry = |(part, made): &Marked| {
        let words = parts[*part].move_in_words(made);
        let place = if parts.len() > 1 { format!(" in part {}", part + 1) } else { String::new() };
        Text::new(format!("{}{place}", shortened(&words, 90))).into()
    };
    let entries: Vec<Drawing> = moves.iter().map(entry).collect();
    let columns =
        entries.chunks(entries.len().div_ceil(3)).map(|some| layout::column(some.to_vec(), 2.0));
    layout::column([heading.bold().into(), layout::rows(columns, 36.0, PAGE_WIDTH)], 8.0)
}

/// The parts one below the other. In a sum, each has its name beside it.
fn draw(parts: &[Part], marked: Option<&Marked>) -> Result<Drawing> {
    let sum = Position::of_boards(parts.iter().cloned());
    let is_state_enough = sum.has_one_ruleset() && !sum.has_rows();
    let mut rows = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let name = |name: &dyn ToString| shortened(&name.to_string(), 30).into_owned();
        let alone = Position::of_boards([part.clone()]);
        let made = marked.filter(|(part, _)| *part == index).map(|(_, made)| made);
        let drawing = part.picture(made).map_err(|error| error.at(name(&alone)))?;
        if parts.len() == 1 {
            return Ok(drawing);
        }
        let caption =
            if is_state_enough { name(&alone.components()[0].state()) } else { name(&alone) };
        rows.push((Text::new(caption).into(), drawing));
    }
    let sum = layout::captioned(rows, 12.0);
    if sum.height > MOST_HEIGHT {
        return Err(
            too_large("two of the largest boards, or as much in smaller ones").at("the sum")
        );
    }
    Ok(sum)
}
