//! What rules share. Anything that only some need is computed when first asked for.

use std::sync::OnceLock;

use fallow_findings::Location;
use fallow_graph::{Liveness, Module, ModuleId, Session, Usage};
use fallow_project::Folder;

use crate::dependency_use::DependencyUse;

pub(crate) struct Context<'s> {
    pub session: &'s Session,
    pub usage: Usage,
    dependencies: OnceLock<DependencyUse<'s>>,
}

impl<'s> Context<'s> {
    pub fn new(session: &'s Session, check_entries: bool) -> Self {
        Self { session, usage: Usage::compute(session, check_entries), dependencies: OnceLock::new() }
    }

    pub fn dependencies(&self) -> &DependencyUse<'s> {
        self.dependencies.get_or_init(|| DependencyUse::compute(self.session))
    }

    /// The files that rules report on. Fixtures are data, and often wrong on purpose.
    pub fn reportable(&self) -> impl Iterator<Item = (ModuleId, &'s Module)> + use<'s> {
        self.session.sources().filter(|(_, module)| module.folder != Some(Folder::Fixtures))
    }

    pub fn is_unused_file(&self, path: &str) -> bool {
        self.session.module_at(path).is_some_and(|module| self.usage.modules[module] != Liveness::Used)
    }
}

pub(crate) fn locate(module: &Module, offset: u32) -> Location {
    Location::new(&module.path, module.position(offset))
}
