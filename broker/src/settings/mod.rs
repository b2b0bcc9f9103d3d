//! Live settings: defaults, then the YAML, then the overlay of what was changed through the API, then
//! the command line. The YAML is never rewritten.

pub mod patch;

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, Result, anyhow};
use patch::Patch;
use serde_json::json;
use tonic::Status;
use vmux_proto::Settings;
use vmux_shared::{Instance, files};

use crate::detect::Patterns;

#[derive(Clone, Debug)]
pub struct Live {
    pub settings: Arc<Settings>,
    pub patterns: Arc<Patterns>,
}

impl Live {
    fn new(settings: Settings) -> Result<Self, String> {
        let patterns = Patterns::new(&settings.generic_prompt_patterns, &settings.error_patterns)?;
        Ok(Self { settings: settings.into(), patterns: patterns.into() })
    }

    /// Compiles the patterns only if they change: that takes longer than all the rest.
    fn patched(&self, patch: &Patch) -> Result<Self, String> {
        let (old, new) = (&self.settings, patch::apply(&self.settings, patch)?);
        if (&old.generic_prompt_patterns, &old.error_patterns) == (&new.generic_prompt_patterns, &new.error_patterns) {
            return Ok(Self { settings: new.into(), patterns: self.patterns.clone() });
        }
        Self::new(new)
    }
}

pub struct Store {
    path: PathBuf,
    /// Only the fields that were changed, so that later edits to the YAML reach the rest.
    overlay: Patch,
    pub live: Live,
}

impl Store {
    pub fn load(Instance { config, paths, .. }: &Instance) -> Result<Self> {
        let from_yaml = patch::apply(&patch::defaults(), &patch::from_config(config))
            .and_then(Live::new)
            .map_err(|problem| {
                problem.strip_prefix("overrides").map_or(problem.clone(), |rest| format!("`panes`{rest}"))
            })
            .map_err(|problem| anyhow!("cannot load {}: {problem}", paths.config().display()))?;
        let path = paths.overlay();
        let context =
            || format!("cannot load {} (fix it, or remove it to drop the settings changed in the app)", path.display());
        let overlay: Patch = match files::read_if_present(&path)? {
            Some(text) => serde_json::from_str(text.trim_start_matches('\u{feff}')).with_context(context)?,
            None => Patch::new(),
        };
        let mut above = overlay.clone();
        if config.discovery.shells_by_flag {
            above.insert("include_shells".into(), true.into());
        }
        let live = from_yaml.patched(&above).map_err(anyhow::Error::msg).with_context(context)?;
        Ok(Self { path, overlay, live })
    }

    /// Applies and saves the patch, or changes nothing.
    pub fn patch(&mut self, patch: &Patch) -> Result<Live, Status> {
        let live = self.live.patched(patch).map_err(Status::invalid_argument)?;
        let (values, mut overlay) = (json!(live.settings), self.overlay.clone());
        overlay.extend(patch.keys().filter_map(|key| Some((key.clone(), values.get(key)?.clone()))));
        files::write_atomically(&self.path, format!("{:#}\n", json!(overlay)).as_bytes())
            .map_err(|error| Status::internal(format!("cannot save the settings: {}", error.kind())))?;
        (self.overlay, self.live) = (overlay, live.clone());
        Ok(live)
    }
}
