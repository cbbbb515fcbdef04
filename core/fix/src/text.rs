//! Source text taken as plain words.

/// Splits at everything that cannot be part of a name, so some of the pieces are empty.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == '$'))
}
