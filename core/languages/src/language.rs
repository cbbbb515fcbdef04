//! All that the shared code needs to know of a language.

use fallow_host::SlashPath;

use crate::sources::{Family, Source};

pub struct Language {
    /// In lower case.
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    /// The names of the files that its layout is read from.
    pub manifests: &'static [&'static str],
    /// Of the files that make or describe a module, and are not read.
    pub unread_extensions: &'static [&'static str],
    /// Checking docs needs more of a file than its facts, and parses it again.
    pub keeps_text: bool,
    #[cfg(not(target_family = "wasm"))]
    pub grammar: crate::parse::Grammar,
    /// With the names of [`crate::captures`].
    pub query: &'static str,
    pub layout: for<'f> fn(&'f Family) -> Box<dyn Layout + 'f>,
    pub is_test: fn(&SlashPath) -> bool,
    pub rules: Rules,
    pub words: Words,
}

/// How files make modules, and how imports find those. A module is known by a path of the language's choice.
pub trait Layout: Sync {
    /// Files with the same module share their definitions.
    fn module_of(&self, file: &Source) -> SlashPath;

    /// The module that an import names, unless it is outside the project.
    fn locate(&self, from: &SlashPath, specifier: &str) -> Option<SlashPath>;

    /// Why a file is an entry point.
    fn entry(&self, file: &Source) -> Option<String>;

    /// A module that is a member of another without being declared there.
    fn submodule(&self, _module: &SlashPath, _name: &str) -> Option<SlashPath> {
        None
    }

    /// A module that needs no import.
    fn ambient(&self, _from: &SlashPath, _name: &str) -> Option<SlashPath> {
        None
    }

    /// The modules that provide a file's injected parameters, the nearest first.
    fn providers(&self, _from: &SlashPath) -> Vec<SlashPath> {
        Vec::new()
    }
}

pub struct Rules {
    /// Definitions and imports are statements that run in order, and a class body sees its own members.
    pub is_dynamic: bool,
    /// A type, a value and a macro may share a name.
    pub has_namespaces: bool,
    /// A type implements every interface whose methods it has.
    pub is_structural: bool,
    /// A loop over a map gives keys with their values.
    pub iterates_pairs: bool,
    /// Whether a name in a pattern is a new variable.
    pub is_variable: fn(&str) -> bool,
    /// Whether an import of everything takes this name, which this code declares.
    pub is_exported: fn(name: &str, code: &str) -> bool,
}

/// Names from the language and its standard library, each list separated by spaces.
pub struct Words {
    pub own_type: &'static str,
    pub own_module: &'static str,
    pub parent_module: &'static str,
    pub root_module: &'static str,
    /// Types with the members of their arguments.
    pub wrappers: &'static str,
    /// Types that hold their first argument, such as lists, iterators and optional values.
    pub holders: &'static str,
    pub maps: &'static str,
    pub tuples: &'static str,
    /// Types of functions that give their last argument.
    pub functions: &'static str,
    /// Types whose values are their argument itself.
    pub classes: &'static str,
    /// Base classes that add no members.
    pub bare: &'static str,
    /// Base classes that make an interface of a class, which others implement by having its members.
    pub protocols: &'static str,
    /// Types and functions that may stand for anything.
    pub vague: &'static str,
    /// Functions that give their first argument, or a value of it if it is a type.
    pub passing: &'static str,
    /// Functions and cases that hold their first argument.
    pub holding: &'static str,
    pub constructor: &'static str,
    /// The member through which an object is called.
    pub call_member: &'static str,
    /// The member that tells what a loop over an object gives, then the one for an index.
    pub element_members: &'static str,
    /// The members that tell what a `with` block gets from an object.
    pub enter_members: &'static str,
    /// Methods that give their receiver, or a holder of the same.
    pub keeping: &'static str,
    /// Methods that give what the receiver holds.
    pub taking: &'static str,
    /// Methods that hold the result of their last argument, and those that give it.
    pub mapping: &'static str,
    pub chaining: &'static str,
    /// Methods that hold a map's values, and its keys with its values.
    pub values: &'static str,
    pub pairs: &'static str,
    /// Methods and functions that number the elements.
    pub numbering: &'static str,
    /// The other methods of holders.
    pub own_methods: &'static str,
    /// Methods so common that the project's having one says nothing.
    pub common: &'static str,
}

impl Words {
    pub const NONE: Self = Self {
        own_type: "",
        own_module: "",
        parent_module: "",
        root_module: "",
        wrappers: "",
        holders: "",
        maps: "",
        tuples: "",
        functions: "",
        classes: "",
        bare: "",
        protocols: "",
        vague: "",
        passing: "",
        holding: "",
        constructor: "",
        call_member: "",
        element_members: "",
        enter_members: "",
        keeping: "",
        taking: "",
        mapping: "",
        chaining: "",
        values: "",
        pairs: "",
        numbering: "",
        own_methods: "",
        common: "",
    };
}

pub fn is_among(name: &str, words: &str) -> bool {
    words.contains(name) && words.split_ascii_whitespace().any(|word| word == name)
}

/// Of several places for one name, that which shares the most folders with `from`.
pub fn nearest<'p>(from: &SlashPath, places: impl Iterator<Item = &'p SlashPath>) -> Option<&'p SlashPath> {
    let shared = |place: &SlashPath| place.split('/').zip(from.split('/')).take_while(|(a, b)| a == b).count();
    places.min_by_key(|place| (std::cmp::Reverse(shared(place)), place.len(), *place))
}
