//! Tells a program that sleeps in the middle of a line from one that waits there for an answer.
//! Whatever the kernel does not show counts as waiting.

use super::{processes, read_start};

const MAX_STATUS_BYTES: usize = 16 << 10;

/// Each foreground process, and how often it has gone to sleep.
type Sleepers = Vec<(u32, u64)>;

/// What has been seen since the pane's text last changed.
#[derive(Default, PartialEq)]
pub enum Pause {
    #[default]
    Unknown,
    Asleep(Sleepers),
    /// It may be reading, if only between two sleeps.
    RuledOut,
}

impl Pause {
    pub fn is_asleep(&self) -> bool {
        matches!(self, Self::Asleep(_))
    }

    /// Looks at the processes under `root`, and returns whether `is_asleep` has changed.
    pub fn check(&mut self, root: u32) -> bool {
        if *self == Self::RuledOut {
            return false;
        }
        let (was_asleep, now) = (self.is_asleep(), sleepers(root).map(Self::Asleep));
        *self = now.filter(|now| !was_asleep || now == self).unwrap_or(Self::RuledOut);
        was_asleep != self.is_asleep()
    }
}

/// The foreground, if it waits for a timer and each other process in it for a child.
fn sleepers(root: u32) -> Option<Sleepers> {
    let (mut sleepers, mut has_timer) = (Vec::new(), false);
    for pid in processes::tree(root).iter().filter(|process| process.foreground).map(|process| process.pid) {
        let waits_in = read_start(format!("/proc/{pid}/wchan"), 128)?;
        let on_timer = waits_in.contains("nanosleep");
        let status = read_start(format!("/proc/{pid}/status"), MAX_STATUS_BYTES)?;
        let count = |name| status.lines().find_map(|line| line.strip_prefix(name))?.trim().parse::<u64>().ok();
        if !(on_timer || waits_in == "do_wait") || count("Threads:")? > 1 {
            return None;
        }
        has_timer |= on_timer;
        sleepers.push((pid, count("voluntary_ctxt_switches:")?));
    }
    has_timer.then_some(sleepers)
}
