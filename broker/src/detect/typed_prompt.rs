//! A plain program's question: the last line, waiting for text and Enter.

use vmux_proto::MenuOption;

use super::identity::program_name;
use super::line::Line;
use super::manifest::{PlainRules, is_named};
use super::plain::{cursor_is_on_last_line, last_row, may_be_shell};
use super::prompt::ENTER_KEY;
use super::{Controls, Observation, Prompt, Screen, TextTarget, menu};

/// The longest choice in a list such as `(yes/no/[fingerprint])`.
const MAX_CHOICE_BYTES: usize = 8;
/// Lines above the question that tell one `Continue?` from another.
const CONTEXT_LINES: usize = 6;

/// What suggests that a line asks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cue {
    Wording,
    QuestionMark,
    /// A colon or the like, which unfinished output ends in too.
    Label,
}

pub(super) struct Found {
    prompt: Prompt,
    pub cue: Cue,
}

impl Found {
    pub fn believed(self, observation: &Observation) -> Option<Prompt> {
        let asks = match self.cue {
            Cue::Wording => true,
            Cue::QuestionMark => !observation.paused,
            Cue::Label => !observation.paused && !observation.active,
        };
        asks.then_some(self.prompt)
    }
}

pub(super) fn find(rules: &PlainRules, observation: &Observation) -> Option<Found> {
    let screen = observation.screen;
    let last = last_row(screen)?;
    let (rows, line) = (screen.line_rows(last), screen.line_text(last).trim_start());
    let on_line = cursor_is_on_last_line(screen);
    let idle_shell = is_idle_shell(rules, observation);
    // Enter leaves the cursor below an answered prompt, with the prompt's trailing space still there.
    let printed_whole = usize::from(screen.geometry.cursor.1) >= rows.end && !screen.rows[last].padded && !idle_shell;
    if !on_line && !printed_whole {
        return None;
    }

    let patterns = &observation.patterns.prompts;
    let choices = choices(line);
    let asked = choices.as_ref().map_or(line, |(end, _)| &line[..*end]);
    let typed = line[asked.len()..].trim_start_matches(['?', ':', '>', ' ']);
    let ends_in_list = menu::number(Line::whole(screen, last)).is_some();
    let (list_start, list) = numbered_list(screen, if ends_in_list { last + 1 } else { rows.start });
    let above_list = list_start.checked_sub(1).filter(|_| !list.is_empty()).map_or("", |row| screen.line_text(row));

    let listed = patterns.matches(line) || (ends_in_list && patterns.matches(above_list));
    let answered = !on_line && if choices.is_some() { !typed.is_empty() } else { !ends_in_list && has_answer(line) };
    let (is_question, is_label) = (on_line && line.ends_with(['?', '？']), on_line && rules.label.matches(line));
    let is_worded = || (if on_line { &rules.question } else { &rules.press_enter }).matches(line);
    let cue = match () {
        () if answered || (!listed && !patterns.leaves_to_rules(line)) => return None,
        () if listed || choices.is_some() || is_worded() => Cue::Wording,
        () if (is_question || is_label) && !list.is_empty() => Cue::Wording,
        () if is_question => Cue::QuestionMark,
        () if is_label && !idle_shell => Cue::Label,
        () => return None,
    };
    let is_prompt =
        || rules.repl_prompt.matches(line) || (may_be_shell(rules, observation) && rules.shell_prompt.matches(line));
    let is_command = || !on_line && rules.shell_prompt.matches(line);
    if (is_prompt() && !patterns.matches_custom(line)) || is_command() || (idle_shell && is_prompt()) {
        return None;
    }

    let mut question = line[..line.len() - typed.len()].trim_end();
    if !list.is_empty() && (ends_in_list || !question.contains(char::is_alphabetic)) && !above_list.is_empty() {
        question = if rules.shell_prompt.matches(above_list) { question } else { above_list.trim_start() };
    }
    let menu = match choices {
        Some((_, choices)) if list.is_empty() || choices.iter().any(|choice| choice.label == "Yes") => choices,
        _ if rules.press_enter.matches(line) => vec![option(ENTER_KEY, "Continue", true)],
        _ => list,
    };
    let context = (0..rows.start).rev().filter(|&row| !screen.rows[row].wrapped).take(CONTEXT_LINES);
    let mut body: Vec<&str> = context.map(|row| screen.line_text(row)).collect();
    body.reverse();
    body.push(question);
    let prompt = Prompt {
        question: Some(question.to_owned()),
        body: body.concat(),
        menu,
        text_goes_to: TextTarget::Field,
        guard_rows: screen.guard_rows(rows),
        controls: Controls { typed: true, field_filled: !typed.is_empty(), ..Controls::default() },
        ..Prompt::default()
    };
    Some(Found { prompt, cue })
}

/// The foreground is one shell that was given no script, so nothing but a builtin can be asking.
pub(super) fn is_idle_shell(rules: &PlainRules, observation: &Observation) -> bool {
    let mut foreground = observation.processes.iter().filter(|process| process.foreground);
    is_named(&rules.shells, program_name(observation.command))
        && foreground.all(|process| process.argv.iter().skip(1).all(|argument| argument.starts_with('-')))
}

/// One word follows the question mark.
fn has_answer(line: &str) -> bool {
    line.rsplit_once(' ').is_some_and(|(before, _)| before.ends_with(['?', ':']))
}

fn option(key: &str, label: &str, selected: bool) -> MenuOption {
    MenuOption { key: key.to_owned(), label: label.to_owned(), selected, ..MenuOption::default() }
}

/// The options of a last `[Y/n]`, `(yes/no)` or `[y,n,q,?]`, and where its bracket ends.
fn choices(line: &str) -> Option<(usize, Vec<MenuOption>)> {
    line.rmatch_indices(['(', '[']).take(3).find_map(|(open, bracket)| {
        let close = open + line[open..].find(if bracket == "(" { ')' } else { ']' })?;
        // What follows is the rest of the question, such as `[default: y]`, or at most a short answer.
        let end = if line.ends_with(['?', ':', ']', ')']) { line.len() } else { close + 1 };
        let rest = line[end..].trim_start_matches(['?', ':', '>', ' ']);
        let words = line[open + 1..close].split(['/', ',', '|']).map(str::trim);
        // ssh adds `[fingerprint]`, which stands for other text.
        let words: Vec<&str> = words.filter(|word| word.len() <= MAX_CHOICE_BYTES || !word.starts_with('[')).collect();
        let keys: Vec<&str> = words.iter().map(|word| word.trim_matches(['[', ']'])).collect();
        let is_key = |key: &&str| {
            *key == "?" || ((1..=MAX_CHOICE_BYTES).contains(&key.len()) && key.bytes().all(|b| b.is_ascii_alphabetic()))
        };
        let is_yes = |key: &&str| key.eq_ignore_ascii_case("y") || key.eq_ignore_ascii_case("yes");
        let is_list = keys.len() > 1
            && keys.iter().all(is_key)
            && (keys.iter().any(is_yes) || (line.contains('?') && !line[close + 1..].contains(char::is_alphabetic)));
        if !is_list || rest.len() > MAX_CHOICE_BYTES || rest.contains(' ') {
            return None;
        }
        // One capital among small letters marks the default; several are keys of their own.
        let capital = |key: &str| key.starts_with(char::is_uppercase);
        let twins = |key: &str| keys.iter().filter(|other| other.eq_ignore_ascii_case(key)).count() > 1;
        let one_capital = keys.iter().filter(|key| capital(key)).count() == 1;
        let options = keys.iter().zip(&words).map(|(&key, word)| {
            let default = (one_capital && capital(key) && !twins(key)) || word.starts_with('[');
            let key = if twins(key) { key.to_owned() } else { key.to_ascii_lowercase() };
            let label = match key.as_str() {
                "y" | "yes" => "Yes",
                "n" | "no" => "No",
                other => other,
            };
            option(&key, label, default)
        });
        Some((end, options.collect()))
    })
}

/// The list numbered from 1 that ends just above row `end`, and its first row. Shells print long ones in columns.
fn numbered_list(screen: &Screen, end: usize) -> (usize, Vec<MenuOption>) {
    let mut found = Vec::new();
    let mut start = end;
    for row in (0..end).rev().skip_while(|&row| row + 1 == end && screen.row_text(row).is_empty()) {
        let line = Line::whole(screen, row);
        let Some((number, label)) = menu::number(line) else { break };
        let cells: Vec<_> = line.columns().map_while(menu::number).collect();
        found.extend(if cells.len() > 1 { cells } else { vec![(number, label)] });
        start = row;
        if number == 1 {
            break;
        }
    }
    found.sort_by_key(|(number, _)| *number);
    if found.len() < 2 || !found.iter().map(|(number, _)| *number as usize).eq(1..=found.len()) {
        return (end, Vec::new());
    }
    (start, found.iter().map(|(number, label)| option(&number.to_string(), label.text, false)).collect())
}
