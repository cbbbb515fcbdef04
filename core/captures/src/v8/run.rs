//! The counts of one script, added up over captures.
//!
//! V8 lists a function that was called, and one whose parent was. It resets all counts with each capture, so only the
//! capture in which the script was loaded has its length, and only with that one does absence mean "never called".

use std::cmp::Reverse;
use std::hash::Hash;

use fallow_syntax::Name;
use serde::Deserialize;
use xxhash_rust::xxh3::Xxh3Default;

use super::parse::WrittenFunction;
use crate::ledger::Count;

/// A function of the text that ran.
#[derive(Deserialize)]
#[serde(try_from = "WrittenFunction")]
pub(super) struct Listed {
    pub start: u32,
    pub end: u32,
    pub name: Name,
    pub has_blocks: bool,
    pub count: Count,
}

impl Listed {
    pub fn is_written(&self) -> bool {
        !is_initializer(&self.name)
    }

    /// Without the `get` or `set` of an accessor.
    pub fn bare_name(&self) -> &str {
        self.name.strip_prefix("get ").or_else(|| self.name.strip_prefix("set ")).unwrap_or(&self.name)
    }

    fn order(&self) -> (u32, Reverse<u32>, &str) {
        (self.start, Reverse(self.end), &self.name)
    }
}

/// V8 makes up functions for the fields of a class, such as `<static_initializer>`. `<computed>` is a written one.
pub(crate) fn is_initializer(name: &str) -> bool {
    name.starts_with('<') && name.ends_with("_initializer>")
}

/// What tells apart the texts that were loaded under one name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edition {
    pub length: u32,
    /// A digest of the outermost functions, which each load lists.
    outline: u128,
}

#[derive(Default)]
pub(super) struct Run {
    /// Each comes after those that hold it. The script's top level is not among them.
    pub functions: Vec<Listed>,
    /// The top level ran with block counters, so V8 was counting before it compiled anything.
    pub is_complete: bool,
}

impl Run {
    /// Comes with an edition if the script was loaded since the last capture.
    pub fn new(mut functions: Vec<Listed>) -> (Self, Option<Edition>) {
        let has_top = functions.first().is_some_and(|first| first.start == 0 && first.name.is_empty());
        let top = has_top.then(|| functions.remove(0)).filter(|top| top.count.calls > 0);
        functions.retain(|function| function.start < function.end);
        functions.sort_by(|a, b| a.order().cmp(&b.order()));
        let (mut outline, mut reached) = (Xxh3Default::new(), 0);
        for function in &functions {
            if function.start >= reached {
                function.order().hash(&mut outline);
                reached = function.end;
            }
        }
        let edition = top.as_ref().map(|top| Edition { length: top.end, outline: outline.digest128() });
        (Self { functions, is_complete: top.is_some_and(|top| top.has_blocks) }, edition)
    }

    pub fn add(&mut self, other: Self) {
        self.is_complete |= other.is_complete;
        self.functions.extend(other.functions);
        // Both halves are in order, which this sort makes use of.
        self.functions.sort_by(|a, b| a.order().cmp(&b.order()));
        self.functions.dedup_by(|next, kept| {
            let is_same = next.order() == kept.order();
            if is_same {
                kept.count = kept.count.plus(next.count);
                kept.has_blocks |= next.has_blocks;
            }
            is_same
        });
        self.functions.shrink_to_fit();
    }
}
