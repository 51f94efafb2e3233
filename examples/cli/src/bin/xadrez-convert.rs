//! Reads games, checks every move, and writes them in another notation.

use std::{io, path::PathBuf, process::ExitCode};

use clap::{Parser, ValueEnum};
use xadrez_board::Outcome;
use xadrez_cli::{games::ReadArgs, report::Report, rewrite::Rewrite};
use xadrez_notation::{Language, MoveText, MoveWriter, Notation, movetext::GamePosition};
use xadrez_pgn::{Error, Layout, Record, Tags, Warning, WriteError, WriteOptions, Writer};
use xadrez_variant::{Rules, VariantPosition};

const EXAMPLES: &str = "Examples:
  xadrez-convert games.pgn --to long --to-language de -o partien.pgn
  echo '1. P-K4 P-K4 2. Kt-KB3' | xadrez-convert --format moves
  xadrez-convert dump.pgn.zst --tag 'WhiteElo>=2500' --bad-games bad.pgn";

/// Read games, check every move, and write them in another notation.
///
/// A bad game is reported and not written. Exit code: 0 if all is good, 1 if some game is bad, 2
/// for wrong usage or failed input or output.
#[derive(Parser)]
#[command(name = "xadrez-convert", version, after_help = EXAMPLES)]
struct Args {
    /// Notation to write: san, long, coordinate, numeric or descriptive
    #[arg(long, value_name = "N", default_value = "san")]
    to: Notation,

    /// Piece letters to write: an ISO 639-1 code, figurine, or your own as P,N,B,R,Q,K
    #[arg(long, value_name = "L", default_value = "en")]
    to_language: Language,

    /// What to write of each game
    #[arg(long, value_name = "F", default_value = "pgn")]
    format: Format,

    /// Write to this file, which is replaced only once the output is whole. It is compressed if
    /// named .gz, .zst, .bz2, .xz or .zip, and may be an input unless a bad game would be lost
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Take only games that meet every such condition: White=Tal, Event~open (contains, in any
    /// case), Result!=1-0, WhiteElo>=2500, Date<1950-07. The others are not checked
    #[arg(long, value_name = "CONDITION")]
    tag: Vec<xadrez_query::TagCondition>,

    /// Set the bad games aside in this file, byte for byte
    #[arg(long, value_name = "FILE")]
    bad_games: Option<PathBuf>,

    /// Write the knight as Kt in descriptive notation
    #[arg(long)]
    kt: bool,

    /// Leave out comments and annotation glyphs
    #[arg(long)]
    no_comments: bool,

    /// Leave out variations, and do not check them
    #[arg(long)]
    no_variations: bool,

    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// The standard's export format: tags, moves, comments and variations
    Pgn,
    /// The same, with the tags as they came and the moves on one line
    Compact,
    /// The main line and the result, a game a line
    Moves,
    /// The tags, the main line and the result, a JSON value a line
    Json,
}

#[derive(serde::Serialize)]
struct JsonGame<'a> {
    tags: &'a Tags,
    moves: Vec<MoveText>,
    result: &'static str,
}

enum Converted {
    Unwanted,
    Good(Vec<u8>, Vec<Warning>),
    Failed(WriteError),
    Bad(Error, Vec<u8>),
}

impl Args {
    fn convert(&self, record: &Record) -> Converted {
        if !self.tag.iter().all(|filter| filter.accepts(record.tag(filter.name()).as_deref())) {
            return Converted::Unwanted;
        }
        match self.write(record) {
            Ok((text, warnings)) => Converted::Good(text, warnings),
            Err(WriteError::BadGame(error)) => Converted::Bad(error, record.bytes().into_owned()),
            Err(error) => Converted::Failed(error),
        }
    }

    fn write(&self, record: &Record) -> Result<(Vec<u8>, Vec<Warning>), WriteError> {
        let moves = MoveWriter::new(self.to).language(self.to_language).knight_as_kt(self.kt);
        let pgn = |layout| {
            WriteOptions::new(layout)
                .comments(!self.no_comments)
                .nags(!self.no_comments)
                .variations(!self.no_variations)
        };
        let options = match self.format {
            Format::Pgn => pgn(Layout::Export),
            Format::Compact => pgn(Layout::Compact),
            Format::Moves => WriteOptions::new(Layout::Moves),
            Format::Json => {
                return json(record, &moves);
            }
        };
        let mut writer = Writer::with_options(Vec::new(), options.moves(moves));
        let warnings = writer.write_variant_record(record)?;
        Ok((writer.into_inner(), warnings))
    }
}

fn json(record: &Record, writer: &MoveWriter) -> Result<(Vec<u8>, Vec<Warning>), WriteError> {
    if record.rules()? == Rules::Standard {
        let game = record.to_game()?;
        let moves = writer.write_each(game.start(), game.plies()).collect();
        return Ok((json_line(game.tags(), moves, game.outcome())?, game.warnings().to_vec()));
    }
    // A move that cannot be spelt is reported with the game's place, as in the other formats.
    let options = WriteOptions::new(Layout::Moves).moves(*writer);
    Writer::with_options(io::sink(), options).write_variant_record(record)?;
    let game = record.to_variant_game()?;
    let mut origins = game.start().origins();
    let moves = game.main_line().map(|(position, ply, _)| {
        let text = position.write_ply(writer, Some(&origins), ply);
        VariantPosition::advance_origins(&mut origins, ply);
        text.map_err(WriteError::Unwritable)
    });
    Ok((
        json_line(game.tags(), moves.collect::<Result<_, _>>()?, game.outcome())?,
        game.warnings().to_vec(),
    ))
}

fn json_line(tags: &Tags, moves: Vec<MoveText>, outcome: Option<Outcome>) -> io::Result<Vec<u8>> {
    let result = outcome.map_or("*", Outcome::as_str);
    let mut line = serde_json::to_vec(&JsonGame { tags, moves, result })?;
    line.push(b'\n');
    Ok(line)
}

fn main() -> ExitCode {
    let mut args = Args::parse();
    args.read.skips_variations = args.no_variations;
    Report::run(|report| {
        let extension = match args.format {
            Format::Pgn | Format::Compact => "pgn",
            Format::Moves => "txt",
            Format::Json => "jsonl",
        };
        let mut output = Rewrite::create(
            &args.read,
            args.output.as_deref(),
            extension,
            args.bad_games.as_deref(),
        )?;
        let bad_games = args.read.for_each_game(
            report,
            !output.is_terminal(),
            |record| args.convert(record),
            |converted, diagnostics| {
                match converted {
                    Converted::Unwanted => {}
                    Converted::Good(text, warnings) => {
                        diagnostics.warnings(&warnings);
                        output.write(&text)?;
                    }
                    Converted::Failed(error) => return Err(error.into()),
                    Converted::Bad(error, bytes) => {
                        diagnostics.error(&error);
                        output.set_aside(&bytes, diagnostics)?;
                    }
                }
                Ok(())
            },
        )?;
        output.finish(&bad_games, report)
    })
}
