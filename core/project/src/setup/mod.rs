//! How the project is wired, going by manifests, scripts and tool configs: where execution starts, which packages
//! are used without an import, and what resolution has to know.

mod activation;
mod commands;
mod configured;
mod manifest_entries;
mod reads;

use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_syntax::{Language, Name, PROJECT_ROOT, package_name};
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::plugins::{self, Plugin, UsedMembers};
use crate::resolve::{Alias, Resolver, Scope, is_package_name};
use crate::shell::{self, Invocation};
use crate::{Diagnostic, Globs, PackageId, Packages, Project, Tsconfigs};

/// Configs name commands that name further configs; real chains are short.
const MAX_ROUNDS: usize = 4;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Part of what ships.
    Runtime,
    #[default]
    Support,
    Test,
}

/// A file that something outside the code loads.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub path: SlashPath,
    pub role: Role,
    pub origin: Origin,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// A field of package.json such as `exports`.
    Manifest(&'static str),
    /// A key of our own config.
    Config(&'static str),
    Plugin(Name),
    /// A script of package.json, by name.
    Script(Name),
    /// A command that source code runs.
    Command,
    DefaultIndex,
}

/// A package that something other than an import names.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct PackageMention {
    /// Whose dependencies it is looked up in.
    pub package: PackageId,
    /// A trailing `*` makes a prefix.
    pub name: Name,
    pub kind: Mention,
    pub source: MentionSource,
}

/// Where a package is named.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct MentionSource {
    /// Absent for a tool that runs on its defaults.
    pub file: Option<SlashPath>,
    /// The script or plugin; absent for a tsconfig and for the fields of a manifest.
    pub origin: Option<Origin>,
    pub is_command: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention {
    Package,
    /// The name of a command, which need not be the name of its package.
    Binary,
    /// A command in a script of package.json that is neither the system's nor known to a plugin.
    UnknownBinary,
}

/// The exports that a framework reads from a file.
#[derive(Debug, Clone)]
pub struct Convention {
    pub path: SlashPath,
    pub exports: Vec<String>,
    /// The list is known to be complete, so the file's other exports may be reported.
    pub is_exhaustive: bool,
}

/// A file that code below `scope` can use without importing it.
#[derive(Debug, Clone)]
pub struct AutoImport {
    pub scope: SlashPath,
    pub path: SlashPath,
    /// For a component, the folder that its name is derived from.
    pub component_root: Option<SlashPath>,
}

#[derive(Default)]
pub struct Setup {
    pub entries: Vec<Entry>,
    pub mentions: Vec<PackageMention>,
    pub conventions: Vec<Convention>,
    pub auto_imports: Vec<AutoImport>,
    pub used_members: Vec<UsedMembers>,
    /// Sorted names of the plugins that apply somewhere.
    pub plugins: Vec<Name>,
    pub tsconfigs: Tsconfigs,
    pub diagnostics: Vec<Diagnostic>,
    scopes: FxHashMap<SlashPath, Scope>,
}

/// Something named, which can be looked up only once every alias is known.
#[derive(Debug)]
enum Reference {
    /// Globs or paths, each from its own folder; `true` marks one that takes matches back.
    Files(Vec<(SlashPath, String, bool)>),
    Module {
        from: SlashPath,
        specifier: String,
        file: Option<SlashPath>,
    },
    Run {
        call: Invocation,
        package: PackageId,
        file: Option<SlashPath>,
    },
}

struct Pending {
    reference: Reference,
    role: Role,
    origin: Origin,
}

/// What looking references up turns out.
#[derive(Default)]
pub struct Uses {
    pub entries: Vec<Entry>,
    pub mentions: Vec<PackageMention>,
}

impl Uses {
    fn enter(&mut self, files: impl IntoIterator<Item = SlashPath>, role: Role, origin: &Origin) {
        let sources = files.into_iter().filter(|path| Language::of(path).is_some());
        self.entries.extend(sources.map(|path| Entry { path, role, origin: origin.clone() }));
    }

    fn mention(&mut self, package: PackageId, specifier: &str) {
        let name = package_name(specifier);
        if is_package_name(name) || name.ends_with('*') {
            self.mention_as(Mention::Package, package, name);
        }
    }

    fn mention_as(&mut self, kind: Mention, package: PackageId, name: &str) {
        self.mentions.push(PackageMention { package, name: name.into(), kind, source: MentionSource::default() });
    }

    /// Says where all the mentions so far are.
    fn found_in(mut self, file: Option<&SlashPath>, origin: Option<&Origin>, is_command: bool) -> Self {
        for mention in &mut self.mentions {
            mention.source = MentionSource { file: file.cloned(), origin: origin.cloned(), is_command };
        }
        self
    }

    fn absorb(mut self, other: Self) -> Self {
        self.entries.extend(other.entries);
        self.mentions.extend(other.mentions);
        self
    }
}

impl Setup {
    pub fn load(project: &Project) -> Self {
        let mut setup = Self::default();
        let ((tsconfigs, gaps), pending) =
            fallow_host::parallel::join(|| Tsconfigs::load(project), || setup.apply_plugins(project));
        setup.tsconfigs = tsconfigs;
        setup.diagnostics.extend(gaps);

        let resolver = setup.resolver(project);
        let tools = commands::Tools::new(project);
        let look_up = |pending: &Pending| look_up(project, &resolver, &tools, pending);
        let mut uses = pending.par_iter().map(look_up).reduce(Uses::default, Uses::absorb);
        let mut gaps = manifest_entries::add(project, &resolver, &mut uses);
        gaps.extend(configured::unmatched(project, &resolver));
        for config in setup.tsconfigs.iter() {
            let package = project.packages.owner(&config.path).id;
            let types = config.types.iter().flatten().flat_map(|name| [name.clone(), format!("@types/{name}")]);
            let mut named = Uses::default();
            for name in config.packages.iter().cloned().chain(types) {
                named.mention(package, &name);
            }
            uses = uses.absorb(named.found_in(Some(&config.path), None, false));
        }
        setup.diagnostics.extend(gaps);
        setup.add(uses);
        setup
    }

    pub fn resolver<'a>(&'a self, project: &'a Project) -> Resolver<'a> {
        Resolver::new(project, &self.tsconfigs, &self.scopes)
    }

    pub fn unknown_commands(&self, package: PackageId) -> impl Iterator<Item = &str> {
        let from = &self.mentions[self.mentions.partition_point(|mention| mention.package < package)..];
        let own = from.iter().take_while(move |mention| mention.package == package);
        own.filter(|mention| mention.kind == Mention::UnknownBinary).map(|mention| mention.name.as_str())
    }

    /// Makes a name of the import map in `page` resolve throughout the page's package.
    pub fn add_import_map(&mut self, project: &Project, page: &SlashPath, name: &str, target: &str) {
        let target = format!("{PROJECT_ROOT}/{}", page.dir().join(target.trim_start_matches('/')).as_str());
        self.scopes
            .entry(project.packages.owner(page).dir.clone())
            .or_default()
            .aliases
            .push(Alias::prefix(name, &target));
    }

    /// Takes in what the shell commands found in source files use.
    pub fn add_commands<'c>(&mut self, project: &Project, commands: impl Iterator<Item = (&'c SlashPath, &'c str)>) {
        let (resolver, tools) = (self.resolver(project), commands::Tools::new(project));
        let mut uses = Uses::default();
        for (file, command) in commands {
            for call in shell::invocations(command, &file.dir()) {
                let reference =
                    Reference::Run { call, package: project.packages.owner(file).id, file: Some(file.clone()) };
                uses = uses.absorb(look_up(
                    project,
                    &resolver,
                    &tools,
                    &Pending { reference, role: Role::Support, origin: Origin::Command },
                ));
            }
        }
        self.add(uses);
    }

    fn add(&mut self, uses: Uses) {
        self.entries.extend(uses.entries);
        self.entries.sort_unstable();
        self.entries.dedup();
        self.mentions.extend(uses.mentions);
        self.mentions.sort_unstable();
        self.mentions.dedup();
    }

    fn apply_plugins(&mut self, project: &Project) -> Vec<Pending> {
        let plugins: Vec<&Plugin> = plugins::built_in().iter().chain(&project.plugins).collect();
        let mut pending = configured::entries(project);
        pending.extend(script_calls(project));
        let mut instances = activation::find(project, &plugins, &pending);
        let (mut seen, mut next_unread) = (FxHashSet::default(), 0);
        for _ in 0..MAX_ROUNDS {
            instances.extend(activation::named_by_flags(project, &plugins, &pending[next_unread..]));
            next_unread = pending.len();
            instances.retain(|instance| {
                seen.insert((
                    &instance.plugin.name,
                    instance.plugin.is_external,
                    instance.dir.clone(),
                    instance.config.clone(),
                ))
            });
            let results: Vec<_> = instances.par_drain(..).map(|instance| reads::apply(project, instance)).collect();
            for result in results {
                instances.extend(result.further_configs);
                pending.extend(result.pending);
                self.conventions.extend(result.conventions);
                self.auto_imports.extend(result.auto_imports);
                self.diagnostics.extend(result.gap);
                self.mentions.extend(result.uses.mentions);
                self.scopes.entry(result.dir).or_default().absorb(result.scope);
                if !self.plugins.iter().any(|name| *name == result.plugin.name) {
                    self.plugins.push(result.plugin.name.as_str().into());
                    self.used_members.extend(result.plugin.used_class_members.iter().cloned());
                }
            }
        }
        self.plugins.sort_unstable();
        pending
    }
}

fn script_calls(project: &Project) -> Vec<Pending> {
    let mut pending = Vec::new();
    for package in project.packages.iter() {
        for (name, script) in package.manifest.scripts() {
            let starts_the_product =
                name.split(':').next().is_some_and(|verb| matches!(verb, "start" | "serve" | "dev"));
            let role = if starts_the_product { Role::Runtime } else { Role::Support };
            pending.extend(shell::invocations(script, &package.dir).into_iter().map(|call| Pending {
                reference: Reference::Run { call, package: package.id, file: Some(package.manifest_path()) },
                role,
                origin: Origin::Script(name.into()),
            }));
        }
    }
    pending
}

fn look_up(project: &Project, resolver: &Resolver, tools: &commands::Tools, pending: &Pending) -> Uses {
    let mut uses = Uses::default();
    match &pending.reference {
        Reference::Files(patterns) => {
            let mut files = matching_files(project, patterns);
            // A plain path may leave out its extension, or name what a build makes of the file.
            let plain =
                patterns.iter().filter(|(_, pattern, negated)| !negated && !crate::glob::has_wildcards(pattern));
            files.extend(plain.flat_map(|(dir, path, _)| resolver.source_of(&dir.join(path))));
            uses.enter(files, pending.role, &pending.origin);
            uses
        }
        Reference::Module { from, specifier, file } => {
            let importer = resolver.importer(from);
            let resolution = importer.module(specifier);
            let as_path =
                resolver.source_of(&from.dir().join(specifier)).into_iter().filter(|_| specifier.contains(['/', '.']));
            uses.enter(resolution.files.into_iter().chain(as_path), pending.role, &pending.origin);
            uses.mention(importer.package_id(), resolution.package.as_deref().unwrap_or(specifier));
            uses.found_in(file.as_ref(), Some(&pending.origin), false)
        }
        Reference::Run { call, package, file } => {
            commands::look_up(project, resolver, tools, call, *package, pending, &mut uses);
            uses.found_in(file.as_ref(), Some(&pending.origin), true)
        }
    }
}

fn matching_files(project: &Project, patterns: &[(SlashPath, String, bool)]) -> Vec<SlashPath> {
    let (excluded, included): (Vec<_>, Vec<_>) = patterns.iter().partition(|(.., negated)| *negated);
    let excluded: Vec<(&SlashPath, Globs)> =
        excluded.into_iter().map(|(dir, pattern, _)| (dir, Globs::new([pattern]))).collect();
    let is_excluded =
        |file: &SlashPath| excluded.iter().any(|(dir, globs)| file.below(dir).is_some_and(|rest| globs.matches(rest)));
    included
        .into_iter()
        .flat_map(|(dir, pattern, _)| project.listing.glob(dir, pattern))
        .filter(|file| !is_excluded(file))
        .cloned()
        .collect()
}

impl Origin {
    /// How reports name it.
    pub fn label(&self) -> String {
        match self {
            Self::Manifest(field) => format!("package.json {field}"),
            Self::Config(key) => format!("config {key}"),
            Self::Plugin(name) => name.to_string(),
            Self::Script(_) => "package.json script".to_owned(),
            Self::Command => "command in code".to_owned(),
            Self::DefaultIndex => "default index".to_owned(),
        }
    }
}

/// Whether a package, or one around it, depends on something that `pattern` names.
fn depends_on(packages: &Packages, id: PackageId, pattern: &str) -> bool {
    packages.lineage(id).any(|package| package.manifest.matching(pattern).next().is_some())
}
