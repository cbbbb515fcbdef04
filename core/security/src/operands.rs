//! The parts of a call or an assignment that the catalogue speaks of, and its conditions on them.

use fallow_syntax::flow::GuardId;
use smallvec::SmallVec;

use crate::catalogue::{Condition, Look, Operand};
use crate::looks;
use crate::program::{Program, Spot};
use crate::resolve::{Resolver, Things};

/// Members that are still to be taken from a value, the next one last. [`ITEM`] stands for any.
pub type Members<'s> = SmallVec<[&'s str; 3]>;

pub const ITEM: &str = "*";

pub struct Operands {
    pub receiver: Option<Spot>,
    pub arguments: SmallVec<[Spot; 3]>,
    pub guard: Option<GuardId>,
}

impl Operands {
    pub fn of_call(program: &Program, spot: Spot) -> Self {
        let call = program.call(spot);
        Self {
            receiver: program.method(spot).map(|(receiver, _)| receiver),
            arguments: call.into_iter().flat_map(|call| &call.arguments).map(|it| spot.to(*it)).collect(),
            guard: call.and_then(|call| call.guard),
        }
    }

    pub fn pick<'s>(&self, Operand(written): &'s Operand) -> impl Iterator<Item = (Spot, Members<'s>)> {
        let mut words = written.split('.');
        let picked = match words.next().unwrap_or_default() {
            "this" => self.receiver.as_slice(),
            ITEM => &self.arguments[..],
            at => at.parse().ok().and_then(|at: usize| self.arguments.get(at..=at)).unwrap_or_default(),
        };
        let members = Members::from_iter(words.rev());
        picked.iter().map(move |spot| (*spot, members.clone()))
    }
}

impl Resolver<'_, '_> {
    pub fn holds(&mut self, condition: &'static Condition, operands: &Operands) -> bool {
        let mut things = Things::new();
        for (spot, members) in operands.pick(&condition.of) {
            let whole = self.things(spot);
            let take = |found: Things, name: &&str| self.members_of(&found, Some(*name).filter(|name| *name != ITEM));
            things.extend(members.iter().rev().fold(whole, take));
        }
        let texts = self.sketches_of(&things);
        let any = |passes: &dyn Fn(&str) -> bool| texts.iter().any(|text| passes(text));
        condition.is.as_ref().is_none_or(|pattern| any(&|text| pattern.matches(text)))
            && condition.is_not.as_ref().is_none_or(|pattern| !any(&|text| pattern.matches(text)))
            && condition.looks.is_none_or(|look| match look {
                Look::Absent => things.is_empty(),
                Look::WorldWritable => any(&looks::is_world_writable),
                Look::Backtracking => any(&looks::can_backtrack),
                Look::Random => any(&looks::is_random),
            })
    }
}
