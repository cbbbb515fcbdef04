//! What navigation assumes about types from outside the project, whose declarations are not read.
//!
//! Dead code must not assume any of it: there a wrong guess deletes live code, and here it mislabels one call.

use fallow_syntax::{DeclFlags, DeclKind, Name, Term, TermId, TermList};
use rustc_hash::FxHashMap;

use super::builtins::{self, Collection};
use super::infer::Inference;
use super::ty::{Bindings, Ty};
use super::{DeclRef, SymbolGraph, UnitId};

/// Types with the members of their first argument, or some of them.
const SAME_MEMBERS: &str = "Pick Omit Partial Extract Exclude PropsWithChildren";
/// Types of, and functions that make, a holder of one value.
const CELLS: &str =
    "RefObject MutableRefObject Ref ShallowRef Context Signal useRef createRef createContext ref shallowRef";
/// Functions that give back what they get, or what a cell holds.
const PASSING: &str = "useContext use useCallback reactive markRaw toRaw unref Object.freeze";
/// Functions that make a component out of a function that loads one. A default export goes by its package.
const LAZY: &str = "lazy defineAsyncComponent next/dynamic @loadable/component";

/// Methods of the platform and of common libraries. That the project has one of the name says nothing.
const COMMON_METHODS: &str = "abort add addEventListener append apply at bind blur call cancel catch clear click clone \
    close concat connect create debug delete destroy disconnect emit end endsWith entries error every exec fill filter \
    finally find findIndex findLast flat flatMap flush focus forEach get getItem has includes indexOf info init isEqual join \
    json keys load log map match matches next off on once open parse pipe pop postMessage push read reduce reject remove \
    removeEventListener render replace reset resolve restore reverse run save scale search select send set setItem \
    setState shift slice some sort splice split start startsWith stop stringify substring test text then toJSON \
    toString transform translate trim unshift update use values warn write";

fn is_among(name: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == name)
}

pub(super) fn is_common_method(name: &str) -> bool {
    is_among(name, COMMON_METHODS)
}

pub(super) fn is_lazy(callee: &Ty) -> bool {
    callee
        .parts()
        .iter()
        .any(|it| matches!(it, Ty::Global(path) | Ty::Foreign(path) if is_among(last_name(path), LAZY)))
}

/// `useRef` for `React.useRef`.
fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

impl SymbolGraph<'_> {
    /// What the project adds to a global interface.
    pub(super) fn global_instance(&self, name: &str) -> Option<Ty> {
        let globals = self.globals.get_or_init(|| {
            let mut globals: FxHashMap<Name, Vec<DeclRef>> = FxHashMap::default();
            for (id, module) in self.session.sources().filter(|(_, module)| module.facts.module.is_ambient) {
                let facts = &module.facts.symbols;
                for (decl, declared) in facts.decls.iter_enumerated().filter(|(_, it)| it.kind == DeclKind::Interface) {
                    let decl = DeclRef { unit: UnitId::new(id.index()), decl };
                    globals.entry(facts.names[declared.name].clone()).or_default().push(decl);
                }
            }
            globals
        });
        Some(Ty::union(globals.get(name)?.iter().map(|&decl| Ty::Instance { decl, bindings: None, is_exact: false })))
    }
}

impl Inference<'_> {
    pub(super) fn outside_type(&mut self, path: &str, unit: UnitId, arguments: TermList, bindings: &Bindings) -> Ty {
        let arguments = self.eval_all(unit, arguments, bindings);
        let Some(first) = arguments.first().cloned() else {
            let outside = if matches!(path, "Object" | "Function") { Ty::Unknown } else { Ty::Outside };
            return self.graph.global_instance(path).unwrap_or(outside);
        };
        match last_name(path) {
            name if is_among(name, SAME_MEMBERS) => first,
            name if is_among(name, CELLS) => Ty::collection(Collection::Cell, first),
            "ReturnType" | "InstanceType" => self.result_of(&first),
            name => builtins::instance(name, arguments),
        }
    }

    pub(super) fn hoped_member(&mut self, object: &Ty, name: &str) -> Option<Ty> {
        match object {
            Ty::Outside => Some(Ty::Outside),
            Ty::Global(path) if matches!(path.as_str(), "window" | "import.meta") => {
                let added = self.graph.global_instance(if path == "window" { "Window" } else { "ImportMeta" })?;
                Some(added.map(|part| self.member(part, name))).filter(|ty| !matches!(ty, Ty::Unknown))
            }
            Ty::Foreign(path) if !path.contains('.') => Some(Ty::Foreign(format!("{path}.{name}").into())),
            Ty::Collection(Collection::Cell, held) if matches!(name, "current" | "value") => Some(Ty::clone(held)),
            // An object with a spread has its own members, and then those of what it spreads.
            Ty::Value(decl, bindings) if self.graph.decl(*decl).flags.contains(DeclFlags::OPEN) => {
                let (declared, facts) = (self.graph.decl(*decl), self.graph.facts(decl.unit));
                let Term::Opaque(spread) = facts.terms[declared.ty] else { return None };
                if let Some((own, _)) = self.find_members(object, name).first() {
                    let value = if self.navigates() { self.graph.first_value(*own) } else { self.graph.decl(*own).ty };
                    return Some(self.eval(own.unit, value, bindings));
                }
                let parts = Ty::union(self.eval_all(decl.unit, spread, bindings));
                (declared.kind == DeclKind::Object).then(|| parts.map(|part| self.member(part, name)))
            }
            _ => None,
        }
    }

    pub(super) fn hoped_result(
        &mut self,
        called: &Ty,
        unit: UnitId,
        callee: TermId,
        arguments: &[TermId],
        bindings: &Bindings,
    ) -> Option<Ty> {
        let first = |this: &mut Self| arguments.first().map_or(Ty::Unknown, |term| this.eval(unit, *term, bindings));
        let stated = |this: &mut Self| match this.graph.facts(unit).terms[callee] {
            Term::Applied(_, types) => this.eval_all(unit, types, bindings).into_iter().next(),
            _ => None,
        };
        let path = match called {
            Ty::Outside if arguments.len() < 2 => return Some(Ty::Outside),
            Ty::Global(path) | Ty::Foreign(path) => path,
            _ => return None,
        };
        Some(match last_name(path) {
            name if is_among(name, CELLS) => {
                Ty::collection(Collection::Cell, stated(self).unwrap_or_else(|| first(self)))
            }
            name if is_among(name, PASSING) || is_among(path, PASSING) => first(self).map(|part| match part {
                Ty::Collection(Collection::Cell, held) => Ty::clone(held),
                other => other.clone(),
            }),
            "assign" if path == "Object.assign" => Ty::union(arguments.iter().map(|it| self.eval(unit, *it, bindings))),
            "useMemo" => stated(self).unwrap_or_else(|| {
                let compute = first(self);
                self.result_of(&compute)
            }),
            "useState" => Ty::collection(Collection::List, stated(self).unwrap_or_else(|| first(self))),
            _ => return None,
        })
    }
}
