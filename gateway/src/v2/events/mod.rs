//! `/v2/events`: server-sent events. Each source is read only as fast as the client reads, so a slow
//! client costs no memory and delays nobody.

mod durable;
mod event;
mod panes;
mod screen;

use std::{convert::Infallible, time::Duration};

use axum::{
    extract::State,
    http::HeaderMap,
    response::{
        IntoResponse, Sse,
        sse::{self, KeepAlive},
    },
};
pub use event::SCHEMA_VERSION;
use event::{Event, Payload};
use futures_util::{
    StreamExt,
    stream::{self, BoxStream},
};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;
use vmux_proto::{FollowRequest, Scope};

use crate::{api::agents::Workspace, app::App, auth::Caller, error::ApiError, extract::Params, routes::Routes};

const KEEP_ALIVE: Duration = Duration::from_secs(10);
const OBSERVER_TIME: Duration = Duration::from_millis(500);

pub fn routes() -> Routes {
    Routes::new().add(Scope::Read, routes!(subscribe))
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
struct Subscription {
    /// Replay what came after this sequence. It beats the `Last-Event-ID` header, and either beats `tail`.
    since: Option<u64>,
    /// Only new events. With no cursor at all, everything that is kept is replayed.
    #[serde(default)]
    tail: bool,
    /// Only the events of this session and its children.
    session_id: Option<String>,
    /// Also send `pane.snapshot`, then `pane.updated`, `pane.removed` and `settings.updated`.
    #[serde(default)]
    panes: bool,
    /// Also send `pane.screen` for the pane with this id.
    screen: Option<String>,
}

/// The event stream.
#[utoipa::path(get, path = "/v2/events", params(Subscription), responses((status = 200, content_type = "text/event-stream", body = Event)))]
async fn subscribe(
    State(app): State<App>,
    caller: Caller,
    headers: HeaderMap,
    Params(wanted): Params<Subscription>,
) -> Result<impl IntoResponse, ApiError> {
    let mut sources: Vec<BoxStream<'static, sse::Event>> =
        vec![stream::once(async { sse::Event::default().comment("") }).boxed()];
    let transient = |payload: Payload| Event::transient(payload).into();
    let has_panes = wanted.panes || wanted.screen.is_some();
    if wanted.panes {
        sources.push(panes::follow(&app, caller.grant.clone()).map(transient).boxed());
    }
    if let Some(id) = wanted.screen {
        sources.push(screen::follow(&app, &caller, id)?.map(transient).boxed());
    }
    if let Some(id) = &wanted.session_id {
        Workspace::new(&app, caller.clone())?.session(id).await?;
    }
    let after = wanted.since.map_or_else(|| last_event_id(&headers), |since| Ok(Some(since)))?;
    let after = after.or((!wanted.tail).then_some(0));
    let request = FollowRequest { grant: Some(caller.grant.clone()), after, agent_id: wanted.session_id };
    let mut follower = durable::Follower::new(app.clone(), request);
    // The headers tell a client that it can prompt without missing anything. Panes do not wait for the observer.
    if has_panes {
        let _ = tokio::time::timeout(OBSERVER_TIME, follower.advance()).await;
    } else {
        follower.advance().await?;
    }
    sources.push(follower.records().boxed());
    let connection = app.connections.register(caller, &headers);
    let ended = async move {
        tokio::select! {
            () = connection.kill.notified() => {}
            () = connection.caller.revoked(&app) => {}
        }
    };
    let records = stream::select_all(sources).chain(stream::pending()).take_until(ended).map(Ok::<_, Infallible>);
    // The header keeps nginx from holding events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(records).keep_alive(KeepAlive::new().interval(KEEP_ALIVE))))
}

fn last_event_id(headers: &HeaderMap) -> Result<Option<u64>, ApiError> {
    let Some(id) = headers.get("last-event-id").filter(|id| !id.is_empty()) else { return Ok(None) };
    let sequence = id.to_str().ok().and_then(|id| id.parse().ok());
    sequence.map(Some).ok_or_else(|| ApiError::bad_request("Last-Event-ID must be an event's sequence"))
}
