//! One source file in the graph.

use std::io;
use std::sync::Arc;

use fallow_host::SlashPath;
use fallow_project::{Diagnostic, DiagnosticKind, Folder, Outcome, PackageId, Project};
use fallow_syntax::{FileFacts, Import, ImportId, Language, MAX_NESTING, Name, Position, Problem, Timing, Wanted};
use oxc_index::IndexVec;
use smallvec::SmallVec;

use crate::cache::Shard;
use crate::store::{Parser, Source};

oxc_index::define_index_type! { pub struct ModuleId = u32; }

pub struct Module {
    pub path: SlashPath,
    pub language: Language,
    pub package: PackageId,
    /// False for generated and tool files, which are followed but not reported on.
    pub is_own: bool,
    pub folder: Option<Folder>,
    pub facts: Arc<FileFacts>,
    /// Where each of `facts.module.imports` leads.
    pub links: IndexVec<ImportId, Link>,
    pub unreadable: Option<io::ErrorKind>,
    /// Its compiler options keep imports from which only types are read.
    pub(crate) keeps_imports: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Link {
    pub targets: SmallVec<[ModuleId; 2]>,
    pub package: Option<Name>,
    pub outcome: Outcome,
}

impl Module {
    pub(crate) fn read(
        project: &Project,
        parser: &Parser,
        shard: Option<&Shard>,
        (path, language): Source,
        is_own: bool,
        wanted: Wanted,
    ) -> Self {
        if let Some(facts) = parser.unchanged.and_then(|unchanged| unchanged(path, is_own)) {
            return Self { facts, ..Self::unread(project, path, language, is_own) };
        }
        let (facts, unreadable) = match project.read(path) {
            Ok(bytes) => (parser.facts_of((path, language), &bytes, wanted, shard), None),
            Err(cause) => (Arc::default(), Some(cause.kind())),
        };
        Self { facts, unreadable, ..Self::unread(project, path, language, is_own) }
    }

    pub(crate) fn unread(project: &Project, path: &SlashPath, language: Language, is_own: bool) -> Self {
        Self {
            path: path.clone(),
            language,
            package: project.packages.owner(path).id,
            is_own,
            folder: project.packages.folder_custom(path),
            facts: Arc::default(),
            links: IndexVec::new(),
            unreadable: None,
            keeps_imports: false,
        }
    }

    pub fn imports(&self) -> impl Iterator<Item = (&Import, &Link)> {
        self.facts.module.imports.iter().zip(&self.links)
    }

    pub fn position(&self, offset: u32) -> Position {
        self.facts.lines.position(offset)
    }

    /// Whether we know what the file imports and exports.
    pub fn is_understood(&self) -> bool {
        self.unreadable.is_none() && !self.facts.problem.as_ref().is_some_and(Problem::loses_facts)
    }

    /// For a file that is not understood: whether its text has `word`, or cannot be read at all.
    pub fn may_mention(&self, project: &Project, word: &str) -> bool {
        project.read_text(&self.path).map_or(true, |text| text.contains(word))
    }

    /// Whether an import is still there once types are compiled away.
    pub fn survives_compilation(&self, import: &Import) -> bool {
        match import.timing {
            Timing::Eager | Timing::Lazy => true,
            Timing::Elidable => self.keeps_imports,
            Timing::Never => false,
        }
    }

    pub(crate) fn diagnostic(&self, project: &Project) -> Option<Diagnostic> {
        const LEAVE_OUT: &str = "or add it to ignorePatterns";
        let (kind, message) = match (self.unreadable, &self.facts.problem) {
            (Some(cause), _) => return Some(Diagnostic::unread(&self.path, cause, project.max_file_size_mb)),
            (None, Some(Problem::TooDeep)) => (
                DiagnosticKind::NestingTooDeep,
                format!("Skipped: it nests deeper than {MAX_NESTING} levels. Flatten it, {LEAVE_OUT}."),
            ),
            (None, Some(Problem::TooLong)) => (
                DiagnosticKind::NestingTooDeep,
                format!("Skipped: one expression chains or nests too many terms. Split it, {LEAVE_OUT}."),
            ),
            (None, Some(Problem::Syntax { offset, message, recovered })) => {
                let (line, message) = (self.position(*offset).line, message.trim_end_matches('.'));
                let effect = if *recovered { "Analyzed despite" } else { "Skipped:" };
                (
                    DiagnosticKind::ParseError,
                    format!("{effect} a syntax error on line {line}: {message}. Correct it, {LEAVE_OUT}."),
                )
            }
            (None, Some(Problem::Foreign)) => (
                DiagnosticKind::UnsupportedLanguage,
                format!("Skipped: fallow cannot parse .{} files, so what it names is in doubt.", self.path.extension()),
            ),
            (None, None) => return None,
        };
        let is_harmless = self.is_understood() || self.folder == Some(Folder::Fixtures);
        Some(if is_harmless {
            Diagnostic::remark(&self.path, kind, message)
        } else {
            Diagnostic::gap(&self.path, kind, message)
        })
    }
}
