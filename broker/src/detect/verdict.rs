//! The state of a pane, and the evidence for it.

use vmux_proto::{Authority, Confidence, LifecycleState};

use super::{Composer, Identity, Observation, Prompt, Report, agent, plain};

/// One signal's opinion.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Finding {
    /// Never `Done` or `Offline`: those need history.
    pub state: LifecycleState,
    /// A token such as `claude_menu_visible`. Never pane text.
    pub reason: String,
    pub authority: Authority,
    pub confidence: Confidence,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdict {
    pub winner: Finding,
    pub rejected: Vec<Finding>,
    /// Present exactly when the winner is `Blocked`, with whatever could be read.
    pub prompt: Option<Prompt>,
    /// The agent's message field, if it is drawn.
    pub composer: Option<Composer>,
    /// A dialog is announced or begun but not yet drawn whole, or a message is about to leave the
    /// composer. The caller keeps its last verdict and looks again; if this lasts, the verdict stands as it is.
    pub incomplete: bool,
    /// The transcript ends as it does after a turn that ran its course.
    pub finished: bool,
    /// Only its last character suggests that the cursor's line asks, so [`Observation::paused`] matters.
    pub unsure: bool,
    /// What the screen says went wrong, when the winner is `Error`.
    pub error: Option<String>,
}

pub fn read(identity: &Identity, observation: &Observation, report: Option<&Report>) -> Verdict {
    match identity.agent {
        Some(_) if identity.manifest.dialog.is_some() => agent::read(identity, observation, report),
        _ => plain::read(identity, observation),
    }
}

impl Finding {
    pub(super) fn new(state: LifecycleState, reason: &str, authority: Authority, confidence: Confidence) -> Self {
        Self { state, reason: reason.to_owned(), authority, confidence }
    }

    pub(super) fn on_screen(state: LifecycleState, reason: &str, confidence: Confidence) -> Self {
        Self::new(state, reason, Authority::TerminalUi, confidence)
    }

    /// What is left to say when no rule applies.
    pub(super) fn from_activity(active: bool) -> Self {
        if active {
            Self::new(
                LifecycleState::Working,
                "terminal_output_changed",
                Authority::TerminalActivity,
                Confidence::Medium,
            )
        } else {
            Self::new(LifecycleState::Idle, "quiet_fallback", Authority::Fallback, Confidence::Low)
        }
    }
}
