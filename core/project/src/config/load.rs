//! Finds the config file, and lays it over the files that it extends.

use fallow_host::{Error, ErrorCode, Host, SlashPath};
use schemars::Schema;
use serde_json::{Map, Value, json};

use super::document::unsupported_remark;
use super::validate::texts;
use super::{Config, Document, extends};
use crate::{Diagnostic, DiagnosticKind};

/// In order of precedence.
pub(super) const FILE_NAMES: &[&str] = &[".fallowrc.json", ".fallowrc.jsonc", "fallow.toml", ".fallow.toml"];
/// The version of the published package whose configs we read. `minimumVersion` is compared with it.
const COMPATIBLE_VERSION: [u64; 3] = [3, 54, 0];
/// How many files may extend each other in a row.
const MAX_DEPTH: usize = 10;
/// Files that each extend the next several times would otherwise be read billions of times.
const MAX_FILES: usize = 200;
/// These speak of the file that holds them, and are not inherited.
const OWN_KEYS: &[&str] = &["$schema", "extends", "sealed"];

struct Loader<'a> {
    host: &'a dyn Host,
    root: &'a SlashPath,
    schema: Schema,
    /// The real paths of the files whose `extends` is being followed.
    chain: Vec<SlashPath>,
    merged: Value,
    sources: Vec<Document>,
    unsupported: Vec<String>,
    remarks: Vec<Diagnostic>,
}

impl Config {
    /// Reads `explicit`, or else the first config found from `root` upwards.
    pub fn load(host: &dyn Host, root: &SlashPath, explicit: Option<&str>) -> Result<(Self, Vec<Diagnostic>), Error> {
        let found = explicit.map_or_else(|| find(host, root), |path| vec![host.cwd().join(path)]);
        let Some((file, shadowed)) = found.split_first() else { return Ok(Default::default()) };
        let top = Document::read(host, root, file, "config")?;
        let path = top.path.clone();
        let mut loader = Loader {
            host,
            root,
            schema: schemars::schema_for!(Self),
            chain: vec![host.real_path(file).unwrap_or_else(|_| file.clone())],
            merged: Map::new().into(),
            sources: Vec::new(),
            unsupported: Vec::new(),
            remarks: Vec::new(),
        };
        loader.add(&top)?;
        let Loader { merged, sources, mut unsupported, mut remarks, .. } = loader;
        unsupported.sort_unstable();
        unsupported.dedup();
        remarks.extend(unsupported_remark(&path, &unsupported));
        remarks.extend(shadowed.iter().map(|other| {
            let message = format!("It is not read, because {path} comes first. Keep one of them.");
            Diagnostic::remark(other.relative_to(root), DiagnosticKind::IneffectiveConfig, message)
        }));
        let config = Self { path: Some(path), sources, written: merged.clone(), ..top.deserialize(merged)? };
        config.check_exceptions()?;
        Ok((config, remarks))
    }

    /// The file whose value at a JSON pointer such as `/boundaries/zones/0` is in force.
    pub fn source_of(&self, pointer: &str) -> Option<&Document> {
        self.sources.iter().rfind(|source| source.value.pointer(pointer).is_some())
    }

    /// An error that names the file and line of the value at a JSON pointer, or of the nearest one around it.
    pub fn error_at(&self, pointer: &str, cause: &str, help: &str) -> Error {
        let mut outwards = std::iter::successors(Some(pointer), |inner| Some(inner.rsplit_once('/')?.0));
        match outwards.find_map(|pointer| self.source_of(pointer)) {
            Some(source) => source.error_at(pointer, cause, help),
            None => Error::new(ErrorCode::InvalidConfig, cause).with_help(help),
        }
    }

    /// Every key that has an effect, with its value from the files or else its default.
    pub fn to_json(&self) -> Value {
        let mut json = serde_json::to_value(Self::default()).unwrap_or_default();
        if self.path.is_some() {
            merge(&mut json, self.written.clone());
        }
        json
    }

    fn check_exceptions(&self) -> Result<(), Error> {
        let is_impossible = |pattern: &String| {
            (pattern.strip_prefix('!'))
                .is_some_and(|path| path.split('/').any(|folder| matches!(folder, "node_modules" | ".git")))
        };
        self.ignore_patterns.iter().position(is_impossible).map_or(Ok(()), |at| {
            let cause = "`ignorePatterns` cannot bring back what is in node_modules or .git";
            Err(self.error_at(&format!("/ignorePatterns/{at}"), cause, "Remove this pattern."))
        })
    }
}

impl Loader<'_> {
    fn add(&mut self, document: &Document) -> Result<(), Error> {
        // A config for a later version may well have keys that we do not know, and should not be blamed for those.
        check_version(document)?;
        let mut passed = document.check(&self.schema)?;
        let written = &document.value["extends"];
        for (at, specifier) in texts(written).enumerate() {
            let base = self.read_base(document, specifier, &format!("/extends/{at}"))?;
            self.add(&base)?;
            self.chain.pop();
        }
        self.remarks.extend(document.unknown_keys(&passed));
        self.unsupported.append(&mut passed.unsupported);
        if let Some(keys) = passed.value.as_object_mut() {
            keys.retain(|key, _| !OWN_KEYS.contains(&key.as_str()));
        }
        merge(&mut self.merged, passed.value);
        self.sources.push(document.clone());
        Ok(())
    }

    /// Also puts the base on the chain.
    fn read_base(&mut self, heir: &Document, specifier: &str, pointer: &str) -> Result<Document, Error> {
        let refuse =
            |cause: &str, help: &str| heir.error_at(pointer, &format!("cannot extend `{specifier}`: {cause}"), help);
        let dir = self.root.join(&heir.path).dir();
        let file = extends::resolve(self.host, &dir, specifier, heir.value["sealed"] == true)
            .map_err(|refusal| refuse(&refusal.cause, refusal.help))?;
        if let Some(start) = self.chain.iter().position(|open| *open == file) {
            let names = self.chain[start..].iter().chain([&file]).map(|file| file.relative_to(self.root).to_string());
            let cause = format!("that makes a cycle, {}", names.collect::<Vec<_>>().join(" → "));
            return Err(refuse(&cause, "Remove one of these from `extends`."));
        }
        if self.chain.len() >= MAX_DEPTH || self.sources.len() >= MAX_FILES {
            let cause = format!("`extends` has a depth limit of {MAX_DEPTH} files, and a limit of {MAX_FILES} in all");
            return Err(refuse(&cause, "Join some of the files."));
        }
        let base = Document::read(self.host, self.root, &file, "extended config");
        self.chain.push(file);
        base
    }
}

/// A schema transform that adds the keys which only loading reads.
pub(super) fn describe_header(schema: &mut Schema) {
    let mut properties = json!({
        "$schema": { "description": "Where an editor finds this schema.", "type": ["string", "null"] },
        "minimumVersion": {
            "description": "The oldest version of the published package that can read this file, as X.Y.Z.",
            "type": ["string", "null"],
        },
        "extends": {
            "description": "Configs to inherit from, weakest first: relative paths, or `npm:` and a package.",
            "type": ["string", "array"],
            "items": { "type": "string" },
        },
        "sealed": {
            "description": "This file may only extend files in its own folder.",
            "type": "boolean",
            "default": false,
        },
    });
    merge(&mut properties, schema.remove("properties").unwrap_or_default());
    schema.insert("properties".to_owned(), properties);
}

/// The config files of the nearest folder that has any.
fn find(host: &dyn Host, root: &SlashPath) -> Vec<SlashPath> {
    for dir in std::iter::once(root.as_str()).chain(root.ancestors()).map(SlashPath::new) {
        let files: Vec<_> =
            FILE_NAMES.iter().map(|name| dir.join(name)).filter(|file| host.kind(file).is_ok()).collect();
        // A config above the repository belongs to something else.
        if !files.is_empty() || host.kind(&dir.join(".git")).is_ok() {
            return files;
        }
    }
    Vec::new()
}

fn check_version(document: &Document) -> Result<(), Error> {
    let Some(written) = document.value["minimumVersion"].as_str() else { return Ok(()) };
    let numbers: Option<Vec<u64>> = written.split('.').map(|number| number.parse().ok()).collect();
    let compatible = COMPATIBLE_VERSION.map(|number| number.to_string()).join(".");
    let (cause, help) = match numbers.and_then(|numbers| <[u64; 3]>::try_from(numbers).ok()) {
        Some(wanted) if wanted <= COMPATIBLE_VERSION => return Ok(()),
        Some(_) => (
            format!("`minimumVersion` asks for fallow {written}, and this one reads configs up to {compatible}"),
            "Upgrade fallow, or lower `minimumVersion` and remove the keys that need it.".to_owned(),
        ),
        None => (
            format!("`minimumVersion` must be three numbers, not \"{written}\""),
            format!("Write it as MAJOR.MINOR.PATCH, such as \"{compatible}\"."),
        ),
    };
    Err(document.error_at("/minimumVersion", &cause, &help))
}

/// Objects merge key by key, and anything else is replaced. A key that is set again moves to the end.
fn merge(base: &mut Value, layer: Value) {
    match (base, layer) {
        (Value::Object(base), Value::Object(layer)) => {
            for (key, value) in layer {
                let mut slot = base.shift_remove(&key).unwrap_or_default();
                merge(&mut slot, value);
                base.insert(key, slot);
            }
        }
        (base, layer) => *base = layer,
    }
}
