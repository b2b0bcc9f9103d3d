//! Every message that crosses a process boundary, generated from `wire/` (also JSON) and `rpc/`.

mod grant;
mod named;
mod new_pane;

pub use generated::*;
pub use named::name_of;
pub use new_pane::{NewPane, Split};

/// How long a Review window may be.
pub const REVIEW_INTERVAL_MINUTES: std::ops::RangeInclusive<u32> = 5..=1440;

/// The transitions that a pane's lifecycle keeps.
pub const HISTORY_LIMIT: usize = 32;
/// The longest pane id that a request may carry.
pub const MAX_PANE_ID_CHARS: usize = 64;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[allow(clippy::all, clippy::allow_attributes_without_reason, reason = "generated code")]
mod generated {
    tonic::include_proto!("vmux");
}
