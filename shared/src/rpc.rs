//! gRPC over the instance's Unix sockets.

use std::{fs, io, path::PathBuf, sync::Once, time::Duration};

use anyhow::{Context, Result};
use hyper_util::rt::TokioIo;
use tokio::net::{UnixListener, UnixStream};
use tokio_stream::wrappers::UnixListenerStream;
use tonic::{
    Request, Response, Status,
    service::{InterceptorLayer, Routes},
    transport::{Channel, Endpoint, Server},
};
use vmux_proto::{
    Empty, HealthReport,
    health_server::{self, HealthServer},
};

use crate::{
    VERSION, clock,
    paths::{Paths, Socket},
    sandbox,
};

/// Far above any page of messages, or any few panes with 2,000 long lines each.
pub const MAX_MESSAGE_BYTES: usize = 512 << 20;

const USER_AGENT: &str = "vmux/";
const SENT_AT: &str = "sent-at";

/// A peer that is silent for this long is pinged, and counts as down if it is silent for as long again.
const PATIENCE: Duration = Duration::from_secs(3);

/// What a handler returns.
pub type Reply<T> = Result<Response<T>, Status>;

/// A client channel that connects on first use, and again after the peer restarts. While the peer is
/// down, calls fail at once with `UNAVAILABLE`; while it is stopped, after twice `PATIENCE` at most.
pub fn channel(paths: &Paths, socket: Socket) -> Channel {
    let path: PathBuf = paths.socket(socket);
    let connect = move |_| {
        let path = path.clone();
        async move { sandbox::connect(&path).await.and_then(ours).map(TokioIo::new) }
    };
    let endpoint = Endpoint::from_static("http://vmux").user_agent(format!("{USER_AGENT}{VERSION}"));
    let endpoint = endpoint.expect("a version is a valid header");
    endpoint
        .http2_keep_alive_interval(PATIENCE)
        .keep_alive_timeout(PATIENCE)
        .connect_with_connector_lazy(tower::service_fn(connect))
}

/// Under `/tmp`, another user can make the socket's folder before we do, and would be sent a token.
fn ours(stream: UnixStream) -> io::Result<UnixStream> {
    match stream.peer_cred()?.uid() == nix::unistd::geteuid().as_raw() {
        true => Ok(stream),
        false => Err(io::Error::new(io::ErrorKind::PermissionDenied, "the socket belongs to another user")),
    }
}

/// Binds the socket. The caller holds its role's lock, so a file already there is a leftover.
pub fn listen(paths: &Paths, socket: Socket) -> Result<std::os::unix::net::UnixListener> {
    let path = paths.socket(socket);
    let bind = || {
        match fs::remove_file(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        let listener = std::os::unix::net::UnixListener::bind(&path)?;
        listener.set_nonblocking(true)?;
        Ok(listener)
    };
    bind().with_context(|| format!("cannot listen on {}", path.display()))
}

/// Serves the routes, and `Health` beside them, until the future is dropped.
pub async fn serve(listener: std::os::unix::net::UnixListener, routes: Routes) -> Result<()> {
    let incoming = UnixListenerStream::new(UnixListener::from_std(listener)?);
    let routes = routes.add_service(HealthServer::new(Health));
    let mut server = Server::builder().layer(InterceptorLayer::new(|request| same_version(request).and_then(timely)));
    server.add_routes(routes).serve_with_incoming(incoming).await.context("cannot serve gRPC")
}

/// The messages between our processes may change in any release, so a half-finished upgrade is refused.
fn same_version(request: Request<()>) -> Result<Request<()>, Status> {
    let agent = request.metadata().get("user-agent").and_then(|agent| agent.to_str().ok());
    match agent.and_then(|agent| agent.strip_prefix(USER_AGENT)?.split(' ').next()) {
        Some(theirs) if theirs != VERSION => {
            let problem = format!(
                "vmux {theirs} cannot work with the running vmux {VERSION}; restart vmux, or run `vmux service install`"
            );
            static LOGGED: Once = Once::new();
            LOGGED.call_once(|| tracing::error!("{problem}"));
            Err(Status::unavailable(problem))
        }
        _ => Ok(request),
    }
}

/// Marks a call that must not take effect long after it was made.
pub fn dated<T>(mut request: Request<T>) -> Request<T> {
    request.metadata_mut().insert(SENT_AT, clock::now_millis().into());
    request
}

/// A call can wait in the socket of a stopped process until after its caller was told that it failed.
fn timely(request: Request<()>) -> Result<Request<()>, Status> {
    let sent_ms = request.metadata().get(SENT_AT).and_then(|sent| sent.to_str().ok()?.parse::<f64>().ok());
    if sent_ms.is_some_and(|sent_ms| clock::now() - sent_ms / 1000.0 > PATIENCE.as_secs_f64()) {
        return Err(Status::unavailable("vmux was too slow to take the request; nothing was done"));
    }
    Ok(request)
}

struct Health;

#[tonic::async_trait]
impl health_server::Health for Health {
    async fn check(&self, _: Request<Empty>) -> Reply<HealthReport> {
        let sandbox = sandbox::in_force().map(Into::into);
        Ok(Response::new(HealthReport { version: VERSION.into(), pid: std::process::id(), sandbox }))
    }
}
