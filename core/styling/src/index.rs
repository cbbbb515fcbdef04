//! Which names the project defines and reads, in stylesheets and everywhere else.

use fallow_host::parallel::prelude::*;

use crate::corpus::Corpus;
use crate::css::value::is_among;
use crate::css::{AtRule, Block, Sheet};
use crate::outside::Surroundings;
use crate::words::{Names, words};

/// At-rules whose prelude we understand. That of any other, such as `@include` or `@apply`, may name anything.
const UNDERSTOOD: &str = "keyframes property layer import charset theme";

pub(crate) struct Index<'c> {
    pub corpus: &'c Corpus<'c>,
    pub surroundings: Surroundings,
    /// The words of each document that are not in a part of a stylesheet that we understand.
    pub mentions_in: Vec<Names<'c>>,
    /// All of those.
    pub mentions: Names<'c>,
    pub styles: StyleNames<'c>,
}

#[derive(Default)]
pub(crate) struct StyleNames<'c> {
    pub set_properties: Names<'c>,
    pub registered_properties: Names<'c>,
    pub read_properties: Names<'c>,
    pub keyframes: Names<'c>,
    /// The words in the values that can name keyframes.
    pub animations: Names<'c>,
    pub filled_layers: Names<'c>,
    pub classes: Names<'c>,
    /// The words of `composes`.
    pub composed: Names<'c>,
    /// The values that can name a font, in lower case.
    pub font_values: Vec<String>,
}

impl<'c> Index<'c> {
    pub fn new(corpus: &'c Corpus<'c>) -> Self {
        let mentions_in: Vec<Names> = (corpus.documents.par_iter())
            .map(|document| {
                let mut names = Names::default();
                names.add_text(&document.code);
                document.sheets.iter().flat_map(opaque_texts).for_each(|text| names.add_text(text));
                names
            })
            .collect();
        let (mut mentions, mut styles) = (Names::default(), StyleNames::default());
        mentions_in.iter().for_each(|names| mentions.extend(names));
        corpus.sheets().for_each(|(_, sheet)| styles.add(sheet));
        Self { corpus, surroundings: Surroundings::of(corpus), mentions_in, mentions, styles }
    }

    /// Whether anything may read the custom property.
    pub fn may_read(&self, property: &str) -> bool {
        self.styles.read_properties.may_have(property) || self.mentions.may_have(property)
    }
}

pub(crate) fn opaque_texts(sheet: &Sheet) -> impl Iterator<Item = &str> {
    let preludes = sheet.at_rules.iter().filter(|rule| !is_among(&rule.name, UNDERSTOOD)).map(|rule| &rule.prelude);
    preludes.chain(&sheet.unparsed).map(|snippet| snippet.text.as_str())
}

/// The layers that an at-rule puts rules into.
pub(crate) fn filled_layers(rule: &AtRule) -> impl Iterator<Item = &str> {
    let names = match &*rule.name {
        "layer" if rule.has_block => Some(rule.prelude.text.as_str()),
        "import" => rule.prelude.text.split_once("layer(").and_then(|(_, rest)| rest.split(')').next()),
        _ => None,
    };
    names.into_iter().flat_map(words).map(|(_, name)| name)
}

/// The layers whose order an `@layer` statement fixes.
pub(crate) fn declared_layers(rule: &AtRule) -> impl Iterator<Item = &str> {
    let names = (rule.name == "layer" && !rule.has_block).then_some(rule.prelude.text.as_str());
    names.into_iter().flat_map(words).map(|(_, name)| name)
}

/// Svelte takes the prefix off, and leaves the name unscoped.
pub(crate) fn keyframes_name(rule: &AtRule) -> Option<&str> {
    let name = rule.prelude.text.trim_start_matches(":global(").trim_matches(['"', '\'', ')']);
    (rule.name == "keyframes").then(|| name.trim_start_matches("-global-"))
}

impl<'c> StyleNames<'c> {
    fn add(&mut self, sheet: &'c Sheet) {
        for declaration in &sheet.declarations {
            let (name, value) = (declaration.name.as_str(), declaration.value.text.as_str());
            let each_word = |names: &mut Names<'c>| words(value).for_each(|(_, word)| names.add(word));
            words(value).filter(|(_, word)| word.starts_with("--")).for_each(|(_, it)| self.read_properties.add(it));
            if declaration.is_custom() {
                self.set_properties.add(name);
                self.animations.add_text(value);
            } else if declaration.is_animation() {
                each_word(&mut self.animations);
            } else if name == "composes" {
                each_word(&mut self.composed);
            }
            if declaration.context.block != Block::FontFace && (declaration.is_custom() || name.contains("font")) {
                self.font_values.push(value.to_lowercase());
            }
        }
        for rule in &sheet.at_rules {
            filled_layers(rule).for_each(|name| self.filled_layers.add(name));
            keyframes_name(rule).into_iter().for_each(|name| self.keyframes.add(name));
            match &*rule.name {
                "property" => self.registered_properties.add(&rule.prelude.text),
                "utility" => self.classes.add(&rule.prelude.text),
                _ => {}
            }
        }
        sheet.rules.iter().flat_map(|rule| &rule.selectors.classes).for_each(|class| self.classes.add(&class.name));
    }
}
