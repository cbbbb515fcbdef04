//! A baseline: the findings that a team has accepted for now.
//!
//! Each analysis has a [`Format`] for the file. Matching is the same for all.

use fallow_host::{Error, ErrorCode, SlashPath};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use crate::Headline;

pub type Document = Map<String, Value>;

pub struct Format {
    /// The `kind` of the file, which is also the command that saves it.
    pub kind: &'static str,
    /// The version of the files that we write. A file without one comes from the published package.
    pub version: u64,
    /// Fails with the name of a malformed field.
    pub read: fn(&Document, Reading) -> Result<Vec<Entry>, String>,
    pub write: fn(&[&Headline]) -> Document,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Reading {
    /// The published package or an earlier version saved it, and may have drawn the same findings differently.
    pub is_foreign: bool,
    /// Functions are matched by name rather than counted in each file.
    pub by_identity: bool,
}

/// Accepts `count` findings.
#[derive(Debug, Clone)]
pub struct Entry {
    /// `rule:path:...`, as in [`Headline::baseline_keys`].
    pub key: String,
    /// Keys of further findings that it accepts when none has its own, such as the same function once less complex.
    pub lesser_keys: Vec<String>,
    /// Keys that it accepts any number of times.
    pub open_keys: Vec<String>,
    pub count: usize,
}

impl Entry {
    pub fn new(key: String) -> Self {
        Self { key, lesser_keys: Vec::new(), open_keys: Vec::new(), count: 1 }
    }

    pub fn rule_id(&self) -> &str {
        self.key.split(':').next().unwrap_or_default()
    }
}

pub enum Loaded {
    Baseline(Baseline),
    /// Some other file, with the `kind` that it names.
    Other(Option<String>),
}

pub struct Baseline {
    pub entries: Vec<Entry>,
    pub is_foreign: bool,
}

pub struct Comparison {
    /// For each finding, whether the baseline accepts it.
    pub accepted: Vec<bool>,
    /// For each entry, how much of its count no finding took.
    pub unmatched: Vec<usize>,
    /// How many findings were accepted under the path that their file had before a move.
    pub moved: usize,
}

impl Format {
    /// `shown` is the file's name for messages.
    pub fn load(&self, text: &str, shown: &str, by_identity: bool) -> Result<Loaded, Error> {
        let invalid = |cause: String| {
            Error::new(ErrorCode::InvalidBaseline, format!("cannot read the baseline {shown}: {cause}")).with_help(
                format!(
                    "Correct the file, or delete it and save it again with `fallow {} --save-baseline`.",
                    self.kind
                ),
            )
        };
        let Some(Value::Object(document)) = fallow_project::parse_jsonc(text).map_err(invalid)? else {
            return Ok(Loaded::Other(None));
        };
        let kind = document.get("kind").and_then(Value::as_str);
        // A report has the `kind` of its baseline, and a `schema_version` besides.
        if document.contains_key("schema_version") {
            return Ok(Loaded::Other(None));
        } else if kind.is_some_and(|kind| kind != self.kind) {
            return Ok(Loaded::Other(kind.map(str::to_owned)));
        }
        let version = document.get("baseline_version");
        if version.is_some_and(|version| version.as_u64().is_none_or(|version| version > self.version)) {
            return Err(invalid("a newer fallow saved it".to_owned()).with_help("Update fallow."));
        }
        let is_foreign = version.and_then(Value::as_u64) != Some(self.version);
        match ((self.read)(&document, Reading { is_foreign, by_identity }), kind) {
            (Ok(entries), _) if kind.is_some() || !entries.is_empty() => {
                Ok(Loaded::Baseline(Baseline { entries, is_foreign: version.is_none() }))
            }
            (Err(cause), Some(_)) => Err(invalid(cause)),
            _ => Ok(Loaded::Other(None)),
        }
    }

    /// The text of the file: sorted, with one key on a line, so that it diffs and merges well.
    pub fn save(&self, findings: &[&Headline]) -> String {
        let mut document =
            Document::from_iter([("kind".into(), self.kind.into()), ("baseline_version".into(), self.version.into())]);
        document.extend((self.write)(findings));
        format!("{:#}\n", Value::Object(document))
    }
}

impl Baseline {
    /// `is_gone` tells whether a file has left the project; its entries then follow a file of the same name.
    pub fn compare(&self, findings: &[Headline], is_gone: impl Fn(&str) -> bool) -> Comparison {
        let mut comparison = Comparison {
            accepted: vec![false; findings.len()],
            unmatched: self.entries.iter().map(|entry| entry.count).collect(),
            moved: 0,
        };
        let as_written = |key: &str| Some(key.to_owned());
        comparison.accept(findings, self.index(|entry| vec![entry.key.clone()]), as_written);
        comparison.accept(findings, self.index(|entry| entry.lesser_keys.clone()), as_written);
        let of_gone_file = |entry: &Entry| {
            split_key(&entry.key)
                .filter(|(_, path, _)| is_gone(path))
                .and(without_folder(&entry.key))
                .into_iter()
                .collect()
        };
        comparison.moved = comparison.accept(findings, self.index(of_gone_file), without_folder);

        let open = self.index(|entry| entry.open_keys.clone());
        for (finding, accepted) in findings.iter().zip(&mut comparison.accepted) {
            *accepted |= finding.baseline_keys.iter().any(|key| open.contains_key(key));
        }
        comparison
    }

    /// The entries with more of a count than `earlier` gives them.
    pub fn growth_since<'b>(&'b self, earlier: &Self) -> Vec<&'b str> {
        let mut known: FxHashMap<&str, usize> = FxHashMap::default();
        earlier.entries.iter().for_each(|entry| *known.entry(&entry.key).or_default() += entry.count);
        let is_new = |entry: &&'b Entry| {
            let left = known.entry(&entry.key).or_default();
            let had = std::mem::replace(left, left.saturating_sub(entry.count));
            had < entry.count
        };
        self.entries.iter().filter(is_new).map(|entry| entry.key.as_str()).collect()
    }

    fn index(&self, keys_of: impl Fn(&Entry) -> Vec<String>) -> FxHashMap<String, Vec<usize>> {
        let mut index: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (at, entry) in self.entries.iter().enumerate() {
            keys_of(entry).into_iter().for_each(|key| index.entry(key).or_default().push(at));
        }
        index
    }
}

impl Comparison {
    /// Gives each finding that is still new an entry from `index`, and counts those that got one.
    fn accept(
        &mut self,
        findings: &[Headline],
        mut index: FxHashMap<String, Vec<usize>>,
        look_up_as: impl Fn(&str) -> Option<String>,
    ) -> usize {
        let mut take = |key: &String| {
            let entries = index.get_mut(&look_up_as(key)?)?;
            while entries.pop_if(|entry| self.unmatched[*entry] == 0).is_some() {}
            entries.last().map(|&entry| self.unmatched[entry] -= 1)
        };
        let mut count = 0;
        for (finding, accepted) in findings.iter().zip(&mut self.accepted).filter(|(_, accepted)| !**accepted) {
            *accepted = finding.baseline_keys.iter().find_map(&mut take).is_some();
            count += usize::from(*accepted);
        }
        count
    }
}

/// The rule, the path and the rest, of a key that is about one source file.
fn split_key(key: &str) -> Option<(&str, &str, &str)> {
    let (rule, rest) = key.split_once(':')?;
    let (path, rest) = rest.split_once(':').unwrap_or((rest, ""));
    (fallow_syntax::Language::of(&SlashPath::new(path)).is_some() && !path.contains('|')).then_some((rule, path, rest))
}

/// Many files are called `index`, so that name says nothing without its folder's.
fn without_folder(key: &str) -> Option<String> {
    let (rule, path, rest) = split_key(key)?;
    let path = SlashPath::new(path);
    let folder = if path.file_name().starts_with("index.") { path.dir() } else { SlashPath::default() };
    Some(format!("{rule}:{}/{}:{rest}", folder.file_name(), path.file_name()))
}

/// The strings of the array `field`, which may be absent.
pub fn strings<'d>(document: &'d Document, field: &str) -> Result<Vec<&'d str>, String> {
    let Some(value) = document.get(field) else { return Ok(Vec::new()) };
    let strings = value.as_array().and_then(|items| items.iter().map(Value::as_str).collect());
    strings.ok_or_else(|| format!("`{field}` must be a list of strings"))
}
