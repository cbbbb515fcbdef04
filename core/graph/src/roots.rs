//! Where use begins: files that are surely run without an import.

use fallow_project::{Entry, Origin, Role, is_test_path};
use fallow_syntax::{Language, is_declaration_file};

use crate::{Module, ModuleId, Session};

/// Folders that a web server hands out as they are.
const SERVED_FOLDERS: &[&str] = &["public", "static"];

impl Session {
    /// The declared entry points, sorted by path. Production mode leaves out those of tests.
    pub fn entries(&self) -> impl Iterator<Item = (ModuleId, &Entry)> {
        let entries = self.setup.entries.iter().filter(|entry| !(self.project.production && entry.role == Role::Test));
        entries.filter_map(|entry| Some((self.module_at(&entry.path)?, entry)))
    }

    /// The entry points through which users import a published package. Its bundler's inputs are among them, since
    /// those are what the manifest's targets are built from.
    pub fn public_entries(&self) -> impl Iterator<Item = ModuleId> {
        let is_public = |(module, entry): &(ModuleId, &Entry)| {
            let package = &self.project.packages[self.modules[*module].package];
            let is_library =
                || ["main", "exports", "module"].iter().any(|field| package.manifest.value.get(field).is_some());
            package.is_published()
                && match entry.origin {
                    Origin::Manifest(field) => field != "bin",
                    Origin::DefaultIndex => package.manifest.text("version").is_some() || is_library(),
                    Origin::Plugin(_) | Origin::Config(_) => entry.role == Role::Runtime && is_library(),
                    Origin::Script(_) | Origin::Command => false,
                }
        };
        self.entries().filter(is_public).map(|(module, _)| module)
    }

    /// Files that count as used for what they are or where they lie.
    pub(crate) fn is_used_by_custom(&self, module: &Module) -> bool {
        let top_folder =
            || module.path.below(&self.project.packages[module.package].dir)?.split_once('/').map(|(top, _)| top);
        let runs_own_tests = || {
            module
                .facts
                .module
                .imports
                .iter()
                .any(|import| matches!(import.specifier.as_str(), "node:test" | "bun:test"))
        };
        module.is_own
            && (module.folder.is_some()
                || module.language == Language::Html
                || is_declaration_file(&module.path)
                || top_folder().is_some_and(|top| SERVED_FOLDERS.contains(&top))
                || (is_test_path(&module.path)
                    && (runs_own_tests() || module.facts.module.globals.iter().any(|name| name == "Deno"))))
    }
}
