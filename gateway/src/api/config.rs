//! `/api/config`: the live settings, and what this server can do.

use std::collections::HashSet;

use axum::{Json, extract::State};
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;
use utoipa_axum::routes;
use vmux_proto::{CreationCapability, HISTORY_LIMIT, Scope, Settings, SettingsPatch, UsageInfo};
use vmux_shared::VERSION;

use crate::{app::App, auth::Caller, error::ApiError, extract::Body, push, routes::Routes};

pub fn routes() -> Routes {
    Routes::new().add(Scope::Read, routes!(get_config)).add(Scope::Admin, routes!(patch_config))
}

#[derive(Serialize, ToSchema)]
struct Config {
    #[serde(flatten)]
    settings: Settings,
    _info: ServerInfo,
}

#[derive(Serialize, ToSchema)]
struct ServerInfo {
    host: String,
    port: u16,
    token_set: bool,
    version: &'static str,
    compatibility: Compatibility,
    targets: Vec<String>,
    allowed_keys: Vec<String>,
    push: push::PushInfo,
    usage: UsageInfo,
    server_instance_id: String,
    capabilities: ServerCapabilities,
}

#[derive(Serialize, ToSchema)]
struct Compatibility {
    protocol_version: u32,
    minimum_ios_version: &'static str,
}

#[derive(Serialize, ToSchema)]
struct ServerCapabilities {
    pane_lifecycle_v1: LifecycleCapability,
    tmux_create_v1: CreationCapability,
    #[serde(flatten)]
    workspace: super::agents::capability::WorkspaceCapabilities,
}

#[derive(Serialize, ToSchema)]
struct LifecycleCapability {
    version: u32,
    history_limit: i64,
}

/// The live settings, and in `_info` what this server is and can do.
#[utoipa::path(get, path = "/api/config", responses((status = 200, body = Config)))]
async fn get_config(State(app): State<App>, caller: Caller) -> Result<Json<Config>, ApiError> {
    let (board, server) = (app.live_board()?, &app.instance.config.server);
    let targets: Vec<String> = board.visible(&caller.grant).map(|mirrored| mirrored.pane.target.clone()).collect();
    let mut settings = Settings::clone(&board.settings);
    if !caller.grant.directory_prefixes.is_empty() {
        let visible: HashSet<_> = targets.iter().collect();
        settings.overrides.retain(|entry| visible.contains(&entry.target));
    }
    let info = ServerInfo {
        host: server.host.clone(),
        port: server.port,
        token_set: board.access.as_ref().is_some_and(|access| !access.open),
        version: VERSION,
        compatibility: Compatibility { protocol_version: 1, minimum_ios_version: "1.0.0" },
        targets,
        allowed_keys: board.info.allowed_keys.clone(),
        push: push::info(&app, &caller.grant).await,
        usage: super::usage::info(&app, &board).await,
        server_instance_id: board.info.instance_id.clone(),
        capabilities: ServerCapabilities {
            pane_lifecycle_v1: LifecycleCapability { version: 1, history_limit: HISTORY_LIMIT as i64 },
            tmux_create_v1: super::create::capability(&app, &caller).await?,
            workspace: super::agents::capability::describe(&app, &board).await,
        },
    };
    Ok(Json(Config { settings, _info: info }))
}

/// Change some of the live settings, and save them. A bad value changes nothing.
#[utoipa::path(patch, path = "/api/config", request_body = Object, responses((status = 200, body = Config)))]
async fn patch_config(
    State(app): State<App>,
    caller: Caller,
    Body(patch): Body<Value>,
) -> Result<Json<Config>, ApiError> {
    app.live_panes()?.patch_settings(caller.request(SettingsPatch { json: patch.to_string() })).await?;
    app.catch_up().await;
    get_config(State(app), caller).await
}
