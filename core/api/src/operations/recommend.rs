//! `fallow recommend`, the tool `recommend`.

use fallow_host::{Error, parallel};
use fallow_project::Project;
pub use fallow_setup::recommend::{
    DetectedProject, RecommendOutput, SettingDecision, SettingKind, SettingOption, SettingQuestion,
};
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use crate::{Advice, CommonParams, Context, Operation};

pub struct Recommend;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct RecommendRequest {
    /// Project folder; the current one by default.
    #[arg(short, long, global = true, value_name = "DIR", help_heading = "Project")]
    pub root: Option<String>,
}

impl Operation for Recommend {
    const TOOL: &str = "recommend";
    const COMMAND: &str = "recommend";
    const SUMMARY: &str = "Propose a first config, and list the settings that are the user's to decide";
    const GUIDE: &[Advice] = &[(
        "decisions",
        "Apply `auto` ones silently, mention `default` ones, and put each `taste` question to the user. Writing no \
         config is a valid outcome.",
    )];

    type Request = RecommendRequest;
    type Response = RecommendOutput;

    fn run(context: &Context, request: &RecommendRequest) -> Result<RecommendOutput, Error> {
        let options = CommonParams { root: request.root.clone(), ..Default::default() }.open_options(context)?;
        parallel::with_workers(None, || fallow_setup::recommend::run(&Project::open(context.host.clone(), &options)?))?
    }
}
