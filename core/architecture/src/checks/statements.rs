//! What one import takes, in the same terms for every syntax that can load a module.

use fallow_findings::{Location, Place};
use fallow_graph::{Link, Module};
use fallow_syntax::{ExportSource, Import, ImportId, ImportKind, ImportedName, Timing};

use super::locate;

/// Stands for all that a module exports.
pub(super) const EVERYTHING: &str = "*";

pub(super) struct Statement<'m> {
    pub module: &'m Module,
    pub import: &'m Import,
    pub link: &'m Link,
    id: ImportId,
    /// Empty unless it is an `import` or `export` statement that lists names.
    names: &'m [ImportedName],
}

/// A name that is taken from the other module.
#[derive(Clone, Copy)]
pub(super) struct Taken<'m> {
    pub name: &'m str,
    pub offset: u32,
    pub is_type: bool,
}

/// The imports of a file that load their target, or its types.
pub(super) fn statements(module: &Module) -> impl Iterator<Item = Statement<'_>> {
    let all = &module.facts.imported_names;
    module.facts.module.imports.iter_enumerated().zip(&module.links).filter_map(move |((id, import), link)| {
        let from = &all[all.partition_point(|name| name.specifier_offset < import.specifier_offset)..];
        let names = &from[..from.partition_point(|name| name.specifier_offset == import.specifier_offset)];
        loads(import, link).then_some(Statement { module, import, link, id, names })
    })
}

fn loads(import: &Import, link: &Link) -> bool {
    use ImportKind::{Context, Dynamic, Glob, Mock, PathString, Require, Star, Static, Style, TypesReference, Url};
    match import.kind {
        Static | Star | Dynamic | Require | Mock | Glob { .. } | Context { .. } | Url | Style | TypesReference => true,
        // `new URL("./worker.ts", import.meta.url)` loads a file; the path of a folder loads nothing.
        PathString { anchored } => {
            anchored
                && link.targets.len() == 1
                && import.specifier.rsplit('/').next().is_some_and(|name| name.contains('.'))
        }
        _ => false,
    }
}

impl<'m> Statement<'m> {
    /// Whether it is written so that only types can come through it.
    pub fn is_type_only(&self) -> bool {
        self.import.timing == Timing::Never
            || self.import.kind == ImportKind::TypesReference
            || (!self.names.is_empty() && self.names.iter().all(|name| name.is_type))
    }

    /// The names that it lists or, for `require` and its kin, that are read from its result.
    pub fn taken(&self) -> Vec<Taken<'m>> {
        let is_type = self.is_type_only();
        if !self.names.is_empty() {
            let listed = |name: &'m ImportedName| Taken {
                name: &name.name,
                offset: name.offset,
                is_type: is_type || name.is_type,
            };
            return self.names.iter().map(listed).collect();
        }
        let mut exports = self.module.facts.module.exports.iter();
        let forwards_all = self.import.kind == ImportKind::Star
            || exports.any(|export| export.source == ExportSource::Namespace(self.id));
        let mut names: Vec<&str> = if forwards_all { vec![EVERYTHING] } else { self.read_names().collect() };
        names.dedup();
        names.into_iter().map(|name| Taken { name, offset: self.import.offset, is_type }).collect()
    }

    /// The exports that the file's code reads through it.
    pub fn read_names(&self) -> impl Iterator<Item = &'m str> + use<'m> {
        self.import.uses.iter().filter_map(|used| match used.path.first() {
            Some(name) => Some(name.as_str()),
            None => (used.reach == fallow_syntax::Reach::Whole).then_some(EVERYTHING),
        })
    }

    pub fn start(&self) -> Location {
        locate(self.module, self.names.first().map_or(self.import.offset, |name| name.statement_offset))
    }
}

/// `main`, then each other line on which a suppression comment or a diff may meet the finding.
pub(super) fn places(main: &Location, other_lines: &[u32]) -> Vec<Place> {
    let mut lines: Vec<u32> = other_lines.iter().copied().filter(|line| *line != main.line).collect();
    lines.sort_unstable();
    lines.dedup();
    [main.place()].into_iter().chain(lines.into_iter().map(|line| Place::line(&main.path, line))).collect()
}
