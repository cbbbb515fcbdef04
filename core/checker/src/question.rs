//! Which files could refer to a symbol, and which of those the checker cannot vouch for.
//!
//! A reference spells one of the symbol's exported names, unless it imports a default. So the text of a file and its
//! imports tell whether a program has to be loaded for it.

use std::collections::{BTreeMap, BTreeSet};

use fallow_graph::{ExportRef, Liveness, Module, ModuleId};
use fallow_host::parallel::prelude::*;
use fallow_project::{Folder, Outcome, is_test_path};
use fallow_syntax::{ExportSource, ImportKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bridge::{Answer, Found};
use crate::{Checker, ProofGap, ProofGapKind, ReferenceMatch};

const DEFAULT: &str = "default";

pub(crate) struct Sought {
    pub module: ModuleId,
    /// The export, or the owner of the member.
    pub name: String,
    /// With its line.
    pub member: Option<(String, u32)>,
    /// Only what other files reach through this very export counts.
    pub as_export: bool,
    /// A static member and an instance member of one name count as one.
    pub has_both_sides: bool,
}

pub(crate) struct Question {
    pub sought: Sought,
    pub names: BTreeSet<String>,
    /// The files to search.
    pub files: BTreeSet<ModuleId>,
    /// Those of them in which a missed reference is conceivable.
    at_stake: BTreeSet<ModuleId>,
    /// The gaps that show without the checker.
    pub gaps: BTreeSet<ProofGap>,
}

/// A name that the symbol goes by, and the file that offers it.
type Offer<'a> = (ModuleId, &'a str);

/// For each word that is asked about, the files that have it.
struct Mentions<'a>(FxHashMap<&'a str, BTreeSet<ModuleId>>);

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '_' | '$')).filter(|word| !word.is_empty())
}

impl<'a> Mentions<'a> {
    fn new(checker: &Checker, names: impl Iterator<Item = &'a str>) -> Self {
        let (session, wanted) = (checker.session, FxHashSet::from_iter(names.flat_map(words)));
        let words_in = |module: &Module| -> FxHashSet<&'a str> {
            match session.project.read_text(&module.path) {
                _ if module.language.is_stylesheet() => FxHashSet::default(),
                Ok(text) => words(&text).filter_map(|word| wanted.get(word).copied()).collect(),
                Err(_) => wanted.clone(),
            }
        };
        let found: Vec<_> = session.modules.raw.par_iter().map(words_in).collect();
        let mut files = FxHashMap::<_, BTreeSet<_>>::default();
        for (module, words) in session.modules.indices().zip(found) {
            words.into_iter().for_each(|word| _ = files.entry(word).or_default().insert(module));
        }
        Self(files)
    }

    fn of(&self, name: &str) -> impl Iterator<Item = ModuleId> {
        words(name).max_by_key(|word| word.len()).and_then(|word| self.0.get(word)).into_iter().flatten().copied()
    }
}

impl Checker<'_> {
    pub(crate) fn questions(&self, sought: Vec<Sought>) -> Vec<Question> {
        let forwarders = self.forwarders();
        let offers: Vec<Vec<Offer>> = sought.iter().map(|sought| self.offers(sought, &forwarders)).collect();
        let mentions = Mentions::new(self, offers.iter().flatten().map(|(_, name)| *name));
        let mut closures = BTreeMap::new();
        let mut question = |(sought, offers): (&Sought, &Vec<Offer>)| {
            let home = self.origin(sought).map_or(sought.module, |origin| origin.module);
            let closure = closures.entry(home).or_insert_with(|| self.tracer.closure(&[home]));
            let depends = |module| module == home || closure.contains_key(&module);
            let (files, at_stake) = self.files_for(sought, offers, &mentions, &depends);
            let names = offers.iter().map(|(_, name)| (*name).to_owned()).collect();
            let gaps = self.plain_gaps(sought, &files, &at_stake);
            (names, files, at_stake, gaps)
        };
        let parts: Vec<_> = sought.iter().zip(&offers).map(&mut question).collect();
        let join = |(sought, (names, files, at_stake, gaps))| Question { sought, names, files, at_stake, gaps };
        sought.into_iter().zip(parts).map(join).collect()
    }

    /// For each export, those that hand it on by name.
    fn forwarders(&self) -> FxHashMap<ExportRef, Vec<ExportRef>> {
        let mut forwarders = FxHashMap::<_, Vec<_>>::default();
        for (module, file) in self.session.modules.iter_enumerated() {
            for export in file.facts.module.exports.indices().map(|export| ExportRef { module, export }) {
                for source in self.session.forwarding_chain(export) {
                    forwarders.entry(source).or_default().push(export);
                }
            }
        }
        forwarders
    }

    fn origin(&self, sought: &Sought) -> Option<ExportRef> {
        let export =
            *self.session.find_export(sought.module, &sought.name).first().filter(|_| sought.member.is_none())?;
        if sought.as_export { Some(export) } else { self.session.forwarding_chain(export).last() }
    }

    fn offers<'a>(&'a self, sought: &'a Sought, forwarders: &FxHashMap<ExportRef, Vec<ExportRef>>) -> Vec<Offer<'a>> {
        let session = self.session;
        let own = (sought.module, sought.member.as_ref().map_or(&*sought.name, |(name, _)| name));
        if sought.member.is_some() && own.1 == "constructor" {
            return [own.1, "new", "super", &sought.name].map(|word| (sought.module, word)).into();
        }
        let Some(origin) = self.origin(sought) else { return vec![own] };
        // One declaration can be exported under several names.
        let local = session.export(origin).local_name().filter(|_| !sought.as_export);
        let exports = session.modules[origin.module].facts.module.exports.iter_enumerated();
        let twins = exports.filter(|(id, it)| *id == origin.export || (local.is_some() && it.local_name() == local));
        let all = twins.filter_map(|(export, _)| forwarders.get(&ExportRef { export, ..origin })).flatten();
        all.map(|&export| (export.module, session.export(export).name.as_str())).chain([own]).collect()
    }

    /// The files to search, and those of them that are at stake.
    fn files_for(
        &self,
        sought: &Sought,
        offers: &[Offer],
        mentions: &Mentions,
        depends: &dyn Fn(ModuleId) -> bool,
    ) -> (BTreeSet<ModuleId>, BTreeSet<ModuleId>) {
        let modules = &self.session.modules;
        let is_export = sought.member.is_none();
        let (defaults, named): (Vec<Offer>, Vec<Offer>) = offers.iter().partition(|it| is_export && it.1 == DEFAULT);
        let mut files: BTreeSet<ModuleId> = named.iter().flat_map(|(_, name)| mentions.of(name)).collect();
        files.extend(offers.iter().map(|(module, _)| *module));
        let imports_default = |module: &Module| {
            targets(module).any(|target| defaults.iter().any(|(offering, _)| *offering == target))
                || has_missing_import(module)
        };
        if !defaults.is_empty() {
            files.extend(modules.indices().filter(|&id| imports_default(&modules[id])));
        }
        if is_export && !sought.as_export {
            files.extend(modules.indices().filter(|&id| depends(id) && self.has_star_over(&modules[id], &named)));
        }
        let is_at_stake = |&id: &ModuleId| {
            let module = &modules[id];
            // An object can reach code that imports nothing of its class.
            let is_near = !is_export && module.package == modules[sought.module].package;
            depends(id) || (module.folder != Some(Folder::Fixtures) && (is_near || !module.is_understood()))
        };
        // A finding is tested against the whole project, since it may stem from an import that fallow got wrong.
        let is_open = sought.as_export || !is_export;
        files.retain(|id| {
            let module = &modules[*id];
            is_at_stake(id) || (module.folder != Some(Folder::Fixtures) && (is_open || has_missing_import(module)))
        });
        let at_stake = files.iter().copied().filter(is_at_stake).collect();
        (files, at_stake)
    }

    /// A star hands a name on without spelling it.
    fn has_star_over(&self, module: &Module, offers: &[Offer]) -> bool {
        let has_star = module.imports().any(|(import, _)| import.kind == ImportKind::Star)
            || module.facts.module.exports.iter().any(|it| matches!(it.source, ExportSource::Namespace(_)));
        let has_name = |target| offers.iter().any(|(_, name)| !self.session.find_export(target, name).is_empty());
        has_star && targets(module).any(has_name)
    }

    fn plain_gaps(
        &self,
        sought: &Sought,
        files: &BTreeSet<ModuleId>,
        at_stake: &BTreeSet<ModuleId>,
    ) -> BTreeSet<ProofGap> {
        let modules = &self.session.modules;
        let mut gaps = BTreeSet::from_iter(at_stake.iter().filter_map(|&id| unread(&modules[id])));
        if sought.member.is_none() {
            let may_load_it = |&(id, module): &(ModuleId, &Module)| {
                let is_near = module.package == modules[sought.module].package && !is_test_path(&module.path);
                module.facts.module.has_computed_import
                    && self.is_live(id)
                    && (files.contains(&id) || (is_near && module.folder.is_none()))
            };
            let loaders = modules.iter_enumerated().filter(may_load_it);
            gaps.extend(loaders.map(|(_, module)| ProofGapKind::ComputedImport.at(&module.path)));
        }
        gaps
    }

    /// Whether an entry point leads to the file, or may.
    pub(crate) fn is_live(&self, module: ModuleId) -> bool {
        matches!(self.tracer.liveness(module), Liveness::Used | Liveness::Unknown(_))
    }

    /// All that keeps `found` from being the whole truth.
    pub(crate) fn gaps(&self, question: &Question, found: &Found, answer: &Answer) -> BTreeSet<ProofGap> {
        let (modules, mut gaps) = (&self.session.modules, question.gaps.clone());
        let is_at_stake = |path: &str| self.session.module_at(path).is_some_and(|id| question.at_stake.contains(&id));
        gaps.extend(answer.flaws.iter().filter(|flaw| is_at_stake(&flaw.file)).map(|flaw| flaw.gap()));
        let untyped =
            found.references.iter().filter(|it| it.matched == ReferenceMatch::Untyped && is_at_stake(&it.file));
        gaps.extend(untyped.map(|it| ProofGapKind::UntypedReceiver.at(&it.file)));
        let lost = question.files.iter().map(|&id| &modules[id]).filter(|module| {
            question.sought.member.is_none()
                && misses_import_of(module, &question.names)
                && !found.references.iter().any(|it| it.file == *module.path)
        });
        gaps.extend(lost.map(|module| ProofGapKind::UnresolvedImport.at(&module.path)));
        let home = &modules[question.sought.module];
        if found.namespaces.is_empty() {
            gaps.insert(unread(home).unwrap_or_else(|| ProofGapKind::UnknownSymbol.at(&home.path)));
        }
        gaps
    }
}

/// The gap that a file is, if the checker cannot be trusted to read it.
pub(crate) fn unread(module: &Module) -> Option<ProofGap> {
    let kind = if !module.language.is_script() {
        ProofGapKind::UnsupportedLanguage
    } else if !module.is_understood() {
        ProofGapKind::UnreadableFile
    } else {
        return None;
    };
    Some(kind.at(&module.path))
}

fn targets(module: &Module) -> impl Iterator<Item = ModuleId> {
    module.links.iter().flat_map(|link| &link.targets).copied()
}

fn has_missing_import(module: &Module) -> bool {
    module.links.iter().any(|link| link.outcome == Outcome::Missing)
}

fn misses_import_of(module: &Module, names: &BTreeSet<String>) -> bool {
    let missing = module.imports().filter(|(_, link)| link.outcome == Outcome::Missing);
    let mut read = missing.flat_map(|(import, _)| &import.uses).filter_map(|used| used.path.first());
    read.any(|name| name != DEFAULT && names.contains(name.as_str()))
}
