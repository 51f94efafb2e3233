//! The two symmetries of chess. Mirroring swaps the a-file with the h-file. Flipping swaps the first
//! rank with the eighth, and White with Black.

use crate::{Bitboard, Board, Move, Position, Setup, Square, zobrist};

impl Square {
    /// The square on the same rank and the opposite file.
    ///
    /// ```
    /// use xadrez_board::Square;
    ///
    /// assert_eq!(Square::B1.mirrored(), Square::G1);
    /// ```
    #[doc(alias = "flip_horizontal")]
    #[inline]
    #[must_use]
    pub const fn mirrored(self) -> Self {
        Self::wrapping(self.index() ^ 7)
    }

    /// The square on the same file and the opposite rank.
    ///
    /// ```
    /// use xadrez_board::Square;
    ///
    /// assert_eq!(Square::B1.flipped(), Square::B8);
    /// ```
    #[doc(alias("flip_vertical", "square_mirror"))]
    #[inline]
    #[must_use]
    pub const fn flipped(self) -> Self {
        Self::wrapping(self.index() ^ 56)
    }
}

impl Bitboard {
    /// Every square moved to the opposite file.
    ///
    /// ```
    /// use xadrez_board::{Bitboard, File};
    ///
    /// assert_eq!(Bitboard::file(File::C).mirrored(), Bitboard::file(File::F));
    /// ```
    #[doc(alias = "flip_horizontal")]
    #[inline]
    #[must_use]
    pub const fn mirrored(self) -> Self {
        Self(self.0.reverse_bits().swap_bytes())
    }

    /// Every square moved to the opposite rank.
    ///
    /// ```
    /// use xadrez_board::{Bitboard, Rank};
    ///
    /// assert_eq!(Bitboard::rank(Rank::Second).flipped(), Bitboard::rank(Rank::Seventh));
    /// ```
    #[doc(alias = "flip_vertical")]
    #[inline]
    #[must_use]
    pub const fn flipped(self) -> Self {
        Self(self.0.swap_bytes())
    }
}

impl Board {
    /// Every piece moved to the opposite file.
    ///
    /// ```
    /// use xadrez_board::Board;
    ///
    /// assert!(Board::START.mirrored().to_string().ends_with("RNBKQBNR"));
    /// ```
    #[doc(alias = "flip_horizontal")]
    #[must_use]
    pub fn mirrored(&self) -> Self {
        Self {
            roles: self.roles.map(Bitboard::mirrored),
            colors: self.colors.map(Bitboard::mirrored),
        }
    }

    /// Every piece moved to the opposite rank, and given the other colour.
    ///
    /// ```
    /// use xadrez_board::Board;
    ///
    /// let board: Board = "4k3/8/8/8/8/8/P7/4K3".parse()?;
    /// assert_eq!(board.flipped().to_string(), "4k3/p7/8/8/8/8/8/4K3");
    /// # Ok::<(), xadrez_board::FenError>(())
    /// ```
    #[doc(alias = "mirror")]
    #[must_use]
    pub fn flipped(&self) -> Self {
        let [white, black] = self.colors.map(Bitboard::flipped);
        Self { roles: self.roles.map(Bitboard::flipped), colors: [black, white] }
    }
}

impl Setup {
    /// The setup with its files in reverse order and without castling rights, as in
    /// [`Position::mirrored`].
    ///
    /// ```
    /// let setup: xadrez_board::Setup = "8/8/8/8/P7/8/8/8 b - a3 0 1".parse()?;
    /// assert_eq!(setup.mirrored().to_string(), "8/8/8/8/7P/8/8/8 b - h3 0 1");
    /// # Ok::<(), xadrez_board::FenError>(())
    /// ```
    #[must_use]
    pub fn mirrored(&self) -> Self {
        Self {
            board: self.board.mirrored(),
            castling_rights: Bitboard::EMPTY,
            en_passant: self.en_passant.map(Square::mirrored),
            ..*self
        }
    }

    /// The setup with the colours reversed, as in [`Position::flipped`].
    ///
    /// ```
    /// let setup: xadrez_board::Setup = "8/8/8/8/P7/8/8/8 b - a3 0 1".parse()?;
    /// assert_eq!(setup.flipped().to_string(), "8/8/8/p7/8/8/8/8 w - a6 0 1");
    /// # Ok::<(), xadrez_board::FenError>(())
    /// ```
    #[doc(alias = "mirror")]
    #[must_use]
    pub fn flipped(&self) -> Self {
        Self {
            board: self.board.flipped(),
            turn: !self.turn,
            castling_rights: self.castling_rights.flipped(),
            en_passant: self.en_passant.map(Square::flipped),
            ..*self
        }
    }
}

impl Position {
    /// The position with its files in reverse order. Castling is not symmetric, so the rights to it
    /// are dropped. Every other move has its [mirror image](Move::mirrored).
    ///
    /// ```
    /// let position: xadrez_board::Position = "4k3/8/8/8/8/8/P7/R3K3 w Q - 0 1".parse()?;
    /// assert_eq!(position.mirrored().to_string(), "3k4/8/8/8/8/8/7P/3K3R w - - 0 1");
    /// # Ok::<(), xadrez_board::FenError>(())
    /// ```
    #[doc(alias = "flip_horizontal")]
    #[must_use]
    pub fn mirrored(&self) -> Self {
        self.transformed(Setup::mirrored)
    }

    /// The same position with the colours reversed: each piece changes sides and moves to the
    /// opposite rank, and the turn and the rights go with them. The counters stay as they are.
    ///
    /// ```
    /// let position: xadrez_board::Position = "4k3/8/8/8/8/8/P7/R3K3 w Q - 0 1".parse()?;
    /// assert_eq!(position.flipped().to_string(), "r3k3/p7/8/8/8/8/8/4K3 b q - 0 1");
    /// # Ok::<(), xadrez_board::FenError>(())
    /// ```
    #[doc(alias("mirror", "swap_colors"))]
    #[must_use]
    pub fn flipped(&self) -> Self {
        self.transformed(Setup::flipped)
    }

    /// A symmetry keeps a position playable, so the result needs no validation.
    fn transformed(&self, symmetry: fn(&Setup) -> Setup) -> Self {
        let setup = symmetry(&Setup { en_passant: self.skipped, ..self.to_setup() });
        setup.to_position(zobrist::placement(&setup.board))
    }
}

impl Move {
    /// The same move in the [mirrored position](Position::mirrored); `None` for castling.
    ///
    /// ```
    /// use xadrez_board::{Move, Role::Knight, Square::*};
    ///
    /// assert_eq!(Move::new(Knight, G1, F3).mirrored(), Some(Move::new(Knight, B1, C3)));
    /// assert_eq!(Move::new_castling(E1, H1).mirrored(), None);
    /// ```
    #[inline]
    pub const fn mirrored(self) -> Option<Self> {
        match self.castling_side() {
            Some(_) => None,
            None => Some(self.with_squares(self.from().mirrored(), self.target().mirrored())),
        }
    }

    /// The same move in the [flipped position](Position::flipped).
    ///
    /// ```
    /// use xadrez_board::{Move, Square::*};
    ///
    /// assert_eq!(Move::new_castling(E1, H1).flipped(), Move::new_castling(E8, H8));
    /// ```
    #[doc(alias = "to_mirrored")]
    #[inline]
    #[must_use]
    pub const fn flipped(self) -> Self {
        self.with_squares(self.from().flipped(), self.target().flipped())
    }
}
