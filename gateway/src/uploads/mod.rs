//! Images that wait in `~/.vmux/uploads` for an agent to read them.
//!
//! The directory is the only record of the quota, since several instances share it. An upload takes
//! its room by growing its file before it writes, so one that is slow holds nothing but that room.

mod format;

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use bytes::Bytes;
pub use format::Format;
use futures_util::{Stream, StreamExt};
use tokio::io::AsyncWriteExt;
use uuid::Uuid;
use vmux_shared::{
    clock,
    sandbox::{self, renewable},
};

const MAX_IMAGE_BYTES: u64 = 20 << 20;
const QUOTA_BYTES: u64 = 200 << 20;
/// Keeps a heap of tiny images from filling the disk with blocks, and each count of the quota quick.
const MAX_FILES: usize = 2000;
const LIFETIME: Duration = Duration::from_secs(24 * 3600);
const CLEAN_EVERY: Duration = Duration::from_secs(3600);
/// An upload that sends nothing for this long gives up its room.
const STALL: Duration = Duration::from_secs(60);
/// An upload of undeclared length takes this much room, and then doubles it: each step counts every file.
const FIRST_ROOM_BYTES: u64 = 256 << 10;
const PARTIAL: &str = "part";

#[derive(Debug)]
pub enum Refusal {
    NotThatImage,
    TooLarge,
    Interrupted,
    Full,
    Disk(io::Error),
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self::Disk(error)
    }
}

pub struct Stored {
    pub id: Uuid,
    pub path: PathBuf,
    pub format: Format,
    pub size: u64,
    pub expires_at: u64,
}

/// Streams the body to a file that gets its name only once it is whole.
pub async fn store<E>(
    directory: &Path,
    format: Format,
    declared: Option<u64>,
    mut body: impl Stream<Item = Result<Bytes, E>> + Unpin,
) -> Result<Stored, Refusal> {
    if declared.is_some_and(|declared| declared > MAX_IMAGE_BYTES) {
        return Err(Refusal::TooLarge);
    }
    let mut next = async || match tokio::time::timeout(STALL, body.next()).await {
        Ok(chunk) => chunk.transpose().map_err(|_| Refusal::Interrupted),
        Err(_) => Err(Refusal::Interrupted),
    };
    let mut head = Vec::new();
    while head.len() < format::HEAD_BYTES
        && let Some(chunk) = next().await?
    {
        head.extend_from_slice(&chunk);
    }
    if !(format.begins)(&head) {
        return Err(Refusal::NotThatImage);
    }

    let id = Uuid::new_v4();
    let mut partial = Partial::create(directory, id)?;
    let mut writer = tokio::fs::File::from_std(partial.file.try_clone()?);
    let (mut chunk, mut size) = (Some(Bytes::from(head)), 0);
    while let Some(bytes) = chunk {
        size += bytes.len() as u64;
        if size > MAX_IMAGE_BYTES {
            return Err(Refusal::TooLarge);
        }
        partial.make_room(directory, size.max(declared.unwrap_or(0)), declared.is_none())?;
        writer.write_all(&bytes).await?;
        chunk = next().await?;
    }
    writer.flush().await?;
    writer.set_len(size).await?;
    writer.sync_all().await?;
    let path = path_of(directory, id, format);
    renewable::rename(&partial.path, &path)?;
    Ok(Stored { id, path, format, size, expires_at: clock::now() as u64 + LIFETIME.as_secs() })
}

/// The image with this id, unless it has expired.
pub fn find(directory: &Path, id: &str) -> Option<PathBuf> {
    let id = id.parse().ok()?;
    let mut paths = Format::ALL.into_iter().map(|format| path_of(directory, id, format));
    paths.find(|path| path.metadata().is_ok_and(|metadata| !is_expired(&metadata)))
}

/// Removes old images, and what a killed gateway left half written, now and then hourly.
pub async fn keep_clean(directory: PathBuf) {
    loop {
        let _ = lock(&directory).and_then(|_lock| clean(&directory));
        tokio::time::sleep(CLEAN_EVERY).await;
    }
}

fn path_of(directory: &Path, id: Uuid, format: Format) -> PathBuf {
    directory.join(format!("{}.{}", id.simple(), format.extension))
}

/// An upload in progress. Its lock tells it from a dead one, and dropping it removes the file.
struct Partial {
    path: PathBuf,
    file: File,
    room: u64,
}

impl Partial {
    fn create(directory: &Path, id: Uuid) -> io::Result<Self> {
        let _lock = lock(directory)?;
        let path = directory.join(format!(".{}.{PARTIAL}", id.simple()));
        let partial = Self { file: renewable::create(&path)?, path, room: 0 };
        partial.file.lock()?;
        Ok(partial)
    }

    fn make_room(&mut self, directory: &Path, needed: u64, with_spare: bool) -> Result<(), Refusal> {
        if needed > self.room {
            let _lock = lock(directory)?;
            let (files, bytes) = clean(directory)?;
            let available = (QUOTA_BYTES + self.room).saturating_sub(bytes);
            if needed > available || files > MAX_FILES {
                return Err(Refusal::Full);
            }
            let ample = needed.next_power_of_two().clamp(FIRST_ROOM_BYTES, MAX_IMAGE_BYTES);
            self.room = if with_spare { ample.min(available) } else { needed };
            self.file.set_len(self.room)?;
        }
        Ok(())
    }
}

impl Drop for Partial {
    fn drop(&mut self) {
        let _ = renewable::remove(&self.path);
    }
}

/// Keeps other instances out while room is counted and taken. It is never held across a wait.
fn lock(directory: &Path) -> io::Result<File> {
    let handle = renewable::directory(directory)?;
    handle.lock()?;
    Ok(handle)
}

/// Returns how many files and bytes remain.
fn clean(directory: &Path) -> io::Result<(usize, u64)> {
    let (mut files, mut bytes) = (0, 0);
    for path in sandbox::list(directory)? {
        let Some(metadata) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) else { continue };
        let is_partial = path.extension().is_some_and(|extension| extension == PARTIAL);
        let is_abandoned = is_partial && sandbox::open(&path).is_ok_and(|file| file.try_lock().is_ok());
        if !((is_abandoned || is_expired(&metadata)) && renewable::remove(&path).is_ok()) {
            files += 1;
            bytes += metadata.len();
        }
    }
    Ok((files, bytes))
}

fn is_expired(metadata: &fs::Metadata) -> bool {
    metadata.modified().is_ok_and(|modified| modified.elapsed().is_ok_and(|age| age >= LIFETIME))
}
