//! The options and the loop of the programs that read games.

use std::{
    fmt,
    num::NonZeroUsize,
    path::{Path, PathBuf},
    str::FromStr,
};

use anyhow::Context;
use indicatif::ProgressBar;
use xadrez_board::{Position, Setup};
use xadrez_notation::{Language, Notation, OptionError};
use xadrez_pgn::{Error, ErrorKind, Limits, Place, ReadOptions, Reader, Record, Warning};

use crate::{
    input::{self, Input},
    report::{Report, Status},
};

/// What to read, and how.
#[derive(Debug, clap::Args)]
pub struct ReadArgs {
    /// PGN files or plain scores, also as .zst, .gz, .bz2 or .xz; none or - is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Notation to read: san, long, coordinate, numeric, descriptive, or auto to decide game by game
    #[arg(long, value_name = "N", default_value = "auto")]
    from: Source,

    /// Piece letters to read: an ISO 639-1 code, figurine, or your own as P,N,B,R,Q,K
    #[arg(long, value_name = "L", default_value = "en")]
    from_language: Language,

    /// Where games without a FEN tag start
    #[arg(long)]
    fen: Option<Setup>,

    /// Refuse a game that needs any repair, or a move that is not spelt canonically
    #[arg(long)]
    strict: bool,

    /// Admit positions with material or checks that no game can reach
    #[arg(long)]
    relaxed: bool,

    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "T")]
    pub threads: Option<NonZeroUsize>,

    /// Print no warnings
    #[arg(long, short)]
    quiet: bool,

    /// Limit on the size of a game [default: 8388608]
    #[arg(long, value_name = "BYTES", help_heading = "Limits")]
    max_game_size: Option<usize>,

    /// Limit on the length of a comment [default: 1048576]
    #[arg(long, value_name = "BYTES", help_heading = "Limits")]
    max_comment_length: Option<usize>,

    /// Limit on the length of a tag [default: 65536]
    #[arg(long, value_name = "BYTES", help_heading = "Limits")]
    max_tag_length: Option<usize>,

    /// Limit on variations within variations [default: 10000]
    #[arg(long, value_name = "DEPTH", help_heading = "Limits")]
    max_nesting: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Source(Option<Notation>);

impl FromStr for Source {
    type Err = OptionError;

    fn from_str(name: &str) -> Result<Self, OptionError> {
        if name == "auto" { Ok(Self(None)) } else { name.parse().map(Some).map(Self) }
    }
}

/// The diagnostics of one input.
#[derive(Debug)]
pub struct Diagnostics<'a> {
    name: &'a str,
    is_quiet: bool,
    /// Where they go.
    pub report: &'a mut Report,
    bad_games: u64,
}

impl Diagnostics<'_> {
    /// Reports a bad game, with its line and a caret, or a failure of the input.
    pub fn error(&mut self, error: &Error) {
        let is_io = error.kind() == ErrorKind::Io;
        self.bad_games += u64::from(!is_io);
        let excerpt = fmt::from_fn(|f| {
            let text = error.excerpt().map(ToString::to_string).unwrap_or_default();
            text.lines().try_for_each(|line| write!(f, "\n    {line}"))
        });
        self.report.say(
            if is_io { Status::Failed } else { Status::BadInput },
            format_args!("{}:{error}{excerpt}", self.name),
        );
    }

    /// Reports a game that reads well but is bad all the same.
    pub fn reject(&mut self, place: Place, game: u64, cause: impl fmt::Display) {
        self.bad_games += 1;
        self.report
            .say(Status::BadInput, format_args!("{}:{place}: game {game}: {cause}", self.name));
    }

    /// Reports what was repaired in a good game.
    pub fn warnings(&mut self, warnings: &[Warning]) {
        for warning in warnings.iter().filter(|_| !self.is_quiet) {
            let (place, game, kind) = (warning.place(), warning.game(), warning.kind());
            self.report.say(
                Status::Good,
                format_args!("{}:{place}: game {game}: warning: {kind}", self.name),
            );
        }
    }
}

impl ReadArgs {
    fn options(&self) -> anyhow::Result<ReadOptions> {
        let mut limits = Limits::new();
        limits = self.max_game_size.map_or(limits, |most| limits.game_size(most));
        limits = self.max_comment_length.map_or(limits, |most| limits.comment_length(most));
        limits = self.max_tag_length.map_or(limits, |most| limits.tag_length(most));
        limits = self.max_nesting.map_or(limits, |most| limits.nesting(most));

        let mut options = ReadOptions::new()
            .language(self.from_language)
            .strict(self.strict)
            .relaxed(self.relaxed)
            .limits(limits);
        if let Some(notation) = self.from.0 {
            options = options.notation(notation);
        }
        if let Some(setup) = self.fen {
            let start: Position =
                if self.relaxed { setup.validate_relaxed() } else { setup.validate() }
                    .context("--fen")?;
            options = options.start(start);
        }
        Ok(options)
    }

    /// Runs `work` on every game of every input, in parallel, and `consume` on its results in order.
    /// An input that fails is reported, and the next is read. Returns the number of bad games.
    pub fn for_each_game<T: Send>(
        &self,
        report: &mut Report,
        shows_progress: bool,
        work: impl Fn(&Record) -> T + Sync,
        mut consume: impl FnMut(T, &mut Diagnostics) -> anyhow::Result<()>,
    ) -> anyhow::Result<u64> {
        let (options, threads) = (self.options()?, crate::thread_count(self.threads));
        let standard_input = self.files.is_empty().then_some(Path::new("-"));
        let mut bad_games = 0;
        for path in self.files.iter().map(PathBuf::as_path).chain(standard_input) {
            let name = &input::name(path);
            let opened = Input::open(path).and_then(|input| {
                let bar = if shows_progress {
                    report.byte_progress(name, input.size)
                } else {
                    ProgressBar::hidden()
                };
                input.unpacked(&bar)
            });
            let mut reader = match opened {
                Ok(input) => Reader::with_options(input, options.clone()),
                Err(error) => {
                    report.say(Status::Failed, format_args!("error: cannot read {name}: {error}"));
                    continue;
                }
            };
            let mut diagnostics = Diagnostics { name, is_quiet: self.quiet, report, bad_games: 0 };
            reader.for_each_parallel(threads, &work, |result| match result {
                Ok(value) => consume(value, &mut diagnostics),
                Err(error) => {
                    diagnostics.error(&error);
                    Ok(())
                }
            })?;
            diagnostics.warnings(reader.final_warning().as_slice());
            bad_games += diagnostics.bad_games;
        }
        report.end_progress();
        Ok(bad_games)
    }
}
