//! What a fix did or would do, and what it left alone.

use serde::Serialize;
use tsify::Tsify;

use crate::Plan;

/// What a fix is about. Lines are those of the file before the fix.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Tsify)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FixTarget {
    RemoveExport {
        path: String,
        line: u32,
        name: String,
    },
    RemoveEnumMember {
        path: String,
        line: u32,
        parent: String,
        name: String,
    },
    RemoveDependency {
        package: String,
        location: String,
        file: String,
    },
    MoveDependency {
        package: String,
        location: String,
        file: String,
        /// The manifests of the packages that import it.
        to: Vec<String>,
    },
    RemoveCatalogEntry {
        entry_name: String,
        catalog_name: String,
        file: String,
        line: u32,
    },
    RemoveEmptyCatalogGroup {
        catalog_name: String,
        file: String,
        line: u32,
    },
    DeleteFile {
        path: String,
    },
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct Fix {
    #[serde(flatten)]
    #[tsify(type = "FixTarget")]
    pub target: FixTarget,
    /// Absent in a dry run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub applied: Option<bool>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct HeldBack {
    #[serde(flatten)]
    #[tsify(type = "FixTarget")]
    pub target: FixTarget,
    pub finding_id: String,
    pub skip_reason: Hold,
    /// The reason in words.
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Hold {
    LowConfidence,
    ContentChanged,
    /// A re-export that stays still names it.
    KeptReExport,
    /// A file that stays, though unused or ignored, still imports it.
    KeptImport,
    TestImporter,
    SharedDeclaration,
    DeclarationEmit,
    /// It is the last code that assigns a variable, whose type would then narrow.
    NarrowedType,
    SideEffects,
    /// Code may write the value of the enum member in place of its name.
    LiteralValue,
    /// It is written or stored in a way that cannot be edited safely.
    Unsupported,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct FixReport {
    pub dry_run: bool,
    pub fixes: Vec<Fix>,
    /// 0 in a dry run.
    pub total_fixed: usize,
    /// The length of `held_back`.
    pub skipped: usize,
    pub skipped_content_changed: usize,
    /// Always 0: each line keeps its own ending.
    pub skipped_mixed_line_endings: usize,
    pub skipped_low_confidence_exports: usize,
    pub skipped_low_confidence_dependencies: usize,
    pub skipped_low_confidence_members: usize,
    pub skipped_kept_re_exports: usize,
    pub skipped_shared_declarations: usize,
    pub skipped_test_importers: usize,
    pub skipped_kept_imports: usize,
    pub held_back: Vec<HeldBack>,
    /// The files that are edited or deleted.
    pub files_changed: Vec<String>,
    /// Confidently unused files that stay, because `delete_files` is off.
    pub unused_files_kept: usize,
    /// Dependencies change, so the package manager has to bring its lockfile up to date.
    pub needs_install: bool,
    /// Every change as a unified diff, with paths from the root.
    pub diff: String,
}

impl FixTarget {
    /// The file that holds it.
    pub fn path(&self) -> &str {
        match self {
            Self::RemoveExport { path, .. } | Self::RemoveEnumMember { path, .. } | Self::DeleteFile { path } => path,
            Self::RemoveDependency { file, .. }
            | Self::MoveDependency { file, .. }
            | Self::RemoveCatalogEntry { file, .. }
            | Self::RemoveEmptyCatalogGroup { file, .. } => file,
        }
    }

    pub fn line(&self) -> Option<u32> {
        match self {
            Self::RemoveExport { line, .. }
            | Self::RemoveEnumMember { line, .. }
            | Self::RemoveCatalogEntry { line, .. }
            | Self::RemoveEmptyCatalogGroup { line, .. } => Some(*line),
            _ => None,
        }
    }

    fn is_dependency(&self) -> bool {
        matches!(self, Self::RemoveDependency { .. } | Self::MoveDependency { .. } | Self::RemoveCatalogEntry { .. })
    }
}

impl Plan {
    pub(crate) fn report(&self, is_applied: bool) -> FixReport {
        let held = |hold| self.held_back.iter().filter(move |held| held.skip_reason == hold);
        let doubted =
            |is_kind: fn(&FixTarget) -> bool| held(Hold::LowConfidence).filter(|it| is_kind(&it.target)).count();
        let mut fixes = self.fixes.clone();
        fixes.iter_mut().for_each(|fix| fix.applied = is_applied.then_some(true));
        fixes.sort_by(|a, b| (a.target.path(), a.target.line()).cmp(&(b.target.path(), b.target.line())));
        FixReport {
            dry_run: !is_applied,
            total_fixed: if is_applied { fixes.len() } else { 0 },
            skipped: self.held_back.len(),
            skipped_content_changed: held(Hold::ContentChanged).count(),
            skipped_mixed_line_endings: 0,
            skipped_low_confidence_exports: doubted(|target| matches!(target, FixTarget::RemoveExport { .. })),
            skipped_low_confidence_dependencies: doubted(FixTarget::is_dependency),
            skipped_low_confidence_members: doubted(|target| matches!(target, FixTarget::RemoveEnumMember { .. })),
            skipped_kept_re_exports: held(Hold::KeptReExport).count(),
            skipped_shared_declarations: held(Hold::SharedDeclaration).count(),
            skipped_test_importers: held(Hold::TestImporter).count(),
            skipped_kept_imports: held(Hold::KeptImport).count(),
            held_back: self.held_back.clone(),
            files_changed: self.draft.changes().map(|(path, _)| path.to_string()).collect(),
            unused_files_kept: self.unused_files_kept,
            needs_install: fixes.iter().any(|fix| fix.target.is_dependency()),
            diff: self.draft.diff(),
            fixes,
        }
    }
}
