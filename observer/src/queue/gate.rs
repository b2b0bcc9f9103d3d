//! When the next prompt may go, and when a session has come to rest. Pure.

use vmux_proto::{Activity, HoldReason, MessageStatus, PaneStatus, PromptDelivery, WaitOutcome};

/// How long the log may take to show a prompt, during which the session only looks idle.
const LOGGING_SECONDS: f64 = 10.0;
/// A message sent into a running turn is logged only when the turn takes it up.
const STEERING_SECONDS: f64 = 1.0;
/// The pause after the broker has refused a prompt.
const RETRY_SECONDS: f64 = 0.5;

/// A session at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Readiness {
    /// `None` unless a live pane is confirmed to run it.
    pub pane: Option<PaneStatus>,
    pub has_draft: bool,
    pub composer_ready: bool,
    pub activity: Activity,
    /// The last message that the log does not show, and when its status was set.
    pub unobserved: Option<(MessageStatus, f64)>,
}

/// Why a prompt waits, and until when if time alone will end it.
pub type Hold = (HoldReason, Option<f64>);

impl Readiness {
    fn is_busy(&self) -> bool {
        self.activity != Activity::Idle || self.pane == Some(PaneStatus::Working)
    }

    pub fn in_flight_until(&self, delivery: PromptDelivery, now: f64) -> Option<f64> {
        let until = self.unobserved.map(|(status, at)| match (status, delivery) {
            (MessageStatus::Failed, _) => at + RETRY_SECONDS,
            (_, PromptDelivery::Steer) => at + STEERING_SECONDS,
            (_, PromptDelivery::Queue) => at + LOGGING_SECONDS,
        });
        // A time far ahead means that the clock has been set back.
        until.filter(|until| (now..=now + LOGGING_SECONDS).contains(until))
    }

    /// A turn has begun, or its prompt has been typed, and the screen does not show it yet.
    pub fn is_ahead_of_screen(&self, now: f64) -> bool {
        let is_typed = matches!(self.unobserved, Some((MessageStatus::Sent, _)))
            && self.in_flight_until(PromptDelivery::Queue, now).is_some();
        matches!(self.pane, Some(PaneStatus::Idle | PaneStatus::Error)) && (is_typed || self.activity != Activity::Idle)
    }

    /// Which of the waiting prompts goes now. They go in order, except that steering does not wait
    /// behind a prompt that itself waits for the turn to end.
    pub fn next(&self, waiting: &[PromptDelivery], now: f64) -> Result<usize, Hold> {
        let reason = match self.pane {
            None => Some(HoldReason::Unbound),
            Some(PaneStatus::NeedsInput) => Some(HoldReason::Dialog),
            _ if self.has_draft => Some(HoldReason::Draft),
            _ => (!self.composer_ready).then_some(HoldReason::NoComposer),
        };
        if let Some(reason) = reason {
            return Err((reason, None));
        }
        let can_go = |delivery: &PromptDelivery| !self.is_busy() || *delivery == PromptDelivery::Steer;
        let index = waiting.iter().position(can_go).ok_or((HoldReason::Busy, None))?;
        self.in_flight_until(waiting[index], now).map_or(Ok(index), |until| Err((HoldReason::Unconfirmed, Some(until))))
    }

    /// `None` while the session is at work, or has work on its way.
    pub fn rest(&self, has_waiting: bool, failed: bool, now: f64) -> Option<WaitOutcome> {
        match self.pane? {
            PaneStatus::NeedsInput => Some(WaitOutcome::Blocked),
            _ if self.is_busy() || self.in_flight_until(PromptDelivery::Queue, now).is_some() => None,
            _ if has_waiting => self.has_draft.then_some(WaitOutcome::Blocked),
            _ => Some(if failed { WaitOutcome::Failed } else { WaitOutcome::Idle }),
        }
    }
}

#[cfg(test)]
mod tests {
    use PromptDelivery::{Queue, Steer};

    use super::*;

    fn idle() -> Readiness {
        Readiness { pane: Some(PaneStatus::Idle), composer_ready: true, ..Readiness::default() }
    }

    #[test]
    fn only_steering_joins_a_running_turn() {
        let busy = Readiness { activity: Activity::Busy, ..idle() };
        assert_eq!(busy.next(&[Queue], 0.0), Err((HoldReason::Busy, None)));
        assert_eq!(busy.next(&[Queue, Steer], 0.0), Ok(1));
        assert_eq!(idle().next(&[Queue, Steer], 0.0), Ok(0));
    }

    #[test]
    fn nothing_goes_into_a_dialog_or_a_draft() {
        let dialog = Readiness { pane: Some(PaneStatus::NeedsInput), ..idle() };
        assert_eq!(dialog.next(&[Steer], 0.0), Err((HoldReason::Dialog, None)));
        assert_eq!(Readiness { has_draft: true, ..idle() }.next(&[Steer], 0.0), Err((HoldReason::Draft, None)));
    }

    #[test]
    fn a_session_that_has_not_logged_its_prompt_is_not_idle_yet() {
        let sent = Readiness { unobserved: Some((MessageStatus::Sent, 100.0)), ..idle() };
        assert_eq!(sent.next(&[Queue], 101.0), Err((HoldReason::Unconfirmed, Some(110.0))));
        assert_eq!(sent.rest(false, true, 101.0), None);
        assert_eq!(sent.rest(false, false, 111.0), Some(WaitOutcome::Idle));
    }
}
