//! Admits a request by its token's digest, before any of its body is read.

mod audit;
mod quota;

pub use quota::Quotas;
use std::{
    net::IpAddr,
    sync::{Arc, OnceLock},
};

use axum::{
    extract::{FromRequestParts, Request, State},
    http::{HeaderMap, StatusCode, header, request::Parts},
    middleware::Next,
    response::{IntoResponse, Response},
};
use vmux_proto::{Grant, Scope, name_of};
use vmux_shared::credential::Token;

use crate::{app::App, error::ApiError, mirror, server::Peer};

pub const SCOPE_FORBIDDEN: &str = "auth.scope_forbidden";

/// Who is asking. Holding it keeps the connection counted.
#[derive(Clone)]
pub struct Caller {
    pub grant: Grant,
    token: Token,
    peer: Peer,
    pane: Arc<OnceLock<String>>,
    session: Arc<OnceLock<String>>,
}

impl Caller {
    /// A gRPC call in the caller's name. The broker decides for itself what that allows.
    pub fn request<T>(&self, message: T) -> tonic::Request<T> {
        self.token.request(message)
    }

    /// Names the pane that the request acts on, for the audit trail.
    pub fn about(&self, pane: &str) -> &Self {
        self.pane.get_or_init(|| pane.into());
        self
    }

    /// The same for a session that the path does not name.
    pub fn about_session(&self, session: &str) -> &Self {
        self.session.get_or_init(|| session.into());
        self
    }

    pub fn address(&self) -> IpAddr {
        self.peer.address
    }

    /// Resolves when the token no longer has this grant. Every stream ends then.
    pub async fn revoked(&self, app: &App) {
        let (mut board, mut checked) = (app.board.clone(), None);
        let revoked = board.wait_for(|board| {
            let Some(access) = &board.access else { return false };
            let is_new = checked.replace(access.clone()).is_none_or(|checked| !Arc::ptr_eq(&checked, access));
            is_new && self.token.grant(access).as_ref() != Some(&self.grant)
        });
        let _ = revoked.await;
    }
}

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, ApiError> {
        parts.extensions.get().cloned().ok_or_else(unknown_token)
    }
}

/// The layer on every route that needs a scope.
pub async fn admit(
    State((app, scope)): State<(App, Scope)>,
    mut request: Request,
    next: Next,
) -> Result<Response, ApiError> {
    let access = app.board.borrow().access.clone().ok_or_else(|| ApiError::unavailable(mirror::DOWN))?;
    // A browser cannot set a header on a WebSocket, so those routes alone take the token from the query.
    let is_socket = request.uri().path().starts_with("/ws");
    let mut query =
        url::form_urlencoded::parse(request.uri().query().filter(|_| is_socket).unwrap_or_default().as_bytes());
    let token = query.find(|(key, _)| key == "token").map(|(_, token)| Token::new(token.as_bytes()));
    let token = token.or_else(|| bearer(request.headers())).unwrap_or_default();
    let grant = token.grant(&access).ok_or_else(|| match unknown_token() {
        // This is how a close "before acceptance" looks on the wire.
        error if is_socket => ApiError { status: StatusCode::FORBIDDEN, ..error },
        error => error,
    })?;
    let peer = request.extensions().get::<Peer>().cloned().ok_or_else(unknown_token)?;
    let caller = Caller { grant, token, peer, pane: Arc::default(), session: Arc::default() };
    let audit = audit::Pending::new(app.clone(), caller.clone(), &request);
    let response = match app.quotas.admit(&caller.grant) {
        Err(refusal) => refusal.into_response(),
        Ok(_) if !caller.grant.allows(scope) => {
            let refusal = ApiError::forbidden(format!("this token lacks the {} scope", name_of(scope)));
            refusal.with_code(SCOPE_FORBIDDEN).into_response()
        }
        Ok(_in_flight) => {
            request.extensions_mut().insert(caller);
            next.run(request).await
        }
    };
    audit.end(response.status()).await;
    Ok(response)
}

fn bearer(headers: &HeaderMap) -> Option<Token> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.as_bytes().split_at_checked(7)?;
    scheme.eq_ignore_ascii_case(b"bearer ").then(|| Token::new(token.trim_ascii()))
}

fn unknown_token() -> ApiError {
    ApiError::new(StatusCode::UNAUTHORIZED, "bad or missing token")
}
