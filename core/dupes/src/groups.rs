//! A clone group: the places that hold copies of one piece of code.

use std::cmp::Reverse;
use std::ops::Range;

use fallow_findings::{Action, Comments, Finding, Place, Rule, Subject};
use fallow_host::SlashPath;
use fallow_project::DuplicatesConfig;
use serde::Serialize;
use tsify::Tsify;
use xxhash_rust::xxh3::xxh3_64;

use crate::passage::{NameHint, Passage};
use crate::sources::Role;
use crate::{RULE, baseline};

/// Within a file, this many lines count as much towards `spread` as one folder.
const LINES_PER_STEP: u32 = 250;

#[tsify::declare]
pub type CloneGroup = Finding<Copies>;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct Copies {
    /// In the order of paths, then lines. No two share a token.
    pub instances: Vec<CloneInstance>,
    pub token_count: usize,
    /// The lines of the longest instance.
    pub line_count: usize,
    /// For a near miss: from 0 to 1, how alike in shape its least similar pair of neighbours is.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub similarity: Option<f64>,
    pub location: CloneLocation,
    /// Present when it is types, data or static markup, with next to no logic.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_declarative: bool,
    /// `dup:` and eight hex digits, from the copied tokens alone: it survives moves and reformatting.
    pub fingerprint: String,
    /// How far apart its furthest instances are: steps through the folder tree, or of 250 lines within a file.
    pub spread: usize,
    /// A name for the extracted code, taken from the first instance.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub suggested_name: Option<String>,
    #[serde(skip)]
    pub(crate) name_hint: Option<NameHint>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CloneInstance {
    #[tsify(type = "string")]
    pub file: SlashPath,
    pub start_line: u32,
    pub end_line: u32,
    pub start_col: u32,
    pub end_col: u32,
    /// Present when the file is a symbolic link.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_symlink: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub fragment: Option<String>,
    #[serde(skip)]
    pub bytes: Range<u32>,
    #[serde(skip)]
    pub(crate) tokens: Range<usize>,
    #[serde(skip)]
    role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum CloneLocation {
    Source,
    Test,
    Mixed,
}

impl CloneInstance {
    fn new(Passage { source, tokens, bytes }: &Passage) -> Self {
        let (from, to) = (source.lines.position(bytes.start), source.lines.position(bytes.end));
        Self {
            file: source.path.clone(),
            start_line: from.line,
            end_line: to.line,
            start_col: from.col,
            end_col: to.col,
            is_symlink: source.is_symlink,
            fragment: None,
            bytes: bytes.clone(),
            tokens: tokens.clone(),
            role: source.role,
        }
    }

    fn place(&self) -> Place {
        Place { col: self.start_col, end_line: Some(self.end_line), ..Place::line(&self.file, self.start_line) }
    }

    pub fn line_count(&self) -> usize {
        (self.end_line - self.start_line + 1) as usize
    }
}

pub(crate) fn fingerprint(content: impl Iterator<Item = u32>) -> String {
    format!("dup:{:08x}", xxh3_64(&Vec::from_iter(content.flat_map(u32::to_le_bytes))) as u32)
}

impl Copies {
    /// `None` when comments leave fewer than two of the passages.
    pub(crate) fn unless_suppressed(passages: Vec<Passage>, fingerprint: String, comments: &Comments) -> Option<Self> {
        let (instances, passages): (Vec<_>, Vec<_>) = (passages.into_iter())
            .map(|passage| (CloneInstance::new(&passage), passage))
            .filter(|(instance, _)| !comments.hide(RULE.id, None, &instance.place()))
            .unzip();
        let [first, _, ..] = &passages[..] else { return None };
        Some(Self {
            token_count: instances.iter().map(|instance| instance.tokens.len()).max()?,
            line_count: instances.iter().map(CloneInstance::line_count).max()?,
            similarity: None,
            location: location_of(&instances),
            is_declarative: first.is_declarative(),
            fingerprint,
            spread: folder_spread(&instances).max(line_spread(&instances)),
            suggested_name: None,
            name_hint: first.name_hint(),
            instances,
        })
    }

    /// Whether it is large enough, and spread widely enough, for the config.
    pub(crate) fn is_wanted(&self, config: &DuplicatesConfig) -> bool {
        let is_slight_test = self.location == CloneLocation::Test
            && (Some(self.token_count) < config.tests.min_tokens || Some(self.line_count) < config.tests.min_lines);
        let is_skipped = config.skip_local && folder_spread(&self.instances) == 0;
        self.line_count >= config.min_lines && !is_slight_test && !is_skipped
    }

    /// Whether each instance of `inner` lies in a different one of its own.
    pub(crate) fn contains(&self, inner: &Self) -> bool {
        let holder = |copy: &CloneInstance| {
            let place = (&copy.file, copy.bytes.start);
            let at = self.instances.partition_point(|it| (&it.file, it.bytes.start) <= place).checked_sub(1)?;
            (self.instances[at].file == copy.file && copy.bytes.end <= self.instances[at].bytes.end).then_some(at)
        };
        let holders: Option<Vec<usize>> = inner.instances.iter().map(holder).collect();
        holders.is_some_and(|holders| holders.is_sorted_by(|a, b| a < b))
    }

    /// Its entry in `ignoredClones`.
    pub fn key(&self) -> String {
        format!("{}:{}", self.fingerprint, self.instances.len())
    }

    /// Lower comes first. Code that the product has only once is duplicated by the sample or test that repeats it, and
    /// a link repeats nothing.
    pub(crate) fn rank(&self) -> impl Ord + use<> {
        let real = self.instances.iter().filter(|instance| !instance.is_symlink);
        let mut roles: Vec<Role> = real.map(|instance| instance.role).collect();
        roles.sort_unstable();
        (roles.len() < 2, roles.get(1).copied(), self.is_declarative, Reverse(self.lines_saved()))
    }

    /// The lines that would go if only the longest instance stayed. A near miss saves only its similar share.
    pub fn lines_saved(&self) -> usize {
        let lines = self.instances.iter().map(CloneInstance::line_count).sum::<usize>() - self.line_count;
        (lines as f64 * self.similarity.unwrap_or(1.0)).round() as usize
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
        vec![Action::manual("extract-shared", extract), Action::suppress_line(rule.id), Action::suppress_range(rule.id)]
    }
}

fn location_of(instances: &[CloneInstance]) -> CloneLocation {
    match instances.iter().filter(|instance| instance.role == Role::Test).count() {
        0 => CloneLocation::Source,
        tests if tests == instances.len() => CloneLocation::Test,
        _ => CloneLocation::Mixed,
    }
}

fn line_spread(instances: &[CloneInstance]) -> usize {
    let lines_between =
        |copies: &[CloneInstance]| copies[copies.len() - 1].start_line.saturating_sub(copies[0].end_line + 1);
    let widest = instances.chunk_by(|a, b| a.file == b.file).map(lines_between).max().unwrap_or(0);
    widest.div_ceil(LINES_PER_STEP) as usize
}

/// In a tree, the point furthest from any point is one end of the longest path, so two sweeps find it.
fn folder_spread(instances: &[CloneInstance]) -> usize {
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
