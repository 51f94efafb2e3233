//! What counting the lines of play asks of the rules.

use xadrez_board::{Move, Ply, Position};
use xadrez_notation::movetext::GamePosition;
use xadrez_variant::{VariantMove, VariantPly, VariantPosition};

/// A position of chess, or of any variant. Chess keeps its own type, which is faster.
pub trait Playout: GamePosition + Send + Sync {
    /// A move, which is never a pass.
    type Move: Copy + Send + Sync;

    /// The legal moves.
    fn moves(&self) -> impl IntoIterator<Item = Self::Move> + use<Self>;

    /// The position after a legal move.
    #[must_use]
    fn after(&self, mv: Self::Move) -> Self;

    /// A move as a ply.
    fn ply(mv: Self::Move) -> Self::Ply;

    /// The number of lines of a length, unless that is past the limit.
    fn count_lines(&self, depth: u32) -> Option<u64>;
}

macro_rules! playout {
    ($position:ty, $move:ty, $ply:ty) => {
        impl Playout for $position {
            type Move = $move;

            #[inline]
            fn moves(&self) -> impl IntoIterator<Item = $move> + use<> {
                self.legal_moves()
            }

            #[inline]
            fn after(&self, mv: $move) -> Self {
                self.play_unchecked(mv)
            }

            fn ply(mv: $move) -> $ply {
                mv.into()
            }

            fn count_lines(&self, depth: u32) -> Option<u64> {
                self.perft(depth)
            }
        }
    };
}

playout!(Position, Move, Ply);
playout!(VariantPosition, VariantMove, VariantPly);
