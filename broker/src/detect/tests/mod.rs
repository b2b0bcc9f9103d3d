mod answering;
mod configuring;
mod corpus;
mod properties;
mod states;

use super::*;

/// A pane to run detection on.
#[derive(Clone, Default)]
struct Pane {
    capture: String,
    geometry: Geometry,
    title: String,
    command: String,
    processes: Vec<Process>,
    report: Option<Report>,
    previous_agent: Option<&'static str>,
    forced_kind: Option<vmux_proto::Kind>,
    active: bool,
    paused: bool,
    patterns: Option<Patterns>,
}

static MANIFESTS: std::sync::LazyLock<Manifests> = std::sync::LazyLock::new(Manifests::default);
static PATTERNS: std::sync::LazyLock<Patterns> = std::sync::LazyLock::new(Patterns::default);

impl Pane {
    /// An 80x24 pane in which `argv` has printed `capture`.
    fn new(argv: &str, capture: &str) -> Self {
        Self::sized(argv, capture, 80, 24)
    }

    fn sized(argv: &str, capture: &str, cols: u16, rows: u16) -> Self {
        let mut geometry = Geometry { cols, rows, cursor_visible: true, ..Geometry::default() };
        let marked = Screen::parse(&format!("{capture}."), geometry);
        let row = marked.rows.len() - 1;
        geometry.cursor = (screen::width(marked.row_text(row)) as u16 - 1, row as u16);
        Self { capture: capture.to_owned(), geometry, ..Self::default() }.running(argv)
    }

    /// Replaces the processes with one in the foreground.
    fn running(self, argv: &str) -> Self {
        let process = process(1, argv, true);
        Self { command: process.name.clone(), processes: vec![process], ..self }
    }

    fn detect_with(&self, manifests: &Manifests) -> (Identity, Verdict) {
        let observation = Observation {
            screen: &Screen::parse(&self.capture, self.geometry),
            title: &self.title,
            command: &self.command,
            processes: &self.processes,
            forced_kind: self.forced_kind,
            previous_agent: self.previous_agent,
            active: self.active,
            paused: self.paused,
            patterns: self.patterns.as_ref().unwrap_or(&PATTERNS),
        };
        let identity = identify(manifests, &observation);
        let verdict = read(&identity, &observation, self.report.as_ref());
        (identity, verdict)
    }

    fn identity(&self) -> Identity {
        self.detect_with(&MANIFESTS).0
    }

    fn verdict(&self) -> Verdict {
        self.detect_with(&MANIFESTS).1
    }
}

fn process(pid: u32, argv: &str, foreground: bool) -> Process {
    let argv: Vec<String> = argv.split(' ').map(Into::into).collect();
    let name = identity::program_name(&argv[0]).to_owned();
    Process { pid, parent: pid - 1, name, argv, foreground, start_ticks: 0 }
}
