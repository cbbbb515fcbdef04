//! Resolves every call and name in a session to the definitions that it means.

use fallow_host::parallel::prelude::*;
use fallow_project::{Role, is_test_path};
use fallow_syntax::{
    DeclKind, Definition, DefinitionId, DefinitionKind, ImportKind, Language, Name, SymbolFacts, Term,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::infer::Inference;
use super::referents::{Referents, Search};
use super::ty::Ty;
use super::{DeclRef, SymbolGraph, UnitId, hopeful};
use crate::linked::{DefinitionRef, LinkedFile, LinkedUse};
use crate::{ExportRef, Module, ModuleId, Session};

/// How many `export *` may lead to a barrel that still has aliases for what its own stars forward. To give them to
/// every barrel of a chain would take the square of its length.
const DEEPEST_BARREL: usize = 16;

struct Linker<'g> {
    graph: &'g SymbolGraph<'g>,
    /// The methods of product code, by name.
    methods: FxHashMap<&'g str, Vec<DefinitionRef>>,
    /// The names of all definitions, which most member reads are not.
    names: FxHashSet<&'g str>,
    /// By class.
    constructors: FxHashMap<DefinitionRef, DefinitionRef>,
    entries: FxHashMap<ModuleId, String>,
    deep_barrels: FxHashSet<ModuleId>,
}

impl Session {
    /// One for each of [`Self::sources`]. The session needs `Wanted::outline`.
    pub fn linked_files(&self) -> Vec<LinkedFile> {
        let graph = &SymbolGraph::new(self);
        let (methods, names, constructors, entries) = Default::default();
        let mut linker = Linker { graph, methods, names, constructors, entries, deep_barrels: self.deep_barrels() };
        for (id, module) in self.sources() {
            for (definition, facts) in module.facts.outline.definitions.iter_enumerated() {
                linker.names.insert(&facts.name);
                if let (Some(class), "constructor") = (facts.parent, facts.name.as_str()) {
                    let here = |definition| DefinitionRef { file: id.index(), definition };
                    linker.constructors.insert(here(class), here(definition));
                }
                if facts.kind == DefinitionKind::Method && !is_test_path(&module.path) && module.folder.is_none() {
                    linker.methods.entry(&facts.name).or_default().push(DefinitionRef { file: id.index(), definition });
                }
            }
            linker.names.extend(module.facts.module.exports.iter().map(|export| export.name.as_str()));
        }
        for (module, entry) in self.entries().filter(|(_, entry)| entry.role == Role::Runtime) {
            linker.entries.entry(module).or_insert_with(|| entry.origin.label());
        }
        Vec::from_iter(self.sources())
            .into_par_iter()
            .with_max_len(4)
            .map(|(id, module)| linker.link(id, module))
            .collect()
    }

    /// The modules that only a chain of more than [`DEEPEST_BARREL`] stars leads to.
    fn deep_barrels(&self) -> FxHashSet<ModuleId> {
        let targets = |id: ModuleId, is_star: bool| {
            let imports = self.modules[id].imports().filter(move |(it, _)| (it.kind == ImportKind::Star) == is_star);
            imports.flat_map(|(_, link)| link.targets.iter().copied())
        };
        let mut deep: FxHashSet<ModuleId> = self.modules.indices().flat_map(|id| targets(id, true)).collect();
        let mut level: Vec<ModuleId> = self.modules.indices().filter(|id| !deep.contains(id)).collect();
        let named = self.modules.indices().flat_map(|id| targets(id, false)).chain(self.entries().map(|(id, _)| id));
        level.extend(named.filter(|id| deep.remove(id)));
        for _ in 0..DEEPEST_BARREL {
            level = level.into_iter().flat_map(|id| targets(id, true)).filter(|id| deep.remove(id)).collect();
        }
        deep
    }
}

impl Linker<'_> {
    fn link(&self, id: ModuleId, module: &Module) -> LinkedFile {
        let session = self.graph.session;
        let targets = module.links.iter().flat_map(|link| &link.targets);
        let mut imports: Vec<usize> = targets.filter(|it| session.modules[**it].is_own).map(|it| it.index()).collect();
        imports.sort_unstable();
        imports.dedup();
        let mut file = LinkedFile {
            path: module.path.clone(),
            language: language_name(module.language),
            lines: module.facts.lines.clone(),
            definitions: module.facts.outline.definitions.clone(),
            imports,
            entry: self.entries.get(&id).cloned(),
            is_test: is_test_path(&module.path),
            tests: Vec::new(),
            uses: Vec::new(),
            aliases: Vec::new(),
            owners: Vec::new(),
            supertypes: self.supertypes(id, module),
            unresolved: Vec::new(),
        };
        for &(method, definition) in &module.facts.outline.owners {
            file.definitions[method].parent = None;
            file.owners.push((method, DefinitionRef { file: id.index(), definition }));
        }
        self.add_uses(id, module, &mut file);
        self.add_aliases(id, module, &mut file);
        file
    }

    fn definition(&self, DefinitionRef { file, definition }: DefinitionRef) -> &Definition {
        &self.graph.outline(ModuleId::new(file)).definitions[definition]
    }

    fn add_aliases(&self, id: ModuleId, module: &Module, file: &mut LinkedFile) {
        let (session, facts) = (self.graph.session, &module.facts.symbols);
        let mut exports: Vec<ExportRef> = match self.deep_barrels.contains(&id) {
            true => module.facts.module.exports.indices().map(|export| ExportRef { module: id, export }).collect(),
            false => session.visible_exports(id).collect(),
        };
        exports.sort_unstable_by_key(|it| (it.module, it.export));
        for export in exports {
            let name = &session.export(export).name;
            let found = Search::of_export(self.graph, export).definitions;
            // The first is what is exported, and the others are what that holds, or its namesakes.
            let Some(first) = found.first().map(|it| self.definition(*it)) else { continue };
            for &target in found.iter().filter(|it| self.definition(**it).name == first.name) {
                if target.file != id.index() || first.name != *name {
                    file.aliases.push((name.clone(), target));
                }
            }
        }
        for declared in facts.decls.iter().filter(|it| it.kind == DeclKind::Enum) {
            let Some(definition) = module.facts.outline.anchored_at(declared.offset) else { continue };
            for member in declared.members() {
                let name = format!("{}.{}", facts.names[declared.name], facts.names[facts.decls[member].name]);
                file.aliases.push((name.into(), DefinitionRef { file: id.index(), definition }));
            }
        }
    }

    /// Of a type and a value of one name, the one that fits the place.
    fn meant(&self, found: &Referents, is_type: bool) -> impl Iterator<Item = DefinitionRef> {
        use DefinitionKind::*;
        let fits = move |it: &DefinitionRef| match self.definition(*it).kind {
            Type | Interface => is_type,
            Class | Enum | Module => true,
            _ => !is_type,
        };
        let has_choice = found.definitions.iter().any(fits);
        found.definitions.iter().copied().filter(move |it| !has_choice || fits(it))
    }

    /// The constructor that runs for a class, which may be that of a base.
    fn constructor_of(&self, class: DeclRef) -> Option<DefinitionRef> {
        let (mut inference, mut pending) = (Inference::hopeful(self.graph), vec![class]);
        while let Some(class) = pending.pop().filter(|_| inference.spend()) {
            let (module, declared) = (self.graph.module_of(class), self.graph.decl(class));
            let definition = self.graph.outline(module).anchored_at(declared.offset);
            let own = definition.map(|definition| DefinitionRef { file: module.index(), definition });
            if let Some(constructor) = own.and_then(|own| self.constructors.get(&own)) {
                return Some(*constructor);
            }
            let Some(details) = &declared.details else { continue };
            for base in inference.eval_all(class.unit, details.extends, &None).iter().rev().flat_map(Ty::parts) {
                if let Ty::Instance { decl, .. } = base {
                    pending.push(*decl);
                }
            }
        }
        None
    }

    fn add_uses(&self, id: ModuleId, module: &Module, file: &mut LinkedFile) {
        let (unit, facts, references) =
            (UnitId::new(id.index()), &module.facts.symbols, &module.facts.outline.references);
        let mut known: FxHashMap<Term, Referents> = FxHashMap::default();
        let is_called = |offset: u32| references.binary_search_by_key(&offset, |it| it.offset).is_ok();
        let reads = facts
            .accesses
            .iter()
            .filter(|it| self.names.contains(facts.names[it.name].as_str()) && !is_called(it.offset));
        let reads = reads.map(|it| (Term::Member(it.receiver, it.name), None, it.name, it.offset, false, false));
        let named = references
            .iter()
            .map(|it| (facts.terms[it.target], Some(it.target), it.name, it.offset, it.is_call, it.is_type));
        for (term, term_id, name, offset, is_call, is_type) in named.chain(reads) {
            let name: &Name = &facts.names[name];
            let found = known.entry(term).or_insert_with(|| match (term, term_id) {
                (Term::Member(receiver, _), _) => Search::of_member(self.graph, unit, receiver, name),
                (_, id) => id.map(|id| Search::of_term(self.graph, unit, id)).unwrap_or_default(),
            });
            // `exports.run = function () {}` does not use what it defines.
            let is_defined_here = |it: &DefinitionRef| it.file == id.index() && self.definition(*it).offset == offset;
            let targets = self.meant(found, is_type).filter(|it| is_call || !is_defined_here(it));
            let constructors = found.classes.iter().filter(|_| is_call).filter_map(|it| self.constructor_of(*it));
            let offset = module.facts.lines.source_offset(offset);
            let used = |target, by_name| LinkedUse { offset, target, is_call, by_name };
            file.uses.extend(targets.chain(constructors).map(|target| used(target, false)));
            let is_open = found.is_unknown || (found.is_signature && self.methods.contains_key(name.as_str()));
            if is_call && is_open && found.definitions.is_empty() && self.names.contains(name.as_str()) {
                let guess = || self.only_method(name, receiver_name(facts, term), id, &file.imports);
                match found.is_unknown.then(guess).flatten() {
                    Some(target) => file.uses.push(used(target, true)),
                    None => file.unresolved.push((offset, name.clone())),
                }
            }
        }
    }

    /// The one method of this name in a class that is named like the receiver, or in the project, or in the files at hand.
    fn only_method(&self, name: &str, receiver: &str, caller: ModuleId, imports: &[usize]) -> Option<DefinitionRef> {
        let all = self.methods.get(name)?;
        let only = |keep: &dyn Fn(&DefinitionRef) -> bool| {
            let mut kept = all.iter().copied().filter(|it| keep(it));
            kept.next().filter(|_| kept.next().is_none())
        };
        let of_namesake = only(&|it| self.class_of(*it).is_some_and(|class| class.eq_ignore_ascii_case(receiver)));
        if of_namesake.is_some() || hopeful::is_common_method(name) {
            return of_namesake;
        }
        only(&|_| true)
            .or_else(|| only(&|it| self.class_of(*it).is_some()))
            .or_else(|| only(&|it| it.file == caller.index() || imports.binary_search(&it.file).is_ok()))
    }

    fn has_body(&self, function: DefinitionRef) -> bool {
        let Definition { kind, parent, .. } = self.definition(function);
        let owner = parent.map(|definition| self.definition(DefinitionRef { definition, ..function }).kind);
        matches!(kind, DefinitionKind::Function | DefinitionKind::Method)
            && !matches!(owner, Some(DefinitionKind::Interface | DefinitionKind::Type))
    }

    fn class_of(&self, DefinitionRef { file, definition }: DefinitionRef) -> Option<&str> {
        let definitions = &self.graph.session.modules[ModuleId::new(file)].facts.outline.definitions;
        let owner = &definitions[definitions[definition].parent?];
        (owner.kind == DefinitionKind::Class).then_some(&owner.name)
    }

    fn supertypes(&self, id: ModuleId, module: &Module) -> Vec<(DefinitionId, DefinitionRef)> {
        let (unit, facts) = (UnitId::new(id.index()), &module.facts.symbols);
        let mut pairs = Vec::new();
        for (decl, declared) in facts.decls.iter_enumerated() {
            let is_type = matches!(declared.kind, DeclKind::Class | DeclKind::Interface);
            let details = self.graph.decl(DeclRef { unit, decl }).details.as_ref().filter(|_| is_type);
            let Some((details, own)) = details.zip(module.facts.outline.anchored_at(declared.offset)) else { continue };
            for &base in facts.list(details.extends).iter().chain(facts.list(details.implements)) {
                if let Term::Instance(named, _) = facts.terms[base] {
                    let bases = Search::of_term(self.graph, unit, named);
                    let is_clause =
                        declared.kind == DeclKind::Interface || !facts.list(details.extends).contains(&base);
                    pairs.extend(self.meant(&bases, is_clause).map(|base| (own, base)));
                }
            }
        }
        for &(value, member) in &module.facts.outline.implementations {
            let is_method = |it: &DefinitionRef| self.definition(*it).kind == DefinitionKind::Method;
            let mut filled = Search::of_term(self.graph, unit, member);
            filled.definitions.retain(|it| filled.is_signature && is_method(it));
            if filled.definitions.is_empty() {
                continue;
            }
            for own in Search::of_term(self.graph, unit, value).definitions {
                if own.file == id.index() && self.has_body(own) {
                    pairs.extend(filled.definitions.iter().map(|&base| (own.definition, base)));
                }
            }
        }
        pairs
    }
}

/// `scene` for `app.scene.clear`.
fn receiver_name(facts: &SymbolFacts, member: Term) -> &str {
    let Term::Member(receiver, _) = member else { return "" };
    match facts.terms[receiver] {
        Term::Member(_, name) | Term::Global(name) | Term::Import(_, Some(name)) => &facts.names[name],
        Term::Decl(decl) => &facts.names[facts.decls[decl].name],
        _ => "",
    }
}

fn language_name(language: Language) -> &'static str {
    match language {
        Language::Script(_) if language.is_typescript() => "typescript",
        Language::Script(_) => "javascript",
        Language::Vue => "vue",
        Language::Svelte => "svelte",
        Language::Astro => "astro",
        Language::Mdx => "mdx",
        Language::Html => "html",
        Language::Css | Language::Sass | Language::Less => "css",
        Language::Foreign => "other",
    }
}
