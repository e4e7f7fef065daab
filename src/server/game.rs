//! `/api/game/..`: what the explorer asks about a game. Each request carries the whole game.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::State;
use axum::response::Response;
use serde::{Deserialize, Serialize};

use super::boards::{Board, MOST_SHAPES};
use super::lanes::Task;
use super::reply::Reply;
use super::{App, Shared, parameters, query};
use crate::picture::pool::ShapePool;
use crate::play::{Choice, Level, Match, Player, Referee, Review};
use crate::report::words::{rules, short_position, short_value};
use crate::{Error, Position, Result, Verdict};

const SHOWN_BOARDS: usize = 24;
/// A board with more moves than this is not clicked, and lists only its first few.
const MOST_MOVES: usize = 1000;
const FIRST_MOVES: usize = 30;
/// The most boards that the positions of one game may have together.
const MOST_PAST_BOARDS: usize = 100_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    position: String,
    /// The moves that have been made, as they are typed.
    #[serde(default)]
    moves: Vec<String>,
    #[serde(default)]
    misere: bool,
    #[serde(default)]
    opponent: Opponent,
    #[serde(default)]
    computer_starts: bool,
    #[serde(default)]
    explain: bool,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Opponent {
    #[default]
    Person,
    Perfect,
    Easy,
}

impl Request {
    fn players(&self) -> [Player; 2] {
        let computer = Player::Computer(match self.opponent {
            Opponent::Person => return [Player::Person(1), Player::Person(2)],
            Opponent::Perfect => Level::Perfect,
            Opponent::Easy => Level::Easy,
        });
        if self.computer_starts { [computer, Player::You] } else { [Player::You, computer] }
    }

    fn replay(&self, app: &App, task: Task) -> Result<Match> {
        let referee =
            Referee::new(Arc::clone(&app.tablebase), query::play(self.misere), task.limits)
                .cancelled_by(task.cancel)
                .searching(task.may_search);
        let start: Position = self.position.parse()?;
        let (mut game, mut boards) = (Match::new(referee, &start, self.players())?, 0);
        for typed in &self.moves {
            game.referee.budget().check_limits()?;
            boards += game.tabletop().part_count();
            if boards > MOST_PAST_BOARDS {
                return Err(Error::NoRoom("the game is too long for the explorer".into()));
            }
            game.make(game.read(typed)?);
        }
        Ok(game)
    }
}

async fn answer<T: Serialize>(
    app: Arc<App>,
    body: Bytes,
    ask: impl Fn(&Match, &Request) -> Result<T> + Send + Sync + 'static,
) -> Reply {
    let request: Request = parameters::of_body(&body)?;
    app.look_up_or_search(move |app, task| -> Result<Response> {
        app.json(&ask(&request.replay(app, task)?, &request)?)
    })
    .await
}

/// All that the players see. It gives no answer away, and so needs no search.
#[derive(Serialize)]
struct Scene {
    position: String,
    rules: Vec<String>,
    help: Vec<String>,
    prompt: String,
    computer_moves: bool,
    ending: Option<String>,
    history: Vec<PastMove>,
    kept_by_undo: Option<usize>,
    #[serde(flatten)]
    pool: ShapePool,
    boards: Vec<Board>,
    hidden_boards: usize,
}

#[derive(Serialize)]
struct PastMove {
    typed: String,
    sentence: String,
}

pub async fn scene(State(app): Shared, body: Bytes) -> Reply {
    answer(app, body, |game, _| {
        let (referee, tabletop) = (&game.referee, game.tabletop());
        let (mut pool, mut boards) = (ShapePool::default(), Vec::new());
        let most_shapes = MOST_SHAPES / tabletop.part_count().min(SHOWN_BOARDS);
        for lone in tabletop.each_part().take(SHOWN_BOARDS) {
            let mut choices = referee.legal_moves(&lone, MOST_MOVES + 1)?;
            let more_moves = choices.len() > MOST_MOVES;
            choices.truncate(if more_moves { FIRST_MOVES } else { MOST_MOVES });
            boards.push(Board::new(referee, &lone, &choices, more_moves, most_shapes, &mut pool)?);
        }
        let history = game.history().iter().map(|played| PastMove {
            typed: played.choice.typed(),
            sentence: played.player.plays(&played.choice),
        });
        let start = game.history().first().map_or(tabletop, |first| &first.before);
        Ok(Scene {
            position: short_position(&tabletop.position()),
            rules: rules(&start.position(), referee.play()),
            help: referee.help(tabletop)?,
            prompt: game.mover().prompt(),
            computer_moves: !game.mover().is_human(),
            ending: game.ending()?,
            history: history.collect(),
            kept_by_undo: game.kept_by_undo(),
            hidden_boards: tabletop.part_count() - boards.len(),
            pool,
            boards,
        })
    })
    .await
}

/// What best play gives the player who moves, as the page names it.
pub fn fate(verdict: Option<Verdict>) -> &'static str {
    match verdict {
        Some(Verdict::Win) => "win",
        Some(Verdict::Draw) => "draw",
        Some(Verdict::Loss) => "loss",
        None => "unknown",
    }
}

#[derive(Serialize)]
struct Analysis {
    fate: &'static str,
    value: Option<String>,
    unknown: Option<String>,
    explanation: Option<String>,
    /// The best first.
    moves: Vec<JudgedMove>,
    more_moves: bool,
}

#[derive(Serialize)]
struct JudgedMove {
    typed: String,
    words: String,
    fate: &'static str,
    value: Option<String>,
}

pub async fn analysis(State(app): Shared, body: Bytes) -> Reply {
    answer(app, body, |game, request| {
        let report = game.referee.analyse(game.tabletop(), request.explain)?;
        let (answer, mut moves) = (&report.answer, Vec::new());
        for listed in answer.moves.iter().flatten() {
            moves.extend(game.tabletop().choices(listed).into_iter().map(|choice| JudgedMove {
                typed: choice.typed(),
                words: choice.words,
                fate: fate(listed.verdict()),
                value: listed.value.map(|value| value.0.to_string()),
            }));
        }
        Ok(Analysis {
            fate: fate(answer.verdict()),
            value: answer.smith_value().as_ref().map(short_value),
            unknown: report.unknown(),
            moves,
            more_moves: answer.more_moves,
            explanation: report.explanation,
        })
    })
    .await
}

/// A move, and what is said with it.
#[derive(Serialize)]
struct Suggestion {
    typed: Option<String>,
    remark: Option<String>,
}

pub async fn reply(State(app): Shared, body: Bytes) -> Reply {
    answer(app, body, |game, _| {
        let (Player::Computer(level), None) = (game.mover(), game.ending()?) else {
            return Err(Error::input("it is not the computer's turn"));
        };
        let (choice, remark) = game.computer_move(level, &mut fastrand::Rng::new())?;
        Ok(Suggestion { typed: Some(choice.typed()), remark })
    })
    .await
}

pub async fn hint(State(app): Shared, body: Bytes) -> Reply {
    answer(app, body, |game, _| {
        let advice = game.hint()?;
        let typed = advice.best.as_ref().ok().map(Choice::typed);
        Ok(Suggestion { typed, remark: Some(advice.to_string()) })
    })
    .await
}

#[derive(Default, Serialize)]
struct LookBack {
    /// The number of the move that threw away a win.
    mistake: Option<usize>,
    sentences: Vec<String>,
}

pub async fn review(State(app): Shared, body: Bytes) -> Reply {
    answer(app, body, |game, _| {
        Ok(match game.review()? {
            Review::Mistake(mistake) => LookBack {
                mistake: Some(mistake.number),
                sentences: [mistake.heading()].into_iter().chain(mistake.sentences()).collect(),
            },
            Review::Faultless(words) => LookBack { mistake: None, sentences: vec![words.into()] },
            Review::Unknown => LookBack::default(),
        })
    })
    .await
}
