//! The file in which an agent reports on itself, as Claude Code does in `sessions/<pid>.json`.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use vmux_shared::Instance;

use super::{processes, read_start};
use crate::detect::{Process, Report, StatusFile};

const MAX_BYTES: usize = 64 << 10;
const MAX_FILES_SEARCHED: usize = 1000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct AgentStatus {
    pub session_id: Option<String>,
    pub cwd: Option<String>,
    pub version: Option<String>,
    status: String,
    waiting_for: Option<String>,
    pid: u32,
    proc_start: Option<String>,
    job_id: Option<String>,
    parked_job_id: Option<String>,
}

impl AgentStatus {
    pub fn report(&self) -> Option<Report> {
        (!self.status.is_empty()).then(|| Report { status: self.status.clone(), waiting_for: self.waiting_for.clone() })
    }

    pub fn is_busy(&self) -> bool {
        self.status == "busy"
    }

    /// The session runs in a background process, and the pane only shows it.
    pub fn is_parked(&self) -> bool {
        self.job_id.is_some() || self.parked_job_id.is_some()
    }

    fn start_ticks(&self) -> Option<u64> {
        self.proc_start.as_ref()?.parse().ok()
    }
}

/// Where agents keep their files when their own environment does not tell.
pub struct Homes {
    user: PathBuf,
    configured: Vec<PathBuf>,
}

impl Homes {
    pub fn new(Instance { config, paths, .. }: &Instance) -> Self {
        let configured = config.agents.claude_home.iter().map(|home| paths.resolve(home)).collect();
        Self { user: paths.home.clone(), configured }
    }

    /// The folder of this agent's status files. Its environment decides, unless that cannot be read or
    /// leads nowhere.
    pub fn folder(&self, pid: u32, place: &StatusFile) -> PathBuf {
        let user = processes::variable(pid, "HOME").map_or_else(|| self.user.clone(), PathBuf::from);
        let named = processes::variable(pid, &place.home_variable);
        let own = user.join(named.as_ref().unwrap_or(&place.default_home));
        let configured = || self.configured.iter().filter(|_| named.is_none());
        let reports_in = |home: &&PathBuf| home.join(&place.folder).join(format!("{pid}.json")).exists();
        let home = [&own].into_iter().chain(configured()).find(reports_in);
        let home = home.or_else(|| [&own].into_iter().chain(configured()).find(|home| home.is_dir()));
        home.unwrap_or(&own).join(&place.folder)
    }
}

/// The process's status. The file is rewritten in place, so a torn read leaves `previous` standing.
pub fn read(folder: &Path, process: &Process, previous: Option<AgentStatus>) -> Option<AgentStatus> {
    let text = read_start(folder.join(format!("{}.json", process.pid)), MAX_BYTES)?;
    let Ok(own) = serde_json::from_str::<AgentStatus>(&text) else { return previous };
    // The file outlives a SIGKILL, and its pid may have been reused.
    if own.start_ticks().is_some_and(|ticks| ticks != process.start_ticks) {
        return None;
    }
    match &own.parked_job_id {
        // Its own file goes stale, so it says nothing about the session.
        Some(job) => Some(find_job(folder, job).unwrap_or(AgentStatus { status: String::new(), ..own })),
        None => Some(own),
    }
}

fn find_job(folder: &Path, job: &str) -> Option<AgentStatus> {
    running(folder).find(|status| status.job_id.as_deref() == Some(job))
}

/// The status of every process that reports in this folder.
pub fn running(folder: &Path) -> impl Iterator<Item = AgentStatus> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_FILES_SEARCHED);
    entries
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "json"))
        .filter_map(|path| serde_json::from_str::<AgentStatus>(&read_start(path, MAX_BYTES)?).ok())
        .filter(|status| status.start_ticks().is_none_or(|ticks| processes::is_running(status.pid, ticks)))
}
