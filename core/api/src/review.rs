//! A run on a change: the project after it, beside the project before it.

use fallow_host::Error;
use fallow_project::{Analysis, Project, find_root};
use fallow_review::{Base, Change, Comparison};
use fallow_syntax::Wanted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::params::invalid;
use crate::run::{Opening, Run};
use crate::{CommonParams, Context, ScopeParams};

const BASE_VARIABLES: [&str; 2] = ["FALLOW_AUDIT_BASE", "FALLOW_CHANGED_SINCE"];
const SHORT_HASH: usize = 7;

/// Which change to look at, and which part of it.
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct ChangeParams {
    /// The git ref that the change started from; by default the upstream or main branch.
    // On the command line, `--base` is a name of `--changed-since`.
    #[arg(skip)]
    pub base: Option<String>,
    /// Look at what `git commit` would record, in place of the work tree.
    #[arg(long)]
    pub staged: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub scope: ScopeParams,
}

/// What opens every report on a change.
#[derive(Clone, Serialize, Tsify)]
pub struct ChangeHeader {
    pub changed_files_count: usize,
    /// The base as it was named.
    pub base_ref: String,
    /// Where the change starts. Absent before the first commit, like `head_sha`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_sha: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head_sha: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub staged: bool,
}

impl ChangeHeader {
    pub(crate) fn new(change: &Change) -> Self {
        let short = |hash: &Option<String>| hash.as_ref().map(|hash| hash.chars().take(SHORT_HASH).collect());
        Self {
            changed_files_count: change.files.len(),
            base_ref: change.base_ref.clone(),
            base_sha: short(&change.base_sha),
            head_sha: short(&change.head_sha),
            staged: change.is_staged,
        }
    }
}

pub(crate) struct Reviewing<'a> {
    pub params: &'a ChangeParams,
    pub common: &'a CommonParams,
    /// The version history to read beside the parse.
    pub history: Option<&'a fallow_history::Request>,
}

impl Context {
    /// Hands `work` a run on the changed project. Of the base, only the files that differ are parsed.
    pub(crate) fn compare<T: Send>(
        &self,
        Reviewing { params, common, history }: &Reviewing,
        wanted: impl FnOnce(&Project, &Change) -> Wanted + Send,
        work: impl FnOnce(&Run, &Comparison) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let started_ms = self.host.clock_ms();
        let root = find_root(&*self.host, common.open_options(self)?.root.as_deref().unwrap_or("."))?;
        let change = &self.read_change(params, &root)?;
        let git_ms = self.host.clock_ms() - started_ms;

        let context = Context { host: change.after.clone(), ..self.clone() };
        let scope = ScopeParams { is_of_change: true, ..params.scope.clone() };
        let opening = Opening { common, scope: Some(&scope), analysis: Analysis::DeadCode, history: *history };
        let always = Wanted { modules: true, tokens: true, complexity: true, ..Wanted::default() };
        let wanted = |project: &Project| always.and(wanted(project, change));
        context.open_changed(&opening, Some(change), wanted, |run, base| {
            let run = &run.after_stage("git", git_ms);
            let before = run.stage("base", || run.load_base(base.expect("a change has a base"), change));
            self.with_session(before, |before| work(run, &Comparison::new(change, before, run.session)))
        })
    }

    fn read_change(&self, params: &ChangeParams, root: &fallow_host::SlashPath) -> Result<Change, Error> {
        let given = params.base.clone().or(params.scope.changed_since.clone()).map(|name| (name, "--base"));
        if params.staged && given.is_some() {
            return Err(invalid("--staged and --base cannot be used together".to_owned())
                .with_help("What is staged is always compared with HEAD."));
        }
        let inherited = |variable| Some((self.host.env(variable).filter(|it| !it.trim().is_empty())?, variable));
        let named = given.or_else(|| BASE_VARIABLES.into_iter().find_map(inherited));
        let base = match &named {
            _ if params.staged => Base::Staged,
            Some((name, source)) => Base::Named { name, source },
            None => Base::Default,
        };
        Change::read(&self.host, root, base)
    }
}
