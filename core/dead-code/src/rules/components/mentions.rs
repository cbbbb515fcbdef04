//! Gathers, for some declarations, all that the project does with them.

use fallow_graph::{ExportRef, Module, ModuleId, Session};
use fallow_project::{Origin, Outcome, is_test_path};
use fallow_syntax::component::{DEFAULT, Element, Referent, Role};
use fallow_syntax::{ExportSource, Language, Name, Reach};
use rustc_hash::{FxHashMap, FxHashSet};

use super::display_name;
use crate::Context;

/// A module and one of its top-level names.
pub(super) type Declaration<'s> = (ModuleId, &'s str);

/// A use, and the file that it is in. Tools and frameworks use things from outside any file.
pub(super) type Mention<'s> = (Option<ModuleId>, &'s Role);

const ESCAPED: &Role = &Role::Escaped;

pub(super) struct Mentions<'s> {
    session: &'s Session,
    found: FxHashMap<Declaration<'s>, Vec<Mention<'s>>>,
    /// Modules all of whose exports have escaped, each with whether a file did that, and which if it is a test.
    opened: FxHashSet<(ModuleId, bool, Option<ModuleId>)>,
}

/// What an export that is not a re-export stands for.
pub(super) fn declaration(session: &Session, export: ExportRef) -> Declaration<'_> {
    let facts = session.export(export);
    let is_the_file = facts.name == DEFAULT && !session.modules[export.module].language.is_script();
    (export.module, facts.local_name().filter(|_| !is_the_file).unwrap_or(&facts.name))
}

fn comparable(name: &str) -> String {
    name.replace('-', "").to_lowercase()
}

impl<'s> Mentions<'s> {
    pub fn of(context: &Context<'s>, declarations: impl Iterator<Item = Declaration<'s>>) -> Self {
        let session = context.session;
        let found = declarations.map(|declaration| (declaration, Vec::new())).collect();
        let mut mentions = Self { session, found, opened: FxHashSet::default() };
        if !mentions.found.is_empty() {
            let automatic = mentions.automatic_names();
            for (id, module) in session.modules.iter_enumerated() {
                mentions.read_imports(id, module);
                mentions.read_unbound_names(id, module, &automatic);
            }
            mentions.read_entries();
        }
        mentions
    }

    pub fn all(&self, declaration: Declaration<'s>) -> &[Mention<'s>] {
        self.found.get(&declaration).map_or(&[], Vec::as_slice)
    }

    pub fn roles(&self, declaration: Declaration<'s>) -> impl Iterator<Item = &'s Role> {
        self.all(declaration).iter().map(|(_, role)| *role)
    }

    pub fn has_users(&self, declaration: Declaration<'s>) -> bool {
        self.all(declaration).iter().any(|(user, _)| user.is_some())
    }

    /// Every place that renders a component, if there is one and we see all that each of them passes.
    pub fn elements(&self, declaration: Declaration<'s>) -> Option<Vec<(ModuleId, &'s Element)>> {
        let uses = self.all(declaration).iter().filter(|(_, role)| **role != Role::Listed);
        let elements = uses.map(|(user, role)| match role {
            Role::Rendered(element) if !element.is_open => Some(((*user)?, &**element)),
            _ => None,
        });
        elements.collect::<Option<Vec<_>>>().filter(|elements| !elements.is_empty())
    }

    fn add(&mut self, declaration: Declaration<'s>, user: Option<ModuleId>, roles: &'s [Role]) {
        if let Some(found) = self.found.get_mut(&declaration) {
            found.extend(roles.iter().map(|role| (user, role)));
        }
    }

    fn read_imports(&mut self, id: ModuleId, module: &'s Module) {
        let session = self.session;
        let mut explained = FxHashSet::default();
        for mention in &module.facts.components.mentions {
            match &mention.referent {
                Referent::Local(name) => self.add((id, name), Some(id), &mention.roles),
                Referent::Import(import, name) => {
                    let exports = module.links[*import].targets.iter().flat_map(|to| session.find_export(*to, name));
                    for origin in exports.filter_map(|export| session.forwarding_chain(*export).last()) {
                        if matches!(session.export(origin).source, ExportSource::Local(_)) {
                            self.add(declaration(session, origin), Some(id), &mention.roles);
                            explained.insert((*import, name));
                        }
                    }
                }
                Referent::Global(_) => {}
            }
        }
        for ((import, facts), link) in module.facts.module.imports.iter_enumerated().zip(&module.links) {
            for used in &facts.uses {
                let is_followed = match used.path.first() {
                    Some(name) => explained.contains(&(import, name)),
                    None => used.reach == Reach::Name,
                };
                for &target in link.targets.iter().filter(|_| !is_followed) {
                    self.escape(Some(id), target, &used.path);
                }
            }
        }
    }

    /// Notes that whatever lies at `path` in `module`, or inside that, goes where we cannot follow.
    fn escape(&mut self, user: Option<ModuleId>, module: ModuleId, path: &[Name]) {
        let session = self.session;
        let test = || user.filter(|user| is_test_path(&session.modules[*user].path));
        let mut pending = vec![(module, path)];
        while let Some((module, path)) = pending.pop() {
            let (exports, rest): (Vec<ExportRef>, _) = match path.split_first() {
                Some((name, rest)) => (session.find_export(module, name).to_vec(), rest),
                None if self.opened.insert((module, user.is_some(), test())) => {
                    (session.visible_exports(module).collect(), path)
                }
                None => continue,
            };
            for origin in exports.into_iter().filter_map(|export| session.forwarding_chain(export).last()) {
                match session.export(origin).source {
                    ExportSource::Namespace(import) => {
                        pending
                            .extend(session.modules[origin.module].links[import].targets.iter().map(|to| (*to, rest)));
                    }
                    _ => self.add(declaration(session, origin), user, std::slice::from_ref(ESCAPED)),
                }
            }
        }
    }

    /// The names by which a framework or an unresolved import might mean the declarations. A match only ever keeps one
    /// alive.
    fn automatic_names(&self) -> FxHashMap<String, Vec<Declaration<'s>>> {
        let mut names: FxHashMap<String, Vec<Declaration>> = FxHashMap::default();
        for &(id, name) in self.found.keys() {
            names.entry(comparable(&display_name(&self.session.modules[id], name))).or_default().push((id, name));
        }
        names
    }

    fn read_unbound_names(
        &mut self,
        id: ModuleId,
        module: &'s Module,
        automatic: &FxHashMap<String, Vec<Declaration<'s>>>,
    ) {
        let facts = &module.facts.module;
        // A free name without a capital is a prop in a template, or the platform's.
        let globals = facts.globals.iter().filter(|name| name.contains(char::is_uppercase));
        let unresolved = module.imports().filter(|(import, link)| {
            link.targets.is_empty() && (import.specifier.starts_with('#') || link.outcome == Outcome::Missing)
        });
        let imported = unresolved.flat_map(|(import, _)| {
            let stem = import.specifier.rsplit('/').next().and_then(|file| file.split('.').next());
            import.uses.iter().filter_map(|used| used.path.first()).map(Name::as_str).chain(stem)
        });
        let tags = facts.tags.iter().filter(|_| module.language != Language::Svelte);
        for name in globals.chain(tags).map(Name::as_str).chain(imported) {
            let Some(declarations) = automatic.get(&comparable(name)) else { continue };
            let mut mentions = module.facts.components.mentions.iter();
            let explained =
                mentions.find(|mention| matches!(&mention.referent, Referent::Global(global) if global == name));
            let roles = explained.map_or(std::slice::from_ref(ESCAPED), |mention| &mention.roles);
            declarations.iter().for_each(|declaration| self.add(*declaration, Some(id), roles));
        }
    }

    /// The entry of a private package that the workspace depends on is no more than a barrel.
    fn read_entries(&mut self) {
        let session = self.session;
        let packages = &session.project.packages;
        for (module, entry) in session.entries() {
            let package = &packages[session.modules[module].package];
            if !matches!(entry.origin, Origin::Manifest(_))
                || package.is_published()
                || !packages.is_depended_on(package)
            {
                self.escape(None, module, &[]);
            }
        }
        // Such a component is known by names that its folders are part of, in content files too.
        let components = session.setup.auto_imports.iter().filter(|automatic| automatic.component_root.is_some());
        let customary = session.sources().filter(|(_, module)| module.folder.is_some()).map(|(id, _)| id);
        for module in components.filter_map(|automatic| session.module_at(&automatic.path)).chain(customary) {
            self.escape(None, module, &[]);
        }
    }
}
