//! What the examples of a folder usually mean by a name. It goes by their text, whether or not that still resolves.

use fallow_syntax::{DeclKind, Form, ImportId, NameId, SymbolFacts, Term, TermId, package_name};
use rustc_hash::FxHashMap;

use super::entries::Destination;
use super::{Guest, SymbolGraph, UnitId};
use crate::fit::Snippets;

/// A page by its place in the list, or a folder.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Area<'g> {
    Page(usize),
    Folder(&'g str),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Topic<'g> {
    /// Answered by a specifier and an export.
    Imported(&'g str),
    /// Answered by the first name of the call that makes or passes its value, if one does.
    Assigned(&'g str),
    /// Answered by a specifier.
    Packages,
}

type Answer<'g> = (&'g str, &'g str);

#[derive(Clone, Copy)]
pub(super) struct Votes {
    count: usize,
    /// The first binding that gave this answer.
    pub unit: UnitId,
    pub term: TermId,
}

pub(super) struct Custom<'g> {
    pages: &'g [Snippets<'g>],
    votes: FxHashMap<(Area<'g>, Topic<'g>), FxHashMap<Answer<'g>, Votes>>,
}

impl<'g> Custom<'g> {
    pub fn new(graph: &'g SymbolGraph, pages: &'g [Snippets<'g>], units: &[Vec<UnitId>]) -> Self {
        let mut custom = Self { pages, votes: FxHashMap::default() };
        for (page, units) in units.iter().enumerate() {
            for (unit, guest) in units.iter().filter_map(|&unit| Some((unit, graph.guest(unit)?))) {
                for (topic, answer, term) in answers(guest) {
                    for area in areas(pages, page) {
                        let answers = custom.votes.entry((area, topic)).or_default();
                        answers.entry(answer).or_insert(Votes { count: 0, unit, term }).count += 1;
                    }
                }
            }
        }
        custom
    }

    /// The answers of each area around a page that has any, the nearest and the commonest first.
    fn around(&self, page: usize, topic: Topic<'g>) -> impl Iterator<Item = Vec<(Answer<'g>, Votes)>> {
        areas(self.pages, page).filter_map(move |area| self.votes.get(&(area, topic))).map(|answers| {
            let mut answers: Vec<_> = answers.iter().map(|(answer, votes)| (*answer, *votes)).collect();
            answers.sort_unstable_by_key(|(answer, votes)| (std::cmp::Reverse(votes.count), answer.0.len(), *answer));
            answers
        })
    }

    pub fn import(&self, page: usize, name: &'g str) -> Option<Votes> {
        Some(self.around(page, Topic::Imported(name)).next()?[0].1)
    }

    /// Whether the page imports the name in several ways, or any page takes it from another part of the package.
    pub fn is_contested(&self, page: usize, name: &'g str, specifier: &str) -> bool {
        let answers = |area| self.votes.get(&(area, Topic::Imported(name))).into_iter().flat_map(|it| it.keys());
        let is_sibling = |other: &str| other != specifier && package_name(other) == package_name(specifier);
        answers(Area::Page(page)).any(|it| it.0 != specifier) || answers(Area::Folder("")).any(|it| is_sibling(it.0))
    }

    /// A variable of this name, if a third or more of those that are near get their value in one way.
    pub fn variable(&self, page: usize, name: &'g str) -> Option<Votes> {
        let answers = self.around(page, Topic::Assigned(name)).next()?;
        let ((maker, _), votes) = answers[0];
        (!maker.is_empty() && 3 * votes.count >= answers.iter().map(|it| it.1.count).sum::<usize>()).then_some(votes)
    }

    /// The specifiers of the project that examples import, the likeliest for this page first.
    pub fn specifiers(&self, page: usize) -> impl Iterator<Item = &'g str> {
        self.around(page, Topic::Packages).flatten().map(|((specifier, _), _)| specifier)
    }
}

fn areas<'g>(pages: &'g [Snippets<'g>], page: usize) -> impl Iterator<Item = Area<'g>> {
    let folders = pages[page].path.into_iter().flat_map(|path| path.ancestors()).filter(|folder| !folder.is_empty());
    [Area::Page(page)].into_iter().chain(folders.chain([""]).map(Area::Folder))
}

fn answers(guest: &Guest) -> Vec<(Topic<'_>, Answer<'_>, TermId)> {
    let (facts, symbols) = (&guest.facts, &guest.facts.symbols);
    let mut answers = Vec::new();
    for (import, link) in facts.imports.iter().zip(&guest.links) {
        if matches!(link, Destination::Package(_)) {
            answers.push((Topic::Packages, (import.specifier.as_str(), ""), SymbolFacts::UNKNOWN));
        }
    }
    for &(name, term) in &facts.bindings {
        let name = symbols.names[name].as_str();
        match imported(symbols, term) {
            // What one example takes from a file of the reader's says nothing about another.
            Some((import, _)) if facts.imports[import].specifier.starts_with('.') => {}
            Some((import, export)) => {
                let export = export.map_or("*", |export| symbols.names[export].as_str());
                answers.push((Topic::Imported(name), (facts.imports[import].specifier.as_str(), export), term));
            }
            None => answers.push((Topic::Assigned(name), (maker(symbols, term).unwrap_or_default(), ""), term)),
        }
    }
    for (term, it) in symbols.terms.iter_enumerated() {
        if let Term::Decl(decl) = *it
            && let Some(Form::Parameter(callback, _)) = symbols.form(symbols.decls[decl].ty)
        {
            let name = symbols.names[symbols.decls[decl].name].as_str();
            answers.push((Topic::Assigned(name), (taker(symbols, callback).unwrap_or_default(), ""), term));
        }
    }
    answers
}

/// The key that a callback is given under, or the first name of the call that it is passed to.
fn taker(facts: &SymbolFacts, expected: TermId) -> Option<&str> {
    match facts.form(expected)? {
        Form::Argument(call, _) => maker(facts, call),
        Form::Key(_, name) => Some(&facts.names[name]),
        _ => None,
    }
}

/// The import behind a binding, also through `require` and `await import`.
pub(super) fn imported(facts: &SymbolFacts, binding: TermId) -> Option<(ImportId, Option<NameId>)> {
    let (mut term, mut export) = (value_of(facts, binding), None);
    loop {
        match facts.terms[term] {
            Term::Import(import, name) => {
                return (name.is_none() || export.is_none()).then_some((import, name.or(export)));
            }
            Term::Member(inner, name) if export.is_none() => (term, export) = (inner, Some(name)),
            Term::Awaited(inner) | Term::Promise(inner) => term = inner,
            _ => return None,
        }
    }
}

fn value_of(facts: &SymbolFacts, binding: TermId) -> TermId {
    match facts.terms[binding] {
        Term::Decl(decl) if facts.decls[decl].kind == DeclKind::Variable => facts.decls[decl].ty,
        _ => binding,
    }
}

/// `z` for `z.string().min(1)`, and `Hono` for `new Hono()`.
fn maker(facts: &SymbolFacts, binding: TermId) -> Option<&str> {
    let (mut term, mut is_called) = (value_of(facts, binding), false);
    loop {
        let name = match facts.terms[term] {
            Term::Call(inner, _) | Term::New(inner, _) => {
                (term, is_called) = (inner, true);
                continue;
            }
            Term::Member(inner, _) | Term::Applied(inner, _) | Term::Awaited(inner) => {
                term = inner;
                continue;
            }
            Term::Global(name) | Term::Import(_, Some(name)) => &facts.names[name],
            Term::Import(_, None) => "*",
            Term::Decl(decl) => &facts.names[facts.decls[decl].name],
            _ => return None,
        };
        return is_called.then_some(name);
    }
}
