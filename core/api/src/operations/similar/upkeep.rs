//! The commands that look after the model and its vectors. They are no entries of the registry, so that no tool,
//! snippet or Node function can reach the download.

use fallow_host::Error;
use fallow_project::{Analysis, Project};
use fallow_similar::{Embedder, EmbeddingModel, Program, setup};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::{CommonParams, Context, Operation};

pub struct SetUpModel;
pub struct ShowModelStatus;
pub struct ClearVectors;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct ModelSetupRequest {
    /// Download the pinned model (91 MB) from the Hugging Face Hub, or from HF_ENDPOINT.
    #[arg(long, required_unless_present = "model_dir")]
    pub local: bool,
    /// Use the BERT sentence-transformers model in this folder instead; nothing is downloaded.
    #[arg(long, value_name = "DIR")]
    pub model_dir: Option<String>,
    /// No effect: nothing is asked.
    #[arg(long, hide = true)]
    pub yes: bool,
}

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct ModelStatusRequest {}

#[derive(Serialize, Tsify)]
pub struct ModelStatusOutput {
    kind: &'static str,
    /// The model is set up, unchanged, and runs.
    pub ready: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<EmbeddingModel>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    pub downloaded_bytes: u64,
    /// Why it is not ready.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
}

impl Operation for SetUpModel {
    const TOOL: &str = "similar_code_setup";
    const COMMAND: &str = "similar-code setup";
    const SUMMARY: &str = "Download the model that similar-code runs, or choose a folder that holds one";

    type Request = ModelSetupRequest;
    type Response = ModelStatusOutput;

    fn run(context: &Context, request: &ModelSetupRequest) -> Result<ModelStatusOutput, Error> {
        let (record, downloaded_bytes) = match &request.model_dir {
            Some(folder) => (setup::adopt(&*context.host, folder)?, 0),
            None => setup::download(&*context.host, context.progress.is_some())?,
        };
        Ok(ModelStatusOutput {
            kind: "similar-code-setup",
            ready: true,
            model: Some(record.model),
            folder: Some(record.folder),
            downloaded_bytes,
            problem: None,
            help: None,
        })
    }
}

impl Operation for ShowModelStatus {
    const TOOL: &str = "similar_code_status";
    const COMMAND: &str = "similar-code status";
    const SUMMARY: &str = "Tell which model is set up, and whether it runs";

    type Request = ModelStatusRequest;
    type Response = ModelStatusOutput;

    fn run(context: &Context, _: &ModelStatusRequest) -> Result<ModelStatusOutput, Error> {
        let program = Program::open(&*context.host, None);
        let failure = program.as_ref().map_err(Error::clone).and_then(|it| it.embed(&["a trial"])).err();
        let (model, folder) = program.ok().map(|it| (it.model().clone(), it.folder().to_owned())).unzip();
        let (problem, help) = failure.map(|error| (error.message, error.help)).unzip();
        let (kind, ready) = ("similar-code-status", problem.is_none());
        Ok(ModelStatusOutput { kind, ready, model, folder, downloaded_bytes: 0, problem, help: help.flatten() })
    }
}

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct ClearVectorsRequest {
    /// Remove the project's vectors; the model stays.
    #[arg(value_parser = ["clear"])]
    pub action: String,
    /// No effect: nothing is asked.
    #[arg(long, hide = true)]
    pub yes: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

#[derive(Serialize, Tsify)]
pub struct ClearVectorsOutput {
    kind: &'static str,
    pub files_removed: usize,
}

impl Operation for ClearVectors {
    const TOOL: &str = "similar_code_cache";
    const COMMAND: &str = "similar-code cache";
    const SUMMARY: &str = "Clear the vectors that are kept for the project";

    type Request = ClearVectorsRequest;
    type Response = ClearVectorsOutput;

    fn run(context: &Context, request: &ClearVectorsRequest) -> Result<ClearVectorsOutput, Error> {
        let options = request.common.options_for(context, Analysis::Dupes)?;
        let clear = || fallow_similar::clear_cache(&Project::open(context.host.clone(), &options)?);
        let files_removed = fallow_host::parallel::with_workers(None, clear)??;
        Ok(ClearVectorsOutput { kind: "similar-code-cache", files_removed })
    }
}
