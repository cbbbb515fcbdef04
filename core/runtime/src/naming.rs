//! Gives each function of a file a name, and an identity that no edit elsewhere changes.

use fallow_graph::{Module, Session};
use fallow_syntax::{DefinitionId, FunctionMetrics, Outline};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// How much of the text before a function without a name tells it from its neighbours.
const LEAD_BYTES: usize = 120;

pub(crate) struct Named {
    /// Such as `Cart.add` or `Cart.add.<arrow>`.
    pub name: String,
    pub identity: u64,
    /// The place of the function around it, in the same list.
    pub outer: Option<usize>,
    /// The innermost definition around it.
    pub holder: Option<DefinitionId>,
    /// It is what `holder` defines, and not just something inside that.
    pub is_definition: bool,
}

/// One for each of the module's `facts.functions`.
pub(crate) fn functions_of(session: &Session, module: &Module) -> Vec<Named> {
    functions_from(session, module, xxh3_64_with_seed(module.path.as_bytes(), 0))
}

/// With identities that start from `file_seed` in place of the file's path.
pub(crate) fn functions_from(session: &Session, module: &Module, file_seed: u64) -> Vec<Named> {
    let (functions, outline) = (&module.facts.functions, &module.facts.outline);
    let needs_text = functions.iter().any(is_nameless);
    let text = needs_text.then(|| session.project.read_text(&module.path).ok()).flatten().unwrap_or_default();
    let (mut named, mut namesakes) = (Vec::<Named>::new(), FxHashMap::<u64, u64>::default());
    for function in functions {
        let mut around = std::iter::successors(named.len().checked_sub(1), |&at| named[at].outer);
        let outer = around.find(|&at| (functions[at].offset..functions[at].end).contains(&function.offset));
        let holder = definition_around(outline, function.offset);
        let is_definition = holder.is_some_and(|id| {
            let is_its_value =
                outline.definitions[id].name == function.name || outline.anchored_at(function.offset) == Some(id);
            is_its_value && outer.is_none_or(|at| named[at].holder != holder)
        });
        let lineage = std::iter::successors(holder, |&id| outline.definitions[id].parent);
        let mut names = Vec::from_iter(lineage.map(|id| outline.definitions[id].name.as_str()));
        names.reverse();
        names.extend((!is_definition).then_some(function.name.as_str()));
        let name = names.join(".");

        let seed = outer.map_or(file_seed, |at| named[at].identity);
        let mut key = xxh3_64_with_seed(name.as_bytes(), seed);
        if is_nameless(function) && !is_definition {
            key = xxh3_64_with_seed(&lead(&text, module.facts.lines.source_offset(function.offset) as usize), key);
        }
        let ordinal = *namesakes.entry(key).and_modify(|earlier| *earlier += 1).or_default();
        let identity = xxh3_64_with_seed(&ordinal.to_le_bytes(), key);
        named.push(Named { name, identity, outer, holder, is_definition });
    }
    named
}

fn is_nameless(function: &FunctionMetrics) -> bool {
    function.name.starts_with('<')
}

fn definition_around(outline: &Outline, offset: u32) -> Option<DefinitionId> {
    let last = outline.definitions.raw.partition_point(|it| it.span.start <= offset).checked_sub(1);
    std::iter::successors(last.map(DefinitionId::new), |&id| outline.definitions[id].parent)
        .find(|&id| outline.definitions[id].span.contains(&offset))
}

/// The last line of code before `offset`, without spaces: `app.get("/users",` for a handler.
fn lead(text: &str, offset: usize) -> Vec<u8> {
    let before = text.as_bytes().get(offset.saturating_sub(LEAD_BYTES)..offset).unwrap_or_default();
    let line = before.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    line.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect()
}
