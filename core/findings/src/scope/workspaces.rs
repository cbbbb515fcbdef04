//! Chooses workspaces by name, path or glob.

use std::collections::BTreeMap;

use fallow_host::{Error, ErrorCode, SlashPath};
use fallow_project::{Globs, Package, Project, nearest};

const MAX_NAMES_LISTED: usize = 12;

/// A value for each workspace and for the root. A file takes that of the nearest one above it.
#[derive(Debug)]
pub(crate) struct ByWorkspace<T>(BTreeMap<SlashPath, T>);

impl<T> ByWorkspace<T> {
    pub fn new(project: &Project, value: impl Fn(&Package) -> T) -> Self {
        let packages = project.packages.iter().filter(|package| package.is_workspace || package.dir.is_empty());
        Self(packages.map(|package| (package.dir.clone(), value(package))).collect())
    }

    pub fn of(&self, path: &SlashPath) -> Option<&T> {
        path.ancestors().find_map(|dir| self.0.get(dir))
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.0.values()
    }
}

/// The workspaces that `--workspace` names. Exclusions apply last, wherever they stand.
pub(super) fn select(
    project: &Project,
    lists: &[String],
    warnings: &mut Vec<String>,
) -> Result<ByWorkspace<bool>, Error> {
    require_workspaces(project, "--workspace")?;
    let (excluded, included): (Vec<&str>, Vec<&str>) =
        lists.iter().flat_map(|list| split_list(list)).partition(|pattern| pattern.starts_with('!'));
    let included: Vec<Selector> = included.into_iter().map(|text| Selector::new(project, text)).collect();
    let excluded: Vec<Selector> = excluded.into_iter().map(|text| Selector::new(project, &text[1..])).collect();
    let is_unknown = |selector: &&Selector| !project.packages.iter().any(|package| selector.matches(package));
    if let Some(unknown) = included.iter().find(is_unknown) {
        let message = format!("--workspace '{}' matches no workspace", unknown.text.escape_debug());
        return Err(Error::new(ErrorCode::InvalidParameters, message).with_help(suggest(project, unknown.text)));
    }
    warnings.extend(excluded.iter().filter(is_unknown).map(|unknown| {
        format!("--workspace '!{}' matches no workspace, so it excludes nothing.", unknown.text.escape_debug())
    }));
    let selected = ByWorkspace::new(project, |package| {
        let any = |selectors: &[Selector]| selectors.iter().any(|selector| selector.matches(package));
        (if included.is_empty() { package.is_workspace } else { any(&included) }) && !any(&excluded)
    });
    if selected.values().any(|is_selected| *is_selected) {
        return Ok(selected);
    }
    Err(Error::new(ErrorCode::InvalidParameters, "--workspace excludes every workspace")
        .with_help("Remove one of the patterns that start with `!`."))
}

pub(super) fn require_workspaces(project: &Project, flag: &str) -> Result<(), Error> {
    project.packages.workspaces().next().map(drop).ok_or_else(|| {
        Error::new(ErrorCode::InvalidParameters, format!("{flag} was given, but the project has no workspaces"))
            .with_help(
                "Run fallow at the top of the monorepo, or list its packages under `workspaces` in package.json, in \
             pnpm-workspace.yaml, or under `workspaces.patterns` in the config.",
            )
    })
}

struct Selector<'a> {
    text: &'a str,
    dir: SlashPath,
    dirs: Globs,
    names: Globs,
}

impl<'a> Selector<'a> {
    fn new(project: &Project, text: &'a str) -> Self {
        let dir = project.root.join(text).relative_to(&project.root);
        Self { text, dirs: Globs::new([dir.as_str()]), names: Globs::new([as_one_segment(text)]), dir }
    }

    /// The root is no workspace, so only its own name or path selects it.
    fn matches(&self, package: &Package) -> bool {
        let name = package.name.as_deref();
        if package.is_workspace {
            package.dir == self.dir
                || self.dirs.matches(&package.dir)
                || self.names.matches(&as_one_segment(name.unwrap_or(&package.dir)))
        } else {
            package.dir.is_empty() && (self.dir.is_empty() || name == Some(self.text))
        }
    }
}

/// Lets `*` cross the slash of a scoped name, so that `*-utils` finds `@acme/date-utils`.
fn as_one_segment(name: &str) -> String {
    name.replace('/', ":")
}

/// Splits at the commas outside braces.
fn split_list(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0u32;
    let is_separator = move |c: char| {
        depth = (depth + u32::from(c == '{')).saturating_sub(u32::from(c == '}'));
        c == ',' && depth == 0
    };
    list.split(is_separator).map(str::trim).filter(|pattern| !pattern.is_empty())
}

fn suggest(project: &Project, written: &str) -> String {
    let mut names: Vec<&str> =
        project.packages.workspaces().map(|package| package.name.as_deref().unwrap_or(&package.dir)).collect();
    names.sort_unstable();
    let dirs = project.packages.workspaces().map(|package| package.dir.as_str());
    let spellings: Vec<&str> = names.iter().copied().chain(dirs).collect();
    let unscoped = spellings.iter().copied().find(|name| name.rsplit('/').next() == Some(written));
    let guess = unscoped.or_else(|| nearest(written, spellings.iter().copied()));
    let guess = guess.map(|name| format!("Did you mean '{name}'? ")).unwrap_or_default();
    match names.split_at_checked(MAX_NAMES_LISTED) {
        Some((first, [_, ..])) => {
            format!("{guess}Workspaces include {}; `fallow list --workspaces` prints all.", first.join(", "))
        }
        _ => format!("{guess}Workspaces: {}.", names.join(", ")),
    }
}
