//! The one walk over the project's folders.

use std::sync::{Arc, OnceLock};

use fallow_host::parallel::prelude::*;
use fallow_host::{DirEntry, EntryKind, Host, SlashPath, describe_io_error};
use fallow_syntax::{Language, Value, is_declaration_file};
use ignore::gitignore::GitignoreBuilder;

use crate::listing::{Found, IgnoreChain, ListedFile, Listing, Visibility};
use crate::{Diagnostic, DiagnosticKind, Globs, Manifest};

/// Never source, whatever git thinks of them.
const FOREIGN_FOLDERS: &[&str] = &[
    "node_modules",
    "bower_components",
    "jspm_packages",
    ".git",
    ".hg",
    ".svn",
    ".jj",
    ".yarn",
    ".pnpm-store",
    ".venv",
    ".next",
    ".nuxt",
    ".output",
    ".svelte-kit",
    ".astro",
    ".angular",
    ".docusaurus",
    ".expo",
    ".vercel",
    ".netlify",
    ".wrangler",
    ".turbo",
    ".nx",
    ".cache",
    ".parcel-cache",
    ".vite",
    ".react-router",
    ".worktrees",
];
/// Dot-folders that hold code written by hand.
const SOURCE_DOT_FOLDERS: &[&str] =
    &[".storybook", ".github", ".vitepress", ".vuepress", ".well-known", ".changeset", ".server", ".client"];
const GENERATED_SUFFIXES: &[&str] =
    &[".min.js", ".min.mjs", ".min.cjs", ".min.css", ".bundle.js", ".pnp.cjs", ".pnp.loader.mjs"];
/// How the page of `fallow viz` begins. Whatever its name, it is no part of the project that it shows.
pub const REPORT_START: &str = "<!doctype html><!-- fallow viz -->";
const MAX_IGNORE_FILE_BYTES: u64 = 1 << 20;

/// What `ignorePatterns` says. Its exceptions apply last, wherever they stand, and also to what is left out by default.
pub(crate) struct Exclusions {
    pub excluded: Globs,
    restored: Globs,
}

impl Exclusions {
    pub fn new(patterns: &[String]) -> Self {
        let (exceptions, plain): (Vec<_>, Vec<_>) = patterns.iter().partition(|pattern| pattern.starts_with('!'));
        let restored = Globs::new(exceptions.iter().map(|pattern| &pattern[1..]));
        Self { excluded: Globs::new(plain.into_iter().chain(exceptions)), restored }
    }
}

struct Walker<'a> {
    host: &'a dyn Host,
    root: &'a SlashPath,
    excluded: &'a Globs,
    restored: &'a Globs,
    in_repository: bool,
    /// What git tracks, sorted. Only asked for once something would otherwise be left out.
    tracked: OnceLock<Vec<String>>,
}

struct Folder {
    path: SlashPath,
    chain: Option<Arc<IgnoreChain>>,
    visibility: Visibility,
    /// Git ignores the folder, so only what was added by force counts.
    is_ignored: bool,
}

#[derive(Default)]
struct Visit {
    found: Found,
    subfolders: Vec<Folder>,
    gaps: Vec<Diagnostic>,
}

pub(crate) fn walk(
    host: &dyn Host,
    root: &SlashPath,
    repository: Option<&SlashPath>,
    Exclusions { excluded, restored }: &Exclusions,
) -> (Listing, Vec<Diagnostic>) {
    let walker =
        Walker { host, root, excluded, restored, in_repository: repository.is_some(), tracked: OnceLock::new() };
    let chain = repository.and_then(|top| walker.rules_above(top));
    let mut level = vec![Folder { path: SlashPath::default(), chain, visibility: Visibility::Own, is_ignored: false }];
    let (mut found, mut gaps) = (Found::default(), Vec::new());
    while !level.is_empty() {
        let visits: Vec<Visit> = level.par_drain(..).map(|folder| walker.visit(folder)).collect();
        for visit in visits {
            found.files.extend(visit.found.files);
            found.dirs.extend(visit.found.dirs);
            found.links.extend(visit.found.links);
            found.skipped.extend(visit.found.skipped);
            level.extend(visit.subfolders);
            gaps.extend(visit.gaps);
        }
    }
    (Listing::new(root.clone(), found), gaps)
}

impl Walker<'_> {
    fn visit(&self, mut folder: Folder) -> Visit {
        let mut visit = Visit::default();
        let absolute = self.root.join(&folder.path);
        let entries = self.host.list(&absolute).unwrap_or_else(|cause| {
            let message = format!(
                "The folder was skipped because {}. Make it readable, or add it to ignorePatterns.",
                describe_io_error(&cause)
            );
            visit.gaps.push(Diagnostic::gap(&folder.path, DiagnosticKind::UnreadableFolder, message));
            Vec::new()
        });
        let has = |name: &str| entries.iter().any(|entry| entry.name == name);
        // Coding agents keep whole second checkouts below their dot-folders.
        if folder.visibility == Visibility::Background && has(".git") {
            return visit;
        }
        if has(".gitignore") {
            folder.chain = self.with_rules(folder.chain, &absolute, &absolute.join(".gitignore"));
        }
        let is_package = has("package.json");
        for entry in &entries {
            self.sort_entry(&folder, entry, is_package, &mut visit);
        }
        visit.found.dirs.push((folder.path, folder.chain));
        visit
    }

    fn sort_entry(&self, folder: &Folder, entry: &DirEntry, beside_manifest: bool, visit: &mut Visit) {
        let path = folder.path.join(&entry.name);
        let is_dir = entry.kind == EntryKind::Dir;
        let is_foreign = FOREIGN_FOLDERS.contains(&entry.name.as_str());
        if is_foreign && !self.restored.lead_through(&path) {
            return visit.found.skipped.push(path);
        }
        let is_ignored = folder.is_ignored
            || folder.chain.as_ref().is_some_and(|chain| chain.ignores(&self.root.join(&path), is_dir));
        let is_left_out = (is_ignored && !self.is_tracked(&path)) || (is_dir && self.excluded.covers_folder(&path));
        let is_output = is_dir && !is_left_out && self.is_build_output(&path, beside_manifest);
        if is_left_out || (is_output && !self.restored.lead_through(&path)) {
            return visit.found.skipped.push(path);
        }
        if entry.kind == EntryKind::Symlink && !self.follow_link(&path, visit) {
            return;
        }
        if is_dir {
            let is_tool_folder = entry.name.starts_with('.') && !SOURCE_DOT_FOLDERS.contains(&entry.name.as_str());
            let visibility =
                if is_tool_folder || is_foreign || is_output { Visibility::Background } else { folder.visibility };
            let visibility = if self.excluded.matches(&path) && self.names_folder(&path) {
                Visibility::Excluded
            } else {
                visibility
            };
            return visit.subfolders.push(Folder { path, chain: folder.chain.clone(), visibility, is_ignored });
        }
        if self.is_own_report(&path) {
            return visit.found.skipped.push(path);
        }
        let visibility = if self.excluded.matches(&path) {
            Visibility::Excluded
        } else if self.restored.matches(&path) {
            Visibility::Own
        } else if folder.visibility == Visibility::Own && GENERATED_SUFFIXES.iter().any(|suffix| path.ends_with(suffix))
        {
            Visibility::Background
        } else {
            folder.visibility
        };
        visit.found.files.push(ListedFile { path, visibility, is_link: entry.kind == EntryKind::Symlink });
    }

    /// Whether `ignorePatterns` names the folder itself, as in `"legacy"`, rather than what is in it.
    fn names_folder(&self, path: &SlashPath) -> bool {
        !self.excluded.matches(&format!("{path}/*")) && !self.excluded.matches(&format!("{path}*"))
    }

    /// Records where a link leads. Returns whether to list it as a file, which holds when its content is found
    /// nowhere else in the project. Linked folders are never entered, so loops cannot arise.
    fn follow_link(&self, path: &SlashPath, visit: &mut Visit) -> bool {
        let Ok(real) = self.host.real_path(&self.root.join(path)) else { return Language::of(path).is_some() };
        match real.below(self.root) {
            Some(inside) => visit.found.links.push((path.clone(), SlashPath::new(inside))),
            None if self.host.kind(&real).is_ok_and(|kind| kind != EntryKind::Dir) => return true,
            None => visit.found.skipped.push(path.clone()),
        }
        false
    }

    fn is_own_report(&self, path: &SlashPath) -> bool {
        let start = || self.host.read_part(&self.root.join(path), 0, REPORT_START.len() as u32);
        path.ends_with(".html") && start().is_ok_and(|start| start == REPORT_START.as_bytes())
    }

    /// `dist`, `build` and `coverage` are output when that is what they look like; plenty of source goes by those names.
    fn is_build_output(&self, path: &SlashPath, beside_manifest: bool) -> bool {
        let holds_typescript = || {
            let is_typescript = |entry: &DirEntry| {
                Language::of(&SlashPath::new(&entry.name)).is_some_and(Language::is_typescript)
                    && !is_declaration_file(&entry.name)
            };
            self.host.list(&self.root.join(path)).is_ok_and(|entries| entries.iter().any(is_typescript))
        };
        match path.file_name() {
            "dist" => !holds_typescript(),
            "coverage" => beside_manifest && !holds_typescript(),
            "build" => beside_manifest && !holds_typescript() && self.looks_built(path) && !self.is_tracked(path),
            _ => false,
        }
    }

    /// Whether the manifest ships from the folder, or it mirrors `src` or holds what only builds write. Otherwise it
    /// is more likely to hold the build's own scripts.
    fn looks_built(&self, path: &SlashPath) -> bool {
        let dir = self.root.join(path);
        let names = |dir: &SlashPath| self.host.list(dir).unwrap_or_default().into_iter().map(|entry| entry.name);
        let stem = |name: &str| name.split('.').next().unwrap_or_default().to_owned();
        let sources: Vec<String> = names(&dir.join("../src")).map(|name| stem(&name)).collect();
        let is_built = |name: String| {
            sources.contains(&stem(&name))
                || [".map", ".d.ts", ".html", "manifest.json"].iter().any(|end| name.ends_with(end))
                || ["static", "assets", "client", "server"].contains(&name.as_str())
        };
        let manifest = self.host.read_text(&dir.join("../package.json"), MAX_IGNORE_FILE_BYTES).unwrap_or_default();
        let fields = Manifest::parse(&manifest).unwrap_or_default().value;
        let shipped = fields
            .entries()
            .into_iter()
            .filter(|(key, _)| *key != "scripts")
            .flat_map(|(_, value)| value.descendants());
        names(&dir).any(is_built)
            || shipped.filter_map(Value::as_text).any(|text| SlashPath::new(text).below("build").is_some())
    }

    fn is_tracked(&self, path: &SlashPath) -> bool {
        if !self.in_repository {
            return false;
        }
        let tracked = self.tracked.get_or_init(|| {
            // A repository's own config could otherwise name a file-system monitor for git to run.
            let listed = self.host.run("git", &["-c", "core.fsmonitor=false", "ls-files", "-z"], self.root);
            let names = listed.map(|output| output.stdout).unwrap_or_default();
            String::from_utf8_lossy(&names).split_terminator('\0').map(str::to_owned).collect()
        });
        let prefix = format!("{}/", path.as_str());
        tracked.binary_search_by(|file| file.as_str().cmp(path)).is_ok()
            || tracked.get(tracked.partition_point(|file| *file < prefix)).is_some_and(|file| file.starts_with(&prefix))
    }

    /// The rules that reach the root from further up in its repository.
    fn rules_above(&self, top: &SlashPath) -> Option<Arc<IgnoreChain>> {
        let above: Vec<SlashPath> =
            self.root.ancestors().map(SlashPath::new).filter(|dir| dir.below(top).is_some()).collect();
        let private = self.with_rules(None, top, &top.join(".git/info/exclude"));
        above.iter().rev().fold(private, |chain, dir| self.with_rules(chain, dir, &dir.join(".gitignore")))
    }

    fn with_rules(
        &self,
        outer: Option<Arc<IgnoreChain>>,
        dir: &SlashPath,
        file: &SlashPath,
    ) -> Option<Arc<IgnoreChain>> {
        let mut builder = GitignoreBuilder::new(".");
        for line in self.host.read_text(file, MAX_IGNORE_FILE_BYTES).unwrap_or_default().lines() {
            // Git too passes over a line that is no valid pattern.
            _ = builder.add_line(None, line);
        }
        match builder.build() {
            Ok(rules) if !rules.is_empty() => Some(Arc::new(IgnoreChain { dir: dir.clone(), rules, outer })),
            _ => outer,
        }
    }
}
