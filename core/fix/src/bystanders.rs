//! What the files that the analysis leaves out import. Ignored or not, they may still be compiled and run.

use fallow_graph::{ExportRef, Session};
use fallow_host::parallel::prelude::*;
use fallow_host::{EntryKind, SlashPath};
use fallow_project::Resolution;
use fallow_syntax::{ExportSource, FileFacts, ImportKind, Language, ModuleFacts, Reach};
use rustc_hash::FxHashMap;

use crate::FixTarget;

/// Each thing that is wanted, with the first file that wants it.
#[derive(Default)]
pub(crate) struct Bystanders(FxHashMap<Want, SlashPath>);

#[derive(PartialEq, Eq, Hash)]
enum Want {
    File(String),
    /// A file and a name that it exports.
    Export(String, String),
    /// A manifest, and a package that is imported below it.
    Dependency(String, String),
}

impl Bystanders {
    pub fn find(session: &Session) -> Self {
        let (project, resolver) = (&session.project, session.setup.resolver(&session.project));
        let read = |path: &SlashPath| {
            let facts = FileFacts::extract(&project.read_text(path).ok()?, Language::of(path)?, crate::wanted()).module;
            let importer = resolver.importer(path);
            let resolutions: Vec<_> = facts.imports.iter().map(|import| importer.resolve(import)).collect();
            Some(wants(session, path, &facts, &resolutions))
        };
        let unread = unread_files(session);
        let wanted: Vec<_> = unread.par_iter().map(|path| read(path).unwrap_or_default()).collect();
        let pairs = unread.iter().zip(wanted).rev();
        Self(pairs.flat_map(|(path, wants)| wants.into_iter().map(|want| (want, path.clone()))).collect())
    }

    /// A file that would break without the target.
    pub fn user_of(&self, target: &FixTarget) -> Option<&SlashPath> {
        let path = target.path().to_owned();
        self.0.get(&match target {
            FixTarget::DeleteFile { .. } => Want::File(path),
            FixTarget::RemoveExport { name, .. } | FixTarget::RemoveEnumMember { parent: name, .. } => {
                Want::Export(path, name.clone())
            }
            FixTarget::RemoveDependency { package, .. } | FixTarget::MoveDependency { package, .. } => {
                Want::Dependency(path, package.clone())
            }
            FixTarget::RemoveCatalogEntry { .. } | FixTarget::RemoveEmptyCatalogGroup { .. } => return None,
        })
    }
}

/// The source files that git does not ignore and the session has not read, in order.
fn unread_files(session: &Session) -> Vec<SlashPath> {
    let project = &session.project;
    let mut files: Vec<SlashPath> = project.listing.files().iter().map(|file| file.path.clone()).collect();
    // The walk does not enter a folder that `ignorePatterns` covers.
    let mut folders: Vec<_> =
        (!project.config.ignore_patterns.is_empty()).then(SlashPath::default).into_iter().collect();
    while let Some(folder) = folders.pop() {
        for entry in project.host.list(&project.root.join(&folder)).unwrap_or_default() {
            let path = folder.join(&entry.name);
            match entry.kind {
                _ if matches!(entry.name.as_str(), "node_modules" | ".git") => {}
                EntryKind::Dir if !project.listing.would_be_ignored(&path.join("index.js")) => folders.push(path),
                EntryKind::File if !project.listing.has_file(&path) && project.is_excluded(&path) => files.push(path),
                _ => {}
            }
        }
    }
    files.retain(|path| Language::of(path).is_some() && session.module_at(path).is_none());
    files.sort_unstable();
    files
}

fn wants(session: &Session, path: &SlashPath, facts: &ModuleFacts, resolutions: &[Resolution]) -> Vec<Want> {
    let (packages, mut wants) = (&session.project.packages, Vec::new());
    for ((id, import), resolution) in
        facts.imports.iter_enumerated().zip(resolutions).filter(|((_, it), _)| it.is_required())
    {
        for name in resolution.package.iter() {
            let manifests = packages.lineage(packages.owner(path).id).map(|package| package.manifest_path());
            wants.extend(manifests.map(|manifest| Want::Dependency(manifest.to_string(), name.to_string())));
        }
        let mut is_whole = import.kind == ImportKind::Star;
        let mut names: Vec<&str> =
            import.uses.iter().filter_map(|used| used.path.first().map(|name| name.as_str())).collect();
        is_whole |= import.uses.iter().any(|used| used.path.is_empty() && used.reach == Reach::Whole);
        for export in &facts.exports {
            match &export.source {
                ExportSource::Named(from, name) if *from == id => names.push(name),
                ExportSource::Namespace(from) => is_whole |= *from == id,
                _ => {}
            }
        }
        for file in &resolution.files {
            wants.push(Want::File(file.to_string()));
            let Some(module) = session.module_at(file) else { continue };
            let named = names.iter().flat_map(|name| session.find_export(module, name)).copied();
            let found: Vec<ExportRef> =
                if is_whole { session.visible_exports(module).collect() } else { named.collect() };
            wants.extend(found.into_iter().flat_map(|export| session.forwarding_chain(export)).map(|export| {
                Want::Export(session.modules[export.module].path.to_string(), session.export(export).name.to_string())
            }));
        }
    }
    wants
}
