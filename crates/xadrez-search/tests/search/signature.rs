//! The pinned node counts. A change that is not meant to alter the search must leave them alone.

use xadrez_search::Limits;

use super::searching::{expected, searcher};
use crate::support::game;

#[test]
fn the_nodes_of_fixed_searches_are_pinned() {
    let nodes = [
        "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3",
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
        "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
        "r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1",
    ]
    .map(|fen| searcher().search(&game(fen, ""), &Limits::new().depth(11)).nodes());
    assert_eq!(nodes, expected([82_221, 43_179, 17_615, 4406], [109_326, 232_504, 21_168, 4490]));
}
