//! Finds an export by name, through `export *` chains of any depth.

use std::sync::{Mutex, OnceLock};

use fallow_syntax::{Export, ExportId, ExportSource, ImportKind, Name};
use oxc_index::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::{Module, ModuleId, Session};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExportRef {
    pub module: ModuleId,
    pub export: ExportId,
}

/// A name has several exports when stars clash, or lead to one file for each platform.
type Table = FxHashMap<Name, SmallVec<[ExportRef; 1]>>;

/// Up to this many re-exports are quicker to follow again than to remember.
const SHORT_CHAIN: usize = 16;

/// A table is built when a module is first asked about, so barrels that nobody imports from cost nothing.
pub struct ExportIndex {
    tables: IndexVec<ModuleId, OnceLock<Table>>,
    /// Whether each export far down a chain leads to a type, or asking about all would take the square of its length.
    far_types: Mutex<FxHashMap<ExportRef, bool>>,
}

impl ExportIndex {
    pub(crate) fn new(modules: &IndexVec<ModuleId, Module>) -> Self {
        Self { tables: modules.iter().map(|_| OnceLock::new()).collect(), far_types: Mutex::default() }
    }
}

impl Session {
    /// The exports that importing `name` from `module` reaches: its own, or those that its stars forward.
    pub fn find_export(&self, module: ModuleId, name: &str) -> &[ExportRef] {
        self.export_table(module).get(name).map_or(&[], |found| found)
    }

    /// Every export that can be imported from `module`, in no particular order.
    pub fn visible_exports(&self, module: ModuleId) -> impl Iterator<Item = ExportRef> {
        self.export_table(module).values().flatten().copied()
    }

    pub fn export(&self, export: ExportRef) -> &Export {
        &self.modules[export.module].facts.module.exports[export.export]
    }

    /// An export, then each one that it re-exports by name, down to the declaration.
    pub fn forwarding_chain(&self, export: ExportRef) -> impl Iterator<Item = ExportRef> {
        let forwarded = |export: &ExportRef| match &self.export(*export).source {
            ExportSource::Named(import, name) => self.modules[export.module].links[*import]
                .targets
                .iter()
                .find_map(|target| self.find_export(*target, name).first())
                .copied(),
            _ => None,
        };
        // Only a loop of re-exports could be longer.
        std::iter::successors(Some(export), forwarded).take(2 * self.modules.len())
    }

    /// A re-export need not say `type` to forward one.
    pub fn is_type(&self, export: ExportRef) -> bool {
        let mut chain = self.forwarding_chain(export).peekable();
        let is_near = chain.by_ref().take(SHORT_CHAIN).any(|export| self.export(export).is_type);
        if is_near || chain.peek().is_none() {
            return is_near;
        }
        let mut known = self.exports().far_types.lock().expect("nothing panics under this lock");
        let mut passed = Vec::new();
        let answer = chain.find_map(|export| {
            passed.push(export);
            known.get(&export).copied().or(self.export(export).is_type.then_some(true))
        });
        known.extend(passed.into_iter().map(|export| (export, answer == Some(true))));
        answer == Some(true)
    }

    fn export_table(&self, module: ModuleId) -> &Table {
        self.exports().tables[module].get_or_init(|| build_table(&self.modules, module))
    }
}

enum Step {
    Enter(ModuleId),
    Leave(ModuleId),
}

fn build_table(modules: &IndexVec<ModuleId, Module>, top: ModuleId) -> Table {
    let mut table = Table::default();
    let mut seen = FxHashSet::default();
    // A barrel's own export hides the same name further down; this counts such barrels on the current path.
    let mut hidden: FxHashMap<&str, u32> = FxHashMap::default();
    let mut steps = vec![Step::Enter(top)];
    while let Some(step) = steps.pop() {
        match step {
            Step::Enter(module) if seen.insert(module) => {
                let exports = &modules[module].facts.module.exports;
                for (export, facts) in exports.iter_enumerated() {
                    // A star never forwards `default`.
                    if (module == top || facts.name != "default")
                        && hidden.get(facts.name.as_str()).is_none_or(|count| *count == 0)
                    {
                        table.entry(facts.name.clone()).or_default().push(ExportRef { module, export });
                    }
                }
                let stars = modules[module].imports().filter(|(import, _)| import.kind == ImportKind::Star);
                let mut below = stars.flat_map(|(_, link)| &link.targets).peekable();
                if below.peek().is_some() {
                    exports.iter().for_each(|export| *hidden.entry(&export.name).or_default() += 1);
                    steps.push(Step::Leave(module));
                    steps.extend(below.map(|&target| Step::Enter(target)));
                }
            }
            Step::Enter(_) => {}
            Step::Leave(module) => {
                modules[module]
                    .facts
                    .module
                    .exports
                    .iter()
                    .for_each(|export| *hidden.entry(&export.name).or_default() -= 1);
            }
        }
    }
    table
}
