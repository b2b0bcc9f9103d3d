//! The audit trail, as lines of JSON. Refusals have files of their own, so that a token which may do
//! nothing cannot push out the record of what was done.

use std::{
    fs::{self, File},
    io::{self, Write},
    ops::Range,
    os::unix::fs::{FileExt, OpenOptionsExt},
    path::PathBuf,
};

use vmux_proto::AuditEntry;
use vmux_shared::clock;

/// About 25,000 entries. The file before the current one is kept too.
const MAX_FILE_BYTES: u64 = 4 << 20;
const MAX_FIELD_CHARS: usize = 200;
/// Above the longest line that those fields make.
const LINE_BYTES: u64 = 8 << 10;
const KINDS: [&str; 2] = ["changes", "refusals"];

pub struct Trail {
    folder: PathBuf,
    /// Read from the files when it is first needed.
    last_id: Option<u64>,
}

impl Trail {
    pub fn open(folder: PathBuf) -> Self {
        Self { folder, last_id: None }
    }

    pub fn append(&mut self, mut entry: AuditEntry) -> io::Result<()> {
        entry.id = self.last_id.or_else(|| self.list(None, 1).first().map(|last| last.id)).unwrap_or(0) + 1;
        (self.last_id, entry.created) = (Some(entry.id), clock::now_millis());
        for text in [&mut entry.method, &mut entry.path].into_iter().chain(&mut entry.pane).chain(&mut entry.session) {
            *text = text.chars().take(MAX_FIELD_CHARS).collect();
        }
        let [current, older] = self.files(KINDS[usize::from(matches!(entry.status, 400..499))]);
        if fs::metadata(&current).is_ok_and(|file| file.len() > MAX_FILE_BYTES) {
            fs::rename(&current, older)?;
        }
        // The newline comes first, so that a line cut short by a full disk spoils no other.
        let line = format!("\n{}", serde_json::to_string(&entry)?);
        File::options().create(true).append(true).mode(0o600).open(current)?.write_all(line.as_bytes())
    }

    /// Newest first.
    pub fn list(&self, before: Option<u64>, limit: usize) -> Vec<AuditEntry> {
        let files = KINDS.iter().flat_map(|kind| self.files(kind)).filter_map(|path| File::open(path).ok());
        let mut entries: Vec<_> = files.flat_map(|file| latest(&file, before.unwrap_or(u64::MAX), limit)).collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.id));
        entries.truncate(limit);
        entries
    }

    fn files(&self, kind: &str) -> [PathBuf; 2] {
        ["jsonl", "1.jsonl"].map(|extension| self.folder.join(format!("audit-{kind}.{extension}")))
    }
}

/// The file's last entries with an id below `before`. Ids rise through a file, so only those are read.
fn latest(file: &File, before: u64, limit: usize) -> Vec<AuditEntry> {
    let (mut low, mut high) = (0, file.metadata().map_or(0, |file| file.len()));
    while high - low > LINE_BYTES {
        let middle = low.midpoint(high);
        match entries_in(&read(file, middle..middle + 2 * LINE_BYTES)).next() {
            Some(entry) if entry.id < before => low = middle,
            _ => high = middle,
        }
    }
    let mut reach = 2 * LINE_BYTES;
    loop {
        let bytes = read(file, high.saturating_sub(reach)..high + LINE_BYTES);
        let found: Vec<_> = entries_in(&bytes).rev().filter(|entry| entry.id < before).take(limit).collect();
        if found.len() == limit || reach >= high {
            return found;
        }
        reach *= 4;
    }
}

fn read(file: &File, range: Range<u64>) -> Vec<u8> {
    let mut bytes = vec![0; (range.end - range.start) as usize];
    let length = file.read_at(&mut bytes, range.start).unwrap_or(0);
    bytes.truncate(length);
    bytes
}

/// A line that is cut, by the range or by a full disk, is passed over.
fn entries_in(bytes: &[u8]) -> impl DoubleEndedIterator<Item = AuditEntry> {
    bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_page_is_whole_whatever_the_lines_hold() {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(5));
        let mut trail = Trail::open(folder.path().into());
        for id in 1..=600 {
            let path = "\u{1}".repeat(random.usize(0..400));
            let status = if random.u8(..) < 40 { 403 } else { 200 };
            trail.append(AuditEntry { pane: Some(path.clone()), path, status, ..AuditEntry::default() }).unwrap();
            if id % 50 == 0 {
                let mut file = File::options().append(true).open(&trail.files(KINDS[0])[0]).unwrap();
                file.write_all(b"\n{\"id\":9").unwrap();
            }
        }
        for _ in 0..60 {
            let (before, limit) = (random.u64(1..620), random.usize(1..80));
            let ids: Vec<_> = trail.list(Some(before), limit).iter().map(|entry| entry.id).collect();
            assert_eq!(ids, Vec::from_iter((1..before.min(601)).rev().take(limit)), "before {before}");
        }
    }
}
