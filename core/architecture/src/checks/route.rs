//! The barrels that an imported name passes through.

use fallow_graph::{ExportRef, ModuleId, Session};
use fallow_syntax::{ExportSource, ImportKind};
use rustc_hash::FxHashSet;

use super::statements::EVERYTHING;

/// The files from `start` to the one that declares its export `name`.
pub(super) fn route(session: &Session, start: ModuleId, name: &str) -> Vec<ModuleId> {
    let (mut route, mut seen) = (Vec::new(), FxHashSet::default());
    let mut next = Some((start, name));
    while let Some((module, name)) = next.filter(|step| seen.insert(*step)) {
        let Some(&export) = session.find_export(module, name).first() else {
            route.push(module);
            break;
        };
        route.extend(through_stars(session, module, export));
        let links = &session.modules[export.module].links;
        next = match &session.export(export).source {
            ExportSource::Named(import, name) => links[*import].targets.first().map(|&target| (target, name.as_str())),
            ExportSource::Namespace(import) => links[*import].targets.first().map(|&target| (target, EVERYTHING)),
            ExportSource::Local(_) => None,
        };
    }
    route
}

/// The files that lead by `export *` from `start` to that of `export`, with both ends.
fn through_stars(session: &Session, start: ModuleId, export: ExportRef) -> Vec<ModuleId> {
    let name = &session.export(export).name;
    let (mut path, mut seen) = (vec![start], FxHashSet::from_iter([start]));
    while let Some(&last) = path.last().filter(|&&last| last != export.module) {
        let stars = session.modules[last].imports().filter(|(import, _)| import.kind == ImportKind::Star);
        let mut targets = stars.flat_map(|(_, link)| link.targets.iter().copied());
        match targets.find(|&target| session.find_export(target, name).contains(&export) && seen.insert(target)) {
            Some(target) => path.push(target),
            // It offers the export only by way of a loop.
            None => _ = path.pop(),
        }
    }
    path
}
