//! In every project of `tests/cases`, each trace says what the findings say, and has the evidence for it.

use std::fs;

use fallow_dead_code::{Options, analyze};
use fallow_findings::Headline;
use fallow_graph::{ModuleId, Session};
use fallow_host::parallel;
use fallow_project::OpenOptions;
use fallow_trace::{Standing, SymbolTrace, Tracer, UseStatus, trace_dependency, trace_export, trace_file};

use crate::archive::sections;

const MEMBER_RULES: &[&str] = &["unused-class-member", "unused-enum-member", "unused-store-member"];

struct Case<'s> {
    session: &'s Session,
    tracer: Tracer<'s>,
    findings: Vec<Headline>,
    /// The config may hide findings here, which leaves the verdicts as they are.
    hides_findings: bool,
    problems: Vec<String>,
}

fn verdict(standing: &Standing) -> (UseStatus, &Option<String>, bool) {
    (standing.status, &standing.doubt, standing.suppressed)
}

impl Case<'_> {
    fn compare(&mut self, rules: &[&str], path: &str, subject: &str, verdict: (UseStatus, &Option<String>, bool)) {
        let (status, doubt, suppressed) = verdict;
        let is_about_it = |finding: &&Headline| {
            rules.contains(&finding.rule.id) && **finding.path() == *path && finding.subject == subject
        };
        let agrees = match self.findings.iter().find(is_about_it) {
            Some(finding) => status > UseStatus::Kept && !suppressed && finding.confidence_reason == *doubt,
            None => status <= UseStatus::Kept || suppressed || self.hides_findings,
        };
        self.require(agrees, format!("{path} {subject} is {status:?} ({doubt:?}), unlike in the findings"));
    }

    fn require(&mut self, holds: bool, problem: String) {
        self.problems.extend((!holds).then_some(problem));
    }

    fn check_file(&mut self, id: ModuleId) {
        let file = trace_file(&self.tracer, id);
        self.compare(&["unused-file"], &file.file, "", verdict(&file.standing));
        let has_chain = !file.reachability.entry_points.is_empty();
        self.require(has_chain == file.is_reachable, format!("{} has a chain: {has_chain}", file.file));
        for export in &file.exports {
            let Ok(SymbolTrace::Export(trace)) = trace_export(&self.tracer, id, &export.name) else {
                panic!("{}", export.name)
            };
            let Standing { status, reason, .. } = &trace.standing;
            // What is kept inside an unused file goes with the file.
            if file.is_reachable {
                self.compare(&["unused-export", "unused-type"], &file.file, &export.name, verdict(&trace.standing));
            }
            let has_evidence = trace
                .direct_references
                .iter()
                .chain(&trace.possible_references)
                .any(|reference| !reference.from_unused_file)
                || !trace.exposed_by.is_empty()
                || reason.starts_with("Read by a framework");
            let problem = format!("{} {} is {status:?}: {reason}", file.file, export.name);
            self.require(has_evidence == (*status == UseStatus::Used) && export.status == *status, problem);
        }
        self.check_members(id);
    }

    fn check_members(&mut self, id: ModuleId) {
        let module = &self.session.modules[id];
        let symbols = &module.facts.symbols;
        let typed = symbols.decls.iter().flat_map(|owner| {
            owner
                .members()
                .map(|member| format!("{}.{}", symbols.names[owner.name], symbols.names[symbols.decls[member].name]))
        });
        let stores = module.facts.components.stores.iter();
        let stored =
            stores.flat_map(|store| store.members.iter().map(|member| format!("{}.{}", store.name, member.name)));
        for name in typed.chain(stored) {
            if let Ok(SymbolTrace::Member(trace)) = trace_export(&self.tracer, id, &name)
                && trace.owner_is_used
            {
                self.compare(MEMBER_RULES, &module.path, &name, verdict(&trace.standing));
            }
        }
        let reported = self
            .findings
            .iter()
            .filter(|finding| MEMBER_RULES.contains(&finding.rule.id) && *finding.path() == module.path);
        for name in Vec::from_iter(reported.map(|finding| finding.subject.clone())) {
            let is_traced = matches!(trace_export(&self.tracer, id, &name), Ok(SymbolTrace::Member(trace)) if !trace.standing.is_used);
            self.require(is_traced, format!("{} {name} is a finding, and its trace does not say so", module.path));
        }
    }

    fn check_dependency(&mut self, name: &str) {
        let trace = trace_dependency(&self.tracer, name, &|_| true, None).unwrap();
        for declared in &trace.declared_in {
            let rules = ["unused-dependency", "unused-dev-dependency", "unused-optional-dependency"];
            self.compare(&rules, &declared.path, name, (declared.status, &declared.doubt, false));
        }
        let has_evidence = !trace.imports.is_empty() || !trace.indirect_uses.is_empty();
        let is_credited = trace.declared_in.iter().any(|declared| declared.status == UseStatus::Used);
        self.require(has_evidence || !is_credited, format!("{name} is used without evidence"));
    }
}

fn problems_in(text: &str) -> Vec<String> {
    let sections = sections(text);
    let files: Vec<(&str, &str)> = sections.iter().map(|(path, text)| (*path, text.as_str())).collect();
    let production = files.iter().any(|(name, text)| *name == "options" && text.contains("production"));
    let session = crate::open(&files, &OpenOptions { production: Some(production), ..OpenOptions::default() });
    let mut case = Case {
        session: &session,
        tracer: Tracer::new(&session),
        findings: analyze(&session, &Options { show_cascade: true, ..Options::default() }).headlines(),
        hides_findings: ["\"off\"", "ignoreFindings"].iter().any(|word| text.contains(word)),
        problems: Vec::new(),
    };
    session.sources().for_each(|(id, _)| case.check_file(id));
    let declared = session.project.packages.iter().flat_map(|package| &package.manifest.dependencies);
    declared.for_each(|dependency| case.check_dependency(&dependency.name));
    case.problems
}

#[test]
fn traces_agree_with_the_findings_of_every_case() {
    let (mut ran, mut problems) = (0, Vec::new());
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases")).unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap();
        let found = parallel::with_workers(Some(1), || problems_in(&text)).unwrap();
        problems.extend(found.iter().map(|problem| format!("{}: {problem}", path.file_name().unwrap().display())));
        ran += 1;
    }
    problems.sort();
    assert!(ran > 0 && problems.is_empty(), "{ran} cases ran\n{}", problems.join("\n"));
}
