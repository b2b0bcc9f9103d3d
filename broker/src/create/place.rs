//! The tmux commands that make and close panes. Every new pane is detached, so no client moves.

use std::{fs::DirBuilder, os::unix::fs::DirBuilderExt};

use tonic::Status;
use vmux_shared::ids::{Incarnation, PaneId};

use super::request::Receipt;
use crate::{
    outside::{self, Login},
    tmux::{Batch, Server, Tmux, TmuxError, quote, unexpanded},
};

/// Set while a server that we started is kept alive with no session, unless the user's config does that.
const HELD: &str = "@vmux-starting";
/// The pane option that holds a `Receipt`.
const RECEIPT: &str = "@vmux-request";

pub struct Window {
    pub session_id: u32,
    pub session: String,
    pub name: String,
    pub pane: PaneId,
    pub zoomed: bool,
    pub receipt: Option<Receipt>,
}

/// Where a new pane goes.
pub enum Spot {
    Session { name: String },
    Window { session_id: u32, name: String },
    Split { parent: PaneId, stacked: bool, percent: u8, zoomed: bool },
}

/// Each pane's window, once for each session that has it. `None` if no server runs.
pub async fn windows(tmux: &Tmux) -> Result<Option<Vec<Window>>, Status> {
    let mut batch = Batch::default();
    // With `remain-on-exit`, a dead pane holds what the agent printed last, and answers for no request.
    let live_receipt = format!("?pane_dead,,#{{{RECEIPT}}}");
    let format = batch.format(
        "window",
        &["session_id", "session_name", "window_name", "pane_id", "window_zoomed_flag", &live_receipt],
    );
    batch.line(format_args!("list-panes -a -F {format}"));
    let reply = match tmux.run(batch).await {
        Err(TmuxError::NoServer) => return Ok(None),
        reply => reply?,
    };
    let window = |record: Vec<&str>| {
        let ["window", id, session, name, pane, zoomed, receipt, _] = record[..] else { return None };
        let (session_id, pane) = (id.strip_prefix('$')?.parse().ok()?, pane.parse().ok()?);
        let receipt = receipt
            .split_once('-')
            .map(|(request, content)| Receipt { request: request.into(), content: content.into() });
        Some(Window { session_id, session: session.into(), name: name.into(), pane, zoomed: zoomed == "1", receipt })
    };
    Ok(Some(reply.records().into_iter().filter_map(window).collect()))
}

/// Starts a server that waits for its first session.
pub async fn start_server(server: &Server, login: &Login) -> Result<(), Status> {
    // tmux makes the socket's directory only when it picks the path itself.
    let _ = server.socket.parent().map(|folder| DirBuilder::new().recursive(true).mode(0o700).create(folder));
    let (binary, socket) = (server.binary.to_string_lossy(), server.socket.to_string_lossy());
    let hold = format!("set -s exit-empty off ; set -s {HELD} 1");
    let argv = [&binary, "-S", &socket, "start-server", ";", "if", "-F", "#{exit-empty}", &hold].map(String::from);
    outside::start_tmux(&login.wrap_quietly(&argv)).await.map_err(|failure| {
        tracing::warn!("cannot start a tmux server: {failure}");
        Status::unavailable("a tmux server could not be started")
    })
}

/// Runs the program, or with none the user's shell, in a new pane.
pub async fn open(
    tmux: &Tmux,
    spot: &Spot,
    directory: &str,
    program: &[String],
    receipt: Option<&Receipt>,
) -> Result<PaneId, Status> {
    let command = match spot {
        // Without -E the session would lose SSH_AUTH_SOCK and the like, because our client lacks them.
        Spot::Session { name } => format!("new-session -E -s {}", quote(name)),
        Spot::Window { session_id, name } => format!("new-window -t '${session_id}:' -n {}", quote(name)),
        Spot::Split { parent, stacked, percent, zoomed } => {
            let (direction, zoom) = (if *stacked { "v" } else { "h" }, if *zoomed { "Z" } else { "" });
            format!("split-window -{direction}{zoom} -t {parent} -l '{percent}%'")
        }
    };
    let mut batch = Batch::default();
    let (made, directory) = (batch.format("made", &["pane_id"]), quote(unexpanded(directory)));
    let program: Vec<_> = program.iter().map(quote).collect();
    // On the same line, it is set only if the session was made.
    let mark = match (spot, receipt) {
        (Spot::Session { name }, Some(Receipt { request, content })) => {
            format!(" ; set -p -t {} {RECEIPT} {request}-{content}", quote(format!("={name}:")))
        }
        _ => String::new(),
    };
    batch.line(format_args!("{command} -d -P -F {made} -c {directory} -- {}{mark}", program.join(" ")));
    batch.line(format_args!("if -F '#{{{HELD}}}' {{ set -su exit-empty ; set -su {HELD} }}"));
    let pane = tmux.run_apart(batch).await?.record("made").and_then(|record| record.first()?.parse().ok());
    pane.ok_or_else(|| match spot {
        Spot::Split { .. } => Status::aborted("tmux could not split the pane; it may be too small"),
        _ => Status::aborted("tmux refused to create it"),
    })
}

/// Closes the pane, unless it has become another.
pub async fn close(
    tmux: &Tmux,
    Incarnation { server_pid, server_start, pane, pane_pid }: Incarnation,
) -> Result<(), Status> {
    let same = format!(
        "#{{==:#{{pid}} #{{start_time}} #{{pane_id}} #{{pane_pid}},{server_pid} {server_start} {pane} {pane_pid}}}"
    );
    let mut batch = Batch::default();
    batch.line(format_args!("if -F -t {pane} {} {{ kill-pane -t {pane} }}", quote(same)));
    tmux.run_apart(batch).await?;
    Ok(())
}
