//! Checks a value against a schema that schemars derived.
//!
//! A general validator says that none of `anyOf` matched; a person needs to hear which alternative they meant and what
//! is wrong with it. Only the keywords that our schemas use are read.

use schemars::Schema;
use serde_json::{Map, Value};

pub(super) use super::mistake::Mistake;
use super::mistake::{Fault, dotted};
use super::syntax::{LENIENT, UNSUPPORTED, compile_regex};

/// A value without the keys that nothing reads.
pub(super) struct Passed {
    pub value: Value,
    /// The dotted names of keys that the schema marks as unsupported.
    pub unsupported: Vec<String>,
    /// Keys that the schema neither knows nor forbids.
    pub unknown: Vec<Mistake>,
}

pub(super) fn check(schema: &Schema, value: &Value) -> Result<Passed, Mistake> {
    let root = schema.as_value();
    let mut checker = Checker { root, steps: Vec::new(), is_lenient: false, dropped: Vec::new() };
    checker.check(root, value)?;
    let mut passed = Passed { value: value.clone(), unsupported: Vec::new(), unknown: Vec::new() };
    for dropped in checker.dropped {
        match dropped {
            Dropped::Unsupported(steps) => {
                remove(&mut passed.value, &steps);
                passed.unsupported.push(dotted(&steps));
            }
            Dropped::Unknown(mistake) => {
                remove(&mut passed.value, &mistake.steps);
                passed.unknown.push(mistake);
            }
        }
    }
    Ok(passed)
}

enum Dropped {
    Unsupported(Vec<String>),
    Unknown(Mistake),
}

struct Checker<'s> {
    root: &'s Value,
    /// The keys and indices that lead to the value at hand.
    steps: Vec<String>,
    is_lenient: bool,
    dropped: Vec<Dropped>,
}

impl Checker<'_> {
    fn check(&mut self, schema: &Value, value: &Value) -> Result<(), Mistake> {
        if let Some(target) = schema["$ref"].as_str().and_then(|name| self.root.pointer(name.strip_prefix('#')?)) {
            self.check(target, value)?;
        }
        if let Some(fault) = own_fault(schema, value) {
            return Err(self.mistake(fault));
        }
        if let Some(alternatives) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
            self.check_any(alternatives, value)?;
        }
        let was_lenient = self.is_lenient;
        self.is_lenient |= schema[LENIENT] == true;
        let checked = match value {
            Value::Object(entries) => self.check_object(schema, entries),
            Value::Array(items) => (items.iter().enumerate())
                .try_for_each(|(at, item)| self.below(&at.to_string(), |this| this.check(&schema["items"], item))),
            _ => Ok(()),
        };
        self.is_lenient = was_lenient;
        checked
    }

    fn check_any(&mut self, alternatives: &[Value], value: &Value) -> Result<(), Mistake> {
        let mut mistakes = Vec::new();
        for alternative in alternatives {
            let dropped = self.dropped.len();
            let Err(mistake) = self.check(alternative, value) else { return Ok(()) };
            self.dropped.truncate(dropped);
            mistakes.push(mistake);
        }
        mistakes.into_iter().reduce(|a, b| a.or(b, self.steps.len())).map_or(Ok(()), Err)
    }

    fn check_object(&mut self, schema: &Value, entries: &Map<String, Value>) -> Result<(), Mistake> {
        let properties = &schema["properties"];
        // A tag such as `type` says which alternative is meant, so it goes first.
        let is_tag = |(key, _): &(&String, &Value)| properties[key].get("const").is_some();
        for (key, value) in entries.iter().filter(is_tag).chain(entries.iter().filter(|entry| !is_tag(entry))) {
            self.below(key, |this| this.check_property(schema, key, value))?;
        }
        match texts(&schema["required"]).find(|key| !entries.contains_key(*key)) {
            Some(key) => Err(self.mistake(Fault::Missing(key.to_owned()))),
            None => Ok(()),
        }
    }

    fn check_property(&mut self, object: &Value, key: &str, value: &Value) -> Result<(), Mistake> {
        self.check(&object["propertyNames"], &key.into())?;
        let others = &object["additionalProperties"];
        let Some(properties) = object["properties"].as_object() else { return self.check(others, value) };
        match properties.get(key) {
            Some(property) if property[UNSUPPORTED] == true => {
                self.check(others, value)?;
                self.dropped.push(Dropped::Unsupported(self.steps.clone()));
            }
            Some(property) => self.check(property, value)?,
            None if others.is_object() || others == true => self.check(others, value)?,
            None => {
                let mistake = self.mistake(Fault::UnknownKey(properties.keys().cloned().collect()));
                if others == false && !self.is_lenient {
                    return Err(mistake);
                }
                self.dropped.push(Dropped::Unknown(mistake));
            }
        }
        Ok(())
    }

    fn below(&mut self, step: &str, check: impl FnOnce(&mut Self) -> Result<(), Mistake>) -> Result<(), Mistake> {
        self.steps.push(step.to_owned());
        let checked = check(self);
        self.steps.pop();
        checked
    }

    fn mistake(&self, fault: Fault) -> Mistake {
        Mistake { steps: self.steps.clone(), fault }
    }
}

/// What is wrong with the value itself, whatever it holds.
fn own_fault(schema: &Value, value: &Value) -> Option<Fault> {
    let choices = schema["enum"].as_array().map(Vec::as_slice).or(schema.get("const").map(std::slice::from_ref));
    if let Some(choices) = choices.filter(|choices| !choices.contains(value)) {
        return Some(Fault::Choice { found: value.clone().into(), choices: choices.to_vec() });
    }
    let types = || texts(&schema["type"]);
    if types().next().is_some() && !types().any(|name| has_type(value, name)) {
        return Some(Fault::Type { found: value.clone().into(), types: types().map(str::to_owned).collect() });
    }
    match value {
        Value::Number(number) => {
            // A `usize` has 32 bits in WebAssembly, and both engines must accept the same files.
            let widest = matches!(schema["format"].as_str(), Some("uint" | "uint32")).then_some(f64::from(u32::MAX));
            let too_low = schema["minimum"].as_f64().filter(|least| number.as_f64() < Some(*least));
            let too_high = schema["maximum"].as_f64().or(widest).filter(|most| number.as_f64() > Some(*most));
            (too_low.map(|least| format!("be at least {least}")))
                .or(too_high.map(|most| format!("be at most {most}")))
                .map(Fault::Bound)
        }
        Value::Array(items) => (schema["minItems"].as_u64().filter(|least| (items.len() as u64) < *least))
            .map(|least| Fault::Bound(format!("list at least {least}"))),
        Value::String(text) => match schema["format"].as_str()? {
            "glob" => crate::glob::check(text).err().map(|cause| Fault::Glob { text: text.clone(), cause }),
            "regex" => compile_regex(text).err().map(|cause| Fault::Regex(cause.to_string())),
            _ => None,
        },
        _ => None,
    }
}

fn has_type(value: &Value, name: &str) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || (name == "integer" && !number.is_f64()),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}

/// A string, or the strings of a list.
pub(super) fn texts(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

fn remove(value: &mut Value, steps: &[String]) -> Option<Value> {
    let (key, way) = steps.split_last()?;
    let holder = way.iter().try_fold(value, |value, step| match value {
        Value::Array(items) => items.get_mut(step.parse::<usize>().ok()?),
        _ => value.get_mut(step),
    })?;
    holder.as_object_mut()?.shift_remove(key)
}
