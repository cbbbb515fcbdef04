//! What a change does to the docs: `check_changes`, `check_pull_request`, `docs_impact` and `clearance`.

use fallow_docs::{BrokenLine, Drift, ImpactedSection, SymbolChange};
use fallow_host::Error;
use fallow_host::markup::sentence;
use fallow_host::words::counted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::run::{self, ExampleRuns};
use super::{DocsChange, DocsChangeParams, DocsOutput, READS, docs_tool, first};
use crate::gate::GateOutcome;
use crate::params::invalid;
use crate::values::AtLeast;
use crate::{Advice, Context, Hints, Operation, ReportFooter, shell};

const PAGE: usize = 40;
/// Of the lists beside the sections.
const MOST_LISTED: usize = 100;

const READING: Advice = (
    "order",
    "Fix `predicted` first: those lines fit the code before the change and do not after it. Sections come likeliest \
     first; `behavior` ones that are reached through several calls seldom need an edit. `already_stale` lines were \
     wrong before the change.",
);

pub struct CheckChanges;
pub struct CheckPullRequest;
pub struct DocsImpact;
pub struct Clearance;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct PageParams {
    /// How many to skip.
    #[arg(long, value_name = "N", default_value_t, hide_default_value = true)]
    pub offset: usize,
    /// How many to list (default 40).
    #[arg(long, value_name = "N")]
    #[tsify(type = "number")]
    pub limit: Option<AtLeast<1>>,
}

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct CheckChangesRequest {
    #[command(flatten)]
    #[serde(flatten)]
    pub page: PageParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub change: DocsChangeParams,
}

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct CheckPullRequestRequest {
    /// The pull request; without one, the work tree or the refs.
    #[arg(value_name = "URL", conflicts_with = "pr_url")]
    #[serde(skip)]
    pub url: Option<String>,
    /// Also run up to 3 affected examples, before and after. This runs the project's code.
    #[arg(long)]
    pub run_examples: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub change: DocsChangeParams,
}

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct DocsImpactRequest {
    #[command(flatten)]
    #[serde(flatten)]
    pub of: CheckChangesRequest,
}

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct ClearanceRequest {
    #[command(flatten)]
    #[serde(flatten)]
    pub of: CheckChangesRequest,
}

#[derive(Serialize, Tsify)]
pub struct ImpactPage {
    /// Over all pages, like the next.
    pub predicted: Vec<BrokenLine>,
    pub already_stale: Vec<BrokenLine>,
    /// How many sections there are.
    pub total: usize,
    pub offset: usize,
    /// Absent on the last page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    pub sections: Vec<ImpactedSection>,
}

#[derive(Serialize, Tsify)]
pub struct ChangesCheck {
    pub change: DocsChange,
    pub impact: ImpactPage,
    /// The first 100, as in the next two lists; the gravest first.
    pub changes: Vec<SymbolChange>,
    pub changes_total: usize,
    /// The changed symbols that reach no docs.
    pub cleared: Vec<SymbolChange>,
    pub cleared_total: usize,
    /// What the change adds for users, and no page names.
    pub undocumented: Vec<SymbolChange>,
    #[serde(skip)]
    pub markdown: String,
}

#[derive(Serialize, Tsify)]
pub struct PullRequestCheck {
    pub change: DocsChange,
    /// Markdown.
    pub report: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<ExampleRuns>,
    /// Present where a server or a database has stored the check.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check_id: Option<String>,
}

#[derive(Serialize, Tsify)]
pub struct ChangeSections {
    pub change: DocsChange,
    #[serde(flatten)]
    pub impact: ImpactPage,
}

#[derive(Serialize, Tsify)]
pub struct ClearedSymbols {
    pub change: DocsChange,
    pub total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    pub cleared: Vec<ClearedSymbol>,
}

#[derive(Serialize, Tsify)]
pub struct ClearedSymbol {
    #[serde(flatten)]
    pub symbol: SymbolChange,
    /// Searches a checkout's docs for the name.
    pub command: String,
}

#[tsify::declare]
pub type CheckChangesOutput = DocsOutput<ChangesCheck>;
#[tsify::declare]
pub type CheckPullRequestOutput = DocsOutput<PullRequestCheck>;
#[tsify::declare]
pub type DocsImpactOutput = DocsOutput<ChangeSections>;
#[tsify::declare]
pub type ClearanceOutput = DocsOutput<ClearedSymbols>;

impl Operation for CheckChanges {
    const TOOL: &str = "check_changes";
    const COMMAND: &str = "docs check";
    const ALIASES: &[&str] = &["check-changes"];
    const SUMMARY: &str = "Show which doc sections your edits can make false, and which example lines they break";
    const HINTS: Hints = READS;
    const GUIDE: &[Advice] = &[READING];
    const MARKDOWN: Option<fn(&CheckChangesOutput) -> String> = Some(|response| response.answer.markdown.clone());
    docs_tool!(CheckChangesRequest => CheckChangesOutput);

    fn run(context: &Context, request: &CheckChangesRequest) -> Result<CheckChangesOutput, Error> {
        let changing = request.change.open(context)?;
        changing.drift(|drift, _, footer| {
            let (impact, summary) = request.page.of_sections(&drift, context);
            let answer = ChangesCheck {
                change: changing.header.clone(),
                impact,
                changes: first(&drift.changes, MOST_LISTED),
                changes_total: drift.changes.len(),
                cleared: first(&drift.cleared, MOST_LISTED),
                cleared_total: drift.cleared.len(),
                undocumented: first(&drift.undocumented, MOST_LISTED),
                markdown: report(&drift, &changing.header, &[], &footer),
            };
            Ok(changing.site.output(Self::TOOL, summary, answer, gated(footer, &drift, context)))
        })
    }
}

impl Operation for CheckPullRequest {
    const TOOL: &str = "check_pull_request";
    const COMMAND: &str = "docs pr";
    const ALIASES: &[&str] = &["check-pull-request"];
    const SUMMARY: &str = "Write the Markdown report on what a pull request does to the docs";
    const HINTS: Hints = Hints { saves: true, read_only: false, ..READS };
    const GUIDE: &[Advice] =
        &[("ids", "The report names each section by its id. `docs_impact` gives the same as data.")];
    const MARKDOWN: Option<fn(&CheckPullRequestOutput) -> String> = Some(|response| response.answer.report.clone());
    docs_tool!(CheckPullRequestRequest => CheckPullRequestOutput,
        blocks: |response| Ok(vec![response.answer.report.clone(), response.summary.clone()]));

    fn run(context: &Context, request: &CheckPullRequestRequest) -> Result<CheckPullRequestOutput, Error> {
        if request.url.is_none() && !request.change.names_a_change() {
            return Err(invalid("pr_url is required".to_owned())
                .with_help("Give the address of a pull request, or `base` for the work tree against a git ref."));
        }
        let changing = request.change.open_for(context, request.url.as_deref().or(request.change.pr_url.as_deref()))?;
        changing.drift(|drift, sides, mut footer| {
            let may_run = context.served.is_none();
            let examples = if request.run_examples && may_run { run::affected(&drift, sides)? } else { Vec::new() };
            if request.run_examples && !may_run {
                footer
                    .warnings
                    .push("This server runs no examples; `fallow docs run` does, on your machine.".to_owned());
            }
            let (ledger, report) = (changing.ledger(), report(&drift, &changing.header, &examples, &footer));
            examples.iter().try_for_each(|runs| ledger.add_runs(runs))?;
            let check_id = ledger.add_check(&changing.header, &report, &drift.summary())?;
            let stored = check_id.as_ref().map(|id| format!("Stored as check {id}. ")).unwrap_or_default();
            let answer = PullRequestCheck { change: changing.header.clone(), report, examples, check_id };
            Ok(changing.site.output(Self::TOOL, stored + &drift.summary(), answer, gated(footer, &drift, context)))
        })
    }
}

impl Operation for DocsImpact {
    const TOOL: &str = "docs_impact";
    const COMMAND: &str = "docs impact";
    const SUMMARY: &str =
        "List the doc sections that a change or pull request reaches, with the evidence, 40 at a time";
    const HINTS: Hints = READS;
    const GUIDE: &[Advice] = &[READING];
    docs_tool!(DocsImpactRequest => DocsImpactOutput);

    fn run(
        context: &Context,
        DocsImpactRequest { of: request }: &DocsImpactRequest,
    ) -> Result<DocsImpactOutput, Error> {
        let changing = request.change.open(context)?;
        changing.drift(|drift, _, footer| {
            let (impact, summary) = request.page.of_sections(&drift, context);
            let answer = ChangeSections { change: changing.header.clone(), impact };
            Ok(changing.site.output(Self::TOOL, summary, answer, gated(footer, &drift, context)))
        })
    }
}

impl Operation for Clearance {
    const TOOL: &str = "clearance";
    const COMMAND: &str = "docs clearance";
    const SUMMARY: &str = "List the changed symbols that reach no docs, each with a search that checks this";
    const HINTS: Hints = READS;
    docs_tool!(ClearanceRequest => ClearanceOutput);

    fn run(context: &Context, ClearanceRequest { of: request }: &ClearanceRequest) -> Result<ClearanceOutput, Error> {
        let changing = request.change.open(context)?;
        changing.drift(|drift, _, footer| {
            let (shown, next_offset) = request.page.of(&drift.cleared, context);
            let cleared =
                shown.iter().map(|it| ClearedSymbol { symbol: it.clone(), command: search_for(&it.symbol) }).collect();
            let total = drift.cleared.len();
            let summary =
                format!("No docs within three calls: {total} of {}.", counted(drift.changes.len(), "changed symbol"));
            let answer = ClearedSymbols { change: changing.header.clone(), total, next_offset, cleared };
            Ok(changing.site.output(Self::TOOL, summary + &more(next_offset, context), answer, footer))
        })
    }
}

impl PageParams {
    /// A report for a person is cut where it is shown.
    pub(super) fn of<'l, T>(&self, all: &'l [T], context: &Context) -> (&'l [T], Option<usize>) {
        let page = if context.policy.for_person { usize::MAX } else { PAGE };
        let start = self.offset.min(all.len());
        let end = all.len().min(start.saturating_add(self.limit.map_or(page, AtLeast::count)));
        (&all[start..end], (end < all.len()).then_some(end))
    }

    fn of_sections(&self, drift: &Drift, context: &Context) -> (ImpactPage, String) {
        let (sections, next_offset) = self.of(&drift.sections, context);
        let page = ImpactPage {
            predicted: drift.predicted.clone(),
            already_stale: drift.already_stale.clone(),
            total: drift.sections.len(),
            offset: self.offset,
            next_offset,
            sections: sections.to_vec(),
        };
        (page, drift.summary() + &more(next_offset, context))
    }
}

/// The terminal report has its own line for this.
pub(super) fn more(next_offset: Option<usize>, context: &Context) -> String {
    let offset = next_offset.filter(|_| !context.from_command_line);
    offset.map(|offset| format!(" For more, pass offset {offset}.")).unwrap_or_default()
}

fn report(drift: &Drift, change: &DocsChange, examples: &[ExampleRuns], footer: &ReportFooter) -> String {
    let runs = Vec::from_iter(examples.iter().map(ExampleRuns::markdown));
    let mut report = drift.markdown(change.title.as_ref().unwrap_or(&change.name()), &runs);
    report.extend(footer.warnings.iter().map(|warning| format!("\n> {}\n", sentence(warning))));
    report
}

/// A break is advice, unless the caller fails on every finding.
fn gated(mut footer: ReportFooter, drift: &Drift, context: &Context) -> ReportFooter {
    let count = drift.predicted.len();
    footer.gate_outcomes.extend(gate(count, "predicted to break", context));
    footer
}

pub(super) fn gate(count: usize, state: &str, context: &Context) -> Option<(&'static str, GateOutcome)> {
    let cause = format!("{} of the docs {state}", counted(count, "line"));
    context.policy.fail_on_issues.then(|| ("docs", GateOutcome::new("docs", count > 0, count.into(), cause)))
}

fn search_for(symbol: &str) -> String {
    let name = symbol.rsplit('.').find(|it| !matches!(*it, "constructor" | "__init__")).unwrap_or(symbol);
    shell::line(["git", "grep", "-nwF", "-e", name, "--", "*.md", "*.mdx"])
}
