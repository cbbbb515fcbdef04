//! What version history says of each file: how often it changes, who changes it, and what changes with it.
//!
//! Ages are measured from the HEAD commit and never from the clock, so one checkout always gives one answer. Nothing
//! here measures complexity; the caller brings it.

mod actions;
mod authors;
mod churn_file;
mod coupling;
mod git;
mod hotspots;
mod ownership;
mod sources;
mod timeline;
mod window;

use std::sync::Arc;

use fallow_host::{Error, Host, SlashPath};
use fallow_project::{CacheConfig, OwnershipConfig, Project};

pub use actions::HotspotAction;
pub use coupling::{ChangeCoupling, CoupledPair, CouplingThresholds};
pub use fallow_project::EmailMode;
pub use hotspots::{ChurnTrend, FileMeasure, Hotspot, HotspotReport, HotspotSummary};
pub use ownership::{Contributor, FileOwnership, OwnershipState};
pub use timeline::{ClockSource, HistoryClock};

use authors::Authors;
use timeline::Timeline;
use window::Windows;

pub const DEFAULT_MIN_COMMITS: usize = 3;

#[derive(Debug, Clone, Default)]
pub struct Request {
    /// `6m`, `90d`, `2w`, `1y` or `2026-01-31`.
    pub since: Option<String>,
    /// A `fallow-churn/v1` file to read in place of git: absolute, or relative to the root.
    pub churn_file: Option<SlashPath>,
    /// Beats the config.
    pub email_mode: Option<EmailMode>,
}

pub struct History {
    timeline: Timeline,
    authors: Authors,
}

impl History {
    /// Nothing when there is neither a repository nor a churn file. When git cannot answer, the history is empty and
    /// [`Self::warnings`] says why.
    pub fn load(project: &Project, request: &Request) -> Result<Option<Self>, Error> {
        Reader::new(project, request)?.read()
    }

    /// What is missing from the history, with the remedy.
    pub fn warnings(&self) -> &[String] {
        &self.timeline.warnings
    }
}

/// [`History::load`] in two steps. The slow second one does not borrow the project, so it can run beside the parse.
pub struct Reader {
    host: Arc<dyn Host>,
    root: SlashPath,
    repository: Option<SlashPath>,
    churn_file: Option<SlashPath>,
    windows: Windows,
    ownership: OwnershipConfig,
    cache: Option<CacheConfig>,
}

impl Reader {
    pub fn new(project: &Project, request: &Request) -> Result<Self, Error> {
        let mut ownership = project.config.health.ownership.clone();
        ownership.email_mode = request.email_mode.unwrap_or(ownership.email_mode);
        Ok(Self {
            host: project.host.clone(),
            root: project.root.clone(),
            repository: project.repository.clone(),
            churn_file: request.churn_file.clone(),
            windows: Windows::parse(request.since.as_deref())?,
            cache: (!project.no_cache).then(|| project.config.cache.clone()),
            ownership,
        })
    }

    pub fn read(&self) -> Result<Option<History>, Error> {
        let timeline = match (&self.churn_file, &self.repository) {
            (Some(path), _) => churn_file::read(self, path)?,
            (None, Some(top)) => git::read(self, top),
            (None, None) => return Ok(None),
        };
        Ok(Some(History { authors: Authors::new(&timeline, &self.ownership), timeline }))
    }
}

fn rounded(value: f64, decimals: u32) -> f64 {
    let scale = f64::from(10_u32.pow(decimals));
    (value * scale).round() / scale
}
