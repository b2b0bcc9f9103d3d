//! Finds the rows of the lowest menu on a screen.

use std::ops::Range;

use super::line::Line;
use super::manifest::DialogRules;

/// The marker and the space after it.
const MARKER_CELLS: usize = 2;
/// Stand in the marker's column at the ends of a list that scrolls.
const SCROLL_MARKS: [&str; 2] = ["↑ ", "↓ "];

pub(super) struct Menu<'a> {
    pub items: Vec<Item<'a>>,
    pub rows: Range<usize>,
    pub side_by_side: bool,
    pub depth: usize,
}

pub(super) struct Item<'a> {
    pub number: Option<u32>,
    pub selected: bool,
    /// The first row after its marker and number, then the rows that hang below it.
    pub lines: Vec<Line<'a>>,
    /// The row has a text field's cursor.
    pub caret: bool,
}

/// The number of a row such as `2. No` or `2) No`, and the rest of it.
pub(super) fn number(line: Line) -> Option<(u32, Line)> {
    let digits = line.text.bytes().take_while(u8::is_ascii_digit).count();
    let rest = line.text[digits..].strip_prefix(['.', ')'])?;
    let number = line.text[..digits].parse().ok().filter(|_| digits <= 3)?;
    (rest.is_empty() || rest.starts_with(' ')).then(|| (number, line.after(digits + 1)))
}

pub(super) fn is_past(rules: &DialogRules, line: Line) -> bool {
    rules.past_marker.is_some_and(|look| line.style(0).looks(look))
}

pub(super) fn is_numbered_highlight(rules: &DialogRules, line: Line) -> bool {
    is_marked(rules, line) && !is_past(rules, line) && number(line.after_marker()).is_some()
}

fn is_marked(rules: &DialogRules, line: Line) -> bool {
    let mut characters = line.text.chars();
    characters.next().is_some_and(|first| rules.markers.contains(first)) && characters.next() == Some(' ')
}

fn unmarked<'a>(rules: &DialogRules, line: Line<'a>) -> Line<'a> {
    let scrolls = SCROLL_MARKS.iter().any(|mark| line.text.starts_with(mark)) && number(line.after_marker()).is_some();
    if scrolls || is_marked(rules, line) { line.after_marker() } else { line }
}

/// The first row of a field below a menu, which has the highlight's marker too. A rule parts them, or
/// in a terminal with few colours only a blank row.
pub(super) fn is_notes(rules: &DialogRules, lines: &[Line], line: Line) -> bool {
    let [above @ .., gap] = &lines[..line.row] else { return false };
    let mut paragraph = above.iter().rev().take_while(|line| !line.is_blank());
    let follows_highlight = gap.is_blank()
        && is_marked(rules, line)
        && paragraph.any(|option| option.col == line.col && is_numbered_highlight(rules, *option));
    rules.notes_key.is_some() && (gap.is_rule() || follows_highlight)
}

/// The menu around the lowest highlight.
pub(super) fn highlighted<'a>(rules: &DialogRules, lines: &[Line<'a>]) -> Option<Menu<'a>> {
    if rules.markers.is_empty() {
        return lines.iter().rev().find_map(|&line| match number(line) {
            Some(_) => is_shaded(line).then(|| numbered(rules, lines, line))?,
            None => (rules.buttons && !rules.tabs.matches(line.text)).then(|| buttons(rules, line))?,
        });
    }
    let is_highlight = |line: Line| is_marked(rules, line) && !is_past(rules, line) && !is_notes(rules, lines, line);
    let marked = *lines.iter().rfind(|line| is_highlight(**line))?;
    let text = marked.after_marker();
    if number(text).is_some() {
        return numbered(rules, lines, marked);
    }
    // A button below numbered options is indented like their labels.
    let options =
        lines[..marked.row].iter().rev().skip_while(|line| line.is_blank()).take_while(|line| !line.is_blank());
    let last_option = options.copied().find(|line| line.col == marked.col + MARKER_CELLS && number(*line).is_some());
    match last_option.filter(|option| text.col > option.col) {
        Some(option) => numbered(rules, lines, option),
        None => unnumbered(rules, lines, marked),
    }
}

/// The lowest numbered list, for a dialog that has lost its highlight.
pub(super) fn unfocused<'a>(rules: &DialogRules, lines: &[Line<'a>]) -> Option<Menu<'a>> {
    let last = lines.iter().rfind(|line| number(**line).is_some())?;
    let paragraph = lines[..=last.row].iter().rev().take_while(|line| !line.is_blank());
    let outermost =
        paragraph.filter(|line| line.depth == last.depth && number(**line).is_some()).min_by_key(|l| l.col)?;
    numbered(rules, lines, *outermost)
}

/// Its background differs from that of the padding to its left.
fn is_shaded(line: Line) -> bool {
    line.depth > 0 && line.style(0).background != line.style_before(2).background
}

fn numbered<'a>(rules: &DialogRules, lines: &[Line<'a>], anchor: Line<'a>) -> Option<Menu<'a>> {
    let col = unmarked(rules, anchor).col;
    let (anchor_number, _) = number(unmarked(rules, anchor))?;
    // Lists of ten or more may align their numbers on the right.
    let option = |line: Line<'a>| {
        let text = unmarked(rules, line);
        number(text).filter(|_| text.col.abs_diff(col) <= 1 && line.depth == anchor.depth)
    };
    let hangs = |line: Line| !line.is_blank() && line.depth == anchor.depth && unmarked(rules, line).col > col + 1;
    let furthest = |rows: &mut dyn Iterator<Item = &Line<'a>>, step: i32| {
        let (mut row, mut expected) = (anchor.row, anchor_number.checked_add_signed(step));
        for &line in rows {
            match option(line) {
                Some((found, _)) if Some(found) == expected && found > 0 => {
                    (row, expected) = (line.row, found.checked_add_signed(step));
                }
                None if line.is_blank() || hangs(line) || (line.is_rule() && !rules.fence.matches(line.text)) => {}
                _ => break,
            }
        }
        row
    };
    let first = furthest(&mut lines[..anchor.row].iter().rev(), -1);
    let last = furthest(&mut lines[anchor.row + 1..].iter(), 1);
    let end = last + 1 + lines[last + 1..].iter().take_while(|line| hangs(**line) && !line.is_rule()).count();

    // In a list that scrolls, the button stays below the count of hidden options.
    let is_gap = |line: &Line| line.is_blank() || (!hangs(*line) && rules.clipped.matches(line.text));
    let (_, last_label) = option(lines[last])?;
    let button =
        lines[end..].iter().find(|line| !is_gap(line)).filter(|line| is_button(last_label, unmarked(rules, **line)));
    let end = button.map_or(end, |button| button.row + 1);

    let mut items: Vec<Item> = Vec::new();
    for &line in lines[first..end].iter().filter(|line| !is_gap(line) && !line.is_rule()) {
        let (marked, text) = (is_marked(rules, line) && line.col < col, unmarked(rules, line));
        let selected = if rules.markers.is_empty() { is_shaded(line) } else { marked };
        // A highlight in reverse video covers the marker too.
        let caret = line.has_caret() && !line.style(0).reverse;
        match (option(line), items.last_mut()) {
            (Some((number, rest)), _) => items.push(Item { number: Some(number), selected, lines: vec![rest], caret }),
            (None, Some(item)) if !marked && !item.lines.first().is_some_and(|label| is_button(*label, text)) => {
                item.lines.push(line);
                item.caret |= caret;
            }
            (None, _) => items.push(Item { number: None, selected: marked, lines: vec![text], caret: false }),
        }
    }
    Some(Menu { items, rows: first..end, side_by_side: false, depth: anchor.depth })
}

/// Below a tick box, labels and descriptions hang from the label. A row under the box itself submits.
fn is_button(option: Line, line: Line) -> bool {
    tick_box(option).is_some() && line.col == option.col && line.style(0).bold
}

/// Whether the row starts with a ticked or an empty box, and the rest of it.
pub(super) fn tick_box(line: Line) -> Option<(bool, Line)> {
    let inside = line.text.strip_prefix('[')?;
    let tick = inside.chars().next().filter(|tick| " ✔✓xX".contains(*tick))?;
    let rest = inside[tick.len_utf8()..].strip_prefix(']')?;
    Some((tick != ' ', line.after(line.text.len() - rest.len())))
}

fn unnumbered<'a>(rules: &DialogRules, lines: &[Line<'a>], marked: Line<'a>) -> Option<Menu<'a>> {
    let col = marked.after_marker().col;
    let belongs = |line: &&Line| {
        !line.is_blank() && !line.is_rule() && line.col >= col && line.depth == marked.depth && !is_note(rules, **line)
    };
    let first = marked.row - lines[..marked.row].iter().rev().take_while(belongs).count();
    let end = marked.row + 1 + lines[marked.row + 1..].iter().take_while(belongs).count();
    let mut items: Vec<Item> = Vec::new();
    for &line in &lines[first..end] {
        let selected = line.row == marked.row;
        let text = if selected { line.after_marker() } else { line };
        match items.last_mut() {
            Some(item) if !selected && (text.col > col || continues(item, text)) => item.lines.push(text),
            _ => items.push(Item { number: None, selected, lines: vec![text], caret: false }),
        }
    }
    Some(Menu { items, rows: first..end, side_by_side: false, depth: marked.depth })
}

fn is_note(rules: &DialogRules, line: Line) -> bool {
    rules.clipped.matches(line.text) || rules.asking.matches(line.text)
}

/// With no number and no indent to go by: the highlight's colour, or else whether the row above was full.
fn continues(item: &Item, line: Line) -> bool {
    let Some(&above) = item.lines.last() else { return false };
    let colour = above.last_style().foreground;
    if item.selected && colour.is_some() {
        return line.style(0).foreground == colour;
    }
    let starts_sentence = line.text.starts_with(char::is_uppercase) && line.text.contains(' ');
    !above.has_room_for(line) && !starts_sentence
}

fn buttons<'a>(rules: &DialogRules, line: Line<'a>) -> Option<Menu<'a>> {
    let button = |piece: Line<'a>| Item { number: None, selected: is_shaded(piece), lines: vec![piece], caret: false };
    let items: Vec<Item> = line.columns().take_while(|piece| !rules.hint.matches(piece.text)).map(button).collect();
    let one_selected = items.iter().filter(|item| item.selected).count() == 1;
    (items.len() > 1 && one_selected).then(|| Menu {
        items,
        rows: line.row..line.row + 1,
        side_by_side: true,
        depth: line.depth,
    })
}
