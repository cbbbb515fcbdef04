//! All that is known of each file, from which the figures for any set of files are summed.

use std::cmp::Reverse;

use fallow_graph::{ModuleId, Session};
use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::files::is_dependency;
use crate::measure::{MeasuredFile, is_product};
use crate::{Churn, CloneSite, DeadCode, Debts, Duplication, FileScore, Found, HealthFinding, LargeFunction};

pub struct Survey<'a> {
    pub(crate) session: &'a Session,
    pub(crate) files: Vec<SurveyedFile<'a>>,
    pub(crate) dead_code: Option<&'a DeadCode>,
    pub(crate) has_duplication: bool,
    pub(crate) has_churn: bool,
    index: FxHashMap<&'a str, usize>,
}

pub(crate) struct SurveyedFile<'a> {
    pub file: &'a MeasuredFile<'a>,
    pub findings: Vec<&'a HealthFinding>,
    /// The product code that imports it, by path.
    pub dependents: Vec<ModuleId>,
    /// Counts tests too.
    pub fan_in: usize,
    pub fan_out: usize,
    pub is_unused: bool,
    pub unused_exports: Vec<&'a str>,
    pub cycles: Vec<&'a [SlashPath]>,
    /// The clone groups with a copy in it.
    pub clones: Vec<&'a [CloneSite]>,
    /// `None` if it was not compared.
    pub duplicated_lines: Option<usize>,
    pub churn: Option<Churn>,
    pub score: Option<FileScore>,
}

impl<'a> Survey<'a> {
    pub fn new(found: &'a Found<'a>, debts: &'a Debts) -> Self {
        let blank = |file: &'a MeasuredFile<'a>| SurveyedFile {
            file,
            findings: Vec::new(),
            dependents: Vec::new(),
            fan_in: 0,
            fan_out: 0,
            is_unused: false,
            unused_exports: Vec::new(),
            cycles: Vec::new(),
            clones: Vec::new(),
            duplicated_lines: None,
            churn: None,
            score: None,
        };
        let mut survey = Self {
            session: found.session,
            files: found.files.iter().map(blank).collect(),
            dead_code: debts.dead_code.as_ref(),
            has_duplication: debts.duplication.is_some(),
            has_churn: false,
            index: found.files.iter().enumerate().map(|(at, file)| (file.module.path.as_str(), at)).collect(),
        };
        found.findings.iter().for_each(|finding| survey.note(&finding.path, |file| file.findings.push(finding)));
        survey.add_imports();
        debts.dead_code.iter().for_each(|dead_code| survey.add_dead_code(dead_code));
        debts.duplication.iter().for_each(|duplication| survey.add_duplication(duplication));
        survey.files.par_iter_mut().for_each(|file| file.score = file.compute_score());
        survey
    }

    /// Hotspots are made from the file scores, and so come later than the rest.
    pub fn add_churn<'p>(&mut self, hotspots: impl Iterator<Item = (&'p SlashPath, Churn)>) {
        self.has_churn = true;
        hotspots.for_each(|(path, churn)| self.note(path, |file| file.churn = Some(churn)));
    }

    fn note(&mut self, path: &str, change: impl FnOnce(&mut SurveyedFile<'a>)) {
        if let Some(&at) = self.index.get(path) {
            change(&mut self.files[at]);
        }
    }

    fn add_imports(&mut self) {
        let mut by_id: FxHashMap<_, _> = self.files.iter_mut().map(|file| (file.file.id, file)).collect();
        for (id, module) in self.session.sources() {
            let links = module.imports().filter(|(import, _)| is_dependency(import));
            let targets: FxHashSet<ModuleId> =
                links.flat_map(|(_, link)| &link.targets).copied().filter(|it| *it != id).collect();
            by_id.entry(id).and_modify(|file| file.fan_out = targets.len());
            let dependent = is_product(module).then_some(id);
            for target in targets {
                by_id.entry(target).and_modify(|file| {
                    file.fan_in += 1;
                    file.dependents.extend(dependent);
                });
            }
        }
    }

    fn add_dead_code(&mut self, dead_code: &'a DeadCode) {
        dead_code.unused_files.iter().for_each(|path| self.note(path, |file| file.is_unused = true));
        dead_code.unused_exports.iter().for_each(|(path, name)| self.note(path, |file| file.unused_exports.push(name)));
        for cycle in &dead_code.cycles {
            cycle.iter().for_each(|path| self.note(path, |file| file.cycles.push(cycle)));
        }
    }

    fn add_duplication(&mut self, duplication: &'a Duplication) {
        let mut lines: FxHashMap<&str, FxHashSet<u32>> = FxHashMap::default();
        for group in &duplication.groups {
            for copies in group.chunk_by(|a, b| a.path == b.path) {
                self.note(&copies[0].path, |file| file.clones.push(group));
                lines
                    .entry(&copies[0].path)
                    .or_default()
                    .extend(copies.iter().flat_map(|it| it.start_line..=it.end_line));
            }
        }
        for path in &duplication.files {
            self.note(path, |file| file.duplicated_lines = Some(lines.get(path.as_str()).map_or(0, FxHashSet::len)));
        }
    }

    /// Those of the measured files, sorted.
    pub fn paths(&self) -> impl Iterator<Item = &'a SlashPath> {
        self.files.iter().map(|file| &file.file.module.path)
    }

    /// The files with these paths, in their order.
    pub(crate) fn select(&self, paths: &[&SlashPath]) -> Vec<&SurveyedFile<'a>> {
        paths.iter().filter_map(|path| Some(&self.files[*self.index.get(path.as_str())?])).collect()
    }

    /// The least maintainable first, and test code after all the rest.
    pub fn file_scores(&self, paths: &[&SlashPath]) -> Vec<FileScore> {
        let mut scores: Vec<FileScore> = self.select(paths).iter().filter_map(|file| file.score.clone()).collect();
        scores.sort_by(|a, b| {
            let by_index = a.maintainability_index.total_cmp(&b.maintainability_index);
            b.is_product.cmp(&a.is_product).then(by_index).then(b.crap_max.total_cmp(&a.crap_max))
        });
        scores
    }

    /// The longest first, without test code.
    pub fn large_functions(&self, paths: &[&SlashPath]) -> Vec<LargeFunction> {
        let mut large: Vec<_> = self.select(paths).into_iter().flat_map(SurveyedFile::large_functions).collect();
        large.sort_by_key(|function| Reverse(function.line_count));
        large
    }
}
