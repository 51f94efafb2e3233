//! The rules, slowly and obviously: an array of squares, on which every move is tried out.

use xadrez_board::{Color, Move, Outcome, Piece, Role, Square};
use xadrez_variant::{Rules, VariantMove, VariantSetup};

const AROUND: [(i8, i8); 8] =
    [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];

#[derive(Clone)]
pub(crate) struct Mailbox {
    squares: [Option<Piece>; 64],
    /// All but the placement. The en passant square is any that a pawn has skipped.
    state: VariantSetup,
}

fn offset(from: Square, to: Square) -> (i8, i8) {
    let coordinates = |square: Square| (square.index() as i8 % 8, square.index() as i8 / 8);
    let ((x, y), (to_x, to_y)) = (coordinates(from), coordinates(to));
    (to_x - x, to_y - y)
}

/// The rank, from 0, as `color` sees it.
fn rank(square: Square, color: Color) -> usize {
    square.rank().relative_to(color).index()
}

fn ahead(color: Color) -> i8 {
    if color == Color::White { 1 } else { -1 }
}

/// The squares of one rank from `a` to `b`, both included.
fn span(a: Square, b: Square) -> impl Iterator<Item = Square> {
    (a.min(b).index()..=a.max(b).index()).map(|index| Square::ALL[index])
}

impl Mailbox {
    pub(crate) fn new(setup: VariantSetup) -> Self {
        Self { squares: Square::ALL.map(|square| setup.board.piece_at(square)), state: setup }
    }

    pub(crate) fn to_setup(&self) -> VariantSetup {
        let is_en_passant =
            |mv: &VariantMove| matches!(mv, VariantMove::Board(mv) if mv.is_en_passant());
        let en_passant =
            self.state.en_passant.filter(|_| self.legal_moves().iter().any(is_en_passant));
        let men = Square::ALL.into_iter().filter_map(|square| Some((square, self.at(square)?)));
        let mut setup = self.state;
        (setup.board, setup.en_passant) = (men.collect(), en_passant);
        setup
    }

    fn at(&self, square: Square) -> Option<Piece> {
        self.squares[square.index()]
    }

    fn men(&self, color: Color) -> impl Iterator<Item = (Square, Role)> {
        Square::ALL.into_iter().filter_map(move |square| {
            self.at(square).filter(|piece| piece.color == color).map(|piece| (square, piece.role))
        })
    }

    fn king(&self, color: Color) -> Option<Square> {
        self.men(color).find(|&(_, role)| role == Role::King).map(|(square, _)| square)
    }

    fn attacks(&self, piece: Piece, from: Square, to: Square) -> bool {
        let (x, y) = offset(from, to);
        let (is_straight, is_diagonal) = ((x == 0) != (y == 0), x != 0 && x.abs() == y.abs());
        let is_open = || {
            (1..x.abs().max(y.abs()))
                .all(|n| self.at(from.offset(n * x.signum(), n * y.signum()).unwrap()).is_none())
        };
        match piece.role {
            Role::Pawn => x.abs() == 1 && y == ahead(piece.color),
            Role::Knight => (x * y).abs() == 2,
            Role::Bishop => is_diagonal && is_open(),
            Role::Rook => is_straight && is_open(),
            Role::Queen => (is_straight || is_diagonal) && is_open(),
            Role::King => AROUND.contains(&(x, y)),
        }
    }

    pub(crate) fn checkers(&self, color: Color) -> Vec<Square> {
        let Some(king) = self.king(color) else { return Vec::new() };
        let is_immune = match self.state.rules {
            Rules::Antichess => true,
            Rules::Atomic => self.king(!color).is_none_or(|other| other.distance(king) == 1),
            _ => false,
        };
        let checks = |&(from, role): &(Square, Role)| self.attacks(role.of(!color), from, king);
        self.men(!color).filter(|_| !is_immune).filter(checks).map(|(from, _)| from).collect()
    }

    fn is_in_check(&self, color: Color) -> bool {
        !self.checkers(color).is_empty()
    }

    /// The moves of the men as they go, whatever becomes of the kings.
    fn candidates(&self) -> Vec<Move> {
        let us = self.state.turn;
        let mut moves = Vec::new();
        for ((from, role), to) in self.men(us).flat_map(|man| Square::ALL.map(|to| (man, to))) {
            let (target, attacks) = (self.at(to), self.attacks(role.of(us), from, to));
            let is_push = target.is_none()
                && (offset(from, to) == (0, ahead(us))
                    || offset(from, to) == (0, 2 * ahead(us))
                        && rank(from, us) <= 1
                        && self.at(from.offset(0, ahead(us)).unwrap()).is_none());
            if target.is_some_and(|piece| piece.color == us) {
                continue;
            } else if role != Role::Pawn {
                moves.extend(attacks.then(|| Move::new(role, from, to)));
            } else if attacks && Some(to) == self.state.en_passant {
                moves.push(Move::new_en_passant(from, to));
            } else if !(is_push || attacks && target.is_some()) {
                continue;
            } else if rank(to, us) < 7 {
                moves.push(Move::new(role, from, to));
            } else {
                let last = if self.state.rules == Rules::Antichess { 5 } else { 4 };
                moves.extend(
                    Role::ALL[1..=last].iter().map(|&new| Move::new_promotion(from, to, new)),
                );
            }
        }
        moves
    }

    /// Castlings whose way is free and safe. The king's last square is tested as for any move.
    fn castlings(&self) -> Vec<Move> {
        let us = self.state.turn;
        let Some(king) = self.king(us) else { return Vec::new() };
        let is_safe = |square: Square| {
            let mut walked = self.clone();
            walked.squares[king.index()] = None;
            walked.squares[square.index()] = Some(Role::King.of(us));
            !walked.is_in_check(us)
        };
        let is_possible = |&rook: &Square| {
            let (king_to, rook_to) = castled(king, rook);
            let is_free = |square| square == king || square == rook || self.at(square).is_none();
            span(king, king_to).chain(span(rook, rook_to)).all(is_free)
                && is_safe(king)
                && span(king, king_to).filter(|&square| square != king_to).all(is_safe)
        };
        let rooks = self.state.castling_rights.into_iter().filter(|&rook| rank(rook, us) == 0);
        rooks.filter(is_possible).map(|rook| Move::new_castling(king, rook)).collect()
    }

    fn drops(&self) -> Vec<VariantMove> {
        let is_held = |role: &Role| self.state.pockets.count(role.of(self.state.turn)) > 0;
        (Role::ALL.into_iter().filter(is_held))
            .flat_map(|role| Square::ALL.map(|to| (role, to)))
            .filter(|&(role, to)| {
                self.at(to).is_none() && (role != Role::Pawn || (8..56).contains(&to.index()))
            })
            .map(|(role, to)| VariantMove::Drop { role, to })
            .collect()
    }

    /// The legal moves, if the game had not ended.
    fn moves(&self) -> Vec<VariantMove> {
        let (us, rules, mut moves) = (self.state.turn, self.state.rules, self.candidates());
        let captures = |mv: &Move| self.at(mv.to()).is_some() || mv.is_en_passant();
        if rules == Rules::Antichess && moves.iter().any(captures) {
            moves.retain(captures);
        }
        let is_legal = |&mv: &VariantMove| {
            let next = self.play(mv);
            !next.is_in_check(us)
                && (rules != Rules::Atomic || next.king(us).is_some())
                && (rules != Rules::RacingKings || !next.is_in_check(!us))
        };
        let on_board = moves.into_iter().chain(self.castlings()).map(VariantMove::Board);
        on_board.chain(self.drops()).filter(is_legal).collect()
    }

    pub(crate) fn legal_moves(&self) -> Vec<VariantMove> {
        if self.variant_outcome().is_some() { Vec::new() } else { self.moves() }
    }

    pub(crate) fn variant_outcome(&self) -> Option<Outcome> {
        let winner = |wins: &dyn Fn(Color) -> bool| {
            Color::ALL.into_iter().find(|&color| wins(color)).map(Outcome::Win)
        };
        let is_gone = |color| self.men(color).next().is_none();
        let is_at_goal = |color| self.king(color).unwrap().index() >= 56;
        match self.state.rules {
            Rules::Antichess => winner(&is_gone)
                .or_else(|| self.moves().is_empty().then_some(Outcome::Win(self.state.turn))),
            Rules::Atomic => winner(&|color| self.king(!color).is_none()),
            Rules::Horde => winner(&|color| is_gone(!color)),
            Rules::KingOfTheHill => winner(&|color| {
                ["d4", "e4", "d5", "e5"].contains(&&*self.king(color).unwrap().to_string())
            }),
            Rules::RacingKings if Color::ALL.into_iter().all(is_at_goal) => Some(Outcome::Draw),
            Rules::RacingKings => winner(&is_at_goal).filter(|_| {
                let draws = |mv: &VariantMove| mv.role() == Role::King && mv.to().index() >= 56;
                !(is_at_goal(Color::White)
                    && self.state.turn == Color::Black
                    && self.moves().iter().any(draws))
            }),
            Rules::ThreeCheck => winner(&|color| self.state.remaining_checks[color.index()] == 0),
            _ => None,
        }
    }

    pub(crate) fn play(&self, mv: VariantMove) -> Self {
        let (us, mut next) = (self.state.turn, self.clone());
        next.state.turn = !us;
        next.state.en_passant = None;
        next.state.fullmove_number += u32::from(us == Color::Black);
        next.state.halfmove_clock =
            if mv.role() == Role::Pawn { 0 } else { self.state.halfmove_clock + 1 };
        match mv {
            VariantMove::Drop { role, to } => {
                assert!(next.state.pockets.remove(role.of(us)));
                next.squares[to.index()] = Some(role.of(us));
            }
            VariantMove::Board(mv) => next.move_man(us, mv),
        }
        if self.state.rules == Rules::ThreeCheck && next.is_in_check(!us) {
            next.state.remaining_checks[us.index()] -= 1;
        }
        next
    }

    /// Empties a square, and ends the castling rights that need what stood there.
    fn take(&mut self, square: Square) -> Option<Piece> {
        let piece = self.squares[square.index()].take()?;
        let is_lost =
            |rook| rook == square || piece.role == Role::King && rank(rook, piece.color) == 0;
        let rights = self.state.castling_rights.into_iter();
        self.state.castling_rights = rights.filter(|&rook| !is_lost(rook)).collect();
        self.state.promoted -= square;
        Some(piece)
    }

    fn move_man(&mut self, us: Color, mv: Move) {
        let (from, to, promoted) = (mv.from(), mv.to(), self.state.promoted);
        self.take(from);
        if let Some(rook) = mv.castling_rook() {
            let (king_to, rook_to) = castled(from, rook);
            self.squares[rook_to.index()] = self.take(rook);
            self.squares[king_to.index()] = Some(Role::King.of(us));
            return;
        }
        let victim =
            self.take(if mv.is_en_passant() { to.offset(0, -ahead(us)).unwrap() } else { to });
        self.squares[to.index()] = Some(mv.promotion().unwrap_or(mv.role()).of(us));
        if mv.role() == Role::Pawn && (rank(from, us), rank(to, us)) == (1, 3) {
            self.state.en_passant = from.offset(0, ahead(us));
        }
        let is_crazyhouse = self.state.rules == Rules::Crazyhouse;
        if is_crazyhouse && (promoted.contains(from) || mv.promotion().is_some()) {
            self.state.promoted |= to;
        }

        let Some(victim) = victim else { return };
        self.state.halfmove_clock = 0;
        if is_crazyhouse {
            let role = if promoted.contains(to) { Role::Pawn } else { victim.role };
            assert!(self.state.pockets.add(role.of(us)));
        } else if self.state.rules == Rules::Atomic {
            self.take(to);
            for square in AROUND.into_iter().filter_map(|(x, y)| to.offset(x, y)) {
                if self.at(square).is_some_and(|piece| piece.role != Role::Pawn) {
                    self.take(square);
                }
            }
        }
    }
}

/// Where king and rook stand after castling.
fn castled(king: Square, rook: Square) -> (Square, Square) {
    let on_file = |file: usize| Square::ALL[king.index() / 8 * 8 + file];
    if rook > king { (on_file(6), on_file(5)) } else { (on_file(2), on_file(3)) }
}
