//! Identity and state in cases that the corpus has no screen for.

use vmux_proto::Kind;
use vmux_proto::LifecycleState::{self, Blocked, Error, Idle, Working};

use super::corpus::load;
use super::*;

fn state(argv: &str, capture: &str) -> LifecycleState {
    Pane::new(argv, capture).verdict().winner.state
}

fn keys(argv: &str, capture: &str) -> String {
    let prompt = Pane::new(argv, capture).verdict().prompt.unwrap_or_else(|| panic!("no prompt in {capture:?}"));
    prompt.menu.iter().map(|option| format!("{}{} ", option.key, if option.selected { "*" } else { "" })).collect()
}

#[test]
fn an_agent_is_found_under_its_wrappers() {
    for (argv, agent) in [
        ("node --no-warnings /usr/lib/node_modules/@google/gemini-cli/dist/index.js", Some("gemini")),
        ("node /usr/local/bin/codex resume", Some("codex")),
        ("/opt/claude.exe", Some("claude")),
        ("grok-1.2", Some("grok")),
        ("agy", Some("antigravity")),
        ("vim claude", None),
        ("node server.js codex", None),
    ] {
        assert_eq!(Pane::new(argv, "").identity().agent.as_deref(), agent, "{argv}");
    }
}

#[test]
fn the_outer_agent_wins() {
    let mut pane = Pane::new("bash run.sh", "");
    pane.processes.extend([process(2, "claude", true), process(3, "codex exec", true)]);
    assert_eq!((pane.identity().kind, pane.identity().pid), (Kind::ClaudeCode, Some(2)));
}

#[test]
fn a_suspended_agent_is_a_shell() {
    let mut pane = load("claude/permission-bash-80x24").0.running("bash");
    pane.processes.push(process(2, "claude", false));
    assert_eq!(pane.identity().kind, Kind::Shell);
}

#[test]
fn an_agent_killed_behind_ssh_is_forgotten() {
    let pane = Pane { previous_agent: Some("claude"), ..load("claude/killed-stale-dialog-80x24").0.running("ssh box") };
    assert_eq!((pane.identity().agent, pane.verdict().prompt), (None, None));
}

#[test]
fn a_pager_showing_a_dialog_is_no_agent() {
    let pane = load("claude/permission-bash-80x24").0.running("less capture.txt");
    assert_eq!((pane.identity().agent, pane.verdict().winner.state), (None, Idle));
}

#[test]
fn a_nested_tmux_status_line_hides_nothing() {
    for name in ["claude/permission-bash-80x24", "codex/approval-command-80x24", "generic/apt-confirm-80x24"] {
        let mut pane = Pane { report: None, title: String::new(), ..load(name).0.running("tmux attach") };
        let blank = 25 - pane.capture.split('\n').count();
        pane.capture += &format!("{}\x1b[0;30;42m[0] 0:main*    \"box\" 12:00", "\n".repeat(blank));
        (pane.geometry.rows, pane.geometry.alternate) = (25, true);
        assert!(pane.verdict().prompt.is_some_and(|prompt| prompt.menu.len() > 1), "{name}");
    }
}

#[test]
fn an_override_picks_the_manifest() {
    let pane = Pane { forced_kind: Some(Kind::Codex), ..Pane::new("wrapper", "") };
    assert_eq!(pane.identity().agent.as_deref(), Some("codex"));
}

#[test]
fn an_unfamiliar_dialog_blocks() {
    assert_eq!(keys("claude", "Use the network?\n❯ 1. Allow\n  2. Deny (esc)\n"), "1* 2 ");
    let boxed = "╭─────────────╮\n│ Go on?      │\n│ ❯ 1. Yes    │\n│   2. No     │\n╰─────────────╯\n";
    assert_eq!(keys("claude", boxed), "1* 2 ");
    assert_eq!(keys("claude", "──────────\n Paste the code\n\n enter to submit · esc to cancel"), "");
}

#[test]
fn a_dialog_is_incomplete_until_its_footer_is_drawn() {
    let (mut pane, _) = load("claude/permission-bash-80x24");
    pane.capture.truncate(pane.capture.find("switch to auto").unwrap());
    assert!(pane.verdict().incomplete);
    let announced = Pane { report: pane.report, ..load("claude/working-spinner-80x24").0 }.verdict();
    assert!(announced.incomplete && announced.winner.state == Blocked);
    assert_eq!(announced.prompt.unwrap().text_goes_to, TextTarget::Menu);
}

#[test]
fn a_dialog_is_incomplete_while_its_diff_loads() {
    let dialog = |diff| format!("────\n Edit\n╌╌╌╌\n {diff}\n╌╌╌╌\n Edit it?\n ❯ 1. Yes\n   2. No\n\n esc to cancel");
    assert_eq!(["…", "1 +x"].map(|diff| Pane::new("claude", &dialog(diff)).verdict().incomplete), [true, false]);
}

#[test]
fn only_the_last_spinner_counts() {
    let screen = |above: &str| format!("{above}\n\n────────\n❯\u{a0}\n────────\n  my own status line");
    assert_eq!(state("claude", &screen("✶ Musing… (3s)")), Working);
    assert_eq!(state("claude", &screen("✶ Musing… (esc to interrupt)\n\n● Shall I open a pull request?")), Idle);
}

#[test]
fn a_plain_prompt_gives_its_choices() {
    for (capture, wanted) in [
        ("Deploy x? (y/n) ", "y n "),
        ("Overwrite [y/N]: ", "y n* "),
        ("Replace (y/n) [default: n] ", "y n "),
        ("Which file (src/lib) is it? ", ""),
        ("Proceed ([y]/n)? ", "y* n "),
        ("Continue? (y/n)\n", "y n "),
        ("Connect (yes/no/[fingerprint])? ", "yes no "),
        ("==> Proceed with installation? [Y/n] ", "y* n "),
        ("Press Enter to continue", "enter* "),
        ("Which?\n1) a\n2) b\n#? ", "1 2 "),
        ("1) a\t3) c\n2) b\t4) d\n#? ", "1 2 3 4 "),
        ("Do you want to proceed?\n  1. Yes\n  2. No\n", "1 2 "),
        ("? Pick a template\n  Vue\n❯ Preact\n  Lit", "row1 row2* row3 "),
        ("Project name: ", ""),
        (&format!("{}? [Y/n] ", "a long question ".repeat(9)), "y* n "),
    ] {
        assert_eq!(keys("sleep 9", capture), wanted, "{capture:?}");
    }
}

#[test]
fn an_answered_prompt_is_ignored() {
    for capture in ["Deploy? (y/n) y\n", "Deploy? [Y/n] \n", "Overwrite? n\n", "Deploy? (y/n) y\ndeploying\n", "Why?\n"]
    {
        assert_eq!(state("sleep 9", capture), Idle, "{capture:?}");
    }
}

#[test]
fn an_idle_shell_is_never_blocked() {
    let prompts = ["$ ", "# ", "dev$ ", "bash-5.2# ", "[me@box src]$ ", "box% ", "me@box ~/src (main)> ", "❯ "];
    let fancy = ["(venv) me@box:~/my dir$ ", "➜  src git:(main) ✗ ", "~/src main ❯ ", "me@box src % ", "pi2$ "];
    for prompt in prompts.into_iter().chain(fancy) {
        for typed in ["", "echo Continue? (y/n)", "ls file?"] {
            let capture = format!("Proceed? [Y/n]\n{prompt}{typed}");
            assert_eq!([state("-bash", &capture), state("ssh box", &capture)], [Idle; 2], "{capture:?}");
        }
    }
}

#[test]
fn an_error_lasts_until_the_next_command() {
    assert_eq!(state("bash", "$ gti\nbash: gti: command not found\n$ "), Error);
    assert_eq!(state("bash", "$ gti\nbash: gti: command not found\n$ \n$ "), Idle);
    assert_eq!(state("bash", "$ echo fatal: x >log\n$ "), Idle);
    assert_eq!(state("node server.js", "listening\nError: no database\n"), Error);
}

#[test]
fn a_sleeping_program_asks_only_in_so_many_words() {
    let state = |capture| Pane { paused: true, ..Pane::new("job", capture) }.verdict().winner.state;
    assert_eq!(["Copying: ", "Is the database up? "].map(state), [Idle; 2]);
    assert_eq!(["Deploy? (y/n) ", "Password: ", "Continue? ", "Which?\n1) a\n2) b\n#? "].map(state), [Blocked; 4]);
}

#[test]
fn an_error_is_quoted_without_its_frame() {
    let error = |pane: Pane| pane.verdict().error.unwrap_or_default();
    assert_eq!(error(load("claude/error-api-50x30").0), "API Error: 400 Scripted failure");
    assert_eq!(error(load("opencode/error-api-50x30").0), "The request was rejected.");
    assert!(error(load("codex/error-api-50x30").0).ends_with(r#""message": "The request was rejected."}}"#));
    assert!(error(load("gemini/error-api-50x30").0).starts_with("[API Error:"));
    assert_eq!(error(Pane::new("python", "Traceback (most recent call last):\n  x\nKeyError: 1\n")), "KeyError: 1");
    assert_eq!(load("claude/idle-after-reply-80x24").0.verdict().error, None);
}

#[test]
fn a_turn_that_was_refused_or_interrupted_has_not_finished() {
    let finished = |name| load(name).0.verdict().finished;
    assert_eq!(["claude/idle-ask-answered-80x24", "codex/idle-answered-question-80x24"].map(finished), [true; 2]);
    let stopped = ["claude/idle-permission-denied-80x24", "claude/idle-interrupted-80x24", "codex/interrupted-80x24"];
    assert_eq!(stopped.map(finished), [false; 3]);
}
