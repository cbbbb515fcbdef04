//! Finds what each complex function was before the change, under whatever name and in whatever file.

use std::cell::OnceCell;

use fallow_findings::{Attribution, Subject};
use fallow_health::HealthFinding;
use fallow_syntax::FunctionMetrics;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Attributions;
use crate::runs::Profile;
use crate::{Comparison, Side, Version};

/// The least likeness of a function to its earlier self, when their names do not say so.
const LEAST_LIKENESS: f64 = 0.5;
/// The least share of an extracted function that its source held.
const LEAST_EXTRACTED: f64 = 0.6;

struct Function<'v> {
    file: usize,
    version: &'v Version,
    metrics: &'v FunctionMetrics,
    profile: OnceCell<Profile>,
}

impl<'v> Function<'v> {
    fn new(file: usize, version: &'v Version, metrics: &'v FunctionMetrics) -> Self {
        Self { file, version, metrics, profile: OnceCell::new() }
    }

    fn profile(&self) -> &Profile {
        self.profile.get_or_init(|| Profile::new(self.version.tokens_of(self.metrics)))
    }

    fn key(&self) -> (usize, &'v str) {
        (self.file, &self.metrics.name)
    }

    fn is_named(&self) -> bool {
        !self.metrics.name.starts_with('<')
    }

    /// Functions of very different sizes cannot be alike, and sizes are cheap to compare.
    fn may_resemble(&self, other: &Self) -> bool {
        let sizes = [self, other].map(|it| it.metrics.end - it.metrics.offset);
        sizes[0] / 3 <= sizes[1] && sizes[1] / 3 <= sizes[0]
    }
}

impl Comparison<'_> {
    /// Holds the findings in changed files. Each is judged against its earlier self under today's limits and coverage.
    pub fn attribute_functions(&self, findings: &[HealthFinding]) -> Attributions {
        let mut attributions = Attributions::default();
        let mut current = Vec::new();
        for finding in findings {
            let Some(file) = self.change.index_after(&finding.path) else { continue };
            let attribution = match self.function_of(file, finding) {
                Some(function) => {
                    current.push((finding, function));
                    Attribution::Introduced
                }
                None => {
                    finding.attribute_length(self.version(file, Side::Before).map(|it| it.facts.lines.line_count()))
                }
            };
            attributions.insert(finding.finding_id.clone(), attribution);
        }
        if !current.is_empty() {
            let judged = self.judge(&current).into_iter().zip(&current);
            attributions.extend(judged.map(|(attribution, (finding, _))| (finding.finding_id.clone(), attribution)));
        }
        attributions
    }

    fn function_of(&self, file: usize, finding: &HealthFinding) -> Option<Function<'_>> {
        let version = self.version(file, Side::After).filter(|_| finding.max_file_lines.is_none())?;
        let offset = version.offset_of(&finding.places()[0]);
        Some(Function::new(file, version, version.facts.functions.iter().find(|it| it.offset == offset)?))
    }

    fn functions(&self, side: Side) -> impl Iterator<Item = Function<'_>> {
        self.all_versions(side).flat_map(|(file, version)| {
            version.facts.functions.iter().map(move |metrics| Function::new(file, version, metrics))
        })
    }

    fn judge(&self, current: &[(&HealthFinding, Function)]) -> Vec<Attribution> {
        let earlier: Vec<Function> = self.functions(Side::Before).collect();
        let policy = self.after.project.config.health.cyclomatic_policy;
        let against = |now: usize, then: usize| current[now].0.attribute_against(earlier[then].metrics, policy);
        let mut by_key: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        earlier.iter().enumerate().for_each(|(at, function)| by_key.entry(function.key()).or_default().push(at));
        let mut partners = Partners { of_current: vec![None; current.len()], taken: FxHashSet::default() };

        let mut namesakes = Vec::new();
        for (now, (_, function)) in current.iter().enumerate() {
            for &then in by_key.get(&function.key()).into_iter().flatten() {
                if function.is_named() || function.may_resemble(&earlier[then]) {
                    let likeness = function.profile().likeness(earlier[then].profile());
                    namesakes
                        .extend((function.is_named() || likeness >= LEAST_LIKENESS).then_some((likeness, now, then)));
                }
            }
        }
        partners.choose(namesakes);

        // A function that still stands under its name has not moved, so whatever resembles it is a copy.
        let standing: FxHashSet<_> =
            self.functions(Side::After).filter(Function::is_named).map(|it| it.key()).collect();
        let is_free = |then: &usize| !partners.taken.contains(then) && !standing.contains(&earlier[*then].key());
        let free: Vec<usize> = (0..earlier.len()).filter(is_free).collect();
        let mut lookalikes = Vec::new();
        for (now, (_, function)) in current.iter().enumerate().filter(|&(now, _)| partners.of_current[now].is_none()) {
            let is_candidate = |&&then: &&usize| {
                against(now, then) != Attribution::Introduced && function.may_resemble(&earlier[then])
            };
            let scored = free
                .iter()
                .filter(is_candidate)
                .map(|&it| (function.profile().likeness(earlier[it].profile()), now, it));
            lookalikes.extend(scored.filter(|&(likeness, ..)| likeness >= LEAST_LIKENESS));
        }
        partners.choose(lookalikes);

        let is_extracted = |now: usize, function: &Function| {
            let is_source = |then: usize| {
                against(now, then) == Attribution::Inherited
                    && function.profile().share_in(earlier[then].profile()) >= LEAST_EXTRACTED
            };
            !self.growth().is_added(function.version.tokens_of(function.metrics)) && (0..earlier.len()).any(is_source)
        };
        let attribute = |(now, (_, function)): (usize, &(_, Function))| match partners.of_current[now]
            .map_or(Attribution::Introduced, |then| against(now, then))
        {
            Attribution::Introduced if is_extracted(now, function) => Attribution::Inherited,
            attribution => attribution,
        };
        current.iter().enumerate().map(attribute).collect()
    }
}

struct Partners {
    of_current: Vec<Option<usize>>,
    taken: FxHashSet<usize>,
}

impl Partners {
    /// Takes the likest pairs first, and each function once.
    fn choose(&mut self, mut pairs: Vec<(f64, usize, usize)>) {
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, now, then) in pairs {
            if self.of_current[now].is_none() && self.taken.insert(then) {
                self.of_current[now] = Some(then);
            }
        }
    }
}
