//! One analysis run: opens the project, parses it once, and wraps the results in the shared envelope.

use std::collections::BTreeMap;
use std::sync::Mutex;

use fallow_findings::Scope;
use fallow_graph::{Keeping, Prepared, Session};
use fallow_history::History;
use fallow_host::{Error, parallel};
use fallow_project::{Analysis, Diagnostic, DiagnosticKind, OpenOptions, Project};
use fallow_review::Change;
use fallow_syntax::Wanted;

use crate::envelope::{NextStep, ReportFooter, ReportHeader, StageTiming};
use crate::gate::{GateOutcome, GateStatus};
use crate::operations::audit::{Auditor, NEW_CLONE_RULE};
use crate::values::AtLeast;
use crate::words::counted;
use crate::{CommonParams, Context, ScopeParams, VERSION, env, shell};

const MOST_NEXT_STEPS: usize = 3;
const GAPS_NAMED: usize = 3;

#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub context: &'a Context,
    pub session: &'a Session,
    /// Present when the opening asked for it, and the project has one.
    pub history: Option<&'a History>,
    pub scope: &'a Scope,
    pub scope_params: &'a ScopeParams,
    /// Present in an audit.
    pub auditor: Option<&'a Auditor<'a>>,
    pub wanted: Wanted,
    keeping: Keeping<'a>,
    common: &'a CommonParams,
    pub options: &'a OpenOptions,
    suggest: bool,
    started_ms: f64,
    timings: &'a Mutex<Vec<(&'static str, f64)>>,
}

/// How to open a project.
pub(crate) struct Opening<'a> {
    pub common: &'a CommonParams,
    /// Without one the report is whole, whatever the environment says.
    pub scope: Option<&'a ScopeParams>,
    /// Whose production mode applies.
    pub analysis: Analysis,
    /// The version history to read beside the parse.
    pub history: Option<&'a fallow_history::Request>,
}

type Work<'a> = Box<dyn FnOnce(&Run, Option<Prepared>) -> Result<(), Error> + Send + 'a>;

impl Context {
    /// Loads the facts that `wanted` asks for and hands them to `work`, on the worker threads.
    pub(crate) fn analyze<T: Send>(
        &self,
        common: &CommonParams,
        wanted: impl FnOnce(&Project) -> Wanted + Send,
        work: impl FnOnce(&Run) -> T + Send,
    ) -> Result<T, Error> {
        self.open(&Opening { common, scope: None, analysis: Analysis::DeadCode, history: None }, wanted, |run| {
            Ok(work(run))
        })
    }

    /// As [`Self::analyze`], for a report that a scope can narrow.
    pub(crate) fn analyze_in<T: Send>(
        &self,
        common: &CommonParams,
        scope: &ScopeParams,
        wanted: impl FnOnce(&Project) -> Wanted + Send,
        work: impl FnOnce(&Run) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        self.open(&Opening { common, scope: Some(scope), analysis: Analysis::DeadCode, history: None }, wanted, work)
    }

    pub(crate) fn open<T: Send>(
        &self,
        opening: &Opening,
        wanted: impl FnOnce(&Project) -> Wanted + Send,
        work: impl FnOnce(&Run) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        self.open_changed(opening, None, wanted, |run, _| work(run))
    }

    /// With a change, `work` also gets the project as it was, ready for [`Run::load_base`].
    pub(crate) fn open_changed<T: Send>(
        &self,
        opening: &Opening,
        change: Option<&Change>,
        wanted: impl FnOnce(&Project) -> Wanted + Send,
        work: impl FnOnce(&Run, Option<Prepared>) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let mut answer = None;
        let work = Box::new(|run: &Run, base| work(run, base).map(|value| answer = Some(value)));
        self.open_for(opening, change, Box::new(wanted), work)?;
        Ok(answer.expect("the work has run"))
    }

    /// Not generic, or every operation would carry a copy of it.
    fn open_for(
        &self,
        opening: &Opening,
        change: Option<&Change>,
        wanted: Box<dyn FnOnce(&Project) -> Wanted + Send + '_>,
        work: Work,
    ) -> Result<(), Error> {
        let keeping = match &self.store {
            _ if opening.common.no_cache => Keeping::Nowhere,
            Some(store) => Keeping::InMemory(store),
            None if self.one_shot => Keeping::OnDisk,
            None => Keeping::Nowhere,
        };
        let (started_ms, common) = (self.host.clock_ms(), opening.common);
        let options = &common.options_for(self, opening.analysis)?;
        let suggest = env::switch(&*self.host, "FALLOW_SUGGESTIONS")?.unwrap_or(true);
        parallel::with_workers(common.threads.map(AtLeast::count), || {
            let mut project = Project::open(self.host.clone(), options)?;
            project.diagnostics.extend(project.config.unknown_rules(&known_rules()));
            project.diagnostics.extend(fallow_architecture::Architecture::load(&project)?.diagnostics(&project));
            let request = opening.scope.map(|scope| scope.request(self, &project.config)).unwrap_or_default();
            let scope = &Scope::resolve(&project, &request)?;
            let scope_params = &opening.scope.cloned().unwrap_or_default();
            let wanted = wanted(&project);
            let reader = opening.history.map(|request| fallow_history::Reader::new(&project, request)).transpose()?;
            let today = change.map(|change| (change, project.config.clone()));
            let base = || today.map(|(change, config)| change.project_before(&config, options).map(Prepared::new));
            let ((base, session), history) = parallel::join(
                || parallel::join(base, || Session::load_with(project, wanted, keeping)),
                || reader.map(|reader| self.timed(|| reader.read())),
            );
            self.with_session(session, |session| {
                let history_ms = history.as_ref().map(|&(_, took_ms)| ("history", took_ms));
                let timings = &Mutex::new(session.timings.iter().copied().chain(history_ms).collect());
                let history = history.map_or(Ok(None), |(history, _)| history)?;
                let run = Run {
                    context: self,
                    session,
                    history: history.as_ref(),
                    scope,
                    scope_params,
                    auditor: None,
                    wanted,
                    keeping,
                    common,
                    options,
                    suggest,
                    started_ms,
                    timings,
                };
                work(&run, base.transpose()?)
            })
        })?
    }

    /// The answer, and its milliseconds.
    fn timed<T>(&self, work: impl FnOnce() -> T) -> (T, f64) {
        let started_ms = self.host.clock_ms();
        (work(), self.host.clock_ms() - started_ms)
    }

    pub(crate) fn with_session<T>(&self, session: Session, work: impl FnOnce(&Session) -> T) -> T {
        let answer = work(&session);
        if self.one_shot {
            std::mem::forget(session);
        }
        answer
    }
}

pub(crate) fn known_rules() -> Vec<&'static str> {
    crate::rules()
        .into_iter()
        .flat_map(|rule| [rule.key, rule.id])
        .chain(fallow_health::RULE_KEYS)
        .chain([NEW_CLONE_RULE])
        .collect()
}

impl Run<'_> {
    /// Goes on with the same project in the other production mode, which has other files and so needs its own parse.
    pub fn in_other_mode<T>(&self, wanted: Wanted, work: impl FnOnce(&Run) -> Result<T, Error>) -> Result<T, Error> {
        let options = OpenOptions { production: Some(!self.session.project.production), ..self.options.clone() };
        let project = Project::open(self.context.host.clone(), &options)?;
        let session = Session::load_with(project, wanted, self.keeping);
        self.context.with_session(session, |session| work(&Run { session, ..*self }))
    }

    /// Goes on with the same facts, in production mode or out of it.
    pub fn in_mode<T>(&self, production: bool, work: impl FnOnce(&Run) -> Result<T, Error>) -> Result<T, Error> {
        if production == self.session.project.production { work(self) } else { self.in_other_mode(self.wanted, work) }
    }

    /// This run's project as it was before `change`.
    pub fn load_base(&self, project: Prepared, change: &Change) -> Session {
        self.session.load_sibling(project, self.wanted, &|path| change.touches(path))
    }

    /// The run with a stage that came before it.
    pub fn after_stage(&self, name: &'static str, took_ms: f64) -> Self {
        self.timings.lock().expect("nothing panics under this lock").insert(0, (name, took_ms));
        Self { started_ms: self.started_ms - took_ms, ..*self }
    }

    pub fn audited_by<'b>(&'b self, auditor: &'b Auditor<'b>) -> Run<'b> {
        Run { auditor: Some(auditor), ..*self }
    }

    /// Runs a step that progress and `--performance` know as `name`.
    pub fn stage<T>(&self, name: &'static str, work: impl FnOnce() -> T) -> T {
        if let Some(progress) = &self.context.progress {
            progress(name, 0, 0);
        }
        let (result, took_ms) = self.context.timed(work);
        self.timings.lock().expect("nothing panics under this lock").push((name, took_ms));
        result
    }

    /// Suggests running `fallow` with `words` on the same project.
    pub fn next_step(&self, id: &str, words: &[&str], reason: String) -> NextStep {
        let mut words: Vec<String> = words.iter().map(|&word| word.to_owned()).collect();
        words.extend(self.common.flags(self.context));
        NextStep { id: id.to_owned(), command: shell::command(&words), reason }
    }

    pub fn header(&self) -> ReportHeader {
        ReportHeader { version: VERSION.to_owned(), elapsed_ms: self.elapsed_ms().round() as u32 }
    }

    /// As [`Self::footer`], for a report of findings, whose next steps the nudges lead.
    pub fn report_footer(&self, gates: Vec<GateOutcome>, steps: Vec<NextStep>, has_findings: bool) -> ReportFooter {
        let nudges = if self.suggest { crate::nudges::steps(self, has_findings) } else { Vec::new() };
        self.footer(gates, nudges.into_iter().chain(steps).collect())
    }

    pub fn footer(&self, gates: Vec<GateOutcome>, next_steps: Vec<NextStep>) -> ReportFooter {
        self.footer_with(self.session.diagnostics(), gates, next_steps)
    }

    /// An operation without gates always passes, so `failOnParseError` joins only where there are some.
    pub fn footer_with(
        &self,
        diagnostics: Vec<Diagnostic>,
        mut gates: Vec<GateOutcome>,
        mut next_steps: Vec<NextStep>,
    ) -> ReportFooter {
        next_steps.truncate(if self.suggest { MOST_NEXT_STEPS } else { 0 });
        if !gates.is_empty() && (self.common.fail_on_parse_error || self.session.project.config.fail_on_parse_error) {
            gates.push(parse_gate(&diagnostics));
        }
        let mut warnings = self.scope.warnings();
        warnings.extend(gates.iter().filter_map(|gate| gate.warning(self.context.policy)));
        warnings.extend(gap_warning(&diagnostics).filter(|_| !self.context.policy.for_person));

        // The bare run can have one gate for each analysis under a name; the worst speaks for all.
        gates.sort_by_key(|gate| (gate.fails_the_run(), gate.status == GateStatus::Fail));
        ReportFooter {
            gate_outcomes: BTreeMap::from_iter(gates.into_iter().map(|gate| (gate.name, gate))),
            request_outcomes: self.scope.outcomes(),
            workspace_diagnostics: diagnostics,
            warnings,
            next_steps,
            performance: if self.common.performance { self.stage_timings() } else { Vec::new() },
            source_files: self.session.sources().count(),
        }
    }

    fn stage_timings(&self) -> Vec<StageTiming> {
        let timings = self.timings.lock().expect("nothing panics under this lock");
        let stages = timings.iter().copied().chain([("total", self.elapsed_ms())]);
        stages.map(|(stage, ms)| StageTiming { stage: stage.to_owned(), ms: (ms * 10.0).round() / 10.0 }).collect()
    }

    fn elapsed_ms(&self) -> f64 {
        self.context.host.clock_ms() - self.started_ms
    }
}

fn parse_gate(diagnostics: &[Diagnostic]) -> GateOutcome {
    let is_unparsed =
        |gap: &&Diagnostic| matches!(gap.kind, DiagnosticKind::ParseError | DiagnosticKind::NestingTooDeep);
    let count = diagnostics.iter().filter(is_unparsed).count();
    GateOutcome::new("parse-error", count > 0, count.into(), format!("{} that did not parse", counted(count, "file")))
}

fn gap_warning(diagnostics: &[Diagnostic]) -> Option<String> {
    let paths: Vec<&str> =
        diagnostics.iter().filter(|gap| gap.degrades_analysis).map(|gap| gap.path.as_str()).collect();
    let named = paths[..paths.len().min(GAPS_NAMED)].join(", ") + if paths.len() > GAPS_NAMED { ", …" } else { "" };
    let problems = counted(paths.len(), "problem");
    (!paths.is_empty()).then(|| format!("The analysis is incomplete: workspace_diagnostics has {problems} ({named})."))
}
