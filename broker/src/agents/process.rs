//! What an agent's own process says about the session that it runs.

use std::{
    fs,
    path::{Path, PathBuf},
};

use nix::unistd::{SysconfVar, sysconf};
use vmux_proto::{AgentProcess, Kind, LiveSessions, PaneStatus};
use vmux_shared::clock;

use super::codex;
use crate::{board::PaneView, detect::Process, host::status_file};

/// The outermost process of an agent whose logs the observer can read.
pub fn agent(view: &PaneView) -> Option<&Process> {
    let pid = view.identity.pid.filter(|_| matches!(view.identity.kind, Kind::ClaudeCode | Kind::Codex))?;
    view.processes.iter().find(|process| process.pid == pid)
}

pub fn run(view: &PaneView) -> Option<String> {
    agent(view).map(|process| format!("{}/{}:{}", view.incarnation, process.pid, process.start_ticks))
}

pub fn composer_ready(view: &PaneView) -> bool {
    let is_empty = view.verdict.composer.as_ref().is_some_and(|composer| composer.draft.is_none());
    is_empty && view.verdict.prompt.is_none() && !view.unsettled && !view.facts.input_off && !view.facts.dead
}

/// Neither CLI logs a retry; its status line, just above the composer, is the only sign.
pub fn is_retrying(view: &PaneView) -> bool {
    let says_so = |line: &str| line.contains("· retrying in") || line.contains("Reconnecting...");
    view.pane.status() == PaneStatus::Working && view.screen.lines().rev().take(10).any(says_so)
}

pub fn live_sessions(view: &PaneView) -> Option<LiveSessions> {
    let (ids, folder) = if view.identity.kind == Kind::Codex {
        let home = codex::home(agent(view)?)?;
        (codex::live(&home), home.join(codex::LOCKS))
    } else {
        let folder = view.status_folder.as_deref()?;
        (status_file::running(folder).filter_map(|status| status.session_id).collect(), folder.into())
    };
    Some(LiveSessions { ids, folder: text(folder) })
}

/// Describes one run of an agent, and keeps what does not change during it.
#[derive(Default)]
pub struct Describer {
    started_at: Option<f64>,
    names: codex::Names,
}

impl Describer {
    pub fn describe(&mut self, view: &PaneView) -> Option<AgentProcess> {
        let process = agent(view)?;
        let cwd = fs::read_link(format!("/proc/{}/cwd", process.pid)).ok().and_then(text);
        let mut described = AgentProcess {
            run: run(view)?,
            incarnation: view.incarnation.to_string(),
            started_at: *self.started_at.get_or_insert_with(|| started_at(process).unwrap_or_else(clock::now)),
            cwd: cwd.unwrap_or_else(|| view.pane.cwd.clone()),
            screen: view.screen.to_string(),
            composer_ready: composer_ready(view),
            retrying: is_retrying(view),
            ..AgentProcess::default()
        };
        if view.identity.kind == Kind::Codex {
            let (open_ids, open_home) = codex::open_sessions(process, &view.processes);
            let home = open_home.or_else(|| codex::home(process));
            if let Some(home) = &home {
                described.session_id = codex::id_in_title(&view.pane.title, home);
                described.titled = self.names.in_title(&view.pane.title, home);
            }
            let mut arguments = process.argv.iter().skip_while(|argument| *argument != "resume");
            described.resumed_id = arguments.find(|argument| argument.parse::<uuid::Uuid>().is_ok()).cloned();
            (described.open_ids, described.home) = (open_ids, home.and_then(text));
        } else {
            described.session_id = view.status.as_ref().and_then(|status| status.session_id.clone());
            described.home = view.status_folder.as_deref().and_then(Path::parent).and_then(|home| text(home.into()));
        }
        Some(described)
    }
}

fn text(path: PathBuf) -> Option<String> {
    path.into_os_string().into_string().ok()
}

fn started_at(process: &Process) -> Option<f64> {
    let uptime: f64 = fs::read_to_string("/proc/uptime").ok()?.split(' ').next()?.parse().ok()?;
    let ticks_per_second = sysconf(SysconfVar::CLK_TCK).ok()??;
    Some(clock::now() - uptime + process.start_ticks as f64 / ticks_per_second as f64)
}
