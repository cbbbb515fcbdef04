//! Custom properties, keyframes, layers and fonts that nothing uses, or that nothing defines.

use fallow_findings::Action;
use rustc_hash::FxHashSet;

use crate::actions::{verify_undefined, verify_unused};
use crate::corpus::Document;
use crate::css::value::{self, is_among};
use crate::css::{Block, Declaration, Reach, Sheet, is_hole};
use crate::index::{Index, declared_layers, keyframes_name};
use crate::outside::family;
use crate::report::{CssName, UnusedAtRule, UnusedAtRuleKind, UnusedFontFace};
use crate::tailwind;

/// The keyframes that Tailwind and its kin bring, and the layers that they fill.
const UTILITY_KEYFRAMES: &str = "spin ping pulse bounce enter exit";
const UTILITY_LAYERS: &str = "theme base components utilities properties preflights default reset tokens recipes";

/// A name, and where a document has it.
type Occurrence<'c> = (&'c Document<'c>, u32, String);

impl<'c> Index<'c> {
    pub fn unreferenced_properties(&self) -> Vec<CssName> {
        let declarations = || self.corpus.sheets().flat_map(|(_, sheet)| &sheet.declarations);
        let read = declarations().filter(|it| it.is_custom() && self.may_read(&it.name));
        let read_families: FxHashSet<&str> = read.map(|it| family(&it.name)).collect();
        let on_page = self.declarations().filter(|(_, sheet, it)| sheet.is_page_wide(it));
        let on_page: FxHashSet<&str> = on_page.map(|(_, _, it)| it.name.as_str()).collect();
        let unread = self.declarations().filter(|&(document, _, declaration)| {
            let (outside, name) = (self.surroundings.around(document), &declaration.name);
            // A dependency's stylesheet is themed from the page, or by a family of names that we never read.
            let may_theme_dependency = outside.has_foreign_styles
                && (on_page.contains(name.as_str()) || !read_families.contains(family(name)));
            declaration.is_custom()
                && declaration.context.block == Block::Style
                && !(self.may_read(name) || outside.is_published || outside.owns(name) || may_theme_dependency)
                && !(outside.has_tailwind && tailwind::may_be_default_token(name))
        });
        let unread = unread.map(|(document, _, it)| (document, it.offset, it.name.clone()));
        named(unread, |name| verify_unused("custom property", name))
    }

    pub fn undefined_properties(&self) -> Vec<CssName> {
        let required = self.declarations().flat_map(|(document, _, declaration)| {
            let names = value::required_properties(&declaration.value.text).into_iter();
            names.map(move |name| (document, declaration.offset, name.to_owned()))
        });
        let is_undefined = |(document, _, name): &Occurrence| {
            let outside = self.surroundings.around(document);
            let is_from_outside = outside.is_published
                || outside.has_foreign_styles
                || outside.owns(name)
                || (outside.has_utilities && tailwind::may_be_default_token(name));
            // Astro's `define:vars={{ gap }}` sets `--gap`.
            let is_passed_in = document.code.contains("define:vars") && self.mentions.has(&name[2..]);
            !(self.styles.set_properties.may_have(name)
                || self.styles.registered_properties.may_have(name)
                || self.mentions.may_have(name)
                || is_from_outside
                || is_passed_in)
        };
        named(required.filter(is_undefined), |name| verify_undefined("custom property", name))
    }

    pub fn unreferenced_keyframes(&self) -> Vec<CssName> {
        let defined = self.private_sheets().flat_map(|(document, sheet)| {
            let rules = sheet.at_rules.iter().filter(|rule| !rule.context.needs_expansion);
            rules.filter_map(move |rule| Some((document, rule.offset, keyframes_name(rule)?.to_owned())))
        });
        let is_unused = |(document, _, name): &Occurrence| {
            let is_mentioned = |name: &str| self.mentions.may_have(name);
            !(self.styles.animations.may_have(name)
                || name.split_whitespace().all(is_mentioned)
                || is_mentioned(&format!("animate-{name}"))
                || self.surroundings.around(document).owns(name))
        };
        named(defined.filter(is_unused), |name| verify_unused("animation", name))
    }

    pub fn undefined_keyframes(&self) -> Vec<CssName> {
        let used = self.declarations().flat_map(|(document, _, declaration)| {
            declaration.animations().into_iter().map(move |name| (document, declaration.offset, name))
        });
        let is_undefined = |(document, _, name): &Occurrence| {
            let outside = self.surroundings.around(document);
            !(self.styles.keyframes.may_have(name)
                || self.mentions.may_have(name)
                || outside.has_foreign_styles
                || outside.owns(name)
                || (outside.has_utilities && is_among(name, UTILITY_KEYFRAMES)))
        };
        named(used.filter(is_undefined), |name| verify_undefined("animation", name))
    }

    pub fn unused_at_rules(&self) -> Vec<UnusedAtRule> {
        let rules = || {
            let rules = self.private_sheets().flat_map(|(it, sheet)| sheet.at_rules.iter().map(move |rule| (it, rule)));
            rules.filter(|(_, rule)| !rule.context.needs_expansion)
        };
        let registered = rules().filter(|(_, rule)| rule.name == "property");
        let properties = registered.map(|(document, rule)| (document, rule.offset, rule.prelude.text.clone()));
        let properties = properties.filter(|(document, _, name)| {
            !(self.may_read(name)
                || self.styles.set_properties.may_have(name)
                || self.surroundings.around(document).owns(name))
        });
        let layers =
            rules().flat_map(|(it, rule)| declared_layers(rule).map(move |name| (it, rule.offset, name.to_owned())));
        let layers = layers.filter(|(document, _, name)| {
            let outside = self.surroundings.around(document);
            let is_filled_outside = outside.has_foreign_styles
                || outside.owns(name)
                || (outside.has_utilities && is_among(name, UTILITY_LAYERS));
            !(self.styles.filled_layers.may_have(name) || is_filled_outside || self.may_fill_in_code(name))
        });
        let of = |kind, names: Vec<CssName>| names.into_iter().map(move |rule| UnusedAtRule { kind, rule });
        of(UnusedAtRuleKind::PropertyRegistration, named(properties, |name| verify_unused("@property", name)))
            .chain(of(UnusedAtRuleKind::Layer, named(layers, |name| verify_unused("layer", name))))
            .collect()
    }

    /// Layers have everyday names, so only a file that also speaks of layers counts.
    fn may_fill_in_code(&self, layer: &str) -> bool {
        let speaks_of_layers = |document: &Document| {
            document.code.contains("layer") || document.code.contains("Layer") || document.is_preprocessed
        };
        let mut documents = self.corpus.documents.iter().zip(&self.mentions_in);
        documents.any(|(document, names)| names.may_have(layer) && speaks_of_layers(document))
    }

    pub fn unused_font_faces(&self) -> Vec<UnusedFontFace> {
        let faces = self.declarations().filter(|(document, _, declaration)| {
            let outside = self.surroundings.around(document);
            declaration.context.block == Block::FontFace
                && declaration.name == "font-family"
                && !(outside.is_published || outside.has_foreign_styles)
        });
        let families =
            faces.flat_map(|(at, _, it)| value::families(&it.value.text).map(move |name| (at, it.offset, name)));
        let is_unused = |(_, _, name): &Occurrence| {
            let lower = name.to_lowercase();
            let is_mentioned = |name: &str| crate::words::words(name).all(|(_, word)| self.mentions.may_have(word));
            !(self.styles.font_values.iter().any(|value| value.contains(&lower))
                || is_mentioned(name)
                || is_mentioned(&lower))
        };
        let unused = named(families.filter(is_unused), |name| verify_unused("font", name));
        unused.into_iter().map(|CssName { name, at }| UnusedFontFace { family: name, at }).collect()
    }

    /// The reported ones that need no expansion.
    fn declarations(&self) -> impl Iterator<Item = (&'c Document<'c>, &'c Sheet, &'c Declaration)> {
        let all = self.corpus.reported_sheets().flat_map(|(document, sheet)| {
            sheet.declarations.iter().map(move |declaration| (document, sheet, declaration))
        });
        all.filter(|(_, _, declaration)| !declaration.context.needs_expansion)
    }

    /// The reported ones whose names no user of a published package can reach.
    fn private_sheets(&self) -> impl Iterator<Item = (&'c Document<'c>, &'c Sheet)> {
        let sheets = self.corpus.reported_sheets();
        sheets.filter(|(document, sheet)| {
            sheet.reach == Reach::Scoped || !self.surroundings.around(document).is_published
        })
    }
}

/// The first occurrence of each name in each file.
pub(crate) fn named<'c>(all: impl Iterator<Item = Occurrence<'c>>, action: impl Fn(&str) -> Action) -> Vec<CssName> {
    let mut seen = FxHashSet::default();
    all.filter(|(document, _, name)| {
        !name.contains(is_hole) && !name.contains(['$', '@']) && seen.insert((document.path, name.clone()))
    })
    .map(|(document, offset, name)| CssName { at: document.candidate(offset, action(&name)), name })
    .collect()
}
