//! Bounds on text that comes from a log. Limits count characters.

use sha2::{Digest, Sha256};
pub use vmux_shared::text::clip;

pub const MAX_ID_CHARS: usize = 150;
/// A goal, a task or an error.
pub const MAX_LINE_CHARS: usize = 500;

/// The first line that is not blank.
pub fn first_line(text: &str) -> String {
    clip(text.trim_start().lines().next().unwrap_or_default().trim_end(), MAX_LINE_CHARS)
}

/// A stable id for something that has none.
pub fn digest(bytes: &[u8]) -> String {
    hex::encode(&Sha256::digest(bytes)[..12])
}
