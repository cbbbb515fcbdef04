//! A clone group: the places that hold copies of one piece of code.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use fallow_findings::{Action, Comments, Finding, Place, Rule, Subject};
use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_project::{Project, is_test_path};
use serde::Serialize;
use tsify::Tsify;
use xxhash_rust::xxh3::xxh3_64;

use crate::corpus::Corpus;
use crate::symbol::Symbol;
use crate::{RULE, baseline};

#[tsify::declare]
pub type CloneGroup = Finding<Copies>;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct Copies {
    /// In the order of paths, then lines. No two share a token.
    pub instances: Vec<CloneInstance>,
    pub token_count: usize,
    /// The lines of the longest instance.
    pub line_count: usize,
    pub location: CloneLocation,
    /// `dup:` and eight hex digits, from the copied tokens alone: it survives moves and reformatting.
    pub fingerprint: String,
    /// The steps through the folder tree between the two instances that lie furthest apart.
    pub spread: usize,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CloneInstance {
    #[tsify(type = "string")]
    pub file: SlashPath,
    pub start_line: u32,
    pub end_line: u32,
    pub start_col: u32,
    pub end_col: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub fragment: Option<String>,
    #[serde(skip)]
    bytes: Range<u32>,
    /// Its place in the corpus.
    #[serde(skip)]
    pub(crate) symbols: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum CloneLocation {
    Source,
    Test,
    Mixed,
}

impl CloneInstance {
    pub(crate) fn unless_suppressed(corpus: &Corpus, comments: &Comments, start: usize, len: usize) -> Option<Self> {
        let (module, bytes) = corpus.locate(start, len);
        let (from, to) = (module.facts.lines.position(bytes.start), module.facts.lines.position(bytes.end));
        let instance = Self {
            file: module.path.clone(),
            start_line: from.line,
            end_line: to.line,
            start_col: from.col,
            end_col: to.col,
            fragment: None,
            bytes,
            symbols: start..start + len,
        };
        (!comments.hide(RULE.id, None, &instance.place())).then_some(instance)
    }

    fn place(&self) -> Place {
        Place { col: self.start_col, end_line: Some(self.end_line), ..Place::line(&self.file, self.start_line) }
    }

    pub fn line_count(&self) -> usize {
        (self.end_line - self.start_line + 1) as usize
    }
}

impl Copies {
    pub(crate) fn new(instances: Vec<CloneInstance>, symbols: &[Symbol]) -> Self {
        let content: Vec<u8> = symbols.iter().flat_map(|symbol| symbol.bits().to_le_bytes()).collect();
        let line_count = instances.iter().map(CloneInstance::line_count).max().unwrap_or(0);
        Self {
            token_count: symbols.len(),
            line_count,
            location: location_of(&instances),
            fingerprint: format!("dup:{:08x}", xxh3_64(&content) as u32),
            spread: spread_of(&instances),
            instances,
        }
    }

    /// The lines that would go if only the longest instance stayed.
    pub fn lines_saved(&self) -> usize {
        self.instances.iter().map(CloneInstance::line_count).sum::<usize>() - self.line_count
    }

    /// The files that hold an instance, each once and in order.
    pub fn files(&self) -> Vec<&SlashPath> {
        self.instances.chunk_by(|a, b| a.file == b.file).map(|same_file| &same_file[0].file).collect()
    }
}

impl Subject for Copies {
    fn places(&self) -> Vec<Place> {
        self.instances.iter().map(CloneInstance::place).collect()
    }

    fn name(&self) -> String {
        self.fingerprint.clone()
    }

    fn identity(&self) -> String {
        self.name()
    }

    fn figures(&self) -> Vec<(&'static str, String)> {
        let counts = [("tokens", self.token_count.to_string()), ("lines", self.line_count.to_string())];
        [&[("fingerprint", self.name())], &counts[..], &[("instances", self.instances.len().to_string())]].concat()
    }

    fn message(&self, _rule: &Rule) -> String {
        format!("Duplicated code: {} lines in {} places", self.line_count, self.instances.len())
    }

    fn baseline_keys(&self, _rule: &Rule) -> Vec<String> {
        let files = self.instances.iter().map(|instance| instance.file.as_str());
        vec![baseline::key_of_copies(&self.fingerprint, self.instances.len()), baseline::key_of_files(files)]
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        let extract =
            format!("Keep one of these {} copies in a shared place, and use it from the rest", self.instances.len());
        vec![Action::manual("extract-shared", extract), Action::suppress_line(rule.id)]
    }
}

fn location_of(instances: &[CloneInstance]) -> CloneLocation {
    match instances.iter().filter(|instance| is_test_path(&instance.file)).count() {
        0 => CloneLocation::Source,
        tests if tests == instances.len() => CloneLocation::Test,
        _ => CloneLocation::Mixed,
    }
}

/// In a tree, the point furthest from any point is one end of the longest path, so two sweeps find it.
fn spread_of(instances: &[CloneInstance]) -> usize {
    let furthest_from = |from: &SlashPath| {
        let distances = instances.iter().map(|instance| (folder_distance(from, &instance.file), &instance.file));
        distances.max_by_key(|&(distance, _)| distance).expect("a group has instances")
    };
    furthest_from(furthest_from(&instances[0].file).1).0
}

fn folder_distance(a: &str, b: &str) -> usize {
    let shared = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    a.bytes().skip(shared).chain(b.bytes().skip(shared)).filter(|&byte| byte == b'/').count()
}

/// The sort is stable, so ties stay in the order of their places.
pub(crate) fn rank(groups: &mut [CloneGroup]) {
    groups.sort_by_cached_key(|group| Reverse(group.lines_saved()));
}

/// Reads each file again, since the session keeps no text. One that has gone or shrunk meanwhile gives no fragment.
pub(crate) fn add_fragments(groups: &mut [CloneGroup], project: &Project) {
    let mut by_file: BTreeMap<SlashPath, Vec<&mut CloneInstance>> = BTreeMap::new();
    for instance in groups.iter_mut().flat_map(|group| &mut group.subject.instances) {
        by_file.entry(instance.file.clone()).or_default().push(instance);
    }
    by_file.into_par_iter().for_each(|(file, instances)| {
        let Ok(text) = project.read_text(&file) else { return };
        for instance in instances {
            let fragment = text.get(instance.bytes.start as usize..instance.bytes.end as usize);
            instance.fragment = fragment.map(|fragment| fragment.replace("\r\n", "\n"));
        }
    });
}
