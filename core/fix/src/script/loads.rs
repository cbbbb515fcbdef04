//! Whether it matters that a script loads a module, once it reads nothing from it.

use std::cell::LazyCell;

use fallow_graph::{Link, Module, ModuleId};
use fallow_host::SlashPath;
use fallow_project::Outcome;
use fallow_syntax::{ExportSource, Import, ImportId, ImportKind, Language, ModuleFacts, Timing, with_tree};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashSet;

use super::effects::{Effects, World};
use super::outline::Outline;
use super::surroundings::{Need, Surroundings, Survey};

/// Words in the names of packages that install something when they load, even if they export something too.
const INSTALLERS: &[&str] =
    &["polyfill", "shim", "register", "auto", "global", "reflect-metadata", "core-js", "colors", "should", "jquery"];
const STYLES: &[&str] = &["css", "scss", "sass", "less", "styl"];

impl Surroundings<'_> {
    /// With `types_only`, the statement in question says `type`.
    pub fn need_for(&self, specifier: &str, types_only: bool) -> Option<Need> {
        let imports = &self.module.facts.module.imports;
        let first_run = self.running().iter().find(|id| imports[**id].specifier == specifier);
        if !types_only && first_run.is_some_and(|id| self.running_matters(*id)) {
            return Some(Need::Runs);
        }
        let (_, link) = self.module.imports().find(|(import, _)| import.specifier == specifier)?;
        (self.module.language.is_typescript() && self.types_matter(link)).then_some(Need::Types)
    }

    /// In the order of the text.
    fn running(&self) -> &[ImportId] {
        self.running.get_or_init(|| {
            let facts = &self.module.facts.module;
            let mut running: Vec<_> = facts.imports.indices().filter(|id| self.runs(facts, *id)).collect();
            running.sort_by_key(|id| facts.imports[*id].offset);
            running
        })
    }

    /// Whether an import of `facts`, which are this file's before or after an edit, loads its target right away.
    pub fn runs(&self, facts: &ModuleFacts, id: ImportId) -> bool {
        let import = &facts.imports[id];
        let is_eager = match import.kind {
            ImportKind::Static | ImportKind::Star => self.module.survives_compilation(import),
            _ => import.kind == ImportKind::Require && import.timing != Timing::Never,
        };
        let Some((_, link)) = self.module.imports().find(|(other, _)| other.specifier == import.specifier) else {
            return is_eager;
        };
        // The compiler also drops a re-export that turns out to forward only types.
        let forwarded = facts.exports.iter().filter_map(|export| match &export.source {
            ExportSource::Named(from, name) if *from == id => Some((Some(name), export.is_type)),
            ExportSource::Namespace(from) if *from == id => Some((None, export.is_type)),
            _ => None,
        });
        let mut names = import.uses.iter().map(|used| (used.path.first(), false)).chain(forwarded).peekable();
        let session = self.survey.session;
        let is_type = |name: &str| {
            link.targets
                .iter()
                .flat_map(|target| session.find_export(*target, name))
                .any(|found| session.is_type(*found))
        };
        let is_erased = self.module.language.is_typescript()
            && !self.tsconfig.is_some_and(|config| config.keeps_imports)
            && names.peek().is_some()
            && names.all(|(name, says_type)| says_type || name.is_some_and(|name| is_type(name)));
        is_eager && !is_erased
    }

    fn running_matters(&self, id: ImportId) -> bool {
        let (survey, imports, links) = (self.survey, &self.module.facts.module.imports, &self.module.links);
        if survey.outsider_has_effects(self.module, &imports[id], &links[id]) {
            return true;
        }
        // Entering a cycle at another point changes the order in which its files are set up.
        let cyclic = survey.cyclic();
        let loaded = survey.closure(links[id].targets.iter().copied(), loads_at_once);
        // What the imports above it have run will not run again. Inside a cycle, they may not be done yet.
        let earlier = self.running().iter().take_while(|other| **other != id && !cyclic.contains(&self.id));
        let earlier = earlier.filter(|other| imports[**other].kind != ImportKind::Require);
        let done =
            LazyCell::new(|| survey.closure(earlier.flat_map(|other| &links[*other].targets).copied(), loads_at_once));
        loaded.iter().any(|module| (cyclic.contains(module) || survey.has_effects(*module)) && !done.contains(module))
    }

    fn types_matter(&self, link: &Link) -> bool {
        let (survey, modules) = (self.survey, &self.survey.session.modules);
        if let (Some(package), true) = (&link.package, link.targets.is_empty()) {
            let stays_elsewhere = modules.iter_enumerated().any(|(id, other)| {
                other.package == self.module.package
                    && !survey.edited.contains(&id)
                    && other.links.iter().any(|other| other.package == link.package)
            });
            return !stays_elsewhere && survey.package_augments(self.module, package);
        }
        let is_compiled = |module: &Module| self.tsconfig.is_none_or(|config| config.includes(&module.path));
        // A file that the config lists is compiled whether we import it or not, and so is all that it imports.
        let targets = link.targets.iter().copied().filter(|target| !is_compiled(&modules[*target]));
        let reached = survey.closure(targets, |module, import| import.is_required() && !is_compiled(module));
        reached.iter().map(|id| &modules[*id]).any(|module| module.facts.module.is_ambient && !is_compiled(module))
    }
}

fn loads_at_once(module: &Module, import: &Import) -> bool {
    import.is_required() && import.timing != Timing::Lazy && module.survives_compilation(import)
}

/// For a file that is itself being loaded: what it requires is followed along the graph.
struct WhileLoading<'s>(Surroundings<'s>);

impl World for WhileLoading<'_> {
    fn traps(&self, property: Option<&str>) -> bool {
        self.0.traps(property)
    }

    fn requiring_matters(&self, specifier: &str) -> bool {
        !self
            .0
            .module
            .imports()
            .any(|(import, _)| import.specifier == specifier && loads_at_once(self.0.module, import))
    }
}

impl Survey<'_> {
    fn closure(
        &self,
        start: impl Iterator<Item = ModuleId>,
        follows: impl Fn(&Module, &Import) -> bool,
    ) -> FxHashSet<ModuleId> {
        let (mut pending, mut found): (Vec<_>, _) = (start.collect(), FxHashSet::default());
        while let Some(id) = pending.pop() {
            if found.insert(id) {
                let module = &self.session.modules[id];
                pending
                    .extend(module.imports().filter(|(it, _)| follows(module, it)).flat_map(|(_, link)| &link.targets));
            }
        }
        found
    }

    fn cyclic(&self) -> &FxHashSet<ModuleId> {
        self.cyclic.get_or_init(|| {
            let edges = self.session.modules.iter_enumerated().flat_map(|(id, module)| {
                let links = module.imports().filter(|(import, _)| loads_at_once(module, import));
                links.flat_map(|(_, link)| &link.targets).map(move |target| (id.raw(), target.raw()))
            });
            let tangles = kosaraju_scc(&DiGraph::<(), ()>::from_edges(edges)).into_iter().filter(|it| it.len() > 1);
            tangles.flatten().map(|node| ModuleId::new(node.index())).collect()
        })
    }

    /// Whether loading a file does anything, apart from loading other files of the project.
    fn has_effects(&self, id: ModuleId) -> bool {
        let module = &self.session.modules[id];
        let loads_outsider = || {
            module.imports().any(|(it, link)| loads_at_once(module, it) && self.outsider_has_effects(module, it, link))
        };
        *self.effects.borrow_mut().entry(id).or_insert_with(|| loads_outsider() || self.own_code_has_effects(id))
    }

    fn own_code_has_effects(&self, id: ModuleId) -> bool {
        let module = &self.session.modules[id];
        let text = self.text(module);
        let tags = |name| text.split(name).skip(1).filter_map(|rest: &str| rest.split('>').next());
        let has_global_style = text.contains(":global");
        // Most of a component's script runs for each instance, and most of its style is scoped.
        let runs_on_load = match module.language {
            Language::Script(_) => true,
            Language::Vue if tags("<style").any(|tag| !tag.contains("scoped") && !tag.contains("module")) => {
                return true;
            }
            _ if has_global_style => return true,
            Language::Vue => tags("<script").any(|tag| !tag.contains("setup")),
            Language::Svelte => tags("<script").any(|tag| tag.contains("module")),
            language => return language.is_stylesheet() && !module.path.contains(".module."),
        };
        let world = WhileLoading(Surroundings::new(self, id));
        let has_effects = |semantic: &oxc_semantic::Semantic| {
            let outline = Outline::new(semantic, &Effects::new(semantic, &world), &[]);
            outline.items.iter().any(|item| item.has_effects && (item.span.start as usize) < text.len())
        };
        runs_on_load && (module.unreadable.is_some() || with_tree(&text, module.language, has_effects).unwrap_or(true))
    }

    /// For an import of something that we do not parse. A package that is imported for its exports is taken to do
    /// nothing else, unless its name or its manifest says otherwise.
    fn outsider_has_effects(&self, module: &Module, import: &Import, link: &Link) -> bool {
        let extension = SlashPath::new(&import.specifier).extension().to_owned();
        let is_forwarded = |source: &ExportSource| match source {
            ExportSource::Named(id, _) | ExportSource::Namespace(id) => {
                std::ptr::eq(&module.facts.module.imports[*id], import)
            }
            ExportSource::Local(_) => false,
        };
        let is_bare = import.uses.is_empty()
            && import.kind != ImportKind::Star
            && !module.facts.module.exports.iter().any(|export| is_forwarded(&export.source));
        match (link.outcome, &link.package) {
            _ if !link.targets.is_empty() => false,
            (Outcome::Builtin, _) => import.specifier == "node:test",
            _ if is_bare || STYLES.contains(&extension.as_str()) => true,
            (_, Some(package)) => {
                let is_installer =
                    |part: &str| INSTALLERS.iter().any(|word| part == *word || part.ends_with(&format!("-{word}")));
                let manifest = self.read_installed(module, &format!("{package}/package.json")).unwrap_or_default();
                import.specifier.split('/').any(is_installer)
                    || manifest.replace(' ', "").contains("\"sideEffects\":true")
            }
            // A script that is ignored or missing is unknown; data and images do nothing.
            _ => extension.is_empty() || Language::of(&SlashPath::new(&import.specifier)).is_some(),
        }
    }

    /// Whether the entry point of an installed package's types adds to globals or to other packages.
    fn package_augments(&self, from: &Module, package: &str) -> bool {
        let types_package = format!("@types/{}", package.trim_start_matches('@').replace('/', "__"));
        [package, &types_package].into_iter().any(|package| {
            let manifest = self.read_installed(from, &format!("{package}/package.json")).unwrap_or_default();
            let strings = manifest.split('"').filter(|text| fallow_syntax::is_declaration_file(text));
            let texts = strings
                .take(1)
                .chain(["index.d.ts"])
                .filter_map(|file| self.read_installed(from, &format!("{package}/{file}")));
            texts.into_iter().any(|text| text.contains("declare global") || text.contains("declare module"))
        })
    }

    fn read_installed(&self, from: &Module, file: &str) -> Option<String> {
        let project = &self.session.project;
        let path = project.root.join(&from.path);
        path.ancestors().find_map(|dir| project.read_text(&SlashPath::new(dir).join("node_modules").join(file)).ok())
    }
}
