//! Wall-clock time as the protocol carries it. Durations and deadlines use `Instant` instead.

use std::time::{SystemTime, UNIX_EPOCH};

/// Seconds since the Unix epoch.
/// Whole microseconds, which survive a trip through JSON; a finer time comes back off by one bit.
pub fn now() -> f64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as f64 / 1e6
}

/// Milliseconds since the Unix epoch, as `/v2` carries them.
pub fn now_millis() -> u64 {
    millis(now())
}

pub fn millis(seconds: f64) -> u64 {
    (seconds * 1000.0) as u64
}
