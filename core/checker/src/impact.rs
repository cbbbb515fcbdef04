//! What a change to one export or member reaches.

use std::collections::BTreeSet;

use fallow_graph::Module;
use fallow_host::Error;
use fallow_project::is_test_path;
use fallow_trace::SymbolTrace;
use serde::Serialize;
use tsify::Tsify;

use crate::bridge::Spread;
use crate::question::unread;
use crate::symbol::{User, syntactic_users};
use crate::{AffectedFile, CheckedReference, Checker, Proof, first_of};

const MOST_LINES: usize = 10;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct SymbolImpact {
    pub total_consumers: usize,
    /// The files that refer to it, which a rename has to touch.
    pub consumers: Vec<SymbolConsumer>,
    pub total_affected_files: usize,
    /// The other files that the change reaches, tests aside, nearest first.
    pub affected_files: Vec<AffectedFile>,
    pub total_targeted_tests: usize,
    /// The tests that it reaches, nearest first.
    pub targeted_tests: Vec<AffectedFile>,
    #[serde(flatten)]
    pub proof: Proof,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct SymbolConsumer {
    pub file: String,
    pub total_references: usize,
    /// The first few.
    pub lines: Vec<u32>,
    pub kinds: Vec<String>,
    /// The first few declarations that hold the references.
    pub within: Vec<String>,
}

impl Checker<'_> {
    /// With at most `limit` items in each list.
    pub fn impact(&self, trace: &SymbolTrace, limit: usize) -> Result<SymbolImpact, Error> {
        let (session, (install, question)) = (self.session, self.question_about(trace)?);
        let module_at = |path: &str| session.module_at(path).map(|id| &session.modules[id]);
        let is_unseen = |user: &User| !user.is_in_code || module_at(user.file).and_then(unread).is_some();
        let unseen = syntactic_users(trace).into_iter().filter(is_unseen);
        let unseen_users: Vec<String> = unseen.map(|user| user.file.to_owned()).collect();
        let mut within = question.files.clone();
        within.extend(unseen_users.iter().filter_map(|file| session.module_at(file)));
        within.extend(self.tracer.closure(&Vec::from_iter(within.iter().copied())).into_keys());
        let spread = Spread { within, unseen_users };
        let answer = self.ask(&install, std::slice::from_ref(&question), Some(&spread))?;

        let reached = BTreeSet::from_iter(answer.affected.iter().map(|it| &*it.file));
        let mut gaps = self.gaps_beside(trace, &question, &answer);
        gaps.extend(answer.flaws.iter().filter(|flaw| reached.contains(&*flaw.file)).map(|flaw| flaw.gap()));
        gaps.extend(reached.iter().filter_map(|file| unread(module_at(file)?)));

        let is_direct = |it: &&CheckedReference| it.is_proven() && !it.is_declaration() && it.kind != "doc";
        let direct: Vec<&CheckedReference> = answer.found[0].references.iter().filter(is_direct).collect();
        let consuming = BTreeSet::from_iter(direct.iter().map(|it| &*it.file));
        let (tests, others): (Vec<_>, Vec<_>) =
            answer.affected.iter().cloned().partition(|it| module_at(&it.file).is_some_and(is_test));
        let (consumers, total_consumers) = first_of(direct.chunk_by(|a, b| a.file == b.file).map(consumer), limit);
        let (affected_files, total_affected_files) =
            first_of(others.into_iter().filter(|it| !consuming.contains(&*it.file)), limit);
        let (targeted_tests, total_targeted_tests) = first_of(tests, limit);
        Ok(SymbolImpact {
            total_consumers,
            consumers,
            total_affected_files,
            affected_files,
            total_targeted_tests,
            targeted_tests,
            proof: Proof::new(&answer, gaps),
        })
    }
}

/// A file that a runner runs, unlike the helpers and stories beside it.
fn is_test(module: &Module) -> bool {
    let name = module.path.file_name();
    let is_in_test_folder = module.path.split('/').any(|folder| matches!(folder, "__tests__" | "test" | "tests"));
    let is_helper = !module.facts.module.exports.is_empty() || module.folder.is_some();
    module.language.is_script() && !name.contains(".stor") && (is_test_path(name) || (is_in_test_folder && !is_helper))
}

fn consumer(references: &[&CheckedReference]) -> SymbolConsumer {
    fn few<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
        BTreeSet::from_iter(items).into_iter().take(MOST_LINES).collect()
    }
    SymbolConsumer {
        file: references[0].file.clone(),
        total_references: references.len(),
        lines: few(references.iter().map(|it| it.line)),
        kinds: few(references.iter().map(|it| it.kind.clone())),
        within: few(references.iter().filter_map(|it| it.within.clone())),
    }
}
