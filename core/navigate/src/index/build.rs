//! Joins linked files into one index.

use fallow_graph::linked::{DefinitionRef, LinkedFile};
use fallow_syntax::Definition;
use rustc_hash::FxHashSet;

use super::{Edge, File, FileId, Index, Symbol, SymbolId, TOP_LEVEL};
use crate::SymbolKind;

/// A call through a member with more implementations than this says too little about any one of them.
const MOST_IMPLEMENTATIONS: usize = 200;

impl Index {
    /// Each family is a list of files that refer to one another by their place in it.
    pub fn new(families: &[Vec<LinkedFile>]) -> Self {
        let (files, symbols, by_path, by_name, aliases, outgoing, incoming, unresolved, derived) = Default::default();
        let mut index = Self {
            files,
            symbols,
            gaps: Vec::new(),
            by_path,
            by_name,
            aliases,
            outgoing,
            incoming,
            unresolved,
            derived,
        };
        let mut first = 0;
        for family in families {
            family.iter().for_each(|file| index.add_file(file, first));
            index.outgoing.resize(index.symbols.len(), Vec::new());
            family.iter().enumerate().for_each(|(at, file)| index.add_links(FileId::new(first + at), file, first));
            first += family.len();
        }
        index.link_overrides();
        index.add_dispatch();
        index.incoming.resize(index.symbols.len(), Vec::new());
        for edge in index.outgoing.iter().flatten() {
            index.incoming[edge.to].push(*edge);
        }
        let symbols = &index.symbols;
        index.incoming.iter_mut().for_each(|edges| edges.sort_by_key(|edge| (symbols[edge.from].file, edge.line)));
        index
    }

    fn add_file(&mut self, linked: &LinkedFile, first: usize) {
        let (file, top) = (self.files.next_idx(), self.symbols.next_idx());
        let whole = Definition {
            name: TOP_LEVEL.into(),
            kind: fallow_syntax::DefinitionKind::Module,
            offset: 0,
            span: 0..u32::MAX,
            doc_start: 0,
            parent: None,
        };
        for definition in [&whole].into_iter().chain(&linked.definitions) {
            let line = |offset| linked.lines.position(offset).line;
            self.symbols.push(Symbol {
                file,
                name: definition.name.clone(),
                kind: definition.kind.into(),
                parent: definition.parent.map(|parent| top + 1 + parent.index()),
                members: Vec::new(),
                line: line(definition.offset),
                first_line: line(definition.span.start),
                last_line: line(definition.span.end).min(linked.lines.line_count().max(1)),
                bytes: definition.span.clone(),
                doc_start: definition.doc_start,
                is_test: linked.is_test,
                supertypes: Vec::new(),
                subtypes: Vec::new(),
            });
        }
        self.by_path.insert(linked.path.clone(), file);
        self.files.push(File {
            path: linked.path.clone(),
            language: linked.language,
            line_count: linked.lines.line_count(),
            is_test: linked.is_test,
            entry: linked.entry.clone(),
            imports: linked.imports.iter().map(|it| FileId::new(first + it)).filter(|it| *it != file).collect(),
            importers: Vec::new(),
            top,
            symbol_count: linked.definitions.len(),
        });
        for symbol in self.files[file].symbols() {
            self.by_name.entry(self.symbols[symbol].name.clone()).or_default().push(symbol);
            self.symbols[symbol].parent.inspect(|&parent| self.symbols[parent].members.push(symbol));
        }
        let tests: Vec<SymbolId> = linked.tests.iter().flat_map(|it| self.with_nested(top + 1 + it.index())).collect();
        tests.into_iter().for_each(|test| self.symbols[test].is_test = true);
    }

    fn add_links(&mut self, file: FileId, linked: &LinkedFile, first: usize) {
        for imported in self.files[file].imports.clone() {
            self.files[imported].importers.push(file);
        }
        let files = &self.files;
        let symbol = |it: DefinitionRef| files[FileId::new(first + it.file)].top + 1 + it.definition.index();
        for &(ref name, target) in &linked.aliases {
            self.aliases.entry(name.clone()).or_default().push((file, symbol(target)));
        }
        for &(member, owner) in &linked.owners {
            let (member, owner) = (files[file].top + 1 + member.index(), symbol(owner));
            self.symbols[member].parent = Some(owner);
            self.symbols[owner].members.push(member);
        }
        for &(own, base) in &linked.supertypes {
            let (own, base) = (files[file].top + 1 + own.index(), symbol(base));
            if own != base && !self.symbols[own].supertypes.contains(&base) {
                self.symbols[own].supertypes.push(base);
                self.symbols[base].subtypes.push(own);
            }
        }
        let owners = Owners::new(&files[file], linked);
        let mut uses = linked.uses.clone();
        uses.sort_unstable();
        for used in uses {
            let (from, to, line) =
                (owners.at(used.offset), symbol(used.target), linked.lines.position(used.offset).line);
            let is_constructed = used.is_call && self.symbols[to].kind == SymbolKind::Class;
            let members = self.symbols[to].members.iter().filter(|_| is_constructed).copied();
            let constructor = members.clone().find(|it| self.symbols[*it].is_constructor());
            for to in [to].into_iter().chain(constructor) {
                let edge = Edge { from, to, line, is_call: used.is_call, by_name: used.by_name, via: None };
                let on_this_line = self.outgoing[from].iter().rev().take(64).take_while(|other| other.line == line);
                if !on_this_line.into_iter().any(|other| *other == edge) {
                    self.outgoing[from].push(edge);
                }
            }
        }
        for (offset, name) in &linked.unresolved {
            self.unresolved
                .entry(name.clone())
                .or_default()
                .push((owners.at(*offset), linked.lines.position(*offset).line));
        }
    }

    /// Pairs each member with those of its name in the supertypes of its owner, at any distance.
    fn link_overrides(&mut self) {
        let mut pairs = Vec::new();
        let is_function = |it: &Symbol| matches!(it.kind, SymbolKind::Function | SymbolKind::Method);
        let stated = self.symbols.iter_enumerated().filter(|(_, it)| is_function(it));
        let stated = Vec::from_iter(stated.flat_map(|(own, it)| it.supertypes.iter().map(move |&base| (own, base))));
        for (owner, symbol) in
            self.symbols.iter_enumerated().filter(|(_, it)| !it.supertypes.is_empty() && !is_function(it))
        {
            let (mut seen, mut pending) = (FxHashSet::from_iter([owner]), symbol.supertypes.clone());
            while let Some(base) = pending.pop() {
                if !seen.insert(base) {
                    continue;
                }
                pending.extend(&self.symbols[base].supertypes);
                let may_override = |it: &Symbol| !it.is_constructor() && !it.name.starts_with('#');
                for &own in symbol.members.iter().filter(|it| may_override(&self.symbols[**it])) {
                    let is_namesake = |it: &&SymbolId| self.symbols[**it].name == self.symbols[own].name;
                    pairs.extend(
                        self.symbols[base].members.iter().filter(is_namesake).map(|&inherited| (own, inherited)),
                    );
                }
            }
        }
        self.add_overrides(pairs);
        // A member that was paired by itself, as that of a literal is, also stands in for what its base does.
        let further =
            |&(own, base): &(SymbolId, SymbolId)| self.symbols[base].supertypes.iter().map(move |&it| (own, it));
        self.add_overrides(stated.iter().flat_map(further).collect());
    }

    fn add_overrides(&mut self, pairs: Vec<(SymbolId, SymbolId)>) {
        for (own, inherited) in pairs {
            if own != inherited && !self.symbols[own].supertypes.contains(&inherited) {
                self.symbols[own].supertypes.push(inherited);
                self.symbols[inherited].subtypes.push(own);
            }
        }
    }

    /// A call of a member can reach whatever overrides it, unless it comes from the override, as `super.run()` does.
    fn add_dispatch(&mut self) {
        let symbols = &self.symbols;
        for edges in self.outgoing.iter_mut() {
            let is_dispatched = |edge: &&Edge| {
                let Symbol { kind, name, subtypes, .. } = &symbols[edge.to];
                let is_from_override = symbols[edge.from].name == *name && subtypes.contains(&edge.from);
                edge.is_call && kind.is_member() && subtypes.len() <= MOST_IMPLEMENTATIONS && !is_from_override
            };
            let dispatch =
                |&edge: &Edge| symbols[edge.to].subtypes.iter().map(move |&to| Edge { to, via: Some(edge.to), ..edge });
            let dispatched: Vec<Edge> = edges.iter().filter(is_dispatched).flat_map(dispatch).collect();
            if !dispatched.is_empty() {
                edges.extend(dispatched);
                edges.sort_by_key(|edge| edge.line);
            }
        }
    }
}

impl Symbol {
    pub fn is_constructor(&self) -> bool {
        self.kind == SymbolKind::Method && matches!(self.name.as_str(), "constructor" | "__init__")
    }
}

/// From each offset on, the innermost symbol there.
struct Owners(Vec<(u32, SymbolId)>);

impl Owners {
    fn new(file: &File, linked: &LinkedFile) -> Self {
        let (mut changes, mut open) = (vec![(0, file.top)], vec![(u32::MAX, file.top)]);
        let spans = linked.definitions.iter().map(|it| it.span.clone()).zip(file.symbols());
        for (span, symbol) in spans.chain([(u32::MAX - 1..u32::MAX, file.top)]) {
            while let [.., (_, outer), (end, _)] = open[..]
                && end <= span.start
            {
                changes.push((end, outer));
                open.pop();
            }
            changes.push((span.start, symbol));
            open.push((span.end, symbol));
        }
        Self(changes)
    }

    fn at(&self, offset: u32) -> SymbolId {
        self.0[self.0.partition_point(|&(start, _)| start <= offset).saturating_sub(1)].1
    }
}
