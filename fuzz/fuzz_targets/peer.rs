//! Plays games of Chess960 beside cozy-chess, comparing moves, positions and SAN.

#![no_main]

use xadrez_board::Position;
use xadrez_notation::MoveWriter;

libfuzzer_sys::fuzz_target!(|game: (u16, &[u8])| {
    let number = u32::from(game.0) % 960;
    let (mut ours, mut theirs) =
        (Position::chess960(number).unwrap(), cozy_chess::Board::chess960_startpos(number));
    for &choice in game.1 {
        // The peer keeps an en passant square on which nothing can capture, and stops the clock at 100.
        assert!(
            ours.shredder_fen().split(' ').take(3).eq(format!("{theirs:#}").split(' ').take(3))
        );
        assert_eq!(ours.checkers().0, theirs.checkers().0);

        let mut expected = Vec::new();
        theirs.generate_moves(|moves| {
            expected.extend(moves.into_iter().map(|mv| mv.to_string()));
            false
        });
        expected.sort();
        let mut moves: Vec<_> = ours
            .legal_moves()
            .into_iter()
            .map(|mv| (MoveWriter::UCI.write(&ours, mv), mv))
            .collect();
        moves.sort();
        assert!(moves.iter().map(|(text, _)| text.as_str()).eq(&expected), "{ours}");

        let Some(&(text, mv)) = moves.get(usize::from(choice) % moves.len().max(1)) else { return };
        let their_move = text.parse().unwrap();
        let san = MoveWriter::SAN.write(&ours, mv);
        assert_eq!(
            cozy_chess::util::parse_san_move(&theirs, &san).ok(),
            Some(their_move),
            "{san} in {ours}"
        );
        ours = ours.play(mv).unwrap();
        theirs.play(their_move);
    }
});
