//! What is read from a dialog beyond its labels, and which keys answer it.

use vmux_proto::Effect::{AllowAlways, AllowOnce, Reject, SwitchMode};
use vmux_proto::PromptKind;

use super::corpus::load;
use super::*;

fn prompt(name: &str) -> Prompt {
    load(name).0.verdict().prompt.unwrap()
}

#[test]
fn each_dialog_gets_the_key_it_needs() {
    let (press, go) = (|key: &str| Ok(Step::Press(key.into())), |key: &str| Ok(Step::Move(key.into())));
    for (name, key, step) in [
        ("claude/permission-bash-80x24", "4", press("4")),
        ("claude/permission-bash-80x24", "y", Err(Refusal::NotInMenu)),
        ("claude/permission-with-draft-50x30", "1", Err(Refusal::Draft)),
        ("claude/trust-80x24", "row2", go("Down")),
        ("claude/trust-80x24", "row1", press("Enter")),
        ("claude/ask-multi-80x24", "2", press("2")),
        ("claude/ask-multi-80x24", "4", go("Down")),
        ("claude/ask-multi-80x24", "submit", go("Down")),
        ("claude/ask-text-field-80x24", "1", go("Up")),
        ("claude/ask-typed-into-50x30", "4", Ok(Step::Focused)),
        ("codex/trust-80x24", "1", press("Enter")),
        ("codex/question-notes-80x24", "2", Err(Refusal::Draft)),
        ("opencode/approval-command-50x30", "row3", go("Right")),
        ("opencode/question-50x30", "2", press("2")),
        ("generic/apt-confirm-80x24", "y", Ok(Step::Line("y".into()))),
    ] {
        assert_eq!(prompt(name).next_step(key), step, "{name} {key}");
    }
}

#[test]
fn a_half_typed_answer_is_not_added_to() {
    assert_eq!(Pane::new("apt", "Continue? [Y/n] n").verdict().prompt.unwrap().next_step("y"), Err(Refusal::Draft));
}

#[test]
fn text_is_taken_only_by_a_focused_field() {
    for (name, target) in [
        ("claude/ask-plain-80x24", TextTarget::Menu),
        ("claude/ask-text-field-80x24", TextTarget::Field),
        ("codex/approval-command-80x24", TextTarget::Menu),
        ("codex/question-notes-80x24", TextTarget::Field),
        ("codex/question-notes-few-colours-80x24", TextTarget::Field),
        ("codex/question-async-collapsed-80x24", TextTarget::Composer),
    ] {
        assert_eq!(prompt(name).text_goes_to, target, "{name}");
    }
}

#[test]
fn the_detail_is_the_command_or_diff() {
    for (name, detail) in [
        ("claude/permission-bash-50x30", "mkdir -p build && touch build/stamp"),
        ("codex/approval-command-50x30", "echo token=CANARY-SECRET-7f3a"),
        ("gemini/approval-command-50x30", "touch build.stamp"),
        ("opencode/approval-command-50x30", "touch build.stamp"),
    ] {
        let prompt = prompt(name);
        assert_eq!(
            (prompt.kind, prompt.detail.as_deref(), prompt.clipped),
            (PromptKind::Permission, Some(detail), false)
        );
    }
    assert!(prompt("claude/permission-edit-50x30").detail.unwrap().contains("3 -retries = 3\n3 +retries = 13"));
    assert!(prompt("codex/approval-patch-50x30").detail.unwrap().contains("+TOKEN"));
    assert!(prompt("claude/permission-write-tall-80x24").clipped);
}

#[test]
fn options_say_what_they_do() {
    let effects = |name| prompt(name).menu.iter().map(|option| option.effect()).collect::<Vec<_>>();
    assert_eq!(effects("claude/permission-bash-80x24"), [AllowOnce, AllowAlways, SwitchMode, Reject]);
    assert_eq!(effects("claude/plan-approval-50x30"), [SwitchMode, AllowOnce, Reject]);
    assert_eq!(effects("codex/approval-command-80x24"), [AllowOnce, AllowAlways, Reject]);
    let menu = prompt("claude/ask-described-50x30").menu;
    assert_eq!(menu[1].description, "One file and no setup, but a single writer at a time");
    assert_eq!(menu.iter().map(|option| option.freeform).collect::<Vec<_>>(), [false, false, false, true]);
    assert_eq!(prompt("codex/question-one-50x30").menu[0].description, "Transactions and mature tooling.");
}

#[test]
fn a_prompt_stays_the_same_while_it_is_being_answered() {
    for (before, after) in [
        ("claude/permission-bash-80x24", "claude/permission-bash-moved-80x24"),
        ("claude/ask-plain-50x30", "claude/ask-text-field-50x30"),
        ("claude/ask-described-50x30", "claude/ask-typed-into-50x30"),
        ("claude/permission-write-50x30", "claude/permission-with-draft-50x30"),
        ("codex/question-one-80x24", "codex/question-notes-80x24"),
        ("opencode/approval-command-50x30", "opencode/approval-command-moved-50x30"),
    ] {
        assert!(prompt(before).asks_the_same(&prompt(after), false), "{after}");
        assert_eq!(prompt(before).digest(), prompt(after).digest(), "{after}");
    }
}

#[test]
fn another_command_is_another_prompt() {
    for name in ["claude/permission-bash-80x24", "gemini/approval-command-50x30", "opencode/approval-command-50x30"] {
        let (mut pane, _) = load(name);
        pane.capture = pane.capture.replace("stamp", "stump");
        let (ours, theirs) = (prompt(name), pane.verdict().prompt.unwrap());
        assert!(!ours.asks_the_same(&theirs, false) && !ours.asks_the_same(&theirs, true), "{name}");
        assert_ne!(ours.digest(), theirs.digest());
    }
}

#[test]
fn a_draft_is_read_whole() {
    let draft = |name| load(name).0.verdict().composer.unwrap().draft.unwrap();
    assert_eq!(draft("claude/idle-draft-numbered-50x30"), "1. Yes\n2. No");
    assert_eq!(draft("claude/idle-shell-mode-80x24"), "!");
    assert_eq!(draft("opencode/draft-50x30"), "now add a test for");
}
