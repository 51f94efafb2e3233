//! Where the games start.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use fastrand::Rng;
use xadrez_board::Position;
use xadrez_cli::{
    input::{self, Input},
    lines::{LineFault, Lines},
    report::{Report, Status},
};
use xadrez_draw::History;
use xadrez_notation::{Epd, MoveReader};
use xadrez_pgn::Reader;

#[derive(clap::Args)]
#[group(id = "starts")]
pub(crate) struct Args {
    /// A .pgn file; or lines that begin with a FEN or with coordinate moves, up to the first tab
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Start from the positions of Chess960
    #[arg(long, conflicts_with = "openings")]
    chess960: bool,
    /// Random plies to play first [default: 4, or 0 with --openings or --chess960]
    #[arg(long, value_name = "N")]
    random_plies: Option<u8>,
    /// Decides the order of the openings, and the random plies
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub(crate) struct Openings {
    games: Vec<History>,
    random_plies: u8,
    seed: u64,
}

fn parse_line(line: &str) -> Result<History, LineFault> {
    if line.contains('/') {
        let epd = line.parse::<Epd>().map_err(|error| LineFault::new(error.offset(), error))?;
        return epd.position().map(History::new).map_err(|error| LineFault::new(0, error));
    }
    let mut game = History::default();
    for word in line.split_whitespace() {
        let fault =
            |cause: String| LineFault::new(word.as_ptr().addr() - line.as_ptr().addr(), cause);
        let ply = MoveReader::new()
            .read(game.position(), word)
            .map_err(|error| fault(error.to_string()))?;
        game.play_unchecked(
            ply.to_move().ok_or_else(|| fault("an opening cannot have a pass".into()))?,
        );
    }
    Ok(game)
}

fn read_lines(path: &Path, report: &mut Report) -> anyhow::Result<Vec<History>> {
    let (mut lines, mut games) = (Lines::open(path, None)?, Vec::new());
    while let Some(line) = lines.next_line()? {
        let game = line.and_then(|line| {
            let field = line.split('\t').next().unwrap_or_default().trim_matches('"');
            let is_heading =
                ["", "uci", "fen", "moves"].contains(&field.trim()) || field.starts_with('#');
            (!is_heading).then(|| parse_line(field)).transpose()
        });
        match game {
            Ok(game) => games.extend(game),
            Err(fault) => lines.report(report, &fault),
        }
    }
    Ok(games)
}

fn read_pgn(path: &Path, report: &mut Report) -> anyhow::Result<Vec<History>> {
    let name = input::name(path);
    let input =
        Input::open(path).and_then(|input| input.unpacked(&report.byte_progress(&name, None)));
    let mut games = Vec::new();
    for game in Reader::new(input.with_context(|| format!("cannot read {name}"))?).games() {
        match game {
            Ok(game) => {
                let mut history = History::new(*game.start());
                game.plies()
                    .map_while(|ply| ply.to_move())
                    .for_each(|mv| history.play_unchecked(mv));
                games.push(history);
            }
            Err(error) => report.say(Status::BadInput, format_args!("{name}:{error}")),
        }
    }
    Ok(games)
}

impl Args {
    pub(crate) fn load(&self, report: &mut Report) -> anyhow::Result<Openings> {
        let is_pgn = |path: &Path| {
            path.file_name()
                .is_some_and(|name| name.to_string_lossy().to_lowercase().contains(".pgn"))
        };
        let mut games = match &self.openings {
            Some(path) if is_pgn(path) => read_pgn(path, report)?,
            Some(path) => read_lines(path, report)?,
            None if self.chess960 => {
                (0..).map_while(Position::chess960).map(History::new).collect()
            }
            None => vec![History::default()],
        };
        ensure!(!games.is_empty(), "there are no openings to play");
        Rng::with_seed(self.seed).shuffle(&mut games);
        let usual = if self.openings.is_some() || self.chess960 { 0 } else { 4 };
        Ok(Openings { games, random_plies: self.random_plies.unwrap_or(usual), seed: self.seed })
    }
}

impl Openings {
    /// The opening of a pair of games. When all have been played they begin again.
    pub(crate) fn get(&self, pair: usize) -> History {
        let mut game = self.games[pair % self.games.len()].clone();
        let mut random = Rng::with_seed(self.seed.rotate_left(32) ^ pair as u64);
        for _ in 0..self.random_plies {
            random
                .choice(game.position().legal_moves())
                .into_iter()
                .for_each(|mv| game.play_unchecked(mv));
        }
        game
    }
}
