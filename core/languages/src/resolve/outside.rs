//! What is assumed of types and functions from outside the project, whose declarations are not read.

use super::World;
use super::eval::Evaluator;
use super::ty::{Kind, Ty};
use crate::language::is_among;

impl World<'_> {
    /// A value of a type.
    pub fn instance(&self, ty: &Ty) -> Ty {
        let (words, parts) = (&self.language.words, ty.parts.iter().map(|part| self.instance(part)));
        let part = |place| self.instance(&ty.part(place));
        match &ty.kind {
            Kind::Type(of) => Kind::Instance(self.whole(*of)).of(parts),
            Kind::Union => Ty::union(parts),
            Kind::Holder | Kind::Map | Kind::Tuple => ty.kind.clone().of(parts),
            Kind::Foreign(_, name) => match name {
                _ if name == words.own_type => Kind::Generic(name.clone()).into(),
                _ if is_among(name, words.wrappers) && !ty.parts.is_empty() => Ty::union(parts),
                _ if is_among(name, words.holders) => Kind::Holder.of([part(0)]),
                _ if is_among(name, words.maps) => Kind::Map.of([part(0), part(1)]),
                _ if is_among(name, words.tuples) => Kind::Tuple.of(parts),
                _ if is_among(name, words.functions) => Kind::Closure.of([part(ty.parts.len().saturating_sub(1))]),
                _ if is_among(name, words.classes) => ty.part(0),
                _ if is_among(name, words.vague) || is_among(name, words.wrappers) => Ty::default(),
                _ if ty.is_outside() => Kind::Outside.into(),
                _ => Kind::Holder.of([Ty::default()]),
            },
            Kind::Missing | Kind::Module(_) | Kind::Function(_) => Ty::default(),
            _ => ty.clone(),
        }
    }
}

impl Evaluator<'_> {
    pub fn outside_call(&mut self, callee: &Ty, arguments: &[Ty]) -> Ty {
        let (words, first) = (&self.world.language.words, arguments.first().cloned().unwrap_or_default());
        let (owner, name) = match &callee.kind {
            Kind::Foreign(owner, name) => (owner, name),
            Kind::Builtin(name) => return self.outside_method(callee, name, arguments),
            _ => return Ty::default(),
        };
        let is_type = |name: &str| name.starts_with(char::is_uppercase) && !self.world.language.rules.is_structural;
        match name {
            _ if is_among(name, words.vague) || is_among(owner, words.vague) => Ty::default(),
            _ if is_among(name, words.holding) => Kind::Holder.of([first]),
            _ if is_among(name, words.passing) && !is_type(owner) => self.world.instance(&first),
            _ if is_among(name, words.classes) => match first.kind {
                Kind::Instance(class) => Kind::Type(class).into(),
                _ => Ty::default(),
            },
            _ if is_among(name, words.numbering) => self.numbered(&first),
            _ if is_among(name, words.holders) => Kind::Holder.of([self.element(&first, true)]),
            _ if is_among(name, words.maps) || is_type(name) => self.world.instance(callee),
            // A constructor, such as `Box::new`.
            _ if is_type(owner) => {
                let parts = if callee.parts.is_empty() { &arguments[..arguments.len().min(1)] } else { &callee.parts };
                let is_told = is_among(owner, words.wrappers) || name == "new" || !callee.parts.is_empty();
                self.world
                    .instance(&Kind::Foreign("".into(), owner.clone()).of(parts.iter().filter(|_| is_told).cloned()))
            }
            _ => self.opaque(&callee.parts, arguments),
        }
    }

    fn outside_method(&mut self, callee: &Ty, name: &str, arguments: &[Ty]) -> Ty {
        let (language, receiver) = (self.world.language, callee.part(0));
        let (words, is_map) = (&language.words, receiver.kind == Kind::Map);
        let last = arguments.last().cloned().unwrap_or_default();
        match name {
            _ if is_among(name, words.mapping) => Kind::Holder.of([self.result_of(&last)]),
            _ if is_among(name, words.chaining) => self.result_of(&last),
            _ if is_among(name, words.values) && is_map => Kind::Holder.of([receiver.part(1)]),
            _ if is_among(name, words.pairs) && is_map => Kind::Holder.of([Kind::Tuple.of(receiver.parts)]),
            _ if is_among(name, words.numbering) => self.numbered(&receiver),
            _ if is_among(name, words.taking) => self.element(&receiver, false),
            _ if is_among(name, words.keeping) => receiver,
            _ if is_among(name, words.vague) => Ty::default(),
            _ if callee.is_outside() && arguments.iter().all(|it| it.is_outside() || it.kind == Kind::Unknown) => {
                Kind::Outside.into()
            }
            _ => self.opaque(&callee.parts, arguments),
        }
    }

    fn numbered(&mut self, of: &Ty) -> Ty {
        Kind::Holder.of([Kind::Tuple.of([Kind::Outside.into(), self.element(of, true)])])
    }

    /// A function from outside can give back something of the project's only if it was given some.
    fn opaque(&self, given: &[Ty], arguments: &[Ty]) -> Ty {
        // Where interfaces do the work of generics, only functions over collections and callbacks are generic.
        let is_plain = |it: &Ty| {
            self.world.language.rules.is_structural && !matches!(it.kind, Kind::Holder | Kind::Map | Kind::Closure)
        };
        let is_outside = given.iter().chain(arguments).all(|it| it.is_outside() || is_plain(it));
        if is_outside { Kind::Outside.into() } else { Ty::default() }
    }
}
