//! The text of a new config.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use serde_json::Value;
use url::Url;
use vmux_shared::config::RootConfig;

pub struct Answers {
    pub port: u16,
    pub public_url: Option<Url>,
    pub roots: Vec<PathBuf>,
    pub runtimes: Vec<(String, PathBuf)>,
}

pub fn render(answers: &Answers) -> String {
    // A JSON string is a YAML string that cannot be taken for anything else.
    let quoted = |text: &str| Value::from(text).to_string();
    let mut lines = vec![
        "# Every key is optional; docs/configuration.md lists them. Restart vmux after a change.".into(),
        "server:".into(),
        format!("  port: {}", answers.port),
        match &answers.public_url {
            Some(url) => format!("  public_url: {}", quoted(&url.origin().ascii_serialization())),
            None => "  # public_url: https://vmux.example.com".into(),
        },
        "\n# Starting sessions and agents from the app, under these directories only.\ncreation:".into(),
        format!("  enabled: {}", !answers.roots.is_empty()),
        "  roots:".into(),
    ];
    if answers.roots.is_empty() {
        lines.push("    # - {label: Work, path: ~/work}".into());
    }
    let mut seen = BTreeSet::new();
    for root in answers.roots.iter().filter(|root| seen.insert(*root)) {
        let label: String = root
            .file_name()
            .unwrap_or(root.as_os_str())
            .to_string_lossy()
            .chars()
            .take(RootConfig::MAX_LABEL_CHARS)
            .collect();
        lines.push(format!("    - {{label: {}, path: {}}}", quoted(&label), quoted(&root.to_string_lossy())));
    }
    lines.push("  runtimes:".into());
    if answers.runtimes.is_empty() {
        lines.push("    # claude: [claude]".into());
    }
    for (name, command) in answers.runtimes.iter().cloned().collect::<BTreeMap<_, _>>() {
        lines.push(format!("    {name}: [{}]", quoted(&command.to_string_lossy())));
    }
    lines.join("\n") + "\n"
}
