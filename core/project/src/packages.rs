//! The project's packages: the root, its workspaces, and any other folder with a package.json.

use std::ops::Index;

use fallow_host::parallel::prelude::*;
use fallow_host::{SlashPath, describe_io_error};
use fallow_syntax::Value;
use oxc_index::IndexVec;
use rustc_hash::FxHashMap;

use crate::data::read_value;
use crate::{Diagnostic, DiagnosticKind, Folder, Globs, Manifest, PackageSettings, Project, Visibility, is_test_path};

oxc_index::define_index_type! { pub struct PackageId = u32; }

#[derive(Debug)]
pub struct Package {
    pub id: PackageId,
    pub dir: SlashPath,
    pub name: Option<String>,
    pub manifest: Manifest,
    /// The package whose folder holds this one.
    pub parent: Option<PackageId>,
    pub is_workspace: bool,
    /// False for a root without a package.json, and for one that is broken: what it declares is then unknown.
    pub has_manifest: bool,
    pub is_broken: bool,
    /// It lies among fixtures or deep in a test folder, so it is input for tests rather than code to report on.
    pub is_fixture: bool,
    pub settings: PackageSettings,
}

impl Package {
    pub fn manifest_path(&self) -> SlashPath {
        self.dir.join("package.json")
    }

    /// Whether others can install it, so that its API has users we cannot see.
    pub fn is_published(&self) -> bool {
        self.settings.is_public || (self.name.is_some() && !self.manifest.is_private())
    }
}

#[derive(Debug, Default)]
pub struct Packages {
    /// Sorted by folder, so the root is first and parents come before their children.
    all: IndexVec<PackageId, Package>,
    by_dir: FxHashMap<SlashPath, PackageId>,
    by_name: FxHashMap<String, PackageId>,
    /// The manifests between the root and the top of its repository, when one workspace is analyzed alone.
    above_root: Vec<Manifest>,
}

impl Packages {
    pub const ROOT: PackageId = PackageId::from_raw_unchecked(0);

    pub(crate) fn load(project: &Project) -> (Self, Vec<Diagnostic>) {
        let manifests = project
            .listing
            .files()
            .iter()
            .filter(|file| file.path.file_name() == "package.json" && file.visibility == Visibility::Own);
        let mut dirs: Vec<SlashPath> = manifests.map(|file| file.path.dir()).chain([SlashPath::default()]).collect();
        dirs.sort_unstable();
        dirs.dedup();
        let read = |dir: &SlashPath| {
            let path = dir.join("package.json");
            let text = project.listing.has_file(&path).then(|| project.read_text(&path))?;
            Some(text.map_err(|cause| describe_io_error(&cause).to_owned()).and_then(|text| Manifest::parse(&text)))
        };
        let manifests: Vec<_> = dirs.par_iter().map(read).collect();

        let (mut packages, mut gaps) = (Self::default(), Vec::new());
        for (dir, manifest) in dirs.into_iter().zip(manifests) {
            if let Some(Err(cause)) = &manifest {
                let path = dir.join("package.json");
                let message = format!("Its entry points and dependencies are unknown: {cause}. Correct the file.");
                let report = if is_fixture_package(&dir) { Diagnostic::remark } else { Diagnostic::gap };
                gaps.push(report(path, DiagnosticKind::InvalidManifest, message));
            }
            packages.add(dir, manifest);
        }
        packages.mark_workspaces(project, &mut gaps);
        for id in packages.all.indices() {
            let workspace = packages.lineage(id).find(|package| package.is_workspace);
            packages.all[id].settings = project.config.settings_for(&packages[id], workspace);
        }
        packages.above_root = manifests_above(project);
        (packages, gaps)
    }

    fn add(&mut self, dir: SlashPath, manifest: Option<Result<Manifest, String>>) {
        let (has_manifest, is_broken) = (matches!(manifest, Some(Ok(_))), matches!(manifest, Some(Err(_))));
        let manifest = manifest.and_then(Result::ok).unwrap_or_default();
        let parent = dir.ancestors().find_map(|above| self.by_dir.get(above).copied());
        let name = manifest.text("name").map(str::to_owned);
        let (id, is_fixture) = (self.all.next_idx(), is_fixture_package(&dir));
        self.by_dir.insert(dir.clone(), id);
        self.all.push(Package {
            id,
            dir,
            name,
            manifest,
            parent,
            is_workspace: false,
            has_manifest,
            is_broken,
            is_fixture,
            settings: PackageSettings::default(),
        });
    }

    /// Any package may declare workspaces, since the analyzed folder can hold several repositories' worth.
    fn mark_workspaces(&mut self, project: &Project, gaps: &mut Vec<Diagnostic>) {
        let declared: Vec<(SlashPath, Globs)> = (self.all.iter())
            .map(|package| (package.dir.clone(), workspace_patterns(project, package, gaps)))
            .filter(|(_, patterns)| !patterns.is_empty())
            .map(|(dir, patterns)| (dir, Globs::new(patterns.iter().map(|pattern| pattern.trim_end_matches('/')))))
            .collect();
        for package in self.all.iter_mut().skip(1) {
            let dir = &package.dir;
            package.is_workspace = declared
                .iter()
                .any(|(top, globs)| dir.below(top).is_some_and(|rest| !rest.is_empty() && globs.matches(rest)));
        }
        for package in self.all.iter().filter(|package| package.is_workspace).chain(self.all.first()) {
            if let Some(name) = &package.name {
                self.by_name.entry(name.clone()).or_insert(package.id);
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Package> {
        self.all.iter()
    }

    pub fn workspaces(&self) -> impl Iterator<Item = &Package> {
        self.all.iter().filter(|package| package.is_workspace)
    }

    pub fn at(&self, dir: &str) -> Option<&Package> {
        self.by_dir.get(dir).map(|&id| &self.all[id])
    }

    /// The nearest package at or above `path`.
    pub fn owner(&self, path: &SlashPath) -> &Package {
        self.at(path).or_else(|| path.ancestors().find_map(|dir| self.at(dir))).unwrap_or(&self.all[Self::ROOT])
    }

    /// A package and those around it, whose `node_modules` it also sees.
    pub fn lineage(&self, id: PackageId) -> impl Iterator<Item = &Package> {
        std::iter::successors(Some(&self.all[id]), |package| package.parent.map(|parent| &self.all[parent]))
    }

    /// The package of this project that `name` means to code in `from`.
    pub fn local(&self, from: PackageId, name: &str) -> Option<&Package> {
        for package in self.lineage(from) {
            match package.manifest.declarations(name).first() {
                Some(dependency) => {
                    return match dependency.local_path() {
                        Some(path) => self.at(&package.dir.join(path)),
                        None if dependency.range.starts_with("npm:") => None,
                        None => self.by_name.get(dependency.real_name()).map(|&id| &self.all[id]),
                    };
                }
                None if package.name.as_deref() == Some(name) => return Some(package),
                None => {}
            }
        }
        self.by_name.get(name).map(|&id| &self.all[id])
    }

    pub fn is_declared_above_root(&self, name: &str) -> bool {
        self.above_root.iter().any(|manifest| !manifest.declarations(name).is_empty())
    }

    pub fn is_depended_on(&self, package: &Package) -> bool {
        package
            .name
            .as_ref()
            .is_some_and(|name| self.all.iter().any(|other| !other.manifest.declarations(name).is_empty()))
    }

    /// The custom that governs a file. A workspace inside `examples/` is a project of its own.
    pub fn folder_custom(&self, path: &SlashPath) -> Option<Folder> {
        let owner = self.owner(path);
        if owner.is_fixture {
            return Some(Folder::Fixtures);
        }
        Folder::of(path)?;
        let workspace = self.lineage(owner.id).find(|package| package.is_workspace);
        Folder::of(workspace.and_then(|workspace| path.below(&workspace.dir.dir())).unwrap_or(path))
    }
}

impl Index<PackageId> for Packages {
    type Output = Package;

    fn index(&self, id: PackageId) -> &Package {
        &self.all[id]
    }
}

/// `e2e/package.json` is a package of tests; `e2e/basic/package.json` is something that they run.
fn is_fixture_package(dir: &SlashPath) -> bool {
    Folder::of(&dir.join("package.json")) == Some(Folder::Fixtures)
        || is_test_path(dir)
        || dir.file_name() == "__tests__"
}

fn manifests_above(project: &Project) -> Vec<Manifest> {
    let Some(top) = &project.repository else { return Vec::new() };
    let dirs = project.root.ancestors().map(SlashPath::new).filter(|dir| dir.below(top).is_some());
    dirs.filter_map(|dir| Manifest::parse(&project.read_text(&dir.join("package.json")).ok()?).ok()).collect()
}

/// npm, yarn and bun list workspaces in package.json; pnpm and Lerna have files of their own.
fn workspace_patterns(project: &Project, package: &Package, gaps: &mut Vec<Diagnostic>) -> Vec<String> {
    let texts = |value: &Value, path: &str| value.texts(path).into_iter().map(str::to_owned).collect::<Vec<_>>();
    let mut patterns =
        [texts(&package.manifest.value, "workspaces"), texts(&package.manifest.value, "workspaces.packages")].concat();
    for path in ["pnpm-workspace.yaml", "lerna.json"].map(|name| package.dir.join(name)) {
        match project.listing.has_file(&path).then(|| read_value(project, &path)) {
            Some(Ok(value)) => patterns.extend(texts(&value, "packages")),
            Some(Err(cause)) => {
                let message = format!("The workspaces it lists are unknown: {cause}. Correct the file.");
                gaps.push(Diagnostic::gap(path, DiagnosticKind::InvalidManifest, message));
            }
            None => {}
        }
    }
    if package.id == Packages::ROOT {
        let configured = &project.config.workspaces;
        patterns.extend(configured.patterns.iter().chain(&configured.packages).cloned());
    }
    // Package managers apply exclusions last, wherever they stand.
    patterns.sort_by_key(|pattern| pattern.starts_with('!'));
    patterns
}
