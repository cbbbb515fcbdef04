//! HTML and JSX tags, which may span lines.

/// A tag that runs longer is taken for text, which keeps a page of unclosed tags linear.
const MAX_LINES: usize = 60;

pub(crate) struct Tag<'a> {
    pub name: &'a str,
    pub is_closing: bool,
    pub attributes: String,
    /// How many of the following lines it reaches into.
    pub extra_lines: usize,
    /// What follows it on its last line.
    pub rest: &'a str,
}

impl<'a> Tag<'a> {
    /// Reads the tag that opens `text`.
    pub fn read(text: &'a str, following: &[&'a str]) -> Option<Self> {
        let text = text.strip_prefix('<')?;
        let (is_closing, text) = text.strip_prefix('/').map_or((false, text), |text| (true, text));
        let (name, first) = text
            .split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '.').unwrap_or(text.len()));
        let is_named = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && (first.is_empty() || first.starts_with([' ', '\t', '/', '>']));
        if !is_named && !text.starts_with('>') {
            return None;
        }
        let (mut attributes, mut quote, mut braces) = (String::new(), None, 0_usize);
        for (extra_lines, line) in std::iter::once(&first).chain(following).take(MAX_LINES).enumerate() {
            if extra_lines > 0 && braces == 0 && line.trim_start().is_empty() {
                break;
            }
            for (at, byte) in line.bytes().enumerate() {
                match byte {
                    _ if quote == Some(byte) => quote = None,
                    _ if quote.is_some() => {}
                    b'"' | b'\'' if braces == 0 => quote = Some(byte),
                    b'{' => braces += 1,
                    b'}' => braces = braces.saturating_sub(1),
                    b'<' | b'`' if braces == 0 => return None,
                    b'>' if braces == 0 => {
                        attributes.push_str(&line[..at]);
                        return Some(Self { name, is_closing, attributes, extra_lines, rest: &line[at + 1..] });
                    }
                    _ => {}
                }
            }
            attributes.push_str(line);
            attributes.push(' ');
        }
        None
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        attribute(&self.attributes, name)
    }
}

/// The value of `name="value"`, `name={"value"}` or `name=value`.
pub(crate) fn attribute<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.match_indices(name).find_map(|(at, _)| {
        if text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '-') {
            return None;
        }
        let value = text[at + name.len()..].strip_prefix('=')?.trim_start_matches('{');
        match value.chars().next()? {
            quote @ ('"' | '\'' | '`') => value[1..].split(quote).next(),
            _ => value.split([' ', '>', '}']).next(),
        }
    })
}
