//! What a model reads of a function: its name, then each word of its code once.
//!
//! A model of prose makes little of punctuation, and a word that is repeated drowns the others. Types are left out so
//! that TypeScript can match JavaScript, and comments because often only one of two twins has any.

use fallow_syntax::Token;
use heck::ToSnakeCase;
use rustc_hash::FxHashSet;

/// More than any model reads.
const MOST_WORDS: usize = 1024;
/// Keeps one long string from standing for the whole function.
const MOST_WORDS_OF_TOKEN: usize = 12;
/// A longer one is a hash or encoded data.
const LONGEST_WORD: usize = 24;

pub(crate) fn describe<'a>(name: &str, tokens: impl Iterator<Item = (Token, &'a str)>) -> String {
    let mut seen = FxHashSet::default();
    let code = tokens.filter(|(token, text)| !token.is_type() && *text != name).flat_map(|(_, text)| words(text));
    let distinct = Vec::from_iter(code.filter(|word| seen.insert(word.clone())).take(MOST_WORDS));
    format!("{}: {}", words(name).join(" "), distinct.join(" "))
}

pub(crate) fn words(text: &str) -> Vec<String> {
    let snake = text.to_snake_case();
    let words = snake.split('_').filter(|word| (1..=LONGEST_WORD).contains(&word.chars().count()));
    words.take(MOST_WORDS_OF_TOKEN).map(str::to_owned).collect()
}
