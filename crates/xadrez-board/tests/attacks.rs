//! The attack tables against geometry worked out square by square.

use xadrez_board::{Bitboard, Color, Square, attacks};

const DIAGONAL: [(i8, i8); 4] = [(1, 1), (-1, -1), (1, -1), (-1, 1)];
const STRAIGHT: [(i8, i8); 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];

fn walk(from: Square, steps: [(i8, i8); 4], occupied: Bitboard) -> Bitboard {
    let ray = |(files, ranks)| {
        let onward = move |square: &Square| {
            square.offset(files, ranks).filter(|_| !occupied.contains(*square))
        };
        std::iter::successors(from.offset(files, ranks), onward)
    };
    steps.into_iter().flat_map(ray).collect()
}

#[test]
fn sliders_match_ray_walking_for_every_set_of_blockers() {
    for square in Square::ALL {
        for (steps, lookup) in
            [(DIAGONAL, attacks::bishop as fn(_, _) -> _), (STRAIGHT, attacks::rook)]
        {
            let lines = walk(square, steps, Bitboard::EMPTY);
            for blockers in
                std::iter::successors(Some(lines.0), |&set| (set != 0).then(|| (set - 1) & lines.0))
            {
                let expected = walk(square, steps, Bitboard(blockers));
                assert_eq!(lookup(square, Bitboard(blockers)), expected);
                assert_eq!(lookup(square, Bitboard(blockers) | !lines), expected);
            }
        }
    }
}

#[test]
fn leapers_and_lines_match_their_definitions() {
    for a in Square::ALL {
        for b in Square::ALL {
            let files = b.file() as i8 - a.file() as i8;
            let ranks = b.rank() as i8 - a.rank() as i8;
            assert_eq!(attacks::knight(a).contains(b), (files * ranks).abs() == 2);
            assert_eq!(attacks::king(a).contains(b), a.distance(b) == 1);
            assert_eq!(attacks::pawn(Color::White, a).contains(b), files.abs() == 1 && ranks == 1);
            assert_eq!(
                attacks::pawns(Color::Black, a.into()).contains(b),
                files.abs() == 1 && ranks == -1
            );

            let is_line = files * ranks == 0 || files.abs() == ranks.abs();
            let inner = (1..a.distance(b) as i8)
                .filter_map(|n| a.offset(n * files.signum(), n * ranks.signum()));
            assert_eq!(attacks::between(a, b), inner.filter(|_| is_line).collect());
        }
    }
}
