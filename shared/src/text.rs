//! Text within a limit of characters.

/// Text over the limit ends in `…`.
pub fn clip(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    let mut starts = text.char_indices().skip(limit - 1);
    match (starts.next(), starts.next()) {
        (Some((last, _)), Some(_)) => format!("{}…", &text[..last]),
        _ => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clip_counts_characters_and_marks_the_cut() {
        assert_eq!(clip("日本語", 3), "日本語");
        assert_eq!(clip("日本語だ", 3), "日本…");
        assert_eq!(clip("abcd", 3), "ab…");
    }
}
