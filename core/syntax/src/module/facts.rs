//! What a file imports and exports, as written: nothing here is resolved.

use oxc_index::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::Name;

oxc_index::define_index_type! { pub struct ImportId = u32; }
oxc_index::define_index_type! { pub struct ExportId = u32; }

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ModuleFacts {
    pub imports: IndexVec<ImportId, Import>,
    pub exports: IndexVec<ExportId, Export>,
    /// Top-level types named where users of a top-level declaration can see them, rather than inside its body.
    pub signature_mentions: Vec<SignatureMention>,
    /// Names that the file reads and never declares; a framework may import them behind its back.
    pub globals: Vec<Name>,
    /// Components and directives that a template names and no binding matches, in PascalCase: `v-focus` is `VFocus`.
    /// Sorted.
    pub tags: Vec<Name>,
    /// Shell commands that the file runs.
    pub commands: Vec<String>,
    /// Hashes, by [`word_hash`], of the strings that could name a package. Sorted.
    pub words: Vec<u64>,
    /// In source order. Empty unless they were wanted.
    pub sites: Vec<super::Site>,
    pub is_commonjs: bool,
    /// Its declarations are global or augment other modules, so it takes effect without an import.
    pub is_ambient: bool,
    /// Module names and patterns from `declare module "name"`.
    pub declared_modules: Vec<Name>,
    /// The names of a page's import map that lead to local paths, each with its path.
    pub import_map: Vec<(Name, Name)>,
    /// It imports a specifier that is only known at run time.
    pub has_computed_import: bool,
    pub has_jsx: bool,
    pub has_shebang: bool,
}

impl ModuleFacts {
    /// The top-level types that the signatures of `owners` name, directly or through other types.
    pub fn types_in_signatures<'f>(&'f self, owners: impl Iterator<Item = &'f str>) -> FxHashSet<&'f str> {
        let mut by_owner: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        for mention in &self.signature_mentions {
            by_owner.entry(&mention.owner).or_default().push(&mention.mentioned);
        }
        let (mut pending, mut found) = (owners.chain([""]).collect::<Vec<_>>(), FxHashSet::default());
        while let Some(owner) = pending.pop() {
            pending.extend(by_owner.remove(owner).into_iter().flatten().filter(|name| found.insert(*name)));
        }
        found
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Import {
    pub specifier: Name,
    pub kind: ImportKind,
    /// The first imported binding, or else the start of the statement or call.
    pub offset: u32,
    pub specifier_offset: u32,
    pub timing: Timing,
    /// Its failure is expected and handled, as inside `try`.
    pub optional: bool,
    /// `import * as`, whose uses are member reads rather than imported names.
    pub binds_namespace: bool,
    pub uses: Vec<Use>,
}

impl Import {
    /// An import that runs the target and reads nothing from it.
    pub fn new(specifier: &str, kind: ImportKind, offset: u32) -> Self {
        let timing = if matches!(kind, ImportKind::Static | ImportKind::Style) { Timing::Eager } else { Timing::Lazy };
        Self {
            specifier: specifier.into(),
            kind,
            offset,
            specifier_offset: offset,
            timing,
            optional: false,
            binds_namespace: false,
            uses: Vec::new(),
        }
    }

    /// Whether the code is broken when the target is not there.
    pub fn is_required(&self) -> bool {
        use ImportKind::{Dynamic, Require, Star, Static, Style, Url};
        !self.optional && matches!(self.kind, Static | Star | Dynamic | Require | Url | Style)
    }

    /// Anything the target exports may be read.
    #[must_use]
    pub fn using_all(mut self) -> Self {
        self.uses = vec![Use { path: UsePath::new(), reach: Reach::Whole }];
        self
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum ImportKind {
    /// `import`, `export ... from` a list of names, and import types.
    Static,
    /// `export * from`, and its CommonJS spellings.
    Star,
    Dynamic,
    Require,
    /// `require.resolve` and `import.meta.resolve`: the file or package is wanted, for some use we cannot see.
    Resolve,
    /// `jest.mock` and `vi.mock`.
    Mock,
    /// The specifier is a glob, from `import.meta.glob` or a template.
    Glob {
        exclude: Vec<Name>,
    },
    /// webpack's `require.context`: the specifier is a folder, and `filter` a regular expression for `./path` below it.
    Context {
        is_deep: bool,
        filter: Option<Name>,
    },
    /// A URL, as in `<script src>`: relative even without `./`, and from the site's root with a leading `/`.
    Url,
    /// `@import`, `@use`, `@forward` and their kin, which follow the stylesheet language's own lookup.
    Style,
    /// `/// <reference types>`.
    TypesReference,
    /// `@jest-environment` or `@vitest-environment`, with the runner's name.
    TestEnvironment(Name),
    /// A string that may be the path of a file or folder. `anchored` ones are built from the file's own location.
    PathString {
        anchored: bool,
    },
    /// A string in a file that did not parse, which may have been an import.
    Guess,
}

/// When the target is loaded, which decides whether an import can be part of a cycle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Timing {
    /// While the importing file itself loads.
    Eager,
    Lazy,
    /// Its bindings are used as types or not at all, so TypeScript drops it unless told to keep imports as written.
    Elidable,
    /// Marked `type`, or in a comment.
    Never,
}

/// An export name, then the members read from it. Empty for the module object itself.
pub type UsePath = SmallVec<[Name; 1]>;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Use {
    pub path: UsePath,
    pub reach: Reach,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Reach {
    /// The name must exist, but nothing inside it is read.
    Name,
    /// The value goes where we cannot follow, so any of its members may be read.
    Whole,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Export {
    pub name: Name,
    /// The name, or the statement for a default export.
    pub offset: u32,
    pub source: ExportSource,
    pub is_type: bool,
    /// The file itself reads the declaration too.
    pub used_locally: bool,
    /// The file reads it through its own `exports` object, or a framework does, so even the `export` is needed.
    pub pinned: bool,
    pub doc: Option<Box<DocTags>>,
}

impl Export {
    pub fn new(name: &str, offset: u32, source: ExportSource) -> Self {
        Self { name: name.into(), offset, source, is_type: false, used_locally: false, pinned: false, doc: None }
    }

    pub fn local_name(&self) -> Option<&str> {
        match &self.source {
            ExportSource::Local(name) => name.as_deref(),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExportSource {
    /// With the name of the top-level declaration, unless it is an expression.
    Local(Option<Name>),
    Named(ImportId, Name),
    Namespace(ImportId),
}

/// The tags of a JSDoc block.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct DocTags {
    /// Without `@`; `@api public` reads as `public`.
    pub names: Vec<Name>,
    /// The text after `@deprecated`.
    pub deprecation: Option<String>,
    /// The reason after `@expected-unused`, which may be empty.
    pub expectation: Option<String>,
}

impl DocTags {
    /// Whether the author says that the thing is meant to be there, used or not.
    pub fn keeps(&self) -> bool {
        self.keeping_tag().is_some()
    }

    pub fn keeping_tag(&self) -> Option<&str> {
        let mut tags = self.names.iter().map(Name::as_str);
        tags.find(|tag| matches!(*tag, "public" | "internal" | "alpha" | "beta" | "expected-unused"))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SignatureMention {
    /// A top-level name, `default` for an anonymous default export, or empty for an augmentation, which everyone sees.
    pub owner: Name,
    pub mentioned: Name,
    pub offset: u32,
}

/// The package that a bare specifier names: `@scope/name` or `name`.
pub fn package_name(specifier: &str) -> &str {
    let segments = if specifier.starts_with('@') { 2 } else { 1 };
    specifier.match_indices('/').nth(segments - 1).map_or(specifier, |(end, _)| &specifier[..end])
}

pub fn word_hash(word: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(word.as_bytes())
}

/// Whether an option of this name lists files or packages that a tool should leave alone, or merely look at.
pub fn lists_exceptions(key: &str) -> bool {
    ["ignore", "Ignore", "exclude", "Exclude"].iter().any(|word| key.contains(word))
        || matches!(key, "files" | "overrides" | "coverage" | "collectCoverageFrom" | "name" | "title")
}
