//! Prints what the checks find. Nothing can be reported as wrong without its fix.

use std::fmt::Display;

use crate::terminal::{harmless, print};

#[derive(Default)]
pub struct Findings {
    /// Printed before its first finding, so that an empty section does not show.
    heading: Option<&'static str>,
    pub problems: usize,
    pub warnings: usize,
}

impl Findings {
    pub fn section(&mut self, heading: &'static str) -> &mut Self {
        self.heading = Some(heading);
        self
    }

    pub fn ok(&mut self, fact: impl Display) {
        self.print("ok", fact);
    }

    /// vmux works, but not as well or as safely as it could.
    pub fn warning(&mut self, fact: impl Display, fix: impl Display) {
        self.warnings += 1;
        self.print("warning", fact);
        self.print("", format!("fix: {fix}"));
    }

    /// Something does not work, or is unsafe.
    pub fn problem(&mut self, fact: impl Display, fix: impl Display) {
        self.problems += 1;
        self.print("problem", fact);
        self.print("", format!("fix: {fix}"));
    }

    pub fn summarise(&self) {
        say(&format!("Problems: {}. Warnings: {}.", self.problems, self.warnings));
    }

    fn print(&mut self, level: &str, text: impl Display) {
        if let Some(heading) = self.heading.take() {
            say(heading);
        }
        say(&format!("  {level:8} {text}"));
    }
}

/// The checks go on if the reader has gone, for the sake of the exit status.
fn say(line: &str) {
    let _ = print(harmless(line).replace('\n', " ") + "\n");
}
