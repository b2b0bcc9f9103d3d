//! Prompting a session: the queue, abort and wait.

use axum::{
    Json,
    extract::{Path, State},
    http::StatusCode,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;
use vmux_proto::{
    AbortRequest, DropRequest, DropResult, EnqueueRequest, PromptDelivery, PromptQueue, Scope, WaitOutcome,
    WaitRequest, name_of,
};
use vmux_shared::ids::random_hex;

use super::shapes::SessionStatus;
use crate::{
    api::agents::{MAX_ID_CHARS, Workspace, json, sized},
    app::App,
    error::ApiError,
    extract::{Body, Params, within},
    routes::Routes,
    uploads,
};

const MAX_WAIT_SECONDS: f64 = 3600.0;

pub fn routes() -> Routes {
    Routes::new()
        .add(Scope::Prompt, routes!(prompt_session))
        .add(Scope::Read, routes!(get_queue))
        .add(Scope::Prompt, routes!(clear_queue))
        .add(Scope::Prompt, routes!(pop_queue))
        .add(Scope::Prompt, routes!(abort_session))
        .add(Scope::Read, routes!(wait_for_session))
}

/// Give either `prompt` or `parts`.
#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct PromptBody {
    prompt: Option<String>,
    parts: Option<Vec<PromptPart>>,
    /// Repeating one with the same content does nothing.
    #[serde(alias = "messageID")]
    #[schema(min_length = 1, max_length = 160)]
    message_id: Option<String>,
    delivery: Option<PromptDelivery>,
    /// Refused: a running CLI's model cannot be set for one prompt.
    #[schema(value_type = Option<Value>)]
    model: Option<Value>,
    /// Refused unless it is the session's own.
    agent: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "lowercase")]
enum PromptPart {
    Text {
        text: String,
    },
    /// `id` is from `POST /api/images`.
    Image {
        id: String,
    },
}

impl PromptPart {
    /// The broker attaches an upload whose path it finds in the text.
    fn into_text(self, app: &App) -> Result<String, ApiError> {
        match self {
            Self::Text { text } => Ok(text),
            Self::Image { id } => uploads::find(&app.instance.paths.uploads(), &id)
                .and_then(|path| Some(shlex::try_quote(path.to_str()?).ok()?.into_owned()))
                .ok_or_else(|| ApiError::bad_request("no such image; it may have expired")),
        }
    }
}

/// Stores a prompt, which is typed once the session is ready for it.
#[utoipa::path(post, path = "/v2/sessions/{id}/prompt", params(("id" = String, Path)), request_body = PromptBody,
    responses((status = 204)))]
async fn prompt_session(
    State(app): State<App>,
    mut workspace: Workspace,
    Path(agent_id): Path<String>,
    Body(body): Body<PromptBody>,
) -> Result<StatusCode, ApiError> {
    let runtime = workspace.session(&agent_id).await?.session.unwrap_or_default().runtime();
    if body.model.is_some() || body.agent.is_some_and(|agent| agent != name_of(runtime)) {
        return Err(ApiError::bad_request("a running session's model or agent cannot be overridden"));
    }
    let message_id = body.message_id.unwrap_or_else(|| format!("msg_{}", random_hex::<12>()));
    sized(&message_id, 1..=MAX_ID_CHARS, &["body", "messageId"])?;
    let parts = match (body.prompt, body.parts) {
        (Some(text), None) => vec![PromptPart::Text { text }],
        (None, Some(parts)) => parts,
        _ => return Err(ApiError::bad_request("give either prompt or parts")),
    };
    let texts = parts.into_iter().map(|part| part.into_text(&app)).collect::<Result<Vec<_>, _>>()?;
    let delivery = body.delivery.unwrap_or_default().into();
    let request = EnqueueRequest { agent_id, message_id, text: texts.join("\n"), delivery };
    workspace.sessions.enqueue(workspace.caller.request(request)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The prompts that have not been delivered, and why the next one waits.
#[utoipa::path(get, path = "/v2/sessions/{id}/queue", params(("id" = String, Path)), responses((status = 200, body = PromptQueue)))]
async fn get_queue(mut workspace: Workspace, Path(id): Path<String>) -> Result<Json<PromptQueue>, ApiError> {
    workspace.session(&id).await?;
    let query = workspace.item(id);
    json(workspace.sessions.get_queue(query).await)
}

async fn drop_prompts(mut workspace: Workspace, request: DropRequest) -> Result<Json<DropResult>, ApiError> {
    workspace.session(&request.agent_id).await?;
    json(workspace.sessions.drop_prompts(workspace.caller.request(request)).await)
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
struct Selection {
    /// Only the prompt with this id.
    #[serde(alias = "messageID")]
    message_id: Option<String>,
}

/// Drops every prompt that is not being typed, or one of them.
#[utoipa::path(delete, path = "/v2/sessions/{id}/queue", params(("id" = String, Path), Selection), responses((status = 200, body = DropResult)))]
async fn clear_queue(
    workspace: Workspace,
    Path(agent_id): Path<String>,
    Params(Selection { message_id }): Params<Selection>,
) -> Result<Json<DropResult>, ApiError> {
    drop_prompts(workspace, DropRequest { agent_id, message_id, next_only: false }).await
}

/// Drops the prompt that has waited longest.
#[utoipa::path(post, path = "/v2/sessions/{id}/queue/pop", params(("id" = String, Path)), responses((status = 200, body = DropResult)))]
async fn pop_queue(workspace: Workspace, Path(id): Path<String>) -> Result<Json<DropResult>, ApiError> {
    drop_prompts(workspace, DropRequest { agent_id: id, message_id: None, next_only: true }).await
}

/// Interrupts the running turn, if there is one. Queued prompts stay.
#[utoipa::path(post, path = "/v2/sessions/{id}/abort", params(("id" = String, Path)), responses((status = 204)))]
async fn abort_session(mut workspace: Workspace, Path(agent_id): Path<String>) -> Result<StatusCode, ApiError> {
    workspace.session(&agent_id).await?;
    workspace.sessions.abort(workspace.caller.request(AbortRequest { agent_id })).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Patience {
    /// Seconds; an hour by default.
    #[param(minimum = 0, maximum = 3600)]
    timeout: Option<f64>,
}

#[derive(Serialize, ToSchema)]
struct Waited {
    #[serde(rename = "sessionID")]
    session_id: String,
    outcome: WaitOutcome,
    status: SessionStatus,
}

/// Returns when the session has worked off its queue, needs a person, has failed or has gone.
#[utoipa::path(post, path = "/v2/sessions/{id}/wait", params(("id" = String, Path), Patience), responses((status = 200, body = Waited)))]
async fn wait_for_session(
    State(app): State<App>,
    mut workspace: Workspace,
    Path(id): Path<String>,
    Params(Patience { timeout }): Params<Patience>,
) -> Result<Json<Waited>, ApiError> {
    let seconds = timeout.map_or(MAX_WAIT_SECONDS, |seconds| if seconds.is_nan() { f64::INFINITY } else { seconds });
    let seconds = within(seconds, 0.0..=MAX_WAIT_SECONDS, &["query", "timeout"])?;
    workspace.session(&id).await?;
    let request = WaitRequest { session: Some(workspace.item(id.clone()).into_inner()), seconds };
    let result = tokio::select! {
        result = workspace.sessions.wait(request) => result?.into_inner(),
        () = workspace.caller.revoked(&app) => return Err(ApiError::new(StatusCode::UNAUTHORIZED, "the token was revoked")),
    };
    Ok(Json(Waited { session_id: id, outcome: result.outcome(), status: result.activity().into() }))
}
