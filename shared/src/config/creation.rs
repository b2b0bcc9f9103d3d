use std::{collections::BTreeMap, path::PathBuf};

use serde::{Deserialize, Serialize};

use super::lenient;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct CreationConfig {
    #[serde(deserialize_with = "lenient::scalar")]
    pub enabled: bool,
    #[serde(deserialize_with = "lenient::or_default")]
    pub roots: Vec<RootConfig>,
    #[serde(deserialize_with = "lenient::or_default")]
    pub runtimes: BTreeMap<RuntimeId, Command>,
}

/// A program and its arguments. Empty for none.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Command(#[serde(deserialize_with = "lenient::words")] pub Vec<String>);

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct RootConfig {
    pub label: String,
    pub path: PathBuf,
}

impl RootConfig {
    pub const MAX_LABEL_CHARS: usize = 80;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RuntimeId {
    Codex,
    Claude,
    Agy,
    Grok,
    Opencode,
}
