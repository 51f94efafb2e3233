//! The server, as a process, through its routes.

mod playing;
mod recovery;
mod refusals;
mod support;
