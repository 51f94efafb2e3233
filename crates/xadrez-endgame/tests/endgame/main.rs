//! The generator and both probers.

mod files;
mod generated;
mod shared_data;
mod support;
mod syzygy;
