//! What the broker reads from this machine, apart from tmux.

pub mod git;
pub mod manifests;
pub mod pause;
pub mod processes;
pub mod status_file;

use std::{fs::OpenOptions, io::Read, os::unix::fs::OpenOptionsExt, path::Path};

/// The start of a small file. Opening cannot block, even if the name turns out to be a FIFO's.
fn read_start(path: impl AsRef<Path>, limit: usize) -> Option<String> {
    let file = OpenOptions::new().read(true).custom_flags(nix::fcntl::OFlag::O_NONBLOCK.bits()).open(path).ok()?;
    let mut bytes = Vec::with_capacity(1024);
    file.take(limit as u64).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
