//! Where use begins: files that are surely run without an import.

use fallow_project::{Entry, Origin, Role, is_test_path};
use fallow_syntax::{Language, Name, UsePath, is_declaration_file};
use rustc_hash::FxHashSet;

use crate::{Module, ModuleId, Session};

/// Folders that a web server hands out as they are.
const SERVED_FOLDERS: &[&str] = &["public", "static"];

/// A file that is loaded, or whose exports are read, from outside the code.
pub struct Root<'s> {
    pub module: ModuleId,
    pub cause: RootCause<'s>,
    /// What is read from it, in full; an empty path stands for every export.
    pub read: Option<UsePath>,
}

#[derive(Debug, Clone, Copy)]
pub enum RootCause<'s> {
    Entry(&'s Entry),
    /// A framework reads this export, should anything load the file.
    Convention,
    /// What the file is, or where it lies.
    Custom(&'static str),
}

impl Session {
    /// With `check_entries`, being an entry point does not count as a use of a file's exports. Without it, the config
    /// decides that for each package.
    pub fn roots(&self, check_entries: bool) -> Vec<Root<'_>> {
        let (mut roots, mut with_convention) = (Vec::new(), FxHashSet::default());
        let is_examined = |module: ModuleId| {
            let settings = &self.project.packages[self.modules[module].package].settings;
            (check_entries || settings.include_entry_exports) && !settings.is_public
        };
        for convention in &self.setup.conventions {
            let module = self.module_at(&convention.path);
            let Some(module) = module.filter(|module| convention.is_exhaustive || is_examined(*module)) else {
                continue;
            };
            with_convention.insert(module);
            let path = |name: &String| (name != "*").then(|| Name::from(name)).into_iter().collect();
            let root = |name| Root { module, cause: RootCause::Convention, read: Some(path(name)) };
            roots.extend(convention.exports.iter().map(root));
        }
        for (module, entry) in self.entries() {
            let is_plugin = matches!(entry.origin, Origin::Plugin(_));
            let is_checked = (is_plugin && with_convention.contains(&module))
                || (is_examined(module) && !is_plugin && entry.role == Role::Runtime);
            roots.push(Root { module, cause: RootCause::Entry(entry), read: (!is_checked).then(UsePath::new) });
        }
        if self.project.config.auto_imports == Some(false) {
            let offered = self.setup.auto_imports.iter().filter_map(|automatic| self.module_at(&automatic.path));
            let cause = RootCause::Custom("offered for automatic import");
            roots.extend(offered.map(|module| Root { module, cause, read: Some(UsePath::new()) }));
        }
        for (id, module) in self.sources() {
            if let Some(custom) = self.custom_of(module) {
                roots.push(Root { module: id, cause: RootCause::Custom(custom), read: Some(UsePath::new()) });
            } else if module.facts.module.is_ambient {
                roots.push(Root { module: id, cause: RootCause::Custom("global declarations"), read: None });
            }
        }
        roots
    }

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
            let is_library = || {
                package.settings.is_public
                    || ["main", "exports", "module"].iter().any(|field| package.manifest.value.get(field).is_some())
            };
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
    fn custom_of(&self, module: &Module) -> Option<&'static str> {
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
        let runs_on_deno = || module.facts.module.globals.iter().any(|name| name == "Deno");
        if module.folder.is_some() {
            Some("sample or fixture")
        } else if module.language == Language::Html {
            Some("HTML page")
        } else if module.language == Language::Foreign {
            Some("unsupported language")
        } else if is_declaration_file(&module.path) {
            Some("declaration file")
        } else if top_folder().is_some_and(|top| SERVED_FOLDERS.contains(&top)) {
            Some("served folder")
        } else {
            (is_test_path(&module.path) && (runs_own_tests() || runs_on_deno()))
                .then_some("test of the runtime's runner")
        }
    }
}
