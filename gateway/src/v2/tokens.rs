//! Named tokens and pairing.

use axum::{
    Json,
    extract::{Path, State},
    http::StatusCode,
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;
use vmux_proto::{AuditEntry, Empty, Grant, IssuedToken, PairRequest, PairingCode, Scope, TokenName};
use vmux_shared::credential::{self, Token};

use super::Page;
use crate::{
    app::App,
    auth::{Caller, SCOPE_FORBIDDEN},
    error::ApiError,
    extract::Body,
    routes::Routes,
};

pub fn routes() -> Routes {
    Routes::new()
        .add(Scope::Read, routes!(get_own_grant))
        .add(Scope::Admin, routes!(list_tokens))
        .add(Scope::Admin, routes!(create_token))
        .add(Scope::Admin, routes!(revoke_token))
        .add(Scope::Admin, routes!(rotate_token))
        .add(Scope::Admin, routes!(create_pairing))
        .public(routes!(pair))
}

/// A misspelt limit would give a wider token than was meant, so unknown fields are refused.
#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct NewToken {
    #[schema(max_length = 80)]
    name: Option<String>,
    /// If absent: `read` for a token, and all but `admin` for a pairing.
    scopes: Option<Vec<Scope>>,
    #[serde(default)]
    directory_prefixes: Vec<String>,
    requests_per_minute: Option<u32>,
    max_in_flight: Option<u32>,
    max_sessions: Option<u32>,
    /// Epoch milliseconds.
    expires_at: Option<u64>,
}

impl NewToken {
    fn into_grant(self, default_scopes: &[Scope]) -> Grant {
        let Self { name, scopes, directory_prefixes, requests_per_minute, max_in_flight, max_sessions, expires_at } =
            self;
        let scopes = scopes.as_deref().unwrap_or(default_scopes).iter().map(|&scope| scope.into()).collect();
        let name = name.unwrap_or_default();
        Grant {
            name,
            scopes,
            directory_prefixes,
            requests_per_minute,
            max_in_flight,
            max_sessions,
            expires_at,
            ..Grant::default()
        }
    }
}

#[derive(Serialize, ToSchema)]
struct TokenWithSecret {
    /// Shown this once.
    token: String,
    #[serde(flatten)]
    grant: Grant,
}

/// The token works at once, here too.
async fn issued(app: &App, issued: tonic::Response<IssuedToken>) -> Json<TokenWithSecret> {
    let IssuedToken { token, grant } = issued.into_inner();
    app.catch_up().await;
    Json(TokenWithSecret { token, grant: grant.unwrap_or_default() })
}

/// No token route looks at a directory: what is refused is more than the caller holds.
fn refused(status: tonic::Status) -> ApiError {
    match ApiError::from(status) {
        error if error.status == StatusCode::FORBIDDEN => error.with_code(SCOPE_FORBIDDEN),
        error => error,
    }
}

/// What the caller's own token allows.
#[utoipa::path(get, path = "/v2/me", responses((status = 200, body = Grant)))]
async fn get_own_grant(caller: Caller) -> Json<Grant> {
    Json(caller.grant)
}

/// The named tokens, paired devices among them.
#[utoipa::path(get, path = "/v2/tokens", responses((status = 200, body = Page<Grant>)))]
async fn list_tokens(State(app): State<App>, caller: Caller) -> Result<Json<Page<Grant>>, ApiError> {
    Ok(Json(app.credentials()?.list_tokens(caller.request(Empty {})).await?.into_inner().grants.into_iter().collect()))
}

/// Create a named token, which can hold no more than the caller's.
#[utoipa::path(post, path = "/v2/tokens", request_body = NewToken, responses((status = 201, body = TokenWithSecret)))]
async fn create_token(
    State(app): State<App>,
    caller: Caller,
    Body(wanted): Body<NewToken>,
) -> Result<(StatusCode, Json<TokenWithSecret>), ApiError> {
    let token =
        app.credentials()?.create_token(caller.request(wanted.into_grant(&[Scope::Read]))).await.map_err(refused)?;
    Ok((StatusCode::CREATED, issued(&app, token).await))
}

/// Revoke a token: its streams close, and its queued prompts and push subscriptions are dropped.
#[utoipa::path(delete, path = "/v2/tokens/{id}", params(("id" = String, Path)), responses((status = 204, description = "Revoked")))]
async fn revoke_token(State(app): State<App>, caller: Caller, Path(id): Path<String>) -> Result<StatusCode, ApiError> {
    app.credentials()?.revoke_token(caller.request(TokenName { id })).await?;
    app.catch_up().await;
    Ok(StatusCode::NO_CONTENT)
}

/// Give a token a new secret. The id `owner` names the owner's generated token.
#[utoipa::path(post, path = "/v2/tokens/{id}/rotate", params(("id" = String, Path)), responses((status = 200, body = TokenWithSecret)))]
async fn rotate_token(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<String>,
) -> Result<Json<TokenWithSecret>, ApiError> {
    let token = app.credentials()?.rotate_token(caller.request(TokenName { id })).await.map_err(refused)?;
    Ok(issued(&app, token).await)
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Pairing {
    code: String,
    /// Opens the app with the code.
    url: String,
    /// Epoch milliseconds.
    expires_at: u64,
}

/// Mint a single-use code, which a device exchanges for a token as described here.
#[utoipa::path(post, path = "/v2/pairings", request_body = NewToken, responses((status = 201, body = Pairing)))]
async fn create_pairing(
    State(app): State<App>,
    caller: Caller,
    Body(wanted): Body<NewToken>,
) -> Result<(StatusCode, Json<Pairing>), ApiError> {
    let request = caller.request(wanted.into_grant(&credential::DEVICE_SCOPES));
    let PairingCode { code, expires_at } =
        app.credentials()?.create_pairing(request).await.map_err(refused)?.into_inner();
    Ok((StatusCode::CREATED, Json(Pairing { url: app.instance.config.server.sign_in_link(&code), code, expires_at })))
}

#[derive(Deserialize, ToSchema)]
struct PairBody {
    code: String,
    /// What to call this device.
    #[schema(max_length = 80)]
    name: Option<String>,
}

/// Spend a pairing code for a token. Wrong codes are throttled.
#[utoipa::path(post, path = "/v2/pair", request_body = PairBody, responses((status = 201, body = TokenWithSecret)))]
async fn pair(
    State(app): State<App>,
    Body(PairBody { code, name }): Body<PairBody>,
) -> Result<(StatusCode, Json<TokenWithSecret>), ApiError> {
    let token = app.credentials()?.pair(PairRequest { code, name: name.unwrap_or_default() }).await?;
    let entry = AuditEntry { method: "POST".into(), path: "/v2/pair".into(), status: 201, ..AuditEntry::default() };
    let _ = app.credentials()?.record(Token::new(&*token.get_ref().token).request(entry)).await;
    Ok((StatusCode::CREATED, issued(&app, token).await))
}
