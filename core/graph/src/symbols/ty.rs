//! What inference knows of a value.

use std::rc::Rc;

use fallow_syntax::Name;

use super::DeclRef;
use super::builtins::Collection;
use crate::ModuleId;

#[derive(Debug, Clone)]
pub(super) enum Ty {
    Unknown,
    /// `null` or `undefined`.
    Nothing,
    Primitive,
    /// A global or a member of one, by its dotted path.
    Global(Name),
    /// An export of a dependency, by the name it is imported under.
    Foreign(Name),
    /// A value whose type comes from outside the project and holds nothing of ours. Only hopeful inference says so.
    Outside,
    Module(ModuleId),
    /// A function, class, enum, namespace or object literal itself; or a type, before it is given arguments.
    Value(DeclRef, Bindings),
    /// With `is_exact`, it came straight from `new`.
    Instance {
        decl: DeclRef,
        bindings: Bindings,
        is_exact: bool,
    },
    Collection(Collection, Rc<Ty>),
    /// A method of a collection, about to be called.
    Method(Collection, Name, Rc<Ty>),
    /// Two or more, none of them a union.
    Union(Rc<[Ty]>),
    /// Only the close reading of examples says so.
    Exact(Rc<super::examples::Exact>),
}

/// What type parameters stand for.
pub(super) type Bindings = Option<Rc<Binding>>;

#[derive(Debug)]
pub(super) struct Binding {
    pub parameter: DeclRef,
    pub ty: Ty,
    pub outer: Bindings,
}

pub(super) fn bind(outer: Bindings, parameter: DeclRef, ty: Ty) -> Bindings {
    Some(Rc::new(Binding { parameter, ty, outer }))
}

pub(super) fn bound(bindings: &Bindings, parameter: DeclRef) -> Option<&Ty> {
    std::iter::successors(bindings.as_deref(), |binding| binding.outer.as_deref())
        .find(|binding| binding.parameter == parameter)
        .map(|binding| &binding.ty)
}

impl Ty {
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Union(parts) => parts,
            single => std::slice::from_ref(single),
        }
    }

    pub fn union(types: impl IntoIterator<Item = Self>) -> Self {
        let mut parts: Vec<Self> = Vec::new();
        let (mut is_empty, mut has_unknown, mut has_primitive) = (true, false, false);
        for ty in types {
            is_empty = false;
            for part in ty.parts() {
                let is_wanted = match part {
                    Self::Nothing => false,
                    Self::Unknown => !std::mem::replace(&mut has_unknown, true),
                    Self::Primitive => !std::mem::replace(&mut has_primitive, true),
                    _ => true,
                };
                parts.extend(is_wanted.then(|| part.clone()));
            }
        }
        match parts.len() {
            0 if is_empty => Self::Unknown,
            0 => Self::Nothing,
            1 => parts.remove(0),
            _ => Self::Union(parts.into()),
        }
    }

    /// Applies `transform` to each alternative but `null` and `undefined`.
    pub fn map(&self, mut transform: impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::Unknown | Self::Nothing => Self::Unknown,
            Self::Union(parts) => Self::union(parts.iter().map(transform)),
            single => transform(single),
        }
    }

    pub fn collection(kind: Collection, element: Self) -> Self {
        Self::Collection(kind, Rc::new(element))
    }

    /// What a slot that starts with this value may hold later. One that starts empty may get anything.
    pub fn widened(&self) -> Self {
        self.map(|part| match part {
            Self::Instance { decl, bindings, .. } => {
                Self::Instance { decl: *decl, bindings: bindings.clone(), is_exact: false }
            }
            other => other.clone(),
        })
    }

    pub fn awaited(&self) -> Self {
        self.map(|part| match part {
            Self::Collection(Collection::Promise, value) => value.awaited(),
            other => other.clone(),
        })
    }
}
