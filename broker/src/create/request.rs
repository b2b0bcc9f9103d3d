//! What a client may ask to create. It names a runtime, and never gives a command.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tonic::Status;
use vmux_proto::{Grant, NewPane, Split, StartAgentRequest};
use vmux_shared::ids::PaneId;

use super::{names, runtimes::Runtime};

const MAX_SESSION_BYTES: usize = 1024;

pub struct Wanted {
    pub place: Place,
    pub cwd: String,
    pub runtime: Runtime,
    pub receipt: Option<Receipt>,
}

/// Ties a pane to the request that made it, so that a retry finds that pane and starts no other.
/// tmux keeps it with the pane, where it outlasts our restarts and ends with the pane.
pub struct Receipt {
    /// Digests: of the token's id with the request's, and of what was asked.
    pub request: String,
    pub content: String,
}

impl Receipt {
    pub fn of(grant: &Grant, asked: &StartAgentRequest) -> Option<Self> {
        let digest = |value: Value| hex::encode(&Sha256::digest(value.to_string())[..16]);
        let request = digest(json!([grant.id, asked.request_id.as_ref()?]));
        Some(Self { request, content: digest(json!([asked.directory, asked.agent, asked.title])) })
    }
}

#[derive(Clone)]
pub enum Place {
    Session(Name),
    Window { session: String, name: Name },
    Pane { parent: PaneId, stacked: bool, percent: u8 },
}

#[derive(Clone)]
pub enum Name {
    Exactly(String),
    FromDirectory,
    FromTitle(String),
}

pub fn parse(json: &str) -> Result<Wanted, Status> {
    // serde would take a list for the fields in their order.
    require(json.trim_start().starts_with('{'), "the body must be a JSON object")?;
    let brief = |error: serde_json::Error| Status::invalid_argument(format!("{:.200}", error.to_string()));
    let (place, cwd, runtime) = match serde_json::from_str(json).map_err(brief)? {
        NewPane::Session { cwd, runtime, name } => (Place::Session(checked(name)?), cwd, runtime),
        NewPane::Window { cwd, runtime, name, parent_session: session } => {
            let plausible = (1..=MAX_SESSION_BYTES).contains(&session.len()) && !session.contains(char::is_control);
            require(plausible, "parent_session must be the name of a session")?;
            (Place::Window { session, name: checked(name)? }, cwd, runtime)
        }
        NewPane::Pane { cwd, runtime, parent_pane_id, split, size_percent } => {
            let parent =
                parent_pane_id.parse().map_err(|()| Status::invalid_argument("parent_pane_id must be like %12"))?;
            let percent = size_percent.unwrap_or(50);
            require((10..=90).contains(&percent), "size_percent must be from 10 to 90")?;
            (Place::Pane { parent, stacked: split == Some(Split::Stacked), percent: percent as u8 }, cwd, runtime)
        }
    };
    Ok(Wanted { place, cwd, runtime: Runtime::named(runtime.as_deref().unwrap_or("shell"))?, receipt: None })
}

fn checked(name: Option<String>) -> Result<Name, Status> {
    require(
        name.as_deref().is_none_or(names::is_valid),
        "a name is 1 to 64 ASCII letters, digits, underscores or hyphens",
    )?;
    Ok(name.map_or(Name::FromDirectory, Name::Exactly))
}

fn require(holds: bool, rule: &str) -> Result<(), Status> {
    if holds { Ok(()) } else { Err(Status::invalid_argument(rule)) }
}
