//! Criterion benchmarks of xadrez alone, on seeded random games, to see what a change does.

use criterion::{Criterion, criterion_main};
use xadrez_benches as work;
use xadrez_board::Position;
use xadrez_pgn::Game;
use xadrez_testkit::{WIKI_POSITIONS, random_game};

fn random_pgn(seed: u64) -> String {
    let mut game = Game::new();
    let mut cursor = game.cursor_mut();
    for (_, mv) in random_game(Position::START, seed, 80) {
        cursor.play(mv).expect("the move is legal");
    }
    format!("{game}\n\n")
}

fn benchmarks() {
    let pgn = (0..500).map(random_pgn).collect::<String>().into_bytes();
    let samples = work::samples(&pgn, usize::MAX);
    let positions: [Position; 6] =
        WIKI_POSITIONS.map(|case| case.fen.parse().expect("the FEN is valid"));
    let cases: [(&str, &dyn Fn() -> u64); 10] = [
        ("perft", &|| positions.iter().filter_map(|position| position.perft(4)).sum()),
        ("perft playing leaves", &|| {
            positions.iter().map(|position| work::perft_playing_leaves(position, 3)).sum()
        }),
        ("replay", &|| work::replay(&pgn, 1)),
        ("tokens", &|| work::tokens(&pgn)),
        ("tags", &|| work::tags(&pgn)),
        ("convert", &|| work::convert(&pgn)),
        ("read SAN", &|| work::read_san(&samples)),
        ("write SAN", &|| work::write_san(&samples)),
        ("read FEN", &|| work::read_fen(&samples)),
        ("write FEN", &|| work::write_fen(&samples)),
    ];
    let mut criterion = Criterion::default().configure_from_args();
    for (name, run) in cases {
        criterion.bench_function(name, |bencher| bencher.iter(run));
    }
}

criterion_main!(benchmarks);
