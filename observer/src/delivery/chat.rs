//! Sending a message to an idle session.

use tonic::{Request, Status};
use vmux_proto::{AgentRuntime, ChatMessage, ChatRequest, Kind, MessageStatus, PaneStatus, SayRequest, Utterance};

use super::{Caller, address, check_binding_revision, explain, locate, was_refused};
use crate::{Observer, project::Agent, store::conflict};

pub fn utterance(agent: &Agent, text: String) -> Utterance {
    let kind = if agent.runtime == AgentRuntime::Codex { Kind::Codex } else { Kind::ClaudeCode };
    Utterance { kind: kind.into(), text }
}

/// Has the broker type a message that is stored as `submitting`, and stores how that went.
pub async fn type_message(
    observer: &Observer,
    message: &ChatMessage,
    request: Request<SayRequest>,
) -> Result<(ChatMessage, Option<Status>), Status> {
    let failure = observer.link.broker().say(request).await.err();
    let status = match &failure {
        None => MessageStatus::Sent,
        Some(failure) if was_refused(failure) => MessageStatus::Failed,
        Some(_) => MessageStatus::Unknown,
    };
    let message =
        observer.store()?.write(|tx| tx.set_message_status(&message.agent_id, message.client_message_id(), status))?;
    Ok((message, failure))
}

pub async fn send(observer: &Observer, caller: Caller, request: ChatRequest) -> Result<ChatMessage, Status> {
    let (store, grant) = (observer.store()?, Some(caller.grant));
    let ChatRequest { agent_id, text, client_message_id, expected_binding_revision } = request;
    let _lane = observer.lanes.enter(&agent_id).await;
    let agent = store.read(|db| db.visible_agent(&grant, &agent_id))?;
    // One that failed typed nothing, so its id may be tried again.
    let earlier = store.read(|db| db.outgoing(&agent_id, &client_message_id))?;
    if let Some(earlier) = earlier.as_ref().filter(|earlier| earlier.status() != MessageStatus::Failed) {
        return Ok(earlier.clone());
    }
    let text = earlier.map_or(text, |earlier| earlier.content);
    let utterance = utterance(&agent, text.clone());
    observer.link.broker().vet(utterance.clone()).await?;

    let (view, agent) = (observer.link.current(), store.read(|db| db.agent(&agent_id))?);
    check_binding_revision(&agent, expected_binding_revision)?;
    let (pane, process) = locate(&view, &agent)?;
    let problem = match pane.status() {
        PaneStatus::NeedsInput => Some("the agent shows a dialog"),
        PaneStatus::Working => Some("the agent is working"),
        _ if pane.draft.is_some() => Some("there is a draft in the agent's composer"),
        _ => (!process.composer_ready).then_some("the agent's composer is not ready"),
    };
    if let Some(problem) = problem {
        return Err(conflict(problem, &agent.session()));
    }
    let say = SayRequest {
        to: Some(address(&agent, pane, process)),
        utterance: Some(utterance),
        idle_only: true,
        principal: None,
    };
    let message = store.write(|tx| tx.submit(&agent_id, &client_message_id, &text))?;
    match type_message(observer, &message, caller.token.request(say)).await? {
        (message, Some(refusal)) if message.status() == MessageStatus::Failed => Err(explain(refusal, &agent)),
        (message, _) if message.status() == MessageStatus::Unknown => {
            Err(conflict("the message may or may not have been typed", &message))
        }
        (message, _) => Ok(message),
    }
}
