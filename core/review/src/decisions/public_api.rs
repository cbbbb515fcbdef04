//! Names that the entry points of a published package gain or lose.

use std::collections::{BTreeMap, BTreeSet};

use fallow_graph::{ExportRef, ModuleId, Session};
use fallow_host::SlashPath;

use super::{CONTRACT, Key, Signal, by_number, is_product, listed, outsiders};
use crate::Comparison;

/// The exports of each public entry, by today's path.
type Surface<'s> = BTreeMap<&'s SlashPath, BTreeMap<&'s str, ExportRef>>;

pub(super) fn find(comparison: &Comparison) -> Vec<Signal> {
    let Comparison { change, before, after, .. } = comparison;
    let old = surface(before, |path| change.new_path(path).unwrap_or(path));
    let new = surface(after, |path| path);
    let added =
        only_in(comparison, after, &new, &old).into_iter().map(|(entry, names)| addition(comparison, entry, &names));
    let removed =
        only_in(comparison, before, &old, &new).into_iter().map(|(entry, names)| removal(comparison, entry, &names));
    added.chain(removed).collect()
}

pub(super) fn entries(session: &Session) -> impl Iterator<Item = ModuleId> {
    session.public_entries().filter(|id| is_product(&session.modules[*id]))
}

fn surface<'s>(session: &'s Session, today: impl Fn(&'s SlashPath) -> &'s SlashPath) -> Surface<'s> {
    let names = |id| {
        let exports = BTreeSet::from_iter(session.visible_exports(id));
        exports.into_iter().map(|export| (session.export(export).name.as_str(), export)).collect()
    };
    entries(session).map(|id| (today(&session.modules[id].path), names(id))).collect()
}

/// What `own` has and `other` lacks. A declaration that several entries hand out is told of once.
fn only_in<'s>(comparison: &Comparison, session: &Session, own: &Surface<'s>, other: &Surface) -> Surface<'s> {
    let package_of = |path: &SlashPath| comparison.after.project.packages.owner(path).id;
    let mut unknown = BTreeSet::from_iter(comparison.unreadable().into_iter().map(package_of));
    let broken = [comparison.before, comparison.after].into_iter().flat_map(|it| it.project.packages.iter());
    unknown.extend(broken.filter(|package| package.is_broken).map(|package| package_of(&package.manifest_path())));

    let (mut found, mut told) = (Surface::new(), BTreeSet::new());
    for (&entry, names) in own.iter().filter(|(entry, _)| !unknown.contains(&package_of(entry))) {
        // An entry without a counterpart may have taken the place of another file.
        let is_replaced = |path: &SlashPath| package_of(path) == package_of(entry) && !own.contains_key(path);
        let counterparts = match other.get(entry) {
            Some(same) => vec![same],
            None => other.iter().filter(|(path, _)| is_replaced(path)).map(|(_, names)| names).collect(),
        };
        for (&name, &export) in names.iter().filter(|(name, _)| counterparts.iter().all(|it| !it.contains_key(*name))) {
            if told.insert((package_of(entry), name, session.forwarding_chain(export).last())) {
                found.entry(entry).or_default().insert(name, export);
            }
        }
    }
    found
}

fn addition(comparison: &Comparison, entry: &SlashPath, names: &BTreeMap<&str, ExportRef>) -> Signal {
    let (after, count, consumers) = (comparison.after, names.len(), comparison.outside_importers(entry));
    let own = names.values().filter(|export| after.modules[export.module].path == *entry);
    let lines = own.map(|export| after.modules[export.module].position(after.export(*export).offset).line);
    let (it, exports) = (by_number(count, "it", "they"), by_number(count, "export", "exports"));
    Signal {
        category: CONTRACT,
        key: Key::AroundAnchor("", key_of(names)),
        anchor: entry.clone(),
        line: lines.min().unwrap_or(1),
        question: format!("`{entry}` adds {} to the public API. Should {it} be public for good?", listed(names.keys())),
        tradeoff: format!(
            "Adds {count} public {exports} that only a breaking release can take back; {} this entry point.",
            outsiders(consumers, "import")
        ),
        blast: count,
        weight: 3,
        consumers,
    }
}

fn removal(comparison: &Comparison, entry: &SlashPath, names: &BTreeMap<&str, ExportRef>) -> Signal {
    let (count, consumers) = (names.len(), comparison.outside_importers(entry));
    Signal {
        category: CONTRACT,
        key: Key::AroundAnchor("removed:", key_of(names)),
        anchor: entry.clone(),
        line: 1,
        question: format!(
            "`{entry}` removes {} from the public API. Is a breaking release planned?",
            listed(names.keys())
        ),
        tradeoff: format!(
            "Breaks every user of {count} public {}; {} this entry point.",
            by_number(count, "export", "exports"),
            outsiders(consumers, "import")
        ),
        blast: count + consumers,
        weight: 5,
        consumers,
    }
}

fn key_of(names: &BTreeMap<&str, ExportRef>) -> String {
    format!("::{}", Vec::from_iter(names.keys().copied()).join(","))
}
