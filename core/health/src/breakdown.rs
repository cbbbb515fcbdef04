//! What each construct adds to a function's complexity. Few runs ask, so the files of the findings are parsed again.

use fallow_graph::{Module, Session};
use fallow_host::parallel::prelude::*;
use fallow_project::CyclomaticPolicy;
use fallow_syntax::{Increment, complexity_increments, with_tree};
use rustc_hash::FxHashMap;
use serde::Serialize;
use tsify::Tsify;

use crate::{ComplexFunction, Exceeded, HealthFinding};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ComplexityContribution {
    pub line: u32,
    pub col: u32,
    #[tsify(type = "\"cyclomatic\" | \"cognitive\"")]
    pub metric: &'static str,
    /// The construct, such as `if`, `else-if`, `for-of`, `case` or `logical-and`.
    pub kind: &'static str,
    pub weight: u32,
    /// The part of `weight` that is for its depth.
    pub nesting: u32,
}

/// The weights add up to the cognitive complexity, and to one less than the cyclomatic.
pub fn add_contributions<'f>(session: &Session, findings: impl Iterator<Item = &'f mut HealthFinding>) {
    let mut by_module: FxHashMap<_, Vec<&mut ComplexFunction>> = FxHashMap::default();
    for finding in findings.filter(|finding| finding.exceeded != Exceeded::FileLines) {
        if let Some(module) = session.module_at(&finding.path) {
            by_module.entry(module).or_default().push(&mut finding.subject);
        }
    }
    let counts_all = session.project.config.health.cyclomatic_policy == CyclomaticPolicy::Standard;
    Vec::from_iter(by_module).into_par_iter().for_each(|(id, functions)| {
        let module = &session.modules[id];
        let text = session.project.read_text(&module.path).unwrap_or_default();
        let increments = with_tree(&text, module.language, |tree| complexity_increments(tree.nodes().program()));
        for function in functions {
            function.contributions = increments.as_ref().map(|all| {
                let own = all.get(&function.offset).into_iter().flatten().filter(|it| counts_all || !it.is_membership);
                let mut contributions: Vec<_> = own.map(|increment| contribution(module, increment)).collect();
                contributions.sort_by_key(|it| (it.line, it.col, it.metric == "cognitive"));
                contributions
            });
        }
    });
}

fn contribution(
    module: &Module,
    &Increment { offset, kind, is_cognitive, nesting, .. }: &Increment,
) -> ComplexityContribution {
    let (position, metric) = (module.position(offset), if is_cognitive { "cognitive" } else { "cyclomatic" });
    ComplexityContribution { line: position.line, col: position.col, metric, kind, weight: 1 + nesting, nesting }
}
