//! What can be wrong with a value in a user's file, and the words for it.

use serde_json::Value;

/// A longer list of keys is no help on one line.
const MAX_LISTED_KEYS: usize = 16;

pub(super) struct Mistake {
    /// The keys and indices that lead to the value.
    pub steps: Vec<String>,
    pub fault: Fault,
}

pub(super) enum Fault {
    /// With the keys that may stand there.
    UnknownKey(Vec<String>),
    Missing(String),
    Type {
        found: Box<Value>,
        types: Vec<String>,
    },
    Choice {
        found: Box<Value>,
        choices: Vec<Value>,
    },
    /// Ends the sentence "It must ...".
    Bound(String),
    Glob {
        text: String,
        cause: String,
    },
    Regex(String),
}

impl Mistake {
    pub fn is_in_key(&self) -> bool {
        matches!(self.fault, Fault::UnknownKey(_))
    }

    /// Of the mistakes that two alternatives find in the value at `depth`, the one from the alternative that was
    /// more likely meant. Where both object to the same thing, either's demand would do.
    pub fn or(mut self, other: Self, depth: usize) -> Self {
        let closeness = |mistake: &Self| match (&mistake.fault, mistake.steps.len() - depth) {
            (Fault::Type { .. }, 0) => 0,
            (Fault::Choice { .. }, 0 | 1) => 1,
            _ => 2,
        };
        if closeness(&other) > closeness(&self) {
            return other;
        }
        match (&mut self.fault, other.fault) {
            _ if self.steps != other.steps => {}
            (Fault::Type { types, .. }, Fault::Type { types: more, .. }) => types.extend(more),
            (Fault::Choice { choices, .. }, Fault::Choice { choices: more, .. }) => choices.extend(more),
            _ => {}
        }
        self
    }

    pub fn cause(&self) -> String {
        let name = if self.steps.is_empty() { "the file".to_owned() } else { format!("`{}`", dotted(&self.steps)) };
        match &self.fault {
            Fault::UnknownKey(_) => format!("unknown key {name}"),
            Fault::Missing(key) => format!("{name} lacks the key `{key}`"),
            Fault::Type { found, types } => format!("{name} must be {}, not {}", either_type(types), brief(found)),
            Fault::Choice { found, choices } => {
                format!("{name} must be {}, not {}", either_value(choices), brief(found))
            }
            Fault::Bound(demand) => format!("{name} must {demand}"),
            Fault::Glob { text, cause } => format!("{name} has the invalid glob `{text}`: {cause}"),
            Fault::Regex(cause) => {
                let reason = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
                format!("{name} is no valid regular expression: {reason}")
            }
        }
    }

    pub fn help(&self) -> String {
        match &self.fault {
            Fault::UnknownKey(keys) => {
                let written = self.steps.last().map_or("", String::as_str);
                match nearest(written, keys.iter().map(String::as_str)) {
                    Some(meant) => format!("Did you mean `{meant}`?"),
                    None if keys.len() > MAX_LISTED_KEYS => {
                        "Remove it; the manual and the schema list the keys.".into()
                    }
                    None => format!("Remove it. The keys here are: {}.", keys.join(", ")),
                }
            }
            Fault::Missing(key) => format!("Add `{key}`."),
            Fault::Type { found, types } if found.is_string() && types.iter().any(|name| name == "array") => {
                format!("Did you mean [{}]?", brief(found))
            }
            Fault::Type { types, .. } => format!("Write {} there.", either_type(types)),
            Fault::Choice { found, choices } => {
                match found.as_str().and_then(|written| nearest(written, choices.iter().filter_map(Value::as_str))) {
                    Some(meant) => format!("Did you mean \"{meant}\"?"),
                    None => "Write one of those values.".to_owned(),
                }
            }
            Fault::Bound(_) => "Change it, or remove it to get the default.".to_owned(),
            Fault::Glob { .. } => {
                "Pair each bracket and brace. To match one as text, write it as [[] or [{].".to_owned()
            }
            Fault::Regex(_) => "Correct it. Look-around and back-references are not available.".to_owned(),
        }
    }
}

/// The name that `written` is most likely a slip for.
pub fn nearest<'a>(written: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let scored = names.map(|name| (strsim::jaro_winkler(&written.to_lowercase(), &name.to_lowercase()), name));
    scored.filter(|(likeness, _)| *likeness > 0.82).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

/// `overrides[0].files`
pub(super) fn dotted(steps: &[String]) -> String {
    let part = |step: &String| if step.parse::<usize>().is_ok() { format!("[{step}]") } else { format!(".{step}") };
    let text: String = steps.iter().map(part).collect();
    text.strip_prefix('.').unwrap_or(&text).to_owned()
}

fn brief(value: &Value) -> String {
    match value {
        Value::Array(_) => "a list".to_owned(),
        Value::Object(_) => "an object".to_owned(),
        _ => value.to_string(),
    }
}

fn either_type(types: &[String]) -> String {
    either(types.iter().filter_map(|name| match name.as_str() {
        "boolean" => Some("a boolean"),
        "integer" => Some("a whole number"),
        "number" => Some("a number"),
        "string" => Some("a string"),
        "array" => Some("a list"),
        "object" => Some("an object"),
        _ => None,
    }))
}

fn either_value(choices: &[Value]) -> String {
    either(choices.iter().filter(|choice| !choice.is_null()))
}

/// `a, b or c`
fn either(choices: impl Iterator<Item = impl ToString>) -> String {
    let mut words: Vec<String> = choices.map(|choice| choice.to_string()).collect();
    words.dedup();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} or {last}", words.join(", ")) }
}
