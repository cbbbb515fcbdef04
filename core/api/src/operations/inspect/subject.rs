//! The file or symbol that is inspected, and which findings are about it.

use std::ops::RangeInclusive;

use fallow_checker::Judgement;
use fallow_dead_code::{DeadCodeFindings, Options};
use fallow_findings::{Findings, Headline, Place};
use fallow_graph::{Module, ModuleId, Session};
use fallow_host::Error;
use fallow_review::Signatures;
use fallow_trace::{FileTrace, Standing, SymbolTrace, Tracer, find_module, trace_export, trace_file};
use serde::Serialize;
use tsify::Tsify;

use super::{EvidenceScope, InspectRequest};
use crate::run::Run;

#[derive(Serialize, Tsify)]
pub struct TargetIdentity {
    pub file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub export_name: Option<String>,
    /// Whether an entry point leads to the file; `file_reachable` says the same.
    pub is_reachable: bool,
    pub file_reachable: bool,
    pub is_entry_point: bool,
    #[serde(flatten)]
    pub standing: Standing,
    pub export_count: usize,
    pub import_count: usize,
    pub imported_by_count: usize,
    /// Where a symbol is declared, which behind a barrel is another file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declared_in: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_line: Option<u32>,
}

pub(super) struct Subject<'a> {
    pub run: &'a Run<'a>,
    pub request: &'a InspectRequest,
    pub tracer: Tracer<'a>,
    /// Of the file that was named.
    pub file: FileTrace,
    /// That file, or the one that declares the symbol.
    pub home: ModuleId,
    pub symbol: Option<Symbol>,
    /// In a type-aware run: its dead code, and what the checker made of it.
    pub judged: Option<(DeadCodeFindings, Judgement)>,
}

pub(super) struct Symbol {
    pub trace: SymbolTrace,
    pub standing: Standing,
    /// The line that exports it, which may be far from its declaration.
    line: u32,
    lines: RangeInclusive<u32>,
}

impl<'a> Subject<'a> {
    pub fn find(run: &'a Run<'a>, request: &'a InspectRequest) -> Result<Self, Error> {
        let (session, (file, name)) = (run.session, request.file_and_symbol());
        let (module, tracer) = (find_module(session, file)?, Tracer::new(session));
        let traced = name.map(|name| trace_export(&tracer, module, name)).transpose()?;
        let (home, symbol) = traced.map(|trace| Symbol::locate(session, module, trace)).unzip();
        let (file, home) = (trace_file(&tracer, module), home.unwrap_or(module));
        let mut subject = Self { run, request, file, tracer, home, symbol, judged: None };
        if request.type_aware.is_on(run) {
            let mut findings = subject.dead_code();
            subject.judged = request.type_aware.judge(run, &mut findings)?.map(|judgement| (findings, judgement));
        }
        Ok(subject)
    }

    pub fn dead_code(&self) -> DeadCodeFindings {
        let options = Options { show_cascade: true, ..Options::default() };
        let mut findings = fallow_dead_code::analyze(self.run.session, &options).findings;
        self.narrow(&mut findings);
        findings
    }

    pub fn module(&self) -> &Module {
        &self.run.session.modules[self.home]
    }

    /// The scope of a section that [`Self::narrow`] has been through.
    pub fn scope_or(&self, of_file: EvidenceScope) -> EvidenceScope {
        if self.symbol.is_some() { EvidenceScope::Symbol } else { of_file }
    }

    /// Keeps the findings that are about the subject, and returns them.
    pub fn narrow(&self, findings: &mut impl Findings) -> Vec<Headline> {
        let mut own = findings.headlines();
        own.retain(|finding| finding.places.iter().any(|place| self.covers(place)));
        let ids = rustc_hash::FxHashSet::from_iter(own.iter().map(|finding| finding.id.as_str()));
        findings.retain_ids(&|id| ids.contains(id));
        own
    }

    /// What is said of the whole file holds for its symbols too.
    fn covers(&self, place: &Place) -> bool {
        let overlaps = |(symbol, first): (&Symbol, u32)| {
            let last = place.end_line.unwrap_or(first);
            first == symbol.line || (first <= *symbol.lines.end() && last >= *symbol.lines.start())
        };
        place.path == self.module().path && self.symbol.as_ref().zip(place.line).is_none_or(overlaps)
    }

    pub fn identity(&self) -> TargetIdentity {
        let (file, symbol) = (&self.file, self.symbol.as_ref());
        TargetIdentity {
            file: file.file.clone(),
            export_name: self.request.file_and_symbol().1.map(str::to_owned),
            is_reachable: file.is_reachable,
            file_reachable: file.is_reachable,
            is_entry_point: file.is_entry_point,
            standing: symbol.map_or(&file.standing, |symbol| &symbol.standing).clone(),
            export_count: file.exports.len(),
            import_count: file.imports_from.len(),
            imported_by_count: file.imported_by.len(),
            declared_in: symbol.map(|_| self.module().path.to_string()),
            line: symbol.map(|symbol| *symbol.lines.start()),
            end_line: symbol.map(|symbol| *symbol.lines.end()),
        }
    }
}

impl Symbol {
    fn locate(session: &Session, named: ModuleId, trace: SymbolTrace) -> (ModuleId, Self) {
        let (path, line, standing) = match &trace {
            SymbolTrace::Export(it) => (&it.declared_in, it.line, it.standing.clone()),
            SymbolTrace::Member(it) => (&it.declared_in, it.line, it.standing.clone()),
        };
        let home = session.module_at(path).unwrap_or(named);
        let module = &session.modules[home];
        let lines = match &trace {
            SymbolTrace::Export(export) => {
                let origin = session.find_export(named, &export.export_name).first();
                let origin = origin.and_then(|first| session.forwarding_chain(*first).last());
                origin.and_then(|it| Some(Signatures::of(session, module).of_export(session.export(it))?.lines(module)))
            }
            SymbolTrace::Member(_) => {
                let method = module.facts.functions.iter().find(|it| module.position(it.offset).line == line);
                method.map(|method| line..=module.position(method.end).line)
            }
        };
        (home, Self { trace, standing, line, lines: lines.unwrap_or(line..=line) })
    }
}
