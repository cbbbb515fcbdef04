//! Removes dead code so that what is left compiles and runs as before.
//!
//! A fix is planned wholly in memory. Each round analyzes the project as the rounds before left it and turns the
//! confident findings into edits, until one changes nothing. Only then is anything written.

mod bystanders;
mod catalog;
mod draft;
mod manifest;
mod report;
mod round;
mod script;
mod tasks;
mod text;
mod write;

use std::collections::BTreeSet;
use std::sync::Arc;

use fallow_findings::scope::Scope;
use fallow_graph::Session;
use fallow_host::{Error, SlashPath};
use fallow_project::{OpenOptions, Project};
use fallow_syntax::Wanted;

use bystanders::Bystanders;
use draft::Draft;
pub use report::{Fix, FixReport, FixTarget, HeldBack, Hold};
use round::Round;

/// The facts that a session must have for a fix.
pub fn wanted() -> Wanted {
    Wanted { modules: true, ..Wanted::default() }
}

/// Why a finding is left as it is: the kind of reason, and the reason in words.
type Refusal = (Hold, String);

pub struct Fixer<'a> {
    /// The project as it is on disk.
    pub session: &'a Session,
    /// How that was opened.
    pub open: &'a OpenOptions,
    pub scope: &'a Scope,
    pub show_cascade: bool,
    pub delete_files: bool,
    /// The ids of findings that have been proven wrong.
    pub refuted: &'a [String],
}

pub struct Plan {
    draft: Draft,
    fixes: Vec<Fix>,
    held_back: Vec<HeldBack>,
    unused_files_kept: usize,
}

impl Fixer<'_> {
    pub fn plan(&self) -> Result<Plan, Error> {
        self.plan_from(Some(self.session), &BTreeSet::new())
    }

    /// Writes a plan. A file that has changed since is skipped, and the rest is planned anew around it, since other
    /// edits may rest on its own. With `is_stale`, enough time has passed for any file to have changed.
    pub fn apply(&self, approved: &Plan, is_stale: bool) -> Result<FixReport, Error> {
        let (mut frozen, mut again) = (BTreeSet::new(), None);
        if is_stale {
            again = Some(self.plan_from(None, &frozen)?);
        }
        loop {
            let plan = again.as_ref().unwrap_or(approved);
            let changed = plan.draft.departures_from(&approved.draft);
            if changed.is_empty() {
                write::write_all(&self.session.project, &plan.draft)?;
                return Ok(plan.report(true));
            }
            frozen.extend(changed);
            again = Some(self.plan_from(None, &frozen)?);
        }
    }

    /// `on_disk` spares the first round its own parse. No file of `frozen` is touched.
    fn plan_from(&self, mut on_disk: Option<&Session>, frozen: &BTreeSet<SlashPath>) -> Result<Plan, Error> {
        let project = &self.session.project;
        let (mut draft, mut fixes, mut bystanders) = (Draft::new(project), Vec::new(), None);
        loop {
            let opened = on_disk.is_none().then(|| self.open_on(&draft, project.production)).transpose()?;
            let asked = on_disk.take().or(opened.as_ref()).expect("one of the two is there");
            // Production mode leaves the tests out, and they have to go on working.
            let with_tests = project.production.then(|| self.open_on(&draft, false)).transpose()?;
            let session = with_tests.as_ref().unwrap_or(asked);
            let bystanders = bystanders.get_or_insert_with(|| Bystanders::find(session));
            let (tasks, unused_files_kept) = tasks::gather(self, &draft, asked, with_tests.as_ref());
            let (done, held_back) = Round::new(session, bystanders, frozen, &mut draft).run(tasks);
            if done.is_empty() {
                return Ok(Plan { draft, fixes, held_back, unused_files_kept });
            }
            fixes.extend(done);
        }
    }

    fn open_on(&self, draft: &Draft, production: bool) -> Result<Session, Error> {
        let options = OpenOptions { production: Some(production), ..self.open.clone() };
        Ok(Session::load(Project::open(Arc::new(draft.clone()), &options)?, wanted()))
    }
}

impl Plan {
    pub fn preview(&self) -> FixReport {
        self.report(false)
    }

    pub fn is_empty(&self) -> bool {
        self.fixes.is_empty()
    }
}
