//! `fallow coverage cloud`: the report on runtime coverage, from the counts that a server has added up.

use fallow_findings::Headline;
use fallow_host::Error;
use fallow_project::Analysis;
use fallow_runtime::{Matcher, RuntimeCoverage, RuntimeDataSource};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::inquiry::Settings;
use super::labels::UploadLabelParams;
use super::server::Server;
use super::{RuntimeLimitParams, RuntimeListParams, VERDICTS, footer};
use crate::params::invalid;
use crate::run::Opening;
use crate::sift::GroupParams;
use crate::{Advice, CommonParams, Context, Family, Hints, Operation, ReportFooter, ReportHeader, ScopeParams};

pub struct GetCloudRuntimeContext;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct CloudRuntimeRequest {
    /// Uploads of the last N days (default 30).
    #[arg(long = "coverage-period", alias = "period-days", value_name = "DAYS", help_heading = "Server")]
    #[serde(default)]
    #[schemars(range(min = 1, max = 90))]
    pub period_days: Option<u32>,
    #[command(flatten)]
    #[serde(flatten)]
    pub lists: RuntimeListParams,
    /// Name on stderr each uploaded function that this checkout lacks.
    #[arg(long)]
    #[serde(skip)]
    pub debug_unmatched: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub labels: UploadLabelParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub limits: RuntimeLimitParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub scope: ScopeParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub group: GroupParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

#[derive(Serialize, Tsify)]
pub struct CloudRuntimeOutput {
    #[tsify(type = "\"runtime-coverage\"")]
    kind: &'static str,
    #[tsify(type = "1")]
    schema_version: u32,
    #[serde(flatten)]
    pub header: ReportHeader,
    pub repo: String,
    pub period_days: u32,
    /// How many uploads were added up.
    pub uploads: u32,
    /// The server's. With `function_identity_v2`, rows tell how far their source maps can be trusted.
    pub capabilities: Vec<String>,
    pub runtime_coverage: RuntimeCoverage,
    /// The uploaded functions that the checkout lacks, each as `path name`.
    #[serde(skip)]
    pub unmatched: Vec<String>,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl Operation for GetCloudRuntimeContext {
    const TOOL: &str = "get_cloud_runtime_context";
    const COMMAND: &str = "coverage cloud";
    const SUMMARY: &str = "Find hot and never-run functions in the counts uploaded to your own `fallow serve`";
    const HINTS: Hints = Hints { open_world: true, ..Hints::READ_ONLY };
    const FAMILY: Family = Family::Runtime;
    const GUIDE: &[Advice] = &[
        (
            "server",
            "It reads what `fallow coverage upload` sent to the team's own `fallow serve`, and asks no vendor's \
             service. `FALLOW_API_URL` and `FALLOW_API_KEY` come from this server's environment, never from a \
             parameter. Without them the call fails with `cloud_api_key_missing` or `cloud_api_url_missing`.",
        ),
        (
            "selection",
            "All uploads of `repo` in the last `period_days` add up, unless `project_id`, `environment` or \
             `commit_sha` narrow them. If none is left, `uploads` is 0 and the warning is `cloud_no_uploads`. Confirm \
             that `runtime_coverage.summary.data_source` is `cloud`.",
        ),
        (
            "matching",
            "A function at `root` gets the counts uploaded for its path, name and text. One that has changed gets none, \
             and the warning is `cloud_functions_unmatched`. If none matches, `findings` is empty with no error: that \
             is no clean result, so check out the revision that ran. With `changed_since`, a changed function takes \
             the counts that it had in the base.",
        ),
        (
            "mapping",
            "`resolution_status` and `mapping_quality` say how far to trust the source map, not whether the function \
             ran. `resolved` and `high`: trust the path and line. `fallback` and `medium`: approximate, so ask for a \
             denser map before a precise edit. `unresolved` and `low`: ask for an upload with the source map before \
             you act. Both null: there is no such metadata, as when the source itself ran; do not read it as `low`.",
        ),
        VERDICTS,
        ("size", "`runtime_coverage` has four long lists. Pass `top`."),
    ];

    type Request = CloudRuntimeRequest;
    type Response = CloudRuntimeOutput;

    fn run(context: &Context, request: &CloudRuntimeRequest) -> Result<CloudRuntimeOutput, Error> {
        let &CloudRuntimeRequest { ref labels, period_days, limits, lists, group, .. } = request;
        let server = Server::of(&*context.host, labels.api_endpoint.as_deref())?;
        if labels.repo.is_none() && !context.from_command_line {
            return Err(invalid(format!("invalid parameters of `{}`: missing field `repo`", Self::TOOL))
                .with_help("Name the repository as owner/repo."));
        }
        let settings = Settings::new(limits, lists, group);
        let scope = ScopeParams { no_package_baselines: true, ..request.scope.clone() };
        let opening =
            Opening { common: &request.common, scope: Some(&scope), analysis: Analysis::Health, history: None };
        context.open(
            &opening,
            |_| fallow_runtime::WANTED,
            |run| {
                let selection = labels.selection(&run.session.project, period_days)?;
                let totals = run.stage("server", || server.totals(&selection))?;
                let mut matcher = Matcher::new(&totals);
                let mut report = settings.answer(run, None, RuntimeDataSource::Cloud, |it| Ok(matcher.observe(it)))?;
                let unmatched = matcher.unmatched(run.session);
                matcher.complete(&mut report, &unmatched);
                Ok(CloudRuntimeOutput {
                    kind: "runtime-coverage",
                    schema_version: 1,
                    header: run.header(),
                    repo: selection.repo,
                    period_days: selection.period_days,
                    uploads: totals.uploads,
                    capabilities: totals.capabilities,
                    footer: footer(run, &report),
                    runtime_coverage: report,
                    unmatched,
                })
            },
        )
    }

    fn footer(response: &CloudRuntimeOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }

    fn findings(response: &CloudRuntimeOutput) -> Option<Vec<Headline>> {
        Some(response.runtime_coverage.headlines())
    }
}
