//! Each file and function with its measures and its limits, from which every part of the report is drawn.

use fallow_graph::{Module, ModuleId, Session};
use fallow_host::parallel::prelude::*;
use fallow_project::{CyclomaticPolicy, Globs, is_test_path};
use fallow_syntax::{FunctionMetrics, Position};

use crate::coverage::{Coverage, TestReach};
use crate::limits::{Exception, Limits};
use crate::{Recorded, Thresholds};

pub(crate) struct MeasuredFile<'s> {
    pub id: ModuleId,
    pub module: &'s Module,
    /// Neither a test, nor a fixture, nor a sample.
    pub is_product: bool,
    pub lines: u32,
    /// 0 for any number.
    pub max_lines: u32,
    /// In source order.
    pub functions: Vec<MeasuredFunction<'s>>,
    pub exceptions: Vec<Exception<'s>>,
}

pub(crate) struct MeasuredFunction<'s> {
    pub metrics: &'s FunctionMetrics,
    pub start: Position,
    pub end: Position,
    /// As the config's policy counts it.
    pub cyclomatic: u32,
    /// `None` for code that needs no tests, or whose tests are out of sight.
    pub coverage: Option<Coverage>,
    pub limits: Thresholds,
    pub is_overridden: bool,
}

impl MeasuredFunction<'_> {
    pub fn line_count(&self) -> u32 {
        self.end.line - self.start.line + 1
    }

    pub fn crap(&self) -> Option<f64> {
        self.coverage.map(|coverage| coverage.crap(self.cyclomatic))
    }

    pub fn reaches_crap(&self, limit: f64) -> bool {
        limit > 0.0 && self.crap().is_some_and(|crap| crap >= limit)
    }
}

pub(crate) fn cyclomatic_of(metrics: &FunctionMetrics, policy: CyclomaticPolicy) -> u32 {
    match policy {
        CyclomaticPolicy::Standard => metrics.cyclomatic,
        CyclomaticPolicy::LiteralMembership => metrics.cyclomatic - metrics.membership_branches,
    }
}

pub(crate) fn is_product(module: &Module) -> bool {
    module.folder.is_none() && !is_test_path(&module.path)
}

pub(crate) fn files<'s>(
    session: &'s Session,
    limits: &Limits<'s>,
    tests: &TestReach,
    recorded: Option<&Recorded>,
) -> Vec<MeasuredFile<'s>> {
    let health = &session.project.config.health;
    let ignored = Globs::new(&health.ignore);
    let sources: Vec<_> = session.sources().filter(|(_, module)| !ignored.matches(&module.path)).collect();
    let measure = |(id, module)| {
        let mut file = MeasuredFile::new(id, module, limits, health.cyclomatic_policy);
        if file.is_product {
            // Production mode leaves the tests out, and everything would seem untested.
            if !session.project.production {
                tests.estimate(&mut file);
            }
            recorded.inspect(|recorded| recorded.apply(&mut file));
        }
        file
    };
    sources.into_par_iter().map(measure).collect()
}

impl<'s> MeasuredFile<'s> {
    fn new(id: ModuleId, module: &'s Module, limits: &Limits<'s>, policy: CyclomaticPolicy) -> Self {
        let exceptions = limits.exceptions_in(module);
        let measure = |metrics: &'s FunctionMetrics| {
            let start = module.position(metrics.offset);
            let own_limits = limits.of_function(&exceptions, &metrics.name, start.line);
            MeasuredFunction {
                metrics,
                start,
                end: module.position(metrics.end),
                cyclomatic: cyclomatic_of(metrics, policy),
                coverage: None,
                limits: own_limits,
                is_overridden: own_limits != limits.base,
            }
        };
        Self {
            id,
            module,
            is_product: is_product(module),
            lines: module.facts.lines.line_count(),
            max_lines: limits.file_lines(&exceptions),
            functions: module.facts.functions.iter().map(measure).collect(),
            exceptions,
        }
    }
}
