//! The stored forms of a table and of a time control.

use alloc::{
    string::{String, ToString},
    vec::Vec,
};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use xadrez_board::Color;

use crate::{LogEntry, Player, Settings, Table, TimeControl};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(crate) struct Stored {
    version: u32,
    host: Player,
    side: Color,
    settings: Settings,
    log: Vec<LogEntry>,
}

impl From<Table> for Stored {
    fn from(table: Table) -> Self {
        let (host, side) = table.host();
        Self {
            version: VERSION,
            host,
            side,
            settings: table.settings().clone(),
            log: table.log().into(),
        }
    }
}

impl TryFrom<Stored> for Table {
    type Error = String;

    fn try_from(stored: Stored) -> Result<Self, String> {
        if stored.version != VERSION {
            return Err(alloc::format!(
                "version {} of a table is not known to this release",
                stored.version
            ));
        }
        let mut table = Self::new(stored.host, stored.side, stored.settings)
            .map_err(|refusal| refusal.to_string())?;
        for (entry, number) in stored.log.into_iter().zip(1_u64..) {
            table
                .replay([entry])
                .map_err(|refusal| alloc::format!("entry {number} of the log: {refusal}"))?;
        }
        Ok(table)
    }
}

impl Serialize for TimeControl {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for TimeControl {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
