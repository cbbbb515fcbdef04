//! How likely a symbol is to be what anyone looks for, whatever they ask.

use super::corpus::Corpus;
use crate::{Index, SymbolId, SymbolKind};

/// A symbol with fewer lines stands a little lower, down to 0.7 for one line.
const FULL_LINES: u32 = 40;

/// From 0 to 1.
pub fn standing(index: &Index, corpus: &Corpus, id: SymbolId) -> f32 {
    use SymbolKind::*;
    let symbol = &index.symbols[id];
    let by_place = match (symbol.is_test, corpus.files[symbol.file].is_sample) {
        (true, _) => 0.5,
        (_, true) => 0.6,
        _ => 1.0,
    };
    let by_kind = match (symbol.kind, symbol.parent.map(|it| index.symbols[it].kind)) {
        (Interface | Type, _) | (_, Some(Interface | Type)) => 0.65,
        (Module, _) => 0.65,
        (Variable | Property, _) | (_, Some(Function | Method)) => 0.8,
        _ => 1.0,
    };
    let lines = (symbol.last_line.saturating_sub(symbol.first_line) + 1).min(FULL_LINES);
    let by_size = libm::powf(lines as f32 / FULL_LINES as f32, 0.1);
    let is_shared = index.incoming(id).iter().any(|edge| index.symbols[edge.from].file != symbol.file);
    by_place * by_kind * by_size * if is_shared { 1.0 } else { 0.8 }
}

/// It is a test, a fixture or a sample.
pub fn is_aside(index: &Index, corpus: &Corpus, id: SymbolId) -> bool {
    index.symbols[id].is_test || corpus.files[index.symbols[id].file].is_sample
}
