//! The navigation tools. Each is one question to the index, answered in compact text or in JSON.

pub mod context;
pub mod trace;

use std::sync::{Arc, Mutex};

use fallow_graph::Session;
use fallow_host::{Error, SlashPath};
use fallow_navigate::{Index, Page};
use fallow_syntax::{FileFacts, Wanted};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::run::Run;
use crate::{CommonParams, Context, ReportFooter, ReportHeader};

pub(crate) const WANTED: Wanted = Wanted { modules: true, outline: true, ..Wanted::NOTHING };

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct NavigationParams {
    /// text (default) or json.
    // The command line has its own `--format`, and programs always get JSON.
    #[arg(skip)]
    pub format: Option<AnswerFormat>,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum AnswerFormat {
    Text,
    Json,
}

#[derive(Serialize, Tsify)]
pub struct NavigationOutput<T> {
    /// The name of the tool.
    kind: &'static str,
    #[tsify(type = "1")]
    schema_version: u32,
    #[serde(flatten)]
    pub header: ReportHeader,
    #[serde(flatten)]
    #[tsify(type = "T")]
    pub answer: T,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl<T> NavigationOutput<T> {
    /// The answer, then what makes it incomplete.
    pub(crate) fn text(&self, write: impl FnOnce(&T, &mut Page)) -> String {
        let mut page = Page::default();
        write(&self.answer, &mut page);
        self.footer.warnings.iter().for_each(|warning| page.line(0, &format!("Warning: {warning}")));
        page.finish()
    }
}

impl NavigationParams {
    pub(crate) fn run<T: Send>(
        &self,
        context: &Context,
        kind: &'static str,
        answer: impl FnOnce(&Run, &Index) -> Result<T, Error> + Send,
    ) -> Result<NavigationOutput<T>, Error> {
        let report = |run: &Run| {
            let index = run.index();
            let answer = run.stage("answer", || answer(run, &index))?;
            let mut footer = run.footer(Vec::new(), Vec::new());
            footer.workspace_diagnostics.retain(|it| it.degrades_analysis);
            if context.one_shot {
                std::mem::forget(index);
            }
            Ok(NavigationOutput { kind, schema_version: 1, header: run.header(), answer, footer })
        };
        context.analyze(&self.common, |_| WANTED, report)?
    }
}

/// The last index, for as long as nothing that it was built from has changed.
#[derive(Default)]
pub struct KeptIndex(Mutex<Option<(Sources, Arc<Index>)>>);

/// All that an index depends on. A `FactStore` gives the same facts for the same bytes.
struct Sources {
    root: SlashPath,
    modules: Vec<(SlashPath, Arc<FileFacts>, Vec<fallow_graph::Link>)>,
    entries: Vec<fallow_graph::EntryPoint>,
}

impl Sources {
    fn of(session: &Session) -> Self {
        let modules = session.modules.iter().map(|it| (it.path.clone(), it.facts.clone(), it.links.raw.clone()));
        Self { root: session.project.root.clone(), modules: modules.collect(), entries: session.entry_points() }
    }

    fn are_those_of(&self, session: &Session) -> bool {
        let mut modules = self.modules.iter().zip(&session.modules);
        self.root == session.project.root
            && self.modules.len() == session.modules.len()
            && modules.all(|((path, facts, links), it)| {
                *path == it.path && Arc::ptr_eq(facts, &it.facts) && *links == it.links.raw
            })
            && self.entries == session.entry_points()
    }
}

impl Run<'_> {
    /// A fresh index of all languages, for this run's session or one beside it. The session needs [`WANTED`].
    pub(crate) fn index_of(&self, session: &Session) -> Index {
        self.stage("index", || Index::new(&[session.linked_files()]))
    }

    /// The session needs [`WANTED`].
    pub(crate) fn index(&self) -> Arc<Index> {
        let build = || Arc::new(self.index_of(self.session));
        let Some(KeptIndex(kept)) = self.context.kept_index.as_deref() else { return build() };
        let lock = || kept.lock().expect("nothing panics under this lock");
        let known = lock().as_ref().filter(|(sources, _)| sources.are_those_of(self.session)).map(|(_, it)| it.clone());
        known.unwrap_or_else(|| {
            let index = build();
            *lock() = Some((Sources::of(self.session), index.clone()));
            index
        })
    }
}
