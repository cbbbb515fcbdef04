//! The functions that are worth comparing.

use std::ops::Range;

use fallow_graph::{Module, ModuleId, Session};
use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_project::{Folder, Globs, is_test_path};
use fallow_syntax::{FunctionMetrics, Token};

use crate::id::FunctionKey;
use crate::kin::Kinship;
use crate::{SimilarFunction, SimilarSkips, words};

/// With fewer, a function only hands on a call or a value, and is like every other that does.
const FEWEST_STEPS: usize = 2;
const FEWEST_TOKENS: usize = 20;

pub struct Function {
    pub module: ModuleId,
    pub path: SlashPath,
    pub name: String,
    pub bytes: Range<u32>,
    pub start_line: u32,
    pub end_line: u32,
    pub(crate) tokens: Range<usize>,
    /// What the model reads.
    pub(crate) text: String,
    pub(crate) key: FunctionKey,
    pub(crate) kinship: Kinship,
}

impl Function {
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.module == other.module && self.bytes.start < other.bytes.end && other.bytes.start < self.bytes.end
    }

    /// As the handler is that a factory returns. Both would be listed, each time with the same partner.
    fn is_most_of(&self, outer: &Self) -> bool {
        self.overlaps(outer) && self.tokens.len() * 4 >= outer.tokens.len() * 3
    }

    pub(crate) fn describe(&self, is_cut: bool) -> SimilarFunction {
        let &Self { start_line, end_line, .. } = self;
        SimilarFunction { path: self.path.clone(), name: self.name.clone(), start_line, end_line, is_cut }
    }
}

#[derive(Clone, Copy)]
enum Skip {
    Test,
    Ignored,
    Short,
    Unnamed,
    Trivial,
}

/// By path, then by start. `compared` is the sorted list of the files that were searched for clones.
pub(crate) fn gather(session: &Session, compared: &[SlashPath], min_lines: u32) -> (Vec<Function>, SimilarSkips) {
    let config = &session.project.config;
    let (ignored, tests) = (Globs::new(&config.similar_code.ignore), Globs::new(&config.duplicates.tests.patterns));
    let of_file = |(id, module): (ModuleId, &Module)| {
        let all = |skip| Vec::from_iter(module.facts.functions.iter().map(|_| Err(skip)));
        let path = &module.path;
        if is_test_path(path) || tests.matches(path) || module.folder.or_else(|| Folder::of(path)).is_some() {
            return all(Skip::Test);
        }
        if ignored.matches(path) || compared.binary_search(path).is_err() {
            return all(Skip::Ignored);
        }
        let text = session.project.read_text(path).unwrap_or_default();
        let file = File { id, module, text: &text, spans: module.facts.tokens.spans().collect() };
        module.facts.functions.iter().map(|function| file.function(function, min_lines)).collect()
    };
    let found: Vec<_> = Vec::from_iter(session.sources()).into_par_iter().map(of_file).collect();

    let (mut functions, mut skips) = (Vec::new(), SimilarSkips::default());
    for outcome in found.into_iter().flatten() {
        match outcome {
            Ok(inner) if functions.last().is_some_and(|outer| inner.is_most_of(outer)) => skips.inner_functions += 1,
            Ok(function) => functions.push(function),
            Err(Skip::Test) => skips.test_functions += 1,
            Err(Skip::Ignored) => skips.ignored_functions += 1,
            Err(Skip::Short) => skips.short_functions += 1,
            Err(Skip::Unnamed) => skips.inner_functions += 1,
            Err(Skip::Trivial) => skips.trivial_functions += 1,
        }
    }
    crate::id::tell_copies_apart(&mut functions);
    crate::kin::settle_roles(&mut functions);
    (functions, skips)
}

struct File<'a> {
    id: ModuleId,
    module: &'a Module,
    text: &'a str,
    /// Of each token.
    spans: Vec<Range<u32>>,
}

impl File<'_> {
    fn function(&self, function: &FunctionMetrics, min_lines: u32) -> Result<Function, Skip> {
        let (name, bytes) = (function.name.as_str(), function.offset..function.end);
        // The code of a component's template lies past the end of its text.
        let source = self.slice(&bytes).filter(|_| !name.starts_with('<')).ok_or(Skip::Unnamed)?;
        let [start_line, end_line] = [bytes.start, bytes.end].map(|offset| self.module.position(offset).line);
        if end_line - start_line + 1 < min_lines {
            return Err(Skip::Short);
        }
        let [first, end] = [bytes.start, bytes.end].map(|at| self.spans.partition_point(|span| span.start < at));
        let tokens = &self.module.facts.tokens.as_slice()[first..end];
        let text_of = |at: usize| self.slice(&self.spans[at]).unwrap_or_default();
        let texts = Vec::from_iter((first..end).map(text_of));
        let code = tokens.iter().copied().zip(texts.iter().copied());
        if tokens.len() < FEWEST_TOKENS || steps(code.clone()) < FEWEST_STEPS {
            return Err(Skip::Trivial);
        }
        Ok(Function {
            module: self.id,
            path: self.module.path.clone(),
            name: name.to_owned(),
            bytes,
            start_line,
            end_line,
            tokens: first..end,
            text: words::describe(name, code),
            key: FunctionKey::of(name, source),
            kinship: Kinship::new(name, first.checked_sub(1).map_or("", text_of), &texts),
        })
    }

    fn slice(&self, bytes: &Range<u32>) -> Option<&str> {
        self.text.get(bytes.start as usize..bytes.end as usize)
    }
}

/// Its calls, operations, branches and loops. A `return` of one of them is no further step, with or without its `;`.
fn steps<'a>(code: impl Iterator<Item = (Token, &'a str)>) -> usize {
    let mut follows_step = false;
    let is_step = |&(token, text): &(Token, &str)| {
        let only_closes = std::mem::replace(&mut follows_step, token.ends_logic()) && text == ";";
        token.ends_logic() && !only_closes
    };
    code.filter(is_step).count()
}
