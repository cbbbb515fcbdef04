//! Third-party packages that are new to a manifest.

use std::collections::BTreeMap;

use fallow_graph::Module;
use fallow_project::{Dependency, Package, Section};

use super::{DEPENDENCY, Key, Signal, by_number, listed, outsiders};
use crate::Comparison;

/// One signal for what a manifest ships with, and one for its development tools.
pub(super) fn find(comparison: &Comparison) -> Vec<Signal> {
    let packages = &comparison.after.project.packages;
    let is_changed = |package: &&Package| {
        let path = package.manifest_path();
        comparison.change.touches(&path) && !package.is_fixture && packages.folder_custom(&path).is_none()
    };
    let mut signals = Vec::new();
    for package in packages.iter().filter(is_changed) {
        let (tools, shipped): (Vec<_>, Vec<_>) = added(comparison, package).partition(|it| it.section == Section::Dev);
        signals.extend([shipped, tools].iter().filter_map(|group| signal(comparison, package, group)));
    }
    signals
}

fn added<'p>(comparison: &Comparison, package: &'p Package) -> impl Iterator<Item = &'p Dependency> + use<'p> {
    let Comparison { change, before, after, .. } = comparison;
    let old_dir = change.old_path(&package.manifest_path()).map(|path| path.dir());
    let old = old_dir.and_then(|dir| before.project.packages.at(&dir));
    let is_new = |it: &&Dependency| {
        old.is_none_or(|old| {
            !old.is_broken && old.manifest.dependencies.iter().all(|was| was.real_name() != it.real_name())
        })
    };
    let is_third_party = |it: &&Dependency| {
        let is_local = it.range.starts_with("workspace:") || it.local_path().is_some();
        !is_local && after.project.packages.local(package.id, &it.name).is_none()
    };
    let mut new = Vec::from_iter(package.manifest.dependencies.iter().filter(is_new).filter(is_third_party));
    // Of a peer that is also a development dependency, the peer stays.
    new.sort_by_key(|it| it.section != Section::Dev);
    BTreeMap::from_iter(new.into_iter().map(|it| (&it.name, it))).into_values()
}

fn signal(comparison: &Comparison, package: &Package, group: &[&Dependency]) -> Option<Signal> {
    let Comparison { change, before, after, .. } = comparison;
    let (first, names) = (group.first()?, Vec::from_iter(group.iter().map(|it| it.name.as_str())));
    let uses_one = |module: &&Module| {
        after.project.packages.lineage(module.package).any(|above| above.id == package.id)
            && module.links.iter().any(|link| link.package.as_deref().is_some_and(|name| names.contains(&name)))
    };
    let importers = Vec::from_iter(after.sources().map(|(_, module)| module).filter(uses_one));
    let consumers = importers.iter().filter(|module| !change.touches(&module.path)).count();
    let is_known = |name: &&str| before.project.packages.iter().any(|it| !it.manifest.declarations(name).is_empty());
    let is_familiar = names.iter().all(is_known);

    let (anchor, count, is_tool) = (package.manifest_path(), names.len(), first.section == Section::Dev);
    let (it, noun) = (by_number(count, "it", "them"), by_number(count, "dependency", "dependencies"));
    let role = if is_tool { "development " } else { "" };
    let cost = match is_familiar {
        true => format!("Spreads {count} {noun} that the repository already has"),
        false => format!("Adds {count} third-party {role}{noun} to trust and keep up to date"),
    };
    Some(Signal {
        category: DEPENDENCY,
        key: Key::AroundAnchor("", format!("::{}", names.join(","))),
        question: format!(
            "`{anchor}` gains the {role}{noun} {}. What needs {it}, and who looks after {it}?",
            listed(&names)
        ),
        tradeoff: format!("{cost}; {} {it}.", outsiders(consumers, "import")),
        anchor,
        line: group.iter().map(|it| it.line).min()?,
        blast: importers.len().max(count),
        weight: match (is_tool, is_familiar) {
            (true, _) => 1,
            (false, true) => 2,
            (false, false) => 5,
        },
        consumers,
    })
}
