//! Where a docs tool works: the documented project and the checkouts beside it.

use fallow_docs::{DocGraph, Library, Shelf, State};
use fallow_host::{Error, ErrorCode, SlashPath};
use fallow_project::{Analysis, Config, Diagnostic, OpenOptions, Project, find_root};
use fallow_review::Change;
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use super::DocsOutput;
use crate::operations::navigate::WANTED;
use crate::run::{Opening, Run};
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
}

pub(super) struct Site {
    /// Its host shows the documented project, which may be a commit rather than the disk.
    pub context: Context,
    pub code: Checkout,
    /// The checkout that was asked, which keeps the records.
    pub home: Checkout,
    others: Vec<Checkout>,
    common: CommonParams,
    /// Its code is not on the disk.
    pub is_fetched: bool,
    started_ms: f64,
}

impl DocsParams {
    /// `id` may name the repository, if no parameter does.
    pub(super) fn site(&self, context: &Context, id: Option<&str>) -> Result<Site, Error> {
        let mut site = self.at_home(context)?;
        let of_id = id.and_then(repo_of).filter(|repo| site.checkout(repo).is_none());
        let of_id = of_id.filter(|repo| fallow_checkouts::cached(&*context.host, repo).is_some());
        if let Some(repo) = self.repo.as_deref().or(self.repos.first().map(String::as_str)).or(of_id) {
            site.turn_to(repo)?;
        }
        match self.repos.iter().find(|repo| site.checkout(repo).is_none()) {
            Some(repo) => Err(site.not_at_hand(repo)),
            None => Ok(site),
        }
    }

    pub(super) fn at_home(&self, context: &Context) -> Result<Site, Error> {
        let (host, started_ms) = (&*context.host, context.host.clock_ms());
        let options = self.common.open_options(context)?;
        let checkout = |folder: &str| {
            let root = find_root(host, folder)?;
            Ok(Checkout { repo: fallow_checkouts::name_of(host, &root), root })
        };
        let home = checkout(self.dir.as_deref().or(options.root.as_deref()).unwrap_or("."))?;
        let (config, _) = Config::load(host, &home.root, options.config.as_deref())?;
        let base = if context.from_command_line { host.cwd() } else { home.root.clone() };
        let folders = self.with.iter().map(|it| base.join(it)).chain(config.docs_checkouts(&home.root));
        let mut others: Vec<Checkout> = Vec::new();
        for folder in folders {
            let mut other =
                checkout(&folder).map_err(|it: Error| it.with_help("`with` takes the folder of a checkout."))?;
            let known = || others.iter().chain([&home]);
            if known().any(|it| it.root == other.root) {
                continue;
            }
            // Two clones of one repository must not give the same ids.
            if known().any(|it| it.repo.eq_ignore_ascii_case(&other.repo)) {
                other.repo = format!("{}-{}", other.repo, others.len() + 2);
            }
            others.push(other);
        }
        let common = CommonParams { root: Some(home.root.to_string()), ..self.common.clone() };
        Ok(Site { context: context.clone(), code: home.clone(), home, others, common, is_fetched: false, started_ms })
    }
}

/// The `owner/name` that an id starts with.
pub(super) fn repo_of(id: &str) -> Option<&str> {
    id.split_once(':').map(|(repo, _)| repo).filter(|repo| repo.matches('/').count() == 1)
}

impl Site {
    fn checkout(&self, repo: &str) -> Option<&Checkout> {
        [&self.code].into_iter().chain(&self.others).find(|it| it.repo.eq_ignore_ascii_case(repo))
    }

    fn turn_to(&mut self, repo: &str) -> Result<(), Error> {
        if let Some(checkout) = self.checkout(repo).cloned() {
            self.others.push(self.code.clone());
            self.document(checkout);
        } else if let Some((root, head)) = fallow_checkouts::cached(&*self.context.host, repo) {
            let change = Change::between(&self.context.host, &root, &head, &head)?;
            self.fetched(Checkout { repo: repo.to_owned(), root });
            self.context.host = change.after;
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
        self.code = checkout;
    }

    fn not_at_hand(&self, repo: &str) -> Error {
        let known = Vec::from_iter([&self.code].into_iter().chain(&self.others).map(|it| it.repo.as_str())).join(", ");
        Error::new(ErrorCode::InvalidRoot, format!("{} is not at hand, only {known}", repo.escape_debug()))
            .with_help("Name its checkout in `root` or `with`, or check one of its pull requests first.")
    }

    /// The pages, with `project` as the documented one.
    pub fn library_of<T>(
        &self,
        project: &Project,
        work: impl FnOnce(&Library) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let open = |it: &Checkout| {
            let options = OpenOptions { root: Some(it.root.to_string()), ..Default::default() };
            Project::open(self.context.host.clone(), &options)
        };
        let projects = self.others.iter().map(open).collect::<Result<Vec<_>, _>>()?;
        let all = [(&self.code, project)].into_iter().chain(self.others.iter().zip(&projects));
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
            work(&run.stage("links", || DocGraph::new(library, &state, &index)), footer(run, library, &others.gaps))
        })
    }

    pub fn output<T>(&self, kind: &'static str, summary: String, answer: T, footer: ReportFooter) -> DocsOutput<T> {
        let elapsed_ms = (self.context.host.clock_ms() - self.started_ms).round() as u32;
        let header = ReportHeader { version: VERSION.to_owned(), elapsed_ms };
        DocsOutput { kind, schema_version: 1, header, summary, answer, footer }
    }
}

/// Only the gaps: what is merely worth knowing about the project has no bearing on its docs.
pub(super) fn footer(run: &Run, library: &Library, more: &[Diagnostic]) -> ReportFooter {
    let mut gaps = [&run.session.diagnostics(), &library.gaps, more].concat();
    gaps.retain(|it| it.degrades_analysis);
    run.footer_with(gaps, Vec::new(), Vec::new())
}
