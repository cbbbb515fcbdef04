//! Exports that went, or changed their signature, under users that the change leaves alone.
//!
//! Each name that such a user reads is followed to its declaration in both states. So a declaration that moves behind
//! a barrel is the same contract, and one that a barrel stops forwarding is a broken one.

use std::collections::{BTreeMap, BTreeSet};

use fallow_graph::{ExportRef, Module, ModuleId, Session};
use fallow_host::SlashPath;
use fallow_syntax::{ExportSource, ImportId, Name, Reach};
use rustc_hash::FxHashMap;

use super::{CONTRACT, Key, Signal, by_number, is_product, is_written, listed, outsiders, public_api};
use crate::Comparison;
use crate::signature::{Signatures, only_grew};

/// What happened to the contracts of one file.
#[derive(Default)]
struct Breach<'a> {
    removed: BTreeSet<&'a str>,
    /// Each with its line.
    changed: BTreeMap<&'a str, u32>,
    users: BTreeSet<&'a SlashPath>,
    is_public: bool,
    /// A signature did more than grow by optional parts.
    is_reshaped: bool,
}

enum Fate {
    Kept,
    /// The declaration of the base.
    Removed(ExportRef),
    /// Today's declaration.
    Changed {
        new: ExportRef,
        only_grew: bool,
    },
}

struct Search<'a> {
    comparison: &'a Comparison<'a>,
    unreadable: Vec<&'a SlashPath>,
    before: Shapes<'a>,
    after: Shapes<'a>,
    breaches: BTreeMap<&'a SlashPath, Breach<'a>>,
}

pub(super) fn find<'a>(comparison: &'a Comparison<'a>) -> Vec<Signal> {
    let (before, after) = (Shapes::new(comparison.before), Shapes::new(comparison.after));
    let mut search =
        Search { comparison, unreadable: comparison.unreadable(), before, after, breaches: BTreeMap::new() };
    comparison.bystanders().for_each(|user| search.check_user(user));
    public_api::entries(comparison.before).for_each(|entry| search.check_entry(entry));
    search.breaches.iter().map(|(path, breach)| signal(path, breach)).collect()
}

impl<'a> Search<'a> {
    fn check_user(&mut self, user: &'a Module) {
        let Comparison { before, after, .. } = self.comparison;
        let Some(today) = after.module_at(&user.path).map(|id| &after.modules[id]) else { return };
        for (id, import) in user.facts.module.imports.iter_enumerated().filter(|(_, import)| is_written(import)) {
            let now = today.links.get(id).map_or(&[][..], |link| &link.targets);
            for &target in &user.links[id].targets {
                let new_target = self.counterpart(target).filter(|it| now.is_empty() || now.contains(it));
                let new_target = new_target.or(now.first().copied().filter(|_| now.len() == 1));
                for read in &import.uses {
                    for path in paths_read(before, target, &read.path, read.reach) {
                        let fate = self.fate(target, new_target, &path);
                        // Whoever takes the whole module may or may not miss a name.
                        if !(read.path.is_empty() && matches!(fate, Fate::Removed(_))) {
                            self.note(&fate, target).map(|breach| breach.users.insert(&user.path));
                        }
                    }
                }
                let forwarded = user.facts.module.exports.iter().filter_map(|export| match &export.source {
                    ExportSource::Named(from, name) if *from == id => Some(name),
                    _ => None,
                });
                for name in forwarded {
                    if let fate @ Fate::Removed(_) = self.fate(target, new_target, std::slice::from_ref(name)) {
                        self.note(&fate, target).map(|breach| breach.users.insert(&user.path));
                    }
                }
            }
        }
    }

    /// The users of a published package are outside every change. Names that it loses are a signal of their own.
    fn check_entry(&mut self, entry: ModuleId) {
        for path in paths_read(self.comparison.before, entry, &[], Reach::Whole) {
            if let fate @ Fate::Changed { .. } = self.fate(entry, self.counterpart(entry), &path)
                && let Some(breach) = self.note(&fate, entry)
            {
                breach.is_public = true;
            }
        }
    }

    fn counterpart(&self, old: ModuleId) -> Option<ModuleId> {
        let Comparison { change, before, after, .. } = self.comparison;
        after.module_at(change.new_path(&before.modules[old].path)?)
    }

    fn fate(&mut self, old_target: ModuleId, new_target: Option<ModuleId>, path: &[Name]) -> Fate {
        let Comparison { change, before, after, .. } = self.comparison;
        let Some(old) = declaration(before, old_target, path) else { return Fate::Kept };
        let Some(new) = new_target.and_then(|target| declaration(after, target, path)) else {
            return if self.unreadable.is_empty() { Fate::Removed(old) } else { Fate::Kept };
        };
        if !change.touched_before(&before.modules[old.module].path) && !change.touches(&after.modules[new.module].path)
        {
            return Fate::Kept;
        }
        match (self.before.of(old), self.after.of(new)) {
            (Some(was), Some(is)) if was != is => Fate::Changed { new, only_grew: only_grew(was, is) },
            _ => Fate::Kept,
        }
    }

    /// `target` is the module of the base that the name was read from.
    fn note(&mut self, fate: &Fate, target: ModuleId) -> Option<&mut Breach<'a>> {
        let Comparison { change, before, after, .. } = self.comparison;
        match *fate {
            Fate::Kept => None,
            Fate::Removed(old) => {
                let name = before.export(old).name.as_str();
                // Where the declaration is still there, a barrel has dropped it.
                let survives = self.counterpart(old.module).is_some_and(|it| !after.find_export(it, name).is_empty());
                let home =
                    Some(&before.modules[if survives { target } else { old.module }]).filter(|it| is_product(it))?;
                let breach = self.breaches.entry(change.new_path(&home.path).unwrap_or(&home.path)).or_default();
                breach.removed.insert(name);
                Some(breach)
            }
            Fate::Changed { new, only_grew } => {
                let (home, export) = (Some(&after.modules[new.module]).filter(|it| is_product(it))?, after.export(new));
                let breach = self.breaches.entry(&home.path).or_default();
                let name = export.local_name().filter(|_| export.name == "default").unwrap_or(&export.name);
                breach.is_reshaped |= !only_grew;
                breach.changed.insert(name, home.position(export.offset).line);
                Some(breach)
            }
        }
    }
}

/// The path itself, or each export when the module is taken whole.
fn paths_read(session: &Session, module: ModuleId, path: &[Name], reach: Reach) -> Vec<Vec<Name>> {
    match (path, reach) {
        ([], Reach::Whole) => session.visible_exports(module).map(|it| vec![session.export(it).name.clone()]).collect(),
        _ => vec![path.to_vec()],
    }
}

/// Where reading `path` from `module` ends, through barrels and namespaces; nothing when a file on the way lacks it.
fn declaration(session: &Session, module: ModuleId, path: &[Name]) -> Option<ExportRef> {
    let (name, rest) = path.split_first()?;
    let last = session.forwarding_chain(*session.find_export(module, name).first()?).last()?;
    let source_of = |import: ImportId| session.modules[last.module].links[import].targets.first().copied();
    match session.export(last).source {
        ExportSource::Namespace(import) if !rest.is_empty() => {
            source_of(import).map_or(Some(last), |inner| declaration(session, inner, rest))
        }
        ExportSource::Named(import, _) if source_of(import).is_some() => None,
        _ => Some(last),
    }
}

/// The signatures of one state, read when first asked for.
struct Shapes<'a> {
    session: &'a Session,
    files: FxHashMap<ModuleId, Signatures>,
    exports: FxHashMap<ExportRef, Option<Vec<String>>>,
}

impl<'a> Shapes<'a> {
    fn new(session: &'a Session) -> Self {
        Self { session, files: FxHashMap::default(), exports: FxHashMap::default() }
    }

    /// A type that the file keeps to itself is part of each signature that names it.
    fn of(&mut self, at: ExportRef) -> Option<&[String]> {
        let (session, files) = (self.session, &mut self.files);
        let (module, export) = (&session.modules[at.module], session.export(at));
        let shape = || {
            let signatures = files.entry(at.module).or_insert_with(|| Signatures::of(session, module));
            let facts = &module.facts.module;
            let named = facts.types_in_signatures([export.local_name().unwrap_or(&export.name)].into_iter());
            let is_own = |name: &&str| facts.exports.iter().all(|export| export.local_name() != Some(name));
            let own = BTreeSet::from_iter(named.into_iter().filter(is_own));
            let parts =
                [signatures.of_export(export)?].into_iter().chain(own.iter().filter_map(|it| signatures.named(it)));
            Some(parts.flat_map(|signature| signature.shape.clone()).collect())
        };
        self.exports.entry(at).or_insert_with(shape).as_deref()
    }
}

fn signal(path: &SlashPath, breach: &Breach) -> Signal {
    let Breach { removed, changed, users, is_public, is_reshaped } = breach;
    let is_additive = removed.is_empty() && !is_reshaped;
    let verb = if *is_reshaped { "changes" } else { "extends" };
    let deeds = [
        (!removed.is_empty()).then(|| format!("no longer exports {}", listed(removed))),
        (!changed.is_empty()).then(|| format!("{verb} the signature of {}", listed(changed.keys()))),
    ];
    let deeds = Vec::from_iter(deeds.into_iter().flatten()).join(", and ");
    let count = removed.len() + changed.len();
    let (contracts, it) = (by_number(count, "contract", "contracts"), by_number(count, "it", "them"));
    let reach = if *is_public { ", and the public API with that" } else { "" };
    Signal {
        category: CONTRACT,
        key: Key::AroundAnchor("contract:", String::new()),
        anchor: path.clone(),
        line: changed.values().copied().min().unwrap_or(1),
        question: match is_additive {
            true => format!("`{path}` {deeds}. Is the addition meant to stay?"),
            false => format!("`{path}` {deeds}. Does the code that uses {it} still work?"),
        },
        tradeoff: format!("Changes {count} {contracts}{reach}; {} {it}.", outsiders(users.len(), "use")),
        blast: users.len() + usize::from(*is_public),
        weight: match (is_additive, removed.is_empty() && !is_public) {
            (true, _) => 1,
            (false, true) => 2,
            (false, false) => 4,
        },
        consumers: users.len(),
    }
}
