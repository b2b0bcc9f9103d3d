//! `ls`, `show`, `status` and `next`.

use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::timeout;
use vmux_proto::{LifecycleState, Pane, PaneStatus, name_of};

use super::{
    exit::Exit,
    gateway::Gateway,
    output::{self, Output},
};

/// tmux shows nothing new until the command ends.
const STATUS_TIME: Duration = Duration::from_secs(2);

pub fn parse_status(name: &str) -> Result<PaneStatus, serde_json::Error> {
    serde_json::from_value(name.replace('-', "_").into())
}

/// The status, or `done` for an idle pane whose work nobody has looked at.
pub fn state(pane: &Pane) -> String {
    let is_done = pane.lifecycle.as_ref().is_some_and(|lifecycle| lifecycle.state() == LifecycleState::Done);
    if is_done { "done".into() } else { name_of(pane.status()) }
}

#[derive(Args)]
pub struct Ls {
    /// Only panes with one of these: needs_input, error, working, idle, offline
    #[arg(long, value_delimiter = ',', value_parser = parse_status)]
    status: Vec<PaneStatus>,
}

impl Ls {
    pub async fn run(self, gateway: &Gateway, output: Output) -> Result<Exit> {
        let mut panes = gateway.panes().await?;
        panes.retain(|pane| self.status.is_empty() || self.status.contains(&pane.status()));
        let row = |pane: &Pane| {
            let agent = pane.agent.clone().unwrap_or_else(|| name_of(pane.kind()));
            [
                pane.id.clone(),
                state(pane),
                agent,
                pane.name.clone(),
                pane.cwd.clone(),
                pane.question.clone().unwrap_or_default(),
            ]
        };
        let heading = ["ID", "STATUS", "AGENT", "NAME", "DIRECTORY", "QUESTION"].map(String::from);
        output.print(&panes, || output::table(&Vec::from_iter([heading].into_iter().chain(panes.iter().map(row)))))?;
        Ok(Exit::Done)
    }
}

#[derive(Args)]
pub struct Show {
    /// A pane's id, target or name, or a session's id
    pane: String,
    /// How many of its last lines to show
    #[arg(short = 'n', long, default_value_t = 40)]
    lines: usize,
}

impl Show {
    pub async fn run(self, gateway: &Gateway, output: Output) -> Result<Exit> {
        let id = gateway.pane(&self.pane).await?.id;
        let all: Value = gateway.get(&["api", "state"], &[("id", &id)]).await?;
        let shown = all["panes"].as_array().into_iter().flatten().find(|pane| pane["id"] == id);
        let mut shown = shown.ok_or_else(|| Exit::NotFound.because("the pane has gone"))?.clone();
        let pane = Pane::deserialize(&shown).context("the answer is not vmux's")?;
        let lines = Vec::<String>::deserialize(&shown["lines"])?;
        let end = lines.iter().rposition(|line| !line.trim().is_empty()).map_or(0, |last| last + 1);
        let lines = &lines[end.saturating_sub(self.lines)..end];
        shown["lines"] = json!(lines);
        output.print(&shown, || {
            let heading = format!("{}  {}  {}  {}", pane.id, state(&pane), pane.name, pane.cwd);
            let parts = [heading, lines.join("\n"), output::prompt(&pane)];
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
        })?;
        Ok(Exit::Done)
    }
}

#[derive(Args)]
pub struct Status;

impl Status {
    /// It prints only counts: tmux would take a `#` in a pane's name for a style.
    pub async fn run(self, gateway: &Gateway, output: Output) -> Result<Exit> {
        let panes = timeout(STATUS_TIME, gateway.panes()).await;
        let panes = panes.unwrap_or_else(|_| Err(Exit::Unavailable.because("vmux does not answer")));
        if panes.is_err() && !output.json {
            // The status bar shows no error output, and an empty one would say that nobody waits.
            output.print(&(), || "vmux down".into())?;
        }
        let states: Vec<_> = panes?.iter().map(state).collect();
        let words = [
            ("needs_input", "waiting"),
            ("error", "failed"),
            ("done", "done"),
            ("working", "working"),
            ("idle", "idle"),
        ];
        let counts = words.map(|(name, word)| (name, word, states.iter().filter(|state| *state == name).count()));
        output.print(&Value::from_iter(counts.map(|(name, _, count)| (name, count))), || {
            let busy = counts.iter().filter(|(name, _, count)| *name != "idle" && *count > 0);
            let parts: Vec<_> = busy.map(|(_, word, count)| format!("{count} {word}")).collect();
            if parts.is_empty() { "idle".into() } else { parts.join(", ") }
        })?;
        Ok(Exit::Done)
    }
}

#[derive(Args)]
pub struct Next;

impl Next {
    pub async fn run(self, gateway: &Gateway, output: Output) -> Result<Exit> {
        let since = |pane: &Pane| pane.lifecycle.as_ref().map_or(pane.updated, |lifecycle| lifecycle.transitioned_at);
        let waiting = gateway.panes().await?.into_iter().filter(|pane| pane.status() == PaneStatus::NeedsInput);
        let pane = waiting.min_by(|a, b| since(a).total_cmp(&since(b)));
        let pane = pane.ok_or_else(|| Exit::NotFound.because("no pane is waiting"))?;
        output.print(&pane, || pane.id.clone())?;
        Ok(Exit::Done)
    }
}
