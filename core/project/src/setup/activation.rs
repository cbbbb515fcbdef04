//! Where each plugin applies, and with which config.

use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Pending, Reference, depends_on};
use crate::glob::{Glob, expand_braces, has_wildcards};
use crate::plugins::{Detection, Plugin};
use crate::{Package, Project, Visibility};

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

struct ConfigPattern {
    plugin: usize,
    glob: Glob,
    /// How many path segments it spans; the plugin's folder is what is left above them.
    segments: usize,
    is_shared: bool,
}

/// Most config names are literal, so looking each file up beats trying every pattern on it.
#[derive(Default)]
struct ConfigIndex {
    by_name: FxHashMap<String, Vec<ConfigPattern>>,
    with_wildcards: Vec<ConfigPattern>,
}

pub(super) fn find<'a>(project: &Project, plugins: &[&'a Plugin], pending: &[Pending]) -> Vec<Instance<'a>> {
    let index = ConfigIndex::new(plugins);
    let programs: FxHashSet<_> = (pending.iter())
        .filter_map(|pending| match &pending.reference {
            Reference::Run { call, package } => Some((*package, call.program.as_str())),
            _ => None,
        })
        .collect();
    let is_wanted_by = |plugin: &Plugin, package: &Package| {
        plugin.enablers.iter().any(|name| package.manifest.matching(name).next().is_some())
            || plugin.binaries.keys().any(|binary| programs.contains(&(package.id, binary.as_str())))
            || plugin.detection.as_ref().is_some_and(|detection| detects(project, package, detection))
    };

    let files = project.listing.files().par_iter().filter(|file| file.visibility != Visibility::Excluded);
    let mut instances: Vec<Instance> = files
        .flat_map_iter(|file| index.matches(&file.path).map(move |pattern| (&file.path, pattern)))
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
        plugins.iter().filter_map(|&plugin| {
            let config = match plugin.manifest_keys.iter().find(|key| !package.manifest.value.select(key).is_empty()) {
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

/// The configs that commands name, as in `vite build --config app.config.ts`.
pub(super) fn named_by_flags<'a>(project: &Project, plugins: &[&'a Plugin], pending: &[Pending]) -> Vec<Instance<'a>> {
    let mut instances = Vec::new();
    for pending in pending {
        let Reference::Run { call, .. } = &pending.reference else { continue };
        for pair in call.arguments.windows(2).filter(|pair| pair[0].starts_with('-')) {
            let Some(file) = project.listing.get(&call.cwd.join(&pair[1])) else { continue };
            for &plugin in plugins
                .iter()
                .filter(|plugin| plugin.binaries.contains_key(&call.program) && plugin.config_flags.contains(&pair[0]))
            {
                // Tools differ on whether paths in such a config start from its folder or the working one.
                let dirs = [file.path.dir(), call.cwd.clone()];
                instances.extend(dirs.map(|dir| Instance { plugin, dir, config: Config::File(file.path.clone()) }));
            }
        }
    }
    instances
}

fn detects(project: &Project, package: &Package, detection: &Detection) -> bool {
    match detection {
        Detection::Dependency { package: name } => package.manifest.matching(name).next().is_some(),
        Detection::FileExists { pattern } => !project.listing.glob(&package.dir, pattern).is_empty(),
        Detection::All { conditions } => conditions.iter().all(|condition| detects(project, package, condition)),
        Detection::Any { conditions } => conditions.iter().any(|condition| detects(project, package, condition)),
    }
}

impl ConfigIndex {
    fn new(plugins: &[&Plugin]) -> Self {
        let mut index = Self::default();
        for (at, plugin) in plugins.iter().enumerate() {
            for (patterns, is_shared) in [(&plugin.config_patterns, false), (&plugin.shared_config_patterns, true)] {
                for written in patterns.iter().map(|pattern| pattern.trim_start_matches("**/")) {
                    let pattern = |text: &str| ConfigPattern {
                        plugin: at,
                        glob: Glob::new(&format!("**/{text}")),
                        segments: text.split('/').count(),
                        is_shared,
                    };
                    if written.rsplit('/').next().is_some_and(|name| has_wildcards(&name.replace('{', ""))) {
                        index.with_wildcards.push(pattern(written));
                        continue;
                    }
                    for text in expand_braces(written) {
                        index
                            .by_name
                            .entry(SlashPath::new(&text).file_name().to_owned())
                            .or_default()
                            .push(pattern(&text));
                    }
                }
            }
        }
        index
    }

    fn matches<'s>(&'s self, path: &'s SlashPath) -> impl Iterator<Item = &'s ConfigPattern> {
        let named = self.by_name.get(path.file_name()).into_iter().flatten();
        named.chain(&self.with_wildcards).filter(|pattern| pattern.glob.matches(path))
    }
}
