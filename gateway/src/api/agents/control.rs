//! Acting on a session: chat, replies to decisions, and binding by hand.

use axum::{Json, extract::Path, http::StatusCode};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;
use vmux_proto::{
    AgentSession, BindRequest, ChatMessage, ChatRequest, Decision, DecisionReply, MAX_PANE_ID_CHARS, Scope,
};

use super::{MAX_ID_CHARS, Workspace, json, sized};
use crate::{
    error::ApiError,
    extract::{Body, Params, within},
    routes::Routes,
};

const MAX_TEXT_CHARS: usize = 8000;

pub fn routes() -> Routes {
    Routes::new()
        .add(Scope::Prompt, routes!(send_agent_message))
        .add(Scope::Answer, routes!(reply_to_decision))
        .add(Scope::Prompt, routes!(bind_agent))
        .add(Scope::Prompt, routes!(unbind_agent))
}

fn revision(value: i64, location: &[&str]) -> Result<u64, ApiError> {
    within(value, 0..=i64::MAX, location).map(i64::unsigned_abs)
}

#[derive(Deserialize, ToSchema)]
struct ChatBody {
    #[schema(min_length = 1, max_length = 8000)]
    text: String,
    /// Repeating one returns the stored message, and sends nothing.
    #[schema(min_length = 1, max_length = 160)]
    client_message_id: String,
    #[schema(minimum = 0)]
    expected_binding_revision: i64,
}

#[derive(Serialize, ToSchema)]
struct ChatAccepted {
    message: ChatMessage,
}

/// Sends a message to a confirmed session that is idle.
#[utoipa::path(post, path = "/api/agents/{id}/messages", params(("id" = String, Path)), request_body = ChatBody,
    responses((status = 202, body = ChatAccepted)))]
async fn send_agent_message(
    mut workspace: Workspace,
    Path(agent_id): Path<String>,
    Body(ChatBody { text, client_message_id, expected_binding_revision }): Body<ChatBody>,
) -> Result<(StatusCode, Json<ChatAccepted>), ApiError> {
    sized(&text, 1..=MAX_TEXT_CHARS, &["body", "text"])?;
    sized(&client_message_id, 1..=MAX_ID_CHARS, &["body", "client_message_id"])?;
    let expected_binding_revision = revision(expected_binding_revision, &["body", "expected_binding_revision"])?;
    let request = ChatRequest { agent_id, text: text.trim().into(), client_message_id, expected_binding_revision };
    let message = workspace.sessions.send_chat(workspace.caller.request(request)).await?.into_inner();
    Ok((StatusCode::ACCEPTED, Json(ChatAccepted { message })))
}

#[derive(Deserialize, ToSchema)]
struct DecisionReplyBody {
    #[schema(min_length = 1, max_length = 160)]
    option_id: String,
    /// Must be empty. `/v2` takes free text.
    #[schema(max_length = 8000)]
    custom_text: Option<String>,
    #[schema(min_length = 1, max_length = 160)]
    idempotency_key: String,
    #[schema(minimum = 0)]
    expected_revision: i64,
    #[schema(minimum = 0)]
    expected_binding_revision: i64,
    #[schema(min_length = 1, max_length = 160)]
    prompt_fingerprint: String,
}

#[derive(Serialize, ToSchema)]
struct DecisionAccepted {
    decision: Decision,
}

/// Chooses one option, if the agent still shows that question.
#[utoipa::path(post, path = "/api/decisions/{id}/reply", params(("id" = String, Path)), request_body = DecisionReplyBody,
    responses((status = 202, body = DecisionAccepted)))]
async fn reply_to_decision(
    mut workspace: Workspace,
    Path(decision_id): Path<String>,
    Body(body): Body<DecisionReplyBody>,
) -> Result<(StatusCode, Json<DecisionAccepted>), ApiError> {
    let DecisionReplyBody { option_id, idempotency_key, prompt_fingerprint, .. } = body;
    for (name, id) in
        [("option_id", &option_id), ("idempotency_key", &idempotency_key), ("prompt_fingerprint", &prompt_fingerprint)]
    {
        sized(id, 1..=MAX_ID_CHARS, &["body", name])?;
    }
    let custom_text = body.custom_text.unwrap_or_default();
    sized(&custom_text, 0..=MAX_TEXT_CHARS, &["body", "custom_text"])?;
    let request = DecisionReply {
        decision_id,
        option_id,
        custom_text,
        idempotency_key,
        expected_revision: revision(body.expected_revision, &["body", "expected_revision"])?,
        expected_binding_revision: revision(body.expected_binding_revision, &["body", "expected_binding_revision"])?,
        prompt_fingerprint,
    };
    let decision = workspace.sessions.reply_to_decision(workspace.caller.request(request)).await?.into_inner();
    workspace.caller.about_session(&decision.agent_id);
    Ok((StatusCode::ACCEPTED, Json(DecisionAccepted { decision })))
}

#[derive(Deserialize, ToSchema)]
struct BindBody {
    #[schema(min_length = 1, max_length = 64)]
    pane_id: String,
    #[schema(minimum = 0)]
    expected_binding_revision: i64,
}

/// Says which pane runs a session.
#[utoipa::path(put, path = "/api/agents/{id}/binding", params(("id" = String, Path)), request_body = BindBody,
    responses((status = 200, body = AgentSession)))]
async fn bind_agent(
    mut workspace: Workspace,
    Path(agent_id): Path<String>,
    Body(BindBody { pane_id, expected_binding_revision }): Body<BindBody>,
) -> Result<Json<AgentSession>, ApiError> {
    sized(&pane_id, 1..=MAX_PANE_ID_CHARS, &["body", "pane_id"])?;
    let expected_binding_revision = revision(expected_binding_revision, &["body", "expected_binding_revision"])?;
    let request = workspace.caller.request(BindRequest { agent_id, pane_id, expected_binding_revision });
    json(workspace.sessions.bind(request).await)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Unbinding {
    #[param(minimum = 0)]
    expected_binding_revision: i64,
}

/// Takes a session off its pane, until the evidence is next weighed.
#[utoipa::path(delete, path = "/api/agents/{id}/binding", params(("id" = String, Path), Unbinding),
    responses((status = 200, body = AgentSession)))]
async fn unbind_agent(
    mut workspace: Workspace,
    Path(agent_id): Path<String>,
    Params(query): Params<Unbinding>,
) -> Result<Json<AgentSession>, ApiError> {
    let expected_binding_revision = revision(query.expected_binding_revision, &["query", "expected_binding_revision"])?;
    let request = workspace.caller.request(BindRequest { agent_id, pane_id: String::new(), expected_binding_revision });
    json(workspace.sessions.unbind(request).await)
}
