//! Where the names come from that an example does not bind itself.

use fallow_host::parallel::prelude::*;
use fallow_project::{PackageId, Packages};
use fallow_syntax::{DeclFlags, DeclId, DeclKind, Name, NameId, Purpose, SymbolFacts, Term, TermId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::custom::{Custom, Votes, imported};
use super::entries::{Entries, Entry};
use super::meaning::Meaning;
use super::trust::Trust;
use super::{DeclRef, Guest, SymbolGraph, UnitId, is_among, unit_of};
use crate::fit::Snippets;
use crate::symbols::infer::Inference;
use crate::{Module, ModuleId};

/// What a reader takes for the platform's, whatever a package exports under that name.
const GLOBALS: &str = "AbortController AbortSignal Array ArrayBuffer AsyncIterable Awaited BigInt Blob Boolean Buffer \
    Bun CustomEvent DataView Date Deno Document Element Error Event EventSource EventTarget Exclude Extract File \
    FormData Function HTMLElement Headers Infinity InstanceType Intl Iterable Iterator JSON JSX Map Math NaN Node \
    NonNullable Number Object Omit Parameters Partial Pick Promise PromiseLike Proxy RangeError React ReadableStream \
    Readonly ReadonlyArray Record Reflect RegExp Request RequestInit Required Response ResponseInit ReturnType Set \
    String Symbol SyntaxError TextDecoder TextEncoder TransformStream TypeError URL URLSearchParams Uint8Array WeakMap \
    WeakSet WebSocket Window Worker WritableStream __dirname __filename addEventListener alert arguments atob btoa \
    caches clearInterval clearTimeout confirm console crypto decodeURIComponent document encodeURIComponent eval \
    exports fetch global globalThis history import.meta isFinite isNaN localStorage location module navigator \
    parseFloat parseInt performance process queueMicrotask requestAnimationFrame require self sessionStorage \
    setImmediate setInterval setTimeout structuredClone window";

#[derive(Debug, Clone)]
pub(super) enum Source {
    /// A binding of another example, or of the file whose comments these are.
    Bound(UnitId, TermId, Trust),
    /// The public export of that name.
    Exported(Vec<ModuleId>),
    /// An instance of the class that it is named after.
    Instance(DeclRef),
    /// Nothing has that name, and this is the specifier that would most likely have it.
    Lacking(Name),
}

/// Those of the free names, and those of the variables without a type.
type Sources = (FxHashMap<NameId, Source>, FxHashMap<DeclId, Source>);

struct Scope<'g> {
    graph: &'g SymbolGraph<'g>,
    custom: &'g Custom<'g>,
    page: usize,
    /// The package that holds the page, unless that is the root.
    home: Option<PackageId>,
    /// The likeliest first.
    entries: Vec<&'g Entry>,
    /// The top-level names of the file, if the page is its comments.
    own: FxHashMap<&'g str, Source>,
    earlier: FxHashMap<&'g str, Source>,
    /// How many of the page's examples bind each name.
    binders: FxHashMap<&'g str, usize>,
}

/// For each guest in order.
pub(super) fn sources(
    graph: &SymbolGraph,
    entries: &Entries,
    pages: &[Snippets],
    units: &[Vec<UnitId>],
) -> Vec<Sources> {
    let custom = Custom::new(graph, pages, units);
    let of_page = |(page, units): (usize, &Vec<UnitId>)| {
        let (session, path) = (graph.session, pages[page].path);
        let module =
            path.and_then(|path| session.module_at(path)).filter(|&it| session.modules[it].language.is_script());
        let mut ranks = FxHashMap::default();
        for (rank, specifier) in custom.specifiers(page).enumerate() {
            ranks.entry(specifier).or_insert(rank);
        }
        let home = path.map(|path| session.project.packages.owner(path).id);
        let mut entries: Vec<&Entry> = entries.all.iter().collect();
        entries.sort_by_key(|it| (Some(it.package) != home, *ranks.get(it.specifier.as_str()).unwrap_or(&usize::MAX)));
        let own = module.map(|id| top_level_names(id, &session.modules[id])).unwrap_or_default();
        let home = home.filter(|it| *it != Packages::ROOT);
        let guests = units.iter().filter_map(|&unit| Some((unit, graph.guest(unit)?)));
        let mut binders = FxHashMap::default();
        for facts in guests.clone().map(|(_, guest)| &guest.facts) {
            facts.bindings.iter().for_each(|it| *binders.entry(facts.symbols.names[it.0].as_str()).or_default() += 1);
        }
        let mut scope =
            Scope { graph, custom: &custom, page, home, entries, own, earlier: FxHashMap::default(), binders };
        guests.map(|(unit, guest)| scope.enter(unit, guest, module.is_some())).collect::<Vec<_>>()
    };
    units.par_iter().enumerate().flat_map_iter(of_page).collect()
}

fn assumed(votes: Votes) -> Source {
    Source::Bound(votes.unit, votes.term, Trust::Assumed)
}

fn top_level_names(id: ModuleId, module: &Module) -> FxHashMap<&str, Source> {
    let (facts, outline) = (&module.facts.symbols, &module.facts.outline);
    let is_top = |offset| outline.anchored_at(offset).is_some_and(|it| outline.definitions[it].parent.is_none());
    let named = facts.terms.iter_enumerated().filter_map(|(term, it)| match *it {
        Term::Import(_, Some(name)) => Some((name, term)),
        Term::Decl(decl) if is_top(facts.decls[decl].offset) => Some((facts.decls[decl].name, term)),
        _ => None,
    });
    // An export has all the overloads of its name, so it comes last.
    let all = named.chain(facts.exports.iter().copied());
    all.map(|(name, term)| (facts.names[name].as_str(), Source::Bound(unit_of(id), term, Trust::Likely))).collect()
}

impl<'g> Scope<'g> {
    fn enter(&mut self, unit: UnitId, guest: &'g Guest, is_comment: bool) -> Sources {
        let facts = &guest.facts.symbols;
        let is_call =
            |purpose| matches!(purpose, Purpose::Call(_) | Purpose::Apply | Purpose::Type | Purpose::Qualifier);
        let called: FxHashSet<TermId> =
            guest.facts.namings.iter().filter(|it| is_call(it.purpose)).map(|it| it.term).collect();
        let mut sources = FxHashMap::default();
        for (term, free) in facts.terms.iter_enumerated() {
            if let Term::Global(name) = *free {
                sources.extend(self.source(&facts.names[name], called.contains(&term)).map(|source| (name, source)));
            }
        }
        for &(id, term) in &guest.facts.bindings {
            let name = facts.names[id].as_str();
            if !restated(facts, term).is_empty() && !is_among(name, GLOBALS) {
                let real = self.exported(name);
                let is_real = real.is_some();
                sources.insert(id, real.unwrap_or_else(|| self.lacking()));
                if is_real {
                    continue;
                }
            }
            // Where several examples have a variable of one name, this one may mean any of them.
            let specifier = imported(facts, term).map(|(import, _)| guest.facts.imports[import].specifier.as_str());
            let is_plain = !is_comment
                && specifier.map_or(self.binders[name] == 1, |it| !self.custom.is_contested(self.page, name, it));
            self.earlier.insert(name, Source::Bound(unit, term, if is_plain { Trust::Stated } else { Trust::Likely }));
        }
        let untyped = facts
            .decls
            .iter_enumerated()
            .filter(|(_, it)| it.kind == DeclKind::Variable && it.ty == SymbolFacts::UNKNOWN);
        (sources, untyped.filter_map(|(decl, it)| Some((decl, self.variable(&facts.names[it.name])?))).collect())
    }

    fn variable(&self, name: &'g str) -> Option<Source> {
        self.custom.variable(self.page, name).map(assumed).or_else(|| self.namesake(name))
    }

    fn source(&self, name: &'g str, is_called: bool) -> Option<Source> {
        if let Some(source) = self.own.get(name).or_else(|| self.earlier.get(name)) {
            return Some(source.clone());
        }
        if is_among(name, GLOBALS) {
            return None;
        }
        // A plain word is more often a variable that the example leaves to the reader.
        let is_word = name.bytes().all(|byte| byte.is_ascii_lowercase());

        // On a package's own page, its export is meant before what other packages' pages import.
        let at_home = self.entry_with(name).filter(|it| Some(it.package) == self.home && (is_called || !is_word));
        let source = (at_home.map(|entry| Source::Exported(entry.modules.clone())))
            .or_else(|| self.custom.import(self.page, name).map(assumed))
            .or_else(|| self.exported(name).filter(|_| is_called || !is_word))
            .or_else(|| if is_called { None } else { self.variable(name) });
        Some(source.unwrap_or_else(|| self.lacking()))
    }

    fn lacking(&self) -> Source {
        Source::Lacking(self.entries.first().map(|entry| entry.specifier.clone()).unwrap_or_default())
    }

    fn entry_with(&self, name: &str) -> Option<&'g Entry> {
        let has = |module: &ModuleId| !self.graph.session.find_export(*module, name).is_empty();
        self.entries.iter().copied().find(|entry| entry.modules.iter().any(has))
    }

    fn exported(&self, name: &str) -> Option<Source> {
        Some(Source::Exported(self.entry_with(name)?.modules.clone()))
    }

    fn namesake(&self, name: &str) -> Option<Source> {
        let mut letters = name.chars();
        let class: String = letters.next()?.to_uppercase().chain(letters).collect();
        let meanings = Inference::reading(self.graph).exported_by(&self.entry_with(&class)?.modules, &class);
        meanings.into_iter().find_map(|meaning| match meaning {
            Meaning::Decl(decl, _) if self.graph.decl(decl).kind == DeclKind::Class => Some(Source::Instance(decl)),
            _ => None,
        })
    }
}

/// The declarations of a binding that could be a copy of the project's: all but variables and functions with a body.
pub(super) fn restated(facts: &SymbolFacts, binding: TermId) -> Vec<DeclId> {
    let parts = if let Term::Union(parts) = facts.terms[binding] { facts.list(parts) } else { &[binding][..] };
    let decls =
        parts.iter().filter_map(|part| if let Term::Decl(decl) = facts.terms[*part] { Some(decl) } else { None });
    let may_be_copy = |decl: &fallow_syntax::Decl| match decl.kind {
        DeclKind::Function => decl.flags.contains(DeclFlags::BODILESS),
        kind => matches!(kind, DeclKind::Class | DeclKind::Interface | DeclKind::Alias | DeclKind::Enum),
    };
    decls.filter(|decl| may_be_copy(&facts.decls[*decl])).collect()
}
