//! The shape of an event, and its record on the wire.

use axum::response::sse;
use serde::Serialize;
use utoipa::ToSchema;
use vmux_proto::Pane;
use vmux_shared::{clock, ids::random_hex};

use crate::v2::sessions::shapes::{CallStatus, MessageInfo, Part, QuestionRequest, SessionStatus};

pub const SCHEMA_VERSION: &str = "1.0.0";

/// `type` tells the kinds apart. Clients must ignore kinds that they do not know.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    pub id: String,
    /// Its place in the durable log; 0 for a transient event, which is never replayed.
    pub sequence: u64,
    #[serde(flatten)]
    pub payload: Payload,
    pub source: &'static str,
    pub schema_version: &'static str,
    /// Epoch milliseconds.
    pub timestamp: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub subject: Option<EventSubject>,
}

#[derive(Serialize, ToSchema)]
pub struct EventSubject {
    /// `session`.
    pub kind: &'static str,
    pub id: String,
}

#[derive(Serialize, ToSchema)]
#[serde(tag = "type", content = "data")]
#[schema(as = EventPayload)]
pub enum Payload {
    #[serde(rename = "session.created")]
    SessionCreated {
        #[serde(rename = "sessionID")]
        session_id: String,
    },
    /// Fetch the session for what changed.
    #[serde(rename = "session.updated")]
    SessionUpdated {
        #[serde(rename = "sessionID")]
        session_id: String,
    },
    #[serde(rename = "session.deleted")]
    SessionDeleted {
        #[serde(rename = "sessionID")]
        session_id: String,
    },
    /// A turn's last text comes before its `idle`.
    #[serde(rename = "session.status")]
    SessionStatus {
        #[serde(rename = "sessionID")]
        session_id: String,
        status: SessionStatus,
    },
    #[serde(rename = "session.error")]
    SessionError {
        #[serde(rename = "sessionID")]
        session_id: String,
        error: SessionError,
    },
    #[serde(rename = "session.queue.updated")]
    QueueUpdated {
        #[serde(rename = "sessionID")]
        session_id: String,
    },
    #[serde(rename = "message.updated")]
    MessageUpdated {
        #[serde(rename = "sessionID")]
        session_id: String,
        info: MessageInfo,
    },
    #[serde(rename = "message.part.updated")]
    PartUpdated {
        #[serde(rename = "sessionID")]
        session_id: String,
        part: Part,
    },
    /// A whole block of the agent's text. Transient; its `message.part.updated` follows.
    #[serde(rename = "message.part.delta")]
    PartDelta {
        #[serde(rename = "sessionID")]
        session_id: String,
        #[serde(rename = "messageID")]
        message_id: String,
        #[serde(rename = "partID")]
        part_id: String,
        field: &'static str,
        #[serde(rename = "partType")]
        part_type: &'static str,
        delta: String,
    },
    /// `GET /v2/interactions/permissions` says what it is about.
    #[serde(rename = "permission.asked")]
    PermissionAsked {
        #[serde(rename = "sessionID")]
        session_id: String,
        id: String,
        #[serde(rename = "paneID")]
        pane_id: String,
    },
    #[serde(rename = "permission.replied")]
    PermissionReplied {
        #[serde(rename = "sessionID")]
        session_id: String,
        #[serde(rename = "requestID")]
        request_id: String,
        /// `once`, `always`, `reject`, or `terminal` if the dialog closed in another way.
        reply: String,
    },
    #[serde(rename = "question.asked")]
    QuestionAsked(QuestionRequest),
    #[serde(rename = "question.replied")]
    QuestionReplied {
        #[serde(rename = "sessionID")]
        session_id: String,
        #[serde(rename = "requestID")]
        request_id: String,
        /// What the log records for the question with that id; empty if it was declined or lapsed.
        answers: Vec<Vec<String>>,
    },
    #[serde(rename = "subagent.started")]
    SubagentStarted {
        #[serde(rename = "sessionID")]
        session_id: String,
        /// The child session.
        id: String,
        name: String,
    },
    #[serde(rename = "subagent.ended")]
    SubagentEnded {
        #[serde(rename = "sessionID")]
        session_id: String,
        id: String,
        name: String,
        state: CallStatus,
    },
    /// The cursor had expired or was ahead of the log. Fetch everything again; the stream goes on from `cursor`.
    #[serde(rename = "stream.reset")]
    StreamReset { cursor: u64 },
    /// Replaces all panes that the client has. It comes first, and again after `pane.unavailable`.
    #[serde(rename = "pane.snapshot")]
    PaneSnapshot { panes: Vec<Pane> },
    #[serde(rename = "pane.updated")]
    PaneUpdated { pane: Box<Pane> },
    #[serde(rename = "pane.removed")]
    PaneRemoved { id: String },
    /// The broker is down, so the client's panes are out of date.
    #[serde(rename = "pane.unavailable")]
    PaneUnavailable { reason: String },
    /// The live settings have changed. `GET /api/config` has them.
    #[serde(rename = "settings.updated")]
    SettingsUpdated {},
    /// Drop `drop` lines from the top, cut or pad to `length`, then set each changed line. The lines are
    /// the history and the screen, and each begins in the default style.
    #[serde(rename = "pane.screen")]
    PaneScreen { id: String, cols: u32, rows: u32, drop: usize, length: usize, changes: Vec<LineChange> },
}

#[derive(Serialize, ToSchema)]
pub struct SessionError {
    pub message: String,
}

#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct LineChange {
    pub index: usize,
    /// With SGR escapes.
    pub line: String,
}

impl Event {
    pub fn transient(payload: Payload) -> Self {
        let id = format!("evt_{}", random_hex::<6>());
        Self {
            id,
            sequence: 0,
            payload,
            source: "vmux",
            schema_version: SCHEMA_VERSION,
            timestamp: clock::now_millis(),
            subject: None,
        }
    }
}

impl From<Event> for sse::Event {
    fn from(event: Event) -> Self {
        let json = serde_json::json!(event);
        let record = if event.sequence == 0 { Self::default() } else { Self::default().id(event.sequence.to_string()) };
        record.event(json["type"].as_str().unwrap_or_default()).data(json.to_string())
    }
}
