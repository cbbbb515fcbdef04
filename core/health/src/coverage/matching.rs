//! Gives each function the share of its own statements that ran.
//!
//! Recorded places have been through a source map: heads are often off, ends null, and columns in UTF-16 units. The
//! start of a body is the most reliable, so that finds the function, and the line of its head is the second resort.

use super::istanbul::{Recorded, RecordedFile, Stretch};
use super::{Coverage, CoverageSource};
use crate::measure::{MeasuredFile, MeasuredFunction};

/// Closing parentheses can keep a function going for some lines after its body.
const MOST_CLOSING_LINES: u32 = 2;

impl Recorded {
    /// A function that the record lacks, as after an edit, keeps its estimate.
    pub(crate) fn apply(&self, file: &mut MeasuredFile) {
        let Some(recorded) = self.files.get(&file.module.path) else { return };
        let shares =
            if recorded.is_by_line { by_line(recorded, &file.functions) } else { by_body(recorded, &file.functions) };
        for (function, share) in file.functions.iter_mut().zip(shares) {
            function.coverage =
                share.map(|share| Coverage { share, source: CoverageSource::Istanbul }).or(function.coverage);
        }
    }
}

fn by_body(recorded: &RecordedFile, functions: &[MeasuredFunction]) -> Vec<Option<f64>> {
    let bodies = &recorded.functions;
    // The body of `a => b => c` starts where the inner function does, so a function holds only what starts later.
    let extents: Vec<_> =
        functions.iter().map(|it| ((it.start.line, it.start.col + 1), (it.end.line, it.end.col))).collect();
    let mut shares = vec![None; functions.len()];
    let own_shares = shares_of(bodies.iter().map(|body| (body.start, body.end)).collect(), &recorded.statements);
    for ((body, share), holder) in bodies.iter().zip(own_shares).zip(innermost(&extents, bodies)) {
        let is_free = |at: &usize| shares[*at].is_none();
        let ends_alike =
            |at: &usize| functions[*at].end.line.checked_sub(body.end.0).is_some_and(|it| it <= MOST_CLOSING_LINES);
        let on_line = |line| {
            let first = functions.partition_point(|function| function.start.line < line);
            (first..functions.len()).take_while(|at| functions[*at].start.line == line).find(is_free)
        };
        if let Some(at) = holder.filter(is_free).filter(ends_alike).or_else(|| on_line(body.head_line)) {
            shares[at] = Some(share.unwrap_or(body.has_run().into()));
        }
    }
    shares
}

/// The first line of a function runs when it is declared, so it does not count.
fn by_line(recorded: &RecordedFile, functions: &[MeasuredFunction]) -> Vec<Option<f64>> {
    let bodies = functions.iter().map(|it| ((it.start.line, u32::MAX), (it.end.line, u32::MAX))).collect();
    let on_one_line = |function: &MeasuredFunction| {
        let on_line = |all: &[Stretch]| {
            let first = all.get(all.partition_point(|it| it.start.0 < function.start.line));
            first.filter(|it| it.start.0 == function.start.line).map(|it| f64::from(it.has_run()))
        };
        on_line(&recorded.functions).or_else(|| on_line(&recorded.statements))
    };
    let shares = shares_of(bodies, &recorded.statements).into_iter().zip(functions);
    shares.map(|(share, function)| share.or_else(|| on_one_line(function))).collect()
}

/// From one place up to, but without, another.
type Extent = ((u32, u32), (u32, u32));

/// For each body, the share that ran of the statements that lie in no deeper one; `None` without any.
fn shares_of(bodies: Vec<Extent>, statements: &[Stretch]) -> Vec<Option<f64>> {
    let mut tallies = vec![(0_u32, 0_u32); bodies.len()];
    for (statement, body) in statements.iter().zip(innermost(&bodies, statements)) {
        if let Some((run, all)) = body.map(|at| &mut tallies[at]) {
            *run += u32::from(statement.has_run());
            *all += 1;
        }
    }
    tallies.into_iter().map(|(run, all)| (all > 0).then(|| f64::from(run) / f64::from(all))).collect()
}

/// For each stretch, the last of `extents` that holds its start. Both are sorted by start.
fn innermost(extents: &[Extent], stretches: &[Stretch]) -> Vec<Option<usize>> {
    let (mut waiting, mut open) = ((0..extents.len()).peekable(), Vec::new());
    let holder = |stretch: &Stretch| {
        open.extend(std::iter::from_fn(|| waiting.next_if(|at| extents[*at].0 <= stretch.start)));
        while open.pop_if(|at| extents[*at].1 <= stretch.start).is_some() {}
        open.last().copied()
    };
    stretches.iter().map(holder).collect()
}
