//! A temporary folder in which a test keeps its files.

use std::{fs, path::Path};

use crate::support::{CONVERT, Run, run};

pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, content) in files {
            fs::write(folder.path().join(name), content).unwrap();
        }
        folder
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    /// Runs a shell's command here, with the programs on its path.
    pub(crate) fn sh(&self, command: &str) -> Run {
        let [here, programs] =
            [self.path(), Path::new(CONVERT).parent().unwrap()].map(|path| path.to_str().unwrap());
        run("sh", &["-c", &format!("cd \"$0\"; PATH=\"$1:$PATH\"; {command}"), here, programs], "")
    }

    pub(crate) fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path().join(name)).unwrap()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// Every name, hidden ones too, with its content.
    pub(crate) fn files(&self) -> Vec<(String, Vec<u8>)> {
        let entries = fs::read_dir(self.path()).unwrap().map(Result::unwrap);
        let mut files: Vec<_> = entries
            .map(|it| {
                (it.file_name().into_string().unwrap(), fs::read(it.path()).unwrap_or_default())
            })
            .collect();
        files.sort();
        files
    }
}
