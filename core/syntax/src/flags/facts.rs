//! The calls and reads of a file, with enough of each value's making to tell what is called and with which text.
//!
//! Nothing here knows an SDK or the config. A type stands for its values, and a class for its instances.

use oxc_index::IndexVec;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{ImportId, Name};

oxc_index::define_index_type! { pub struct RecipeId = u32; }

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FlagFacts {
    pub recipes: IndexVec<RecipeId, Recipe>,
    pub probes: Vec<Probe>,
    /// What the file itself exports, by name. A replaced `module.exports` is `default`.
    pub exports: FxHashMap<Name, RecipeId>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Recipe {
    Unknown,
    Text(Name),
    /// With its offset.
    Boolean(bool, u32),
    /// Texts end to end.
    Joined(Box<[RecipeId]>),
    List(Box<[RecipeId]>),
    /// `fields` are sorted by name. `bases` are spread into it, or inherited from; the last one wins.
    Object {
        fields: Box<[(Name, RecipeId)]>,
        bases: Box<[RecipeId]>,
    },
    /// With what it returns.
    Function(RecipeId),
    Parameter {
        function: RecipeId,
        index: u32,
        declared: RecipeId,
    },
    Module(ImportId),
    /// An undeclared name, or `import.meta`.
    Global(Name),
    /// A variable as it is written, and its value.
    Named(Name, RecipeId),
    Member(RecipeId, Name),
    Computed(RecipeId, RecipeId),
    /// A call or `new`. A JSX element is a call with its attributes as the one argument.
    Call(RecipeId, Box<[RecipeId]>),
    /// One or the other, as the program runs.
    Either(RecipeId, RecipeId),
    /// One value, known in two ways: by its making and by its type.
    Typed(RecipeId, RecipeId),
    /// One of the values that something is assigned. It tells the kind of value, and not the value.
    Reassigned(RecipeId),
    Same(RecipeId),
}

/// A place that may read a flag: a call, a read of a member, or a name in capitals.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Probe {
    pub offset: u32,
    pub recipe: RecipeId,
    pub is_callee: bool,
    /// The conditionals that it decides, itself or through the variable that holds it.
    pub guards: Box<[Guard]>,
    /// The offset of the name of that variable.
    pub holder: Option<u32>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Guard {
    pub start: u32,
    pub end: u32,
    pub branches: Branches,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Branches {
    Distinct,
    Identical,
    Empty,
}
