//! Tells when a sweep would find nothing. Nothing in tmux changes unless its server runs, and the server's
//! CPU clock says whether it has, for one system call.

use std::time::Duration;

use tokio::time::Instant;

/// The server is still busy with our last batch for a moment after its reply.
const SETTLING: Duration = Duration::from_millis(2);
/// A change within `SETTLING` passes for our own doing, so the server is swept all the same, ever more rarely.
const FIRST_TRUST: Duration = Duration::from_secs(4);
const MAX_TRUST: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Slumber {
    /// When to read the clock.
    pub settles: Option<Instant>,
    reading: Option<Duration>,
    trust: Duration,
    trusted_until: Option<Instant>,
}

impl Slumber {
    /// Whether a sweep that is due can be left out.
    pub fn continues(&mut self, cpu_time: Option<Duration>, now: Instant) -> bool {
        let has_slept = cpu_time.is_some() && cpu_time == self.reading;
        if has_slept && self.trusted_until.is_some_and(|until| now < until) {
            return true;
        }
        self.trust = if has_slept { (self.trust * 2).min(MAX_TRUST) } else { FIRST_TRUST };
        (self.reading, self.trusted_until) = (None, Some(now + self.trust));
        false
    }

    /// The sweep, and the captures that it led to, are done.
    pub fn begin(&mut self, now: Instant) {
        self.settles = Some(now + SETTLING);
    }

    pub fn keep_time(&mut self, cpu_time: impl FnOnce() -> Option<Duration>, now: Instant) {
        // Read late, the clock could hide a change that came meanwhile.
        if self.settles.take_if(|settles| *settles <= now).is_some_and(|settles| now < settles + 2 * SETTLING) {
            self.reading = cpu_time();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sleeping_server_is_swept_ever_more_rarely_and_one_that_ran_at_once() {
        let (origin, mut slumber) = (Instant::now(), Slumber::default());
        let sweeps = (0..120).step_by(2).filter(|second| {
            let now = origin + Duration::from_secs(*second);
            let cpu_time = Some(Duration::from_millis(if *second < 100 { 5 } else { 6 }));
            let sweeps = !slumber.continues(cpu_time, now);
            if sweeps {
                slumber.begin(now);
                slumber.keep_time(|| cpu_time, now + SETTLING);
            }
            sweeps
        });
        assert_eq!(sweeps.collect::<Vec<_>>(), [0, 4, 12, 28, 58, 88, 100, 104, 112]);
    }
}
