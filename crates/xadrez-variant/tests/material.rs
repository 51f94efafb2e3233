//! Too little material to win.

use xadrez_board::{Bitboard, Board, Color, Role, Square, attacks};
use xadrez_testkit::shared_text;
use xadrez_variant::{Rules, VariantPosition, VariantSetup};

#[test]
fn each_variant_has_its_own_rule() {
    // The last column names the sides with too little.
    let cases = [
        (Rules::Standard, "4k3/8/8/8/8/8/8/1N2K3 w", "wb"),
        (Rules::Standard, "3qk3/8/8/8/8/8/8/1N2K3 w", "w"),
        (Rules::Standard, "r3k3/8/8/8/8/8/8/1N2K3 w", ""),
        (Rules::Standard, "r3k3/8/8/8/8/8/8/2B1K3 w", "w"),
        (Rules::Standard, "2b1k3/8/8/8/8/8/8/2B1K3 w", ""),
        (Rules::Standard, "4kb2/8/8/8/8/8/8/2B1K3 w", "wb"),
        (Rules::Antichess, "2b5/8/8/8/8/8/8/2B5 w", "wb"),
        (Rules::Antichess, "2b5/8/8/8/8/8/8/2B2B2 w", "w"),
        (Rules::Antichess, "n7/8/8/8/8/8/8/N7 w", "w"),
        (Rules::Antichess, "n7/8/8/8/8/8/8/N7 b", "b"),
        (Rules::Antichess, "n7/8/8/8/8/8/8/1N6 w", "b"),
        (Rules::Antichess, "k7/8/8/8/8/8/8/8 w", "b"),
        (Rules::Atomic, "4k3/8/8/8/8/8/8/R3K3 w", "wb"),
        (Rules::Atomic, "4k3/8/8/8/8/8/8/NN2K3 w", "wb"),
        (Rules::Atomic, "4k3/8/8/8/8/8/8/NNN1K3 w", "b"),
        (Rules::Atomic, "4k3/8/8/8/8/8/8/Q3K3 w", "b"),
        (Rules::Atomic, "n3k3/8/8/8/8/8/8/2B1K3 w", ""),
        (Rules::Atomic, "2b1k3/8/8/8/8/8/8/2B1K3 w", "wb"),
        (Rules::Atomic, "8/8/8/8/8/8/8/4K3 b", "b"),
        (Rules::Crazyhouse, "4k3/8/8/8/8/8/8/4K3[n] w", "wb"),
        (Rules::Crazyhouse, "4k3/8/8/8/8/8/8/N~3K3[] w", ""),
        (Rules::Crazyhouse, "4k3/8/8/8/8/8/8/B3K3[b] w", ""),
        (Rules::Horde, "4k3/8/8/8/8/8/8/Q7 w", "w"),
        (Rules::Horde, "4k2r/8/8/8/8/8/8/Q7 w", ""),
        (Rules::Horde, "4k3/8/8/8/8/8/8/PP6 w", ""),
        (Rules::Horde, "4k1nn/8/8/8/8/8/8/P7 w", "w"),
        (Rules::Horde, "4knnn/8/8/8/8/8/8/P7 w", ""),
        (Rules::KingOfTheHill, "4k3/8/8/8/8/8/8/4K3 w", ""),
        (Rules::RacingKings, "8/8/8/8/8/8/k6K/8 w", ""),
        (Rules::ThreeCheck, "4k3/8/8/8/8/8/8/1N2K3 w", "b"),
    ];
    for (rules, fen, expected) in cases {
        let position = VariantPosition::from_fen(rules, fen).unwrap();
        let found = Color::ALL.map(|color| position.has_insufficient_material(color));
        assert_eq!(found, ['w', 'b'].map(|side| expected.contains(side)), "{position:?}");
    }
}

#[test]
#[ignore = "needs the large data set"]
fn the_horde_agrees_with_lichess() {
    let cases = shared_text("variants/horde-material.csv");
    for row in cases.lines() {
        let [fen, label, _] = row.split(',').collect::<Vec<_>>()[..] else {
            panic!("{row} does not have three columns");
        };
        let position = VariantSetup::from_fen(Rules::Horde, fen).unwrap().validate_relaxed();
        let position = position.unwrap_or_else(|error| panic!("{row}: {error}"));
        assert_eq!(position.has_insufficient_material(Color::White).to_string(), label, "{row}");
    }
    assert!(cases.lines().count() > 20_000);
}

/// A role, and the squares that it may stand on.
type Kind = (Role, Bitboard);
/// How many men of each of the [`KINDS`] there are.
type Counts = [usize; 5];

const KINDS: [Kind; 5] = [
    (Role::Queen, Bitboard::ALL),
    (Role::Rook, Bitboard::ALL),
    (Role::Bishop, Bitboard::LIGHT),
    (Role::Bishop, Bitboard::DARK),
    (Role::Knight, Bitboard::ALL),
];

fn horde(board: Board) -> Option<VariantPosition> {
    let mut setup = VariantSetup::new(Rules::Horde, board);
    setup.turn = Color::Black;
    setup.validate().ok()
}

/// Every way to choose up to `most` men, the smaller sets first.
fn sets(most: usize) -> Vec<Counts> {
    let base = most + 1;
    let digits = |n: usize| std::array::from_fn(|place| n / base.pow(place as u32) % base);
    let mut sets: Vec<Counts> = (0..base.pow(5)).map(digits).collect();
    sets.retain(|set| set.iter().sum::<usize>() <= most);
    sets.sort_by_key(|set| set.iter().sum::<usize>());
    sets
}

fn kinds(counts: Counts) -> Vec<Kind> {
    KINDS.into_iter().zip(counts).flat_map(|(kind, count)| vec![kind; count]).collect()
}

fn contains(set: Counts, part: Counts) -> bool {
    set.into_iter().zip(part).all(|(owned, wanted)| owned >= wanted)
}

/// Places the force in every way, and collects the sets of Black's men that complete a mate.
fn place_force(board: Board, king: Square, force: &[Kind], found: &mut Vec<Counts>) {
    if let [(role, squares), rest @ ..] = force {
        for square in *squares - board.occupied() {
            place_force(board.with(role.of(Color::White), square), king, rest, found);
        }
        return;
    }
    let attackers = |square| board.attackers_through(square, Color::White, board.occupied() - king);
    // No move gives check with two bishops at once.
    if attackers(king).any() && !(attackers(king) & board.by_role(Role::Bishop)).has_several() {
        let flights = attacks::king(king).into_iter().filter(|&to| attackers(to).is_empty());
        let flights: Bitboard = flights.collect();
        if (flights & board.occupied()).is_empty() && flights.len() <= 4 {
            block_flights(board, flights, [0; 5], found);
        }
    }
}

fn block_flights(board: Board, flights: Bitboard, used: Counts, found: &mut Vec<Counts>) {
    if found.iter().any(|&known| contains(used, known)) {
        return;
    }
    let Some(square) = flights.first() else {
        return found.extend(horde(board).filter(VariantPosition::is_checkmate).map(|_| used));
    };
    for (index, (role, squares)) in KINDS.into_iter().enumerate() {
        let mut used = used;
        used[index] += 1;
        if squares.contains(square) {
            block_flights(board.with(role.of(Color::Black), square), flights - square, used, found);
        }
    }
}

/// Some position with these men, in which nobody is in check.
fn with_men(white: Counts, black: Counts) -> VariantPosition {
    let mut board = Board::EMPTY.with(Role::King.of(Color::Black), Square::H8);
    let unseen = !attacks::queen(Square::H8, Bitboard::EMPTY) - attacks::knight(Square::H8);
    for (color, counts) in [(Color::White, white), (Color::Black, black)] {
        for (role, squares) in kinds(counts) {
            let free = (squares & unseen) - board.occupied();
            board = board.with(role.of(color), free.first().unwrap());
        }
    }
    horde(board).unwrap()
}

/// Tries every placement of up to three white pieces, with Black's men on the flight squares.
#[test]
fn the_horde_agrees_with_a_search_for_mates() {
    // Mirroring keeps a mate, and may swap the shades. So these squares of the king are enough.
    let is_typical = |king: &Square| {
        let (file, rank) = (king.file().index(), king.rank().index());
        rank <= file.min(7 - file)
    };
    let mut mates: Vec<(Counts, Counts)> = Vec::new();
    let mut differences = Vec::new();
    for white in sets(3) {
        let inherited = mates.iter().filter(|&&(force, _)| contains(white, force));
        let mut found: Vec<Counts> = inherited.map(|&(_, blockers)| blockers).collect();
        for king in Square::ALL.into_iter().filter(is_typical) {
            if !found.contains(&[0; 5]) {
                let board = Board::EMPTY.with(Role::King.of(Color::Black), king);
                place_force(board, king, &kinds(white), &mut found);
            }
        }
        for black in sets(4) {
            let can_mate = found.iter().any(|&blockers| contains(black, blockers));
            if with_men(white, black).has_insufficient_material(Color::White) == can_mate {
                differences.push((white, black));
            }
        }
        mates.extend(found.into_iter().map(|blockers| (white, blockers)));
    }
    // Lichess overlooks the mate of a bare king by a knight and two bishops of one shade.
    assert_eq!(differences, [([0, 0, 2, 0, 1], [0; 5]), ([0, 0, 0, 2, 1], [0; 5])]);
}
