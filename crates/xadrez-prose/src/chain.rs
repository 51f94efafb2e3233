//! Choosing the runs that make a main line.
//!
//! Each run must begin at the ply where the one before it ends. Of the chains that do, the one
//! that is most set apart on the page is taken, and legality parts equals. A run that is less set
//! apart than the line's others only counts if it leads to one of those, or to the game's end.

use std::collections::BTreeMap;

use xadrez_notation::Nag;

use crate::{
    budget::Budget,
    page::Page,
    run::{Level, Run},
    sentence::Mood,
};

/// How far past a move the next is looked for, in bytes and in runs.
pub(crate) const MAX_NOTE: usize = 32 << 10;
const MAX_NOTE_RUNS: usize = 1000;

/// The first `count` moves of a run, taken from `ply` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Link {
    pub(crate) run: usize,
    pub(crate) ply: usize,
    pub(crate) count: usize,
}

impl Link {
    pub(crate) fn end_ply(self) -> usize {
        self.ply + self.count
    }
}

/// Why a chain stops before its game does. Each names runs.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Break {
    Numbering(usize),
    Rivals(usize, usize),
    Budget,
}

#[derive(Clone, Debug)]
pub(crate) struct Chain {
    pub(crate) links: Vec<Link>,
    pub(crate) broken: Option<Break>,
    /// A run that could carry the line on, but is not set apart as its others are.
    pub(crate) passed_over: Option<usize>,
    /// Runs of the line, each with another that is set alike and that only legality or order rules out.
    pub(crate) doubtful: Vec<(usize, usize)>,
}

/// A run at a ply.
type Key = (usize, usize);

/// What speaks for a chain, the weightiest first: a result after a run that is set apart, the
/// numbers of runs at each level, a result after any run, and runs that a sentence tells of.
type Worth = [usize; 7];

#[derive(Default)]
struct Node {
    /// The best first.
    successors: Vec<Key>,
    worth: Worth,
}

/// Every chain that begins with one run.
pub(crate) struct Chains<'a> {
    page: &'a Page,
    runs: &'a [Run],
    first: Key,
    nodes: BTreeMap<Key, Node>,
    is_whole: bool,
}

/// The least level that a line's runs may have, once one has had this level.
fn floor(level: Level) -> Level {
    match level {
        Level::Marked => Level::Displayed,
        Level::Displayed => Level::Leading,
        Level::Leading | Level::Standing | Level::Mention => Level::Standing,
        Level::Subject => Level::Subject,
    }
}

fn is_final(run: &Run) -> bool {
    run.ending.is_some_and(|ending| ending.is_final)
}

impl<'a> Chains<'a> {
    pub(crate) fn new(page: &'a Page, runs: &'a [Run], first: usize, budget: &mut Budget) -> Self {
        let first = (first, runs[first].ply.unwrap_or(0));
        let nodes = BTreeMap::from([(first, Node::default())]);
        let mut chains = Self { page, runs, first, nodes, is_whole: true };
        let mut next = Some(first);
        while let Some(key) = next.filter(|_| chains.is_whole) {
            let (successors, examined) = chains.successors(key);
            chains.is_whole = budget.spend(examined);
            successors.iter().for_each(|&successor| _ = chains.nodes.entry(successor).or_default());
            chains.nodes.insert(key, Node { successors, ..Node::default() });
            next = chains.nodes.range((key.0, key.1 + 1)..).next().map(|(&key, _)| key);
        }
        let keys: Vec<Key> = chains.nodes.keys().rev().copied().collect();
        keys.into_iter().for_each(|key| chains.weigh(key));
        chains
    }

    /// The last run that any chain reaches.
    pub(crate) fn reach(&self) -> usize {
        self.nodes.last_key_value().map_or(self.first.0, |(key, _)| key.0)
    }

    /// The runs after one, within reach, that are in the same brackets as the line.
    fn following(&self, index: usize) -> impl Iterator<Item = (usize, &'a Run)> + use<'a> {
        let (blocks, run) = (&self.page.blocks, &self.runs[index]);
        let near = self.runs.iter().enumerate().skip(index + 1).take(MAX_NOTE_RUNS);
        near.take_while(|(_, other)| {
            other.start() - run.end() <= MAX_NOTE
                && blocks[other.block].chapter == blocks[run.block].chapter
                && run.bracket.is_none_or(|(_, end)| other.start() < end)
        })
        .filter(|(_, other)| other.bracket == run.bracket)
    }

    fn is_adjacent(&self, before: &Run, after: &Run) -> bool {
        !self.page.text[before.end()..after.start()].contains(char::is_alphabetic)
    }

    /// The runs that may come next, and how many were examined.
    fn successors(&self, (index, ply): Key) -> (Vec<Key>, usize) {
        let (first, run) = (&self.runs[self.first.0], &self.runs[index]);
        let (due, least) = (ply + run.moves.len(), floor(first.level));
        let (mut successors, mut examined, mut has_passed_line) = (Vec::new(), 1, false);
        let section = |run: &Run| self.page.blocks[run.block].section;
        for (other, next) in self.following(index).take_while(|_| !is_final(run)) {
            examined = other - index;
            let is_strong = next.level >= least;
            let is_blacks =
                next.has_plain_number && next.moves.len() == 1 && next.ply == due.checked_sub(1);
            let at = match next.ply {
                Some(ply) if ply == due => Some(due),
                // A note may begin with a move, straight after those of the game.
                Some(within)
                    if (ply + 1..due).contains(&within)
                        && run.is_open
                        && run.begins_sentence
                        && is_strong =>
                {
                    Some(within)
                }
                _ if is_blacks
                    && (first.repeats_numbers || due > 1 || self.is_adjacent(run, next)) =>
                {
                    Some(due)
                }
                None if next.level >= Level::Displayed && next.moves.len() <= 2 => Some(due),
                _ => None,
            };
            let is_lone_mention = index == self.first.0 && first.level == Level::Mention;
            let is_far =
                || self.page.text[run.end()..next.start()].matches("\n\n").nth(2).is_some();
            if at.is_none() && next.ply == Some(0) && (is_strong || is_lone_mention)
                || is_lone_mention && is_far()
            {
                break;
            }
            let crosses_title = section(next) != section(run);
            let is_kin = first.family().zip(next.family()).is_none_or(|(a, b)| a == b);
            let may_end_here = |&at: &usize| at < due || index == self.first.0 || self.admits(run);
            let may_have_head = next.begins_sentence && next.is_open && next.moves.len() > 1;
            if let Some(at) =
                at.filter(may_end_here).filter(|_| is_kin && (self.admits(next) || may_have_head))
            {
                if next.level >= run.level.max(Level::Standing)
                    && at == due
                    && other == index + 1
                    && self.is_adjacent(run, next)
                {
                    return (vec![(other, at)], examined);
                } else if !crosses_title
                    || next.level >= least.max(Level::Leading) && !has_passed_line
                {
                    successors.push((other, at));
                }
            }
            has_passed_line |= next.level >= Level::Displayed && next.ply.is_some();
            if crosses_title && has_passed_line {
                break;
            }
        }
        if successors.iter().all(|&(other, _)| self.runs[other].level < least) {
            successors.extend(self.misnumbered(index, due));
        }
        (successors, examined)
    }

    /// The next row of a table, if its number alone is wrong: the row after it has the right one.
    fn misnumbered(&self, index: usize, due: usize) -> Option<Key> {
        let run = &self.runs[index];
        let least = floor(run.level).max(Level::Displayed);
        let mut rows =
            self.following(index).filter(|(_, next)| next.level >= least && next.ply.is_some());
        let ((other, row), (_, below)) =
            (rows.next().filter(|_| run.level >= least && !is_final(run))?, rows.next()?);
        let is_same_side = row.ply.is_some_and(|ply| ply % 2 == due % 2 && ply > 0);
        (is_same_side && row.moves.len() <= 2 && below.ply == Some(due + row.moves.len()))
            .then_some((other, due))
    }

    /// Whether a run is set apart enough to be in the line at all.
    fn admits(&self, run: &Run) -> bool {
        let first = self.runs[self.first.0].level;
        let least_bridge = match first {
            Level::Marked => Level::Leading,
            Level::Displayed => Level::Subject,
            _ => Level::Mention,
        };
        run.level >= floor(first).max(Level::Standing)
            || run.mood == Mood::Told
            || run.mood == Mood::Neutral && (run.level >= least_bridge || is_final(run))
    }

    /// Whether a run's number says that it is White's, where it would be Black's in the line.
    fn is_renumbered(&self, (index, ply): Key) -> bool {
        let run = &self.runs[index];
        run.ply.is_some_and(|printed| printed != ply) && !self.runs[self.first.0].repeats_numbers
    }

    fn weigh(&mut self, key: Key) {
        let mut successors = std::mem::take(&mut self.nodes.entry(key).or_default().successors);
        successors.sort_by_key(|successor| std::cmp::Reverse(self.nodes[successor].worth));
        let mut worth = successors.first().map_or(Worth::default(), |best| self.nodes[best].worth);
        let run = &self.runs[key.0];
        let level = if self.is_renumbered(key) { Level::Mention } else { run.level };
        match level {
            Level::Marked => worth[1] += 1,
            Level::Displayed | Level::Leading => worth[2] += 1,
            Level::Standing => worth[3] += 1,
            Level::Subject => worth[4] += usize::from(run.mood != Mood::Supposed),
            Level::Mention => worth[6] += usize::from(run.mood == Mood::Told),
        }
        if is_final(run) {
            worth[if level >= floor(self.runs[self.first.0].level) { 0 } else { 5 }] = 1;
        }
        self.nodes.insert(key, Node { successors, worth });
    }

    fn push(&self, links: &mut Vec<Link>, (run, ply): Key) {
        if let Some(last) = links.last_mut() {
            last.count = ply - last.ply;
        }
        links.push(Link { run, ply, count: self.runs[run].moves.len() });
    }

    /// The links with the best chain from a run after them.
    fn with_best_from(&self, links: &[Link], key: Key) -> Vec<Link> {
        let mut links = links.to_vec();
        let keys =
            std::iter::successors(Some(key), |key| self.nodes[key].successors.first().copied());
        keys.for_each(|key| self.push(&mut links, key));
        links
    }

    /// The best chain. `reads` says up to which ply some links are legal, unless the budget is spent.
    pub(crate) fn choose(&self, mut reads: impl FnMut(&[Link]) -> Option<usize>) -> Chain {
        let mut chain =
            Chain { links: Vec::new(), broken: None, passed_over: None, doubtful: Vec::new() };
        let mut next = Some(self.first);
        while let Some(key) = next {
            self.push(&mut chain.links, key);
            next = self.best_successor(key, &mut chain, &mut reads).unwrap_or_else(|cause| {
                chain.broken = Some(cause);
                None
            });
        }
        if !self.is_whole {
            chain.broken = Some(Break::Budget);
        } else if chain.broken.is_none() {
            self.trim(&mut chain);
            chain.broken = self.stray_run(&chain.links).map(Break::Numbering);
        }
        chain
    }

    fn best_successor(
        &self,
        key: Key,
        chain: &mut Chain,
        reads: &mut impl FnMut(&[Link]) -> Option<usize>,
    ) -> Result<Option<Key>, Break> {
        let successors = &self.nodes[&key].successors;
        let Some(&(mut best)) = successors.first() else { return Ok(None) };
        let worth = self.nodes[&best].worth;
        let spelling = |key: &Key| self.runs[key.0].moves[0].spelling;
        let equals = successors.iter().filter(|other| self.nodes[other].worth == worth);
        let equals: Vec<Key> = equals.copied().collect();
        if worth != Worth::default()
            && equals.iter().any(|other| spelling(other) != spelling(&best))
        {
            let mut ranked = Vec::new();
            for &rival in &equals {
                let links = self.with_best_from(&chain.links, rival);
                let read = reads(&links).ok_or(Break::Budget)?;
                let is_legal = links.last().is_some_and(|last| last.end_ply() == read);
                let run = &self.runs[rival.0];
                let rank = (
                    if is_legal { usize::MAX } else { read },
                    run.mood != Mood::Supposed,
                    self.variation_before(key.0, rival).is_empty(),
                );
                ranked.push((rank, rival));
            }
            ranked.sort_by_key(|&(rank, _)| std::cmp::Reverse(rank));
            let (rank, first) = ranked[0];
            let tied = ranked
                .iter()
                .find(|(other, rival)| *other == rank && spelling(rival) != spelling(&first));
            if let Some(&(_, second)) = tied.filter(|_| rank.0 > first.1) {
                return Err(Break::Rivals(first.0, second.0));
            }
            let is_unexplained =
                |&&((_, is_unsupposed, is_first), rival): &&((usize, bool, bool), Key)| {
                    is_unsupposed && is_first && spelling(&rival) != spelling(&first)
                };
            chain
                .doubtful
                .extend(ranked.iter().find(is_unexplained).map(|(_, rival)| (first.0, rival.0)));
            best = first;
        }

        // After a variation that is set as the game is, the same number may carry on either.
        let variation = self.variation_before(key.0, best);
        if let Some(head) = variation.first().filter(|head| {
            self.runs[head.run].level >= self.runs[best.0].level.max(Level::Displayed)
                && head.ply >= self.first.1
        }) {
            let mut links: Vec<_> =
                chain.links.iter().copied().filter(|link| link.ply < head.ply).collect();
            variation.iter().for_each(|link| self.push(&mut links, (link.run, link.ply)));
            let in_variation = reads(&self.with_best_from(&links, best)).ok_or(Break::Budget)?;
            let in_game = reads(&self.with_best_from(&chain.links, best)).ok_or(Break::Budget)?;
            if in_variation > in_game.max(best.1) {
                return Ok(None);
            } else if in_variation == in_game {
                chain.doubtful.push((best.0, head.run));
            }
        }
        Ok(Some(best))
    }

    /// The runs after the one at `index` that lead without a gap up to `next`.
    fn variation_before(&self, index: usize, next: Key) -> Vec<Link> {
        let between = self.following(index).take_while(|&(other, _)| other < next.0);
        let numbered: Vec<_> = between
            .filter_map(|(other, run)| {
                Some(Link { run: other, ply: run.ply?, count: run.moves.len() })
            })
            .collect();
        let mut due = next.1;
        let leads_on = |link: &Link| std::mem::replace(&mut due, link.ply) == link.end_ply();
        let mut links: Vec<_> = numbered.into_iter().rev().take_while(leads_on).collect();
        links.reverse();
        links
    }

    /// Drops the runs at the end that nothing shows to be the game's.
    fn trim(&self, chain: &mut Chain) {
        let (links, runs) = (&mut chain.links, self.runs);
        let Some(last) = links.last().filter(|last| !is_final(&runs[last.run])).copied() else {
            return;
        };
        let is_narrated = runs[self.first.0].level == Level::Mention;
        let (mut kept, mut least) = (1, floor(runs[self.first.0].level));
        for (index, link) in links.iter().enumerate().skip(1) {
            let run = &runs[link.run];
            // A note seldom opens by praising a move that was not played.
            let is_praised = run.level == Level::Subject
                && least < Level::Displayed
                && run.moves.iter().any(|printed| {
                    printed.nags.iter().any(|nag| [Nag::GOOD, Nag::BRILLIANT].contains(nag))
                });
            let is_strong =
                (run.level >= least || is_praised) && !self.is_renumbered((link.run, link.ply));
            // "The finish might have been:" leads into rows like the game's.
            let is_supposed = run.mood == Mood::Supposed
                && links[index..]
                    .windows(2)
                    .all(|pair| self.is_adjacent(&runs[pair[0].run], &runs[pair[1].run]));
            if is_supposed {
                break;
            } else if is_strong || is_narrated && run.mood == Mood::Told {
                let used = links[kept..=index].iter().map(|link| runs[link.run].level);
                least =
                    used.filter(|&level| level > Level::Subject).map(floor).fold(least, Level::min);
                kept = index + 1;
            }
        }
        let dropped = links.get(kept).map(|link| link.run);
        links.truncate(kept);
        let last = links.last_mut().map_or(last, |last| {
            last.count = runs[last.run].moves.len();
            *last
        });
        let is_next = |run: &Run| {
            run.ply == Some(last.end_ply())
                && run.mood != Mood::Supposed
                && run.level >= Level::Subject
        };
        let in_section = |run: &Run| {
            self.page.blocks[run.block].section == self.page.blocks[runs[last.run].block].section
        };
        let begins_game = |run: &Run| run.ply == Some(0) && run.level >= Level::Standing;
        let unadmitted = || {
            self.following(last.run)
                .take_while(|(_, run)| in_section(run) && !begins_game(run))
                .find(|(_, run)| is_next(run))
        };
        chain.passed_over = dropped
            .filter(|&run| {
                runs[run].level > Level::Mention || runs[run].mood == Mood::Told || is_narrated
            })
            .or_else(|| unadmitted().map(|(index, _)| index));
    }

    /// A run that is set as the game's are, but whose number does not follow from its last.
    fn stray_run(&self, links: &[Link]) -> Option<usize> {
        /// After a diagram, a longer leap than this begins a line of its own.
        const MAX_LEAP: usize = 8;
        let last = links.last()?;
        let (run, due) = (&self.runs[last.run], last.end_ply());
        let blocks = &self.page.blocks;
        let least = links.iter().map(|link| floor(self.runs[link.run].level)).min()?;
        // The plies up to which variations that are set as the game is have come.
        let mut reached = due;
        for (index, next) in self.following(last.run).take_while(|_| !is_final(run)) {
            let (Some(ply), Some(end)) = (next.ply, next.end_ply()) else { continue };
            let is_strong = next.level >= least && next.mood != Mood::Supposed;
            let follows_diagram = blocks[next.block].diagram > blocks[run.block].diagram;
            if is_strong && ply == 0
                || blocks[next.block].section != blocks[run.block].section
                    && ply > due + MAX_LEAP / 2
            {
                return None;
            }
            let is_next_row = index == last.run + 1
                && next.level >= Level::Displayed
                && !follows_diagram
                && self.is_adjacent(run, next);
            let leaps = ply > reached && !(follows_diagram && ply > due + MAX_LEAP);
            let ends_game = is_final(next) && end > reached && next.mood != Mood::Supposed;
            if is_next_row && ply != due || leaps && (is_strong || ends_game) {
                return Some(index);
            } else if next.level >= least {
                reached = reached.max(end);
            }
        }
        None
    }
}
