//! Exit codes. `docs/cli.md` lists them, and scripts rely on them.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Done = 0,
    Other = 1,
    Invalid = 2,
    NotFound = 3,
    Conflict = 4,
    Denied = 5,
    Unavailable = 6,
    Blocked = 10,
    Failed = 11,
    Gone = 12,
    /// As `timeout(1)` has it.
    Timeout = 124,
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    exit: Exit,
    message: String,
}

impl Exit {
    pub fn because(self, message: impl Into<String>) -> anyhow::Error {
        Failure { exit: self, message: message.into() }.into()
    }

    pub fn of(error: &anyhow::Error) -> Self {
        error.downcast_ref::<Failure>().map_or(Self::Other, |failure| failure.exit)
    }

    pub fn of_http(status: u16) -> Self {
        match status {
            400 | 413 | 422 => Self::Invalid,
            401 | 403 => Self::Denied,
            404 => Self::NotFound,
            409 => Self::Conflict,
            429 | 502..=504 => Self::Unavailable,
            _ => Self::Other,
        }
    }
}
