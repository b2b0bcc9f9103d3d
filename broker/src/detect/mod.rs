//! Decides what a pane runs and whether it needs a person. Pure: no I/O and no clock.
//!
//! [`identify`] picks the manifest, [`read`] applies it, and [`Prompt::next_step`] says which keys
//! answer what was read. docs/detection.md describes the rules and the manifest format.

mod agent;
mod composer;
mod dialog;
mod head;
mod identity;
mod line;
mod manifest;
mod manifests;
mod menu;
mod observation;
mod options;
mod patterns;
mod plain;
mod prompt;
mod screen;
mod style;
mod transcript;
mod typed_prompt;
mod verdict;

#[cfg(test)]
mod tests;

pub use composer::Composer;
pub use identity::{Identity, identify};
pub use manifest::{Manifest, StatusFile};
pub use manifests::Manifests;
pub use observation::{Observation, Process, Report};
pub use patterns::Patterns;
pub use prompt::{Controls, Prompt, Refusal, Step, TextTarget};
pub use screen::{Geometry, Screen};
pub use verdict::{Finding, Verdict, read};
