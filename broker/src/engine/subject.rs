//! What runs in a pane: its processes, its checkout and its agent's status file. Each is read again
//! only when it may have changed, as this is on the path of every capture.

use std::{path::PathBuf, sync::Arc, time::Duration};

use tokio::time::Instant;

use crate::{
    detect::{Identity, Process},
    host::status_file::Homes,
    host::{
        git::{self, Checkout},
        processes,
        status_file::{self, AgentStatus},
    },
    tmux::query::Facts,
};

/// How old the processes and the checkout of a busy pane may be.
const SHELF_LIFE: Duration = Duration::from_secs(2);
/// How old the checkout of a quiet pane may be.
const QUIET_SHELF_LIFE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Subject {
    pub processes: Arc<[Process]>,
    pub checkout: Checkout,
    pub status: Option<AgentStatus>,
    pub status_folder: Option<PathBuf>,
    /// The status file was written since it was read.
    pub status_stale: bool,
    /// The agent's pid and start time.
    agent: Option<(u32, u64)>,
    read_at: Option<Instant>,
    checkout_read_at: Option<Instant>,
}

impl Subject {
    /// Returns whether the same processes are in the foreground.
    pub fn refresh(&mut self, pid: u32, before: &Facts, facts: &Facts, thorough: bool, now: Instant) -> bool {
        let expired = |time: Option<Instant>| time.is_none_or(|time| now - time > SHELF_LIFE);
        let new_command = facts.command != before.command;
        if new_command || facts.cwd != before.cwd || expired(self.checkout_read_at) {
            (self.checkout, self.checkout_read_at) = (git::checkout(&facts.cwd), Some(now));
        }
        if !(thorough || new_command || expired(self.read_at)) {
            return true;
        }
        let processes: Arc<[Process]> = if facts.dead { [].into() } else { processes::tree(pid).into() };
        let foreground = |all: &[Process]| {
            all.iter().filter(|one| one.foreground).map(|one| (one.pid, one.name.clone())).collect::<Vec<_>>()
        };
        let same = foreground(&processes) == foreground(&self.processes);
        (self.processes, self.read_at, self.status_stale) = (processes, Some(now), true);
        same
    }

    pub fn follow_agent(&mut self, identity: &Identity, homes: &Homes) {
        let process = self.processes.iter().find(|process| Some(process.pid) == identity.pid);
        let agent = process.map(|process| (process.pid, process.start_ticks));
        let place = process.zip(identity.manifest.status_file.as_ref());
        if agent != self.agent || place.is_some() != self.status_folder.is_some() {
            (self.agent, self.status, self.status_stale) = (agent, None, true);
            self.status_folder = place.map(|(process, place)| homes.folder(process.pid, place));
        }
        if let (true, Some(process), Some(folder)) =
            (std::mem::take(&mut self.status_stale), process, &self.status_folder)
        {
            self.status = status_file::read(folder, process, self.status.take());
        }
    }

    /// Whether this file, in a status folder, may be about the agent.
    pub fn reports_in(&self, file_name: &str) -> bool {
        let own = self.agent.is_some_and(|(pid, _)| file_name == format!("{pid}.json"));
        own || self.status.as_ref().is_some_and(AgentStatus::is_parked)
    }

    /// A branch can be switched from another pane, with no output in this one.
    pub fn checkout_has_moved(&mut self, cwd: &str, now: Instant) -> bool {
        if self.checkout.repository.is_none() || self.checkout_read_at.is_some_and(|time| now - time < QUIET_SHELF_LIFE)
        {
            return false;
        }
        self.checkout_read_at = Some(now);
        std::mem::replace(&mut self.checkout, git::checkout(cwd)) != self.checkout
    }

    /// A killed agent writes nothing, and leaves its last screen behind.
    pub fn agent_has_gone(&self) -> bool {
        self.agent.is_some_and(|(pid, _)| {
            nix::sys::signal::kill(nix::unistd::Pid::from_raw(pid.cast_signed()), None) == Err(nix::errno::Errno::ESRCH)
        })
    }
}
