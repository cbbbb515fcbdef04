//! The user's folder of stores: the default for tracking, and the report across projects.

use std::cmp::Reverse;

use fallow_host::{Error, Host, SlashPath, user_folders};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::files::Files;
use crate::{ImpactEnabledSource, ImpactReport, Store};

/// The published package keeps `fallow/impact` and `fallow/impact.json`.
const FOLDER: &str = "fallow/impact-ledger";
const DEFAULT: &str = "default.json";
const CI_VARIABLES: [&str; 7] =
    ["CI", "GITHUB_ACTIONS", "GITLAB_CI", "TF_BUILD", "BUILDKITE", "JENKINS_URL", "TEAMCITY_VERSION"];

pub fn is_ci(host: &dyn Host) -> bool {
    let is_on = |value: String| !matches!(&*value.trim().to_ascii_lowercase(), "" | "0" | "false");
    CI_VARIABLES.iter().filter_map(|name| host.env(name)).any(is_on)
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Switch {
    pub enabled: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ImpactSort {
    #[default]
    Recent,
    Resolved,
    Contained,
    Name,
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct ImpactProjects {
    /// Projects with history or with tracking turned on.
    pub project_count: usize,
    /// Projects with history.
    pub tracked_count: usize,
    pub unreadable_count: usize,
    pub totals: ImpactTotals,
    pub projects: Vec<ImpactProject>,
    /// Why each unreadable store is.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[tsify(optional)]
    pub warnings: Vec<String>,
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct ImpactTotals {
    pub resolved_total: usize,
    pub suppressed_total: usize,
    pub containment_count: usize,
    /// The sum over each project's last whole run.
    pub project_wide_issues: usize,
    /// Projects that have had a whole run.
    pub projects_with_baseline: usize,
}

#[derive(Debug, Serialize, Tsify)]
pub struct ImpactProject {
    /// A hash, never a path.
    pub project_key: String,
    /// The name of the project's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub last_recorded: String,
    pub report: ImpactReport,
}

#[derive(Clone)]
pub struct Ledger<'a> {
    pub(crate) files: Files<'a>,
    folder: SlashPath,
}

impl<'a> Ledger<'a> {
    /// There is none in CI, or without a config folder.
    pub fn open(host: &'a dyn Host) -> Option<Self> {
        let settings = if is_ci(host) { None } else { user_folders::settings(host) }?;
        Some(Self { files: Files(host), folder: settings.join(FOLDER) })
    }

    pub fn folder(&self) -> &SlashPath {
        &self.folder
    }

    /// For the projects that have made no choice of their own.
    pub fn set_default(&self, enabled: bool) -> Result<(), Error> {
        self.files.replace(&self.folder.join(DEFAULT), &Switch { enabled })
    }

    pub(crate) fn default_tracking(&self) -> Result<(bool, ImpactEnabledSource), Error> {
        Ok(match self.files.read(&self.folder.join(DEFAULT))? {
            Some(Switch { enabled: true }) => (true, ImpactEnabledSource::User),
            _ => (false, ImpactEnabledSource::Default),
        })
    }

    pub fn reset(&self) -> Result<(), Error> {
        self.stores()?.iter().try_for_each(Store::reset)
    }

    pub fn report(&self, sort: ImpactSort, limit: Option<usize>) -> Result<ImpactProjects, Error> {
        let mut all = ImpactProjects::default();
        for store in self.stores()? {
            if let Err(error) = all.add(&store) {
                all.unreadable_count += 1;
                all.warnings.push(error.message);
            }
        }
        let rows = &mut all.projects;
        rows.sort_by_cached_key(|row| (row.label.is_none(), row.label.as_deref().map(str::to_lowercase)));
        match sort {
            ImpactSort::Recent => rows.sort_by(|a, b| b.last_recorded.cmp(&a.last_recorded)),
            ImpactSort::Resolved => rows.sort_by_key(|row| Reverse(row.report.resolved_total)),
            ImpactSort::Contained => rows.sort_by_key(|row| Reverse(row.report.containment_count)),
            ImpactSort::Name => {}
        }
        rows.truncate(limit.unwrap_or(usize::MAX));
        Ok(all)
    }

    fn stores(&self) -> Result<Vec<Store<'a>>, Error> {
        Ok(self.files.folders(&self.folder)?.into_iter().map(|folder| Store::at(self.clone(), folder)).collect())
    }
}

impl ImpactProjects {
    fn add(&mut self, store: &Store) -> Result<(), Error> {
        let (report, label) = (store.report()?, store.label()?);
        self.project_count +=
            usize::from(report.last_recorded.is_some() || (report.enabled && report.explicit_decision));
        let Some(last_recorded) = report.last_recorded.clone() else { return Ok(()) };
        self.tracked_count += 1;
        self.totals.resolved_total += report.resolved_total;
        self.totals.suppressed_total += report.suppressed_total;
        self.totals.containment_count += report.containment_count;
        if let Some(counts) = report.project_surfacing {
            self.totals.project_wide_issues += counts.total_issues;
            self.totals.projects_with_baseline += 1;
        }
        let project_key = store.folder().file_name().to_owned();
        self.projects.push(ImpactProject { project_key, label, last_recorded, report });
        Ok(())
    }
}
