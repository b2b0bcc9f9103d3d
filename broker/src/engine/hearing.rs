//! The thread that waits on inotify. Every write to a pane wakes it, and few are news. A wake-up through
//! the async runtime costs several times as much, and one behind a busy loop would misjudge the write's time.

use std::{io, os::fd::AsFd, sync::Arc, thread, time::Duration};

use inotify::{Inotify, Watches};
use nix::poll::{PollFd, PollFlags, ppoll};
use tokio::time::Instant;

use super::{Engine, state::State};

/// Gives the handle that adds watches.
pub fn start(engine: Arc<Engine>) -> io::Result<Watches> {
    let inotify = Inotify::init()?;
    let watches = inotify.watches();
    thread::Builder::new().spawn(move || hear(&engine, inotify))?;
    Ok(watches)
}

fn hear(engine: &Engine, mut inotify: Inotify) -> ! {
    let (mut buffer, mut patience) = ([0; 4096], None::<Duration>);
    loop {
        let ready = ppoll(&mut [PollFd::new(inotify.as_fd(), PollFlags::POLLIN)], patience.map(Into::into), None);
        let now = Instant::now();
        let events = (ready == Ok(1)).then(|| inotify.read_events(&mut buffer).ok()).flatten();

        let mut state = engine.state();
        let State { listener, panes, .. } = &mut *state;
        let is_urgent = listener.hear(events.into_iter().flatten(), panes, now);
        patience = listener.deadline().map(|deadline| deadline - now);
        drop(state);
        if is_urgent {
            engine.wake.notify_one();
        }
    }
}
