//! `/v2/sessions`: listing, reading, starting and closing agent sessions.

mod interactions;
mod prompts;
pub mod shapes;

use axum::{
    Json,
    extract::{Path, State},
    http::StatusCode,
};
use serde::{Deserialize, Serialize};
use shapes::{CHILD_SEPARATOR, Session, SessionMessage};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;
use vmux_proto::{
    AdoptRequest, CloseAgentRequest, Grant, ItemQuery, MessageQuery, PageQuery, Scope, SessionState, StartAgentRequest,
    TaskStatus,
};

use super::{Page, PageCursor};
use crate::{
    api::agents::{MAX_ID_CHARS, MESSAGE_PAGE, PAGE, Paging, Workspace, read, sized},
    api::create,
    app::App,
    error::ApiError,
    extract::{OptionalBody, Params},
    routes::Routes,
};

const MAX_TITLE_CHARS: usize = 200;
/// Begins a cursor that leads to the previous page.
const BACKWARD: char = '~';

pub fn routes() -> Routes {
    Routes::new()
        .add(Scope::Read, routes!(list_sessions))
        .add(Scope::Create, routes!(create_session))
        .add(Scope::Read, routes!(get_session))
        .add(Scope::Create, routes!(delete_session))
        .add(Scope::Read, routes!(list_session_messages))
        .add(Scope::Read, routes!(list_session_children))
        .add(Scope::Read, routes!(list_session_todos))
        .merge(prompts::routes())
        .merge(interactions::routes())
}

impl Workspace {
    /// A session, which must be within the caller's directories.
    pub async fn session(&mut self, id: &str) -> Result<SessionState, ApiError> {
        let anywhere = ItemQuery { grant: Some(Grant::default()), id: id.into() };
        let state = self.sessions.get_state(read(anywhere)).await?.into_inner();
        if !state.session.as_ref().is_some_and(|session| self.caller.grant.covers(&session.cwd)) {
            let refusal = ApiError::forbidden("the session is outside this token's directories");
            return Err(refusal.with_code("auth.session_forbidden"));
        }
        Ok(state)
    }

    async fn children(&mut self, id: &str) -> Result<Vec<Session>, ApiError> {
        let mut state = self.session(id).await?;
        let (children, parent) = (std::mem::take(&mut state.children), Session::from(state));
        Ok(children.into_iter().map(|child| parent.child(child)).collect())
    }

    /// The child session that the id names; `None` if it is not a child's id.
    async fn child(&mut self, id: &str) -> Result<Option<Session>, ApiError> {
        let Some((parent, _)) = id.split_once(CHILD_SEPARATOR) else { return Ok(None) };
        let child = self.children(parent).await?.into_iter().find(|child| child.id == id);
        child.map(Some).ok_or_else(|| ApiError::not_found("agent not found"))
    }
}

/// The query for a page, whose cursor may lead either way.
fn either_way(mut query: PageQuery) -> PageQuery {
    query.cursor.take_if(|cursor| cursor.is_empty());
    if let Some(cursor) = query.cursor.as_deref().and_then(|cursor| cursor.strip_prefix(BACKWARD)).map(String::from) {
        (query.cursor, query.backward) = (Some(cursor), true);
    }
    query
}

/// `onward` leads further in the query's direction, and the query's own cursor leads back.
fn page<T>(items: impl IntoIterator<Item = T>, query: PageQuery, onward: Option<String>) -> Json<Page<T>> {
    let (previous, next) = if query.backward { (onward, query.cursor) } else { (query.cursor, onward) };
    let previous = previous.map(|cursor| format!("{BACKWARD}{cursor}"));
    Json(Page { items: items.into_iter().collect(), cursor: PageCursor { previous, next } })
}

fn whole<T>(items: impl IntoIterator<Item = T>) -> Json<Page<T>> {
    Json(items.into_iter().collect())
}

/// Sessions, most recently updated first.
#[utoipa::path(get, path = "/v2/sessions", params(Paging), responses((status = 200, body = Page<Session>)))]
async fn list_sessions(
    mut workspace: Workspace,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<Session>>, ApiError> {
    let query = either_way(workspace.page(None, paging, PAGE)?);
    let listed = workspace.sessions.list_states(read(query.clone())).await?.into_inner();
    Ok(page(listed.states.into_iter().map(Session::from), query, listed.next_cursor))
}

/// One session.
#[utoipa::path(get, path = "/v2/sessions/{id}", params(("id" = String, Path)), responses((status = 200, body = Session)))]
async fn get_session(mut workspace: Workspace, Path(id): Path<String>) -> Result<Json<Session>, ApiError> {
    Ok(Json(match workspace.child(&id).await? {
        Some(child) => child,
        None => workspace.session(&id).await?.into(),
    }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Place {
    /// An absolute path within the creation roots.
    directory: String,
}

#[derive(Default, Deserialize, ToSchema)]
struct NewSession {
    #[schema(max_length = 200)]
    title: Option<String>,
    /// `claude` or `codex`. The default is the first that is installed.
    agent: Option<String>,
    /// Makes a retry harmless: while the session's pane lives, the same request gives the same session.
    #[serde(rename = "requestId")]
    #[schema(min_length = 1, max_length = 160)]
    request_id: Option<String>,
}

/// Starts an agent in a new pane, and returns once it has come up.
#[utoipa::path(post, path = "/v2/sessions", params(Place), request_body = Option<NewSession>,
    responses((status = 200, body = Session)))]
async fn create_session(
    State(app): State<App>,
    mut workspace: Workspace,
    Params(Place { directory }): Params<Place>,
    OptionalBody(NewSession { title, agent, request_id }): OptionalBody<NewSession>,
) -> Result<Json<Session>, ApiError> {
    sized(title.as_deref().unwrap_or_default(), 0..=MAX_TITLE_CHARS, &["body", "title"])?;
    if let Some(id) = &request_id {
        sized(id, 1..=MAX_ID_CHARS, &["body", "requestId"])?;
    }
    if agent.as_deref().is_some_and(|agent| !["claude", "codex"].contains(&agent)) {
        return Err(ApiError::bad_request("agent must be claude or codex; /api/tmux/create starts other runtimes"));
    }
    // Without the observer the agent would start, and have no session.
    workspace.sessions.list_states(read(Default::default())).await?;
    let (caller, mut creation) = (workspace.caller, create::client(&app)?);
    let start = StartAgentRequest { directory, agent, title: title.clone(), request_id };
    let started = creation.start_agent(caller.request(start)).await?.into_inner();
    match workspace.sessions.adopt(caller.request(AdoptRequest { pane_id: started.pane_id, title })).await {
        Ok(state) => {
            let session = Session::from(state.into_inner());
            caller.about_session(&session.id);
            Ok(Json(session))
        }
        Err(error) if started.repeated => Err(error.into()),
        Err(error) => {
            // The caller has no id to close it by. If this fails too, the pane has already gone.
            let _ = creation.close_agent(caller.request(CloseAgentRequest { incarnation: started.incarnation })).await;
            Err(error.into())
        }
    }
}

/// Closes the pane of a session that was started through the API. The session's history stays.
#[utoipa::path(delete, path = "/v2/sessions/{id}", params(("id" = String, Path)), responses((status = 204)))]
async fn delete_session(
    State(app): State<App>,
    mut workspace: Workspace,
    Path(id): Path<String>,
) -> Result<StatusCode, ApiError> {
    let mut creation = create::client(&app)?;
    let incarnation = workspace.session(&id).await?.incarnation;
    let incarnation = incarnation.ok_or_else(|| ApiError::new(StatusCode::CONFLICT, "no pane runs this session"))?;
    let request = workspace.caller.request(CloseAgentRequest { incarnation });
    match creation.close_agent(request).await.map_err(ApiError::from) {
        Err(error) if error.status == StatusCode::FORBIDDEN => Err(error.with_code("auth.session_forbidden")),
        closed => closed.map(|_| StatusCode::NO_CONTENT),
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Ordering {
    /// `desc`, the default, starts from the newest.
    #[param(inline)]
    order: Option<Order>,
}

#[derive(Deserialize, PartialEq, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Order {
    Asc,
    Desc,
}

/// A session's visible messages. A child session has none.
#[utoipa::path(get, path = "/v2/sessions/{id}/messages", params(("id" = String, Path), Paging, Ordering),
    responses((status = 200, body = Page<SessionMessage>)))]
async fn list_session_messages(
    mut workspace: Workspace,
    Path(id): Path<String>,
    Params(paging): Params<Paging>,
    Params(Ordering { order }): Params<Ordering>,
) -> Result<Json<Page<SessionMessage>>, ApiError> {
    if workspace.child(&id).await?.is_some() {
        return Ok(whole([]));
    }
    workspace.session(&id).await?;
    let oldest_first = order == Some(Order::Asc);
    let asked = either_way(workspace.page(Some(id), paging, MESSAGE_PAGE)?);
    let query = MessageQuery { page: Some(asked.clone()), filters: None, oldest_first };
    let mut listed = workspace.agents.list_messages(read(query)).await?.into_inner();
    if !oldest_first {
        listed.messages.reverse();
    }
    let messages = listed.messages.into_iter().map(|it| SessionMessage { info: (&it).into(), parts: vec![it.into()] });
    Ok(page(messages, asked, listed.next_cursor))
}

/// A session's subagents.
#[utoipa::path(get, path = "/v2/sessions/{id}/children", params(("id" = String, Path)), responses((status = 200, body = Page<Session>)))]
async fn list_session_children(
    mut workspace: Workspace,
    Path(id): Path<String>,
) -> Result<Json<Page<Session>>, ApiError> {
    let is_child = workspace.child(&id).await?.is_some();
    Ok(whole(if is_child { Vec::new() } else { workspace.children(&id).await? }))
}

#[derive(Serialize, ToSchema)]
struct Todo {
    id: String,
    content: String,
    status: TaskStatus,
}

/// The agent's own task list, if it keeps one.
#[utoipa::path(get, path = "/v2/sessions/{id}/todos", params(("id" = String, Path)), responses((status = 200, body = Page<Todo>)))]
async fn list_session_todos(mut workspace: Workspace, Path(id): Path<String>) -> Result<Json<Page<Todo>>, ApiError> {
    if workspace.child(&id).await?.is_some() {
        return Ok(whole([]));
    }
    let context = workspace.session(&id).await?.session.and_then(|session| session.context).unwrap_or_default();
    Ok(whole(context.tasks.into_iter().map(|task| Todo { status: task.status(), id: task.id, content: task.title })))
}
