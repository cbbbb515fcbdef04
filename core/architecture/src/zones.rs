//! Which zone a file is in, and whether other zones may import it.

use fallow_host::SlashPath;
use fallow_project::{Globs, ZoneConfig, nearest};
use oxc_index::IndexVec;
use rustc_hash::FxHashMap;

use crate::Mistake;
use crate::discovery::Group;

oxc_index::define_index_type! { pub struct ZoneId = u32; }

#[derive(Debug, Default)]
pub(crate) struct Zones {
    pub all: IndexVec<ZoneId, Zone>,
    pub groups: Vec<Group>,
    /// In the order in which they claim files.
    areas: Vec<Area>,
    by_name: FxHashMap<String, ZoneId>,
}

#[derive(Debug, Default)]
pub(crate) struct Zone {
    pub name: String,
    /// Where `patterns` and `public_files` start from.
    pub root: SlashPath,
    pub patterns: Vec<String>,
    pub public_files: Vec<String>,
}

/// The files that one declaration, or one discovered folder, gives to a zone.
#[derive(Debug)]
struct Area {
    zone: ZoneId,
    /// Kept out of the globs, since a folder's name may hold glob characters, as `[id]` does.
    base: SlashPath,
    files: Globs,
    /// `None` when all are.
    public: Option<Globs>,
}

impl Area {
    fn contains(&self, path: &SlashPath) -> bool {
        path.below(&self.base).is_some_and(|rest| self.files.matches(rest))
    }
}

impl Zones {
    /// Adds the files that the `patterns` of a declaration match.
    pub fn add_declared(&mut self, declared: &ZoneConfig) {
        // With `autoDiscover`, the public files are those of the subfolders.
        let public = if declared.auto_discover.is_empty() { &declared.public_files[..] } else { &[] };
        self.add(&declared.name, &root_of(declared), &root_of(declared), &declared.patterns, public);
    }

    pub fn add_subfolder(&mut self, declared: &ZoneConfig, subfolder: &SlashPath) -> ZoneId {
        let name = format!("{}/{}", declared.name, subfolder.file_name());
        self.add(&name, &root_of(declared), subfolder, &["**".to_owned()], &declared.public_files)
    }

    fn add(&mut self, name: &str, root: &SlashPath, base: &SlashPath, files: &[String], public: &[String]) -> ZoneId {
        let new = || self.all.push(Zone { name: name.to_owned(), root: root.clone(), ..Zone::default() });
        let id = *self.by_name.entry(name.to_owned()).or_insert_with(new);
        let zone = &mut self.all[id];
        let prefix = base.relative_to(&zone.root);
        let shown = |glob: &String| if *base == zone.root { glob.clone() } else { prefix.join(glob).to_string() };
        let (patterns, public_files): (Vec<_>, Vec<_>) =
            (files.iter().map(shown).collect(), public.iter().map(shown).collect());
        zone.patterns.extend(patterns);
        zone.public_files.extend(public_files);
        let public = (!public.is_empty()).then(|| Globs::new(public));
        self.areas.push(Area { zone: id, base: base.clone(), files: Globs::new(files), public });
        id
    }

    pub fn of(&self, path: &SlashPath) -> Option<ZoneId> {
        self.areas.iter().find(|area| area.contains(path)).map(|area| area.zone)
    }

    /// Whether the zone would hold the file if no earlier one took it.
    pub fn matches(&self, zone: ZoneId, path: &SlashPath) -> bool {
        self.areas.iter().any(|area| area.zone == zone && area.contains(path))
    }

    /// Whether the file's zone lets other zones import it.
    pub fn is_public(&self, path: &SlashPath) -> bool {
        let Some(Area { base, public: Some(public), .. }) = self.areas.iter().find(|area| area.contains(path)) else {
            return true;
        };
        path.below(base).is_some_and(|rest| public.matches(rest))
    }

    pub fn id(&self, name: &str) -> Option<ZoneId> {
        self.by_name.get(name).copied()
    }

    pub fn group(&self, name: &str) -> Option<&Group> {
        self.groups.iter().find(|group| group.name == name)
    }

    /// The zones that a name stands for: those discovered under it, then the one that has it.
    pub fn named(&self, name: &str) -> Result<Vec<ZoneId>, Mistake> {
        match (self.group(name), self.id(name)) {
            (None, None) => Err(self.undefined(name)),
            (group, own) => Ok(group.into_iter().flat_map(Group::children).chain(own).collect()),
        }
    }

    pub fn all_named(&self, names: &[String]) -> Result<Vec<ZoneId>, Mistake> {
        let each =
            names.iter().enumerate().map(|(at, name)| self.named(name).map_err(|wrong| wrong.at(&at.to_string())));
        Ok(each.collect::<Result<Vec<_>, _>>()?.concat())
    }

    pub fn names(&self, zones: impl IntoIterator<Item = ZoneId>) -> Vec<String> {
        zones.into_iter().map(|zone| self.all[zone].name.clone()).collect()
    }

    fn undefined(&self, name: &str) -> Mistake {
        let of_groups = self.groups.iter().map(|group| group.name.as_str());
        let remedy = match nearest(name, of_groups.chain(self.all.iter().map(|zone| zone.name.as_str()))) {
            Some(meant) => format!("Did you mean `{meant}`? Otherwise define it under boundaries.zones."),
            None => "Define it under boundaries.zones, or remove the name.".to_owned(),
        };
        Mistake::new(format!("undefined zone `{name}`"), remedy)
    }
}

pub(crate) fn root_of(zone: &ZoneConfig) -> SlashPath {
    SlashPath::new(zone.root.as_deref().unwrap_or_default())
}
