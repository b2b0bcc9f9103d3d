//! Keeps the board true to tmux, and lets input look at a pane or mark it.

mod hearing;
mod listener;
mod memory;
mod pace;
mod pane;
mod rhythm;
mod signals;
mod slumber;
mod state;
mod subject;
mod text;
mod watch;

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use listener::Listener;
use pace::{Change, Depth};
use pane::Tracked;
use state::{Rules, State};
use tokio::{sync::Notify, time::Instant};
use tonic::Status;
use vmux_proto::{BrokerInfo, LifecycleReport};
use vmux_shared::{
    Instance, clock,
    ids::{Incarnation, PaneId},
    process::Role,
};

use crate::{
    board::{PaneView, Publisher},
    host::manifests,
    host::status_file::Homes,
    settings::Live,
    tmux::{Tmux, TmuxError, query},
};

pub struct Engine {
    tmux: Tmux,
    publisher: Publisher,
    state: Mutex<State>,
    wake: Notify,
    unsaved: Notify,
    memory_file: PathBuf,
    disable_auto_rename: bool,
}

pub struct Contact {
    server: (u32, u64),
    should_leave: bool,
}

/// While this lives, the pane is captured on every write.
pub struct Onlooker(Arc<Engine>, Incarnation);

impl Drop for Onlooker {
    fn drop(&mut self) {
        self.0.with_pane(self.1, |pane| pane.onlookers = pane.onlookers.saturating_sub(1));
    }
}

impl Engine {
    pub fn start(instance: &Instance, tmux: Tmux, publisher: Publisher, live: Live, mut info: BrokerInfo) -> Arc<Self> {
        let memory_file = instance.paths.data_dir(Role::Broker).join("panes.json");
        let rules =
            Rules { live, manifests: manifests::Loaded::new(instance.paths.manifests()), homes: Homes::new(instance) };
        rules.manifests.describe(&mut info);
        let (listener, remembered) = (Listener::new(), memory::load(&memory_file));
        let state = State { panes: HashMap::new(), order: Vec::new(), listener, rules, info, remembered };
        let engine = Arc::new(Self {
            tmux,
            publisher,
            state: state.into(),
            wake: Notify::new(),
            unsaved: Notify::new(),
            memory_file,
            disable_auto_rename: instance.config.tmux.disable_auto_rename,
        });
        tokio::spawn(watch::Watch::new(engine.clone()).run());
        tokio::spawn(engine.clone().keep_saved());
        engine
    }

    /// Asks tmux now which panes there are.
    pub async fn sweep(&self) -> Result<Contact, TmuxError> {
        let listing = query::list(&self.tmux).await.inspect_err(|error| self.lose_contact(error))?;
        let contact = Contact { server: listing.server, should_leave: listing.should_leave };
        let mut state = self.state();
        if state.take_listing(listing) {
            self.publish(&state);
        }
        Ok(contact)
    }

    /// Returns whether a pane is active, and so needs another review soon.
    fn review(&self) -> bool {
        let mut state = self.state();
        if state.review() {
            self.publish(&state);
        }
        state.panes.values().any(Tracked::is_active)
    }

    /// The pane with this id or target, as it is at this moment.
    pub async fn look(&self, name: &str) -> Result<Arc<PaneView>, Status> {
        let find = || {
            let state = self.state();
            let by_target = || state.panes.iter().find(|(_, pane)| pane.targets.iter().any(|target| target == name));
            name.parse().ok().filter(|id| state.panes.contains_key(id)).or_else(|| by_target().map(|(id, _)| *id))
        };
        // The pane may be newer than the last sweep, or have been respawned since.
        for swept in [false, true] {
            if swept {
                self.wake.notify_one();
                match self.sweep().await {
                    Err(TmuxError::NoServer) => break,
                    outcome => outcome?,
                };
            }
            let Some(id) = find().filter(|_| swept || name.starts_with('%')) else { continue };
            let outcome = self.capture(&[(id, Depth::Processes)]).await;
            self.wake.notify_one();
            match outcome {
                Ok(seen) if !seen.is_empty() => {
                    return self.state().panes.get(&id).and_then(|pane| pane.view.clone()).ok_or_else(no_such_pane);
                }
                Ok(_) | Err(TmuxError::NoServer) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Err(no_such_pane())
    }

    /// The pane as last captured, if it is known to have written nothing since.
    pub fn quiet_view(&self, id: PaneId) -> Option<Arc<PaneView>> {
        let state = self.state();
        let would_know = state.info.tmux_problem.is_none() && !state.listener.blind;
        let pane = state.panes.get(&id).filter(|pane| pane.pace.is_current() && would_know)?;
        pane.view.clone()
    }

    pub fn onlooker(self: &Arc<Self>, incarnation: Incarnation) -> Option<Onlooker> {
        self.with_pane(incarnation, |pane| {
            pane.onlookers += 1;
            if !pane.pace.is_current() {
                pane.pace.capture_by(Instant::now(), Depth::Screen);
                self.wake.notify_one();
            }
            Onlooker(self.clone(), incarnation)
        })
    }

    /// Input was delivered. Its echo can come from the kernel, which no watch reports.
    pub fn touch(&self, incarnation: Incarnation) {
        self.amend(incarnation, |pane| {
            pane.memory.interacted = clock::now();
            pane.memory.lifecycle.acknowledge(clock::now());
            pane.pace.capture_by(Instant::now() + Duration::from_millis(4), Depth::Processes);
        });
        self.wake.notify_one();
    }

    /// The prompt was answered, so the same one still showing is another asking.
    pub fn renew_prompt(&self, incarnation: Incarnation) {
        self.amend(incarnation, |pane| pane.renew_prompt(Instant::now()));
    }

    /// Records who created the pane through the API. Such a pane is always listed.
    pub fn mark_created(&self, incarnation: Incarnation, grant_id: &str) {
        self.amend(incarnation, |pane| pane.memory.created_by = Some(grant_id.into()));
    }

    pub fn acknowledge(&self, incarnation: Incarnation) {
        self.amend(incarnation, |pane| pane.memory.lifecycle.acknowledge(clock::now()));
    }

    pub fn lifecycle(&self, incarnation: Incarnation, limit: usize) -> Result<LifecycleReport, Status> {
        let report = self.with_pane(incarnation, |pane| {
            let PaneView { pane: wire, identity, verdict, .. } = &**pane.view.as_ref()?;
            let observed_at = wire.updated.max(pane.captured_second as f64);
            Some(pane.memory.lifecycle.report(&wire.id, &identity.evidence, verdict, observed_at, limit))
        });
        report.flatten().ok_or_else(no_such_pane)
    }

    pub fn apply_settings(&self, live: Live) {
        let mut state = self.state();
        if live.settings.capture_lines != state.rules.live.settings.capture_lines {
            for pane in state.panes.values_mut() {
                pane.history_stale = true;
                pane.pace.capture_by(Instant::now(), Depth::History);
            }
            self.wake.notify_one();
        }
        state.rules.live = live;
        state.reconsider();
        self.publish(&state);
    }

    /// Saves what is remembered, and lets go of tmux.
    pub async fn stop(&self) {
        let _ = memory::save(&self.memory_file, &self.state().memories());
        let _ = tokio::time::timeout(Duration::from_millis(500), self.tmux.leave()).await;
    }

    /// Returns each pane that is still there, and how it changed.
    async fn capture(&self, panes: &[(PaneId, Depth)]) -> Result<Vec<(PaneId, Change)>, TmuxError> {
        let second = clock::now() as u64;
        let wanted: Vec<_> = {
            let state = self.state();
            let lines = state.rules.live.settings.capture_lines;
            let wants_history = |id, depth| state.panes.get(id).is_some_and(|pane| pane.wants_history(depth));
            panes.iter().map(|(id, depth)| (*id, wants_history(id, *depth).then_some(lines))).collect()
        };
        let captures = query::capture(&self.tmux, &wanted).await.inspect_err(|error| self.lose_contact(error))?;

        let mut guard = self.state();
        let state = &mut *guard;
        let (context, mut seen, mut news) = (state.rules.context(), Vec::new(), false);
        for capture in captures {
            let id = capture.incarnation.pane;
            let Some(pane) = state.panes.get_mut(&id).filter(|pane| pane.listed.incarnation == capture.incarnation)
            else {
                continue;
            };
            let before = pane.view.clone();
            pane.captured_second = second;
            seen.push((id, pane.absorb(capture, !panes.contains(&(id, Depth::Screen)), &context)));
            news |= before.zip(pane.view.as_ref()).is_none_or(|(before, after)| !Arc::ptr_eq(&before, after));
        }
        if news {
            self.publish(state);
        }
        Ok(seen)
    }

    fn lose_contact(&self, error: &TmuxError) {
        let mut state = self.state();
        if state.lose_contact(error) {
            self.publish(&state);
        }
    }

    fn open(&self) {
        self.publish(&self.state());
        self.publisher.update(|board| board.is_ready = true);
    }

    fn publish(&self, state: &State) {
        let before = self.publisher.current();
        self.publisher.update(|board| state.fill(board));
        let after = self.publisher.current();
        let differs =
            |(old, new): (&Arc<PaneView>, &Arc<PaneView>)| !Arc::ptr_eq(old, new) && !old.remembers_the_same(new);
        if before.panes.len() != after.panes.len() || before.panes.iter().zip(&after.panes).any(differs) {
            self.unsaved.notify_one();
        }
    }

    fn amend(&self, incarnation: Incarnation, change: impl FnOnce(&mut Tracked)) {
        let mut guard = self.state();
        let state = &mut *guard;
        if let Some(pane) = state.panes.get_mut(&incarnation.pane).filter(|pane| pane.listed.incarnation == incarnation)
        {
            change(pane);
            pane.compose(&state.rules.context());
            self.publish(state);
        }
    }

    fn with_pane<T>(&self, incarnation: Incarnation, read: impl FnOnce(&mut Tracked) -> T) -> Option<T> {
        self.state().panes.get_mut(&incarnation.pane).filter(|pane| pane.listed.incarnation == incarnation).map(read)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("a panic ends the process")
    }
}

pub fn no_such_pane() -> Status {
    Status::not_found("no such pane")
}
