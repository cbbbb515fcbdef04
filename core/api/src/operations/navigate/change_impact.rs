//! `fallow change-impact`, the tool `change_impact`.

use fallow_graph::Prepared;
use fallow_host::parallel::prelude::*;
use fallow_host::{Error, SlashPath};
use fallow_navigate::Index;
use fallow_navigate::impact::{ChangeImpact, Diff, Edit, Question};
use fallow_review::{Base, Change, ChangedFile};
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use super::{NavigationOutput, NavigationParams};
use crate::params::invalid;
use crate::run::Run;
use crate::values::{AtLeast, Names};
use crate::{Advice, Context, Family, Operation, ReportFooter};

const DEFAULT_DEPTH: usize = 3;
const DEFAULT_LIMIT: usize = 15;

pub struct ShowChangeImpact;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct ChangeImpactRequest {
    /// Symbols or files that are to change.
    #[arg(value_name = "TARGET")]
    #[serde(deserialize_with = "Names::list")]
    #[schemars(extend("type" = ["string", "array"]))]
    #[tsify(type = "string | string[]")]
    pub target: Vec<String>,
    /// Use what git shows as changed, untracked files included.
    #[arg(long)]
    pub changed: bool,
    /// The git ref to compare with (default HEAD); implies changed.
    // With its id, it takes the place of the global flag that has the same two names.
    #[arg(id = "changed_since", long = "base", alias = "changed-since", value_name = "REF")]
    pub base: Option<String>,
    /// Levels of callers (default 3).
    #[arg(long, value_name = "N")]
    #[tsify(type = "number")]
    pub depth: Option<AtLeast<1>>,
    /// Items in each list (default 15).
    #[arg(long, value_name = "N")]
    #[tsify(type = "number")]
    pub limit: Option<AtLeast<1>>,
    #[command(flatten)]
    #[serde(flatten)]
    pub params: NavigationParams,
}

#[tsify::declare]
pub type ChangeImpactOutput = NavigationOutput<ChangeImpact>;

impl Operation for ShowChangeImpact {
    const TOOL: &str = "change_impact";
    const COMMAND: &str = "change-impact";
    const SUMMARY: &str = "Show what changing symbols, files or the git diff reaches: risk, callers and tests to run";
    const FAMILY: Family = Family::Navigate;
    const GUIDE: &[Advice] = &[(
        "broken",
        "Code that still uses a symbol, an export or a file that the diff removes. Fix these before running `tests`, \
         which are ranked with the most telling first.",
    )];

    type Request = ChangeImpactRequest;
    type Response = ChangeImpactOutput;

    fn run(context: &Context, request: &ChangeImpactRequest) -> Result<ChangeImpactOutput, Error> {
        let base = request.base.as_deref().or(request.changed.then_some("HEAD"));
        if base.is_none() && request.target.is_empty() {
            return Err(invalid("there is no change to look at".to_owned()).with_help(match context.from_command_line {
                true => "Name the symbols or files that are to change, or pass --changed or --base REF for the git diff.",
                false => "Pass `target` (symbols or files), or `changed: true` or `base` for the git diff.",
            }));
        }
        let mut output = request.params.run(context, Self::TOOL, |run, index| request.answer(run, index, base))?;
        if !output.footer.workspace_diagnostics.is_empty() {
            output.answer.add_doubt("some files could not be analyzed.".to_owned());
        }
        Ok(output)
    }

    fn footer(response: &ChangeImpactOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }

    const TEXT: Option<fn(&ChangeImpactOutput) -> String> = Some(|response| response.text(ChangeImpact::write));
}

impl ChangeImpactRequest {
    fn answer(&self, run: &Run, index: &Index, base: Option<&str>) -> Result<ChangeImpact, Error> {
        let project = &run.session.project;
        let targets = self.target.iter().map(|typed| index.find_target(&project.root, typed));
        let targets = &targets.collect::<Result<Vec<_>, _>>()?;
        let ask = |diff| {
            let depth = self.depth.map_or(DEFAULT_DEPTH, AtLeast::count) as u32;
            let question = Question { targets, diff, depth, limit: self.limit.map_or(DEFAULT_LIMIT, AtLeast::count) };
            index.change_impact(&question, |path| project.read_text(path).ok())
        };
        let Some(base) = base else { return Ok(ask(None)) };
        let source = if run.context.from_command_line { "--base" } else { "base" };
        let is_source = |path: &SlashPath| index.knows_language_of(path);
        let change = run.stage("git", || {
            Change::read_following(&run.context.host, &project.root, Base::Named { name: base, source }, &is_source)
        })?;
        let (edits, other_files) = read_edits(&change, index);
        let before = match edits.iter().any(Edit::may_remove) {
            true => {
                let base = Prepared::new(change.project_before(&project.config, run.options)?);
                let session = run.load_base(base, &change);
                Some(run.context.with_session(session, |session| run.index_of(session)))
            }
            false => None,
        };
        Ok(ask(Some(Diff { base, edits: &edits, other_files: &other_files, before: before.as_ref() })))
    }
}

/// The edits to source files, and the paths of the other changed files.
fn read_edits(change: &Change, index: &Index) -> (Vec<Edit>, Vec<SlashPath>) {
    let is_source = |file: &&ChangedFile| match &file.after {
        Some(path) => index.file_at(path).is_some(),
        None => file.before.as_ref().is_some_and(|path| index.knows_language_of(path)),
    };
    let (sources, others): (Vec<&ChangedFile>, Vec<&ChangedFile>) = change.files.iter().partition(is_source);
    let edit = |file| {
        let [before, after] = change.both_texts(file);
        Edit::new(before, after)
    };
    let other_files = others.into_iter().filter_map(|file| file.after.clone().or_else(|| file.before.clone()));
    (sources.into_par_iter().map(edit).collect(), other_files.collect())
}
