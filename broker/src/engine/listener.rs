//! Turns signals into captures that are due. It runs on every write to a pane, so it touches only the
//! panes that wrote lately.

use std::{
    collections::{HashMap, HashSet},
    ffi::OsStr,
};

use inotify::Event;
use tokio::time::Instant;
use vmux_shared::ids::PaneId;

use super::{
    pace::{Change, Clock, Depth, EAGER_GAP},
    pane::Tracked,
    rhythm::{Cue, Rhythm},
    signals::{Signal, Signals},
};
use crate::host::status_file::AgentStatus;

type Panes = HashMap<PaneId, Tracked>;

pub struct Listener {
    pub signals: Signals,
    /// A tty could not be watched.
    pub blind: bool,
    pub stirs: Stirs,
    /// When the loop will wake by itself. It need not be told of what can wait until then.
    pub alarm: Instant,
    pub clock: Clock,
    writers: HashMap<PaneId, Rhythm>,
    warned: bool,
}

/// What has happened since the last sweep that only a sweep can place.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Stirs {
    /// A terminal opened or closed.
    pub churned: bool,
    /// A program wrote to `/dev/tty`.
    pub prompted: bool,
}

impl Listener {
    pub fn new() -> Self {
        let clock = Clock::start();
        let (signals, stirs, writers) = Default::default();
        Self { signals, blind: false, stirs, alarm: clock.now, clock, writers, warned: false }
    }

    /// Takes in the events that came just now, if any did. Says whether the loop must be woken.
    pub fn hear<'a>(
        &mut self,
        events: impl Iterator<Item = Event<&'a OsStr>>,
        panes: &mut Panes,
        now: Instant,
    ) -> bool {
        let (clock, stirs, mut is_urgent) = (self.clock.at(now), self.stirs, false);
        for event in events {
            let due = self.signals.meaning(&event).and_then(|signal| self.heed(signal, panes, clock));
            is_urgent |= due.is_some_and(|due| due < self.alarm);
        }
        if self.deadline().is_some_and(|deadline| deadline <= now) {
            is_urgent |= self.keep_time(panes, now);
        }
        is_urgent || stirs != self.stirs
    }

    /// Gives the time of the first capture that the signal made due.
    fn heed(&mut self, signal: Signal, panes: &mut Panes, clock: Clock) -> Option<Instant> {
        let mut due = None;
        match signal {
            Signal::Written(id) => match panes.get_mut(&id) {
                Some(pane) => {
                    self.written(id, pane, clock);
                    due = pane.pace.due;
                }
                None => self.signals.unwatch_tty(id),
            },
            Signal::StatusFile(name) => {
                for pane in panes.values_mut().filter(|pane| pane.subject.reports_in(&name)) {
                    pane.subject.status_stale = true;
                    pane.pace.capture_by(*due.insert(clock.now), Depth::Processes);
                }
            }
            Signal::Overflow => {
                for pane in panes.values_mut() {
                    pane.pace.watched = false;
                    pane.pace.written(clock, Cue::Now, false);
                }
                due = Some(clock.now);
            }
            Signal::Terminals => self.stirs.churned = true,
            Signal::ControllingTerminal => self.stirs.prompted = true,
        }
        due
    }

    fn written(&mut self, id: PaneId, pane: &mut Tracked, clock: Clock) {
        let (rhythm, eager) = (self.writers.entry(id).or_default(), pane.is_eager(clock.now));
        // A working agent that announces its dialogs in a file need not be heard until its next capture.
        let status = pane.subject.status.as_ref().filter(|_| !pane.subject.status_stale);
        let announces = !eager && status.is_some_and(AgentStatus::is_busy);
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

    /// When `hear` next has something to do, even with no events.
    pub fn deadline(&self) -> Option<Instant> {
        self.writers.values().filter_map(|rhythm| rhythm.rest.or(rhythm.lull)).min()
    }

    /// Ends the rests that are over, and makes due the panes that have fallen silent. Says if there were any.
    fn keep_time(&mut self, panes: &mut Panes, now: Instant) -> bool {
        let (mut writers, mut any) = (std::mem::take(&mut self.writers), false);
        writers.retain(|id, _| panes.contains_key(id));
        for (id, rhythm) in &mut writers {
            let Some(pane) = panes.get_mut(id) else { continue };
            if rhythm.rest.take_if(|rest| *rest <= now).is_some() {
                self.watch(*id, pane);
            }
            if rhythm.lull.take_if(|lull| *lull <= now).is_some() {
                pane.pace.capture_by(now, Depth::History);
                any = true;
            }
        }
        self.writers = writers;
        any
    }

    pub fn captured(&mut self, id: PaneId, pane: &mut Tracked, change: Change, now: Instant) {
        if let Some(rhythm) = self.writers.get_mut(&id).filter(|_| change != Change::Nothing) {
            rhythm.in_place = change == Change::InPlace;
        }
        if change == Change::Moved && self.writers.get(&id).is_none_or(|rhythm| rhythm.lull.is_none()) {
            pane.pace.look_back(now);
        }
        if pane.is_eager(now) && !pane.pace.watched {
            pane.pace.capture_by(now + EAGER_GAP, Depth::Screen);
        }
    }

    pub fn watch(&mut self, id: PaneId, pane: &mut Tracked) {
        if !pane.pace.watched && !self.try_to_watch(id, pane) {
            self.stirs.churned |= !std::mem::replace(&mut self.blind, true);
        }
    }

    fn try_to_watch(&mut self, id: PaneId, pane: &mut Tracked) -> bool {
        pane.pace.watched = true;
        pane.listed.tty.as_ref().is_none_or(|tty| self.signals.watch_tty(tty, id))
    }

    /// Tries again what could not be watched. Call it after a fresh listing: a failure may have been on the
    /// tty of a pane that had just closed.
    pub fn renew(&mut self, panes: &mut Panes, now: Instant) {
        self.writers.retain(|_, rhythm| !rhythm.is_over(now));
        if std::mem::take(&mut self.blind) {
            for (id, pane) in panes.iter_mut() {
                self.blind |= !self.try_to_watch(*id, pane);
            }
        }
        if self.blind && !std::mem::replace(&mut self.warned, true) {
            tracing::warn!("polling tmux, since inotify cannot watch every pane; see fs.inotify.max_user_* in sysctl");
        }
        let folders: HashSet<_> = panes.values().filter_map(|pane| pane.subject.status_folder.as_ref()).collect();
        if folders.into_iter().filter(|folder| self.signals.watch_folder(folder)).count() > 0 {
            let reporting = panes.values_mut().filter(|pane| pane.subject.status_folder.is_some());
            reporting.for_each(|pane| pane.pace.capture_by(now, Depth::Processes));
        }
    }
}
