//! What became of the findings that an earlier run saw and this one does not. In doubt, nothing is credited.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{ImpactResolution, digest};

pub(crate) const MOST_FOLLOWED: usize = 10_000;

/// The JSDoc tags that keep an export from being reported.
const KEEPING_TAGS: [&str; 5] = ["@public", "@internal", "@beta", "@alpha", "@expected-unused"];

/// A finding, reduced to what is needed to know it again.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Sighting {
    pub id: String,
    pub rule: String,
    /// The main one first.
    pub paths: Vec<String>,
    /// Empty when the path says it all.
    pub symbol: String,
    /// In an audit: the commit that did not have it yet.
    pub new_since: Option<String>,
}

/// A suppression comment.
#[derive(Debug, Clone)]
pub struct Comment {
    pub path: String,
    /// Without one it hides every rule.
    pub rule: Option<String>,
    /// The line that it stands above, unless it covers more than that.
    pub line: Option<String>,
}

/// What a run can say of a finding that it does not report.
pub trait Witness {
    /// Whether it would have reported the finding, had that still been there.
    fn could_see(&self, finding: &Sighting) -> bool;

    /// The text of a file as the run saw it.
    fn text(&self, path: &str) -> Option<String>;
}

/// All that a run saw.
pub struct Sight<'a> {
    /// Everything but the code that decides what is reported. Only runs that agree on it are compared.
    pub settings: String,
    pub findings: Vec<Sighting>,
    pub comments: Vec<Comment>,
    pub witness: &'a dyn Witness,
}

/// The findings that were open after the last run with the same branch and settings.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    findings: Vec<Sighting>,
    comments: Vec<String>,
}

/// Digests of finding ids.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Credits {
    pub resolved: Vec<String>,
    pub suppressed: Vec<String>,
    /// The first few of `resolved`.
    pub examples: Vec<ImpactResolution>,
}

pub(crate) struct Outcome {
    pub resolved: Vec<Sighting>,
    pub suppressed: Vec<Sighting>,
    pub open: Snapshot,
}

impl Snapshot {
    pub fn compare(self, sight: &Sight) -> Outcome {
        let (before, now) = (ids(&self.findings), ids(&sight.findings));
        let mut arrivals = Arrivals::of(sight.findings.iter().filter(|finding| !before.contains(&*finding.id)));
        let new_comments = self.new_among(&sight.comments);
        let (mut resolved, mut suppressed, mut open) = (Vec::new(), Vec::new(), sight.findings.clone());
        for finding in self.findings.iter().filter(|finding| !now.contains(&*finding.id)) {
            let fate = if !sight.witness.could_see(finding) {
                &mut open
            } else if is_suppressed(finding, &new_comments, sight.witness) {
                &mut suppressed
            } else if arrivals.take_successor_of(finding) {
                continue;
            } else {
                &mut resolved
            };
            fate.push(finding.clone());
        }
        open.truncate(MOST_FOLLOWED);
        let comments = sight.comments.iter().map(Comment::key).collect();
        Outcome { resolved, suppressed, open: Self { findings: open, comments } }
    }

    fn new_among<'c>(&self, comments: &'c [Comment]) -> Vec<&'c Comment> {
        let mut known: BTreeMap<&str, usize> = BTreeMap::new();
        self.comments.iter().for_each(|key| *known.entry(key).or_default() += 1);
        let is_new = |comment: &&Comment| match known.get_mut(&*comment.key()) {
            Some(left @ 1..) => {
                *left -= 1;
                false
            }
            _ => true,
        };
        comments.iter().filter(is_new).collect()
    }
}

fn ids(findings: &[Sighting]) -> BTreeSet<&str> {
    findings.iter().map(|finding| &*finding.id).collect()
}

/// The findings that are new in this run, by rule and name and by rule and file.
struct Arrivals<'a> {
    by_trait: BTreeMap<Trait<'a>, Vec<usize>>,
    taken: BTreeSet<usize>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Trait<'a> {
    Symbol(&'a str, &'a str),
    File(&'a str, &'a str),
}

impl<'a> Arrivals<'a> {
    fn of(findings: impl Iterator<Item = &'a Sighting>) -> Self {
        let mut by_trait: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (at, finding) in findings.enumerate() {
            finding.traits().for_each(|shared| by_trait.entry(shared).or_default().push(at));
        }
        Self { by_trait, taken: BTreeSet::new() }
    }

    /// Whether it lives on in another file or under another name. Each arrival stands for one finding.
    fn take_successor_of(&mut self, finding: &'a Sighting) -> bool {
        let mut candidates = finding.traits().filter_map(|shared| self.by_trait.get(&shared)).flatten();
        candidates.any(|&at| self.taken.insert(at))
    }
}

impl Sighting {
    fn traits(&self) -> impl Iterator<Item = Trait<'_>> {
        let files = self.paths.iter().map(|path| Trait::File(&self.rule, path));
        std::iter::once(Trait::Symbol(&self.rule, &self.symbol)).chain(files)
    }

    /// The word that its line holds: `b` of `A.b`. A clone, a cycle or an anonymous function has none.
    fn word(&self) -> Option<&str> {
        let is_plain = self.symbol.chars().all(|letter| is_in_word(letter) || letter == '.');
        self.symbol.rsplit('.').next().filter(|word| is_plain && !word.is_empty())
    }
}

impl Comment {
    fn key(&self) -> String {
        digest(&format!(
            "{}\0{}\0{}",
            self.path,
            self.rule.as_deref().unwrap_or(""),
            self.line.as_deref().unwrap_or("")
        ))
    }

    fn could_hide(&self, finding: &Sighting) -> bool {
        match (&self.line, finding.word()) {
            (Some(line), Some(word)) => has_word(line, word),
            _ => self.rule.as_ref().is_none_or(|rule| *rule == finding.rule),
        }
    }
}

fn is_suppressed(finding: &Sighting, new_comments: &[&Comment], witness: &dyn Witness) -> bool {
    let text = finding.paths.first().and_then(|path| witness.text(path));
    // A file that has gone may have been renamed, and the comment may stand in any other.
    let is_near = |comment: &Comment| {
        finding.paths.contains(&comment.path) || (text.is_none() && comment.line.is_some() == finding.word().is_some())
    };
    new_comments.iter().any(|comment| is_near(comment) && comment.could_hide(finding))
        || text.as_ref().is_some_and(|text| is_kept_by_tag(finding, text))
}

fn is_kept_by_tag(finding: &Sighting, text: &str) -> bool {
    let is_export = matches!(&*finding.rule, "unused-export" | "unused-type");
    let Some(word) = finding.word().filter(|_| is_export) else { return false };
    text.split("/**").skip(1).filter_map(|rest| rest.split_once("*/")).any(|(doc, code)| {
        KEEPING_TAGS.iter().any(|tag| doc.contains(tag))
            && code.trim_start().lines().next().is_some_and(|line| has_word(line, word))
    })
}

fn has_word(line: &str, word: &str) -> bool {
    line.split(|letter| !is_in_word(letter)).any(|found| found == word)
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}
