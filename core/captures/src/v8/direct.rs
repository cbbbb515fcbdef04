//! Counts for a file that ran as it is written, where every function must be exactly where V8 saw it.

use super::run::{Listed, Run};
use crate::ledger::{Count, Evidence};
use crate::source::{Function, Source};
use crate::text::Lines;

/// Node appends this and the file's URL when it strips types, and keeps all else in its place.
const SOURCE_URL: &str = "\n\n//# sourceURL=";

/// A way in which the file can have reached V8.
struct Loading<'s> {
    source: &'s Source,
    /// Those of the text that ran. A checkout on another system has other line breaks.
    lines: Lines,
    /// CommonJS keeps a byte order mark, and an ES module loses it.
    lead: u32,
    is_typed: bool,
}

/// `None` when the text that ran was not this file's. `length` is that of the script, if its load was seen, and
/// `typed_path` the path of a TypeScript file.
pub(super) fn evidence(
    source: &Source,
    run: &Run,
    length: Option<u32>,
    typed_path: Option<&str>,
) -> Option<Vec<Evidence>> {
    let text = &source.text;
    let checkouts = [None, Some(false), Some(true)].into_iter();
    let checkouts =
        checkouts.map(|returns| returns.map_or_else(|| text.lines.clone(), |it| text.lines_checked_out(it)));
    let is_typed = typed_path.is_some();
    let loadings = checkouts.flat_map(|lines| {
        (0..=u32::from(source.has_bom)).map(move |lead| Loading { source, lines: lines.clone(), lead, is_typed })
    });
    let has_length = |loading: &Loading| {
        let Some(length) = length else { return true };
        // The URL may be a path, or have a scheme and an escape for each byte.
        let is_source_url = |extra: usize, path: &str| {
            (path.chars().count()..="file:///".len() + 3 * path.len()).contains(&extra.wrapping_sub(SOURCE_URL.len()))
        };
        let extra = length.checked_sub(loading.lines.length + loading.lead);
        extra.is_some_and(|extra| extra == 0 || typed_path.is_some_and(|path| is_source_url(extra as usize, path)))
    };
    loadings.filter(has_length).find_map(|loading| loading.evidence(run, length.is_some()))
}

impl Loading<'_> {
    fn evidence(&self, run: &Run, saw_load: bool) -> Option<Vec<Evidence>> {
        let functions = &self.source.functions;
        let mut found: Vec<Option<&Listed>> = vec![None; functions.len()];
        for listed in run.functions.iter().filter(|listed| listed.is_written()) {
            let (start, end) = (self.offset(listed.start)?, self.offset(listed.end)?);
            let at = self.source.function_headed(start).filter(|&at| self.fits(&functions[at], listed, start, end))?;
            if found[at].replace(listed).is_some() {
                return None;
            }
        }
        let unrun = run.functions.iter().filter(|listed| listed.count.calls == 0);
        let mut unrun: Vec<_> = unrun.filter_map(|it| self.offset(it.start).zip(self.offset(it.end))).collect();
        unrun.dedup_by(|inner, outer| inner.0 < outer.1);
        let lies_unrun = |function: &Function| {
            let before = unrun[..unrun.partition_point(|range| range.0 <= function.body)].last();
            before.is_some_and(|range| function.body < range.1)
        };
        let read = |(function, listed): (&Function, &Option<&Listed>)| {
            let has_parent_run = function.parent.map_or(run.is_complete, |parent| {
                found[parent].is_some_and(|parent| parent.has_blocks && parent.count.calls > 0)
            });
            match listed {
                Some(listed) => Some(Evidence::Counted(listed.count, None)),
                None if function.is_hoisted && has_parent_run && saw_load => None,
                None if saw_load && lies_unrun(function) => Some(Evidence::Counted(Count::NEVER, None)),
                // V8 compiles nothing that cannot be reached, but the function may as well be new.
                None if saw_load => Some(Evidence::Doubt),
                None => Some(Evidence::Silent),
            }
        };
        functions.iter().zip(&found).map(read).collect()
    }

    fn offset(&self, in_script: u32) -> Option<u32> {
        self.lines.carry(in_script.checked_sub(self.lead)?, &self.source.text.lines)
    }

    fn fits(&self, function: &Function, listed: &Listed, start: u32, end: u32) -> bool {
        let has_name = function.name.as_ref().is_none_or(|name| name == listed.bare_name() || listed.name.is_empty());
        // Modifiers, type parameters and a final `as T` are blanked out.
        let is_placed = match self.is_typed {
            true => function.body < end && end <= function.end,
            false => function.start.is_none_or(|expected| expected == start) && end == function.end,
        };
        has_name && is_placed
    }
}
