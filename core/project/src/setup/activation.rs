//! Where each plugin applies, and with which config.

use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Pending, Reference, depends_on};
use crate::glob::{Glob, expand_braces, has_wildcards};
use crate::plugins::{Detection, Plugin, with_extensions};
use crate::shell::Invocation;
use crate::{Package, PackageId, Project, Visibility};

/// Where tools look for a config by its name.
const CUSTOMARY_CONFIGS: &[&str] = &[
    ".NAMErc{,.json,.jsonc,.json5,.yaml,.yml,.toml,.<js>}",
    "NAME.config.{json,<js>}",
    ".config/NAME{,rc}{,.json,.yaml,.yml,.<js>}",
];

/// One plugin at work in one folder.
pub(super) struct Instance<'a> {
    pub plugin: &'a Plugin,
    pub dir: SlashPath,
    pub config: Config,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Config {
    Defaults,
    File(SlashPath),
    /// A file that the tool reads but that says nothing about whether the tool is used.
    SharedFile(SlashPath),
    ManifestKey(String),
}

impl Config {
    pub fn file(&self) -> Option<&SlashPath> {
        if let Self::File(path) | Self::SharedFile(path) = self { Some(path) } else { None }
    }
}

struct ConfigPattern {
    plugin: usize,
    glob: Glob,
    /// How many path segments it spans; the plugin's folder is what is left above them.
    segments: usize,
    is_shared: bool,
}

/// There are hundreds of plugins, so files and packages look theirs up rather than trying each.
#[derive(Default)]
struct Index<'a> {
    configs_by_stem: FxHashMap<String, Vec<ConfigPattern>>,
    other_configs: Vec<ConfigPattern>,
    /// By the name of a dependency, of a command or of a key of package.json.
    by_name: FxHashMap<&'a str, Vec<usize>>,
    /// The plugins that no single name gives away.
    always_asked: Vec<usize>,
}

pub(super) fn find<'a>(project: &Project, plugins: &[&'a Plugin], pending: &[Pending]) -> Vec<Instance<'a>> {
    let index = Index::new(plugins);
    let mut calls: FxHashMap<PackageId, Vec<&Invocation>> = FxHashMap::default();
    for pending in pending {
        if let Reference::Run { call, package, .. } = &pending.reference {
            calls.entry(*package).or_default().push(call);
        }
    }
    let calls_of = |package: &Package| calls.get(&package.id).map_or(&[][..], Vec::as_slice);
    let is_wanted_by = |plugin: &Plugin, package: &Package| {
        plugin.enablers.iter().any(|name| package.manifest.matching(name).next().is_some())
            || calls_of(package).iter().any(|call| plugin.binaries.contains_key(&call.program))
            || plugin.detection.iter().any(|detection| detects(project, package, calls_of(package), detection))
    };

    let files = project.listing.files().par_iter().filter(|file| file.visibility != Visibility::Excluded);
    let mut instances: Vec<Instance> = files
        .flat_map_iter(|file| index.configs(&file.path).map(move |pattern| (&file.path, pattern)))
        .filter_map(|(path, pattern)| {
            let (plugin, dir) = (plugins[pattern.plugin], SlashPath::new(path.ancestors().nth(pattern.segments - 1)?));
            let package = project.packages.owner(&dir);
            let needs_reason =
                pattern.is_shared || plugin.is_external && !(plugin.enablers.is_empty() && plugin.detection.is_none());
            let has_reason = || {
                is_wanted_by(plugin, package)
                    || plugin.enablers.iter().any(|name| depends_on(&project.packages, package.id, name))
            };
            let config = if pattern.is_shared { Config::SharedFile(path.clone()) } else { Config::File(path.clone()) };
            (!needs_reason || has_reason()).then_some(Instance { plugin, dir, config })
        })
        .collect();

    let configured: FxHashSet<(&str, SlashPath)> =
        instances.iter().map(|instance| (instance.plugin.name.as_str(), instance.dir.clone())).collect();
    let packages: Vec<&Package> = project.packages.iter().collect();
    instances.par_extend(packages.par_iter().flat_map_iter(|package| {
        index.candidates(package, calls_of(package)).into_iter().filter_map(|at| {
            let plugin = plugins[at];
            let config = match manifest_keys(plugin).find(|key| !package.manifest.value.select(key).is_empty()) {
                Some(key) => Config::ManifestKey(key.clone()),
                None if is_wanted_by(plugin, package)
                    && !configured.contains(&(plugin.name.as_str(), package.dir.clone())) =>
                {
                    Config::Defaults
                }
                None => return None,
            };
            Some(Instance { plugin, dir: package.dir.clone(), config })
        })
    }));
    instances
}

/// The configs that commands name, as in `vite build --config app.config.ts`, or whose folder they name.
pub(super) fn named_by_flags<'a>(project: &Project, plugins: &[&'a Plugin], pending: &[Pending]) -> Vec<Instance<'a>> {
    let mut instances = Vec::new();
    for pending in pending {
        let Reference::Run { call, .. } = &pending.reference else { continue };
        for pair in call.arguments.windows(2).filter(|pair| pair[0].starts_with('-')) {
            let path = call.cwd.join(&pair[1]);
            if !project.listing.has_file(&path) && !project.listing.has_dir(&path) {
                continue;
            }
            let takes_config = |plugin: &&&Plugin| {
                plugin.config_flags.contains(&pair[0]) && plugin.binaries.contains_key(&call.program)
            };
            for &plugin in plugins.iter().filter(takes_config) {
                let names = plugin.config_patterns.iter().map(|pattern| with_extensions(last_segment(pattern)));
                for file in names.chain([String::new()]).flat_map(|name| project.listing.glob(&path, &name)) {
                    // Tools differ on whether paths in such a config start from its folder or the working one.
                    let dirs = [file.dir(), call.cwd.clone()];
                    instances.extend(dirs.map(|dir| Instance { plugin, dir, config: Config::File(file.clone()) }));
                }
            }
        }
    }
    instances
}

fn manifest_keys(plugin: &Plugin) -> impl Iterator<Item = &String> {
    plugin.manifest_keys.iter().chain(&plugin.config_names)
}

fn detects(project: &Project, package: &Package, calls: &[&Invocation], detection: &Detection) -> bool {
    let holds = |condition| detects(project, package, calls, condition);
    match detection {
        Detection::Dependency { package: name } => package.manifest.matching(name).next().is_some(),
        Detection::FileExists { pattern } => !project.listing.glob(&package.dir, &with_extensions(pattern)).is_empty(),
        Detection::Script { program, argument } => {
            calls.iter().any(|call| call.program == *program && call.arguments.contains(argument))
        }
        Detection::All { conditions } => conditions.iter().all(holds),
        Detection::Any { conditions } => conditions.iter().any(holds),
    }
}

fn last_segment(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A name up to its first dot, not counting one in front.
fn stem(name: &str) -> &str {
    name.trim_start_matches('.').split('.').next().unwrap_or(name)
}

/// The stems of the files that a pattern matches, unless they can be anything.
fn stems_of(pattern: &str) -> Option<Vec<String>> {
    let name = last_segment(pattern);
    // Most patterns have braces only around their extensions, which are not worth multiplying out.
    let head = stem(name);
    let is_whole = head.matches('{').count() == head.matches('}').count();
    let mut stems: Vec<String> =
        expand_braces(if is_whole { head } else { name }).iter().map(|name| stem(name).to_owned()).collect();
    stems.sort_unstable();
    stems.dedup();
    stems.iter().all(|stem| !has_wildcards(stem) && !stem.contains(['}', '<'])).then_some(stems)
}

impl<'a> Index<'a> {
    fn new(plugins: &[&'a Plugin]) -> Self {
        let mut index = Self::default();
        for (at, &plugin) in plugins.iter().enumerate() {
            for name in &plugin.config_names {
                CUSTOMARY_CONFIGS.iter().for_each(|form| index.add_config(at, &form.replace("NAME", name), false));
            }
            plugin.config_patterns.iter().for_each(|pattern| index.add_config(at, pattern, false));
            plugin.shared_config_patterns.iter().for_each(|pattern| index.add_config(at, pattern, true));
            let names = plugin.enablers.iter().chain(plugin.binaries.keys()).map(String::as_str);
            for name in names.chain(manifest_keys(plugin).map(|key| stem(key))) {
                index.by_name.entry(name).or_default().push(at);
            }
            if plugin.detection.is_some() || plugin.enablers.iter().any(|name| name.ends_with(['/', '*'])) {
                index.always_asked.push(at);
            }
        }
        index
    }

    fn add_config(&mut self, plugin: usize, written: &str, is_shared: bool) {
        let written = written.trim_start_matches("**/");
        let pattern = || {
            let glob = Glob::new(&format!("**/{}", with_extensions(written)));
            ConfigPattern { plugin, glob, segments: written.split('/').count(), is_shared }
        };
        match stems_of(written) {
            Some(stems) => {
                stems.into_iter().for_each(|stem| self.configs_by_stem.entry(stem).or_default().push(pattern()))
            }
            None => self.other_configs.push(pattern()),
        }
    }

    fn configs<'s>(&'s self, path: &'s SlashPath) -> impl Iterator<Item = &'s ConfigPattern> {
        let named = self.configs_by_stem.get(stem(path.file_name())).into_iter().flatten();
        named.chain(&self.other_configs).filter(|pattern| pattern.glob.matches(path))
    }

    /// The plugins that might apply to a package.
    fn candidates(&self, package: &Package, calls: &[&Invocation]) -> Vec<usize> {
        let dependencies = package.manifest.dependencies.iter().map(|dependency| dependency.name.as_str());
        let keys = package.manifest.value.entries().into_iter().map(|(key, _)| key);
        let names = dependencies.chain(keys).chain(calls.iter().map(|call| call.program.as_str()));
        let named = names.filter_map(|name| self.by_name.get(name)).flatten();
        let mut found: Vec<usize> = named.chain(&self.always_asked).copied().collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}
