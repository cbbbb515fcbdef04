//! `fallow map`, the tool `map`.

use fallow_host::Error;
use fallow_navigate::map::ProjectMap;
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use super::{NavigationOutput, NavigationParams};
use crate::values::AtLeast;
use crate::{Advice, Context, Family, Operation, ReportFooter};

const DEFAULT_LIMIT: usize = 12;

pub struct ShowMap;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct MapRequest {
    /// A folder to zoom into; adds an outline of its files.
    #[arg(long, value_name = "DIR")]
    pub focus: Option<String>,
    /// Items in each section (default 12).
    #[arg(long, value_name = "N")]
    #[tsify(type = "number")]
    pub limit: Option<AtLeast<1>>,
    #[command(flatten)]
    #[serde(flatten)]
    pub params: NavigationParams,
}

#[tsify::declare]
pub type MapOutput = NavigationOutput<ProjectMap>;

impl Operation for ShowMap {
    const TOOL: &str = "map";
    const COMMAND: &str = "map";
    const SUMMARY: &str = "Start here: show the modules, entry points, central files and most used symbols";
    const FAMILY: Family = Family::Navigate;
    const GUIDE: &[Advice] = &[(
        "modules",
        "A module is a group of files that use one another, so it may span folders or share one. Tests, fixtures and \
         samples are in none. Pass a module's `folder` as `focus` to see its parts.",
    )];

    type Request = MapRequest;
    type Response = MapOutput;

    fn run(context: &Context, request: &MapRequest) -> Result<MapOutput, Error> {
        request.params.run(context, Self::TOOL, |run, index| {
            let focus = request.focus.as_ref().map(|typed| index.find_folder(&run.session.project.root, typed));
            Ok(index.map(focus.transpose()?.as_ref(), request.limit.map_or(DEFAULT_LIMIT, AtLeast::count)))
        })
    }

    fn footer(response: &MapOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }

    const TEXT: Option<fn(&MapOutput) -> String> = Some(|response| response.text(ProjectMap::write));
}
