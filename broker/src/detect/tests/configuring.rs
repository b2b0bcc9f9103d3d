//! The user's patterns and manifests.

use vmux_proto::LifecycleState::{Blocked, Error, Idle};

use super::*;

#[test]
fn built_in_manifests_compile() {
    for manifest in MANIFESTS.iter() {
        assert_eq!(manifest.check_patterns(), Ok(()), "{}", manifest.id);
    }
}

#[test]
fn bad_patterns_are_refused_with_the_reason() {
    let refusal = |pattern: &str| Patterns::new(&[pattern.to_owned()], &[]).unwrap_err();
    assert!(refusal("a(?=b)").contains("look-around"));
    assert!(refusal("(a").contains("unclosed group"));
    assert!(refusal("(a+)+").contains("itself repeats"));
    assert!(refusal(r"\w{999}\w{999}").contains("size limit"));
    assert!(refusal(&"a".repeat(201)).contains("200"));
    assert!(Patterns::new(&[], &vec!["a".to_owned(); 41]).unwrap_err().contains("40"));
    assert!(Patterns::new(&[r"(ab)+ ([+*]\+)* (c+)?".to_owned()], &[]).is_ok());
}

#[test]
fn the_users_patterns_replace_the_defaults() {
    let patterns = Patterns::new(&["^AWAITING".to_owned()], &["OOPS".to_owned()]).ok();
    let state = |capture| Pane { patterns: patterns.clone(), ..Pane::new("job", capture) }.verdict().winner.state;
    let states = ["AWAITING orders\n", "Continue? (y/n) ", "OOPS\n", "Error: x\n"].map(state);
    assert_eq!(states, [Blocked, Idle, Error, Idle]);
}

#[test]
fn prompts_that_no_default_pattern_covers_are_lost_only_to_an_empty_list() {
    for (list, wanted) in [(&["^AWAITING".to_owned()][..], Blocked), (&[], Idle)] {
        for capture in ["Password: ", "Connect (yes/no)? ", "? Pick one\n❯ Vue\n  Lit"] {
            let pane = Pane { patterns: Patterns::new(list, &[]).ok(), ..Pane::new("job", capture) };
            assert_eq!(pane.verdict().winner.state, wanted, "{capture:?}");
        }
    }
}

#[test]
fn a_manifest_adds_an_agent() {
    let source = "format = 1\nid = 'acme'\n[recognise]\nprograms = ['acme']\n[dialog]\nmarkers = '»'";
    let (manifests, problems) = Manifests::with_overrides(&[("acme.toml".into(), source.into())]);
    let (identity, verdict) = Pane::new("acme", "Ship it?\n» 1. Yes\n  2. No").detect_with(&manifests);
    assert_eq!((problems.len(), identity.agent.as_deref(), verdict.prompt.unwrap().menu.len()), (0, Some("acme"), 2));
}

#[test]
fn a_broken_override_is_reported_and_the_built_in_one_stays() {
    for (source, reason) in [
        ("format = 2\nid = 'claude'", "`format` must be 1"),
        ("format = 1\nid = 'claude'\nmarkrs = 1", "line 3: unknown field `markrs`"),
        ("format = 1\nid = 'claude'\n[dialog]\ntop = '('", "unclosed group"),
        (&"#".repeat(70_000), "larger than"),
    ] {
        let (manifests, problems) = Manifests::with_overrides(&[("claude.toml".into(), source.into())]);
        assert!(problems[0].contains(reason), "{problems:?}");
        assert!(Pane::new("claude", "").detect_with(&manifests).0.manifest.status_file.is_some());
    }
}
