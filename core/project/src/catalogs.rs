//! Catalogs: version ranges that manifests refer to as `catalog:name`. pnpm keeps them in pnpm-workspace.yaml, and
//! Bun in the top package.json.

use fallow_host::SlashPath;
use fallow_syntax::LineIndex;
use jsonc_parser::ast::ObjectProp;
use yaml_rust2::parser::{Event, Parser};

use crate::{Package, Project};

pub const DEFAULT_CATALOG: &str = "default";

#[derive(Debug, Default)]
pub struct Catalogs {
    pub path: SlashPath,
    pub groups: Vec<Catalog>,
    /// References in the file's own `overrides`, as catalog and package.
    pub overrides: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Catalog {
    pub name: String,
    pub line: u32,
    /// Each package with its line.
    pub entries: Vec<(String, u32)>,
}

impl Catalogs {
    /// The file in which `package` would define catalogs, if it is the top of a workspace.
    pub fn file(project: &Project, package: &Package) -> Option<SlashPath> {
        let pnpm = package.dir.join("pnpm-workspace.yaml");
        if project.listing.has_file(&pnpm) {
            return Some(pnpm);
        }
        let keys = ["catalog", "catalogs", "workspaces.catalog", "workspaces.catalogs"];
        keys.iter().any(|key| !package.manifest.value.select(key).is_empty()).then(|| package.manifest_path())
    }

    /// `None` when the package has no such file, or a broken one, which loading packages reports.
    pub fn of(project: &Project, package: &Package) -> Option<Self> {
        let path = Self::file(project, package)?;
        let text = project.read_text(&path).ok()?;
        let keys = if path.extension() == "json" { manifest_keys(&text)? } else { keys(&text)? };
        let mut catalogs = Self { path, ..Self::default() };
        for Key { path, line, value } in keys {
            match path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                ["catalog"] => {
                    catalogs.groups.push(Catalog { name: DEFAULT_CATALOG.to_owned(), line, entries: Vec::new() })
                }
                ["catalogs", name] => {
                    catalogs.groups.push(Catalog { name: name.to_owned(), line, entries: Vec::new() })
                }
                ["catalog", entry] | ["catalogs", _, entry] => {
                    catalogs.groups.last_mut()?.entries.push((entry.to_owned(), line))
                }
                ["overrides" | "resolutions", selector] => {
                    catalogs.overrides.extend(override_reference(selector, &value))
                }
                _ => {}
            }
        }
        let in_manifest =
            package.manifest.value.select("pnpm.overrides").into_iter().flat_map(|overrides| overrides.entries());
        catalogs
            .overrides
            .extend(in_manifest.filter_map(|(selector, range)| override_reference(selector, range.as_text()?)));
        Some(catalogs)
    }
}

/// The catalog that a version range refers to.
pub fn catalog_name(range: &str) -> Option<&str> {
    range.strip_prefix("catalog:").map(str::trim).map(|name| if name.is_empty() { DEFAULT_CATALOG } else { name })
}

/// A selector such as `parent@1>child@2` overrides `child`.
fn override_reference(selector: &str, range: &str) -> Option<(String, String)> {
    let is_name = |part: &&str| part.starts_with(|c: char| c == '@' || c.is_ascii_alphabetic());
    let target = selector.split('>').rfind(is_name)?;
    let name = target.match_indices('@').find(|(at, _)| *at > 0).map_or(target, |(at, _)| &target[..at]);
    Some((catalog_name(range)?.to_owned(), name.to_owned()))
}

struct Key {
    path: Vec<String>,
    line: u32,
    /// Empty unless it is a scalar.
    value: String,
}

/// As [`keys`], for a package.json. What stands below `workspaces` counts as standing at the top.
fn manifest_keys(text: &str) -> Option<Vec<Key>> {
    fn visit(properties: &[ObjectProp], above: &[String], lines: &LineIndex, keys: &mut Vec<Key>) {
        for property in properties {
            let mut path = above.to_vec();
            path.extend(
                Some(property.name.as_str().to_owned()).filter(|name| name != "workspaces" || !above.is_empty()),
            );
            let value = property.value.as_string_lit().map(|text| text.value.to_string()).unwrap_or_default();
            keys.push(Key { path: path.clone(), line: lines.position(property.range.start as u32).line, value });
            if let Some(object) = property.value.as_object().filter(|_| path.len() < 3) {
                visit(&object.properties, &path, lines, keys);
            }
        }
    }
    let manifest = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()).ok()?.value?;
    let mut keys = Vec::new();
    visit(&manifest.as_object()?.properties, &[], &LineIndex::new(text), &mut keys);
    Some(keys)
}

/// The keys of the top three levels of mappings, in order.
fn keys(text: &str) -> Option<Vec<Key>> {
    let mut parser = Parser::new_from_str(text);
    let mut keys: Vec<Key> = Vec::new();
    // For each open collection: `None` in a list, and in a mapping the key whose value comes next.
    let mut open: Vec<Option<Option<String>>> = Vec::new();
    loop {
        let (event, marker) = parser.next_token().ok()?;
        let is_listed = open.len() <= 3 && open.iter().all(Option::is_some);
        match (event, open.last_mut()) {
            (Event::StreamEnd, _) => return Some(keys),
            (Event::MappingStart(..), _) => open.push(Some(None)),
            (Event::SequenceStart(..), _) => open.push(None),
            (Event::Scalar(name, ..), Some(Some(key @ None))) => {
                *key = Some(name);
                if is_listed {
                    let path = open.iter().flatten().flatten().cloned().collect();
                    keys.push(Key { path, line: marker.line() as u32, value: String::new() });
                }
            }
            (Event::Scalar(value, ..), Some(Some(key))) => {
                *key = None;
                if is_listed {
                    keys.last_mut()?.value = value;
                }
            }
            (Event::Alias(_), Some(Some(key))) => *key = None,
            (Event::MappingEnd | Event::SequenceEnd, _) => {
                open.pop();
                if let Some(Some(key)) = open.last_mut() {
                    *key = None;
                }
            }
            _ => {}
        }
    }
}
