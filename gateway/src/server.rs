//! Accepts connections, within limits, and speaks HTTP/1.1 on them.

use std::{net::IpAddr, sync::Arc, time::Duration};

use anyhow::{Context, Result, ensure};
use axum::Router;
use futures_util::TryFutureExt;
use hyper::{
    body::{Body, Incoming},
    header::{CONNECTION, HeaderValue},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    sync::{OwnedSemaphorePermit, Semaphore},
};
use tokio_rustls::{Accept, TlsAcceptor};
use tower::ServiceExt;
use vmux_shared::config::{ServerConfig, is_loopback};

const MAX_CONNECTIONS: usize = 512;
const MAX_HEAD_BYTES: usize = 64 << 10;
/// Also how long a connection may idle between requests.
const HEAD_TIME: Duration = Duration::from_secs(15);
/// A client that takes no byte for this long has gone, or holds its connection for nothing.
const WRITE_TIME: Duration = Duration::from_secs(60);
const BUSY: &str = "HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\nretry-after: 1\r\n\
    content-type: application/json\r\ncontent-length: 33\r\n\r\n{\"detail\":\"too many connections\"}";

/// The other end of a connection, which counts against the limit until every copy is dropped.
#[derive(Clone)]
pub struct Peer {
    pub address: IpAddr,
    _slot: Arc<OwnedSemaphorePermit>,
}

pub fn bind(config: &ServerConfig) -> Result<std::net::TcpListener> {
    let ServerConfig { host, port, .. } = config;
    ensure!(
        !config.is_open() || is_loopback(host),
        "an empty token is allowed only on loopback, not on {host}; set a token or leave it out"
    );
    let listener = std::net::TcpListener::bind((config.bare_host(), *port));
    let listener = listener.with_context(|| format!("cannot listen on {host} port {port}"))?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

pub async fn serve(listener: std::net::TcpListener, tls: Option<TlsAcceptor>, router: Router) -> Result<()> {
    let (listener, slots) = (TcpListener::from_std(listener)?, Arc::new(Semaphore::new(MAX_CONNECTIONS)));
    loop {
        let Ok((stream, address)) = listener.accept().await else {
            // Out of descriptors, most likely. Some will be back soon.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let Ok(slot) = slots.clone().try_acquire_owned() else {
            let _ = stream.into_std().map(|mut stream| std::io::Write::write(&mut stream, BUSY.as_bytes()));
            continue;
        };
        let _ = stream.set_nodelay(true);
        let _ = rustix::net::sockopt::set_tcp_user_timeout(&stream, WRITE_TIME.as_millis() as u32);
        let peer = Peer { address: address.ip().to_canonical(), _slot: slot.into() };
        match &tls {
            None => tokio::spawn(converse(stream, peer, router.clone())),
            Some(tls) => tokio::spawn(converse_securely(tls.accept(stream), peer, router.clone())),
        };
    }
}

async fn converse_securely(handshake: Accept<TcpStream>, peer: Peer, router: Router) {
    if let Ok(Ok(stream)) = tokio::time::timeout(HEAD_TIME, handshake).await {
        converse(stream, peer, router).await;
    }
}

async fn converse(stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static, peer: Peer, router: Router) {
    let service = service_fn(move |mut request: hyper::Request<Incoming>| {
        request.extensions_mut().insert(peer.clone());
        let has_body = !request.body().is_end_stream();
        router.clone().oneshot(request).map_ok(move |mut response| {
            // A refusal can come before the body is read. hyper then hangs up without saying so, and the
            // client's next request on the connection would be lost.
            if has_body && response.status().as_u16() >= 400 {
                response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
            }
            response
        })
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME).max_buf_size(MAX_HEAD_BYTES);
    // An error here is the client's own, and its text could hold the request target.
    let _ = http.serve_connection(TokioIo::new(stream), service).with_upgrades().await;
}
