//! The Universal Chess Interface.
//!
//! As the protocol asks, unknown words before a command, and among the fields of `info`, are
//! skipped. An unknown word in `go` is an error, since it may have been meant as a limit.

mod command;
mod message;
mod option;

pub use command::Command;
pub use message::Message;
pub use option::{EngineOption, OptionKind};
