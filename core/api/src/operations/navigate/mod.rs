//! The navigation tools. Each is one question to the index, answered in compact text or in JSON.

pub mod change_impact;
pub mod context;
pub mod map;
pub mod search;
pub mod trace;

use std::sync::{Arc, Mutex};

use fallow_graph::Session;
use fallow_host::{Error, SlashPath};
use fallow_languages::Sources as OtherSources;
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
            let diagnostics = [run.session.diagnostics(), index.gaps.clone()].concat();
            let mut footer = run.footer_with(diagnostics, Vec::new(), Vec::new());
            footer.source_files = index.files.len();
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
    others: Arc<OtherSources>,
}

impl Sources {
    fn of(session: &Session, others: OtherSources) -> Self {
        let modules = session.modules.iter().map(|it| (it.path.clone(), it.facts.clone(), it.links.raw.clone()));
        Self {
            root: session.project.root.clone(),
            modules: modules.collect(),
            entries: session.entry_points(),
            others: Arc::new(others),
        }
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
        self.link(session, &self.other_sources(session))
    }

    /// The files in Python, Rust and Go. Those that the kept index was built from are not parsed again.
    pub(crate) fn other_sources(&self, session: &Session) -> OtherSources {
        let kept = self.context.kept_index.as_deref().and_then(|KeptIndex(kept)| {
            kept.lock().expect("nothing panics under this lock").as_ref().map(|(sources, _)| sources.others.clone())
        });
        self.stage("languages", || OtherSources::load(&session.project, kept.as_deref()))
    }

    pub(crate) fn link(&self, session: &Session, others: &OtherSources) -> Index {
        let families = || Vec::from_iter([session.linked_files()].into_iter().chain(others.link()));
        let mut index = self.stage("index", || Index::new(&families()));
        index.gaps.clone_from(&others.gaps);
        index
    }

    /// The session needs [`WANTED`].
    pub(crate) fn index(&self) -> Arc<Index> {
        let others = self.other_sources(self.session);
        let build = |others: &OtherSources| Arc::new(self.link(self.session, others));
        let Some(KeptIndex(kept)) = self.context.kept_index.as_deref() else { return build(&others) };
        let lock = || kept.lock().expect("nothing panics under this lock");
        let is_current = |sources: &Sources| *sources.others == others && sources.are_those_of(self.session);
        let known = lock().as_ref().filter(|(sources, _)| is_current(sources)).map(|(_, it)| it.clone());
        known.unwrap_or_else(|| {
            let index = build(&others);
            *lock() = Some((Sources::of(self.session, others), index.clone()));
            index
        })
    }
}
