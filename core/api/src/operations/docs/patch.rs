//! `docs_patch`: the proposed edits of a change as diffs.

use fallow_docs::{EditConflict, Mending, RepoPatch};
use fallow_host::Error;
use fallow_host::words::counted;
use fallow_verdicts::Records;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{DocsChange, DocsChangeParams, DocsOutput, READS, docs_tool};
use crate::{Advice, Context, Hints, Operation, ReportFooter};

pub struct DocsPatch;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct DocsPatchRequest {
    #[command(flatten)]
    #[serde(flatten)]
    pub change: DocsChangeParams,
}

#[derive(Serialize, Tsify)]
pub struct ProposedPatch {
    pub change: DocsChange,
    /// The repository that `diff` is for.
    pub repo: String,
    /// For `git apply`; empty when there is nothing to apply.
    pub diff: String,
    /// Those for further repositories.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_patches: Vec<RepoPatch>,
    /// Each as `owner/repo:path`.
    pub files: Vec<String>,
    /// For a pull request with the edits.
    pub title: String,
    pub description: String,
    /// The edits that are left out.
    pub conflicts: Vec<EditConflict>,
    /// The sections that already have their new text.
    pub applied: Vec<String>,
}

#[tsify::declare]
pub type DocsPatchOutput = DocsOutput<ProposedPatch>;

impl Operation for DocsPatch {
    const TOOL: &str = "docs_patch";
    const COMMAND: &str = "docs patch";
    const SUMMARY: &str = "Give the proposed edits of a change as a diff for git apply, with a title and description";
    const HINTS: Hints = READS;
    const GUIDE: &[Advice] =
        &[("conflicts", "The section changed after the edit was proposed. Read it and propose again.")];
    docs_tool!(DocsPatchRequest => DocsPatchOutput);

    fn run(context: &Context, request: &DocsPatchRequest) -> Result<DocsPatchOutput, Error> {
        let changing = request.change.open(context)?;
        let (change, verdicts) = (changing.header.clone(), changing.ledger().verdicts_on(changing.header.key())?);
        let mending = changing
            .site
            .read(|library| Mending::of(library, fallow_verdicts::latest(&verdicts, change.key()).into_values()))?;
        let summary = summary(&mending, &change);
        let description = mending.description(&change.name());
        let Mending { mut patches, files, conflicts, applied, .. } = mending;
        let other_patches = patches.split_off(patches.len().min(1));
        let RepoPatch { repo, diff } =
            patches.pop().unwrap_or(RepoPatch { repo: change.repo.clone(), diff: String::new() });
        let title = format!("Update the docs for {}", change.title.clone().unwrap_or(change.name()));
        let answer = ProposedPatch { change, repo, diff, other_patches, files, title, description, conflicts, applied };
        Ok(changing.site.output(Self::TOOL, summary, answer, ReportFooter::default()))
    }
}

fn summary(mending: &Mending, change: &DocsChange) -> String {
    let parts = [
        (!mending.edits.is_empty()).then(|| {
            let repos = Vec::from_iter(mending.patches.iter().map(|it| it.repo.as_str())).join(" and ");
            format!(
                "The patch edits {} in {} of {repos}.",
                counted(mending.edits.len(), "section"),
                counted(mending.files.len(), "file")
            )
        }),
        (!mending.conflicts.is_empty()).then(|| format!("Left out: {}.", counted(mending.conflicts.len(), "conflict"))),
        (!mending.applied.is_empty()).then(|| format!("Already applied: {}.", counted(mending.applied.len(), "edit"))),
    ];
    match Vec::from_iter(parts.into_iter().flatten()).join(" ") {
        none if !none.is_empty() => none,
        _ => format!(
            "No proposed edits for this {} yet.",
            if change.pr_url.is_some() { "pull request" } else { "change" }
        ),
    }
}
