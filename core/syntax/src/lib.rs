//! One file's text in, owned facts out.
//!
//! Facts depend only on the text and the language, never on other files, so files are parsed in any order and on any
//! thread, and each syntax tree is dropped as soon as its facts are copied out.
//!
//! The steps of extraction are `#[inline(never)]`. Merged, they make a few huge functions, which V8 needs a third of a
//! second to optimize in each WebAssembly run.

mod calls;
mod complexity;
mod components;
mod embedded;
mod flags;
mod flows;
mod imported_names;
mod language;
mod lines;
mod module;
mod nesting;
mod outline;
mod parse;
mod snippet;
mod suppressions;
mod symbols;
mod tokens;
mod value;

use serde::{Deserialize, Serialize};

pub use calls::{CallSite, CalleePath, CalleeRoot, GLOBAL_OBJECTS};
pub use complexity::*;
pub use components::facts as component;
pub use embedded::angular::{AngularTemplate, angular_template_script};
pub use embedded::{StyleBlock, style_blocks};
pub use flags::facts as flag;
pub use flows::facts as flow;
pub use imported_names::ImportedName;
pub use language::{Language, SCRIPT_EXTENSIONS, is_declaration_file};
pub use lines::{LineIndex, Position};
pub use module::facts::*;
pub use module::{Site, SiteKind};
pub use nesting::MAX_NESTING;
pub use outline::*;
pub use parse::with_tree;
pub use snippet::facts::*;
pub use suppressions::{Extent, Suppression};
pub use symbols::facts::*;
pub use symbols::fine::*;
pub use tokens::*;
pub use value::{PROJECT_ROOT, Value, evaluate_module};

/// An identifier or specifier; most fit inline.
pub type Name = compact_str::CompactString;

/// Which facts to take from the one parse.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Wanted {
    pub modules: bool,
    /// Call sites and imported names. Needs `modules`.
    pub calls: bool,
    /// Calls and reads that may be of a feature flag. Needs `modules`.
    pub flags: bool,
    /// Every place that names something imported. Needs `modules`.
    pub sites: bool,
    /// Definitions, and the calls and names that may mean one. Needs `modules`.
    pub outline: bool,
    /// Where each value comes from. Needs `modules`.
    pub flows: bool,
    pub tokens: bool,
    pub complexity: bool,
}

impl Wanted {
    pub const NOTHING: Self = Self {
        modules: false,
        calls: false,
        flags: false,
        sites: false,
        outline: false,
        flows: false,
        tokens: false,
        complexity: false,
    };

    pub const EVERYTHING: Self = Self {
        modules: true,
        calls: true,
        flags: true,
        sites: true,
        outline: true,
        flows: true,
        tokens: true,
        complexity: true,
    };

    /// What serves both.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self {
            modules: self.modules || other.modules,
            calls: self.calls || other.calls,
            flags: self.flags || other.flags,
            sites: self.sites || other.sites,
            outline: self.outline || other.outline,
            flows: self.flows || other.flows,
            tokens: self.tokens || other.tokens,
            complexity: self.complexity || other.complexity,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct FileFacts {
    pub lines: LineIndex,
    pub module: ModuleFacts,
    pub symbols: SymbolFacts,
    pub outline: Outline,
    pub components: component::ComponentFacts,
    pub calls: Vec<CallSite>,
    pub flags: flag::FlagFacts,
    pub imported_names: Vec<ImportedName>,
    pub flows: flow::Flows,
    pub tokens: Tokens,
    pub functions: Vec<FunctionMetrics>,
    pub threshold_comments: Vec<ThresholdComment>,
    pub suppressions: Vec<Suppression>,
    pub problem: Option<Problem>,
}

/// Why a file's facts are missing or suspect.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Problem {
    /// With `recovered`, the parser still saw the whole file and the facts are complete.
    Syntax {
        offset: u32,
        message: String,
        recovered: bool,
    },
    TooDeep,
    TooLong,
    /// See [`Language::Foreign`].
    Foreign,
}

impl Problem {
    pub fn loses_facts(&self) -> bool {
        !matches!(self, Self::Syntax { recovered: true, .. })
    }
}

impl FileFacts {
    /// Changes with the source of this crate and the versions of its dependencies. Bytes are good for one format only.
    pub const FORMAT: &str = env!("FALLOW_FACTS_FORMAT");

    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("every list of facts knows its length")
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }

    pub fn extract(text: &str, language: Language, wanted: Wanted) -> Self {
        let mut facts = Self { lines: LineIndex::new(text), ..Self::default() };
        facts.suppressions = Suppression::find_all(text, &facts.lines);
        match language {
            Language::Script(source_type) => facts.read_script(text, source_type, &Default::default(), wanted),
            Language::Foreign => facts.problem = Some(Problem::Foreign),
            _ => embedded::extract(&mut facts, text, language, wanted),
        }
        if wanted.modules && facts.problem.as_ref().is_some_and(Problem::loses_facts) {
            module::guess_imports(text, &mut facts.module);
        }
        facts
    }

    fn read_script(
        &mut self,
        code: &str,
        source_type: oxc_span::SourceType,
        markup: &components::Markup,
        wanted: Wanted,
    ) {
        let outcome = match wanted.modules {
            true => parse::with_script(code, source_type, wanted.tokens, |script, semantic| {
                self.read_bindings(semantic, markup, wanted);
                self.read_tree(script, Some(semantic.nodes()), wanted)
            }),
            false => {
                parse::with_unbound_script(code, source_type, wanted.tokens, |it| self.read_tree(it, None, wanted))
            }
        };
        self.problem = outcome.unwrap_or_else(Some);
    }

    fn read_bindings(&mut self, semantic: &oxc_semantic::Semantic, markup: &components::Markup, wanted: Wanted) {
        let (module, origins) = module::extract(semantic, wanted.sites);
        (self.symbols, self.outline) = symbols::extract(semantic, &module, &origins, wanted.outline);
        if wanted.calls {
            self.calls = calls::extract(semantic, &origins);
            self.imported_names = imported_names::extract(semantic.nodes().program());
        }
        if wanted.flags {
            self.flags = flags::extract(semantic, &module, &origins, &self.lines);
        }
        if wanted.flows {
            self.flows = flows::extract(semantic, &origins);
        }
        self.module = module;
        self.components = components::extract(semantic, &self.module, &self.lines, markup);
    }

    /// Takes the facts that need no scopes, and gives the error that the parser recovered from.
    fn read_tree(
        &mut self,
        script: parse::Script,
        nodes: Option<&oxc_semantic::AstNodes>,
        wanted: Wanted,
    ) -> Option<Problem> {
        let program = script.program;
        self.suppressions.retain(|comment| !comment.is_quoted(program.source_text, &program.comments));
        if wanted.tokens {
            self.tokens = tokens::extract(program, nodes, script.tokens);
        }
        if wanted.complexity {
            self.functions = complexity::extract(program);
            tighten(&mut self.functions);
            self.threshold_comments = complexity::threshold_comments(program);
        }
        script.recovered_error
    }
}

/// Gives back a list's spare room, for facts that last the whole run. The native allocator keeps the block of a list that
/// `shrink_to_fit` would cut by less than half.
fn tighten<T>(list: &mut Vec<T>) {
    if list.len() < list.capacity() {
        let mut exact = Vec::with_capacity(list.len());
        exact.append(list);
        *list = exact;
    }
}
