//! A project file as captures see it: its text, and the parts of each function in UTF-16 offsets.

use std::cmp::Reverse;
use std::sync::OnceLock;

use fallow_graph::{ModuleId, Session};
use fallow_syntax::{Name, with_tree};
use oxc_ast::AstKind;
use oxc_ast::ast::{MethodDefinitionKind, PropertyKey, PropertyKind};
use oxc_semantic::{AstNode, AstNodes};
use oxc_span::GetSpan;
use rustc_hash::FxHashMap;

use crate::text::{Text, units_before};

/// A minifier's names are shorter than this.
const SHORTEST_KEPT_NAME: usize = 5;

/// Reads each file when a capture first leads to it.
pub(crate) struct Sources<'s> {
    pub session: &'s Session,
    read: Vec<OnceLock<Option<Source>>>,
    by_name: FxHashMap<&'s str, Vec<ModuleId>>,
}

impl<'s> Sources<'s> {
    pub fn new(session: &'s Session) -> Self {
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (id, module) in session.sources() {
            by_name.entry(module.path.file_name()).or_default().push(id);
        }
        Self { session, read: session.sources().map(|_| OnceLock::new()).collect(), by_name }
    }

    /// The files with this name, in any folder.
    pub fn named(&self, name: &str) -> &[ModuleId] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The file of the project's own at a path from the root.
    pub fn at(&self, path: &str) -> Option<ModuleId> {
        self.session.module_at(path).filter(|&id| self.session.modules[id].is_own)
    }

    /// `None` for a file that cannot be read or parsed.
    pub fn get(&self, id: ModuleId) -> Option<&Source> {
        self.read[id.index()].get_or_init(|| Source::read(self.session, id)).as_ref()
    }
}

pub(crate) struct Source {
    pub module: ModuleId,
    /// Without its byte order mark.
    pub text: Text,
    pub has_bom: bool,
    /// By `head`, so each comes after the one that holds it.
    pub functions: Vec<Function>,
}

pub(crate) struct Function {
    /// Its place in the module's `facts.functions`.
    pub fact: usize,
    /// The start of all that introduces it: `export`, decorators, modifiers, a property's key.
    pub head: u32,
    /// Where V8 starts it. After `static`, that is the next token, which the tree does not place.
    pub start: Option<u32>,
    pub body: u32,
    pub end: u32,
    /// The name that V8 is certain to give it.
    pub name: Option<Name>,
    /// It is declared directly in the body of its parent or of the file, so V8 lists it whenever that has run.
    pub is_hoisted: bool,
    pub parent: Option<usize>,
}

impl Source {
    fn read(session: &Session, id: ModuleId) -> Option<Self> {
        let module = &session.modules[id];
        let bytes = session.project.read(&module.path).ok()?;
        let text = fallow_host::decode(&bytes);
        let mut facts: Vec<_> = module.facts.functions.iter().enumerate().map(|(at, it)| (it.offset, at)).collect();
        facts.sort_unstable();
        let units = units_before(&text);
        let mut functions = with_tree(&text, module.language, |semantic| {
            // The code of a template lies past the end of the text.
            let written = semantic.nodes().iter().filter(|node| node.span().end as usize <= text.len());
            let read = |node: &AstNode| {
                let fact = facts[facts.binary_search_by_key(&node.span().start, |it| it.0).ok()?].1;
                Function::read(semantic.nodes(), node, fact, &units)
            };
            written.filter_map(read).collect::<Vec<_>>()
        })?;
        functions.sort_by_key(|function| (function.head, Reverse(function.end)));
        let mut open: Vec<usize> = Vec::new();
        for at in 0..functions.len() {
            while open.pop_if(|outer| functions[*outer].end <= functions[at].head).is_some() {}
            functions[at].parent = open.last().copied();
            open.push(at);
        }
        Some(Self { module: id, text: Text::new(&text), has_bom: bytes.starts_with("\u{feff}".as_bytes()), functions })
    }

    /// The innermost function that holds the offset, head included.
    pub fn function_at(&self, offset: u32) -> Option<usize> {
        let last = self.functions.partition_point(|function| function.head <= offset).checked_sub(1);
        std::iter::successors(last, |&at| self.functions[at].parent).find(|&at| offset < self.functions[at].end)
    }

    /// The function whose head holds the offset.
    pub fn function_headed(&self, offset: u32) -> Option<usize> {
        self.function_at(offset).filter(|&at| offset < self.functions[at].body)
    }

    /// The functions whose heads start on a line, counted from 0.
    pub fn functions_on(&self, line: u32) -> std::ops::Range<usize> {
        let first_from = |line| self.functions.partition_point(|it| self.text.lines.line_of(it.head) < line);
        first_from(line)..first_from(line.saturating_add(1))
    }
}

impl Function {
    /// Whether compiled code cannot have called this declaration `name`. A bundler only adds to a name.
    pub fn was_renamed_from(&self, name: &str) -> bool {
        self.is_hoisted
            && name.len() >= SHORTEST_KEPT_NAME
            && self.name.as_ref().is_some_and(|own| !name.contains(own.as_str()))
    }

    fn read(nodes: &AstNodes, node: &AstNode, fact: usize, units: impl Fn(u32) -> u32) -> Option<Self> {
        let (body, own_name, is_declaration) = match node.kind() {
            AstKind::Function(it) => (it.body.as_ref()?.span, it.id.as_ref().map(|id| id.name), it.is_declaration()),
            AstKind::ArrowFunctionExpression(it) => (it.body.span(), None, false),
            _ => return None,
        };
        let (span, parent) = (node.span(), nodes.parent_kind(node.id()));
        let (mut head, mut start, mut name) = (span.start, Some(span.start), None);
        match parent {
            AstKind::MethodDefinition(method) if method.value.span == span => {
                head = method.span.start;
                start = (!method.r#static).then_some(head);
                name = key_name(&method.key)
                    .filter(|_| !method.computed && method.kind != MethodDefinitionKind::Constructor);
            }
            AstKind::ObjectProperty(property) if property.value.span() == span && !property.computed => {
                head = property.span.start;
                if property.method || property.kind != PropertyKind::Init {
                    (start, name) = (Some(head), key_name(&property.key));
                }
            }
            AstKind::ObjectProperty(property)
                if property.value.span() == span && (property.method || property.kind != PropertyKind::Init) =>
            {
                (head, start) = (property.span.start, Some(property.span.start));
            }
            AstKind::VariableDeclarator(variable) => {
                name = variable.id.get_binding_identifier().map(|id| id.name.as_str().into())
            }
            AstKind::ExportDeclaration(_) | AstKind::ExportDefaultDeclaration(_) => head = parent.span().start,
            _ => {}
        }
        let is_in_body = matches!(
            parent,
            AstKind::Program(_)
                | AstKind::FunctionBody(_)
                | AstKind::ExportDeclaration(_)
                | AstKind::ExportDefaultDeclaration(_)
        );
        Some(Self {
            fact,
            head: units(head),
            start: start.map(&units),
            body: units(body.start),
            end: units(span.end),
            name: own_name.map(|name| name.as_str().into()).or(name),
            is_hoisted: is_declaration && is_in_body,
            parent: None,
        })
    }
}

fn key_name(key: &PropertyKey) -> Option<Name> {
    match key {
        PropertyKey::StaticIdentifier(key) => Some(key.name.as_str().into()),
        _ => None,
    }
}
