//! What it takes to edit a user's file: its text goes back to disk with the encoding and line ends that it came in.

use toml_edit::{DocumentMut, TomlError};

#[derive(Clone, Copy)]
pub enum Encoding {
    Utf8,
    Utf16 { is_big_endian: bool },
}

pub const BOM: char = '\u{feff}';

/// The text with its byte order mark. `None` if the bytes are not valid, and so would not survive the way back.
pub fn decode(bytes: &[u8]) -> Option<(Encoding, String)> {
    let ([0xff, 0xfe, ..] | [0xfe, 0xff, ..]) = bytes else {
        return Some((Encoding::Utf8, str::from_utf8(bytes).ok()?.to_owned()));
    };
    let is_big_endian = bytes[0] == 0xfe;
    let (pairs, []) = bytes.as_chunks() else { return None };
    let unit = if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()?;
    Some((Encoding::Utf16 { is_big_endian }, text))
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf16 { is_big_endian: true } => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Self::Utf16 { is_big_endian: false } => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        }
    }
}

/// How the first line of `text` ends.
pub fn line_ending(text: &str) -> &'static str {
    if text.find('\n').is_some_and(|at| text[..at].ends_with('\r')) { "\r\n" } else { "\n" }
}

/// The TOML `text` after `edit`, with its comments and layout.
pub fn edit_toml(text: &str, edit: impl FnOnce(&mut DocumentMut)) -> Result<String, TomlError> {
    let mut document: DocumentMut = text.parse()?;
    edit(&mut document);
    // The library writes every line end as LF.
    let edited = document.to_string();
    Ok(if text.contains("\r\n") { edited.replace("\r\n", "\n").replace('\n', "\r\n") } else { edited })
}
