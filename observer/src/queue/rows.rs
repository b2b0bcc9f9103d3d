//! The stored queue.

use rusqlite::params;
use sha2::{Digest, Sha256};
use tonic::Status;
use vmux_proto::{Empty, EnqueueRequest, MessageStatus, PromptDelivery, PromptState, QueuedPrompt};

use crate::store::{Change, Db, Result, Tx};

const MAX_WAITING: u32 = 1000;

/// A row's `state`.
pub const QUEUED: &str = "queued";
pub const HANDED: &str = "handed";
pub const FAILED: &str = "failed";
pub const CLOSED: &str = "closed";

/// A prompt that is not closed, without its text.
pub struct Entry {
    pub key: i64,
    pub message_id: String,
    pub principal: String,
    pub delivery: PromptDelivery,
    pub state: String,
    created_at: f64,
}

pub fn open(db: Db, agent_id: &str) -> Result<Vec<Entry>> {
    let sql = "SELECT key, message_id, principal, delivery, state, created_at FROM prompts
               WHERE agent = ? AND state != 'closed' ORDER BY +key";
    db.all(sql, [agent_id], |row| {
        Ok(Entry {
            key: row.get(0)?,
            message_id: row.get(1)?,
            principal: row.get(2)?,
            delivery: PromptDelivery::try_from(row.get::<_, i32>(3)?).unwrap_or_default(),
            state: row.get(4)?,
            created_at: row.get(5)?,
        })
    })
}

pub fn waiting(db: Db, agent_id: &str) -> Result<Vec<Entry>> {
    Ok(open(db, agent_id)?.into_iter().filter(|entry| entry.state == QUEUED).collect())
}

pub fn sessions_with_prompts(db: Db) -> Result<Vec<String>> {
    db.all("SELECT DISTINCT agent FROM prompts WHERE state != 'closed'", [], |row| Ok(row.get(0)?))
}

impl Entry {
    pub fn text(&self, db: Db) -> Result<String> {
        Ok(db.value("SELECT text FROM prompts WHERE key = ?", [self.key])?.unwrap_or_default())
    }

    /// `None` once it is known to have been typed.
    pub fn state(&self, db: Db, agent_id: &str) -> Result<Option<PromptState>> {
        if self.state != HANDED {
            return Ok(Some(if self.state == QUEUED { PromptState::Queued } else { PromptState::Failed }));
        }
        Ok(match db.outgoing(agent_id, &self.message_id)?.map(|message| message.status()) {
            Some(MessageStatus::Submitting) => Some(PromptState::Sending),
            Some(MessageStatus::Unknown) => Some(PromptState::Unknown),
            Some(MessageStatus::Failed) => Some(PromptState::Queued),
            _ => None,
        })
    }

    pub fn item(&self, db: Db, state: PromptState) -> Result<QueuedPrompt> {
        Ok(QueuedPrompt {
            id: self.message_id.clone(),
            text: self.text(db)?,
            delivery: self.delivery.into(),
            state: state.into(),
            created: vmux_shared::clock::millis(self.created_at),
        })
    }

    /// A closed prompt keeps only what recognises a repeat.
    pub fn set_state(&self, tx: &Tx, agent_id: &str, state: &str) -> Result<()> {
        let sql = "UPDATE prompts SET state = ?1, text = iif(?1 = 'closed', '', text) WHERE key = ?2";
        tx.run(sql, (state, self.key))?;
        tx.append(agent_id, 0, Change::QueueUpdated(Empty {}))
    }
}

fn digest(text: &str) -> Vec<u8> {
    Sha256::digest(text).to_vec()
}

/// Whether this prompt has been accepted before. The same id with other content is refused.
pub fn is_repeat(db: Db, request: &EnqueueRequest) -> Result<bool> {
    let (agent, id) = (&request.agent_id, &request.message_id);
    let is_same =
        match db.value::<Vec<u8>>("SELECT digest FROM prompts WHERE agent = ? AND message_id = ?", (agent, id))? {
            Some(known) => Some(known == digest(&request.text)),
            None => db
                .outgoing(agent, id)?
                .map(|chat| chat.status() != MessageStatus::Failed && chat.content == request.text),
        };
    match is_same {
        Some(false) => Err(Status::already_exists("that messageId was used for another prompt").into()),
        is_same => Ok(is_same.is_some()),
    }
}

pub fn insert(tx: &Tx, request: &EnqueueRequest, principal: &str) -> Result<()> {
    let count =
        tx.value::<u32>("SELECT count(*) FROM prompts WHERE agent = ? AND state != 'closed'", [&request.agent_id])?;
    if count >= Some(MAX_WAITING) {
        return Err(Status::resource_exhausted(format!("a session's queue holds at most {MAX_WAITING} prompts")).into());
    }
    let EnqueueRequest { agent_id, message_id, delivery, .. } = request;
    let values =
        params![agent_id, message_id, digest(&request.text), principal, delivery, QUEUED, tx.now, request.text];
    tx.run("INSERT INTO prompts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", values)?;
    tx.append(agent_id, 0, Change::QueueUpdated(Empty {}))
}
