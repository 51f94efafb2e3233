//! What the network is told about a piece besides its square, such as what attacks it.
//!
//! A network would need far more neurons, and far more games, to work these out from the squares.

use xadrez_board::{
    Bitboard, Board, Color,
    Role::{self, Bishop, King, Knight, Pawn, Queen, Rook},
    attacks,
};

pub(super) const COUNT: usize = 28;

/// For each trait, the roles that can have it. The order is that of [`of_side`], and of the file.
pub(super) const ROLES: [&[Role]; COUNT] = {
    const ANY: &[Role] = &[Pawn, Knight, Bishop, Rook, Queen];
    let mut roles = [ANY; COUNT];
    let mut index = 8;
    while index < COUNT {
        roles[index] = match index {
            8 => &[Knight, Bishop, Rook, Queen],
            9..11 => ANY,
            11..18 => &[Pawn],
            18..20 => &[Rook],
            _ => &[King],
        };
        index += 1;
    }
    roles
};

/// For each trait, the pieces of both sides that have it.
#[inline(always)]
pub(super) fn of(board: &Board) -> [Bitboard; COUNT] {
    let (white, black) = (Side::of(board, Color::White), Side::of(board, Color::Black));
    let (mut traits, of_black) = (of_side(board, &white, &black), of_side(board, &black, &white));
    for index in 0..COUNT {
        traits[index] |= of_black[index];
    }
    traits
}

/// What one side's pieces do.
struct Side {
    color: Color,
    pieces: [Bitboard; 6],
    /// By role. A bishop sees through its side's queens, and a rook through its queens and rooks.
    attacks: [Bitboard; 6],
    /// What the pawns, knights, bishops and rooks attack.
    lesser_attacks: Bitboard,
    all_attacks: Bitboard,
    /// The pieces, of either side, that stand alone between its king and a slider of the other side.
    blockers: Bitboard,
    /// From where a knight, a bishop and a rook would check its king.
    checks: [Bitboard; 3],
}

impl Side {
    #[inline(always)]
    fn of(board: &Board, color: Color) -> Self {
        let (occupied, pieces) =
            (board.occupied(), Role::ALL.map(|it| board.by_piece(it.of(color))));
        let [pawns, knights, bishops, rooks, queens, king] = pieces;
        let mut attacks = [Bitboard::EMPTY; 6];
        attacks[0] = attacks::pawns(color, pawns);
        attacks[1] = knight_attacks(knights);
        for square in bishops {
            attacks[2] |= attacks::bishop(square, occupied - queens);
        }
        for square in rooks {
            attacks[3] |= attacks::rook(square, occupied - queens - rooks);
        }
        for square in queens {
            attacks[4] |= attacks::queen(square, occupied);
        }
        let (mut blockers, mut checks) = (Bitboard::EMPTY, [Bitboard::EMPTY; 3]);
        if let Some(king) = king.first() {
            attacks[5] = attacks::king(king);
            let (diagonal, straight) =
                (attacks::bishop(king, occupied), attacks::rook(king, occupied));
            checks = [attacks::knight(king), diagonal, straight];
            let sliders = |role| board.by_role(role) | board.by_role(Queen);
            let in_line = attacks::bishop(king, Bitboard::EMPTY) & sliders(Bishop)
                | attacks::rook(king, Bitboard::EMPTY) & sliders(Rook);
            for slider in in_line & board.by_color(!color) {
                let between = attacks::between(king, slider) & occupied;
                blockers |= when(!between.has_several(), between);
            }
        }
        let lesser_attacks = attacks[0] | attacks[1] | attacks[2] | attacks[3];
        let all_attacks = lesser_attacks | attacks[4] | attacks[5];
        Self { color, pieces, attacks, lesser_attacks, all_attacks, blockers, checks }
    }
}

#[inline(always)]
fn of_side(board: &Board, us: &Side, them: &Side) -> [Bitboard; COUNT] {
    let [pawns, _, _, rooks, _, king] = us.pieces;
    let (their_pawns, back) = (them.pieces[0], them.color);
    let men = board.by_color(us.color) - king;
    let undefended = men - us.all_attacks;

    let passed = pawns - fill(their_pawns | them.attacks[0], back);
    let passed_before = |squares: Bitboard| passed & squares.forward(back);
    let near_their_king = grow(them.attacks[5]);
    let files = |pawns| fill(fill(pawns, Color::White), Color::Black);
    let (our_files, their_files) = (files(pawns), files(their_pawns));

    let open = !board.by_color(them.color);
    let safe = open - us.all_attacks;
    let queen_checks = (us.checks[1] | us.checks[2]) & them.attacks[4];
    let weak = (open & us.attacks[5]) - us.lesser_attacks - us.attacks[4];
    let flights = (us.attacks[5] - men - them.all_attacks).len();
    [
        // Attacked by each role.
        men & them.attacks[0],
        men & them.attacks[1],
        men & them.attacks[2],
        men & them.attacks[3],
        men & them.attacks[4],
        men & them.attacks[5],
        // Defended by a pawn; hanging; loose.
        men & us.attacks[0],
        undefended & them.all_attacks,
        undefended - them.all_attacks - pawns,
        // Pinned; able to discover a check.
        men & us.blockers,
        men & them.blockers,
        // A passed pawn; free to advance; by how near the kings are to the square before it.
        passed,
        passed_before((us.all_attacks | !them.all_attacks) - board.occupied()),
        passed_before(them.attacks[5] | them.pieces[5]),
        passed_before(near_their_king),
        passed_before(grow(near_their_king)),
        passed_before(grow(us.attacks[5])),
        // An isolated pawn; a rook on a half-open file, and on an open one.
        pawns - our_files.east() - our_files.west(),
        (rooks & their_files) - our_files,
        rooks - their_files - our_files,
        // A king that a knight, a bishop, a rook or a queen can check from a square that is not defended.
        when((us.checks[0] & them.attacks[1] & safe).any(), king),
        when((us.checks[1] & them.attacks[2] & safe).any(), king),
        when((us.checks[2] & them.attacks[3] & safe).any(), king),
        when((queen_checks & safe).any(), king),
        // A king that a guarded queen can check from a square that only the king defends.
        when((queen_checks & weak & (them.lesser_attacks | them.attacks[5])).any(), king),
        // A king with few squares to go to.
        when(flights == 0, king),
        when(flights <= 1, king),
        when(flights <= 2, king),
    ]
}

#[inline(always)]
fn when(condition: bool, squares: Bitboard) -> Bitboard {
    std::hint::select_unpredictable(condition, squares, Bitboard::EMPTY)
}

/// All knights at once, as a loop over them would be mispredicted.
#[inline(always)]
fn knight_attacks(knights: Bitboard) -> Bitboard {
    let (one, two) =
        (knights.east() | knights.west(), knights.east().east() | knights.west().west());
    Bitboard(one.0 << 16 | one.0 >> 16 | two.0 << 8 | two.0 >> 8)
}

/// The squares, and all that are ahead of them for this side.
#[inline(always)]
fn fill(Bitboard(mut squares): Bitboard, side: Color) -> Bitboard {
    for shift in [8, 16, 32] {
        squares |= if side == Color::White { squares << shift } else { squares >> shift };
    }
    Bitboard(squares)
}

/// The squares, and those next to them.
#[inline(always)]
fn grow(squares: Bitboard) -> Bitboard {
    let wide = squares | squares.east() | squares.west();
    wide | wide.forward(Color::White) | wide.forward(Color::Black)
}
