//! The candidates that a change answers for.

use fallow_findings::Finding;
use fallow_findings::scope::RequestStatus;
use fallow_host::Error;
use fallow_review::Comparison;
use fallow_security::{Candidates, SecurityCandidate};
use fallow_syntax::Wanted;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::search;
use crate::operations::runtime::changed_lines;
use crate::params::invalid;
use crate::review::{ChangeParams, Reviewing};
use crate::run::Run;
use crate::words::counted;
use crate::{CommonParams, Context, GateOutcome, GateStatus, ScopeParams};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum SecurityGateMode {
    New,
    NewlyReachable,
}

#[derive(Serialize, Tsify)]
pub struct SecurityGate {
    pub mode: SecurityGateMode,
    pub verdict: GateStatus,
    pub new_count: usize,
}

impl SecurityGate {
    pub(super) fn new(mode: SecurityGateMode, new_count: usize) -> Self {
        Self { mode, verdict: if new_count > 0 { GateStatus::Fail } else { GateStatus::Pass }, new_count }
    }

    pub(super) fn outcome(&self) -> GateOutcome {
        let noun = if self.mode == SecurityGateMode::New {
            "new security candidate"
        } else {
            "newly reachable security candidate"
        };
        GateOutcome::new("security", self.new_count > 0, self.new_count.into(), counted(self.new_count, noun))
    }
}

/// Hands `report` the candidates that fail the gate. A gate that cannot see the change is an error, never a pass.
pub(super) fn run<T: Send>(
    context: &Context,
    mode: SecurityGateMode,
    scope: &ScopeParams,
    common: &CommonParams,
    wanted: Wanted,
    report: impl FnOnce(&Run, Candidates) -> Result<T, Error> + Send,
) -> Result<T, Error> {
    let request = scope.request(context, &Default::default());
    if let Some(base) = request.changed_since {
        let params = &ChangeParams { base: Some(base), staged: false, scope: scope.clone() };
        return context.compare(
            &Reviewing { params, common, history: None },
            |_, _| wanted,
            |run, comparison| {
                let mut found = search(run)?;
                narrow(&mut found.findings, mode, comparison)?;
                report(run, found)
            },
        );
    }
    match (mode, request.diff) {
        (SecurityGateMode::New, Some(_)) => context.analyze_in(
            common,
            scope,
            |_| wanted,
            |run| {
                let failed =
                    run.scope.outcomes().remove("diff-filter").filter(|it| it.status != RequestStatus::Applied);
                match failed {
                    Some(outcome) => Err(invalid("--gate new cannot use the diff".to_owned())
                        .with_help(outcome.message.unwrap_or_default())),
                    None => report(run, search(run)?),
                }
            },
        ),
        (SecurityGateMode::New, None) => Err(invalid("--gate new needs a change to look at".to_owned())
            .with_help("Add --changed-since REF, --diff-file FILE or --diff-stdin.")),
        (SecurityGateMode::NewlyReachable, _) => {
            Err(invalid("--gate newly-reachable needs the project as it was".to_owned())
                .with_help("Add --changed-since REF. A diff does not tell what was reachable before."))
        }
    }
}

/// Keeps what has no match in the base and, for `new`, what has a changed line on its way.
fn narrow(
    findings: &mut Vec<Finding<SecurityCandidate>>,
    mode: SecurityGateMode,
    comparison: &Comparison,
) -> Result<(), Error> {
    let is_new_mode = mode == SecurityGateMode::New;
    let counts = |it: &SecurityCandidate| is_new_mode || it.reachability.reachable_from_entry;
    // A known sink is news again when a source comes to reach it.
    let key = |it: &SecurityCandidate, path: &str| (it.key_in(path), is_new_mode && it.source_backed);
    let mut before = FxHashMap::<_, usize>::default();
    for old in fallow_security::find(comparison.before)?.findings.iter().filter(|it| counts(it)) {
        let path = comparison.change.new_path(&old.location.path).unwrap_or(&old.location.path);
        *before.entry(key(old, path)).or_default() += 1;
    }
    let lines = changed_lines(comparison.after, comparison.change);
    let is_edited = |it: &SecurityCandidate| {
        let way = if it.source_backed { &it.trace[..] } else { &[] };
        let mut places = way.iter().map(|hop| &hop.location).chain([&it.location]);
        is_new_mode && places.any(|at| lines.reach(&at.path, at.line, at.line))
    };
    let mut takes_match =
        |key| before.get_mut(&key).is_some_and(|left| std::mem::replace(left, left.saturating_sub(1)) > 0);
    findings.retain(|it| {
        let (own, as_backed) = (key(it, &it.location.path), (it.key_in(&it.location.path), true));
        counts(it) && (is_edited(it) || !(takes_match(own) || takes_match(as_backed)))
    });
    Ok(())
}
