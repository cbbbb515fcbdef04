//! What an edit to one script has to know about the rest of the project.

use std::cell::{OnceCell, RefCell};
use std::sync::LazyLock;

use fallow_graph::{Module, ModuleId, Session};
use fallow_host::parallel::prelude::*;
use fallow_project::Tsconfig;
use fallow_syntax::ImportId;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::World;
use super::literals::Literal;

/// A getter, in a class, an object or a call of `defineProperty`.
static GETTER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\bget\s+([\w$]+)\s*\(\s*\)|defineProperty\([^,]+,\s*["']([\w$]+)["']"#).expect("the pattern is valid")
});
/// What runs when an object is spread or iterated.
static TRAP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\bget\s+[\w$\[][^\n(]*\(\s*\)|definePropert|function\s*\*|Symbol\.iterator")
        .expect("the pattern is valid")
});

/// Why an import stays although nothing is read from it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Runs,
    /// It adds to global types, or to those of another module.
    Types,
}

/// One round's answers about the project, each worked out when first asked for.
pub(crate) struct Survey<'s> {
    pub session: &'s Session,
    /// The files that this round edits, whose imports may be about to go.
    pub(super) edited: FxHashSet<ModuleId>,
    pub(super) effects: RefCell<FxHashMap<ModuleId, bool>>,
    pub(super) cyclic: OnceCell<FxHashSet<ModuleId>>,
    /// By the name of an enum.
    pub(super) literals: RefCell<FxHashMap<String, FxHashSet<Literal>>>,
    getters: OnceCell<FxHashSet<String>>,
}

impl<'s> Survey<'s> {
    pub fn new(session: &'s Session, edited: FxHashSet<ModuleId>) -> Self {
        let (effects, cyclic, literals, getters) = Default::default();
        Self { session, edited, effects, cyclic, literals, getters }
    }

    pub(super) fn text(&self, module: &Module) -> String {
        self.session.project.read_text(&module.path).unwrap_or_default()
    }

    fn getters(&self) -> &FxHashSet<String> {
        let project = &self.session.project;
        let names_in = |module: &Module| -> Vec<String> {
            let text = project.read_text(&module.path).unwrap_or_default();
            GETTER.captures_iter(&text).map(|found| found.extract::<1>().1[0].to_owned()).collect()
        };
        self.getters.get_or_init(|| self.session.modules.raw.par_iter().flat_map_iter(names_in).collect())
    }
}

pub(super) struct Surroundings<'s> {
    pub survey: &'s Survey<'s>,
    pub id: ModuleId,
    pub module: &'s Module,
    pub tsconfig: Option<&'s Tsconfig>,
    pub jsx_factories: Vec<String>,
    /// The imports that load their target right away, before any edit.
    pub running: OnceCell<Vec<ImportId>>,
    is_near_trap: OnceCell<bool>,
}

impl<'s> Surroundings<'s> {
    pub fn new(survey: &'s Survey<'s>, id: ModuleId) -> Self {
        let module = &survey.session.modules[id];
        let tsconfig = survey.session.setup.tsconfigs.owner(&module.path);
        let jsx_factories = match tsconfig {
            Some(config) if config.jsx_runtime.is_some() => Vec::new(),
            Some(config) => config.jsx_factories.iter().cloned().chain(["React".to_owned()]).collect(),
            None => ["React", "h", "Fragment", "jsx", "createElement"].map(str::to_owned).into(),
        };
        Self { survey, id, module, tsconfig, jsx_factories, running: OnceCell::new(), is_near_trap: OnceCell::new() }
    }

    pub fn forbids_unused_locals(&self) -> bool {
        let mut configs = self.survey.session.setup.tsconfigs.iter();
        self.module.language.is_typescript()
            && configs.any(|config| config.forbids_unused_locals && config.includes(&self.module.path))
    }

    /// Any importer's config counts, and so does a bundler that writes the types of a published package.
    pub fn emits_declarations(&self) -> bool {
        let session = self.survey.session;
        let package = &session.project.packages[self.module.package];
        let ships_types = package.is_published() && package.manifest.text("types").is_some();
        self.module.language.is_typescript()
            && (ships_types || session.setup.tsconfigs.iter().any(|config| config.emits_declarations))
    }

    /// The file and those that it imports, where its objects most likely come from.
    fn neighbours(&self) -> impl Iterator<Item = &'s Module> {
        let modules = &self.survey.session.modules;
        self.module.links.iter().flat_map(|link| &link.targets).map(|target| &modules[*target]).chain([self.module])
    }
}

impl World for Surroundings<'_> {
    fn traps(&self, property: Option<&str>) -> bool {
        let has_proxy = |module: &Module| module.facts.module.globals.iter().any(|name| name == "Proxy");
        let has_trap = |module| TRAP.is_match(&self.survey.text(module));
        self.neighbours().any(has_proxy)
            || match property {
                Some(name) => self.survey.getters().contains(name),
                None => *self.is_near_trap.get_or_init(|| self.neighbours().any(has_trap)),
            }
    }

    fn requiring_matters(&self, specifier: &str) -> bool {
        self.need_for(specifier, false) == Some(Need::Runs)
    }
}
