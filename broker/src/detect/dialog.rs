//! Decides whether a dialog is live, and assembles its prompt.

use std::time::Duration;

use vmux_proto::{Effect, MenuOption, PromptKind};

use super::composer::{self, Found};
use super::head::Head;
use super::line::{Line, phrase};
use super::manifest::{DialogRules, Form, Manifest};
use super::menu::{self, Menu};
use super::prompt::ENTER_KEY;
use super::{Controls, Prompt, Report, Screen, TextTarget, options};

/// More text than this below a menu means that the program has moved on.
const MAX_ROWS_BELOW: usize = 12;
/// How far from the composer, or from the bottom, a notice or a footer is looked for.
const NOTICE_ROWS: usize = 5;

pub(super) struct Dialog {
    pub prompt: Prompt,
    /// Its detail and its footer are drawn.
    pub whole: bool,
    pub numbered: bool,
    pub highlight_row: Option<usize>,
}

struct Reader<'a> {
    manifest: &'a Manifest,
    rules: &'a DialogRules,
    screen: &'a Screen,
    report: Option<&'a Report>,
}

pub(super) fn find(
    manifest: &Manifest,
    screen: &Screen,
    lines: &[Line],
    composer: Option<&Found>,
    report: Option<&Report>,
) -> Option<Dialog> {
    let reader = Reader { manifest, rules: manifest.dialog.as_ref()?, screen, report };
    match composer {
        Some(composer) => {
            let above = &lines[..composer.rows.start];
            reader.held(above).or_else(|| reader.folded(above))
        }
        None => reader.focused(lines),
    }
}

impl Reader<'_> {
    fn focused(&self, lines: &[Line]) -> Option<Dialog> {
        let edges = lines.iter().take(1).chain(last_rows(lines));
        if edges.into_iter().any(|line| self.manifest.transcript.view.matches(line.raw())) {
            return None;
        }
        let lines = self.without_name_tag(lines);
        match menu::highlighted(self.rules, lines).filter(|menu| self.is_last(lines, menu)) {
            Some(menu) => Some(self.with_menu(lines, &menu)),
            None => self.without_menu(lines),
        }
    }

    /// A session that has a name keeps it in a rule under every dialog. That rule starts no newer dialog.
    fn without_name_tag<'l, 'a>(&self, lines: &'l [Line<'a>]) -> &'l [Line<'a>] {
        let is_tag = |line: &Line| line.is_rule() && self.rules.top.matches(line.raw()) && line.text.ends_with(" ─");
        match lines.iter().rposition(|line| !line.is_blank()) {
            Some(last) if is_tag(&lines[last]) => &lines[..last],
            _ => lines,
        }
    }

    fn is_last(&self, lines: &[Line], menu: &Menu) -> bool {
        let below = &lines[menu.rows.end..];
        let moved_on = |line: &Line| {
            (menu.depth == 0 || line.depth == 0) && self.manifest.transcript.entry.matches(line.raw())
                || self.rules.top.matches(line.raw())
        };
        // One row without a number is more likely a prompt than a choice.
        let is_choice = menu.items.len() > 1 || menu.items.iter().any(|item| item.number.is_some());
        is_choice
            && below.iter().filter(|line| !line.is_blank()).count() <= MAX_ROWS_BELOW
            && !below.iter().any(moved_on)
    }

    /// A dialog above a composer whose draft has the keyboard.
    fn held(&self, above: &[Line]) -> Option<Dialog> {
        let notice = last_rows(above).find(|line| line.style(0).is_muted() && self.rules.held.matches(line.text))?;
        let lines = &above[..notice.row];
        let mut dialog = match menu::unfocused(self.rules, lines).filter(|menu| self.is_last(lines, menu)) {
            Some(menu) => self.with_menu(lines, &menu),
            None => self.assemble(lines, lines.len(), None),
        };
        dialog.prompt.text_goes_to = TextTarget::Composer;
        Some(Dialog { whole: true, ..dialog })
    }

    /// Questions that wait in the transcript until a key opens them.
    fn folded(&self, above: &[Line]) -> Option<Dialog> {
        let (notice, count) = last_rows(above).find_map(|line| {
            let count: usize = self.rules.folded.regex()?.captures(line.raw())?.get(1)?.as_str().parse().ok()?;
            Some((line, count)).filter(|_| line.style(0).is_muted())
        })?;
        let asked = above[..notice.row].iter().rev().filter(|line| self.rules.folded_question.matches(line.raw()));
        let question = asked.take(count).last().map(|first| {
            let rest = above[first.row + 1..].iter().take_while(|line| !line.is_blank()).copied();
            phrase(&[first.after_marker()].into_iter().chain(rest).collect::<Vec<_>>())
        });
        let prompt = Prompt {
            kind: PromptKind::Question,
            body: question.clone().unwrap_or_default(),
            // The transcript scrolls while the turn goes on.
            clipped: question.is_none(),
            question,
            text_goes_to: TextTarget::Composer,
            guard_rows: self.screen.guard_rows([notice.row].into_iter()),
            ..Prompt::default()
        };
        Some(Dialog { prompt, whole: true, numbered: false, highlight_row: None })
    }

    fn with_menu(&self, lines: &[Line], menu: &Menu) -> Dialog {
        self.assemble(lines, menu.rows.start, Some(menu))
    }

    /// Only key hints at the bottom show that this is a dialog.
    fn without_menu(&self, lines: &[Line]) -> Option<Dialog> {
        let last = lines.iter().rfind(|line| !line.is_blank() && !line.is_rule())?;
        let footer = lines[..=last.row].iter().rev().take(NOTICE_ROWS).take_while(|line| !line.is_blank()).last()?;
        let hints = &lines[footer.row..=last.row];
        let is_entry = |line: &Line| line.depth == 0 && self.manifest.transcript.entry.matches(line.raw());
        let asking = self.rules.asking.matches(&phrase(hints)) && !hints.iter().any(is_entry);
        asking.then(|| self.assemble(lines, footer.row, None))
    }

    fn assemble(&self, lines: &[Line], head_end: usize, menu: Option<&Menu>) -> Dialog {
        let rules = self.rules;
        let below = &lines[menu.map_or(head_end, |menu| menu.rows.end)..];
        let footer = phrase(below);
        let depth = menu.map(|menu| menu.depth).or(below.first().map(|line| line.depth)).unwrap_or(0);
        let mut head = Head::find(self.manifest, rules, &lines[..head_end], depth);
        let mut options = menu.map(|menu| options::read(rules, menu)).unwrap_or_default();
        let hides_options = menu.is_some_and(|menu| menu.items.first().is_some_and(|first| first.number > Some(1)));
        let continues_below = lines[head_end..].iter().any(|line| rules.clipped.matches(line.text));
        let clipped = head.clipped || hides_options || continues_below;

        let unfamiliar = Form::default();
        let form = rules.form.iter().find(|form| self.applies(form, &head, &options, &footer)).unwrap_or(&unfamiliar);
        if let (None, Some(label)) = (menu, &form.enter) {
            options.push(MenuOption {
                key: ENTER_KEY.into(),
                label: label.clone(),
                selected: true,
                ..MenuOption::default()
            });
        }
        let bare_field = form.last_is_field && menu.is_none();
        if bare_field {
            head.drop_field();
        } else if form.last_is_field && !continues_below {
            options
                .iter_mut()
                .rfind(|option| option.key != options::SUBMIT_KEY)
                .into_iter()
                .for_each(|last| last.freeform = true);
        }
        if matches!(form.kind, PromptKind::Permission | PromptKind::Plan) {
            for option in &mut options {
                let rule = rules.effect.iter().find(|rule| rule.label.matches(&option.label));
                option.set_effect(rule.map_or(Effect::Choose, |rule| rule.is));
            }
        }

        let wording = head.read(rules, form.question);
        let rows = wording.rows.into_iter().chain(menu.into_iter().flat_map(|menu| menu.rows.clone()));
        let mut controls = Controls {
            ignores_digits: form.ignores_digits,
            side_by_side: menu.is_some_and(|menu| menu.side_by_side),
            ..Controls::default()
        };
        if let Some(menu) = menu {
            self.read_focus(menu, &options, lines, &mut controls);
        }
        let approves =
            |option: &MenuOption| option.selected && !matches!(option.effect(), Effect::Choose | Effect::Reject);
        // A note can be typed onto an approval, but Enter would then approve.
        let takes_text = bare_field || (controls.in_field && !options.iter().any(approves));
        let loading = wording.detail.as_ref().is_some_and(|detail| rules.loading.matches(detail));
        let highlight = menu.and_then(|menu| menu.items.iter().find(|item| item.selected)?.lines.first());
        let prompt = Prompt {
            kind: form.kind,
            question: wording.question,
            detail: wording.detail,
            body: wording.body,
            clipped,
            menu: options,
            text_goes_to: if takes_text { TextTarget::Field } else { TextTarget::Menu },
            guard_rows: self.screen.guard_rows(rows),
            deaf_for: Duration::from_millis(rules.deaf_ms),
            controls,
        };
        Dialog {
            prompt,
            whole: !loading && (menu.is_none_or(|menu| menu.side_by_side) || rules.footer.matches(&footer)),
            numbered: menu.is_some_and(|menu| menu.items.iter().any(|item| item.number.is_some())),
            highlight_row: highlight.map(|line| line.row),
        }
    }

    fn applies(&self, form: &Form, head: &Head, options: &[MenuOption], footer: &str) -> bool {
        let reported = self.report.and_then(|report| report.waiting_for.as_ref());
        (reported.is_some() && reported == form.waiting_for.as_ref())
            || form.footer.matches(footer)
            || options.iter().any(|option| form.option.matches(&option.label))
            || head.lines.iter().find(|line| !line.is_blank()).is_some_and(|line| form.head.matches(line.text))
    }

    /// Whether a text field has the keyboard.
    fn read_focus(&self, menu: &Menu, options: &[MenuOption], lines: &[Line], controls: &mut Controls) {
        if let Some(notes) = lines.get(menu.rows.end + 1).filter(|line| menu::is_notes(self.rules, lines, **line)) {
            controls.in_field = true;
            controls.field_filled = composer::draft(&[notes.after_marker()]).is_some();
            controls.leave_field.clone_from(&self.rules.notes_key);
        } else if let Some((item, option)) = menu.items.iter().zip(options).find(|(item, _)| item.selected) {
            let geometry = self.screen.geometry;
            let has_cursor = geometry.cursor_visible && menu.rows.contains(&geometry.cursor.1.into());
            controls.in_field = option.freeform && (self.rules.highlight_focuses || item.caret || has_cursor);
        }
    }
}

/// The last few rows that are not blank, from the bottom up.
fn last_rows<'a, 'b>(lines: &'b [Line<'a>]) -> impl Iterator<Item = &'b Line<'a>> {
    lines.iter().rev().filter(|line| !line.is_blank()).take(NOTICE_ROWS)
}
