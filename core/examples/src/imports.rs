//! The one source file that each import means to Node. The resolver keeps every file that some runtime could pick.

use std::collections::BTreeMap;

use fallow_graph::Session;
use fallow_host::SlashPath;
use fallow_project::{Importer, Outcome, Package, Packages, Resolver, match_star};
use fallow_syntax::{Import, ImportKind, Name, Value, is_declaration_file, package_name};
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Entry {
    import: SlashPath,
    require: SlashPath,
}

pub(crate) struct Imports<'s> {
    packages: &'s Packages,
    resolver: Resolver<'s>,
}

impl<'s> Imports<'s> {
    pub fn new(session: &'s Session) -> Self {
        Self { packages: &session.project.packages, resolver: session.setup.resolver(&session.project) }
    }

    /// `None` for what this state lacks. Specifiers that lead out of the project are left to Node.
    pub fn of(&self, path: &SlashPath, imports: &[Import]) -> BTreeMap<Name, Option<SlashPath>> {
        use ImportKind::{Dynamic, Require, Resolve, Star, Static};
        let importer = self.resolver.importer(path);
        let loaded = imports.iter().filter(|import| matches!(import.kind, Static | Star | Dynamic | Require | Resolve));
        loaded.filter_map(|import| Some((import.specifier.clone(), self.file(&importer, import)?))).collect()
    }

    /// For imports that no file of the project spells out: computed ones, those of JSX and those of dependencies.
    pub fn entries(&self) -> BTreeMap<String, Entry> {
        let mut entries = BTreeMap::new();
        for package in self.packages.iter() {
            let is_meant =
                |name: &&str| self.packages.local(Packages::ROOT, name).is_some_and(|it| it.id == package.id);
            let Some(name) = package.name.as_deref().filter(is_meant) else { continue };
            let importer = self.resolver.importer(&package.manifest_path());
            let exports = package.manifest.value.get("exports").map(Value::entries).unwrap_or_default();
            let subpaths = exports.iter().filter_map(|(key, _)| key.strip_prefix('.')).filter(|it| !it.contains('*'));
            for specifier in subpaths.chain([""]).map(|subpath| format!("{name}{subpath}")) {
                let file = |kind| self.file(&importer, &Import::new(&specifier, kind, 0)).flatten();
                if let Some((import, require)) = file(ImportKind::Static).zip(file(ImportKind::Require)) {
                    entries.insert(specifier, Entry { import, require });
                }
            }
        }
        entries
    }

    fn file(&self, importer: &Importer, import: &Import) -> Option<Option<SlashPath>> {
        let resolution = importer.resolve(import);
        if resolution.outcome == Outcome::Missing {
            return Some(None);
        }
        let mut files = Vec::from_iter(resolution.files.into_iter().filter(runs));
        if files.len() > 1 {
            let preferred = self.by_manifest(importer, import);
            // Of `a.ts` and `a.ios.ts`, the shorter is for everyone; `a.js` beside `a.ts` was built from it.
            files.sort_by_key(|file| {
                let rank = preferred.iter().position(|it| it == file).unwrap_or(usize::MAX);
                (rank, file.len() - file.extension().len(), !file.extension().contains("ts"))
            });
        }
        files.into_iter().next().map(Some)
    }

    /// The sources of what package.json offers to Node, best first.
    fn by_manifest(&self, importer: &Importer, import: &Import) -> Vec<SlashPath> {
        let specifier = import.specifier.as_str();
        let name = package_name(specifier);
        let manner = if import.kind == ImportKind::Require { "require" } else { "import" };
        let (package, field, key): (&Package, _, _) = match self.packages.local(importer.package_id(), name) {
            _ if specifier.starts_with('#') => (&self.packages[importer.package_id()], "imports", specifier.to_owned()),
            Some(package) => (package, "exports", format!(".{}", &specifier[name.len()..])),
            None => return Vec::new(),
        };
        let manifest = &package.manifest.value;
        let targets = match manifest.get(field) {
            Some(map) => mapped(map, &key, manner),
            None => ["source", "main", "module"].iter().filter_map(|it| manifest.text(it)).map(str::to_owned).collect(),
        };
        let inside = self.resolver.importer(&package.manifest_path());
        let sources =
            |target: &String| inside.resolve(&Import::new(&format!("./{target}"), ImportKind::Static, 0)).files;
        targets.iter().flat_map(sources).collect()
    }
}

fn runs(file: &SlashPath) -> bool {
    !file.escapes() && !is_declaration_file(file)
}

/// The targets of an `exports` or `imports` map for `key`, under Node's conditions and those that name the source.
fn mapped(map: &Value, key: &str, manner: &str) -> Vec<String> {
    let subpaths = Vec::from_iter(map.entries().into_iter().filter(|(pattern, _)| pattern.starts_with(['.', '#'])));
    let fitting = subpaths.iter().filter_map(|&(pattern, target)| Some((pattern, target, match_star(pattern, key)?)));
    let best = fitting.max_by_key(|(pattern, ..)| (pattern.find('*').unwrap_or(usize::MAX), pattern.len()));
    let (target, filling) = best.map_or((map, ""), |(_, target, filling)| (target, filling));
    let is_met = |name: &str| ["node", "default", manner].contains(&name) || name.ends_with("source");
    let (mut pending, mut targets) = (vec![target], Vec::new());
    while let Some(value) = pending.pop() {
        match value {
            Value::Text(path) => targets.push(path.replace('*', filling)),
            Value::List(choices) => pending.extend(choices.iter().rev()),
            Value::Object(offered) => pending.extend(offered.iter().rev().filter(|it| is_met(&it.0)).map(|it| &it.1)),
            _ => {}
        }
    }
    targets
}
