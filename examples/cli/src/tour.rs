//! Knight's tours.

use std::fmt;

use fastrand::Rng;
use xadrez_board::{Bitboard, Square, attacks};

/// Why there is no tour between two squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoTour([Square; 2]);

impl fmt::Display for NoTour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [from, to] = self.0;
        write!(f, "no tour leads from {from} to {to}: ")?;
        f.write_str(if from == to {
            "a tour visits each square once, though a closed one ends a move away from its start"
        } else {
            "they have the same colour, and the knight changes colour with each of its 63 moves"
        })
    }
}

impl std::error::Error for NoTour {}

/// All 64 squares in a knight's moves, from one square to another.
pub fn between(from: Square, to: Square) -> Result<Vec<Square>, NoTour> {
    if from.is_light() == to.is_light() {
        Err(NoTour([from, to]))
    } else {
        Ok(find(from, to.into()))
    }
}

/// A tour from whose end the knight can move back to its start.
pub fn closed(from: Square) -> Vec<Square> {
    find(from, attacks::knight(from))
}

/// A tour from whose end it cannot.
pub fn open(from: Square) -> Vec<Square> {
    find(from, !attacks::knight(from))
}

/// The beginner's walk: always to the first free square, clockwise from the top, until there is none.
pub fn greedy(from: Square) -> Vec<Square> {
    const ORDER: [(i8, i8); 8] =
        [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
    let mut free = Bitboard::ALL;
    let step = |&here: &Square| {
        free -= here;
        ORDER
            .into_iter()
            .filter_map(|(files, ranks)| here.offset(files, ranks))
            .find(|&next| free.contains(next))
    };
    std::iter::successors(Some(from), step).collect()
}

/// Walks on by Warnsdorff's rule, to the square with the fewest ways on. At a dead end, or at the
/// wrong end of a tour, it joins an earlier square and runs the rest backwards (Pósa's rotation).
///
/// The seed is fixed, and the tests show that it ends for every start and end.
fn find(from: Square, ends: Bitboard) -> Vec<Square> {
    let (mut squares, mut free, mut random) = (vec![from], Bitboard::ALL - from, Rng::with_seed(0));
    loop {
        let here = squares[squares.len() - 1];
        let steps = attacks::knight(here);
        if let Some(next) =
            (steps & free).into_iter().min_by_key(|&next| (attacks::knight(next) & free).len())
        {
            squares.push(next);
            free -= next;
        } else if free.is_empty() && ends.contains(here) {
            return squares;
        } else {
            let joint = random.choice(steps);
            let kept = squares.iter().position(|&square| Some(square) == joint).unwrap_or(0);
            squares[kept + 1..].reverse();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_move(from: Square, to: Square) -> bool {
        from.file().index().abs_diff(to.file().index())
            * from.rank().index().abs_diff(to.rank().index())
            == 2
    }

    /// The end of a tour, after checking it.
    fn end_of(tour: &[Square], from: Square) -> Square {
        assert!(
            tour.len() == 64
                && tour[0] == from
                && tour.iter().copied().collect::<Bitboard>() == Bitboard::ALL
        );
        assert!(tour.windows(2).all(|pair| is_move(pair[0], pair[1])));
        tour[63]
    }

    #[test]
    fn every_tour_that_can_exist_is_found() {
        let mut pairs = 0;
        for from in Square::ALL {
            assert!(
                is_move(end_of(&closed(from), from), from)
                    && !is_move(end_of(&open(from), from), from)
            );
            for (to, tour) in
                Square::ALL.into_iter().filter_map(|to| Some((to, between(from, to).ok()?)))
            {
                assert_eq!(end_of(&tour, from), to);
                pairs += 1;
            }
        }
        assert_eq!(pairs, 2048);
    }

    #[test]
    fn the_beginner_gets_stuck() {
        for walk in Square::ALL.map(greedy) {
            let last = walk[walk.len() - 1];
            assert!(
                walk.len() < 64
                    && Square::ALL
                        .iter()
                        .all(|square| !is_move(last, *square) || walk.contains(square))
            );
        }
    }
}
