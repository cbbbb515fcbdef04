//! Barrels that re-export each other.

use fallow_graph::ModuleId;
use fallow_syntax::{ExportSource, ImportKind};
use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::cycles;

pub(crate) const RULE: Rule = Rule {
    id: "re-export-cycle",
    key: "re-export-cycle",
    flag: "re-export-cycles",
    title: "Re-export cycles",
    why: "These files forward each other's exports, so a name can go round without ever being declared.",
    default: Severity::Warn,
};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ReExportCycle {
    #[tsify(type = "string[]")]
    pub files: Vec<SlashPath>,
    #[tsify(type = "\"multi-node\" | \"self-loop\"")]
    pub kind: &'static str,
    pub line: u32,
    pub col: u32,
}

pub(crate) fn check(context: &Context) -> Vec<Draft<ReExportCycle>> {
    let modules = &context.session.modules;
    let (mut edges, mut loops) = (Vec::new(), Vec::new());
    for (id, module) in context.reportable() {
        let facts = &module.facts.module;
        let named: FxHashSet<_> = facts
            .exports
            .iter()
            .filter_map(|export| if let ExportSource::Named(import, _) = export.source { Some(import) } else { None })
            .collect();
        for (import, written) in facts
            .imports
            .iter_enumerated()
            .filter(|(import, written)| written.kind == ImportKind::Star || named.contains(import))
        {
            match module.links[import].targets.first() {
                Some(&target) if target != id => edges.push((id.index(), target.index(), written.offset)),
                Some(_) if written.kind == ImportKind::Star && module.links[import].targets.len() == 1 => {
                    loops.push(vec![(id.index(), written.offset)])
                }
                _ => {}
            }
        }
    }
    loops.dedup_by_key(|steps| steps[0].0);
    loops.extend(cycles::find(modules.len(), edges).into_iter().map(|cycle| cycle.steps));
    let draft = |steps: Vec<(usize, u32)>| {
        let start = modules[ModuleId::new(steps[0].0)].position(steps[0].1);
        let files = steps.iter().map(|(node, _)| modules[ModuleId::new(*node)].path.clone()).collect();
        Draft::sure(ReExportCycle {
            files,
            kind: if steps.len() == 1 { "self-loop" } else { "multi-node" },
            line: start.line,
            col: start.col,
        })
    };
    loops.into_iter().map(draft).collect()
}

impl Subject for ReExportCycle {
    fn places(&self) -> Vec<Place> {
        self.files
            .iter()
            .enumerate()
            .map(|(at, file)| Place { line: (at == 0).then_some(self.line), ..Place::file(file) })
            .collect()
    }

    fn name(&self) -> String {
        cycles::arrows(cycles::short_names(&self.files))
    }

    fn identity(&self) -> String {
        format!("{}:{}", self.kind, self.files.iter().map(SlashPath::as_str).collect::<Vec<_>>().join("|"))
    }

    fn baseline_keys(&self, rule: &Rule) -> Vec<String> {
        vec![crate::baseline::sorted(&format!("{}:{}", rule.id, self.identity()))]
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        vec![
            Action::manual(
                "refactor-re-export-cycle",
                "Re-export from the declaring file rather than from the other barrel",
            ),
            Action::suppress_file(rule.id),
        ]
    }
}
