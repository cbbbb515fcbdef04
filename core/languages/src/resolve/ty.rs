//! What a term stands for.

use fallow_graph::linked::DefinitionRef;
use fallow_host::SlashPath;
use fallow_syntax::Name;
use smallvec::SmallVec;

/// Code can double a type on every line, so larger ones count as unknown.
const MOST_NODES: usize = 48;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Ty {
    pub kind: Kind,
    pub parts: Vec<Ty>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Kind {
    #[default]
    Unknown,
    /// No such name, or one that is defined by itself.
    Missing,
    /// The null value.
    Nothing,
    /// A value of a type from outside the project.
    Outside,
    /// Something from outside the project, by the name of its owner and its own. The parts are type arguments.
    Foreign(Name, Name),
    /// A method from outside the project. The part is its receiver.
    Builtin(Name),
    Module(Module),
    /// The part is its receiver, if it has one.
    Function(DefinitionRef),
    /// The part is its result.
    Closure,
    /// The parts of these two are type arguments.
    Type(DefinitionRef),
    Instance(DefinitionRef),
    /// An object, seen as what its class inherits.
    Super(DefinitionRef),
    /// A type parameter. The part is its bound, if it has one.
    Generic(Name),
    /// A file, and the term that lists the fields.
    Record(usize, crate::facts::TermId),
    Holder,
    Map,
    Tuple,
    Union,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Module {
    /// As the language's layout knows it.
    Files(SlashPath),
    /// A file, and a scope in it.
    Inline(usize, usize),
}

/// What a name means.
#[derive(Clone, Default)]
pub struct Found {
    pub definitions: SmallVec<[DefinitionRef; 1]>,
    pub ty: Ty,
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// The receiver has no such member of its own, so only an extension of foreign types can have it.
    Extension,
    /// The receiver holds something that has the member, and is taken for that.
    Held,
    /// The receiver could not be told.
    Receiver,
    /// The receiver has several of that name, or may have been replaced. No guess is made.
    Overload,
}

impl Kind {
    pub fn of(self, parts: impl IntoIterator<Item = Ty>) -> Ty {
        let ty = Ty { kind: self, parts: parts.into_iter().collect() };
        if ty.size() > MOST_NODES { Ty::default() } else { ty }
    }
}

impl From<Kind> for Ty {
    fn from(kind: Kind) -> Self {
        Self { kind, parts: Vec::new() }
    }
}

impl<T: Into<Ty>> From<T> for Found {
    fn from(ty: T) -> Self {
        Self { ty: ty.into(), ..Self::default() }
    }
}

impl Ty {
    fn size(&self) -> usize {
        1 + self.parts.iter().map(Self::size).sum::<usize>()
    }

    pub fn part(&self, place: usize) -> Self {
        self.parts.get(place).cloned().unwrap_or_default()
    }

    pub fn choices(&self) -> &[Self] {
        if self.kind == Kind::Union { &self.parts } else { std::slice::from_ref(self) }
    }

    /// Nothing of the project's is in it, or can be.
    pub fn is_outside(&self) -> bool {
        use Kind::*;
        matches!(self.kind, Outside | Nothing | Foreign(..) | Builtin(_) | Holder | Map | Tuple | Union | Closure)
            && self.parts.iter().all(Self::is_outside)
    }

    pub fn is_vague(&self) -> bool {
        matches!(self.kind, Kind::Unknown | Kind::Missing | Kind::Nothing)
    }

    /// What is known outweighs what is not, unless all that is known is from outside.
    pub fn union(all: impl IntoIterator<Item = Self>) -> Self {
        let (mut choices, mut vague) = (Vec::<Self>::new(), Kind::Missing);
        for ty in all {
            for choice in ty.choices() {
                match choice.kind {
                    Kind::Unknown => vague = Kind::Unknown,
                    Kind::Nothing if vague == Kind::Missing => vague = Kind::Nothing,
                    Kind::Nothing | Kind::Missing => {}
                    _ if choices.contains(choice) || choices.len() > MOST_NODES => {}
                    _ => choices.push(choice.clone()),
                }
            }
        }
        match choices.len() {
            0 => vague.into(),
            _ if vague == Kind::Unknown && choices.iter().all(|it| it.kind == Kind::Outside) => Self::default(),
            1 => choices.remove(0),
            _ => Kind::Union.of(choices),
        }
    }

    /// Replaces the type parameters that `argument` knows.
    pub fn with_arguments(&self, argument: &impl Fn(&Name) -> Option<Self>) -> Self {
        let parts = self.parts.iter().map(|part| part.with_arguments(argument));
        match &self.kind {
            Kind::Generic(name) => argument(name).filter(|it| !it.is_vague()).unwrap_or_else(|| self.clone()),
            Kind::Union => Self::union(parts),
            kind => kind.clone().of(parts),
        }
    }
}

impl Found {
    pub fn is_missing(&self) -> bool {
        self.ty.kind == Kind::Missing && self.definitions.is_empty()
    }

    pub fn doubted(doubt: Doubt, ty: impl Into<Ty>) -> Self {
        Self { doubt: Some(doubt), ..Self::from(ty) }
    }

    pub fn union(all: impl IntoIterator<Item = Self>) -> Self {
        let (mut found, mut types) = (Self::default(), Vec::new());
        for one in all {
            found.definitions.extend(one.definitions);
            found.doubt = found.doubt.max(one.doubt);
            types.push(one.ty);
        }
        found.definitions.sort_unstable();
        found.definitions.dedup();
        Self { ty: Ty::union(types), ..found }
    }
}
