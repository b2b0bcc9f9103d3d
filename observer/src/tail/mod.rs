//! Follows every session's log. Logs take turns a slice at a time, so a long one delays neither the
//! others nor a request.

pub(crate) mod ingest;
mod lines;
mod peek;
mod reading;

use std::{collections::VecDeque, convert::Infallible, fs::File, io, path::Path, time::Duration};

use ingest::Remaining;
pub use peek::{Peek, PeekedMessage, peek};
pub use reading::Reading;
use tokio::time::{Instant, sleep_until};
use tonic::Code;

use crate::{
    store::Store,
    watches::{Target, Watches},
};

/// The pause after the store has failed, as it does on a full disk.
const RETRY: Duration = Duration::from_secs(5);

/// Runs until it is dropped. All that it knows is in the store, so it can be dropped at any time.
pub async fn run(store: &Store) -> Infallible {
    let mut watches = Watches::default();
    let (mut live, mut backfills) = (VecDeque::new(), VecDeque::new());
    let mut resume_at = None;
    // A new log or a long stretch was read, so there is memory worth giving back.
    let mut has_read_much = false;
    store.logs_changed.notify_one();
    loop {
        let turn = async {
            match resume_at {
                Some(instant) => sleep_until(instant).await,
                None => tokio::task::yield_now().await,
            }
        };
        let changed = tokio::select! {
            biased;
            () = store.logs_changed.notified() => {
                has_read_much = true;
                let targets = store.read(|db| Ok(db.logs()?.into_iter().map(|(id, log)| (id, Target::File(log))).collect()));
                targets.map(|targets| watches.follow(targets)).unwrap_or_default()
            }
            changed = watches.changed() => changed,
            () = turn, if !live.is_empty() || !backfills.is_empty() => {
                resume_at = None;
                Vec::new()
            }
        };
        changed.into_iter().for_each(|(id, _)| enqueue(&mut live, id));
        if resume_at.is_none()
            && let Some(id) = live.pop_front().or_else(|| backfills.pop_front())
        {
            let step = ingest::step(store, &id);
            has_read_much |= matches!(step, Ok(Remaining::Live | Remaining::Backfill));
            match step {
                Ok(Remaining::Nothing) => {}
                Ok(Remaining::Live) => live.push_back(id),
                Ok(Remaining::Backfill) => enqueue(&mut backfills, id),
                Err(status) if status.code() == Code::NotFound => {}
                Err(_) => {
                    live.push_back(id);
                    resume_at = Some(Instant::now() + RETRY);
                }
            }
            if live.is_empty() && backfills.is_empty() && std::mem::take(&mut has_read_much) {
                store.release_memory();
            }
            // A log that grows without pause would otherwise keep the thread.
            tokio::task::yield_now().await;
        }
    }
}

fn enqueue(queue: &mut VecDeque<String>, id: String) {
    if !queue.contains(&id) {
        queue.push_back(id);
    }
}

/// The log, and its size.
fn open(path: &Path) -> io::Result<(File, u64)> {
    // Opening a FIFO would wait for a writer.
    if !path.metadata()?.is_file() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let file = vmux_shared::sandbox::open(path)?;
    let size = file.metadata()?.len();
    Ok((file, size))
}
