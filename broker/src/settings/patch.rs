//! The rules for live settings. The YAML, the overlay and `PATCH /api/config` all pass through them.

use std::collections::HashMap;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use vmux_proto::{Kind, NamingMode, PaneOverride, Settings};
use vmux_shared::config::Config;

use crate::detect::Patterns;

const MAX_OVERRIDES: usize = 2000;
const MAX_NAME_CHARS: usize = 80;
const MAX_TARGET_BYTES: usize = 1024;

pub type Patch = Map<String, Value>;

pub fn defaults() -> Settings {
    let owned = |patterns: &[&str]| patterns.iter().map(|&pattern| pattern.into()).collect();
    Settings {
        poll_interval: 0.7,
        capture_lines: 200,
        auto_discover: true,
        generic_prompt_patterns: owned(Patterns::DEFAULT_PROMPTS),
        error_patterns: owned(Patterns::DEFAULT_ERRORS),
        usage_quota_refresh: 180.0,
        usage_report_refresh: 300.0,
        usage_alert_threshold: 20.0,
        experimental_agent_workspace_enabled: true,
        ..Settings::default()
    }
}

/// The live settings that the YAML sets.
pub fn from_config(config: &Config) -> Patch {
    let fields = [
        ("poll_interval", json!(config.poll_interval)),
        ("capture_lines", json!(config.capture_lines)),
        ("naming_mode", json!(config.naming_mode)),
        ("auto_discover", json!(config.discovery.auto)),
        ("include_shells", json!(config.discovery.include_shells)),
        ("overrides", json!(config.panes)),
        ("generic_prompt_patterns", json!(config.detectors.generic_prompt_patterns)),
        ("error_patterns", json!(config.detectors.error_patterns)),
        ("usage_enabled", json!(config.usage.enabled)),
        ("usage_quota_refresh", json!(config.usage.quota_refresh)),
        ("usage_report_refresh", json!(config.usage.report_refresh)),
        ("usage_alert_threshold", json!(config.usage.alert_threshold)),
    ];
    fields.into_iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.into(), value)).collect()
}

/// The settings with the patch applied. Unknown keys are ignored. The error is a sentence for the user.
pub fn apply(settings: &Settings, patch: &Patch) -> Result<Settings, String> {
    let mut next = settings.clone();
    for (key, value) in patch {
        set(&mut next, key, value).map_err(|problem| format!("{key} {problem}"))?;
    }
    Ok(next)
}

fn set(settings: &mut Settings, key: &str, value: &Value) -> Result<(), String> {
    match key {
        "poll_interval" => settings.poll_interval = number(value)?.clamp(0.2, 10.0),
        "capture_lines" => settings.capture_lines = number(value)?.clamp(40.0, 2000.0) as u32,
        "auto_discover" => settings.auto_discover = truthy(value),
        "include_shells" => settings.include_shells = truthy(value),
        "naming_mode" => settings.naming_mode = typed::<NamingMode>(value)?.into(),
        "overrides" => settings.overrides = overrides(value)?,
        "generic_prompt_patterns" => settings.generic_prompt_patterns = typed(value)?,
        "error_patterns" => settings.error_patterns = typed(value)?,
        "usage_enabled" => settings.usage_enabled = truthy(value),
        "usage_quota_refresh" => settings.usage_quota_refresh = number(value)?.clamp(30.0, 3600.0),
        "usage_report_refresh" => settings.usage_report_refresh = number(value)?.clamp(60.0, 3600.0),
        "usage_alert_threshold" => settings.usage_alert_threshold = number(value)?.clamp(0.0, 100.0),
        "experimental_agent_workspace_enabled" => settings.experimental_agent_workspace_enabled = typed(value)?,
        _ => {}
    }
    Ok(())
}

fn typed<T: DeserializeOwned>(value: &Value) -> Result<T, String> {
    T::deserialize(value).map_err(|error| format!("is not valid: {error:.300}", error = error.to_string()))
}

fn number(value: &Value) -> Result<f64, String> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    number.filter(|number| number.is_finite()).ok_or_else(|| "must be a number".into())
}

/// Protocol 1 takes any value for a switch, and reads it as Python would.
fn truthy(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(on) => *on,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => !fields.is_empty(),
    }
}

/// An item that names no target or overrides nothing is dropped, and the last for a target wins.
fn overrides(value: &Value) -> Result<Vec<PaneOverride>, String> {
    let items = value.as_array().ok_or("must be a list")?;
    if items.len() > MAX_OVERRIDES {
        return Err(format!("can hold at most {MAX_OVERRIDES} items"));
    }
    let (mut kept, mut places) = (Vec::new(), HashMap::new());
    for item in items {
        let text = |key: &str| item[key].as_str().map(str::trim).filter(|text| !text.is_empty());
        let Some(target) = text("target") else { continue };
        if target.len() > MAX_TARGET_BYTES {
            return Err(format!("has a target longer than {MAX_TARGET_BYTES} bytes"));
        }
        let entry = PaneOverride {
            target: target.into(),
            name: text("name").map(|name| name.chars().take(MAX_NAME_CHARS).collect()),
            kind: truthy(&item["kind"]).then(|| typed::<Kind>(&item["kind"])).transpose()?.map(i32::from),
            star: truthy(&item["star"]) || truthy(&item["pin"]),
        };
        if entry.name.is_some() || entry.kind.is_some() || entry.star {
            match *places.entry(target).or_insert(kept.len()) {
                place if place < kept.len() => kept[place] = entry,
                _ => kept.push(entry),
            }
        }
    }
    Ok(kept)
}

/// The patch that sets one target's star and keeps the rest.
pub fn star(settings: &Settings, target: &str, star: bool) -> Patch {
    let mut overrides = settings.overrides.clone();
    match overrides.iter_mut().find(|entry| entry.target == target) {
        Some(entry) => entry.star = star,
        None => overrides.push(PaneOverride { target: target.into(), star, ..PaneOverride::default() }),
    }
    Patch::from_iter([("overrides".into(), json!(overrides))])
}
