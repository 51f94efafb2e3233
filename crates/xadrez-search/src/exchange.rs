//! Static exchange: what a move wins or loses if both sides go on capturing on its square.

use xadrez_board::{Color, Move, Position, Role, attacks};

/// The textbook values. A king is never taken, so it needs none.
#[inline(always)]
pub(crate) const fn worth(role: Role) -> i32 {
    [100, 300, 300, 500, 900, 0][role.index()]
}

/// What a move takes and promotes to.
#[inline(always)]
pub(crate) fn first_gain(position: &Position, mv: Move) -> i32 {
    position.captured(mv).map_or(0, worth)
        + mv.promotion().map_or(0, |role| worth(role) - worth(Role::Pawn))
}

/// Whether the exchange gains at least `threshold`. Pins and later promotions are not seen.
#[inline]
pub(crate) fn gains_at_least(position: &Position, mv: Move, threshold: i32) -> bool {
    if mv.castling_side().is_some() {
        return threshold <= 0;
    }
    // What the side that has just captured has to spare, should its piece not be taken.
    let mut spare = first_gain(position, mv) - threshold;
    let mut exposed = worth(mv.promotion().unwrap_or(mv.role()));
    if spare < 0 || spare >= exposed {
        return spare >= 0;
    }

    let (board, square, us) = (position.board(), mv.to(), position.turn());
    let queens = board.by_role(Role::Queen);
    let diagonal = board.by_role(Role::Bishop) | queens;
    let straight = board.by_role(Role::Rook) | queens;
    let mut occupied = board.occupied() - mv.from() - square;
    let pawns = |color: Color| attacks::pawn(!color, square) & board.by_piece(Role::Pawn.of(color));
    let leapers = pawns(Color::White)
        | pawns(Color::Black)
        | attacks::knight(square) & board.by_role(Role::Knight)
        | attacks::king(square) & board.by_role(Role::King);

    let mut last = us;
    while spare < exposed {
        let sliders = attacks::bishop(square, occupied) & diagonal
            | attacks::rook(square, occupied) & straight;
        let attackers = (leapers | sliders) & occupied;
        let takers = attackers & board.by_color(!last);
        let cheapest = |role| Some((role, (takers & board.by_role(role)).first()?));
        let Some((role, from)) = Role::ALL.into_iter().find_map(cheapest) else { break };
        if role == Role::King && attackers != takers {
            break;
        }
        occupied -= from;
        (last, spare, exposed) = (!last, exposed - spare - 1, worth(role));
    }
    last == us
}

#[cfg(test)]
mod tests {
    use xadrez_board::{Board, Square};

    use super::*;

    /// What a side gains by taking on the square with its cheapest man, if that is worth doing.
    fn recapture(mut board: Board, square: Square, side: Color) -> i32 {
        let takers = board.attackers(square, side).into_iter();
        let Some(from) = takers.min_by_key(|&from| board.role_at(from)) else { return 0 };
        let victim = board.role_at(square).unwrap();
        board.set(square, board.piece_at(from));
        board.set(from, None);
        if victim == Role::King {
            10_000
        } else {
            (worth(victim) - recapture(board, square, !side)).max(0)
        }
    }

    #[test]
    fn it_agrees_with_playing_the_captures_out() {
        for position in (0..3000).map(xadrez_testkit::random_position) {
            for &mv in position
                .legal_moves()
                .iter()
                .filter(|mv| mv.castling_side().is_none() && mv.role() != Role::Pawn)
            {
                let board = *position.play_unchecked(mv).board();
                let gain = first_gain(&position, mv) - recapture(board, mv.to(), !position.turn());
                assert!(
                    gains_at_least(&position, mv, gain) && !gains_at_least(&position, mv, gain + 1),
                    "{position} {mv:?}"
                );
            }
        }
    }
}
