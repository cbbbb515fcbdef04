//! Weighs the evidence on each function, and decides which are worth a finding.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fallow_findings::{Action, Collector, Draft};
use fallow_host::SlashPath;
use fallow_host::words::counted;
use rustc_hash::FxHashSet;

use crate::deadness::{Deadness, Standing};
use crate::finding::CleanupVerdict::{self, *};
use crate::finding::{CleanupCandidate, CleanupEvidence, RuntimeFinding, StaticStatus};
use crate::functions::{File, Function, Survey};
use crate::{RuntimeDataSource, counted_calls, grouped_count};

/// A callback of fewer lines goes with the function around it.
const FEWEST_CALLBACK_LINES: u32 = 3;
/// From this many files that were never loaded, their folder is one finding.
const FEWEST_FOLDER_FILES: usize = 3;

type Candidate = Draft<CleanupCandidate>;

pub(crate) fn findings(survey: &Survey, deadness: &Deadness) -> Vec<RuntimeFinding> {
    // Uploads that fit no function are of other code, and do not even show what was not loaded.
    if survey.options.data_source == RuntimeDataSource::Cloud && !survey.files.iter().any(File::has_counts) {
        return Vec::new();
    }
    let judge = Judge { survey, deadness };
    let files = survey.files.iter().filter(|file| file.functions.iter().any(|function| function.is_listed));
    let (counted, uncounted): (Vec<_>, Vec<_>) = files.partition(|file| file.has_counts());
    let mut drafts = Vec::from_iter(counted.into_iter().flat_map(|file| judge.functions_of(file)));
    drafts.extend(judge.whole_files(uncounted));

    let (collector, mut findings) = (Collector::new(survey.session, &[]), Vec::new());
    for verdict in CleanupVerdict::ALL {
        let own = || drafts.extract_if(.., |draft| draft.subject.verdict == verdict).collect();
        findings.extend(collector.collect(verdict.rule(), own));
    }
    findings.sort_by_key(|it| {
        let size = (it.evidence.function_count, it.line_count());
        (it.verdict, it.evidence.static_status, it.invocations, Reverse(size))
    });
    findings
}

struct Judge<'a> {
    survey: &'a Survey<'a>,
    deadness: &'a Deadness<'a>,
}

impl Judge<'_> {
    fn functions_of<'f>(&'f self, file: &'f File) -> impl Iterator<Item = Candidate> + 'f {
        let is_worth_listing = move |function: &&Function| {
            let is_long = function.end_line - function.start.line + 1 >= FEWEST_CALLBACK_LINES;
            // What is inside a function that has a finding goes with it, and a rare callback is just a rare branch.
            function.named.outer.map(|at| file.functions[at].calls()).is_none_or(|of_outer| match function.calls() {
                Some(0) if function.named.is_definition => of_outer != Some(0),
                Some(0) => of_outer > Some(0) && is_long,
                None => of_outer > Some(0) && function.named.is_definition,
                Some(_) => false,
            })
        };
        let listed = file.functions.iter().filter(|function| function.is_listed).filter(is_worth_listing);
        listed.filter_map(move |function| match function.calls() {
            None => Some(self.uncounted(file, function)),
            Some(0) => Some(self.cold(file, function)),
            Some(calls) => self.rare(file, function, calls),
        })
    }

    fn cold(&self, file: &File, function: &Function) -> Candidate {
        let (volume, least) = (self.survey.volume_for(function), self.survey.options.limits.min_observation_volume);
        let too_few = format!("only {} of the {} needed were observed", grouped_count(volume), counted_calls(least));
        let observations = self.survey.observations;
        // A bundle without its map may hold a copy of the function, and calls that were not counted.
        let lost = match observations.problems.is_empty() {
            false => Some("some input could not be read"),
            true => (!observations.unmatched_scripts.is_empty())
                .then_some("a script that matches no file may hold a copy of it"),
        };
        let gaps = [
            (volume < least, "observation_volume", too_few.as_str()),
            (function.mapping().is_approximate(), "exact_mapping", "no source map leads exactly to it"),
            (file.is_stale(), "current_source", "its file has changed since a capture"),
            (lost.is_some(), "complete_captures", lost.unwrap_or_default()),
        ];
        let (mut missing, mut causes): (Vec<_>, Vec<_>) =
            gaps.into_iter().filter(|gap| gap.0).map(|(_, name, cause)| (name, cause.to_owned())).unzip();
        // Whether it ran does not depend on what static analysis thinks.
        let doubt = (!causes.is_empty()).then(|| causes.join("; "));
        let standing = self.deadness.of_function(file, function);
        let unproven = match &standing {
            Standing::Unused(cause) if missing.is_empty() => {
                let reason = format!("It never ran in {}, and {cause}.", counted_calls(volume));
                let subject = about(file, Some(function), SafeToDelete, &standing, reason, self.deletion(file));
                return Draft::sure(subject);
            }
            Standing::Unused(_) => None,
            Standing::Unknown(doubt) => Some(format!("it may be in use ({})", doubt.trim_end_matches('.'))),
            Standing::Used => Some("static analysis does not show it unused".to_owned()),
        };
        let remedy = match unproven {
            Some(cause) => {
                missing.insert(0, "static_proof");
                causes.insert(0, cause);
                Action::manual(
                    "review-function",
                    "Check whether it serves a rare case, such as an error or a yearly job",
                )
            }
            None => Action::manual("capture-more", "Get the missing evidence from a longer or newer capture"),
        };
        let reason = format!("It never ran, but {}.", causes.join(", and "));
        let mut subject = about(file, Some(function), ReviewRequired, &standing, reason, remedy);
        subject.evidence.missing = missing;
        Draft::new(subject, doubt)
    }

    fn deletion(&self, file: &File) -> Action {
        let action = match self.deadness.of_file(file) {
            Standing::Unused(_) => {
                Action::manual("delete-file", "Delete its file, and the unused files that import that")
            }
            _ => Action::manual("delete-function", "Delete it, and any unused code or re-export that names it"),
        };
        action.with_note(self.survey.session.project.production.then_some("Tests were left out, and may use it."))
    }

    fn rare(&self, file: &File, function: &Function, calls: u64) -> Option<Candidate> {
        let volume = self.survey.volume_for(function);
        let is_rare = (calls as f64) < self.survey.options.limits.low_traffic_threshold * volume as f64;
        (is_rare && !self.survey.is_hot(function)).then(|| {
            let reason = format!("It had {} of {}.", grouped_count(calls), counted_calls(volume));
            let remedy = Action::manual("review-function", "Check whether it earns its upkeep; start-up code does");
            let standing = self.deadness.of_function(file, function);
            let doubt = function.mapping().is_approximate().then_some("no source map leads exactly to it");
            Draft::new(about(file, Some(function), LowTraffic, &standing, reason, remedy), doubt)
        })
    }

    fn uncounted(&self, file: &File, function: &Function) -> Candidate {
        Draft::sure(unavailable(file, Some(function), &self.deadness.of_function(file, function)))
    }

    /// One finding for each file, or for the topmost folder in which nothing was loaded. An unused file keeps its own.
    fn whole_files(&self, files: Vec<&File>) -> Vec<Candidate> {
        let observed = self.survey.files.iter().filter(|file| file.observed.is_some());
        let seen: FxHashSet<&str> = observed.flat_map(|file| file.module.path.ancestors()).collect();
        let mut places: BTreeMap<_, Vec<&File>> = BTreeMap::new();
        for file in files {
            let unseen = file.module.path.ancestors().filter(|folder| !folder.is_empty() && !seen.contains(folder));
            let folder = unseen.last().filter(|_| matches!(self.deadness.of_file(file), Standing::Used));
            places.entry((folder.unwrap_or(&file.module.path), &file.group)).or_default().push(file);
        }
        let mut drafts = Vec::new();
        for ((folder, _), files) in places {
            let of_file = |file: &File| unavailable(file, None, &self.deadness.of_file(file));
            if files.len() < FEWEST_FOLDER_FILES {
                drafts.extend(files.into_iter().map(of_file));
                continue;
            }
            let mut subject = of_file(files[0]);
            subject.path = SlashPath::new(folder);
            subject.reason = format!("No capture covers the {} here.", counted(files.len(), "file"));
            subject.evidence.function_count = Some(files.iter().map(|file| file.functions.len()).sum());
            subject.files = files.iter().map(|file| file.module.path.clone()).collect();
            drafts.push(subject);
        }
        drafts.into_iter().map(Draft::sure).collect()
    }
}

/// Silence is no evidence: the code may run in a browser, a worker or another process.
fn unavailable(file: &File, function: Option<&Function>, standing: &Standing) -> CleanupCandidate {
    let (code, cause, remedy) = match file.observed {
        None => ("not_loaded", "No capture covers the file", "Capture the program that loads it"),
        Some(_) if file.is_stale() => ("stale_source", "The file has changed since the capture", "Capture again"),
        Some(_) => (
            "not_in_capture",
            "The captures have no count for it, as when a bundler drops or inlines code",
            "Capture it unbundled, or with a full source map",
        ),
    };
    let (reason, remedy) = match standing {
        Standing::Unused(unused) => (
            format!("{cause}, and {unused}."),
            Action::manual("review-dead-code", "Judge it on static evidence alone, as `fallow dead-code` does"),
        ),
        _ => (format!("{cause}."), Action::manual("capture-more", remedy)),
    };
    let mut subject = about(file, function, CoverageUnavailable, standing, reason, remedy);
    subject.evidence.untracked_reason = Some(code);
    subject
}

/// Without a function, it is about the whole file.
fn about(
    file: &File,
    function: Option<&Function>,
    verdict: CleanupVerdict,
    standing: &Standing,
    reason: String,
    remedy: Action,
) -> CleanupCandidate {
    let static_status = match standing {
        Standing::Unused(_) => StaticStatus::Unused,
        Standing::Unknown(_) => StaticStatus::Unknown,
        Standing::Used => StaticStatus::Used,
    };
    let function_count = function.is_none().then_some(file.functions.len());
    CleanupCandidate {
        path: file.module.path.clone(),
        function: function.map(|it| it.named.name.clone()),
        line: function.map(|it| it.start.line),
        end_line: function.map(|it| it.end_line),
        verdict,
        invocations: function.and_then(Function::calls),
        reason,
        evidence: CleanupEvidence { static_status, missing: Vec::new(), untracked_reason: None, function_count },
        mapping: function.or(file.functions.first()).map(Function::mapping).unwrap_or_default(),
        group: file.group_name(),
        identity: function.map(|it| it.named.identity),
        files: Vec::new(),
        remedy,
    }
}
