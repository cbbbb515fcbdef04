//! Parsing and binding one script, within the limits that keep the stack safe.

use std::cell::RefCell;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::config::RuntimeParserConfig;
use oxc_parser::{ParseOptions, Parser, ParserReturn, Token};
use oxc_semantic::{Semantic, SemanticBuilder, Stats};
use oxc_span::SourceType;

use crate::{Language, Problem, embedded, nesting};

pub(crate) struct Script<'a> {
    pub program: &'a Program<'a>,
    pub tokens: &'a [Token],
    pub recovered_error: Option<Problem>,
}

thread_local! {
    /// Spare arenas. Evaluating a config can parse an imported file meanwhile, so a thread may need several.
    static ARENAS: RefCell<Vec<Allocator>> = const { RefCell::new(Vec::new()) };
}

/// Lends `read` the bound tree of a file that has no syntax error at all. For a component that is the tree of its
/// scripts, at their own offsets, followed by the code of its template past the end of `text`.
pub fn with_tree<T>(text: &str, language: Language, read: impl FnOnce(&Semantic) -> T) -> Option<T> {
    let read = |script: Script, semantic: &Semantic| script.recovered_error.is_none().then(|| read(semantic));
    let outcome = match language {
        Language::Script(source_type) => with_script(text, source_type, false, read),
        Language::Foreign => return None,
        _ => {
            let (code, source_type) = embedded::virtual_script(text, language);
            with_script(&code, source_type, false, read)
        }
    };
    outcome.ok().flatten()
}

/// Lends `read` the syntax tree of `code`.
pub(crate) fn with_script<T>(
    code: &str,
    source_type: SourceType,
    keep_tokens: bool,
    read: impl FnOnce(Script<'_>, &Semantic<'_>) -> T,
) -> Result<T, Problem> {
    with_arena(code, source_type, keep_tokens, |script| {
        let semantic = bind(script.program)?;
        Ok(read(script, &semantic))
    })
}

/// As [`with_script`] without the binder, which takes about as long as the parser.
pub(crate) fn with_unbound_script<T>(
    code: &str,
    source_type: SourceType,
    keep_tokens: bool,
    read: impl FnOnce(Script<'_>) -> T,
) -> Result<T, Problem> {
    with_arena(code, source_type, keep_tokens, |script| {
        if nesting::may_be_too_deep(script.program) {
            bind(script.program)?;
        }
        Ok(read(script))
    })
}

fn with_arena<T>(
    code: &str,
    source_type: SourceType,
    keep_tokens: bool,
    read: impl FnOnce(Script<'_>) -> Result<T, Problem>,
) -> Result<T, Problem> {
    nesting::check_text(code)?;
    let mut arena = ARENAS.with_borrow_mut(Vec::pop).unwrap_or_default();
    let outcome = parse_leniently(&arena, code, source_type, keep_tokens, read);
    arena.reset();
    ARENAS.with_borrow_mut(|arenas| arenas.push(arena));
    outcome
}

fn parse_leniently<T>(
    arena: &Allocator,
    code: &str,
    source_type: SourceType,
    keep_tokens: bool,
    read: impl FnOnce(Script<'_>) -> Result<T, Problem>,
) -> Result<T, Problem> {
    let mut parsed = parse(arena, code, source_type, keep_tokens);
    if parsed.panicked && source_type.is_javascript() {
        // Most Flow annotations are also TypeScript.
        let typed = parse(arena, code, SourceType::tsx(), keep_tokens);
        if !typed.panicked {
            parsed = typed;
        }
    }
    let error = parsed.diagnostics.first().map(|error| Problem::Syntax {
        offset: error.labels.first().map_or(0, |label| label.offset()),
        message: error.message.to_string(),
        recovered: !parsed.panicked,
    });
    if let Some(problem) = error.clone().filter(Problem::loses_facts) {
        return Err(problem);
    }
    read(Script { program: &parsed.program, tokens: &parsed.tokens, recovered_error: error })
}

fn bind<'a>(program: &'a Program<'a>) -> Result<Semantic<'a>, Problem> {
    // A guess at the sizes spares the binder a whole pass over the tree to count them.
    let bytes = program.source_text.len().min(1 << 18) as u32;
    let sizes = Stats::new(bytes / 5, bytes / 120, bytes / 60, bytes / 24);
    let semantic = SemanticBuilder::new().with_stats(sizes).with_build_nodes(true).build(program).semantic;
    nesting::check_tree(semantic.nodes())?;
    Ok(semantic)
}

fn parse<'a>(arena: &'a Allocator, code: &'a str, source_type: SourceType, keep_tokens: bool) -> ParserReturn<'a> {
    let options =
        ParseOptions { allow_return_outside_function: true, preserve_parens: true, ..ParseOptions::default() };
    Parser::new(arena, code, source_type)
        .with_options(options)
        .with_config(RuntimeParserConfig::new(keep_tokens))
        .parse()
}
