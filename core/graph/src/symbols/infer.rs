//! Evaluates terms to types.

use fallow_project::Outcome;
use fallow_syntax::{DeclFlags, DeclKind, ExportSource, ImportId, Name, Term, TermId, TermList};

use super::builtins::{self, Collection};
use super::ty::{Bindings, Ty, bind, bound};
use super::{DeclRef, SymbolGraph, UnitId};
use crate::{ExportRef, ModuleId};

/// Steps for one question. It ends recursive types and long chains, whose answer is then unknown.
const FUEL: u32 = 500;

pub(super) struct Inference<'g> {
    pub graph: &'g SymbolGraph<'g>,
    pub fuel: u32,
    /// Whether it takes types at their word where a wrong guess could only mislabel a call. See `hopeful`.
    pub is_hopeful: bool,
    /// It reads closely, for `examples`.
    pub reading: Option<Box<super::examples::Reading>>,
}

impl<'g> Inference<'g> {
    pub fn new(graph: &'g SymbolGraph<'g>) -> Self {
        Self { graph, fuel: FUEL, is_hopeful: false, reading: None }
    }

    pub fn hopeful(graph: &'g SymbolGraph<'g>) -> Self {
        Self { is_hopeful: true, ..Self::new(graph) }
    }

    pub fn spend(&mut self) -> bool {
        self.fuel = self.fuel.saturating_sub(1);
        self.fuel > 0
    }

    pub fn eval(&mut self, unit: UnitId, term: TermId, bindings: &Bindings) -> Ty {
        match self.reading {
            Some(_) => self.read(unit, term, bindings),
            None => self.eval_plainly(unit, term, bindings),
        }
    }

    pub fn eval_plainly(&mut self, unit: UnitId, term: TermId, bindings: &Bindings) -> Ty {
        if !self.spend() {
            return Ty::Unknown;
        }
        if let Some(ty) = self.navigates().then(|| self.assumed(unit, term)).flatten() {
            return ty;
        }
        let facts = self.graph.facts(unit);
        match facts.terms[term] {
            Term::Opaque(_) => Ty::Unknown,
            Term::Nothing => Ty::Nothing,
            Term::Primitive => Ty::Primitive,
            Term::Global(name) => Ty::Global(facts.names[name].clone()),
            Term::Import(import, name) => {
                self.import(ModuleId::new(unit.index()), import, name.map(|name| &facts.names[name]))
            }
            Term::Decl(decl) => self.declaration(DeclRef { unit, decl }, bindings),
            Term::Host => self.graph.template(unit).map_or(Ty::Unknown, |template| Ty::Instance {
                decl: template.host,
                bindings: None,
                is_exact: true,
            }),
            Term::Instance(named, arguments) => {
                self.eval(unit, named, bindings).map(|named| self.instance(named, unit, arguments, bindings))
            }
            Term::Widened(inner) => self.eval(unit, inner, bindings).widened(),
            Term::Member(object, name) => {
                self.eval(unit, object, bindings).map(|object| self.member(object, &facts.names[name]))
            }
            Term::Element(list) => builtins::element(&self.eval(unit, list, bindings)),
            Term::Applied(generic, arguments) => self.eval(unit, generic, bindings).map(|generic| match generic {
                Ty::Value(decl, outer) => {
                    Ty::Value(*decl, self.bind_arguments(*decl, outer.clone(), unit, arguments, bindings))
                }
                other => other.clone(),
            }),
            Term::Call(callee, arguments) | Term::New(callee, arguments) => {
                self.call(unit, callee, facts.list(arguments), bindings)
            }
            Term::CallbackParameter { callee, argument, parameter } => {
                self.eval(unit, callee, bindings).map(|callee| self.callback_parameter(callee, argument, parameter))
            }
            Term::Awaited(promise) => self.eval(unit, promise, bindings).awaited(),
            Term::Promise(value) => Ty::collection(Collection::Promise, self.eval(unit, value, bindings)),
            Term::Array(item) => Ty::collection(Collection::List, self.eval(unit, item, bindings)),
            Term::Union(parts) => Ty::union(self.eval_all(unit, parts, bindings)),
        }
    }

    pub fn eval_all(&mut self, unit: UnitId, terms: TermList, bindings: &Bindings) -> Vec<Ty> {
        self.graph.facts(unit).list(terms).iter().map(|term| self.eval(unit, *term, bindings)).collect()
    }

    pub fn import(&mut self, module: ModuleId, import: ImportId, name: Option<&Name>) -> Ty {
        let module = &self.graph.session.modules[module];
        let link = &module.links[import];
        if link.targets.is_empty() {
            let is_foreign = matches!(link.outcome, Outcome::Package | Outcome::Builtin)
                || module.facts.module.imports[import].specifier.contains(':');
            let name = name.filter(|name| *name != "default").unwrap_or(&module.facts.module.imports[import].specifier);
            return if is_foreign { Ty::Foreign(name.clone()) } else { Ty::Unknown };
        }
        Ty::union(link.targets.iter().map(|&target| match name {
            Some(name) => self.exported(target, name),
            // `module.exports` may be anything at all.
            None if self.graph.session.modules[target].facts.module.is_commonjs => {
                Ty::union([Ty::Module(target), self.exported(target, "default"), Ty::Unknown])
            }
            None => Ty::Module(target),
        }))
    }

    fn exported(&mut self, module: ModuleId, name: &str) -> Ty {
        match self.graph.session.find_export(module, name) {
            [] if self.navigates() && name != "default" => self.module_value(module).map(|it| self.member(it, name)),
            exports => Ty::union(exports.iter().map(|export| self.export(*export))),
        }
    }

    pub fn export(&mut self, export: ExportRef) -> Ty {
        if !self.spend() {
            return Ty::Unknown;
        }
        match &self.graph.session.export(export).source {
            ExportSource::Named(import, name) => self.import(export.module, *import, Some(name)),
            ExportSource::Namespace(import) => self.import(export.module, *import, None),
            ExportSource::Local(_) if self.navigates() => {
                self.eval_each(export.module, &self.graph.values_of_export(export))
            }
            ExportSource::Local(_) => self
                .graph
                .term_of_export(export)
                .map_or(Ty::Unknown, |term| self.eval(UnitId::new(export.module.index()), term, &None)),
        }
    }

    pub fn declaration(&mut self, decl: DeclRef, bindings: &Bindings) -> Ty {
        let declared = self.graph.decl(decl);
        match declared.kind {
            DeclKind::Variable | DeclKind::Property if self.navigates() => {
                self.eval(decl.unit, self.graph.first_value(decl), bindings)
            }
            DeclKind::Variable | DeclKind::Property => self.eval(decl.unit, declared.ty, bindings),
            DeclKind::EnumMember => Ty::Primitive,
            _ => Ty::Value(decl, bindings.clone()),
        }
    }

    /// What has the type that `named` names.
    fn instance(&mut self, named: &Ty, unit: UnitId, arguments: TermList, bindings: &Bindings) -> Ty {
        let (decl, outer) = match named {
            Ty::Global(name) | Ty::Foreign(name) if self.is_hopeful => {
                return self.outside_type(name, unit, arguments, bindings);
            }
            Ty::Global(name) => return builtins::instance(name, self.eval_all(unit, arguments, bindings)),
            Ty::Value(decl, outer) => (*decl, outer),
            _ => return Ty::Unknown,
        };
        let declared = self.graph.decl(decl);
        match declared.kind {
            DeclKind::Class | DeclKind::Interface => Ty::Instance {
                decl,
                bindings: self.bind_arguments(decl, outer.clone(), unit, arguments, bindings),
                is_exact: false,
            },
            DeclKind::Alias => {
                let inner = self.bind_arguments(decl, outer.clone(), unit, arguments, bindings);
                self.eval(decl.unit, declared.ty, &inner)
            }
            DeclKind::TypeParameter => {
                bound(bindings, decl).cloned().unwrap_or_else(|| self.eval(decl.unit, declared.ty, bindings))
            }
            DeclKind::Enum => Ty::Primitive,
            _ => Ty::Unknown,
        }
    }

    pub fn type_parameters(&self, generic: DeclRef) -> impl Iterator<Item = DeclRef> + use<'g> {
        let facts = self.graph.facts(generic.unit);
        let terms =
            self.graph.decl(generic).details.as_ref().map_or(&[][..], |details| facts.list(details.type_parameters));
        terms.iter().filter_map(move |term| {
            if let Term::Decl(decl) = facts.terms[*term] { Some(DeclRef { decl, ..generic }) } else { None }
        })
    }

    fn bind_arguments(
        &mut self,
        generic: DeclRef,
        outer: Bindings,
        unit: UnitId,
        arguments: TermList,
        bindings: &Bindings,
    ) -> Bindings {
        let arguments = self.eval_all(unit, arguments, bindings);
        self.type_parameters(generic).zip(arguments).fold(outer, |all, (parameter, ty)| bind(all, parameter, ty))
    }

    pub fn member(&mut self, object: &Ty, name: &str) -> Ty {
        if let Some(ty) = self.is_hopeful.then(|| self.hoped_member(object, name)).flatten() {
            return ty;
        }
        match object {
            Ty::Module(module) => self.exported(*module, name),
            Ty::Global(path) if !path.contains('.') => Ty::Global(format!("{path}.{name}").into()),
            // One step covers `path.join` and `React.Component`; a dependency's values may hold ours further in.
            Ty::Foreign(path) if !path.contains('.') => {
                Ty::Union([Ty::Foreign(format!("{path}.{name}").into()), Ty::Unknown].into())
            }
            Ty::Collection(kind, item) => builtins::member(*kind, item, name),
            Ty::Value(decl, _) if self.graph.decl(*decl).flags.contains(DeclFlags::OPEN) => Ty::Unknown,
            _ => Ty::union(
                self.find_members(object, name).iter().map(|(member, bindings)| self.declaration(*member, bindings)),
            ),
        }
    }

    /// The nearest declarations of `name` on an instance or object: several for overloads, accessors and mixins.
    pub fn find_members(&mut self, object: &Ty, name: &str) -> Vec<(DeclRef, Bindings)> {
        let (owner, bindings, wants_static) = match object {
            Ty::Instance { decl, bindings, .. } => (*decl, bindings, false),
            Ty::Value(decl, bindings) => (*decl, bindings, self.graph.decl(*decl).kind == DeclKind::Class),
            _ => return Vec::new(),
        };
        let graph = self.graph;
        let (mut found, mut pending) = (Vec::new(), vec![(owner, bindings.clone())]);
        while let Some((owner, bindings)) = pending.pop().filter(|_| self.spend()) {
            let before = found.len();
            let own = graph.members(owner).filter(|member| {
                graph.name(*member) == name && graph.decl(*member).flags.contains(DeclFlags::STATIC) == wants_static
            });
            found.extend(own.map(|member| (member, bindings.clone())));
            if let Some(details) = graph.decl(owner).details.as_ref().filter(|_| found.len() == before) {
                for base in self.eval_all(owner.unit, details.extends, &bindings).iter().flat_map(Ty::parts) {
                    if let Ty::Instance { decl, bindings, .. } = base {
                        pending.push((*decl, bindings.clone()));
                    }
                }
            }
        }
        found
    }
}

impl SymbolGraph<'_> {
    pub(super) fn term_of_export(&self, export: ExportRef) -> Option<TermId> {
        let (facts, name) = (&self.session.modules[export.module].facts.symbols, &self.session.export(export).name);
        let found = facts.exports.binary_search_by(|(other, _)| facts.names[*other].cmp(name));
        found.ok().map(|at| facts.exports[at].1)
    }
}
