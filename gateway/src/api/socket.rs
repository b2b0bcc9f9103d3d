//! `/ws`: a snapshot every `poll_interval`, which clients need as a heartbeat, and sooner when there
//! is something to act on.

use std::{sync::Arc, time::Duration};

use axum::{extract::State, http::HeaderMap, response::Response};
use tokio::time::{Instant, sleep_until};
use utoipa_axum::routes;
use vmux_proto::{Grant, Pane, PaneStatus, Scope};

use super::snapshot;
use crate::{
    app::App,
    auth::Caller,
    connections::Connection,
    error::ApiError,
    mirror::Board,
    routes::Routes,
    websocket::{CloseCode, Socket, Upgrade},
};

/// News that needs no answer waits this long, for the echo of an action and for other panes' news.
const GATHER: Duration = Duration::from_millis(25);
/// It also waits this many times as long as the last snapshot took to send, since each repeats every pane.
const REST: u32 = 10;
/// A broker that restarts is back well within this, and the client need not know.
const OUTAGE: Duration = Duration::from_secs(3);
const KILLED: CloseCode = CloseCode::Library(4001);

pub fn routes() -> Routes {
    Routes::new().add(Scope::Read, routes!(socket))
}

/// A WebSocket of `hello`, `state` and `config_changed` frames. The token goes in `?token=`.
#[utoipa::path(get, path = "/ws", responses((status = 101, description = "The WebSocket is open")))]
async fn socket(
    State(app): State<App>,
    caller: Caller,
    headers: HeaderMap,
    upgrade: Upgrade,
) -> Result<Response, ApiError> {
    app.live_board()?;
    Ok(upgrade.accept(async move |mut socket| {
        let connection = app.connections.register(caller, &headers);
        let code = tokio::select! {
            code = stream(&app, &connection, &mut socket) => code,
            () = connection.kill.notified() => Some(KILLED),
            () = connection.caller.revoked(&app) => Some(CloseCode::Policy),
        };
        drop(connection);
        socket.close(code).await;
    }))
}

/// Gives the code to close with.
async fn stream(app: &App, connection: &Connection, socket: &mut Socket) -> Option<CloseCode> {
    let (grant, mut boards) = (&connection.caller.grant, app.board.clone());
    socket.send(format!(r#"{{"type":"hello","sid":"{}"}}"#, connection.id)).await?;
    let (mut board, mut due) = (boards.borrow_and_update().clone(), Instant::now());
    let mut rested = due;
    loop {
        if due <= Instant::now() {
            if !board.is_live {
                return Some(CloseCode::Again);
            }
            let started = Instant::now();
            socket.send_parts(snapshot::parts(&board, grant, None)).await?;
            rested = Instant::now() + started.elapsed() * REST;
            due = Instant::now() + Duration::from_secs_f64(board.settings.poll_interval);
        }
        tokio::select! {
            biased;
            changed = boards.changed() => changed.ok()?,
            () = sleep_until(due) => continue,
            heard = socket.ignore_next() => {
                heard?;
                continue;
            }
        }
        let before = std::mem::replace(&mut board, boards.borrow_and_update().clone());
        if !Arc::ptr_eq(&before.settings, &board.settings) {
            socket.send(r#"{"type":"config_changed"}"#).await?;
        }
        due = match wait(&before, &board, grant) {
            _ if !board.is_live => Instant::now() + OUTAGE,
            Some(Duration::ZERO) => Instant::now(),
            Some(wait) => due.min(rested.max(Instant::now() + wait)),
            None => due,
        };
    }
}

/// How soon the difference should be sent, if before the next regular snapshot.
fn wait(before: &Board, after: &Board, grant: &Grant) -> Option<Duration> {
    if !before.is_live {
        return Some(Duration::ZERO);
    }
    let reshaped = before.panes.len() != after.panes.len() || !Arc::ptr_eq(&before.settings, &after.settings);
    let pairs = before
        .panes
        .iter()
        .zip(&after.panes)
        .filter(|(old, new)| !Arc::ptr_eq(old, new) && grant.covers(&new.pane.cwd));
    let waits = pairs.filter_map(|(old, new)| {
        let (old, new): (&Pane, &Pane) = (&old.pane, &new.pane);
        let asks_anew =
            (&old.question, &old.menu, &old.prompt_fingerprint) != (&new.question, &new.menu, &new.prompt_fingerprint);
        let revision = |pane: &Pane| pane.lifecycle.as_ref().map(|lifecycle| lifecycle.revision);
        let echoed = old.updated < new.interacted && new.interacted <= new.updated;
        match () {
            () if asks_anew && new.status() == PaneStatus::NeedsInput => Some(Duration::ZERO),
            () if asks_anew
                || echoed
                || (&old.id, revision(old), old.interacted) != (&new.id, revision(new), new.interacted) =>
            {
                Some(GATHER)
            }
            () => None,
        }
    });
    // A hidden shell is listed from the moment that it asks.
    let asking = |board: &Board| {
        board.visible(grant).filter(|mirrored| mirrored.pane.status() == PaneStatus::NeedsInput).count()
    };
    waits.chain(reshaped.then(|| if asking(after) > asking(before) { Duration::ZERO } else { GATHER })).min()
}
