//! Finds files that keep changing together though neither imports the other.

use fallow_graph::{Module, ModuleId, Session};
use fallow_host::SlashPath;
use fallow_project::ChangeCouplingConfig;
use fallow_syntax::{ExportSource, ImportKind};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use tsify::Tsify;

use crate::rounded;
use crate::sources::SourceCommit;

const STRONG_DEGREE: f64 = 0.5;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ChangeCoupling {
    pub since: String,
    /// The commits that changed a source file, without the skipped ones.
    pub commits_analyzed: usize,
    /// The commits that changed more source files than the limit.
    pub commits_skipped: usize,
    pub total_pairs: usize,
    pub thresholds: CouplingThresholds,
    /// By falling degree.
    pub pairs: Vec<CoupledPair>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CouplingThresholds {
    pub max_files_per_commit: u32,
    pub min_revisions: u32,
    pub min_shared_revisions: u32,
    pub min_degree: f64,
    pub strong_degree: f64,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CoupledPair {
    #[tsify(type = "string")]
    pub path_a: SlashPath,
    #[tsify(type = "string")]
    pub path_b: SlashPath,
    pub revisions_a: u32,
    pub revisions_b: u32,
    pub shared_revisions: u32,
    /// Shared commits over the mean commit count of the two files.
    pub degree: f64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[tsify(optional)]
    pub strong: bool,
}

pub(crate) fn find(commits: &[SourceCommit], since: &str, session: &Session) -> ChangeCoupling {
    let ChangeCouplingConfig { max_files_per_commit, min_revisions, min_shared_revisions, min_degree } =
        session.project.config.health.change_coupling;
    let commits = commits.iter().map(|commit| commit.files.as_slice()).filter(|files| !files.is_empty());
    let (commits, skipped): (Vec<_>, Vec<_>) = commits.partition(|files| files.len() <= max_files_per_commit as usize);

    let mut revisions: FxHashMap<ModuleId, u32> = FxHashMap::default();
    for &file in commits.iter().copied().flatten() {
        *revisions.entry(file).or_default() += 1;
    }
    let mut shared: FxHashMap<(ModuleId, ModuleId), u32> = FxHashMap::default();
    for files in &commits {
        let busy: Vec<ModuleId> = files.iter().copied().filter(|file| revisions[file] >= min_revisions).collect();
        for (at, &a) in busy.iter().enumerate() {
            for &b in &busy[at + 1..] {
                *shared.entry((a, b)).or_default() += 1;
            }
        }
    }

    let pair = |((a, b), shared_revisions): ((ModuleId, ModuleId), u32)| {
        let (revisions_a, revisions_b) = (revisions[&a], revisions[&b]);
        let degree = f64::from(2 * shared_revisions) / f64::from(revisions_a + revisions_b);
        let is_coupled = shared_revisions >= min_shared_revisions && degree >= min_degree;
        (is_coupled && !imports(session, a, b) && !imports(session, b, a)).then(|| CoupledPair {
            path_a: session.modules[a].path.clone(),
            path_b: session.modules[b].path.clone(),
            revisions_a,
            revisions_b,
            shared_revisions,
            degree: rounded(degree, 2),
            strong: degree >= STRONG_DEGREE,
        })
    };
    let mut pairs: Vec<CoupledPair> = shared.into_iter().filter_map(pair).collect();
    pairs.sort_by(|a, b| {
        let by_strength = b.degree.total_cmp(&a.degree).then(b.shared_revisions.cmp(&a.shared_revisions));
        by_strength.then_with(|| (&a.path_a, &a.path_b).cmp(&(&b.path_a, &b.path_b)))
    });
    ChangeCoupling {
        since: since.to_owned(),
        commits_analyzed: commits.len(),
        commits_skipped: skipped.len(),
        total_pairs: pairs.len(),
        thresholds: CouplingThresholds {
            max_files_per_commit,
            min_revisions,
            min_shared_revisions,
            min_degree,
            strong_degree: STRONG_DEGREE,
        },
        pairs,
    }
}

/// Whether `from` imports `to`, itself or through re-exports. Longer chains join most of a project, and explain nothing.
fn imports(session: &Session, from: ModuleId, to: ModuleId) -> bool {
    let mut pending: Vec<ModuleId> =
        session.modules[from].links.iter().flat_map(|link| &link.targets).copied().collect();
    let mut seen = FxHashSet::default();
    while let Some(module) = pending.pop() {
        if seen.insert(module) {
            pending.extend(re_exported(&session.modules[module]));
        }
    }
    seen.contains(&to)
}

fn re_exported(module: &Module) -> impl Iterator<Item = ModuleId> {
    let stars = module.imports().filter(|(import, _)| import.kind == ImportKind::Star).map(|(_, link)| link);
    let named = module.facts.module.exports.iter().filter_map(|export| match export.source {
        ExportSource::Named(import, _) | ExportSource::Namespace(import) => module.links.get(import),
        ExportSource::Local(_) => None,
    });
    stars.chain(named).flat_map(|link| &link.targets).copied()
}
