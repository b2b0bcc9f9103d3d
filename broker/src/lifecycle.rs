//! A pane's lifecycle: the verdicts over time, with `done` between finishing work and being seen.

use serde::{Deserialize, Serialize};
pub use vmux_proto::HISTORY_LIMIT;
use vmux_proto::{
    Authority, Confidence, Evidence, Freshness, IdentityEvidence, Lifecycle, LifecycleReport, LifecycleState,
    PaneStatus, Transition,
};

use crate::detect::{Finding, Verdict};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tracker {
    pub current: Lifecycle,
    /// The dialog now showing stopped a turn that was under way.
    #[serde(default)]
    holds_up_work: bool,
    #[serde(skip)]
    history: Vec<Transition>,
}

impl Tracker {
    pub fn observe(&mut self, verdict: &Verdict, now: f64) {
        use LifecycleState::{Blocked, Done, Idle, Unknown, Working};
        let winner = &verdict.winner;
        // What was left of the turn can fit between two captures, or into a restart.
        if self.holds_up_work && winner.state == Idle && verdict.finished {
            self.enter(&Finding { state: Working, reason: "work_resumed".into(), ..winner.clone() }, now);
        }
        // What an agent prints while it starts is no work.
        let was_in_turn = self.current.state() == Working && self.current.authority() != Authority::TerminalActivity;
        self.holds_up_work = winner.state == Blocked && (was_in_turn || self.holds_up_work);
        match (self.current.state(), winner.state) {
            (Working, Idle) if was_in_turn || verdict.composer.is_none() => {
                self.enter(&Finding { state: Done, reason: "work_became_idle".into(), ..winner.clone() }, now)
            }
            (Done, Idle | Unknown) => {}
            _ => self.enter(winner, now),
        }
        let disagrees = |other: &Finding| other.state != winner.state && other.confidence == Confidence::High;
        self.current.conflicted = verdict.rejected.iter().any(disagrees);
    }

    /// The person has seen that the work is done, or has sent more.
    pub fn acknowledge(&mut self, now: f64) {
        if self.current.state() == LifecycleState::Done {
            let (state, reason) = (LifecycleState::Idle, "done_acknowledged".into());
            self.enter(&Finding { state, reason, authority: Authority::User, confidence: Confidence::High }, now);
        }
    }

    fn enter(&mut self, finding: &Finding, now: f64) {
        let current = &mut self.current;
        if current.state() != finding.state || current.revision == 0 {
            current.revision += 1;
            current.transitioned_at = now;
            self.history.drain(..(self.history.len() + 1).saturating_sub(HISTORY_LIMIT));
            self.history.push(Transition {
                from: current.state,
                to: finding.state.into(),
                reason: finding.reason.clone(),
                authority: finding.authority.into(),
                transitioned_at: now,
                revision: current.revision,
            });
        }
        (current.version, current.state) = (1, finding.state.into());
        (current.authority, current.confidence) = (finding.authority.into(), finding.confidence.into());
        current.reason.clone_from(&finding.reason);
    }

    pub fn report(
        &self,
        id: &str,
        identity: &[IdentityEvidence],
        verdict: &Verdict,
        observed_at: f64,
        limit: usize,
    ) -> LifecycleReport {
        let evidence = |finding: &Finding| Evidence {
            state: finding.state.into(),
            reason: finding.reason.clone(),
            authority: finding.authority.into(),
            confidence: finding.confidence.into(),
            freshness: Freshness::Fresh.into(),
            observed_at,
        };
        LifecycleReport {
            id: id.into(),
            identity: identity.into(),
            current: Some(self.current.clone()),
            winning_evidence: Some(evidence(&verdict.winner)),
            rejected_evidence: verdict.rejected.iter().map(evidence).collect(),
            history: self.history[self.history.len().saturating_sub(limit)..].into(),
        }
    }
}

/// The verdict for a pane whose program has ended, or that is not there.
pub fn offline(reason: &str) -> Verdict {
    let (state, authority) = (LifecycleState::Offline, Authority::Process);
    Verdict {
        winner: Finding { state, reason: reason.into(), authority, confidence: Confidence::High },
        ..Verdict::default()
    }
}

pub fn status(state: LifecycleState) -> PaneStatus {
    match state {
        LifecycleState::Blocked => PaneStatus::NeedsInput,
        LifecycleState::Error => PaneStatus::Error,
        LifecycleState::Working => PaneStatus::Working,
        LifecycleState::Offline => PaneStatus::Offline,
        LifecycleState::Done | LifecycleState::Idle | LifecycleState::Unknown => PaneStatus::Idle,
    }
}

#[cfg(test)]
mod tests {
    use LifecycleState::*;

    use super::*;

    fn after(states: &[LifecycleState]) -> Tracker {
        let mut tracker = Tracker::default();
        for &state in states {
            tracker.observe(&Verdict { winner: Finding { state, ..Finding::default() }, ..Verdict::default() }, 1.0);
        }
        tracker
    }

    #[test]
    fn done_follows_work_alone_and_holds_until_acknowledged() {
        assert_eq!(after(&[Blocked, Idle]).current.state(), Idle);
        let mut tracker = after(&[Working, Idle, Idle]);
        assert_eq!((tracker.current.state(), tracker.current.revision), (Done, 2));
        tracker.acknowledge(2.0);
        assert_eq!((tracker.current.state(), tracker.current.revision), (Idle, 3));
    }

    #[test]
    fn history_keeps_the_latest_transitions() {
        let history = after(&[Working, Blocked].repeat(40)).history;
        assert_eq!((history.len(), history[HISTORY_LIMIT - 1].revision), (HISTORY_LIMIT, 80));
    }
}
