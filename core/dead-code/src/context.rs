//! What rules share. Anything that only some need is computed when first asked for.

use std::sync::OnceLock;

use fallow_architecture::Architecture;
use fallow_findings::{Collector, Draft, Finding, Location, Rule, Subject};
use fallow_graph::{Liveness, Module, ModuleId, Session, Usage};
use fallow_project::{Folder, PackageId, Role};

use crate::dependency_use::DependencyUse;
use crate::member_use::{self, DeadMember};

pub(crate) struct Context<'s> {
    pub session: &'s Session,
    pub usage: Usage,
    architecture: OnceLock<Architecture>,
    dependencies: OnceLock<DependencyUse<'s>>,
    public_api: OnceLock<Usage>,
    shipped: OnceLock<Usage>,
    members: OnceLock<Vec<DeadMember>>,
}

impl<'s> Context<'s> {
    pub fn new(session: &'s Session, check_entries: bool) -> Self {
        Self {
            session,
            usage: Usage::compute(session, check_entries),
            architecture: OnceLock::new(),
            dependencies: OnceLock::new(),
            public_api: OnceLock::new(),
            shipped: OnceLock::new(),
            members: OnceLock::new(),
        }
    }

    /// A mistake in it has ended the run before anything was parsed.
    pub fn architecture(&self) -> &Architecture {
        self.architecture.get_or_init(|| Architecture::load(&self.session.project).unwrap_or_default())
    }

    pub fn dependencies(&self) -> &DependencyUse<'s> {
        self.dependencies.get_or_init(|| DependencyUse::compute(self))
    }

    pub fn dead_members(&self) -> &[DeadMember] {
        self.members.get_or_init(|| member_use::find(self))
    }

    /// The exports that users of the project's published packages can import.
    pub fn public_api(&self) -> &Usage {
        self.public_api.get_or_init(|| Usage::of_public_api(self.session))
    }

    /// Whether a runtime entry point leads to the file, rather than only tests and tools.
    pub fn is_shipped(&self, module: ModuleId) -> bool {
        self.shipped.get_or_init(|| Usage::of_runtime(self.session)).modules[module] == Liveness::Used
    }

    pub fn has_runtime_entry(&self, package: PackageId) -> bool {
        self.session
            .entries()
            .any(|(module, entry)| entry.role == Role::Runtime && self.session.modules[module].package == package)
    }

    /// The files that rules report on. Fixtures are data, and often wrong on purpose.
    pub fn reportable(&self) -> impl Iterator<Item = (ModuleId, &'s Module)> + use<'s> {
        self.session.sources().filter(|(_, module)| module.folder != Some(Folder::Fixtures))
    }

    pub fn is_unused_file(&self, path: &str) -> bool {
        self.session.module_at(path).is_some_and(|module| self.usage.modules[module] != Liveness::Used)
    }
}

/// One pass over the rules.
pub(crate) struct Checking<'c, 's> {
    pub context: &'c Context<'s>,
    pub collector: &'c Collector<'c>,
    /// The flags of the rules to report; empty for all.
    pub only: &'c [&'static str],
}

impl<'s> std::ops::Deref for Checking<'_, 's> {
    type Target = Context<'s>;

    fn deref(&self) -> &Context<'s> {
        self.context
    }
}

impl Checking<'_, '_> {
    pub fn reports(&self, rule: &Rule) -> bool {
        (self.only.is_empty() || self.only.contains(&rule.flag)) && self.collector.is_on(rule)
    }

    /// A rule that is not reported still runs when that is the way to tell whether a comment is stale.
    pub fn collect<S: Subject>(&self, rule: &'static Rule, check: impl FnOnce() -> Vec<Draft<S>>) -> Vec<Finding<S>> {
        if self.reports(rule) {
            return self.collector.collect(rule, check);
        }
        let mut markers = self.collector.comments.markers();
        if self.reports(&crate::rules::stale_suppression::RULE)
            && markers.any(|(_, marker)| marker.rule_id().is_none_or(|id| id == rule.id))
        {
            self.collector.collect(rule, check);
        }
        Vec::new()
    }
}

pub(crate) fn locate(module: &Module, offset: u32) -> Location {
    Location::new(&module.path, module.position(offset))
}
