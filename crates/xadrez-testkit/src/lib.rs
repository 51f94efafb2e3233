//! What the tests and benchmarks share: test data, random positions, and a slow, obvious move
//! generator to check the fast one against.
//!
//! Missing data or a bad argument makes any of these functions panic, which fails the test.

#![allow(clippy::missing_panics_doc)]

mod data;
mod layouts;
pub mod mailbox;
mod pgn_cases;
mod random;
pub mod strategy;

pub use data::{
    WIKI_POSITIONS, WikiPosition, case_path, case_table, masters, mate_questions, shared_path,
    shared_text,
};
pub use layouts::book_layouts;
pub use pgn_cases::{PgnCase, pgn_cases, reported_pgn_cases};
pub use random::{
    property_config, random_ending, random_game, random_locked_position, random_position,
    random_start,
};
