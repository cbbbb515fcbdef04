//! What the value of a declaration holds.

use cssparser::{ParseError, Parser, Token};

use super::{Colour, Declaration, HOLE, is_hole, without_vendor};

const GLOBAL_KEYWORDS: &str = "inherit initial unset revert revert-layer none normal auto";
const ANIMATION_KEYWORDS: &str = "linear ease ease-in ease-out ease-in-out step-start step-end infinite reverse \
    alternate alternate-reverse forwards backwards both running paused replace add accumulate";
const COLOUR_FUNCTIONS: &str = "rgb rgba hsl hsla hwb lab lch oklab oklch color";
/// Parts of the names of properties in which a word such as `tan` is a colour.
const PAINTED: &str = "color background border outline shadow fill stroke decoration column-rule";

/// Whether `word` is among the words of `list`.
pub(crate) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Calls `visit` with each token, at any depth, and the text of it; that of a function includes its arguments.
fn walk<'i>(input: &mut Parser<'i>, visit: &mut impl FnMut(&Token<'i>, &'i str)) {
    loop {
        input.skip_whitespace();
        let start = input.position();
        let Ok(token) = input.next().cloned() else { return };
        if matches!(
            token,
            Token::Function(_) | Token::ParenthesisBlock | Token::SquareBracketBlock | Token::CurlyBracketBlock
        ) {
            _ = input.parse_nested_block(|input| {
                walk(input, visit);
                Ok::<_, ParseError<()>>(())
            });
        }
        visit(&token, input.slice_from(start));
    }
}

/// Whether the value is what it says: it reads no variable of CSS or of a preprocessor.
pub(crate) fn is_literal(value: &str) -> bool {
    !value.contains(['$', '@', HOLE]) && !["var(", "theme(", "v-bind(", "env("].iter().any(|call| value.contains(call))
}

/// With single spaces, and none around commas.
pub(crate) fn normalized(value: &str) -> String {
    let parts = value.split(',').map(|part| part.split_whitespace().collect::<Vec<_>>().join(" "));
    parts.collect::<Vec<_>>().join(",")
}

/// The value as a step of a scale, unless it is a keyword, zero or computed.
pub(crate) fn scale_step(value: &str) -> Option<String> {
    let step = normalized(value).to_ascii_lowercase();
    (is_literal(&step) && !step.is_empty() && step != "0" && !is_among(&step, GLOBAL_KEYWORDS)).then_some(step)
}

/// The unit of a value that is one length or percentage.
pub(crate) fn unit(value: &str) -> Option<String> {
    let mut input = Parser::new(value);
    let unit = match input.next().ok()? {
        Token::Dimension { unit, .. } => unit.to_ascii_lowercase(),
        Token::Percentage { .. } => "%".to_owned(),
        _ => return None,
    };
    input.is_exhausted().then_some(unit)
}

/// The custom properties that a value cannot do without: `var(--name)` with no fallback.
pub(crate) fn required_properties(value: &str) -> Vec<&str> {
    let mut names = Vec::new();
    walk(&mut Parser::new(value), &mut |token, text| {
        if matches!(token, Token::Function(name) if name.eq_ignore_ascii_case("var")) {
            let name = text.split_once('(').map_or("", |(_, rest)| rest.trim_end_matches(')').trim());
            let is_plain = name.chars().all(crate::words::is_letter) && !name.contains(is_hole);
            names.extend((name.starts_with("--") && is_plain).then_some(name));
        }
    });
    names
}

/// The fonts that a `font-family` spells out.
pub(crate) fn families(value: &str) -> impl Iterator<Item = String> {
    let listed = value.split(',').filter(move |_| is_literal(value));
    listed.map(|family| normalized(family).trim_matches(['"', '\'']).to_owned()).filter(|family| !family.is_empty())
}

impl Declaration {
    /// The colours that are written out in it, each in one spelling.
    pub fn colours(&self) -> Vec<String> {
        let takes_names = self.is_custom() || PAINTED.split(' ').any(|part| self.name.contains(part));
        let mut colours = Vec::new();
        walk(&mut Parser::new(&self.value.text), &mut |token, text| match token {
            Token::Hash(_) | Token::IDHash(_) => colours.extend(Colour::parse(text).map(Colour::hex)),
            Token::Ident(_) if takes_names && !self.value.text.contains('$') => {
                colours.extend(Colour::parse(text).map(Colour::hex));
            }
            Token::Function(name) if is_among(&name.to_ascii_lowercase(), COLOUR_FUNCTIONS) && is_literal(text) => {
                colours.push(Colour::parse(text).map_or_else(|| normalized(text), Colour::hex));
            }
            _ => {}
        });
        colours
    }

    pub fn is_animation(&self) -> bool {
        matches!(without_vendor(&self.name), "animation" | "animation-name")
    }

    /// The keyframes that it surely names.
    pub fn animations(&self) -> Vec<String> {
        let (mut input, mut names) = (Parser::new(&self.value.text), Vec::new());
        if !self.is_animation() || self.value.text.contains(['$', '@', HOLE]) {
            return names;
        }
        while let Ok(token) = input.next() {
            let is_keyword = |word: &str| is_among(word, GLOBAL_KEYWORDS) || is_among(word, ANIMATION_KEYWORDS);
            match token {
                Token::Ident(name) if !is_keyword(&name.to_ascii_lowercase()) => names.push(name.to_string()),
                Token::QuotedString(name) => names.push(name.to_string()),
                _ => {}
            }
        }
        names
    }
}
