//! How example code fits a project, and what a project offers its users, in terms that suit any language.

use std::ops::Range;

use fallow_host::SlashPath;
use fallow_syntax::Name;

/// A declaration of the project.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    pub path: SlashPath,
    /// Of its name.
    pub offset: u32,
    /// As it is declared, whatever it is exported as.
    pub name: Name,
}

/// The examples of one page, in order. Each can use what earlier ones bind.
pub struct Snippets<'a> {
    /// The page, or the source file whose comments they are in. A page of another checkout has none.
    pub path: Option<&'a SlashPath>,
    pub blocks: Vec<Snippet<'a>>,
}

#[derive(Clone, Copy)]
pub struct Snippet<'a> {
    pub code: &'a str,
    /// The usual file extension: `js`, `jsx`, `ts`, `tsx`, `vue`, `svelte`, `astro`, `html` or `py`.
    pub language: &'a str,
}

/// What one example has to do with the project. Offsets are in its code.
#[derive(Debug, Clone, Default)]
pub struct Fit {
    pub uses: Vec<ExampleUse>,
    pub misfits: Vec<Misfit>,
}

#[derive(Debug, Clone)]
pub struct ExampleUse {
    pub offset: u32,
    pub spot: Spot,
    pub manner: Manner,
    /// Nothing on the page says where the name comes from; it was matched by custom or by spelling.
    pub is_assumed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Manner {
    /// The example writes the declaration out, as a reference page does with a signature or an interface.
    Restated,
    /// Called, constructed or rendered.
    Called,
    /// The key of an option, a prop or a keyword argument.
    Passed,
    /// Read, or written as a type.
    Named,
    Imported,
}

#[derive(Debug, Clone)]
pub struct Misfit {
    /// Of the name that is not there; for what a call lacks or has too much of, of the callee's last name.
    pub offset: u32,
    pub kind: MisfitKind,
    /// What lacks the name or wants it: a specifier, a class, or a function such as `Graph.query`.
    pub subject: String,
    pub name: Name,
    /// We see all of the subject, so the line is wrong as it stands. Any other misfit counts only when a change
    /// brings it about.
    pub is_sure: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MisfitKind {
    /// `name` is the specifier, and `subject` the package.
    MissingModule,
    MissingExport,
    MissingMember,
    UnknownOption,
    /// A required parameter or option that the call does not pass.
    MissingArgument,
    /// `name` is how many the subject takes.
    ExtraArgument,
}

/// Something that a user of the project's packages can name. Offers refer to one another by their place in a list.
#[derive(Debug, Clone)]
pub struct Offer {
    /// As users write it.
    pub name: Name,
    pub spot: Spot,
    pub kind: OfferKind,
    /// The specifiers that export it. A member has none, nor has a type that is only met in a signature.
    pub modules: Vec<Name>,
    /// What can follow its name and a dot: members, inherited ones too, and those of its type or of its result.
    pub members: Vec<usize>,
    /// The option keys, props and keyword parameters that a call of it takes.
    pub options: Vec<usize>,
    /// It is tagged as internal or deprecated, so nobody expects docs for it.
    pub is_discouraged: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OfferKind {
    Function,
    Class,
    Type,
    Value,
    Namespace,
    Method,
    Property,
}

/// A declaration in one version of a file, reduced to what tells whether it changed.
#[derive(Debug, Clone)]
pub struct Part {
    pub name: Name,
    /// Of its name.
    pub offset: u32,
    pub span: Range<u32>,
    /// Its place in the same list, which has the outer before the inner.
    pub parent: Option<usize>,
    /// What its users see, on one line and without its name, its members, comments or layout.
    pub signature: String,
    /// The tokens of its body or value, without those of its members.
    pub body: Vec<Name>,
    /// For a member: users need not give it. For anything else, true.
    pub is_optional: bool,
}
