//! The files of the scratch copy.

use std::collections::BTreeMap;

use fallow_graph::Session;
use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_project::Project;

pub(crate) type Files = BTreeMap<SlashPath, Vec<u8>>;

/// Recording a verdict must not make a run look new.
const OUR_RECORDS: &str = ".fallow-docs";

/// The listed files and `generated` ones. One that cannot be read, or is over the size limit, is left out.
pub(crate) fn read_files(session: &Session, generated: Vec<SlashPath>) -> Files {
    let project = &session.project;
    let listed = project.listing.files().iter().map(|file| &file.path);
    let paths = listed.chain(&generated).filter(|path| !path.escapes() && path.below(OUR_RECORDS).is_none());
    let read = |path: &&SlashPath| Some(((*path).clone(), project.read(path).ok()?));
    Vec::from_iter(paths).par_iter().filter_map(read).collect()
}

/// What a build wrote into Python packages and git ignores, such as `_version.py` or a compiled extension.
pub(crate) fn generated_python(project: &Project) -> Vec<SlashPath> {
    let packages = project.listing.files().iter().filter(|file| file.path.file_name() == "__init__.py");
    let inside = packages.map(|file| file.path.dir()).flat_map(|dir| {
        let entries = project.host.list(&project.root.join(&dir)).unwrap_or_default();
        entries.into_iter().map(move |entry| dir.join(&entry.name))
    });
    inside.filter(|path| matches!(path.extension(), "py" | "so" | "pyd") && project.listing.was_skipped(path)).collect()
}
