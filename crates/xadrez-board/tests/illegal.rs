//! The reasons given for illegal moves.

use xadrez_board::{Bitboard, IllegalMoveKind::*, Position, Role, Square};

#[test]
fn each_reason() {
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq";
    for (fen, squares, kind) in [
        (start, "e4e5", NoPiece),
        (start, "e7e5", OpponentsPiece),
        (start, "e2e5", OutOfReach),
        (start, "b1d2", OwnPiece),
        (start, "f1c4", Blocked),
        (start, "e2d3", NothingToCapture),
        (start, "e2e4q", ImpossiblePromotion),
        (start, "e1g1", CastlingBlocked),
        ("4k3/8/8/8/8/4p3/4P3/4K3 w", "e2e3", Blocked),
        ("3rk3/8/8/8/8/8/8/4K3 w", "e1d1", IntoCheck),
        ("4k3/4r3/8/8/8/8/4N3/4K3 w", "e2c3", Pinned),
        ("4k3/4r3/8/8/8/8/P7/4K3 w", "a2a3", StillInCheck),
        ("4k3/P7/8/8/8/8/8/4K3 w", "a7a8", MissingPromotion),
        ("4k3/P7/8/8/8/8/8/4K3 w", "a7a8k", ImpossiblePromotion),
        ("4k3/8/8/8/8/8/8/4K2R w -", "e1g1", NoCastlingRight),
        ("k3r3/8/8/8/8/8/8/4K2R w K", "e1g1", CastlingInCheck),
        ("k4r2/8/8/8/8/8/8/4K2R w K", "e1h1", CastlingThroughCheck),
        ("k5r1/8/8/8/8/8/8/4K2R w K", "e1g1", CastlingIntoCheck),
        ("k7/8/8/8/8/8/8/rRK5 w B", "c1b1", CastlingIntoCheck),
    ] {
        let position: Position = fen.parse().unwrap();
        let promotion = squares[4..].chars().next().and_then(Role::from_char);
        let found = position.find_move(
            squares[..2].parse().unwrap(),
            squares[2..4].parse().unwrap(),
            promotion,
        );
        assert_eq!(found.map_err(|why| why.kind()), Err(kind), "{squares} in {fen}");
    }
}

#[test]
fn the_nearest_piece_gives_the_reason() {
    let position: Position = "4k3/4r3/8/8/8/8/4N3/N3K3 w".parse().unwrap();
    let why =
        |to| position.why_illegal(Role::Knight, Bitboard::ALL, to, None).map(|why| why.to_string());
    assert_eq!(why(Square::C3).as_deref(), Some("the knight is pinned"));
    assert_eq!(why(Square::B3), None);
}

#[test]
fn passing_needs_a_safe_king() {
    assert_eq!(
        "4k3/8/8/8/8/8/4r3/4K3 w".parse::<Position>().unwrap().pass().unwrap_err().kind(),
        PassInCheck
    );
    assert!(Position::START.pass().unwrap().pass().unwrap().repeats(&Position::START));
}
