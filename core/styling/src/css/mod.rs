//! One stylesheet as flat lists of rules, declarations and at-rules. Offsets count from the start of its file.

mod colour;
mod mask;
mod parse;
mod selector;
pub(crate) mod value;

use std::ops::Range;

pub(crate) use colour::Colour;
pub(crate) use selector::{Class, ClassRole, Selectors};

/// Stands for each byte of an interpolation. CSS takes it for a letter, so the text around it parses as it is.
pub(crate) const HOLE: char = '\0';

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Css,
    /// SCSS and Less.
    Preprocessed,
    /// The body of a rule, in a template literal.
    Template,
}

/// Which elements a sheet's classes apply to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    Global,
    /// Those of its own component.
    Scoped,
    /// Those that a script gives the class's generated name to.
    Module,
}

pub(crate) struct Sheet {
    pub dialect: Dialect,
    pub reach: Reach,
    pub rules: Vec<StyleRule>,
    pub declarations: Vec<Declaration>,
    pub at_rules: Vec<AtRule>,
    /// What is not CSS, such as a Sass variable or a slip, or lies too deep. It may define or read any name in it.
    pub unparsed: Vec<Snippet>,
}

/// Text without its comments.
pub(crate) struct Snippet {
    pub offset: u32,
    pub text: String,
}

pub(crate) struct StyleRule {
    pub offset: u32,
    pub selectors: Selectors,
    /// How many style rules are around it. `&-title` takes the place of its parent, and lies no deeper.
    pub depth: u32,
    /// It holds a nested rule, an at-rule or something unparsed.
    pub has_more: bool,
    /// Its own, as indices into the sheet's.
    pub declarations: Vec<usize>,
    pub context: Context,
}

pub(crate) struct Declaration {
    pub offset: u32,
    /// In lower case, unless it is a custom property.
    pub name: String,
    pub value: Snippet,
    pub is_important: bool,
    pub context: Context,
}

pub(crate) struct AtRule {
    pub offset: u32,
    /// In lower case, without `@` or a vendor's prefix.
    pub name: String,
    pub prelude: Snippet,
    pub has_block: bool,
    pub context: Context,
}

/// What surrounds a piece of a sheet.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Context {
    pub block: Block,
    /// The innermost style rule.
    pub rule: Option<usize>,
    /// In a mixin, a loop or the like, whose output only expansion would tell.
    pub needs_expansion: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Block {
    #[default]
    Style,
    /// Tailwind's `@theme`. With `static` or `reference`, its tokens are there for other stylesheets.
    Theme {
        is_shared: bool,
    },
    Keyframes,
    FontFace,
    /// The descriptors of any other at-rule.
    Descriptors,
}

impl Sheet {
    /// `holes` are the interpolations of a template literal, as ranges of `text`.
    pub fn parse(text: &str, offset: u32, dialect: Dialect, reach: Reach, holes: &[Range<usize>]) -> Self {
        let (rules, declarations, at_rules, unparsed) = Default::default();
        let mut sheet = Self { dialect, reach, rules, declarations, at_rules, unparsed };
        parse::fill(&mut sheet, &mask::masked(text, dialect, holes), offset);
        sheet
    }

    /// The rules that reach the browser as they are written.
    pub fn plain_rules(&self) -> impl Iterator<Item = &StyleRule> {
        self.rules.iter().filter(|rule| !rule.context.needs_expansion)
    }

    pub fn declarations_of(&self, rule: &StyleRule) -> impl Iterator<Item = &Declaration> {
        rule.declarations.iter().map(|&at| &self.declarations[at])
    }

    pub fn at_rules_named(&self, name: &str) -> impl Iterator<Item = &AtRule> {
        self.at_rules.iter().filter(move |rule| rule.name == name)
    }

    /// Whether a declaration is for the whole page: in a rule such as `:root` or `html.dark`.
    pub fn is_page_wide(&self, declaration: &Declaration) -> bool {
        declaration.context.rule.is_some_and(|rule| self.rules[rule].selectors.is_page_wide)
    }
}

impl Declaration {
    pub fn is_custom(&self) -> bool {
        self.name.starts_with("--")
    }
}

pub(crate) fn without_vendor(name: &str) -> &str {
    ["-webkit-", "-moz-", "-ms-", "-o-"].iter().find_map(|vendor| name.strip_prefix(vendor)).unwrap_or(name)
}

/// The tokenizer turns a [`HOLE`] into the replacement character.
pub(crate) fn is_hole(letter: char) -> bool {
    matches!(letter, HOLE | char::REPLACEMENT_CHARACTER)
}
