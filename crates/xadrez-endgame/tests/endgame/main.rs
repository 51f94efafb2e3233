//! The generator and both probers.

mod files;
mod five_men;
mod generated;
#[cfg(feature = "serde")]
mod serde;
mod shared_data;
mod support;
mod syzygy;
