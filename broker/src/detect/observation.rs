//! What detection is given.

use vmux_proto::Kind;

use super::{Patterns, Screen};

/// A process at or below the pane's own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Process {
    pub pid: u32,
    pub parent: u32,
    /// The kernel's name for it, at most 15 bytes.
    pub name: String,
    pub argv: Vec<String>,
    /// In the process group that gets the terminal's input.
    pub foreground: bool,
    /// Clock ticks from boot to its start, which tell it from a later process with its pid.
    pub start_ticks: u64,
}

/// What the runtime's status file says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// `busy`, `waiting` or `idle`.
    pub status: String,
    pub waiting_for: Option<String>,
}

/// Everything known about a pane at one moment.
#[derive(Clone, Copy)]
pub struct Observation<'a> {
    pub screen: &'a Screen,
    pub title: &'a str,
    /// tmux's `pane_current_command`.
    pub command: &'a str,
    /// The pane's own process first, and parents before children.
    pub processes: &'a [Process],
    /// The user's override.
    pub forced_kind: Option<Kind>,
    /// The agent found last time, while the foreground processes are the same ones.
    pub previous_agent: Option<&'a str>,
    /// The text changed within the last moments.
    pub active: bool,
    /// The foreground processes are sleeping, and so not reading the terminal.
    pub paused: bool,
    pub patterns: &'a Patterns,
}
