//! The server, as a process, through its routes.

mod accounts;
mod archive;
mod fairness;
mod playing;
mod proxy;
mod recovery;
mod refusals;
mod support;
