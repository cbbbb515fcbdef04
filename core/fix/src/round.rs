//! One round: turns the tasks into changes to the draft, or into reasons to leave them.

use std::collections::{BTreeMap, BTreeSet};

use fallow_graph::{ExportRef, ModuleId, Session};
use fallow_host::SlashPath;
use fallow_project::Tsconfig;
use fallow_syntax::{ExportSource, Language};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bystanders::Bystanders;
use crate::draft::{Draft, OpenFile};
use crate::script::{self, Removal, Survey};
use crate::tasks::Task;
use crate::{Fix, FixTarget, HeldBack, Hold, Refusal, catalog, manifest};

pub(crate) struct Round<'r> {
    session: &'r Session,
    bystanders: &'r Bystanders,
    frozen: &'r BTreeSet<SlashPath>,
    draft: &'r mut Draft,
}

impl<'r> Round<'r> {
    pub fn new(
        session: &'r Session,
        bystanders: &'r Bystanders,
        frozen: &'r BTreeSet<SlashPath>,
        draft: &'r mut Draft,
    ) -> Self {
        Self { session, bystanders, frozen, draft }
    }

    pub fn run(mut self, mut tasks: Vec<Task>) -> (Vec<Fix>, Vec<HeldBack>) {
        self.screen(&mut tasks);
        let deleted = self.delete_files(&mut tasks);
        tasks.retain(|task| matches!(task.target, FixTarget::DeleteFile { .. }) || !deleted.contains(&task.path));
        self.edit_scripts(&mut tasks);
        // From the bottom of each file up, so that the lines of those still to do stay where they are.
        let mut in_data: Vec<_> = tasks.iter_mut().filter(|task| task.refusal.is_none()).collect();
        in_data.sort_by_key(|task| {
            let is_in_catalog =
                matches!(task.target, FixTarget::RemoveCatalogEntry { .. } | FixTarget::RemoveEmptyCatalogGroup { .. });
            std::cmp::Reverse(is_in_catalog.then_some(task.line))
        });
        for task in in_data {
            task.refusal = self.edit_data(task).err();
        }
        let (mut done, mut held_back) = (Vec::new(), Vec::new());
        for Task { target, finding_id, refusal, .. } in tasks {
            match refusal {
                Some((skip_reason, reason)) => held_back.push(HeldBack { target, finding_id, skip_reason, reason }),
                None => done.push(Fix { target, applied: None }),
            }
        }
        held_back.sort_by(|a, b| (a.target.path(), a.target.line()).cmp(&(b.target.path(), b.target.line())));
        (done, held_back)
    }

    fn open(&self, path: &SlashPath) -> Result<OpenFile, Refusal> {
        if self.frozen.contains(path) {
            return Err((Hold::ContentChanged, format!("{path} or its findings changed since the fix was planned")));
        }
        self.draft.open(path)
    }

    /// Holds back what an ignored file needs, and names who keeps an export that the analysis calls not fixable.
    fn screen(&self, tasks: &mut [Task]) {
        let mut keepers = None;
        for task in tasks {
            match (&task.refusal, &task.target) {
                (None, target) => {
                    let user = self.bystanders.user_of(target);
                    task.refusal =
                        user.map(|user| (Hold::KeptImport, format!("{user} is not analyzed, but imports it")));
                }
                (Some((Hold::KeptImport, _)), FixTarget::RemoveExport { name, .. }) => {
                    let keepers = keepers.get_or_insert_with(|| self.keepers());
                    let exports =
                        self.session.module_at(&task.path).map(|module| self.session.find_export(module, name));
                    task.refusal = exports
                        .into_iter()
                        .flatten()
                        .find_map(|export| keepers.get(export))
                        .map(|&(hold, user)| {
                            let verb = if hold == Hold::KeptReExport {
                                "still re-exports it"
                            } else {
                                "is unused, but still imports it"
                            };
                            (hold, format!("{} {verb}", self.session.modules[user].path))
                        })
                        .or(task.refusal.take());
                }
                _ => {}
            }
        }
    }

    /// For each export that a file names, that file.
    fn keepers(&self) -> FxHashMap<ExportRef, (Hold, ModuleId)> {
        let mut keepers = FxHashMap::default();
        for (id, module) in self.session.modules.iter_enumerated() {
            let imported = module.imports().flat_map(|(import, link)| {
                import.uses.iter().filter_map(move |used| Some((Hold::KeptImport, link, used.path.first()?)))
            });
            let forwarded = module.facts.module.exports.iter().filter_map(|export| match &export.source {
                ExportSource::Named(import, name) => Some((Hold::KeptReExport, &module.links[*import], name)),
                _ => None,
            });
            for (hold, link, name) in imported.chain(forwarded) {
                for export in link.targets.iter().flat_map(|target| self.session.find_export(*target, name)) {
                    keepers.entry(*export).or_insert((hold, id));
                }
            }
        }
        for automatic in self.session.auto_imported() {
            let exports = automatic.export.iter().flat_map(|name| self.session.find_export(automatic.module, name));
            for (export, user) in exports.zip(&automatic.users) {
                keepers.entry(*export).or_insert((Hold::KeptImport, *user));
            }
        }
        keepers
    }

    /// A file goes only together with every file that imports it.
    fn delete_files(&mut self, tasks: &mut [Task]) -> FxHashSet<SlashPath> {
        let (session, mut going) = (self.session, BTreeMap::new());
        for task in tasks
            .iter_mut()
            .filter(|task| task.refusal.is_none() && matches!(task.target, FixTarget::DeleteFile { .. }))
        {
            match self.open(&task.path).and_then(|file| self.check_unneeded(&task.path, file.text()).map(|()| file)) {
                Ok(file) => _ = going.insert(task.path.clone(), (task, file)),
                Err(refusal) => task.refusal = Some(refusal),
            }
        }
        let mut automatic: FxHashMap<ModuleId, Vec<ModuleId>> = FxHashMap::default();
        for imported in session.auto_imported() {
            imported.users.iter().for_each(|user| automatic.entry(*user).or_default().push(imported.module));
        }
        let mut staying: Vec<_> =
            session.modules.indices().filter(|id| !going.contains_key(&session.modules[*id].path)).collect();
        while let Some(id) = staying.pop() {
            let user = &session.modules[id];
            for &imported in
                user.links.iter().flat_map(|link| &link.targets).chain(automatic.get(&id).into_iter().flatten())
            {
                if let Some((task, _)) = going.remove(&session.modules[imported].path) {
                    task.refusal = Some((Hold::KeptImport, format!("{} stays, and imports it", user.path)));
                    staying.push(imported);
                }
            }
        }
        let delete = |(path, (_, file))| {
            self.draft.save(file, None);
            path
        };
        going.into_iter().map(delete).collect()
    }

    /// The compiler can need a file that nothing imports: its config lists it, or it is a script that declares globals.
    fn check_unneeded(&self, path: &SlashPath, text: &str) -> Result<(), Refusal> {
        let session = self.session;
        let lists_it = |config: &&Tsconfig| {
            let written = format!("{}\"", path.relative_to(&config.path.dir()));
            config.includes(path) && session.project.read_text(&config.path).is_ok_and(|text| text.contains(&written))
        };
        if let Some(config) = session.setup.tsconfigs.iter().find(lists_it) {
            return Err((Hold::KeptImport, format!("{} lists it", config.path)));
        }
        let globals = Language::of(path).filter(|it| it.is_typescript()).map(|it| script::global_names(text, it));
        let reader = globals.iter().flatten().find_map(|name| {
            let module =
                session.modules.iter().find(|module| module.facts.module.globals.binary_search(name).is_ok())?;
            Some(format!("{} reads `{name}`, which it declares as a global", module.path))
        });
        reader.map_or(Ok(()), |reason| Err((Hold::KeptImport, reason)))
    }

    fn edit_scripts(&mut self, tasks: &mut [Task]) {
        let mut by_module: BTreeMap<ModuleId, Vec<&mut Task>> = BTreeMap::new();
        for task in tasks.iter_mut().filter(|task| task.refusal.is_none() && removal(&task.target).is_some()) {
            let module = self.session.module_at(&task.path).expect("exports and members are found in modules");
            by_module.entry(module).or_default().push(task);
        }
        let survey = Survey::new(self.session, by_module.keys().copied().collect());
        for (module, tasks) in by_module {
            let removals: Vec<_> = tasks.iter().filter_map(|task| removal(&task.target)).collect();
            let refusals = match self.open(&tasks[0].path) {
                Ok(file) => {
                    let (text, refusals) = script::prune(&survey, module, file.text(), &removals);
                    if refusals.contains(&None) {
                        self.draft.save(file, Some(text));
                    }
                    refusals
                }
                Err(refusal) => vec![Some(refusal); tasks.len()],
            };
            tasks.into_iter().zip(refusals).for_each(|(task, refusal)| task.refusal = refusal);
        }
    }

    fn edit_data(&mut self, task: &Task) -> Result<(), Refusal> {
        let project = &self.session.project;
        let mut edited = Vec::new();
        match &task.target {
            FixTarget::RemoveDependency { package, location, .. }
            | FixTarget::MoveDependency { package, location, .. } => {
                let file = self.open(&task.path)?;
                manifest::check_unreferenced(project, &task.path, package)?;
                let (text, range) = manifest::remove(file.text(), &[location, package])?;
                let users = if let FixTarget::MoveDependency { to, .. } = &task.target { &to[..] } else { &[] };
                for path in users.iter().map(|path| SlashPath::new(path)) {
                    let user = self.open(&path)?;
                    let text =
                        manifest::add(user.text(), location, package, &manifest::rebased(&range, &task.path, &path))?;
                    edited.push((user, text));
                }
                edited.push((file, text));
            }
            FixTarget::RemoveCatalogEntry { catalog_name, .. }
            | FixTarget::RemoveEmptyCatalogGroup { catalog_name, .. } => {
                let file = self.open(&task.path)?;
                let entry = if let FixTarget::RemoveCatalogEntry { entry_name, .. } = &task.target {
                    Some(entry_name.as_str())
                } else {
                    None
                };
                let text = if task.path.extension() == "json" {
                    catalog::remove_from_manifest(file.text(), catalog_name, entry)
                } else {
                    catalog::remove(file.text(), task.line, project.config.fix.catalog.delete_preceding_comments)
                }?;
                edited.push((file, text));
            }
            _ => {}
        }
        edited.into_iter().for_each(|(file, text)| self.draft.save(file, Some(text)));
        Ok(())
    }
}

fn removal(target: &FixTarget) -> Option<Removal<'_>> {
    match target {
        FixTarget::RemoveExport { name, .. } => Some(Removal::Export(name)),
        FixTarget::RemoveEnumMember { parent, name, .. } => Some(Removal::Member { parent, name }),
        _ => None,
    }
}
