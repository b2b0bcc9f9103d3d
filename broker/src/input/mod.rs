//! All input, one action at a time for each pane: capture, compare, send under tmux's guard, confirm.
//!
//! A refusal has typed nothing. Only `UNAVAILABLE` leaves it open whether something was typed.

pub mod images;
mod select;
mod text;
mod turn;

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, Mutex},
};

pub use select::{EFFECT_TIME, MAX_MOVES};
pub use text::printable;
use tokio::sync::{OwnedMutexGuard, watch};
use tonic::Status;
pub use turn::{Expect, Turn, prompt_changed, same_prompt};
use vmux_proto::Grant;
use vmux_shared::ids::PaneId;

use crate::{
    board::{Board, PaneView},
    engine::Engine,
    tmux::{Tmux, send::Stroke},
};

pub const KEYS: [&str; 28] = [
    "BSpace", "BTab", "C-a", "C-c", "C-d", "C-e", "C-k", "C-l", "C-n", "C-o", "C-p", "C-r", "C-u", "C-w", "C-z",
    "Down", "End", "Enter", "Escape", "Home", "Left", "PageDown", "PageUp", "Right", "Space", "Tab", "Up", "S-Left",
];

/// Actions that may wait for one pane.
const MAX_WAITING: usize = 128;

pub struct Input {
    tmux: Tmux,
    engine: Arc<Engine>,
    board: watch::Receiver<Arc<Board>>,
    uploads: PathBuf,
    lanes: Mutex<HashMap<PaneId, Arc<tokio::sync::Mutex<select::Answers>>>>,
}

impl Input {
    pub fn new(tmux: Tmux, engine: Arc<Engine>, board: watch::Receiver<Arc<Board>>, uploads: PathBuf) -> Self {
        Self { tmux, engine, board, uploads, lanes: Mutex::default() }
    }

    /// Waits for the pane's earlier actions to end, and then looks at it afresh.
    pub async fn turn<'a>(&'a self, grant: &'a Grant, name: &str) -> Result<Turn<'a>, Status> {
        let known = self.board.borrow().find(name).filter(|view| view.pane.id == name).map(|view| view.incarnation);
        let meant = match known {
            Some(incarnation) => incarnation,
            None => self.engine.look(name).await?.incarnation,
        };
        let id = meant.pane;
        let answers = self.wait_in_lane(id).await?;
        let view = self.engine.look(&id.to_string()).await?;
        view.admit(grant)?;
        // Ids start again with the server, so the pane that has this one now may not be the one meant.
        if view.incarnation != meant {
            return Err(Status::aborted("the pane has closed or restarted"));
        }
        Ok(Turn { input: self, grant, answers, view })
    }

    /// Types into a plain program that has written nothing since its last capture, without the round trip
    /// of another. tmux checks that its command and cursor are still those. False if nothing was typed.
    async fn type_into_quiet_program(&self, grant: &Grant, name: &str, strokes: &[Stroke<'_>]) -> Result<bool, Status> {
        // A directory changes without a write, so a token that is limited to some needs the capture.
        let Some(id) = name.parse().ok().filter(|_| grant.directory_prefixes.is_empty()) else { return Ok(false) };
        let is_plain = |view: &Arc<PaneView>| view.identity.agent.is_none() && !view.facts.dead;
        let Some(view) = self.engine.quiet_view(id).filter(is_plain) else { return Ok(false) };
        view.admit(grant)?;
        let answers = self.wait_in_lane(id).await?;
        let is_unchanged = self.engine.quiet_view(id).is_some_and(|latest| Arc::ptr_eq(&latest, &view));
        Ok(is_unchanged && Turn { input: self, grant, answers, view }.attempt(strokes, Expect::SameScreen).await?)
    }

    async fn wait_in_lane(&self, id: PaneId) -> Result<OwnedMutexGuard<select::Answers>, Status> {
        let lane = {
            let (board, mut lanes) = (self.board.borrow(), self.lanes.lock().expect("a panic ends the process"));
            if lanes.len() > 2 * board.panes.len() {
                lanes.retain(|id, _| board.panes.iter().any(|view| view.incarnation.pane == *id));
            }
            lanes.entry(id).or_default().clone()
        };
        if Arc::strong_count(&lane) > MAX_WAITING {
            return Err(Status::resource_exhausted("too much input is waiting for this pane"));
        }
        Ok(lane.lock_owned().await)
    }

    /// A named key checks the pane's identity and mode alone, so that Ctrl-C reaches a streaming pane.
    pub async fn key(&self, grant: &Grant, name: &str, key: &str) -> Result<(), Status> {
        if !KEYS.contains(&key) {
            return Err(Status::invalid_argument("that key is not in allowed_keys"));
        }
        let mut turn = self.turn(grant, name).await?;
        turn.await_hearing().await?;
        turn.deliver(&[Stroke::Key(key)], |_| Ok(Expect::SamePane)).await
    }
}
