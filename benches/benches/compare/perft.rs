//! Perft, as the geometric mean over the six positions of the Chess Programming Wiki.

use shakmaty::{CastlingMode, Chess, Position as _, fen::Fen};
use xadrez_benches::count_kept;
use xadrez_board::Position;
use xadrez_testkit::{WIKI_POSITIONS, mailbox::Mailbox};

use crate::race::{self, Runner, Standing, runner};

pub(crate) fn shakmaty_position(fen: &str) -> Chess {
    fen.parse::<Fen>().expect("a FEN").into_position(CastlingMode::Standard).expect("a position")
}

fn cozy(board: &cozy_chess::Board, depth: u32, is_bulk: bool) -> u64 {
    let mut lines = 0;
    board.generate_moves(|moves| {
        if depth == 1 && is_bulk {
            lines += moves.len() as u64;
            return false;
        }
        for mv in moves {
            let mut next = board.clone();
            next.play_unchecked(mv);
            lines += if depth > 1 { cozy(&next, depth - 1, is_bulk) } else { count_kept(&next) };
        }
        false
    });
    lines
}

/// It keeps no key, which is to its advantage.
fn shakmaty_leaves(position: &Chess, depth: u32) -> u64 {
    let play = |&mv: &shakmaty::Move| {
        let mut next = position.clone();
        next.play_unchecked(mv);
        if depth > 1 { shakmaty_leaves(&next, depth - 1) } else { count_kept(&next) }
    };
    position.legal_moves().iter().map(play).sum()
}

fn gigachess_leaves(board: &mut gigachess::Board, depth: u32) -> u64 {
    let mut lines = 0;
    for &mv in &board.legal_moves() {
        let undo = board.make_move_unchecked(mv);
        lines += if depth > 1 { gigachess_leaves(board, depth - 1) } else { count_kept(board) };
        board.unmake_move(mv, undo);
    }
    lines
}

fn over_positions(work: &str, runners: impl Fn(&'static str, u32) -> Vec<Runner<'static>>) {
    let races = WIKI_POSITIONS.map(|case| race::race(&runners(case.fen, case.timing_depth)));
    print_mean(work, &races);
}

/// Prints the geometric mean of several races, whose checksums count lines.
pub(crate) fn print_mean(work: &str, races: &[(Vec<Standing>, u64)]) {
    let mean = |figure: &dyn Fn(&[Standing], u64) -> f64| {
        races
            .iter()
            .map(|(standings, lines)| figure(standings, *lines))
            .product::<f64>()
            .powf(1.0 / races.len() as f64)
    };
    let standing = |(index, first): (usize, &Standing)| Standing {
        name: first.name,
        seconds: mean(&|standings, lines| standings[index].seconds / lines as f64),
        ratio: mean(&|standings, _| standings[index].ratio),
    };
    let standings: Vec<Standing> = races[0].0.iter().enumerate().map(standing).collect();
    race::print(work, &standings, |seconds| format!("{:.0} Mnps", 1e-6 / seconds));
}

fn parse(fen: &str) -> (Position, gigachess::Board, cozy_chess::Board, Chess) {
    let giga = gigachess::fen::parse_fen(fen).expect("a FEN");
    (fen.parse().expect("a FEN"), giga, fen.parse().expect("a FEN"), shakmaty_position(fen))
}

pub(crate) fn bulk(work: &str) {
    over_positions(work, |fen, depth| {
        let (ours, giga, board, chess) = parse(fen);
        vec![
            runner("xadrez", move || ours.perft(depth).unwrap_or_default()),
            runner("gigachess", move || giga.perft(depth)),
            runner("cozy-chess", move || cozy(&board, depth, true)),
            runner("shakmaty", move || shakmaty::perft(&chess, depth)),
        ]
    });
}

pub(crate) fn baseline(work: &str) {
    over_positions(work, |fen, depth| {
        let ours: Position = fen.parse().expect("a FEN");
        let mailbox = Mailbox::new(&ours.to_setup());
        vec![
            runner("xadrez", move || ours.perft(depth - 1).unwrap_or_default()),
            runner("plain 0x88", move || mailbox.perft(depth - 1)),
        ]
    });
}

pub(crate) fn leaves(work: &str) {
    over_positions(work, |fen, depth| {
        let ((ours, giga, board, chess), depth) = (parse(fen), depth - 1);
        vec![
            runner("xadrez", move || xadrez_benches::perft_playing_leaves(&ours, depth)),
            runner("gigachess", move || gigachess_leaves(&mut { giga }, depth)),
            runner("cozy-chess", move || cozy(&board, depth, false)),
            runner("shakmaty", move || shakmaty_leaves(&chess, depth)),
        ]
    });
}
