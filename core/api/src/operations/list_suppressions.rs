//! `fallow suppressions`, the tool `list_suppressions`: what a clean report hides.

use std::collections::BTreeMap;

use fallow_dead_code::{Options, SuppressionOrigin, is_known_kind};
use fallow_findings::{Collector, Marker};
use fallow_host::{Error, SlashPath};
use fallow_project::Project;
use fallow_syntax::{Extent, Wanted};
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::run::Run;
use crate::{CommonParams, Context, Family, Operation, ReportFooter, ScopeParams};

const STALE: &str = "stale-suppressions";

pub struct ListSuppressions;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct SuppressionsRequest {
    /// Only comments in these files.
    #[arg(long, value_name = "PATH", help_heading = "Scope")]
    pub file: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub scope: ScopeParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

#[derive(Serialize, Tsify)]
pub struct SuppressionsOutput {
    #[tsify(type = "\"suppression-inventory\"")]
    kind: &'static str,
    #[tsify(type = "\"1\"")]
    schema_version: &'static str,
    pub summary: SuppressionsSummary,
    pub files: Vec<SuppressionsInFile>,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

#[derive(Serialize, Tsify)]
pub struct SuppressionsSummary {
    pub total: usize,
    pub files: usize,
    pub without_reason: usize,
    pub stale: usize,
    /// The most frequent first.
    pub by_kind: Vec<SuppressionsOfKind>,
}

#[derive(Serialize, Tsify)]
pub struct SuppressionsOfKind {
    #[tsify(type = "string | null")]
    pub kind: Option<String>,
    pub count: usize,
}

#[derive(Serialize, Tsify)]
pub struct SuppressionsInFile {
    #[tsify(type = "string")]
    pub path: SlashPath,
    pub suppressions: Vec<SuppressionEntry>,
}

/// One kind that a comment names.
#[derive(Serialize, Tsify)]
pub struct SuppressionEntry {
    pub line: u32,
    /// Null for every kind.
    #[tsify(type = "string | null")]
    pub kind: Option<String>,
    #[tsify(type = "\"line\" | \"file\" | \"range\"")]
    pub level: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_line: Option<u32>,
    #[tsify(type = "\"comment\"")]
    origin: &'static str,
    #[tsify(type = "string | null")]
    pub reason: Option<String>,
    pub reason_present: bool,
    /// It hides nothing.
    pub stale: bool,
}

impl Operation for ListSuppressions {
    const TOOL: &str = "list_suppressions";
    const COMMAND: &str = "suppressions";
    const SUMMARY: &str = "List the fallow-ignore comments with their reasons, and which of them are stale";
    const FAMILY: Family = Family::DeadCode;

    type Request = SuppressionsRequest;
    type Response = SuppressionsOutput;

    fn run(context: &Context, request: &SuppressionsRequest) -> Result<SuppressionsOutput, Error> {
        let wanted = |project: &Project| Wanted { tokens: true, complexity: true, ..crate::dead_code::wanted(project) };
        context.analyze_in(&request.common, &request.scope.with_files(&request.file), wanted, |run| {
            let files = inventory(run);
            let (summary, footer) = (summarize(&files), run.footer(Vec::new(), Vec::new()));
            Ok(SuppressionsOutput { kind: "suppression-inventory", schema_version: "1", summary, files, footer })
        })
    }

    fn footer(response: &SuppressionsOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}

fn inventory(run: &Run) -> Vec<SuppressionsInFile> {
    let (session, collector) = (run.session, &Collector::new(run.session, &[]));
    let may_hide = |id| collector.comments.markers().any(|(_, marker)| marker.rule_id().is_none_or(|kind| kind == id));
    // The stale check comes last, and judges the comments of every analysis that has run on this collector.
    if may_hide(fallow_dupes::RULE.id) {
        fallow_dupes::judge_comments(session, collector);
    }
    // A coverage file is often absent until the tests have run, and that must not stop the listing.
    let recorded = super::check_health::inputs::coverage(run, &Default::default()).unwrap_or_default();
    fallow_health::find(session, &Default::default(), recorded.as_ref(), collector);
    let options = Options { only: vec![STALE], show_cascade: true, ..Options::default() };
    let report = fallow_dead_code::analyze_with(session, &options, collector);
    let stale: FxHashSet<_> = (report.findings.stale_suppressions.iter().filter(|finding| !finding.missing_reason))
        .filter_map(|finding| match &finding.origin {
            SuppressionOrigin::Comment { issue_kind, .. } => {
                Some((&finding.location.path, finding.location.line, issue_kind.as_deref()))
            }
            SuppressionOrigin::JsdocTag { .. } => None,
        })
        .collect();

    let mut files: BTreeMap<&SlashPath, Vec<SuppressionEntry>> = BTreeMap::new();
    for (path, marker) in
        collector.comments.markers().filter(|(path, marker)| is_known_kind(marker) && run.scope.contains_file(path))
    {
        let is_stale = stale.contains(&(path, marker.comment.line, marker.kind.as_deref()));
        files.entry(path).or_default().push(entry(marker, is_stale));
    }
    files.into_iter().map(|(path, suppressions)| SuppressionsInFile { path: path.clone(), suppressions }).collect()
}

fn entry(marker: &Marker, stale: bool) -> SuppressionEntry {
    let (level, end_line) = match marker.comment.extent {
        Extent::NextLine => ("line", None),
        Extent::File => ("file", None),
        Extent::Range { end_line } => ("range", end_line),
    };
    let (line, reason) = (marker.comment.line, marker.comment.reason.clone());
    let kind = marker.kind.as_ref().map(ToString::to_string);
    SuppressionEntry { line, kind, level, end_line, origin: "comment", reason_present: reason.is_some(), reason, stale }
}

fn summarize(files: &[SuppressionsInFile]) -> SuppressionsSummary {
    let entries = || files.iter().flat_map(|file| &file.suppressions);
    let mut counts: BTreeMap<&Option<String>, usize> = BTreeMap::new();
    entries().for_each(|entry| *counts.entry(&entry.kind).or_default() += 1);
    let mut by_kind: Vec<_> =
        counts.into_iter().map(|(kind, count)| SuppressionsOfKind { kind: kind.clone(), count }).collect();
    by_kind.sort_by_key(|kind| std::cmp::Reverse(kind.count));
    SuppressionsSummary {
        total: entries().count(),
        files: files.len(),
        without_reason: entries().filter(|entry| !entry.reason_present).count(),
        stale: entries().filter(|entry| entry.stale).count(),
        by_kind,
    }
}
