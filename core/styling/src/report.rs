//! The shape of `css_analytics`.

use std::collections::BTreeSet;

use fallow_findings::Action;
use fallow_host::SlashPath;
use serde::Serialize;
use tsify::Tsify;

use crate::corpus::Document;

#[derive(Debug, Clone, Default, Serialize, Tsify)]
pub struct CssAnalytics {
    /// The files that have a notable rule.
    pub files: Vec<CssFile>,
    /// Counts the whole project, whatever the scope.
    pub summary: CssSummary,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scoped_unused: Vec<ScopedUnusedClasses>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unreferenced_custom_properties: Vec<CssName>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undefined_custom_properties: Vec<CssName>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unreferenced_keyframes: Vec<CssName>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undefined_keyframes: Vec<CssName>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub duplicate_declaration_blocks: Vec<DuplicateCssBlock>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tailwind_arbitrary_values: Vec<TailwindArbitraryValue>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub raw_style_values: Vec<RawStyleValue>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unused_at_rules: Vec<UnusedAtRule>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unresolved_class_references: Vec<UnresolvedClassReference>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unreferenced_css_classes: Vec<UnreferencedCssClass>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unused_font_faces: Vec<UnusedFontFace>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unused_theme_tokens: Vec<UnusedThemeToken>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub token_consumers: Vec<TokenConsumers>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub font_size_unit_mix: Option<CssNotationMix>,
}

#[derive(Debug, Clone, Default, Serialize, Tsify)]
pub struct CssSummary {
    pub files_analyzed: usize,
    pub total_rules: usize,
    pub total_declarations: usize,
    pub important_declarations: usize,
    pub empty_rules: usize,
    pub max_nesting_depth: u32,
    pub unique_colors: usize,
    pub unique_font_sizes: usize,
    pub unique_z_indexes: usize,
    pub unique_box_shadows: usize,
    pub unique_border_radii: usize,
    pub unique_line_heights: usize,
    pub custom_properties_defined: usize,
    pub custom_properties_unreferenced: usize,
    pub custom_properties_undefined: usize,
    pub keyframes_defined: usize,
    pub keyframes_unreferenced: usize,
    pub keyframes_undefined: usize,
    pub scoped_unused_classes: usize,
    pub duplicate_declaration_blocks: usize,
    /// The declarations that merging every duplicate block would save.
    pub duplicate_declarations_total: usize,
    pub tailwind_arbitrary_values: usize,
    pub tailwind_arbitrary_value_uses: usize,
    /// Files with Sass, Less or Stylus, which are never expanded.
    pub preprocessor_stylesheets: usize,
    /// Statements of plain CSS that did not parse or lie too deep. The names in them count as used.
    pub unparsed_statements: usize,
    pub raw_style_values: usize,
    pub unused_property_registrations: usize,
    pub unused_layers: usize,
    pub unresolved_class_references: usize,
    pub unreferenced_css_classes: usize,
    pub unused_font_faces: usize,
    pub theme_tokens_defined: usize,
    pub unused_theme_tokens: usize,
    pub font_size_units_used: usize,
    pub notable_truncated_files: usize,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CssFile {
    #[tsify(type = "string")]
    pub path: SlashPath,
    pub analytics: CssFileAnalytics,
}

#[derive(Debug, Clone, Default, Serialize, Tsify)]
pub struct CssFileAnalytics {
    pub total_declarations: usize,
    pub important_declarations: usize,
    pub rule_count: usize,
    pub empty_rule_count: usize,
    pub max_nesting_depth: u32,
    pub notable_rules: Vec<NotableCssRule>,
    pub notable_truncated: bool,
    pub colors: BTreeSet<String>,
    pub font_sizes: BTreeSet<String>,
    pub z_indexes: BTreeSet<String>,
    pub box_shadows: BTreeSet<String>,
    pub border_radii: BTreeSet<String>,
    pub line_heights: BTreeSet<String>,
    pub defined_custom_properties: BTreeSet<String>,
    pub referenced_custom_properties: BTreeSet<String>,
    pub defined_keyframes: BTreeSet<String>,
    pub referenced_keyframes: BTreeSet<String>,
    pub registered_custom_properties: BTreeSet<String>,
    pub declared_layers: BTreeSet<String>,
    pub populated_layers: BTreeSet<String>,
    pub defined_font_faces: BTreeSet<String>,
    pub referenced_font_families: BTreeSet<String>,
}

/// A rule with an id, a long selector, `!important` or deep nesting.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct NotableCssRule {
    pub line: u32,
    /// From 1.
    pub col: u32,
    pub specificity_a: u32,
    pub specificity_b: u32,
    pub specificity_c: u32,
    /// The simple selectors and combinators of its longest selector.
    pub complexity: u32,
    pub declaration_count: usize,
    pub important_count: usize,
    pub nesting_depth: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
pub struct CssPlace {
    #[tsify(type = "string")]
    pub path: SlashPath,
    pub line: u32,
}

/// Where a candidate is, and how to check or mend it.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CssCandidate {
    #[serde(flatten)]
    pub place: CssPlace,
    pub actions: Vec<Action>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CssName {
    pub name: String,
    #[serde(flatten)]
    pub at: CssCandidate,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ScopedUnusedClasses {
    pub classes: Vec<String>,
    #[serde(flatten)]
    pub at: CssCandidate,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct DuplicateCssBlock {
    pub declaration_count: usize,
    pub occurrence_count: usize,
    /// In declarations.
    pub estimated_savings: usize,
    pub occurrences: Vec<CssPlace>,
    /// Sorted.
    pub declarations: Vec<String>,
    pub actions: Vec<Action>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct TailwindArbitraryValue {
    pub value: String,
    pub count: usize,
    /// Its first use.
    #[serde(flatten)]
    pub at: CssCandidate,
}

/// A value that is written out though a token has it, or very nearly.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct RawStyleValue {
    pub axis: &'static str,
    pub property: String,
    pub value: String,
    pub nearest_token: NearestToken,
    #[serde(flatten)]
    pub at: CssCandidate,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct NearestToken {
    pub name: String,
    pub value: String,
    #[serde(flatten)]
    pub place: CssPlace,
    /// The largest difference in one channel of a colour, out of 255.
    pub distance: u8,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UnusedAtRule {
    #[serde(rename = "type")]
    pub kind: UnusedAtRuleKind,
    #[serde(flatten)]
    pub rule: CssName,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum UnusedAtRuleKind {
    PropertyRegistration,
    Layer,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UnresolvedClassReference {
    pub class: String,
    pub suggestion: String,
    #[serde(flatten)]
    pub at: CssCandidate,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UnreferencedCssClass {
    pub class: String,
    #[serde(flatten)]
    pub at: CssCandidate,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UnusedFontFace {
    pub family: String,
    #[serde(flatten)]
    pub at: CssCandidate,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UnusedThemeToken {
    pub token: String,
    pub namespace: String,
    #[serde(flatten)]
    pub at: CssCandidate,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct TokenConsumers {
    pub token: String,
    /// Tailwind's namespace, or the variable that holds the token.
    pub namespace: String,
    #[tsify(type = "string")]
    pub definition_path: SlashPath,
    pub definition_line: u32,
    /// A lower bound: computed names are not counted.
    pub consumer_count: usize,
    /// The first of them, by place.
    pub consumers: Vec<TokenConsumer>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
pub struct TokenConsumer {
    #[serde(flatten)]
    pub place: CssPlace,
    pub kind: TokenConsumerKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum TokenConsumerKind {
    ThemeVar,
    CssVar,
    Utility,
    Apply,
    JsMember,
    JsCall,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CssNotationMix {
    pub axis: &'static str,
    /// The most frequent first.
    pub notations: Vec<CssNotation>,
    pub actions: Vec<Action>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CssNotation {
    pub notation: String,
    pub count: usize,
}

impl Document<'_> {
    pub(crate) fn place(&self, offset: u32) -> CssPlace {
        CssPlace { path: self.path.clone(), line: self.line(offset) }
    }

    pub(crate) fn candidate(&self, offset: u32, action: Action) -> CssCandidate {
        CssCandidate { place: self.place(offset), actions: vec![action] }
    }
}

impl TokenConsumers {
    const SAMPLE: usize = 20;

    pub(crate) fn new(token: String, namespace: &str, at: CssPlace, mut consumers: Vec<TokenConsumer>) -> Self {
        let (consumer_count, namespace) = (consumers.len(), namespace.to_owned());
        consumers.sort();
        consumers.truncate(Self::SAMPLE);
        Self { token, namespace, definition_path: at.path, definition_line: at.line, consumer_count, consumers }
    }
}

impl CssAnalytics {
    /// Keeps what lies in the files that pass.
    pub fn retain_paths(&mut self, keep: impl Fn(&SlashPath) -> bool) {
        macro_rules! retain {
            ($($list:ident),*) => { $(self.$list.retain(|item| keep(&item.at.place.path));)* };
        }
        retain!(scoped_unused, unreferenced_custom_properties, undefined_custom_properties, unreferenced_keyframes);
        retain!(undefined_keyframes, tailwind_arbitrary_values, raw_style_values, unresolved_class_references);
        retain!(unreferenced_css_classes, unused_font_faces, unused_theme_tokens);
        self.files.retain(|file| keep(&file.path));
        self.unused_at_rules.retain(|unused| keep(&unused.rule.at.place.path));
        self.duplicate_declaration_blocks.retain(|block| block.occurrences.iter().any(|place| keep(&place.path)));
        self.token_consumers.retain(|token| keep(&token.definition_path));
    }
}
