//! Cuts the text of a type into words that no formatter changes.

/// `text` has no comments. Quotes are made alike; separators and the leading bar of a union are left out.
pub(super) fn words(text: &str) -> Vec<String> {
    let (mut words, mut rest) = (Vec::<String>::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let (word, after) = rest.split_at(word_length(rest, first));
        let opens_type = || words.last().is_none_or(|last| OPENERS.contains(&last.as_str()));
        let is_after_separator = text[..text.len() - rest.len()].trim_end().ends_with(',');
        match first {
            ',' | ';' => {}
            '|' | '&' if opens_type() || is_after_separator => {}
            '\'' | '"' => words.push(format!("\"{}\"", word.trim_matches(first).replace('\\', ""))),
            _ => words.push(word.to_owned()),
        }
        rest = after.trim_start();
    }
    words
}

const OPENERS: &[&str] = &["=", ":", "(", "<", "[", "?", "=>", "extends"];

fn word_length(text: &str, first: char) -> usize {
    let is_letter = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '$');
    match first {
        '\'' | '"' | '`' => {
            let mut is_escaped = false;
            let closes = |&(_, letter): &(usize, char)| {
                let closes = letter == first && !is_escaped;
                is_escaped = letter == '\\' && !is_escaped;
                closes
            };
            text.char_indices().skip(1).find(closes).map_or(text.len(), |(at, _)| at + 1)
        }
        _ if text.starts_with("=>") => 2,
        _ if is_letter(first) => text.find(|letter| !is_letter(letter)).unwrap_or(text.len()),
        _ => first.len_utf8(),
    }
}
