//! The capture names that every language's query uses. A pattern has one role, and any number of parts.

use fallow_syntax::DefinitionKind as Kind;
use smallvec::SmallVec;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn holds(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn text(self, source: &str) -> &str {
        source.get(self.start as usize..self.end as usize).unwrap_or_default()
    }

    /// Sorts by start, the outer before the inner.
    pub fn order(self) -> (u32, u32) {
        (self.start, !self.end)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// `@declared` is its name. It may have a `@body`, `@type`, `@value` and `@owner`.
    Define(Kind),
    /// Another name for the `@type`.
    Alias,
    /// A case of an enum. Its `@items` are its numbered fields, as those of a struct are.
    Variant,
    /// A block of members for the type `@owner`.
    Extension,
    /// It ends with its `@body`, if it has one.
    Scope,
    /// Code that may not run, so that what it assigns does not replace earlier values.
    Branch,
    /// The names in `@pattern` take their value from `@type`, `@many`, `@value`, `@iterated`, `@indexed`, or the
    /// `@field` of `@object`. `@within` moves them to that node.
    Bind(Binder),
    Term(Shape),
    /// Binds the `@value`, the module `@module` or its `@field`, under the name `@declared` or else its own.
    Import,
    /// Binds all that the `@value` or `@module` exports.
    ImportAll,
    /// Binds the first name of the dotted `@module`.
    ImportRoot,
    /// The paths that are imported inside it start with its `@value`.
    ImportGroup,
    /// A supertype of the type around it.
    Base,
    /// A type whose members the type around it offers as its own.
    Embed,
    Return,
    /// A type in a method's signature, where methods implement interfaces by fitting them.
    Signature,
    Comment,
    /// It belongs to the definition that follows it.
    Attribute(Mark),
    /// Code that the grammar leaves as text. It is parsed by itself.
    Embedded,
    /// As `Embedded`, but what it defines is not there yet.
    Template,
    /// Nothing in it counts.
    Ignore,
    /// The name that the file gives its package.
    Package,
    /// It makes the file a program.
    Main,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Binder {
    Local,
    /// Visible in all of its scope.
    Hoisted,
    /// A definition too, at the top of a file or in a type.
    Variable,
    Parameter,
    /// The parameter that holds the object, if the function is a method.
    Receiver,
    /// A parameter that gets the result of the provider of its name.
    Injected,
    /// A type parameter, with the bound `@type`.
    Generic,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Name,
    TypeName,
    /// The `@field` of `@object`.
    Member,
    /// As `Member`, where the object is a module or a type.
    Path,
    TypePath,
    /// `@callee` with the arguments `@items`.
    Call,
    Macro,
    /// A literal of the `@type`.
    Construct,
    /// A pattern that takes the `@items` out of the case `@callee`.
    Case,
    /// The `@object` with the type arguments `@items`.
    Apply,
    /// An element of `@object`; as `Apply` if that is a type.
    Index,
    /// What the optional or fallible `@inner` holds.
    Unwrap,
    /// Any value of the `@type`.
    Cast,
    /// As good as its `@inner` or `@items`, or any one of them. Several matches of one node add up.
    Same,
    /// Holds its `@inner` or `@items`.
    List,
    /// From `@key` to `@value`.
    Map,
    Tuple,
    /// A type without a name. Each match gives it the field `@key` of the `@type`.
    Record,
    /// A pattern that collects the rest in `@inner`.
    Rest,
    /// Gives a `@type` or a `@value`.
    Function,
    Super,
    Literal,
    Nothing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Plain,
    Test,
    /// Reading the method calls it.
    Getter,
    /// It adds to the property of its name, as a setter does.
    Accessor,
    Static,
    /// The receiver is the class.
    OfClass,
    /// Only a signature of a definition that follows.
    Overload,
    Provider,
    /// Its `@value` names the file of a module.
    File,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Body,
    Callee,
    Declared,
    Field,
    Indexed,
    Inner,
    /// Each named child of the captured node.
    Items,
    Iterated,
    Key,
    Many,
    Module,
    Object,
    Owner,
    Pattern,
    Type,
    Value,
    Within,
}

#[derive(Debug, Clone)]
pub struct Match {
    pub role: Role,
    pub span: Span,
    /// The place of its pattern in the query. Of two matches that say the same thing, the earlier wins.
    pub rank: usize,
    pub parts: SmallVec<[(Part, Span); 3]>,
}

impl Match {
    pub fn all(&self, part: Part) -> impl Iterator<Item = Span> {
        self.parts.iter().filter(move |(it, _)| *it == part).map(|&(_, span)| span)
    }

    pub fn part(&self, part: Part) -> Option<Span> {
        self.all(part).next()
    }
}

impl Role {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "define.function" => Self::Define(Kind::Function),
            "define.class" => Self::Define(Kind::Class),
            "define.struct" => Self::Define(Kind::Struct),
            "define.interface" => Self::Define(Kind::Interface),
            "define.trait" => Self::Define(Kind::Trait),
            "define.enum" => Self::Define(Kind::Enum),
            "define.type" => Self::Define(Kind::Type),
            "define.module" => Self::Define(Kind::Module),
            "define.macro" => Self::Define(Kind::Macro),
            "define.variable" => Self::Define(Kind::Variable),
            "define.alias" => Self::Alias,
            "define.variant" => Self::Variant,
            "extension" => Self::Extension,
            "scope" => Self::Scope,
            "branch" => Self::Branch,
            "bind" => Self::Bind(Binder::Local),
            "bind.hoisted" => Self::Bind(Binder::Hoisted),
            "bind.variable" => Self::Bind(Binder::Variable),
            "bind.parameter" => Self::Bind(Binder::Parameter),
            "bind.receiver" => Self::Bind(Binder::Receiver),
            "bind.injected" => Self::Bind(Binder::Injected),
            "bind.generic" => Self::Bind(Binder::Generic),
            "import" => Self::Import,
            "import.all" => Self::ImportAll,
            "import.root" => Self::ImportRoot,
            "import.group" => Self::ImportGroup,
            "base" => Self::Base,
            "embed" => Self::Embed,
            "return" => Self::Return,
            "signature" => Self::Signature,
            "comment" => Self::Comment,
            "attribute" => Self::Attribute(Mark::Plain),
            "attribute.test" => Self::Attribute(Mark::Test),
            "attribute.getter" => Self::Attribute(Mark::Getter),
            "attribute.accessor" => Self::Attribute(Mark::Accessor),
            "attribute.static" => Self::Attribute(Mark::Static),
            "attribute.class" => Self::Attribute(Mark::OfClass),
            "attribute.overload" => Self::Attribute(Mark::Overload),
            "attribute.provider" => Self::Attribute(Mark::Provider),
            "attribute.file" => Self::Attribute(Mark::File),
            "embedded" => Self::Embedded,
            "embedded.template" => Self::Template,
            "ignore" => Self::Ignore,
            "package" => Self::Package,
            "main" => Self::Main,
            _ => Self::Term(Shape::named(name.strip_prefix("term.")?)?),
        })
    }
}

impl Shape {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "name" => Self::Name,
            "name.type" => Self::TypeName,
            "member" => Self::Member,
            "path" => Self::Path,
            "path.type" => Self::TypePath,
            "call" => Self::Call,
            "macro" => Self::Macro,
            "construct" => Self::Construct,
            "case" => Self::Case,
            "apply" => Self::Apply,
            "index" => Self::Index,
            "unwrap" => Self::Unwrap,
            "cast" => Self::Cast,
            "same" => Self::Same,
            "list" => Self::List,
            "map" => Self::Map,
            "tuple" => Self::Tuple,
            "record" => Self::Record,
            "rest" => Self::Rest,
            "function" => Self::Function,
            "super" => Self::Super,
            "literal" => Self::Literal,
            "nothing" => Self::Nothing,
            _ => return None,
        })
    }
}

impl Part {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "body" => Self::Body,
            "callee" => Self::Callee,
            "declared" => Self::Declared,
            "field" => Self::Field,
            "indexed" => Self::Indexed,
            "inner" => Self::Inner,
            "items" => Self::Items,
            "iterated" => Self::Iterated,
            "key" => Self::Key,
            "many" => Self::Many,
            "module" => Self::Module,
            "object" => Self::Object,
            "owner" => Self::Owner,
            "pattern" => Self::Pattern,
            "type" => Self::Type,
            "value" => Self::Value,
            "within" => Self::Within,
            _ => return None,
        })
    }
}
