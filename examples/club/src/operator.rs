//! What the operator does from the command line, whether the server runs or not.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Context;
use rusqlite::{Connection, TransactionBehavior};

use crate::{accounts, schema};

#[derive(clap::Subcommand)]
pub(crate) enum Task {
    /// Copy the database to a new file, also while the server runs
    Backup {
        /// The copy, which must not exist yet
        file: PathBuf,
    },
    /// Give a player a new password, print it, and end their sessions
    ResetPassword {
        /// The player's name
        name: String,
    },
}

impl Task {
    pub(crate) fn run(&self, path: &Path) -> anyhow::Result<()> {
        let mut database =
            schema::connect(path).with_context(|| format!("cannot open {}", path.display()))?;
        match self {
            Self::Backup { file } => {
                back_up(&database, file).with_context(|| format!("cannot write {}", file.display()))
            }
            Self::ResetPassword { name } => {
                let (player, _) = accounts::find_name(&database, name)?
                    .with_context(|| format!("no player is called {name:?}"))?;
                let password = accounts::secret(8)?;
                let hash = accounts::hash_password(&password)?;
                let transaction =
                    database.transaction_with_behavior(TransactionBehavior::Immediate)?;
                accounts::set_password(&transaction, player.id, &hash)?;
                transaction.commit()?;
                println!("{password}");
                Ok(())
            }
        }
    }
}

fn back_up(database: &Connection, path: &Path) -> anyhow::Result<()> {
    let file = schema::private_file().write(true).create_new(true).open(path)?;
    let copy = || {
        let name = fs::canonicalize(path)?;
        database.execute("VACUUM INTO ?1", [name.to_str().context("its name is not Unicode")?])?;
        Ok(file.sync_all()?)
    };
    // Half a copy must not pass for a backup.
    copy().inspect_err(|_| _ = fs::remove_file(path))
}
