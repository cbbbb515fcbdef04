//! Fills a session: parses every source file, then resolves every import.

use std::sync::atomic::{AtomicUsize, Ordering};

use fallow_host::SlashPath;
use fallow_host::parallel::{self, prelude::*};
use fallow_project::{Project, Resolution, Setup, Visibility, is_test_path};
use fallow_syntax::{Language, Wanted};
use rustc_hash::FxHashSet;

use crate::cache::Shard;
use crate::store::{Parser, Source};
use crate::{Link, Module, Session};

/// Files between two reports of progress.
const PROGRESS_STEP: usize = 64;

impl Session {
    pub(crate) fn parse_sources(&mut self, parser: &Parser, setup: Option<Setup>, wanted: Wanted) {
        let project = &self.project;
        let own = project
            .listing
            .files()
            .iter()
            .filter(|file| file.visibility == Visibility::Own && !self.is_dropped(&file.path));
        let sources: Vec<Source> = own.filter_map(|file| Some((&file.path, Language::of(&file.path)?))).collect();
        let is_compared = compared_files(project, wanted);
        let done = AtomicUsize::new(0);
        let read = |(path, language): Source, shard: Option<&Shard>| {
            let done = done.fetch_add(1, Ordering::Relaxed);
            if let Some(report) = project.progress.as_ref().filter(|_| done.is_multiple_of(PROGRESS_STEP)) {
                report("parse", done, sources.len());
            }
            let of_file = Wanted { tokens: is_compared(path), ..wanted };
            match wanted.tokens && of_file == Wanted::default() {
                true => Module::unread(project, path, language, true),
                false => Module::read(project, parser, shard, (path, language), true, of_file),
            }
        };
        let (setup, modules) = parallel::join(
            || setup.or_else(|| wanted.modules.then(|| Setup::load(project))).unwrap_or_default(),
            || parser.map_own(&sources, read),
        );
        self.setup = setup;
        self.add_modules(modules);
    }

    /// Production mode leaves out tests, and the tool configs at the top of a package.
    fn is_dropped(&self, path: &SlashPath) -> bool {
        let name = path.file_name();
        let is_tool_config =
            || (name.starts_with('.') || name.contains(".config.")) && self.project.packages.at(&path.dir()).is_some();
        self.project.production
            && (is_test_path(path) || is_tool_config() || self.project.config.production.ignores(path))
    }

    fn add_modules(&mut self, modules: Vec<Module>) {
        for module in modules {
            self.by_path.insert(module.path.clone(), self.modules.next_idx());
            self.modules.push(module);
        }
    }

    pub(crate) fn link_modules(&mut self, parser: &Parser) {
        let commands = self
            .modules
            .iter()
            .flat_map(|module| module.facts.module.commands.iter().map(|command| (&module.path, command.as_str())));
        self.setup.add_commands(&self.project, commands);
        for page in &self.modules {
            page.facts
                .module
                .import_map
                .iter()
                .for_each(|(name, target)| self.setup.add_import_map(&self.project, &page.path, name, target));
        }
        let entries = self.setup.entries.iter().map(|entry| &entry.path);
        self.add_modules(self.read_background(parser, entries));

        // Generated files can import further ones, so this goes on until nothing new turns up.
        let mut linked = 0;
        while linked < self.modules.len() {
            let resolver = self.setup.resolver(&self.project);
            let resolve = |module: &Module| -> (bool, Vec<Resolution>) {
                let importer = resolver.importer(&module.path);
                let resolutions = module.facts.module.imports.iter().map(|import| importer.resolve(import)).collect();
                (importer.tsconfig.is_some_and(|config| config.keeps_imports), resolutions)
            };
            let resolved: Vec<_> = self.modules.raw[linked..].par_iter().map(resolve).collect();
            let reached =
                resolved.iter().flat_map(|(_, resolutions)| resolutions).flat_map(|resolution| &resolution.files);
            self.add_modules(self.read_background(parser, reached));

            let (by_path, count) = (&self.by_path, resolved.len());
            let link = |Resolution { files, package, outcome }| Link {
                targets: files.iter().filter_map(|file| by_path.get(file).copied()).collect(),
                package,
                outcome,
            };
            self.modules.raw[linked..].par_iter_mut().zip(resolved).for_each(
                |(module, (keeps_imports, resolutions))| {
                    module.keeps_imports = keeps_imports;
                    module.links = resolutions.into_iter().map(link).collect();
                },
            );
            linked += count;
        }
    }

    /// Reads those of `paths` that are source and not loaded yet, since they may keep the project's own files alive.
    fn read_background<'p>(&self, parser: &Parser, paths: impl Iterator<Item = &'p SlashPath>) -> Vec<Module> {
        let is_excluded = |path: &SlashPath| self.project.is_excluded(path) || self.is_dropped(path);
        let mut new: Vec<&SlashPath> =
            paths.filter(|path| !self.by_path.contains_key(*path) && !is_excluded(path)).collect();
        new.sort_unstable();
        new.dedup();
        let wanted = Wanted { modules: true, ..Wanted::default() };
        let sources: Vec<Source> = new.into_iter().filter_map(|path| Some((path, Language::of(path)?))).collect();
        let shard = sources.first().and_then(|_| parser.background_shard());
        parallel::map_uneven(&sources, |&source| Module::read(&self.project, parser, shard, source, false, wanted))
    }
}

/// Tells which files need their tokens. A link has its target's tokens, under a name that may not be ignored.
fn compared_files(project: &Project, wanted: Wanted) -> impl Fn(&SlashPath) -> bool + use<> {
    let ignored = wanted.tokens.then(|| project.config.duplicates.ignored_files());
    let linked: FxHashSet<SlashPath> = project.listing.links().values().cloned().collect();
    move |path| ignored.as_ref().is_some_and(|ignored| !ignored.matches(path) || linked.contains(path))
}
