//! The table of files, with the figures that colour the map and the imports that make the graph.

use fallow_architecture::Architecture;
use fallow_findings::{Confidence, Headline};
use fallow_graph::Module;
use fallow_host::words::escape;
use fallow_host::{Error, SlashPath};
use fallow_syntax::ImportKind;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{Area, Found, is_default};

/// The figures count every finding, whether the page lists it or not.
#[derive(Default, Serialize)]
pub(crate) struct File {
    #[serde(serialize_with = "as_text")]
    pub path: SlashPath,
    /// A finding names it, but it is no source file or lies outside the scope.
    #[serde(skip_serializing_if = "is_default")]
    pub off_map: bool,
    lines: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub entry: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub unused: Option<Confidence>,
    #[serde(skip_serializing_if = "is_default")]
    exports: usize,
    #[serde(skip_serializing_if = "is_default")]
    unused_exports: usize,
    #[serde(skip_serializing_if = "is_default")]
    unused_members: usize,
    #[serde(skip_serializing_if = "is_default")]
    duplicated_lines: u32,
    #[serde(skip_serializing_if = "is_default")]
    hotspot: f64,
    #[serde(skip_serializing_if = "is_default")]
    commits: usize,
    #[serde(skip_serializing_if = "is_default")]
    maintainability: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    findings: usize,
    #[serde(skip_serializing_if = "is_default")]
    zone: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub imports: Vec<usize>,
}

fn as_text<S: serde::Serializer>(path: &SlashPath, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&escape(path))
}

#[derive(Default)]
pub(crate) struct Files {
    pub list: Vec<File>,
    by_path: FxHashMap<SlashPath, usize>,
}

impl Files {
    pub fn new(found: &Found) -> Result<Self, Error> {
        let session = found.session;
        let boundaries = Architecture::load(&session.project)?.boundaries;
        let modules: Vec<&Module> =
            session.sources().map(|(_, module)| module).filter(|it| found.scope.contains_file(&it.path)).collect();
        let mut files = Self::default();
        files.by_path.extend(modules.iter().enumerate().map(|(index, module)| (module.path.clone(), index)));
        for module in modules {
            let imports = files.imported_by(found, module);
            files.list.push(File {
                path: module.path.clone(),
                lines: module.facts.lines.line_count(),
                exports: module.facts.module.exports.len(),
                zone: boundaries.zone_name(&module.path).map(escape),
                imports,
                ..File::default()
            });
        }
        for entry in session.entry_points() {
            files.update(&entry.path, |file| file.entry = true);
        }
        for score in found.file_scores {
            files.update(&score.path, |file| file.maintainability = Some(score.maintainability_index));
        }
        for hotspot in found.history.iter().flat_map(|history| &history.hotspots) {
            files.update(&hotspot.path, |file| (file.hotspot, file.commits) = (hotspot.score, hotspot.commits));
        }
        found.findings.iter().for_each(|(_, finding)| files.count(finding));
        files.count_duplicated_lines(found);
        Ok(files)
    }

    /// The index of any path, which is added when it is not on the map.
    pub fn index(&mut self, path: &SlashPath) -> usize {
        *self.by_path.entry(path.clone()).or_insert_with(|| {
            self.list.push(File { path: path.clone(), off_map: true, ..File::default() });
            self.list.len() - 1
        })
    }

    fn update(&mut self, path: &SlashPath, change: impl FnOnce(&mut File)) {
        if let Some(&index) = self.by_path.get(path) {
            change(&mut self.list[index]);
        }
    }

    fn imported_by(&self, found: &Found, module: &Module) -> Vec<usize> {
        let is_guess = |kind: &ImportKind| matches!(kind, ImportKind::PathString { .. } | ImportKind::Guess);
        let targets =
            module.imports().filter(|(import, _)| !is_guess(&import.kind)).flat_map(|(_, link)| &link.targets);
        let mut imports: Vec<usize> =
            targets.filter_map(|&target| self.by_path.get(&found.session.modules[target].path).copied()).collect();
        imports.sort_unstable();
        imports.dedup();
        imports
    }

    fn count(&mut self, finding: &Headline) {
        let mut paths: Vec<&SlashPath> = finding.places.iter().map(|place| &place.path).collect();
        paths.sort_unstable();
        paths.dedup();
        paths.into_iter().for_each(|path| self.update(path, |file| file.findings += 1));
        self.update(finding.path(), |file| match finding.rule.id {
            "unused-file" => file.unused = Some(finding.confidence),
            "unused-export" | "unused-type" => file.unused_exports += 1,
            id if id.starts_with("unused-") => file.unused_members += 1,
            _ => {}
        });
    }

    /// A line that belongs to several clones counts once.
    fn count_duplicated_lines(&mut self, found: &Found) {
        let clones = found.findings.iter().filter(|(area, _)| *area == Area::Duplication);
        let copies = clones.flat_map(|(_, clone)| &clone.places);
        let mut ranges: Vec<(usize, u32, u32)> =
            copies.filter_map(|copy| Some((*self.by_path.get(&copy.path)?, copy.line?, copy.end_line?))).collect();
        ranges.sort_unstable();
        for of_file in ranges.chunk_by(|a, b| a.0 == b.0) {
            let mut counted_to = 0;
            for &(index, first, last) in of_file {
                self.list[index].duplicated_lines += last.saturating_sub(counted_to.max(first.saturating_sub(1)));
                counted_to = counted_to.max(last);
            }
        }
    }
}
