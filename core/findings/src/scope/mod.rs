//! Which findings a report holds. The whole project is always analyzed; a scope only filters what is reported.

mod diff;
mod outcome;
mod patch;
mod paths;
mod workspaces;

use std::collections::BTreeMap;
use std::sync::Arc;

use fallow_host::{Error, ErrorCode, SlashPath};
use fallow_project::git::{GitError, Revision};
use fallow_project::{Project, nearest};

use crate::{Headline, Place, Rule};
use diff::Diff;
pub use diff::DiffSource;
use outcome::Obstacle;
pub use outcome::{NotAppliedReason, RequestEffect, RequestOutcome, RequestStatus};
use paths::{PathSet, locate};
pub(crate) use workspaces::ByWorkspace;

const NOT_CLEAN: &str = "An empty report does not mean that the code is clean.";

#[derive(Debug, Clone, Default)]
pub struct ScopeRequest {
    pub changed_since: Option<String>,
    /// A `changed_since` that git cannot use is an error. Otherwise it is left out, and the report says so.
    pub ref_must_resolve: bool,
    /// The config's `workspaces.changedSince`: a ref for each workspace folder. `changed_since` replaces it.
    pub package_refs: BTreeMap<String, String>,
    pub diff: Option<DiffSource>,
    /// Each may be a comma-separated list.
    pub workspaces: Vec<String>,
    pub changed_workspaces: Option<String>,
    pub files: Vec<String>,
}

/// A finding is in scope when every filter accepts one of its places. The default is the whole project.
#[derive(Debug, Default)]
pub struct Scope {
    filters: Vec<Filter>,
    outcomes: BTreeMap<&'static str, RequestOutcome>,
    warnings: Vec<String>,
}

#[derive(Debug)]
enum Filter {
    Files(PathSet),
    Changed(PathSet),
    /// A workspace without a ref of its own is in scope whole.
    ChangedByWorkspace(ByWorkspace<Option<Arc<PathSet>>>),
    Workspaces(ByWorkspace<bool>),
    Diff(Diff),
}

impl Filter {
    fn accepts_file(&self, path: &SlashPath) -> bool {
        match self {
            Self::Files(files) => files.contains(path),
            Self::Changed(changed) | Self::Diff(Diff { touched: changed, .. }) => changed.affects(path),
            Self::ChangedByWorkspace(changes) => {
                changes.of(path).and_then(Option::as_ref).is_none_or(|changed| changed.affects(path))
            }
            Self::Workspaces(selected) => selected.of(path) == Some(&true),
        }
    }

    fn accepts(&self, rule: &Rule, place: &Place) -> bool {
        match self {
            Self::Diff(diff) => diff.covers(rule, place),
            _ => self.accepts_file(&place.path),
        }
    }
}

impl Scope {
    pub fn resolve(project: &Project, request: &ScopeRequest) -> Result<Self, Error> {
        let mut scope = Self::default();
        match (request.workspaces.as_slice(), &request.changed_workspaces) {
            ([], None) => {}
            ([], Some(since)) => scope.add_changed_workspaces(project, since)?,
            (lists, None) => {
                scope.filters.push(Filter::Workspaces(workspaces::select(project, lists, &mut scope.warnings)?));
            }
            (_, Some(_)) => {
                let message = "--workspace and --changed-workspaces cannot be used together";
                return Err(Error::new(ErrorCode::InvalidParameters, message)
                    .with_help("For the changed files of some workspaces, use --workspace with --changed-since."));
            }
        }
        if let Some(since) = &request.changed_since {
            scope.add_changed_since(project, since, request.ref_must_resolve)?;
        } else if !request.package_refs.is_empty() {
            scope.add_package_refs(project, &request.package_refs)?;
        }
        if let Some(source) = &request.diff {
            scope.add_diff(project, source);
        }
        if !request.files.is_empty() {
            scope.add_files(project, &request.files);
        }
        Ok(scope)
    }

    pub fn contains(&self, finding: &Headline) -> bool {
        self.filters.iter().all(|filter| finding.places.iter().any(|place| filter.accepts(finding.rule, place)))
    }

    /// Whether a finding of `rule` with this one place would be in scope.
    pub fn contains_place(&self, rule: &Rule, place: &Place) -> bool {
        self.filters.iter().all(|filter| filter.accepts(rule, place))
    }

    /// Whether a finding about the whole of this file would be in scope.
    pub fn contains_file(&self, path: &str) -> bool {
        self.filters.iter().all(|filter| filter.accepts_file(&SlashPath::new(path)))
    }

    /// Whether nothing narrows the report, which is also so when no request could be applied.
    pub fn is_whole(&self) -> bool {
        self.filters.is_empty()
    }

    pub fn outcomes(&self) -> BTreeMap<&'static str, RequestOutcome> {
        self.outcomes.clone()
    }

    /// A sentence for each request that was not applied or that selects nothing.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }

    fn add_changed_since(&mut self, project: &Project, since: &str, must_resolve: bool) -> Result<(), Error> {
        let (key, label) = ("changed-since", format!("--changed-since '{since}'"));
        match PathSet::changed_since(project, Revision::parse(since, "--changed-since")?) {
            Ok(changed) => {
                let size = changed.count_sources(project);
                if size == 0 {
                    self.warnings.push(format!("{label} gave an empty scope: no source file changed. {NOT_CLEAN}"));
                }
                self.apply(key, RequestOutcome::applied(since, Some(size)), Filter::Changed(changed));
            }
            Err(cause) if must_resolve => return Err(git_failure(&label, &cause)),
            Err(cause) => self.stand_down(key, RequestOutcome::not_applied(since, &label, cause.into())),
        }
        Ok(())
    }

    fn add_changed_workspaces(&mut self, project: &Project, since: &str) -> Result<(), Error> {
        let flag = "--changed-workspaces";
        let (revision, label) = (Revision::parse(since, flag)?, format!("{flag} '{since}'"));
        workspaces::require_workspaces(project, flag)?;
        let changed = PathSet::changed_since(project, revision).map_err(|cause| git_failure(&label, &cause))?;
        let ids = ByWorkspace::new(project, |package| package.id);
        let changed_ids: Vec<_> = changed.iter().filter_map(|path| ids.of(path)).collect();
        let selected = ByWorkspace::new(project, |package| {
            package.is_workspace && (changed_ids.contains(&&package.id) || changed.contains(&package.dir))
        });
        if !selected.values().any(|is_selected| *is_selected) {
            self.warnings.push(format!("{label} gave an empty scope: no workspace changed. {NOT_CLEAN}"));
        }
        self.filters.push(Filter::Workspaces(selected));
        Ok(())
    }

    fn add_package_refs(&mut self, project: &Project, refs: &BTreeMap<String, String>) -> Result<(), Error> {
        let (key, label) = ("package-baselines", "workspaces.changedSince");
        let refs = (refs.iter())
            .map(|(dir, since)| Ok((SlashPath::new(dir), Revision::parse(since, label)?)))
            .collect::<Result<Vec<_>, Error>>()?;
        match changes_by_workspace(project, &refs) {
            Ok(changes) => self.apply(key, RequestOutcome::applied(label, None), Filter::ChangedByWorkspace(changes)),
            Err(obstacle) => self.stand_down(key, RequestOutcome::not_applied(label, label, obstacle)),
        }
        Ok(())
    }

    fn add_diff(&mut self, project: &Project, source: &DiffSource) {
        let (key, label) = ("diff-filter", source.label());
        match Diff::load(project, source) {
            Ok(diff) => {
                let size = diff.added_lines();
                if size == 0 {
                    self.warnings
                        .push(format!("{label} gave an empty scope: it adds no line to the project. {NOT_CLEAN}"));
                }
                self.apply(key, RequestOutcome::applied(&label, Some(size)), Filter::Diff(diff));
            }
            Err(obstacle) => self.stand_down(key, RequestOutcome::not_applied(&label, &label, obstacle)),
        }
    }

    fn add_files(&mut self, project: &Project, files: &[String]) {
        let mut found = Vec::new();
        for written in files {
            let fault = match locate(project, written).map(|path| path.relative_to(&project.root)) {
                None => "was not found",
                Some(path) if path.escapes() => "is outside the project",
                Some(path) => {
                    found.push(path);
                    continue;
                }
            };
            self.warnings.push(format!("--file '{}' {fault}, so nothing is reported for it.", written.escape_debug()));
        }
        self.filters.push(Filter::Files(found.into_iter().collect()));
    }

    fn apply(&mut self, key: &'static str, outcome: RequestOutcome, filter: Filter) {
        self.filters.push(filter);
        self.outcomes.insert(key, outcome);
    }

    fn stand_down(&mut self, key: &'static str, outcome: RequestOutcome) {
        self.warnings.extend(outcome.message.clone());
        self.outcomes.insert(key, outcome);
    }
}

/// Asks git once for each distinct ref.
fn changes_by_workspace(
    project: &Project,
    refs: &[(SlashPath, Revision)],
) -> Result<ByWorkspace<Option<Arc<PathSet>>>, Obstacle> {
    let dirs = || project.packages.workspaces().map(|package| package.dir.as_str());
    let mut changes = BTreeMap::new();
    for (dir, revision) in refs {
        if !dirs().any(|known| known == dir.as_str()) {
            let guess = nearest(dir, dirs()).map(|near| format!(" (did you mean '{near}'?)")).unwrap_or_default();
            let cause = format!("'{dir}' is not the folder of a workspace{guess}");
            let remedy = "Use a folder as `fallow list --workspaces` prints it.";
            return Err(Obstacle::new(NotAppliedReason::UnknownWorkspace, cause, remedy));
        }
        if !changes.contains_key(revision) {
            changes.insert(revision, Arc::new(PathSet::changed_since(project, *revision)?));
        }
    }
    Ok(ByWorkspace::new(project, |package| {
        refs.iter().find(|(dir, _)| *dir == package.dir).map(|(_, revision)| Arc::clone(&changes[revision]))
    }))
}

fn git_failure(label: &str, cause: &GitError) -> Error {
    Error::new(ErrorCode::ChangedFilesFailed, format!("cannot apply {label}: {cause}")).with_help(cause.remedy())
}
