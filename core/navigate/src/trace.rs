//! Call trees, and the shortest way from one symbol or file to another.

use std::cell::RefCell;
use std::collections::VecDeque;

use fallow_host::SlashPath;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use tsify::Tsify;

use crate::{CallSite, Direction, Edge, FileId, Index, Page, Reached, SymbolId, SymbolKind, SymbolPlace, Target};

/// Each tree is a list in the order that it is read, cut to the limit from its deepest level up.
#[derive(Serialize, Tsify)]
pub struct CallTrace {
    /// The start. A file is the symbol `<module>`.
    #[tsify(type = "string")]
    pub file: SlashPath,
    pub line: u32,
    pub symbol: String,
    /// Always true: an unknown symbol is an error.
    pub symbol_found: bool,
    pub depth: u32,
    /// Always true: a call through a value that cannot be told is missed.
    pub best_effort: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub callers: Option<Vec<CallNode>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub callers_total: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub callees: Option<Vec<CallNode>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub callees_total: Option<usize>,
    /// The names of the start's own calls that could not be resolved.
    pub unresolved_callees: Vec<String>,
    /// How many calls of the start's name could not be resolved, and so may be callers.
    pub unresolved_callers: usize,
    /// Present when a destination was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path_kind: Option<PathKind>,
    /// From its first step to its last; each `call_line` is in the step before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<Vec<CallSite>>,
    pub reason: String,
}

#[derive(Serialize, Tsify)]
pub struct CallNode {
    #[serde(flatten)]
    pub site: CallSite,
    /// From 1. Its parent is the nearest node before it that is one less deep.
    pub depth: u32,
    /// The name of the definition that is called.
    pub imported_as: String,
    /// The same.
    pub local_name: String,
    /// It names a type.
    pub type_only: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum PathKind {
    Calls,
    /// From the destination to the start.
    ReverseCalls,
    Imports,
    ReverseImports,
    None,
}

type FindPath<'a> = &'a dyn Fn() -> Option<Vec<CallSite>>;

/// Tells getters and setters from fields, which the index lists alike.
pub struct Accessors<'a> {
    /// Gives the text of a file.
    read: &'a dyn Fn(&SlashPath) -> Option<String>,
    by_file: RefCell<FxHashMap<FileId, FxHashSet<SymbolId>>>,
}

impl<'a> Accessors<'a> {
    pub fn new(read: &'a dyn Fn(&SlashPath) -> Option<String>) -> Self {
        Self { read, by_file: RefCell::default() }
    }

    fn has(&self, index: &Index, symbol: SymbolId) -> bool {
        let find = || {
            let text = (self.read)(&index.file_of(symbol).path).unwrap_or_default();
            let lines = Vec::from_iter(text.lines());
            let is_accessor = |id: &SymbolId| {
                let (it, words) = (&index.symbols[*id], ["get", "set"]);
                let line = lines.get(it.line as usize - 1).filter(|_| it.kind == SymbolKind::Property);
                line.is_some_and(|line| words.iter().any(|word| line.contains(&format!("{word} {}(", it.name))))
            };
            index.file_of(symbol).symbols().filter(is_accessor).collect()
        };
        self.by_file.borrow_mut().entry(index.symbols[symbol].file).or_insert_with(find).contains(&symbol)
    }
}

impl Index {
    /// `directions` empty is no tree at all, for [`Self::trace_path`].
    pub fn trace_tree(
        &self,
        accessors: &Accessors,
        from: Target,
        directions: &[Direction],
        depth: u32,
        limit: usize,
    ) -> CallTrace {
        let (start, starts) = (self.head_of(from), self.symbols_of(from));
        let tree = |direction| {
            let reached = directions
                .contains(&direction)
                .then(|| self.reach_for_tree(accessors, from, &starts, direction, depth))?;
            Some((self.nodes(&reached[..reached.len().min(limit)], direction), reached.len()))
        };
        let ((callers, callers_total), (callees, callees_total)) =
            (tree(Direction::Callers).unzip(), tree(Direction::Callees).unzip());
        let SymbolPlace { file, line, symbol, kind } = self.place(start);
        let counts = [(callers_total, "callers"), (callees_total, "callees")];
        let counts = Vec::from_iter(counts.into_iter().filter_map(|(count, noun)| Some(format!("{} {noun}", count?))));
        CallTrace {
            file,
            line,
            symbol,
            symbol_found: true,
            depth,
            best_effort: true,
            callers,
            callers_total,
            callees,
            callees_total,
            unresolved_callees: if callees_total.is_some() { self.unresolved_in(&starts) } else { Vec::new() },
            unresolved_callers: match callers_total.is_some() && kind.is_member() {
                true => self.unresolved_calls(&self.symbols[start].name).len(),
                false => 0,
            },
            path_kind: None,
            path: None,
            reason: format!("{} within depth {depth}.", counts.join(" and ")),
        }
    }

    /// Calls from `from` to `to`, else calls the other way, else imports either way.
    pub fn trace_path(&self, accessors: &Accessors, from: Target, to: Target) -> CallTrace {
        let ways: [(PathKind, &str, FindPath); 4] = [
            (PathKind::Calls, "The shortest call path.", &|| self.call_path(accessors, from, to)),
            (PathKind::ReverseCalls, "No call path leads there; this one leads back.", &|| {
                self.call_path(accessors, to, from)
            }),
            (PathKind::Imports, "No call path either way; these imports lead there.", &|| self.import_path(from, to)),
            (PathKind::ReverseImports, "No call path either way; these imports lead back.", &|| {
                self.import_path(to, from)
            }),
        ];
        let found = ways.into_iter().find_map(|(kind, reason, find)| Some((kind, reason, find()?)));
        let [own, other] = [from, to].map(|target| self.symbols[self.head_of(target)].file);
        let apart = match own == other {
            true => format!("No call path either way; both are in {}.", self.files[own].path),
            false => "No calls or imports join them, either way.".to_owned(),
        };
        let (kind, reason, path) = found.unwrap_or((PathKind::None, &apart, Vec::new()));
        let start = self.trace_tree(accessors, from, &[], path.len().saturating_sub(1) as u32, 0);
        CallTrace { path_kind: Some(kind), path: Some(path), reason: reason.to_owned(), ..start }
    }

    fn head_of(&self, target: Target) -> SymbolId {
        match target {
            Target::File(file) => self.files[file].top,
            Target::Symbol(symbol) => symbol,
        }
    }

    /// A file or a type stands for all that is in it.
    fn symbols_of(&self, target: Target) -> Vec<SymbolId> {
        match target {
            Target::File(file) => [self.files[file].top].into_iter().chain(self.files[file].symbols()).collect(),
            Target::Symbol(symbol) if self.runs_nested(symbol) => vec![symbol],
            Target::Symbol(symbol) => self.with_nested(symbol),
        }
    }

    /// Calls, uses of accessors, and functions that are handed on to be called.
    fn may_run(&self, accessors: &Accessors, edge: &Edge) -> bool {
        match self.symbols[edge.to].kind {
            SymbolKind::Function | SymbolKind::Method => true,
            SymbolKind::Property => edge.is_call || accessors.has(self, edge.to),
            _ => edge.is_call,
        }
    }

    fn reach_for_tree(
        &self,
        accessors: &Accessors,
        from: Target,
        starts: &[SymbolId],
        direction: Direction,
        depth: u32,
    ) -> Vec<Reached> {
        // What uses a constant or a type is its callers, as far as a reader is concerned.
        let is_used = |edge: &Edge| direction == Direction::Callers && from == Target::Symbol(edge.to);
        let mut reached = self.reach(starts, direction, depth, |edge| self.may_run(accessors, edge) || is_used(edge));
        if reached.is_empty() {
            reached = self.reach(starts, direction, 1, |_| direction == Direction::Callers);
        }
        reached
    }

    /// Depth first.
    fn nodes(&self, reached: &[Reached], direction: Direction) -> Vec<CallNode> {
        let mut below: FxHashMap<Option<usize>, Vec<usize>> = FxHashMap::default();
        reached.iter().enumerate().rev().for_each(|(at, step)| below.entry(step.previous).or_default().push(at));
        let (mut pending, mut nodes) = (below.remove(&None).unwrap_or_default(), Vec::new());
        while let Some(at) = pending.pop() {
            let Reached { edge, depth, .. } = &reached[at];
            let called = &self.symbols[edge.to];
            nodes.push(CallNode {
                site: if direction == Direction::Callers { self.caller(edge) } else { self.callee(edge) },
                depth: *depth,
                imported_as: called.name.to_string(),
                local_name: called.name.to_string(),
                type_only: matches!(called.kind, SymbolKind::Type | SymbolKind::Interface),
            });
            pending.extend(below.remove(&Some(at)).into_iter().flatten());
        }
        nodes
    }

    fn call_path(&self, accessors: &Accessors, from: Target, to: Target) -> Option<Vec<CallSite>> {
        let (starts, ends) = (self.symbols_of(from), FxHashSet::from_iter(self.symbols_of(to)));
        if let Some(&shared) = starts.iter().find(|it| ends.contains(it)) {
            return Some(vec![self.first_step(shared)]);
        }
        // Only where calls alone lead nowhere do callbacks count.
        let ways: [&dyn Fn(&Edge) -> bool; 2] =
            [&|edge| edge.is_call, &|edge| self.may_run(accessors, edge) || ends.contains(&edge.to)];
        ways.into_iter().find_map(|follows| {
            let reached = self.reach(&starts, Direction::Callees, u32::MAX, follows);
            let last = reached.iter().find(|step| ends.contains(&step.symbol))?;
            let steps: Vec<&Reached> =
                std::iter::successors(Some(last), |step| Some(&reached[step.previous?])).collect();
            let first = self.first_step(steps.last()?.edge.from);
            Some([first].into_iter().chain(steps.iter().rev().map(|step| self.callee(&step.edge))).collect())
        })
    }

    fn import_path(&self, from: Target, to: Target) -> Option<Vec<CallSite>> {
        let [from, to] = [from, to].map(|target| self.symbols[self.head_of(target)].file);
        let (mut came_from, mut queue) =
            (FxHashMap::<FileId, Option<FileId>>::from_iter([(from, None)]), VecDeque::from([from]));
        while let Some(file) = queue.pop_front().filter(|_| !came_from.contains_key(&to)) {
            for &next in &self.files[file].imports {
                came_from.entry(next).or_insert_with(|| {
                    queue.push_back(next);
                    Some(file)
                });
            }
        }
        came_from.get(&to).filter(|_| from != to)?;
        let files: Vec<FileId> = std::iter::successors(Some(to), |file| came_from[file]).collect();
        Some(files.iter().rev().map(|&file| self.first_step(self.files[file].top)).collect())
    }

    fn first_step(&self, symbol: SymbolId) -> CallSite {
        CallSite {
            place: self.place(symbol),
            confidence: crate::CallConfidence::Exact,
            via: None,
            call_line: None,
            is_reference: false,
        }
    }
}

impl CallTrace {
    pub fn write(&self, page: &mut Page) {
        if let Some(path) = &self.path {
            page.line(0, &self.reason);
            for (at, step) in path.iter().enumerate() {
                let called = step.call_line.map(|line| format!(", from line {line}")).unwrap_or_default();
                let name =
                    if step.place.symbol == crate::TOP_LEVEL { step.place.file.to_string() } else { step.place.text() };
                page.line(1, &format!("{}{name}{}{called}", if at > 0 { "→ " } else { "" }, step.remarks()));
            }
            return;
        }
        page.line(0, &format!("{}:{} {}", self.file, self.line, self.symbol));
        for (title, nodes, total) in
            [("Callers", &self.callers, self.callers_total), ("Callees", &self.callees, self.callees_total)]
        {
            let Some((nodes, total)) = nodes.as_ref().zip(total) else { continue };
            (total == 0).then(|| page.line(0, &format!("No {} found.", title.to_lowercase())));
            page.heading(&format!("{title} to depth {}", self.depth), nodes.len(), total);
            nodes
                .iter()
                .for_each(|node| page.line(node.depth as usize, &(node.site.place.text() + &node.site.remarks())));
        }
        if self.unresolved_callers > 0 {
            page.line(
                0,
                &format!("Callers are a lower bound: {} calls of this name are unresolved.", self.unresolved_callers),
            );
        }
        if !self.unresolved_callees.is_empty() {
            page.line(0, &format!("Callees are a lower bound; unresolved: {}", self.unresolved_callees.join(", ")));
        }
    }
}
