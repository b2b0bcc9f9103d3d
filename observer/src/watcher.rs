//! inotify on tokio, a batch of events at a time.

use std::{io, path::Path};

use futures_util::{FutureExt, StreamExt};
pub use inotify::{EventMask, EventOwned as Event, WatchDescriptor, WatchMask};
use inotify::{EventStream, Inotify};

pub struct Watcher(EventStream<Vec<u8>>);

impl Watcher {
    pub fn new() -> io::Result<Self> {
        Inotify::init()?.into_event_stream(vec![0; 16 << 10]).map(Self)
    }

    pub fn add(&self, path: &Path, mask: WatchMask) -> io::Result<WatchDescriptor> {
        self.0.watches().add(path, mask)
    }

    /// Ends a watch, unless the kernel already has.
    pub fn remove(&self, watch: WatchDescriptor) {
        let _ = self.0.watches().remove(watch);
    }

    /// Waits for an event, and returns it with those behind it. Safe to cancel.
    pub async fn events(&mut self) -> io::Result<Vec<Event>> {
        let mut events = vec![self.0.next().await.ok_or(io::ErrorKind::UnexpectedEof)??];
        while let Some(Some(event)) = self.0.next().now_or_never() {
            events.push(event?);
        }
        Ok(events)
    }
}
