//! Measures stylesheets, finds what is dead or broken in them, and traces design tokens to their consumers.
//!
//! `corpus` reads and parses the files, and `index` gathers the names in them. Each other module answers one question
//! from those two. A name counts as used when any text could be spelling it, so doubt loses a finding and makes none.

mod actions;
mod classes;
mod corpus;
mod css;
mod drift;
mod duplicates;
mod findings;
mod index;
mod markup;
mod metrics;
mod names;
mod outside;
mod prose;
mod report;
mod score;
mod script_tokens;
mod scripts;
mod tailwind;
mod theme_paths;
mod words;

use fallow_findings::{Collector, Finding};
use fallow_graph::Session;
use fallow_host::SlashPath;
use fallow_syntax::{Language, Wanted};
use serde::Serialize;
use tsify::Tsify;

pub use findings::{RULES, StylingFinding, StylingIssue};
pub use report::*;
pub use score::{StylingHealth, StylingPenalties};

use crate::classes::Classes;
use crate::corpus::Corpus;
use crate::index::Index;
use crate::tailwind::ThemeToken;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct Styling {
    pub css_analytics: CssAnalytics,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub styling_health: Option<StylingHealth>,
    pub styling_findings: Vec<Finding<StylingIssue>>,
}

/// The facts that a session needs for either function below.
pub fn wanted() -> Wanted {
    Wanted { modules: true, sites: true, ..Wanted::default() }
}

pub fn analyze(session: &Session, collector: &Collector) -> Styling {
    let css_analytics = analytics(&Corpus::load(session));
    let styling_findings = findings::collect(&css_analytics, collector);
    Styling { styling_health: Some(StylingHealth::of(&css_analytics.summary)), css_analytics, styling_findings }
}

/// Whether a source file is a stylesheet or may have one in it.
pub fn holds_styles(path: &SlashPath, text: &str) -> bool {
    match Language::of(path) {
        Some(Language::Script(_)) => scripts::may_use_library(text),
        language => language.is_some_and(Language::is_stylesheet) || text.contains("<style"),
    }
}

/// What the stylesheets and the chosen files tell alone. That is no grade, and no name that is unused or undefined.
pub fn analyze_near(session: &Session, collector: &Collector, is_chosen: &dyn Fn(&str) -> bool) -> Styling {
    let is_sheet = |path: &SlashPath| Language::of(path).is_some_and(Language::is_stylesheet);
    let corpus = Corpus::load_some(session, |path| is_sheet(path) || is_chosen(path));
    let mut css_analytics = local_analytics(&Index::new(&corpus), &tailwind::theme_tokens(&corpus));
    count_candidates(&mut css_analytics);
    Styling { styling_health: None, styling_findings: findings::collect(&css_analytics, collector), css_analytics }
}

/// Every design token with its consumers, by name.
pub fn token_consumers(session: &Session) -> Vec<TokenConsumers> {
    let corpus = Corpus::load(session);
    blast_radii(&corpus, &tailwind::theme_tokens(&corpus))
}

fn blast_radii(corpus: &Corpus, theme: &[ThemeToken]) -> Vec<TokenConsumers> {
    let mut tokens: Vec<_> =
        theme.iter().map(ThemeToken::blast_radius).chain(script_tokens::blast_radii(corpus)).collect();
    tokens.sort_by(|a, b| a.token.cmp(&b.token));
    tokens
}

/// The part that needs no knowledge of what else the project has.
fn local_analytics(index: &Index, theme: &[ThemeToken]) -> CssAnalytics {
    let (corpus, mut files) = (index.corpus, metrics::files(index.corpus));
    let font_size_unit_mix = metrics::font_size_unit_mix(&files);
    let summary = CssSummary { theme_tokens_defined: theme.len(), ..metrics::summary(corpus, &files) };
    files.retain(|file| !file.analytics.notable_rules.is_empty());
    CssAnalytics {
        files,
        summary,
        duplicate_declaration_blocks: duplicates::find(corpus),
        tailwind_arbitrary_values: tailwind::arbitrary_values(index),
        raw_style_values: drift::raw_values(corpus, theme),
        font_size_unit_mix,
        ..CssAnalytics::default()
    }
}

fn analytics(corpus: &Corpus) -> CssAnalytics {
    let (index, theme) = (Index::new(corpus), tailwind::theme_tokens(corpus));
    let classes = Classes::new(&index);
    let mut analytics = CssAnalytics {
        scoped_unused: classes.unused_scoped(),
        unreferenced_custom_properties: index.unreferenced_properties(),
        undefined_custom_properties: index.undefined_properties(),
        unreferenced_keyframes: index.unreferenced_keyframes(),
        undefined_keyframes: index.undefined_keyframes(),
        unused_at_rules: index.unused_at_rules(),
        unresolved_class_references: classes.unresolved(),
        unreferenced_css_classes: classes.unreferenced(),
        unused_font_faces: index.unused_font_faces(),
        unused_theme_tokens: tailwind::unused(&index, &theme),
        token_consumers: blast_radii(corpus, &theme),
        ..local_analytics(&index, &theme)
    };
    count_candidates(&mut analytics);
    analytics
}

fn count_candidates(css: &mut CssAnalytics) {
    let at_rules = |kind| css.unused_at_rules.iter().filter(|rule| rule.kind == kind).count();
    css.summary = CssSummary {
        custom_properties_unreferenced: css.unreferenced_custom_properties.len(),
        custom_properties_undefined: css.undefined_custom_properties.len(),
        keyframes_unreferenced: css.unreferenced_keyframes.len(),
        keyframes_undefined: css.undefined_keyframes.len(),
        scoped_unused_classes: css.scoped_unused.iter().map(|file| file.classes.len()).sum(),
        duplicate_declaration_blocks: css.duplicate_declaration_blocks.len(),
        duplicate_declarations_total: css.duplicate_declaration_blocks.iter().map(|it| it.estimated_savings).sum(),
        tailwind_arbitrary_values: css.tailwind_arbitrary_values.len(),
        tailwind_arbitrary_value_uses: css.tailwind_arbitrary_values.iter().map(|value| value.count).sum(),
        raw_style_values: css.raw_style_values.len(),
        unused_property_registrations: at_rules(UnusedAtRuleKind::PropertyRegistration),
        unused_layers: at_rules(UnusedAtRuleKind::Layer),
        unresolved_class_references: css.unresolved_class_references.len(),
        unreferenced_css_classes: css.unreferenced_css_classes.len(),
        unused_font_faces: css.unused_font_faces.len(),
        unused_theme_tokens: css.unused_theme_tokens.len(),
        ..css.summary.clone()
    };
}
