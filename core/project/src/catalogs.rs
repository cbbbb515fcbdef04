//! pnpm catalogs: version ranges kept in pnpm-workspace.yaml, which manifests refer to as `catalog:name`.

use fallow_host::SlashPath;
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
    /// `None` when the package has no pnpm-workspace.yaml, or a broken one, which loading packages reports.
    pub fn of(project: &Project, package: &Package) -> Option<Self> {
        let path = project.listing.get(&package.dir.join("pnpm-workspace.yaml"))?.path.clone();
        let text = project.read_text(&path).ok()?;
        let mut catalogs = Self { path, ..Self::default() };
        for Key { path, line, value } in keys(&text)? {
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
                ["overrides", selector] => catalogs.overrides.extend(override_reference(selector, &value)),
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
