//! Which files and exports are used, unused or unknown.
//!
//! Use spreads in three waves: from what surely runs, then from what may, then from what is left. Whatever a wave
//! reaches first keeps that wave's verdict, so each later wave only pays for what is new.

use fallow_project::Role;
use fallow_syntax::{ExportId, ExportSource, ImportKind, Name, Reach, UsePath};
use oxc_index::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{AutoImported, ExportRef, ModuleId, Root, RootCause, Session};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Liveness {
    Used,
    /// Something we cannot follow may use it; [`Usage::doubt`] says what.
    Unknown(u32),
    /// Only unused files and unused re-exports name it.
    UsedByDeadCode,
    Unused,
}

pub struct Usage {
    pub modules: IndexVec<ModuleId, Liveness>,
    exports: IndexVec<ModuleId, IndexVec<ExportId, Liveness>>,
    reasons: Vec<String>,
}

enum Work {
    Load(ModuleId),
    Read(ModuleId, UsePath, Reach),
}

struct Spread<'s> {
    session: &'s Session,
    usage: Usage,
    verdict: Liveness,
    pending: Vec<Work>,
    /// Reads that lead on to further reads, and so could go round in circles.
    followed: FxHashSet<(ExportRef, UsePath, Reach)>,
    read_whole: FxHashSet<ModuleId>,
}

impl Usage {
    /// With `check_entries`, being an entry point does not count as a use of a file's exports.
    pub fn compute(session: &Session, check_entries: bool) -> Self {
        let mut spread = Spread::new(session);
        spread.start_from_entries(check_entries);
        let mut unnamed = session.auto_imported();
        spread.run_with_auto_imports(Liveness::Used, &mut unnamed);

        let mut reasons = FxHashMap::default();
        for doubt in session.doubts(|module| spread.usage.modules[module] == Liveness::Used) {
            let index = *reasons.entry(doubt.reason).or_insert_with_key(|reason| {
                spread.usage.reasons.push(reason.clone());
                spread.usage.reasons.len() as u32 - 1
            });
            doubt.modules.into_iter().for_each(|module| spread.use_whole(module));
            spread.run_with_auto_imports(Liveness::Unknown(index), &mut unnamed);
        }

        let modules = spread.usage.modules.clone();
        spread.pending.extend(session.modules.indices().map(Work::Load));
        spread.read_re_exports();
        spread.run_with_auto_imports(Liveness::UsedByDeadCode, &mut unnamed);
        Self { modules, ..spread.usage }
    }

    /// What a user of the project's packages can reach: the entries that manifests of published packages declare.
    pub fn of_public_api(session: &Session) -> Self {
        let mut spread = Spread::new(session);
        spread.pending.extend(session.public_entries().map(|module| Work::Read(module, UsePath::new(), Reach::Whole)));
        spread.run(Liveness::Used);
        spread.usage
    }

    /// What the entry points that ship lead to.
    pub fn of_runtime(session: &Session) -> Self {
        let mut spread = Spread::new(session);
        session
            .entries()
            .filter(|(_, entry)| entry.role == Role::Runtime)
            .for_each(|(module, _)| spread.use_whole(module));
        spread.run_with_auto_imports(Liveness::Used, &mut session.auto_imported());
        spread.usage
    }

    pub fn export(&self, export: ExportRef) -> Liveness {
        self.exports[export.module][export.export]
    }

    /// Why something is [`Liveness::Unknown`].
    pub fn doubt(&self, liveness: Liveness) -> Option<&str> {
        match liveness {
            Liveness::Unknown(index) => Some(&self.reasons[index as usize]),
            _ => None,
        }
    }
}

impl<'s> Spread<'s> {
    fn new(session: &'s Session) -> Self {
        let usage = Usage {
            modules: session.modules.iter().map(|_| Liveness::Unused).collect(),
            exports: session
                .modules
                .iter()
                .map(|module| module.facts.module.exports.iter().map(|_| Liveness::Unused).collect())
                .collect(),
            reasons: Vec::new(),
        };
        Self {
            session,
            usage,
            verdict: Liveness::Used,
            pending: Vec::new(),
            followed: FxHashSet::default(),
            read_whole: FxHashSet::default(),
        }
    }

    fn start_from_entries(&mut self, check_entries: bool) {
        for Root { module, cause, read } in self.session.roots(check_entries) {
            self.pending.extend((!matches!(cause, RootCause::Convention)).then_some(Work::Load(module)));
            self.pending.extend(read.map(|path| Work::Read(module, path, Reach::Whole)));
        }
    }

    /// A framework imports these when code names them, and what it imports may name more.
    fn run_with_auto_imports(&mut self, verdict: Liveness, waiting: &mut Vec<AutoImported>) {
        loop {
            self.run(verdict);
            let is_named = |candidate: &AutoImported| {
                candidate.users.iter().any(|user| self.usage.modules[*user] != Liveness::Unused)
            };
            let named: Vec<_> = waiting.extract_if(.., |candidate| is_named(candidate)).collect();
            if named.is_empty() {
                return;
            }
            for candidate in named {
                self.pending.extend([
                    Work::Load(candidate.module),
                    Work::Read(candidate.module, candidate.export, Reach::Whole),
                ]);
            }
        }
    }

    /// A re-export that nobody imports still stops compiling once its source is gone.
    fn read_re_exports(&mut self) {
        for module in &self.session.modules {
            for export in &module.facts.module.exports {
                if let ExportSource::Named(import, name) = &export.source {
                    let read = |target: &ModuleId| Work::Read(*target, UsePath::from([name.clone()]), Reach::Name);
                    self.pending.extend(module.links[*import].targets.iter().map(read));
                }
            }
        }
    }

    fn use_whole(&mut self, module: ModuleId) {
        self.pending.extend([Work::Load(module), Work::Read(module, UsePath::new(), Reach::Whole)]);
    }

    fn run(&mut self, verdict: Liveness) {
        self.verdict = verdict;
        while let Some(work) = self.pending.pop() {
            match work {
                Work::Load(module) => self.load(module),
                Work::Read(module, path, reach) => self.read(module, &path, reach),
            }
        }
    }

    fn load(&mut self, id: ModuleId) {
        if self.usage.modules[id] != Liveness::Unused {
            return;
        }
        self.usage.modules[id] = self.verdict;
        let module = &self.session.modules[id];
        let follows_guesses = self.verdict != Liveness::Used;
        for (import, link) in module.imports().filter(|(import, _)| import.kind != ImportKind::Guess || follows_guesses)
        {
            // A file that names its own path does not thereby use its exports.
            for &target in link.targets.iter().filter(|&&target| {
                target != id
                    || !matches!(
                        import.kind,
                        ImportKind::PathString { .. } | ImportKind::Glob { .. } | ImportKind::Context { .. }
                    )
            }) {
                if self.usage.modules[target] == Liveness::Unused {
                    self.pending.push(Work::Load(target));
                }
                import.uses.iter().for_each(|used| self.read(target, &used.path, used.reach));
            }
        }
        for (export, _) in module.facts.module.exports.iter_enumerated().filter(|(_, export)| export.pinned) {
            self.mark(ExportRef { module: id, export }, &[], Reach::Whole);
        }
    }

    fn read(&mut self, module: ModuleId, path: &[Name], reach: Reach) {
        let session = self.session;
        let Some((name, rest)) = path.split_first() else {
            if reach == Reach::Whole && self.read_whole.insert(module) {
                session.visible_exports(module).for_each(|export| self.mark(export, &[], Reach::Whole));
            }
            return;
        };
        let found = session.find_export(module, name);
        found.iter().for_each(|&export| self.mark(export, rest, reach));
        // To an `import`, the default export of a CommonJS module is its whole exports object.
        if name == "default" && session.modules[module].facts.module.is_commonjs {
            self.pending.push(Work::Read(module, rest.into(), reach));
        }
    }

    fn mark(&mut self, export: ExportRef, rest: &[Name], reach: Reach) {
        let liveness = &mut self.usage.exports[export.module][export.export];
        if *liveness == Liveness::Unused {
            *liveness = self.verdict;
        }
        let module = &self.session.modules[export.module];
        let (import, name) = match &module.facts.module.exports[export.export].source {
            ExportSource::Local(_) => return,
            ExportSource::Named(import, name) => (import, Some(name)),
            ExportSource::Namespace(import) => (import, None),
        };
        if self.followed.insert((export, rest.into(), reach)) {
            let path: UsePath = name.into_iter().chain(rest).cloned().collect();
            self.pending
                .extend(module.links[*import].targets.iter().map(|&target| Work::Read(target, path.clone(), reach)));
        }
    }
}
