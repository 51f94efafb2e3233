//! Reading any part of a file, from any thread.

use std::{
    borrow::Cow,
    fs::File,
    io,
    path::{Path, PathBuf},
};

use crate::error::{Cause, Error};

/// An open file. It is not memory-mapped, since that would be unsound if the file changed.
pub(crate) struct Source {
    pub(crate) path: PathBuf,
    pub(crate) size: u64,
    content: Content,
}

enum Content {
    File(File),
    Memory(Vec<u8>),
}

#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

#[cfg(not(unix))]
fn read_at(mut file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    use std::io::{Read, Seek, SeekFrom};
    static CURSOR: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _alone = CURSOR.lock();
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(buffer)
}

impl Source {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let metadata = path.metadata().map_err(Error::io(path))?;
        // Opening a pipe could wait for ever.
        if !metadata.is_file() {
            return Err(Cause::Damaged(path.into(), "it is not a file").into());
        }
        let file = File::open(path).map_err(Error::io(path))?;
        Ok(Self { path: path.into(), size: metadata.len(), content: Content::File(file) })
    }

    /// Reads the whole file into memory, which saves later system calls.
    pub(crate) fn load(&mut self) -> Result<(), Error> {
        self.content = Content::Memory(self.read(0, self.size as usize)?.into_owned());
        Ok(())
    }

    #[cold]
    pub(crate) fn damaged(&self, how: &'static str) -> Error {
        Cause::Damaged(self.path.clone(), how).into()
    }

    #[inline]
    pub(crate) fn read(&self, offset: u64, length: usize) -> Result<Cow<'_, [u8]>, Error> {
        let part = match &self.content {
            Content::Memory(bytes) => usize::try_from(offset)
                .ok()
                .and_then(|offset| bytes.get(offset..)?.get(..length))
                .map(Cow::Borrowed),
            Content::File(file) => {
                let mut buffer = vec![0; length];
                match read_at(file, &mut buffer, offset) {
                    Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => None,
                    result => Some(result.map(|()| buffer.into()).map_err(Error::io(&self.path))?),
                }
            }
        };
        part.ok_or_else(|| self.damaged("it is cut short"))
    }
}

/// Takes little-endian numbers off the front of some bytes.
pub(crate) struct ByteReader<'a>(pub(crate) &'a [u8]);

impl<'a> ByteReader<'a> {
    #[inline]
    pub(crate) fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    #[inline]
    pub(crate) fn number(&mut self, length: usize) -> Option<u64> {
        Some(self.take(length)?.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
    }
}
