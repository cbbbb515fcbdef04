//! Turns zone declarations into zones, with one for each subfolder that `autoDiscover` finds.

use std::collections::BTreeSet;

use fallow_host::{EntryKind, SlashPath};
use fallow_project::{Project, ZoneConfig};

use crate::zones::{ZoneId, Zones, root_of};

/// The zones discovered under one name.
#[derive(Debug, Default)]
pub(crate) struct Group {
    pub name: String,
    /// Each zone, with the index in `folders` of the first one that holds it.
    pub members: Vec<(ZoneId, usize)>,
    /// As written.
    pub folders: Vec<String>,
    pub missing_folders: Vec<SlashPath>,
    /// The `root` of its first declaration, as written.
    pub root: Option<String>,
    /// The indices of its declarations.
    pub declarations: Vec<usize>,
}

impl Group {
    pub fn children(&self) -> impl Iterator<Item = ZoneId> {
        self.members.iter().map(|(zone, _)| *zone)
    }
}

pub(crate) fn zones(project: &Project, declarations: &[ZoneConfig], planned: &[SlashPath]) -> Zones {
    let mut zones = Zones::default();
    for (index, declared) in declarations.iter().enumerate() {
        if !declared.auto_discover.is_empty() {
            discover(project, &mut zones, index, declared, planned);
        }
        if declared.auto_discover.is_empty() || !declared.patterns.is_empty() {
            zones.add_declared(declared);
        }
    }
    zones
}

fn discover(project: &Project, zones: &mut Zones, index: usize, declared: &ZoneConfig, planned: &[SlashPath]) {
    let at = zones.groups.iter().position(|group| group.name == declared.name).unwrap_or_else(|| {
        zones.groups.push(Group { name: declared.name.clone(), root: declared.root.clone(), ..Group::default() });
        zones.groups.len() - 1
    });
    let mut group = std::mem::take(&mut zones.groups[at]);
    group.declarations.push(index);
    for written in &declared.auto_discover {
        let folder = root_of(declared).join(written);
        let found = subfolders(project, &folder, planned);
        for name in found.iter().flatten() {
            let zone = zones.add_subfolder(declared, &folder.join(name));
            if !group.children().any(|known| known == zone) {
                group.members.push((zone, group.folders.len()));
            }
        }
        group.missing_folders.extend(found.is_none().then_some(folder));
        group.folders.push(written.clone());
    }
    zones.groups[at] = group;
}

/// `None` when there is no such folder, nor will be.
fn subfolders(project: &Project, folder: &SlashPath, planned: &[SlashPath]) -> Option<BTreeSet<String>> {
    let entries = project.host.list(&project.root.join(folder)).ok();
    let existing = entries.iter().flatten().filter(|entry| entry.kind == EntryKind::Dir).map(|entry| &*entry.name);
    let to_come = planned.iter().filter_map(|file| Some(file.below(folder)?.split_once('/')?.0));
    let names = existing.chain(to_come).filter(|name| !name.starts_with('.') && *name != "node_modules");
    let names: BTreeSet<String> = names.map(str::to_owned).collect();
    (entries.is_some() || !names.is_empty()).then_some(names)
}
