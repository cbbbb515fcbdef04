//! Which pairs of functions `fallow dupes` finds already.

use std::ops::Range;

use fallow_dupes::CloneGroup;
use fallow_graph::{ModuleId, Session};
use rustc_hash::FxHashMap;

use crate::Function;

/// Some of a function's tokens, counted from the start of the copy of a clone group that holds them.
struct Copied {
    group: usize,
    tokens: Range<usize>,
}

/// What each function has of each clone group, by group.
pub(crate) struct Clones(Vec<Vec<Copied>>);

impl Clones {
    pub fn new(session: &Session, groups: &[CloneGroup], functions: &[&Function]) -> Self {
        let mut copies: FxHashMap<ModuleId, Vec<(usize, Range<usize>)>> = FxHashMap::default();
        let mut starts = FxHashMap::default();
        for (group, instance) in
            groups.iter().enumerate().flat_map(|(at, it)| it.instances.iter().map(move |x| (at, x)))
        {
            let Some(id) = session.module_at(&instance.file) else { continue };
            let module = &session.modules[id];
            let starts: &Vec<u32> =
                starts.entry(id).or_insert_with(|| module.facts.tokens.spans().map(|span| span.start).collect());
            let token_at = |offset| starts.partition_point(|&start| start < offset);
            copies.entry(id).or_default().push((group, token_at(instance.bytes.start)..token_at(instance.bytes.end)));
        }
        let of_function = |function: &&Function| {
            let copied = |(group, copy): &(usize, Range<usize>)| {
                let Range { start, end } = common(copy, &function.tokens);
                (start < end).then(|| Copied { group: *group, tokens: start - copy.start..end - copy.start })
            };
            copies.get(&function.module).into_iter().flatten().filter_map(copied).collect()
        };
        Self(functions.iter().map(of_function).collect())
    }

    /// For each group that joins two functions, how many tokens they share through it. A copy can span several
    /// functions, so they must lie at the same place in it.
    pub fn shared(&self, one: usize, other: usize) -> impl Iterator<Item = (usize, usize)> {
        let others = &self.0[other];
        self.0[one].iter().filter_map(move |ours| {
            let from = others.partition_point(|theirs| theirs.group < ours.group);
            let same = others[from..].iter().take_while(|theirs| theirs.group == ours.group);
            let tokens = same.map(|theirs| common(&ours.tokens, &theirs.tokens).len()).max()?;
            (tokens > 0).then_some((ours.group, tokens))
        })
    }

    /// Whether half of the shorter function is a copy of the other.
    pub fn joins(&self, functions: &[&Function], one: usize, other: usize) -> bool {
        let shared: usize = self.shared(one, other).map(|(_, tokens)| tokens).sum();
        shared > 0 && shared * 2 >= functions[one].tokens.len().min(functions[other].tokens.len())
    }
}

fn common(one: &Range<usize>, other: &Range<usize>) -> Range<usize> {
    one.start.max(other.start)..one.end.min(other.end)
}
