//! The rules that a team sets for its own code: zones with what they may import and call, and rule packs.
//!
//! [`Architecture::load`] reads them and needs no source text; the checks in [`checks`] hold a parsed project to them.

mod boundaries;
mod callee;
pub mod checks;
mod discovery;
mod guard;
mod idle;
mod listing;
mod packs;
mod presets;
mod zones;

use fallow_host::{Error, SlashPath};
use fallow_project::{Diagnostic, Project, Visibility};
use fallow_syntax::Language;

pub use boundaries::Boundaries;
pub use guard::*;
pub use idle::unconfigured;
pub use listing::*;
pub use packs::{PolicyKind, RulePack};

/// The default is a project without zones or packs.
#[derive(Debug, Default)]
pub struct Architecture {
    pub boundaries: Boundaries,
    policies: Vec<packs::Policy>,
}

impl Architecture {
    pub fn load(project: &Project) -> Result<Self, Error> {
        Self::load_with(project, &[])
    }

    /// As it will be once the `planned` files exist.
    fn load_with(project: &Project, planned: &[SlashPath]) -> Result<Self, Error> {
        let boundaries = Boundaries::resolve(project, planned)?;
        let policies = packs::load(project, &boundaries)?;
        Ok(Self { boundaries, policies })
    }

    /// A remark for each zone or rule that loads, and checks nothing.
    pub fn diagnostics(&self, project: &Project) -> Vec<Diagnostic> {
        idle::diagnose(project, &self.boundaries, &self.policies)
    }
}

/// Whether the checks read the facts that [`fallow_syntax::Wanted::calls`] asks for.
pub fn needs_calls(project: &Project) -> bool {
    has_zones(project) || !project.config.rule_packs.is_empty()
}

fn has_zones(project: &Project) -> bool {
    project.config.boundaries.preset.is_some() || !project.config.boundaries.zones.is_empty()
}

fn source_files(project: &Project) -> impl Iterator<Item = &SlashPath> {
    let own = project.listing.files().iter().filter(|file| file.visibility == Visibility::Own);
    own.map(|file| &file.path).filter(|path| Language::of(path).is_some())
}

/// What is wrong with a setting, and what to do about it.
struct Mistake {
    /// The JSON pointer to the setting.
    pointer: String,
    cause: String,
    remedy: String,
}

impl Mistake {
    fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { pointer: String::new(), cause: cause.into(), remedy: remedy.into() }
    }

    /// Puts the keys that lead to it before those already known.
    fn at(self, keys: &str) -> Self {
        Self { pointer: format!("/{keys}{}", self.pointer), ..self }
    }
}
