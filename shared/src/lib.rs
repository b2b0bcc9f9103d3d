//! Plumbing that more than one process needs. Logic with an owner lives in that owner's crate.

pub mod clock;
pub mod config;
pub mod credential;
pub mod files;
pub mod ids;
pub mod paths;
pub mod process;
pub mod rpc;
pub mod sandbox;
pub mod text;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What every process starts from.
#[derive(Clone, Debug)]
pub struct Instance {
    pub config: config::Config,
    pub paths: paths::Paths,
}
