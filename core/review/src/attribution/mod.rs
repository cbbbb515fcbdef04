//! Which findings a change introduced, worsened or only inherited.

mod cycles;
mod findings;
mod functions;

use fallow_findings::{Attribution, Headline};
use rustc_hash::FxHashMap;

use crate::{Comparison, Side};

/// By finding id. A finding that has nothing to do with the change is not among them.
pub type Attributions = FxHashMap<String, Attribution>;

impl Comparison<'_> {
    pub fn touches(&self, finding: &Headline) -> bool {
        finding.places.iter().any(|place| self.change.touches(&place.path))
    }

    /// A clone group is new when the change wrote one of its copies, so the base needs no search of its own.
    pub fn attribute_clones(&self, groups: &[Headline]) -> Attributions {
        let is_added = |place| {
            let version = self.version_at(place, Side::After);
            version.is_some_and(|version| self.growth().is_added(version.tokens_at(place)))
        };
        let attribute = |group: &'_ Headline, is_new| {
            (group.id.clone(), if is_new { Attribution::Introduced } else { Attribution::Inherited })
        };
        groups.iter().filter(|it| self.touches(it)).map(|it| attribute(it, it.places.iter().any(is_added))).collect()
    }

    /// Whether the changed files hold a name more or less often than they did.
    pub fn changes_mentions_of(&self, name: &str) -> bool {
        let count = |side| self.all_versions(side).map(|(_, version)| version.mentions_of(name)).sum::<usize>();
        count(Side::Before) != count(Side::After)
    }

    fn version_at(&self, place: &fallow_findings::Place, side: Side) -> Option<&crate::Version> {
        let file = match side {
            Side::Before => self.change.index_before(&place.path),
            Side::After => self.change.index_after(&place.path),
        };
        self.version(file?, side)
    }
}
