//! How games are spelt.

use xadrez_notation::{Language, MoveWriter, Notation};

/// The notation, and the title of a page.
#[derive(Clone, Debug, clap::Args)]
pub struct StyleArgs {
    /// Notation to write: san, long, coordinate, numeric or descriptive
    #[arg(long, value_name = "N", default_value = "san")]
    to: Notation,

    /// Piece letters to write: an ISO 639-1 code, figurine, or your own as P,N,B,R,Q,K
    #[arg(long, value_name = "L", default_value = "en")]
    to_language: Language,

    /// Write the knight as Kt in descriptive notation
    #[arg(long)]
    kt: bool,

    /// The title of the page that --format html writes
    #[arg(long, value_name = "TEXT")]
    pub(super) title: Option<String>,
}

impl StyleArgs {
    /// The writer of moves.
    pub fn moves(&self) -> MoveWriter {
        MoveWriter::new(self.to).language(self.to_language).knight_as_kt(self.kt)
    }
}
