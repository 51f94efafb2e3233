//! A plain 0x88 move generator that shares no logic with `xadrez-board`.
//!
//! It makes every pseudo-legal move and looks whether the king is attacked. It is the oracle of the
//! property tests, and the baseline that shows what bitboards gain.

use xadrez_board::{Color, Setup, Square};

const PAWN: i8 = 1;
const KNIGHT: i8 = 2;
const BISHOP: i8 = 3;
const ROOK: i8 = 4;
const QUEEN: i8 = 5;
const KING: i8 = 6;

const LEAPS: [i32; 8] = [-33, -31, -18, -14, 14, 18, 31, 33];
/// Four diagonals, then four straight lines.
const LINES: [i32; 8] = [-17, -15, 15, 17, -16, -1, 1, 16];

/// A move between 0x88 indexes. Castling is the king's move onto its own rook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    /// Where the piece starts.
    pub from: i32,
    /// Where it lands.
    pub to: i32,
    /// The code of the piece promoted to, or 0.
    pub promotion: i8,
}

/// A position as an array of signed codes.
#[derive(Clone, Copy, Debug)]
pub struct Mailbox {
    cells: [i8; 128],
    /// 1 if White is to move, otherwise -1.
    side: i8,
    /// White's king, then Black's.
    kings: [i32; 2],
    castling_rooks: [Option<i32>; 4],
    skipped: Option<i32>,
}

fn on_board(index: i32) -> bool {
    index & !0x77 == 0
}

impl Mailbox {
    /// Copies a playable setup.
    pub fn new(setup: &Setup) -> Self {
        let index = |square: Square| i32::from(square.to_0x88());
        let mut cells = [0; 128];
        for (square, code) in Square::ALL.into_iter().zip(setup.board.to_codes()) {
            cells[index(square) as usize] = code;
        }
        let king = |code| {
            cells.iter().position(|&cell| cell == code).expect("each side has a king") as i32
        };
        let mut rooks = setup.castling_rights.into_iter().map(index);
        Self {
            cells,
            side: if setup.turn == Color::White { 1 } else { -1 },
            kings: [king(KING), king(-KING)],
            castling_rooks: std::array::from_fn(|_| rooks.next()),
            skipped: setup.en_passant.map(index),
        }
    }

    /// The signed codes from a1 to h8.
    pub fn codes(&self) -> [i8; 64] {
        std::array::from_fn(|square| self.cells[square / 8 * 16 + square % 8])
    }

    /// Whether the side to move is in check.
    pub fn is_check(&self) -> bool {
        self.is_attacked(self.king(self.side), -self.side)
    }

    /// Every legal move.
    pub fn legal_moves(&self) -> Vec<Step> {
        let mut moves = Vec::with_capacity(64);
        for from in (0..128).filter(|&index| on_board(index)) {
            match self.at(from) * self.side {
                PAWN => self.pawn_moves(from, &mut moves),
                KNIGHT => self.piece_moves(from, &LEAPS, false, &mut moves),
                BISHOP => self.piece_moves(from, &LINES[..4], true, &mut moves),
                ROOK => self.piece_moves(from, &LINES[4..], true, &mut moves),
                QUEEN => self.piece_moves(from, &LINES, true, &mut moves),
                KING => self.piece_moves(from, &LINES, false, &mut moves),
                _ => {}
            }
        }
        self.castling_moves(&mut moves);
        moves.retain(|&step| {
            let next = self.play(step);
            !next.is_attacked(next.king(self.side), -self.side)
        });
        moves
    }

    /// The position after a move.
    #[must_use]
    pub fn play(&self, Step { from, to, promotion }: Step) -> Self {
        let mut next = *self;
        let role = self.at(from) * self.side;
        let mut landing = to;
        next.cells[from as usize] = 0;
        if self.at(to) == ROOK * self.side {
            let (king_to, rook_to) = castling_squares(from, to);
            next.cells[to as usize] = 0;
            next.cells[rook_to as usize] = ROOK * self.side;
            landing = king_to;
        } else if role == PAWN && Some(to) == self.skipped {
            next.cells[(to - self.forward()) as usize] = 0;
        }
        next.cells[landing as usize] = self.side * if promotion == 0 { role } else { promotion };
        if role == KING {
            next.kings[usize::from(self.side < 0)] = landing;
        }
        for right in &mut next.castling_rooks {
            right.take_if(|&mut rook| {
                rook == from || rook == to || role == KING && self.at(rook) * self.side > 0
            });
        }
        next.skipped = (role == PAWN && (to - from).abs() == 32).then_some((from + to) / 2);
        next.side = -self.side;
        next
    }

    /// The number of lines of exactly `depth` plies.
    pub fn perft(&self, depth: u32) -> u64 {
        match depth {
            0 => 1,
            1 => self.legal_moves().len() as u64,
            _ => self.legal_moves().into_iter().map(|step| self.play(step).perft(depth - 1)).sum(),
        }
    }

    fn at(&self, index: i32) -> i8 {
        self.cells[index as usize]
    }

    fn king(&self, side: i8) -> i32 {
        self.kings[usize::from(side < 0)]
    }

    fn forward(&self) -> i32 {
        16 * i32::from(self.side)
    }

    fn is_attacked(&self, square: i32, by: i8) -> bool {
        let holds = |index: i32, role: i8| on_board(index) && self.at(index) == role * by;
        let behind = square - 16 * i32::from(by);
        if holds(behind - 1, PAWN)
            || holds(behind + 1, PAWN)
            || LEAPS.iter().any(|leap| holds(square + leap, KNIGHT))
        {
            return true;
        }
        LINES.iter().enumerate().any(|(number, line)| {
            let mut index = square + line;
            while on_board(index) && self.at(index) == 0 {
                index += line;
            }
            holds(square + line, KING)
                || holds(index, QUEEN)
                || holds(index, if number < 4 { BISHOP } else { ROOK })
        })
    }

    fn piece_moves(&self, from: i32, directions: &[i32], slides: bool, moves: &mut Vec<Step>) {
        for direction in directions {
            let mut to = from + direction;
            while on_board(to) && self.at(to) * self.side <= 0 {
                moves.push(Step { from, to, promotion: 0 });
                if !slides || self.at(to) != 0 {
                    break;
                }
                to += direction;
            }
        }
    }

    fn pawn_moves(&self, from: i32, moves: &mut Vec<Step>) {
        let mut add = |to: i32| {
            let promotions: &[i8] =
                if to / 16 % 7 == 0 { &[KNIGHT, BISHOP, ROOK, QUEEN] } else { &[0] };
            moves.extend(promotions.iter().map(|&promotion| Step { from, to, promotion }));
        };
        let ahead = from + self.forward();
        if self.at(ahead) == 0 {
            add(ahead);
            let is_at_home = from / 16 == if self.side > 0 { 1 } else { 6 };
            if is_at_home && self.at(ahead + self.forward()) == 0 {
                add(ahead + self.forward());
            }
        }
        for to in [ahead - 1, ahead + 1] {
            if on_board(to) && (self.at(to) * self.side < 0 || Some(to) == self.skipped) {
                add(to);
            }
        }
    }

    fn castling_moves(&self, moves: &mut Vec<Step>) {
        let king = self.king(self.side);
        let span = |a: i32, b: i32| a.min(b)..=a.max(b);
        for rook in
            self.castling_rooks.into_iter().flatten().filter(|&rook| self.at(rook) * self.side > 0)
        {
            let (king_to, rook_to) = castling_squares(king, rook);
            let is_free = |index: i32| index == king || index == rook || self.at(index) == 0;
            if span(king, king_to).chain(span(rook, rook_to)).all(is_free)
                && !span(king, king_to).any(|index| self.is_attacked(index, -self.side))
            {
                moves.push(Step { from: king, to: rook, promotion: 0 });
            }
        }
    }
}

fn castling_squares(king: i32, rook: i32) -> (i32, i32) {
    let rank = king & 0x70;
    if rook > king { (rank + 6, rank + 5) } else { (rank + 2, rank + 3) }
}
