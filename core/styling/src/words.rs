//! Names as words in any text. What is spelled out anywhere, or could be put together there, may be in use.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::css::is_hole;

const QUOTES: [char; 3] = ['"', '\'', '`'];
const SEPARATORS: [char; 2] = ['-', '_'];
/// What starts an interpolation in scripts, preprocessors and server templates.
const OPENERS: &[&str] = &["${", "#{", "@{", "{", "<%", "<?"];

pub(crate) fn is_letter(letter: char) -> bool {
    match letter {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '-' | '_' => true,
        ' '..='~' | '\n' => false,
        _ => letter.is_alphanumeric() || is_hole(letter),
    }
}

/// Each run of the letters of a CSS name, with its offset.
pub(crate) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let runs = text.split(|letter| !is_letter(letter)).filter(|word| !word.is_empty());
    runs.map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

/// A set of names, some of which are only known in part.
#[derive(Default)]
pub(crate) struct Names<'t> {
    whole: FxHashSet<&'t str>,
    starts: BTreeSet<&'t str>,
    ends: BTreeSet<&'t str>,
    /// Custom properties without their dashes, as UnoCSS has them in `bg-$accent`.
    shorthands: FxHashSet<&'t str>,
    /// Some name is computed from nothing that we know.
    is_open: bool,
}

impl<'t> Names<'t> {
    /// Adds a name from a stylesheet, which may have holes.
    pub fn add(&mut self, name: &'t str) {
        let Some((start, _)) = name.split_once(is_hole) else {
            self.whole.insert(name);
            return;
        };
        let end = name.rsplit(is_hole).next().unwrap_or_default();
        if has_substance(end) && !has_substance(start) {
            self.ends.insert(end);
        } else {
            self.is_open |= start.is_empty();
            self.starts.insert(start);
        }
    }

    pub fn add_start(&mut self, start: &'t str) {
        self.starts.insert(start);
    }

    /// Adds each word of a script, a template or anything else that was not parsed.
    pub fn add_text(&mut self, text: &'t str) {
        for (at, word) in words(text) {
            let (before, after) = (&text[..at], &text[at + word.len()..]);
            if word.contains(is_hole) {
                if has_substance(word.split(is_hole).next().unwrap_or_default())
                    || has_substance(word.rsplit(is_hole).next().unwrap_or_default())
                    || word.starts_with("--")
                {
                    self.add(word);
                }
                continue;
            }
            self.whole.insert(word);
            if before.strip_suffix('$').is_some_and(|rest| rest.ends_with(['-', ':']) || word.contains('-')) {
                self.shorthands.insert(word);
            }
            // In an arbitrary value of Tailwind, an underscore stands for a space.
            if before.ends_with(['[', ':', ',']) {
                self.whole.extend(word.split('_'));
            }
            if goes_on(word, after) && (has_substance(word) || (word == "--" && names_property(before))) {
                self.starts.insert(word);
            }
            if continues(before) && has_substance(word) {
                self.ends.insert(word);
            }
        }
    }

    pub fn extend(&mut self, other: &Self) {
        self.whole.extend(&other.whole);
        self.starts.extend(&other.starts);
        self.ends.extend(&other.ends);
        self.shorthands.extend(&other.shorthands);
        self.is_open |= other.is_open;
    }

    pub fn has(&self, name: &str) -> bool {
        self.whole.contains(name) || name.strip_prefix("--").is_some_and(|short| self.shorthands.contains(short))
    }

    pub fn has_ending(&self, end: &str) -> bool {
        self.whole.iter().any(|name| name.ends_with(end))
    }

    /// Whether `name` is among them, or fits one that is computed. A computed part begins and ends where a reader
    /// would split the name, or `v${major}` would stand for every name with that first letter.
    pub fn may_have(&self, name: &str) -> bool {
        let fits = |at: usize| {
            let (start, end) = name.split_at(at);
            let is_seam = start.ends_with(SEPARATORS) || !end.starts_with(char::is_lowercase);
            is_seam && (self.starts.contains(start) || self.ends.contains(end))
        };
        self.is_open || self.has(name) || self.starts.contains(name) || name.char_indices().any(|(at, _)| fits(at))
    }
}

fn has_substance(word: &str) -> bool {
    word.contains(char::is_alphanumeric)
}

/// `btn-${kind}`, or `"btn-" + kind`.
fn goes_on(word: &str, after: &str) -> bool {
    if after.starts_with([' ', '.', '(', ')', ',', ';', ':']) {
        return false;
    }
    let is_joined = |rest: &str| word.ends_with(SEPARATORS) || rest.trim_start().starts_with('+');
    OPENERS.iter().any(|opener| after.starts_with(opener)) || after.strip_prefix(QUOTES).is_some_and(is_joined)
}

/// `${block}__title`, or `block + "__title"`.
fn continues(before: &str) -> bool {
    before.ends_with('}') || before.strip_suffix(QUOTES).is_some_and(|rest| rest.trim_end().ends_with('+'))
}

/// Tells `var(--${name})` from the flag of a command.
fn names_property(before: &str) -> bool {
    let call = before.trim_end_matches(QUOTES).trim_end();
    ["var(", "Property(", "PropertyValue(", "["].iter().any(|opener| call.ends_with(opener))
}
