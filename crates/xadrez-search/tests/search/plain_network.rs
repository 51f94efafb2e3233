//! A network of version 2 as the specification of its file words it, a square at a time.

use xadrez_board::{
    Board, Color, File, Piece, Position,
    Role::{self, Bishop, King, Knight, Pawn, Queen, Rook},
    Square, attacks,
};

/// Whether a piece of this kind attacks the square.
fn is_attacked_by(board: &Board, square: Square, piece: Piece) -> bool {
    let seen_through: &[Role] = match piece.role {
        Bishop => &[Queen],
        Rook => &[Queen, Rook],
        _ => &[],
    };
    let hidden = seen_through.iter().map(|role| board.by_piece(role.of(piece.color)));
    let occupied = hidden.fold(board.occupied(), |occupied, pieces| occupied - pieces);
    let mut origins = board.by_piece(piece).into_iter();
    origins.any(|from| attacks::piece(piece, from, occupied).contains(square))
}

/// Each trait, with the roles that can have it, and whether this piece does if it can.
fn traits(position: &Position, square: Square, us: Color) -> Vec<(&'static [Role], bool)> {
    const MEN: &[Role] = &[Pawn, Knight, Bishop, Rook, Queen];
    let (board, them) = (position.board(), !us);
    let attackers = |square, side: Color| -> Vec<Role> {
        Role::ALL.into_iter().filter(|it| is_attacked_by(board, square, it.of(side))).collect()
    };
    let (attacking, defending) = (attackers(square, them), attackers(square, us));
    let shields = |side: Color| {
        let sliders =
            board.attackers_through(position.king(side), !side, board.occupied() - square);
        sliders.into_iter().any(|it| attacks::between(it, position.king(side)).contains(square))
    };

    let place =
        |it: Square| [it.file().index(), it.rank().relative_to(us).index()].map(|it| it as i32);
    let [file, rank] = place(square);
    let pawns = |side| board.by_piece(Pawn.of(side)).into_iter().map(place);
    let is_passed = !pawns(them).any(|it| (it[0] - file).abs() <= 1 && it[1] > rank);
    let before = Square::ALL.into_iter().find(|&it| place(it) == [file, rank + 1]);
    let is_free = before.is_some_and(|it| {
        board.piece_at(it).is_none()
            && (!attackers(it, us).is_empty() || attackers(it, them).is_empty())
    });
    let steps = |side| {
        let king = place(position.king(side));
        (king[0] - file).abs().max((king[1] - rank - 1).abs())
    };
    let has_pawn = |side, file| pawns(side).any(|it| it[0] == file);

    let checks = |role: Role| {
        let origins =
            attacks::piece(role.of(them), square, board.occupied()) - board.by_color(them);
        origins.into_iter().filter(move |&it| is_attacked_by(board, it, role.of(them)))
    };
    let is_safe = |it| attackers(it, us).is_empty();
    let is_weak = |it| attackers(it, us) == [King] && attackers(it, them) != [Queen];
    let near = (attacks::king(square) - board.by_color(us)).into_iter();
    let flights = near.filter(|&it| attackers(it, them).is_empty()).count();

    let mut traits = Role::ALL.map(|role| (MEN, attacking.contains(&role))).to_vec();
    let mut add = |roles, truths: &[bool]| traits.extend(truths.iter().map(|&it| (roles, it)));
    add(MEN, &[defending.contains(&Pawn), !attacking.is_empty() && defending.is_empty()]);
    add(&MEN[1..], &[attacking.is_empty() && defending.is_empty()]);
    add(MEN, &[shields(us), shields(them)]);
    let of_passed =
        [true, is_free, steps(them) <= 1, steps(them) <= 2, steps(them) <= 3, steps(us) <= 2];
    add(&[Pawn], &of_passed.map(|it| is_passed && it));
    add(&[Pawn], &[!has_pawn(us, file - 1) && !has_pawn(us, file + 1)]);
    add(&[Rook], &[true, false].map(|it| !has_pawn(us, file) && has_pawn(them, file) == it));
    add(&[King], &[Knight, Bishop, Rook, Queen].map(|role| checks(role).any(is_safe)));
    add(&[King], &[checks(Queen).any(is_weak), flights == 0, flights <= 1, flights <= 2]);
    traits
}

pub(crate) fn plain_value(file: &[u8], position: &Position) -> i32 {
    let field = |at: usize| i32::from_le_bytes(file[at..at + 4].try_into().unwrap());
    let (width, bucket) = (field(12) as usize, (position.board().occupied().len() - 1) / 4);
    let wide = |row: usize, neuron: usize| {
        let at = 48 + 2 * (row * width + neuron);
        i64::from(i16::from_le_bytes([file[at], file[at + 1]]))
    };
    let narrow = |row: usize, neuron: usize| {
        i64::from(file[48 + (2 * 3089 + row) * width + neuron].cast_signed())
    };
    let pieces = position.board().pieces();
    let pieces: Vec<_> = pieces.map(|it| (it, traits(position, it.0, it.1.color))).collect();
    let mut sum = 0;
    for (side, output_row) in [(position.turn(), 3073), (!position.turn(), 3074)] {
        let ranks = if side == Color::White { 0 } else { 56 };
        let files = if position.king(side).file() >= File::E { 7 } else { 0 };
        let set = match position.king(side).index() ^ ranks ^ files {
            0 | 1 => 0,
            2 | 3 => 1,
            8..16 => 2,
            _ => 3,
        };
        let (mut wide_rows, mut narrow_rows) = (vec![3072], Vec::new());
        for ((square, piece), traits) in &pieces {
            let (square, half) = (square.index() ^ ranks ^ files, usize::from(piece.color != side));
            wide_rows.push(768 * set + 384 * half + 64 * piece.role.index() + square);
            let groups =
                traits.iter().flat_map(|it| it.0.iter().map(|&role| it.1 && role == piece.role));
            let held = groups.enumerate().filter(|it| it.1);
            narrow_rows.extend(held.map(|(group, _)| 9088 / 2 * half + 64 * group + square));
        }
        for neuron in 0..width {
            let hidden = wide_rows.iter().map(|&row| wide(row, neuron)).sum::<i64>()
                + narrow_rows.iter().map(|&row| 2 * narrow(row, neuron)).sum::<i64>();
            sum += hidden.clamp(0, 255).pow(2) * wide(output_row + 2 * bucket, neuron);
        }
    }
    ((sum / 255 + i64::from(field(16 + 4 * bucket))) * 400 / (255 * 64)) as i32
}
