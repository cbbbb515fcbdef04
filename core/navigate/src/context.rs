//! All that surrounds one symbol or file.

use fallow_host::SlashPath;
use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

use crate::{CallSite, Direction, Edge, FileId, Index, Page, SymbolId, SymbolKind, SymbolPlace, Target, first_of};

const TEST_DEPTH: u32 = 3;
/// An outline is the point of asking about a file or a class, so it gets this many times the room of other lists.
const OUTLINE_ROOM: usize = 4;
const LONGEST_CODE_LINE: usize = 400;

#[derive(Clone, Copy)]
pub struct Limits {
    pub items: usize,
    pub code_lines: usize,
}

/// Each list is cut to the limit, and its total counts all.
#[derive(Default, Serialize, Tsify)]
pub struct SymbolContext {
    /// Absent when the target is ambiguous. A file is the symbol `<module>`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<OutlineItem>,
    /// What an ambiguous target can mean; ask again with `file:line`. Beside a `target`, its namesakes.
    pub candidates: Vec<SymbolPlace>,
    pub candidates_total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<Excerpt>,
    /// Product code first. For a file, the calls from other files.
    pub callers: Vec<CallSite>,
    pub callers_total: usize,
    /// Whether there may be more callers, among `possible_callers` or in files that could not be read.
    pub is_lower_bound: bool,
    /// Calls of this name on something that could not be told, or on a type that its owner may stand in for.
    pub possible_callers: Vec<SymbolPlace>,
    pub possible_callers_total: usize,
    /// Where it is named without being called.
    pub references: Vec<CallSite>,
    pub references_total: usize,
    pub callees: Vec<CallSite>,
    pub callees_total: usize,
    pub supertypes: Vec<SymbolPlace>,
    /// What extends, implements or overrides it, at any distance.
    pub subtypes: Vec<SymbolPlace>,
    pub subtypes_total: usize,
    /// For a file, its outline.
    pub members: Vec<OutlineItem>,
    pub members_total: usize,
    #[tsify(type = "string[]")]
    pub imports: Vec<SlashPath>,
    pub imports_total: usize,
    #[tsify(type = "string[]")]
    pub importers: Vec<SlashPath>,
    pub importers_total: usize,
    /// Test files that reach it within three calls, the nearest first.
    pub tests: Vec<ReachingTest>,
    pub tests_total: usize,
}

#[derive(Serialize, Tsify)]
pub struct OutlineItem {
    #[serde(flatten)]
    pub place: SymbolPlace,
    pub end_line: u32,
}

#[derive(Serialize, Tsify)]
pub struct Excerpt {
    pub start_line: u32,
    pub text: String,
    pub lines_omitted: usize,
}

#[derive(Serialize, Tsify)]
pub struct ReachingTest {
    /// Its nearest call.
    #[serde(flatten)]
    pub site: CallSite,
    /// 1 for a direct call.
    pub depth: u32,
}

impl Index {
    /// `read` gives the text of a file.
    pub fn context(
        &self,
        targets: &[Target],
        limits: Limits,
        read: impl Fn(&SlashPath) -> Option<String>,
    ) -> SymbolContext {
        let symbol_of = |target: &Target| match *target {
            Target::File(file) => self.files[file].top,
            Target::Symbol(symbol) => symbol,
        };
        let (mut context, candidates) = match *targets {
            [Target::File(file)] => (self.of_file(file, limits.items), Vec::new()),
            [Target::Symbol(symbol)] => {
                let text = (limits.code_lines > 0).then(|| read(&self.file_of(symbol).path)).flatten();
                let code = text.map(|text| self.excerpt(symbol, &text, limits.code_lines));
                let namesakes = self.named(&self.symbols[symbol].name).iter().copied().filter(|it| *it != symbol);
                (SymbolContext { code, ..self.of_symbol(symbol, limits.items) }, namesakes.collect())
            }
            _ => (SymbolContext::default(), targets.iter().map(symbol_of).collect()),
        };
        (context.candidates, context.candidates_total) = first_of(candidates, limits.items, |it| self.place(it));
        context
    }

    /// The nearest call from each test file that reaches one of `starts` within `depth` steps.
    pub fn reaching_tests(&self, starts: &[SymbolId], depth: u32) -> Vec<ReachingTest> {
        let mut files = FxHashSet::default();
        let reached = self.reach(starts, Direction::Callers, depth, |_| true).into_iter();
        let tests = reached.filter(|it| self.is_run_as_test(it.symbol) && files.insert(self.symbols[it.symbol].file));
        tests
            .map(|it| ReachingTest { site: self.caller(&Edge { by_name: it.by_name, ..it.edge }), depth: it.depth })
            .collect()
    }

    /// Unlike a helper, which tests import and no runner starts.
    pub fn is_run_as_test(&self, symbol: SymbolId) -> bool {
        let file = self.file_of(symbol);
        let name = file.path.file_name();
        let is_named_so =
            [".test.", ".spec.", "_test."].iter().any(|mark| name.contains(mark)) || name.starts_with("test_");
        self.symbols[symbol].is_test && (!file.is_test || file.importers.is_empty() || is_named_so)
    }

    pub fn outline_item(&self, symbol: SymbolId) -> OutlineItem {
        OutlineItem { place: self.place(symbol), end_line: self.symbols[symbol].last_line }
    }

    /// The symbols of a file and their members, without what is inside functions.
    pub fn outline(&self, file: FileId) -> Vec<SymbolId> {
        let is_function = |it: SymbolId| matches!(self.symbols[it].kind, SymbolKind::Function | SymbolKind::Method);
        let is_local = |it| self.lineage(it).skip(1).any(|outer| is_function(outer) && self.encloses(outer, it));
        self.files[file].symbols().filter(|&it| !is_local(it)).collect()
    }

    fn of_symbol(&self, symbol: SymbolId, limit: usize) -> SymbolContext {
        let facts = &self.symbols[symbol];
        let inside = self.with_nested(symbol);
        let mut context = self.of_edges(symbol, self.incoming(symbol).to_vec(), &inside, limit);
        let outgoing = inside.iter().flat_map(|&it| self.outgoing(it)).filter(|edge| edge.is_call);
        // A class stands for its constructor, and calls among its own members are its own business.
        let is_shown = |edge: &&Edge| {
            let is_own = self.symbols[edge.to].parent == Some(symbol) && facts.kind == SymbolKind::Class;
            !is_own && edge.via.is_none() && !self.symbols[edge.to].is_constructor()
        };
        let (mut callees, mut seen) = (Vec::from_iter(outgoing.filter(is_shown)), FxHashSet::default());
        callees.sort_by_key(|edge| edge.line);
        callees.retain(|edge| seen.insert(edge.to));
        (context.callees, context.callees_total) = first_of(callees, limit, |edge| self.callee(edge));

        let possible = if facts.kind.is_member() { self.possible_calls(symbol) } else { Vec::new() };
        context.is_lower_bound = !possible.is_empty();
        let place = |(from, line)| SymbolPlace { line, ..self.place(from) };
        (context.possible_callers, context.possible_callers_total) = first_of(possible, limit, place);
        context.supertypes = facts.supertypes.iter().map(|&it| self.place(it)).collect();
        (context.subtypes, context.subtypes_total) = first_of(self.heirs(symbol), limit, |it| self.place(it));
        (context.members, context.members_total) =
            first_of(facts.members.clone(), limit.saturating_mul(OUTLINE_ROOM), |it| self.outline_item(it));
        context
    }

    /// The calls that may reach a member without being known to, each as the calling symbol and the line.
    fn possible_calls(&self, member: SymbolId) -> Vec<(SymbolId, u32)> {
        let facts = &self.symbols[member];
        let calls = |it| self.incoming(it).iter().filter(|edge| edge.is_call).map(|edge| (edge.from, edge.line));
        let known: FxHashSet<(SymbolId, u32)> = calls(member).collect();
        // Only TypeScript takes any value of the right shape for a type without being told.
        let shape_of = |it: SymbolId| {
            let is_shape = |it: &SymbolId| matches!(self.symbols[*it].kind, SymbolKind::Interface | SymbolKind::Type);
            self.symbols[it].parent.filter(is_shape).filter(|_| self.file_of(it).language == "typescript")
        };
        let mut possible = self.unresolved_calls(&facts.name).to_vec();
        if shape_of(member).is_none() && !matches!(self.file_of(member).language, "python" | "rust" | "go") {
            let names = |owner: SymbolId| self.symbols[owner].members.iter().map(|it| &self.symbols[*it].name);
            let own: FxHashSet<_> = facts.parent.into_iter().flat_map(names).collect();
            // Members may be optional or inherited, so one that nothing else calls gets the benefit of the doubt.
            let fits = |shape| known.is_empty() || names(shape).all(|name| own.contains(name));
            let signatures = self.named(&facts.name).iter().filter(|it| shape_of(**it).is_some_and(fits));
            possible.extend(signatures.flat_map(|it| calls(*it)).filter(|call| !known.contains(call)));
            possible.sort_by_key(|&(from, line)| (self.symbols[from].file, line, from));
            possible.dedup();
        }
        possible
    }

    fn of_file(&self, id: FileId, limit: usize) -> SymbolContext {
        let file = &self.files[id];
        let inside: Vec<SymbolId> = file.symbols().collect();
        let is_from_outside =
            |edge: &&Edge| self.symbols[edge.from].file != id && !self.symbols[edge.to].is_constructor();
        let incoming = inside.iter().flat_map(|&it| self.incoming(it)).filter(is_from_outside).copied().collect();
        let mut context = self.of_edges(file.top, incoming, &inside, limit);
        let paths = |files: &[FileId]| first_of(files.to_vec(), limit, |it| self.files[it].path.clone());
        (context.imports, context.imports_total) = paths(&file.imports);
        (context.importers, context.importers_total) = paths(&file.importers);
        (context.members, context.members_total) =
            first_of(self.outline(id), limit.saturating_mul(OUTLINE_ROOM), |it| self.outline_item(it));
        context
    }

    fn of_edges(&self, target: SymbolId, mut incoming: Vec<Edge>, inside: &[SymbolId], limit: usize) -> SymbolContext {
        let from = |edge: &Edge| &self.symbols[edge.from];
        incoming.sort_by_key(|edge| {
            (from(edge).is_test, from(edge).file, edge.line, !edge.is_call, edge.via, edge.by_name)
        });
        incoming.dedup_by_key(|edge| (edge.from, edge.line));
        let (calls, references): (Vec<Edge>, Vec<Edge>) = incoming.into_iter().partition(|edge| edge.is_call);
        let site = |edge: Edge| CallSite { is_reference: false, ..self.caller(&edge) };
        let mut context = SymbolContext { target: Some(self.outline_item(target)), ..SymbolContext::default() };
        (context.callers, context.callers_total) = first_of(calls, limit, site);
        (context.references, context.references_total) = first_of(references, limit, site);
        (context.tests, context.tests_total) = first_of(self.reaching_tests(inside, TEST_DEPTH), limit, |it| it);
        context
    }

    fn heirs(&self, symbol: SymbolId) -> Vec<SymbolId> {
        let (mut all, mut seen, mut next) = (vec![symbol], FxHashSet::from_iter([symbol]), 0);
        while let Some(&base) = all.get(next) {
            all.extend(self.symbols[base].subtypes.iter().filter(|it| seen.insert(**it)));
            next += 1;
        }
        all.split_off(1)
    }

    fn excerpt(&self, symbol: SymbolId, text: &str, most_lines: usize) -> Excerpt {
        let facts = &self.symbols[symbol];
        let comments = text.get(facts.doc_start as usize..facts.bytes.start as usize).unwrap_or_default();
        let (doc_lines, code_lines) =
            (comments.matches('\n').count(), (facts.last_line - facts.first_line + 1) as usize);
        // The comments above it are shown when they take no room from the code.
        let above = if doc_lines + code_lines <= most_lines { doc_lines } else { 0 };
        let start_line = facts.first_line.saturating_sub(above as u32).max(1);
        let lines = text.lines().skip(start_line as usize - 1).take((above + code_lines).min(most_lines));
        let shorten = |line: &str| match line.char_indices().nth(LONGEST_CODE_LINE) {
            Some((end, _)) => format!("{}…", &line[..end]),
            None => line.to_owned(),
        };
        let text = Vec::from_iter(lines.map(shorten)).join("\n");
        Excerpt { start_line, text, lines_omitted: code_lines.saturating_sub(most_lines) }
    }
}

impl SymbolContext {
    pub fn write(&self, page: &mut Page) {
        let places =
            |list: &[SymbolPlace]| Vec::from_iter(list.iter().map(|it| format!("{} ({})", it.text(), it.kind.name())));
        let lines = |count: usize| if count == 1 { "line" } else { "lines" };
        let Some(OutlineItem { place, end_line }) = &self.target else {
            return page.list(
                "Ambiguous; ask again with one file:line",
                self.candidates_total,
                places(&self.candidates),
            );
        };
        page.line(
            0,
            &match place.symbol == crate::TOP_LEVEL {
                true => format!("file {} ({end_line} {})", place.file, lines(*end_line as usize)),
                false => format!("{} {} {}:{}-{end_line}", place.kind.name(), place.symbol, place.file, place.line),
            },
        );
        if let Some(Excerpt { start_line, text, lines_omitted }) = &self.code {
            text.lines().zip(*start_line..).for_each(|(line, number)| page.line(0, &format!("{number}| {line}")));
            (*lines_omitted > 0).then(|| page.line(0, &format!("… {lines_omitted} more {}", lines(*lines_omitted))));
        }
        let member = |it: &OutlineItem| {
            format!("{}-{} {} {}", it.place.line, it.end_line, it.place.kind.name(), it.place.symbol)
        };
        page.list("Members", self.members_total, self.members.iter().map(member).collect());
        page.list("Imports", self.imports_total, self.imports.iter().map(SlashPath::to_string).collect());
        page.list("Imported by", self.importers_total, self.importers.iter().map(SlashPath::to_string).collect());
        page.sites("Callers", self.callers_total, &self.callers);
        (self.callers_total == 0).then(|| page.line(0, "No callers found."));
        let possible = self.possible_callers.iter().map(SymbolPlace::text).collect();
        page.list(
            "Callers are a lower bound; calls of this name that may reach it",
            self.possible_callers_total,
            possible,
        );
        page.sites("Named without a call", self.references_total, &self.references);
        page.sites("Callees", self.callees_total, &self.callees);
        page.list("Extends or implements", self.supertypes.len(), places(&self.supertypes));
        page.list("Subtypes and implementations", self.subtypes_total, places(&self.subtypes));
        let test = |it: &ReachingTest| {
            format!("{}:{} depth {}{}", it.site.place.file, it.site.place.line, it.depth, it.site.remarks())
        };
        page.list("Tests", self.tests_total, self.tests.iter().map(test).collect());
        page.list(
            "Others of this name",
            self.candidates_total,
            places(&self.candidates[..self.candidates.len().min(3)]),
        );
    }
}
