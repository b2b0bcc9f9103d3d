//! Any screen can be read, as any agent's, and a menu that is offered has a distinct key for each option.
#![no_main]

use std::{collections::HashSet, sync::LazyLock};

use vmux_broker::detect::{Geometry, Manifests, Observation, Patterns, Process, Report, Screen, identify, read};

const PROGRAMS: [&str; 7] = ["claude", "codex", "gemini", "opencode", "ssh", "bash", "python"];
static RULES: LazyLock<(Manifests, Patterns)> = LazyLock::new(Default::default);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // The settings are at the end, so that the captures of the corpus serve as seeds.
    let Some((capture, &[cols, rows, x, y, flags])) = input.split_last_chunk() else { return };
    let [cursor_visible, alternate, active, waiting] = [1, 2, 4, 8].map(|bit| flags & bit != 0);
    let (cols, rows) = (u16::from(cols) + 1, u16::from(rows) + 1);
    let geometry = Geometry { cols, rows, cursor: (x.into(), y.into()), cursor_visible, alternate };
    let screen = Screen::parse(&String::from_utf8_lossy(capture), geometry);
    let report = waiting.then(|| Report { status: "waiting".into(), waiting_for: None });

    for command in PROGRAMS {
        let process = Process { pid: 1, name: command.into(), foreground: true, ..Process::default() };
        let observation = Observation {
            screen: &screen,
            title: screen.text().lines().next().unwrap_or_default(),
            command,
            processes: &[Process { argv: vec![command.into()], ..process }],
            forced_kind: None,
            previous_agent: None,
            active,
            paused: false,
            patterns: &RULES.1,
        };
        let verdict = read(&identify(&RULES.0, &observation), &observation, report.as_ref());
        let Some(prompt) = verdict.prompt else { continue };
        assert!(prompt.asks_the_same(&prompt, false));
        let mut keys = HashSet::new();
        for option in &prompt.menu {
            assert!(!option.key.is_empty() && keys.insert(&option.key), "{command}: {:?}", prompt.menu);
            let _ = prompt.next_step(&option.key);
        }
    }
});
