//! One thing to take from a config, and the strings that it yields.

use std::sync::OnceLock;

use fallow_syntax::Value;
use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Role;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Read {
    /// Dotted paths in the config; the empty one is the whole config. Beside keys, a step may be `*` (each key), `**`
    /// (any depth), `(name)` (calls of that function or package), `[1]` or `[*]` (items or arguments).
    #[serde(default)]
    pub at: Vec<String>,
    #[serde(rename = "as")]
    pub kind: ReadKind,
    /// Reads only if one of these paths leads to something other than `false`.
    #[serde(default)]
    pub when: Vec<String>,
    /// Takes the keys of an object rather than its values.
    #[serde(default)]
    pub keys: bool,
    /// What applies when the config says nothing, or computes its answer.
    #[serde(default)]
    pub default: Vec<String>,
    /// The folder that paths are relative to; the plugin's folder by default.
    pub base: Option<String>,
    /// The plugin's `entryPointRole` by default for `entry`, and `support` otherwise.
    pub role: Option<Role>,
    /// A regular expression. Its first group, at each match in a value, is read instead of the value.
    pub capture: Option<String>,
    #[serde(skip)]
    compiled: OnceLock<Option<Regex>>,
    /// What each value stands for, with `{}` in place of it.
    #[serde(default)]
    pub names: Vec<String>,
    /// Shorthand for packages: with `x-plugin`, `a` is `x-plugin-a`, `@s` is `@s/x-plugin`, and `@s/a` is
    /// `@s/x-plugin-a`.
    pub prefix: Option<String>,
    /// Packages that count as used when a value names a dependency that is not installed, as a preset whose own needs
    /// cannot be seen then. `*` at the end makes a prefix.
    #[serde(default)]
    pub if_not_installed: Vec<String>,
    /// For `config`, the plugin that reads those files, if not this one.
    pub plugin: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ReadKind {
    /// Paths or globs of files that the tool loads.
    Entry,
    /// Regular expressions for the paths of files that the tool loads.
    EntryRegex,
    /// Specifiers of files or packages. Of a list inside a list, only the first item counts.
    Module,
    /// Names of packages. `*` at the end makes a prefix.
    Package,
    /// Further config files, or folders in which the tool runs with its defaults.
    Config,
    Command,
    /// An object from prefix to path, or a list of `{ find, replacement }`.
    Alias,
    /// An object from regular expression to path.
    RegexAlias,
    /// Folders in which bare specifiers are looked up before packages.
    ModuleRoot,
    /// Specifiers that the tool leaves for the runtime to answer.
    Virtual,
    /// Globs of files whose exports code may use without an import.
    AutoImport,
    /// Globs of components that templates may use without an import.
    Component,
}

impl Read {
    pub(crate) fn applies_to(&self, config: &Value) -> bool {
        let mut found = self.when.iter().flat_map(|path| config.select(path));
        self.when.is_empty() || found.any(|value| *value != Value::Bool(false))
    }

    pub(crate) fn values<'v>(&self, config: &'v Value) -> Vec<&'v Value> {
        self.at.iter().flat_map(|path| config.select(path)).collect()
    }

    /// Every name or path that the config may mean. Naming one that does not exist does no harm.
    pub(crate) fn texts(&self, config: &Value) -> Vec<String> {
        let values = self.values(config);
        let (mut texts, is_complete) = self.strings_of(&values);
        let compile = |pattern| self.compiled.get_or_init(|| Regex::new(pattern).ok()).as_ref();
        if let Some(regex) = self.capture.as_deref().filter(|_| !texts.is_empty()).and_then(compile) {
            let matches = texts.iter().flat_map(|text| regex.captures_iter(text));
            texts = matches.filter_map(|groups| Some(groups.get(1)?.as_str())).collect();
        }
        if values.is_empty() || !is_complete {
            texts.extend(self.default.iter().map(String::as_str));
        }
        texts.into_iter().flat_map(|text| self.spellings(text)).collect()
    }

    /// The strings that `values` hold, and whether those are all: part of a list may be computed.
    fn strings_of<'v>(&self, values: &[&'v Value]) -> (Vec<&'v str>, bool) {
        let names_modules = matches!(self.kind, ReadKind::Module | ReadKind::Package);
        let lists_values = matches!(self.kind, ReadKind::Entry | ReadKind::Command);
        let (mut texts, mut is_complete) = (Vec::new(), true);
        for item in values.iter().flat_map(|value| value.items()) {
            match item {
                Value::Text(text) | Value::Regex(text) => texts.push(text.as_str()),
                Value::List(tuple) if names_modules => texts.extend(tuple.first().and_then(Value::as_text)),
                Value::List(_) => texts.extend(item.texts("")),
                Value::Object(entries) if self.keys => texts.extend(entries.iter().map(|(key, _)| key.as_str())),
                Value::Object(_) if lists_values => texts.extend(item.texts("*")),
                Value::Unknown | Value::Call { .. } => is_complete = false,
                _ => {}
            }
        }
        (texts, is_complete)
    }

    fn spellings(&self, text: &str) -> Vec<String> {
        let mut all: Vec<String> = self.names.iter().map(|name| name.replace("{}", text)).collect();
        match self.prefix.as_deref().filter(|_| !text.starts_with(['.', '/', '<'])) {
            Some(prefix) => all.extend(longhand(text, prefix)),
            None if all.is_empty() || self.prefix.is_some() => all.push(text.to_owned()),
            None => {}
        }
        all
    }
}

fn longhand(text: &str, prefix: &str) -> Vec<String> {
    let mut parts = text.split('/');
    match (parts.next().unwrap_or(text), parts.next()) {
        (scope, name) if scope.starts_with('@') => {
            let named = name.map(|name| format!("{scope}/{prefix}-{name}"));
            [format!("{scope}/{prefix}"), text.to_owned()].into_iter().chain(named).collect()
        }
        // `react` means the plugin and not the package of that name.
        (name, _) => {
            let is_full = text.contains(prefix.rsplit('-').next().unwrap_or(prefix));
            is_full.then(|| text.to_owned()).into_iter().chain([format!("{prefix}-{name}")]).collect()
        }
    }
}
