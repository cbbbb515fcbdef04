//! Whether something is used and why, and how an entry point leads to a file.

use fallow_dead_code::Verdict;
use fallow_findings::Place;
use fallow_graph::{ModuleId, RootCause};
use fallow_project::{Origin, Role};
use rustc_hash::FxHashMap;
use serde::Serialize;
use tsify::Tsify;

use crate::{ImportHop, Tracer, is_false};

/// `kept`: no use is known, yet it is no finding. `unknown`: a finding of low confidence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum UseStatus {
    Used,
    Kept,
    Unknown,
    Unused,
}

impl UseStatus {
    pub(crate) fn of(verdict: &Verdict) -> Self {
        match verdict {
            Verdict::Used => Self::Used,
            Verdict::Kept(_) => Self::Kept,
            Verdict::Unknown(_) => Self::Unknown,
            Verdict::Unused => Self::Unused,
        }
    }
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct Standing {
    /// False exactly when the dead-code rules find it unused, with or without a doubt.
    pub is_used: bool,
    pub status: UseStatus,
    pub reason: String,
    /// What may use it all the same; the `confidence_reason` of its finding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// It is unused, and a `fallow-ignore` comment hides the finding.
    #[serde(default, skip_serializing_if = "is_false")]
    pub suppressed: bool,
}

impl Standing {
    /// `evidence` says what uses it, or that nothing does.
    pub(crate) fn new(verdict: Verdict, evidence: String) -> Self {
        let status = UseStatus::of(&verdict);
        let (reason, doubt) = match verdict {
            Verdict::Used | Verdict::Unused => (evidence, None),
            Verdict::Kept(why) => (format!("{evidence}, but it stays: {why}"), None),
            Verdict::Unknown(doubt) => (format!("{evidence}, but {doubt}"), Some(doubt)),
        };
        Self { is_used: status <= UseStatus::Kept, status, reason, doubt, suppressed: false }
    }

    /// Notes a comment that hides the rule `id` at `place`.
    pub(crate) fn at(mut self, tracer: &Tracer, id: &str, place: &Place) -> Self {
        self.suppressed = !self.is_used && tracer.comments.hide(id, None, place);
        if self.suppressed {
            self.reason += "; a fallow-ignore comment hides the finding";
        }
        self
    }
}

/// Why a file is loaded without an import.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Tsify)]
pub struct EntryReason {
    pub file: String,
    /// The manifest field, plugin, setting or custom.
    pub source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<String>,
    #[tsify(type = "\"runtime\" | \"support\" | \"test\"")]
    pub role: &'static str,
}

impl EntryReason {
    pub fn label(&self) -> String {
        self.script.as_ref().map_or_else(|| self.source.clone(), |script| format!("{} \"{script}\"", self.source))
    }
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct Reachability {
    /// Why the entry point at the start of `entry_chain` is one; that is the file itself when the chain is empty.
    pub entry_points: Vec<EntryReason>,
    /// The shortest way from an entry point to the file.
    pub entry_chain: Vec<ImportHop>,
}

impl Tracer<'_> {
    pub(crate) fn describe_root(&self, module: ModuleId, cause: RootCause) -> EntryReason {
        let (source, script, role) = match cause {
            RootCause::Entry(entry) => {
                let script = if let Origin::Script(name) = &entry.origin { Some(name.to_string()) } else { None };
                (entry.origin.label(), script, entry.role)
            }
            RootCause::Convention => ("framework convention".to_owned(), None, Role::Support),
            RootCause::Custom(custom) => (custom.to_owned(), None, Role::Support),
        };
        let role = match role {
            Role::Runtime => "runtime",
            Role::Support => "support",
            Role::Test => "test",
        };
        EntryReason { file: self.session.modules[module].path.to_string(), source, script, role }
    }

    /// The roots that load their file, strongest reason first for each.
    pub(crate) fn loading_roots(&self) -> impl Iterator<Item = (ModuleId, RootCause<'_>)> {
        self.roots
            .iter()
            .map(|root| (root.module, root.cause))
            .filter(|(_, cause)| !matches!(cause, RootCause::Convention))
    }

    pub(crate) fn is_entry_point(&self, module: ModuleId) -> bool {
        self.loading_roots().any(|(root, _)| root == module)
    }

    pub(crate) fn reachability(&self, target: ModuleId) -> Reachability {
        let mut roles: FxHashMap<ModuleId, Role> = FxHashMap::default();
        for (module, cause) in self.loading_roots() {
            roles.entry(module).or_insert(if let RootCause::Entry(entry) = cause { entry.role } else { Role::Support });
        }
        let mut leads_to: FxHashMap<_, _> = [(target, None)].into_iter().collect();
        let mut level = vec![target];
        let start = loop {
            // Of equally near entry points, one that ships says most.
            let nearest = level.iter().filter_map(|module| Some((roles.get(module)?, *module))).min();
            if nearest.is_some() || level.is_empty() {
                break nearest.map(|(_, module)| module);
            }
            for module in std::mem::take(&mut level) {
                for (dependent, edge) in self.dependents(module) {
                    leads_to.entry(dependent).or_insert_with(|| {
                        level.push(dependent);
                        Some((module, edge))
                    });
                }
            }
        };
        let (mut entry_chain, mut at) = (Vec::new(), start.unwrap_or(target));
        while let Some((next, edge)) = leads_to[&at] {
            entry_chain.push(ImportHop::new(self.session, at, next, edge));
            at = next;
        }
        let reasons = self.loading_roots().filter(|(module, _)| Some(*module) == start);
        let mut entry_points: Vec<_> = reasons.map(|(module, cause)| self.describe_root(module, cause)).collect();
        entry_points.dedup();
        Reachability { entry_points, entry_chain }
    }
}
