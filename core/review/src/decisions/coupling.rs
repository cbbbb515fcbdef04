//! The first import from one zone into another, or without zones, from one workspace into another.

use std::collections::{BTreeMap, BTreeSet};

use fallow_architecture::Architecture;
use fallow_graph::{Module, Session};
use fallow_host::{Error, SlashPath};
use fallow_syntax::{Import, Timing};

use super::{COUPLING, Key, Signal, is_product, is_written, outsiders};
use crate::Comparison;

type Edge<'a> = (&'a str, &'a str);
type Crossing<'a> = (&'a Module, &'a Import);

pub(super) fn find(comparison: &Comparison) -> Result<Vec<Signal>, Error> {
    let Comparison { change, before, after, .. } = comparison;
    let (boundaries, packages) = (Architecture::load(&after.project)?.boundaries, &after.project.packages);
    let part_of = |path: &SlashPath| match boundaries.is_configured() {
        true => boundaries.zone_name(path),
        false => {
            let workspace = packages.lineage(packages.owner(path).id).find(|package| package.is_workspace)?;
            Some(workspace.name.as_deref().unwrap_or(&workspace.dir))
        }
    };
    // A file takes its imports along when it moves, so a move couples nothing unless it leaves one zone for another.
    let earlier = crossings(before, |path| {
        let old_zone = boundaries.is_configured().then(|| part_of(path)).flatten();
        old_zone.or_else(|| part_of(change.new_path(path).unwrap_or(path)))
    });
    let new = crossings(after, part_of).into_iter().filter(|(edge, _)| !earlier.contains_key(edge));
    Ok(new.filter_map(|(edge, imports)| signal(comparison, edge, &imports)).collect())
}

fn crossings<'a>(
    session: &'a Session,
    part_of: impl Fn(&SlashPath) -> Option<&'a str>,
) -> BTreeMap<Edge<'a>, Vec<Crossing<'a>>> {
    let parts = Vec::from_iter(session.modules.iter().map(|module| part_of(&module.path)));
    let mut edges: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (id, module) in session.sources().filter(|(_, module)| is_product(module)) {
        let Some(from) = parts[id.index()] else { continue };
        for (import, link) in module.imports().filter(|(import, _)| is_written(import)) {
            for to in link.targets.iter().filter_map(|target| parts[target.index()]).filter(|to| *to != from) {
                edges.entry((from, to)).or_default().push((module, import));
            }
        }
    }
    edges
}

fn signal(comparison: &Comparison, (from, to): Edge, imports: &[Crossing]) -> Option<Signal> {
    let (module, import) = imports.iter().min_by_key(|(module, _)| !comparison.change.touches(&module.path))?;
    let importers = BTreeSet::from_iter(imports.iter().map(|(module, _)| &module.path)).len();
    let is_for_types = imports.iter().all(|(_, import)| import.timing == Timing::Never);
    let (consumers, what) = (comparison.outside_importers(&module.path), if is_for_types { "types from " } else { "" });
    Some(Signal {
        category: COUPLING,
        key: Key::Fixed(format!("{from}->-{to}")),
        anchor: module.path.clone(),
        line: module.position(import.offset).line,
        question: format!("`{from}` imports {what}`{to}` for the first time. Should it depend on it?"),
        tradeoff: format!("Couples `{from}` to `{to}`; {} on this file.", outsiders(consumers, "depend")),
        blast: importers + consumers,
        weight: if is_for_types { 1 } else { 2 },
        consumers,
    })
}
