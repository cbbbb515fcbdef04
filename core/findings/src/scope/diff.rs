//! The lines of a project that a diff adds.

use std::cmp::Reverse;
use std::io;

use fallow_host::{SlashPath, describe_io_error};
use fallow_project::Project;
use rustc_hash::FxHashMap;

use super::outcome::{NotAppliedReason, Obstacle};
use super::patch::{self, FilePatch};
use super::paths::{PathSet, is_manifest, locate};
use crate::{Place, Rule};

const MAX_DIFF_MB: u64 = 10;

/// Findings about how files relate, which an edit anywhere in one of those files may cause.
const WHOLE_FILE_RULES: [&str; 3] = ["circular-dependency", "re-export-cycle", "package-cycle"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DiffSource {
    File(String),
    /// As from a shell's `<(git diff)`.
    Pipe(String),
    Input,
}

impl DiffSource {
    pub(super) fn label(&self) -> String {
        match self {
            Self::File(path) | Self::Pipe(path) => format!("--diff-file {path}"),
            Self::Input => "--diff-stdin".to_owned(),
        }
    }

    fn read(&self, project: &Project) -> Result<String, Obstacle> {
        let max_bytes = MAX_DIFF_MB << 20;
        let text = match self {
            Self::File(path) => {
                project.host.read_text(&locate(project, path).unwrap_or_else(|| project.root.join(path)), max_bytes)
            }
            Self::Pipe(path) => {
                project.host.read_pipe(&project.host.cwd().join(path)).map(|bytes| fallow_host::decode(&bytes))
            }
            Self::Input => project.host.read_input(true),
        };
        let text = text.and_then(|text| {
            if text.len() as u64 > max_bytes { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(text) }
        });
        text.map_err(|cause| match cause.kind() {
            io::ErrorKind::FileTooLarge => Obstacle::new(
                NotAppliedReason::Oversize,
                format!("it is larger than {MAX_DIFF_MB} MB"),
                "Leave lock files and generated files out of the diff, or use --changed-since.",
            ),
            _ => Obstacle::new(
                NotAppliedReason::Unreadable,
                describe_io_error(&cause),
                "Check the path, or pipe the diff to --diff-stdin.",
            ),
        })
    }
}

#[derive(Debug)]
pub(super) struct Diff {
    /// Every file that the diff names, under its old and new names.
    pub touched: PathSet,
    /// Ascending.
    added: FxHashMap<SlashPath, Vec<u32>>,
}

impl Diff {
    pub fn load(project: &Project, source: &DiffSource) -> Result<Self, Obstacle> {
        let patches = patch::parse(&source.read(project)?).map_err(|cause| {
            Obstacle::new(NotAppliedReason::NotADiff, cause, "Pass the output of `git diff --no-color` or `diff -u`.")
        })?;
        let layout = Layout::find(project, &patches)?;
        let in_project = |name: &Option<String>| {
            Some(layout.place(name.as_ref()?).relative_to(&project.root)).filter(|path| !path.escapes())
        };
        let (mut touched, mut added) = (Vec::new(), FxHashMap::<SlashPath, Vec<u32>>::default());
        for patch in &patches {
            let (old, new) = (in_project(&patch.old).filter(|_| !patch.is_copy), in_project(&patch.new));
            // In a series of patches, each moves the lines that earlier ones added.
            let earlier = old.as_ref().and_then(|old| added.remove(old)).unwrap_or_default();
            if let Some(new) = &new {
                let lines = added.entry(new.clone()).or_default();
                lines.extend(patch.carry(&earlier).iter().chain(&patch.added));
                lines.sort_unstable();
                lines.dedup();
            }
            touched.extend(old.into_iter().chain(new));
        }
        Ok(Self { touched: touched.into_iter().collect(), added })
    }

    pub fn added_lines(&self) -> usize {
        self.added.values().map(Vec::len).sum()
    }

    pub fn covers(&self, rule: &Rule, place: &Place) -> bool {
        match place.line {
            Some(first) if !is_manifest(&place.path) && !WHOLE_FILE_RULES.contains(&rule.id) => {
                let lines = self.added.get(&place.path).map_or(&[][..], Vec::as_slice);
                let next_added = lines.get(lines.partition_point(|&line| line < first));
                next_added.is_some_and(|&line| line <= place.end_line.unwrap_or(first))
            }
            _ => self.touched.affects(&place.path),
        }
    }
}

/// How the names in a diff lead to files. A diff says neither where it was made nor what prefix it uses.
struct Layout {
    base: SlashPath,
    /// The leading folders that are prefix, as in `patch -p`.
    strip: usize,
}

impl Layout {
    /// The layout under which most files exist. Where several do equally well, the files' text decides.
    fn find(project: &Project, patches: &[FilePatch]) -> Result<Self, Obstacle> {
        let names: Vec<&str> = patches.iter().filter_map(|patch| patch.new.as_deref()).collect();
        let existing =
            |layout: &Self| names.iter().filter(|name| project.host.kind(&layout.place(name)).is_ok()).count();
        let mut scored: Vec<(usize, Self)> =
            Self::candidates(project, patches).into_iter().map(|layout| (existing(&layout), layout)).collect();
        let most = scored.iter().map(|(count, _)| *count).max().unwrap_or(0);
        if let (0, Some(example)) = (most, names.first()) {
            return Err(Obstacle::new(
                NotAppliedReason::ForeignNamespace,
                format!("none of the files it names is here (the first is '{}')", example.escape_debug()),
                "Make the diff from this checkout, at the top of the repository or at the project's root.",
            ));
        }
        scored.retain(|(count, _)| *count == most);
        scored.sort_by_cached_key(|(_, layout)| {
            Reverse(patches.iter().filter(|patch| layout.is_applied(project, patch) == Some(true)).count())
        });
        Ok(scored.swap_remove(0).1)
    }

    /// Likeliest first, which is what git writes: one folder of prefix, from the top of the repository.
    fn candidates(project: &Project, patches: &[FilePatch]) -> Vec<Self> {
        let top = project.repository.as_ref().unwrap_or(&project.root);
        let mut bases: Vec<SlashPath> = std::iter::once(project.root.as_str())
            .chain(project.root.ancestors())
            .map(SlashPath::new)
            .filter(|dir| dir.below(top).is_some())
            .collect();
        bases.rotate_right(1);
        let longer_prefix = patches.iter().filter_map(|patch| patch.prefix_depth).min().filter(|&depth| depth > 1);
        let strips = [1, 0].into_iter().chain(longer_prefix);
        strips.flat_map(|strip| bases.iter().map(move |base| Self { base: base.clone(), strip })).collect()
    }

    fn place(&self, name: &str) -> SlashPath {
        self.base.join(name.splitn(self.strip + 1, ['/', '\\']).last().unwrap_or(name))
    }

    /// Whether the file holds the first line that the patch adds, where the patch puts it.
    fn is_applied(&self, project: &Project, patch: &FilePatch) -> Option<bool> {
        let text = project.read_text(&self.place(patch.new.as_ref()?)).ok()?;
        let index = (*patch.added.first()? as usize).checked_sub(1)?;
        Some(text.lines().nth(index) == patch.first_added_text.as_deref())
    }
}
