//! One block of example code: its facts, and the imports, arguments and definitions that are checked.

use fallow_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::{Node, Tree};

use super::declarations::{Declaration, declarations};
use super::{children, descendants, docstring, field, last_name, start, text_of};
use crate::captures::Span;
use crate::facts::{Facts, Nest, Term, TermId};
use crate::language::is_among;
use crate::languages::python::PYTHON;

/// Code that catches one of these expects what it tries not to fit.
const EXPECTED_ERRORS: &[&str] = &["ImportError", "ModuleNotFoundError", "AttributeError", "TypeError"];

/// A name and its offset.
pub type Word = (Name, u32);

#[derive(Default)]
pub struct Example {
    pub imports: Vec<Import>,
    /// By the offset of the callee's last name.
    pub calls: FxHashMap<u32, Call>,
    pub definitions: Vec<Written>,
    pub implied: Vec<Implied>,
    /// Code that does not parse, or that is meant to fail.
    doubtful: Nest,
}

/// The special methods that a `with` or a `for` calls.
pub struct Implied {
    /// Of its keyword.
    pub offset: u32,
    pub object: TermId,
    pub methods: &'static [&'static str],
}

pub struct Import {
    pub module: Word,
    pub names: Vec<Word>,
}

#[derive(Default)]
pub struct Call {
    pub places: usize,
    pub keywords: Vec<Word>,
    /// It unpacks a `*` or a `**`.
    pub unpacks: bool,
    /// A `...` stands for some arguments.
    pub is_elided: bool,
}

/// A function, a class or a field that the example declares.
pub struct Written {
    pub name: Word,
    pub has_body: bool,
    pub parameters: Vec<Word>,
    pub members: Vec<Written>,
}

impl Example {
    /// Also gives the code that was read, in which all offsets are those of `code`.
    pub fn read(code: &str) -> (Self, Facts, String) {
        let (tree, code) = repaired(code.to_owned());
        let (mut example, mut facts) = (Self::default(), crate::parse::facts_of(&PYTHON, &code));
        if let Some(tree) = tree {
            let entered = example.scan(tree.root_node(), &code);
            // Navigation takes what a `with` binds for the manager itself. Telling users that a line is wrong takes more.
            let bindings = facts.scopes.iter_mut().flat_map(|it| it.names.values_mut()).flatten();
            for binding in bindings.filter(|it| entered.contains(&it.from)) {
                binding.value = facts.terms.push(Term::Entered(binding.value));
            }
            example.implied = implied(tree.root_node(), &facts);
            let top = declarations(tree.root_node());
            let definitions = top.iter().filter(|it| it.is_function() || it.is_class());
            example.definitions = definitions.map(|it| written(it, false, &code)).collect();
        }
        (example, facts, code)
    }

    pub fn is_doubtful(&self, offset: u32) -> bool {
        self.doubtful.around(offset).next().is_some()
    }

    /// Gives the end of each name that a `with` binds.
    fn scan(&mut self, root: Node, text: &str) -> FxHashSet<u32> {
        let (mut doubtful, mut entered, mut pending) = (Vec::new(), FxHashSet::default(), vec![root]);
        while let Some(node) = pending.pop() {
            match node.kind() {
                "import_statement" => {
                    self.imports
                        .extend(imported(node, text).into_iter().map(|module| Import { module, names: Vec::new() }));
                }
                "import_from_statement" => {
                    let module = field(node, "module_name").map(|it| word(it, text));
                    self.imports.extend(module.map(|module| Import { module, names: imported(node, text) }));
                }
                "call" => self.calls.extend(call(node, text)),
                "with_item" => {
                    let pattern = field(node, "value").filter(|it| it.kind() == "as_pattern");
                    entered.extend(pattern.map(|it| it.end_byte() as u32));
                }
                _ => {}
            }
            if node.is_error() || (node != root && node.has_error()) || expects_failure(node, text) {
                doubtful.push(Span { start: start(node), end: node.end_byte() as u32 });
            }
            pending.extend(node.named_children(&mut node.walk()));
        }
        self.doubtful = Nest::new(doubtful);
        entered
    }
}

fn implied(root: Node, facts: &Facts) -> Vec<Implied> {
    let callee =
        |(id, term): (TermId, &Term)| if let Term::Call(callee, _) = term { Some((*callee, id)) } else { None };
    let calls: FxHashMap<TermId, TermId> = facts.terms.iter_enumerated().filter_map(callee).collect();
    let term_of = |mut node: Node| {
        while is_among(node.kind(), "as_pattern parenthesized_expression await") {
            node = node.named_child(0)?;
        }
        let named = if node.kind() == "call" { field(node, "function")? } else { node };
        let name = Some(field(named, "attribute").unwrap_or(named)).filter(|it| it.kind() == "identifier")?;
        let term = facts.references[facts.references.binary_search_by_key(&start(name), |it| it.offset).ok()?].term;
        if named == node { Some(term) } else { calls.get(&term).copied() }
    };
    let mut all = Vec::new();
    for node in descendants(root) {
        let is_async = node.child(0).is_some_and(|it| it.kind() == "async");
        let (objects, methods): (Vec<Node>, &[&str]) = match node.kind() {
            "with_statement" => (
                node.named_child(0).into_iter().flat_map(children).filter_map(|it| field(it, "value")).collect(),
                if is_async { &["__aenter__", "__aexit__"] } else { &["__enter__", "__exit__"] },
            ),
            "for_statement" | "for_in_clause" => {
                (Vec::from_iter(field(node, "right")), if is_async { &["__aiter__"] } else { &["__iter__"] })
            }
            _ => continue,
        };
        all.extend(objects.into_iter().filter_map(term_of).map(|object| Implied {
            offset: start(node),
            object,
            methods,
        }));
    }
    all
}

/// A reference page may end a signature without its colon.
fn repaired(code: String) -> (Option<Tree>, String) {
    let parse = |code: &str| crate::parse::tree_of(&PYTHON, code);
    let tree = parse(&code);
    if tree.as_ref().is_some_and(|it| it.root_node().has_error()) {
        let closed = format!("{}: ...", code.trim_end());
        if let Some(tree) = parse(&closed).filter(|it| !it.root_node().has_error()) {
            return (Some(tree), closed);
        }
    }
    (tree, code)
}

fn word(node: Node, text: &str) -> Word {
    (text_of(node, text).into(), start(node))
}

fn imported(statement: Node, text: &str) -> Vec<Word> {
    let mut cursor = statement.walk();
    statement
        .children_by_field_name("name", &mut cursor)
        .map(|it| word(field(it, "name").unwrap_or(it), text))
        .collect()
}

fn call(node: Node, text: &str) -> Option<(u32, Call)> {
    let (mut callee, arguments) = (field(node, "function")?, field(node, "arguments")?);
    if callee.kind() == "subscript" {
        callee = field(callee, "value")?;
    }
    let name = Some(field(callee, "attribute").unwrap_or(callee)).filter(|it| it.kind() == "identifier")?;
    if arguments.kind() == "generator_expression" {
        return Some((start(name), Call { places: 1, ..Call::default() }));
    }
    let mut call = Call { is_elided: arguments.has_error(), ..Call::default() };
    for argument in arguments.named_children(&mut arguments.walk()) {
        match argument.kind() {
            "keyword_argument" => call.keywords.extend(field(argument, "name").map(|it| word(it, text))),
            "list_splat" | "dictionary_splat" => call.unpacks = true,
            "ellipsis" => call.is_elided = true,
            "comment" => call.is_elided |= ["...", "…"].iter().any(|it| text_of(argument, text).contains(it)),
            _ => call.places += usize::from(!argument.is_extra()),
        }
    }
    Some((start(name), call))
}

fn expects_failure(node: Node, text: &str) -> bool {
    let names_error = |it: Node| EXPECTED_ERRORS.iter().any(|error| text_of(it, text).contains(error));
    match node.kind() {
        "try_statement" => children(node).into_iter().filter_map(|it| field(it, "value")).any(names_error),
        "with_statement" => node.named_child(0).is_some_and(names_error),
        "if_statement" => field(node, "condition").is_some_and(|it| text_of(it, text).contains("hasattr(")),
        _ => false,
    }
}

fn written(declaration: &Declaration, is_member: bool, text: &str) -> Written {
    let members = Vec::from_iter(declaration.members().iter().map(|it| written(it, true, text)));
    let is_filler = |statement: Node| match (statement.kind(), statement.named_child(0)) {
        ("pass_statement", _) => true,
        ("raise_statement", Some(error)) => last_name(error, text) == "NotImplementedError",
        ("expression_statement", Some(inner)) if inner.kind() == "assignment" => declaration.is_class(),
        ("expression_statement", Some(inner)) => inner.kind() == "ellipsis" || docstring(statement).is_some(),
        (kind, _) => {
            declaration.is_class() && is_among(kind, "function_definition class_definition decorated_definition")
        }
    };
    let statements = field(declaration.node, "body").map(children).unwrap_or_default();
    Written {
        name: word(declaration.name, text),
        has_body: !statements.into_iter().all(is_filler) || members.iter().any(|it| it.has_body),
        parameters: declaration.parameters(is_member, text).iter().map(|it| word(it.name, text)).collect(),
        members,
    }
}
