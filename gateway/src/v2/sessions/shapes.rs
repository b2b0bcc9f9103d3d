//! Sessions, messages and questions as `/v2` shows them. Times are epoch milliseconds.

use serde::Serialize;
use utoipa::ToSchema;
use vmux_proto::{
    Activity, AgentLifecycle, AgentRuntime, Association, CallState, ChatMessage, ChildSession, Decision, DecisionKind,
    MessageRole, MessageStatus, SessionState,
};
use vmux_shared::clock::millis;

/// Joins a session's id and its subagent's into the child session's id.
pub const CHILD_SEPARATOR: char = '.';

#[derive(Clone, Serialize, ToSchema)]
pub struct Session {
    pub id: String,
    title: String,
    pub directory: String,
    agent: AgentRuntime,
    /// Set for a subagent.
    #[serde(rename = "parentID")]
    #[schema(required)]
    parent_id: Option<String>,
    /// The runtime's own id, once it has one.
    #[serde(rename = "nativeID")]
    #[schema(required)]
    native_id: Option<String>,
    status: SessionStatus,
    lifecycle: AgentLifecycle,
    association: Association,
    #[serde(rename = "paneID")]
    #[schema(required)]
    pane_id: Option<String>,
    /// Why the last turn failed.
    #[schema(required)]
    error: Option<String>,
    time: Times,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct Times {
    created: u64,
    updated: u64,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct SessionStatus {
    r#type: StatusType,
}

#[derive(Clone, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum StatusType {
    Idle,
    Busy,
    Retry,
    Waiting,
}

impl From<Activity> for SessionStatus {
    fn from(activity: Activity) -> Self {
        let r#type = match activity {
            Activity::Idle => StatusType::Idle,
            Activity::Busy => StatusType::Busy,
            Activity::Retry => StatusType::Retry,
            Activity::Waiting => StatusType::Waiting,
        };
        Self { r#type }
    }
}

impl From<SessionState> for Session {
    fn from(state: SessionState) -> Self {
        let status = state.activity().into();
        let session = state.session.unwrap_or_default();
        Self {
            agent: session.runtime(),
            lifecycle: session.lifecycle(),
            association: session.association(),
            id: session.id,
            title: session.title,
            directory: session.cwd,
            parent_id: None,
            native_id: Some(session.native_session_id).filter(|id| !id.is_empty()),
            status,
            pane_id: session.pane_id,
            error: session.context.and_then(|context| context.last_error),
            time: Times { created: millis(session.created_at), updated: millis(session.updated_at) },
        }
    }
}

pub fn child_id(parent: &str, subagent: &str) -> String {
    format!("{parent}{CHILD_SEPARATOR}{subagent}")
}

impl Session {
    pub fn child(&self, child: ChildSession) -> Self {
        let subagent = child.subagent.unwrap_or_default();
        let (lifecycle, activity) = match subagent.state() {
            CallState::Running if self.lifecycle == AgentLifecycle::Offline => (self.lifecycle, Activity::Idle),
            CallState::Running => (AgentLifecycle::Working, Activity::Busy),
            CallState::Completed => (AgentLifecycle::Completed, Activity::Idle),
            CallState::Error => (AgentLifecycle::Error, Activity::Idle),
        };
        Self {
            id: child_id(&self.id, &subagent.id),
            title: subagent.name,
            parent_id: Some(self.id.clone()),
            native_id: None,
            status: activity.into(),
            lifecycle,
            error: None,
            time: Times { created: millis(child.started_at), updated: millis(child.updated_at) },
            ..self.clone()
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct SessionMessage {
    pub info: MessageInfo,
    pub parts: Vec<Part>,
}

#[derive(Serialize, ToSchema)]
pub struct MessageInfo {
    id: String,
    #[serde(rename = "sessionID")]
    session_id: String,
    role: MessageRole,
    status: MessageStatus,
    /// The `messageId` of the prompt, if it came through vmux.
    #[serde(rename = "clientID")]
    #[schema(required)]
    client_id: Option<String>,
    time: Times,
}

impl From<&ChatMessage> for MessageInfo {
    fn from(message: &ChatMessage) -> Self {
        Self {
            id: message.id.clone(),
            session_id: message.agent_id.clone(),
            role: message.role(),
            status: message.status(),
            client_id: message.client_message_id.clone(),
            time: Times { created: millis(message.created_at), updated: millis(message.updated_at) },
        }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Part {
    Text {
        id: String,
        #[serde(rename = "sessionID")]
        session_id: String,
        #[serde(rename = "messageID")]
        message_id: String,
        role: MessageRole,
        text: String,
    },
    /// A tool's input and output are never reported.
    Tool {
        id: String,
        #[serde(rename = "sessionID")]
        session_id: String,
        #[serde(rename = "callID")]
        call_id: String,
        tool: String,
        state: ToolState,
    },
    /// The end of one model response.
    StepFinish {
        id: String,
        #[serde(rename = "sessionID")]
        session_id: String,
        model: String,
        tokens: StepTokens,
        /// US dollars; null for a model without a known price.
        #[schema(required)]
        cost: Option<f64>,
    },
}

pub fn part_id(message: &ChatMessage) -> String {
    format!("prt_{}", message.id)
}

impl From<ChatMessage> for Part {
    fn from(message: ChatMessage) -> Self {
        let (id, role) = (part_id(&message), message.role());
        Self::Text { id, role, session_id: message.agent_id, message_id: message.id, text: message.content }
    }
}

#[derive(Serialize, ToSchema)]
pub struct ToolState {
    pub status: CallStatus,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum CallStatus {
    Running,
    Completed,
    Error,
}

impl From<CallState> for CallStatus {
    fn from(state: CallState) -> Self {
        match state {
            CallState::Running => Self::Running,
            CallState::Completed => Self::Completed,
            CallState::Error => Self::Error,
        }
    }
}

/// `input` leaves out the cached tokens, and `output` the reasoning.
#[derive(Serialize, ToSchema)]
pub struct StepTokens {
    pub input: u64,
    pub output: u64,
    pub reasoning: u64,
    pub cache: CacheTokens,
}

#[derive(Serialize, ToSchema)]
pub struct CacheTokens {
    pub read: u64,
    pub write: u64,
}

/// The unanswered questions of one dialog.
#[derive(Serialize, ToSchema)]
pub struct QuestionRequest {
    /// The id of the first question's decision.
    id: String,
    #[serde(rename = "sessionID")]
    session_id: String,
    kind: DecisionKind,
    questions: Vec<Question>,
}

#[derive(Serialize, ToSchema)]
struct Question {
    question: String,
    header: String,
    options: Vec<QuestionOption>,
    /// It takes several answers.
    multiple: bool,
    /// It takes free text.
    custom: bool,
}

#[derive(Serialize, ToSchema)]
struct QuestionOption {
    label: String,
    description: String,
}

impl QuestionRequest {
    pub fn new(decisions: Vec<Decision>) -> Option<Self> {
        let first = decisions.first()?;
        let (id, session_id, kind) = (first.id.clone(), first.agent_id.clone(), first.kind());
        let question = |decision: Decision| Question {
            question: decision.description,
            header: decision.title,
            options: decision
                .options
                .into_iter()
                .map(|it| QuestionOption { label: it.label, description: it.description })
                .collect(),
            multiple: decision.multi_select,
            custom: kind == DecisionKind::Question,
        };
        Some(Self { id, session_id, kind, questions: decisions.into_iter().map(question).collect() })
    }
}
