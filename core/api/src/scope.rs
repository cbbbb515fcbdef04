//! The parameters that narrow a report to part of the project.

use fallow_findings::{DiffSource, ScopeRequest};
use fallow_host::EntryKind;
use fallow_project::Config;
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use crate::Context;
use crate::values::Names;

#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
#[command(next_help_heading = "Scope")]
pub struct ScopeParams {
    /// Only files changed since this git ref.
    #[arg(long, alias = "base", global = true, value_name = "REF", allow_hyphen_values = true)]
    pub changed_since: Option<String>,
    /// Only the lines that this unified diff adds; - reads it from stdin.
    #[arg(long, global = true, value_name = "FILE")]
    #[serde(skip)]
    pub diff_file: Option<String>,
    /// The same as --diff-file -.
    #[arg(long, global = true, conflicts_with = "diff_file")]
    #[serde(skip)]
    pub diff_stdin: bool,
    /// Only these workspaces: names or globs between commas, with ! to leave one out.
    #[arg(short, long, global = true, value_name = "NAMES")]
    #[serde(deserialize_with = "Names::list")]
    #[schemars(with = "String")]
    #[tsify(type = "string | string[]")]
    pub workspace: Vec<String>,
    /// Only workspaces changed since this git ref.
    #[arg(long, global = true, value_name = "REF", allow_hyphen_values = true)]
    pub changed_workspaces: Option<String>,
    /// Only findings in this file or folder.
    #[arg(long, global = true, value_name = "PATH")]
    #[serde(skip)]
    pub within: Option<String>,
    /// Ignore the config's workspaces.changedSince.
    #[arg(long, global = true)]
    pub no_package_baselines: bool,
    /// From `--file`, which not every command has.
    #[arg(skip)]
    #[serde(skip)]
    pub files: Vec<String>,
    /// The run is on a change, which has taken the git ref as its base.
    #[arg(skip)]
    #[serde(skip)]
    pub is_of_change: bool,
}

impl ScopeParams {
    #[must_use]
    pub(crate) fn with_files(&self, files: &[String]) -> Self {
        Self { files: files.to_vec(), ..self.clone() }
    }

    /// A program that passes a ref can correct it. A CI line or an environment cannot, so there the ref stands down.
    pub(crate) fn request(&self, context: &Context, config: &Config) -> ScopeRequest {
        let inherited = |name| context.host.env(name).filter(|value| !value.trim().is_empty());
        let is_pipe =
            |path: &str| context.host.kind(&context.host.cwd().join(path)).is_ok_and(|kind| kind == EntryKind::Special);
        let diff = match self.diff_file.clone().or_else(|| inherited("FALLOW_DIFF_FILE")) {
            _ if self.diff_stdin => Some(DiffSource::Input),
            // A server's stdin carries its protocol.
            Some(path) if path == "-" && context.from_command_line => Some(DiffSource::Input),
            Some(path) if context.from_command_line && is_pipe(&path) => Some(DiffSource::Pipe(path)),
            path => path.map(DiffSource::File),
        };
        let changed_since = self.changed_since.clone().or_else(|| inherited("FALLOW_CHANGED_SINCE"));
        let package_refs = config.workspaces.changed_since.clone();
        ScopeRequest {
            changed_since: changed_since.filter(|_| !self.is_of_change),
            ref_must_resolve: self.changed_since.is_some() && !context.from_command_line,
            package_refs: if self.no_package_baselines || self.is_of_change {
                Default::default()
            } else {
                package_refs
            },
            diff,
            workspaces: self.workspace.clone(),
            changed_workspaces: self.changed_workspaces.clone(),
            files: if self.files.is_empty() { Vec::from_iter(self.within.clone()) } else { self.files.clone() },
        }
    }

    /// The names of the requests that narrowed the report.
    pub(crate) fn reasons(&self, scope: &fallow_findings::Scope) -> Vec<&'static str> {
        let outcomes = scope.outcomes().into_iter();
        let applied = outcomes.filter(|(_, outcome)| outcome.status == fallow_findings::scope::RequestStatus::Applied);
        let certain = [
            ("audit", self.is_of_change),
            ("workspace", !self.workspace.is_empty()),
            ("changed-workspaces", self.changed_workspaces.is_some()),
            ("file", !self.files.is_empty() || self.within.is_some()),
        ];
        applied.map(|(name, _)| name).chain(certain.into_iter().filter_map(|(name, is)| is.then_some(name))).collect()
    }
}
