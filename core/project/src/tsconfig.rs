//! tsconfig.json and jsconfig.json: inheritance, and which config a file answers to.

use std::sync::{Arc, Mutex};

use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_syntax::{Value, package_name};
use rustc_hash::FxHashMap;

use crate::data::read_value;
use crate::glob::{self, Glob};
use crate::{Diagnostic, DiagnosticKind, Folder, Project, Visibility};

/// How many files one config may inherit from, which also ends cycles.
const MAX_BASES: usize = 32;

/// A config with all it extends applied. Its paths are relative to the project's root.
#[derive(Debug, Default)]
pub struct Tsconfig {
    pub path: SlashPath,
    pub base_url: Option<SlashPath>,
    /// Each pattern with its targets, in which `*` is still to be filled in.
    pub paths: Vec<(String, Vec<SlashPath>)>,
    pub root_dirs: Vec<SlashPath>,
    pub root_dir: Option<SlashPath>,
    pub out_dirs: Vec<SlashPath>,
    pub module_suffixes: Vec<String>,
    /// `None` when every visible `@types` package is loaded.
    pub types: Option<Vec<String>>,
    /// The package whose runtime JSX compiles to, if the config says.
    pub jsx_runtime: Option<String>,
    /// An import stays in the output even if only types are read from it.
    pub keeps_imports: bool,
    /// The names that JSX reads when it compiles to plain calls.
    pub jsx_factories: Vec<String>,
    pub forbids_unused_locals: bool,
    pub emits_declarations: bool,
    /// Packages that it extends or has the compiler load.
    pub packages: Vec<String>,
    references: Vec<SlashPath>,
    include: Vec<(SlashPath, Glob)>,
    exclude: Vec<(SlashPath, Glob)>,
}

#[derive(Debug, Default)]
pub struct Tsconfigs {
    all: Vec<Tsconfig>,
    /// The configs that may claim a file below a folder, most specific first.
    by_dir: FxHashMap<SlashPath, Vec<usize>>,
}

/// Reads each file once, however many configs extend it.
struct Loader<'a> {
    project: &'a Project,
    files: Mutex<FxHashMap<SlashPath, Result<Arc<Value>, String>>>,
}

/// A config and its bases, strongest first, each with the folder that its paths start from.
struct Layers(Vec<(SlashPath, Arc<Value>)>);

impl Tsconfigs {
    pub fn load(project: &Project) -> (Self, Vec<Diagnostic>) {
        let is_tsconfig =
            |name: &str| name.ends_with(".json") && (name.starts_with("tsconfig") || name.starts_with("jsconfig"));
        let files = project
            .listing
            .files()
            .iter()
            .filter(|file| file.visibility != Visibility::Background && is_tsconfig(file.path.file_name()));
        let paths: Vec<&SlashPath> = files.map(|file| &file.path).collect();
        let loader = Loader { project, files: Mutex::default() };
        let all: Vec<Tsconfig> = paths.par_iter().map(|path| loader.load(path)).collect();

        let position: FxHashMap<&SlashPath, usize> = paths.iter().copied().zip(0..).collect();
        let mut by_dir: FxHashMap<SlashPath, Vec<usize>> = FxHashMap::default();
        let (main, extra): (Vec<usize>, Vec<usize>) = (0..all.len()).partition(|&at| all[at].is_main());
        for at in main {
            let candidates = by_dir.entry(all[at].path.dir()).or_default();
            candidates.extend(all[at].references.iter().filter_map(|path| position.get(path)).chain([&at]));
        }
        for at in extra {
            by_dir.entry(all[at].path.dir()).or_default().push(at);
        }
        (Self { all, by_dir }, loader.gaps())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Tsconfig> {
        self.all.iter()
    }

    pub(crate) fn in_dir(&self, dir: &str) -> impl Iterator<Item = &Tsconfig> {
        self.by_dir.get(dir).into_iter().flatten().map(|&at| &self.all[at])
    }

    /// The nearest config that includes `file`. Bundlers are less strict, so failing that, the nearest one above it.
    pub fn owner(&self, file: &SlashPath) -> Option<&Tsconfig> {
        let candidates = || file.ancestors().flat_map(|dir| self.in_dir(dir));
        let above = |config: &&Tsconfig| file.below(&config.path.dir()).is_some();
        (candidates().find(|config| config.includes(file)))
            .or_else(|| candidates().filter(above).find(|config| !config.paths.is_empty() || config.base_url.is_some()))
            .or_else(|| candidates().find(above))
    }
}

impl Tsconfig {
    fn is_main(&self) -> bool {
        matches!(self.path.file_name(), "tsconfig.json" | "jsconfig.json")
    }

    pub fn includes(&self, file: &SlashPath) -> bool {
        let hit = |(dir, glob): &(SlashPath, Glob)| file.below(dir).is_some_and(|rest| glob.matches(rest));
        self.include.iter().any(hit) && !self.exclude.iter().any(hit)
    }

    /// The folders that `include` names.
    pub(crate) fn included_dirs(&self) -> impl Iterator<Item = &SlashPath> {
        self.include.iter().map(|(dir, _)| dir)
    }
}

impl Loader<'_> {
    fn read(&self, path: &SlashPath) -> Option<Arc<Value>> {
        let known = self.files.lock().ok()?.get(path).cloned();
        let value = known.unwrap_or_else(|| read_value(self.project, path).map(Arc::new));
        self.files.lock().ok()?.insert(path.clone(), value.clone());
        value.ok()
    }

    fn gaps(self) -> Vec<Diagnostic> {
        let files = self.files.into_inner().unwrap_or_default().into_iter();
        let broken = files.filter_map(|(path, value)| Some((path, value.err()?)));
        broken
            .filter(|(path, _)| self.project.listing.has_file(path))
            .map(|(path, cause)| {
                let message = format!("Its path aliases and other options are unknown: {cause}. Correct the file.");
                let is_fixture = self.project.packages.folder_custom(&path) == Some(Folder::Fixtures);
                (if is_fixture { Diagnostic::remark } else { Diagnostic::gap })(
                    path,
                    DiagnosticKind::InvalidToolConfig,
                    message,
                )
            })
            .collect()
    }

    fn load(&self, path: &SlashPath) -> Tsconfig {
        let (mut layers, mut packages, mut pending) = (Vec::new(), Vec::new(), vec![path.clone()]);
        while let Some(file) = pending.pop().filter(|_| layers.len() < MAX_BASES) {
            let Some(value) = self.read(&file) else { continue };
            for base in value.texts("extends") {
                if !base.starts_with('.') && file == *path {
                    packages.push(package_name(base).to_owned());
                }
                pending.extend(self.find_base(&file, base));
            }
            layers.push((file.dir(), value));
        }
        Layers(layers).apply(path, packages)
    }

    fn find_base(&self, from: &SlashPath, written: &str) -> Option<SlashPath> {
        let (project, name) = (self.project, package_name(written));
        let places: Vec<SlashPath> = if written.starts_with('.') {
            vec![from.dir().join(written)]
        } else if let Some(package) = project.packages.local(project.packages.owner(from).id, name) {
            let subpath = format!(".{}", &written[name.len()..]);
            let exported = package.manifest.value.get("exports").map(|map| crate::resolve::map_targets(map, &subpath));
            exported.unwrap_or_default().iter().chain([&subpath]).map(|target| package.dir.join(target)).collect()
        } else {
            from.ancestors().map(|dir| SlashPath::new(dir).join("node_modules").join(written)).collect()
        };
        let mut spellings = places
            .iter()
            .flat_map(|place| [format!("{place}.json"), place.to_string(), format!("{place}/tsconfig.json")]);
        spellings.find_map(|path| {
            let path = SlashPath::new(&path);
            let exists = project.listing.has_file(&path)
                || (project.listing.was_skipped(&path) && path.ends_with(".json") && self.read(&path).is_some());
            exists.then_some(path)
        })
    }
}

impl Layers {
    fn apply(&self, path: &SlashPath, mut packages: Vec<String>) -> Tsconfig {
        let dir = path.dir();
        let option = |name: &str| self.find(&format!("compilerOptions.{name}"));
        let texts = |name: &str| {
            option(name).map(|(_, value)| value.texts("").into_iter().map(str::to_owned).collect::<Vec<_>>())
        };
        let is_on = |name: &str| option(name).is_some_and(|(_, value)| *value == Value::Bool(true));
        let place = |base: &SlashPath, text: &str| match text.strip_prefix("${configDir}") {
            Some(rest) => dir.join(rest.trim_start_matches('/')),
            None => base.join(text),
        };
        let places = |found: Option<(&SlashPath, &Value)>| -> Vec<SlashPath> {
            found.iter().flat_map(|(base, value)| value.texts("").into_iter().map(|text| place(base, text))).collect()
        };

        let base_url = places(option("baseUrl")).pop();
        let paths = option("paths")
            .iter()
            .flat_map(|(base, value)| {
                let base = base_url.as_ref().unwrap_or(base);
                value
                    .entries()
                    .into_iter()
                    .map(|(pattern, targets)| (pattern.to_owned(), places(Some((base, targets)))))
            })
            .collect();
        let mut include = [places(self.find("include")), places(self.find("files"))].concat();
        if self.find("include").or(self.find("files")).is_none() {
            include.push(dir.clone());
        }
        let own = self.0.first().map(|(_, value)| value);
        let references = own.iter().flat_map(|value| value.texts("references.path")).map(|text| dir.join(text));
        let uses_react_runtime =
            texts("jsx").is_some_and(|mode| mode.iter().any(|mode| mode.to_lowercase().starts_with("react-jsx")));
        let jsx_source = texts("jsxImportSource").and_then(|mut names| names.pop());

        packages.extend(
            option("plugins")
                .iter()
                .flat_map(|(_, plugins)| [plugins.texts("name"), plugins.texts("transform")])
                .flatten()
                .map(|name| package_name(name).to_owned()),
        );
        packages.extend(is_on("importHelpers").then(|| "tslib".to_owned()));
        packages.extend(
            own.iter().flat_map(|value| value.texts("ts-node.require")).map(|name| package_name(name).to_owned()),
        );
        Tsconfig {
            path: path.clone(),
            paths,
            root_dirs: places(option("rootDirs")),
            root_dir: places(option("rootDir")).pop(),
            out_dirs: [places(option("outDir")), places(option("declarationDir"))].concat(),
            module_suffixes: texts("moduleSuffixes").unwrap_or_default(),
            types: texts("types"),
            jsx_runtime: jsx_source.or(uses_react_runtime.then(|| "react".to_owned())),
            keeps_imports: is_on("verbatimModuleSyntax") || is_on("preserveValueImports"),
            jsx_factories: ["jsxFactory", "jsxFragmentFactory", "reactNamespace"]
                .into_iter()
                .filter_map(texts)
                .flatten()
                .collect(),
            forbids_unused_locals: is_on("noUnusedLocals"),
            emits_declarations: is_on("declaration") || is_on("composite"),
            packages,
            references: references
                .map(|path| if path.ends_with(".json") { path } else { path.join("tsconfig.json") })
                .collect(),
            include: include.iter().map(file_spec).collect(),
            exclude: places(self.find("exclude")).iter().map(file_spec).collect(),
            base_url,
        }
    }

    fn find(&self, path: &str) -> Option<(&SlashPath, &Value)> {
        self.0.iter().find_map(|(dir, value)| Some((dir, value.select(path).pop()?)))
    }
}

/// An `include` or `exclude` item whose last part has no extension and no wildcard is a folder.
fn file_spec(spec: &SlashPath) -> (SlashPath, Glob) {
    let is_folder = spec.extension().is_empty() && !spec.file_name().contains(['*', '?']);
    let pattern = if is_folder { spec.join("**") } else { spec.clone() };
    let (dir, rest) = glob::anchor(&SlashPath::default(), &pattern);
    (dir, Glob::new(rest))
}
