//! Finds and parses the project's files in the other languages.

use std::sync::Arc;

use fallow_graph::linked::LinkedFile;
use fallow_host::SlashPath;
use fallow_project::{Diagnostic, DiagnosticKind, Listing, Project, Visibility};

use crate::facts::Facts;
use crate::language::Language;
use crate::languages::LANGUAGES;

/// Folders of other people's code.
const FOREIGN_FOLDERS: &[&str] = &["vendor", "site-packages", "dist-packages"];
/// Files that mark the folder they are in as an environment or a cache.
const FOREIGN_MARKS: &[&str] = &["pyvenv.cfg", "CACHEDIR.TAG"];

/// Two are equal when they give the same linked files and gaps.
#[derive(Default, PartialEq)]
pub struct Sources {
    families: Vec<Family>,
    /// The files that are missing from the answers, in whole or in part.
    pub gaps: Vec<Diagnostic>,
}

/// The files of one language, each list sorted by path.
pub(crate) struct Family {
    pub language: &'static Language,
    pub files: Vec<Source>,
    pub manifests: Vec<(SlashPath, String)>,
    /// The files that are there and were not read, without their extensions.
    pub unread: Vec<SlashPath>,
}

#[derive(Clone)]
pub(crate) struct Source {
    pub path: SlashPath,
    content: u128,
    pub facts: Arc<Facts>,
    pub text: Option<Arc<str>>,
}

impl PartialEq for Family {
    fn eq(&self, other: &Self) -> bool {
        self.manifests == other.manifests && self.files == other.files && self.unread == other.unread
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.content == other.content && self.path == other.path
    }
}

impl Family {
    pub fn file(&self, path: &str) -> Option<&Source> {
        self.place(path).map(|at| &self.files[at])
    }

    pub fn place(&self, path: &str) -> Option<usize> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()
    }
}

impl Sources {
    /// Reads every file, and parses those whose bytes `known` does not have.
    #[cfg(not(target_family = "wasm"))]
    pub fn load(project: &Project, known: Option<&Self>) -> Self {
        let mut sources = Self::default();
        for language in LANGUAGES {
            let paths = own_files(&project.listing, |path| language.extensions.contains(&path.extension()));
            if !paths.is_empty() {
                sources.add(project, language, &paths, known.and_then(|it| it.family(language)));
            }
        }
        sources.gaps.sort();
        sources
    }

    /// Names the files as one gap.
    #[cfg(target_family = "wasm")]
    pub fn load(project: &Project, _known: Option<&Self>) -> Self {
        let is_source = |path: &SlashPath| LANGUAGES.iter().any(|it| it.extensions.contains(&path.extension()));
        let paths = own_files(&project.listing, is_source);
        let message = format!(
            "Skipped, with all files in Python, Rust and Go ({}): the WebAssembly engine cannot parse them. Use the \
             native engine (FALLOW_ENGINE=native), or add them to ignorePatterns.",
            paths.len()
        );
        let gap = paths.first().map(|path| Diagnostic::gap(path, DiagnosticKind::NeedsNativeEngine, message));
        Self { families: Vec::new(), gaps: Vec::from_iter(gap) }
    }

    pub(crate) fn family(&self, language: &Language) -> Option<&Family> {
        self.families.iter().find(|it| it.language.name == language.name)
    }

    /// One list for each language that the project has.
    pub fn link(&self) -> impl Iterator<Item = Vec<LinkedFile>> {
        self.families.iter().map(crate::resolve::link)
    }

    #[cfg(not(target_family = "wasm"))]
    fn add(&mut self, project: &Project, language: &'static Language, paths: &[&SlashPath], known: Option<&Family>) {
        use fallow_host::parallel::prelude::*;

        let read = |path: &SlashPath| {
            project.read(path).map_err(|cause| Diagnostic::unread(path, cause.kind(), project.max_file_size_mb))
        };
        let load = |&path: &&SlashPath| {
            let bytes = read(path)?;
            let content = xxhash_rust::xxh3::xxh3_128(&bytes);
            if let Some(known) = known.and_then(|it| it.file(path)).filter(|it| it.content == content) {
                return Ok(known.clone());
            }
            let text = fallow_host::decode(&bytes);
            let facts = Arc::new(crate::parse::facts_of(language, &text));
            Ok(Source { path: path.clone(), content, facts, text: language.keeps_text.then(|| text.into()) })
        };
        let mut family = Family { language, files: Vec::new(), manifests: Vec::new(), unread: Vec::new() };
        for loaded in paths.par_iter().with_max_len(4).map(load).collect::<Vec<Result<Source, Diagnostic>>>() {
            self.gaps.extend(loaded.as_ref().map_or_else(|gap| Some(gap.clone()), Source::gap));
            family.files.extend(loaded);
        }
        for path in own_files(&project.listing, |path| language.manifests.contains(&path.file_name())) {
            match read(path) {
                Ok(bytes) => family.manifests.push((path.clone(), fallow_host::decode(&bytes))),
                Err(gap) => self.gaps.push(gap),
            }
        }
        let others = own_files(&project.listing, |path| language.unread_extensions.contains(&path.extension()));
        let unread = others.into_iter().chain(paths.iter().copied().filter(|path| family.file(path).is_none()));
        family.unread = unread.filter_map(|path| Some(path.dir().join(path.file_name().split('.').next()?))).collect();
        family.unread.sort();
        self.families.push(family);
    }
}

impl Source {
    /// Code that is no file of the project.
    pub fn guest(path: SlashPath, facts: Facts, text: &str) -> Self {
        Self { path, content: 0, facts: Arc::new(facts), text: Some(text.into()) }
    }

    fn gap(&self) -> Option<Diagnostic> {
        let (kind, problem) = match self.facts.problem? {
            crate::facts::Problem::TooDeep => {
                (DiagnosticKind::NestingTooDeep, "Skipped: it nests too deeply. Flatten it".to_owned())
            }
            crate::facts::Problem::Syntax(offset) => {
                let line = self.facts.lines.position(offset).line;
                (
                    DiagnosticKind::ParseError,
                    format!("Analyzed despite syntax on line {line} that did not parse. Correct it"),
                )
            }
        };
        Some(Diagnostic::gap(&self.path, kind, format!("{problem}, or add it to ignorePatterns.")))
    }
}

fn own_files(listing: &Listing, is_wanted: impl Fn(&SlashPath) -> bool) -> Vec<&SlashPath> {
    let is_foreign = |dir: &str| {
        let dir = SlashPath::new(dir);
        FOREIGN_FOLDERS.contains(&dir.file_name())
            || FOREIGN_MARKS.iter().any(|mark| listing.has_file(&dir.join(mark)))
            || (dir.file_name() == "target" && listing.has_file(&dir.dir().join("Cargo.toml")))
    };
    let own = listing.files().iter().filter(|file| file.visibility == Visibility::Own).map(|file| &file.path);
    own.filter(|path| is_wanted(path) && !path.ancestors().any(|dir| !dir.is_empty() && is_foreign(dir))).collect()
}
