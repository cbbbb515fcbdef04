//! Finds security candidates: sinks, and the untrusted values that reach them.
//!
//! What libraries do is data, in `catalogue/`. The code here knows only JavaScript. It reports places to read, and
//! never that something can be exploited.

mod absent;
mod blind_spots;
mod candidate;
mod catalogue;
mod checks;
mod describe;
mod imports;
mod leaks;
mod looks;
mod operands;
mod program;
mod prototypes;
mod reach;
mod resolve;
mod scan;
mod search;
mod sketch;

use fallow_architecture::Architecture;
use fallow_findings::{Collector, Draft, Finding, Rule};
use fallow_graph::{Module, Session};
use fallow_host::parallel::{self, prelude::*};
use fallow_host::{Error, ErrorCode};
use fallow_project::{Outcome, SecurityCategories, Severity};
use fallow_syntax::Wanted;

pub use blind_spots::*;
pub use candidate::*;
pub use catalogue::{Category, categories};

use crate::describe::Describer;
use crate::program::Program;
use crate::reach::Reach;
use crate::scan::{Scanned, Scanner};

pub const SINK_RULE: Rule = Rule {
    id: "security-sink",
    key: "security-sink",
    flag: "security",
    title: "Security candidates",
    why: "A call or a setting that is dangerous with the wrong value.",
    default: Severity::Off,
};

pub const LEAK_RULE: Rule = Rule {
    id: "security-client-server-leak",
    key: "security-client-server-leak",
    flag: "security",
    title: "Server code in client bundles",
    why: "A client file imports code that reads a secret or only runs on a server.",
    default: Severity::Off,
};

pub const RULES: &[&Rule] = &[&SINK_RULE, &LEAK_RULE];

pub const WANTED: Wanted = Wanted { modules: true, flows: true, ..Wanted::NOTHING };

pub struct Candidates {
    /// The most urgent first.
    pub findings: Vec<Finding<SecurityCandidate>>,
    pub unseen: Unseen,
}

/// Asking is what turns the two rules on; a config can still turn them off.
pub fn find(session: &Session) -> Result<Candidates, Error> {
    let chosen = &session.project.config.security.categories;
    check_names(chosen)?;
    let is_on = |id: &str, opt_in: bool| {
        let names = |list: &Option<Vec<String>>| list.as_ref().map(|list| list.iter().any(|it| it == id));
        names(&chosen.include).unwrap_or(!opt_in) && names(&chosen.exclude) != Some(true)
    };
    let program = &Program::new(session);
    let is_category_on = |category: &Category| is_on(&category.id, category.opt_in);
    let scans: Vec<Scanned> =
        program.shipped.par_iter().map(|id| Scanner::scan(program, *id, &is_category_on)).collect();
    let scans = Vec::from_iter(program.shipped.iter().copied().zip(scans));

    let sources = Vec::from_iter(scans.iter().filter_map(|(id, scan)| Some((*id, scan.first_source?))));
    let (reach, boundaries) = (&Reach::new(session, &sources), &Architecture::load(&session.project)?.boundaries);
    let describer = &Describer { program, reach, boundaries };
    let of_sinks = || {
        let with_hits = scans.par_iter().filter(|(_, scan)| !scan.hits.is_empty());
        let described = with_hits.flat_map_iter(|(id, scan)| {
            let blast_radius = reach.blast_radius(*id);
            scan.hits.iter().map(move |hit| Draft::sure(describer.candidate(*id, blast_radius, hit)))
        });
        described.collect()
    };
    // Only `exclude` speaks of leaks: they have a rule of their own.
    let is_excluded = |leak: &SecurityCandidate| chosen.exclude.iter().flatten().any(|id| id == leak.category);
    let of_leaks = || describer.leaks().into_iter().filter(|leak| !is_excluded(leak)).map(Draft::sure).collect();
    let collector = Collector::new(session, &[SINK_RULE.key, LEAK_RULE.key]);
    let (mut findings, leaks) =
        parallel::join(|| collector.collect(&SINK_RULE, of_sinks), || collector.collect(&LEAK_RULE, of_leaks));
    findings.extend(leaks);
    for finding in &mut findings {
        finding.finding_id = format!("{:016x}", xxhash_rust::xxh3::xxh3_64(finding.finding_id.as_bytes()));
        finding.subject.stable_finding_id = format!("sec1:{}", finding.finding_id);
    }
    findings.sort_by_key(|it| (it.severity, !it.source_backed, !it.reachability.reachable_from_entry));

    let mut unseen = Unseen::default();
    for (id, scan) in &scans {
        let module = &session.modules[*id];
        unseen.files.extend(has_unresolved_edge(module).then(|| module.path.clone()));
        let calls = scan.computed_calls.iter().map(|at| (at, "computed-member", "computed-member-expression"));
        for (offset, reason, expression_kind) in
            calls.chain(scan.unfinished.iter().map(|at| (at, "search-limit", "sink")))
        {
            unseen.calls.push(UnresolvedCallee { location: describer.location(*id, *offset), reason, expression_kind });
        }
    }
    Ok(Candidates { findings, unseen })
}

fn has_unresolved_edge(module: &Module) -> bool {
    module.facts.module.has_computed_import
        || module.imports().any(|(import, link)| import.is_required() && link.outcome == Outcome::Missing)
}

/// A slip in `include` would turn the whole search off without a word.
fn check_names(chosen: &SecurityCategories) -> Result<(), Error> {
    let known = || categories().map(|category| category.id.as_str()).chain(leaks::CATEGORIES);
    let Some(unknown) = chosen.include.iter().chain(&chosen.exclude).flatten().find(|id| !known().any(|it| it == *id))
    else {
        return Ok(());
    };
    let guess =
        fallow_project::nearest(unknown, known()).map(|near| format!("Did you mean `{near}`? ")).unwrap_or_default();
    Err(Error::new(
        ErrorCode::InvalidConfig,
        format!("security.categories in the config names `{unknown}`, which is no category"),
    )
    .with_help(format!("{guess}The categories are listed in node_modules/fallow/docs/security.md.")))
}
