//! Which sessions a Codex process might run. It keeps no status file, and by default its sessions
//! live in a daemon that all panes share.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::{BufRead, BufReader, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use serde::Deserialize;
use vmux_proto::NamedSession;

use crate::{detect::Process, host::processes};

pub const LOCKS: &str = "thread-writer-locks";
const ID_CHARS: usize = 36;
/// Enough of an id to be past its timestamp and into its random part.
const MIN_ID_PREFIX: usize = 23;
const MAX_INDEX_BYTES: u64 = 8 << 20;
const MAX_ENTRIES: usize = 4096;

pub fn home(process: &Process) -> Option<PathBuf> {
    let default = || Some(Path::new(&processes::variable(process.pid, "HOME")?).join(".codex"));
    processes::variable(process.pid, "CODEX_HOME").map(PathBuf::from).or_else(default).filter(|home| home.is_absolute())
}

fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_ENTRIES).map(|entry| entry.path())
}

/// The session of a log or a lock, and the home that it is in.
fn session_of(path: &Path) -> Option<(String, &Path)> {
    let name = path.file_name()?.to_str()?;
    let (stem, folder) = match name.strip_suffix(".lock") {
        Some(stem) => (stem, LOCKS),
        None => (name.strip_prefix("rollout-")?.strip_suffix(".jsonl")?, "sessions"),
    };
    let home = path.ancestors().find(|ancestor| ancestor.ends_with(folder))?.parent()?;
    Some((stem.get(stem.len().checked_sub(ID_CHARS)?..)?.to_owned(), home))
}

pub fn live(home: &Path) -> Vec<String> {
    entries(home.join(LOCKS)).filter_map(|path| Some(session_of(&path)?.0)).collect()
}

/// The sessions in the two newest `sessions/YYYY/MM/DD` folders.
fn lately_logged(home: &Path) -> Vec<String> {
    let mut level = vec![home.join("sessions")];
    for _ in 0..3 {
        let sorted: BTreeSet<PathBuf> = level.iter().flat_map(entries).collect();
        level = sorted.into_iter().rev().take(2).collect();
    }
    level.iter().flat_map(entries).filter_map(|path| Some(session_of(&path)?.0)).collect()
}

/// The sessions that the terminal program itself has open: the agent's process, or the native program
/// under its npm wrapper. The daemon holds every pane's, and is not in the foreground. Nor is a
/// command that the agent runs, which may be another Codex.
pub fn open_sessions(agent: &Process, all: &[Process]) -> (Vec<String>, Option<PathBuf>) {
    let is_own = |process: &&Process| {
        let is_wrapped = process.parent == agent.pid && process.foreground && process.name.starts_with("codex");
        (process.pid == agent.pid || is_wrapped) && !process.argv.iter().any(|argument| argument == "app-server")
    };
    let descriptors = all.iter().filter(is_own).flat_map(|process| entries(format!("/proc/{}/fd", process.pid)));
    let open: BTreeMap<String, PathBuf> = descriptors
        .filter_map(|descriptor| session_of(&fs::read_link(descriptor).ok()?).map(|(id, home)| (id, home.into())))
        .collect();
    (open.keys().cloned().collect(), open.into_values().next())
}

/// The parts of a title, which may be cut short: `⠋ Explain the cart... | shop-api`.
fn is_in_title(title: &str, name: &str, min_prefix: usize) -> bool {
    let bare =
        |text: &str| text.trim_start_matches(|character: char| !character.is_alphanumeric()).trim_end().to_owned();
    let name = bare(&name.split_whitespace().collect::<Vec<_>>().join(" "));
    let starts = [0].into_iter().chain(title.match_indices(" | ").map(|(at, _)| at));
    !name.is_empty()
        && starts.map(|at| bare(&title[at..])).any(|rest| {
            let part = rest.split(" | ").next().unwrap_or_default();
            let cut = part.strip_suffix("...").or_else(|| part.strip_suffix('…'));
            // The last part is the project, and a conversation may be named after it.
            rest.strip_prefix(&name).is_some_and(|after| after.starts_with(" | "))
                || cut.is_some_and(|start| start.len() >= min_prefix && name.starts_with(start.trim_end()))
        })
}

/// With `thread-id` in `tui.terminal_title`, the title has the start of the id.
pub fn id_in_title(title: &str, home: &Path) -> Option<String> {
    let is_shown = |id: &String| title.contains(id.as_str()) || is_in_title(title, id, MIN_ID_PREFIX);
    let mut words = title.split(|character: char| !character.is_ascii_hexdigit() && character != '-');
    words.find(|word| word.len() >= MIN_ID_PREFIX)?;
    let mut shown: Vec<String> = match home.join(LOCKS).is_dir() {
        true => live(home).into_iter().filter(is_shown).collect(),
        // Not every release keeps locks. An id within a thread's name may be any finished session's.
        false => lately_logged(home).into_iter().filter(|id| is_in_title(title, id, MIN_ID_PREFIX)).collect(),
    };
    shown.pop().filter(|_| shown.is_empty())
}

#[derive(Deserialize)]
struct IndexEntry {
    id: String,
    thread_name: String,
}

/// The sessions that a title names, looked up again only when the title or the index has changed.
#[derive(Default)]
pub struct Names {
    of: (String, u64),
    found: Vec<NamedSession>,
}

impl Names {
    pub fn in_title(&mut self, title: &str, home: &Path) -> Vec<NamedSession> {
        let path = home.join("session_index.jsonl");
        let size = path.metadata().ok().filter(fs::Metadata::is_file).map_or(0, |file| file.len());
        let of = (title.trim_start_matches(|character: char| !character.is_alphanumeric()).to_owned(), size);
        if self.of != of {
            self.found = if size == 0 { Vec::new() } else { search(&path, size, title).unwrap_or_default() };
            self.of = of;
        }
        self.found.clone()
    }
}

/// A later line renames a session.
fn search(path: &Path, size: u64, title: &str) -> Option<Vec<NamedSession>> {
    let mut file = File::open(path).ok()?;
    file.seek(SeekFrom::Start(size.saturating_sub(MAX_INDEX_BYTES))).ok()?;
    let mut found = BTreeMap::new();
    for line in BufReader::new(file.take(MAX_INDEX_BYTES)).split(b'\n').map_while(Result::ok) {
        match serde_json::from_slice(&line) {
            Ok(IndexEntry { id, thread_name }) if is_in_title(title, &thread_name, 1) => found.insert(id, thread_name),
            Ok(IndexEntry { id, .. }) => found.remove(&id),
            Err(_) => None,
        };
    }
    Some(found.into_iter().map(|(id, name)| NamedSession { id, name }).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_behind_a_spinner_or_an_alert_and_when_cut() {
        for title in
            ["Fix a | b | shop", "⠋ Fix a | b | shop", "[ ! ] Action Required | Fix a | b | shop", "Fix... | shop"]
        {
            assert!(is_in_title(title, "Fix a | b", 1), "{title}");
        }
    }

    #[test]
    fn the_project_or_a_longer_name_is_not_the_name() {
        assert!(!is_in_title("shop", "shop", 1));
        assert!(!is_in_title("Fix the cart | shop", "Fix the", 1));
    }
}
