//! Perft in each variant, as the geometric mean over its initial position and a middlegame.

use shakmaty::{CastlingMode, FromSetup, fen::Fen, variant};
use xadrez_variant::{Rules, VariantPosition};

use crate::{perft::print_mean, race, race::runner};

/// A busy position of standard chess, which the Chess Programming Wiki calls Kiwipete.
const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

/// Both sides count the last ply without playing it. `depths` are for the start and the middlegame.
fn compare<Peer>(work: &str, rules: Rules, middlegame: &str, depths: [u32; 2])
where
    Peer: shakmaty::Position + FromSetup + Clone,
{
    let positions = [rules.start(), VariantPosition::from_fen(rules, middlegame).expect("a FEN")];
    let races = [0, 1].map(|index| {
        let (ours, depth) = (positions[index], depths[index]);
        let fen: Fen = ours.fen().parse().expect("a FEN");
        let theirs: Peer = fen.into_position(CastlingMode::Standard).expect("a position");
        race::race(&[
            runner("xadrez", || ours.perft(depth).unwrap_or_default()),
            runner("shakmaty", || shakmaty::perft(&theirs, depth)),
        ])
    });
    print_mean(work, &races);
}

pub(crate) fn antichess(work: &str) {
    let fen = "rn2kb1r/p1p2ppp/4p3/8/8/2N1P3/PP3PPP/R1B1K1NR w - - 0 9";
    compare::<variant::Antichess>(work, Rules::Antichess, fen, [6, 6]);
}

pub(crate) fn atomic(work: &str) {
    let fen = "rn2kb1r/1pp1p2p/p2q1pp1/3P4/2P3b1/4PN2/PP3PPP/R2QKB1R b KQkq - 0 1";
    compare::<variant::Atomic>(work, Rules::Atomic, fen, [5, 4]);
}

pub(crate) fn crazyhouse(work: &str) {
    let fen = "r1bqk2r/ppp2ppp/2n1p3/4P3/1b1P4/3B1N2/PPP2PPP/R1BQK2R[NPn] w KQkq - 0 8";
    compare::<variant::Crazyhouse>(work, Rules::Crazyhouse, fen, [5, 4]);
}

pub(crate) fn horde(work: &str) {
    let fen = "4k3/pp4q1/3P2p1/8/P3PP2/PPP2r2/PPP5/PPPP4 b - - 0 1";
    compare::<variant::Horde>(work, Rules::Horde, fen, [6, 6]);
}

pub(crate) fn king_of_the_hill(work: &str) {
    compare::<variant::KingOfTheHill>(work, Rules::KingOfTheHill, KIWIPETE, [5, 4]);
}

pub(crate) fn racing_kings(work: &str) {
    let fen = "8/8/1rk4K/8/8/8/2bnNBR1/qrbnNBRQ b - - 0 1";
    compare::<variant::RacingKings>(work, Rules::RacingKings, fen, [5, 4]);
}

pub(crate) fn three_check(work: &str) {
    compare::<variant::ThreeCheck>(work, Rules::ThreeCheck, KIWIPETE, [5, 4]);
}
