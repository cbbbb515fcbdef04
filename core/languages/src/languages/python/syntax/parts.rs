//! A file's declarations, reduced to what tells whether they changed.

use fallow_graph::fit::Part;
use fallow_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Node;

use super::declarations::{Declaration, Parameter, Passing, declarations};
use super::tokens::{line, tokens, tokens_without};
use super::{children, field, last_name, start, text_of};
use crate::languages::python::PYTHON;

pub fn parts(text: &str) -> Option<Vec<Part>> {
    let tree = crate::parse::tree_of(&PYTHON, text).filter(|it| !it.root_node().has_error())?;
    let mut parts = Vec::new();
    add_all(&declarations(tree.root_node()), None, text, &mut parts);
    Some(parts)
}

/// Recurses once for each class in a class, which the limit on a tree's depth bounds.
fn add_all(all: &[Declaration], class: Option<(usize, &Declaration)>, text: &str, parts: &mut Vec<Part>) {
    let (mut groups, mut places) = (Vec::<Vec<usize>>::new(), FxHashMap::default());
    for (at, declaration) in all.iter().enumerate() {
        let place = *places.entry(text_of(declaration.name, text)).or_insert(groups.len());
        groups.resize(groups.len().max(place + 1), Vec::new());
        groups[place].push(at);
    }
    let is_record = class.is_some_and(|(_, class)| class.record(text).is_some());
    for group in groups {
        let versions = Vec::from_iter(group.iter().map(|&at| &all[at]));
        let main = *versions.iter().find(|it| !it.has_decorator("overload", text)).unwrap_or(&versions[0]);
        if main.node.kind() == "augmented_assignment" {
            continue;
        }
        let is_one_run = group[group.len() - 1] - group[0] < group.len();
        let (first, last) = if is_one_run { (versions[0], versions[versions.len() - 1]) } else { (main, main) };
        let mut signatures = Vec::from_iter(versions.iter().map(|it| signature(it, class.is_some(), text)));
        signatures.retain(|it| !it.is_empty());
        signatures.dedup();
        let is_required = class.is_some_and(|(_, class)| {
            main.has_decorator("abstractmethod", text) || (is_record && main.is_required_field(class, text))
        });
        let place = parts.len();
        parts.push(Part {
            name: text_of(main.name, text).into(),
            offset: start(main.name),
            span: start(first.statement)..last.statement.end_byte() as u32,
            parent: class.map(|(place, _)| place),
            signature: signatures.join("; "),
            body: versions
                .iter()
                .filter(|it| !it.has_decorator("overload", text))
                .flat_map(|it| body(it, text))
                .collect(),
            is_optional: !is_required,
        });
        parts.extend(main.parameters(class.is_some(), text).iter().map(|it| parameter_part(it, place, text)));
        let members = Vec::from_iter(versions.iter().flat_map(|it| it.members()));
        add_all(&members, Some((place, main)), text, parts);
        let mut known = FxHashSet::from_iter(members.iter().map(|it| text_of(it.name, text)));
        let attributes =
            versions.iter().flat_map(|it| it.attributes(text)).filter(|it| known.insert(text_of(it.0, text)));
        parts.extend(attributes.map(|(name, annotation)| Part {
            name: text_of(name, text).into(),
            offset: start(name),
            span: start(name)..annotation.unwrap_or(name).end_byte() as u32,
            parent: Some(place),
            signature: annotation.map(|it| format!(": {}", line(it, text))).unwrap_or_default(),
            body: Vec::new(),
            is_optional: true,
        }));
    }
}

fn parameter_part(parameter: &Parameter, function: usize, text: &str) -> Part {
    let kind = match parameter.passing {
        Passing::ByPlace => "positional-only",
        Passing::Either => "",
        Passing::ByName => "keyword-only",
        Passing::OtherPlaces => "*",
        Passing::OtherNames => "**",
    };
    Part {
        name: text_of(parameter.name, text).into(),
        offset: start(parameter.name),
        span: start(parameter.node)..parameter.node.end_byte() as u32,
        parent: Some(function),
        signature: format!("{kind}{}", written(parameter.node, "type", ": ", text)),
        body: field(parameter.node, "value").map(|it| tokens(it, text)).unwrap_or_default(),
        is_optional: parameter.is_optional(),
    }
}

/// A field of a node after `lead`, or nothing.
fn written(node: Node, name: &str, lead: &str, text: &str) -> String {
    field(node, name).map(|it| format!("{lead}{}", line(it, text))).unwrap_or_default()
}

fn signature(declaration: &Declaration, is_member: bool, text: &str) -> String {
    let node = declaration.node;
    let decorator = |it: &Node| match last_name(*it, text) {
        accessor @ ("setter" | "getter" | "deleter") => format!("@{accessor} "),
        _ => format!("@{} ", line(*it, text)),
    };
    let decorators = String::from_iter(declaration.decorators.iter().map(decorator));
    let generics = written(node, "type_parameters", "", text);
    match node.kind() {
        "function_definition" => {
            let lead = if node.child(0).is_some_and(|it| it.kind() == "async") { "async " } else { "" };
            let parameters = parameter_list(&declaration.parameters(is_member, text), text);
            format!("{decorators}{lead}{generics}({parameters}){}", written(node, "return_type", " -> ", text))
        }
        "class_definition" => {
            let bases = field(node, "superclasses").filter(|it| !children(*it).is_empty());
            format!("{decorators}class{generics}{}", bases.map(|it| line(it, text)).unwrap_or_default())
        }
        "type_alias_statement" => written(node, "right", "= ", text),
        _ => written(node, "type", ": ", text),
    }
}

fn parameter_list(parameters: &[Parameter], text: &str) -> String {
    let mut list = Vec::new();
    for (at, Parameter { name, node, passing }) in parameters.iter().enumerate() {
        if *passing == Passing::ByName && parameters[..at].last().is_none_or(|it| it.passing.has_place()) {
            list.push("*".to_owned());
        }
        let stars = match passing {
            Passing::OtherPlaces => "*",
            Passing::OtherNames => "**",
            _ => "",
        };
        let default = if field(*node, "value").is_some() { " = ..." } else { "" };
        list.push(format!("{stars}{}{}{default}", text_of(*name, text), written(*node, "type", ": ", text)));
        if *passing == Passing::ByPlace && parameters.get(at + 1).is_none_or(|it| it.passing != Passing::ByPlace) {
            list.push("/".to_owned());
        }
    }
    list.join(", ")
}

fn body(declaration: &Declaration, text: &str) -> Vec<Name> {
    let node = declaration.node;
    let code = match node.kind() {
        "type_alias_statement" => None,
        "function_definition" | "class_definition" => field(node, "body"),
        _ => field(node, "right"),
    };
    let members = declaration.members().iter().map(|it| it.statement.id()).collect();
    let operator = field(node, "operator").map(|it| text_of(it, text).into());
    operator.into_iter().chain(code.into_iter().flat_map(|it| tokens_without(it, &members, text))).collect()
}
