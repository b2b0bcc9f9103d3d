//! Collects the evidence about one agent pane.

use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
};

use vmux_proto::{AgentAddress, AgentProcess, AgentRuntime, Kind, Pane, PaneStatus};
use vmux_shared::clock;

use super::{
    decide::{RECENT_SECONDS, Sighting},
    logs::{self, Found, Library, Sources},
    shown::Shown,
};
use crate::Observer;

/// How many logs are compared with one screen; the most recently written are taken.
const MAX_LOGS: usize = 16;
/// A log that `/clear` began is in its own process's status file within this time.
const CLAIM_SECONDS: f64 = 1.0;

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub sighting: Sighting,
    /// Where each session's log is, or will be.
    pub paths: BTreeMap<String, PathBuf>,
    /// The process alone settles which session it runs.
    pub is_exact: bool,
    /// It names a session whose log was not found.
    pub lacks_log: bool,
    pub sources: Sources,
}

impl Evidence {
    pub fn needs_screen(&self) -> bool {
        !self.is_exact || self.sighting.reported.is_none()
    }
}

pub fn runtime(pane: &Pane) -> AgentRuntime {
    if pane.kind() == Kind::Codex { AgentRuntime::Codex } else { AgentRuntime::Claude }
}

/// What the process says of its session, without looking at any log.
pub fn signature(process: &AgentProcess) -> String {
    let titled = process.titled.iter().map(|named| &named.id).min();
    process.session_id.as_ref().or(titled).or(process.open_ids.iter().max()).cloned().unwrap_or_default()
}

pub struct Search<'a> {
    pub observer: &'a Observer,
    pub library: &'a mut Library,
    /// The sessions that the processes of all panes name.
    pub named: &'a HashSet<&'a str>,
    pub pane: &'a Pane,
    pub process: &'a AgentProcess,
}

impl Search<'_> {
    /// `held` is the session that the pane is bound to, and its log.
    pub async fn evidence(mut self, held: Option<&(String, PathBuf)>) -> Evidence {
        let (process, runtime, homes) = (self.process, runtime(self.pane), self.homes());
        let mut sighting = Sighting {
            started_at: process.started_at,
            busy: matches!(self.pane.status(), PaneStatus::Working | PaneStatus::NeedsInput),
            reported: process.session_id.clone(),
            open: process.open_ids.clone(),
            resumed: process.resumed_id.clone(),
            signature: signature(process),
            ..Sighting::default()
        };
        let mut found = BTreeMap::new();
        for id in process.session_id.iter().chain(&process.open_ids).chain(held.map(|(id, _)| id)) {
            let known = held.filter(|(held, _)| held == id).and_then(|(_, path)| Found::at(path));
            let log = known.or_else(|| self.library.find(runtime, &homes, &process.cwd, id));
            found.extend(log.map(|log| (id.clone(), log)));
        }
        let is_exact = match (runtime, &process.session_id) {
            (AgentRuntime::Claude, Some(id)) => !self.add_successors(&homes, id, &mut found).await,
            (_, reported) => reported.is_some() || process.open_ids.len() == 1,
        };
        if !is_exact && process.session_id.is_none() {
            self.add_candidates(&homes, &mut sighting, &mut found).await;
        }
        if !is_exact {
            sighting.logs = found.iter().filter_map(|(id, log)| self.library.read(runtime, &homes, id, log)).collect();
        }

        let lacks_log = process.session_id.iter().chain(&process.open_ids).any(|id| !found.contains_key(id));
        let mut paths: BTreeMap<String, PathBuf> = found.into_iter().map(|(id, log)| (id, log.path)).collect();
        // Watching where Claude will put its log gets the first message at once.
        if let (AgentRuntime::Claude, Some(id), Some(home)) = (runtime, &process.session_id, homes.first())
            && let Some(expected) = logs::claude_log(&logs::project_folder(home, &process.cwd), id)
        {
            paths.entry(id.clone()).or_insert(expected);
        }
        let sources = std::mem::take(&mut self.library.sources);
        let mut evidence = Evidence { sighting, paths, is_exact, lacks_log, sources };
        if evidence.needs_screen() {
            evidence.sighting.screen = Shown::new(&process.screen);
        }
        evidence
    }

    /// The agent's own home first.
    fn homes(&self) -> Vec<PathBuf> {
        let (config, paths) = (&self.observer.instance.config.agents, &self.observer.instance.paths);
        let configured =
            if runtime(self.pane) == AgentRuntime::Codex { &config.codex_home } else { &config.claude_home };
        let own = self.process.home.as_ref().map(PathBuf::from);
        let others = configured.iter().map(|home| paths.resolve(home)).filter(|home| Some(home) != own.as_ref());
        own.iter().cloned().chain(others).collect()
    }

    async fn live(&mut self) -> Vec<String> {
        let address = AgentAddress { pane_id: self.pane.id.clone(), ..AgentAddress::default() };
        let live = self.observer.link.broker().list_live(address).await;
        self.library.sources.are_unsettled |= live.is_err();
        let live = live.map(tonic::Response::into_inner).unwrap_or_default();
        self.library.sources.folders.extend(live.folder.map(PathBuf::from));
        live.ids
    }

    /// Adds the newer logs of the directory that no running Claude names. Says whether the status file is
    /// in question.
    async fn add_successors(&mut self, homes: &[PathBuf], reported: &str, found: &mut BTreeMap<String, Found>) -> bool {
        let AgentProcess { cwd, started_at, .. } = self.process;
        let since = found.get(reported).map_or(*started_at, |log| log.written);
        let mut newer = self.library.recent(AgentRuntime::Claude, homes, cwd, since, |id| !self.named.contains(id));
        let claimed_before = clock::now() - CLAIM_SECONDS;
        self.library.sources.are_unsettled |= newer.values().any(|log| log.born >= claimed_before);
        newer.retain(|_, log| (*started_at..claimed_before).contains(&log.born));
        if !newer.is_empty() {
            let live = self.live().await;
            newer.retain(|id, _| !live.contains(id));
        }
        let any = !newer.is_empty();
        found.extend(newest(newer));
        any
    }

    async fn add_candidates(
        &mut self,
        homes: &[PathBuf],
        sighting: &mut Sighting,
        found: &mut BTreeMap<String, Found>,
    ) {
        let (process, runtime, live) = (self.process, runtime(self.pane), self.live().await);
        let (cwd, is_codex) = (&process.cwd, runtime == AgentRuntime::Codex);
        let mut titled: Vec<&String> = process.titled.iter().map(|named| &named.id).collect();
        // Names repeat over the months. Ids sort by time.
        titled.retain(|id| !is_codex || live.is_empty() || live.contains(id));
        titled.drain(..titled.len().saturating_sub(MAX_LOGS));
        sighting.titled = titled.iter().map(|id| (*id).clone()).collect();

        // Codex's locks list every session in use. Claude's status files list other processes' sessions.
        let mut others = BTreeMap::new();
        if is_codex && !(live.is_empty() && titled.is_empty()) {
            for id in if titled.is_empty() { live.iter().collect() } else { titled } {
                let log = self.library.find(runtime, homes, cwd, id);
                sighting.unlogged_exists |= log.is_none();
                others.extend(log.map(|log| (id.clone(), log)));
            }
        } else {
            let is_free = |id: &str| live.iter().all(|other| other != id);
            others = self.library.recent(runtime, homes, cwd, process.started_at - RECENT_SECONDS, is_free);
        }
        let mut is_here = |log: &Found| self.library.directory(runtime, log).as_deref() == Some(Path::new(cwd));
        let (here, elsewhere): (BTreeMap<_, _>, _) = others.into_iter().partition(|(_, log)| is_here(log));
        // With `--cd`, a session's directory is not its process's.
        found.extend(newest(if here.is_empty() && !sighting.titled.is_empty() { elsewhere } else { here }));
    }
}

fn newest(logs: BTreeMap<String, Found>) -> impl Iterator<Item = (String, Found)> {
    let mut logs: Vec<_> = logs.into_iter().collect();
    logs.sort_by(|(_, a), (_, b)| b.written.total_cmp(&a.written));
    logs.into_iter().take(MAX_LOGS)
}
