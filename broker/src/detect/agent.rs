//! Joins what an agent reports, its title and its screen into one verdict.

use vmux_proto::LifecycleState::{Blocked, Error, Idle, Working};
use vmux_proto::{Authority, Confidence};

use super::line::{Line, lines, phrase};
use super::manifest::{Manifest, Place, StateRule};
use super::transcript::Entry;
use super::{Finding, Identity, Observation, Report, Verdict, composer, dialog, typed_prompt};

/// Without a composer, this many rows at the bottom count as the footer.
const FOOTER_ROWS: usize = 2;

pub(super) fn read(identity: &Identity, observation: &Observation, report: Option<&Report>) -> Verdict {
    let manifest = &*identity.manifest;
    let lines = lines(observation.screen);
    let composer = composer::find(manifest, observation.screen, &lines);
    let named = |what: &str| format!("{}_{what}", manifest.id);

    let reported = report.and_then(|report| {
        let state = match report.status.as_str() {
            "waiting" => Blocked,
            "busy" => Working,
            "idle" => Idle,
            _ => return None,
        };
        let reason = named(&format!("reports_{}", report.status));
        Some(Finding::new(state, &reason, Authority::StructuredLog, Confidence::High))
    });
    let reports_idle = reported.as_ref().is_some_and(|finding| finding.state == Idle);
    // History search and the like draw a list and key hints, while the agent rightly reports idle.
    let dialog = dialog::find(manifest, observation.screen, &lines, composer.as_ref(), report)
        .filter(|dialog| !reports_idle || (dialog.numbered && composer.is_none()));
    let whole = dialog.as_ref().is_some_and(|dialog| dialog.whole);
    let mut prompt = dialog.map(|dialog| dialog.prompt);

    let mut findings = Vec::new();
    if let Some(prompt) = &prompt {
        let what = if prompt.menu.is_empty() { "dialog_visible" } else { "menu_visible" };
        findings.push(Finding::on_screen(Blocked, &named(what), Confidence::High));
    }
    findings.extend(reported);
    let entry = Entry::last(manifest, &lines[..composer.as_ref().map_or(lines.len(), |found| found.rows.start)]);
    let footer = &lines[composer.as_ref().map_or(lines.len().saturating_sub(FOOTER_ROWS), |found| found.rows.end)..];
    for rule in manifest.state.iter().filter(|rule| holds(rule, observation, footer, entry.as_ref())) {
        findings.push(Finding::on_screen(rule.is, &named(&rule.reason), Confidence::High));
    }
    if findings.is_empty() && composer.is_none() && manifest.typed_prompts && !observation.screen.geometry.alternate {
        prompt = typed_prompt::find(&identity.general.plain, observation).and_then(|found| found.believed(observation));
        findings.extend(prompt.iter().map(|_| Finding::on_screen(Blocked, "prompt_visible", Confidence::Medium)));
    }
    let typed = prompt.as_ref().is_some_and(|prompt| prompt.controls.typed);
    if findings.is_empty() {
        findings.push(match composer {
            Some(_) => Finding::on_screen(Idle, &named("composer_visible"), Confidence::Medium),
            None => Finding::from_activity(observation.active),
        });
    }

    // The sort is stable, so among equals the dialog comes before the report, and that before the rules.
    findings.sort_by_key(|finding| match finding.state {
        Blocked => 0,
        // A spinner that has stopped moving is not believed against the agent's own word.
        Working if reports_idle && !observation.active => 4,
        Working => 1,
        Error => 2,
        _ => 3,
    });
    let winner = findings.remove(0);
    let blocked = winner.state == Blocked;
    Verdict {
        incomplete: (blocked && !whole && !typed) || composer.as_ref().is_some_and(|found| found.sending),
        prompt: blocked.then(|| prompt.unwrap_or_default()),
        composer: composer.map(|found| found.composer),
        finished: entry.as_ref().is_some_and(|entry| entry.ends_turn(manifest)),
        unsure: false,
        error: entry.filter(|_| winner.state == Error).map(|entry| entry.text()),
        winner,
        rejected: findings,
    }
}

/// Whether the agent's composer or one of its dialogs is on screen and live.
pub(super) fn is_drawn(manifest: &Manifest, observation: &Observation, shell_prompts: impl Fn() -> bool) -> bool {
    let (screen, lines) = (observation.screen, lines(observation.screen));
    let (col, row) = screen.geometry.cursor;
    // An agent parks the cursor in its composer or on its highlight, and both can look like a shell's prompt.
    match composer::find(manifest, screen, &lines) {
        Some(found) => found.rows.contains(&row.into()) || !shell_prompts(),
        None => dialog::find(manifest, screen, &lines, None, None).is_some_and(|dialog| {
            let on_highlight = lines.get(usize::from(row)).is_some_and(|line| usize::from(col) <= line.col);
            dialog.whole && (on_highlight || dialog.highlight_row == Some(row.into()) || !shell_prompts())
        }),
    }
}

fn holds(rule: &StateRule, seen: &Observation, footer: &[Line], entry: Option<&Entry>) -> bool {
    if rule.while_active && !seen.active {
        return false;
    }
    match rule.place {
        Place::Title => rule.pattern.matches(seen.title),
        Place::Footer => rule.pattern.matches(&phrase(footer)),
        Place::LastEntry => entry.is_some_and(|entry| {
            let line = Line::whole(seen.screen, entry.row);
            let end = rule.pattern.end_in(line.text);
            end.is_some_and(|end| rule.look.is_none_or(|look| line.style(end.saturating_sub(1)).looks(look)))
        }),
    }
}
