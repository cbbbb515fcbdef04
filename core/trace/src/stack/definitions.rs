//! The functions, classes and exports of one file, under the names that a runtime gives them.

use std::ops::Range;

use fallow_graph::{ModuleId, Session};
use fallow_syntax::{DeclId, DeclKind, Export, ExportSource, FileFacts, NameId, Position, Term, Wanted};
use rustc_hash::FxHashMap;

use super::FrameDefinition;
use crate::reread;

#[derive(Clone)]
pub(super) struct Definition {
    /// Its name in the code, and that of its class or object.
    pub name: String,
    pub owner: Option<String>,
    pub is_exported: bool,
    /// Absent for what is no function.
    pub body: Option<Range<Position>>,
    pub shown: FrameDefinition,
}

impl Definition {
    pub fn holds_line(&self, line: Option<u32>) -> bool {
        self.body.as_ref().zip(line).is_some_and(|(body, line)| (body.start.line..=body.end.line).contains(&line))
    }
}

struct File<'f> {
    path: &'f str,
    facts: FileFacts,
}

/// Functions come first, in source order.
pub(super) fn definitions(session: &Session, module: ModuleId) -> Vec<Definition> {
    let facts = reread(session, module, Wanted { modules: true, complexity: true, ..Wanted::default() });
    let file = File { path: &session.modules[module].path, facts };
    let mut found = file.functions();
    let symbols = &file.facts.symbols;
    let classes = symbols.decls.iter().filter(|decl| decl.kind == DeclKind::Class);
    found.extend(classes.map(|class| file.named(&symbols.names[class.name], class.offset, true, "class")));
    for export in file.facts.module.exports.iter().filter(|export| matches!(export.source, ExportSource::Local(_))) {
        let is_listed =
            |known: &Definition| known.is_exported && known.owner.is_none() && known.shown.symbol == export.name;
        if !export.is_type && !found.iter().any(is_listed) {
            found.push(file.named(export.local_name().unwrap_or(&export.name), export.offset, true, "export"));
        }
    }
    found
}

impl File<'_> {
    fn export_of(&self, local: &str) -> Option<&Export> {
        let mut own = self.facts.module.exports.iter().filter(|export| matches!(export.source, ExportSource::Local(_)));
        own.find(|export| export.local_name().unwrap_or(&export.name) == local)
    }

    fn named(&self, name: &str, offset: u32, is_top_level: bool, kind: &'static str) -> Definition {
        let export = self.export_of(name).filter(|_| is_top_level);
        let shown = FrameDefinition {
            file: self.path.to_owned(),
            symbol: export.map_or(name, |export| &export.name).to_owned(),
            member: None,
            kind: if export.is_some() { "export" } else { kind },
            line: self.facts.lines.position(offset).line,
            contains_line: false,
        };
        Definition { name: name.to_owned(), owner: None, is_exported: export.is_some(), body: None, shown }
    }

    fn functions(&self) -> Vec<Definition> {
        let (functions, lines) = (&self.facts.functions, &self.facts.lines);
        let owners = self.owners();
        let (mut found, mut top_level_end) = (Vec::new(), 0);
        for (function, owner) in functions.iter().zip(owners) {
            let is_top_level = function.offset >= top_level_end;
            top_level_end = top_level_end.max(function.end);
            let mut definition = match owner {
                _ if function.name.starts_with('<') => continue,
                Some((owner, kind)) if !owner.is_empty() => {
                    let mut method = self.named(owner, function.offset, is_top_level, kind);
                    method.owner = Some(std::mem::replace(&mut method.name, function.name.to_string()));
                    method.shown = FrameDefinition { member: Some(method.name.clone()), kind, ..method.shown };
                    method
                }
                _ => self.named(&function.name, function.offset, is_top_level && owner.is_none(), "function"),
            };
            definition.body = Some(lines.position(function.offset)..lines.position(function.end));
            found.push(definition);
        }
        found
    }

    /// For each function, the class or object that it is a method of, and the kind of method.
    fn owners(&self) -> Vec<Option<(&str, &'static str)>> {
        let (functions, symbols) = (&self.facts.functions, &self.facts.symbols);
        let mut owners = vec![None; functions.len()];
        let mut holders: Vec<_> = symbols
            .decls
            .iter_enumerated()
            .filter(|(_, decl)| matches!(decl.kind, DeclKind::Class | DeclKind::Object))
            .collect();
        // A class without a constructor claims that of the next class, until that one is looked at.
        holders.sort_by_key(|(_, holder)| holder.offset);
        let variables: FxHashMap<DeclId, NameId> = symbols
            .decls
            .iter()
            .filter(|decl| decl.kind == DeclKind::Variable)
            .filter_map(|variable| match symbols.terms[variable.ty] {
                Term::Decl(value) => Some((value, variable.name)),
                _ => None,
            })
            .rev()
            .collect();
        for (id, holder) in holders {
            let is_class = holder.kind == DeclKind::Class;
            let name =
                Some(holder.name).filter(|name| !symbols.names[*name].is_empty()).or(variables.get(&id).copied());
            let owner =
                (name.map_or("", |name| &symbols.names[name]), if is_class { "class-method" } else { "object-method" });
            let first_from = |offset| functions.partition_point(|function| function.offset < offset);
            let methods = holder.members().map(|member| &symbols.decls[member]).filter_map(|member| {
                let index = first_from(member.offset);
                (functions.get(index)?.name.trim_start_matches('#')
                    == symbols.names[member.name].trim_start_matches('#'))
                .then_some(index)
            });
            let is_constructor = |index: &usize| functions[*index].name == "constructor";
            let constructor =
                (first_from(holder.offset)..functions.len()).take_while(|_| is_class).find(is_constructor);
            methods.chain(constructor).for_each(|index| owners[index] = Some(owner));
        }
        owners
    }
}
