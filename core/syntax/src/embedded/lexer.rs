//! A rough JavaScript lexer: enough to find where an expression ends, in text that may not be JavaScript at all.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    /// A number, a string, a regular expression or a template without substitutions.
    Literal,
    /// A bracket, or a template up to its first `${`.
    Open,
    /// The text between two substitutions of a template.
    Between,
    Close,
    /// Any other single character.
    Sign,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    /// How many brackets enclose it; a bracket does not enclose itself.
    pub depth: usize,
    /// It follows a complete operand, so `<` and `/` are operators here.
    pub follows_operand: bool,
}

pub(super) struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// For each open bracket, whether it is a template's `${`.
    open: Vec<bool>,
    follows_operand: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        Self { text, at, open: Vec::new(), follows_operand: false }
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Goes on from `at`, after an operand that someone else has read.
    pub fn resume(&mut self, at: usize) {
        (self.at, self.follows_operand) = (at, true);
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn read(&mut self, first: u8) -> Kind {
        let before = self.at.checked_sub(2).map_or(b' ', |at| self.text.as_bytes()[at]);
        match first {
            b'(' | b'[' | b'{' => {
                self.open.push(false);
                Kind::Open
            }
            b')' | b']' | b'}' => match self.open.pop() {
                Some(true) if self.read_template() => Kind::Between,
                _ => Kind::Close,
            },
            b'`' if self.read_template() => Kind::Open,
            b'`' => Kind::Literal,
            // An apostrophe in the text of an element opens no string.
            b'\'' if is_word_byte(before) => Kind::Sign,
            b'\'' | b'"' => self.read_quoted(first),
            b'/' if !self.follows_operand && before != b'<' && self.peek() != Some(b'>') => self.read_quoted(first),
            _ if is_word_byte(first) => {
                self.at = skip_while(self.text, self.at, is_word_byte);
                if first.is_ascii_digit() { Kind::Literal } else { Kind::Word }
            }
            _ => Kind::Sign,
        }
    }

    fn read_quoted(&mut self, quote: u8) -> Kind {
        let mut in_class = false;
        while let Some(byte) = self.peek().filter(|&byte| byte != b'\n') {
            self.at += 1;
            match byte {
                b'\\' => self.at = self.text.ceil_char_boundary(self.at + 1),
                b'[' | b']' if quote == b'/' => in_class = byte == b'[',
                _ if byte == quote && !in_class => break,
                _ => {}
            }
        }
        if quote == b'/' {
            self.at = skip_while(self.text, self.at, |flag| flag.is_ascii_lowercase());
        }
        Kind::Literal
    }

    /// Whether it stopped at a substitution.
    fn read_template(&mut self) -> bool {
        while let Some(byte) = self.peek() {
            self.at += 1;
            match byte {
                b'\\' => self.at = self.text.ceil_char_boundary(self.at + 1),
                b'`' => break,
                b'$' if self.peek() == Some(b'{') => {
                    self.at += 1;
                    self.open.push(true);
                    return true;
                }
                _ => {}
            }
        }
        false
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let start = skip_trivia(self.text, self.at, true);
        self.at = start;
        let (first, depth, follows_operand) = (self.peek()?, self.depth(), self.follows_operand);
        self.at += 1;
        let kind = self.read(first);
        let text = &self.text[start..self.at];
        self.follows_operand = match kind {
            Kind::Word => !matches!(text, "return" | "typeof" | "case" | "else" | "in" | "await" | "yield" | "void"),
            Kind::Literal | Kind::Close => true,
            Kind::Sign => text == "!" && follows_operand,
            Kind::Open | Kind::Between => false,
        };
        let depth = if kind == Kind::Between { depth - 1 } else { depth.min(self.depth()) };
        Some(Token { kind, text, start, depth, follows_operand })
    }
}

/// Where the first bracket from `at` on closes that did not open there, or else the end of the text.
pub(super) fn closing_bracket(text: &str, at: usize) -> usize {
    let mut lexer = Lexer::new(text, at);
    loop {
        let is_outermost = lexer.depth() == 0;
        match lexer.next() {
            Some(token) if is_outermost && token.kind == Kind::Close => return token.start,
            Some(_) => {}
            None => return text.len(),
        }
    }
}

/// The tokens that no bracket encloses.
pub(super) fn outermost(code: &str) -> impl Iterator<Item = Token<'_>> {
    Lexer::new(code, 0).filter(|token| token.depth == 0)
}

impl Token<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    /// What stands before and after this token of `code`.
    pub fn split(self, code: &str) -> (&str, &str) {
        (code[..self.start].trim(), code[self.end()..].trim())
    }
}

/// Splits at the first outermost token that is one of `separators`.
pub(super) fn split_at_first<'a>(code: &'a str, separators: &[&str]) -> Option<(&'a str, &'a str)> {
    outermost(code).find(|token| separators.contains(&token.text)).map(|token| token.split(code))
}

/// Everything that looks like an identifier, in strings and comments too.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !oxc_syntax::identifier::is_identifier_part(c)).filter(|word| is_identifier(word))
}

pub(super) fn is_identifier(word: &str) -> bool {
    !word.is_empty()
        && oxc_syntax::identifier::is_identifier_name(word)
        && !oxc_syntax::keyword::is_reserved_keyword(word)
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// `keep` must treat all bytes outside ASCII alike, or the result could split a character.
pub(super) fn skip_while(text: &str, at: usize, keep: impl Fn(u8) -> bool) -> usize {
    at + text.as_bytes()[at..].iter().take_while(|&&byte| keep(byte)).count()
}

pub(super) fn skip_space(text: &str, at: usize) -> usize {
    skip_while(text, at, |byte| byte.is_ascii_whitespace())
}

/// The offset after the next `end`, or else the end of the text.
pub(super) fn skip_past(text: &str, at: usize, end: &str) -> usize {
    text[at..].find(end).map_or(text.len(), |found| at + found + end.len())
}

/// Skips white space and comments.
pub(super) fn skip_trivia(text: &str, mut at: usize, line_comments: bool) -> usize {
    loop {
        at = skip_space(text, at);
        match text.as_bytes()[at..] {
            [b'/', b'*', ..] => at = skip_past(text, at + 2, "*/"),
            [b'/', b'/', ..] if line_comments => at = skip_past(text, at, "\n"),
            _ => return at,
        }
    }
}
