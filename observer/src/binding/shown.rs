//! Finds logged messages on a screen. The CLIs wrap text, render Markdown and add markers, so only
//! letters and digits are compared.

/// How much of a long message's start or end must be on screen.
const EXCERPT_CHARS: usize = 60;

/// A screen's letters and digits, and where its lines begin and end among them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shown {
    text: String,
    edges: Vec<usize>,
}

fn letters(text: &str) -> impl DoubleEndedIterator<Item = char> {
    text.chars().filter(|character| character.is_alphanumeric())
}

impl Shown {
    pub fn new(screen: &str) -> Self {
        let mut shown = Self { text: String::new(), edges: vec![0] };
        for line in screen.lines() {
            shown.text.extend(letters(line));
            shown.edges.push(shown.text.len());
        }
        shown
    }

    /// How far down the message last appears. It must fill whole lines: `ok` is not found in `token`.
    pub fn position(&self, message: &str) -> Option<usize> {
        let head: String = letters(message).take(EXCERPT_CHARS).collect();
        if letters(message).nth(EXCERPT_CHARS).is_none() {
            return self.last(&head, |start, end| self.is_edge(start) && self.is_edge(end));
        }
        let reversed: Vec<char> = letters(message).rev().take(EXCERPT_CHARS).collect();
        let tail: String = reversed.into_iter().rev().collect();
        self.last(&tail, |_, end| self.is_edge(end)).or_else(|| self.last(&head, |start, _| self.is_edge(start)))
    }

    /// How far down these words last appear, anywhere in a line.
    pub fn mention(&self, words: &str) -> Option<usize> {
        self.last(&letters(words).collect::<String>(), |_, _| true)
    }

    fn last(&self, needle: &str, fits: impl Fn(usize, usize) -> bool) -> Option<usize> {
        if needle.is_empty() {
            return None;
        }
        self.text.rmatch_indices(needle).map(|(start, _)| start).find(|&start| fits(start, start + needle.len()))
    }

    fn is_edge(&self, offset: usize) -> bool {
        self.edges.binary_search(&offset).is_ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_is_found_through_wrapping_and_markdown() {
        let shown = Shown::new("› Explain the\n  cart module\n• 日本語 is fine\n");
        assert_eq!(shown.position("Explain the **cart** module"), Some(0));
        assert!(shown.position("`日本語` is fine") > Some(0));
    }

    #[test]
    fn part_of_a_line_is_not_a_message() {
        let shown = Shown::new("› Ask Codex to do anything\n");
        assert_eq!(["hi", "Ask", "anything", "?!"].map(|message| shown.position(message)), [None; 4]);
    }

    #[test]
    fn a_long_message_is_found_by_its_end_alone() {
        let message: String = (0..40).map(|step| format!("Checked module {step}.\n")).collect();
        let screen: String = message.lines().skip(30).flat_map(|line| [line, "\n"]).collect();
        assert!(Shown::new(&screen).position(&message).is_some());
    }
}
