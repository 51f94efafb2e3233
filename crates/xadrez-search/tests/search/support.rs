use xadrez_board::{Move, Position};
use xadrez_draw::{Ending, History, Rules, Status};
use xadrez_notation::MoveReader;
use xadrez_search::{Analysis, Limits, Searcher};

pub(crate) const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

pub(crate) fn read(position: &Position, text: &str) -> Move {
    MoveReader::new().read(position, text).unwrap().to_move().unwrap()
}

pub(crate) fn game(fen: &str, moves: &str) -> History {
    let mut history = History::new(fen.parse().unwrap());
    for text in moves.split_whitespace() {
        history.play(read(history.position(), text)).unwrap();
    }
    history
}

/// Searches afresh, and checks that every line is legal.
pub(crate) fn search(history: &History, limits: Limits) -> Analysis {
    let analysis = small_searcher().search(history, &limits);
    for line in analysis.lines() {
        line.moves()
            .iter()
            .try_fold(*history.position(), |position, &mv| position.play(mv))
            .unwrap();
    }
    analysis
}

pub(crate) fn small_searcher() -> Searcher {
    let mut searcher = Searcher::new();
    searcher.set_hash_size(1 << 20).unwrap();
    searcher
}

/// Plays a game out, with White's limits and Black's.
pub(crate) fn play_out(mut history: History, limits: [Limits; 2]) -> Ending {
    let mut searchers = [small_searcher(), small_searcher()];
    loop {
        if let Status::Over(ending) = history.status(Rules::Online) {
            return ending;
        }
        let side = history.position().turn().index();
        history.play(searchers[side].search(&history, &limits[side]).best_move().unwrap()).unwrap();
    }
}

/// Whether the mover can force mate in so many moves, by trying everything.
pub(crate) fn mates(position: &Position, moves: i32) -> bool {
    moves > 0
        && position
            .legal_moves()
            .iter()
            .any(|&mv| is_mated(&position.play_unchecked(mv), moves - 1))
}

pub(crate) fn is_mated(position: &Position, moves: i32) -> bool {
    match &position.legal_moves()[..] {
        [] => position.is_check(),
        replies => {
            moves > 0 && replies.iter().all(|&mv| mates(&position.play_unchecked(mv), moves))
        }
    }
}
