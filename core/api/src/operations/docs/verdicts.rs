//! What a change means for a section: `record_verdict` and `propose_edit`.

use fallow_docs::Library;
use fallow_host::Error;
use fallow_host::words::counted;
use fallow_verdicts::{DocsVerdict, DocsVerdictKind, Records, section_hash};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::decisions::find_decision;
use super::source::Changing;
use super::{DocsChangeParams, DocsOutput, WRITES, docs_tool};
use crate::params::invalid;
use crate::values::Names;
use crate::{Advice, Context, Hints, Operation, ReportFooter};

const MOST_REPLACEMENT_BYTES: u64 = 1 << 20;

pub struct RecordVerdict;
pub struct ProposeEdit;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum KeepingVerdict {
    Ok,
    Governed,
    Skipped,
}

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct VerdictGrounds {
    /// Why, in a sentence.
    #[arg(long)]
    pub reason: String,
    /// The ids of example runs that back it.
    #[arg(long = "run", value_name = "ID")]
    #[serde(default)]
    pub runs: Vec<String>,
}

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct RecordVerdictRequest {
    /// ok: still true; governed: a decision keeps it as it is; skipped: not judged.
    #[arg(value_enum)]
    pub verdict: KeepingVerdict,
    /// The sections that it is for.
    #[arg(value_name = "SECTION_ID", required = true)]
    #[serde(deserialize_with = "Names::list")]
    pub section_ids: Vec<String>,
    /// The decision behind a governed verdict.
    #[arg(long = "decision", value_name = "ID")]
    #[tsify(optional)]
    pub decision_id: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub grounds: VerdictGrounds,
    #[command(flatten)]
    #[serde(flatten)]
    pub change: DocsChangeParams,
}

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct ProposeEditRequest {
    /// The section to replace.
    pub section_id: String,
    /// Its whole new Markdown, heading included.
    #[arg(
        long,
        value_name = "TEXT",
        required_unless_present = "from",
        default_value_t,
        hide_default_value = true,
        allow_hyphen_values = true
    )]
    pub markdown: String,
    /// Read that from a file, or with - from standard input.
    #[arg(long, value_name = "FILE", conflicts_with = "markdown")]
    #[serde(skip)]
    pub from: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub grounds: VerdictGrounds,
    #[command(flatten)]
    #[serde(flatten)]
    pub change: DocsChangeParams,
}

#[derive(Serialize, Tsify)]
pub struct RecordedVerdicts {
    pub verdicts: Vec<DocsVerdict>,
}

#[tsify::declare]
pub type RecordVerdictOutput = DocsOutput<RecordedVerdicts>;
#[tsify::declare]
pub type ProposeEditOutput = DocsOutput<RecordedVerdicts>;

impl Operation for RecordVerdict {
    const TOOL: &str = "record_verdict";
    const COMMAND: &str = "docs verdict";
    const ALIASES: &[&str] = &["record-verdict"];
    const SUMMARY: &str = "Record that doc sections need no edit for a change, and why";
    const HINTS: Hints = WRITES;
    docs_tool!(RecordVerdictRequest => RecordVerdictOutput);

    fn run(context: &Context, request: &RecordVerdictRequest) -> Result<RecordVerdictOutput, Error> {
        if request.section_ids.is_empty() {
            return Err(invalid("`section_ids` is empty".to_owned()));
        }
        let verdict = match (request.verdict, &request.decision_id) {
            (KeepingVerdict::Governed, None) => {
                return Err(invalid("a governed verdict must cite a decision".to_owned())
                    .with_help("Pass `decision_id`; `decisions_for` gives those on a section."));
            }
            (KeepingVerdict::Governed, _) => DocsVerdictKind::Governed,
            (KeepingVerdict::Ok, _) => DocsVerdictKind::Ok,
            (KeepingVerdict::Skipped, _) => DocsVerdictKind::Skipped,
        };
        let changing = request.grounds.open(context, &request.change)?;
        if let Some(id) = &request.decision_id {
            find_decision(&changing.ledger().decisions()?, id)?;
        }
        let drafts = changing.site.read(|library| {
            let draft = |id: &String| {
                Ok(DocsVerdict {
                    verdict,
                    decision_id: request.decision_id.clone(),
                    ..request.grounds.draft(&changing, library, id)?
                })
            };
            request.section_ids.iter().map(draft).collect()
        })?;
        let verdicts = changing.ledger().add_verdicts(drafts)?;
        let summary = format!(
            "Recorded {} for {} in {}.",
            verdict.name(),
            counted(verdicts.len(), "section"),
            changing.header.name()
        );
        Ok(changing.site.output(Self::TOOL, summary, RecordedVerdicts { verdicts }, ReportFooter::default()))
    }
}

impl Operation for ProposeEdit {
    const TOOL: &str = "propose_edit";
    const COMMAND: &str = "docs propose";
    const ALIASES: &[&str] = &["propose-edit"];
    const SUMMARY: &str = "Record new Markdown for a doc section that a change makes false; docs_patch gives the diff";
    const HINTS: Hints = WRITES;
    const GUIDE: &[Advice] = &[(
        "markdown",
        "Start from `read_section`, and change only what is false. If the example fails both before and after the \
         change, say so in `reason` and cite both runs. A section that the change does not reach is refused.",
    )];
    docs_tool!(ProposeEditRequest => ProposeEditOutput);

    fn run(context: &Context, request: &ProposeEditRequest) -> Result<ProposeEditOutput, Error> {
        let replacement = request.replacement(context)?;
        let changing = request.grounds.open(context, &request.change)?;
        let draft = changing.drift(|drift, sides, _| {
            let draft = request.grounds.draft(&changing, sides.library, &request.section_id)?;
            if drift.sections.iter().all(|it| it.place.section_id != draft.section_id) {
                return Err(invalid(format!(
                    "refused: no path leads from {} to {}",
                    changing.header.name(),
                    draft.section_id
                ))
                .with_help("`docs_impact` lists the sections that the change reaches. Edit any other by hand."));
            }
            Ok(draft)
        })?;
        if section_hash(&replacement) == draft.section_hash {
            return Err(invalid("the new Markdown is the same as the section".to_owned())
                .with_help("Record an ok verdict instead."));
        }
        let summary = format!("Recorded an edit of {}. `docs_patch` gives the diff.", draft.section_id);
        let verdict = DocsVerdict { verdict: DocsVerdictKind::Stale, replacement: Some(replacement), ..draft };
        let verdicts = changing.ledger().add_verdicts(vec![verdict])?;
        Ok(changing.site.output(Self::TOOL, summary, RecordedVerdicts { verdicts }, ReportFooter::default()))
    }
}

impl ProposeEditRequest {
    fn replacement(&self, Context { host, .. }: &Context) -> Result<String, Error> {
        let text = match self.from.as_deref() {
            None => return Ok(self.markdown.clone()),
            Some("-") => host.read_input(true),
            Some(path) => host.read_text(&host.cwd().join(path), MOST_REPLACEMENT_BYTES),
        };
        text.map_err(|cause| {
            let (path, cause) = (self.from.as_deref().unwrap_or_default(), fallow_host::describe_io_error(&cause));
            invalid(format!("cannot read '{path}': {cause}"))
                .with_help("Give a file of at most 1 MB with the section's new Markdown.")
        })
    }
}

impl VerdictGrounds {
    /// The change, if these are grounds for a verdict on it.
    fn open(&self, context: &Context, change: &DocsChangeParams) -> Result<Changing, Error> {
        if self.reason.trim().is_empty() {
            return Err(invalid("`reason` is empty".to_owned()).with_help("Say in a sentence what you checked."));
        }
        let changing = change.open(context)?;
        for id in &self.runs {
            if !changing.ledger().has_run(id)? {
                return Err(invalid(format!("there is no run '{}'", id.escape_debug()))
                    .with_help("Cite the ids that `run_example` gave."));
            }
        }
        Ok(changing)
    }

    fn draft(&self, changing: &Changing, library: &Library, section_id: &str) -> Result<DocsVerdict, Error> {
        let at = library.find_section(section_id)?;
        Ok(DocsVerdict {
            change: changing.header.key().to_owned(),
            section_id: library.section_id(at),
            section_hash: section_hash(library.text_of(at)),
            reason: self.reason.trim().to_owned(),
            runs: self.runs.clone(),
            ..Default::default()
        })
    }
}
