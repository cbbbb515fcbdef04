//! What is known of the two functions of a candidate.

use fallow_dupes::{CloneGroup, CloneInstance};
use fallow_findings::group::CodeOwners;
use fallow_host::SlashPath;
use fallow_navigate::context::{Limits, SymbolContext};
use fallow_navigate::{Index, SymbolId, Target};
use fallow_similar::{Function, Reproduced, effects};
use fallow_trace::{Tracer, trace_file};
use serde::Serialize;
use serde_json::json;
use tsify::Tsify;

use crate::operations::inspect::EvidenceScope::{self, File, Symbol};
use crate::operations::inspect::{EvidenceSection, EvidenceStatus, churn_of};
use crate::run::Run;
use crate::words::counted;

const MOST_ITEMS: usize = 10;
const MOST_LINES: usize = 80;
const LONGEST_LINE: usize = 200;

#[derive(Serialize, Tsify)]
pub struct PairEvidence {
    pub left: FunctionEvidence,
    pub right: FunctionEvidence,
    /// The clone groups of `fallow dupes` that touch either function.
    pub deterministic_duplication: EvidenceSection,
}

#[derive(Serialize, Tsify)]
pub struct FunctionEvidence {
    pub source: EvidenceSection,
    pub graph: EvidenceSection,
    pub ownership: EvidenceSection,
    pub churn: EvidenceSection,
    pub tests: EvidenceSection,
    pub side_effects: EvidenceSection,
}

impl PairEvidence {
    pub(super) fn gather(run: &Run, found: &Reproduced) -> Self {
        let (index, tracer) = (&*run.index(), &Tracer::new(run.session));
        let symbols = found.functions.each_ref().map(|function| symbol_of(index, function));
        let [left, right] = [0, 1].map(|side| {
            let (function, symbol, other) = (&found.functions[side], symbols[side], symbols[1 - side]);
            Side { run, index, tracer, function, symbol, other }.evidence()
        });
        Self { left, right, deterministic_duplication: duplication(found) }
    }
}

/// The definition whose value the function is: the innermost around it, if that has its name.
fn symbol_of(index: &Index, function: &Function) -> Option<SymbolId> {
    let mut symbols = index.files[index.file_at(&function.path)?].symbols();
    let symbol = symbols.rfind(|&it| index.symbols[it].bytes.contains(&function.bytes.start))?;
    (index.symbols[symbol].name == function.name).then_some(symbol)
}

fn unavailable(scope: EvidenceScope, why: &str) -> EvidenceSection {
    EvidenceSection::missing(EvidenceStatus::Unavailable, scope, why)
}

struct Side<'a> {
    run: &'a Run<'a>,
    index: &'a Index,
    tracer: &'a Tracer<'a>,
    function: &'a Function,
    symbol: Option<SymbolId>,
    /// That of the other function.
    other: Option<SymbolId>,
}

impl Side<'_> {
    fn evidence(&self) -> FunctionEvidence {
        let path = &self.function.path;
        let text = self.run.session.project.read_text(path).ok();
        let unreadable = || unavailable(Symbol, "The file can no longer be read.");
        let (graph, tests) = match self.symbol {
            Some(symbol) => {
                let limits = Limits { items: MOST_ITEMS, code_lines: 0 };
                let context = self.index.context(&[Target::Symbol(symbol)], limits, |_| None);
                (self.graph(symbol, &context), self.tests(&context))
            }
            None => {
                let untraced = || unavailable(Symbol, "It has no declaration of its own whose callers can be traced.");
                (untraced(), untraced())
            }
        };
        FunctionEvidence {
            source: text.as_deref().map_or_else(unreadable, |text| self.source(text)),
            graph,
            ownership: self.ownership(path),
            churn: churn_of(self.run, path),
            tests,
            side_effects: text.as_deref().map_or_else(unreadable, |text| self.side_effects(text)),
        }
    }

    fn source(&self, text: &str) -> EvidenceSection {
        let &Function { start_line, end_line, .. } = self.function;
        let count = (end_line - start_line + 1) as usize;
        let shorten = |line: &str| match line.char_indices().nth(LONGEST_LINE) {
            Some((end, _)) => format!("{}…", &line[..end]),
            None => line.to_owned(),
        };
        let lines = text.lines().skip(start_line as usize - 1).take(count.min(MOST_LINES));
        let data = json!({
            "start_line": start_line,
            "text": Vec::from_iter(lines.map(shorten)).join("\n"),
            "lines_omitted": count.saturating_sub(MOST_LINES),
        });
        EvidenceSection::new(Symbol, data, counted(count, "line"))
    }

    fn graph(&self, symbol: SymbolId, context: &SymbolContext) -> EvidenceSection {
        let (index, file) = (self.index, trace_file(self.tracer, self.function.module));
        let outermost = &index.symbols[index.lineage(symbol).last().unwrap_or(symbol)].name;
        let exports = &self.run.session.modules[self.function.module].facts.module.exports;
        let is_top_exported = exports.iter().any(|it| it.local_name().unwrap_or(&it.name) == *outermost);
        let is_exported = is_top_exported && index.outline(index.symbols[symbol].file).contains(&symbol);
        let mut outgoing = index.with_nested(symbol).into_iter().flat_map(|it| index.outgoing(it));
        let uses_other = self.other.map(|other| outgoing.any(|edge| edge.to == other));
        let data = json!({
            "symbol": index.qualified_name(symbol),
            "is_exported": is_exported,
            "file_reachable": file.is_reachable,
            "file_is_entry_point": file.is_entry_point,
            "uses_other": uses_other,
            "callers": context.callers,
            "callers_total": context.callers_total,
            "is_lower_bound": context.is_lower_bound || self.has_gaps(),
            "references_total": context.references_total,
            "callees": context.callees,
            "callees_total": context.callees_total,
        });
        let summary = format!(
            "{}, {}; {}; {}{}",
            counted(context.callers_total, "caller"),
            counted(context.references_total, "other use"),
            if is_exported { "exported" } else { "not exported" },
            if file.is_reachable { "its file is reachable" } else { "no entry point leads to its file" },
            if uses_other == Some(true) { "; it uses the other" } else { "" },
        );
        EvidenceSection::new(Symbol, data, summary)
    }

    fn has_gaps(&self) -> bool {
        self.run.session.sources().any(|(_, module)| !module.is_understood())
    }

    fn tests(&self, context: &SymbolContext) -> EvidenceSection {
        if !self.index.files.iter().any(|file| file.is_test) {
            return unavailable(Symbol, "No test file was analyzed.");
        }
        let data = json!({ "tests": context.tests, "tests_total": context.tests_total });
        EvidenceSection::new(Symbol, data, format!("reached by {}", counted(context.tests_total, "test file")))
    }

    fn ownership(&self, path: &SlashPath) -> EvidenceSection {
        let rules = CodeOwners::load(&self.run.session.project);
        let declared = rules.as_ref().map(|rules| rules.ownership(path).map_or(&[][..], |it| it.owners));
        let authors = self.run.history.map(|history| history.contributors(path)).unwrap_or_default();
        if let (Err(cause), []) = (declared, authors.as_slice()) {
            return unavailable(File, &format!("No recent commit names an author, and {cause}."));
        }
        let owned = match declared {
            Err(_) => "no CODEOWNERS".to_owned(),
            Ok([]) => "no declared owner".to_owned(),
            Ok(owners) => format!("owned by {}", owners.join(" ")),
        };
        let known = authors.first().map(|it| format!("; most changed by {}", it.identifier)).unwrap_or_default();
        let data = json!({ "declared_owners": declared.ok(), "contributors": authors });
        let section = EvidenceSection::new(File, data, owned + &known);
        EvidenceSection { message: declared.err().map(ToString::to_string), ..section }
    }

    fn side_effects(&self, text: &str) -> EvidenceSection {
        let module = &self.run.session.modules[self.function.module];
        let Some(signs) = effects::find(module, text, &self.function.bytes) else {
            return unavailable(Symbol, "The file has a syntax error.");
        };
        let kinds = Vec::from_iter(std::collections::BTreeSet::from_iter(signs.iter().map(|sign| sign.kind)));
        let summary =
            if kinds.is_empty() { "none in its own text".to_owned() } else { kinds.join(", ").replace('_', " ") };
        EvidenceSection::new(Symbol, json!({ "kinds": kinds, "signs": signs }), summary)
    }
}

fn duplication(found: &Reproduced) -> EvidenceSection {
    let describe = |(at, group): (usize, &CloneGroup)| {
        let [left, right] = found.functions.each_ref().map(|function| {
            let bytes = &function.bytes;
            let is_inside = |it: &CloneInstance| it.bytes.start < bytes.end && bytes.start < it.bytes.end;
            group.instances.iter().any(|it| it.file == function.path && is_inside(it))
        });
        (left || right).then(|| {
            json!({
                "fingerprint": group.fingerprint,
                "line_count": group.line_count,
                "touches_left": left,
                "touches_right": right,
                "joins_both": found.shared_groups.contains(&at),
                "instances": group.instances,
            })
        })
    };
    let mut groups = Vec::from_iter(found.clone_groups.iter().enumerate().filter_map(describe));
    groups.sort_by_key(|group| group["joins_both"] == false);
    let joining = groups.iter().filter(|group| group["joins_both"] == true).count();
    let summary = format!("{} in either, {joining} between the two", counted(groups.len(), "clone group"));
    EvidenceSection::new(Symbol, json!({ "matched_count": groups.len(), "clone_groups": groups }), summary)
}
