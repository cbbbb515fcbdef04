//! Where each value in a file comes from.
//!
//! Variables are gone: a read is the value that was last assigned, or a choice of those that may have been. Reading the
//! same member of the same value twice gives the same node, so that a test of one read speaks for the other.

use oxc_index::IndexVec;
use serde::{Deserialize, Serialize};

use crate::{ImportId, Name};

oxc_index::define_index_type! { pub struct ValueId = u32; }
oxc_index::define_index_type! { pub struct RoutineId = u32; }
oxc_index::define_index_type! { pub struct GuardId = u32; }

/// The value of whatever is not modelled.
pub const UNKNOWN: ValueId = ValueId::from_raw_unchecked(0);
pub const UNDEFINED: ValueId = ValueId::from_raw_unchecked(1);

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Flows {
    pub values: IndexVec<ValueId, Placed>,
    pub routines: IndexVec<RoutineId, Routine>,
    pub guards: IndexVec<GuardId, Guard>,
    /// By object.
    pub stores: Vec<Store>,
    /// Each value that is given to a variable or returned from a function, under that name.
    pub bindings: Vec<Property>,
    /// The variables of the top level, and `default` for what is exported so. Sorted.
    pub top_level: Vec<(Name, ValueId)>,
    /// Such as `use client`.
    pub directives: Vec<Name>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Placed {
    pub value: Value,
    pub offset: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Value {
    Unknown,
    /// A string; only the start of a long one.
    Text(Name),
    /// A number in decimal, `true`, `false`, `null` or `undefined`.
    Scalar(Name),
    /// As written, with its slashes and flags.
    Regex(Name),
    Global(Name),
    /// Without a name, the module itself.
    Import(ImportId, Option<Name>),
    Parameter(RoutineId, u16),
    Member(ValueId, Name),
    /// An object and a computed key, which is [`UNKNOWN`] for an item that a loop or a pattern takes.
    Index(ValueId, ValueId),
    Call(Box<Call>),
    /// A template, or `+`.
    Concat(Box<[ValueId]>),
    Arithmetic(ValueId, ValueId),
    Either(Box<[ValueId]>),
    And(ValueId, ValueId),
    /// `||` and `??`.
    Or(ValueId, ValueId),
    Not(ValueId),
    Compare(Comparison, ValueId, ValueId),
    TypeOf(ValueId),
    Object(Box<[Property]>),
    Array(Box<[ValueId]>),
    Routine(RoutineId),
    Class {
        /// Its `this`.
        instance: ValueId,
        constructor: Option<RoutineId>,
    },
    /// The instances of a class in this file; their fields are stores.
    This,
    /// What an annotation that names a class or an interface promises.
    InstanceOf(ValueId),
    /// What an annotation promises that leaves no room for free text: a number, a boolean or some literals.
    Narrow,
    /// A value, and what its annotation or decorator says of it.
    Typed(ValueId, ValueId),
    /// A value that gets here only where the guard holds.
    Under(GuardId, ValueId),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Comparison {
    Equal,
    /// The left is the smaller.
    Less,
    In,
    Other,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Call {
    pub callee: ValueId,
    /// A spread stands as any of its items. An element has one argument, its props.
    pub arguments: Box<[ValueId]>,
    pub style: CallStyle,
    /// The callee as the file spells it, without anything computed.
    pub written: Name,
    /// Where the name of the method stands, which is how the symbol graph knows the read.
    pub name_offset: u32,
    pub guard: Option<GuardId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum CallStyle {
    Plain,
    New,
    Tag,
    Element,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Property {
    pub key: Key,
    pub value: ValueId,
    pub offset: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Key {
    Named(Name),
    Computed(ValueId),
    Spread,
}

impl Key {
    pub fn name(&self) -> Option<&Name> {
        if let Self::Named(name) = self { Some(name) } else { None }
    }
}

/// An assignment to a member, or an item that `push`, `add` or `set` puts into a collection.
#[derive(Debug, Serialize, Deserialize)]
pub struct Store {
    pub object: ValueId,
    pub property: Property,
    pub guard: Option<GuardId>,
}

/// A function, method or arrow.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Routine {
    /// Its own name, or that of what it is given to; else empty.
    pub name: Name,
    /// Of that name.
    pub name_offset: u32,
    pub span: std::ops::Range<u32>,
    /// Empty for a pattern.
    pub parameters: Vec<Name>,
    /// The last parameter takes all further arguments.
    pub has_rest: bool,
    pub returns: Vec<ValueId>,
    /// What holds when it runs to its end.
    pub final_guard: Option<GuardId>,
    /// The call that it is written as an argument of.
    pub passed_to: Option<ValueId>,
    /// It is written among the options or props of a call, or as the result of another function.
    pub is_callback: bool,
}

/// A test that came out one way, after all those of `outer`.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Guard {
    pub test: ValueId,
    pub outcome: Outcome,
    pub outer: Option<GuardId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Truthy,
    Falsy,
    /// A call that stands as a statement did not throw.
    Returned,
}

impl Flows {
    pub fn stores_into(&self, object: ValueId) -> &[Store] {
        let from = &self.stores[self.stores.partition_point(|store| store.object < object)..];
        &from[..from.partition_point(|store| store.object == object)]
    }

    pub fn top_level(&self, name: &str) -> Option<ValueId> {
        let found = self.top_level.binary_search_by(|(other, _)| other.as_str().cmp(name));
        found.ok().map(|at| self.top_level[at].1)
    }

    pub fn calls(&self) -> impl Iterator<Item = (ValueId, &Call)> {
        self.values.iter_enumerated().filter_map(|(id, placed)| match &placed.value {
            Value::Call(call) => Some((id, &**call)),
            _ => None,
        })
    }

    /// Whether they are one value, or one chain of methods and items that is written twice.
    pub fn is_same(&self, mut a: ValueId, mut b: ValueId) -> bool {
        const MOST_LINKS: usize = 16;
        const TAKING: [&str; 4] = ["shift", "pop", "next", "read"];
        let is_equal = |a: &ValueId, b: &ValueId| match (&self[*a], &self[*b]) {
            (Value::Text(a), Value::Text(b)) | (Value::Scalar(a), Value::Scalar(b)) => a == b,
            _ => a == b && *a != UNKNOWN,
        };
        for _ in 0..MOST_LINKS {
            (a, b) = match (&self[a], &self[b]) {
                _ if a == b => return true,
                (Value::Member(a, x), Value::Member(b, y)) if x == y && !TAKING.contains(&x.as_str()) => (*a, *b),
                (Value::Index(a, x), Value::Index(b, y)) if is_equal(x, y) => (*a, *b),
                (Value::Call(a), Value::Call(b))
                    if matches!(self[a.callee], Value::Member(..))
                        && a.arguments.len() == b.arguments.len()
                        && a.arguments.iter().zip(&b.arguments).all(|(x, y)| is_equal(x, y)) =>
                {
                    (a.callee, b.callee)
                }
                _ => return false,
            };
        }
        false
    }

    /// The innermost routine with a name around `offset`.
    pub fn named_routine_at(&self, offset: u32) -> Option<&Routine> {
        let started = &self.routines.raw[..self.routines.raw.partition_point(|it| it.span.start <= offset)];
        started.iter().rev().find(|it| !it.name.is_empty() && it.span.contains(&offset))
    }
}

impl std::ops::Index<ValueId> for Flows {
    type Output = Value;

    fn index(&self, id: ValueId) -> &Value {
        &self.values[id].value
    }
}
