//! Feeds runs to the impact store. Bookkeeping never fails a run or changes its findings.

use fallow_findings::{Attribution, Comments, Headline, Marker};
use fallow_host::{Host, SlashPath};
use fallow_impact::{Comment, ImpactCounts, Observation, RunKind, Sight, Sighting, Store, Witness};
use fallow_project::git::Git;
use fallow_review::Change;
use fallow_syntax::Extent;
use rustc_hash::FxHashSet;

use crate::operations::audit::{AuditBody, AuditPart, AuditRequest, AuditVerdict, Audited};
use crate::run::Run;
use crate::words::counted;
use crate::{NextStep, Sifted, VERSION};

const UNUSED_FILE: &str = "unused-file";

/// `disk` is the real one, whatever state of the project the run is on.
pub(crate) fn note_audit(disk: &dyn Host, run: &Run, request: &AuditRequest, change: &Change, body: &AuditBody) {
    let Some(store) = tracking_store(disk, run) else { return };
    let parts = [
        body.dead_code.as_ref().map(|body| &body.checked.outcome.sifted),
        body.duplication.as_ref().map(|body| &body.sifted),
        body.complexity.as_ref().map(|body| &body.sifted),
    ];
    // Styles are checked more or less deeply from one change to the next, so their findings come and go.
    let followed = body.tally.iter().filter(|audited| audited.part != AuditPart::Styling);
    let of_audited = |Audited { attribution, finding, .. }: &Audited| Sighting {
        new_since: (*attribution == Attribution::Introduced).then(|| base_of(change)),
        ..sighting(finding)
    };
    let left_out = parts.iter().flatten().flat_map(|part| &part.left_out).map(sighting);
    let findings = followed.map(of_audited).chain(left_out).collect();
    let options = format!(
        "audit {:?}",
        (request.dead_code, request.parts.rule_flags(), request.max_crap, &request.coverage, &request.coverage_root)
    );
    let counts = ImpactCounts::new(
        body.summary.dead_code_issues,
        body.summary.complexity_findings,
        body.summary.duplication_clone_groups,
    );
    let kind =
        RunKind::Audit { failed: body.verdict == AuditVerdict::Fail, gate_marker: request.gate_marker.as_deref() };
    let viewpoint = Viewpoint::new(disk, run, Some(change), &parts, &body.tally);
    viewpoint.record(&store, kind, counts, findings, &options);
}

/// Notes a bare run, if it covers the whole project. `options` spells the flags that bear on its findings.
pub(crate) fn note_bare_run(run: &Run, parts: [Option<&Sifted>; 3], options: impl FnOnce() -> String) {
    let [Some(dead_code), duplication, Some(health)] = parts else { return };
    let lacks_clones = duplication.is_none() && run.session.project.config.duplicates.enabled;
    if lacks_clones || !run.scope.is_whole() || dead_code.narrowings.contains(&"issue-type-filter") {
        return;
    }
    let disk = &*run.context.host;
    let Some(store) = tracking_store(disk, run) else { return };
    let clones = duplication.map_or(0, |part| part.headlines.len());
    let counts = ImpactCounts::new(dead_code.headlines.len(), health.headlines.len(), clones);
    let findings = parts.iter().flatten().flat_map(|part| part.all()).map(sighting).collect();
    Viewpoint::new(disk, run, None, &parts, &[]).record(&store, RunKind::WholeProject, counts, findings, &options());
}

/// The `impact-report` step, at most once a week. Asking for it uses it up.
pub(crate) fn weekly_step(run: &Run) -> Option<NextStep> {
    let report = Store::open(&*run.context.host, &run.session.project.root)?.take_weekly_report()?;
    let news =
        [(report.containment_count, "commit", "stopped at the gate"), (report.resolved_total, "finding", "resolved")];
    let news = news
        .iter()
        .filter(|(count, ..)| *count > 0)
        .map(|(count, noun, what)| format!("{} {what}", counted(*count, noun)));
    let advice = if run.context.policy.for_person { "" } else { ". Tell the user in one line" };
    let reason = format!("So far, {}{advice}", Vec::from_iter(news).join(", "));
    Some(run.next_step("impact-report", &["impact"], reason))
}

fn tracking_store<'a>(disk: &'a dyn Host, run: &Run) -> Option<Store<'a>> {
    Store::open(disk, &run.session.project.root).filter(Store::is_tracking)
}

fn sighting(finding: &Headline) -> Sighting {
    let mut paths: Vec<String> = finding.places.iter().map(|place| place.path.as_str().to_owned()).collect();
    paths.dedup();
    let (id, rule, symbol) = (finding.id.clone(), finding.rule.id.to_owned(), finding.subject.clone());
    Sighting { id, rule, paths, symbol, new_since: None }
}

fn base_of(change: &Change) -> String {
    change.base_sha.clone().unwrap_or_default()
}

/// What one run was in a position to see.
struct Viewpoint<'a> {
    disk: &'a dyn Host,
    run: &'a Run<'a>,
    change: Option<&'a Change>,
    parts: &'a [Option<&'a Sifted>],
    /// Whatever else is wrong with these goes unreported.
    unused_files: FxHashSet<&'a str>,
}

impl<'a> Viewpoint<'a> {
    fn new(
        disk: &'a dyn Host,
        run: &'a Run<'a>,
        change: Option<&'a Change>,
        parts: &'a [Option<&'a Sifted>],
        tally: &'a [Audited],
    ) -> Self {
        let all = parts.iter().flatten().flat_map(|part| part.all()).chain(tally.iter().map(|it| &it.finding));
        let unused_files = all.filter(|it| it.rule.id == UNUSED_FILE).map(|it| it.path().as_str()).collect();
        Self { disk, run, change, parts, unused_files }
    }

    fn record(&self, store: &Store, kind: RunKind, counts: ImpactCounts, findings: Vec<Sighting>, options: &str) {
        let project = &self.run.session.project;
        let git = project.repository.as_ref().map(|top| Git::at(self.disk, top, &project.root));
        let head = git.as_ref().and_then(|git| git.find_commit("HEAD").ok()?);
        let branch = git.as_ref().and_then(|git| git.look_up(&["symbolic-ref", "--quiet", "HEAD"]).ok()?);
        let sight = self.run.scope.is_whole().then(|| Sight {
            settings: self.settings(options),
            findings,
            comments: Comments::of(self.run.session).markers().map(|(path, it)| self.comment(path, it)).collect(),
            witness: self,
        });
        let (head_sha, branch) = (head.as_ref().map(|commit| commit.hash()), branch.as_deref());
        // `fallow impact` names a store that cannot be read, and a read-only caller cannot write one.
        store.record(&Observation { kind, counts, head_sha, branch, sight }).ok();
    }

    fn settings(&self, options: &str) -> String {
        let project = &self.run.session.project;
        let narrowings = Vec::from_iter(self.parts.iter().map(|part| part.map(|part| &part.narrowings)));
        let is_staged = self.change.is_some_and(|change| change.is_staged);
        format!(
            "{VERSION} {options} {narrowings:?} {is_staged} {} {:?}",
            project.max_file_size_mb, project.config.sources
        )
    }

    fn comment(&self, path: &SlashPath, marker: &Marker) -> Comment {
        let line = (marker.comment.extent == Extent::NextLine).then(|| {
            let (text, at) = (self.text(path).unwrap_or_default(), marker.comment.next_line.saturating_sub(1));
            text.lines().nth(at as usize).unwrap_or("").trim().to_owned()
        });
        Comment { path: path.as_str().to_owned(), rule: marker.rule_id().map(str::to_owned), line }
    }

    /// Whether the file was read in full or is gone. One that is ignored, too large or broken hides its findings.
    fn has_read(&self, path: &str) -> bool {
        let session = self.run.session;
        match session.module_at(path).map(|id| &session.modules[id]) {
            Some(module) => module.is_own && module.is_understood(),
            None => {
                matches!(SlashPath::new(path).extension(), "json" | "yaml")
                    || self.disk.kind(&session.project.root.join(path)).is_err()
            }
        }
    }

    /// An audit reports all that is in a changed file, and all that is new since its base.
    fn audit_covers(&self, change: &Change, finding: &Sighting) -> bool {
        let is_changed = |path: &String| change.touches(path) || change.touched_before(path);
        // Taking a file out of the index fixes nothing.
        let is_as_on_disk = |path: &String| {
            let on_disk = self.disk.read_text(&self.run.session.project.root.join(path), u64::MAX).ok();
            on_disk.as_deref().unwrap_or("").lines().eq(self.text(path).unwrap_or_default().lines())
        };
        (finding.paths.iter().any(is_changed) || finding.new_since == Some(base_of(change)))
            && (!change.is_staged || finding.paths.iter().all(is_as_on_disk))
    }
}

impl Witness for Viewpoint<'_> {
    fn could_see(&self, finding: &Sighting) -> bool {
        finding.paths.iter().all(|path| self.has_read(path) && !self.unused_files.contains(&**path))
            && self.change.is_none_or(|change| self.audit_covers(change, finding))
    }

    fn text(&self, path: &str) -> Option<String> {
        self.run.session.project.read_text(&SlashPath::new(path)).ok()
    }
}
