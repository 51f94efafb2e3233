//! Finding the games in a zip archive.

use std::{
    fs::File,
    io::{self, BufReader, Read},
    path::Path,
};

use indicatif::{ProgressBar, ProgressBarIter};
use zip::{ZipArchive, result::ZipError};

use crate::{
    compress::{Packing, extension, inner_extension},
    input::{self, refusal},
};

/// How much of a member is searched for a tag, if its name does not say that it is PGN.
const SAMPLE_SIZE: u64 = 64 << 10;
/// The most that is held in memory of an archive's only text.
const MAX_SINGLE_SIZE: u64 = 256 << 20;

/// An open zip archive.
pub(crate) struct Archive(ZipArchive<ProgressBarIter<BufReader<File>>>);

/// A file in an archive.
pub(crate) struct Member {
    index: usize,
    pub(crate) name: String,
    /// Whether it is to be read, as opposed to a readme or another program's database.
    pub(crate) is_wanted: bool,
}

fn explain(error: ZipError) -> io::Error {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) | ZipError::InvalidPassword => {
            refusal("it is encrypted; unpack it with its password first")
        }
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            refusal(format!("{error}; unpack it first"))
        }
        _ => refusal(format!("the zip archive is damaged or cut short ({error})")),
    }
}

/// Whether a member is a folder, or what macOS or Windows keeps about one.
fn is_debris(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase();
    path.split(['/', '\\']).any(|part| part == "__MACOSX")
        || name.starts_with("._")
        || ["", ".ds_store", "thumbs.db", "desktop.ini"].contains(&name.as_str())
}

/// The extension of a member, looking through that of a compressed stream.
fn kind(name: &str) -> String {
    let (last, inner) = (extension(name.as_ref()), inner_extension(name.as_ref()));
    if last == "zip" { last } else { inner }
}

/// Whether the name is one that a list of moves or positions might have.
fn is_named_as_text(name: &str) -> bool {
    let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    ["", "txt", "epd", "fen", "tsv"].contains(&kind(name).as_str())
        && !["readme", "read_me", "licen", "copying"].iter().any(|word| stem.starts_with(word))
}

impl Archive {
    pub(crate) fn open(file: File, bar: &ProgressBar) -> io::Result<Self> {
        let archive = ZipArchive::new(bar.wrap_read(BufReader::new(file))).map_err(explain)?;
        // Microsoft's documents have the first of these members, and OpenDocument and EPUB the second.
        if ["[Content_Types].xml", "mimetype"].iter().any(|it| archive.index_for_name(it).is_some())
        {
            return Err(refusal("this is an office document, not PGN text; save it as plain text"));
        }
        // In either case only the later members could be reached.
        if archive.offset() > 0 {
            return Err(refusal("these are zip archives joined together; name each by itself"));
        }
        if archive.has_duplicate_names() {
            return Err(refusal("the zip archive has two members of one name; unpack it first"));
        }
        Ok(Self(archive))
    }

    /// The names of all entries, folders too.
    pub(crate) fn names(&self) -> Vec<String> {
        let names = self.0.file_names().zip(self.0.file_names_raw());
        names
            .map(|(name, raw)| name.unwrap_or_else(|_| String::from_utf8_lossy(raw)).into())
            .collect()
    }

    /// The files, in their order. Wanted are those that are named `.pgn` or have PGN's tags, and
    /// archives, so that their refusal is an error. If there are none, plain text is wanted.
    pub(crate) fn members(&mut self) -> Vec<Member> {
        let mut members = Vec::new();
        for (index, name) in self.names().into_iter().enumerate() {
            if !is_debris(&name) {
                let is_wanted = ["pgn", "zip", "7z", "rar"].contains(&kind(&name).as_str())
                    || self.has_tags(index);
                members.push(Member { index, name, is_wanted });
            }
        }
        if !members.iter().any(|member| member.is_wanted) {
            for member in &mut members {
                member.is_wanted = is_named_as_text(&member.name);
            }
        }
        members
    }

    fn has_tags(&mut self, index: usize) -> bool {
        let mut sample = Vec::new();
        // What cannot be read shows no tags, and is named in a warning.
        _ = self.content(index).and_then(|it| it.take(SAMPLE_SIZE).read_to_end(&mut sample));
        // Without its zeros and its byte order mark, UTF-16 is near enough to ASCII.
        sample.retain(|&byte| byte != 0 && byte.is_ascii());
        sample.split(|byte| b"\r\n".contains(byte)).any(|line| {
            ["[Event \"", "[White \"", "[FEN \""]
                .iter()
                .any(|tag| line.trim_ascii_start().starts_with(tag.as_bytes()))
        })
    }

    pub(crate) fn read(&mut self, member: &Member) -> io::Result<Box<dyn Read + '_>> {
        self.content(member.index)
    }

    fn content(&mut self, index: usize) -> io::Result<Box<dyn Read + '_>> {
        match input::detect(self.0.by_index(index).map_err(explain)?)? {
            (Packing::Zip(_), _) => {
                Err(refusal("it is an archive within an archive; unpack it first"))
            }
            (packing, bytes) => crate::decompress::decoder(&packing, bytes),
        }
    }

    /// The content of the only wanted member, or of the only member, for a program that reads one text.
    pub(crate) fn into_single(mut self) -> io::Result<Vec<u8>> {
        let mut members = self.members();
        if members.len() > 1 {
            members.retain(|member| member.is_wanted);
        }
        let [member] = &members[..] else {
            return Err(refusal(
                "the zip archive must hold just one file to read; unpack it first",
            ));
        };
        let mut content = Vec::new();
        if self.read(member)?.take(MAX_SINGLE_SIZE + 1).read_to_end(&mut content)? as u64
            > MAX_SINGLE_SIZE
        {
            return Err(refusal(format!(
                "its content is larger than the limit of {MAX_SINGLE_SIZE} bytes; unpack it first"
            )));
        }
        Ok(content)
    }
}
