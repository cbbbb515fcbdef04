//! Pairs the declarations of the changed files before and after.

use std::collections::BTreeMap;

use fallow_graph::fit::{Part, Spot};
use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_project::{Folder, is_test_path, parse_jsonc};
use fallow_review::Change;
use fallow_syntax::{Language, LineIndex, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::script;

/// One state of a changed file.
pub(super) struct Version {
    pub path: SlashPath,
    lines: LineIndex,
    parts: Vec<Part>,
    /// For each part, such as `Cart.add`.
    names: Vec<String>,
    children: Vec<Vec<usize>>,
    exports: Vec<Name>,
}

#[derive(Clone, Copy)]
pub(super) struct Declared<'v> {
    pub version: &'v Version,
    at: usize,
}

/// The source files of a change. Tests and fixtures are left out, since no docs describe them.
pub struct Versions {
    files: Vec<[Option<Version>; 2]>,
    /// Changed files that do not parse in one of the states.
    pub unreadable: Vec<SlashPath>,
}

pub(super) enum Pair<'v> {
    Kept(Declared<'v>, Declared<'v>),
    Renamed(Declared<'v>, Declared<'v>),
    Removed(Declared<'v>),
    /// With what its owner was, if it is a member.
    Added(Declared<'v>, Option<Declared<'v>>),
}

impl Versions {
    pub fn of(change: &Change) -> Self {
        let is_source = |path: &SlashPath| {
            let is_code =
                |it: Language| !it.is_stylesheet() && !matches!(it, Language::Mdx | Language::Html | Language::Foreign);
            (Language::of(path).is_some_and(is_code) || path.extension() == "py")
                && !is_test_path(path)
                && Folder::of(path).is_none()
        };
        let sources = change.files.iter().filter(|file| file.before.iter().chain(&file.after).all(is_source));
        let read = |file| {
            let [before, after] = change.both_texts(file).map(|side| side.map(Version::new).transpose());
            Ok([before?, after?])
        };
        let mut versions = Self { files: Vec::new(), unreadable: Vec::new() };
        for outcome in Vec::from_iter(sources).into_par_iter().map(read).collect::<Vec<Result<_, SlashPath>>>() {
            match outcome {
                Ok(file) => versions.files.push(file),
                Err(path) => versions.unreadable.push(path),
            }
        }
        let manifests =
            change.files.iter().filter(|file| file.after.as_ref().is_some_and(|it| it.file_name() == "package.json"));
        let texts = manifests.filter_map(|file| change.both_texts(file).into_iter().last()?);
        versions.unreadable.extend(
            texts.filter(|(_, text)| parse_jsonc::<serde::de::IgnoredAny>(text).is_err()).map(|(path, _)| path.clone()),
        );
        versions
    }

    /// The words that docs would use for what is gone or has another signature.
    pub(crate) fn altered_names(&self) -> FxHashSet<&str> {
        let altered = self.pairs().into_iter().filter_map(|pair| match pair {
            Pair::Kept(old, new) => (!old.has_signature_of(new)).then_some(old),
            Pair::Renamed(old, _) | Pair::Removed(old) => Some(old),
            Pair::Added(new, owner) => owner.filter(|_| !new.part().is_optional),
        });
        let spoken = |it: Declared<'_>| matches!(it.part().name.as_str(), "constructor" | "__init__");
        let declared =
            altered.filter_map(|it| if spoken(it) { it.owner() } else { Some(it) }).map(|it| &it.part().name);
        let unexported = self.files.iter().filter_map(|[before, after]| Some((before.as_ref()?, after))).flat_map(
            |(before, after)| {
                before.exports.iter().filter(move |name| !after.as_ref().is_some_and(|it| it.exports.contains(name)))
            },
        );
        declared.chain(unexported).map(Name::as_str).collect()
    }

    /// What is inside a removed or an added declaration is not listed by itself.
    pub(super) fn pairs(&self) -> Vec<Pair<'_>> {
        let (mut pairs, mut gone, mut new) = (Vec::new(), Vec::new(), Vec::new());
        for [before, after] in &self.files {
            let [before, after] = [before, after].map(|it| it.as_ref().map(Version::top).unwrap_or_default());
            let (left, right) = pair_up(before, after, &mut pairs);
            let (left, right) = find_renames(left, right, &mut pairs);
            gone.extend(left);
            new.extend(right);
        }
        // What leaves one file and enters another has moved.
        let (gone, new) = pair_up(gone, new, &mut pairs);
        pairs.extend(gone.into_iter().map(Pair::Removed).chain(new.into_iter().map(|it| Pair::Added(it, None))));

        let mut next = 0;
        while let Some(pair) = pairs.get(next) {
            if let &(Pair::Kept(old, new) | Pair::Renamed(old, new)) = pair {
                let (left, right) = pair_up(old.members().collect(), new.members().collect(), &mut pairs);
                let (left, right) = find_renames(left, right, &mut pairs);
                pairs.extend(left.into_iter().map(Pair::Removed));
                pairs.extend(right.into_iter().map(|it| Pair::Added(it, Some(old))));
            }
            next += 1;
        }
        pairs
    }
}

type Unpaired<'v> = (Vec<Declared<'v>>, Vec<Declared<'v>>);

/// By name; namesakes, such as a type and a value, pair by signature first and then in order.
fn pair_up<'v>(before: Vec<Declared<'v>>, after: Vec<Declared<'v>>, pairs: &mut Vec<Pair<'v>>) -> Unpaired<'v> {
    let mut by_name: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    after.iter().enumerate().for_each(|(at, new)| by_name.entry(&new.part().name).or_default().push(at));
    let (mut left, mut taken) = (before, FxHashSet::default());
    for needs_signature in [true, false] {
        left.retain(|old| {
            let Some(namesakes) = by_name.get_mut(old.part().name.as_str()) else { return true };
            let found = namesakes.iter().position(|at| !needs_signature || old.has_signature_of(after[*at]));
            let Some(at) = found.map(|place| namesakes.remove(place)) else { return true };
            pairs.push(Pair::Kept(*old, after[at]));
            !taken.insert(at)
        });
    }
    (left, after.into_iter().enumerate().filter(|(at, _)| !taken.contains(at)).map(|(_, it)| it).collect())
}

/// One that went and one that came are the same if they alone have their content.
fn find_renames<'v>(before: Vec<Declared<'v>>, after: Vec<Declared<'v>>, pairs: &mut Vec<Pair<'v>>) -> Unpaired<'v> {
    let mut by_content: BTreeMap<String, Unpaired> = BTreeMap::new();
    before.into_iter().for_each(|old| by_content.entry(old.content()).or_default().0.push(old));
    after.into_iter().for_each(|new| by_content.entry(new.content()).or_default().1.push(new));
    let mut rest = Unpaired::default();
    for (left, right) in by_content.into_values() {
        match (&left[..], &right[..]) {
            (&[old], &[new]) => pairs.push(Pair::Renamed(old, new)),
            _ => rest = ([rest.0, left].concat(), [rest.1, right].concat()),
        }
    }
    rest
}

impl Version {
    fn new((path, text): (&SlashPath, String)) -> Result<Self, SlashPath> {
        let parts = match Language::of(path) {
            Some(language) => script::parts(&text, language),
            None => fallow_languages::parts(path, &text).map(|parts| (parts, Vec::new())),
        };
        let (parts, exports) = parts.ok_or_else(|| path.clone())?;
        let (mut names, mut children) = (Vec::<String>::new(), vec![Vec::new(); parts.len()]);
        for (at, part) in parts.iter().enumerate() {
            names.push(part.parent.map_or_else(|| part.name.to_string(), |it| format!("{}.{}", names[it], part.name)));
            part.parent.inspect(|&parent| children[parent].push(at));
        }
        Ok(Self { path: path.clone(), lines: LineIndex::new(&text), parts, names, children, exports })
    }

    fn top(&self) -> Vec<Declared<'_>> {
        let top = (0..self.parts.len()).filter(|at| self.parts[*at].parent.is_none());
        top.map(|at| Declared { version: self, at }).collect()
    }
}

impl<'v> Declared<'v> {
    pub fn part(self) -> &'v Part {
        &self.version.parts[self.at]
    }

    pub fn qualified_name(self) -> &'v str {
        &self.version.names[self.at]
    }

    pub fn line(self) -> u32 {
        self.version.lines.position(self.part().offset).line
    }

    pub fn spot(self) -> Spot {
        Spot { path: self.version.path.clone(), offset: self.part().offset, name: self.part().name.clone() }
    }

    pub fn owner(self) -> Option<Self> {
        self.part().parent.map(|at| Self { at, ..self })
    }

    pub fn members(self) -> impl Iterator<Item = Self> {
        self.version.children[self.at].iter().map(move |&at| Self { at, ..self })
    }

    /// Itself and all that is inside it.
    pub fn with_nested(self) -> Vec<Self> {
        let (mut all, mut next) = (vec![self], 0);
        while let Some(&outer) = all.get(next) {
            all.extend(outer.members());
            next += 1;
        }
        all
    }

    pub fn has_signature_of(self, other: Self) -> bool {
        self.shape() == other.shape()
    }

    /// The signature without what a formatter may change, or what sets an arrow apart from a function.
    fn shape(self) -> String {
        let signature = self.part().signature.replace("=>", "");
        let signature = signature.trim_start_matches(['=', ' ']).replace(": |", ":").replace("= |", "=");
        signature.trim_start_matches('|').chars().filter(|it| !it.is_whitespace() && !matches!(it, ',' | ';')).collect()
    }

    /// All of it but its own name.
    fn content(self) -> String {
        let own = &self.part().name;
        let words = |it: Self| {
            let names = std::iter::once(&it.part().name).chain(&it.part().body).filter(|word| *word != own);
            it.shape() + &names.map(|it| it.as_str()).collect::<String>()
        };
        self.with_nested().into_iter().map(words).collect()
    }
}
