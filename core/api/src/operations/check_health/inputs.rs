//! What health takes from outside itself: a coverage file, and the results of the other analyses.

use fallow_dead_code::DeadCodeFindings;
use fallow_findings::{Collector, Confidence, Finding};
use fallow_health::{CloneSite, DeadCode, Debts, Duplication, Recorded};
use fallow_host::{Error, SlashPath, parallel};
use rustc_hash::FxHashSet;

use super::{HealthInputParams, HealthRequest};
use crate::env;
use crate::run::Run;

const DEAD_CODE_FLAGS: [&str; 4] = ["unused-files", "unused-exports", "unused-deps", "circular-deps"];

/// A parameter beats a variable, which beats the config.
pub(crate) fn coverage(run: &Run, params: &HealthInputParams) -> Result<Option<Recorded>, Error> {
    let project = &run.session.project;
    let setting = |given: &Option<String>, variable, configured: &Option<String>| {
        let inherited = env::read(&*project.host, variable, "a path", |text| Some(text.to_owned()))?;
        Ok::<_, Error>(given.clone().or(inherited).or(configured.clone()))
    };
    let health = &project.config.health;
    let Some(written) = setting(&params.coverage, "FALLOW_COVERAGE", &health.coverage)? else { return Ok(None) };
    let root = setting(&params.coverage_root, "FALLOW_COVERAGE_ROOT", &health.coverage_root)?;
    run.stage("coverage", || Recorded::load(project, &project.root.join(&written), root.as_deref())).map(Some)
}

/// Adds to `known` what the request needs besides.
pub(super) fn complete(run: &Run, request: &HealthRequest, known: Debts, has_tokens: bool) -> Debts {
    let session = run.session;
    let find_dead_code = || {
        let options = fallow_dead_code::Options { only: DEAD_CODE_FLAGS.to_vec(), ..Default::default() };
        dead_code(&fallow_dead_code::analyze_with(session, &options, &Collector::new(session, &[])).findings)
    };
    let find_clones = || duplication(&fallow_dupes::find(session, &Default::default(), &Collector::new(session, &[])));
    let compares = has_tokens && session.project.config.duplicates.enabled;
    let (dead_code, duplication) = parallel::join(
        || known.dead_code.or_else(|| request.needs_dead_code().then(|| run.stage("dead code", find_dead_code))),
        || known.duplication.or_else(|| compares.then(|| run.stage("duplication", find_clones))),
    );
    Debts { dead_code, duplication: duplication.filter(|_| session.project.config.duplicates.enabled) }
}

/// Only what is certain counts, and nothing that would go with an unused file.
pub(crate) fn dead_code(findings: &DeadCodeFindings) -> DeadCode {
    fn sure<S>(findings: &[Finding<S>]) -> impl Iterator<Item = &Finding<S>> {
        findings.iter().filter(|finding| finding.confidence == Confidence::High)
    }
    let unused: FxHashSet<&SlashPath> = findings.unused_files.iter().map(|file| &file.path).collect();
    let exports = sure(&findings.unused_exports).filter(|export| !unused.contains(&export.location.path));
    let cycles =
        sure(&findings.circular_dependencies).filter(|cycle| !cycle.files.iter().all(|file| unused.contains(file)));
    let dependencies =
        [&findings.unused_dependencies, &findings.unused_dev_dependencies, &findings.unused_optional_dependencies];
    DeadCode {
        unused_files: sure(&findings.unused_files).map(|file| file.path.clone()).collect(),
        unused_exports: exports.map(|export| (export.location.path.clone(), export.export_name.clone())).collect(),
        unused_dependencies: dependencies
            .into_iter()
            .flat_map(|list| sure(list))
            .map(|unused| unused.path.clone())
            .collect(),
        cycles: cycles.map(|cycle| cycle.files.clone()).collect(),
    }
}

pub(crate) fn duplication(found: &fallow_dupes::Found) -> Duplication {
    let sites = |group: &fallow_dupes::CloneGroup| {
        let site = |copy: &fallow_dupes::CloneInstance| CloneSite {
            path: copy.file.clone(),
            start_line: copy.start_line,
            end_line: copy.end_line,
            fingerprint: group.fingerprint.clone(),
        };
        group.instances.iter().map(site).collect()
    };
    Duplication { files: found.compared.clone(), groups: found.groups.iter().map(sites).collect() }
}
