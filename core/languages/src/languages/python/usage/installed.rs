//! Which modules a user of the project can import, and by what names.

use fallow_host::SlashPath;
use fallow_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::Term;
use crate::language::{Layout, is_among};
use crate::languages::python::is_test;
use crate::sources::{Family, Source};

/// Where examples are taken to be. No real folder has this name.
pub const GUEST_FOLDER: &str = "\0";
/// Folders whose code is not installed.
const ASIDE: &str = "benchmark benchmarks bin ci demo demos doc docs docs_src example examples sample samples script \
    scripts testing tools tutorial tutorials";
/// Folders in a package that are not for its users. `test`, `testing` and `tools` often are.
const ASIDE_IN_PACKAGE: &str = "docs examples scripts tests";
const TOOL_FILES: &str = "setup.py conftest.py noxfile.py tasks.py fabfile.py manage.py versioneer.py hatch_build.py";

#[derive(Default)]
pub struct Installed {
    /// By the first name of an import, the folders that hold it.
    roots: FxHashMap<Name, Vec<SlashPath>>,
    /// The dotted name of each module and package.
    names: FxHashMap<SlashPath, Name>,
    /// The modules that are packaged, unlike a loose file that only happens to have an imported name.
    packaged: FxHashSet<SlashPath>,
    /// The modules that are meant for users, the shallowest first.
    pub public: Vec<SlashPath>,
}

impl Installed {
    pub fn new(family: &Family) -> Self {
        let (mut installed, roots) = (Self::default(), Roots::new(family));
        let layout = (family.language.layout)(family);
        let placed = Vec::from_iter(family.files.iter().filter_map(|file| Some((file, roots.of(&file.path)?))));
        let has_packages = placed.iter().any(|(_, (_, is_in_package))| *is_in_package);
        for (file, (root, is_in_package)) in placed {
            let module = layout.module_of(file);
            let Some(below) = module.below(&root).filter(|it| !it.is_empty()) else { continue };
            let stands_alone =
                !has_packages && (roots.has_manifest(&root) || (!below.contains('/') && !file.facts.has_main));
            let is_packaged = is_in_package || root.file_name() == "src" || stands_alone;
            let known = installed.roots.entry(below.split('/').next().unwrap_or(below).into()).or_default();
            known.extend((!known.contains(&root)).then(|| root.clone()));
            for end in below.match_indices('/').map(|(at, _)| at).chain([below.len()]) {
                installed
                    .names
                    .entry(root.join(&below[..end]))
                    .or_insert_with(|| below[..end].replace('/', ".").into());
            }
            let is_public =
                |name: &str| is_identifier(name) && !name.starts_with('_') && !is_among(name, ASIDE_IN_PACKAGE);
            if is_packaged && below.split('/').all(is_public) && !is_test(&SlashPath::new(file.path.file_name())) {
                installed.public.push(module.clone());
            }
            installed.packaged.extend(is_packaged.then_some(module));
        }
        installed.public.sort_by_cached_key(|it| (installed.names[it].matches('.').count(), it.clone()));
        installed.public.dedup();
        installed
    }

    pub fn name_of<'a>(&'a self, module: &'a SlashPath) -> &'a str {
        self.names.get(module).map_or(module.file_name(), Name::as_str)
    }

    pub fn is_packaged(&self, module: &SlashPath) -> bool {
        self.packaged.contains(module)
    }
}

fn is_identifier(name: &str) -> bool {
    !name.starts_with(char::is_numeric) && name.chars().all(|it| it.is_alphanumeric() || it == '_')
}

/// Finds the folder that a file's dotted name starts from.
struct Roots<'f> {
    family: &'f Family,
    manifests: FxHashSet<SlashPath>,
    /// What the project's own imports start with, as paths.
    imported: FxHashSet<String>,
}

impl<'f> Roots<'f> {
    fn new(family: &'f Family) -> Self {
        let setups = family.files.iter().map(|it| &it.path).filter(|it| it.file_name() == "setup.py");
        let manifests = family.manifests.iter().map(|(path, _)| path).chain(setups).map(SlashPath::dir).collect();
        let terms = family.files.iter().flat_map(|it| &it.facts.terms);
        let specifiers: FxHashSet<&Name> =
            terms.filter_map(|it| if let Term::Module(name) = it { Some(name) } else { None }).collect();
        let starts =
            specifiers.iter().flat_map(|it| it.match_indices('.').map(|(at, _)| &it[..at]).chain([it.as_str()]));
        Self { family, manifests, imported: starts.map(|it| it.replace('.', "/")).collect() }
    }

    fn has_manifest(&self, dir: &SlashPath) -> bool {
        self.manifests.contains(dir)
    }

    /// Also whether the file is in a package with an `__init__.py`.
    fn of(&self, path: &SlashPath) -> Option<(SlashPath, bool)> {
        let folders = |path: &SlashPath| Vec::from_iter(path.ancestors().map(SlashPath::new));
        let is_package = |dir: &SlashPath| {
            let is_only_marked = dir.is_empty() || (dir.file_name() == "src" && !self.imported.contains("src"));
            !is_only_marked && self.family.file(&dir.join("__init__.py")).is_some()
        };
        let top = folders(path).into_iter().rfind(is_package);
        let head = top.as_ref().map_or(path.clone(), |top| top.join("_"));
        let is_aside = |name: &str| name.starts_with('.') || is_among(name, ASIDE) || is_among(name, TOOL_FILES);
        if is_test(&head) || head.split('/').any(is_aside) {
            return None;
        }
        let is_root = |dir: &SlashPath| dir.file_name() == "src" || self.has_manifest(dir);
        let root =
            folders(top.as_ref().unwrap_or(path)).into_iter().find(is_root).unwrap_or_else(|| SlashPath::new(""));
        let Some(top) = top else { return Some((root, false)) };
        // The folders between may be a namespace, as in `google/cloud/storage`, or only a place to keep it.
        let is_namespaced = top.below(&root).is_some_and(|it| self.imported.contains(it));
        Some((if is_namespaced { root } else { top.dir() }, true))
    }
}

/// The project's layout, in which examples import only what is installed.
pub struct WithGuests<'f> {
    pub own: Box<dyn Layout + 'f>,
    pub installed: &'f Installed,
}

impl Layout for WithGuests<'_> {
    fn module_of(&self, file: &Source) -> SlashPath {
        self.own.module_of(file)
    }

    fn locate(&self, from: &SlashPath, specifier: &str) -> Option<SlashPath> {
        if !from.starts_with(GUEST_FOLDER) {
            return self.own.locate(from, specifier);
        }
        let roots = self.installed.roots.get(specifier.split('.').next()?)?;
        let modules = roots.iter().filter_map(|root| self.own.submodule(root, &specifier.replace('.', "/")));
        modules.min_by_key(|it| !self.installed.is_packaged(it))
    }

    fn entry(&self, file: &Source) -> Option<String> {
        self.own.entry(file)
    }

    fn submodule(&self, module: &SlashPath, name: &str) -> Option<SlashPath> {
        self.own.submodule(module, name)
    }
}
