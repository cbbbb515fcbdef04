//! `fallow coverage upload`. It is no entry of the registry, so that no tool, snippet or Node function can send counts.

use fallow_captures::Observations;
use fallow_host::Error;
use fallow_project::git::Git;
use fallow_project::{Analysis, Project};
use fallow_runtime::{RuntimeWarning, UploadLabels};
use fallow_uploads::{Selection, Upload};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::labels::UploadLabelParams;
use super::server::Server;
use crate::params::invalid;
use crate::run::Opening;
use crate::{CommonParams, Context, Operation};

pub struct UploadCoverage;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct CoverageUploadRequest {
    /// A NODE_V8_COVERAGE folder, one V8 file, or Istanbul JSON.
    #[arg(long = "runtime-coverage", alias = "coverage", value_name = "PATH")]
    pub coverage: String,
    /// The project's path where it was captured.
    #[arg(long, global = true, value_name = "DIR")]
    pub coverage_root: Option<String>,
    /// Send nothing; in JSON, show all that would be sent.
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub labels: UploadLabelParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

#[derive(Serialize, Tsify)]
pub struct CoverageUploadOutput {
    kind: &'static str,
    schema_version: u32,
    pub id: String,
    /// False when the server had it already; null in a dry run.
    #[tsify(type = "boolean | null")]
    pub is_new: Option<bool>,
    pub repo: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit_sha: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environment: Option<String>,
    pub captures: u32,
    pub files: usize,
    /// Those with a count.
    pub functions: usize,
    pub trace_count: u64,
    pub warnings: Vec<RuntimeWarning>,
    /// Present in a dry run.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "unknown")]
    pub upload: Option<Upload>,
}

impl Operation for UploadCoverage {
    const TOOL: &str = "coverage_upload";
    const COMMAND: &str = "coverage upload";
    const SUMMARY: &str = "Send the counts in a capture, and no source text, to your own `fallow serve`";

    type Request = CoverageUploadRequest;
    type Response = CoverageUploadOutput;

    fn run(context: &Context, request: &CoverageUploadRequest) -> Result<CoverageUploadOutput, Error> {
        let server = (!request.dry_run).then(|| Server::of(&*context.host, request.labels.api_endpoint.as_deref()));
        let server = server.transpose()?;
        let opening = Opening { common: &request.common, scope: None, analysis: Analysis::Health, history: None };
        context.open(
            &opening,
            |_| fallow_runtime::WANTED,
            |run| {
                let (session, project) = (run.session, &run.session.project);
                let Selection { repo, project_id, environment, commit_sha, .. } =
                    request.labels.selection(project, None)?;
                let labels =
                    UploadLabels { repo, project_id, environment, commit_sha: commit_sha.or_else(|| head(project)) };
                let path = project.root.join(&request.coverage);
                let read = || fallow_captures::read(session, &path, request.coverage_root.as_deref());
                let observations = run.stage("captures", read)?;
                let warnings = fallow_runtime::input_warnings(session, &observations);
                let functions = count_functions(&observations);
                if functions == 0 {
                    let message = format!("{} has a count for no function of this project", request.coverage);
                    let remedy = "Upload from a checkout of the code that ran.";
                    let causes = warnings.iter().map(|warning| warning.message.as_str()).chain([remedy]);
                    return Err(invalid(message).with_help(Vec::from_iter(causes).join(" ")));
                }
                let digest = fallow_captures::digest(project, &path)?;
                let upload = fallow_runtime::upload_of(session, &observations, digest, labels);
                let is_new = server.map(|server| run.stage("server", || server.send(&upload))).transpose()?;
                Ok(CoverageUploadOutput {
                    kind: "coverage-upload",
                    schema_version: 1,
                    id: upload.id.clone(),
                    is_new,
                    repo: upload.repo.clone(),
                    project_id: upload.project_id.clone(),
                    commit_sha: upload.commit_sha.clone(),
                    environment: upload.environment.clone(),
                    captures: upload.captures,
                    files: upload.files.len(),
                    functions,
                    trace_count: upload.volume,
                    warnings,
                    upload: request.dry_run.then_some(upload),
                })
            },
        )
    }
}

fn head(project: &Project) -> Option<String> {
    Some(Git::open(project).ok()?.find_commit("HEAD").ok()??.hash().to_owned())
}

fn count_functions(observations: &Observations) -> usize {
    observations.files.iter().flat_map(|file| &file.functions).filter(|function| function.calls.is_some()).count()
}
