//! `fallow docs index`: puts repositories into the team's store. It is a command and no tool.

use std::sync::Arc;

use fallow_checkouts::Bounds;
use fallow_host::{EntryKind, Error, ErrorCode, Host, SlashPath};
use fallow_project::git::Git;
use fallow_project::{OpenOptions, Project, find_repository, find_root};
use fallow_review::Change;
use fallow_team::{IndexedRepo, Org, Snapshot, Store};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::site::Site;
use crate::{CommonParams, Context, Operation, VERSION};

pub const DEFAULT_MAX_REPO_MB: u32 = 200;

pub struct IndexRepos;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct IndexReposRequest {
    /// Checkouts (at HEAD), OWNER/NAME or git URLs; the current folder by default.
    #[arg(value_name = "REPO")]
    pub repos: Vec<String>,
    /// The team's store; FALLOW_ORG, or the owner of the first repository, by default.
    #[arg(long, value_name = "NAME")]
    pub org: Option<String>,
    /// Only list what is indexed.
    #[arg(long, conflicts_with_all = ["remove", "repos"])]
    pub list: bool,
    /// Take the repositories out. Their verdicts and decisions stay.
    #[arg(long, requires = "repos")]
    pub remove: bool,
    /// Refuse a repository with more MB of code and docs.
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_MAX_REPO_MB)]
    pub max_repo_size: u32,
}

#[derive(Serialize, Tsify)]
pub struct IndexReposOutput {
    kind: &'static str,
    schema_version: u32,
    /// Where the store is.
    pub store: String,
    pub indexed: Vec<String>,
    pub removed: Vec<String>,
    /// All that the store now has.
    pub repos: Vec<IndexedRepo>,
    pub warnings: Vec<String>,
}

impl Operation for IndexRepos {
    const TOOL: &str = "docs_index";
    const COMMAND: &str = "docs index";
    const SUMMARY: &str = "Add repositories to the team's store, so that a change in one finds the docs in the others";

    type Request = IndexReposRequest;
    type Response = IndexReposOutput;

    fn run(context: &Context, request: &IndexReposRequest) -> Result<IndexReposOutput, Error> {
        let (host, here) = (&context.host, [context.root.clone().unwrap_or_else(|| ".".to_owned())]);
        let written = if request.repos.is_empty() { &here[..] } else { &request.repos };
        let (mut names, mut snapshots) = (Vec::new(), Vec::new());
        for repo in written {
            let is_folder = host.kind(&host.cwd().join(repo)).is_ok_and(|kind| kind == EntryKind::Dir);
            let is_remote = !is_folder && (fallow_checkouts::is_repo(repo) || repo.contains(':'));
            let root = (!is_remote).then(|| find_root(&**host, repo)).transpose()?;
            let name = root.as_ref().map_or_else(|| repo.clone(), |root| fallow_checkouts::name_of(&**host, root));
            if request.list || request.remove {
                names.push(name);
                continue;
            }
            let most_bytes = u64::from(request.max_repo_size) << 20;
            let snapshot = match &root {
                Some(root) => of_checkout(host, root, &name, most_bytes)?,
                None => of_remote(host, repo, None, most_bytes)?,
            };
            names.push(snapshot.repo.name.clone());
            snapshots.push(snapshot);
        }
        let store = open_store(context, request.org.as_deref(), &names[0])?;
        let warnings = store.check()?;
        let removed = if request.remove { remove(&*store, &names)? } else { Vec::new() };
        let indexed = if snapshots.is_empty() { Vec::new() } else { names };
        for snapshot in snapshots {
            put(&*store, snapshot, &indexed)?;
        }
        for name in indexed.iter().filter(|_| store.graphs().is_some()) {
            share_graph(context, &store, name)?;
        }
        let (repos, store) = (store.repos()?, store.place());
        Ok(IndexReposOutput { kind: "docs-index", schema_version: 1, store, indexed, removed, repos, warnings })
    }
}

fn remove(store: &dyn Store, names: &[String]) -> Result<Vec<String>, Error> {
    for name in names {
        if !store.remove(name)? {
            let message = format!("{} is not indexed in {}", name.escape_debug(), store.place());
            return Err(
                Error::new(ErrorCode::NotIndexed, message).with_help("`fallow docs index --list` says what is.")
            );
        }
    }
    Ok(names.to_vec())
}

/// So that the first question finds it there.
fn share_graph(context: &Context, store: &Arc<dyn Store>, name: &str) -> Result<(), Error> {
    let view = store.repo(name)?.map_or(Ok(None), |repo| context.stores.view(&**store, &repo))?;
    let site = view.map(|view| Site::new(context, store.clone(), view.into(), &CommonParams::default()));
    site.map_or(Ok(()), |site| site.with_graph(|graph, _| graph.share()))
}

/// The org that is named, or else the owner of `repo`.
pub(crate) fn org_of(host: &dyn Host, named: Option<&str>, repo: &str) -> Result<Org, Error> {
    let named = named.map(str::to_owned).or_else(|| host.env("FALLOW_ORG").filter(|it| !it.is_empty()));
    named.map_or_else(|| Ok(Org::of_owner(repo)), |name| Org::named(&name))
}

pub(super) fn open_store(context: &Context, org: Option<&str>, repo: &str) -> Result<Arc<dyn Store>, Error> {
    context.stores.open(&context.host, &org_of(&*context.host, org, repo)?)
}

/// HEAD, or the folder as it is when there is no commit.
pub(crate) fn of_checkout(
    host: &Arc<dyn Host>,
    root: &SlashPath,
    name: &str,
    most_bytes: u64,
) -> Result<Snapshot, Error> {
    let head = find_repository(&**host, root).and_then(|top| Git::at(&**host, &top, root).find_commit("HEAD").ok()?);
    of_commit(host, root, name, head.as_ref().map(|commit| commit.hash()), most_bytes)
}

pub(crate) fn of_remote(
    host: &Arc<dyn Host>,
    written: &str,
    bounds: Option<&Bounds>,
    most_bytes: u64,
) -> Result<Snapshot, Error> {
    fallow_checkouts::with_head(&**host, written, bounds, |head| {
        // A stranger's config may name any path.
        let host: Arc<dyn Host> = Arc::new(fallow_host::Confined::new(host.clone(), vec![head.root.clone()], None));
        of_commit(&host, &head.root, &head.repo, Some(&head.commit), most_bytes)
    })
}

fn of_commit(
    host: &Arc<dyn Host>,
    root: &SlashPath,
    name: &str,
    commit: Option<&str>,
    most_bytes: u64,
) -> Result<Snapshot, Error> {
    let shown = commit.map_or(Ok(host.clone()), |it| Change::between(host, root, it, it).map(|change| change.after))?;
    let project = Project::open(shown, &OpenOptions { root: Some(root.to_string()), ..Default::default() })?;
    let repo = IndexedRepo {
        name: name.to_owned(),
        commit: commit.map(str::to_owned),
        indexed_at: host.unix_time(),
        indexed_by: VERSION.to_owned(),
        ..Default::default()
    };
    Snapshot::of(&project, repo, most_bytes)
}

/// One that publishes no package documents those that it is indexed `with`, now or earlier.
pub(crate) fn put(store: &dyn Store, mut snapshot: Snapshot, with: &[String]) -> Result<(), Error> {
    let repo = &mut snapshot.repo;
    repo.describes = store.repo(&repo.name)?.map(|earlier| earlier.describes).unwrap_or_default();
    let others = with.iter().filter(|it| repo.packages.is_empty() && !it.eq_ignore_ascii_case(&repo.name));
    repo.describes.extend(others.map(|it| it.to_lowercase()));
    repo.describes.sort_unstable();
    repo.describes.dedup();
    store.put(&snapshot)
}
