//! The sections of the bundle. An analysis adds its own with one function and one line of [`SECTIONS`].

use fallow_findings::{Collector, Findings, Headline};
use fallow_history::FileMeasure;
use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_navigate::Direction;
use fallow_navigate::trace::Accessors;
use fallow_project::Analysis;
use serde::Serialize;
use serde_json::json;

use super::EvidenceScope::{self, File, ProjectFilteredToFile, Symbol};
use super::EvidenceSection as Section;
use super::EvidenceStatus::{self, Unavailable};
use super::subject::Subject;
use crate::run::Run;
use crate::words::counted;

const CHAIN_DEPTH: u32 = 2;
const CHAIN_NODES: usize = 20;

/// Nothing for a section that was not asked for, or does not apply.
type Gather = fn(&Subject) -> Option<Section>;

const SECTIONS: &[(&str, Gather)] = &[
    ("trace_file", trace_file),
    ("trace_export", trace_export),
    ("dead_code", dead_code),
    ("duplication", duplication),
    ("complexity", complexity),
    ("security", security),
    ("impact_closure", impact_closure),
    ("churn", churn),
    ("symbol_chain", symbol_chain),
];

pub(super) fn gather(subject: &Subject) -> Vec<(&'static str, Section)> {
    let sections: Vec<_> = SECTIONS.par_iter().map(|(name, gather)| Some((*name, gather(subject)?))).collect();
    sections.into_iter().flatten().collect()
}

fn of_findings(scope: EvidenceScope, data: impl Serialize, findings: Vec<Headline>, noun: &str) -> Section {
    let section = Section::new(scope, data, counted(findings.len(), noun));
    Section { findings, ..section }
}

fn trace_file(Subject { file, .. }: &Subject) -> Option<Section> {
    let [exports, imports, importers] =
        [(file.exports.len(), "export"), (file.imports_from.len(), "file"), (file.imported_by.len(), "file")]
            .map(|(count, noun)| counted(count, noun));
    Some(Section::new(File, file, format!("{exports}; imports {imports}; imported by {importers}")))
}

fn trace_export(subject: &Subject) -> Option<Section> {
    subject.symbol.as_ref().map(|symbol| Section::new(Symbol, &symbol.trace, symbol.standing.reason.clone()))
}

fn dead_code(subject: &Subject) -> Option<Section> {
    let (findings, judgement) = subject.judged.clone().unzip();
    let findings = findings.unwrap_or_else(|| subject.dead_code());
    let (own, mut data) = (findings.headlines(), json!(findings));
    if let Some(judgement) = judgement {
        data["type_aware"] = json!(judgement);
    }
    data["total_issues"] = own.len().into();
    Some(of_findings(subject.scope_or(File), data, own, "finding"))
}

/// Production mode is a matter of what is used, so only the config's own setting for clones applies here.
fn duplication(subject: &Subject) -> Option<Section> {
    let (scope, options) = (subject.scope_or(ProjectFilteredToFile), fallow_dupes::Options::default());
    let search = |run: &Run| {
        let mut found = fallow_dupes::find(run.session, &options, &Collector::new(run.session, &[]));
        let own = subject.narrow(&mut found.groups);
        let data = json!({ "clone_groups": found.report(&options).clone_groups, "matched_count": own.len() });
        Ok(of_findings(scope, data, own, "clone group"))
    };
    let found = subject.run.in_mode(subject.run.session.project.config.production.is_on(Analysis::Dupes), search);
    Some(found.unwrap_or_else(|error| Section::missing(EvidenceStatus::Error, scope, &error.to_string())))
}

fn complexity(subject: &Subject) -> Option<Section> {
    let session = subject.run.session;
    let mut findings = fallow_health::find(session, &Default::default(), None, &Collector::new(session, &[])).findings;
    let own = subject.narrow(&mut findings);
    let data = json!({ "findings": findings, "matched_count": own.len() });
    Some(of_findings(subject.scope_or(ProjectFilteredToFile), data, own, "finding"))
}

fn security(subject: &Subject) -> Option<Section> {
    let scope = subject.scope_or(ProjectFilteredToFile);
    let mut findings = match fallow_security::find(subject.run.session) {
        Ok(found) => found.findings,
        Err(error) => return Some(Section::missing(EvidenceStatus::Error, scope, &error.to_string())),
    };
    let own = subject.narrow(&mut findings);
    let data = json!({ "security_findings": findings, "matched_count": own.len() });
    Some(of_findings(scope, data, own, "unverified candidate"))
}

fn impact_closure(subject: &Subject) -> Option<Section> {
    let closure = fallow_trace::impact_closure(&subject.tracer, subject.home);
    let (files, tests) =
        (counted(closure.affected_not_shown.len(), "file"), counted(closure.affected_tests.len(), "test"));
    Some(Section::new(ProjectFilteredToFile, closure, format!("a change can reach {files}, {tests} among them")))
}

fn churn(subject: &Subject) -> Option<Section> {
    subject.request.include_churn.then(|| churn_of(subject.run, &subject.module().path))
}

pub(crate) fn churn_of(run: &Run, path: &SlashPath) -> Section {
    let missing = |why: &str| Section::missing(Unavailable, ProjectFilteredToFile, why);
    let Some(history) = run.history else { return missing("The project is not in a git repository.") };
    let unranked = FileMeasure { path, complexity_density: 0.0, fan_in: 0, is_product: true };
    let report = history.hotspots(run.session, &[unranked], 1, true);
    let (summary, file) = (&report.hotspot_summary, report.hotspots.first());
    if file.is_none() && !summary.warnings.is_empty() {
        return missing(&summary.warnings.join(" "));
    }
    let commits = file.map_or(0, |file| file.commits);
    let data = json!({
        "file": path,
        "window": summary.since,
        "shallow_clone": summary.shallow_clone,
        "matched_count": report.hotspots.len(),
        "observed_commits": commits,
        "lines_added": file.map_or(0, |file| file.lines_added),
        "lines_deleted": file.map_or(0, |file| file.lines_deleted),
        "trend": file.map(|file| &file.trend),
        "ownership": file.map(|file| &file.ownership),
    });
    let expert = history.expert(path).map(|person| format!(", most by {}", person.identifier)).unwrap_or_default();
    Section::new(ProjectFilteredToFile, data, format!("{} in {}{expert}", counted(commits, "commit"), summary.since))
}

fn symbol_chain(subject: &Subject) -> Option<Section> {
    let name = subject.identity().export_name.filter(|_| subject.request.symbol_chain)?;
    let index = subject.run.index();
    Some(match index.find_targets(&subject.run.session.project.root, &format!("{}:{name}", subject.module().path)) {
        Ok(targets) => {
            let read = |path: &SlashPath| subject.run.session.project.read_text(path).ok();
            let directions = &[Direction::Callers, Direction::Callees];
            let chain = index.trace_tree(&Accessors::new(&read), targets[0], directions, CHAIN_DEPTH, CHAIN_NODES);
            Section::new(Symbol, &chain, chain.reason.clone())
        }
        Err(_) => Section::missing(Unavailable, Symbol, "The file only hands it on; inspect the one that defines it."),
    })
}
