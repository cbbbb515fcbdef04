//! The names that a file imports and passes on, read from its lines so that the two sides of a diff compare.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::code::{Code, Line};

/// The `original` of a whole module, and the `name` of a star.
pub(super) const ALL: &str = "*";

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Binding {
    pub name: String,
    /// The module, as it is written.
    pub origin: String,
    /// Its name there.
    pub original: String,
    /// The file's own code can use it.
    pub is_local: bool,
    /// Other files can import it.
    pub is_passed_on: bool,
}

#[derive(Default)]
pub(super) struct Imports {
    pub bindings: Vec<Binding>,
    /// What is imported only for its effect.
    pub bare: Vec<String>,
    /// Places in the lines of the code, in order.
    statements: Vec<Range<usize>>,
}

impl Imports {
    pub fn of(code: &Code) -> Self {
        let (mut imports, mut at, extension) = (Self::default(), 0, code.path.extension());
        while let Some(first) = code.lines.get(at) {
            if !opens_import(first, extension) {
                at += 1;
                continue;
            }
            let (start, mut all, mut depth) = (at, Vec::new(), 0);
            while let Some(line) = code.lines.get(at).filter(|_| at == start || depth > 0) {
                let more = tokens(&line.text);
                depth +=
                    more.iter().map(|&it| i32::from("{(".contains(it)) - i32::from("})".contains(it))).sum::<i32>();
                all.extend(more);
                at += 1;
            }
            let statements = all.split(|it| *it == ";").filter(|it| !it.is_empty());
            let read = statements.map(|statement| match extension {
                "py" => imports.add_python(statement),
                "rs" => imports.add_rust(statement),
                "go" => imports.add_go(statement),
                _ => imports.add_script(statement),
            });
            if read.filter(Option::is_none).count() == 0 {
                imports.statements.push(start..at);
            }
        }
        imports.join_exports();
        imports
    }

    /// Whether the line at this place in the code is part of an import or a list of exports.
    pub fn holds(&self, at: usize) -> bool {
        self.statements.get(self.statements.partition_point(|it| it.end <= at)).is_some_and(|it| it.contains(&at))
    }

    fn add(&mut self, [name, origin, original]: [&str; 3], (is_local, is_passed_on): (bool, bool)) {
        let [name, origin, original] = [name, origin, original].map(str::to_owned);
        self.bindings.push(Binding { name, origin, original, is_local, is_passed_on });
    }

    fn add_script(&mut self, statement: &[&str]) -> Option<()> {
        let origin = statement.iter().find_map(|it| unquoted(it)).unwrap_or_default();
        let end = statement.iter().position(|it| unquoted(it).is_some() || *it == "=").unwrap_or(statement.len());
        let is_required = statement[end..].starts_with(&["=", "require", "("]);
        let (keyword, clause) = statement[..end].split_first()?;
        let is_export = *keyword == "export";
        if !is_required && (statement.get(end) == Some(&"=") || !matches!(*keyword, "import" | "export")) {
            return None;
        }
        self.bare.extend(clause.is_empty().then(|| origin.to_owned()));
        let mut is_listed = false;
        for piece in clause.strip_suffix(&["from"]).unwrap_or(clause).split_inclusive(|it| "{},".contains(it)) {
            let item = Vec::from_iter(piece.iter().copied().filter(|it| !"{},".contains(it) && *it != "type"));
            let names = match item[..] {
                [original, "as" | ":", name] => Some((name, original)),
                [name] if is_listed || name == ALL => Some((name, name)),
                [name] => Some((name, if is_required { ALL } else { "default" })),
                _ => None,
            };
            names.inspect(|(name, original)| self.add([name, origin, original], (!is_export, is_export)));
            is_listed |= piece.last() == Some(&"{");
        }
        Some(())
    }

    fn add_python(&mut self, statement: &[&str]) -> Option<()> {
        let (head, list) = statement.split_at(statement.iter().position(|it| *it == "import")?);
        for item in list[1..].split(|it| "(),".contains(it)).filter(|it| !it.is_empty()) {
            let (path, name) =
                if let [path @ .., "as", name] = item { (path.concat(), *name) } else { (item.concat(), item[0]) };
            match head {
                [] => self.add([name, &path, ALL], (true, true)),
                [_, origin @ ..] => self.add([name, &origin.concat(), &path], (true, true)),
            }
        }
        Some(())
    }

    fn add_rust(&mut self, statement: &[&str]) -> Option<()> {
        let tree = &statement[statement.iter().position(|it| *it == "use")? + 1..];
        let mut groups: Vec<Vec<&str>> = Vec::new();
        for piece in tree.split_inclusive(|it| "{},".contains(it)) {
            let item = Vec::from_iter(piece.iter().copied().filter(|it| !"{},:".contains(it)));
            if piece.last() == Some(&"{") {
                groups.push(item);
                continue;
            }
            let (own, alias) =
                if let [own @ .., "as", name] = &item[..] { (own, Some(*name)) } else { (&item[..], None) };
            let path = Vec::from_iter(groups.iter().flatten().chain(own).copied().filter(|it| *it != "self"));
            if let Some((original, origin)) = path.split_last().filter(|_| !own.is_empty()) {
                self.add([alias.unwrap_or(original), &origin.join("."), original], (true, statement[0] == "pub"));
            }
            groups.truncate(groups.len().saturating_sub(usize::from(piece.last() == Some(&"}"))));
        }
        Some(())
    }

    fn add_go(&mut self, statement: &[&str]) -> Option<()> {
        for pair in statement.windows(2) {
            let Some(origin) = unquoted(pair[1]) else { continue };
            let is_alias = pair[0] != "import" && pair[0].starts_with(is_in_word);
            self.add([if is_alias { pair[0] } else { origin.rsplit('/').next()? }, origin, ALL], (true, false));
        }
        Some(())
    }

    /// `import { a } from 'b'; export { a }` passes on what it imports.
    fn join_exports(&mut self) {
        let local = self.bindings.iter().filter(|it| it.is_local).map(|it| (it.name.clone(), it.clone()));
        let local: FxHashMap<String, Binding> = local.collect();
        for export in self.bindings.iter_mut().filter(|it| !it.is_local && it.origin.is_empty()) {
            if let Some(import) = local.get(&export.original) {
                (export.origin, export.original) = (import.origin.clone(), import.original.clone());
            }
        }
    }
}

fn opens_import(line: &Line, extension: &str) -> bool {
    if !matches!(line.words().next(), Some("import" | "export" | "from" | "use" | "pub" | "const" | "let" | "var")) {
        return false;
    }
    match (extension, &tokens(&line.text)[..]) {
        ("py", ["from" | "import", ..]) | ("go", ["import", ..]) => true,
        ("rs", ["use", ..] | ["pub", "use", ..] | ["pub", "(", _, ")", "use", ..]) => true,
        ("py" | "go" | "rs", _) | (_, ["import", "(" | ".", ..]) => false,
        (_, ["import", ..] | ["export", "{" | "*", ..] | ["export", "type", "{" | "*", ..]) => true,
        (_, ["const" | "let" | "var", rest @ ..]) => rest == ["{"] || rest.contains(&"require"),
        _ => false,
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}

fn unquoted(token: &str) -> Option<&str> {
    token.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])
}

/// Words, strings with their quotes, and single marks.
pub(super) fn tokens(text: &str) -> Vec<&str> {
    let (mut all, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' | '\'' => rest[1..].find(first).map_or(1, |at| at + 2),
            _ if is_in_word(first) => rest.find(|it| !is_in_word(it)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        all.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    all
}

/// The names that a line looks up in its scope, each with the member that it reads.
pub(super) fn free_names(line: &Line) -> Vec<(&str, Option<&str>)> {
    let all = tokens(&line.text);
    let free = |at: usize| {
        let (before, after) = (&all[..at], &all[at + 1..]);
        let is_member = matches!(before, [.., "."] | [.., ":", ":"]) && !before.ends_with(&[".", "."]);
        let is_key = matches!(before, [] | [.., "{" | ","]) && matches!(after, [":", next, ..] if *next != ":");
        let member = if let [".", name, ..] | [":", ":", name, ..] = after { Some(*name) } else { None };
        (all[at].starts_with(is_in_word) && !is_member && !is_key).then_some((all[at], member))
    };
    (0..all.len()).filter_map(free).collect()
}
