//! Says which files and folders may have changed.
//!
//! The watches are on directories, so they also see a file that appears later or is replaced. Where
//! the directory is missing too, its nearest ancestor is watched until it is there.

use std::{
    collections::HashMap,
    ffi::{OsStr, OsString},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use tokio::time::{Instant, sleep_until};

use crate::watcher::{Event, EventMask, WatchDescriptor, WatchMask, Watcher};

/// How often a target is looked at when inotify cannot watch it.
const POLL: Duration = Duration::from_millis(250);

pub enum Target {
    File(PathBuf),
    /// Every file directly in it.
    Folder(PathBuf),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// A file came or went.
    Listing,
    /// The file of this name was written to.
    Written(OsString),
    /// Anything may have happened, or nothing.
    Unknown,
}

struct Entry<K> {
    key: K,
    /// The name is that of a directory on the way to the target.
    is_ancestor: bool,
}

/// By the name that matters in one directory; `None` stands for every name.
type Entries<K> = HashMap<Option<OsString>, Vec<Entry<K>>>;

pub struct Watches<K> {
    watcher: Option<Watcher>,
    targets: Vec<(K, Target)>,
    entries: HashMap<WatchDescriptor, Entries<K>>,
    unwatched: Vec<K>,
    next_poll: Instant,
}

impl<K> Default for Watches<K> {
    fn default() -> Self {
        Self {
            watcher: None,
            targets: Vec::new(),
            entries: HashMap::new(),
            unwatched: Vec::new(),
            next_poll: Instant::now(),
        }
    }
}

impl<K: Clone + PartialEq> Watches<K> {
    /// Replaces the set of targets, and returns those that are to be looked at.
    pub fn follow(&mut self, targets: Vec<(K, Target)>) -> Vec<(K, Change)> {
        if self.watcher.is_none() && !targets.is_empty() {
            self.watcher =
                Watcher::new().inspect_err(|error| tracing::warn!("polling agent logs, without inotify: {error}")).ok();
        }
        self.targets = targets;
        self.rewatch()
    }

    /// Waits for targets that may have changed. Safe to cancel.
    pub async fn changed(&mut self) -> Vec<(K, Change)> {
        let events = async {
            match &mut self.watcher {
                Some(watcher) => watcher.events().await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            events = events => self.concerned(events),
            () = sleep_until(self.next_poll), if !self.unwatched.is_empty() => {
                self.next_poll = Instant::now() + POLL;
                self.unwatched.iter().map(|key| (key.clone(), Change::Unknown)).collect()
            }
        }
    }

    fn concerned(&mut self, events: io::Result<Vec<Event>>) -> Vec<(K, Change)> {
        let lost = EventMask::Q_OVERFLOW | EventMask::DELETE_SELF | EventMask::MOVE_SELF;
        let Some(events) = events.ok().filter(|events| events.iter().all(|event| !event.mask.intersects(lost))) else {
            self.rewatch();
            return self.targets.iter().map(|(key, _)| (key.clone(), Change::Unknown)).collect();
        };
        let (mut changes, mut is_nearer) = (Vec::new(), false);
        for event in events {
            let (Some(entries), Some(name)) = (self.entries.get(&event.wd), &event.name) else { continue };
            let is_write = event.mask.intersects(EventMask::MODIFY | EventMask::ATTRIB);
            let change = if is_write { Change::Written(name.clone()) } else { Change::Listing };
            for entry in [&event.name, &None].into_iter().filter_map(|name| entries.get(name)).flatten() {
                changes.push((entry.key.clone(), change.clone()));
                is_nearer |= entry.is_ancestor;
            }
        }
        if is_nearer {
            changes.extend(self.rewatch());
        }
        changes
    }

    /// Returns the targets whose watch is new or has moved: no event tells what happened before it.
    fn rewatch(&mut self) -> Vec<(K, Change)> {
        let mut moved = Vec::new();
        let earlier = std::mem::take(&mut self.entries);
        self.unwatched.clear();
        for (key, target) in &self.targets {
            match self.watcher.as_ref().and_then(|watcher| watch(watcher, target)) {
                Some((descriptor, name, is_ancestor)) => {
                    let mut known = earlier.get(&descriptor).and_then(|names| names.get(&name)).into_iter().flatten();
                    if !known.any(|entry| entry.key == *key) {
                        moved.push((key.clone(), Change::Unknown));
                    }
                    let entry = Entry { key: key.clone(), is_ancestor };
                    self.entries.entry(descriptor).or_default().entry(name).or_default().push(entry);
                }
                None => self.unwatched.push(key.clone()),
            }
        }
        for descriptor in earlier.into_keys().filter(|descriptor| !self.entries.contains_key(descriptor)) {
            self.watcher.iter().for_each(|watcher| watcher.remove(descriptor.clone()));
        }
        moved
    }
}

/// Watches the nearest directory that exists, and returns the name in it that leads to the target.
fn watch(watcher: &Watcher, target: &Target) -> Option<(WatchDescriptor, Option<OsString>, bool)> {
    let arrivals =
        WatchMask::CREATE | WatchMask::MOVED_TO | WatchMask::DELETE_SELF | WatchMask::MOVE_SELF | WatchMask::MASK_ADD;
    let writes = arrivals | WatchMask::MODIFY | WatchMask::ATTRIB;
    let (folder, name, mask) = match target {
        Target::File(path) => (path.parent()?, path.file_name(), writes),
        Target::Folder(path) => (path.as_path(), None, writes | WatchMask::DELETE | WatchMask::MOVED_FROM),
    };
    let mut missing: Option<&Path> = None;
    for path in folder.ancestors() {
        match watcher.add(path, if missing.is_none() { mask } else { arrivals }) {
            // The directory was made between the two attempts, so no event will tell of it.
            Ok(_) if missing.is_some_and(Path::is_dir) => return watch(watcher, target),
            Ok(descriptor) => {
                return Some((
                    descriptor,
                    missing.map_or(name, Path::file_name).map(OsStr::to_owned),
                    missing.is_some(),
                ));
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => missing = Some(path),
            Err(_) => break,
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[tokio::test]
    async fn a_log_whose_directory_appears_while_another_is_added_is_not_missed() {
        let home = tempfile::tempdir().unwrap();
        let path = |name: &str| home.path().join(name).join("log.jsonl");
        let mut watches = Watches::default();
        let mut follow = |names: &[&'static str]| {
            let due = watches.follow(names.iter().map(|name| (*name, Target::File(path(name)))).collect());
            due.into_iter().map(|(name, _)| name).collect::<Vec<_>>()
        };
        assert_eq!(follow(&["quiet", "late"]), ["quiet", "late"]);
        fs::create_dir(home.path().join("late")).unwrap();
        fs::write(path("late"), "{}\n").unwrap();
        assert_eq!(follow(&["quiet", "late", "new"]), ["late", "new"]);
    }

    #[tokio::test]
    async fn a_folder_that_appears_later_tells_of_files_that_come_grow_and_go() {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join("a/b");
        let mut watches = Watches::default();
        watches.follow(vec![((), Target::Folder(folder.clone()))]);
        fs::create_dir_all(&folder).unwrap();
        assert!(watches.changed().await.contains(&((), Change::Unknown)));
        fs::write(folder.join("log"), "{}\n").unwrap();
        fs::remove_file(folder.join("log")).unwrap();
        let changes: Vec<Change> = watches.changed().await.into_iter().map(|(_, change)| change).collect();
        assert_eq!(changes, [Change::Listing, Change::Written("log".into()), Change::Listing]);
    }
}
