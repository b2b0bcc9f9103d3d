//! What the timing of a pane's writes says, without a look at its screen.
//!
//! An animation is drawn by a timer, and a question is not. So a pane that keeps its beat has no news, and
//! one that writes early or falls silent may have.

use std::{collections::VecDeque, time::Duration};

use tokio::time::Instant;

/// Writes that are closer together than this draw one frame.
const FRAME: Duration = Duration::from_millis(5);
/// After this long without a write a pane counts as quiet again, unless it is only a slow animation.
const PAUSE: Duration = Duration::from_millis(250);
/// The slowest animation, such as a clock's seconds.
const SLOWEST_BEAT: Duration = Duration::from_millis(1200);
/// The longest wait for the next frame. It bounds the delay of a question that comes on the beat.
pub const MAX_LULL: Duration = Duration::from_millis(150);
/// Writes in one frame that are worth a wake-up each. After them the pane goes unheard for `REST`.
const LOUD_FRAME: u32 = 4;
const REST: Duration = Duration::from_millis(25);
/// Writes that are captured at once, after a pause or off the beat.
const FREE_CAPTURES: u8 = 3;
/// Gaps between frames that are remembered, and how many make a beat. One odd gap widens what is expected
/// for as long as it is remembered, so a ragged writer raises few alarms.
const REMEMBERED: usize = 8;
const ENOUGH: usize = 3;

/// When a write should be captured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Now,
    /// It is a frame of a slow animation, and the next is too far off to wait for.
    Soon,
    /// When the writing stops.
    AtLull,
}

#[derive(Default)]
pub struct Rhythm {
    /// When the pane will have been silent for longer than usual.
    pub lull: Option<Instant>,
    /// When to listen again to a pane that floods.
    pub rest: Option<Instant>,
    /// Its last change left the cursor on its row, and the history alone.
    pub in_place: bool,
    frame: Option<Frame>,
    gaps: VecDeque<Duration>,
    free: u8,
}

struct Frame {
    began: Instant,
    ended: Instant,
    writes: u32,
}

impl Rhythm {
    pub fn written(&mut self, now: Instant) -> Cue {
        match &mut self.frame {
            Some(frame) if now - frame.ended < FRAME => (frame.ended, frame.writes) = (now, frame.writes + 1),
            _ => self.begin_frame(now),
        }
        self.rest = self.frame.as_ref().filter(|frame| frame.writes >= LOUD_FRAME).map(|_| now + REST);
        let is_slow = self.range().is_some_and(|(shortest, _)| shortest > MAX_LULL);
        let cue = match self.free {
            0 if is_slow => Cue::Soon,
            0 => Cue::AtLull,
            _ => Cue::Now,
        };
        self.free = self.free.saturating_sub(1);
        let unknown = if cue == Cue::Now { MAX_LULL } else { Duration::ZERO };
        let usual = self.gaps.iter().max().map_or(unknown, |longest| *longest + *longest / 8);
        let lull = (now + (usual + FRAME).min(MAX_LULL)).max(self.rest.unwrap_or(now) + FRAME);
        self.lull = (cue != Cue::Soon || self.rest.is_some()).then_some(lull);
        cue
    }

    /// Nothing is pending, and the next write would start afresh.
    pub fn is_over(&self, now: Instant) -> bool {
        self.lull.is_none() && self.frame.as_ref().is_none_or(|frame| now - frame.ended > SLOWEST_BEAT)
    }

    fn begin_frame(&mut self, now: Instant) {
        let before = self.frame.replace(Frame { began: now, ended: now, writes: 1 });
        let gap = before.map_or(Duration::MAX, |frame| now - frame.began);
        let on_slow_beat = self.in_place && self.gaps.iter().all(|known| known.abs_diff(gap) < gap / 8);
        if gap > SLOWEST_BEAT || (gap > PAUSE && !on_slow_beat) {
            self.gaps.clear();
        }
        match self.range() {
            Some((shortest, _)) if gap >= shortest - shortest / 8 => self.free = 0,
            None if gap <= PAUSE && self.in_place => self.free = 0,
            None if gap <= PAUSE => {}
            _ => self.free = FREE_CAPTURES,
        }
        if gap <= SLOWEST_BEAT {
            self.gaps.truncate(REMEMBERED - 1);
            self.gaps.push_front(gap);
        }
    }

    fn range(&self) -> Option<(Duration, Duration)> {
        self.gaps.iter().copied().min().zip(self.gaps.iter().copied().max()).filter(|_| self.gaps.len() >= ENOUGH)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays writes at these milliseconds. Gives the times of the captures, and how many writes were heard.
    fn play(writes: &[u64]) -> (Vec<u64>, usize) {
        play_from(Rhythm { in_place: true, ..Rhythm::default() }, writes)
    }

    fn play_from(mut rhythm: Rhythm, writes: &[u64]) -> (Vec<u64>, usize) {
        let origin = Instant::now();
        let (mut captures, mut heard) = (Vec::new(), 0);
        for time in 0..writes.iter().max().unwrap() + 1000 {
            let now = origin + Duration::from_millis(time);
            rhythm.rest.take_if(|rest| *rest <= now);
            let cue = (writes.contains(&time) && rhythm.rest.is_none()).then(|| rhythm.written(now));
            heard += usize::from(cue.is_some());
            if cue.is_some_and(|cue| cue != Cue::AtLull) | rhythm.lull.take_if(|lull| *lull <= now).is_some() {
                captures.push(time);
            }
        }
        (captures, heard)
    }

    fn beat(period: u64, until: u64) -> Vec<u64> {
        (0..until).step_by(period as usize).collect()
    }

    #[test]
    fn an_animation_is_captured_as_it_starts_and_once_it_has_stopped() {
        for period in [16, 32, 80, 100, 120] {
            let frames = beat(period, 5000);
            let (captures, last) = (play(&frames).0, *frames.last().unwrap());
            assert!(matches!(captures[..], [0, end] if (last..=last + period + 20).contains(&end)), "{captures:?}");
        }
    }

    #[test]
    fn the_first_few_lines_of_output_are_each_captured_at_once() {
        let captures = play_from(Rhythm::default(), &[0, 40, 140]).0;
        assert!([0, 40, 140].iter().all(|write| captures.contains(write)), "{captures:?}");
    }

    #[test]
    fn a_write_off_the_beat_is_captured_at_once() {
        for (period, offset) in [(100, 10), (100, 80), (32, 20), (500, 300), (1000, 50)] {
            let mut writes = beat(period, 6000);
            writes.push(writes.last().unwrap() + offset);
            assert!(play(&writes).0.contains(writes.last().unwrap()));
        }
    }

    #[test]
    fn a_slow_animation_waits_for_a_tick_unless_it_moves() {
        for (in_place, expected) in [(true, Cue::Soon), (false, Cue::Now)] {
            let (origin, mut rhythm) = (Instant::now(), Rhythm { in_place, ..Rhythm::default() });
            let cues: Vec<_> = (0..6).map(|second| rhythm.written(origin + Duration::from_secs(second))).collect();
            assert_eq!(cues[5], expected);
        }
    }

    #[test]
    fn a_flood_is_seldom_heard_and_captured_only_at_its_ends() {
        let (captures, heard) = play(&beat(1, 3000));
        assert!(captures.len() == 4 && captures[3] >= 2999 && heard < 500, "{captures:?} {heard}");
    }

    #[test]
    fn the_last_write_is_always_captured_soon_and_ragged_writers_cost_little() {
        let mut random = fastrand::Rng::with_seed(4);
        for longest in [3, 10, 40, 130, 400, 2000].repeat(5) {
            let mut time = 0;
            let writes = [(); 60].map(|()| {
                time += random.u64(1..=longest);
                time
            });
            let captures = play(&writes).0;
            assert!((time..=time + MAX_LULL.as_millis() as u64).contains(captures.last().unwrap()), "{writes:?}");
            assert!(longest > 130 || captures.len() < 25, "{captures:?}");
        }
    }
}
