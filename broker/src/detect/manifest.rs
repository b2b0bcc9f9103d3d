//! The manifest format: what is particular to one program's processes, screens and keys.
//! docs/detection.md documents each key.

use std::sync::OnceLock;

use regex::Regex;
use serde::Deserialize;
use vmux_proto::{Effect, Kind, LifecycleState, PromptKind};

use super::patterns::compile;
use super::style::Look;

/// How one program's screens are read and its dialogs answered.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    pub format: u32,
    /// Rises with each change to a built-in manifest, so that a stale copy can be told.
    pub revision: u32,
    pub id: String,
    pub kind: Kind,
    /// The releases whose screens the rules were checked against.
    pub tested_with: Vec<String>,
    /// The program keeps a status file for each of its processes.
    pub status_file: Option<StatusFile>,
    /// For this long after a paste, the program takes Enter for a part of it.
    pub paste_ms: u64,
    pub(super) recognise: Recognise,
    pub(super) transcript: Transcript,
    pub(super) composer: Option<ComposerRules>,
    pub(super) dialog: Option<DialogRules>,
    pub(super) state: Vec<StateRule>,
    /// Also look for a plain program's prompt while the agent's own interface is not drawn.
    pub(super) typed_prompts: bool,
    pub(super) plain: PlainRules,
}

/// Status files are `<home>/<folder>/<pid>.json`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StatusFile {
    /// The variable of the agent's environment that names its home.
    pub home_variable: String,
    /// The home when that is unset, relative to the agent's `HOME`.
    pub default_home: String,
    pub folder: String,
}

/// Literal text only, so that a pane without this agent compiles none of its patterns.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Recognise {
    /// Program names. A final `*` matches any ending.
    pub programs: Vec<String>,
    /// Parts of the path of a script that an interpreter runs.
    pub scripts: Vec<String>,
    /// Parts of the pane's title.
    pub titles: Vec<String>,
    /// Sets of texts that are all on screen together.
    pub screens: Vec<Vec<String>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Transcript {
    /// The first row of a message, tool call or status line.
    pub entry: Pattern,
    /// An entry that says nothing about the state.
    pub aside: Pattern,
    /// The last entry after a turn that was neither interrupted nor refused.
    pub finished: Pattern,
    /// A row of a full-screen view that asks nothing.
    pub view: Pattern,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ComposerRules {
    pub layouts: Vec<Layout>,
    /// Its first row; for a panel, the row that closes it.
    pub row: Pattern,
    /// Markers which mean that the text would run as a command.
    #[serde(default)]
    pub command_markers: String,
    /// A footer which says that a message is sent but still in the field, where more text would join it.
    #[serde(default)]
    pub sending: Pattern,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Layout {
    BetweenRules,
    Bare,
    Panel,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct DialogRules {
    /// Characters that mark the highlighted row. With none, its background does.
    pub markers: String,
    /// How the same marker looks on a past message.
    pub past_marker: Option<Look>,
    /// Options may stand side by side on one row.
    pub buttons: bool,
    pub top: Pattern,
    /// The first row of a paragraph that is neither question nor detail.
    pub tabs: Pattern,
    /// Muted text, to the end of its row, that varies with the room there is.
    pub filler: Pattern,
    /// Rows around the command or diff.
    pub fence: Pattern,
    /// The start of the command, where nothing fences it.
    pub command: Pattern,
    /// A transcript entry that the dialog below it is about.
    pub subject: Pattern,
    /// Text below the options once the dialog is drawn whole.
    pub footer: Pattern,
    /// Stands in for the detail while that is being prepared.
    pub loading: Pattern,
    /// A footer that proves a dialog even without options.
    pub asking: Pattern,
    /// A key hint among the options.
    pub hint: Pattern,
    pub clipped: Pattern,
    /// A notice that a draft has the keyboard.
    pub held: Pattern,
    /// A notice of folded questions; its first group is their number.
    pub folded: Pattern,
    pub folded_question: Pattern,
    /// The label of an option that leads to a text field.
    pub field: Pattern,
    /// Such an option takes text as soon as it is highlighted.
    pub highlight_focuses: bool,
    /// The key that closes a notes field below the options.
    pub notes_key: Option<String>,
    pub deaf_ms: u64,
    pub form: Vec<Form>,
    pub effect: Vec<EffectRule>,
}

/// One kind of dialog. It applies when any of `head`, `option`, `footer` and `waiting_for` matches.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Form {
    pub head: Pattern,
    pub option: Pattern,
    pub footer: Pattern,
    pub waiting_for: Option<String>,
    pub kind: PromptKind,
    pub question: QuestionPlace,
    pub last_is_field: bool,
    pub ignores_digits: bool,
    /// Names what Enter does, in a dialog that draws no options.
    pub enter: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub(super) enum QuestionPlace {
    /// The title or paragraph that asks something.
    #[default]
    Guess,
    Title,
    FirstRow,
    LastParagraph,
    Everything,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EffectRule {
    pub label: Pattern,
    pub is: Effect,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StateRule {
    pub is: LifecycleState,
    pub reason: String,
    pub place: Place,
    pub pattern: Pattern,
    /// How the last character of the match must look.
    pub look: Option<Look>,
    /// Holds only while the screen keeps changing.
    #[serde(default)]
    pub while_active: bool,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub(super) enum Place {
    Title,
    LastEntry,
    Footer,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct PlainRules {
    pub shells: Vec<String>,
    pub interpreters: Vec<String>,
    /// Programs that show another machine's or terminal's screen.
    pub relays: Vec<String>,
    /// Programs whose screen is a document.
    pub viewers: Vec<String>,
    pub shell_prompt: Pattern,
    pub repl_prompt: Pattern,
    pub question: Pattern,
    /// A line that may ask for text, or may be unfinished output.
    pub label: Pattern,
    pub press_enter: Pattern,
    /// The line above a menu with a highlight.
    pub menu_question: Pattern,
    pub error: Pattern,
}

/// A regular expression that is compiled on first use. One that was left out matches nothing.
#[derive(Debug, Default, Deserialize)]
#[serde(transparent)]
pub(super) struct Pattern {
    source: String,
    #[serde(skip)]
    compiled: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub fn regex(&self) -> Option<&Regex> {
        self.compiled.get_or_init(|| compile(&self.source).ok().filter(|_| !self.source.is_empty())).as_ref()
    }

    pub fn matches(&self, text: &str) -> bool {
        !text.is_empty() && self.regex().is_some_and(|regex| regex.is_match(text))
    }

    /// Where the first match ends.
    pub fn end_in(&self, text: &str) -> Option<usize> {
        Some(self.regex()?.find(text)?.end())
    }
}

impl Manifest {
    /// The names that the program runs under, the usual one first.
    pub fn programs(&self) -> &[String] {
        &self.recognise.programs
    }

    /// Compiles every pattern, to report a bad one when the file is loaded.
    pub(super) fn check_patterns(&self) -> Result<(), String> {
        let (transcript, plain) = (&self.transcript, &self.plain);
        let mut patterns = vec![&transcript.entry, &transcript.aside, &transcript.finished, &transcript.view];
        patterns.extend([&plain.shell_prompt, &plain.repl_prompt, &plain.question, &plain.label]);
        patterns.extend([&plain.press_enter, &plain.menu_question, &plain.error]);
        patterns.extend(self.composer.iter().flat_map(|composer| [&composer.row, &composer.sending]));
        patterns.extend(self.state.iter().map(|rule| &rule.pattern));
        if let Some(dialog) = &self.dialog {
            patterns.extend([&dialog.top, &dialog.tabs, &dialog.fence, &dialog.command, &dialog.subject]);
            patterns.extend([&dialog.footer, &dialog.asking, &dialog.hint, &dialog.clipped, &dialog.held]);
            patterns.extend([&dialog.folded, &dialog.folded_question, &dialog.filler, &dialog.loading, &dialog.field]);
            patterns.extend(dialog.form.iter().flat_map(|form| [&form.head, &form.option, &form.footer]));
            patterns.extend(dialog.effect.iter().map(|effect| &effect.label));
        }
        patterns.into_iter().try_for_each(|pattern| compile(&pattern.source).map(drop))
    }
}

/// Whether `name` is in a manifest's list of program names.
pub(super) fn is_named(names: &[String], name: &str) -> bool {
    names.iter().any(|known| known.strip_suffix('*').map_or(known == name, |start| name.starts_with(start)))
}
