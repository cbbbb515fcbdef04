//! Tailwind: the tokens of `@theme` with their consumers, and arbitrary values, which go around the tokens.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use fallow_host::parallel::prelude::*;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::actions::searching;
use crate::corpus::{Corpus, Document};
use crate::css::value::is_among;
use crate::css::{Block, Declaration, is_hole};
use crate::index::Index;
use crate::report::{
    TailwindArbitraryValue, TokenConsumer, TokenConsumerKind as Kind, TokenConsumers, UnusedThemeToken,
};
use crate::words::words;
use crate::{prose, theme_paths};

/// Each namespace with the utilities that take its keys. Of two that start alike, the longer comes first.
const NAMESPACES: &[(&str, &str)] = &[
    (
        "color",
        "bg text border border-x border-y border-s border-e border-t border-r border-b border-l border-bs border-be \
         divide outline ring ring-offset inset-ring shadow inset-shadow text-shadow drop-shadow accent caret fill \
         stroke decoration placeholder from via to",
    ),
    ("background-color", "bg"),
    ("background-image", "bg"),
    ("border-color", "border border-x border-y border-t border-r border-b border-l divide"),
    ("text-color", "text"),
    ("text-shadow", "text-shadow"),
    ("text", "text"),
    ("font-weight", "font"),
    ("font", "font"),
    ("tracking", "tracking"),
    ("leading", "leading"),
    ("breakpoint", "max-w-screen"),
    ("container", "w min-w max-w basis columns"),
    (
        "spacing",
        "p px py ps pe pt pr pb pl m mx my ms me mt mr mb ml w min-w max-w h min-h max-h size gap gap-x gap-y space-x \
         space-y inset inset-x inset-y start end top right bottom left basis indent leading translate translate-x \
         translate-y translate-z border-spacing scroll-m scroll-mx scroll-my scroll-mt scroll-mr scroll-mb scroll-ml \
         scroll-p scroll-px scroll-py scroll-pt scroll-pr scroll-pb scroll-pl",
    ),
    (
        "radius",
        "rounded rounded-s rounded-e rounded-t rounded-r rounded-b rounded-l rounded-ss rounded-se rounded-ee \
         rounded-es rounded-tl rounded-tr rounded-br rounded-bl",
    ),
    ("inset-shadow", "inset-shadow"),
    ("drop-shadow", "drop-shadow"),
    ("shadow", "shadow"),
    ("blur", "blur backdrop-blur"),
    ("perspective", "perspective"),
    ("aspect", "aspect"),
    ("ease", "ease"),
    ("animate", "animate"),
    ("z-index", "z"),
    ("opacity", "opacity"),
    ("transition-duration", "duration"),
];
/// Tailwind's own styles read these.
const READ_BY_TAILWIND: &str = "--font-sans --font-mono --spacing";
/// The first parts of utilities, beside those above, that tell an arbitrary value from an index or a pattern.
const OTHER_UTILITIES: &str = "grid col row auto flex grow shrink order delay transition scale rotate skew origin \
    transform content list line underline object cursor backdrop brightness contrast saturate mask align will";

static ARBITRARY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:^|[ \t\n"'`:!])(-?([a-z]+)(?:-[a-z]+)*-\[[^\s"`\[\]]+\])"#).expect("it is valid")
});

pub(crate) struct ThemeToken<'c> {
    pub document: &'c Document<'c>,
    pub declaration: &'c Declaration,
    pub namespace: &'c str,
    /// The classes that it gives rise to. A variant ends with its colon.
    utilities: Vec<String>,
    consumers: Vec<TokenConsumer>,
}

/// Whether Tailwind may define or read a custom property of this name without being told to.
pub(crate) fn may_be_default_token(name: &str) -> bool {
    name.starts_with("--default-") || namespace_of(name).is_some()
}

/// The namespace, its utilities and the key, which may be empty.
fn namespace_of(name: &str) -> Option<(&'static str, &'static str, &str)> {
    NAMESPACES.iter().find_map(|&(namespace, utilities)| {
        let rest = name.strip_prefix("--")?.strip_prefix(namespace)?;
        Some((namespace, utilities, if rest.is_empty() { rest } else { rest.strip_prefix('-')? }))
    })
}

impl<'c> ThemeToken<'c> {
    fn new(document: &'c Document<'c>, declaration: &'c Declaration) -> Self {
        let name = &declaration.name;
        let (namespace, roots, key) = namespace_of(name).unwrap_or((crate::outside::family(name), "", ""));
        let class = |root: &str| if key.is_empty() { root.to_owned() } else { format!("{root}-{key}") };
        let mut utilities: Vec<String> = roots.split_whitespace().filter(|_| name != "--spacing").map(class).collect();
        let marks: &[&str] = match namespace {
            "breakpoint" => &["", "min-", "max-", "not-"],
            "container" => &["@", "@min-", "@max-"],
            _ => &[],
        };
        utilities.extend(marks.iter().map(|mark| format!("{mark}{key}:")));
        Self { document, declaration, namespace, utilities, consumers: Vec::new() }
    }

    fn name(&self) -> &'c str {
        &self.declaration.name
    }

    pub fn blast_radius(&self) -> TokenConsumers {
        let place = self.document.place(self.declaration.offset);
        TokenConsumers::new(self.name().to_owned(), self.namespace, place, self.consumers.clone())
    }
}

/// Each token once for each file that defines it, with its consumers.
pub(crate) fn theme_tokens<'c>(corpus: &'c Corpus<'c>) -> Vec<ThemeToken<'c>> {
    let (mut tokens, mut seen) = (Vec::new(), FxHashSet::default());
    for (document, sheet) in corpus.reported_sheets() {
        let defines = |it: &&Declaration| {
            // `--text-xl--line-height` is a part of `--text-xl`.
            let is_token = it.is_custom() && !it.name[2..].contains("--") && !it.name.contains(is_hole);
            matches!(it.context.block, Block::Theme { .. }) && is_token && it.value.text != "initial"
        };
        let new = sheet.declarations.iter().filter(defines).filter(|it| seen.insert((document.path, &it.name)));
        tokens.extend(new.map(|declaration| ThemeToken::new(document, declaration)));
    }
    if !tokens.is_empty() {
        for (token, consumer) in consumers(corpus, &tokens) {
            tokens[token].consumers.push(consumer);
        }
    }
    tokens
}

fn consumers(corpus: &Corpus, tokens: &[ThemeToken]) -> Vec<(usize, TokenConsumer)> {
    let mut by_spelling: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (at, token) in tokens.iter().enumerate() {
        let spellings = token.utilities.iter().map(String::as_str).chain([token.name()]);
        spellings.for_each(|spelling| by_spelling.entry(spelling).or_default().push(at));
    }
    let in_document = |document: &Document| {
        let mut found = Vec::new();
        let comments = LazyCell::new(|| prose::comments(document));
        for (base, text, kind) in consuming_texts(document) {
            let spelled = spellings(text).map(|(offset, spelling)| (offset, Cow::from(spelling)));
            let by_path = theme_paths::read_in(text).map(|(offset, name)| (offset, Cow::from(name)));
            // Stylesheets have lost their comments already.
            let is_comment = |offset| kind == Kind::Utility && comments.iter().any(|it| it.contains(&offset));
            for (offset, spelling) in spelled.chain(by_path) {
                let kind = match (spelling.starts_with("--"), kind) {
                    (true, Kind::ThemeVar) => Kind::ThemeVar,
                    (true, _) => Kind::CssVar,
                    (false, Kind::Utility | Kind::Apply) => kind,
                    (false, _) => continue,
                };
                let Some(meant) = by_spelling.get(&*spelling) else { continue };
                if prose::is_in_url(text, offset) || is_comment(offset) {
                    continue;
                }
                let place = document.place(base + offset as u32);
                let consumer = |at| (at, TokenConsumer { place: place.clone(), kind });
                found.extend(nearest(meant, tokens, document).map(consumer));
            }
        }
        found
    };
    corpus.documents.par_iter().flat_map_iter(in_document).collect()
}

/// The tokens of the document's own package if it has any, or else those of packages that it can be built with.
fn nearest(meant: &[usize], tokens: &[ThemeToken], user: &Document) -> impl Iterator<Item = usize> {
    let is_own = move |&at: &usize| tokens[at].document.package == user.package;
    let stands_alone = |document: &Document| document.module.is_some_and(|module| module.folder.is_some());
    let is_shared = !meant.iter().any(is_own);
    meant.iter().copied().filter(move |at| is_own(at) || (is_shared && !stands_alone(tokens[*at].document)))
}

/// Each text with its offset, and with what a use in it is, going by where it stands.
fn consuming_texts<'d>(document: &'d Document) -> impl Iterator<Item = (u32, &'d str, Kind)> {
    // Template literals are still part of the code.
    let sheets = document.sheets.iter().filter(|sheet| sheet.dialect != crate::css::Dialect::Template);
    let in_sheets = sheets.flat_map(|sheet| {
        let values = sheet.declarations.iter().map(|it| {
            (&it.value, if matches!(it.context.block, Block::Theme { .. }) { Kind::ThemeVar } else { Kind::CssVar })
        });
        let preludes = sheet.at_rules.iter().map(|rule| {
            (&rule.prelude, if matches!(&*rule.name, "apply" | "source") { Kind::Apply } else { Kind::CssVar })
        });
        values.chain(preludes).chain(sheet.unparsed.iter().map(|snippet| (snippet, Kind::CssVar)))
    });
    in_sheets.map(|(snippet, kind)| (snippet.offset, &*snippet.text, kind)).chain([(0, &*document.code, Kind::Utility)])
}

/// The custom properties, utilities and variants that a text may hold.
fn spellings(text: &str) -> impl Iterator<Item = (usize, &str)> {
    words(text).filter_map(|(start, word)| {
        let (before, after) = (&text[..start], &text[start + word.len()..]);
        let end = start + word.len();
        let is_variant = after.strip_prefix(':').is_some_and(|rest| rest.starts_with(|it: char| !it.is_whitespace()));
        // The fraction of `p-1.5`.
        let fraction = after.strip_prefix('.').map_or(0, |rest| rest.bytes().take_while(u8::is_ascii_digit).count());
        let spelling = match word {
            // With a colon after it, it is being set.
            _ if word.starts_with("--") => Some(word).filter(|_| !after.starts_with(':'))?,
            _ if is_variant => &text[start - usize::from(before.ends_with('@'))..=end],
            _ if fraction > 0 => text[start..=end + fraction].trim_start_matches('-'),
            _ => word.trim_start_matches('-'),
        };
        Some((start, spelling))
    })
}

pub(crate) fn unused(index: &Index, tokens: &[ThemeToken]) -> Vec<UnusedThemeToken> {
    let consumed: FxHashSet<&str> = tokens.iter().filter(|it| !it.consumers.is_empty()).map(ThemeToken::name).collect();
    let snippets = index.corpus.sheets().flat_map(|(_, sheet)| {
        sheet.declarations.iter().map(|it| &it.value).chain(sheet.at_rules.iter().map(|it| &it.prelude))
    });
    // `theme(colors.brand)`, `--value(--tab-size-*)` and `@source inline("bg-{a,b}")` name tokens in ways of their own.
    let is_indirect = |text: &&str| ["theme(", "--value(", "--modifier(", "inline("].iter().any(|it| text.contains(it));
    let indirect: Vec<&str> = snippets.map(|snippet| snippet.text.as_str()).filter(is_indirect).collect();
    let may_be_used = |token: &ThemeToken| {
        let (name, outside) = (token.name(), index.surroundings.around(token.document));
        let key = namespace_of(name).map(|(_, _, key)| key);
        let last_part = name.rsplit('-').next().unwrap_or(name);
        let names_it = |text: &&str| {
            words(text).any(|(_, word)| word == last_part || (word.ends_with('-') && name.starts_with(word)))
        };
        // A key in a namespace that we do not know may still be that of a utility.
        let ends_a_class = || index.mentions.has_ending(&format!("-{last_part}"));
        consumed.contains(name)
            || outside.is_published
            || outside.has_foreign_styles
            || token.declaration.context.block == Block::Theme { is_shared: true }
            || is_among(name, READ_BY_TAILWIND)
            || name.starts_with("--default-")
            || index.may_read(name)
            || token.utilities.iter().any(|class| index.mentions.may_have(class))
            || indirect.iter().any(names_it)
            || match token.namespace {
                "breakpoint" => index.mentions.has("container") || key.is_some_and(|key| is_variant_in_css(index, key)),
                // As in `text-sm/snug`.
                "leading" => key.is_some_and(|key| index.mentions.has(key)),
                _ => key.is_none() && ends_a_class(),
            }
    };
    let describe = |token: &ThemeToken| {
        let name = token.name();
        let advice = format!("Check that no plugin, computed class or other project uses `{name}`, then remove it");
        let suffix = namespace_of(name).map_or(name.to_owned(), |(_, _, key)| format!("-{key}"));
        let at = token.document.candidate(token.declaration.offset, searching("verify-unused", advice, &[&suffix]));
        UnusedThemeToken { token: name.to_owned(), namespace: token.namespace.to_owned(), at }
    };
    tokens.iter().filter(|token| !may_be_used(token)).map(describe).collect()
}

fn is_variant_in_css(index: &Index, key: &str) -> bool {
    let mut variants = index.corpus.sheets().flat_map(|(_, sheet)| sheet.at_rules_named("variant"));
    variants.any(|rule| rule.prelude.text.ends_with(key))
}

/// The most frequent first.
pub(crate) fn arbitrary_values(index: &Index) -> Vec<TailwindArbitraryValue> {
    let known = NAMESPACES.iter().map(|(_, roots)| *roots).chain([OTHER_UTILITIES]).flat_map(|it| it.split(' '));
    let roots: FxHashSet<&str> = known.filter_map(|root| root.split('-').next()).collect();
    let mut values: BTreeMap<&str, (usize, &Document, u32)> = BTreeMap::new();
    for document in index.corpus.reported().filter(|document| index.surroundings.around(document).has_tailwind) {
        let texts = consuming_texts(document).filter(|(_, _, kind)| matches!(kind, Kind::Utility | Kind::Apply));
        for (base, text, _) in texts {
            for found in ARBITRARY.captures_iter(text) {
                let class = found.get(1).expect("the group is not optional");
                let is_variant = text[class.end()..].starts_with(':');
                let is_token = ["[var(", "[--", "[theme(", "${"].iter().any(|it| class.as_str().contains(it));
                if roots.contains(&found[2]) && !is_variant && !is_token {
                    values.entry(class.as_str()).or_insert((0, document, base + class.start() as u32)).0 += 1;
                }
            }
        }
    }
    let describe = |(value, (count, document, offset)): (&str, (usize, &Document, u32))| {
        let advice = "Use a step of the theme's scale, or add the value to the theme".to_owned();
        let at = document.candidate(offset, searching("replace-with-token", advice, &[value]));
        TailwindArbitraryValue { value: value.to_owned(), count, at }
    };
    let mut values: Vec<_> = values.into_iter().map(describe).collect();
    values.sort_by_key(|value| Reverse(value.count));
    values
}
