//! The tool `list_boundaries`, which is `fallow list --boundaries`.

use fallow_host::Error;
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use super::project_info::{ProjectInfoOutput, boundaries_alone};
use crate::{CommonParams, Context, Family, Operation};

pub struct ListBoundaries;

#[derive(Default, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct ListBoundariesRequest {
    #[serde(flatten)]
    pub common: CommonParams,
}

impl Operation for ListBoundaries {
    const TOOL: &str = "list_boundaries";
    const COMMAND: &str = "list --boundaries";
    const SUMMARY: &str = "List the architecture zones with their file counts, import rules and discovered groups";
    const FAMILY: Family = Family::Architecture;

    type Request = ListBoundariesRequest;
    type Response = ProjectInfoOutput;

    fn run(context: &Context, request: &ListBoundariesRequest) -> Result<ProjectInfoOutput, Error> {
        boundaries_alone(context, &request.common)
    }
}
