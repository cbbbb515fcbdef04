//! Makes SCSS, Less and template literals fit a CSS parser, without moving a byte.

use std::ops::Range;

use super::{Dialect, HOLE};

/// Comments become spaces, and interpolations become [`HOLE`]s.
pub(super) fn masked(text: &str, dialect: Dialect, holes: &[Range<usize>]) -> String {
    let mut bytes = text.as_bytes().to_vec();
    holes.iter().for_each(|hole| fill_hole(&mut bytes, hole.clone()));
    // What ends the string or unquoted URL that is open.
    let mut closer = None;
    let mut at = 0;
    while at < bytes.len() {
        let mut end = at + 1;
        match (&bytes[at..], closer) {
            ([b'\\', ..], _) => end += 1,
            ([b'#' | b'@', b'{', ..], _) if dialect == Dialect::Preprocessed => {
                end = interpolation_end(&bytes, at);
                fill_hole(&mut bytes, at..end);
            }
            ([byte, ..], Some(wanted)) if *byte == wanted || *byte == b'\n' => closer = None,
            (_, Some(_)) => {}
            ([quote @ (b'"' | b'\''), ..], _) => closer = Some(*quote),
            ([b'u', b'r', b'l', b'(', rest @ ..], _) if !matches!(rest.trim_ascii_start(), [b'"' | b'\'', ..]) => {
                closer = Some(b')');
            }
            ([b'/', b'*', rest @ ..], _) => {
                end = rest.windows(2).position(|pair| pair == b"*/").map_or(bytes.len(), |length| at + length + 4);
                bytes[at..end].fill(b' ');
            }
            ([b'/', b'/', rest @ ..], _) if dialect != Dialect::Css => {
                end = rest.iter().position(|&byte| byte == b'\n').map_or(bytes.len(), |length| at + length + 2);
                bytes[at..end].fill(b' ');
            }
            _ => {}
        }
        at = end;
    }
    String::from_utf8(bytes).expect("only whole characters are replaced")
}

fn interpolation_end(bytes: &[u8], start: usize) -> usize {
    let mut depth = 0;
    let closes = |&byte: &u8| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        byte == b'}' && depth == 0
    };
    bytes[start..].iter().position(closes).map_or(bytes.len(), |length| start + length + 1)
}

/// One that is a statement of its own gets a semicolon, or it would swallow the next.
fn fill_hole(bytes: &mut [u8], hole: Range<usize>) {
    let starts_statement = matches!(bytes[..hole.start].trim_ascii_end().last(), None | Some(b';' | b'{' | b'}'));
    let ends_line = matches!(bytes.get(hole.end), Some(b'\n' | b'\r'));
    bytes[hole.clone()].fill(HOLE as u8);
    if starts_statement && ends_line && !bytes[hole.end..].trim_ascii_start().starts_with(b"{") {
        bytes[hole.end - 1] = b';';
    }
}
