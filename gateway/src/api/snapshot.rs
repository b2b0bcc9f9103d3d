//! The full state, as `/api/state` and `/ws` send it. It is mostly scrollback that has not changed, so
//! each pane is encoded once, and the snapshot is put together from them as it is sent.

use std::{convert::Infallible, time::Duration};

use axum::{body::Body, extract::State, http::header, response::IntoResponse};
use futures_util::stream;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;
use vmux_proto::{Grant, Pane, Scope};

use crate::{
    app::App,
    auth::Caller,
    error::ApiError,
    extract::Params,
    mirror::{Board, Mirrored},
    routes::Routes,
};

/// A part ends with the first pane that takes it past this.
const PART_BYTES: usize = 96 << 10;

pub fn routes() -> Routes {
    Routes::new().add(Scope::Read, routes!(state))
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "the schema of what `parts` writes")]
struct Snapshot {
    /// Always `state`.
    r#type: String,
    panes: Vec<PaneState>,
}

#[derive(ToSchema, serde::Serialize)]
struct PaneState {
    #[serde(flatten)]
    pane: Pane,
    /// The text changed within the last `poll_interval`.
    changed: bool,
    /// The screen and up to `capture_lines` of history, with wrapped rows joined.
    lines: Vec<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Filter {
    /// Only the pane with this id.
    id: Option<String>,
}

/// Every listed pane, with its text.
#[utoipa::path(get, path = "/api/state", params(Filter), responses((status = 200, body = Snapshot)))]
async fn state(
    State(app): State<App>,
    caller: Caller,
    Params(filter): Params<Filter>,
) -> Result<impl IntoResponse, ApiError> {
    let body = stream::iter(parts(&*app.live_board()?, &caller.grant, filter.id.as_deref()).map(Ok::<_, Infallible>));
    Ok(([(header::CONTENT_TYPE, "application/json")], Body::from_stream(body)))
}

/// The snapshot's JSON in parts, so that no client costs a copy of the whole.
pub fn parts(board: &Board, grant: &Grant, only: Option<&str>) -> impl Iterator<Item = String> + use<> {
    let pass = Duration::from_secs_f64(board.settings.poll_interval);
    let changed = |mirrored: &Mirrored| mirrored.pane.updated > 0.0 && mirrored.text_changed.elapsed() < pass;
    let wanted = board.visible(grant).filter(|mirrored| only.is_none_or(|id| id == mirrored.pane.id));
    let panes: Vec<_> = wanted.map(|mirrored| (mirrored.clone(), changed(mirrored))).collect();
    let (mut panes, mut opening) = (panes.into_iter(), Some(r#"{"type":"state","panes":["#));
    std::iter::from_fn(move || {
        let mut json = String::with_capacity(PART_BYTES + PART_BYTES / 4);
        json += opening?;
        while json.len() < PART_BYTES
            && let Some((mirrored, changed)) = panes.next()
        {
            json += mirrored.json().strip_suffix('}').unwrap_or_default();
            json += if changed { r#","changed":true,"lines":["# } else { r#","changed":false,"lines":["# };
            json.extend(mirrored.lines_json());
            close(&mut json, "]},");
        }
        opening = (panes.len() > 0).then_some("");
        if opening.is_none() {
            close(&mut json, "]}");
        }
        Some(json)
    })
}

fn close(json: &mut String, ending: &str) {
    if json.ends_with(',') {
        json.pop();
    }
    *json += ending;
}
