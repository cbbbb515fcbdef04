//! Drives cssparser, which recovers from errors as a browser does.

use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, ParseError, Parser, ParserState, QualifiedRuleParser,
    RuleBodyItemParser, RuleBodyParser, SourcePosition, Token, parse_important,
};

use super::{AtRule, Block, Context, Declaration, Dialect, Selectors, Sheet, Snippet, StyleRule, without_vendor};

/// Blocks below this depth are left unparsed. cssparser stops at 75, but then loses track of the braces.
const MAX_NESTING: u8 = 64;

type Parsed<T> = Result<T, ParseError<()>>;

struct Reader<'s> {
    sheet: &'s mut Sheet,
    text: &'s str,
    /// Where `text` starts in its file.
    base: u32,
    context: Context,
    depth: u8,
}

pub(super) fn fill(sheet: &mut Sheet, text: &str, base: u32) {
    let mut input = Parser::new(text);

    let mut reader = Reader { sheet, text, base, context: Context::default(), depth: 0 };
    match reader.sheet.dialect {
        Dialect::Template => reader.read_rule(Selectors::default(), base, &mut input),
        _ => reader.read_block(Context::default(), &mut input),
    }
}

impl Reader<'_> {
    fn read_block(&mut self, context: Context, input: &mut Parser) {
        let outer = std::mem::replace(&mut self.context, context);
        self.depth += 1;
        let skipped: Vec<&str> = match self.depth > MAX_NESTING {
            true => vec![rest(input)],
            false => RuleBodyParser::new(input, self).filter_map(|item| Some(item.err()?.1)).collect(),
        };
        self.depth -= 1;
        for text in skipped {
            self.note_more();
            self.sheet.unparsed.push(self.snippet(text));
        }
        self.context = outer;
    }

    fn read_rule(&mut self, selectors: Selectors, offset: u32, input: &mut Parser) {
        self.note_more();
        if let Some(parent) = self.context.rule {
            self.sheet.rules[parent].selectors.is_stem |= selectors.extends_name;
        }
        let mut context = self.context;
        context.needs_expansion |= selectors.needs_expansion;
        let depth = self.parent().map_or(0, |parent| parent.depth + u32::from(!selectors.extends_name));
        let inner = Context { rule: Some(self.sheet.rules.len()), ..context };
        let declarations = Vec::new();
        self.sheet.rules.push(StyleRule { offset, selectors, depth, has_more: false, declarations, context });
        self.read_block(inner, input);
    }

    fn parent(&self) -> Option<&StyleRule> {
        self.context.rule.map(|rule| &self.sheet.rules[rule])
    }

    fn note_more(&mut self) {
        if let Some(rule) = self.context.rule {
            self.sheet.rules[rule].has_more = true;
        }
    }

    fn add_at_rule(&mut self, (name, prelude): (String, Snippet), start: &ParserState, has_block: bool) {
        self.note_more();
        let offset = self.offset(start.position());
        self.sheet.at_rules.push(AtRule { offset, name, prelude, has_block, context: self.context });
    }

    fn context_within(&self, name: &str, prelude: &str) -> Context {
        let outer = self.context;
        let of = |block| Context { block, rule: None, ..outer };
        match name {
            "theme" => of(Block::Theme {
                is_shared: prelude.split_whitespace().any(|option| matches!(option, "static" | "reference")),
            }),
            "keyframes" => of(Block::Keyframes),
            "font-face" => of(Block::FontFace),
            "media" | "supports" | "container" | "layer" | "scope" | "starting-style" | "variant" | "screen" => outer,
            "property"
            | "page"
            | "counter-style"
            | "font-feature-values"
            | "font-palette-values"
            | "position-try"
            | "view-transition"
            | "plugin" => of(Block::Descriptors),
            _ => Context { needs_expansion: true, ..outer },
        }
    }

    fn offset(&self, position: SourcePosition) -> u32 {
        self.base + position.byte_index() as u32
    }

    /// `part` is a slice of the text.
    fn snippet(&self, part: &str) -> Snippet {
        let part = part.trim();
        Snippet { offset: self.base + (part.as_ptr().addr() - self.text.as_ptr().addr()) as u32, text: part.to_owned() }
    }
}

fn rest<'i>(input: &mut Parser<'i>) -> &'i str {
    let start = input.position();
    while input.next().is_ok() {}
    input.slice_from(start)
}

impl<'i> DeclarationParser<'i> for Reader<'_> {
    type Declaration = ();
    type Error = ();

    fn parse_value(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>, start: &ParserState) -> Parsed<()> {
        let (is_custom, value_start) = (name.starts_with("--"), input.position());
        let (value, is_important) = loop {
            input.skip_whitespace();
            let value = input.slice_from(value_start);
            if input.try_parse(parse_important).is_ok() {
                break (value, true);
            }
            match input.next() {
                // `a:hover { … }` starts like a declaration; the error makes cssparser read it again as a rule.
                Ok(Token::CurlyBracketBlock) if !is_custom => return Err(ParseError::unexpected_token()),
                Ok(_) => {}
                Err(_) => break (value, false),
            }
        };
        input.expect_exhausted()?;
        if let Some(rule) = self.context.rule {
            self.sheet.rules[rule].declarations.push(self.sheet.declarations.len());
        }
        let name = if is_custom { name.to_string() } else { name.to_ascii_lowercase() };
        let (offset, value) = (self.offset(start.position()), self.snippet(value));
        self.sheet.declarations.push(Declaration { offset, name, value, is_important, context: self.context });
        Ok(())
    }
}

impl<'i> QualifiedRuleParser<'i> for Reader<'_> {
    type Prelude = &'i str;
    type QualifiedRule = ();
    type Error = ();

    fn parse_prelude(&mut self, input: &mut Parser<'i>) -> Parsed<&'i str> {
        Ok(rest(input))
    }

    fn parse_block(&mut self, prelude: &'i str, start: &ParserState, input: &mut Parser<'i>) -> Parsed<()> {
        if self.context.block == Block::Keyframes {
            self.read_block(self.context, input);
        } else {
            let offset = self.offset(start.position());
            let selectors = Selectors::parse(prelude, offset, self.parent().map(|parent| &parent.selectors));
            self.read_rule(selectors, offset, input);
        }
        Ok(())
    }
}

impl<'i> AtRuleParser<'i> for Reader<'_> {
    type Prelude = (String, Snippet);
    type AtRule = ();
    type Error = ();

    fn parse_prelude(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>) -> Parsed<Self::Prelude> {
        Ok((without_vendor(&name.to_ascii_lowercase()).to_owned(), self.snippet(rest(input))))
    }

    fn rule_without_block(&mut self, prelude: Self::Prelude, start: &ParserState) -> Result<(), ()> {
        self.add_at_rule(prelude, start, false);
        Ok(())
    }

    fn parse_block(&mut self, prelude: Self::Prelude, start: &ParserState, input: &mut Parser<'i>) -> Parsed<()> {
        let context = self.context_within(&prelude.0, &prelude.1.text);
        self.add_at_rule(prelude, start, true);
        self.read_block(context, input);
        Ok(())
    }
}

impl RuleBodyItemParser<'_, (), ()> for Reader<'_> {
    fn parse_declarations(&self) -> bool {
        true
    }

    fn parse_qualified(&self) -> bool {
        true
    }
}
