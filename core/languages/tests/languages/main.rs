//! Small projects whose lines say what they call: after `=>` in a comment, `Owner.name` for a resolved call, `~` before
//! one that goes by name, `?` before an unresolved name, and `&` before something that is at least named.
#![cfg(not(target_family = "wasm"))]

mod examples;
mod go;
mod parts;
mod python;
mod rust;
mod sources;

use std::collections::BTreeSet;
use std::sync::Arc;

use fallow_graph::linked::{DefinitionRef, LinkedFile};
use fallow_host::MemoryHost;
use fallow_languages::Sources;
use fallow_project::{OpenOptions, Project};

fn load(files: &[(&str, &str)]) -> Sources {
    let options = OpenOptions { max_file_size_mb: Some(1), ..OpenOptions::default() };
    Sources::load(&Project::open(Arc::new(MemoryHost::new(files)), &options).unwrap(), None)
}

struct Linked(Vec<LinkedFile>);

impl Linked {
    /// Checks that each line calls what it says, and nothing else.
    fn checked(files: &[(&str, &str)]) -> Self {
        let sources = load(files);
        assert_eq!(sources.gaps, []);
        let (linked, mut wrong) = (Self(sources.link().next().unwrap()), Vec::new());
        for file in &linked.0 {
            let text = files.iter().find(|(path, _)| *path == file.path.as_str()).unwrap().1;
            for (code, line) in text.lines().zip(1..) {
                let said = code.split_once("# => ").or(code.split_once("// => ")).map_or("", |it| it.1);
                let said: BTreeSet<String> = said.split_whitespace().map(str::to_owned).collect();
                let mut found = linked.uses_on(file, line);
                found.retain(|it| !it.starts_with('&') || said.contains(it));
                wrong.extend((found != said).then(|| format!("{}:{line}: {} has {found:?}", file.path, code.trim())));
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
        linked
    }

    fn uses_on(&self, file: &LinkedFile, line: u32) -> BTreeSet<String> {
        let is_here = |offset| file.lines.position(offset).line == line;
        let uses = file.uses.iter().filter(|it| is_here(it.offset)).map(|it| {
            let sign = if it.by_name { "~" } else { ["&", ""][usize::from(it.is_call)] };
            format!("{sign}{}", self.name(it.target))
        });
        uses.chain(file.unresolved.iter().filter(|it| is_here(it.0)).map(|it| format!("?{}", it.1))).collect()
    }

    fn name(&self, of: DefinitionRef) -> String {
        let (file, definition) = (&self.0[of.file], &self.0[of.file].definitions[of.definition]);
        let owner = file.owners.iter().find(|it| it.0 == of.definition).map(|it| it.1);
        match owner.or(definition.parent.map(|definition| DefinitionRef { definition, ..of })) {
            Some(parent) => format!("{}.{}", self.name(parent), definition.name),
            None => definition.name.to_string(),
        }
    }

    fn file(&self, path: &str) -> &LinkedFile {
        self.0.iter().find(|file| file.path.as_str() == path).unwrap()
    }

    fn imports(&self, path: &str) -> Vec<&str> {
        self.file(path).imports.iter().map(|&it| self.0[it].path.as_str()).filter(|it| *it != path).collect()
    }

    fn entries(&self) -> Vec<&str> {
        self.0.iter().filter(|file| file.entry.is_some()).map(|file| file.path.as_str()).collect()
    }

    fn outline(&self, path: &str) -> String {
        let file = self.0.iter().position(|file| file.path.as_str() == path).unwrap();
        let definitions = self.0[file].definitions.iter_enumerated();
        let item = |(definition, it): (_, &fallow_syntax::Definition)| {
            format!("{:?} {}", it.kind, self.name(DefinitionRef { file, definition }))
        };
        Vec::from_iter(definitions.map(item)).join(", ")
    }

    fn supertypes(&self) -> String {
        let pairs = self.0.iter().enumerate().flat_map(|(file, it)| it.supertypes.iter().map(move |pair| (file, pair)));
        let pairs = pairs.map(|(file, &(definition, base))| {
            format!("{} < {}", self.name(DefinitionRef { file, definition }), self.name(base))
        });
        Vec::from_iter(BTreeSet::from_iter(pairs)).join(", ")
    }
}
