//! What the runner needs to know besides the files. `npm/runner/protocol.d.ts` describes the fields.

use std::collections::{BTreeMap, BTreeSet};

use fallow_graph::Session;
use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_syntax::{Import, Name, package_name};
use serde::Serialize;

use crate::copy::{Files, generated_python, read_files};
use crate::imports::{Entry, Imports};
use crate::lower::{Lowered, lower};
use crate::{Job, blocks};

#[derive(Serialize)]
#[serde(tag = "interpreter", rename_all = "lowercase")]
pub(crate) enum Plan {
    Node {
        blocks: Vec<Step>,
        modules: BTreeMap<SlashPath, Source>,
        entries: BTreeMap<String, Entry>,
        bases: Vec<SlashPath>,
    },
    Python {
        blocks: Vec<Step>,
        roots: Vec<SlashPath>,
    },
}

#[derive(Serialize)]
pub(crate) struct Step {
    path: SlashPath,
    number: usize,
}

#[derive(Serialize)]
pub(crate) struct Source {
    imports: BTreeMap<Name, Option<SlashPath>>,
    jsx_runtime: Option<String>,
    jsx_factories: Vec<String>,
    has_decorators: bool,
}

impl Step {
    /// A block's file stands beside its page, as `guide.md.2.ts`.
    fn new(job: &Job, index: usize, extension: &str) -> Self {
        let page = job.page.as_ref().filter(|page| !page.escapes()).map_or("example", SlashPath::as_str);
        Self { path: SlashPath::new(&format!("{page}.{}.{extension}", index + 1)), number: index + 1 }
    }
}

pub(crate) fn for_node(session: &Session, job: &Job) -> (Plan, Files) {
    let imports = Imports::new(session);
    let source = |path: &SlashPath, written: &[Import], has_decorators: bool| {
        let config = session.setup.tsconfigs.owner(path);
        Source {
            imports: imports.of(path, written),
            jsx_runtime: config.and_then(|config| config.jsx_runtime.clone()),
            jsx_factories: config.map(|config| config.jsx_factories.clone()).unwrap_or_default(),
            has_decorators,
        }
    };
    let scripts = Vec::from_iter(session.modules.iter_enumerated().filter(|(_, module)| module.language.is_script()));
    let mut modules: BTreeMap<SlashPath, Source> = scripts
        .par_iter()
        .map(|(_, module)| (module.path.clone(), source(&module.path, &module.facts.module.imports.raw, false)))
        .collect();

    let (mut steps, mut written, mut bases) = (Vec::new(), Files::new(), vec![Step::new(job, 0, "js").path.dir()]);
    for block in blocks::needed(&job.blocks) {
        let step = Step::new(job, block.index, block.extension);
        let Lowered { text, has_decorators } = lower(&block.code, block.language, None);
        let owner = session.project.packages.owner(&step.path).id;
        let local = |import: &Import| session.project.packages.local(owner, package_name(&import.specifier));
        bases.extend(block.imports.iter().filter_map(local).map(|package| package.dir.clone()));
        modules.insert(step.path.clone(), source(&step.path, &block.imports, has_decorators));
        written.insert(step.path.clone(), text.unwrap_or(block.code).into_bytes());
        steps.push(step);
    }

    let imported = modules.values().flat_map(|source| source.imports.values().flatten());
    let generated = imported.filter(|path| !session.project.listing.has_file(path));
    let mut files = read_files(session, BTreeSet::from_iter(generated).into_iter().cloned().collect());
    let lowered: Vec<_> = scripts
        .par_iter()
        .filter_map(|&(id, module)| {
            let text = fallow_host::decode(files.get(&module.path)?);
            Some((&module.path, lower(&text, module.language, Some((session, id)))))
        })
        .collect();
    for (path, Lowered { text, has_decorators }) in lowered {
        files.extend(text.map(|text| (path.clone(), text.into_bytes())));
        modules.entry(path.clone()).and_modify(|source| source.has_decorators = has_decorators);
    }
    files.append(&mut written);
    (Plan::Node { blocks: steps, modules, entries: imports.entries(), bases }, files)
}

/// Python itself picks the blocks, since only it can parse them on every engine.
pub(crate) fn for_python(session: &Session, job: &Job) -> (Plan, Files) {
    let listing = &session.project.listing;
    let mut files = read_files(session, generated_python(&session.project));
    let mut steps = Vec::new();
    for (index, block) in job.blocks.iter().enumerate().filter(|(_, block)| block.language == "py") {
        let step = Step::new(job, index, "py");
        files.insert(step.path.clone(), block.code.into());
        steps.push(step);
    }
    let is_manifest = |path: &&SlashPath| {
        matches!(path.file_name(), "pyproject.toml" | "setup.py" | "setup.cfg")
            && session.project.packages.folder_custom(path) != Some(fallow_project::Folder::Fixtures)
            // A module may go by the name `setup.py` too.
            && !(path.extension() == "py" && listing.has_file(&path.dir().join("__init__.py")))
    };
    let manifests = listing.files().iter().map(|file| &file.path).filter(is_manifest);
    let dirs = BTreeSet::from_iter(manifests.map(SlashPath::dir).chain([SlashPath::default()]));
    let (near, far): (Vec<_>, Vec<_>) = dirs.into_iter().partition(|dir| steps[0].path.below(dir).is_some());
    let layouts = near.into_iter().rev().chain(far).flat_map(|dir| [dir.join("src"), dir]);
    let roots = layouts.filter(|dir| listing.has_dir(dir)).collect();
    (Plan::Python { blocks: steps, roots }, files)
}
