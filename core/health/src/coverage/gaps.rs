//! The shipped files and exports that no test leads to.

use fallow_findings::{Action, Comments, Location, Place};
use fallow_graph::{ExportRef, Liveness, Usage};
use fallow_host::SlashPath;
use fallow_syntax::{Export, ExportSource, is_declaration_file};
use serde::Serialize;
use tsify::Tsify;

use super::estimate::exports_read_by;
use crate::measure::MeasuredFile;
use crate::{Found, rate};

/// Its key under `rules`, and its name in suppression comments.
pub const COVERAGE_GAPS_RULE: &str = "coverage-gaps";

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CoverageGaps {
    pub summary: CoverageGapSummary,
    pub files: Vec<UntestedFile>,
    pub exports: Vec<UntestedExport>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CoverageGapSummary {
    /// The files with code that the entry points that ship lead to.
    pub runtime_files: usize,
    pub covered_files: usize,
    pub file_coverage_pct: f64,
    pub untested_files: usize,
    pub untested_exports: usize,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UntestedFile {
    #[tsify(type = "string")]
    pub path: SlashPath,
    pub value_export_count: usize,
    pub actions: Vec<Action>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UntestedExport {
    #[serde(flatten)]
    pub location: Location,
    pub export_name: String,
    pub actions: Vec<Action>,
}

impl Found<'_> {
    pub fn coverage_gaps(&self, comments: &Comments, in_scope: impl Fn(&str) -> bool) -> CoverageGaps {
        let (runtime, read) = (Usage::of_runtime(self.session), exports_read_by(self.session, &self.tests.loaded));
        let is_hidden = |place: &Place| comments.hide(COVERAGE_GAPS_RULE, None, place);
        let actions = |kind, advice| vec![Action::manual(kind, advice), Action::suppress_file(COVERAGE_GAPS_RULE)];
        let (mut runtime_files, mut files, mut exports) = (0, Vec::new(), Vec::new());
        for file in self.files.iter().filter(|file| runtime.modules[file.id] == Liveness::Used && has_code(file)) {
            let (path, declared) = (&file.module.path, &file.module.facts.module.exports);
            if !in_scope(path) || is_hidden(&Place::file(path)) {
                continue;
            }
            runtime_files += 1;
            let values = || declared.iter_enumerated().filter(|(_, export)| is_own_value(export));
            if !self.tests.loaded.contains(&file.id) {
                let actions = actions("add-tests", "Write a test that imports this file");
                files.push(UntestedFile { path: path.clone(), value_export_count: values().count(), actions });
            }
            for (id, export) in values() {
                let reference = ExportRef { module: file.id, export: id };
                let location = Location::new(path, file.module.position(export.offset));
                if runtime.export(reference) == Liveness::Used
                    && !read.contains(&reference)
                    && !is_hidden(&location.place())
                {
                    let actions = actions("add-test-import", "Import it in a test, and check what it does");
                    exports.push(UntestedExport { location, export_name: export.name.to_string(), actions });
                }
            }
        }
        let covered_files = runtime_files - files.len();
        let summary = CoverageGapSummary {
            runtime_files,
            covered_files,
            file_coverage_pct: if runtime_files == 0 { 100.0 } else { rate(covered_files, runtime_files, 100.0) },
            untested_files: files.len(),
            untested_exports: exports.len(),
        };
        CoverageGaps { summary, files, exports }
    }
}

fn is_own_value(export: &Export) -> bool {
    !export.is_type && matches!(export.source, ExportSource::Local(_))
}

/// Barrels, stylesheets and files of types have nothing to test.
fn has_code(file: &MeasuredFile) -> bool {
    let exports = &file.module.facts.module.exports;
    let is_plain_program = exports.is_empty() && file.module.language.is_script() && !has_star(file);
    file.is_product
        && !is_declaration_file(&file.module.path)
        && (!file.functions.is_empty() || exports.iter().any(is_own_value) || is_plain_program)
}

fn has_star(file: &MeasuredFile) -> bool {
    file.module.imports().any(|(import, _)| import.kind == fallow_syntax::ImportKind::Star)
}
