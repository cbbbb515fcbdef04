//! The `...` and `…` that stand for code left out.

/// A name as long in bytes as both.
pub(crate) const PLACEHOLDER: &str = "$_$";

/// The same code at the same offsets, with a name for each placeholder where one can stand, and blanks for the others.
pub(super) fn fill(code: &str) -> String {
    let mut filled = String::with_capacity(code.len());
    // The last character that is not white space.
    let mut before = ' ';
    while let Some(next) = code[filled.len()..].chars().next() {
        let rest = &code[filled.len()..];
        let length = if next == '…' { next.len_utf8() } else { rest.len() - rest.trim_start_matches('.').len() };
        if length < PLACEHOLDER.len() {
            match next {
                '\u{feff}' if filled.is_empty() => filled.push_str("   "),
                _ => filled.push(next),
            }
            before = if next.is_whitespace() { before } else { next };
            continue;
        }
        let after = rest[length..].trim_start_matches([' ', '\t']);
        let ends = after.is_empty() || after.starts_with([',', ')', ']', '}', ';', '>', '/', '\r', '\n']);
        let is_needed = matches!(before, '=' | ':' | '(' | '<' | '|')
            || after.starts_with([',', ')'])
            || filled.trim_end_matches(' ').ends_with("=>");
        // Alone on its line among keys, statements or members it can be no name, and a comment marks the gap.
        let filler = match (ends || next == '…', is_needed) {
            (false, _) => &rest[..length],
            (true, true) => PLACEHOLDER,
            (true, false) if after.starts_with(['\r', '\n']) => "//.",
            (true, false) => "",
        };
        filled.push_str(&format!("{filler:length$}"));
        before = '.';
    }
    filled
}
