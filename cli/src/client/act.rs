//! `send`, `answer` and `new`.

use std::{io::Read, path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::{Value, json};
use tokio::time::timeout;
use vmux_proto::{Effect, MenuOption, Pane};

use super::{
    exit::Exit,
    gateway::{Gateway, persist},
    output::Output,
    wait::{self, Deadline},
};

/// The gateway's limit for a request body.
const MAX_INPUT_BYTES: u64 = 1 << 20;
/// How long a message is offered again while vmux restarts.
const RESEND_TIME: Duration = Duration::from_secs(15);
const CLOSING_TIME: Duration = Duration::from_secs(3);

#[derive(Args)]
#[command(mut_arg("timeout", |timeout| timeout.requires("wait")))]
pub struct Send {
    /// A pane's id, target or name, or a session's id
    pane: String,
    /// Joined with spaces; `-` reads standard input
    #[arg(required_unless_present = "key")]
    text: Vec<String>,
    /// Type into the terminal even if an agent runs there, as for a slash command
    #[arg(long)]
    raw: bool,
    /// Type without pressing Enter; implies --raw
    #[arg(long)]
    no_enter: bool,
    /// Press a named key, such as Escape or C-c; may be repeated
    #[arg(long, conflicts_with_all = ["text", "raw", "no_enter"])]
    key: Vec<String>,
    /// Hold the message until the agent is idle, instead of steering its turn
    #[arg(long, conflicts_with_all = ["raw", "no_enter", "key"])]
    queue: bool,
    /// Makes repeating this command harmless: a message with this id is sent once
    #[arg(long, conflicts_with_all = ["raw", "no_enter", "key"])]
    id: Option<String>,
    /// Then wait as `vmux wait` does, and print the agent's reply
    #[arg(long, conflicts_with_all = ["raw", "no_enter", "key"])]
    wait: bool,
    #[command(flatten)]
    deadline: Deadline,
}

impl Send {
    pub async fn run(self, gateway: &Gateway, output: Output) -> Result<Exit> {
        let text = if self.text == ["-"] { read_input()? } else { self.text.join(" ") };
        let pane = gateway.pane(&self.pane).await?;
        let is_message = !self.raw && !self.no_enter && self.key.is_empty();
        let session = if is_message { gateway.session_of(&pane).await? } else { None };
        let mut sent = json!({"pane": pane.id, "session": session, "messageId": null});
        if let Some(session) = &session {
            sent["messageId"] = prompt(gateway, session, &text, self.id, self.queue).await?.into();
            if self.wait {
                return self.deadline.keep(wait::for_session(gateway, &pane.id, session, output, true)).await;
            }
        } else if self.queue || self.wait || self.id.is_some() {
            return Err(
                Exit::Conflict.because("--queue, --id and --wait need an agent session, and this pane has none")
            );
        } else if is_message && pane.draft.is_some() {
            return Err(Exit::Conflict.because("the agent's composer holds a draft; --raw appends to it"));
        } else if self.key.is_empty() {
            gateway.post(&["api", "text"], &[], &json!({"id": pane.id, "text": text, "enter": !self.no_enter})).await?;
        }
        for key in &self.key {
            gateway.post(&["api", "key"], &[], &json!({"id": pane.id, "key": key})).await?;
        }
        output.print(&sent, String::new)?;
        Ok(Exit::Done)
    }
}

fn read_input() -> Result<String> {
    let mut bytes = Vec::new();
    std::io::stdin().take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_INPUT_BYTES, Exit::Invalid.because("standard input is larger than 1 MiB"));
    let text = String::from_utf8(bytes).map_err(|_| Exit::Invalid.because("standard input is not UTF-8"))?;
    Ok(text.strip_suffix('\n').unwrap_or(&text).to_owned())
}

/// Returns the message's id once vmux has stored it.
async fn prompt(gateway: &Gateway, session: &str, text: &str, id: Option<String>, queue: bool) -> Result<String> {
    let id = id.unwrap_or_else(|| uuid::Uuid::new_v4().to_string());
    let body = json!({"prompt": text, "messageId": id, "delivery": if queue { "queue" } else { "steer" }});
    let store = persist(async || gateway.post(&["v2", "sessions", session, "prompt"], &[], &body).await);
    let unsure =
        |_| Exit::Unavailable.because(format!("vmux did not take the message; `vmux send --id {id}` is safe to try"));
    timeout(RESEND_TIME, store).await.map_err(unsure)??;
    Ok(id)
}

#[derive(Args)]
pub struct Answer {
    /// A pane's id, target or name, or a session's id
    pane: String,
    /// An option's key or whole label, or one of once, always and reject
    choice: String,
    /// Answer only the prompt with this fingerprint, as `vmux show` and `vmux wait` print it
    #[arg(long, visible_alias = "prompt")]
    fingerprint: Option<String>,
    /// Then type this into the text field that the option opens
    #[arg(long)]
    text: Option<String>,
}

impl Answer {
    pub async fn run(self, gateway: &Gateway, output: Output) -> Result<Exit> {
        let pane = gateway.pane(&self.pane).await?;
        let is_stale = self.fingerprint.is_some() && self.fingerprint != pane.prompt_fingerprint;
        ensure!(!is_stale, Exit::Conflict.because("that prompt is no longer showing"));
        let option = choose(&pane, &self.choice)?;
        ensure!(option.freeform || self.text.is_none(), Exit::Invalid.because("that option takes no text"));
        let fingerprint = &pane.prompt_fingerprint;
        gateway
            .post(
                &["api", "select"],
                &[],
                &json!({"id": pane.id, "key": option.key, "prompt_fingerprint": fingerprint}),
            )
            .await?;
        if let Some(text) = self.text {
            let body = json!({"id": pane.id, "text": text, "enter": true, "prompt_fingerprint": fingerprint});
            gateway.post(&["api", "text"], &[], &body).await?;
            // Text is acknowledged once typed. A `vmux wait` that follows must not find this prompt still open.
            timeout(CLOSING_TIME, wait::for_prompt_to_close(gateway, &pane)).await.ok();
        }
        output.print(&json!({"pane": pane.id, "option": option}), String::new)?;
        Ok(Exit::Done)
    }
}

fn choose<'a>(pane: &'a Pane, choice: &str) -> Result<&'a MenuOption> {
    ensure!(!pane.menu.is_empty(), Exit::Conflict.because("the pane shows no menu"));
    let effects = [("once", Effect::AllowOnce), ("always", Effect::AllowAlways), ("reject", Effect::Reject)];
    let effect = effects.into_iter().find(|(word, _)| *word == choice).map(|(_, effect)| effect);
    let only = |wanted: &dyn Fn(&MenuOption) -> bool| {
        let mut found = pane.menu.iter().filter(|option| wanted(option));
        found.next().filter(|_| found.next().is_none())
    };
    let found = only(&|option| option.key == choice)
        .or_else(|| only(&|option| Some(option.effect()) == effect))
        .or_else(|| only(&|option| option.label.to_lowercase() == choice.to_lowercase()));
    found.ok_or_else(|| {
        let keys: Vec<_> = pane.menu.iter().map(|option| option.key.as_str()).collect();
        Exit::Invalid.because(format!("`{choice}` names no one option; the keys are {}", keys.join(", ")))
    })
}

#[derive(Args)]
pub struct New {
    /// It must lie under one of `creation.roots`
    #[arg(default_value = ".")]
    directory: PathBuf,
    /// A runtime from `creation.runtimes`, or shell [default: the first agent available]
    #[arg(long, visible_alias = "runtime")]
    agent: Option<String>,
    /// Names the tmux session
    #[arg(long)]
    name: Option<String>,
    /// A first message, for Claude Code or Codex
    #[arg(long)]
    prompt: Option<String>,
    /// Makes repeating this command harmless: while its pane lives, this id starts nothing more
    #[arg(long)]
    id: Option<String>,
}

impl New {
    pub async fn run(self, gateway: &Gateway, output: Output) -> Result<Exit> {
        let directory = if gateway.is_local { std::path::absolute(self.directory)? } else { self.directory };
        let directory = directory.to_str().ok_or_else(|| Exit::Invalid.because("the directory's name is not UTF-8"))?;
        // Only these two keep a log that makes them a session.
        let (pane, session) = if matches!(self.agent.as_deref(), None | Some("claude" | "codex")) {
            let body = json!({"agent": self.agent, "title": self.name, "requestId": self.id});
            let mut session = gateway.post(&["v2", "sessions"], &[("directory", directory)], &body).await?;
            (session["paneID"].take(), session["id"].take())
        } else {
            let is_plain = self.prompt.is_none() && self.id.is_none();
            ensure!(is_plain, Exit::Invalid.because("--prompt and --id need claude or codex"));
            let body = json!({"type": "session", "cwd": directory, "runtime": self.agent, "name": self.name});
            (gateway.post(&["api", "tmux", "create"], &[], &body).await?["pane_id"].take(), Value::Null)
        };
        output.print(&json!({"pane": pane, "session": session}), || pane.as_str().unwrap_or_default().into())?;
        if let (Some(text), Some(session)) = (self.prompt, session.as_str()) {
            prompt(gateway, session, &text, self.id, false).await?;
        }
        Ok(Exit::Done)
    }
}
