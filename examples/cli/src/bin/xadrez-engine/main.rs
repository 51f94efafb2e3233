//! A chess engine for any program that speaks UCI or XBoard's protocol.

mod book;
mod brain;
mod network;
mod options;
mod pace;
mod suite;
mod uci;
mod xboard;

use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
    sync::mpsc::sync_channel,
    thread,
};

use brain::{Brain, Event};
use clap::{Parser, Subcommand};
use xadrez_cli::{lines::Lines, report::Report};

const NAME: &str = concat!("xadrez ", env!("CARGO_PKG_VERSION"));

/// A chess engine. With no arguments it speaks UCI or XBoard's protocol, by the first command.
#[derive(Parser)]
#[command(
    name = "xadrez-engine",
    version,
    after_help = "Examples:\n  xboard -fcp xadrez-engine\n  printf 'position startpos moves e2e4\\ngo depth 12\\n' | xadrez-engine\n  xadrez-engine suite wac.epd --time 1"
)]
struct Args {
    #[command(subcommand)]
    job: Option<Job>,
}

#[derive(Subcommand)]
enum Job {
    /// Search some fixed positions. The last line is the node total, the same on every machine
    Bench(suite::BenchArgs),
    /// Run the tests of an EPD file: best moves (bm), moves to avoid (am) and mates (dm)
    Suite(suite::SuiteArgs),
    /// Build or consult a Polyglot opening book
    #[command(subcommand)]
    Book(book::Job),
}

/// One protocol's side of the conversation.
trait Dialogue {
    /// Answers a line, and says whether to go on.
    fn hear(&mut self, line: &str) -> anyhow::Result<bool>;
    fn complain(&self, cause: &str) -> io::Result<()>;
    /// Takes the present search's progress, or its result.
    fn on_analysis(
        &mut self,
        analysis: xadrez_search::Analysis,
        is_final: bool,
    ) -> anyhow::Result<()>;
    /// Ends any search that only a command could end, now that the input has.
    fn wind_down(&mut self) -> anyhow::Result<()>;
    fn brain(&mut self) -> &mut Brain;
}

fn say(message: impl Display) -> io::Result<()> {
    io::stdout().write_all(format!("{message}\n").as_bytes())
}

fn converse() -> anyhow::Result<()> {
    // Input has a thread of its own, so that a command is heard in the middle of a search.
    let (sender, events) = sync_channel(1024);
    let brain = Brain::new(sender.clone());
    thread::Builder::new().spawn(move || {
        let read = || {
            let mut lines = Lines::open("-".as_ref(), None)?;
            while let Some(line) = lines.next_line()? {
                if !line.as_ref().is_ok_and(|line| line.trim().is_empty()) {
                    sender.send(Event::Line(line))?;
                }
            }
            Ok(())
        };
        sender.send(Event::EndOfInput(read()))
    })?;

    let first = events.recv()?;
    let mut dialogue: Box<dyn Dialogue> = match &first {
        Event::Line(Ok(line)) if xboard::is_greeting(line) => Box::new(xboard::Xboard::new(brain)),
        _ => Box::new(uci::Uci::new(brain)),
    };
    let mut has_input = true;
    for event in [first].into_iter().chain(events) {
        match event {
            Event::Line(Ok(line)) if !dialogue.hear(&line)? => break,
            Event::Line(Ok(_)) => {}
            Event::Line(Err(fault)) => dialogue.complain(&fault.cause)?,
            Event::EndOfInput(result) => has_input = result.map(|()| false)?,
            Event::Analysis { search, analysis, is_final } => {
                if dialogue.brain().accepts(search, is_final) {
                    if let Some(error) = analysis.tablebase_error().filter(|_| is_final) {
                        dialogue.complain(&error.to_string())?;
                    }
                    dialogue.on_analysis(analysis, is_final)?;
                }
            }
        }
        // A script that has sent all its commands still gets its moves.
        if !has_input {
            dialogue.wind_down()?;
            if !dialogue.brain().is_searching() {
                break;
            }
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let args = Args::parse();
    Report::run(|report| match args.job {
        None => converse(),
        Some(Job::Bench(args)) => args.run(),
        Some(Job::Suite(args)) => args.run(report),
        Some(Job::Book(job)) => job.run(report),
    })
}
