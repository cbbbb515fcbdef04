//! The pieces of a file that can be moved whole.

use std::iter;
use std::num::NonZeroU32;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::packed::{Packed, Packer};

/// A statement, member, row, JSX child or attribute; or a function, block or literal wherever it stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Unit {
    pub start: u32,
    /// Where it goes on after its name, for a definition that is the same under any name; otherwise `start`.
    pub entry: u32,
    pub end: u32,
    /// Equal for the items of one list, and for nothing else.
    pub list: u32,
    /// Where the name that it declares starts.
    pub name: Option<NonZeroU32>,
    pub kind: UnitKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnitKind {
    /// A function alone, without the statement or member that holds it.
    Function,
    /// A statement or member that gives a name to a function, class or type.
    Definition,
    Variable,
    Other,
}

const KINDS: [UnitKind; 4] = [UnitKind::Function, UnitKind::Definition, UnitKind::Variable, UnitKind::Other];

/// Only the units of a file with a clone are ever read, so they stay packed until then.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Units {
    packed: Packed,
    #[serde(skip)]
    unpacked: OnceLock<Box<[Unit]>>,
}

impl Units {
    pub fn new(units: &[Unit]) -> Self {
        let (mut packer, mut previous) = (Packer::with_capacity(units.len() * 10), 0);
        for &Unit { start, entry, end, list, name, kind } in units {
            let name = name.map_or(0, NonZeroU32::get);
            for number in [start.wrapping_sub(previous), entry.wrapping_sub(start), end.wrapping_sub(start)] {
                packer.push(number);
            }
            [list, name, kind as u32].into_iter().for_each(|number| packer.push(number));
            previous = start;
        }
        Self { packed: packer.finish(), unpacked: OnceLock::new() }
    }

    pub fn as_slice(&self) -> &[Unit] {
        self.unpacked.get_or_init(|| self.iter().collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = Unit> {
        let (mut numbers, mut start) = (self.packed.numbers(), 0u32);
        iter::from_fn(move || {
            start = start.wrapping_add(numbers.next()?);
            let (entry, end) = (start.wrapping_add(numbers.next()?), start.wrapping_add(numbers.next()?));
            let (list, name, kind) = (numbers.next()?, numbers.next()?, numbers.next()?);
            Some(Unit { start, entry, end, list, name: NonZeroU32::new(name), kind: KINDS[kind as usize] })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_come_back_as_they_were() {
        let unit = |(at, kind): (u32, UnitKind)| Unit {
            start: at * 300,
            entry: at * 301,
            end: 70_000 - at,
            list: at % 2,
            name: NonZeroU32::new(at * 302),
            kind,
        };
        let units = Vec::from_iter((0..).zip(KINDS).map(unit));
        assert_eq!(Units::new(&units).as_slice(), units);
    }
}
