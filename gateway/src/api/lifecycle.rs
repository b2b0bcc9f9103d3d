//! Why a pane is in its state, and acknowledging that it is done.

use axum::{Json, extract::State, http::StatusCode};
use serde::Deserialize;
use tonic::Code;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;
use vmux_proto::{AcknowledgeRequest, HISTORY_LIMIT, LifecycleReport, LifecycleRequest, Scope};

use crate::{
    app::App,
    auth::Caller,
    error::ApiError,
    extract::{Body, Params, within},
    routes::Routes,
};

pub fn routes() -> Routes {
    Routes::new().add(Scope::Read, routes!(get_lifecycle)).add(Scope::Answer, routes!(acknowledge_lifecycle))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Query {
    id: String,
    /// Transitions to return.
    #[param(minimum = 1, maximum = 32)]
    limit: Option<i64>,
}

/// A pane's lifecycle, with its evidence and latest transitions.
#[utoipa::path(get, path = "/api/panes/lifecycle", params(Query), responses((status = 200, body = LifecycleReport)))]
async fn get_lifecycle(
    State(app): State<App>,
    caller: Caller,
    Params(Query { id, limit }): Params<Query>,
) -> Result<Json<LifecycleReport>, ApiError> {
    let most = HISTORY_LIMIT as i64;
    let limit = within(limit.unwrap_or(most), 1..=most, &["query", "limit"])? as u32;
    Ok(Json(app.live_panes()?.get_lifecycle(caller.request(LifecycleRequest { id, limit })).await?.into_inner()))
}

#[derive(Deserialize, ToSchema)]
struct AcknowledgeBody {
    id: String,
    expected_revision: u64,
}

/// Turn `done` into `idle`.
#[utoipa::path(put, path = "/api/panes/lifecycle/acknowledge", request_body = AcknowledgeBody, responses(
    (status = 200, body = LifecycleReport),
    (status = 409, body = LifecycleReport, description = "The revision is stale; this is the current report"),
))]
async fn acknowledge_lifecycle(
    State(app): State<App>,
    caller: Caller,
    Body(AcknowledgeBody { id, expected_revision }): Body<AcknowledgeBody>,
) -> Result<(StatusCode, Json<LifecycleReport>), ApiError> {
    let outcome =
        app.live_panes()?.acknowledge(caller.about(&id).request(AcknowledgeRequest { id, expected_revision })).await;
    app.catch_up().await;
    match outcome {
        Ok(report) => Ok((StatusCode::OK, Json(report.into_inner()))),
        Err(error) => match serde_json::from_slice(error.details()) {
            Ok(current) if error.code() == Code::Aborted => Ok((StatusCode::CONFLICT, Json(current))),
            _ => Err(error.into()),
        },
    }
}
