//! A captured screen: its text, its rows and the attributes of each cell.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use super::style::Style;

/// tmux searches the whole screen for each.
const MAX_GUARD_ROWS: usize = 32;
const TAB_STOP: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Geometry {
    pub cols: u16,
    pub rows: u16,
    /// Column and row, from 0.
    pub cursor: (u16, u16),
    pub cursor_visible: bool,
    pub alternate: bool,
}

/// The visible part of a pane.
#[derive(Clone, Debug, Default)]
pub struct Screen {
    text: String,
    /// Each style with the offset in `text` at which it starts.
    styles: Vec<(u32, Style)>,
    pub(super) rows: Vec<Row>,
    pub(super) geometry: Geometry,
}

/// One row of the terminal. A line that the terminal wrapped has several.
#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    pub bytes: Range<usize>,
    /// The terminal wrapped the row above into this one.
    pub wrapped: bool,
    /// The program wrote spaces after the text.
    pub padded: bool,
    /// The first of those is in reverse video: a text field's own cursor.
    pub caret: bool,
    /// Held a tab, so tmux's text for it differs from ours.
    pub tabbed: bool,
}

pub(super) fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().filter_map(UnicodeWidthChar::width).sum() }
}

impl Screen {
    /// Reads the output of `capture-pane -p -e -J`.
    pub fn parse(capture: &str, geometry: Geometry) -> Self {
        let mut screen = Self { text: String::with_capacity(capture.len() + 1), geometry, ..Self::default() };
        // tmux carries attributes over from one line to the next.
        let mut style = Style::default();
        for line in capture.split('\n') {
            screen.push_line(line, &mut style);
        }
        while screen.rows.pop_if(|row| row.bytes.is_empty()).is_some() {}
        screen.text.truncate(screen.rows.last().map_or(0, |row| row.bytes.end + 1));
        screen.text.shrink_to_fit();
        screen
    }

    /// The lines without attributes, trailing spaces or blank lines at the end. Each ends in a newline.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn row_text(&self, row: usize) -> &str {
        self.rows.get(row).map_or("", |row| self.text[row.bytes.clone()].trim_end_matches(' '))
    }

    /// The rows of the whole line that `row` is part of.
    pub(super) fn line_rows(&self, row: usize) -> Range<usize> {
        let wrapped = |row: &usize| self.rows.get(*row).is_some_and(|row| row.wrapped);
        let first = row - (1..=row).rev().take_while(wrapped).count();
        first..row + 1 + (row + 1..).take_while(wrapped).count()
    }

    /// The text of the whole line that `row` is part of.
    pub(super) fn line_text(&self, row: usize) -> &str {
        let rows = self.rows.get(self.line_rows(row)).unwrap_or_default();
        rows.first().zip(rows.last()).map_or("", |(first, last)| &self.text[first.bytes.start..last.bytes.end])
    }

    /// The last few of `rows` that tmux can be asked to find again.
    pub(super) fn guard_rows(&self, rows: impl Iterator<Item = usize>) -> Vec<String> {
        let findable = |row: &usize| self.rows.get(*row).is_some_and(|row| !row.tabbed);
        let texts: Vec<_> =
            rows.filter(findable).map(|row| self.row_text(row)).filter(|text| !text.is_empty()).collect();
        texts[texts.len().saturating_sub(MAX_GUARD_ROWS)..].iter().map(|&text| text.into()).collect()
    }

    pub(super) fn style_at(&self, offset: usize) -> Style {
        let after = self.styles.partition_point(|(start, _)| *start as usize <= offset);
        after.checked_sub(1).map_or_else(Style::default, |index| self.styles[index].1)
    }

    fn push_line(&mut self, mut line: &str, style: &mut Style) {
        let start = self.text.len();
        let mut tabbed = false;
        while let Some(at) = line.bytes().position(|byte| byte < b' ') {
            self.text.push_str(&line[..at]);
            let control = line.as_bytes()[at];
            line = &line[at + 1..];
            if control == b'\t' {
                tabbed = true;
                let spaces = TAB_STOP - width(&self.text[start..]) % TAB_STOP;
                self.text.extend(std::iter::repeat_n(' ', spaces));
            } else if control == 0x1b {
                line = skip_escape(line, style);
                let offset = self.text.len() as u32;
                self.styles.pop_if(|(start, _)| *start == offset);
                self.styles.push((offset, *style));
            }
        }
        self.text.push_str(line);

        let end = start + self.text[start..].trim_end_matches(' ').len();
        let padded = end < self.text.len();
        let caret = padded && self.style_at(end).reverse;
        let breaks = self.breaks(start);
        let mut from = start;
        for to in breaks.into_iter().chain([self.text.len()]) {
            let bytes = from.min(end)..to.min(end);
            self.rows.push(Row { bytes, wrapped: from > start, padded, caret, tabbed });
            from = to;
        }
        self.text.truncate(end);
        self.text.push('\n');
        for (offset, _) in self.styles.iter_mut().rev().take_while(|(offset, _)| *offset as usize > end) {
            *offset = end as u32;
        }
    }

    /// The offsets at which the terminal wrapped the line that begins at `start`.
    fn breaks(&self, start: usize) -> Vec<usize> {
        let (line, cols) = (&self.text[start..], usize::from(self.geometry.cols));
        let mut breaks = Vec::new();
        if cols == 0 || line.len() <= cols {
            return breaks;
        }
        let mut used = 0;
        for (at, character) in line.char_indices() {
            let cells = character.width().unwrap_or(0);
            if used + cells > cols {
                breaks.push(start + at);
                used = 0;
            }
            used += cells;
        }
        breaks
    }
}

/// Returns what follows the escape sequence that `text` is the rest of.
fn skip_escape<'a>(text: &'a str, style: &mut Style) -> &'a str {
    if let Some(sequence) = text.strip_prefix('[') {
        let Some(end) = sequence.bytes().position(|byte| (b'@'..=b'~').contains(&byte)) else { return "" };
        if sequence.as_bytes()[end] == b'm' {
            style.apply(&sequence[..end]);
        }
        &sequence[end + 1..]
    } else if text.starts_with(']') {
        // A hyperlink. Its terminator is left to be skipped in turn.
        text.find(['\x07', '\x1b']).map_or("", |end| &text[end..])
    } else {
        text.strip_prefix('\\').unwrap_or(text)
    }
}
