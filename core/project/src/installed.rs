//! What third-party packages say about themselves: from `node_modules` when it is there, else from the lockfile.

use std::sync::OnceLock;

use fallow_host::SlashPath;
use fallow_syntax::Value;
use rustc_hash::FxHashMap;

use crate::data::{from_json, parse_jsonc};
use crate::{Dependency, Manifest, Package, Project};

const MAX_LOCKFILE_BYTES: u64 = 64 << 20;

#[derive(Debug, Clone, Default)]
pub struct InstalledPackage {
    pub binaries: Vec<String>,
    /// It has commands whose names the lockfile does not give.
    pub has_unnamed_binaries: bool,
    pub peers: Vec<String>,
    /// Those of `peers` that it can do without.
    pub optional_peers: Vec<String>,
}

pub struct Installed<'a> {
    project: &'a Project,
    locked: OnceLock<FxHashMap<String, InstalledPackage>>,
}

impl<'a> Installed<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, locked: OnceLock::new() }
    }

    /// `None` when nothing on disk describes the dependency.
    pub fn describe(&self, package: &Package, dependency: &Dependency) -> Option<InstalledPackage> {
        let project = self.project;
        if let Some(local) = project.packages.local(package.id, &dependency.name) {
            return Some(from_manifest(&local.manifest));
        }
        let folders = project.packages.lineage(package.id).map(|above| above.dir.join("node_modules"));
        let installed = folders.filter(|folder| project.listing.was_skipped(folder)).find_map(|folder| {
            Manifest::parse(&project.read_text(&folder.join(&dependency.name).join("package.json")).ok()?).ok()
        });
        installed
            .as_ref()
            .map(from_manifest)
            .or_else(|| self.locked.get_or_init(|| self.read_lockfiles()).get(dependency.real_name()).cloned())
    }

    /// Whether there is a lockfile, and it has no package of the scope that `name` is in.
    pub fn rules_out_scope(&self, name: &str) -> bool {
        let Some(scope) = name.strip_prefix('@').and(name.split_inclusive('/').next()) else { return false };
        let locked = self.locked.get_or_init(|| self.read_lockfiles());
        !locked.is_empty() && !locked.keys().any(|other| other.starts_with(scope))
    }

    fn read_lockfiles(&self) -> FxHashMap<String, InstalledPackage> {
        let mut locked = FxHashMap::default();
        let read = |path: SlashPath| {
            self.project.listing.get(&path)?;
            self.project.host.read_text(&self.project.root.join(&path), MAX_LOCKFILE_BYTES).ok()
        };
        for package in self.project.packages.iter().filter(|package| !package.is_workspace) {
            for text in ["pnpm-lock.yaml", "yarn.lock"].into_iter().filter_map(|name| read(package.dir.join(name))) {
                read_yaml_lockfile(&text, &mut locked);
            }
            for text in ["package-lock.json", "bun.lock"].into_iter().filter_map(|name| read(package.dir.join(name))) {
                read_json_lockfile(&text, &mut locked);
            }
        }
        locked
    }
}

fn from_manifest(manifest: &Manifest) -> InstalledPackage {
    InstalledPackage {
        binaries: manifest.binaries().into_iter().map(str::to_owned).collect(),
        ..from_record(&manifest.value)
    }
}

/// Manifests and the JSON lockfiles use the same keys.
fn from_record(record: &Value) -> InstalledPackage {
    let keys = |path: &str| {
        record.select(path).into_iter().flat_map(Value::entries).map(|(key, _)| key.to_owned()).collect::<Vec<_>>()
    };
    let mut optional_peers = keys("peerDependenciesMeta");
    optional_peers.extend(record.texts("optionalPeers").into_iter().map(str::to_owned));
    InstalledPackage {
        binaries: keys("bin"),
        has_unnamed_binaries: false,
        peers: keys("peerDependencies"),
        optional_peers,
    }
}

fn read_json_lockfile(text: &str, locked: &mut FxHashMap<String, InstalledPackage>) {
    let lockfile = parse_jsonc(text).map(from_json).unwrap_or_default();
    for (place, record) in lockfile.get("packages").map(Value::entries).unwrap_or_default() {
        let name = place.rsplit("node_modules/").next().unwrap_or(place);
        locked.entry(name.to_owned()).or_insert_with(|| from_record(record));
    }
}

/// pnpm and Yarn 2+ write their lockfiles in one fixed layout, so going by indentation is exact, and many times
/// faster than a YAML parser on files of several megabytes. Yarn 1 records neither peers nor commands.
fn read_yaml_lockfile(text: &str, locked: &mut FxHashMap<String, InstalledPackage>) {
    let (records, margin) = match text.rsplit_once("\npackages:") {
        Some((_, records)) => (records.split("\nsnapshots:").next().unwrap_or(records), 2),
        None if text.contains("\n__metadata:") => (text, 0),
        None => return,
    };
    let (mut name, mut field) = ("", "");
    for line in records.lines() {
        let content = line.trim_start();
        let key = content.trim_start_matches(['\'', '"', '/']).split(['\'', '"', ':']).next().unwrap_or_default();
        match (line.len() - content.len()).checked_sub(margin) {
            Some(0) if !key.is_empty() => {
                name = key.match_indices('@').find(|(at, _)| *at > 0).map_or(key, |(at, _)| &key[..at]);
                locked.entry(name.to_owned()).or_default();
            }
            Some(2) => field = key,
            Some(4) => {}
            _ => continue,
        }
        let Some(record) = locked.get_mut(name) else { continue };
        match (field, line.len() - content.len() - margin) {
            ("hasBin", 2) => record.has_unnamed_binaries = true,
            ("bin", 4) => record.binaries.push(key.to_owned()),
            ("peerDependencies", 4) => record.peers.push(key.to_owned()),
            ("peerDependenciesMeta", 4) => record.optional_peers.push(key.to_owned()),
            _ => {}
        }
    }
}
