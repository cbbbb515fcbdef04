//! The packages that tie the docs of one repository to the code of another.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use fallow_host::SlashPath;
use fallow_project::{Folder, Project, is_test_path};
use fallow_prose::Page;
use regex::Regex;

static SCRIPT_IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\b(?:from|import|require)\s*\(?\s*["'](?:npm:)?((?:@[\w.-]+/)?\w[\w.-]*)["'/@]"#)
        .expect("it is valid")
});
static PYTHON_IMPORT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^\s*(?:>>> )?(?:from|import) +(\w+)").expect("it is valid"));

/// The names by which others import a project: its public npm packages, and its top-level Python ones.
pub fn published_by(project: &Project) -> Vec<String> {
    let public = project.packages.iter().filter(|it| it.is_published() && !it.is_fixture);
    let has_entry = |keys: &fallow_project::Manifest| {
        ["exports", "main", "module", "types", "bin"].iter().any(|key| keys.value.get(key).is_some())
    };
    let has_index = |dir: &SlashPath| project.listing.has_file(&dir.join("index.js"));
    let npm = public.filter(|it| has_entry(&it.manifest) || has_index(&it.dir)).filter_map(|it| it.name.clone());

    let paths = project.listing.files().iter().map(|file| &file.path);
    let inits = paths.filter(|it| it.file_name() == "__init__.py" && !is_test_path(it) && Folder::of(it).is_none());
    let tops = inits.map(SlashPath::dir).filter(|dir| !project.listing.has_file(&dir.dir().join("__init__.py")));
    Vec::from_iter(BTreeSet::from_iter(npm.chain(tops.map(|dir| dir.file_name().to_owned()))))
}

/// The packages that the examples of a page import.
pub(crate) fn imported_by(page: &Page) -> impl Iterator<Item = String> {
    page.examples.iter().flat_map(|example| {
        let import = if example.language == "py" { &PYTHON_IMPORT } else { &SCRIPT_IMPORT };
        import.captures_iter(&example.code).map(|found| found[1].to_owned())
    })
}
