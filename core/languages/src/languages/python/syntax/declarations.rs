//! The declarations in a module or a class, and the parameters of a function.

use tree_sitter::Node;

use super::{children, field, keyword, last_name, text_of};
use crate::language::is_among;

/// Statements whose blocks declare into the scope around them.
const TRANSPARENT: &str =
    "block if_statement elif_clause else_clause try_statement except_clause finally_clause with_statement";
/// Decorators that make a constructor of a class's fields.
const RECORD_DECORATORS: &str = "dataclass define frozen mutable";
/// Bases that take a class's fields as keywords.
const MODEL_BASES: &str = "BaseModel BaseSettings SQLModel Struct TypedDict";
const FIELD_MAKERS: &str = "field Field ib attrib PrivateAttr";

pub struct Declaration<'t> {
    pub name: Node<'t>,
    /// A definition, an alias or an assignment.
    pub node: Node<'t>,
    /// With its decorators.
    pub statement: Node<'t>,
    pub decorators: Vec<Node<'t>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    ByPlace,
    Either,
    ByName,
    OtherPlaces,
    OtherNames,
}

pub struct Parameter<'t> {
    pub name: Node<'t>,
    pub node: Node<'t>,
    pub passing: Passing,
}

/// How a class gets a constructor that it does not write out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Record {
    Dataclass,
    NamedTuple,
    /// A library takes the fields as keywords, by rules of its own.
    Model,
}

/// In the order of the text, with those in conditions.
pub fn declarations(block: Node) -> Vec<Declaration> {
    let (mut all, mut pending) = (Vec::new(), children(block));
    pending.reverse();
    while let Some(statement) = pending.pop() {
        let mut add = |name, node, decorators| all.push(Declaration { name, node, statement, decorators });
        match statement.kind() {
            "function_definition" | "class_definition" | "decorated_definition" => {
                let node = field(statement, "definition").unwrap_or(statement);
                let decorators = children(statement).into_iter().filter(|it| it.kind() == "decorator");
                if let Some(name) = field(node, "name") {
                    add(name, node, decorators.filter_map(|it| it.named_child(0)).collect());
                }
            }
            "type_alias_statement" => {
                let mut inwards = std::iter::successors(field(statement, "left"), |it| it.named_child(0));
                if let Some(name) = inwards.find(|it| it.kind() == "identifier") {
                    add(name, statement, Vec::new());
                }
            }
            "expression_statement" => {
                let chain = std::iter::successors(statement.named_child(0), |it| field(*it, "right"));
                for node in chain.take_while(|it| matches!(it.kind(), "assignment" | "augmented_assignment")) {
                    targets(node)
                        .into_iter()
                        .filter(|it| it.kind() == "identifier")
                        .for_each(|it| add(it, node, Vec::new()));
                }
            }
            kind if is_among(kind, TRANSPARENT) => pending.extend(children(statement).into_iter().rev()),
            _ => {}
        }
    }
    all
}

/// What an assignment assigns to, with patterns taken apart.
pub fn targets(assignment: Node) -> Vec<Node> {
    let (mut all, mut pending) = (Vec::new(), Vec::from_iter(field(assignment, "left")));
    while let Some(target) = pending.pop() {
        match target.kind() {
            "pattern_list" | "tuple_pattern" | "list_pattern" | "list_splat_pattern" => {
                pending.extend(children(target).into_iter().rev());
            }
            _ => all.push(target),
        }
    }
    all
}

impl<'t> Declaration<'t> {
    pub fn is_function(&self) -> bool {
        self.node.kind() == "function_definition"
    }

    pub fn is_class(&self) -> bool {
        self.node.kind() == "class_definition"
    }

    pub fn has_decorator(&self, names: &str, text: &str) -> bool {
        self.decorators.iter().any(|it| is_among(last_name(*it, text), names))
    }

    pub fn has_base(&self, names: &str, text: &str) -> bool {
        field(self.node, "superclasses").into_iter().flat_map(children).any(|it| is_among(last_name(it, text), names))
    }

    pub fn members(&self) -> Vec<Self> {
        field(self.node, "body").filter(|_| self.is_class()).map(declarations).unwrap_or_default()
    }

    /// The name in the `self.name` of each assignment in a class's `__init__`, with its annotation, in the order of the text.
    pub fn attributes(&self, text: &str) -> Vec<(Node<'t>, Option<Node<'t>>)> {
        let constructors = self.members().into_iter().filter(|it| text_of(it.name, text) == "__init__");
        let (mut all, mut pending) =
            (Vec::new(), Vec::from_iter(constructors.filter_map(|it| field(it.node, "body")).rev()));
        let is_own = |it: &Node| field(*it, "object").is_some_and(|it| text_of(it, text) == "self");
        while let Some(node) = pending.pop() {
            if node.kind() == "assignment" {
                let names = targets(node).into_iter().filter(is_own).filter_map(|it| field(it, "attribute"));
                all.extend(names.map(|it| (it, field(node, "type"))));
            }
            pending.extend(children(node).into_iter().rev().filter(|it| it.kind() != "class_definition"));
        }
        all
    }

    pub fn record(&self, text: &str) -> Option<Record> {
        match () {
            () if self.has_decorator(RECORD_DECORATORS, text) => Some(Record::Dataclass),
            () if self.has_base("NamedTuple", text) => Some(Record::NamedTuple),
            () => self.has_base(MODEL_BASES, text).then_some(Record::Model),
        }
    }

    /// What a class's decorators or its list of bases say for a keyword.
    pub fn setting<'s>(&self, name: &str, text: &'s str) -> Option<&'s str> {
        let lists = self.decorators.iter().filter_map(|it| field(*it, "arguments"));
        lists.chain(field(self.node, "superclasses")).find_map(|it| keyword(it, name, text)).map(|it| text_of(it, text))
    }

    /// The arguments of the `field(…)` that a field is set to.
    pub fn field_options(&self, text: &str) -> Option<Node<'t>> {
        field(field(self.node, "right").filter(|it| is_among(last_name(*it, text), FIELD_MAKERS))?, "arguments")
    }

    /// Whether a constructor made of its class's fields would take it.
    pub fn is_field(&self, text: &str) -> bool {
        let init = self.field_options(text).and_then(|it| keyword(it, "init", text));
        field(self.node, "type").is_some_and(|it| !is_among(last_name(it, text), "ClassVar KW_ONLY"))
            && init.is_none_or(|it| it.kind() != "false")
    }

    pub fn is_required_field(&self, class: &Self, text: &str) -> bool {
        let has_default = match self.field_options(text) {
            Some(options) => {
                ["default", "default_factory", "factory"].iter().any(|it| keyword(options, it, text).is_some())
                    || children(options).first().is_some_and(|it| !matches!(it.kind(), "keyword_argument" | "ellipsis"))
            }
            None => field(self.node, "right").is_some(),
        };
        let wrapper = field(self.node, "type").map_or("", |it| last_name(it, text));
        let is_waived =
            wrapper == "NotRequired" || (wrapper != "Required" && class.setting("total", text) == Some("False"));
        self.is_field(text) && !has_default && !is_waived
    }

    /// Without the one that holds a method's object or class.
    pub fn parameters(&self, is_member: bool, text: &str) -> Vec<Parameter<'t>> {
        let (mut all, mut passing) = (Vec::<Parameter>::new(), Passing::Either);
        for node in field(self.node, "parameters").into_iter().flat_map(children) {
            let head = if node.kind().ends_with("_parameter") { node.named_child(0).unwrap_or(node) } else { node };
            let name = head.named_child(0).unwrap_or(head);
            match head.kind() {
                "positional_separator" => all.iter_mut().for_each(|it| it.passing = Passing::ByPlace),
                "keyword_separator" => passing = Passing::ByName,
                "list_splat_pattern" => {
                    all.push(Parameter { name, node, passing: Passing::OtherPlaces });
                    passing = Passing::ByName;
                }
                "dictionary_splat_pattern" => all.push(Parameter { name, node, passing: Passing::OtherNames }),
                _ => all.push(Parameter { name, node, passing }),
            }
        }
        if is_member
            && !self.has_decorator("staticmethod", text)
            && all.first().is_some_and(|it| it.passing.has_place())
        {
            all.remove(0);
        }
        all
    }
}

impl Passing {
    pub fn has_place(self) -> bool {
        matches!(self, Self::ByPlace | Self::Either)
    }

    pub fn has_name(self) -> bool {
        matches!(self, Self::ByName | Self::Either)
    }
}

impl Parameter<'_> {
    pub fn is_optional(&self) -> bool {
        field(self.node, "value").is_some() || matches!(self.passing, Passing::OtherPlaces | Passing::OtherNames)
    }
}
