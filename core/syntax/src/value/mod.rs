//! What can be known of a config file's value without running it.

mod calls;
mod changes;
mod evaluate;
#[cfg(test)]
mod tests;

pub use evaluate::evaluate_module;

/// Stands for the project's folder in absolute paths that a config builds from `__dirname` and the like.
pub const PROJECT_ROOT: &str = "/<root>";

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Value {
    #[default]
    Unknown,
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    /// The pattern of a regular expression literal.
    Regex(String),
    List(Vec<Value>),
    /// In source order. A spread of several possible values repeats keys.
    Object(Vec<(String, Value)>),
    /// Any of these: the branches of a condition, or what a function can return.
    OneOf(Vec<Value>),
    /// A call of, or `new` on, something that is not defined in the config. `callee` is its last name.
    Call {
        callee: String,
        /// The package that the callee was imported from, or empty.
        package: String,
        arguments: Vec<Value>,
    },
}

impl Value {
    /// Everything found along a dotted path. Lists, alternatives and the arguments of calls are searched through, so
    /// `defineConfig(() => [{ a }])` has an `a`.
    ///
    /// A step is a key, `*` for each key, `**` for each object at any depth, `(name)` for each call at any depth of
    /// that function or of one from that package, `[1]` for one item or argument, or `[*]` for all of them.
    pub fn select<'a>(&'a self, path: &str) -> Vec<&'a Self> {
        let steps = path.split('.').filter(|step| !step.is_empty());
        steps.fold(vec![self], |found, step| found.into_iter().flat_map(|value| value.step(step)).collect())
    }

    fn step(&self, step: &str) -> Vec<&Self> {
        let between = |open, close| step.strip_prefix(open)?.strip_suffix(close);
        let anywhere = |fits: &dyn Fn(&Self) -> bool| self.descendants().into_iter().filter(|it| fits(it)).collect();
        if step == "**" {
            anywhere(&|value| matches!(value, Self::Object(_)))
        } else if let Some(name) = between('(', ')') {
            anywhere(&|value| matches!(value, Self::Call { callee, package, .. } if callee == name || package == name))
        } else if let Some(index) = between('[', ']') {
            let wanted = index.parse::<usize>().ok();
            let numbered = self.alternatives().into_iter().flat_map(|value| match value {
                Self::List(items) | Self::Call { arguments: items, .. } => items.iter().enumerate(),
                _ => [].iter().enumerate(),
            });
            numbered.filter(|(at, _)| wanted.is_none_or(|wanted| wanted == *at)).map(|(_, item)| item).collect()
        } else {
            self.entries().into_iter().filter(|(key, _)| step == "*" || *key == step).map(|(_, value)| value).collect()
        }
    }

    /// The keys and values of every object that this value is, lists or wraps in a call.
    pub fn entries(&self) -> Vec<(&str, &Self)> {
        match self {
            Self::Object(entries) => entries.iter().map(|(key, value)| (key.as_str(), value)).collect(),
            Self::List(items) | Self::OneOf(items) | Self::Call { arguments: items, .. } => {
                items.iter().flat_map(Self::entries).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The items of a list, or the value alone; alternatives are all included.
    pub fn items(&self) -> Vec<&Self> {
        match self {
            Self::List(items) => items.iter().flat_map(Self::alternatives).collect(),
            Self::OneOf(choices) => choices.iter().flat_map(Self::items).collect(),
            _ => vec![self],
        }
    }

    pub fn alternatives(&self) -> Vec<&Self> {
        match self {
            Self::OneOf(choices) => choices.iter().flat_map(Self::alternatives).collect(),
            _ => vec![self],
        }
    }

    /// The strings that the values at `path` are or list.
    pub fn texts<'a>(&'a self, path: &str) -> Vec<&'a str> {
        self.select(path).into_iter().flat_map(Self::items).filter_map(Self::as_text).collect()
    }

    /// The first string at `path`.
    pub fn text<'a>(&'a self, path: &str) -> Option<&'a str> {
        self.texts(path).into_iter().next()
    }

    /// One key of a plain object, for keys that contain a dot.
    pub fn get(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Object(entries) => entries.iter().rev().find(|(name, _)| name == key).map(|(_, value)| value),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// This value and all that it contains, at any depth.
    pub fn descendants(&self) -> Vec<&Self> {
        let mut found = vec![self];
        let mut next = 0;
        while let Some(&value) = found.get(next) {
            match value {
                Self::Object(entries) => found.extend(entries.iter().map(|(_, value)| value)),
                Self::List(items) | Self::OneOf(items) | Self::Call { arguments: items, .. } => found.extend(items),
                _ => {}
            }
            next += 1;
        }
        found
    }
}
