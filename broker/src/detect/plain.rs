//! The state of a shell, a plain program, or an agent whose screens no manifest describes.

use vmux_proto::LifecycleState::{Blocked, Error, Idle, Working};
use vmux_proto::{Authority, Confidence};

use super::identity::program_name;
use super::line::{Line, lines};
use super::manifest::{Manifest, PlainRules, is_named};
use super::typed_prompt::Cue;
use super::{Finding, Identity, Observation, Prompt, Screen, Verdict, dialog, menu, typed_prompt};

/// How many lines from the end an error is looked for.
const ERROR_LINES: usize = 15;
/// A menu has at most a key hint or two below it.
const MAX_ROWS_BELOW_MENU: usize = 3;

pub(super) fn read(identity: &Identity, observation: &Observation) -> Verdict {
    let general = &*identity.general;
    let rules = &general.plain;
    if is_named(&rules.viewers, program_name(observation.command)) {
        let winner = Finding::new(Idle, "viewer_process", Authority::Process, Confidence::Medium);
        return Verdict { winner, ..Verdict::default() };
    }
    let at_prompt = may_be_shell(rules, observation) && shell_is_prompting(rules, observation.screen);
    let menu = if at_prompt { None } else { highlighted_menu(general, observation) };
    let typed = if menu.is_some() { None } else { typed_prompt::find(rules, observation) };
    let unsure = typed.as_ref().is_some_and(|typed| typed.cue != Cue::Wording);
    let found = |winner| Verdict { winner, unsure, ..Verdict::default() };
    if let Some(prompt) = menu.or_else(|| typed?.believed(observation)) {
        let winner = Finding::on_screen(Blocked, "prompt_visible", Confidence::Medium);
        return Verdict { prompt: Some(prompt), ..found(winner) };
    }

    let last_line = last_row(observation.screen).map_or("", |row| observation.screen.line_text(row));
    let otherwise = if at_prompt {
        Finding::on_screen(Idle, "shell_prompt_visible", Confidence::High)
    } else if rules.repl_prompt.matches(last_line) && cursor_is_on_last_line(observation.screen) {
        Finding::on_screen(Idle, "repl_prompt_visible", Confidence::Medium)
    } else if is_silent_command(rules, observation, last_line) {
        Finding::new(Working, "command_running", Authority::Process, Confidence::Medium)
    } else {
        Finding::from_activity(observation.active)
    };
    if let Some(error) = last_error(rules, observation, otherwise.authority == Authority::TerminalUi) {
        let winner = Finding::on_screen(Error, "error_visible", Confidence::Medium);
        return Verdict { rejected: vec![otherwise], error: Some(error.trim().to_owned()), ..found(winner) };
    }
    found(otherwise)
}

/// The foreground program shows a screen that another terminal draws.
pub(super) fn is_relayed(rules: &PlainRules, observation: &Observation) -> bool {
    let mut foreground = observation.processes.iter().filter(|process| process.foreground);
    is_named(&rules.relays, program_name(observation.command))
        || foreground.any(|process| is_named(&rules.relays, &process.name))
}

pub(super) fn may_be_shell(rules: &PlainRules, observation: &Observation) -> bool {
    is_named(&rules.shells, program_name(observation.command)) || is_relayed(rules, observation)
}

/// The cursor stands after a shell's prompt. A killed program's screen may be all around it.
pub(super) fn shell_is_prompting(rules: &PlainRules, screen: &Screen) -> bool {
    let (col, row) = screen.geometry.cursor;
    let line = screen.line_text(row.into());
    (col > 0 || screen.line_rows(row.into()).len() > 1) && rules.shell_prompt.matches(line)
}

/// The last row with text, leaving out the status line of a nested tmux.
pub(super) fn last_row(screen: &Screen) -> Option<usize> {
    let geometry = screen.geometry;
    let is_status = |row: usize| {
        let at_bottom =
            geometry.alternate && row + 1 == usize::from(geometry.rows) && row != usize::from(geometry.cursor.1);
        at_bottom && Line::whole(screen, row).style(0).background.is_some()
    };
    (0..screen.rows.len()).rfind(|&row| !screen.row_text(row).is_empty() && !is_status(row))
}

pub(super) fn cursor_is_on_last_line(screen: &Screen) -> bool {
    let (col, row) = screen.geometry.cursor;
    // A prompt that fills its row puts the cursor on the next.
    let full = |last| super::screen::width(screen.row_text(last)) + 1 >= screen.geometry.cols.into() && col > 0;
    last_row(screen).is_some_and(|last| {
        screen.line_rows(last).contains(&row.into()) || (last + 1 == usize::from(row) && full(last))
    })
}

/// A shell started the foreground program, which has printed nothing since.
fn is_silent_command(rules: &PlainRules, observation: &Observation, last_line: &str) -> bool {
    !may_be_shell(rules, observation)
        && !observation.screen.geometry.alternate
        && !cursor_is_on_last_line(observation.screen)
        && rules.shell_prompt.end_in(last_line).is_some_and(|end| end < last_line.len())
}

/// Only the output of the last command counts.
fn last_error<'a>(rules: &PlainRules, observation: &Observation<'a>, at_prompt: bool) -> Option<&'a str> {
    let errors = &observation.patterns.errors;
    let lines = observation.screen.text().lines().rev().filter(|line| !line.is_empty()).take(ERROR_LINES);
    let output = lines.skip(at_prompt.into());
    let mut output = output.take_while(|line| !rules.shell_prompt.matches(line) && !rules.repl_prompt.matches(line));
    output.find(|line| errors.matches(line) || (errors.keeps_defaults() && rules.error.matches(line)))
}

/// A list with a moving highlight, right below a question.
fn highlighted_menu(general: &Manifest, observation: &Observation) -> Option<Prompt> {
    let (rules, screen) = (general.dialog.as_ref()?, observation.screen);
    let has_marker = rules.markers.chars().any(|marker| screen.text().contains(marker));
    if !has_marker || typed_prompt::is_idle_shell(&general.plain, observation) {
        return None;
    }
    let lines = lines(screen);
    let menu = menu::highlighted(rules, &lines).filter(|menu| menu.items.len() > 1)?;
    let question = lines[..menu.rows.start].iter().rfind(|line| !line.is_blank())?;
    let below = lines[menu.rows.end..].iter().filter(|line| !line.is_blank() && !line.is_rule());
    let is_live =
        below.clone().count() <= MAX_ROWS_BELOW_MENU && below.clone().all(|line| rules.footer.matches(line.text));
    let patterns = &observation.patterns.prompts;
    if !is_live || !general.plain.menu_question.matches(question.text) || !patterns.leaves_to_rules(question.text) {
        return None;
    }
    // Nothing shows where a plain program's dialog starts, so only its question is read.
    let mut alone = lines.clone();
    alone[..question.row].iter_mut().for_each(|line| *line = line.slice(0..0));
    dialog::find(general, screen, &alone, None, None).map(|dialog| dialog.prompt)
}
