//! The search, as a program that embeds it sees it.

#![expect(
    clippy::duplicate_mod,
    reason = "the tests of the search are compiled for each evaluation"
)]

mod book;
mod evaluation;
mod network;
mod plain_network;
#[cfg(feature = "serde")]
mod serde;
mod shared_data;
mod support;

/// These tests run with both evaluations.
macro_rules! search_tests {
    ($module:ident, $evaluation:ty) => {
        #[path = "."]
        mod $module {
            type Evaluation = $evaluation;

            #[cfg(feature = "endgame")]
            mod endgame;
            mod limits;
            mod rules;
            mod searching;
            mod signature;
            mod suites;
        }
    };
}

search_tests!(with_network, xadrez_search::Network);
search_tests!(with_tapered, xadrez_search::Tapered);
