//! When a pane is next captured, and how deeply. Captures that can wait share a tick, since a round trip
//! costs tmux far more than one more pane in it.

use std::time::Duration;

use tokio::time::Instant;

use super::rhythm::{Cue, MAX_LULL};

const TICK: Duration = Duration::from_millis(100);
/// How stale the text of a pane that keeps writing may be. It is the default `poll_interval`.
pub const SLOW_TICK: Duration = TICK.saturating_mul(7);
/// The least time between captures of a pane that is on someone's screen, or about to ask.
pub const EAGER_GAP: Duration = Duration::from_millis(12);
/// The write is reported before tmux has read it, so a capture can come too early.
const SECOND_LOOK: Duration = Duration::from_millis(2);

#[derive(Clone, Copy)]
pub struct Clock {
    pub now: Instant,
    origin: Instant,
}

impl Clock {
    pub fn start() -> Self {
        let now = Instant::now();
        Self { now, origin: now }
    }

    pub fn at(self, now: Instant) -> Self {
        Self { now, ..self }
    }

    pub fn next(self, period: Duration) -> Instant {
        self.now + period - Duration::from_nanos_u128((self.now - self.origin).as_nanos() % period.as_nanos())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// With the history only if it has moved, and the processes only if they are stale.
    #[default]
    Screen,
    Processes,
    /// For a capture that may be the last for a long time.
    History,
}

/// How a capture differed from the one before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Nothing,
    /// Cells or the title changed, but the cursor's row and the history are as they were, and no
    /// prompt came or went.
    InPlace,
    Moved,
}

#[derive(Default)]
pub struct Pace {
    pub due: Option<Instant>,
    /// Writes to the tty are being reported.
    pub watched: bool,
    depth: Depth,
    last_capture: Option<Instant>,
    /// There was a write after the last capture began.
    overtaken: bool,
    /// Captures that may still show nothing before the last write counts as one with no effect.
    doubts: u8,
    /// The last write was one of many.
    is_busy: bool,
    /// The capture that is due is needed only if no write comes first.
    is_tentative: bool,
}

impl Pace {
    /// The last capture holds every write so far.
    pub fn is_current(&self) -> bool {
        self.watched && self.doubts == 0
    }

    /// Captures are made in this order: panes that may be asking go first.
    pub fn rank(&self) -> impl Ord + use<> {
        (std::cmp::Reverse(self.depth), self.due)
    }

    pub fn capture_by(&mut self, time: Instant, depth: Depth) {
        (self.due, self.depth) = (Some(self.due.map_or(time, |due| due.min(time))), self.depth.max(depth));
        self.is_tentative = false;
    }

    /// Output was still moving, so tmux may not have read it all. The pane gets another look if it stays silent.
    pub fn look_back(&mut self, now: Instant) {
        if self.due.is_none() {
            (self.due, self.depth, self.is_tentative) = (Some(now + MAX_LULL), Depth::History, true);
        }
    }

    pub fn written(&mut self, clock: Clock, cue: Cue, eager: bool) {
        if self.is_tentative {
            (self.due, self.depth) = (None, Depth::Screen);
        }
        (self.overtaken, self.doubts, self.is_busy) = (true, 2, cue != Cue::Now && !eager);
        match (cue, self.last_capture) {
            (Cue::Now, _) => self.capture_by(clock.now, Depth::History),
            (_, Some(last)) if eager => self.capture_by(clock.now.max(last + EAGER_GAP), Depth::Screen),
            (Cue::Soon, _) => self.capture_by(clock.next(TICK), Depth::Screen),
            (Cue::AtLull, _) => self.capture_by(clock.next(SLOW_TICK), Depth::Screen),
        }
    }

    pub fn begin_capture(&mut self) -> Depth {
        (self.due, self.overtaken, self.is_tentative) = (None, false, false);
        std::mem::take(&mut self.depth)
    }

    pub fn captured(&mut self, clock: Clock, change: Change) {
        self.last_capture = Some(clock.now);
        if self.overtaken {
            return;
        }
        self.doubts = if change == Change::Nothing { self.doubts.saturating_sub(1) } else { 0 };
        match (self.doubts, self.is_busy) {
            (0, _) => {}
            // A spinner can come full circle between two slow ticks.
            (_, true) => self.capture_by(clock.next(TICK), Depth::Screen),
            (_, false) => self.capture_by(clock.now + SECOND_LOOK, Depth::History),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_is_seen_only_by_a_capture_that_began_after_it() {
        let (clock, mut pace) = (Clock::start(), Pace { watched: true, ..Pace::default() });
        pace.begin_capture();
        pace.written(clock, Cue::Now, false);
        pace.captured(clock, Change::Moved);
        assert!(!pace.is_current() && pace.due == Some(clock.now));
        assert_eq!(pace.begin_capture(), Depth::History);
        pace.captured(clock, Change::Moved);
        assert!(pace.is_current() && pace.due.is_none());
    }

    #[test]
    fn a_write_that_shows_nothing_gets_one_more_look() {
        let (clock, mut pace) = (Clock::start(), Pace::default());
        pace.written(clock, Cue::Now, false);
        for due in [Some(clock.now + SECOND_LOOK), None] {
            pace.begin_capture();
            pace.captured(clock, Change::Nothing);
            assert_eq!(pace.due, due);
        }
    }
}
