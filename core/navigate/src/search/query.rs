//! Reads a query as concepts, each of which several terms can stand for.

use std::sync::LazyLock;

use super::english::{is_stop_word, synonym_groups};
use super::terms::{Term, is_word_character, parts, words};

/// The rest of a longer query is left out.
const MOST_WORDS: usize = 48;
/// How long an abbreviation such as `dir` or `config` is.
const ABBREVIATION_LENGTHS: std::ops::RangeInclusive<usize> = 3..=6;

// Against 1 for a word as it was typed.
const SYNONYM_WEIGHT: f32 = 0.7;
const ABBREVIATION_WEIGHT: f32 = 0.5;
/// Two words in a row, found in a row in an identifier. Each has counted by itself already.
const NEIGHBOURS_WEIGHT: f32 = 0.2;

static SYNONYMS: LazyLock<Vec<Vec<Term>>> =
    LazyLock::new(|| synonym_groups().map(|group| group.map(Term::of).collect()).collect());

pub struct Query<'a> {
    pub concepts: Vec<Concept>,
    /// The names in a query such as `Cart.add`, the innermost first. Empty for a query of several words.
    pub identifier: Vec<&'a str>,
    /// The words that only code would spell so, such as `parseConfig`.
    pub code_words: Vec<&'a str>,
    /// All of it, in lower case and without separators.
    pub joined: String,
}

pub struct Concept {
    /// The terms and their weights, starting with what was typed. Only the best one counts in a chunk.
    pub variants: Vec<(Term, f32)>,
    /// It is several parts written together, each of which is a concept too.
    pub is_compound: bool,
}

impl<'a> Query<'a> {
    pub fn new(text: &'a str) -> Self {
        let typed: Vec<&str> = leading_words(text).collect();
        let split: Vec<Vec<String>> = typed.iter().map(|word| parts(word)).collect();
        let all = split.concat();
        let is_all_stop_words = all.iter().all(|part| is_stop_word(part));
        let mut query =
            Self { concepts: Vec::new(), identifier: Vec::new(), code_words: Vec::new(), joined: all.concat() };
        for (word, parts) in typed.iter().zip(&split) {
            let is_code = parts.len() > 1;
            for part in parts.iter().filter(|part| is_all_stop_words || !is_stop_word(part)) {
                query.add(if is_code { vec![(Term::of(part), 1.0)] } else { variants(part) }, false);
            }
            if is_code {
                query.add(vec![(Term::of(&parts.concat()), 1.0)], true);
                query.code_words.push(word);
            }
        }
        for pair in all.windows(2).filter(|pair| !is_stop_word(&pair[0])) {
            query.add(vec![(Term::of(&pair.concat()), NEIGHBOURS_WEIGHT)], true);
        }
        let bare = text.trim().trim_end_matches("()");
        if bare.chars().all(|it| is_word_character(it) || "$.:#-!".contains(it)) {
            let is_name = |name: &&str| name.contains(|it| is_word_character(it) || it == '$');
            query.identifier = bare.rsplit(['.', ':', '#', '!']).filter(is_name).collect();
        }
        query
    }

    /// It is one word in lower case, which may be meant as a name or as English.
    pub fn is_plain_word(&self) -> bool {
        self.identifier == [self.joined.as_str()]
    }

    fn add(&mut self, variants: Vec<(Term, f32)>, is_compound: bool) {
        if self.concepts.iter().all(|known| known.variants[0].0 != variants[0].0) {
            self.concepts.push(Concept { variants, is_compound });
        }
    }
}

pub fn leading_words(query: &str) -> impl Iterator<Item = &str> {
    words(query).take(MOST_WORDS)
}

fn variants(word: &str) -> Vec<(Term, f32)> {
    let term = Term::of(word);
    let synonyms = SYNONYMS.iter().filter(|group| group.contains(&term)).flatten().map(|&it| (it, SYNONYM_WEIGHT));
    let starts = ABBREVIATION_LENGTHS.filter(|length| length + 3 <= word.len()).filter_map(|length| word.get(..length));
    let abbreviations = starts.filter(|start| !is_stop_word(start)).map(|start| (Term::of(start), ABBREVIATION_WEIGHT));
    [(term, 1.0)].into_iter().chain(synonyms.chain(abbreviations).filter(|(other, _)| *other != term)).collect()
}
