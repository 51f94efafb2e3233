//! Draws a position.

use std::{process::ExitCode, str::FromStr};

use anyhow::ensure;
use clap::Parser;
use xadrez_board::{Color, Role, Square, Tint};
use xadrez_cli::{
    lines::{LineFault, Lines},
    picture::PictureArgs,
    report::Report,
};
use xadrez_diagram::Diagram;
use xadrez_variant::{Rules, VariantSetup};

const EXAMPLES: &str = "Examples:
  xadrez-diagram startpos --flip
  xadrez-diagram '3k4/4r3/3K4/3B4/8/8/8/5R2 w' --arrow f1f8 --mark e8:red -o philidor.svg";

/// Draw a position, as text or as SVG. It need not be legal.
#[derive(Parser)]
#[command(name = "xadrez-diagram", version, after_help = EXAMPLES)]
struct Args {
    /// A FEN, its first field, or "startpos". Without it, or with -, each line of standard input is drawn
    fen: Vec<String>,
    /// The rules, for their initial position and their checks [default: standard, or as the FEN shows]
    #[arg(long, value_name = "NAME")]
    variant: Option<Rules>,
    /// Put Black at the bottom
    #[arg(long)]
    flip: bool,
    /// Leave out the names of files and ranks
    #[arg(long)]
    no_coordinates: bool,
    /// Show the last move, as e2e4
    #[arg(long, value_name = "MOVE")]
    last_move: Option<Pointer<2>>,
    /// Mark squares, as e4 or e4:red; the colours are green, red, yellow and blue
    #[arg(long, value_name = "SQUARE", value_delimiter = ',')]
    mark: Vec<Pointer<1>>,
    /// Draw arrows, as g1f3 or g1f3:blue
    #[arg(long, value_name = "MOVE", value_delimiter = ',')]
    arrow: Vec<Pointer<2>>,
    #[command(flatten)]
    picture: PictureArgs,
}

/// So many squares, and a colour.
#[derive(Clone, Copy)]
struct Pointer<const N: usize>([Square; N], Tint);

impl<const N: usize> FromStr for Pointer<N> {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_lowercase().replace('-', "");
        let (names, tint) = text.split_once(':').unwrap_or((&text, "green"));
        let tint = tint.parse().map_err(|_| "expected green, red, yellow or blue")?;
        let squares: Option<Vec<_>> = names
            .as_bytes()
            .chunks(2)
            .map(|name| str::from_utf8(name).ok()?.parse().ok())
            .collect();
        let squares = squares.and_then(|squares| squares.try_into().ok());
        Ok(Self(
            squares.ok_or(if N == 1 {
                "expected a square, as e4"
            } else {
                "expected two squares, as e2e4"
            })?,
            tint,
        ))
    }
}

impl Args {
    fn draw(&self, fen: &str) -> Result<String, LineFault> {
        let mut setup = self.read(fen)?;
        let mut diagram = Diagram::new(setup.board);
        if setup.rules == Rules::Crazyhouse {
            diagram = diagram.pockets(setup.pockets.pieces());
        }
        setup.repair();
        let states_turn = fen.trim() == "startpos" || fen.trim().contains(char::is_whitespace);
        if let Some(position) = setup.validate_relaxed().ok().filter(|_| states_turn) {
            let king = position.board().by_piece(Role::King.of(position.turn()));
            let checked = king.single().filter(|_| position.is_check());
            diagram = checked.into_iter().fold(diagram.turn(position.turn()), Diagram::check);
        }
        diagram = diagram
            .bottom(if self.flip { Color::Black } else { Color::White })
            .coordinates(!self.no_coordinates);
        diagram = self
            .last_move
            .iter()
            .fold(diagram, |diagram, &Pointer([from, to], _)| diagram.last_move(from, to));
        diagram = self
            .mark
            .iter()
            .fold(diagram, |diagram, &Pointer([square], tint)| diagram.mark(square, tint));
        diagram = self
            .arrow
            .iter()
            .fold(diagram, |diagram, &Pointer([from, to], tint)| diagram.arrow(from, to, tint));
        Ok(self.picture.draw(&diagram))
    }

    /// Pockets or a count of checks show the rules of a FEN, if none are stated.
    fn read(&self, fen: &str) -> Result<VariantSetup, LineFault> {
        let has_brackets = fen.contains('[');
        let rules =
            self.variant.unwrap_or(if has_brackets { Rules::Crazyhouse } else { Rules::Standard });
        if fen.trim() == "startpos" {
            return Ok(rules.start().to_setup());
        }
        let read = |rules| VariantSetup::from_fen(rules, fen);
        let shown = || read(Rules::Crazyhouse).or_else(|_| read(Rules::ThreeCheck)).ok();
        read(rules).or_else(|error| {
            shown().filter(|_| self.variant.is_none()).ok_or(LineFault::new(error.offset(), error))
        })
    }
}

fn main() -> ExitCode {
    let args = Args::parse();
    Report::run(|report| {
        let input = Lines::asks_standard_input(&args.fen).then_some("-".as_ref());
        let (mut output, mut drawn) = (args.picture.create_output(input.as_slice())?, 0);
        let mut write = |picture: String| {
            ensure!(
                drawn == 0 || !picture.starts_with("<svg"),
                "an SVG image holds one position, and there are more"
            );
            output.write([if drawn > 0 { "\n" } else { "" }, &picture].concat().as_bytes())?;
            drawn += 1;
            Ok(())
        };
        Lines::each_question(&args.fen, true, report, |fen, _| {
            match fen.and_then(|fen| args.draw(fen)) {
                Ok(picture) => write(picture).map(|()| None),
                Err(fault) => Ok(Some(fault)),
            }
        })?;
        output.finish(drawn > 0)
    })
}
