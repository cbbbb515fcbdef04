//! Looks names up in scopes and modules.

use fallow_graph::linked::DefinitionRef;
use fallow_syntax::DefinitionKind;
use rustc_hash::FxHashSet;

use super::eval::Evaluator;
use super::ty::{Found, Kind, Module};
use crate::captures::Mark;
use crate::facts::{Binding, FILE_SCOPE, Origin, ScopeKind, Space, Term};
use crate::language::is_among;

/// A variable may hold any of its last few values.
pub const MOST_VALUES: usize = 8;
/// An offset after all of a file's code has run.
const LATER: u32 = u32::MAX;

impl Evaluator<'_> {
    pub fn name(&mut self, file: usize, offset: u32, name: &str, space: Space) -> Found {
        let mut found = self.in_scopes(file, offset, name, space);
        if let Some(assumed) = self.world.guest(file).and_then(|it| it.assumed.get(name))
            && found.ty.is_vague()
            && matches!(assumed.ty.kind, Kind::Instance(_))
        {
            found.ty = assumed.ty.clone();
        }
        found
    }

    fn in_scopes(&mut self, file: usize, offset: u32, name: &str, space: Space) -> Found {
        let (world, facts) = (self.world, self.world.facts(file));
        let (rules, words) = (&world.language.rules, &world.language.words);
        if rules.has_namespaces && name == words.own_type {
            return self.own_type(file, offset).into();
        }
        let mut at = offset;
        for (steps, id) in facts.nest.around(offset).enumerate() {
            let scope = &facts.scopes[id];
            if scope.kind == ScopeKind::Module {
                let found = self.in_own_module(file, id, at, name, space);
                // Macros alone are seen from the modules inside theirs.
                if !found.is_missing() {
                    return found;
                } else if space == Space::Macro {
                    continue;
                }
                break;
            }
            let is_hidden = rules.is_dynamic && scope.kind == ScopeKind::Type && at == LATER && steps > 0;
            let found = if is_hidden { Kind::Missing.into() } else { self.in_scope(file, id, at, name, space) };
            let found = if found.is_missing() { self.in_globs(file, id, name, space) } else { found };
            if !found.is_missing() {
                return found;
            }
            if rules.is_dynamic && scope.kind == ScopeKind::Function && offset >= scope.body_start {
                at = LATER;
            }
        }
        self.unbound(file, offset, name, space)
    }

    fn in_own_module(&mut self, file: usize, scope: usize, at: u32, name: &str, space: Space) -> Found {
        let module = self.world.module_at(file, scope);
        if let Some(relative) = self.relative(&module, name).filter(|_| space == Space::Type) {
            return relative;
        }
        let found = self.in_scope(file, scope, at, name, space);
        match found.is_missing() {
            // What a guest binds further down must not hide what it was given.
            true if self.world.guest(file).is_some() => self.in_globs(file, scope, name, space),
            true => self.in_module(&module, name, space, Some(file)),
            false => found,
        }
    }

    /// The module that a keyword in a path means.
    fn relative(&self, module: &Module, name: &str) -> Option<Found> {
        let (world, words) = (self.world, &self.world.language.words);
        let meant = match name {
            _ if is_among(name, words.own_module) => Some(module.clone()),
            _ if is_among(name, words.parent_module) => world.lineage_of(module).nth(1),
            _ if is_among(name, words.root_module) => world.lineage_of(module).last(),
            _ => return None,
        };
        Some(meant.map_or(Kind::Unknown, Kind::Module).into())
    }

    /// A name that no scope has.
    fn unbound(&mut self, file: usize, offset: u32, name: &str, space: Space) -> Found {
        let world = self.world;
        if let Some(guest) = world.guest(file) {
            let others = guest.earlier.get(name).into_iter().chain(&guest.around);
            let mut given = others.map(|&it| self.in_module(&world.module_at(it, FILE_SCOPE), name, space, None));
            if let Some(found) = given.find(|it| !it.is_missing()).or_else(|| guest.assumed.get(name).cloned()) {
                return found;
            }
        }
        for &package in &world.facts(file).packages {
            let ty = self.ty(file, package);
            let Kind::Module(module) = &ty.kind else { continue };
            if world.scopes_of(module).iter().any(|&(file, _)| world.facts(file).package == name) {
                return ty.into();
            }
        }
        let found = match space {
            Space::Macro => self.macro_of(&world.module_at(file, FILE_SCOPE), name),
            Space::Type => {
                world.layout.ambient(world.path(file), name).map(|it| Kind::Module(Module::Files(it)).into())
            }
            Space::Value | Space::Field => None,
        };
        found.unwrap_or_else(|| match self.is_imported_from_project(file, offset, name) {
            true => Found::default(),
            false => Kind::Foreign("".into(), name.into()).into(),
        })
    }

    /// Such a name is the project's even where its definition cannot be seen, as when a macro makes it.
    fn is_imported_from_project(&mut self, file: usize, offset: u32, name: &str) -> bool {
        let facts = self.world.facts(file);
        let bindings = facts.nest.around(offset).filter_map(|scope| facts.scopes[scope].names.get(name)).flatten();
        bindings.take(MOST_VALUES).filter(|it| it.origin == Origin::Import).any(|it| match facts.terms[it.value] {
            Term::Member { object, .. } => matches!(self.ty(file, object).kind, Kind::Module(_) | Kind::Unknown),
            _ => false,
        })
    }

    /// A macro from anywhere below the same root.
    fn macro_of(&self, module: &Module, name: &str) -> Option<Found> {
        let root = |module: &Module| self.world.lineage_of(module).last();
        let all = self.world.macros.get(name)?.iter().copied();
        let near = all.filter(|it| root(&self.world.module_at(it.file, FILE_SCOPE)) == root(module));
        Some(Found { definitions: near.collect(), ..Found::default() }).filter(|it| !it.definitions.is_empty())
    }

    /// The bindings that may hold at an offset.
    fn in_scope(&mut self, file: usize, scope: usize, at: u32, name: &str, space: Space) -> Found {
        let Some(all) = self.world.facts(file).scopes[scope].names.get(name) else { return Kind::Missing.into() };
        let earlier = all[..all.partition_point(|it| it.from <= at)].iter().rev();
        let mut visible = earlier.filter(|it| at <= it.to).take(MOST_VALUES);
        let mut found = Vec::new();
        for binding in visible.by_ref() {
            let one = self.bound(file, binding, space);
            let is_last = !one.is_missing() && binding.from > 0 && at <= binding.certain_to;
            found.push(one);
            if is_last {
                break;
            }
        }
        let mut found = Found::union(found);
        let is_stated = |it: &&Binding| it.origin == Origin::Stated && self.world.language.rules.is_dynamic;
        if let Some(stated) = visible.find(is_stated).filter(|_| found.ty.is_vague()) {
            found.ty = self.ty(file, stated.value);
        }
        found
    }

    pub fn bound(&mut self, file: usize, binding: &Binding, space: Space) -> Found {
        let space = if space == Space::Field { Space::Value } else { space };
        if binding.origin == Origin::Import {
            return self.find(file, binding.value, Some(space));
        }
        let definition = binding.definition.map(|definition| DefinitionRef { file, definition });
        let fits = match definition.map(|it| (self.world.definition(it).kind, self.world.details(it).is_variant)) {
            Some((DefinitionKind::Macro, _)) => space == Space::Macro,
            Some((DefinitionKind::Module | DefinitionKind::Trait | DefinitionKind::Enum, _)) => space == Space::Type,
            Some((DefinitionKind::Struct | DefinitionKind::Type, _) | (_, true)) => space != Space::Macro,
            _ if binding.origin == Origin::Generic => space == Space::Type,
            _ => space == Space::Value,
        };
        if !fits && self.world.language.rules.has_namespaces {
            return Kind::Missing.into();
        }
        let ty = Some(self.ty(file, binding.value)).filter(|it| it.kind != Kind::Missing).unwrap_or_default();
        Found { definitions: definition.into_iter().collect(), ty, doubt: None }
    }

    pub fn member_of_module(&mut self, module: &Module, name: &str, space: Space) -> Found {
        if let Some(relative) = self.relative(module, name) {
            return relative;
        }
        let found = self.in_module(module, name, space, None);
        let other = || match module {
            _ if space == Space::Macro => self.macro_of(module, name),
            Module::Files(path) => Some(Kind::Module(Module::Files(self.world.layout.submodule(path, name)?)).into()),
            Module::Inline(..) => None,
        };
        found.is_missing().then(other).flatten().unwrap_or(found)
    }

    /// `viewer` is a file of the module itself, which does not see what the others import.
    fn in_module(&mut self, module: &Module, name: &str, space: Space, viewer: Option<usize>) -> Found {
        let world = self.world;
        let holders = world.holders(module, name).into_iter();
        let is_shared = |&(file, scope): &(usize, usize)| {
            viewer.is_none_or(|it| it == file)
                || world.facts(file).scopes[scope].names[name].iter().all(|it| it.origin != Origin::Import)
        };
        let mut own = Vec::new();
        for (file, scope) in holders.filter(is_shared) {
            own.push(self.in_scope(file, scope, LATER, name, space));
        }
        let mut found = Found::union(own);
        for (file, scope) in world.scopes_of(module) {
            if found.is_missing() && viewer.is_none_or(|it| it == file) {
                found = self.in_globs(file, scope, name, space);
            }
        }
        found
    }

    /// Follows imports of everything, the last first, and those that they lead to.
    fn in_globs(&mut self, file: usize, scope: usize, name: &str, space: Space) -> Found {
        let world = self.world;
        let globs = |file: usize, scope: usize| world.facts(file).scopes[scope].globs.iter();
        let mut pending: Vec<_> = globs(file, scope).map(|&(glob, _)| (file, glob)).collect();
        let mut seen = FxHashSet::default();
        while let Some((importer, glob)) = pending.pop() {
            let ty = self.ty(importer, glob);
            let found = match &ty.kind {
                Kind::Module(module) if seen.insert(module.clone()) => {
                    let sees_all = world.lineage_of(&world.module_at(file, scope)).any(|it| it == *module);
                    for (file, scope) in world.scopes_of(module) {
                        pending.extend(globs(file, scope).filter(|it| it.1 || sees_all).map(|it| (file, it.0)));
                    }
                    let is_seen = |&(file, scope): &(usize, usize)| {
                        sees_all || world.facts(file).scopes[scope].names[name].iter().any(|it| it.is_exported)
                    };
                    let holders = world.holders(module, name).into_iter().filter(is_seen);
                    Found::union(holders.map(|(file, scope)| self.in_scope(file, scope, LATER, name, space)))
                }
                Kind::Type(of) if world.is_variant_of(*of, name) => self.member(&ty, name, space),
                _ => continue,
            };
            if !found.is_missing() {
                return found;
            }
        }
        Kind::Missing.into()
    }

    /// The function that gives an injected parameter its value.
    pub fn provider(&mut self, file: usize, offset: u32, name: &str) -> Found {
        let (world, facts) = (self.world, self.world.facts(file));
        let is_provider = |it: &DefinitionRef| {
            let is_asking = it.file == file && world.definition(*it).span.contains(&offset);
            world.details(*it).marks.contains(&Mark::Provider) && !is_asking
        };
        let modules = world.layout.providers(world.path(file)).into_iter().map(Module::Files);
        let shared = modules.flat_map(|module| world.scopes_of(&module));
        for (file, scope) in facts.nest.around(offset).skip(1).map(|scope| (file, scope)).chain(shared) {
            let found = self.in_scope(file, scope, LATER, name, Space::Value);
            if found.definitions.iter().any(is_provider) {
                return found;
            }
        }
        Found::default()
    }
}
