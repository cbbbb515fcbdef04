//! From text to terms: words, the parts of identifiers, and their stems.

use frostem::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

/// A longer run is data, such as base64, and no name.
const LONGEST_WORD: usize = 120;

/// The hash of a stem.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u64);

impl Term {
    /// `word` is in lower case.
    pub fn of(word: &str) -> Self {
        Self(xxh3_64(Stemmer::new(Algorithm::English).stem(word).as_bytes()))
    }
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The identifiers, numbers and plain words of a text.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it| !is_word_character(it)).filter(|word| (1..=LONGEST_WORD).contains(&word.len()))
}

/// `parseHTML5_urls` is `parse`, `html`, `5` and `urls`. In a script without case, such as Chinese, each character
/// is a part, so that neighbouring pairs stand in for words. Latin letters lose their accents.
pub fn parts(name: &str) -> Vec<String> {
    let plain =
        |it: char| if it.is_ascii() { it } else { it.nfd().next().filter(char::is_ascii_alphabetic).unwrap_or(it) };
    let characters: Vec<char> = name.chars().map(plain).collect();
    let mut parts: Vec<String> = Vec::new();
    for (at, character) in characters.iter().enumerate().filter(|(_, it)| it.is_alphanumeric()) {
        match parts.last_mut() {
            Some(part) if continues_part(characters[at - 1], &characters[at..]) => {
                part.extend(character.to_lowercase())
            }
            _ => parts.push(character.to_lowercase().collect()),
        }
    }
    parts
}

fn continues_part(before: char, rest: &[char]) -> bool {
    let is_lower = |at: usize| rest.get(at).is_some_and(|it| it.is_lowercase());
    let is_plural_of_acronym = rest.get(1) == Some(&'s') && !is_lower(2);
    match rest[0] {
        digit if digit.is_numeric() => before.is_numeric(),
        capital if capital.is_uppercase() => before.is_uppercase() && (!is_lower(1) || is_plural_of_acronym),
        small => small.is_lowercase() && (before.is_lowercase() || before.is_uppercase()),
    }
}

/// Each part, each pair of neighbours and the whole, so that `websocket` finds `createWebSocketServer`.
pub fn terms(name: &str) -> Vec<Term> {
    let parts = parts(name);
    let mut terms: Vec<Term> = parts.iter().map(|part| Term::of(part)).collect();
    terms.extend(parts.windows(2).map(|pair| Term::of(&pair.concat())));
    terms.extend((parts.len() > 2).then(|| Term::of(&parts.concat())));
    terms
}
