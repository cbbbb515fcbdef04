//! Similar code: the closest pairs, the evidence on one, and the state of the model.

use fallow_api::operations::inspect::{EvidenceSection, EvidenceStatus};
use fallow_api::operations::similar::SimilarSearchParams;
use fallow_api::operations::similar::find::{FindSimilarCode, SimilarCodeOutput};
use fallow_api::operations::similar::inspect::{
    FunctionEvidence, InspectSimilarCode, InspectSimilarOutput, InspectSimilarRequest,
};
use fallow_api::operations::similar::upkeep::*;
use fallow_api::words::{counted, grouped};
use fallow_similar::{SimilarCandidate, SimilarCompletion, SimilarFunction};

use super::{Human, View, ending};
use crate::screen::{Cell, FAINT, GOOD, PLAIN, WARNING};

const PAIRS_SHOWN: usize = 10;

impl Human for FindSimilarCode {
    fn render(view: &mut View, _: &SimilarSearchParams, response: &SimilarCodeOutput) {
        let report = &response.report;
        let summary = format!(
            "{} from {} up, among {}",
            counted(report.candidates_total, "unverified pair"),
            report.generation.threshold,
            counted(report.completion.functions_compared, "function"),
        );
        view.heading("Similar code", &summary);
        let shown = &report.candidates[..view.limit(PAIRS_SHOWN).min(report.candidates.len())];
        let rows: Vec<_> = shown.iter().flat_map(|candidate| rows(view, candidate)).collect();
        view.screen.table(&rows);
        view.more(report.candidates_total - shown.len(), &view.rerun.in_full());

        view.screen.gap();
        view.paragraph(&format!(
            "A score says how alike {} finds their words, not that they do the same.{}",
            report.generation.model.name,
            left_out(&report.completion),
        ));
        for reason in &report.completion.reasons {
            view.screen.put(WARNING, &format!("Partial: {reason}")).end();
        }
        ending::render(view, &response.header, &response.footer);
    }
}

fn rows(view: &View, candidate: &SimilarCandidate) -> [[Cell; 4]; 2] {
    let row = |score: String, function: &SimilarFunction, id: &str| {
        let name = format!("{}{}", function.name, if function.is_cut { " (start only)" } else { "" });
        let place = view.location(&function.path, function.start_line);
        [(WARNING, score), (PLAIN, name), (PLAIN, place), (FAINT, id.to_owned())]
    };
    let score = format!("{:.3}", candidate.similarity);
    [row(score, &candidate.left, &candidate.candidate_id), row(String::new(), &candidate.right, "")]
}

fn left_out(SimilarCompletion { skips, .. }: &SimilarCompletion) -> String {
    let minor = skips.short_functions + skips.inner_functions + skips.trivial_functions;
    let counts = [
        (skips.clone_pairs, "pair", "that `fallow dupes` finds"),
        (skips.related_pairs + skips.nested_pairs, "pair", "related by design"),
        (skips.test_functions, "function", "of tests and samples"),
        (skips.ignored_functions, "function", "in ignored files"),
        (minor, "function", "too small or part of another"),
    ];
    let some = counts.into_iter().filter(|&(count, ..)| count > 0);
    let parts = Vec::from_iter(some.map(|(count, noun, which)| format!("{} {which}", counted(count, noun))));
    if parts.is_empty() { String::new() } else { format!(" Left out: {}.", parts.join(", ")) }
}

impl Human for InspectSimilarCode {
    fn render(view: &mut View, _: &InspectSimilarRequest, response: &InspectSimilarOutput) {
        let InspectSimilarOutput { candidate, evidence, .. } = response;
        view.heading(&candidate.candidate_id, &format!("unverified, similarity {:.3}", candidate.similarity));
        view.screen.table(&[section("clones", &evidence.deterministic_duplication)]);
        side(view, &candidate.left, &evidence.left);
        side(view, &candidate.right, &evidence.right);
        ending::gaps(view, &response.footer.workspace_diagnostics);
    }
}

fn side(view: &mut View, function: &SimilarFunction, evidence: &FunctionEvidence) {
    view.heading(&function.name, &view.location(&function.path, function.start_line));
    let FunctionEvidence { source, graph, ownership, churn, tests, side_effects } = evidence;
    let lines = source.data["text"].as_str().unwrap_or_default().lines();
    for (line, number) in lines.zip(function.start_line..) {
        view.screen.put(FAINT, &format!("{number:>6}  ")).put(PLAIN, &line.replace('\t', "    ")).end();
    }
    if let Some(omitted @ 1..) = source.data["lines_omitted"].as_u64() {
        view.screen.put(FAINT, &format!("  … {} more", grouped(omitted as usize))).end();
    }
    view.screen.gap();
    let sections = [
        ("graph", graph),
        ("tests", tests),
        ("side effects", side_effects),
        ("ownership", ownership),
        ("churn", churn),
    ];
    view.screen.table(&sections.map(|(name, it)| section(name, it)));
}

fn section(name: &str, section: &EvidenceSection) -> [Cell; 2] {
    let style = if section.status == EvidenceStatus::Ok { PLAIN } else { FAINT };
    [(style, name.to_owned()), (style, section.summary.clone())]
}

impl Human for SetUpModel {
    fn render(view: &mut View, _: &ModelSetupRequest, response: &ModelStatusOutput) {
        status(view, response);
    }
}

impl Human for ShowModelStatus {
    fn render(view: &mut View, _: &ModelStatusRequest, response: &ModelStatusOutput) {
        status(view, response);
    }
}

fn status(view: &mut View, response: &ModelStatusOutput) {
    if let Some((model, folder)) = response.model.as_ref().zip(response.folder.as_ref()) {
        view.heading("Model", &model.name);
        let shape = format!("{} dimensions, {} tokens, {} pooling", model.dimensions, model.max_tokens, model.pooling);
        let rows = [("folder", folder), ("sha256", &model.sha256), ("shape", &shape)];
        view.screen.table(&rows.map(|(name, value)| [(FAINT, name.to_owned()), (PLAIN, value.clone())]));
        view.screen.gap();
    }
    match &response.problem {
        None => view.screen.put(GOOD, "✓ Ready").put(PLAIN, " for `fallow similar-code`").end(),
        Some(problem) => view.screen.put(WARNING, "Not ready: ").put(PLAIN, problem).end(),
    }
    response.help.iter().for_each(|help| view.paragraph(help));
}

impl Human for ClearVectors {
    fn render(view: &mut View, _: &ClearVectorsRequest, response: &ClearVectorsOutput) {
        view.screen.put(PLAIN, &format!("Removed {} of vectors.", counted(response.files_removed, "file"))).end();
    }
}
