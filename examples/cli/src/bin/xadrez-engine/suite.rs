//! Searching fixed positions: the benchmark, and test suites.

use std::{
    num::NonZeroUsize,
    path::PathBuf,
    time::{Duration, Instant},
};

use xadrez_board::{Move, Position, Score};
use xadrez_cli::{epd_file::EpdFile, lines::LineFault, report::Report, time::seconds};
use xadrez_draw::History;
use xadrez_notation::{Epd, EpdError, EpdErrorKind, MoveWriter};
use xadrez_search::{Limits, Network, Searcher};

use crate::say;

/// Openings, middlegames, endings and Chess960.
const BENCH_POSITIONS: [&str; 8] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N1P/PP1P1PP1/RNBQR1K1 b - - 0 9",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "2rq1rk1/pp1bppb1/3p1np1/4n2p/3NP2P/1BN1BP2/PPPQ2P1/2KR3R w - - 0 13",
    "2r3k1/5pp1/p2p3p/1p1Pq3/4P3/1P3QP1/P4P1P/3R2K1 w - - 0 28",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    "3k4/4r3/3K4/3B4/8/8/8/5R2 w - - 0 1",
    "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1",
];

#[derive(clap::Args)]
pub(crate) struct BenchArgs {
    /// The depth, in plies
    #[arg(default_value_t = 14)]
    depth: u32,
}

impl BenchArgs {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let (started, mut nodes) = (Instant::now(), 0);
        for fen in BENCH_POSITIONS {
            let analysis = Searcher::with_evaluator(Network::new())
                .search(&History::new(fen.parse()?), &Limits::new().depth(self.depth));
            say(format_args!(
                "{:>9} {:>7}  {fen}",
                analysis.nodes(),
                analysis.score().to_string()
            ))?;
            nodes += analysis.nodes();
        }
        eprintln!("{:.0} nodes a second", nodes as f64 / started.elapsed().as_secs_f64());
        Ok(say(nodes)?)
    }
}

#[derive(clap::Args)]
pub(crate) struct SuiteArgs {
    /// An EPD file; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Seconds for each position [default: 1, unless another limit is given]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Plies for each position
    #[arg(long, value_name = "D")]
    depth: Option<u32>,
    /// Nodes for each position
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Threads for the search
    #[arg(long, value_name = "T", default_value = "1")]
    threads: NonZeroUsize,
    /// The hash table, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 16)]
    hash: usize,
}

/// What an EPD record asks for.
struct Test {
    name: Option<String>,
    position: Position,
    best: Vec<Move>,
    avoid: Vec<Move>,
    mate: Option<i32>,
}

impl Test {
    /// The test, and the faults of operations that it can do without.
    fn parse(line: &str) -> Result<(Self, Vec<EpdError>), LineFault> {
        let fault = |error: EpdError| LineFault::new(error.offset(), error);
        let (epd, skipped) = Epd::parse_lenient(line).map_err(fault)?;
        let may_change_test = |error: &&EpdError| {
            matches!(error.kind(), EpdErrorKind::UnclosedString | EpdErrorKind::Limit)
                || line[error.offset()..]
                    .split(';')
                    .take(1)
                    .flat_map(|operation| operation.split(|c: char| !c.is_alphabetic()))
                    .any(|word| ["bm", "am", "dm"].contains(&word))
        };
        if let Some(&error) = skipped.iter().find(may_change_test) {
            return Err(fault(error));
        }
        let moves = |opcode: &str| {
            let offset = line.find(&format!("{opcode} ")).unwrap_or(0);
            epd.moves(opcode).map_err(|error| LineFault::new(offset, error))
        };
        let position = epd.setup().validate_relaxed().map_err(|error| LineFault::new(0, error))?;
        // Collections of mates have `bm #3`.
        let mate_as_best =
            epd.get("bm").and_then(|words| words.first()?.strip_prefix('#')?.parse().ok());
        let best = if mate_as_best.is_some() { Vec::new() } else { moves("bm")? };
        let (avoid, mate) = (moves("am")?, mate_as_best.or(epd.direct_mate()));
        if best.is_empty() && avoid.is_empty() && mate.is_none() {
            return Err(LineFault::new(line.len(), "there is no bm, am or dm to test"));
        }
        let name = epd.id().map(|id| id.replace(char::is_control, " "));
        Ok((Self { name, position, best, avoid, mate }, skipped))
    }

    fn is_solved(&self, mv: Option<Move>, score: Score) -> bool {
        let finds_mate = |moves: i32| match score {
            Score::Mate(found) if moves > 0 => (1..=moves).contains(&found),
            Score::Mate(found) => (moves..=0).contains(&found),
            Score::Centipawns(_) => false,
        };
        (self.best.is_empty() || mv.is_some_and(|mv| self.best.contains(&mv)))
            && mv.is_none_or(|mv| !self.avoid.contains(&mv))
            && self.mate.is_none_or(finds_mate)
    }
}

impl SuiteArgs {
    pub(crate) fn run(self, report: &mut Report) -> anyhow::Result<()> {
        let mut searcher = Searcher::with_evaluator(Network::new());
        searcher.set_threads(self.threads)?;
        searcher.set_hash_size(self.hash.saturating_mul(1 << 20))?;
        let usual =
            (self.depth.is_none() && self.nodes.is_none()).then_some(Duration::from_secs(1));
        let limits = self.time.or(usual).into_iter().fold(Limits::new(), Limits::time);
        let limits = self.depth.into_iter().fold(limits, Limits::depth);
        let limits = self.nodes.into_iter().fold(limits, Limits::nodes);

        let (mut file, mut solved, mut total) = (EpdFile::open(&self.file)?, 0, 0);
        while let Some(test) = file.next_item(report, Test::parse)? {
            searcher.clear();
            let analysis = searcher.search(&History::new(test.position), &limits);
            let (mv, score) = (analysis.best_move(), analysis.score());
            let is_solved = test.is_solved(mv, score);
            (solved, total) = (solved + u32::from(is_solved), total + 1);
            say(format_args!(
                "{}\t{}\t{}\t{score}",
                test.name.unwrap_or_else(|| total.to_string()),
                if is_solved { "solved" } else { "missed" },
                mv.map_or("none".into(), |mv| MoveWriter::SAN
                    .write(&test.position, mv)
                    .to_string()),
            ))?;
        }
        Ok(say(format_args!("solved={solved} total={total}"))?)
    }
}
