//! One analysis run: opens the project, parses it once, and wraps the results in the shared envelope.

use std::sync::Mutex;

use fallow_graph::Session;
use fallow_host::{Error, parallel};
use fallow_project::Project;
use fallow_syntax::Wanted;

use crate::envelope::{NextStep, ReportFooter, ReportHeader, StageTiming};
use crate::gate::GateOutcome;
use crate::values::AtLeast;
use crate::{CommonParams, Context, VERSION, env, shell};

const MOST_NEXT_STEPS: usize = 3;

pub(crate) struct Run<'a> {
    pub context: &'a Context,
    pub session: &'a Session,
    common: &'a CommonParams,
    suggest: bool,
    started_ms: f64,
    timings: Mutex<Vec<(&'static str, f64)>>,
}

impl Context {
    /// Loads the facts that `wanted` asks for and hands them to `work`, on the worker threads.
    pub(crate) fn analyze<T: Send>(
        &self,
        common: &CommonParams,
        wanted: impl FnOnce(&Project) -> Wanted + Send,
        work: impl FnOnce(&Run) -> T + Send,
    ) -> Result<T, Error> {
        let started_ms = self.host.clock_ms();
        let options = common.open_options(self)?;
        let suggest = env::switch(&*self.host, "FALLOW_SUGGESTIONS")?.unwrap_or(true);
        parallel::with_workers(common.threads.map(AtLeast::count), || {
            let mut project = Project::open(self.host.clone(), &options)?;
            project.diagnostics.extend(project.config.unknown_rules(&known_rules()));
            let wanted = wanted(&project);
            let session = Session::load(project, wanted);
            let timings = Mutex::new(session.timings.clone());
            let answer = work(&Run { context: self, session: &session, common, suggest, started_ms, timings });
            if self.one_shot {
                std::mem::forget(session);
            }
            Ok(answer)
        })?
    }
}

fn known_rules() -> Vec<&'static str> {
    let dead_code = fallow_dead_code::RULES.iter().flat_map(|rule| [rule.key, rule.id]);
    dead_code.chain(fallow_health::RULE_KEYS).collect()
}

impl Run<'_> {
    /// Runs a step that progress and `--performance` know as `name`.
    pub fn stage<T>(&self, name: &'static str, work: impl FnOnce() -> T) -> T {
        if let Some(progress) = &self.context.progress {
            progress(name, 0, 0);
        }
        let started_ms = self.context.host.clock_ms();
        let result = work();
        let took_ms = self.context.host.clock_ms() - started_ms;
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

    pub fn footer(&self, gates: Vec<GateOutcome>, mut next_steps: Vec<NextStep>) -> ReportFooter {
        next_steps.truncate(if self.suggest { MOST_NEXT_STEPS } else { 0 });
        ReportFooter {
            gate_outcomes: gates.into_iter().map(|gate| (gate.name, gate)).collect(),
            workspace_diagnostics: self.session.diagnostics(),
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
