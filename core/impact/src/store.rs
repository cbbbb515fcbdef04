//! One project's folder in the ledger. Each choice has a file of its own, so that none can overwrite another.

use fallow_host::{Error, Host, SlashPath};
use fallow_project::find_repository;
use serde::{Deserialize, Serialize};

use crate::attribution::Snapshot;
use crate::files::Files;
use crate::ledger::Switch;
use crate::log::Log;
use crate::summary::Summary;
use crate::{ImpactEnabledSource, ImpactReport, Ledger, digest};

const TRACKING: &str = "tracking.json";
const ONBOARDING: &str = "onboarding.json";
const LABEL: &str = "label.json";
const REMINDER: &str = "reminder.json";
const WEEK_SECONDS: u64 = 7 * 24 * 60 * 60;
const MOST_POINTER_BYTES: u64 = 64 << 10;

#[derive(Serialize, Deserialize)]
struct Label {
    label: String,
}

#[derive(Serialize, Deserialize)]
struct Reminder {
    shown_at: u64,
}

pub struct Store<'a> {
    pub(crate) files: Files<'a>,
    ledger: Ledger<'a>,
    folder: SlashPath,
    /// The project's folder in this work tree, and in the main one. A store that was found by listing has neither.
    pub(crate) root: SlashPath,
    main_root: SlashPath,
}

impl<'a> Store<'a> {
    /// There is none in CI, or without a config folder.
    pub fn open(host: &'a dyn Host, root: &SlashPath) -> Option<Self> {
        let (ledger, main_root) = (Ledger::open(host)?, in_main_work_tree(host, root).unwrap_or_else(|| root.clone()));
        let folder = ledger.folder().join(&digest(main_root.as_str()));
        Some(Self { root: root.clone(), main_root, ..Self::at(ledger, folder) })
    }

    pub(crate) fn at(ledger: Ledger<'a>, folder: SlashPath) -> Self {
        Self { files: ledger.files, ledger, folder, root: SlashPath::default(), main_root: SlashPath::default() }
    }

    pub fn folder(&self) -> &SlashPath {
        &self.folder
    }

    pub fn is_tracking(&self) -> bool {
        self.tracking().is_ok_and(|(enabled, _)| enabled)
    }

    pub fn set_tracking(&self, enabled: bool) -> Result<(), Error> {
        self.summary()?;
        self.files.replace(&self.folder.join(TRACKING), &Switch { enabled })
    }

    pub fn decline_onboarding(&self) -> Result<(), Error> {
        self.files.replace(&self.folder.join(ONBOARDING), &Switch { enabled: false })
    }

    pub fn onboarding_declined(&self) -> bool {
        matches!(self.files.read(&self.folder.join(ONBOARDING)), Ok(Some(Switch { enabled: false })))
    }

    /// Deletes the history, readable or not. The user's choices stay.
    pub fn reset(&self) -> Result<(), Error> {
        let notes = vec![self.folder.join(LABEL), self.folder.join(REMINDER)];
        let all = [self.files.documents(&self.snapshots())?, self.files.documents(&self.history())?, notes];
        all.iter().flatten().try_for_each(|path| self.files.remove(path))
    }

    /// Fails on any file that would keep a run from being recorded.
    pub fn report(&self) -> Result<ImpactReport, Error> {
        self.label()?;
        for path in self.files.documents(&self.snapshots())? {
            self.files.read::<Snapshot>(&path)?;
        }
        Ok(ImpactReport::new(self.summary()?, self.tracking()?, self.onboarding_declined()))
    }

    /// The report, if it has news and a week has passed since this last gave one. A host that cannot note the date gets
    /// none, or it would get one every time.
    pub fn take_weekly_report(&self) -> Option<ImpactReport> {
        let tracking = self.tracking().ok().filter(|&(enabled, _)| enabled)?;
        let (path, now) = (self.folder.join(REMINDER), self.files.0.unix_time());
        let last: Option<Reminder> = self.files.read(&path).ok()?;
        if last.is_some_and(|last| last.shown_at.abs_diff(now) < WEEK_SECONDS) {
            return None;
        }
        let summary = self.summary().ok().filter(|summary| summary.blocked_total + summary.resolved_total > 0)?;
        self.files.write(&path, &Reminder { shown_at: now }).ok()?;
        Some(ImpactReport::new(summary, tracking, self.onboarding_declined()))
    }

    fn tracking(&self) -> Result<(bool, ImpactEnabledSource), Error> {
        match self.files.read(&self.folder.join(TRACKING))? {
            Some(Switch { enabled }) => Ok((enabled, ImpactEnabledSource::Project)),
            None => self.ledger.default_tracking(),
        }
    }

    fn summary(&self) -> Result<Summary, Error> {
        Ok(Log::read(self.files, &self.history())?.summary())
    }

    pub(crate) fn label(&self) -> Result<Option<String>, Error> {
        Ok(self.files.read(&self.folder.join(LABEL))?.map(|Label { label }| label))
    }

    pub(crate) fn note_label(&self) -> Result<(), Error> {
        match self.label()? {
            Some(_) => Ok(()),
            None => self.files.write(&self.folder.join(LABEL), &Label { label: self.main_root.file_name().to_owned() }),
        }
    }

    pub(crate) fn history(&self) -> SlashPath {
        self.folder.join("history")
    }

    pub(crate) fn snapshots(&self) -> SlashPath {
        self.folder.join("open")
    }
}

/// Where `root` is in the main work tree, if it lies in a linked one. It reads the two pointers that
/// gitrepository-layout(5) describes, because starting git would cost every run of an untracked project.
fn in_main_work_tree(host: &dyn Host, root: &SlashPath) -> Option<SlashPath> {
    let pointer = |path: SlashPath| host.read_text(&path, MOST_POINTER_BYTES).ok();
    let top = find_repository(host, root)?;
    let own = top.join(pointer(top.join(".git"))?.strip_prefix("gitdir:")?.trim());
    let common = host.real_path(&own.join(pointer(own.join("commondir"))?.trim())).ok()?;
    let main_top = if common.file_name() == ".git" { common.dir() } else { common };
    Some(main_top.join(root.relative_to(&top).as_str()))
}
