//! The exact references to one export or member.

use std::collections::BTreeSet;

use fallow_host::Error;
use fallow_trace::{SymbolTrace, find_module};
use serde::Serialize;
use tsify::Tsify;

use crate::bridge::{Answer, Found};
use crate::install::Install;
use crate::question::{Question, Sought, unread};
use crate::{CheckedReference, Checker, Proof, ProofGap, ProofGapKind, SymbolNamespace, first_of};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct SymbolProof {
    /// A class or an enum is in both.
    pub namespaces: Vec<SymbolNamespace>,
    /// With the statements that export it, and for a member those that it overrides or that override it.
    pub declarations: Vec<CheckedReference>,
    pub total_references: usize,
    /// How many files hold them.
    pub total_files: usize,
    pub references: Vec<CheckedReference>,
    pub total_possible_references: usize,
    /// For a member: reads that types neither tie to it nor rule out.
    pub possible_references: Vec<CheckedReference>,
    pub total_aliases: usize,
    pub aliases: Vec<SymbolAlias>,
    pub total_re_export_hops: usize,
    pub re_export_hops: Vec<ReExportHop>,
    #[serde(flatten)]
    pub proof: Proof,
}

/// A place that gives the symbol another name.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct SymbolAlias {
    pub file: String,
    pub line: u32,
    pub name: String,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ReExportHop {
    pub file: String,
    pub line: u32,
    /// The file that it takes the symbol from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    pub exported_as: String,
    pub is_star: bool,
    pub namespace: SymbolNamespace,
}

impl Checker<'_> {
    /// What the checker has to add to `trace`, with at most `limit` items in each list.
    pub fn prove(&self, trace: &SymbolTrace, limit: usize) -> Result<SymbolProof, Error> {
        let (install, question) = self.question_about(trace)?;
        let answer = self.ask(&install, std::slice::from_ref(&question), None)?;
        let Found { namespaces, references: all } = &answer.found[0];
        let proven = || all.iter().filter(|it| it.is_proven());
        let plain = || proven().filter(|it| !it.is_declaration() && !it.is_re_export());
        let (references, total_references) = first_of(plain().cloned(), limit);
        let (possible_references, total_possible_references) =
            first_of(all.iter().filter(|it| !it.is_proven()).cloned(), limit);
        let (aliases, total_aliases) = first_of(aliases(all, &question), limit);
        let (re_export_hops, total_re_export_hops) = first_of(proven().filter(|it| it.is_re_export()).map(hop), limit);
        Ok(SymbolProof {
            namespaces: namespaces.clone(),
            declarations: proven().filter(|it| it.is_declaration()).take(limit).cloned().collect(),
            total_references,
            total_files: BTreeSet::from_iter(plain().map(|it| &it.file)).len(),
            references,
            total_possible_references,
            possible_references,
            total_aliases,
            aliases,
            total_re_export_hops,
            re_export_hops,
            proof: Proof::new(&answer, self.gaps_beside(trace, &question, &answer)),
        })
    }

    pub(crate) fn question_about(&self, trace: &SymbolTrace) -> Result<(Install, Question), Error> {
        let (file, name, member) = match trace {
            SymbolTrace::Export(it) => (&it.file, &it.export_name, None),
            SymbolTrace::Member(it) => (&it.declared_in, &it.owner_export, Some((it.member_name.clone(), it.line))),
        };
        let module = find_module(self.session, file)?;
        let install = Install::find(&self.session.project, [&self.session.modules[module].path.dir()])?;
        let sought = Sought { module, name: name.clone(), member, as_export: false, has_both_sides: true };
        Ok((install, self.questions(vec![sought]).remove(0)))
    }

    /// With a gap for each file in which fallow sees a use and the checker none.
    pub(crate) fn gaps_beside(&self, trace: &SymbolTrace, question: &Question, answer: &Answer) -> BTreeSet<ProofGap> {
        let found = &answer.found[0];
        let mut gaps = self.gaps(question, found, answer);
        if !found.namespaces.is_empty() {
            let is_seen = |file| found.references.iter().any(|it| it.file == file && it.kind != "declaration");
            let users = syntactic_users(trace);
            let missed = users.iter().filter(|user| !user.is_in_code || !is_seen(user.file)).map(|user| user.file);
            gaps.extend(missed.map(|file| {
                let unread = self.session.module_at(file).and_then(|module| unread(&self.session.modules[module]));
                unread.unwrap_or_else(|| ProofGapKind::UnfollowedUse.at(file))
            }));
        }
        gaps
    }
}

/// A file in which fallow sees a use.
pub(crate) struct User<'t> {
    pub file: &'t str,
    /// A script spells the name, unlike a template or a use of the whole module.
    pub is_in_code: bool,
}

pub(crate) fn syntactic_users(trace: &SymbolTrace) -> Vec<User<'_>> {
    match trace {
        SymbolTrace::Export(it) => {
            let direct = it.direct_references.iter().map(|it| (it, it.search_visibility != "unnamed"));
            let all = direct.chain(it.possible_references.iter().map(|it| (it, false)));
            // A config that holds the path of a file, as for an alias, reads no export of it.
            let all = all.filter(|(it, _)| it.kind != "path string");
            all.map(|(it, is_in_code)| User { file: &it.from_file, is_in_code }).collect()
        }
        SymbolTrace::Member(it) => {
            let exact = it.references.iter().filter(|it| it.matched == "exact");
            exact.map(|it| User { file: &it.from_file, is_in_code: it.line.is_some() }).collect()
        }
    }
}

fn aliases<'r>(references: &'r [CheckedReference], question: &'r Question) -> impl Iterator<Item = SymbolAlias> {
    let declared = references.iter().find(|it| it.kind == "declaration").map_or(&question.sought.name, |it| &it.name);
    let renames = move |it: &&CheckedReference| {
        let binds = matches!(&*it.kind, "import" | "export" | "re-export" | "destructure");
        question.sought.member.is_none() && binds && it.name != *declared && it.name != "default"
    };
    references.iter().filter(renames).map(|it| SymbolAlias {
        file: it.file.clone(),
        line: it.line,
        name: it.name.clone(),
    })
}

fn hop(reference: &CheckedReference) -> ReExportHop {
    let CheckedReference { file, line, from, name, kind, namespace, .. } = reference.clone();
    ReExportHop { file, line, from, exported_as: name, is_star: kind == "star-re-export", namespace }
}
