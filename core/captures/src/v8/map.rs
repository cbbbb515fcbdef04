//! A source map as offsets: each mark joins a place in the script to a place in one of the project's files.

use oxc_sourcemap::SourceMap;

use super::locate::Located;
use crate::Reading;
use crate::roots::{RootId, split_scheme};
use crate::source::Source;
use crate::text::Lines;

#[derive(Clone, Copy)]
pub(super) struct Mark {
    /// In the script.
    pub at: u32,
    /// Which of the map's origins it leads to, and the offset there. `None` for code from anywhere else.
    pub origin: Option<(u32, u32)>,
}

/// A file of the project among a map's sources.
pub(super) struct Origin<'s> {
    pub root: RootId,
    pub source: &'s Source,
    pub fit: Fit,
    /// The map has columns for it, and not only lines.
    pub has_columns: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    /// The map holds the file's text.
    Certain,
    /// The map holds no text, and its places suit the file.
    Likely,
    Stale,
}

pub(super) struct Map<'s> {
    /// In the order of the script.
    pub marks: Vec<Mark>,
    pub origins: Vec<Origin<'s>>,
    /// Those of the script.
    pub lines: Lines,
}

impl<'s> Map<'s> {
    /// `folder` is where relative sources start. The error is the cause in words.
    pub fn decode(
        reading: &'s Reading,
        script: &Located,
        json: &str,
        folder: &fallow_host::SlashPath,
        lines: Lines,
    ) -> Result<Self, String> {
        // A server may put this line first, so that the map cannot be run as a script.
        let json = json.strip_prefix(")]}'").unwrap_or(json);
        let map = SourceMap::from_json_string(json).map_err(|cause| format!("it is not a source map: {cause}"))?;
        let prefix =
            map.get_source_root().filter(|root| !root.is_empty()).map(|root| root.strip_suffix('/').unwrap_or(root));
        let mut origins = Vec::new();
        // For each source, its origin and how many units come before the text in its first line.
        let mut slots: Vec<Option<(usize, u32)>> = Vec::new();
        for (id, name) in map.get_sources().enumerate() {
            let content = map.get_source_content(id as u32);
            let found = name.and_then(|name| {
                let is_whole = split_scheme(name).is_some();
                let name =
                    prefix.filter(|_| !is_whole).map_or_else(|| name.to_owned(), |prefix| format!("{prefix}/{name}"));
                let (root, module) = script.source(folder, &name, content)?;
                let source = reading.sources.get(module)?;
                let fit = match content {
                    Some(content) if source.text.is_same_as(content) => Fit::Certain,
                    // A name with a query stands for something that a loader made of the file.
                    Some(_) if name.contains('?') => return None,
                    Some(_) => Fit::Stale,
                    None => Fit::Likely,
                };
                Some(Origin { root, source, fit, has_columns: false })
            });
            slots.push(
                found.is_some().then(|| (origins.len(), content.is_some_and(|it| it.starts_with('\u{feff}')).into())),
            );
            origins.extend(found);
        }

        let mut marks: Vec<Mark> = Vec::new();
        for token in map.get_tokens() {
            let Some(at) = lines.offset(token.get_dst_line(), token.get_dst_col()) else { continue };
            let slot = token.get_source_id().and_then(|id| *slots.get(id as usize)?);
            let origin = slot.and_then(|(slot, lead)| {
                let (origin, line) = (&mut origins[slot], token.get_src_line());
                let column = token.get_src_col().saturating_sub(if line == 0 { lead } else { 0 });
                let text = &origin.source.text;
                let offset = text.lines.offset(line, column);
                // Some maps mark each character.
                let follows =
                    |offset: u32| marks.last().is_some_and(|last| last.origin == Some((slot as u32, offset - 1)));
                let is_odd = offset.is_none_or(|offset| text.splits_word(offset) && !follows(offset));
                if is_odd && origin.fit == Fit::Likely && !(line == 0 && origin.source.has_bom) {
                    origin.fit = Fit::Stale;
                }
                origin.has_columns |= column > 0;
                Some((slot as u32, offset?))
            });
            // esbuild repeats the last mark at the start of a line that has none.
            if token.get_dst_col() > 0 || marks.last().is_none_or(|last| last.origin != origin) {
                marks.push(Mark { at, origin });
            }
        }
        marks.sort_by_key(|mark| mark.at);
        Ok(Self { marks, origins, lines })
    }
}
