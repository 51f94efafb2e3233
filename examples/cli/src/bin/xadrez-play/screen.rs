//! What the players see.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
};

use xadrez_board::{Color, Move, Ply, Square, Tint};
use xadrez_cli::picture::{Style, is_screen};
use xadrez_diagram::Diagram;
use xadrez_draw::Status;
use xadrez_notation::{Language, MoveWriter, Notation, Origins};
use xadrez_table::{Event, Phase};

use crate::game::Game;

/// The moves that stand beside the board: one to each rank.
const RECENT_MOVES: usize = 8;

pub(crate) fn say(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}

fn title(side: Color) -> &'static str {
    ["White", "Black"][side.index()]
}

pub(crate) struct Screen {
    style: Style,
    pub(crate) notation: Notation,
    pub(crate) language: Language,
    pub(crate) is_flipped: bool,
    /// As they stand on the line above the prompt.
    clocks: Option<String>,
}

fn clocks(game: &Game) -> Option<String> {
    let show = |side| {
        let seconds = game.table.clock(side, game.now())?.remaining().as_millis().div_ceil(1000);
        let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
        let front = if hours > 0 { format!("{hours}:{minutes:02}") } else { minutes.to_string() };
        Some(format!("{} {front}:{:02}", title(side), seconds % 60))
    };
    Some(format!("{}   {}", show(Color::White)?, show(Color::Black)?))
}

impl Screen {
    pub(crate) fn new(style: Style, notation: Notation, language: Language) -> Self {
        Self { style, notation, language, is_flipped: false, clocks: None }
    }

    fn writer(&self) -> MoveWriter {
        MoveWriter::new(self.notation).language(self.language)
    }

    /// A move in the present position.
    pub(crate) fn spell(&self, game: &Game, mv: Move) -> String {
        self.writer()
            .write_with_origins(
                game.position(),
                &Origins::after(&game.terms.start, game.plies()),
                mv,
            )
            .to_string()
    }

    pub(crate) fn score(&self, game: &Game) -> String {
        let result = game.outcome().map_or("*".into(), |outcome| outcome.to_string());
        format!("{} {result}", self.writer().line(&game.terms.start, game.plies()))
            .trim_start()
            .into()
    }

    /// The moves so far, each with its number and side.
    fn spelt_moves(&self, game: &Game) -> Vec<(u32, Color, String)> {
        let texts = self.writer().write_each(&game.terms.start, game.plies());
        let spelt = game.table.history().positions().zip(texts);
        spelt
            .map(|(position, text)| (position.fullmove_number(), position.turn(), text.to_string()))
            .collect()
    }

    pub(crate) fn show_board(
        &self,
        game: &Game,
        marks: impl IntoIterator<Item = Square>,
    ) -> io::Result<()> {
        let near = game.terms.engine.map_or(Color::White, |engine| !engine);
        let mut diagram =
            Diagram::of(game.position()).bottom(if self.is_flipped { !near } else { near });
        if let Some(Ply::Move(mv)) = game.plies().last() {
            diagram = diagram.last_move(mv.from(), mv.to());
        }
        let board = self.style.draw(
            &marks.into_iter().fold(diagram, |diagram, square| diagram.mark(square, Tint::Green)),
        );

        let moves = self.spelt_moves(game);
        let row = |pair: &[(u32, Color, String)]| {
            let [white, black] = Color::ALL
                .map(|side| pair.iter().find(|ply| ply.1 == side).map_or("", |ply| &ply.2));
            format!("{:5}. {white:10} {black}", pair[0].0)
        };
        let rows: Vec<_> = moves.chunk_by(|a, b| a.0 == b.0).map(row).collect();
        let mut recent = rows[rows.len().saturating_sub(RECENT_MOVES)..].iter();
        say("")?;
        board.lines().try_for_each(|line| {
            say(format!("{line:26}{}", recent.next().map_or("", String::as_str)).trim_end())
        })
    }

    /// The board, and whatever must be said about it.
    pub(crate) fn show(&self, game: &Game) -> io::Result<()> {
        self.show_board(game, [])?;
        match (game.table.phase(), game.table.history().status(game.table.settings().rules)) {
            (Phase::Over(end), _) => {
                say(format_args!("{}: {end}. Type \"new\" for another game.", end.outcome))
            }
            (Phase::Paused, _) => say("The clocks are stopped. Type \"resume\" to go on."),
            (_, status) => {
                if game.position().is_check() {
                    say("Check!")?;
                }
                if matches!(status, Status::Claimable(_)) && !game.is_engines_turn() {
                    say(format_args!("By typing \"draw\", {status}."))?;
                }
                Ok(())
            }
        }
    }

    pub(crate) fn tell(&self, game: &Game, events: &[Event]) -> io::Result<()> {
        events.iter().try_for_each(|&event| match event {
            Event::Moved(side, _) if game.terms.engine == Some(side) => self
                .spelt_moves(game)
                .last()
                .iter()
                .try_for_each(|(.., text)| say(format_args!("{} plays {text}.", title(side)))),
            Event::Offered(side, proposal) if game.terms.engine.is_none() => say(format_args!(
                "{} offers {proposal}. {} may type \"accept\" or \"decline\".",
                title(side),
                title(!side)
            )),
            Event::Declined(side, proposal) => {
                say(format_args!("{} declines {proposal}.", title(side)))
            }
            _ => Ok(()),
        })
    }

    pub(crate) fn prompt(&mut self, game: &Game) -> io::Result<()> {
        self.clocks = clocks(game);
        self.clocks.iter().try_for_each(say)?;
        let side = if game.outcome().is_some() { "" } else { title(game.position().turn()) };
        // A terminal echoes the line feed that is typed.
        write!(io::stdout(), "{side}> {}", if io::stdin().is_terminal() { "" } else { "\n" })?;
        io::stdout().flush()
    }

    /// Rewrites the line above the prompt, and leaves the cursor where it is.
    pub(crate) fn update_clocks(&mut self, game: &Game) -> io::Result<()> {
        if let Some(clocks) = clocks(game).filter(|clocks| {
            self.clocks.as_ref() != Some(clocks) && is_screen() && io::stdin().is_terminal()
        }) {
            write!(io::stdout(), "\x1b7\x1b[A\r{}\x1b[K\x1b8", self.clocks.insert(clocks))?;
        }
        io::stdout().flush()
    }
}
