//! Where panes may be created. Every path is made canonical before it is compared with a root.

use std::{
    collections::BinaryHeap,
    fs, io,
    path::{Component, Path, PathBuf},
};

use nix::unistd::{AccessFlags, access};
use tonic::Status;
use vmux_proto::{ChildDirectory, CreationRoot, DirectoryListing, Grant, RecentDirectory};
use vmux_shared::{config::RootConfig, paths::Paths};

use crate::naming::base_name;

const MAX_PATH_BYTES: usize = 4095;
const MAX_CHILDREN: usize = 500;
const MAX_RECENT: usize = 20;

#[derive(Clone)]
pub struct Roots {
    home: PathBuf,
    roots: Vec<CreationRoot>,
}

impl Roots {
    /// Leaves out, with a warning, a root that is unlabelled, unreadable or a duplicate.
    pub fn new(configured: &[RootConfig], paths: &Paths) -> Self {
        let mut roots: Vec<CreationRoot> = Vec::new();
        for RootConfig { label, path: given } in configured {
            let label = label.trim();
            let canonical = paths.resolve(given).canonicalize().ok().filter(|_| !given.as_os_str().is_empty());
            let fault = match canonical.as_deref().filter(|path| is_open(path)).and_then(Path::to_str) {
                _ if !(1..=RootConfig::MAX_LABEL_CHARS).contains(&label.chars().count()) => {
                    "it needs a label of 1 to 80 characters"
                }
                None => "it is not a readable directory",
                Some(path) if roots.iter().any(|root| root.path == path) => "it is listed twice",
                Some(path) => {
                    roots.push(CreationRoot { label: label.into(), path: path.into() });
                    continue;
                }
            };
            tracing::warn!("the creation root `{}` is ignored: {fault}", given.display());
        }
        Self { home: paths.home.clone(), roots }
    }

    /// The part of the roots that the grant covers. A prefix inside a root becomes a root.
    pub fn within(&self, grant: &Grant) -> Self {
        let mut roots: Vec<_> = self.roots.iter().filter(|root| grant.covers(&root.path)).cloned().collect();
        for prefix in &grant.directory_prefixes {
            if let Some(owner) = self.owner(Path::new(prefix)).filter(|owner| !grant.covers(&owner.path)) {
                roots.push(CreationRoot { label: owner.label.clone(), path: prefix.clone() });
            }
        }
        Self { home: self.home.clone(), roots }
    }

    pub fn all(&self) -> &[CreationRoot] {
        &self.roots
    }

    /// Of nested roots, the deepest.
    fn owner(&self, canonical: &Path) -> Option<&CreationRoot> {
        self.roots.iter().filter(|root| canonical.starts_with(&root.path)).max_by_key(|root| root.path.len())
    }

    /// The canonical form of a client's path, and its root. Outside the roots the answer is the same
    /// whether or not the path exists.
    pub fn admit(&self, given: &str) -> Result<(String, &CreationRoot), Status> {
        if given.len() > MAX_PATH_BYTES || given.contains('\0') {
            return Err(Status::invalid_argument("the path is too long or holds a NUL"));
        }
        let path = match Path::new(given).strip_prefix("~") {
            Ok(rest) => self.home.join(rest),
            Err(_) if given.starts_with('/') => given.into(),
            Err(_) => return Err(Status::invalid_argument("the path must be absolute or begin with ~/")),
        };
        let outside = || Status::permission_denied("the directory is outside the creation roots");
        let canonical = match path.canonicalize() {
            Ok(canonical) => canonical,
            Err(_) if self.owner(&would_be(&path)).is_none() => return Err(outside()),
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return Err(unreadable()),
            Err(_) => return Err(Status::not_found("there is no such directory")),
        };
        let root = self.owner(&canonical).ok_or_else(outside)?;
        if !canonical.is_dir() {
            return Err(Status::not_found("there is no such directory"));
        }
        if !is_open(&canonical) {
            return Err(unreadable());
        }
        let text = canonical.into_os_string().into_string();
        Ok((text.map_err(|_| Status::invalid_argument("the directory's name is not UTF-8"))?, root))
    }

    /// Keeps only the first names while it reads, so memory does not grow with the directory.
    pub fn browse(&self, given: &str) -> Result<DirectoryListing, Status> {
        let (path, root) = self.admit(given)?;
        let mut first: BinaryHeap<(String, String, String)> = BinaryHeap::new();
        for entry in fs::read_dir(&path).map_err(|_| unreadable())?.flatten() {
            let Some(kind) = entry.file_type().ok().filter(|kind| kind.is_dir() || kind.is_symlink()) else { continue };
            let Ok(name) = entry.file_name().into_string() else { continue };
            let key = name.to_lowercase();
            if first.len() > MAX_CHILDREN && first.peek().is_some_and(|last| (&last.0, &last.1) < (&key, &name)) {
                continue;
            }
            let child = if kind.is_dir() { Some(entry.path()) } else { entry.path().canonicalize().ok() };
            let child = child.filter(|child| self.owner(child).is_some() && is_open(child));
            first.extend(child.and_then(|child| Some((key, name, child.to_str()?.into()))));
            if first.len() > MAX_CHILDREN + 1 {
                first.pop();
            }
        }
        let truncated = first.len() > MAX_CHILDREN;
        let children = first.into_sorted_vec().into_iter().take(MAX_CHILDREN);
        let parent = Path::new(&path).parent().filter(|_| path != root.path).and_then(Path::to_str).map(String::from);
        let directories = children.map(|(_, name, path)| ChildDirectory { name, path }).collect();
        Ok(DirectoryListing { path, root: Some(root.clone()), parent, directories, truncated })
    }

    /// Those of the panes' directories that are inside a root, each once.
    pub fn recent(&self, mut directories: Vec<String>) -> Vec<RecentDirectory> {
        directories.sort_by_cached_key(|path| (path.to_lowercase(), path.clone()));
        directories.dedup();
        let inside = directories.iter().filter(|path| self.owner(Path::new(path)).is_some());
        let recent = inside.filter_map(|path| self.admit(path).ok()).map(|(path, root)| RecentDirectory {
            name: base_name(&path).into(),
            root_label: root.label.clone(),
            path,
        });
        recent.take(MAX_RECENT).collect()
    }
}

fn unreadable() -> Status {
    Status::permission_denied("the directory cannot be read")
}

fn is_open(directory: &Path) -> bool {
    directory.is_dir() && access(directory, AccessFlags::R_OK | AccessFlags::X_OK).is_ok()
}

/// Where a path that does not resolve would lead.
fn would_be(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut reached, component| {
        match component {
            Component::ParentDir => drop(reached.pop()),
            _ => reached.push(component),
        }
        reached.canonicalize().unwrap_or(reached)
    })
}
