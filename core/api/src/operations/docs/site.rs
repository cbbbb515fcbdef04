//! Where a docs tool works: the documented project and the checkouts beside it.

use std::sync::Arc;

use fallow_docs::{DocGraph, Library, Shelf, State};
use fallow_host::{Error, ErrorCode, Host, SlashPath};
use fallow_project::{Analysis, Config, Diagnostic, OpenOptions, Project, find_root};
use fallow_prose::is_page;
use fallow_review::Change;
use fallow_team::{IndexedRepo, SnapshotView, Store};
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use super::DocsOutput;
use super::index::open_store;
use crate::operations::navigate::WANTED;
use crate::run::{Opening, Run};
use crate::served::Served;
use crate::values::Names;
use crate::{CommonParams, Context, ReportFooter, ReportHeader, VERSION};

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct DocsParams {
    /// Other checkouts whose docs describe this code.
    #[arg(long, value_name = "DIR")]
    #[serde(deserialize_with = "Names::list")]
    #[schemars(extend("type" = ["string", "array"]))]
    #[tsify(type = "string | string[]")]
    pub with: Vec<String>,
    /// The documented repository as owner/name, if it is not the project itself.
    #[arg(long, value_name = "OWNER/NAME")]
    pub repo: Option<String>,
    /// That repository, then any others that must be at hand.
    #[arg(skip)]
    pub repos: Vec<String>,
    /// The team's store; FALLOW_ORG, or the repository's owner, by default.
    #[arg(long, value_name = "NAME")]
    pub org: Option<String>,
    /// The same as root.
    #[arg(long, value_name = "DIR", hide = true)]
    pub dir: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

/// A folder, and the name that ids give it.
#[derive(Clone)]
pub(super) struct Checkout {
    pub repo: String,
    pub root: SlashPath,
    pub host: Arc<dyn Host>,
    /// Present when it comes from the team's store.
    pub indexed: Option<IndexedRepo>,
}

pub(super) struct Site {
    /// Its host shows the documented project, which may be a commit rather than the disk.
    pub context: Context,
    pub caller: Context,
    pub code: Checkout,
    /// The checkout that was asked, which keeps the records unless the store does.
    pub home: Checkout,
    pub store: Arc<dyn Store>,
    others: Vec<Checkout>,
    common: CommonParams,
    /// Its code is not on the disk.
    pub is_fetched: bool,
    started_ms: f64,
}

impl From<SnapshotView> for Checkout {
    fn from(SnapshotView { repo, host, root }: SnapshotView) -> Self {
        Self { repo: repo.name.clone(), root, host, indexed: Some(repo) }
    }
}

impl DocsParams {
    /// `id` may name the repository, if no parameter does.
    pub(super) fn site(&self, context: &Context, id: Option<&str>) -> Result<Site, Error> {
        let (named, of_id) = (self.repo.as_ref().or(self.repos.first()).map(String::as_str), id.and_then(repo_of));
        let mut site = self.at_home(context, named.or(of_id))?;
        let is_page = id.and_then(|id| id.split([':', '#']).nth(1)).is_some_and(|it| is_page(&SlashPath::new(it)));
        match (named, of_id.filter(|repo| site.checkout(repo).is_none())) {
            (Some(repo), _) => site.turn_to(repo)?,
            // The page of another repository is read as being about this one.
            (None, Some(repo)) if is_page && site.join(repo)? => {}
            (None, Some(repo)) if site.store.repo(repo)?.is_some() || site.cached(repo).is_some() => {
                site.turn_to(repo)?
            }
            _ => {}
        }
        for repo in &self.repos {
            if site.checkout(repo).is_none() && !site.join(repo)? {
                return Err(site.not_at_hand(repo));
            }
        }
        Ok(site)
    }

    /// The owner of the repository that the call is `about`, or else of this one, names the store.
    pub(super) fn at_home(&self, context: &Context, about: Option<&str>) -> Result<Site, Error> {
        if let Some(Served { store, indexed: Some(view), .. }) = context.served.as_deref() {
            return Ok(Site::new(context, store.clone(), view.clone().into(), &self.common));
        }
        let (host, options) = (&*context.host, self.common.open_options(context)?);
        let checkout = |folder: &str| {
            let root = find_root(host, folder)?;
            Ok(Checkout {
                repo: fallow_checkouts::name_of(host, &root),
                root,
                host: context.host.clone(),
                indexed: None,
            })
        };
        let home = checkout(self.dir.as_deref().or(options.root.as_deref()).unwrap_or("."))?;
        let (config, _) = Config::load(host, &home.root, options.config.as_deref())?;
        let base = if context.from_command_line { host.cwd() } else { home.root.clone() };
        let folders = self.with.iter().map(|it| base.join(it)).chain(config.docs_checkouts(&home.root));
        let store = match &context.served {
            Some(served) => served.store.clone(),
            None => open_store(context, self.org.as_deref(), about.unwrap_or(&home.repo))?,
        };
        let mut site = Site::new(context, store, home, &self.common);
        for folder in folders {
            let mut other =
                checkout(&folder).map_err(|it: Error| it.with_help("`with` takes the folder of a checkout."))?;
            if site.checkouts().any(|it| it.root == other.root) {
                continue;
            }
            // Two clones of one repository must not give the same ids.
            if site.checkout(&other.repo).is_some() {
                other.repo = format!("{}-{}", other.repo, site.others.len() + 2);
            }
            site.others.push(other);
        }
        Ok(site)
    }
}

/// The `owner/name` that an id starts with.
pub(crate) fn repo_of(id: &str) -> Option<&str> {
    id.split_once(':').map(|(repo, _)| repo).filter(|repo| repo.matches('/').count() == 1)
}

impl Site {
    pub fn new(context: &Context, store: Arc<dyn Store>, home: Checkout, common: &CommonParams) -> Self {
        Self {
            context: Context { host: home.host.clone(), ..context.clone() },
            caller: context.clone(),
            common: CommonParams { root: Some(home.root.to_string()), ..common.clone() },
            is_fetched: home.indexed.is_some(),
            code: home.clone(),
            home,
            store,
            others: Vec::new(),
            started_ms: context.machine().clock_ms(),
        }
    }

    fn checkouts(&self) -> impl Iterator<Item = &Checkout> {
        [&self.code].into_iter().chain(&self.others)
    }

    fn checkout(&self, repo: &str) -> Option<&Checkout> {
        self.checkouts().find(|it| it.repo.eq_ignore_ascii_case(repo))
    }

    fn unpack(&self, repo: &IndexedRepo) -> Result<Option<Checkout>, Error> {
        Ok(self.caller.stores.view(&*self.store, repo)?.map(Checkout::from))
    }

    fn indexed(&self, repo: &str) -> Result<Option<Checkout>, Error> {
        self.store.repo(repo)?.map_or(Ok(None), |repo| self.unpack(&repo))
    }

    fn cached(&self, repo: &str) -> Option<(SlashPath, String)> {
        fallow_checkouts::cached(&**self.caller.machine(), repo, self.caller.fetch_bounds())
    }

    /// Adds the pages of an indexed repository, if there is one of that name.
    fn join(&mut self, repo: &str) -> Result<bool, Error> {
        Ok(self.indexed(repo)?.map(|checkout| self.others.push(checkout)).is_some())
    }

    fn turn_to(&mut self, repo: &str) -> Result<(), Error> {
        if let Some(checkout) = self.checkout(repo).cloned() {
            self.others.push(self.code.clone());
            self.document(checkout);
        } else if let Some(checkout) = self.indexed(repo)? {
            self.fetched(checkout);
        } else if let Some((root, head)) = self.cached(repo) {
            let host = Change::between(&self.caller.host_of_fetched(&root), &root, &head, &head)?.after;
            self.fetched(Checkout { repo: repo.to_owned(), root, host, indexed: None });
        } else if self.home.repo.starts_with("local/") {
            // With no origin to say otherwise, the project goes by the name that it is given.
            (self.home.repo, self.code.repo) = (repo.to_owned(), repo.to_owned());
        } else {
            return Err(self.not_at_hand(repo));
        }
        Ok(())
    }

    pub fn fetched(&mut self, checkout: Checkout) {
        self.is_fetched = true;
        self.common.config = None;
        self.document(checkout);
    }

    fn document(&mut self, checkout: Checkout) {
        self.others.retain(|it| !it.repo.eq_ignore_ascii_case(&checkout.repo));
        self.common.root = Some(checkout.root.to_string());
        self.context.host = checkout.host.clone();
        self.code = checkout;
    }

    fn not_at_hand(&self, repo: &str) -> Error {
        let known = Vec::from_iter(self.checkouts().map(|it| it.repo.as_str())).join(", ");
        Error::new(ErrorCode::InvalidRoot, format!("{} is not at hand, only {known}", repo.escape_debug())).with_help(
            "Name its checkout in `root` or `with`, add it with `fallow docs index`, or check one of its pull requests first.",
        )
    }

    /// The pages, with `project` as the documented one. They include those of the indexed repositories about it.
    pub fn library_of<T>(
        &self,
        project: &Project,
        work: impl FnOnce(&Library) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut others = self.others.clone();
        for repo in self.store.documenting(&self.code.repo, &fallow_team::published_by(project))? {
            if self.checkout(&repo.name).is_none() {
                others.extend(self.unpack(&repo)?);
            }
        }
        let open = |it: &Checkout| {
            Project::open(it.host.clone(), &OpenOptions { root: Some(it.root.to_string()), ..Default::default() })
        };
        let projects = others.iter().map(open).collect::<Result<Vec<_>, _>>()?;
        let all = [(&self.code, project)].into_iter().chain(others.iter().zip(&projects));
        work(&Library::read(all.map(|(it, project)| Shelf { repo: it.repo.clone(), project }).collect()))
    }

    /// For a question that the pages alone answer.
    pub fn read<T>(&self, work: impl FnOnce(&Library) -> Result<T, Error>) -> Result<T, Error> {
        self.library_of(&Project::open(self.context.host.clone(), &self.common.open_options(&self.context)?)?, work)
    }

    pub fn analyze<T: Send>(&self, work: impl FnOnce(&Run, &Library) -> Result<T, Error> + Send) -> Result<T, Error> {
        let opening = Opening { common: &self.common, scope: None, analysis: Analysis::DeadCode, history: None };
        self.context.open(
            &opening,
            |_| WANTED,
            |run| self.library_of(&run.session.project, |library| work(run, library)),
        )
    }

    pub fn with_graph<T: Send>(
        &self,
        work: impl FnOnce(&DocGraph, ReportFooter) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        self.analyze(|run, library| {
            let others = run.other_sources(run.session);
            let (state, index) =
                (run.stage("examples", || State::new(run.session, &others, library)), run.link(run.session, &others));
            let graph = run.stage("links", || DocGraph::new(library, &state, &index)).kept_in(self.store.graphs());
            work(&graph, footer(run, library, &others.gaps))
        })
    }

    pub fn output<T>(&self, kind: &'static str, summary: String, answer: T, footer: ReportFooter) -> DocsOutput<T> {
        let elapsed_ms = (self.caller.machine().clock_ms() - self.started_ms).round() as u32;
        let header = ReportHeader { version: VERSION.to_owned(), elapsed_ms };
        DocsOutput { kind, schema_version: 1, header, summary, answer, queries: self.store.queries(), footer }
    }
}

/// Only the gaps: what is merely worth knowing about the project has no bearing on its docs.
pub(super) fn footer(run: &Run, library: &Library, more: &[Diagnostic]) -> ReportFooter {
    let mut gaps = [&run.session.diagnostics(), &library.gaps, more].concat();
    gaps.retain(|it| it.degrades_analysis);
    run.footer_with(gaps, Vec::new(), Vec::new())
}
