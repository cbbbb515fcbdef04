//! Gathers what a report on runtime coverage is made from: the counts, the static facts and the change.

use fallow_captures::Observations;
use fallow_findings::group::CodeOwners;
use fallow_findings::{Collector, Grouping};
use fallow_graph::{Prepared, Session};
use fallow_host::{Error, ErrorCode};
use fallow_project::Project;
use fallow_review::{Base, Change};
use fallow_runtime::{ChangedLines, Options, RuntimeCoverage, RuntimeDataSource, StaticFacts, Touched};

use super::{RuntimeLimitParams, RuntimeListParams, RuntimeRequest};
use crate::operations::audit::AuditRequest;
use crate::operations::check_health::{HealthInputParams, HealthRequest, inputs};
use crate::run::Run;
use crate::sift::GroupParams;
use crate::values::NonNegative;

/// A question about local captures.
pub(crate) struct Inquiry<'a> {
    path: &'a str,
    coverage_root: Option<&'a str>,
    settings: Settings,
}

/// What shapes a report, wherever its counts come from.
pub(crate) struct Settings {
    pub limits: RuntimeLimitParams,
    pub max_crap: Option<NonNegative>,
    pub top: Option<usize>,
    pub group: GroupParams,
    /// Where the test coverage behind CRAP scores is.
    pub tests: HealthInputParams,
}

impl<'a> Inquiry<'a> {
    pub fn of(request: &'a RuntimeRequest) -> Self {
        let settings = Settings::new(request.limits, request.lists, request.group);
        Self { path: &request.coverage, coverage_root: request.coverage_root.as_deref(), settings }
    }

    pub fn of_health(request: &'a HealthRequest) -> Option<Self> {
        let &HealthRequest { ref runtime, max_crap, top, group, .. } = request;
        let (path, coverage_root) = (runtime.runtime_coverage.as_deref()?, request.inputs.coverage_root.as_deref());
        let settings = Settings { limits: runtime.limits, max_crap, top, group, tests: request.inputs.clone() };
        Some(Self { path, coverage_root, settings })
    }

    pub fn of_audit(request: &'a AuditRequest) -> Option<Self> {
        let &AuditRequest { ref runtime, max_crap, group, .. } = request;
        let (path, coverage_root) = (runtime.runtime_coverage.as_deref()?, request.coverage_root.as_deref());
        let tests = request.health(Default::default(), false).inputs;
        Some(Self {
            path,
            coverage_root,
            settings: Settings { limits: runtime.limits, max_crap, top: None, group, tests },
        })
    }

    pub fn answer(&self, run: &Run, audited: Option<&Change>) -> Result<RuntimeCoverage, Error> {
        self.settings.answer(run, audited, RuntimeDataSource::Local, |session| {
            let path = session.project.root.join(self.path);
            run.stage("captures", || fallow_captures::read(session, &path, self.coverage_root))
        })
    }
}

pub(crate) fn changed_lines(session: &Session, change: &Change) -> ChangedLines {
    let mut lines = ChangedLines::default();
    for file in change.files.iter().filter(|it| it.after.as_ref().is_some_and(|path| session.module_at(path).is_some()))
    {
        if let [before, Some((path, after))] = change.both_texts(file) {
            lines.add(path, &before.map(|(_, text)| text).unwrap_or_default(), &after);
        }
    }
    lines
}

impl Settings {
    pub fn new(limits: RuntimeLimitParams, lists: RuntimeListParams, group: GroupParams) -> Self {
        Self { limits, max_crap: lists.max_crap, top: lists.top, group, tests: HealthInputParams::default() }
    }

    /// `read` gives the counts for a state of the project. Without an `audited` change, the scope tells whether
    /// there is one.
    pub fn answer(
        &self,
        run: &Run,
        audited: Option<&Change>,
        data_source: RuntimeDataSource,
        mut read: impl FnMut(&Session) -> Result<Observations, Error>,
    ) -> Result<RuntimeCoverage, Error> {
        let mut observations = read(run.session)?;
        let Project { host, root, config, .. } = &run.session.project;
        let reasons = run.scope_params.reasons(run.scope);
        let since = run.scope_params.request(run.context, config).changed_since;
        let since = since.filter(|_| reasons.contains(&"changed-since"));
        let of_ref = since.map(|name| Change::read(host, root, Base::Named { name: &name, source: "--changed-since" }));
        let of_ref = of_ref.transpose()?;
        let (change, has_diff) = (audited.or(of_ref.as_ref()), reasons.contains(&"diff-filter"));

        // A capture from production shows the code before the change. A diff names no base, so the usual one is tried.
        let stale = observations.files.iter().filter(|file| file.is_stale);
        let stale = Vec::from_iter(stale.map(|file| &run.session.modules[file.module].path));
        let needs_base = has_diff && change.is_none() && !stale.is_empty();
        let guessed = needs_base.then(|| Change::read(host, root, Base::Default).ok()).flatten();
        if let Some(change) = change.or(guessed.as_ref()).filter(|it| stale.iter().any(|path| it.touches(path))) {
            let before = run.load_base(Prepared::new(Project::open(change.with_old_texts()?, run.options)?), change);
            fallow_runtime::carry_over(run.session, &mut observations, &before, &read(&before)?);
        }
        let lines = change.map(|change| changed_lines(run.session, change));
        let touched = lines.as_ref().map(Touched::Lines).or(has_diff.then_some(Touched::InScope));
        self.report(run, &observations, data_source, touched)
    }

    /// The session needs [`fallow_runtime::WANTED`].
    pub fn report(
        &self,
        run: &Run,
        observations: &Observations,
        data_source: RuntimeDataSource,
        touched: Option<Touched>,
    ) -> Result<RuntimeCoverage, Error> {
        let (session, project) = (run.session, &run.session.project);
        let grouping = self.group.group_by.map(|by| Grouping::new(project, by)).transpose()?;
        let owners = match CodeOwners::load(project) {
            Err(absent) if absent.code == ErrorCode::InvalidParameters => None,
            loaded => Some(loaded?),
        };
        let (index, collector) = (run.index(), &Collector::new(session, &[]));
        let rules = fallow_dead_code::Options { only: fallow_runtime::DEAD_CODE_FLAGS.to_vec(), ..Default::default() };
        let dead_code = run.stage("dead code", || fallow_dead_code::analyze_with(session, &rules, collector)).findings;
        let limits = fallow_health::Options { max_crap: self.max_crap.map(NonNegative::get), ..Default::default() };
        let tested = inputs::coverage(run, &self.tests)?;
        let complexity = fallow_health::find(session, &limits, tested.as_ref(), collector).findings;

        let facts =
            StaticFacts { index: &index, dead_code: &dead_code, complexity: &complexity, owners: owners.as_ref() };
        let options = Options {
            limits: self.limits.or_defaults(),
            data_source,
            scope: run.scope,
            touched,
            grouping: self.group.group_by.zip(grouping.as_ref()),
        };
        let mut report = run.stage("runtime", || fallow_runtime::report(session, observations, &facts, &options));
        report.truncate(self.top.unwrap_or(usize::MAX));
        Ok(report)
    }
}
