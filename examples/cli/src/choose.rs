//! The options by which games are chosen.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, bail, ensure};
use clap::ArgGroup;
use xadrez_board::Color;
use xadrez_io::Source;
use xadrez_query::{
    Aliases, Condition, GameEnd, MaterialPattern, MoveKind, MovePattern, Openings, Pattern,
    PlayerCondition, PlayerOutcome, PositionTest, Speed, TagCondition,
};

use crate::{
    merge::MergeArgs,
    report::{Report, Status},
};

/// The most spellings of players that are printed.
const MAX_SPELLINGS: usize = 100;

/// The error for an option that needs the names of openings.
pub(crate) fn lacks_openings(option: &str) -> String {
    format!(
        "{option} needs the names of openings; give --openings PATH or set XADREZ_OPENINGS, \
         to the TSV files of Lichess's chess-openings or to PGN with ECO tags"
    )
}

/// Which games to take.
#[derive(Debug, clap::Args)]
#[command(
    next_help_heading = "Choosing games",
    group = ArgGroup::new("reaches").multiple(true),
    group = ArgGroup::new("sided").multiple(true).args(["position", "material", "pattern", "moves"]),
)]
pub struct ChooseArgs {
    /// Games of this player, whatever the accents, case, order of names or initials: 'Hübner,
    /// Robert'. Given twice, of either. The spellings that were taken are printed
    #[arg(long, value_name = "NAME")]
    player: Vec<String>,

    /// That player's colour: white or black
    #[arg(long = "as", value_name = "COLOUR", requires = "player", value_parser = parse_color)]
    color: Option<Color>,

    /// Other names of players: Scid's spelling file, or lines such as 'Korchnoi = Kortschnoj'
    #[arg(long, value_name = "FILE")]
    aliases: Option<PathBuf>,

    /// Games that are a win, draw or loss for that player. Without one, for White, or for Black
    /// where --either-side has changed the colours
    #[arg(long, value_name = "WHAT")]
    outcome: Option<PlayerOutcome>,

    /// Games whose TimeControl is ultrabullet, bullet, blitz, rapid, classical or correspondence.
    /// Several, with commas between them, mean any of them
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    speed: Vec<Speed>,

    /// Take only games that meet every such condition: White=Tal, Event~open (contains, in any
    /// case), Result!=1-0, WhiteElo>=2500, Date<1950-07. The others are not checked
    #[arg(long, value_name = "CONDITION")]
    tag: Vec<TagCondition>,

    /// Games that reach this position, by any order of moves: a FEN, a placement alone, or
    /// 'startpos moves e4 c5'
    #[arg(long, value_name = "FEN", group = "reaches")]
    position: Option<PositionTest>,

    /// Games that come to exactly these men, White's first: KRBvKR. A * after a letter is any
    /// number: KRP*vKRP*
    #[arg(long, value_name = "MEN", group = "reaches")]
    material: Option<MaterialPattern>,

    /// Games with a position in which each term holds: a FEN letter, then a square, a file or a
    /// rank, with ! for none there: 'Pd4 !Pc !Pe'
    #[arg(long, value_name = "TERMS", group = "reaches")]
    pattern: Vec<Pattern>,

    /// Games with these plies in a row, by either side, where * is any ply: 'Bxh7+ Kxh7 Ng5+'
    #[arg(long, value_name = "MOVES")]
    moves: Vec<MovePattern>,

    /// Also take the position, material, pattern or moves with the colours changed
    #[arg(long, requires = "sided")]
    either_side: bool,

    /// Look for positions, moves and openings in the variations too
    #[arg(long)]
    in_variations: bool,

    /// The position, material or pattern must still hold after each of the next N plies
    #[arg(long, value_name = "N", requires = "reaches")]
    for_plies: Option<usize>,

    /// Games whose last position is checkmate, stalemate, insufficient-material, dead-position,
    /// threefold, fivefold, fifty, seventy-five, ongoing, or a variant's own ending
    #[arg(long, value_name = "WHAT")]
    ends: Option<GameEnd>,

    /// Games with a promotion, underpromotion, en-passant, castling, kingside-castling,
    /// queenside-castling, drop or pass
    #[arg(long, value_name = "WHAT")]
    has: Vec<MoveKind>,

    /// Games of at least N plies
    #[arg(long, value_name = "N")]
    min_plies: Option<usize>,

    /// Games of at most N plies
    #[arg(long, value_name = "N")]
    max_plies: Option<usize>,

    /// Games whose opening has this ECO code (B90, B9, B90-B99), or this in its name
    #[arg(long, value_name = "TEXT")]
    opening: Option<String>,

    /// The names of openings: a TSV file such as Lichess's, a folder of them, or PGN with ECO tags
    // A path would refuse a variable that is set but empty, even where no names are needed.
    #[arg(long, value_name = "PATH", env = "XADREZ_OPENINGS", hide_env_values = true)]
    openings: Option<OsString>,

    /// Take the games that do not meet the conditions
    #[arg(long)]
    invert: bool,

    #[command(flatten)]
    merge: MergeArgs,
}

fn parse_color(text: &str) -> Result<Color, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "white" | "w" => Ok(Color::White),
        "black" | "b" => Ok(Color::Black),
        _ => Err("expected white or black"),
    }
}

/// What the options ask for.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// What a game must be like.
    pub condition: Condition,
    /// The names of openings, if they were given and are wanted.
    pub openings: Option<Arc<Openings>>,
    /// The other names of players; none if no file was given.
    pub aliases: Arc<Aliases>,
    /// The files of openings and of aliases, which no output may replace.
    pub files: Vec<PathBuf>,
    /// What becomes of duplicates.
    pub merge: MergeArgs,
}

impl Choice {
    /// The games of a source that are chosen.
    pub fn of(&self, source: Source) -> Source {
        self.merge.apply(source.condition(self.condition.clone()))
    }

    /// Tells which spellings `--player` has taken, and which similar ones it has not. A command calls it
    /// once its games are read.
    pub fn say_spellings(&self, report: &mut Report) {
        self.condition.required_players().inspect(|players| say_spellings_of(players, report));
    }

    /// Tells only the spellings that `--player` has left out, though they may be the player's.
    pub fn say_similar_spellings(&self, report: &mut Report) {
        self.condition.required_players().inspect(|players| say_similar_to(players, report));
    }
}

/// Tells which spellings of some players were taken, and which similar ones were not.
pub fn say_spellings_of(players: &PlayerCondition, report: &mut Report) {
    let spellings = players.spellings();
    if spellings.is_empty() {
        report.warn("spellings taken: none; `xadrez-db players` lists those there are");
    } else {
        report.warn(format_args!("spellings taken: {}", listed(&spellings)));
        let unmatched = players.unmatched_names();
        if !unmatched.is_empty() {
            report.warn(format_args!("no game was taken for: {}", listed(&unmatched)));
        }
    }
    say_similar_to(players, report);
}

fn say_similar_to(players: &PlayerCondition, report: &mut Report) {
    let similar = players.similar_spellings();
    if !similar.is_empty() {
        let similar = listed(&similar);
        report.warn(format_args!(
            "similar spellings left out, which another --player can add: {similar}"
        ));
    }
}

fn listed(spellings: &[String]) -> String {
    let shown = spellings.iter().take(MAX_SPELLINGS).map(|it| it.replace(char::is_control, " "));
    let more = (spellings.len() > MAX_SPELLINGS).then(|| "and more".into());
    shown.chain(more).collect::<Vec<_>>().join("; ")
}

impl ChooseArgs {
    fn openings_path(&self) -> Option<&Path> {
        self.openings.as_ref().filter(|path| !path.is_empty()).map(Path::new)
    }

    /// Builds the condition. The names of openings are read if it needs them, or if `wants_openings`
    /// and they are given. Their bad entries are reported.
    pub fn load(&self, wants_openings: bool, report: &mut Report) -> anyhow::Result<Choice> {
        let path = self.openings_path().filter(|_| wants_openings || self.opening.is_some());
        let openings = path.map(|path| read_openings(path, report)).transpose()?;

        let aliases = self.aliases.as_deref().map(read_aliases).transpose()?.unwrap_or_default();

        // The first part that has a ply tells where the match begins.
        let mut parts: Vec<_> = self.tag.iter().cloned().map(Condition::tag).collect();
        parts.extend(self.speed.iter().copied().map(Condition::speed).reduce(Condition::or));
        parts.extend(self.players(&aliases)?.map(Condition::player));
        parts.push(self.sided());
        parts.extend(self.has.iter().copied().map(Condition::has));
        if let Some(text) = &self.opening {
            let openings = openings.clone().with_context(|| lacks_openings("--opening"))?;
            parts.push(
                Condition::opening(openings, text).with_context(|| format!("--opening {text}"))?,
            );
        }
        parts.extend(match (self.min_plies, self.max_plies) {
            (None, None) => None,
            (Some(least), None) => Some(Condition::plies(least..)),
            (least, Some(most)) => {
                ensure!(least <= Some(most), "--min-plies is greater than --max-plies");
                Some(Condition::plies(least.unwrap_or(0)..=most))
            }
        });
        parts.extend(self.ends.map(Condition::ends));

        let condition = parts.into_iter().fold(Condition::default(), Condition::and);
        let condition = if self.in_variations { condition.in_variations() } else { condition };
        Ok(Choice {
            condition: if self.invert { !condition } else { condition },
            aliases: Arc::new(aliases),
            openings,
            merge: self.merge.clone(),
            files: self
                .openings_path()
                .map(Path::to_owned)
                .into_iter()
                .chain(self.aliases.clone())
                .collect(),
        })
    }

    fn players(&self, aliases: &Aliases) -> anyhow::Result<Option<PlayerCondition>> {
        if self.player.is_empty() {
            return Ok(None);
        }
        let mut players = PlayerCondition::new(&self.player).context("--player")?.aliases(aliases);
        players = self.color.into_iter().fold(players, PlayerCondition::color);
        Ok(Some(self.outcome.into_iter().fold(players, PlayerCondition::outcome)))
    }

    /// The parts whose colours `--either-side` changes together.
    fn sided(&self) -> Condition {
        let test = (self.position.clone().into_iter())
            .chain(self.material.map(PositionTest::material))
            .chain(self.pattern.iter().cloned().map(PositionTest::pattern))
            .reduce(PositionTest::and);
        let outcome = self.outcome.filter(|_| self.player.is_empty());
        // A position by itself is looked for with both colours in one replay.
        let is_alone = outcome.is_none() && self.moves.is_empty();
        let test = test.map(|it| if self.either_side && is_alone { it.either_side() } else { it });
        // The outcome stands first, as it spares the replay for the side that it rules out.
        let condition = (outcome.map(|it| Condition::outcome(Color::White, it)).into_iter())
            .chain(test.map(|it| Condition::reaches(it.for_plies(self.for_plies.unwrap_or(0)))))
            .chain(self.moves.iter().cloned().map(Condition::plays))
            .fold(Condition::default(), Condition::and);
        if self.either_side && !is_alone { condition.either_side() } else { condition }
    }
}

fn read_aliases(path: &Path) -> anyhow::Result<Aliases> {
    // Closing a database that was opened as text would release the process's locks on it.
    ensure!(!Source::is_database(path), "--aliases {} is a database, not text", path.display());
    Aliases::open(path).context("cannot read the aliases")
}

fn read_openings(path: &Path, report: &mut Report) -> anyhow::Result<Arc<Openings>> {
    let mut openings = Openings::new();
    for error in openings.add_path(path) {
        if error.line().is_none() {
            bail!("cannot read the openings: {error}");
        }
        report.say(Status::BadInput, error);
    }
    ensure!(openings.iter().len() > 0, "{} names no opening", path.display());
    Ok(Arc::new(openings))
}
