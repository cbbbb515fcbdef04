//! Each function of the product with its counts, from which every part of the report is drawn.

use fallow_captures::{Observations, ObservedFile, ObservedFunction, ResolutionStatus};
use fallow_findings::{GroupKey, Place};
use fallow_graph::{Module, ModuleId, Session};
use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_navigate::SymbolId;
use fallow_project::{Globs, Project, is_test_path};
use fallow_syntax::{DefinitionId, FunctionMetrics, Position};
use rustc_hash::FxHashMap;
use serde::Serialize;
use tsify::Tsify;

use crate::activity::{RuntimeState, observed_file};
use crate::naming::{self, Named};
use crate::{CleanupVerdict, Options, StaticFacts, Touched};

pub(crate) struct Survey<'a> {
    pub session: &'a Session,
    pub observations: &'a Observations,
    pub facts: &'a StaticFacts<'a>,
    pub options: &'a Options<'a>,
    /// By path. Tests, fixtures, samples and what `health.ignore` names are left out.
    pub files: Vec<File<'a>>,
    /// All calls of their functions, in scope or not.
    pub volume: u64,
    /// By file and start, for the functions that reach the limit.
    crap: FxHashMap<(&'a SlashPath, u32, u32), f64>,
}

pub(crate) struct File<'a> {
    pub id: ModuleId,
    pub module: &'a Module,
    pub observed: Option<&'a ObservedFile>,
    pub is_in_scope: bool,
    pub group: Option<GroupKey>,
    /// In source order.
    pub functions: Vec<Function<'a>>,
    /// The symbol of its top level, which those of its definitions follow.
    top: Option<SymbolId>,
}

pub(crate) struct Function<'a> {
    pub metrics: &'a FunctionMetrics,
    pub named: Named,
    pub counts: ObservedFunction,
    pub start: Position,
    pub end_line: u32,
    /// It is in scope and, in a report on a change, has a changed line.
    pub is_listed: bool,
}

/// What the rows of all rankings have alike.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct RuntimeFunction {
    /// Stays the same when other code changes. Its last part is the same in every ranking.
    pub id: String,
    #[tsify(type = "string")]
    pub path: SlashPath,
    pub function: String,
    pub line: u32,
    pub end_line: u32,
    pub invocations: u64,
    /// Present when it reaches `max_crap`: the function is complex and short of tests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crap: Option<f64>,
    #[serde(flatten)]
    pub mapping: MappingConfidence,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
}

/// How far the source map can be trusted. Both are null when the source itself ran.
#[derive(Debug, Clone, Copy, Default, Serialize, Tsify)]
pub struct MappingConfidence {
    #[tsify(type = "ResolutionStatus | null")]
    pub resolution_status: Option<ResolutionStatus>,
    #[tsify(type = "MappingQuality | null")]
    pub mapping_quality: Option<MappingQuality>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum MappingQuality {
    High,
    Medium,
    Low,
}

impl MappingConfidence {
    pub(crate) fn of(resolution_status: Option<ResolutionStatus>) -> Self {
        let mapping_quality = resolution_status.map(|status| match status {
            ResolutionStatus::Resolved => MappingQuality::High,
            ResolutionStatus::Fallback => MappingQuality::Medium,
            ResolutionStatus::Unresolved => MappingQuality::Low,
        });
        Self { resolution_status, mapping_quality }
    }

    pub fn is_approximate(self) -> bool {
        self.resolution_status > Some(ResolutionStatus::Resolved)
    }
}

/// Tells the product's files from tests, fixtures, samples and what `health.ignore` names.
pub(crate) fn product_filter(project: &Project) -> impl Fn(&SlashPath) -> bool {
    let ignored = Globs::new(&project.config.health.ignore);
    move |path| !is_test_path(path) && !ignored.matches(path)
}

impl<'a> Survey<'a> {
    pub fn new(
        session: &'a Session,
        observations: &'a Observations,
        facts: &'a StaticFacts<'a>,
        options: &'a Options<'a>,
    ) -> Self {
        let is_product = product_filter(&session.project);
        let sources =
            Vec::from_iter(session.sources().filter(|(_, module)| module.folder.is_none() && is_product(&module.path)));
        let survey = |(id, module): (ModuleId, &'a Module)| {
            let observed = observed_file(observations, id);
            let is_changed = !matches!(options.touched, Some(Touched::Lines(lines)) if !lines.has_file(&module.path));
            let is_in_scope = is_changed && options.scope.contains_file(&module.path);
            let functions = module.facts.functions.iter().zip(naming::functions_of(session, module)).enumerate();
            let functions = functions.map(|(at, (metrics, named))| {
                let (start, end_line) = (module.position(metrics.offset), module.position(metrics.end).line);
                let counts = observed.and_then(|file| file.functions.get(at)).copied().unwrap_or_default();
                let is_listed = is_in_scope && options.lists(&module.path, start.line, end_line);
                Function { metrics, named, counts, start, end_line, is_listed }
            });
            File {
                id,
                module,
                observed,
                is_in_scope,
                group: options.grouping.map(|(_, grouping)| grouping.group_of(&module.path)),
                functions: functions.collect(),
                top: facts.index.file_at(&module.path).map(|file| facts.index.files[file].top),
            }
        };
        let files: Vec<File> = sources.into_par_iter().map(survey).collect();
        let risky = facts.complexity.iter().filter(|it| it.exceeded.crap());
        let crap = risky.filter_map(|it| Some(((&it.subject.path, it.line, it.col), it.crap?))).collect();
        let volume = files.iter().map(File::volume).fold(0, u64::saturating_add);
        Self { session, observations, facts, options, files, volume, crap }
    }

    pub fn functions(&self) -> impl Iterator<Item = (&File<'a>, &Function<'a>)> {
        self.files.iter().flat_map(|file| file.functions.iter().map(move |function| (file, function)))
    }

    pub fn listed(&self) -> impl Iterator<Item = (&File<'a>, &Function<'a>)> {
        self.functions().filter(|(_, function)| function.is_listed)
    }

    /// The calls against which its own are weighed.
    pub fn volume_for(&self, function: &Function) -> u64 {
        function.counts.volume.map_or(self.volume, |own| own.min(self.volume))
    }

    pub fn is_hot(&self, function: &Function) -> bool {
        RuntimeState::of(function.calls(), self.options.limits.min_invocations_hot) == RuntimeState::Hot
    }

    /// `list` is the middle of the id.
    pub fn row(&self, list: &str, file: &File, function: &Function) -> RuntimeFunction {
        let Position { line, col } = function.start;
        RuntimeFunction {
            id: format!("fallow:{list}:{:016x}", function.named.identity),
            path: file.module.path.clone(),
            function: function.named.name.clone(),
            line,
            end_line: function.end_line,
            invocations: function.calls().unwrap_or(0),
            crap: self.crap.get(&(&file.module.path, line, col)).copied(),
            mapping: function.mapping(),
            group: file.group_name(),
        }
    }
}

impl Options<'_> {
    fn lists(&self, path: &SlashPath, first_line: u32, last_line: u32) -> bool {
        let place = Place { end_line: Some(last_line), ..Place::line(path, first_line) };
        let is_edited =
            !matches!(self.touched, Some(Touched::Lines(lines)) if !lines.reach(path, first_line, last_line));
        is_edited && self.scope.contains_place(CleanupVerdict::ReviewRequired.rule(), &place)
    }
}

impl File<'_> {
    pub fn volume(&self) -> u64 {
        self.functions.iter().filter_map(Function::calls).fold(0, u64::saturating_add)
    }

    pub fn is_stale(&self) -> bool {
        self.observed.is_some_and(|file| file.is_stale)
    }

    pub fn has_counts(&self) -> bool {
        self.functions.iter().any(|function| function.calls().is_some())
    }

    pub fn group_name(&self) -> Option<String> {
        self.group.as_ref().map(|group| group.key.clone())
    }

    /// That of the file's top level for `None`.
    pub fn symbol(&self, definition: Option<DefinitionId>) -> Option<SymbolId> {
        Some(self.top? + definition.map_or(0, |id| 1 + id.index()))
    }
}

impl Function<'_> {
    pub fn calls(&self) -> Option<u64> {
        self.counts.calls
    }

    pub fn mapping(&self) -> MappingConfidence {
        MappingConfidence::of(self.counts.mapping)
    }
}
