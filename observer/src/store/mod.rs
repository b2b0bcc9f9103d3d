//! The SQLite store. Calls are synchronous, and each is short enough to run on the observer's one
//! thread; long jobs go a step at a time.

mod agents;
mod decisions;
mod error;
mod events;
mod history;
mod messages;
mod open;
mod page;
mod review;
mod search;
mod signature;
mod snapshots;

use std::{
    cell::Cell,
    ops::Deref,
    path::Path,
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
};

pub use error::{Error, Result, conflict};
pub use messages::{BLOCK, Logged};
pub(crate) use open::open;
pub use page::covers;
use rusqlite::{Connection, OptionalExtension, Params, Row};
use serde::{Serialize, de::DeserializeOwned};
use tokio::sync::{Notify, watch};
use tonic::Status;
pub use vmux_proto::stored_event::Change;
use vmux_shared::clock::now;

pub const FILE_NAME: &str = "observer.sqlite3";
pub const KEPT: &str = "The file has been kept; move it away and restart to begin afresh";

pub struct Store {
    connection: Mutex<Connection>,
    commits: watch::Sender<u64>,
    /// Signalled when the set of logs to follow changes.
    pub logs_changed: Notify,
    damaged: OnceLock<()>,
}

/// Reads.
#[derive(Clone, Copy)]
pub struct Db<'a>(&'a Connection);

/// Reads and writes inside one transaction.
pub struct Tx<'a> {
    db: Db<'a>,
    /// The time of everything that the transaction writes.
    pub now: f64,
    logs_changed: Cell<bool>,
}

impl Store {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        open::check(path)?;
        let connection = open::open(path, open::MIGRATIONS)?;
        let head = Db(&connection).head()?;
        Ok(Self {
            connection: Mutex::new(connection),
            commits: watch::Sender::new(head),
            logs_changed: Notify::new(),
            damaged: OnceLock::new(),
        })
    }

    pub fn read<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> Result<T, Status> {
        work(Db(&self.lock())).map_err(|error| self.status(error))
    }

    /// Commits all of the work, or none of it.
    pub fn write<T>(&self, work: impl FnOnce(&Tx) -> Result<T>) -> Result<T, Status> {
        self.check_sound()?;
        let attempt = || {
            let mut connection = self.lock();
            let changes = connection.total_changes();
            let transaction = connection.transaction()?;
            let tx = Tx { db: Db(&transaction), now: now(), logs_changed: Cell::new(false) };
            let value = work(&tx)?;
            let (head, logs_changed) = (tx.head()?, tx.logs_changed.get());
            transaction.commit()?;
            if connection.total_changes() != changes {
                self.commits.send_replace(head);
            }
            if logs_changed {
                self.logs_changed.notify_one();
            }
            Ok(value)
        };
        attempt().map_err(|error| self.status(error))
    }

    /// Fires after each commit that changed a row, with the last event's sequence.
    pub fn commits(&self) -> watch::Receiver<u64> {
        self.commits.subscribe()
    }

    /// Empties the page cache, and gives all free memory back to the system.
    pub fn release_memory(&self) {
        let _ = self.lock().execute_batch("PRAGMA shrink_memory");
        vmux_shared::process::release_freed_memory();
    }

    /// Fails once SQLite has come across damage. Nothing is written from then on.
    pub fn check_sound(&self) -> Result<(), Status> {
        match self.damaged.get() {
            Some(()) => Err(Status::unavailable(format!("the agent database is damaged. {KEPT}"))),
            None => Ok(()),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn status(&self, error: Error) -> Status {
        if error.is_damage() {
            self.damaged.get_or_init(|| ());
        }
        error.into_status()
    }
}

impl Db<'_> {
    /// Returns the number of rows changed.
    pub fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.0.prepare_cached(sql)?.execute(params)?)
    }

    pub fn first<T>(&self, sql: &str, params: impl Params, read: impl FnOnce(&Row) -> Result<T>) -> Result<Option<T>> {
        self.0.prepare_cached(sql)?.query_row(params, |row| Ok(read(row))).optional()?.transpose()
    }

    pub fn all<T>(&self, sql: &str, params: impl Params, read: impl FnMut(&Row) -> Result<T>) -> Result<Vec<T>> {
        self.0.prepare_cached(sql)?.query_and_then(params, read)?.collect()
    }

    /// The first column of the first row; `None` for no row or for NULL.
    pub fn value<T: rusqlite::types::FromSql>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        Ok(self.first(sql, params, |row| Ok(row.get(0)?))?.flatten())
    }

    pub fn setting<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        self.first("SELECT value FROM settings WHERE name = ?", [name], |row| json(row, 0))
    }
}

impl Tx<'_> {
    pub fn set_setting(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, serde_json::to_string(value)?)).map(drop)
    }
}

fn json<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T> {
    Ok(serde_json::from_str(text(row, column)?)?)
}

fn text<'a>(row: &'a Row, column: usize) -> Result<&'a str> {
    Ok(row.get_ref(column)?.as_str()?)
}

fn decode<T: prost::Message + Default>(row: &Row, column: usize) -> Result<T> {
    Ok(T::decode(row.get_ref(column)?.as_blob()?)?)
}

fn new_id() -> String {
    uuid::Uuid::new_v4().to_string()
}

impl Deref for Db<'_> {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        self.0
    }
}

impl<'a> Deref for Tx<'a> {
    type Target = Db<'a>;

    fn deref(&self) -> &Db<'a> {
        &self.db
    }
}
