//! Refuses input that would choose our stack depth.
//!
//! oxc's parser and visitors recurse without a limit, and an overflow cannot be caught. No scan short of a parser can
//! measure nesting exactly, so there are two checks: a rough one on the text, far above the stated limit, that only
//! keeps the parser within its stack, and an exact one on the tree.

use oxc_ast::AstKind;
use oxc_ast::ast::Program;
use oxc_ast_visit::Visit;
use oxc_semantic::AstNodes;
use oxc_span::GetSpan;

use crate::Problem;

/// How deep any one kind of construct may nest.
pub const MAX_NESTING: u16 = 1024;

/// Even if each of these bytes opened a bracket, the stack would hold.
const HARMLESS_BYTES: usize = 16 * 1024;

/// Rough stack use, in units of one link of a flat chain. A 20,000-term chain needs up to four for each term.
const BUDGET: u32 = 100_000;
const BRACKET: u32 = 16;
const RIGHT_RECURSION: u32 = 8;

/// What is still open inside one pair of brackets.
#[derive(Default, Clone, Copy)]
struct Level {
    /// Operators of the current expression; a comma ends it.
    operators: u32,
    /// Tags, type arguments and `else` branches, which can span commas and semicolons.
    lasting: u32,
    in_template: bool,
}

struct Scan<'a> {
    bytes: &'a [u8],
    at: usize,
    level: Level,
    outer: Vec<Level>,
    outer_cost: u32,
    /// The last byte that was not white space or a comment.
    previous: u8,
}

pub(crate) fn check_text(code: &str) -> Result<(), Problem> {
    if code.len() <= HARMLESS_BYTES || worst_case(code.as_bytes()) <= HARMLESS_BYTES * BRACKET as usize {
        return Ok(());
    }
    let bytes = code.as_bytes();
    let mut scan = Scan { bytes, at: 0, level: Level::default(), outer: Vec::new(), outer_cost: 0, previous: b';' };
    while scan.at < bytes.len() {
        scan.step();
        if scan.outer_cost + scan.level.cost() > BUDGET {
            return Err(if scan.outer.len() > usize::from(MAX_NESTING) { Problem::TooDeep } else { Problem::TooLong });
        }
    }
    Ok(())
}

/// The cost if nothing that opens ever closed. It is far cheaper to find than the scan, and clears most files.
fn worst_case(bytes: &[u8]) -> usize {
    let cost = |pair: (&u8, &u8)| {
        let (opens, is_word) =
            (matches!(pair.1, b'(' | b'[' | b'{'), |byte: &u8| (byte | 0x20).wrapping_sub(b'a') < 26);
        let recurses = matches!(pair.1, b'=' | b'?' | b':' | b'<') | (is_word(pair.1) & !is_word(pair.0));
        u32::from(opens) * BRACKET
            + u32::from(recurses) * RIGHT_RECURSION
            + u32::from(!is_word(pair.1) & (*pair.1 > b' ')) * 3
    };
    bytes.chunks(1 << 16).map(|chunk| chunk.iter().zip(&chunk[1..]).map(cost).sum::<u32>() as usize).sum()
}

impl Level {
    fn cost(self) -> u32 {
        self.operators + self.lasting
    }
}

impl Scan<'_> {
    fn step(&mut self) {
        let byte = self.bytes[self.at];
        self.at += 1;
        let next = self.bytes.get(self.at).copied().unwrap_or(0);
        match (byte, next) {
            (b' ' | b'\t' | b'\r' | b'\n', _) => return,
            (b'/', b'/') => return self.skip_past(b"\n"),
            (b'/', b'*') => return self.skip_past(b"*/"),
            (b'/', b'>') => self.level.lasting = self.level.lasting.saturating_sub(3),
            (b'<', b'/') => {
                self.level.lasting = self.level.lasting.saturating_sub(3);
                self.at += 1;
            }
            (b'/', _) if b"(,=:[!&|?{;".contains(&self.previous) => self.skip_quoted(b'/'),
            (b'\'' | b'"', _) => self.skip_quoted(byte),
            (b'`', _) => self.skip_template(),
            (b'(' | b'[' | b'{', _) => self.open(false),
            (b')' | b']' | b'}', _) => self.close(),
            (b',' | b';', _) => self.level.operators = 0,
            (b'<', _) => self.level.lasting += 3,
            (b'=' | b'!', b'=') | (b'?', b'?' | b'.') | (b'&', b'&') | (b'|', b'|') => {
                self.at += self.bytes[self.at..].iter().take(2).take_while(|&&following| following == next).count();
                self.level.operators += 1;
            }
            (b'=' | b'?' | b':', _) => self.level.operators += RIGHT_RECURSION,
            _ if is_word_byte(byte) => self.word(),
            _ => self.level.operators += 1,
        }
        self.previous = byte;
    }

    fn word(&mut self) {
        let start = self.at - 1;
        self.at += self.bytes[self.at..].iter().take_while(|&&byte| is_word_byte(byte)).count();
        let starts_line = start == 0 || self.bytes[start - 1] == b'\n';
        match &self.bytes[start..self.at] {
            b"if" | b"for" | b"while" | b"with" | b"new" | b"yield" | b"await" | b"typeof" | b"void" | b"delete"
            | b"keyof" | b"readonly" | b"extends" => self.level.operators += RIGHT_RECURSION,
            b"do" => self.level.lasting += RIGHT_RECURSION,
            b"else" => self.level = Level { operators: 0, lasting: self.level.lasting + 3, ..self.level },
            b"const" | b"let" | b"var" | b"export" | b"interface" | b"type" | b"function" | b"declare"
                if starts_line && (b";})]'\"".contains(&self.previous) || is_word_byte(self.previous)) =>
            {
                self.level = Level { in_template: self.level.in_template, ..Level::default() };
            }
            b"as" | b"satisfies" | b"in" | b"instanceof" => self.level.operators += 1,
            // A name right after a finished value starts a statement whose semicolon was left out.
            _ if b"})]'\"`".contains(&self.previous) || self.previous.is_ascii_digit() => self.level.operators = 0,
            _ if is_word_byte(self.previous) && self.follows_line_break(start) => self.level.operators = 0,
            _ => {}
        }
    }

    fn follows_line_break(&self, start: usize) -> bool {
        self.bytes[..start].iter().rev().take_while(|byte| byte.is_ascii_whitespace()).any(|&byte| byte == b'\n')
    }

    fn open(&mut self, in_template: bool) {
        self.level.operators += 1;
        self.outer_cost += self.level.cost() + BRACKET;
        self.outer.push(std::mem::replace(&mut self.level, Level { in_template, ..Level::default() }));
    }

    fn close(&mut self) {
        let Some(outer) = self.outer.pop() else { return };
        self.outer_cost -= outer.cost() + BRACKET;
        if std::mem::replace(&mut self.level, outer).in_template {
            self.level.operators -= 1;
            self.skip_template();
        }
    }

    fn skip_past(&mut self, end: &[u8]) {
        let rest = &self.bytes[self.at + 1..];
        self.at += 1 + memchr::memmem::find(rest, end).map_or(rest.len(), |found| found + end.len());
    }

    /// A quote that no other closes on its line is an apostrophe in JSX text, and hides nothing.
    fn skip_quoted(&mut self, quote: u8) {
        let mut at = self.at;
        while let Some(found) = self.bytes.get(at..).and_then(|rest| memchr::memchr3(quote, b'\\', b'\n', rest)) {
            at += found + 1;
            match self.bytes[at - 1] {
                b'\\' => at += 1,
                b'\n' => return,
                _ => return self.at = at,
            }
        }
    }

    fn skip_template(&mut self) {
        while let Some(found) = self.bytes.get(self.at..).and_then(|rest| memchr::memchr3(b'`', b'\\', b'$', rest)) {
            self.at += found + 1;
            match self.bytes[self.at - 1] {
                b'`' => return,
                b'\\' => self.at += 1,
                _ if self.bytes.get(self.at) == Some(&b'{') => {
                    self.at += 1;
                    return self.open(true);
                }
                _ => {}
            }
        }
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// A quick look that clears nearly every file, for a tree that [`check_tree`] would otherwise have to be bound for.
pub(crate) fn may_be_too_deep(program: &Program) -> bool {
    #[derive(Default)]
    struct Depth {
        now: u32,
        deepest: u32,
    }
    impl<'a> Visit<'a> for Depth {
        fn enter_node(&mut self, _: AstKind<'a>) {
            self.now += 1;
            self.deepest = self.deepest.max(self.now);
        }

        fn leave_node(&mut self, _: AstKind<'a>) {
            self.now -= 1;
        }
    }
    let mut depth = Depth::default();
    depth.visit_program(program);
    depth.deepest > u32::from(MAX_NESTING)
}

/// Counts each kind of construct apart, so that `f({ a: [` repeated is as deep as it looks, not three times that.
pub(crate) fn check_tree(nodes: &AstNodes) -> Result<(), Problem> {
    if nodes.len() <= usize::from(MAX_NESTING) {
        return Ok(());
    }
    // Nodes are stored parents first, so one pass finds plain depth, which clears nearly every file.
    let mut depths = vec![0u32; nodes.len()];
    let mut deepest = 0;
    for (id, _) in nodes.iter_enumerated().skip(1) {
        depths[id.index()] = depths[nodes.parent_id(id).index()] + 1;
        deepest = deepest.max(depths[id.index()]);
    }
    if deepest <= u32::from(MAX_NESTING) {
        return Ok(());
    }
    let mut path: Vec<Option<usize>> = Vec::new();
    let mut open = [0u16; 256];
    for (id, node) in nodes.iter_enumerated() {
        for closed in path.drain(depths[id.index()] as usize..).flatten() {
            open[closed] -= 1;
        }
        let kind = (!continues_chain(node.kind(), nodes.parent_kind(id))).then(|| node.kind().ty() as usize);
        path.push(kind);
        if let Some(kind) = kind {
            open[kind] += 1;
            if open[kind] > MAX_NESTING {
                return Err(Problem::TooDeep);
            }
        }
    }
    Ok(())
}

/// `a + b + c`, `a.b().c()` and `else if` read as flat, although their trees lean to one side.
fn continues_chain(node: AstKind, parent: AstKind) -> bool {
    match (node, parent) {
        (AstKind::IfStatement(inner), AstKind::IfStatement(outer)) => outer.consequent.span() != inner.span,
        _ => node.span().start == parent.span().start && !matches!(node, AstKind::ParenthesizedExpression(_)),
    }
}

#[cfg(test)]
mod tests {
    use fallow_host::{SlashPath, parallel};

    use crate::{FileFacts, Language, Problem, Wanted};

    fn problem(code: &str) -> Option<Problem> {
        let language = Language::of(&SlashPath::new("a.tsx")).unwrap();
        let wanted = Wanted::EVERYTHING;
        let with = |wanted| parallel::with_workers(Some(1), || FileFacts::extract(code, language, wanted).problem);
        let problem = with(wanted).unwrap();
        assert_eq!(with(Wanted { tokens: true, ..Wanted::default() }).unwrap(), problem, "without the binder");
        problem
    }

    fn nest(open: &str, close: &str, depth: usize) -> String {
        format!("{}x{}", open.repeat(depth), close.repeat(depth))
    }

    const CONSTRUCTS: &[(&str, &str)] = &[
        ("[", "]"),
        ("(", ")"),
        ("f({a:", "})"),
        ("!", ""),
        ("x => ", ""),
        ("a ? b : ", ""),
        ("if (a) ", ""),
        ("function f() {", "}"),
        ("<a>", "</a>"),
        ("`${", "}`"),
        ("new ", ""),
    ];

    #[test]
    fn nesting_up_to_the_limit_is_analyzed() {
        for (open, close) in CONSTRUCTS {
            assert_eq!(problem(&nest(open, close, 1000)), None, "{open}");
        }
    }

    #[test]
    fn nesting_past_the_limit_is_refused() {
        for (open, close) in CONSTRUCTS {
            for depth in [1100, 200_000] {
                let problem = problem(&nest(open, close, depth));
                assert!(matches!(problem, Some(Problem::TooDeep | Problem::TooLong)), "{open} x {depth}: {problem:?}");
            }
        }
    }

    #[test]
    fn flat_chains_and_long_files_without_semicolons_are_analyzed() {
        for link in [" + a", ".b()", " || a === 1", "\nx.y = z", "\nexport const a: B<C> = 1"] {
            assert_eq!(problem(&format!("a{}", link.repeat(20_000))), None, "{link}");
        }
    }
}
