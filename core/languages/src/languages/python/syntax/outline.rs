//! What a source file's functions and classes take, and how much of them its text shows.

use fallow_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Node;

pub use super::declarations::Record;
use super::declarations::{Declaration, Passing, declarations, targets};
use super::{children, descendants, docstring, field, keyword, last_name, start, string_content, text_of};
use crate::language::is_among;
use crate::languages::python::PYTHON;

/// Decorators that leave a signature and a class's members as they are written.
const PLAIN_DECORATORS: &str = "abstractmethod asynccontextmanager cache cached_property classmethod contextmanager \
    dataclass deleter deprecated final getter lru_cache no_type_check overload override property runtime_checkable \
    setter staticmethod total_ordering unique";
/// Code with which a class can get members that it does not spell out.
const REFLECTION: &[&str] = &["setattr(", "__setattr__(", "__dict__", "vars(", "__class__ = "];

/// Functions and classes are known by the offset of their name.
#[derive(Default)]
pub struct Outline {
    pub listed: Option<Listed>,
    pub functions: FxHashMap<u32, Function>,
    pub classes: FxHashMap<u32, Class>,
    pub discouraged: FxHashSet<u32>,
}

/// The names in `__all__`.
#[derive(Default)]
pub struct Listed {
    pub names: FxHashSet<Name>,
    /// Code computes more of them.
    pub is_partial: bool,
}

pub struct Function {
    /// Without `self` or `cls`.
    pub parameters: Vec<Parameter>,
    /// The annotation of its `**kwargs`, if that unpacks a `TypedDict`.
    pub unpacked: Option<std::ops::Range<u32>>,
    /// A decorator may have made anything of it.
    pub is_wrapped: bool,
    /// The setter or deleter of a property.
    pub is_accessor: bool,
}

pub struct Parameter {
    pub name: Name,
    pub offset: u32,
    pub passing: Passing,
    pub is_required: bool,
}

pub struct Class {
    pub record: Option<Record>,
    pub fields: Vec<Parameter>,
    /// Where each member is first declared or assigned to.
    pub members: FxHashMap<Name, u32>,
    /// A decorator or a metaclass may have made anything of it.
    pub is_wrapped: bool,
    pub is_reflective: bool,
    /// Its instances are those of other classes.
    pub is_abstract: bool,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let mut outline = Self::default();
        let Some(tree) = crate::parse::tree_of(&PYTHON, text) else { return outline };
        let top = declarations(tree.root_node());
        outline.listed = listed(&top, text);
        let patched = patched(tree.root_node(), text);
        let mut pending = Vec::from_iter(top.into_iter().map(|it| (it, false)));
        while let Some((declaration, is_member)) = pending.pop() {
            let offset = start(declaration.name);
            outline.discouraged.extend(is_discouraged(&declaration, text).then_some(offset));
            if declaration.is_function() {
                outline.functions.insert(offset, function(&declaration, is_member, text));
            } else if declaration.is_class() {
                let members = declaration.members();
                let mut class = class(&declaration, &members, text);
                class.is_reflective |= patched.contains(text_of(declaration.name, text));
                outline.classes.insert(offset, class);
                pending.extend(members.into_iter().map(|it| (it, true)));
            }
        }
        outline
    }
}

fn listed(top: &[Declaration], text: &str) -> Option<Listed> {
    let values = top.iter().filter(|it| text_of(it.name, text) == "__all__").filter_map(|it| field(it.node, "right"));
    let mut pending = Some(Vec::from_iter(values)).filter(|it| !it.is_empty())?;
    let is_partial = text.contains("__all__.extend(") || text.contains("__all__.append(");
    let mut listed = Listed { is_partial, ..Listed::default() };
    while let Some(value) = pending.pop() {
        match value.kind() {
            "string" => drop(listed.names.insert(string_content(value, text).into())),
            "list" | "tuple" | "expression_list" | "binary_operator" | "parenthesized_expression" => {
                pending.extend(children(value));
            }
            _ => listed.is_partial = true,
        }
    }
    Some(listed)
}

/// The names that `setattr` is called on.
fn patched<'s>(root: Node, text: &'s str) -> FxHashSet<&'s str> {
    let calls = text.contains("setattr(").then(|| descendants(root)).into_iter().flatten();
    let calls = calls.filter(|it| it.kind() == "call" && last_name(*it, text) == "setattr");
    calls.filter_map(|it| field(it, "arguments")?.named_child(0)).map(|it| text_of(it, text)).collect()
}

fn is_wrapped(declaration: &Declaration, text: &str) -> bool {
    declaration.decorators.iter().any(|it| !is_among(last_name(*it, text), PLAIN_DECORATORS))
}

fn is_discouraged(declaration: &Declaration, text: &str) -> bool {
    let first = field(declaration.node, "body").and_then(|it| docstring(*children(it).first()?));
    let (about, column) = first.map_or(("", 0), |it| (string_content(it, text), it.start_position().column));
    // A deeper notice is about one parameter.
    let is_notice = |line: &str| line.find(".. deprecated::") == Some(column) || line.trim() == ":meta private:";
    let opening = about.trim_start_matches(|it: char| !it.is_alphabetic()).get(..10);
    declaration.has_decorator("deprecated", text)
        || opening.is_some_and(|it| it.eq_ignore_ascii_case("deprecated"))
        || about.lines().any(is_notice)
}

fn function(declaration: &Declaration, is_member: bool, text: &str) -> Function {
    let parameters = declaration.parameters(is_member, text);
    let rest = parameters.iter().find(|it| it.passing == Passing::OtherNames).and_then(|it| field(it.node, "type"));
    let unpacked = rest.filter(|it| text_of(*it, text).contains("Unpack[")).map(|it| start(it)..it.end_byte() as u32);
    let parameters = parameters.into_iter().map(|it| Parameter {
        name: text_of(it.name, text).into(),
        offset: start(it.name),
        passing: it.passing,
        is_required: !it.is_optional(),
    });
    Function {
        parameters: parameters.collect(),
        unpacked,
        is_wrapped: is_wrapped(declaration, text),
        is_accessor: declaration.has_decorator("setter deleter", text),
    }
}

fn class(declaration: &Declaration, declared: &[Declaration], text: &str) -> Class {
    let assignments = descendants(declaration.node).filter(|it| it.kind() == "assignment");
    let is_own = |it: &Node| field(*it, "object").is_some_and(|it| is_among(text_of(it, text), "self cls"));
    let assigned = assignments.flat_map(targets).filter(is_own).filter_map(|it| field(it, "attribute"));
    let mut members = FxHashMap::default();
    for name in
        declared.iter().map(|it| it.name).chain(declaration.attributes(text).into_iter().map(|it| it.0)).chain(assigned)
    {
        members.entry(text_of(name, text).into()).or_insert(start(name));
    }
    let code = text_of(declaration.node, text);
    Class {
        record: declaration.record(text).filter(|_| declaration.setting("init", text) != Some("False")),
        fields: fields(declaration, declared, text),
        members,
        is_wrapped: is_wrapped(declaration, text)
            || declaration.setting("metaclass", text).is_some_and(|it| !it.ends_with("ABCMeta")),
        is_reflective: REFLECTION.iter().any(|it| code.contains(it)),
        is_abstract: declaration.has_base("Protocol ABC", text) || code.contains("abstractmethod"),
    }
}

fn fields(class: &Declaration, members: &[Declaration], text: &str) -> Vec<Parameter> {
    let (mut fields, mut are_by_name) = (Vec::new(), class.setting("kw_only", text) == Some("True"));
    for member in members {
        are_by_name |= field(member.node, "type").is_some_and(|it| last_name(it, text) == "KW_ONLY");
        let own = member.field_options(text).and_then(|it| keyword(it, "kw_only", text));
        let is_by_name = own.map_or(are_by_name, |it| it.kind() == "true");
        fields.extend(member.is_field(text).then(|| Parameter {
            name: text_of(member.name, text).into(),
            offset: start(member.name),
            passing: if is_by_name { Passing::ByName } else { Passing::Either },
            is_required: member.is_required_field(class, text),
        }));
    }
    fields
}
