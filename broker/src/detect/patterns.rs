//! Regular expressions that come from the user, and their limits.

use std::sync::{Arc, OnceLock};

use regex::{Regex, RegexBuilder};

const MAX_PATTERNS: usize = 40;
const MAX_PATTERN_CHARS: usize = 200;
const MAX_COMPILED_BYTES: usize = 1 << 20;
/// Each expression's match cache stops growing here.
const MAX_CACHE_BYTES: usize = 128 * 1024;

/// The user's prompt and error patterns for plain programs, compiled.
#[derive(Clone, Debug)]
pub struct Patterns {
    pub(super) prompts: Arc<List>,
    pub(super) errors: Arc<List>,
}

#[derive(Debug)]
pub(super) struct List {
    keeps_defaults: bool,
    /// The default patterns that the list holds, or all if it holds none, as one expression.
    defaults: String,
    compiled_defaults: OnceLock<Option<Regex>>,
    custom: Vec<Regex>,
}

impl Patterns {
    pub const DEFAULT_PROMPTS: &[&str] = &[
        r"\(y/n\)",
        r"\(y/N\)",
        r"\[Y/n\]",
        r"\[y/N\]",
        "Do you want to",
        "Press enter to",
        r"Press \[enter\]",
        r"Continue\?",
        r"Proceed\?",
        r"\? \(y",
        r"Overwrite\?",
    ];
    pub const DEFAULT_ERRORS: &[&str] = &[
        r"Traceback \(most recent call last\)",
        r"^\s*Error:",
        r"^\s*ERROR\b",
        "panic:",
        "fatal:",
        "Unhandled exception",
        "command not found",
    ];

    /// The error is a sentence for the user.
    pub fn new(prompts: &[String], errors: &[String]) -> Result<Self, String> {
        Ok(Self {
            prompts: List::new(prompts, Self::DEFAULT_PROMPTS)
                .map_err(|why| format!("generic_prompt_patterns: {why}"))?,
            errors: List::new(errors, Self::DEFAULT_ERRORS).map_err(|why| format!("error_patterns: {why}"))?,
        })
    }
}

impl Default for Patterns {
    fn default() -> Self {
        let list = |defaults| List::new(defaults, defaults).expect("the default patterns are within the limits");
        Self { prompts: list(Self::DEFAULT_PROMPTS), errors: list(Self::DEFAULT_ERRORS) }
    }
}

impl List {
    fn new(sources: &[impl AsRef<str>], defaults: &[&str]) -> Result<Arc<Self>, String> {
        if sources.len() > MAX_PATTERNS {
            return Err(format!("a list holds at most {MAX_PATTERNS} patterns"));
        }
        let (kept, custom): (Vec<&str>, Vec<&str>) =
            sources.iter().map(AsRef::as_ref).filter(|source| !source.is_empty()).partition(|s| defaults.contains(s));
        let custom = custom.into_iter().map(compile_custom).collect::<Result<_, _>>()?;
        let keeps_defaults = !kept.is_empty();
        let defaults = if keeps_defaults { &kept } else { defaults }.join("|");
        Ok(Arc::new(Self { keeps_defaults, defaults, compiled_defaults: OnceLock::new(), custom }))
    }

    pub fn keeps_defaults(&self) -> bool {
        self.keeps_defaults
    }

    /// Whether the built-in rules may judge this line. They must not bring back the defaults that a list
    /// has replaced, and an empty list wants no match at all.
    pub fn leaves_to_rules(&self, line: &str) -> bool {
        self.keeps_defaults || (!self.custom.is_empty() && !self.matches_default(line))
    }

    pub fn matches(&self, line: &str) -> bool {
        (self.keeps_defaults && self.matches_default(line)) || self.matches_custom(line)
    }

    fn matches_default(&self, line: &str) -> bool {
        self.compiled_defaults.get_or_init(|| compile(&self.defaults).ok()).iter().any(|regex| regex.is_match(line))
    }

    pub fn matches_custom(&self, line: &str) -> bool {
        self.custom.iter().any(|regex| regex.is_match(line))
    }
}

fn compile_custom(source: &str) -> Result<Regex, String> {
    if source.chars().count() > MAX_PATTERN_CHARS {
        return Err(format!("a pattern has at most {MAX_PATTERN_CHARS} characters"));
    }
    let regex = compile(source)?;
    if repeats_a_repetition(source) {
        return Err(format!("pattern `{source}` repeats a group that itself repeats"));
    }
    Ok(regex)
}

pub(super) fn compile(source: &str) -> Result<Regex, String> {
    let built = RegexBuilder::new(source).size_limit(MAX_COMPILED_BYTES).dfa_size_limit(MAX_CACHE_BYTES).build();
    built.map_err(|error| {
        // The library's message draws the pattern over several lines, and ends with the reason.
        let message = error.to_string();
        let reason = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
        format!("pattern `{source}` is not valid: {reason}")
    })
}

/// Such as `(a+)+`. Matching here takes linear time anyway, but protocol 1 refuses these, and the
/// settings file is shared with servers in which they do not.
fn repeats_a_repetition(source: &str) -> bool {
    let is_repeat = |character: &char| "*+{".contains(*character);
    let mut groups = vec![false];
    let mut in_class = false;
    let mut characters = source.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            // The brace of `\p{..}` is no repetition.
            '\\' => drop(characters.next().filter(|class| "pPxu".contains(*class)).and_then(|_| characters.next())),
            '[' | ']' => in_class = character == '[',
            _ if in_class => {}
            '(' => groups.push(false),
            ')' if groups.pop() == Some(true) && characters.peek().is_some_and(is_repeat) => return true,
            _ if is_repeat(&character) => groups.fill(true),
            _ => {}
        }
    }
    false
}
