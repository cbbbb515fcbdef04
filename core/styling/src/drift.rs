//! Values that are written out although a design token of the same package has them.

use fallow_project::PackageId;
use rustc_hash::FxHashMap;

use crate::actions::searching;
use crate::corpus::{Corpus, Document};
use crate::css::{Block, Colour, Declaration, value};
use crate::report::{CssPlace, NearestToken, RawStyleValue};
use crate::tailwind::ThemeToken;

/// Colours this close in every channel look the same.
const FARTHEST_COLOUR: u8 = 2;

struct Token<'c> {
    name: String,
    axis: &'static str,
    value: &'c str,
    colour: Option<Colour>,
    place: CssPlace,
}

pub(crate) fn raw_values(corpus: &Corpus, theme: &[ThemeToken]) -> Vec<RawStyleValue> {
    let tokens = tokens(corpus, theme);
    let mut found = Vec::new();
    for (document, sheet) in corpus.reported_sheets() {
        let Some(tokens) = tokens.get(&document.package) else { continue };
        let declarations = sheet.plain_rules().flat_map(|rule| sheet.declarations_of(rule));
        found.extend(declarations.filter_map(|declaration| raw_value(document, declaration, tokens)));
    }
    found.sort_by(|a, b| a.at.place.cmp(&b.at.place));
    found
}

fn raw_value(document: &Document, declaration: &Declaration, tokens: &[Token]) -> Option<RawStyleValue> {
    let axis = match declaration.name.as_str() {
        _ if declaration.is_custom() => return None,
        "font-size" => "font-size",
        "line-height" => "line-height",
        "border-radius" => "radius",
        "box-shadow" => "shadow",
        _ => "color",
    };
    let written = value::scale_step(&declaration.value.text)?;
    let colour = if axis == "color" { Some(Colour::parse(declaration.colours().first()?)?) } else { None };
    let distance = |token: &Token| match colour.zip(token.colour) {
        Some((colour, other)) => Some(colour.distance(other)).filter(|&distance| distance <= FARTHEST_COLOUR),
        None => (value::scale_step(token.value)? == written).then_some(0),
    };
    let on_axis = tokens.iter().filter(|token| token.axis == axis);
    let (distance, token) = on_axis.filter_map(|token| Some((distance(token)?, token))).min_by_key(|it| it.0)?;
    let advice = format!("Use `{}`, unless this value should stay when that token changes", token.name);
    let (name, place) = (token.name.clone(), token.place.clone());
    Some(RawStyleValue {
        axis,
        property: declaration.name.clone(),
        at: document.candidate(declaration.offset, searching("replace-with-token", advice, &[&name])),
        value: written,
        nearest_token: NearestToken { name, value: token.value.to_owned(), place, distance },
    })
}

fn tokens<'c>(corpus: &'c Corpus, theme: &[ThemeToken<'c>]) -> FxHashMap<PackageId, Vec<Token<'c>>> {
    let mut tokens: FxHashMap<PackageId, Vec<Token>> = FxHashMap::default();
    let mut add = |document: &Document, offset, name: String, namespace: &str, value: &'c str| {
        let colour = Colour::parse(value);
        let axis = match namespace {
            _ if colour.is_some() => "color",
            "text" | "fontSizes" => "font-size",
            "leading" | "lineHeights" => "line-height",
            "radius" | "radii" => "radius",
            "shadow" | "shadows" => "shadow",
            _ => return,
        };
        tokens.entry(document.package).or_default().push(Token {
            name,
            axis,
            value,
            colour,
            place: document.place(offset),
        });
    };
    for ThemeToken { document, declaration, namespace, .. } in theme {
        add(document, declaration.offset, declaration.name.clone(), namespace, &declaration.value.text);
    }
    for document in corpus.reported() {
        for set in &document.script.token_sets {
            for (token, value) in set.tokens.iter().filter_map(|token| Some((token, token.value.as_ref()?))) {
                add(document, token.offset, set.name_of(&token.path), &token.path[0], value);
            }
        }
    }
    for (document, declaration) in constant_properties(corpus) {
        add(document, declaration.offset, declaration.name.clone(), "", &declaration.value.text);
    }
    tokens
}

/// The page's custom properties that are set once. One that a theme sets again is not the same as its first value.
fn constant_properties<'c>(corpus: &'c Corpus) -> Vec<(&'c Document<'c>, &'c Declaration)> {
    let (mut times_set, mut on_page) = (FxHashMap::<_, usize>::default(), Vec::new());
    for (document, sheet) in corpus.reported_sheets() {
        for declaration in sheet.declarations.iter().filter(|it| it.is_custom() && it.context.block == Block::Style) {
            *times_set.entry((document.package, &declaration.name)).or_default() += 1;
            on_page.extend(sheet.is_page_wide(declaration).then_some((document, declaration)));
        }
    }
    on_page.retain(|(document, declaration)| times_set[&(document.package, &declaration.name)] == 1);
    on_page
}
