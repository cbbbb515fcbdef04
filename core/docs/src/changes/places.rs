//! The files, folders and package scripts that docs name and a change takes away.

use std::collections::BTreeSet;

use fallow_review::Change;

use super::{Changed, SymbolChangeKind, report};
use crate::links::{DocGraph, Target};
use crate::state::State;

pub(super) fn gone(change: &Change, before: &DocGraph, after: &State) -> Vec<Changed> {
    let (old, new) = (&before.state.session.project, &after.session.project);
    let describe = |target: &Target| {
        let report = match target {
            Target::File(path) if !new.listing.has_file(path) && new.listing.files_below(path).is_empty() => {
                let now = change.new_path(path).filter(|now| *now != path);
                let kind = if now.is_some() { SymbolChangeKind::Renamed } else { SymbolChangeKind::Removed };
                report(path, path, 1, kind, now.map(ToString::to_string))
            }
            Target::Script(name) if new.packages.iter().all(|it| it.manifest.scripts().all(|(own, _)| own != name)) => {
                let package = old.packages.iter().find(|it| it.manifest.scripts().any(|(own, _)| own == name))?;
                report(&target.name(before.index), &package.manifest_path(), 1, SymbolChangeKind::Removed, None)
            }
            _ => return None,
        };
        Some(Changed::whole(report, target.clone(), false))
    };
    let named = before.links.iter().map(|link| &link.target).filter(|target| target.symbol().is_none());
    BTreeSet::from_iter(named).into_iter().filter_map(describe).collect()
}
