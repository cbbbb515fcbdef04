//! `fallow guard`.

use fallow_architecture::GuardedFile;
use fallow_host::Error;
use fallow_project::Diagnostic;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::{CommonParams, Context, Family, Operation};

pub struct Guard;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct GuardRequest {
    /// Paths from the project root. The files need not exist yet.
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

#[derive(Serialize, Tsify)]
pub struct GuardOutput {
    #[tsify(type = "\"guard\"")]
    kind: &'static str,
    pub files: Vec<GuardedFile>,
    /// Zones and rules that check nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub workspace_diagnostics: Vec<Diagnostic>,
}

impl Operation for Guard {
    const TOOL: &str = "guard";
    const COMMAND: &str = "guard";
    const SUMMARY: &str = "Before you edit or create files, get their zone, allowed imports and banned calls";
    const FAMILY: Family = Family::Architecture;

    type Request = GuardRequest;
    type Response = GuardOutput;

    fn run(context: &Context, request: &GuardRequest) -> Result<GuardOutput, Error> {
        let (files, workspace_diagnostics) =
            context.survey(&request.common, |project| fallow_architecture::guard(project, &request.files))?;
        Ok(GuardOutput { kind: "guard", files, workspace_diagnostics })
    }
}
