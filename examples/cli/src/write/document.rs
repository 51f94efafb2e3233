//! Putting ready games into a file that may be a page, which alone has a beginning and an end.

use std::io::{self, Write};

use anyhow::bail;
use xadrez_page::{PageGame, PageWriter};

/// What is written for a game.
#[derive(Clone, Debug)]
pub(super) enum Content {
    Bytes(Vec<u8>),
    Page(PageGame),
}

impl Default for Content {
    fn default() -> Self {
        Self::Bytes(Vec::new())
    }
}

/// An output of games.
#[derive(Debug)]
pub(super) enum Document<W> {
    Plain(W),
    Page(PageWriter<W>),
}

impl<W: Write> Document<W> {
    /// It is a page if it has a title.
    pub(super) fn new(output: W, title: Option<&str>) -> io::Result<Self> {
        match title {
            Some(title) => PageWriter::new(output, title).map(Self::Page),
            None => Ok(Self::Plain(output)),
        }
    }

    pub(super) fn get_mut(&mut self) -> &mut W {
        match self {
            Self::Plain(output) => output,
            Self::Page(page) => page.get_mut(),
        }
    }

    pub(super) fn write(&mut self, game: &Content) -> anyhow::Result<()> {
        match (self, game) {
            (Self::Plain(output), Content::Bytes(bytes)) => Ok(output.write_all(bytes)?),
            (Self::Page(page), Content::Page(game)) => match page.write_game(game) {
                // The system's own error of this kind has a code.
                Err(error)
                    if error.kind() == io::ErrorKind::FileTooLarge
                        && error.raw_os_error().is_none() =>
                {
                    bail!("{error}; choose fewer, or use --limit or --split-by")
                }
                written => Ok(written?),
            },
            _ => bail!("a game was made ready in another format than the output's"),
        }
    }

    pub(super) fn finish(self) -> io::Result<W> {
        match self {
            Self::Plain(output) => Ok(output),
            Self::Page(page) => page.finish(),
        }
    }
}
