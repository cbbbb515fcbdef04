//! Counts for each file and for the project.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use fallow_findings::Action;
use fallow_host::parallel::prelude::*;

use crate::corpus::{Corpus, Document};
use crate::css::{Block, Declaration, Dialect, Sheet, StyleRule, is_hole, value};
use crate::index::{declared_layers, filled_layers, keyframes_name};
use crate::report::{CssFile, CssFileAnalytics, CssNotation, CssNotationMix, CssSummary, NotableCssRule};
use crate::words::words;

pub(crate) const LONGEST_PLAIN_SELECTOR: u32 = 4;
pub(crate) const DEEPEST_PLAIN_NESTING: u32 = 2;
const MOST_NOTABLE_RULES: usize = 500;
/// Fewer font sizes than this are too few to call a scale.
const SMALLEST_SCALE: usize = 6;

/// Every reported file that has styles.
pub(crate) fn files(corpus: &Corpus) -> Vec<CssFile> {
    let styled = corpus.documents.par_iter().filter(|document| document.is_reported && !document.sheets.is_empty());
    styled.map(|document| CssFile { path: document.path.clone(), analytics: measure(document) }).collect()
}

fn measure(document: &Document) -> CssFileAnalytics {
    let mut file = CssFileAnalytics::default();
    for sheet in &document.sheets {
        for rule in sheet.plain_rules() {
            let important_count = sheet.declarations_of(rule).filter(|it| it.is_important).count();
            file.rule_count += 1;
            file.total_declarations += rule.declarations.len();
            file.important_declarations += important_count;
            file.empty_rule_count += usize::from(rule.declarations.is_empty() && !rule.has_more);
            file.max_nesting_depth = file.max_nesting_depth.max(rule.depth);
            file.notable_rules.extend(notable(document, rule, important_count));
        }
        sheet.declarations.iter().for_each(|declaration| add_declaration(&mut file, declaration));
        add_at_rules(&mut file, sheet);
    }
    file.notable_rules.sort_by_key(|rule| (rule.line, rule.col));
    file.notable_truncated = file.notable_rules.len() > MOST_NOTABLE_RULES;
    file.notable_rules.truncate(MOST_NOTABLE_RULES);
    file
}

fn notable(document: &Document, rule: &StyleRule, important_count: usize) -> Option<NotableCssRule> {
    let ([specificity_a, specificity_b, specificity_c], complexity) =
        (rule.selectors.specificity, rule.selectors.complexity);
    let is_deep = rule.depth > DEEPEST_PLAIN_NESTING;
    let position = document.lines.position(rule.offset);
    (specificity_a > 0 || complexity > LONGEST_PLAIN_SELECTOR || important_count > 0 || is_deep).then_some(
        NotableCssRule {
            line: position.line,
            col: position.col + 1,
            specificity_a,
            specificity_b,
            specificity_c,
            complexity,
            declaration_count: rule.declarations.len(),
            important_count,
            nesting_depth: rule.depth,
        },
    )
}

fn add_declaration(file: &mut CssFileAnalytics, declaration: &Declaration) {
    let text = declaration.value.text.as_str();
    let properties = words(text).map(|(_, word)| word).filter(|word| word.starts_with("--"));
    add_names(&mut file.referenced_custom_properties, properties);
    file.referenced_keyframes.extend(declaration.animations());
    file.colors.extend(declaration.colours());
    match (declaration.name.as_str(), declaration.context.block) {
        ("font-family", Block::FontFace) => file.defined_font_faces.extend(value::families(text)),
        ("font-family", _) => file.referenced_font_families.extend(value::families(text)),
        ("font-size", _) => file.font_sizes.extend(value::scale_step(text)),
        ("z-index", _) => file.z_indexes.extend(value::scale_step(text)),
        ("box-shadow", _) => file.box_shadows.extend(value::scale_step(text)),
        ("border-radius", _) => file.border_radii.extend(value::scale_step(text)),
        ("line-height", _) => file.line_heights.extend(value::scale_step(text)),
        (name, Block::Style) if declaration.is_custom() => add_names(&mut file.defined_custom_properties, [name]),
        _ => {}
    }
}

fn add_at_rules(file: &mut CssFileAnalytics, sheet: &Sheet) {
    for rule in &sheet.at_rules {
        add_names(&mut file.defined_keyframes, keyframes_name(rule));
        add_names(&mut file.declared_layers, declared_layers(rule).chain(filled_layers(rule)));
        add_names(&mut file.populated_layers, filled_layers(rule));
    }
    add_names(&mut file.registered_custom_properties, sheet.at_rules_named("property").map(|it| &*it.prelude.text));
}

fn add_names<'n>(set: &mut BTreeSet<String>, names: impl IntoIterator<Item = &'n str>) {
    set.extend(names.into_iter().filter(|name| !name.contains(is_hole)).map(str::to_owned));
}

/// Without the counts of candidates.
pub(crate) fn summary(corpus: &Corpus, files: &[CssFile]) -> CssSummary {
    let each = || files.iter().map(|file| &file.analytics);
    let sum = |count: fn(&CssFileAnalytics) -> usize| each().map(count).sum();
    let distinct = |set: fn(&CssFileAnalytics) -> &BTreeSet<String>| BTreeSet::from_iter(each().flat_map(set)).len();
    let plain = corpus.reported_sheets().filter(|(_, sheet)| sheet.dialect == Dialect::Css);
    CssSummary {
        files_analyzed: files.len(),
        total_rules: sum(|file| file.rule_count),
        total_declarations: sum(|file| file.total_declarations),
        important_declarations: sum(|file| file.important_declarations),
        empty_rules: sum(|file| file.empty_rule_count),
        max_nesting_depth: each().map(|file| file.max_nesting_depth).max().unwrap_or(0),
        unique_colors: distinct(|file| &file.colors),
        unique_font_sizes: distinct(|file| &file.font_sizes),
        unique_z_indexes: distinct(|file| &file.z_indexes),
        unique_box_shadows: distinct(|file| &file.box_shadows),
        unique_border_radii: distinct(|file| &file.border_radii),
        unique_line_heights: distinct(|file| &file.line_heights),
        custom_properties_defined: distinct(|file| &file.defined_custom_properties),
        keyframes_defined: distinct(|file| &file.defined_keyframes),
        preprocessor_stylesheets: corpus.reported().filter(|document| document.is_preprocessed).count(),
        unparsed_statements: plain.flat_map(|(_, sheet)| &sheet.unparsed).filter(|it| !is_reset(&it.text)).count(),
        font_size_units_used: font_size_units(files).len(),
        notable_truncated_files: sum(|file| usize::from(file.notable_truncated)),
        ..CssSummary::default()
    }
}

/// Tailwind's `--color-*: initial` is no CSS, and no slip either.
fn is_reset(statement: &str) -> bool {
    statement.starts_with("--") && statement.contains("*:")
}

/// How many distinct font sizes each unit has.
fn font_size_units(files: &[CssFile]) -> BTreeMap<String, usize> {
    let sizes = BTreeSet::from_iter(files.iter().flat_map(|file| &file.analytics.font_sizes));
    let mut units = BTreeMap::new();
    sizes.into_iter().filter_map(|size| value::unit(size)).for_each(|unit| *units.entry(unit).or_default() += 1);
    units
}

pub(crate) fn font_size_unit_mix(files: &[CssFile]) -> Option<CssNotationMix> {
    let units = font_size_units(files).into_iter();
    let mut notations: Vec<_> = units.map(|(notation, count)| CssNotation { notation, count }).collect();
    notations.sort_by_key(|notation| Reverse(notation.count));
    let is_mixed = notations.len() > 1 && notations.iter().map(|it| it.count).sum::<usize>() >= SMALLEST_SCALE;
    let advice = format!("Settle on one unit for font sizes; `{}` is the most common", notations.first()?.notation);
    is_mixed.then(|| CssNotationMix {
        axis: "Font sizes",
        notations,
        actions: vec![Action::manual("standardize", advice)],
    })
}
