//! Counts from V8's captures: they are added up by script, and each script is then led back to the project's files.

mod direct;
mod fold;
mod locate;
mod map;
mod mapped;
mod pairing;
mod parse;
mod run;

use fallow_host::parallel::prelude::*;
use fallow_host::{EntryKind, Error, SlashPath};

use self::fold::{Folded, Runs, Script};
use self::locate::Located;
use self::map::Map;
use self::run::Run;
pub(crate) use self::run::is_initializer;
use crate::input::unusable;
use crate::ledger::Ledger;
use crate::roots::path_of;
use crate::text::{Lines, Text};
use crate::{CaptureFormat, Observations, Reading};

/// The decoded map of a script takes some ten times its length, so those above this are taken one at a time.
const LARGE_SCRIPT: u32 = 2 << 20;

pub(crate) fn read(mut reading: Reading, input: &SlashPath, files: &[SlashPath]) -> Result<Observations, Error> {
    let session = reading.sources.session;
    let project = &session.project;
    let folded = Folded::read(&reading, files);
    if let Some((file, cause)) = folded.failures.first().filter(|_| folded.captures == 0) {
        let cause = match file == input {
            true => cause.clone(),
            false => format!("it holds no usable capture; as for {}, {cause}", file.file_name()),
        };
        return Err(unusable(project, input, &cause));
    }
    let mut ledger = Ledger::default();
    for (file, cause) in &folded.failures {
        ledger.problem(&reading.shown(file), format!("Left out, since {cause}. Remove the file, or record it again."));
    }
    if reading.infers_roots {
        let maps = folded.scripts.keys().filter_map(|script| script.map.as_ref());
        let sources = maps.flat_map(|map| &map.value.sources).filter_map(|name| path_of(name));
        let paths =
            folded.scripts.keys().map(|script| script.path.clone()).chain(sources.filter(SlashPath::is_absolute));
        // The listing lacks what git ignores, such as a build.
        let exists = |path: &str| project.host.kind(&project.root.join(path)).is_ok_and(|kind| kind == EntryKind::File);
        reading.roots.infer(paths.collect(), exists, &mut ledger);
    }

    let is_large = |runs: &Runs| runs.values().flat_map(|run| &run.functions).any(|it| it.end > LARGE_SCRIPT);
    let (large, small): (Vec<_>, Vec<_>) = folded.scripts.into_iter().partition(|(_, runs)| is_large(runs));
    let enter = |mut ledger, (script, runs): (Script, Runs)| {
        Tracing { reading: &reading, script: &script, runs: &runs, shown: reading.shown(&script.path) }
            .enter(&mut ledger);
        ledger
    };
    let ledger = large.into_iter().fold(ledger, enter);
    let ledger =
        small.into_par_iter().fold(Ledger::default, enter).reduce(Ledger::default, Ledger::merged).merged(ledger);
    let observations = Observations {
        format: CaptureFormat::V8,
        captures: folded.captures,
        observed_seconds: Some(folded.seconds).filter(|&seconds| seconds > 0.0),
        has_blocks: folded.has_blocks,
        ..Observations::default()
    };
    Ok(ledger.close(session, observations))
}

/// One script on its way back to the project's files.
struct Tracing<'t> {
    reading: &'t Reading<'t>,
    script: &'t Script,
    runs: &'t Runs,
    shown: String,
}

impl Tracing<'_> {
    fn enter(&self, ledger: &mut Ledger) {
        let is_own = self.reading.file_at(&self.script.path).is_some();
        match self.map() {
            Ok(Some((map, text))) if !map.origins.is_empty() => self.enter_mapped(&map, text.as_ref(), ledger),
            _ if is_own => self.enter_direct(ledger),
            Ok(_) => ledger.unmatched(&self.shown),
            Err(cause) => {
                ledger.unmatched(&self.shown);
                let remedy = "Build it again with source maps, and keep them beside the scripts.";
                ledger.problem(&self.shown, format!("Its source map cannot be used: {cause}. {remedy}"));
            }
        }
    }

    /// Comes with the script's text when the map is not the one that the capture kept.
    fn map(&self) -> Result<Option<(Map<'_>, Option<Text>)>, String> {
        let located = Located::new(self.reading, self.script);
        if let Some(cached) = self.script.map.as_ref().map(|map| &map.value).filter(|it| !it.line_lengths.is_empty()) {
            let lines = Lines::from_lengths(cached.line_lengths.iter().copied());
            return Ok(Some((
                Map::decode(self.reading, &located, &cached.json, &self.script.path.dir(), lines)?,
                None,
            )));
        }
        let Some(text) = located.text() else { return Ok(None) };
        let Some((json, folder)) = located.map_of(&text)? else { return Ok(None) };
        let text = Text::new(&text);
        Ok(Some((Map::decode(self.reading, &located, &json, &folder, text.lines.clone())?, Some(text))))
    }

    fn enter_mapped(&self, map: &Map, text: Option<&Text>, ledger: &mut Ledger) {
        for (edition, run) in self.runs {
            // A byte order mark may or may not have been counted.
            let has_length = edition.is_none_or(|edition| edition.length.abs_diff(map.lines.length) <= 1);
            let evidence = match has_length && text.is_none_or(|text| has_boundaries(text, run)) {
                true => mapped::evidence(map, run, edition.is_some()),
                false => {
                    let message = "It ran with other text than its source map describes, as after a new build. \
                        Record it again, or restore that build.";
                    ledger.problem(&self.shown, message);
                    vec![None; map.origins.len()]
                }
            };
            for (origin, evidence) in map.origins.iter().zip(evidence) {
                ledger.enter(origin.root, &self.shown, origin.source, evidence);
            }
        }
    }

    fn enter_direct(&self, ledger: &mut Ledger) {
        let Some((root, module)) = self.reading.file_at(&self.script.path) else { return };
        let Some(source) = self.reading.sources.get(module) else {
            return ledger.problem(&self.shown, "It ran, but the file cannot be read or parsed now. Correct it.");
        };
        let path = &self.script.path;
        let is_plain = matches!(path.extension(), "js" | "mjs" | "cjs");
        let is_same = self.script.source.as_ref().is_none_or(|text| source.text.is_same_as(&text.value));
        for (edition, run) in self.runs {
            let typed_path = matches!(path.extension(), "ts" | "mts" | "cts").then_some(path.as_str());
            match direct::evidence(source, run, edition.map(|it| it.length), typed_path).filter(|_| is_same) {
                None if !is_plain => {
                    ledger.enter_unmapped(root, &self.shown, source);
                    let message = "It was compiled without a source map that the capture kept, or it has changed since. \
                        Record it again with inline source maps, or pass the test runner's coverage-final.json.";
                    ledger.problem(&self.shown, message);
                }
                evidence => ledger.enter(root, &self.shown, source, evidence),
            }
        }
    }
}

/// Whether each function starts and ends at a token of `text`.
fn has_boundaries(text: &Text, run: &Run) -> bool {
    run.functions.iter().filter(|it| it.is_written()).all(|it| {
        let (starts_well, ends_well) =
            (!text.is_blank(it.start), !text.is_blank(it.end - 1) && it.end <= text.lines.length);
        starts_well && ends_well && !text.splits_word(it.start) && !text.splits_word(it.end)
    })
}
