//! The labels under which counts are uploaded, and by which they are selected.

use fallow_host::Error;
use fallow_project::Project;
use fallow_uploads::Selection;
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use crate::env;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
#[command(next_help_heading = "Server")]
pub struct UploadLabelParams {
    /// owner/repo.
    #[arg(long, value_name = "OWNER/REPO", help = "The repository; by default FALLOW_REPO, or else the origin's name")]
    #[schemars(required)]
    #[tsify(type = "string")]
    pub repo: Option<String>,
    /// One project of a monorepo.
    #[arg(long, value_name = "ID")]
    #[serde(default)]
    pub project_id: Option<String>,
    /// Such as production.
    #[arg(long, value_name = "NAME", help = "Where it ran, such as production")]
    #[serde(default)]
    pub environment: Option<String>,
    /// The commit that ran.
    #[arg(long, alias = "git-sha", value_name = "SHA")]
    #[serde(default)]
    pub commit_sha: Option<String>,
    /// The address of your `fallow serve`, in place of FALLOW_API_URL.
    // No parameter, or an agent could have the key sent anywhere.
    #[arg(long, value_name = "URL")]
    #[serde(skip)]
    pub api_endpoint: Option<String>,
}

impl UploadLabelParams {
    /// Git hosts take a repository's name in any case, so clones of it differ in that.
    pub(super) fn selection(&self, project: &Project, period_days: Option<u32>) -> Result<Selection, Error> {
        let repo = match &self.repo {
            Some(repo) => repo.clone(),
            None => env::read(&*project.host, "FALLOW_REPO", "owner/repo", |text| Some(text.to_owned()))?
                .unwrap_or_else(|| fallow_checkouts::name_of(&*project.host, &project.root)),
        };
        let selection = Selection {
            repo: repo.to_ascii_lowercase(),
            project_id: self.project_id.clone(),
            environment: self.environment.clone(),
            commit_sha: self.commit_sha.as_deref().map(str::to_ascii_lowercase),
            period_days: period_days.unwrap_or(Selection::DEFAULT_PERIOD_DAYS),
        };
        selection.check().map(|()| selection)
    }
}
