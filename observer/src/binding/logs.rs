//! Finds the logs that an agent pane might be writing, and reads as little of them as binding needs.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use vmux_proto::AgentRuntime;
use vmux_shared::{clock, sandbox};

use super::decide::Log;
use crate::tail::{self, Peek};

/// A folder's time is too coarse to show a second change that follows this closely.
const RACY: Duration = Duration::from_secs(2);
/// How long a logged message may take to be seen on screen.
const DRAWING_SECONDS: f64 = 2.0;
const MAX_CACHED: usize = 4096;
const MAX_PEEKS: usize = 256;
const LATEST_MESSAGES: usize = 4;
const KEPT_CHARS: usize = 400;
const RECENT_DAYS: usize = 2;
const ID_CHARS: usize = 36;

/// A log file, before any of it is read.
#[derive(Clone, Debug)]
pub struct Found {
    pub path: PathBuf,
    pub born: f64,
    pub written: f64,
    size: u64,
}

impl Found {
    pub fn at(path: &Path) -> Option<Self> {
        let file = path.metadata().ok().filter(|file| file.is_file())?;
        let seconds = |time: SystemTime| time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
        let written = seconds(file.modified().ok()?);
        Some(Self { path: path.into(), born: file.created().map_or(written, seconds), written, size: file.len() })
    }
}

/// What a look rests on. Another look finds the same, until something in these folders changes.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub folders: BTreeSet<PathBuf>,
    /// Time alone will change what was found, or some of it could not be read.
    pub are_unsettled: bool,
}

/// Listings and glimpses, kept until the folder or file changes.
#[derive(Default)]
pub struct Library {
    folders: HashMap<PathBuf, (SystemTime, Arc<[PathBuf]>)>,
    peeks: HashMap<PathBuf, (u64, Arc<Peek>)>,
    /// Those of the look that is under way.
    pub sources: Sources,
}

/// Claude's folder for a directory's logs.
pub fn project_folder(home: &Path, cwd: &str) -> PathBuf {
    let dashed = |character: char| {
        if character.is_ascii_alphanumeric() { character.into() } else { "-".repeat(character.len_utf16()) }
    };
    home.join("projects").join(cwd.chars().map(dashed).collect::<String>())
}

/// The id comes from a file that the agent wrote, and must not lead out of the folder.
pub fn claude_log(folder: &Path, id: &str) -> Option<PathBuf> {
    let is_plain = id.chars().all(|character| character.is_ascii_alphanumeric() || "-_".contains(character));
    is_plain.then(|| folder.join(format!("{id}.jsonl")))
}

fn id_of(runtime: AgentRuntime, path: &Path) -> Option<&str> {
    let stem = path.file_name()?.to_str()?.strip_suffix(".jsonl")?;
    match runtime {
        AgentRuntime::Claude => Some(stem),
        AgentRuntime::Codex => stem.get(stem.len().checked_sub(ID_CHARS)?..),
    }
}

impl Library {
    /// Sorted by name.
    fn list(&mut self, folder: &Path) -> Arc<[PathBuf]> {
        let Some(changed) = folder.metadata().ok().filter(|it| it.is_dir()).and_then(|it| it.modified().ok()) else {
            return Arc::default();
        };
        if let Some((_, paths)) = self.folders.get(folder).filter(|(listed, _)| *listed == changed) {
            return paths.clone();
        }
        let Ok(mut paths) = sandbox::list(folder) else {
            self.sources.are_unsettled = true;
            return Arc::default();
        };
        paths.sort();
        let paths: Arc<[PathBuf]> = paths.into();
        if self.folders.len() < MAX_CACHED && changed.elapsed().is_ok_and(|age| age > RACY) {
            self.folders.insert(folder.into(), (changed, paths.clone()));
        }
        paths
    }

    /// Codex's `sessions/YYYY/MM/DD` folders, newest first.
    fn days(&mut self, home: &Path) -> Vec<PathBuf> {
        let mut level = vec![home.join("sessions")];
        for _ in 0..3 {
            self.sources.folders.extend(level.iter().cloned());
            level =
                level.iter().flat_map(|folder| self.list(folder).iter().rev().cloned().collect::<Vec<_>>()).collect();
        }
        self.sources.folders.extend(level.iter().take(RECENT_DAYS).cloned());
        level
    }

    pub fn find(&mut self, runtime: AgentRuntime, homes: &[PathBuf], cwd: &str, id: &str) -> Option<Found> {
        homes.iter().find_map(|home| match runtime {
            AgentRuntime::Claude => {
                let within = |folder: &Path| Found::at(&claude_log(folder, id)?);
                within(&project_folder(home, cwd))
                    .or_else(|| self.list(&home.join("projects")).iter().find_map(|it| within(it)))
            }
            AgentRuntime::Codex => self
                .days(home)
                .iter()
                .find_map(|day| Found::at(self.list(day).iter().find(|path| id_of(runtime, path) == Some(id))?)),
        })
    }

    /// The logs written since then, of Claude in this directory or begun by Codex in its last two days.
    pub fn recent(
        &mut self,
        runtime: AgentRuntime,
        homes: &[PathBuf],
        cwd: &str,
        since: f64,
        is_wanted: impl Fn(&str) -> bool,
    ) -> BTreeMap<String, Found> {
        let folders: Vec<PathBuf> = match runtime {
            AgentRuntime::Claude => homes.iter().map(|home| project_folder(home, cwd)).collect(),
            AgentRuntime::Codex => {
                homes.iter().flat_map(|home| self.days(home).into_iter().take(RECENT_DAYS)).collect()
            }
        };
        let listings: Vec<_> = folders.iter().map(|folder| self.list(folder)).collect();
        self.sources.folders.extend(folders);
        let found =
            |path: &PathBuf| Some((id_of(runtime, path).filter(|id| is_wanted(id))?.to_owned(), Found::at(path)?));
        listings
            .iter()
            .flat_map(|paths| paths.iter())
            .filter_map(found)
            .filter(|(_, log)| log.written >= since)
            .collect()
    }

    /// Where the session ran. That never changes, so a log that has grown is not read again for it.
    pub fn directory(&mut self, runtime: AgentRuntime, found: &Found) -> Option<PathBuf> {
        let known = self.peeks.get(&found.path).map(|(_, peek)| peek.clone()).filter(|peek| !peek.directory.is_empty());
        let peek = known.or_else(|| self.peek(runtime, found)).filter(|peek| !peek.subagent)?;
        Some(Path::new(&peek.directory).canonicalize().unwrap_or_else(|_| peek.directory.clone().into()))
    }

    fn peek(&mut self, runtime: AgentRuntime, found: &Found) -> Option<Arc<Peek>> {
        self.sources.folders.extend(found.path.parent().map(Path::to_owned));
        if let Some((_, peek)) = self.peeks.get(&found.path).filter(|(size, _)| *size == found.size) {
            return Some(peek.clone());
        }
        let mut peek = tail::peek(runtime, &found.path).inspect_err(|_| self.sources.are_unsettled = true).ok()?;
        for message in &mut peek.messages {
            let characters: Vec<char> = message.text.chars().collect();
            if characters.len() > 2 * KEPT_CHARS {
                message.text =
                    characters[..KEPT_CHARS].iter().chain(&characters[characters.len() - KEPT_CHARS..]).collect();
            }
        }
        if self.peeks.len() >= MAX_PEEKS {
            self.peeks.clear();
        }
        let peek = Arc::new(peek);
        self.peeks.insert(found.path.clone(), (found.size, peek.clone()));
        Some(peek)
    }

    pub fn read(&mut self, runtime: AgentRuntime, homes: &[PathBuf], id: &str, found: &Found) -> Option<Log> {
        let peek = self.peek(runtime, found).filter(|peek| !peek.subagent)?;
        // A Codex fork shows its parent's history, and does not copy it.
        let parent = peek.forked_from.as_ref().filter(|_| runtime == AgentRuntime::Codex);
        let parent = parent.and_then(|id| self.find(runtime, homes, "", id)).and_then(|log| self.peek(runtime, &log));
        let inherited =
            parent.iter().flat_map(|parent| &parent.messages).filter(|message| message.at < Some(found.born));
        let mut latest: Vec<String> = inherited.chain(&peek.messages).map(|message| message.text.clone()).collect();
        latest.drain(..latest.len().saturating_sub(LATEST_MESSAGES));
        let Found { born, written, .. } = *found;
        let (forked_from, cleared) = (peek.forked_from.clone(), peek.cleared);
        let fresh = clock::now() - written < DRAWING_SECONDS;
        self.sources.are_unsettled |= fresh;
        Some(Log { id: id.into(), born, written, fresh, forked_from, cleared, latest, placed_before: false })
    }
}
