//! What an operation knows about its caller.

use std::sync::Arc;

use fallow_graph::FactStore;
use fallow_host::{Error, Host, SlashPath};
use fallow_project::Progress;
use fallow_team::Stores;

use crate::operations::navigate::KeptIndex;
use crate::served::Served;

/// Shows a person the plan of a fix, and tells whether they agree to it.
pub type Confirm = Arc<dyn Fn(&fallow_fix::FixReport) -> bool + Send + Sync>;

#[derive(Clone)]
pub struct Context {
    pub host: Arc<dyn Host>,
    /// The folder to analyze when the request names none.
    pub root: Option<String>,
    pub policy: Policy,
    pub progress: Option<Progress>,
    /// The process ends after this request, so freeing memory would only delay the answer.
    pub one_shot: bool,
    /// The request was typed, rather than sent by a program that can read an error and try again.
    pub from_command_line: bool,
    pub confirm: Option<Confirm>,
    /// The parsed files of earlier requests.
    pub store: Option<Arc<FactStore>>,
    pub kept_index: Option<Arc<KeptIndex>>,
    /// The caller is an agent, to whom some operations answer in text.
    pub prefers_text: bool,
    /// It may add to a team's store, which no host stands in front of.
    pub may_record: bool,
    pub stores: Arc<Stores>,
    /// Present when the request came over HTTP. The host then shows only what is served.
    pub served: Option<Arc<Served>>,
}

/// The facts about a caller that bear on the verdict.
#[derive(Debug, Clone, Copy, Default)]
pub struct Policy {
    /// Every finding fails the run, whatever its severity.
    pub fail_on_issues: bool,
    /// A person reads the report, not a program.
    pub for_person: bool,
}

impl Context {
    pub fn new(host: Arc<dyn Host>) -> Self {
        Self {
            host,
            root: None,
            policy: Policy::default(),
            progress: None,
            one_shot: false,
            from_command_line: false,
            confirm: None,
            store: None,
            kept_index: None,
            prefers_text: false,
            may_record: true,
            stores: Arc::default(),
            served: None,
        }
    }

    /// The project folder: the one that a request names, or else the caller's.
    pub(crate) fn find_root(&self, named: Option<&str>) -> Result<SlashPath, Error> {
        fallow_project::find_root(&*self.host, named.or(self.root.as_deref()).unwrap_or("."))
    }

    /// The host for what is no part of any project: the clock, the environment and our own folders.
    pub(crate) fn machine(&self) -> &Arc<dyn Host> {
        self.served.as_ref().map_or(&self.host, |served| &served.machine)
    }
}
