//! The change that a docs tool is asked about, and what it does to the docs.

use std::collections::BTreeMap;

use fallow_docs::{DocGraph, Drift, GraphStore, Library, MOST_HOPS, Question, State, Versions};
use fallow_graph::{Prepared, Session};
use fallow_host::words::counted;
use fallow_host::{Error, SlashPath, parallel};
use fallow_languages::Sources;
use fallow_project::Diagnostic;
use fallow_review::{Base, Change};
use fallow_verdicts::{DocsVerdict, Records};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::ledger::Ledger;
use super::site::{self, Checkout, DocsParams, Site};
use crate::params::invalid;
use crate::run::Run;
use crate::{Context, ReportFooter};

const MOST_FILES: usize = 50;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct DocsChangeParams {
    /// A GitHub pull request, in place of the work tree.
    #[arg(long = "pr", alias = "pr-url", value_name = "URL")]
    pub pr_url: Option<String>,
    /// The git ref to compare with (default HEAD).
    // With its id, it takes the place of the global flag that has the same two names.
    #[arg(id = "changed_since", long = "base", alias = "changed-since", value_name = "REF")]
    pub base: Option<String>,
    /// A git ref, in place of the work tree.
    #[arg(long, value_name = "REF")]
    pub head: Option<String>,
    /// Edits to check in place of the work tree; at most 50.
    #[arg(skip)]
    pub files: Option<Vec<SentFile>>,
    #[command(flatten)]
    #[serde(flatten)]
    pub docs: DocsParams,
}

#[derive(Deserialize, JsonSchema, Tsify)]
#[serde(deny_unknown_fields)]
pub struct SentFile {
    pub path: String,
    /// The whole new text; null deletes the file.
    // Leaving it out is more likely a slip than a deletion.
    #[serde(deserialize_with = "Option::deserialize")]
    #[schemars(required, extend("anyOf" = [{ "type": "null" }, { "type": "string" }]), with = "serde_json::Value")]
    #[tsify(type = "string | null")]
    pub content: Option<String>,
}

#[derive(Clone, Serialize, Tsify)]
pub struct DocsChange {
    pub repo: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pr_url: Option<String>,
    /// That of the pull request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Where the change starts. Absent without a commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_sha: Option<String>,
    pub changed_files_count: usize,
}

/// A site whose host shows the project after the change.
pub(super) struct Changing {
    pub site: Site,
    pub change: Change,
    pub header: DocsChange,
}

/// Both states of the code, and today's docs.
pub(super) struct Sides<'a> {
    pub before: &'a Session,
    pub after: &'a Session,
    pub library: &'a Library<'a>,
}

impl DocsChange {
    /// What verdicts are filed under. Work that is committed later still starts from the same commit.
    pub(super) fn key(&self) -> &str {
        self.pr_url.as_deref().or(self.base_sha.as_deref()).unwrap_or("uncommitted")
    }

    pub(super) fn name(&self) -> String {
        match (&self.pr_url, &self.base_sha) {
            (Some(url), _) => url.clone(),
            (_, Some(sha)) => format!("the changes since {}", sha.get(..7).unwrap_or(sha)),
            _ => "the uncommitted changes".to_owned(),
        }
    }
}

impl DocsChangeParams {
    pub(super) fn names_a_change(&self) -> bool {
        self.pr_url.is_some() || self.base.is_some() || self.head.is_some() || self.files.is_some()
    }

    pub(super) fn open(&self, context: &Context) -> Result<Changing, Error> {
        self.open_for(context, self.pr_url.as_deref())
    }

    pub(super) fn open_for(&self, context: &Context, pr_url: Option<&str>) -> Result<Changing, Error> {
        if [pr_url.is_some(), self.files.is_some(), self.base.is_some() || self.head.is_some()]
            .map(u8::from)
            .iter()
            .sum::<u8>()
            > 1
        {
            return Err(invalid("the change is named in more than one way".to_owned())
                .with_help("Give a pull request, or `files`, or git refs."));
        }
        let fetch = |url| fallow_checkouts::fetch(&**context.machine(), url, context.fetch_bounds());
        let pull = pr_url.map(fetch).transpose()?;
        let mut site = match &pull {
            Some(pull) => self.docs.at_home(context, Some(&pull.repo))?,
            None => self.docs.site(context, None)?,
        };
        let change = match &pull {
            Some(pull) => {
                let host = context.host_of_fetched(&pull.root);
                site.fetched(Checkout { repo: pull.repo.clone(), root: pull.root.clone(), host, indexed: None });
                Change::between(&site.context.host, &pull.root, &pull.base_sha, &pull.head_sha)?
            }
            None => self.local_change(&site)?,
        };
        site.context.host = change.after.clone();
        let (pr_url, title) = pull.map(|it| (it.url, it.title)).unzip();
        let indexed_sha = || site.code.indexed.as_ref()?.commit.clone();
        let (repo, base_sha) = (site.code.repo.clone(), change.base_sha.clone().or_else(indexed_sha));
        let header = DocsChange { repo, pr_url, title, base_sha, changed_files_count: change.files.len() };
        Ok(Changing { site, change, header })
    }

    fn local_change(&self, site: &Site) -> Result<Change, Error> {
        let (host, root, base) = (&site.context.host, &site.code.root, self.base.as_deref().unwrap_or("HEAD"));
        match (&self.files, &self.head) {
            (Some(files), _) if files.len() > MOST_FILES => {
                Err(invalid(format!("`files` has {} entries, and takes at most {MOST_FILES}", files.len()))
                    .with_help("Save the files, and leave `files` out to check the work tree."))
            }
            (Some(files), _) => Change::of_files(
                host,
                root,
                &Vec::from_iter(files.iter().map(|it| (SlashPath::new(&it.path), it.content.clone()))),
            ),
            _ if site.is_fetched => Err(invalid(format!("there is no work tree of {}", site.code.repo))
                .with_help("Give `pr_url` or `files`, or name its checkout in `root`.")),
            (None, Some(head)) => Change::between(host, root, base, head),
            (None, None) => {
                let source = if site.context.from_command_line { "--base" } else { "base" };
                Change::read_for_docs(host, root, Base::Named { name: base, source })
            }
        }
    }
}

impl Changing {
    pub fn ledger(&self) -> Ledger<'_> {
        Ledger::new(&self.site)
    }

    pub fn compare<T: Send>(&self, work: impl FnOnce(&Run, &Sides) -> Result<T, Error> + Send) -> Result<T, Error> {
        self.site.analyze(|run, library| {
            let project = || self.change.project_before(&run.session.project.config, run.options);
            let before =
                run.stage("base", || project().map(|project| run.load_base(Prepared::new(project), &self.change)))?;
            run.context.with_session(before, |before| work(run, &Sides { before, after: run.session, library }))
        })
    }

    pub fn drift<T: Send>(
        &self,
        work: impl FnOnce(Drift, &Sides, ReportFooter) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let (verdicts, versions) = (self.ledger().verdicts_on(self.header.key())?, Versions::of(&self.change));
        self.compare(|run, sides| {
            let verdicts = fallow_verdicts::latest(&verdicts, self.header.key());
            let (drift, gaps) =
                sides.drift(run, &self.change, &versions, MOST_HOPS, &verdicts, self.site.store.graphs())?;
            let mut footer = site::footer(run, sides.library, &gaps);
            footer.warnings.extend(unread_warnings(&self.change, &versions));
            work(drift, sides, footer)
        })
    }
}

impl Sides<'_> {
    /// With the gaps in other languages.
    pub fn drift(
        &self,
        run: &Run,
        change: &Change,
        versions: &Versions,
        most_hops: usize,
        verdicts: &BTreeMap<&str, &DocsVerdict>,
        store: Option<&dyn GraphStore>,
    ) -> Result<(Drift, Vec<Diagnostic>), Error> {
        let others = run.other_sources(self.after);
        let earlier = Sources::load(&self.before.project, Some(&others));
        let state = |session, others| State::new(session, others, self.library);
        let ((before, after), index) = parallel::join(
            || run.stage("examples", || parallel::join(|| state(self.before, &earlier), || state(self.after, &others))),
            || run.link(self.before, &earlier),
        );
        let graph = run.stage("links", || DocGraph::new(self.library, &before, &index)).kept_in(store);
        let question = Question { change, versions, before: &graph, after: &after, most_hops, verdicts };
        Ok((run.stage("impact", || Drift::of(&question))?, others.gaps.clone()))
    }
}

fn unread_warnings(change: &Change, versions: &Versions) -> impl Iterator<Item = String> {
    let unparsed = versions.unreadable.first().map(|path| {
        let count = counted(versions.unreadable.len(), "changed file");
        format!("No break is predicted, and sections may be missing: {count} did not parse before or after ({path}).")
    });
    let paths = change.files.iter().filter_map(|file| file.after.as_ref().or(file.before.as_ref()));
    let foreign = match paths.filter(|path| matches!(path.extension(), "rs" | "go")).count() {
        0 => None,
        count => Some(format!("Not examined: {} in Rust or Go.", counted(count, "changed file"))),
    };
    unparsed.into_iter().chain(foreign)
}
