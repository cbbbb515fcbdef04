//! Rules of one package that hold the same declarations, in any order.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::actions;
use crate::corpus::Corpus;
use crate::css::{Declaration, value};
use crate::report::{CssPlace, DuplicateCssBlock};

const FEWEST_DECLARATIONS: usize = 4;

/// The largest saving first.
pub(crate) fn find(corpus: &Corpus) -> Vec<DuplicateCssBlock> {
    let mut blocks: FxHashMap<_, Vec<CssPlace>> = FxHashMap::default();
    for (document, sheet) in corpus.reported_sheets() {
        for rule in sheet.plain_rules().filter(|rule| rule.declarations.len() >= FEWEST_DECLARATIONS) {
            if let Some(mut block) = sheet.declarations_of(rule).map(spelled).collect::<Option<Vec<_>>>() {
                block.sort();
                blocks.entry((document.package, block)).or_default().push(document.place(rule.offset));
            }
        }
    }
    let repeated = blocks.into_iter().filter(|(_, places)| places.len() > 1);
    let mut found: Vec<_> = repeated.map(|((_, block), places)| duplicate(block, places)).collect();
    found.sort_by_cached_key(|it| (Reverse(it.estimated_savings), it.occurrences.clone(), it.declarations.clone()));
    found
}

/// None where the same text can mean different things: a variable of a preprocessor, or an interpolation.
fn spelled(declaration: &Declaration) -> Option<String> {
    let important = if declaration.is_important { " !important" } else { "" };
    let text = format!("{}: {}{important}", declaration.name, value::normalized(&declaration.value.text));
    (!text.contains(['$', '@']) && !text.contains(crate::css::is_hole)).then_some(text)
}

fn duplicate(declarations: Vec<String>, occurrences: Vec<CssPlace>) -> DuplicateCssBlock {
    let (declaration_count, occurrence_count, first) = (declarations.len(), occurrences.len(), &occurrences[0]);
    let advice = "Share one rule, class or mixin among the copies, if the order of the cascade allows it";
    DuplicateCssBlock {
        declaration_count,
        occurrence_count,
        estimated_savings: declaration_count * (occurrence_count - 1),
        actions: vec![actions::showing("consolidate", advice, &first.path, first.line, declaration_count + 1)],
        occurrences,
        declarations,
    }
}
