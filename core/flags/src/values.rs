//! Follows a recipe across files, to a text, a function of the project, or something that a package or a global gives.

use fallow_graph::{ModuleId, Session};
use fallow_syntax::flag::{Recipe, RecipeId};
use fallow_syntax::{ExportSource, ImportId, ImportKind};
use smallvec::{SmallVec, smallvec};

use crate::sdks::Sdk;

/// The recipes that one question may visit. It also bounds the stack, and ends loops.
const STEPS: u32 = 200;

/// The step in a path that stands for a call.
pub(crate) const CALLED: &str = "()";

/// The SDK that each import of each module names.
pub(crate) type ImportedSdks = Vec<Vec<Option<&'static Sdk>>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct At(pub ModuleId, pub RecipeId);

/// Where a call has the name of its flag: an argument, or a key of one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Slot<'s> {
    pub index: usize,
    pub key: Option<&'s str>,
}

#[derive(Debug, Clone)]
pub(crate) enum Value<'s> {
    Unknown,
    Text(String),
    /// A text of which only the start is known.
    Prefix(String),
    Boolean(bool, ModuleId, u32),
    /// An object, a list or a function.
    Made(At),
    Module(ModuleId),
    Outside(Outside<'s>),
    /// What the callers of a function pass. What its type says of it stands beside it, as another value.
    Parameter(At, Slot<'s>),
}

#[derive(Debug, Clone)]
pub(crate) struct Outside<'s> {
    /// A specifier; empty for a global.
    pub source: &'s str,
    pub sdk: Option<&'static Sdk>,
    pub path: SmallVec<[&'s str; 4]>,
    /// The last call in `path`.
    pub call: Option<At>,
}

/// All that something may be. Never empty.
pub(crate) type Values<'s> = SmallVec<[Value<'s>; 2]>;

pub(crate) struct Evaluator<'s> {
    session: &'s Session,
    sdks: &'s ImportedSdks,
    steps: u32,
}

impl<'s> Evaluator<'s> {
    pub fn new(session: &'s Session, sdks: &'s ImportedSdks) -> Self {
        Self { session, sdks, steps: STEPS }
    }

    fn recipe(&self, At(module, id): At) -> &'s Recipe {
        &self.session.modules[module].facts.flags.recipes[id]
    }

    /// Takes a step, if one is left.
    fn step(&mut self) -> bool {
        self.steps.checked_sub(1).map(|left| self.steps = left).is_some()
    }

    pub fn values(&mut self, at: At) -> Values<'s> {
        if !self.step() {
            return unknown();
        }
        let here = |id: &RecipeId| At(at.0, *id);
        let value = match self.recipe(at) {
            Recipe::Unknown => Value::Unknown,
            Recipe::Text(text) => Value::Text(text.to_string()),
            Recipe::Boolean(value, offset) => Value::Boolean(*value, at.0, *offset),
            Recipe::Joined(parts) => self.joined(parts.iter().map(here)),
            Recipe::List(_) | Recipe::Object { .. } | Recipe::Function(_) => Value::Made(at),
            Recipe::Module(import) => self.imported(at.0, *import),
            Recipe::Global(name) => {
                Value::Outside(Outside { source: "", sdk: None, path: smallvec![name.as_str()], call: None })
            }
            Recipe::Named(_, value) | Recipe::Same(value) => return self.values(here(value)),
            Recipe::Parameter { function, index, declared } => {
                let mut values = self.values(here(declared));
                values.retain(|value| !matches!(value, Value::Unknown));
                values.insert(0, Value::Parameter(here(function), Slot { index: *index as usize, key: None }));
                return values;
            }
            Recipe::Member(object, name) => {
                let objects = self.values(here(object));
                return self.member(objects, name);
            }
            Recipe::Computed(object, key) => match self.recipe(here(key)) {
                Recipe::Text(name) => {
                    let objects = self.values(here(object));
                    return self.member(objects, name);
                }
                _ => Value::Unknown,
            },
            Recipe::Call(callee, arguments) => {
                return self.values(here(callee)).into_iter().flat_map(|it| self.result(it, at, arguments)).collect();
            }
            Recipe::Either(a, b) => return self.values(here(a)).into_iter().chain(self.values(here(b))).collect(),
            Recipe::Typed(value, declared) => {
                let mut values = self.values(here(value));
                let is_vague =
                    values.iter().any(|it| matches!(it, Value::Unknown | Value::Outside(_) | Value::Parameter(..)));
                let tells_more = |it: &Value| match it {
                    Value::Outside(outside) => outside.sdk.is_some(),
                    other => is_vague && matches!(other, Value::Made(_)),
                };
                values.extend(self.values(here(declared)).into_iter().filter(tells_more));
                return values;
            }
            Recipe::Reassigned(value) => {
                let kind_of = |value| match value {
                    Value::Text(_) | Value::Prefix(_) | Value::Boolean(..) | Value::Parameter(..) => Value::Unknown,
                    other => other,
                };
                return self.values(here(value)).into_iter().map(kind_of).collect();
            }
        };
        smallvec![value]
    }

    /// What a call passes in `slot`, with each item of a list. Empty when it passes nothing there.
    pub fn passed(&mut self, call: At, slot: Slot<'s>) -> Values<'s> {
        let Recipe::Call(_, arguments) = self.recipe(call) else { return Values::new() };
        let Some(&argument) = arguments.get(slot.index) else { return Values::new() };
        let mut values = self.values(At(call.0, argument));
        if let Some(key) = slot.key {
            values = self.member(values, key);
        }
        let items = |value| match value {
            Value::Made(at) if let Recipe::List(items) = self.recipe(at) => {
                items.iter().flat_map(|&item| Self::new(self.session, self.sdks).values(At(at.0, item))).collect()
            }
            other => Values::from_iter([other]),
        };
        values.into_iter().flat_map(items).collect()
    }

    fn joined(&mut self, parts: impl Iterator<Item = At>) -> Value<'s> {
        let mut text = String::new();
        for part in parts {
            match &self.values(part)[..] {
                [Value::Text(part)] => text += part,
                [Value::Prefix(part)] => return Value::Prefix(text + part),
                _ => return Value::Prefix(text),
            }
        }
        Value::Text(text)
    }

    fn imported(&self, module: ModuleId, import: ImportId) -> Value<'s> {
        let importer = &self.session.modules[module];
        let (source, sdk) =
            (&importer.facts.module.imports[import].specifier, self.sdks[module.index()][import.index()]);
        match importer.links[import].targets.first() {
            Some(&target) => Value::Module(target),
            None => Value::Outside(Outside { source, sdk, path: SmallVec::new(), call: None }),
        }
    }

    fn member(&mut self, objects: Values<'s>, name: &'s str) -> Values<'s> {
        objects.into_iter().flat_map(|object| self.member_of(object, name).unwrap_or_else(unknown)).collect()
    }

    fn member_of(&mut self, object: Value<'s>, name: &'s str) -> Option<Values<'s>> {
        self.step().then_some(())?;
        match object {
            Value::Outside(Outside { sdk: Some(sdk), path, call: Some(call), .. })
                if name == "key" && matches!(path[..], [.., maker, CALLED] if sdk.is_definer(maker)) =>
            {
                let Recipe::Call(_, arguments) = self.recipe(call) else { return None };
                let definition = self.values(At(call.0, *arguments.first()?));
                Some(self.member(definition, name))
            }
            Value::Outside(mut outside) => {
                // A package's default export is mostly the package again.
                if name != "default" || !outside.path.is_empty() {
                    outside.path.push(name);
                }
                Some(smallvec![Value::Outside(outside)])
            }
            Value::Parameter(function, Slot { index, key: None }) => {
                Some(smallvec![Value::Parameter(function, Slot { index, key: Some(name) })])
            }
            Value::Module(module) => self.export(module, name),
            Value::Made(at) => {
                let Recipe::Object { fields, bases } = self.recipe(at) else { return None };
                if let Ok(found) = fields.binary_search_by(|(field, _)| field.as_str().cmp(name)) {
                    return Some(self.values(At(at.0, fields[found].1)));
                }
                bases.iter().rev().take(STEPS as usize).find_map(|&base| {
                    let base = self.values(At(at.0, base));
                    Some(self.member(base, name)).filter(|found| !matches!(found[..], [Value::Unknown]))
                })
            }
            _ => None,
        }
    }

    fn export(&mut self, module: ModuleId, name: &'s str) -> Option<Values<'s>> {
        let session = self.session;
        let Some(&found) = session.find_export(module, name).first() else { return self.unlisted_export(module, name) };
        match &session.export(found).source {
            ExportSource::Named(import, name) => self.member_of(self.imported(found.module, *import), name),
            ExportSource::Namespace(import) => Some(smallvec![self.imported(found.module, *import)]),
            ExportSource::Local(_) => match session.modules[found.module].facts.flags.exports.get(name) {
                Some(&recipe) => Some(self.values(At(found.module, recipe))),
                None => self.unlisted_export(found.module, name),
            },
        }
    }

    /// A member of a replaced `module.exports`, or what `export *` takes from an SDK.
    fn unlisted_export(&mut self, id: ModuleId, name: &'s str) -> Option<Values<'s>> {
        let module = &self.session.modules[id];
        if let Some(whole) = self.commonjs_value(id) {
            return Some(if name == "default" { whole } else { self.member(whole, name) });
        }
        if name == "default" && module.facts.module.is_commonjs {
            return Some(smallvec![Value::Module(id)]);
        }
        let (star, _) = (module.facts.module.imports.iter_enumerated())
            .find(|(at, import)| import.kind == ImportKind::Star && self.sdks[id.index()][at.index()].is_some())?;
        self.member_of(self.imported(id, star), name)
    }

    pub fn commonjs_value(&mut self, id: ModuleId) -> Option<Values<'s>> {
        let facts = &self.session.modules[id].facts;
        let &whole = facts.flags.exports.get("default").filter(|_| facts.module.is_commonjs)?;
        Some(self.values(At(id, whole)))
    }

    fn result(&mut self, callee: Value<'s>, call: At, arguments: &[RecipeId]) -> Values<'s> {
        match callee {
            Value::Outside(mut outside) => {
                outside.path.push(CALLED);
                smallvec![Value::Outside(Outside { call: Some(call), ..outside })]
            }
            Value::Made(function) if let Recipe::Function(result) = self.recipe(function) => {
                let results = self.values(At(function.0, *result));
                let bound = |result| match result {
                    Value::Parameter(of, Slot { index, key }) if of == function => {
                        let passed = arguments.get(index).map_or_else(unknown, |&it| self.values(At(call.0, it)));
                        key.into_iter().fold(passed, |passed, key| self.member(passed, key))
                    }
                    other => smallvec![other],
                };
                results.into_iter().flat_map(bound).collect()
            }
            // A class stands for its instances.
            Value::Made(class) => smallvec![Value::Made(class)],
            _ => unknown(),
        }
    }
}

fn unknown<'s>() -> Values<'s> {
    smallvec![Value::Unknown]
}
