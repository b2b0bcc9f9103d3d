//! The observer's event log as `/v2` events: replay, then live, through any restart of the observer.

use std::time::Duration;

use axum::response::sse;
use futures_util::{Stream, StreamExt, stream};
use tonic::{Status, Streaming};
use vmux_proto::{
    Activity, CallState, DecisionStatus, EventBatch, FollowRequest, MessageRole, StoredEvent,
    events_client::EventsClient, stored_event::Change,
};
use vmux_shared::rpc;

use super::event::{Event, EventSubject, Payload, SessionError};
use crate::{
    app::App,
    v2::sessions::shapes::{CacheTokens, Part, QuestionRequest, StepTokens, ToolState, child_id, part_id},
};

const RETRY: Duration = Duration::from_millis(250);

pub struct Follower {
    app: App,
    request: FollowRequest,
    batches: Option<Streaming<EventBatch>>,
    /// Where the log ended when the client came. What follows is live.
    arrived_at: Option<u64>,
    ready: Vec<sse::Event>,
}

impl Follower {
    pub fn new(app: App, request: FollowRequest) -> Self {
        Self { app, request, batches: None, arrived_at: None, ready: Vec::new() }
    }

    /// Takes the next batch. After the first, nothing that happens can be missed.
    pub async fn advance(&mut self) -> Result<(), Status> {
        let mut batches = match self.batches.take() {
            Some(batches) => batches,
            None => {
                let mut log =
                    EventsClient::new(self.app.observer.clone()).max_decoding_message_size(rpc::MAX_MESSAGE_BYTES);
                log.follow(self.request.clone()).await?.into_inner()
            }
        };
        let batch = batches.message().await?.ok_or_else(|| Status::unavailable("the observer has stopped"))?;
        self.batches = Some(batches);
        if batch.reset {
            self.arrived_at = None;
            self.ready.push(Event::transient(Payload::StreamReset { cursor: batch.cursor }).into());
        }
        // A record with an id alone gives a client that is cut off before any event a place to resume from.
        if self.request.after.replace(batch.cursor).is_none() || batch.reset {
            self.ready.push(sse::Event::default().id(batch.cursor.to_string()));
        }
        let arrived_at = *self.arrived_at.get_or_insert(batch.head);
        for stored in batch.events {
            let delta = delta(&stored).filter(|_| stored.sequence > arrived_at);
            self.ready.extend(delta.into_iter().chain(durable(stored)).map(sse::Event::from));
        }
        Ok(())
    }

    pub fn records(self) -> impl Stream<Item = sse::Event> {
        let batches = stream::unfold(self, async |mut follower| {
            while follower.ready.is_empty() {
                if follower.advance().await.is_err() {
                    tokio::time::sleep(RETRY).await;
                }
            }
            Some((stream::iter(std::mem::take(&mut follower.ready)), follower))
        });
        batches.flatten()
    }
}

fn about(session_id: &str, payload: Payload) -> Event {
    Event { subject: Some(EventSubject { kind: "session", id: session_id.into() }), ..Event::transient(payload) }
}

/// The runtimes log a block of text only when it is complete, so one delta carries all of it.
fn delta(stored: &StoredEvent) -> Option<Event> {
    let Some(Change::TextPart(message)) = &stored.change else { return None };
    let payload = || Payload::PartDelta {
        session_id: stored.agent_id.clone(),
        message_id: message.id.clone(),
        part_id: part_id(message),
        field: "text",
        part_type: "text",
        delta: message.content.clone(),
    };
    (message.role() == MessageRole::Assistant).then(|| about(&stored.agent_id, payload()))
}

fn durable(StoredEvent { sequence, at, agent_id, change, .. }: StoredEvent) -> Option<Event> {
    let event = about(&agent_id, payload(agent_id.clone(), sequence, change?)?);
    Some(Event { id: format!("evt_{sequence}"), sequence, timestamp: vmux_shared::clock::millis(at), ..event })
}

/// `None` for what only `/ws/agents` reports.
fn payload(session_id: String, sequence: u64, change: Change) -> Option<Payload> {
    let part = |part| Payload::PartUpdated { session_id: session_id.clone(), part };
    Some(match change {
        Change::AgentCreated(_) => Payload::SessionCreated { session_id },
        Change::AgentUpdated(_) | Change::HistoryDeleted(_) => Payload::SessionUpdated { session_id },
        Change::AgentRemoved(_) => Payload::SessionDeleted { session_id },
        Change::Activity(activity) => {
            Payload::SessionStatus { session_id, status: Activity::try_from(activity).ok()?.into() }
        }
        Change::Error(message) => Payload::SessionError { session_id, error: SessionError { message } },
        Change::QueueUpdated(_) => Payload::QueueUpdated { session_id },
        Change::Message(message) => Payload::MessageUpdated { session_id, info: (&message).into() },
        Change::TextPart(message) => part(message.into()),
        Change::Tool(tool) => part(Part::Tool {
            id: format!("prt_{}", tool.call_id),
            session_id: session_id.clone(),
            state: ToolState { status: tool.state().into() },
            call_id: tool.call_id,
            tool: tool.name,
        }),
        Change::Step(step) => part(Part::StepFinish {
            id: format!("prt_{sequence}"),
            session_id: session_id.clone(),
            model: step.model,
            tokens: StepTokens {
                input: step.input,
                output: step.output,
                reasoning: step.reasoning,
                cache: CacheTokens { read: step.cache_read, write: step.cache_write },
            },
            cost: step.cost,
        }),
        Change::Subagent(subagent) => match (child_id(&session_id, &subagent.id), subagent.state(), subagent.name) {
            (id, CallState::Running, name) => Payload::SubagentStarted { session_id, id, name },
            (id, state, name) => Payload::SubagentEnded { session_id, id, name, state: state.into() },
        },
        Change::Decision(change) => match change.decision? {
            decision if decision.status() == DecisionStatus::Resolved => {
                Payload::QuestionReplied { session_id, request_id: decision.id, answers: vec![change.answer] }
            }
            decision if change.asked => {
                Payload::QuestionAsked(QuestionRequest::new([decision].into_iter().chain(change.following).collect())?)
            }
            _ => return None,
        },
        Change::Permission(permission) => match permission.reply {
            None => Payload::PermissionAsked { session_id, id: permission.id, pane_id: permission.pane_id },
            Some(reply) => Payload::PermissionReplied { session_id, request_id: permission.id, reply },
        },
        Change::ReviewUpdated(_) | Change::ReviewSettingsUpdated(_) | Change::ReviewDue(_) => return None,
    })
}
