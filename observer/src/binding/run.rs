//! One run of an agent in a pane: what is known of it, when to look again, and when to believe it.

use std::{path::PathBuf, sync::Arc, time::Duration};

use tokio::time::Instant;
use vmux_proto::{AgentProcess, Pane, PaneStatus};

use super::{
    decide::{Basis, Outcome, Sighting},
    gather::Evidence,
};
use crate::link::SeenPane;

/// Logs that keep changing are looked at ever less often, the longer their pane has stayed as it is.
const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// Two panes may be sent the same words at once, and their logs and screens arrive in any order.
const MATCH_MUST_LAST: Duration = Duration::from_millis(600);
/// A new conversation's log comes before its name and, perhaps, its first line on screen.
const DOUBT_MUST_LAST: Duration = Duration::from_secs(3);
/// An agent that is still starting may be about to resume a session. Codex draws its composer first.
const START_TIME: Duration = Duration::from_secs(4);
const RESUME_TIME: Duration = Duration::from_secs(1);

pub struct Run {
    pub seen: Arc<SeenPane>,
    pub evidence: Evidence,
    /// The session that the store has for it, and that session's log.
    pub held: Option<(String, PathBuf)>,
    /// The settled outcome that was last stored.
    pub acted_on: Option<Outcome>,
    /// When the pane last changed, or a log came or went.
    moved_at: Instant,
    looked_at: Option<Instant>,
    /// Something that the evidence rests on may have changed since.
    is_stale: bool,
    /// The last outcome, and when it was first reached.
    outcome: Option<(Outcome, Instant)>,
}

impl Run {
    pub fn new(seen: Arc<SeenPane>) -> Self {
        let (evidence, moved_at) = (Evidence::default(), Instant::now());
        Self { seen, evidence, held: None, moved_at, looked_at: None, is_stale: true, outcome: None, acted_on: None }
    }

    /// Takes in the pane's latest state, and says whether more than its screen has changed.
    pub fn see(&mut self, seen: &Arc<SeenPane>) -> bool {
        if Arc::ptr_eq(&self.seen, seen) {
            return false;
        }
        let outline = |seen: &SeenPane| {
            let process = seen.agent.clone().map(|process| AgentProcess { screen: String::new(), ..process });
            (Pane { updated: 0.0, ..seen.pane.clone() }, process)
        };
        let has_changed = outline(&self.seen) != outline(seen);
        if has_changed || self.evidence.needs_screen() {
            (self.moved_at, self.looked_at, self.is_stale) = (Instant::now(), None, true);
        }
        self.seen = seen.clone();
        has_changed
    }

    /// Asks for another look. `is_news` brings it forward.
    pub fn stir(&mut self, is_news: bool) {
        self.is_stale = true;
        if is_news {
            self.moved_at = Instant::now();
        }
    }

    /// `None` until something changes.
    pub fn next_look(&self) -> Option<Instant> {
        let pause =
            |at: Instant| (at.saturating_duration_since(self.moved_at) / 2).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        self.is_stale.then(|| self.looked_at.map_or(self.moved_at, |at| at + pause(at)))
    }

    /// Takes in the result of a look, and says whether it could change a decision.
    pub fn looked(&mut self, evidence: Evidence) -> bool {
        let now = Instant::now();
        // A log comes with a turn, but perhaps in a folder that nothing watches.
        let expects_log = evidence.lacks_log && (evidence.sighting.busy || now < self.moved_at + LONGEST_PAUSE);
        (self.looked_at, self.is_stale) = (Some(now), evidence.sources.are_unsettled || expects_log);
        let before = std::mem::replace(&mut self.evidence, evidence);
        (&before.sighting, &before.paths) != (&self.evidence.sighting, &self.evidence.paths)
    }

    /// The log that the process itself is known to write. Its growth tells no pane anything.
    pub fn own_log(&self) -> Option<&PathBuf> {
        match &self.acted_on {
            Some(Outcome::Bound(id, Basis::Reported | Basis::OpenFile)) if self.evidence.is_exact => {
                self.evidence.paths.get(id)
            }
            _ => None,
        }
    }

    /// What to act on now, and until when if the outcome is held back. A session that the pane has left
    /// is let go at once; what might be a passing state has to last first.
    pub fn settled(&mut self, outcome: Outcome, sighting: &Sighting) -> (Outcome, Option<Instant>) {
        self.outcome.take_if(|(last, _)| *last != outcome);
        let since = self.outcome.get_or_insert_with(|| (outcome.clone(), Instant::now())).1;
        let held = sighting.held.as_ref().map(|held| held.id.as_ref());
        let is_up = self.seen.pane.status() == PaneStatus::NeedsInput
            || self.seen.agent.as_ref().is_some_and(|process| process.composer_ready);
        let must_last = match (&outcome, held) {
            (Outcome::Bound(id, Basis::Screen), held) if held != Some(Some(id)) => MATCH_MUST_LAST,
            (Outcome::Doubt(_), Some(None)) => DOUBT_MUST_LAST,
            (Outcome::Blank, None) if !is_up => START_TIME,
            (Outcome::Blank, None) => RESUME_TIME,
            _ => return (outcome, None),
        };
        match Some(since + must_last).filter(|until| Instant::now() < *until) {
            None => (outcome, None),
            until if held == Some(None) => (Outcome::Blank, until),
            until => (Outcome::Doubt(Vec::new()), until),
        }
    }
}
