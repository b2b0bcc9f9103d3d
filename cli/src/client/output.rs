//! What the commands print. Text from a pane cannot control the reader's terminal.

use anyhow::Result;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;
use vmux_proto::Pane;

use crate::terminal::{self, harmless};

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// One line of JSON, or else the text, if there is any.
    pub fn print(self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        let printed = if self.json { serde_json::to_string(value)? } else { harmless(&text()) };
        if printed.is_empty() { Ok(()) } else { terminal::print(printed + "\n") }
    }
}

/// One line for each row, whatever its cells hold.
pub fn table<const N: usize>(rows: &[[String; N]]) -> String {
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).map(|(cell, width)| cell.clone() + &" ".repeat(width - cell.width() + 2));
        cells.collect::<String>().replace(['\n', '\t'], " ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// What a pane asks, with the keys that `vmux answer` takes.
pub fn prompt(pane: &Pane) -> String {
    let mut lines: Vec<_> = [&pane.prompt_detail, &pane.question].into_iter().flatten().cloned().collect();
    lines.extend(pane.prompt_clipped.then(|| "(part of this prompt is off screen)".into()));
    for option in &pane.menu {
        let tick = option.checked.map_or("", |checked| if checked { "[x] " } else { "[ ] " });
        let dash = if option.description.is_empty() { "" } else { " - " };
        lines.push(format!("  {}) {tick}{}{dash}{}", option.key, option.label, option.description));
    }
    lines.extend(pane.prompt_fingerprint.as_ref().map(|fingerprint| format!("fingerprint: {fingerprint}")));
    lines.extend(pane.draft.as_ref().map(|draft| format!("draft: {draft}")));
    lines.join("\n")
}
