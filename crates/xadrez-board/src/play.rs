//! Playing moves.

use crate::{
    Bitboard, CastlingSide, Color, IllegalMove, IllegalMoveKind, Move, Piece, Position, Role,
    Square, castling, zobrist,
};

impl Position {
    /// The position after a move, or the reason why the move is not legal here.
    #[inline]
    pub fn play(&self, mv: Move) -> Result<Self, IllegalMove> {
        if self.is_legal(mv) { Ok(self.play_unchecked(mv)) } else { Err(self.explain_move(mv)) }
    }

    /// The position after a move that the caller knows to be legal here.
    ///
    /// Any other move gives a nonsensical position, though no panic or undefined behaviour.
    #[inline(always)]
    #[must_use]
    pub fn play_unchecked(&self, mv: Move) -> Self {
        let mut next = *self;
        next.advance_unchecked(mv);
        next
    }

    /// As [`play_unchecked`](Self::play_unchecked), in place: faster along a single line of moves.
    #[inline(always)]
    pub fn advance_unchecked(&mut self, mv: Move) {
        self.advance_as(self.turn, mv);
    }

    /// `us` is the side to move, passed so that callers who know it as a constant gain by it.
    #[inline(always)]
    pub(crate) fn advance_as(&mut self, us: Color, mv: Move) {
        let (from, to) = (mv.from(), mv.target());
        self.end_turn(us);
        if mv.is_special() {
            return self.advance_specially(us, mv);
        }

        let role = mv.role();

        self.capture_on(to, !us);
        let piece = role.of(us);
        self.board.toggle(piece, Bitboard::square(from) | to);
        self.key ^= zobrist::piece(piece, from) ^ zobrist::piece(piece, to);

        // In real games the role is unpredictable, so these steps avoid branching on it.
        let is_pawn = role == Role::Pawn;
        self.halfmove_clock &= u32::from(is_pawn).wrapping_sub(1);
        let king_rank = Bitboard(castling::back_rank(us).0 * u64::from(role == Role::King));
        self.lose_rights(king_rank | from | to);

        let beside = Bitboard::square(to).east() | Bitboard::square(to).west();
        let is_double_step = u64::from(is_pawn & (from.index() ^ to.index() == 16));
        if (beside & self.board.by_piece(Role::Pawn.of(!us))).0 & is_double_step.wrapping_neg() != 0
        {
            self.offer_en_passant(Square::wrapping((from.index() + to.index()) / 2));
        }
    }

    /// Castling, promotion and en passant.
    #[inline(always)]
    fn advance_specially(&mut self, us: Color, mv: Move) {
        let (from, to) = (mv.from(), mv.target());
        if let Some(rook) = mv.castling_rook() {
            let (king_to, rook_to) = CastlingSide::of(from, rook).destinations(from.rank());
            self.toggle(Role::King.of(us), from);
            self.toggle(Role::Rook.of(us), rook);
            self.toggle(Role::King.of(us), king_to);
            self.toggle(Role::Rook.of(us), rook_to);
            return self.lose_rights(castling::back_rank(us));
        }
        self.capture_on(
            if mv.is_en_passant() { Square::new(to.file(), from.rank()) } else { to },
            !us,
        );
        self.toggle(Role::Pawn.of(us), from);
        self.toggle(mv.promotion().unwrap_or(Role::Pawn).of(us), to);
        self.halfmove_clock = 0;
        self.lose_rights(to.into());
    }

    /// The position after the side to move passes, which it may not do in check.
    ///
    /// The Laws know no such move; analysis and searches use it. The counters advance as for a
    /// quiet move.
    #[inline]
    pub fn pass(&self) -> Result<Self, IllegalMove> {
        if self.is_check() {
            return Err(IllegalMove::new(IllegalMoveKind::PassInCheck, None));
        }
        let mut next = *self;
        next.end_turn(self.turn);
        Ok(next)
    }

    #[inline(always)]
    fn end_turn(&mut self, us: Color) {
        if let Some(square) = self.en_passant.take() {
            self.key ^= zobrist::right(square);
        }
        self.turn = !us;
        self.key ^= zobrist::BLACK_TO_MOVE;
        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
        self.fullmove_number = self.fullmove_number.saturating_add(us.index() as u32);
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, square: Square) {
        self.board.toggle(piece, square.into());
        self.key ^= zobrist::piece(piece, square);
    }

    #[inline(always)]
    fn capture_on(&mut self, square: Square, them: Color) {
        if self.board.by_color(them).contains(square) {
            self.toggle(self.board.occupant(square).of(them), square);
            self.halfmove_clock = 0;
        }
    }

    #[inline(always)]
    fn lose_rights(&mut self, squares: Bitboard) {
        let lost = self.castling_rights & squares;
        if lost.any() {
            self.castling_rights ^= lost;
            self.key ^= zobrist::rights(lost);
        }
    }

    /// Records the square that a pawn has just skipped, if it can be captured there.
    #[inline(always)]
    pub(crate) fn offer_en_passant(&mut self, skipped: Square) {
        if self.en_passant_capturers(skipped).any() {
            self.en_passant = Some(skipped);
            self.key ^= zobrist::right(skipped);
        }
    }
}
