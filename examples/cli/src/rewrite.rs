//! Writing games that were read, perhaps over the file that they came from.

use std::{
    fs::File,
    io::{self, Read},
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, bail, ensure};
use xadrez_pgn::Compression;
use xadrez_query::Content;

use crate::{
    compress::Packing,
    games::{BadGames, Diagnostics, ReadArgs},
    identity, input,
    output::Output,
    report::{Report, Status},
    write::{Ready, Sink, WriteArgs},
};

/// The outputs of a program that rewrites games. An input is replaced only if no bad game is lost by it.
#[derive(Debug)]
pub struct Rewrite<O = Output> {
    output: O,
    aside: Option<Output>,
    /// The output, if it is also an input.
    in_place: Option<PathBuf>,
    has_written: bool,
}

/// How a file is compressed, so that its replacement can be too.
fn packing_of(path: &Path) -> anyhow::Result<Packing> {
    let Content::Archive(archive) = Content::open(path)? else {
        let mut head = Vec::new();
        File::open(path)?.take(4).read_to_end(&mut head)?;
        return Ok(match Compression::detect(&head) {
            Some(Compression::Zstd) => Packing::Zstd,
            Some(Compression::Gzip) => Packing::Gzip,
            Some(Compression::Bzip2) => Packing::Bzip2,
            Some(Compression::Xz) => Packing::Xz,
            _ => Packing::Plain,
        });
    };
    let mut names = archive.names();
    names.retain(|name| !name.ends_with('/'));
    let [name] = &names[..] else {
        bail!(
            "the archive holds {} files, and would be left with one; write to another file",
            names.len()
        )
    };
    Ok(Packing::Zip(name.clone()))
}

impl Rewrite {
    /// Opens the output, and the file for bad games if there is one. `extension` names the format.
    pub fn create(
        read: &ReadArgs,
        path: Option<&Path>,
        extension: &str,
        bad_games: Option<&Path>,
    ) -> anyhow::Result<Self> {
        Self::open(read, path, bad_games, |old| Output::create_packed(path, extension, old))
    }

    /// See [`Output::is_terminal`].
    pub fn is_terminal(&self) -> bool {
        self.output.is_terminal()
    }

    /// Writes a good game.
    pub fn write(&mut self, game: &[u8]) -> io::Result<()> {
        self.has_written = true;
        self.output.write(game)
    }

    /// Puts the files in their places, unless something has failed or would be lost.
    pub fn finish(self, bad_games: &BadGames, report: &mut Report) -> anyhow::Result<()> {
        self.close(bad_games, report, Output::finish)
    }
}

impl Rewrite<Sink> {
    /// Opens what the options for writing ask for. `kept` are other files that must not be replaced.
    pub fn with_sink(
        read: &ReadArgs,
        write: &WriteArgs,
        bad_games: Option<&Path>,
        kept: &[&Path],
    ) -> anyhow::Result<Self> {
        identity::ensure_apart(kept, &[("-o", write.file())])?;
        if bad_games.is_some() {
            identity::ensure_apart(kept, &[("--bad-games", bad_games)])?;
        }
        if write.is_counting() {
            identity::ensure_apart(&read.inputs(), &[("-o", write.file())])?;
        }
        let kept = [&read.inputs(), kept, bad_games.as_slice()].concat();
        Self::open(read, write.file(), bad_games, |old| Sink::open(write, &kept, old))
    }

    /// See [`Output::is_terminal`].
    pub fn is_terminal(&self) -> bool {
        self.output.is_terminal()
    }

    /// See [`Sink::flush`].
    pub fn flush(&mut self) -> anyhow::Result<()> {
        self.output.flush()
    }

    /// See [`Sink::take`].
    pub fn take(&mut self, game: Ready) -> anyhow::Result<ControlFlow<()>> {
        let flow = self.output.take(game);
        self.has_written = self.output.count() > 0;
        flow
    }

    /// Puts the files in their places, unless something has failed or would be lost.
    pub fn finish(self, bad_games: &BadGames, report: &mut Report) -> anyhow::Result<()> {
        self.close(bad_games, report, Sink::finish)
    }
}

impl<O> Rewrite<O> {
    /// `create` is told how the input that the output replaces is compressed.
    fn open(
        read: &ReadArgs,
        path: Option<&Path>,
        bad_games: Option<&Path>,
        create: impl FnOnce(Option<Packing>) -> anyhow::Result<O>,
    ) -> anyhow::Result<Self> {
        ensure!(path.is_none() || path != bad_games, "-o and --bad-games name the same file");
        ensure!(
            !read.is_prose() || bad_games.is_none(),
            "--bad-games cannot set a part of a book aside; --keep-partial keeps what is good of a bad game"
        );
        let mut inputs = read.inputs();
        let mut outputs = vec![("-o", path)];
        if let Some(bad_games) = bad_games {
            outputs.push(("--bad-games", Some(bad_games)));
            identity::ensure_apart(&inputs, &outputs[1..])?;
        }
        let in_place = path.filter(|_| identity::replaced_input(&inputs, path).is_some());
        ensure!(
            !read.is_prose() || in_place.is_none(),
            "-o names the text that is read, of which only the games would be left; write to another file"
        );
        inputs.retain(|&input| identity::replaced_input(&[input], path).is_none());
        identity::ensure_apart(&inputs, &outputs)?;

        let packing = in_place.filter(|path| path.exists()).map(|path| {
            packing_of(path)
                .with_context(|| format!("cannot convert {} in place", input::name(path)))
        });
        Ok(Self {
            output: create(packing.transpose()?)?,
            aside: bad_games.map(|path| Output::create(Some(path))).transpose()?,
            in_place: in_place.map(Path::to_owned),
            has_written: false,
        })
    }

    /// Whether the output replaces an input.
    pub fn is_in_place(&self) -> bool {
        self.in_place.is_some()
    }

    /// Keeps a bad game, if there is a file for them.
    pub fn set_aside(&mut self, game: &[u8], diagnostics: &mut Diagnostics) -> anyhow::Result<()> {
        if let Some(aside) = &mut self.aside {
            // Even a closed pipe is an error here, as it keeps the good games from being written.
            aside.write(game).map_err(|error| anyhow!("cannot write the bad games: {error}"))?;
            diagnostics.count_as_set_aside();
        }
        Ok(())
    }

    fn close(
        self,
        bad_games: &BadGames,
        report: &mut Report,
        finish: impl FnOnce(O, bool) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let lost = bad_games.not_set_aside(|_| true);
        if self.aside.is_some() && lost > 0 {
            report.say(
                Status::Good,
                format_args!(
                    "warning: --bad-games lacks {lost} of the bad games, as what is too large or is \
                     no game cannot be set aside"
                ),
            );
        }
        if let Some(path) = self.in_place.as_deref().filter(|_| report.status() < Status::Failed) {
            let name = input::name(path);
            let lost = bad_games
                .not_set_aside(|input| identity::replaced_input(&[input], Some(path)).is_some());
            let games = if lost == 1 { "a bad game".into() } else { format!("{lost} bad games") };
            let remedy =
                if self.aside.is_some() { "" } else { ", or use xadrez-convert --bad-games FILE" };
            ensure!(
                lost == 0,
                "{name} is left as it was, because {games} in it would be lost; \
                 write to another file{remedy}"
            );
            ensure!(
                self.has_written || bad_games.count() > 0 || path.metadata()?.len() == 0,
                "{name} is left as it was, because no game would be left in it; write to another file"
            );
        }
        // The bad games must be safe before the file that holds them is replaced.
        let is_whole = report.status() < Status::Failed;
        if let Some(aside) = self.aside {
            aside.finish(is_whole).map_err(|error| anyhow!("--bad-games: {error:#}"))?;
        }
        finish(self.output, is_whole)
    }
}
