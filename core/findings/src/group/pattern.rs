//! The path patterns of CODEOWNERS, and an index that finds the few worth trying on a path.

use rustc_hash::FxHashMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    /// A slash anywhere but at the end ties a pattern to the top, and brackets are text.
    GitHub,
    /// Only a leading slash ties a pattern to the top, and brackets hold a set of characters.
    GitLab,
}

/// Numbered in the order given.
#[derive(Debug, Default)]
pub(super) struct Patterns {
    /// Any of a pattern's globs may match.
    globs: Vec<Vec<String>>,
    /// Each pattern is filed under one name or extension that all its matches have, or under "" if it has none.
    by_key: FxHashMap<String, Vec<usize>>,
}

impl Patterns {
    pub fn new<'a>(patterns: impl Iterator<Item = &'a str>, dialect: Dialect) -> Self {
        let mut all = Self::default();
        for (number, pattern) in patterns.enumerate() {
            let keys = pattern.split('/').filter_map(required_key);
            let rarest = keys.rev().min_by_key(|key| all.by_key.get(*key).map_or(0, Vec::len)).unwrap_or_default();
            all.by_key.entry(rarest.to_owned()).or_default().push(number);
            all.globs.push(globs_of(pattern, dialect));
        }
        all
    }

    /// The numbers of the patterns that match, last first.
    pub fn matching(&self, path: &str) -> Vec<usize> {
        let keys = path.split('/').flat_map(|name| std::iter::once(name).chain(extension(name))).chain([""]);
        let mut numbers: Vec<usize> = keys.filter_map(|key| self.by_key.get(key)).flatten().copied().collect();
        numbers.sort_unstable_by(|a, b| b.cmp(a));
        numbers.dedup();
        numbers.retain(|&number| self.globs[number].iter().any(|glob| fast_glob::glob_match(glob, path)));
        numbers
    }
}

fn required_key(segment: &str) -> Option<&str> {
    let is_plain = |text: &&str| !text.is_empty() && !text.contains(['*', '?', '[', ']', '\\']);
    Some(segment).filter(is_plain).or_else(|| extension(segment).filter(is_plain))
}

fn extension(name: &str) -> Option<&str> {
    name.rfind('.').map(|dot| &name[dot..])
}

/// A pattern matches a file, or a folder and all below it. `docs/` is only the folder, and `docs/*` only its own files.
fn globs_of(pattern: &str, dialect: Dialect) -> Vec<String> {
    let body = pattern.trim_matches('/');
    if body.is_empty() {
        return vec!["**".to_owned()];
    }
    let is_anchored = pattern.starts_with('/') || (dialect == Dialect::GitHub && body.contains('/'));
    let glob = format!("{}{}", if is_anchored { "" } else { "**/" }, escape(body, dialect));
    let below = format!("{glob}/**");
    if pattern.ends_with('/') {
        vec![below]
    } else if pattern.ends_with("/*") {
        vec![glob]
    } else {
        vec![glob, below]
    }
}

/// Rewrites a pattern for the glob library, to which braces, `!` and escapes such as `\n` mean more.
fn escape(pattern: &str, dialect: Dialect) -> String {
    let (mut glob, mut chars) = (String::new(), pattern.chars());
    while let Some(c) = chars.next() {
        let (c, is_text) = match c {
            '\\' => (chars.next().unwrap_or(c), true),
            '[' | ']' => (c, dialect == Dialect::GitHub),
            '!' => (c, !glob.ends_with('[') || dialect == Dialect::GitHub),
            _ => (c, matches!(c, '{' | '}')),
        };
        if is_text && c.is_ascii_punctuation() {
            glob.push('\\');
        }
        glob.push(c);
    }
    glob
}
