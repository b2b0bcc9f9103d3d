//! The only way to tmux. vmux never attaches and never uses control mode: an attached client changes
//! focus events, bell flags and what `attach` picks, and can crash the server as it connects.

mod batch;
mod channel;
mod client;
pub mod query;
mod quote;
pub mod send;
mod server;

pub use batch::{Batch, Reply};
pub use channel::{MAX_JOINED, Tmux};
pub use quote::{quote, unexpanded};
pub use server::Server;
use tonic::Status;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TmuxError {
    #[error("no tmux server is running")]
    NoServer,
    #[error("the tmux server does not answer")]
    Unresponsive,
    #[error("{0}")]
    Unusable(String),
}

impl From<TmuxError> for Status {
    fn from(error: TmuxError) -> Self {
        Self::unavailable(error.to_string())
    }
}
