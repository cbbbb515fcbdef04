//! The anchors of one page.

use rustc_hash::FxHashMap;

/// Each anchor in use, with the last suffix that was tried on it.
pub(crate) struct Anchors(FxHashMap<String, u32>);

impl Anchors {
    /// The empty anchor is kept for what comes before the first heading.
    pub fn new() -> Self {
        Self(FxHashMap::from_iter([(String::new(), 0)]))
    }

    pub fn claim(&mut self, wanted: &str) -> String {
        let mut anchor = wanted.to_owned();
        while self.0.contains_key(&anchor) {
            let suffix = self.0.entry(wanted.to_owned()).or_default();
            *suffix += 1;
            anchor = format!("{wanted}-{suffix}");
        }
        self.0.insert(anchor.clone(), 0);
        anchor
    }
}

/// A heading as GitHub spells it in a link.
pub(crate) fn slug(heading: &str) -> String {
    pattern!(r"[^\w\- ]").replace_all(&heading.to_lowercase(), "").replace(' ', "-")
}
