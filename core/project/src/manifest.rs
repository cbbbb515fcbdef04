//! One package.json.

use fallow_syntax::{LineIndex, Value};
use jsonc_parser::ast::{self, Object};
use jsonc_parser::{CollectOptions, ParseOptions};

use crate::data::from_json;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Dependencies,
    Dev,
    Optional,
    Peer,
}

impl Section {
    const ALL: [Self; 4] = [Self::Dependencies, Self::Dev, Self::Optional, Self::Peer];

    pub fn key(self) -> &'static str {
        match self {
            Self::Dependencies => "dependencies",
            Self::Dev => "devDependencies",
            Self::Optional => "optionalDependencies",
            Self::Peer => "peerDependencies",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Dependency {
    /// What code imports it as.
    pub name: String,
    pub range: String,
    pub section: Section,
    pub line: u32,
}

impl Dependency {
    /// The package behind an `npm:` or `workspace:` alias, or else the declared name.
    pub fn real_name(&self) -> &str {
        let aliased = self.range.strip_prefix("npm:").or_else(|| self.range.strip_prefix("workspace:"));
        let name = aliased.map(|rest| rest.rfind('@').filter(|&at| at > 0).map_or(rest, |at| &rest[..at]));
        name.filter(|name| name.starts_with(|c: char| c == '@' || c.is_ascii_alphabetic())).unwrap_or(&self.name)
    }

    /// The folder that a `file:`, `link:`, `portal:` or `workspace:` range points at.
    pub fn local_path(&self) -> Option<&str> {
        let (protocol, path) = self.range.split_once(':')?;
        (matches!(protocol, "file" | "link" | "portal") || (protocol == "workspace" && path.starts_with('.')))
            .then_some(path)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Manifest {
    pub value: Value,
    /// Sorted by name, then section.
    pub dependencies: Vec<Dependency>,
}

impl Manifest {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let options = ParseOptions {
            allow_missing_commas: false,
            allow_loose_object_property_names: false,
            ..ParseOptions::default()
        };
        let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options)
            .map_err(|error| error.to_string())?;
        let Some(ast::Value::Object(object)) = parsed.value else {
            return Err("it does not hold an object".to_owned());
        };
        let dependencies = read_dependencies(&object, &LineIndex::new(text));
        Ok(Self { value: from_json(ast::Value::Object(object).into()), dependencies })
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.value.get(key)?.as_text()
    }

    pub fn is_private(&self) -> bool {
        self.value.get("private").is_some_and(|flag| *flag == Value::Bool(true) || flag.as_text() == Some("true"))
    }

    /// Its declarations of one name; a package may be both a peer and a dev dependency.
    pub fn declarations(&self, name: &str) -> &[Dependency] {
        let from =
            &self.dependencies[self.dependencies.partition_point(|dependency| dependency.name.as_str() < name)..];
        &from[..from.partition_point(|dependency| dependency.name == name)]
    }

    /// The dependencies that `pattern` names: exactly, or as a prefix when it ends in `/` or `*`.
    pub fn matching<'s>(&'s self, pattern: &str) -> impl Iterator<Item = &'s Dependency> {
        let start = pattern.trim_end_matches('*');
        let from =
            &self.dependencies[self.dependencies.partition_point(|dependency| dependency.name.as_str() < start)..];
        let is_prefix = pattern.ends_with(['/', '*']);
        from.iter().take_while(
            move |dependency| if is_prefix { dependency.name.starts_with(start) } else { dependency.name == start },
        )
    }

    pub fn scripts(&self) -> impl Iterator<Item = (&str, &str)> {
        let scripts = self.value.get("scripts").map(Value::entries).unwrap_or_default();
        scripts.into_iter().filter_map(|(name, command)| Some((name, command.as_text()?)))
    }

    /// The commands that installing the package provides.
    pub fn binaries(&self) -> Vec<&str> {
        match self.value.get("bin") {
            Some(Value::Text(_)) => self.text("name").and_then(|name| name.rsplit('/').next()).into_iter().collect(),
            Some(commands) => commands.entries().into_iter().map(|(name, _)| name).collect(),
            None => Vec::new(),
        }
    }
}

fn read_dependencies(manifest: &Object, lines: &LineIndex) -> Vec<Dependency> {
    let mut dependencies = Vec::new();
    for section in Section::ALL {
        for property in manifest.get_object(section.key()).into_iter().flat_map(|object| &object.properties) {
            dependencies.push(Dependency {
                name: property.name.as_str().to_owned(),
                range: property.value.as_string_lit().map(|range| range.value.to_string()).unwrap_or_default(),
                section,
                line: lines.position(property.range.start as u32).line,
            });
        }
    }
    dependencies.sort_by(|a, b| (&a.name, a.section).cmp(&(&b.name, b.section)));
    dependencies.dedup_by(|a, b| a.name == b.name && a.section == b.section);
    dependencies
}
