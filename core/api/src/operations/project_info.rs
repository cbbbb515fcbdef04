//! `fallow list`, the tool `project_info`.

use fallow_architecture::{Architecture, BoundaryListing};
use fallow_graph::Session;
use fallow_host::{Error, SlashPath};
use fallow_syntax::Wanted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::{CommonParams, Context, Operation, ReportFooter};

pub struct ProjectInfo;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct ProjectInfoRequest {
    /// List the files that analysis starts from, and why each is one.
    #[arg(long)]
    pub entry_points: bool,
    /// List the source files.
    #[arg(long)]
    pub files: bool,
    /// List the active framework plugins.
    #[arg(long)]
    pub plugins: bool,
    /// List the workspace packages.
    #[arg(long)]
    pub workspaces: bool,
    /// List the architecture zones and their rules.
    #[arg(long)]
    pub boundaries: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

impl ProjectInfoRequest {
    /// A request that names no section gets them all.
    pub fn names_sections(&self) -> bool {
        self.boundaries || self.names_parsed_sections()
    }

    fn names_parsed_sections(&self) -> bool {
        self.entry_points || self.files || self.plugins || self.workspaces
    }
}

#[derive(Default, Serialize, Tsify)]
pub struct ProjectInfoOutput {
    /// Present when workspaces or boundaries are the only section.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional, type = "\"list-workspaces\" | \"list-boundaries\"")]
    kind: Option<&'static str>,
    /// The same as `boundaries.configured`, when that is the only section.
    #[serde(skip_serializing_if = "Option::is_none")]
    configured: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plugins: Option<Vec<PluginInfo>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file_count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional, type = "string[]")]
    pub files: Option<Vec<SlashPath>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    entry_point_count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry_points: Option<Vec<EntryPointInfo>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    workspace_count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workspaces: Option<Vec<WorkspaceInfo>>,
    /// Among all sections, present only when the config has zones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub boundaries: Option<BoundaryListing>,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

#[derive(Serialize, Tsify)]
pub struct PluginInfo {
    pub name: String,
}

#[derive(Serialize, Tsify)]
pub struct EntryPointInfo {
    #[tsify(type = "string")]
    pub path: SlashPath,
    /// The manifest field, plugin or setting that names the file.
    pub source: String,
    /// The package.json script that runs it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<String>,
}

#[derive(Serialize, Tsify)]
pub struct WorkspaceInfo {
    /// The name in its package.json, or else the name of its folder.
    pub name: String,
    #[tsify(type = "string")]
    pub path: SlashPath,
    /// Whether another package of the project depends on it.
    pub is_internal_dependency: bool,
}

impl Operation for ProjectInfo {
    const TOOL: &str = "project_info";
    const COMMAND: &str = "list";
    const SUMMARY: &str = "Show what the analysis sees: plugins, workspaces, entry points, files and zones";

    type Request = ProjectInfoRequest;
    type Response = ProjectInfoOutput;

    fn run(context: &Context, request: &ProjectInfoRequest) -> Result<ProjectInfoOutput, Error> {
        if request.boundaries && !request.names_parsed_sections() {
            return boundaries_alone(context, &request.common);
        }
        let wants = |section: bool| section || !request.names_sections();
        let wanted = Wanted { modules: true, ..Wanted::default() };
        context.analyze(
            &request.common,
            |_| wanted,
            |run| {
                let session = run.session;
                let plugins = wants(request.plugins).then(|| plugins(session));
                let files = wants(request.files).then(|| files(session));
                let entry_points = wants(request.entry_points).then(|| entry_points(session));
                let workspaces = wants(request.workspaces).then(|| workspaces(session));
                let zones = Architecture::load(&session.project)?.boundaries;
                let boundaries = (request.boundaries || (wants(false) && zones.is_configured()))
                    .then(|| zones.listing(&session.project));
                let is_alone = plugins.is_none() && files.is_none() && entry_points.is_none() && boundaries.is_none();
                Ok(ProjectInfoOutput {
                    kind: is_alone.then_some("list-workspaces"),
                    configured: None,
                    plugins,
                    file_count: files.as_ref().map(Vec::len),
                    files,
                    entry_point_count: entry_points.as_ref().map(Vec::len),
                    entry_points,
                    workspace_count: workspaces.as_ref().map(Vec::len),
                    workspaces,
                    boundaries,
                    footer: run.footer(Vec::new(), Vec::new()),
                })
            },
        )?
    }

    fn footer(response: &ProjectInfoOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}

/// Zones follow from the config and the list of files, so nothing is parsed.
pub(super) fn boundaries_alone(context: &Context, common: &CommonParams) -> Result<ProjectInfoOutput, Error> {
    context.survey(common, |project| {
        let architecture = Architecture::load(project)?;
        let listing = architecture.boundaries.listing(project);
        let workspace_diagnostics = [&project.diagnostics[..], &architecture.diagnostics(project)].concat();
        Ok(ProjectInfoOutput {
            kind: Some("list-boundaries"),
            configured: Some(listing.configured),
            boundaries: Some(listing),
            footer: ReportFooter { workspace_diagnostics, ..ReportFooter::default() },
            ..ProjectInfoOutput::default()
        })
    })
}

fn plugins(session: &Session) -> Vec<PluginInfo> {
    session.plugins().into_iter().map(|name| PluginInfo { name: name.to_owned() }).collect()
}

fn files(session: &Session) -> Vec<SlashPath> {
    session.sources().map(|(_, module)| module.path.clone()).collect()
}

fn entry_points(session: &Session) -> Vec<EntryPointInfo> {
    let entries = session.entry_points().into_iter();
    entries.map(|entry| EntryPointInfo { path: entry.path, source: entry.source, script: entry.script }).collect()
}

fn workspaces(session: &Session) -> Vec<WorkspaceInfo> {
    let packages = &session.project.packages;
    packages
        .workspaces()
        .map(|package| WorkspaceInfo {
            name: package.name.as_deref().unwrap_or(package.dir.file_name()).to_owned(),
            path: package.dir.clone(),
            is_internal_dependency: packages.is_depended_on(package),
        })
        .collect()
}
