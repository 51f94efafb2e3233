//! Writing the games of any variant.

use std::io::Write;

use xadrez_board::Position;
use xadrez_variant::{IllegalVariantMove, VariantPosition};

use super::{GameWriter, WriteError, Writer};
use crate::{ErrorKind, Record, VariantGame, Warning, game::HoldsTree};

impl<W: Write> Writer<W> {
    /// As [`write_game`](Self::write_game), for a game of any variant.
    ///
    /// ```
    /// use xadrez_pgn::{VariantGame, Writer};
    ///
    /// let mut writer = Writer::new(Vec::new());
    /// writer.write_variant_game(&VariantGame::new(xadrez_variant::Rules::RacingKings))?;
    /// assert!(writer.get_ref().ends_with(b"[Variant \"Racing Kings\"]\n\n*\n\n"));
    /// # Ok::<(), xadrez_pgn::WriteError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the notation cannot spell one of its moves, and nothing is written; or if the output fails.
    pub fn write_variant_game(&mut self, game: &VariantGame) -> Result<(), WriteError> {
        self.begin_tree(game.tree()).finish(game.tags(), game.outcome())
    }

    /// As [`write_record`](Self::write_record), whatever the game's [rules](Record::rules). A game of
    /// chess takes no longer than there.
    ///
    /// ```
    /// use xadrez_pgn::{Layout, Reader, WriteOptions, Writer};
    ///
    /// let mut reader = Reader::new(r#"[Variant "Crazyhouse"] e2e4 d7d5 e4d5 d8d5 P@e4 *"#.as_bytes());
    /// let mut writer = Writer::with_options(Vec::new(), WriteOptions::new(Layout::Moves));
    /// writer.write_variant_record(&reader.next_record()?.expect("one game"))?;
    /// assert_eq!(writer.into_inner(), b"1. e4 d5 2. exd5 Qxd5 3. @e4 *\n");
    /// # Ok::<(), xadrez_pgn::WriteError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`WriteError::BadGame`] if the game is bad or the notation cannot spell one of its moves, and
    /// [`WriteError::Io`] if the output fails.
    pub fn write_variant_record(&mut self, record: &Record) -> Result<Vec<Warning>, WriteError> {
        match self.write_record_as::<Position>(record) {
            Err(WriteError::BadGame(error)) if error.kind() == ErrorKind::Variant => {
                self.write_record_as::<VariantPosition>(record)
            }
            written => written,
        }
    }

    /// As [`begin_game`](Self::begin_game), for a game of any variant.
    ///
    /// ```
    /// use xadrez_pgn::{Tags, Writer};
    ///
    /// let (mut writer, start) = (Writer::new(Vec::new()), xadrez_variant::Rules::Horde.start());
    /// let mut game = writer.begin_variant_game(&start);
    /// game.play(start.legal_moves()[0])?;
    /// game.finish(&Tags::new(), None)?;
    /// assert!(String::from_utf8(writer.into_inner())?.contains(r#"[Variant "Horde"]"#));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn begin_variant_game(
        &mut self,
        start: &VariantPosition,
    ) -> GameWriter<'_, W, VariantPosition> {
        GameWriter::new(self, start)
    }
}

impl From<IllegalVariantMove> for WriteError {
    fn from(reason: IllegalVariantMove) -> Self {
        Self::IllegalVariantMove(reason)
    }
}
