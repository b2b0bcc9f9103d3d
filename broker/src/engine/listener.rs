//! Turns signals into captures that are due. It runs on every write to a pane, so it touches only the
//! panes that wrote lately.

use std::collections::{HashMap, HashSet};

use tokio::time::Instant;
use vmux_shared::ids::PaneId;

use super::{
    pace::{Change, Clock, Depth, EAGER_GAP},
    pane::Tracked,
    rhythm::{Cue, Rhythm},
    signals::{Signal, Signals},
    state::State,
};
use crate::host::status_file::AgentStatus;

pub struct Listener {
    pub signals: Signals,
    /// A tty could not be watched.
    pub blind: bool,
    writers: HashMap<PaneId, Rhythm>,
    warned: bool,
}

impl Listener {
    pub fn new() -> Self {
        Self { signals: Signals::new(), blind: false, writers: HashMap::new(), warned: false }
    }

    /// Gives the time of the first capture that the signal made due.
    pub fn heed(&mut self, signal: &Signal, state: &mut State, clock: Clock) -> Option<Instant> {
        match signal {
            Signal::Written(id) => {
                let Some(pane) = state.panes.get_mut(id) else {
                    self.signals.unwatch_tty(*id);
                    return None;
                };
                self.written(*id, pane, clock);
                pane.pace.due
            }
            Signal::StatusFile { folder, name } => {
                let mut due = None;
                for pane in state.reporting_in(folder).filter(|pane| pane.subject.reports_in(name)) {
                    pane.subject.status_stale = true;
                    pane.pace.capture_by(*due.insert(clock.now), Depth::Processes);
                }
                due
            }
            Signal::Overflow => {
                for pane in state.panes.values_mut() {
                    pane.pace.watched = false;
                    pane.pace.written(clock, Cue::Now, false);
                }
                Some(clock.now)
            }
            Signal::Terminals | Signal::ControllingTerminal => None,
        }
    }

    fn written(&mut self, id: PaneId, pane: &mut Tracked, clock: Clock) {
        let (rhythm, eager) = (self.writers.entry(id).or_default(), pane.is_eager(clock.now));
        // A working agent that announces its dialogs in a file need not be heard until its next capture.
        let announces = !eager && pane.subject.status.as_ref().is_some_and(AgentStatus::is_busy);
        let cue = if announces {
            *rhythm = Rhythm::default();
            Cue::AtLull
        } else {
            rhythm.written(clock.now)
        };
        pane.pace.written(clock, cue, eager);
        if (announces || rhythm.rest.is_some()) && std::mem::take(&mut pane.pace.watched) {
            self.signals.unwatch_tty(id);
        }
    }

    /// When `keep_time` next has something to do.
    pub fn deadline(&self) -> Option<Instant> {
        self.writers.values().filter_map(|rhythm| rhythm.rest.or(rhythm.lull)).min()
    }

    /// Ends the rests that are over, and makes due the panes that have fallen silent. Says if there were any.
    pub fn keep_time(&mut self, state: &mut State, now: Instant) -> bool {
        let (mut writers, mut any) = (std::mem::take(&mut self.writers), false);
        writers.retain(|id, rhythm| {
            let Some(pane) = state.panes.get_mut(id) else { return false };
            if rhythm.rest.take_if(|rest| *rest <= now).is_some() {
                self.watch(*id, pane);
            }
            if rhythm.lull.take_if(|lull| *lull <= now).is_some() {
                pane.pace.capture_by(now, Depth::History);
                any = true;
            }
            !rhythm.is_over(now)
        });
        self.writers = writers;
        any
    }

    pub fn captured(&mut self, id: PaneId, pane: &mut Tracked, change: Change, now: Instant) {
        if change != Change::Nothing {
            let rhythm = self.writers.entry(id).or_default();
            rhythm.in_place = change == Change::InPlace;
            if !rhythm.in_place && pane.pace.due.is_none() {
                rhythm.look_back(now);
            }
        }
        if pane.is_eager(now) && !pane.pace.watched {
            pane.pace.capture_by(now + EAGER_GAP, Depth::Screen);
        }
    }

    pub fn watch(&mut self, id: PaneId, pane: &mut Tracked) {
        if !std::mem::replace(&mut pane.pace.watched, true) {
            self.blind |= pane.listed.tty.as_ref().is_some_and(|tty| !self.signals.watch_tty(tty, id));
        }
    }

    /// Tries again what could not be watched. Call it after a fresh listing: a failure may have been on the
    /// tty of a pane that had just closed.
    pub fn renew(&mut self, state: &mut State, now: Instant) {
        if std::mem::take(&mut self.blind) {
            for (id, pane) in &mut state.panes {
                pane.pace.watched = false;
                self.watch(*id, pane);
            }
        }
        if self.blind && !std::mem::replace(&mut self.warned, true) {
            tracing::warn!("polling tmux, since inotify cannot watch every pane; see fs.inotify.max_user_* in sysctl");
        }
        let folders: HashSet<_> = state.panes.values().filter_map(|pane| pane.subject.status_folder.as_ref()).collect();
        let new: Vec<_> = folders.into_iter().filter(|folder| self.signals.watch_folder(folder)).cloned().collect();
        for folder in new {
            state.reporting_in(&folder).for_each(|pane| pane.pace.capture_by(now, Depth::Processes));
        }
    }
}
