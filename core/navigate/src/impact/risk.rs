//! How risky a change is, and why.

use fallow_host::words::counted;

use super::report::{ChangeRisk, ChangeRiskLevel};

/// The least number of calling files for each number of points.
const BREADTH_POINTS: [(usize, u32); 3] = [(50, 4), (20, 3), (5, 2)];
/// So many callers are breadth even in few files.
const MANY_CALLERS: usize = 15;
const MANY_MODULES: usize = 4;
const MEDIUM_POINTS: u32 = 2;
const HIGH_POINTS: u32 = 4;
const MOST_NAMED: usize = 3;

/// What the risk is judged by. Only product code counts, except in `broken_uses`.
pub(super) struct Evidence {
    pub changes_product: bool,
    pub depth: u32,
    pub callers: usize,
    pub calling_files: usize,
    pub modules: usize,
    /// Entry points that hold changed code or pass it on.
    pub entries: Vec<String>,
    pub broken_uses: usize,
    /// What those uses miss.
    pub missing: Vec<String>,
    pub untested: Vec<String>,
    pub has_tests: bool,
}

impl Evidence {
    pub fn judge(&self) -> ChangeRisk {
        let found = [self.breakage(), self.breadth(), self.spread(), self.exposure(), self.lack_of_tests()];
        let (points, reasons): (Vec<u32>, Vec<String>) = found.into_iter().flatten().unzip();
        let level = match points.into_iter().sum() {
            HIGH_POINTS.. => ChangeRiskLevel::High,
            MEDIUM_POINTS.. => ChangeRiskLevel::Medium,
            _ => ChangeRiskLevel::Low,
        };
        ChangeRisk { level, reasons }
    }

    fn breakage(&self) -> Option<(u32, String)> {
        let places = counted(self.broken_uses, "place");
        (self.broken_uses > 0)
            .then(|| (HIGH_POINTS, format!("Removed but still used in {places}: {}.", some_of(&self.missing))))
    }

    fn breadth(&self) -> Option<(u32, String)> {
        let of_files = BREADTH_POINTS.iter().find(|(least, _)| self.calling_files >= *least).map_or(0, |it| it.1);
        let points = of_files.max(if self.callers >= MANY_CALLERS { MEDIUM_POINTS } else { 0 });
        let (callers, files) = (counted(self.callers, "caller"), counted(self.calling_files, "product file"));
        match self.callers {
            _ if !self.changes_product => Some((0, "No product code changes.".to_owned())),
            0 if self.broken_uses > 0 => None,
            0 => Some((0, "No other product code was found to call or name it.".to_owned())),
            _ => Some((points, format!("It reaches {callers} in {files} within depth {}.", self.depth))),
        }
    }

    fn spread(&self) -> Option<(u32, String)> {
        (self.modules > 1)
            .then(|| (u32::from(self.modules >= MANY_MODULES), format!("It crosses {} modules.", self.modules)))
    }

    fn exposure(&self) -> Option<(u32, String)> {
        let reason =
            || format!("It may be public: an entry point holds or re-exports its file ({}).", some_of(&self.entries));
        (!self.entries.is_empty()).then(|| (1, reason()))
    }

    fn lack_of_tests(&self) -> Option<(u32, String)> {
        match self.untested[..] {
            [] => (self.changes_product && !self.has_tests).then(|| (0, "No test reaches it.".to_owned())),
            _ => Some((1, format!("No test reaches {}.", some_of(&self.untested)))),
        }
    }
}

pub(super) fn some_of(names: &[String]) -> String {
    match names.split_at(names.len().min(MOST_NAMED)) {
        (all, []) => all.join(", "),
        (first, rest) => format!("{} and {} more", first.join(", "), rest.len()),
    }
}
