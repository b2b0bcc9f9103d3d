//! How the broker learns of change without asking: inotify on each pane's tty, on `/dev/pts`, and on
//! the folders of the agents' status files.

use std::{collections::HashMap, ffi::OsStr, io, path::Path};

use inotify::{Event, EventMask, WatchDescriptor, WatchMask, Watches};
use vmux_shared::ids::PaneId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Signal {
    Written(PaneId),
    /// A terminal was opened or closed, perhaps a pane's.
    Terminals,
    /// Some program wrote to `/dev/tty`, as password prompts do. The event does not say whose terminal that is.
    ControllingTerminal,
    /// The file of this name changed, in one of the status folders.
    StatusFile(String),
    /// Events were lost.
    Overflow,
}

#[derive(Default)]
pub struct Signals {
    watcher: Option<Watches>,
    watches: HashMap<WatchDescriptor, Signal>,
}

impl Signals {
    /// Starts to work if it does not yet, and says whether it does. The user's inotify limits can run out
    /// and free up again.
    pub fn start(&mut self, open: impl FnOnce() -> io::Result<Watches>) -> bool {
        if self.is_working() {
            return true;
        }
        self.watcher = self.watcher.take().or_else(|| open().ok());
        self.watch(Path::new("/dev/pts"), WatchMask::CREATE | WatchMask::DELETE, Signal::Terminals)
    }

    pub fn is_working(&self) -> bool {
        self.watches.values().any(|signal| *signal == Signal::Terminals)
    }

    /// Returns whether writes will be reported.
    pub fn watch_tty(&mut self, tty: &str, pane: PaneId) -> bool {
        self.watch(Path::new(tty), WatchMask::MODIFY, Signal::Written(pane))
    }

    pub fn unwatch_tty(&mut self, pane: PaneId) {
        let Some(watcher) = &mut self.watcher else { return };
        for (watch, _) in self.watches.extract_if(|_, signal| *signal == Signal::Written(pane)) {
            // The kernel may have ended it already.
            let _ = watcher.remove(watch);
        }
    }

    /// Asks for one report of a write to `/dev/tty`.
    pub fn watch_controlling_terminal(&mut self) {
        self.watch(Path::new("/dev/tty"), WatchMask::MODIFY | WatchMask::ONESHOT, Signal::ControllingTerminal);
    }

    /// Returns whether the folder is watched now and was not before.
    pub fn watch_folder(&mut self, folder: &Path) -> bool {
        let (mask, before) = (WatchMask::CLOSE_WRITE | WatchMask::MOVED_TO | WatchMask::DELETE, self.watches.len());
        self.watch(folder, mask, Signal::StatusFile(String::new())) && self.watches.len() > before
    }

    fn watch(&mut self, path: &Path, mask: WatchMask, signal: Signal) -> bool {
        let watch = self.watcher.as_mut().and_then(|watcher| watcher.add(path, mask).ok());
        watch.map(|watch| self.watches.insert(watch, signal)).is_some()
    }

    pub fn meaning(&mut self, event: &Event<&OsStr>) -> Option<Signal> {
        match self.watches.get(&event.wd) {
            _ if event.mask.contains(EventMask::Q_OVERFLOW) => Some(Signal::Overflow),
            // A one-shot watch ends with its event; any other, when its file goes.
            Some(Signal::ControllingTerminal) => self.watches.remove(&event.wd),
            _ if event.mask.contains(EventMask::IGNORED) => self.watches.remove(&event.wd).and(None),
            Some(Signal::StatusFile(_)) => Some(Signal::StatusFile(event.name?.to_str()?.into())),
            other => other.cloned(),
        }
    }
}
