//! Reads the config file, and says what in it has no effect.

use std::{fs::File, io::Read};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::{Config, PaneConfig, RootConfig};
use crate::paths::Paths;

const MAX_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub struct Loaded {
    pub config: Config,
    pub warnings: Vec<String>,
}

/// The default file may be absent; one given with `-c` may not.
pub fn load(paths: &Paths) -> Result<Loaded> {
    let path = paths.config();
    if paths.given_config.is_none() && !path.exists() {
        return Ok(Loaded::default());
    }
    let read = || {
        let mut text = String::new();
        File::open(&path)?.take(MAX_BYTES + 1).read_to_string(&mut text)?;
        ensure!(text.len() as u64 <= MAX_BYTES, "it is larger than 1 MiB");
        parse(&text)
    };
    read().with_context(|| format!("cannot load {}", path.display()))
}

pub fn parse(text: &str) -> Result<Loaded> {
    let mut unknown = Vec::new();
    // A snippet of the file would take several lines, and could show the token.
    let options = serde_saphyr::options! { with_snippet: false };
    let mut track = serde_path_to_error::Track::new();
    let config = serde_saphyr::with_deserializer_from_str_with_options(text, options, |deserializer| {
        let mut note = |path: serde_ignored::Path| unknown.push(path.to_string().replace("?.", ""));
        let deserializer = serde_path_to_error::Deserializer::new(deserializer, &mut track);
        Option::<Config>::deserialize(serde_ignored::Deserializer::new(deserializer, &mut note))
    });
    let key = track.path();
    // `?` stands for a key that could not be read.
    let place = if key.iter().len() == 0 { String::new() } else { format!("`{key}`: ").replace(".?", "") };
    // Text copied from a web page has these, and no editor shows them.
    let odd_space = text.lines().position(|line| line.contains('\u{a0}'));
    let hint = odd_space.map(|index| format!("; line {} has a no-break space, which is no space to YAML", index + 1));
    let hint = hint.unwrap_or_default();
    let config = config.map_err(|error| anyhow!("{place}{error}{hint}"))?.unwrap_or_default();
    let mut warnings: Vec<_> = unknown.iter().map(|key| unknown_key(key) + &hint).collect();
    if config.auto_naming.is_some() {
        warnings.push("`auto_naming` has no effect: `naming_mode: smart` uses the titles that agents generate".into());
    }
    if config.server.public_url.as_ref().is_some_and(|url| url.path() != "/") {
        warnings.push("`server.public_url` has a path, but the app works only at the root of its host".into());
    }
    Ok(Loaded { config, warnings })
}

fn unknown_key(key: &str) -> String {
    let mut example = Config { panes: Some(vec![PaneConfig::default()]), ..Config::default() };
    example.creation.roots.push(RootConfig::default());
    let mut valid = Vec::new();
    list_keys("", &serde_json::to_value(example).unwrap_or_default(), &mut valid);

    // A key that is spelled right but sits in the wrong section is the nearest of all.
    let leaf = |key: &str| key.rsplit('.').next().unwrap_or_default().to_lowercase();
    let distance = |other: &&String| (leaf(other) != leaf(key), strsim::damerau_levenshtein(other, key));
    let nearest = valid.iter().min_by_key(distance).cloned().unwrap_or_default();
    format!("unknown config key `{key}` is ignored; the nearest valid key is `{nearest}`")
}

fn list_keys(prefix: &str, value: &Value, keys: &mut Vec<String>) {
    match value {
        Value::Object(fields) => {
            for (name, field) in fields {
                keys.push(format!("{prefix}{name}"));
                list_keys(&format!("{prefix}{name}."), field, keys);
            }
        }
        Value::Array(items) => items.iter().take(1).for_each(|item| list_keys(&format!("{prefix}0."), item, keys)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_file_as_windows_saves_it() {
        let text = "\u{feff}server:\r\n  port: \"9000\"\r\n  token: 007\r\npoll_interval: '1.5'\r\ndiscovery:\r\n  auto: \"no\"\r\n";
        let config = parse(text).unwrap().config;
        assert_eq!((config.server.port, config.poll_interval), (9000, Some(1.5)));
        assert_eq!(config.server.token.unwrap().0, "007");
        assert_eq!(config.discovery.auto, Some(false));
    }

    #[test]
    fn empty_files_and_sections_give_the_defaults() {
        for text in ["", "# nothing\n", "---\n", "server:\n  # port: 1\ntmux:\n", "server:\n  token:\n"] {
            let server = parse(text).unwrap().config.server;
            assert_eq!(server.port, 8787);
            assert!(server.token.is_none(), "{text:?} must not give open mode");
        }
        assert!(parse("server: {token: ''}").unwrap().config.server.is_open());
    }

    #[test]
    fn unknown_key_names_the_nearest_valid_one() {
        let warnings = parse("server: {prot: 1}\ntoken: x\npanes: [{target: a, nmae: b}]").unwrap().warnings;
        let expected = [("server.prot", "server.port"), ("token", "server.token"), ("panes.0.nmae", "panes.0.name")];
        assert_eq!(warnings.len(), expected.len());
        for (warning, (key, nearest)) in warnings.iter().zip(expected) {
            assert!(warning.contains(&format!("`{key}`")) && warning.contains(&format!("`{nearest}`")), "{warning}");
        }
    }

    #[test]
    fn a_public_url_without_its_scheme_is_refused() {
        let message = parse("server: {public_url: 'desk.example:8787'}").err().unwrap().to_string();
        assert!(message.contains("`server.public_url`") && message.contains("https://"), "{message}");
    }

    #[test]
    fn a_public_url_with_a_path_is_warned_of() {
        let warnings = |url| parse(&format!("server: {{public_url: '{url}'}}")).unwrap().warnings.len();
        assert_eq!(["https://desk.example", "https://desk.example/vmux"].map(warnings), [0, 1]);
    }

    #[test]
    fn a_no_break_space_is_named_as_the_cause() {
        let error = parse("server:\n  host:\u{a0}::1\n").err().unwrap().to_string();
        let warning = parse("server:\n\u{a0}\u{a0}port: 1\n").unwrap().warnings.concat();
        assert!([error, warning].iter().all(|message| message.contains("line 2 has a no-break space")));
    }

    #[test]
    fn reads_values_as_people_write_them() {
        let text = "discovery: {auto: 0}\nagents: {retention_days: 7.0}\npush:\n  apns_key_path:\n  apns_key_id: 0012\n\
            creation:\n  runtimes:\n    codex: codex -m 'a b'\n    claude: [claude, 007, no]\n    grok:\n";
        let config = parse(text).unwrap().config;
        assert_eq!((config.discovery.auto, config.agents.retention_days()), (Some(false), 7));
        assert_eq!(config.push.apns_key_id, "0012");
        let commands: Vec<_> = config.creation.runtimes.values().map(|command| command.0.join("|")).collect();
        assert_eq!(commands, ["codex|-m|a b", "claude|007|no", ""]);
    }

    #[test]
    fn an_error_is_one_line_that_names_the_place() {
        let message = parse("server:\n  token: hunter2\n  port: many\n").err().unwrap().to_string();
        assert!(
            message.contains("`server.port`") && !message.contains('\n') && !message.contains("hunter2"),
            "{message}"
        );
    }
}
