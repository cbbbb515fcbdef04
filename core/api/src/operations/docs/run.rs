//! `run_example`: really runs an example, before and after a change.

use fallow_docs::{Drift, ExampleRef, Library};
use fallow_examples::{ExampleRun, Job};
use fallow_graph::Session;
use fallow_graph::fit::Snippet;
use fallow_host::Error;
use fallow_host::markup::{code, sentence};
use fallow_prose::Example;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::ledger::Ledger;
use super::source::Sides;
use super::{DocsChangeParams, DocsOutput, WRITES, docs_tool};
use crate::params::invalid;
use crate::values::AtLeast;
use crate::{Advice, Context, Hints, Operation, ReportFooter};

const DEFAULT_TIMEOUT_MS: usize = 30_000;
const MOST_TIMEOUT_MS: usize = 300_000;
/// For a whole pull request.
const MOST_EXAMPLES: usize = 3;

pub struct RunExample;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct RunExampleRequest {
    /// owner/repo:path:N, counting the page's code blocks from 0.
    pub example_id: String,
    /// The limit for each run (default 30000, at most 300000).
    #[arg(long, value_name = "MS")]
    #[tsify(optional, type = "number")]
    pub timeout_ms: Option<AtLeast<1>>,
    /// Run it even if an identical run is on record.
    #[arg(long)]
    #[serde(default)]
    pub fresh: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub change: DocsChangeParams,
}

#[derive(Serialize, Tsify)]
pub struct ExampleRuns {
    pub example_id: String,
    /// Before and after the change, or one run when there is none.
    pub runs: Vec<SidedRun>,
}

#[derive(Serialize, Tsify)]
pub struct SidedRun {
    #[tsify(type = "\"before\" | \"after\" | \"current\"")]
    pub side: &'static str,
    #[serde(flatten)]
    pub run: ExampleRun,
}

#[tsify::declare]
pub type RunExampleOutput = DocsOutput<ExampleRuns>;

impl Operation for RunExample {
    const TOOL: &str = "run_example";
    const COMMAND: &str = "docs run";
    const ALIASES: &[&str] = &["run-example"];
    const SUMMARY: &str =
        "Run a doc example before and after a change. It runs the project's code, so only on code you trust";
    const HINTS: Hints = Hints { runs_code: true, ..WRITES };
    const GUIDE: &[Advice] = &[(
        "guard",
        "The example runs in a scratch copy, with a minimal environment, a time limit and no network. That guards \
         against accidents; it is no security boundary.",
    )];
    docs_tool!(RunExampleRequest => RunExampleOutput);

    fn run(context: &Context, request: &RunExampleRequest) -> Result<RunExampleOutput, Error> {
        let timeout_ms = request.timeout_ms.map_or(DEFAULT_TIMEOUT_MS, AtLeast::count);
        if timeout_ms > MOST_TIMEOUT_MS {
            return Err(invalid(format!("`timeout_ms` is {timeout_ms}, and can be at most {MOST_TIMEOUT_MS}")));
        }
        let runner = Runner { timeout_ms, fresh: request.fresh || request.change.docs.common.no_cache };
        let site = request.change.docs.site(context, Some(&request.example_id))?;
        let has_history =
            !site.is_fetched && fallow_project::find_repository(&*context.host, &site.code.root).is_some();
        let changing =
            (has_history || request.change.names_a_change()).then(|| request.change.open(context)).transpose()?;
        let id = &request.example_id;
        let runs = match changing.filter(|it| request.change.names_a_change() || !it.change.files.is_empty()) {
            Some(changing) => changing.compare(|_, sides| runner.on_both(sides, sides.library.find_example(id)?))?,
            None => {
                site.analyze(|run, library| runner.on(&[("current", run.session)], library, library.find_example(id)?))?
            }
        };
        Ledger::new(&site).add_runs(&runs)?;
        Ok(site.output(Self::TOOL, runs.summary(), runs, ReportFooter::default()))
    }
}

/// Runs the first few examples that a change reaches, those predicted to break first.
pub(super) fn affected(drift: &Drift, sides: &Sides) -> Result<Vec<ExampleRuns>, Error> {
    let broken = drift.predicted.iter().filter_map(|line| line.example_id.as_ref());
    let mut chosen: Vec<ExampleRef> = Vec::new();
    for id in broken.chain(drift.sections.iter().flat_map(|section| &section.examples)) {
        let at = sides.library.find_example(id)?;
        if chosen.len() < MOST_EXAMPLES
            && !chosen.contains(&at)
            && family(&sides.library.example(at).language).is_some()
        {
            chosen.push(at);
        }
    }
    chosen.into_iter().map(|at| Runner { timeout_ms: DEFAULT_TIMEOUT_MS, fresh: false }.on_both(sides, at)).collect()
}

struct Runner {
    timeout_ms: usize,
    fresh: bool,
}

impl Runner {
    fn on_both(&self, sides: &Sides, at: ExampleRef) -> Result<ExampleRuns, Error> {
        self.on(&[("before", sides.before), ("after", sides.after)], sides.library, at)
    }

    fn on(
        &self,
        sessions: &[(&'static str, &Session)],
        library: &Library,
        at: ExampleRef,
    ) -> Result<ExampleRuns, Error> {
        let (page, example, example_id) = (&library.pages[at.page], library.example(at), library.example_id(at));
        let Some(own) = family(&example.language) else {
            return Err(invalid(format!("{example_id} is a block of '{}'", example.language.escape_debug()))
                .with_help(
                    "Only JavaScript, TypeScript and Python can be run. `read_section` lists a section's blocks.",
                ));
        };
        // The blocks that cannot help stay in the list, empty, so that all keep their numbers.
        let helps = |it: &&Example| !it.is_quiet && family(&it.language) == Some(own);
        let blank = Snippet { code: "", language: &example.language };
        let earlier = page.examples[..at.example].iter().map(|it| Some(it).filter(helps).map_or(blank, snippet));
        let (blocks, path) =
            (Vec::from_iter(earlier.chain([snippet(example)])), library.is_own(at.page).then_some(&page.path));
        let codes = fallow_examples::with_implied_imports(sessions[0].1, path, &blocks);
        let job = Job {
            page: path.cloned(),
            blocks: blocks.iter().zip(&codes).map(|(block, code)| Snippet { code, ..*block }).collect(),
            timeout_ms: self.timeout_ms as u32,
            fresh: self.fresh,
        };
        let runs =
            sessions.iter().map(|&(side, session)| Ok(SidedRun { side, run: fallow_examples::run(session, &job)? }));
        Ok(ExampleRuns { example_id, runs: runs.collect::<Result<_, Error>>()? })
    }
}

fn snippet(example: &Example) -> Snippet<'_> {
    Snippet { code: &example.code, language: &example.language }
}

fn family(language: &str) -> Option<&'static str> {
    match language {
        "js" | "jsx" | "ts" | "tsx" => Some("node"),
        "py" => Some("python"),
        _ => None,
    }
}

impl ExampleRuns {
    fn outcome(&self) -> String {
        use fallow_examples::ExampleStatus::{Failed, NotRunnable, Passed, TimedOut};
        let verb = |it: &SidedRun| match it.run.status {
            Passed => "passes",
            Failed => "fails",
            TimedOut => "times out",
            NotRunnable => "cannot be run",
        };
        let outcome = match &self.runs[..] {
            [before, after] if verb(before) != verb(after) => {
                format!("{} before the change and {} after it", verb(before), verb(after))
            }
            [before, after] if before.run.status == Passed && before.run.stdout != after.run.stdout => {
                "passes before and after the change, with different output".to_owned()
            }
            [before, _] => format!("{} before and after the change", verb(before)),
            runs => runs.iter().map(verb).collect(),
        };
        let reason = self
            .runs
            .iter()
            .rev()
            .find_map(|it| it.run.reason.as_ref())
            .map(|it| format!(": {}", it.trim_end_matches('.')));
        outcome + &reason.unwrap_or_default()
    }

    fn summary(&self) -> String {
        let recorded =
            if self.runs.iter().all(|it| it.run.is_recorded) { " (recorded earlier; not re-run)" } else { "" };
        format!("{} {}.{recorded}", self.example_id, self.outcome())
    }

    pub(super) fn markdown(&self) -> String {
        let ids = Vec::from_iter(self.runs.iter().map(|it| code(&it.run.id))).join(", ");
        format!("{} {} ({ids})", code(&self.example_id), sentence(&self.outcome()))
    }
}
