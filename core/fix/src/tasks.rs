//! The findings of one round that a fix is about, each with what the analysis alone has against fixing it.

use fallow_dead_code::{DeadCodeReport, Options};
use fallow_findings::{Finding, Subject};
use fallow_graph::Session;
use fallow_host::SlashPath;
use rustc_hash::FxHashMap;

use crate::draft::Draft;
use crate::{FixTarget, Fixer, Hold, Refusal};

pub(crate) struct Task {
    pub target: FixTarget,
    pub finding_id: String,
    pub path: SlashPath,
    /// In the draft, whereas the target's is on disk.
    pub line: u32,
    pub refusal: Option<Refusal>,
}

/// Also counts the unused files that were not asked to go.
pub(crate) fn gather(
    fixer: &Fixer,
    draft: &Draft,
    asked: &Session,
    with_tests: Option<&Session>,
) -> (Vec<Task>, usize) {
    let list = |session: &Session, show_cascade| {
        let mut list = List { fixer, draft, tasks: Vec::new(), origins: FxHashMap::default() };
        list.read(session, &fallow_dead_code::analyze(session, &Options { show_cascade, ..Options::default() }));
        list.tasks
    };
    let mut tasks = list(asked, fixer.show_cascade);
    if let Some(session) = with_tests {
        let mut full: FxHashMap<_, _> =
            list(session, true).into_iter().map(|task| (task.finding_id.clone(), task)).collect();
        for task in tasks.iter_mut().filter(|task| task.refusal.is_none()) {
            match full.remove(&task.finding_id) {
                Some(same) => *task = same,
                None => task.refusal = Some((Hold::TestImporter, "tests or tools use it".to_owned())),
            }
        }
    }
    let is_unasked = |task: &mut Task| !fixer.delete_files && matches!(task.target, FixTarget::DeleteFile { .. });
    let kept = tasks.extract_if(.., is_unasked).filter(|task| task.refusal.is_none()).count();
    (tasks, kept)
}

struct List<'a> {
    fixer: &'a Fixer<'a>,
    draft: &'a Draft,
    tasks: Vec<Task>,
    origins: FxHashMap<SlashPath, Box<dyn Fn(u32) -> u32>>,
}

impl List<'_> {
    fn read(&mut self, session: &Session, report: &DeadCodeReport) {
        let found = &report.findings;
        self.add(&found.unused_files, None, |_, path, _| FixTarget::DeleteFile { path });
        for exports in [&found.unused_exports, &found.unused_types] {
            self.add(exports, Some(Hold::KeptImport), |export, path, line| FixTarget::RemoveExport {
                path,
                line,
                name: export.export_name.clone(),
            });
        }
        self.add(&found.unused_enum_members, Some(Hold::Unsupported), |member, path, line| {
            FixTarget::RemoveEnumMember {
                path,
                line,
                parent: member.parent_name.clone(),
                name: member.member_name.clone(),
            }
        });
        for unused in [&found.unused_dependencies, &found.unused_optional_dependencies, &found.unused_dev_dependencies]
        {
            self.add(unused, Some(Hold::Unsupported), |dependency, file, _| {
                let (package, location) = (dependency.package_name.clone(), dependency.location.to_owned());
                let users = dependency.used_in_workspaces.iter().map(|dir| SlashPath::new(dir).join("package.json"));
                let to: Vec<String> =
                    users.map(|path| session.project.packages.owner(&path).manifest_path().to_string()).collect();
                if to.is_empty() {
                    FixTarget::RemoveDependency { package, location, file }
                } else {
                    FixTarget::MoveDependency { package, location, file, to }
                }
            });
        }
        self.add(&found.unused_catalog_entries, Some(Hold::Unsupported), |entry, file, line| {
            FixTarget::RemoveCatalogEntry {
                entry_name: entry.entry_name.clone(),
                catalog_name: entry.catalog_name.clone(),
                file,
                line,
            }
        });
        self.add(&found.empty_catalog_groups, Some(Hold::Unsupported), |group, file, line| {
            FixTarget::RemoveEmptyCatalogGroup { catalog_name: group.catalog_name.clone(), file, line }
        });
    }

    /// `if_manual` is the kind of reason for a finding whose action is not `auto_fixable`; `None` lets it through.
    fn add<S: Subject>(
        &mut self,
        findings: &[Finding<S>],
        if_manual: Option<Hold>,
        target: impl Fn(&S, String, u32) -> FixTarget,
    ) {
        for finding in findings {
            let mut headline = finding.headline();
            let (path, line) = (headline.path().clone(), headline.line().unwrap_or_default());
            let origin = self.origins.entry(path.clone()).or_insert_with(|| Box::new(self.draft.line_origins(&path)));
            headline.places[0].line = headline.line().map(origin);
            if !self.fixer.scope.contains(&headline) || self.fixer.refuted.contains(&headline.id) {
                continue;
            }
            let manual = finding.actions.first().filter(|action| !action.auto_fixable);
            let refusal = match &finding.confidence_reason {
                Some(doubt) => Some((Hold::LowConfidence, doubt.clone())),
                None => if_manual
                    .zip(manual.map(|action| action.note.clone().unwrap_or_else(|| action.description.clone()))),
            };
            let target = target(&finding.subject, path.to_string(), headline.line().unwrap_or_default());
            self.tasks.push(Task { target, finding_id: headline.id, path, line, refusal });
        }
    }
}
