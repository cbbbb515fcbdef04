//! Gives the functions of a checkout the counts that were uploaded for their present text.

use fallow_captures::{CaptureFormat, CaptureProblem, Observations, ObservedFile, ObservedFunction, ResolutionStatus};
use fallow_graph::{ModuleId, Session};
use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_host::words::{counted, grouped};
use fallow_uploads::{FileTotals, Format, FunctionTotals, Mapping, Totals};
use rustc_hash::FxHashSet;

use super::{folder_in_repository, signing};
use crate::functions::product_filter;
use crate::warnings::listing;
use crate::{RuntimeCoverage, RuntimeWarning};

pub struct Matcher<'a> {
    totals: &'a Totals,
    /// The path and hash of each function that some state of the checkout has.
    matched: FxHashSet<(&'a str, &'a str)>,
}

impl<'a> Matcher<'a> {
    pub fn new(totals: &'a Totals) -> Self {
        Self { totals, matched: FxHashSet::default() }
    }

    /// The session needs [`crate::WANTED`].
    pub fn observe(&mut self, session: &Session) -> Observations {
        let totals = self.totals;
        let present = self.files(session).filter_map(|(key, path, file)| Some((key, session.module_at(&path)?, file)));
        let matches: Vec<_> = Vec::from_iter(present)
            .into_par_iter()
            .map(|(key, id, file)| (key, match_file(session, id, file)))
            .collect();
        let mut files = Vec::new();
        for (path, (file, hashes)) in matches {
            self.matched.extend(hashes.into_iter().map(|hash| (path, hash)));
            files.push(file);
        }
        files.sort_by_key(|file| file.module);
        let problem = (totals.unreadable_inputs > 0).then(|| CaptureProblem {
            path: "uploads".to_owned(),
            message: format!(
                "{} could not be used, so nothing is safe to delete. Select another commit or a shorter period.",
                counted(totals.unreadable_inputs as usize, "input")
            ),
        });
        Observations {
            // With V8 among them, every file counts as loaded, which proves less.
            format: match totals.formats.first() {
                Some(Format::Istanbul) => CaptureFormat::Istanbul,
                Some(Format::V8) | None => CaptureFormat::V8,
            },
            captures: totals.captures,
            observed_seconds: totals.observed_seconds,
            has_blocks: totals.has_blocks,
            files,
            unmatched_scripts: Vec::new(),
            problems: Vec::from_iter(problem),
        }
    }

    /// The product's functions that have a count and were not found, each as `path name`.
    pub fn unmatched(&self, session: &Session) -> Vec<String> {
        let (project, is_product) = (&session.project, product_filter(&session.project));
        // A file that is here and is not analyzed, as in production mode, has not changed for that.
        let is_left_out =
            |path: &SlashPath| session.module_at(path).is_none() && project.host.kind(&project.root.join(path)).is_ok();
        let mut unmatched = Vec::new();
        for (key, path, file) in self.files(session).filter(|(_, path, _)| is_product(path) && !is_left_out(path)) {
            let lost = file.functions.iter().filter(|(hash, _)| !self.matched.contains(&(key, hash.as_str())));
            unmatched
                .extend(lost.filter(|(_, it)| it.counts.calls.is_some()).map(|(_, it)| format!("{path} {}", it.name)));
        }
        unmatched.sort();
        unmatched.dedup();
        unmatched
    }

    /// Adds what only the uploads know. `unmatched` is from [`Self::unmatched`].
    pub fn complete(&self, report: &mut RuntimeCoverage, unmatched: &[String]) {
        let (totals, quality) = (self.totals, &mut report.summary.capture_quality);
        quality.unmatched_scripts = totals.unmatched_scripts as usize;
        quality.unreadable_inputs = totals.unreadable_inputs as usize;
        let mut warnings = Vec::new();
        let mut warn = |code, message| warnings.push(RuntimeWarning { code, message });
        let remedy = "Check out the revision that ran, or select the uploads of this one with commit_sha.";
        if totals.uploads == 0 {
            let remedy = "Send captures with `fallow coverage upload`, or widen the selection.";
            warn("cloud_no_uploads", format!("The server has no upload with these labels in this period. {remedy}"));
        } else if let Some(functions) = listing("function", unmatched.iter().map(String::as_str)) {
            let cause = format!("Counts of {functions} are left out, as they are of other text than is here.");
            warn("cloud_functions_unmatched", format!("{cause} {remedy}"));
        } else if self.matched.is_empty() {
            let remedy = "Check the root and project_id, and upload from a git checkout.";
            warn("cloud_functions_unmatched", format!("No uploaded function lies in this project. {remedy}"));
        }
        if totals.unmatched_scripts > 0 {
            let cause =
                format!("Scripts that matched no project file when uploaded: {}.", grouped(quality.unmatched_scripts));
            warn("unmatched_scripts", format!("{cause} `fallow coverage upload` names them."));
        }
        report.warnings.splice(..0, warnings);
    }

    /// Those below the root, each with its path as uploaded and its path from the root.
    fn files(&self, session: &Session) -> impl Iterator<Item = (&'a str, SlashPath, &'a FileTotals)> + use<'a> {
        let folder = folder_in_repository(&session.project);
        self.totals.files.iter().filter_map(move |(key, file)| {
            let path = SlashPath::new(SlashPath::new(key).below(&folder)?);
            (!path.is_absolute() && !path.escapes()).then_some((key.as_str(), path, file))
        })
    }
}

/// Also gives the hashes that it found.
fn match_file<'a>(session: &Session, module: ModuleId, file: &'a FileTotals) -> (ObservedFile, FxHashSet<&'a str>) {
    let signed = signing::sign(session, &session.modules[module]);
    let found = Vec::from_iter(signed.functions.iter().map(|it| file.functions.get_key_value(&it.hash)));
    let hashes: FxHashSet<&str> = found.iter().flatten().map(|(hash, _)| hash.as_str()).collect();
    // A function that ran before an edit is not cold for having been silent after it.
    let others =
        file.functions.iter().filter(|(hash, it)| !hashes.contains(hash.as_str()) && it.counts.calls != Some(0));
    let may_have_run: FxHashSet<&str> = others.map(|(_, it)| it.name.as_str()).collect();
    let is_doubted = |it: &FunctionTotals| it.counts.calls == Some(0) && may_have_run.contains(it.name.as_str());
    let observed = |it: &FunctionTotals| ObservedFunction {
        calls: it.counts.calls.filter(|_| !is_doubted(it)),
        busiest_block: it.counts.busiest_block.filter(|_| !is_doubted(it)),
        mapping: it.counts.resolution_status.map(|status| match status {
            Mapping::Resolved => ResolutionStatus::Resolved,
            Mapping::Fallback => ResolutionStatus::Fallback,
            Mapping::Unresolved => ResolutionStatus::Unresolved,
        }),
        volume: Some(it.volume),
    };
    let has_changed = !file.hashes.contains(&signed.hash) || found.iter().flatten().any(|(_, it)| is_doubted(it));
    let functions = found.iter().map(|it| it.map(|(_, it)| observed(it)).unwrap_or_default()).collect();
    (ObservedFile { module, is_stale: file.is_stale || has_changed, functions }, hashes)
}
