//! The hashes by which a function is known in another checkout. Stored uploads hold them, so they cannot change.

use fallow_graph::{Module, Session};
use fallow_uploads::Upload;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::naming;

pub(super) struct Signed {
    pub hash: String,
    /// One for each of the module's `facts.functions`.
    pub functions: Vec<Signature>,
}

pub(super) struct Signature {
    pub name: String,
    pub hash: String,
}

pub(super) fn sign(session: &Session, module: &Module) -> Signed {
    let text = session.project.read_text(&module.path).unwrap_or_default();
    let named = naming::functions_from(session, module, 0);
    let hashes = Vec::from_iter(module.facts.functions.iter().zip(&named).map(|(function, named)| {
        let [start, end] = [function.offset, function.end].map(|at| module.facts.lines.source_offset(at) as usize);
        hash_of(text.get(start..end).unwrap_or_default(), xxh3_64_with_seed(named.name.as_bytes(), 0))
    }));
    let mut copies = FxHashMap::<u64, u64>::default();
    hashes.iter().for_each(|&hash| *copies.entry(hash).or_default() += 1);
    let functions = named.into_iter().zip(hashes).map(|(mut named, hash)| {
        // Twins go by the code before them and by their order, which one more or one fewer may shift.
        let hash = match copies[&hash] {
            1 => hash,
            twins => xxh3_64_with_seed([named.identity, twins].map(u64::to_le_bytes).as_flattened(), hash),
        };
        named.name.truncate(named.name.floor_char_boundary(Upload::MOST_NAME_BYTES));
        Signature { name: named.name, hash: format!("{hash:016x}") }
    });
    Signed { hash: format!("{:016x}", hash_of(&text, 0)), functions: functions.collect() }
}

fn hash_of(text: &str, seed: u64) -> u64 {
    match text.contains('\r') {
        true => xxh3_64_with_seed(text.replace("\r\n", "\n").replace('\r', "\n").as_bytes(), seed),
        false => xxh3_64_with_seed(text.as_bytes(), seed),
    }
}
