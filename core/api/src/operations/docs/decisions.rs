//! What maintainers decided about the docs: `decisions_for` and `write_decision`.

use fallow_docs::{DocGraph, Library, SectionRef};
use fallow_host::Error;
use fallow_host::words::counted;
use fallow_verdicts::{DocsDecision, DocsVerdict, Records, superseded_by};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::ledger::Ledger;
use super::{DocsOutput, DocsParams, docs_tool};
use crate::params::invalid;
use crate::values::Names;
use crate::{Context, Hints, Operation, ReportFooter};

pub struct DecisionsFor;
pub struct WriteDecision;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct DecisionsForRequest {
    /// A section, a page or a symbol.
    pub target_id: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub docs: DocsParams,
}

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct WriteDecisionRequest {
    /// The decision in one line.
    pub title: String,
    /// Why, and what follows from it.
    #[arg(long, default_value_t, hide_default_value = true)]
    #[serde(default)]
    pub text: String,
    /// The sections, pages or symbols that it applies to.
    #[arg(long, value_name = "ID", required = true)]
    #[serde(deserialize_with = "Names::list")]
    pub governs: Vec<String>,
    /// Who decided.
    #[arg(long, value_name = "NAME")]
    #[tsify(optional)]
    pub author: Option<String>,
    /// The id of the decision that it replaces.
    #[arg(long, value_name = "ID")]
    #[tsify(optional)]
    pub supersedes: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub docs: DocsParams,
}

#[derive(Serialize, Tsify)]
pub struct TargetRecords {
    /// Those in force, the newest first.
    pub decisions: Vec<DocsDecision>,
    /// Those that a later decision replaced.
    pub superseded: Vec<DocsDecision>,
    /// On a section or the sections of a page, for any change; the newest first.
    pub verdicts: Vec<DocsVerdict>,
}

#[derive(Serialize, Tsify)]
pub struct WrittenDecision {
    pub decision: DocsDecision,
}

#[tsify::declare]
pub type DecisionsForOutput = DocsOutput<TargetRecords>;
#[tsify::declare]
pub type WriteDecisionOutput = DocsOutput<WrittenDecision>;

impl Operation for DecisionsFor {
    const TOOL: &str = "decisions_for";
    const COMMAND: &str = "docs decisions";
    const ALIASES: &[&str] = &["decisions-for"];
    const SUMMARY: &str =
        "Show the maintainers' decisions on a doc section or symbol, and earlier verdicts; ask before editing";
    docs_tool!(DecisionsForRequest => DecisionsForOutput);

    fn run(context: &Context, request: &DecisionsForRequest) -> Result<DecisionsForOutput, Error> {
        let site = request.docs.site(context, Some(&request.target_id))?;
        let ledger = Ledger::new(&site);
        let (all, mut verdicts) = (ledger.decisions()?, ledger.verdicts()?);
        let (own, wider) = site.with_graph(|graph, _| match ids_of(graph, &request.target_id) {
            Ok(own) => Ok((own, wider_ids(graph, &request.target_id))),
            // What a record is about may be gone.
            Err(error) => {
                let ids = all.iter().flat_map(|it| &it.governs).chain(verdicts.iter().map(|it| &it.section_id));
                let known = ids
                    .into_iter()
                    .find(|id| **id == request.target_id || id.ends_with(&format!(":{}", request.target_id)));
                known.map(|id| (vec![id.clone()], Vec::new())).ok_or(error)
            }
        })?;
        let is_own = |id: &str| {
            own.iter().any(|it| {
                id.strip_prefix(it.as_str())
                    .is_some_and(|rest| rest.is_empty() || (rest.starts_with('#') && !it.contains('#')))
            })
        };
        let governing = all.iter().rev().filter(|it| it.governs.iter().any(|id| is_own(id) || wider.contains(id)));
        let (decisions, superseded): (Vec<_>, Vec<_>) =
            governing.cloned().partition(|it| superseded_by(&all, &it.id).is_none());
        verdicts.retain(|it| is_own(&it.section_id));
        verdicts.reverse();
        let summary = format!(
            "{} and {} on {}.",
            counted(decisions.len(), "decision"),
            counted(verdicts.len(), "earlier verdict"),
            own.join(", ")
        );
        Ok(site.output(Self::TOOL, summary, TargetRecords { decisions, superseded, verdicts }, ReportFooter::default()))
    }
}

impl Operation for WriteDecision {
    const TOOL: &str = "write_decision";
    const COMMAND: &str = "docs decide";
    const ALIASES: &[&str] = &["write-decision"];
    const SUMMARY: &str = "Record a maintainer's decision on some docs; use it only when a person asks you to";
    const HINTS: Hints = Hints { read_only: false, ..Hints::READ_ONLY };
    docs_tool!(WriteDecisionRequest => WriteDecisionOutput);

    fn run(context: &Context, request: &WriteDecisionRequest) -> Result<WriteDecisionOutput, Error> {
        let Some(first) = request.governs.first().filter(|_| !request.title.trim().is_empty()) else {
            return Err(invalid("a decision needs a title, and something that it governs".to_owned()));
        };
        let site = request.docs.site(context, Some(first))?;
        let ledger = Ledger::new(&site);
        if let Some(id) = &request.supersedes {
            find_decision(&ledger.decisions()?, id)?;
        }
        let governs = site
            .with_graph(|graph, _| request.governs.iter().map(|id| ids_of(graph, id)).collect::<Result<Vec<_>, _>>())?;
        let decision = ledger.add_decision(DocsDecision {
            title: request.title.trim().to_owned(),
            text: request.text.clone(),
            governs: governs.concat(),
            author: request.author.clone(),
            supersedes: request.supersedes.clone(),
            ..Default::default()
        })?;
        let summary = match ledger.is_shared() {
            true => format!("Recorded {} for the team.", decision.id),
            false => format!("Recorded {} in {}; commit it to share it.", decision.id, fallow_verdicts::FOLDER),
        };
        Ok(site.output(Self::TOOL, summary, WrittenDecision { decision }, ReportFooter::default()))
    }
}

/// It must be in force.
pub(super) fn find_decision<'d>(decisions: &'d [DocsDecision], id: &str) -> Result<&'d DocsDecision, Error> {
    let Some(decision) = decisions.iter().find(|it| it.id == id) else {
        return Err(invalid(format!("there is no decision '{}'", id.escape_debug()))
            .with_help("`decisions_for` gives the ids of the decisions on a section."));
    };
    match superseded_by(decisions, id) {
        Some(newer) => {
            Err(invalid(format!("the decision {id} is no longer in force"))
                .with_help(format!("{} replaced it.", newer.id)))
        }
        None => Ok(decision),
    }
}

/// The full ids of a page, a section, or all that a symbol's name can mean.
fn ids_of(graph: &DocGraph, typed: &str) -> Result<Vec<String>, Error> {
    let library = graph.library;
    if let Some(page) = library.find_page(typed) {
        return Ok(vec![library.page_id(page)]);
    }
    let symbols = || Ok(graph.find(typed)?.iter().map(|it| it.id(graph.index, graph.repo())).collect());
    match library.find_section(typed) {
        Ok(at) => Ok(vec![library.section_id(at)]),
        Err(error) if typed.contains(".md") => symbols().or(Err(error)),
        Err(_) => symbols(),
    }
}

/// A section is also governed through its page, the headings above it and the symbols that it names.
fn wider_ids(graph: &DocGraph, typed: &str) -> Vec<String> {
    let library: &Library = graph.library;
    let Ok(at) = library.find_section(typed) else { return Vec::new() };
    let above =
        std::iter::successors(Some(at), |it| library.section(*it).parent.map(|section| SectionRef { section, ..at }));
    let symbols = graph.named_in(at).map(|it| it.id(graph.index, graph.repo()));
    above.map(|it| library.section_id(it)).chain([library.page_id(at.page)]).chain(symbols).collect()
}
