//! The last entry of an agent's transcript, which alone says anything about its state.

use super::line::{Line, phrase};
use super::manifest::Manifest;

/// An entry's own rows are indented by no more than this. Notices beside it are.
const MAX_INDENT: usize = 5;

pub(super) struct Entry<'l, 'a> {
    /// Every row above the composer.
    lines: &'l [Line<'a>],
    pub row: usize,
}

impl<'l, 'a> Entry<'l, 'a> {
    pub fn last(manifest: &Manifest, lines: &'l [Line<'a>]) -> Option<Self> {
        let rules = &manifest.transcript;
        let row = lines.iter().rposition(|line| rules.entry.matches(line.raw()) && !rules.aside.matches(line.raw()))?;
        Some(Self { lines, row })
    }

    /// A diff or a plan that a dialog was about is still last when the dialog has been dismissed.
    pub fn ends_turn(&self, manifest: &Manifest) -> bool {
        let text = self.lines[self.row].raw();
        manifest.transcript.finished.matches(text)
            && !manifest.dialog.as_ref().is_some_and(|dialog| dialog.subject.matches(text))
    }

    /// Its first paragraph, without the marker.
    pub fn text(&self) -> String {
        let marked = self.lines[self.row];
        // Each row of a panel is marked, so this one is its last.
        if marked.depth > 0 {
            let start = self.lines[..self.row].iter().rposition(|line| line.depth == 0).map_or(0, |above| above + 1);
            return phrase(&self.lines[start..=self.row]);
        }
        let goes_on = |line: &&Line| !line.is_blank() && !line.is_rule() && line.col <= marked.col + MAX_INDENT;
        let rest = self.lines[self.row + 1..].iter().take_while(goes_on).copied();
        phrase(&[marked.after_marker()].into_iter().chain(rest).collect::<Vec<_>>())
    }
}
