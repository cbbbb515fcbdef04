//! What the TypeScript checker has proven.

use fallow_api::operations::trace::symbol::{
    ShowSymbolImpact, SymbolImpactOutput, SymbolImpactRequest, TraceSymbol, TraceSymbolOutput, TraceSymbolRequest,
};
use fallow_api::words::{counted, grouped};
use fallow_checker::{AffectedFile, CheckedReference, Judgement, Proof, ReferenceMatch, SymbolNamespace};
use fallow_trace::SymbolTrace;

use super::{place, remarks, section, verdict, when};
use crate::human::{Human, View, ending, sifted};
use crate::screen::{Cell, FAINT, PLAIN, STRONG, WARNING};

const GAP_ROWS: usize = 5;

impl Human for TraceSymbol {
    fn render(view: &mut View, _: &TraceSymbolRequest, response: &TraceSymbolOutput) {
        let (name, file, line, standing) = match &response.trace {
            SymbolTrace::Export(it) => (it.export_name.clone(), &it.declared_in, it.line, &it.standing),
            SymbolTrace::Member(it) => {
                (format!("{}.{}", it.owner_export, it.member_name), &it.declared_in, it.line, &it.standing)
            }
        };
        verdict(view, &name, &view.location(file, line), standing);
        let seen = &response.semantic;
        let (references, files) = (counted(seen.total_references, "reference"), counted(seen.total_files, "file"));
        view.screen.put(PLAIN, &format!("  The checker finds {references} in {files}")).end();
        section(view, "Declarations", &seen.declarations, reference_row);
        part(view, "References", &seen.references, seen.total_references, reference_row);
        part(view, "Possible references", &seen.possible_references, seen.total_possible_references, reference_row);
        part(view, "Aliases", &seen.aliases, seen.total_aliases, |view, alias| {
            [place(view, &alias.file, Some(alias.line)), (PLAIN, alias.name.clone())]
        });
        part(view, "Re-exports", &seen.re_export_hops, seen.total_re_export_hops, |view, hop| {
            let from = hop.from.as_ref().map(|from| format!("from {}", view.path(from)));
            let remarks = remarks([Some(format!("as {}", hop.exported_as)), from, when(hop.is_star, "by a star")]);
            [place(view, &hop.file, Some(hop.line)), remarks]
        });
        proof(view, &seen.proof);
        ending::gaps(view, &response.footer.workspace_diagnostics);
    }
}

impl Human for ShowSymbolImpact {
    fn render(view: &mut View, _: &SymbolImpactRequest, response: &SymbolImpactOutput) {
        let (impact, place) = (&response.impact, view.location(&response.declared_in, response.line));
        let [consumers, files, tests] = [
            (impact.total_consumers, "consumer"),
            (impact.total_affected_files, "further file"),
            (impact.total_targeted_tests, "test"),
        ]
        .map(|(count, noun)| counted(count, noun));
        view.screen.put(STRONG, &response.symbol).put(FAINT, &format!("  {place}")).end();
        view.screen.put(PLAIN, &format!("  A change reaches {consumers}, {files} and {tests}")).end();
        part(view, "Consumers", &impact.consumers, impact.total_consumers, |view, it| {
            let within = when(!it.within.is_empty(), &format!("in {}", it.within.join(", ")));
            [super::place(view, &it.file, it.lines.first().copied()), remarks([Some(it.kinds.join(", ")), within])]
        });
        part(view, "Affected files", &impact.affected_files, impact.total_affected_files, affected_row);
        part(view, "Tests to run", &impact.targeted_tests, impact.total_targeted_tests, affected_row);
        proof(view, &impact.proof);
        ending::gaps(view, &response.footer.workspace_diagnostics);
    }
}

/// The first few of `total` entries.
fn part<T, const N: usize>(
    view: &mut View,
    title: &str,
    entries: &[T],
    total: usize,
    row: impl Fn(&View, &T) -> [Cell; N],
) {
    if total > 0 {
        view.heading(title, &grouped(total));
        let rows: Vec<_> = entries.iter().map(|entry| row(view, entry)).collect();
        view.screen.table(&rows);
        view.more(total - rows.len(), &view.rerun.again_with(&["--limit", &total.to_string()]));
    }
}

fn reference_row(view: &View, reference: &CheckedReference) -> [Cell; 3] {
    let matched = match reference.matched {
        ReferenceMatch::Exact => None,
        ReferenceMatch::Related => Some("through a base, an heir or an interface"),
        ReferenceMatch::Structural => Some("through a type that its owner fits"),
        ReferenceMatch::String => Some("by a string"),
        ReferenceMatch::Untyped => Some("on a value of type any"),
    };
    let as_type = when(reference.namespace == SymbolNamespace::Type && reference.kind != "type", "as a type");
    let remarks =
        remarks([reference.within.as_ref().map(|name| format!("in {name}")), as_type, matched.map(Into::into)]);
    [place(view, &reference.file, Some(reference.line)), (PLAIN, reference.kind.clone()), remarks]
}

fn affected_row(view: &View, affected: &AffectedFile) -> [Cell; 2] {
    let via = affected.via.as_ref().map(|via| format!("via {}", view.path(via)));
    [place(view, &affected.file, None), remarks([Some(format!("distance {}", affected.distance)), via])]
}

fn proof(view: &mut View, proof: &Proof) {
    let projects = match &proof.projects[..] {
        [one] => view.path(one),
        several => counted(several.len(), "tsconfig file"),
    };
    let extent = if proof.complete { "complete".to_owned() } else { counted(proof.total_gaps, "gap") };
    view.heading("Proof", &format!("{extent}; TypeScript {} with {projects}", proof.typescript_version));
    let gaps = proof.gaps.iter().take(view.limit(GAP_ROWS).max(GAP_ROWS));
    let rows: Vec<_> = gaps.map(|gap| [(WARNING, view.path(&gap.path)), (FAINT, gap.message.clone())]).collect();
    view.screen.table(&rows);
    view.more(proof.gaps.len() - rows.len(), &view.rerun.in_full());
}

pub(in crate::human) fn judgement(view: &mut View, judgement: &Judgement) {
    proof(view, &judgement.proof);
    let [confirmed, unconfirmed, dropped] =
        [judgement.confirmed, judgement.unconfirmed, judgement.dropped.len()].map(grouped);
    sifted::note(
        view,
        &format!("Of the findings, {confirmed} confirmed, {unconfirmed} unconfirmed, {dropped} dropped as used."),
    );
}
