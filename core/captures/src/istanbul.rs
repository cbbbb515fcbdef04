//! Counts from Istanbul's report, whose places have often been through a source map and are then approximate.

use fallow_health::{RecordedFile, Stretch, read_istanbul};
use fallow_host::parallel::prelude::*;
use fallow_host::{Error, SlashPath};
use rustc_hash::FxHashSet;

use crate::input::unusable;
use crate::ledger::{Count, Evidence, Ledger};
use crate::roots::path_of;
use crate::source::Source;
use crate::v8::is_initializer;
use crate::{CaptureFormat, Observations, Reading};

/// A map can misplace a statement, but not one in this many.
const MISPLACED_ONE_IN: usize = 10;

pub(crate) fn read(mut reading: Reading, path: &SlashPath) -> Result<Observations, Error> {
    let session = reading.sources.session;
    let files = read_istanbul(&session.project, path)?;
    if files.is_empty() {
        return Err(unusable(&session.project, path, "the report lists no file"));
    }
    let files: Vec<_> = files.into_iter().filter_map(|(path, file)| Some((path_of(&path)?, file))).collect();
    let mut ledger = Ledger::default();
    if reading.infers_roots {
        let paths = files.iter().map(|(path, _)| path.clone()).collect();
        reading.roots.infer(paths, |path| session.project.listing.has_file(path), &mut ledger);
    }
    let enter = |mut ledger: Ledger, (path, file): &(SlashPath, RecordedFile)| {
        match reading.file_at(path).and_then(|(root, module)| Some((root, reading.sources.get(module)?))) {
            Some((root, source)) => ledger.enter(root, &reading.shown(path), source, evidence(source, file)),
            None if reading.roots.is_dependency(path) => {}
            None => ledger.unmatched(&reading.shown(path)),
        }
        ledger
    };
    let ledger = files.par_iter().fold(Ledger::default, enter).reduce(Ledger::default, Ledger::merged).merged(ledger);
    let observations =
        Observations { format: CaptureFormat::Istanbul, captures: 1, has_blocks: true, ..Default::default() };
    Ok(ledger.close(session, observations))
}

/// `None` when the report was made from other text.
fn evidence(source: &Source, file: &RecordedFile) -> Option<Vec<Evidence>> {
    if !statements_fit(source, file) {
        return None;
    }
    let mut records: Vec<Option<&Stretch>> = vec![None; source.functions.len()];
    let mut strays = Vec::new();
    for record in file.functions.iter().filter(|it| !it.name.as_deref().is_some_and(is_initializer)) {
        match function_of(source, record, file.is_by_line) {
            // A compiler's helper, such as the generator inside an `async` function, comes after the function.
            Some(at) => drop(records[at].get_or_insert(record)),
            None => strays.push(record),
        }
    }
    let unrecorded = source.functions.iter().zip(&records).filter(|(_, record)| record.is_none());
    let unrecorded: Vec<_> = unrecorded.map(|(function, _)| function).collect();
    let names: FxHashSet<&str> = unrecorded.iter().filter_map(|function| function.name.as_deref()).collect();
    let has_moved = strays.iter().any(|record| record.name.as_deref().is_some_and(|name| names.contains(name)));
    // An instrumenter lists every function, so one without a record and a record without one tell of an edit.
    let is_rearranged = !file.is_by_line && strays.len().min(unrecorded.len()) * 2 > source.functions.len();
    let is_renamed = source.functions.iter().zip(&records).any(|(function, record)| {
        let name = record.and_then(|record| record.name.as_deref()).filter(|name| !name.starts_with("(anonymous"));
        name.is_some_and(|name| function.was_renamed_from(name))
    });
    if has_moved || is_rearranged || is_renamed {
        return None;
    }

    let mut busiest = vec![0; records.len()];
    for statement in &file.statements {
        if let Some(at) = offset(source, statement.start).and_then(|offset| body_at(source, offset)) {
            busiest[at] = busiest[at].max(statement.count.unwrap_or(0));
        }
    }
    let mut evidence: Vec<Evidence> = Vec::new();
    for ((function, record), busiest) in source.functions.iter().zip(records).zip(busiest) {
        evidence.push(match record.and_then(|record| record.count) {
            Some(0) => Evidence::Counted(Count::NEVER, None),
            Some(calls) => Evidence::Counted(Count { calls, busiest_block: Some(busiest.max(calls)) }, None),
            None if function
                .parent
                .is_some_and(|at| evidence[at].is_never() && source.functions[at].body <= function.head) =>
            {
                Evidence::Counted(Count::NEVER, None)
            }
            None => Evidence::Doubt,
        });
    }
    Some(evidence)
}

fn statements_fit(source: &Source, file: &RecordedFile) -> bool {
    let text = &source.text;
    if file.is_by_line {
        let is_whole_line = |it: &Stretch| text.line_length(it.end.0.wrapping_sub(1)) == Some(it.end.1);
        // A byte order mark makes the first line longer.
        return file.statements.iter().filter(|it| !(source.has_bom && it.end.0 == 1)).all(is_whole_line);
    }
    let is_misplaced = |it: &&Stretch| {
        // Column 0 also stands for one that is not known.
        offset(source, it.start).is_none_or(|at| text.splits_word(at) || it.start.1 > 0 && text.is_blank(at))
    };
    let has_functions = file.functions.iter().all(|it| offset(source, it.start).is_some());
    let has_lines =
        has_functions && file.statements.iter().all(|it| text.lines.start(it.end.0.wrapping_sub(1)).is_some());
    has_lines && file.statements.iter().filter(is_misplaced).count() * MISPLACED_ONE_IN <= file.statements.len()
}

/// An instrumenter records a function's body, and a converter from V8 all of it.
fn function_of(source: &Source, record: &Stretch, is_whole: bool) -> Option<usize> {
    let line_of = |offset| source.text.lines.line_of(offset) + 1;
    let fits = |at: &usize| {
        let function = &source.functions[*at];
        // Closing parentheses can follow the body, and a map can lead past the last brace.
        let ends_alike = line_of(function.end).abs_diff(record.end.0) <= 2;
        ends_alike && (line_of(function.head)..=line_of(function.body)).contains(&record.head_line)
    };
    let start = offset(source, record.start)?;
    // The body of `a => b => c` starts where the inner function does.
    let holder = source.function_at(start);
    let outer =
        holder.and_then(|at| source.functions[at].parent).filter(|&at| !is_whole && source.functions[at].body == start);
    // Parentheses around a body are not part of what is recorded.
    let is_at_start = |at: &usize| {
        let body = source.functions[*at].body;
        if is_whole { start < body } else { line_of(start) <= line_of(body) + 1 }
    };
    let mut on_line = source.functions_on(record.head_line.wrapping_sub(1));
    let alone = on_line.next().filter(|_| on_line.is_empty());
    let named = alone.filter(|&at| !is_whole || source.functions[at].name.as_deref() == record.name.as_deref());
    outer.filter(fits).or(holder.filter(is_at_start).filter(fits)).or(named.filter(fits))
}

/// The innermost function whose body holds the offset.
fn body_at(source: &Source, offset: u32) -> Option<usize> {
    let mut holders = std::iter::successors(source.function_at(offset), |&at| source.functions[at].parent);
    holders.find(|&at| source.functions[at].body <= offset)
}

fn offset(source: &Source, (line, column): (u32, u32)) -> Option<u32> {
    source.text.lines.offset(line.checked_sub(1)?, column)
}
