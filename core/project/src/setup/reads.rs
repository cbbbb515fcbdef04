//! Applies one plugin in one folder: reads its config and collects what the plugin says follows.

use fallow_host::{SlashPath, describe_io_error};
use fallow_syntax::{Language, PROJECT_ROOT, Value, package_name};

use super::activation::{Config, Instance};
use super::{AutoImport, Convention, Origin, Pending, Reference, Role, Uses, depends_on, matching_files};
use crate::data::read_value;
use crate::plugins::{self, Plugin, Read, ReadKind, Variable, with_extensions};
use crate::resolve::{Alias, Scope};
use crate::{Diagnostic, DiagnosticKind, Folder, PackageId, Project, glob, shell};

pub(super) struct Applied<'a> {
    pub plugin: &'a Plugin,
    pub dir: SlashPath,
    pub scope: Scope,
    pub pending: Vec<Pending>,
    pub uses: Uses,
    pub conventions: Vec<Convention>,
    pub auto_imports: Vec<AutoImport>,
    pub further_configs: Vec<Instance<'a>>,
    pub gap: Option<Diagnostic>,
}

struct Reader<'a> {
    project: &'a Project,
    package: PackageId,
    /// The file that holds the config.
    file: Option<SlashPath>,
    variables: Vec<(&'a str, SlashPath)>,
    /// The tool has a config of its own here, or files to load.
    is_in_use: bool,
    out: Applied<'a>,
}

pub(super) fn apply<'a>(project: &'a Project, Instance { plugin, dir, config }: Instance<'a>) -> Applied<'a> {
    let package = project.packages.owner(&dir).id;
    let out = Applied {
        plugin,
        dir,
        scope: Scope::default(),
        pending: Vec::new(),
        uses: Uses::default(),
        conventions: Vec::new(),
        auto_imports: Vec::new(),
        further_configs: Vec::new(),
        gap: None,
    };
    let config_dir = config.file().map_or_else(|| out.dir.clone(), SlashPath::dir);
    let variables = vec![("package", project.packages[package].dir.clone()), ("configDir", config_dir)];
    let is_in_use = matches!(config, Config::File(_) | Config::ManifestKey(_));
    let in_manifest = matches!(config, Config::ManifestKey(_)).then(|| project.packages[package].manifest_path());
    let file = config.file().cloned().or(in_manifest);
    let mut reader = Reader { project, package, file, variables, is_in_use, out };
    let value = reader.load(&config);
    reader.set_variables(&value);
    reader.apply_conventions();
    reader.read_manifests();
    reader.read_config(&value, false);
    if !plugin.only_reads && !plugin.plain_text && !matches!(config, Config::SharedFile(_)) {
        reader.read_any_strings(&value);
    }
    let outer = reader.variables.clone();
    let parts = plugin.scopes.iter().flat_map(|path| value.select(path)).flat_map(Value::items);
    for part in parts.filter(|part| !part.entries().is_empty() && part.entries() != value.entries()) {
        reader.set_variables(part);
        reader.read_config(part, true);
        reader.variables.clone_from(&outer);
    }
    for name in plugin.enablers.iter().filter(|name| reader.is_in_use && !name.ends_with(['/', '*'])) {
        reader.out.uses.mention(package, name);
    }
    let origin = Origin::Plugin(plugin.name.as_str().into());
    reader.out.uses = reader.out.uses.found_in(reader.file.as_ref(), Some(&origin), false);
    reader.out
}

impl Reader<'_> {
    fn load(&mut self, config: &Config) -> Value {
        let path = match config {
            Config::Defaults => return Value::Unknown,
            Config::ManifestKey(key) => {
                return Value::OneOf(
                    self.project.packages[self.package].manifest.value.select(key).into_iter().cloned().collect(),
                );
            }
            Config::File(path) | Config::SharedFile(path) => path,
        };
        self.push(Reference::Files(vec![(path.clone(), String::new(), false)]), Role::Support);
        self.read_file(path)
    }

    fn read_file(&mut self, path: &SlashPath) -> Value {
        let loaded = if self.out.plugin.plain_text {
            self.project.read_text(path).map(Value::Text).map_err(|cause| describe_io_error(&cause).to_owned())
        } else {
            read_value(self.project, path)
        };
        loaded.unwrap_or_else(|cause| {
            let message =
                format!("The files and packages that this config names are unknown: {cause}. Correct the file.");
            let report = if Folder::of(path) == Some(Folder::Fixtures) { Diagnostic::remark } else { Diagnostic::gap };
            self.out.gap = Some(report(path, DiagnosticKind::InvalidToolConfig, message));
            Value::Unknown
        })
    }

    /// A part of the config inherits each variable that it does not set.
    fn set_variables(&mut self, config: &Value) {
        for variable in &self.out.plugin.variables {
            let written = variable.at.iter().find_map(|path| config.text(path));
            let dir = match written {
                Some(text) => self.path(&self.base(variable.base.as_deref()), text),
                None if self.variables.iter().any(|(name, _)| *name == variable.name) => continue,
                None => self.default_of(variable),
            };
            self.variables.push((&variable.name, dir));
        }
    }

    fn default_of(&self, variable: &Variable) -> SlashPath {
        let exists = |dir: &SlashPath| match variable.holds.as_slice() {
            [] => self.project.listing.has_dir(dir),
            patterns => !matching_files(self.project, &self.patterns(dir, patterns)).is_empty(),
        };
        let mut defaults = variable.default.iter().map(|text| self.path(&self.out.dir, text));
        defaults.clone().find(exists).or_else(|| defaults.next_back()).unwrap_or_else(|| self.out.dir.clone())
    }

    /// The folder that `text` starts from, and the rest of it.
    fn split<'t>(&self, base: &SlashPath, text: &'t str) -> (SlashPath, &'t str) {
        if let Some(rest) = text.strip_prefix(PROJECT_ROOT) {
            return (SlashPath::default(), rest.trim_start_matches('/'));
        }
        let by_variable = text.strip_prefix('<').and_then(|text| text.split_once('>')).and_then(|(name, rest)| {
            Some((self.variables.iter().rev().find(|(known, _)| *known == name)?.1.clone(), rest))
        });
        let (dir, rest) = by_variable.unwrap_or_else(|| (base.clone(), text));
        (dir, rest.trim_start_matches('/'))
    }

    fn path(&self, base: &SlashPath, text: &str) -> SlashPath {
        let (dir, rest) = self.split(base, text);
        dir.join(rest)
    }

    fn base(&self, written: Option<&str>) -> SlashPath {
        self.path(&self.out.dir, written.unwrap_or_default())
    }

    fn patterns(&self, base: &SlashPath, texts: &[impl AsRef<str>]) -> Vec<(SlashPath, String, bool)> {
        let pattern = |text: &str| {
            let (dir, rest) = self.split(base, text.trim_start_matches('!'));
            (dir, with_extensions(rest), text.starts_with('!'))
        };
        texts.iter().map(|text| pattern(text.as_ref())).collect()
    }

    fn files(&self, patterns: &[impl AsRef<str>]) -> Vec<SlashPath> {
        matching_files(self.project, &self.patterns(&self.out.dir, patterns))
    }

    fn push(&mut self, reference: Reference, role: Role) {
        self.out.pending.push(Pending {
            reference,
            role,
            origin: Origin::Plugin(self.out.plugin.name.as_str().into()),
        });
    }

    fn run(&mut self, script: &str, cwd: &SlashPath, role: Role) {
        for call in shell::invocations(script, cwd) {
            self.push(Reference::Run { call, package: self.package, file: self.file.clone() }, role);
        }
    }

    fn apply_conventions(&mut self) {
        let (plugin, dir) = (self.out.plugin, self.out.dir.clone());
        let entries = self.files(&plugin.entry_points);
        self.is_in_use |= !entries.is_empty();
        for (files, role) in [(entries, plugin.entry_point_role), (self.files(&plugin.always_used), Role::Support)] {
            self.push(Reference::Files(files.into_iter().map(|file| (file, String::new(), false)).collect()), role);
        }
        let below = self.project.listing.files_below(&dir);
        let for_files = plugin.file_dependencies.iter().filter(|(extension, _)| {
            below.iter().any(|file| file.path.ends_with(*extension) && file.path.extension() == *extension)
        });
        for name in plugin.tooling_dependencies.iter().chain(for_files.flat_map(|(_, names)| names)) {
            self.out.uses.mention(self.package, name);
        }
        for used in &plugin.used_exports {
            let conventions = self.files(&[&used.pattern]).into_iter().map(|path| Convention {
                path,
                exports: used.exports.clone(),
                is_exhaustive: plugin.is_external,
            });
            self.out.conventions.extend(conventions);
        }
        for automatic in &plugin.auto_imports {
            self.offer(&dir, &automatic.patterns, automatic.components);
        }
        let aliases: Vec<Alias> = plugin
            .aliases
            .iter()
            .map(|(name, target)| Alias::prefix(name, &rooted(&self.path(&dir, target))))
            .collect();
        self.out.scope = Scope {
            aliases,
            virtual_modules: plugin.virtual_modules.clone(),
            platform_suffixes: plugin.platform_suffixes.clone(),
            module_roots: Vec::new(),
        };
    }

    /// Makes files available without an import.
    fn offer(&mut self, base: &SlashPath, patterns: &[String], as_components: bool) {
        for (base, pattern, _) in self.patterns(base, patterns).into_iter().filter(|(.., negated)| !negated) {
            let component_root = as_components.then(|| glob::anchor(&base, &pattern).0);
            for path in self.project.listing.glob(&base, &pattern) {
                let (scope, component_root) = (self.out.dir.clone(), component_root.clone());
                self.out.auto_imports.push(AutoImport { scope, path: path.clone(), component_root });
            }
        }
    }

    fn read_manifests(&mut self) {
        let plugin = self.out.plugin;
        for rule in &plugin.manifest_entries {
            for path in self.files(&[&rule.manifests]) {
                let patterns = rule.patterns(&self.read_file(&path));
                self.push(Reference::Files(self.patterns(&path.dir(), &patterns)), plugin.entry_point_role);
            }
        }
    }

    fn read_config(&mut self, config: &Value, is_part: bool) {
        // A part has entries of its own by default, but leaves the choice of packages to the whole.
        let inherits = |read: &Read| {
            is_part && read.kind != ReadKind::Entry && read.values(config).is_empty() && read.when.is_empty()
        };
        for read in self.out.plugin.reads.iter().filter(|read| read.applies_to(config) && !inherits(read)) {
            let base = self.base(read.base.as_deref());
            if matches!(read.kind, ReadKind::Alias | ReadKind::RegexAlias) {
                for value in read.values(config).into_iter().flat_map(Value::items) {
                    self.read_aliases(value, &base, read.kind == ReadKind::RegexAlias);
                }
            } else if let texts @ [_, ..] = read.texts(config).as_slice() {
                self.use_texts(read, &base, texts);
            }
        }
    }

    fn use_texts(&mut self, read: &Read, base: &SlashPath, texts: &[String]) {
        let (plugin, role) = (self.out.plugin, read.role.unwrap_or_default());
        let entry_role = read.role.unwrap_or(plugin.entry_point_role);
        if !read.if_not_installed.is_empty() && texts.iter().any(|text| self.is_not_installed(package_name(text))) {
            read.if_not_installed.iter().for_each(|name| self.out.uses.mention(self.package, name));
        }
        match read.kind {
            ReadKind::Entry => {
                let patterns = self.patterns(base, texts);
                self.is_in_use = self.is_in_use || !matching_files(self.project, &patterns).is_empty();
                self.push(Reference::Files(patterns), entry_role);
            }
            ReadKind::EntryRegex => {
                let regexes: Vec<_> =
                    texts.iter().filter_map(|text| regex::Regex::new(&text.replace("\\/", "/")).ok()).collect();
                let files = self
                    .project
                    .listing
                    .files_below(base)
                    .iter()
                    .filter(|file| regexes.iter().any(|regex| regex.is_match(&format!("/{}", file.path))));
                self.push(
                    Reference::Files(files.map(|file| (file.path.clone(), String::new(), false)).collect()),
                    entry_role,
                );
            }
            ReadKind::Module => texts.iter().for_each(|text| self.use_module(base, text, role)),
            ReadKind::Package => texts.iter().for_each(|name| self.out.uses.mention(self.package, name)),
            ReadKind::Config => self.add_configs(read, base, texts),
            ReadKind::AutoImport | ReadKind::Component => self.offer(base, texts, read.kind == ReadKind::Component),
            ReadKind::Command => texts.iter().for_each(|text| self.run(text, base, role)),
            ReadKind::ModuleRoot => {
                let roots: Vec<SlashPath> = texts.iter().map(|text| self.path(base, text)).collect();
                self.out.scope.module_roots.extend(roots);
            }
            ReadKind::Virtual => self.out.scope.virtual_modules.extend(texts.iter().cloned()),
            ReadKind::Alias | ReadKind::RegexAlias => {}
        }
    }

    fn is_not_installed(&self, name: &str) -> bool {
        let Project { host, root, packages, .. } = self.project;
        let is_in = |dir: &SlashPath| host.kind(&root.join(dir).join("node_modules").join(name)).is_ok();
        depends_on(packages, self.package, name) && !packages.lineage(self.package).any(|package| is_in(&package.dir))
    }

    fn add_configs(&mut self, read: &Read, base: &SlashPath, texts: &[String]) {
        let named = (self.project.plugins.iter().chain(plugins::built_in()))
            .find(|plugin| Some(&plugin.name) == read.plugin.as_ref());
        let plugin = named.unwrap_or(self.out.plugin);
        // `packages/*` is meant for folders, and not for the notes and dotfiles that lie between them.
        let for_files: Vec<&String> =
            texts.iter().filter(|text| !text.ends_with('*') || text.ends_with(".*")).collect();
        for path in matching_files(self.project, &self.patterns(base, &for_files)) {
            self.out.further_configs.push(Instance { plugin, dir: path.dir(), config: Config::File(path) });
        }
        for (dir, pattern, _) in self.patterns(base, texts) {
            let folders = self.folders(&dir, &pattern).into_iter();
            self.out.further_configs.extend(folders.map(|dir| Instance { plugin, dir, config: Config::Defaults }));
        }
    }

    fn folders(&self, dir: &SlashPath, pattern: &str) -> Vec<SlashPath> {
        if pattern.contains("**") {
            return Vec::new();
        }
        let depth = dir.join(pattern).split('/').count();
        let files = self.project.listing.glob(dir, &format!("{}/**", pattern.trim_end_matches('/')));
        let above = files.iter().filter_map(|file| file.ancestors().find(|above| above.split('/').count() == depth));
        let mut folders: Vec<SlashPath> = above.map(SlashPath::new).collect();
        folders.dedup();
        folders
    }

    fn use_module(&mut self, base: &SlashPath, text: &str, role: Role) {
        let (dir, rest) = self.split(base, text);
        let specifier = if text.starts_with(['<', '/']) { format!("./{rest}") } else { rest.to_owned() };
        self.push(Reference::Module { from: dir.join("package.json"), specifier, file: self.file.clone() }, role);
    }

    fn read_aliases(&mut self, value: &Value, base: &SlashPath, keys_are_regexes: bool) {
        let pairs: Vec<(Value, &Value)> = match value.get("find").zip(value.get("replacement")) {
            Some((find, replacement)) => vec![(find.clone(), replacement)],
            None => value.entries().into_iter().map(|(key, target)| (Value::Text(key.to_owned()), target)).collect(),
        };
        for (find, targets) in pairs {
            let targets = targets.texts("");
            // Where the alias leads is unknown, but it is no package, and not missing either.
            if let Some(name) = find.as_text().filter(|_| targets.is_empty() && !keys_are_regexes) {
                self.out.scope.virtual_modules.extend([name.to_owned(), format!("{}/*", name.trim_end_matches('/'))]);
            }
            for target in targets {
                let is_path = target.starts_with(['.', '/', '<'])
                    || self.project.listing.has_dir(&base.join(target.split('/').next().unwrap_or(target)));
                let slash = if target.ends_with('/') { "/" } else { "" };
                let replacement = if is_path { rooted(&self.path(base, target)) + slash } else { target.to_owned() };
                self.out.scope.aliases.extend(match &find {
                    Value::Text(name) if !keys_are_regexes => Some(Alias::prefix(name, &replacement)),
                    Value::Text(pattern) | Value::Regex(pattern) => {
                        Alias::regex(pattern, &replacement, keys_are_regexes)
                    }
                    _ => None,
                });
                // A stand-in for assets or for another package's imports is reached by no import that we resolve.
                if !is_path || !(self.project.listing.has_dir(&self.path(base, target)) || target.contains(['$', '*']))
                {
                    self.use_module(base, target, Role::Support);
                }
            }
        }
    }

    /// Tools have more options than a plugin lists, and a string that names a dependency or a file is rarely chance.
    fn read_any_strings(&mut self, config: &Value) {
        let mut pending = vec![config];
        while let Some(value) = pending.pop() {
            match value {
                Value::Object(entries) => pending.extend(
                    entries.iter().filter(|(key, _)| !fallow_syntax::lists_exceptions(key)).map(|(_, value)| value),
                ),
                Value::List(items) | Value::OneOf(items) | Value::Call { arguments: items, .. } => {
                    pending.extend(items)
                }
                Value::Text(text) if text.contains([' ', '*', '\n']) => {}
                Value::Text(text) if Language::of(&SlashPath::new(text)).is_some() => {
                    self.use_module(&self.out.dir.clone(), text, Role::Support)
                }
                Value::Text(text) => {
                    self.out.uses.mention(self.package, text.rsplit("node_modules/").next().unwrap_or(text))
                }
                _ => {}
            }
        }
    }
}

fn rooted(path: &SlashPath) -> String {
    format!("{PROJECT_ROOT}/{}", path.as_str())
}
