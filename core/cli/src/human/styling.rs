//! The styling section of the health report, and the consumers of design tokens.

use std::cmp::Reverse;

use fallow_api::operations::token_blast_radius::{
    GetTokenBlastRadius, TokenBlastRadiusOutput, TokenBlastRadiusRequest,
};
use fallow_api::words::{counted, grouped};
use fallow_styling::{Styling, StylingFinding, StylingPenalties, TokenConsumers};

use super::{Human, View, ending};
use crate::screen::{self, FAINT, PLAIN, STRONG};

const FINDINGS_OF_A_RULE: usize = 5;
const TOKENS: usize = 30;
/// So few tokens are shown with their consumers.
const FEW_TOKENS: usize = 3;
const WIDEST_VALUE: usize = 40;

pub(super) fn section(view: &mut View, styling: &Styling) {
    let summary = &styling.css_analytics.summary;
    let Some(health) = styling.styling_health.as_ref().filter(|_| summary.files_analyzed > 0) else {
        return view.heading("Styling", "no stylesheets");
    };
    let size = format!("{} in {}", counted(summary.total_rules, "rule"), counted(summary.files_analyzed, "file"));
    view.heading("Styling", &format!("{} ({} of 100) for {size}", health.grade, health.score));
    let mut notes: Vec<String> = losses(&health.penalties).into_iter().collect();
    notes.push(format!(
        "In use: {}, {}, {} and {}.",
        counted(summary.unique_colors, "colour"),
        counted(summary.unique_font_sizes, "font size"),
        counted(summary.unique_box_shadows, "shadow"),
        counted(summary.unique_z_indexes, "z-index value"),
    ));
    notes.extend(health.confidence_reason.iter().map(|reason| format!("The grade is rough: {reason}.")));
    view.paragraph(&notes.join(" "));
    styling.styling_findings.chunk_by(|a, b| a.code == b.code).for_each(|findings| list(view, findings));
}

fn losses(penalties: &StylingPenalties) -> Option<String> {
    let causes = [
        (penalties.duplication, "repeated blocks"),
        (penalties.dead_surface, "unused styles"),
        (penalties.broken_references, "broken references"),
        (penalties.token_erosion, "one-off values"),
        (penalties.structural, "!important and deep nesting"),
    ];
    let lost: Vec<_> =
        causes.iter().filter(|it| it.0 > 0.0).map(|(points, why)| format!("{points} for {why}")).collect();
    (!lost.is_empty()).then(|| format!("Points lost: {}.", lost.join(", ")))
}

/// The findings of one rule.
fn list(view: &mut View, findings: &[StylingFinding]) {
    let first = &findings[0];
    let advice = if findings.iter().all(|it| it.confidence_reason.is_some()) { ", to check first" } else { "" };
    view.heading(first.rule.title, &format!("{}{advice}", grouped(findings.len())));
    let shown = &findings[..view.limit(FINDINGS_OF_A_RULE).min(findings.len())];
    let row = |finding: &StylingFinding| {
        [
            (FAINT, finding.sub_kind.replace('-', " ")),
            (STRONG, screen::shorten(&finding.value, if view.shows_all() { usize::MAX } else { WIDEST_VALUE })),
            (PLAIN, view.location(&finding.place.path, finding.place.line)),
        ]
    };
    let rows: Vec<_> = shown.iter().map(row).collect();
    view.screen.table(&rows);
    view.more(findings.len() - shown.len(), &view.rerun.command(&["health", "--css", "--all"]));
}

impl Human for GetTokenBlastRadius {
    fn render(view: &mut View, request: &TokenBlastRadiusRequest, response: &TokenBlastRadiusOutput) {
        let mut tokens: Vec<&TokenConsumers> = response.css_analytics.token_consumers.iter().collect();
        tokens.sort_by_key(|token| Reverse(token.consumer_count));
        let headline = match (tokens.len(), &request.token) {
            (0, Some(part)) => format!("none has `{part}` in its name"),
            (0, None) => "none of Tailwind's @theme, StyleX, vanilla-extract or PandaCSS".to_owned(),
            (count, _) => format!("{}, the most used first; computed names are not counted", grouped(count)),
        };
        view.heading("Design tokens", &headline);
        let shown = &tokens[..view.limit(TOKENS).min(tokens.len())];
        let mut rows = Vec::new();
        for token in shown {
            let definition = view.location(&token.definition_path, token.definition_line);
            rows.push([
                (STRONG, token.token.clone()),
                (PLAIN, counted(token.consumer_count, "use")),
                (PLAIN, definition),
            ]);
            for consumer in token.consumers.iter().filter(|_| tokens.len() <= FEW_TOKENS) {
                let place = view.location(&consumer.place.path, consumer.place.line);
                rows.push([(PLAIN, String::new()), (PLAIN, String::new()), (FAINT, place)]);
            }
        }
        view.screen.table(&rows);
        view.more(tokens.len() - shown.len(), &view.rerun.command(&["tokens", "--all"]));
        ending::render(view, &response.header, &response.footer);
    }
}
