//! The names that a rule goes by.

use fallow_findings::Rule;
use fallow_host::{Error, ErrorCode};

const NAMESPACE: &str = "fallow/";
const MOST_GUESSES: usize = 3;

/// Further names, each with the id of its rule.
const SYNONYMS: &[(&str, &str)] = &[
    ("high-cyclomatic-complexity", "complexity"),
    ("high-cognitive-complexity", "complexity"),
    ("high-crap-score", "complexity"),
    ("complexity-crap", "complexity"),
    ("complexity-file-lines", "complexity"),
    ("complexity-cyclomatic", "complexity"),
    ("complexity-cognitive", "complexity"),
    ("duplication", "code-duplication"),
    ("dupes", "code-duplication"),
    ("unused-dep", "unused-dependency"),
    ("unused-devdep", "unused-dev-dependency"),
    ("unused-dev-deps", "unused-dev-dependency"),
    ("unused-optional-deps", "unused-optional-dependency"),
    ("unlisted-dep", "unlisted-dependency"),
    ("type-only-dep", "type-only-dependency"),
    ("test-only-dep", "test-only-dependency"),
    ("boundary-call", "boundary-call-violation"),
];

/// The id under which code-scanning services keep a rule's history.
pub fn qualified_id(rule: &Rule) -> String {
    format!("{NAMESPACE}{}", public_id(rule))
}

fn public_id(rule: &Rule) -> &'static str {
    if rule.id == "complexity" { "high-complexity" } else { rule.id }
}

/// The rule with this id, `fallow/` id, config key or filter flag. Of those that share a key or a flag, the first.
pub fn find(rules: &[&'static Rule], name: &str) -> Result<&'static Rule, Error> {
    let wanted = normalize(name);
    let names = names(rules);
    match names.iter().find(|(name, _)| *name == wanted) {
        Some(&(_, rule)) => Ok(rule),
        None => Err(Error::new(ErrorCode::UnknownIssueType, format!("unknown issue type `{name}`"))
            .with_help(remedy(rules, &guesses(rules, name)))),
    }
}

/// The ids of the rules that `name` may be a slip for.
pub fn guesses(rules: &[&'static Rule], name: &str) -> Vec<&'static str> {
    nearest(&names(rules), &normalize(name))
}

fn normalize(name: &str) -> String {
    let name = name.trim().to_lowercase();
    let words = name.trim_start_matches(NAMESPACE).split([' ', '_', '-']).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}

/// Every name, ids first, so that one rule's key cannot hide another's id.
fn names(rules: &[&'static Rule]) -> Vec<(&'static str, &'static Rule)> {
    let spellings: [fn(&Rule) -> &'static str; 4] = [|rule| rule.id, public_id, |rule| rule.key, |rule| rule.flag];
    let own = spellings.into_iter().flat_map(|spell| rules.iter().map(move |&rule| (spell(rule), rule)));
    let synonyms = SYNONYMS.iter().filter_map(|&(name, id)| Some((name, *rules.iter().find(|rule| rule.id == id)?)));
    own.chain(synonyms).collect()
}

/// The ids of the rules with a name that resembles `wanted` or holds it, the likeliest first.
fn nearest(names: &[(&str, &'static Rule)], wanted: &str) -> Vec<&'static str> {
    let mut scored: Vec<(f64, &'static str)> = Vec::new();
    for (name, rule) in names {
        let score = strsim::normalized_damerau_levenshtein(wanted, name);
        if score > 0.6 || (wanted.len() > 2 && name.contains(wanted)) {
            scored.push((score, rule.id));
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut ids = Vec::new();
    for (_, id) in scored {
        if ids.len() < MOST_GUESSES && !ids.contains(&id) {
            ids.push(id);
        }
    }
    ids
}

fn remedy(rules: &[&'static Rule], guesses: &[&str]) -> String {
    if guesses.is_empty() {
        format!("Valid issue types: {}.", rules.iter().map(|rule| rule.id).collect::<Vec<_>>().join(", "))
    } else {
        format!("Did you mean `{}`?", guesses.join("` or `"))
    }
}
