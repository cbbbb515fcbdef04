//! Reads Istanbul's `coverage-final.json`, as Vitest, Jest, nyc and c8 write it.

use std::collections::BTreeMap;

use fallow_host::{EntryKind, Error, ErrorCode, SlashPath, describe_io_error};
use fallow_project::Project;
use rustc_hash::FxHashMap;
use serde::Deserialize;

const FILE_NAME: &str = "coverage-final.json";
const MAX_BYTES: u64 = 1 << 30;
const RECORD_ONE: &str = "Pass Istanbul's coverage-final.json, which `vitest run --coverage --coverage.reporter=json`, \
    `jest --coverage` and `c8 --reporter=json` write.";

/// The coverage that a test run recorded.
#[derive(Debug)]
pub struct Recorded {
    /// By path from the root.
    pub(super) files: FxHashMap<SlashPath, RecordedFile>,
    /// How many files it has, in the project or not.
    pub(crate) file_count: usize,
    first_path: Option<String>,
    shown: String,
}

/// What Istanbul recorded of one file.
#[derive(Debug)]
pub struct RecordedFile {
    /// Both are sorted by start.
    pub statements: Vec<Stretch>,
    pub functions: Vec<Stretch>,
    /// Each line stands for a statement, and functions are listed only in part.
    pub is_by_line: bool,
}

/// A statement, or the body of a function. Its ends are a line from 1 and a column from 0.
#[derive(Debug, Clone)]
pub struct Stretch {
    pub start: (u32, u32),
    pub end: (u32, u32),
    /// The line of a function's head.
    pub head_line: u32,
    /// How often it ran, where that was recorded.
    pub count: Option<u64>,
    /// The name of a function.
    pub name: Option<Box<str>>,
}

impl Stretch {
    pub(super) fn has_run(&self) -> bool {
        self.count.is_some_and(|count| count > 0)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "the coverage of one file, with `statementMap`, `fnMap`, `s` and `f`")]
struct WrittenFile {
    path: Option<String>,
    statement_map: BTreeMap<String, Range>,
    fn_map: BTreeMap<String, WrittenFunction>,
    s: FxHashMap<String, Option<f64>>,
    f: FxHashMap<String, Option<f64>>,
    /// Only v8-to-istanbul writes this: c8, Jest's v8 provider, and Vitest's before version 4.
    all: Option<bool>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `loc`")]
struct WrittenFunction {
    name: Option<Box<str>>,
    decl: Option<Range>,
    loc: Range,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `start` and `end`")]
struct Range {
    start: Point,
    end: Point,
}

/// Mapping back to the source leaves a column null where a range runs to the end of its line.
#[derive(Deserialize)]
#[serde(expecting = "an object with `line` and `column`")]
struct Point {
    line: u32,
    column: Option<i32>,
}

/// Each file of the report at `path`, under the path that the report gives it.
pub fn read_istanbul(project: &Project, path: &SlashPath) -> Result<Vec<(String, RecordedFile)>, Error> {
    let invalid = |cause: &str| {
        let shown = path.below(&project.root).unwrap_or(path);
        Error::new(ErrorCode::InvalidParameters, format!("cannot read the coverage file {shown}: {cause}"))
            .with_help(RECORD_ONE)
    };
    let text = project.host.read_text(path, MAX_BYTES).map_err(|cause| invalid(describe_io_error(&cause)))?;
    let written: BTreeMap<String, WrittenFile> = crate::json::read(&text).map_err(|cause| invalid(&cause))?;
    let read = |(key, file): (String, WrittenFile)| {
        let recorded = file.read().map_err(|field| invalid(&format!("`{key}.{field}` is missing")))?;
        Ok((file.path.unwrap_or(key), recorded))
    };
    written.into_iter().map(read).collect()
}

/// The absolute path that the project had when coverage was recorded, if it is given, and then the one that it has now.
pub fn coverage_roots(project: &Project, recorded_root: Option<&str>) -> Result<Vec<SlashPath>, Error> {
    if let Some(written) = recorded_root.filter(|written| !SlashPath::new(written).is_absolute()) {
        return Err(Error::new(ErrorCode::InvalidParameters, format!("the coverage root `{written}` is not absolute"))
            .with_help(
                "Give the folder that the paths in the coverage file start with, such as /home/runner/work/app.",
            ));
    }
    Ok(recorded_root.map(SlashPath::new).into_iter().chain([project.root.clone()]).collect())
}

/// The rest of a recorded `path` that lies below `root`.
pub fn below_coverage_root<'p>(path: &'p SlashPath, root: &str) -> Option<&'p str> {
    // Windows tools disagree on the case of a path, above all of its drive letter.
    let start = path.get(..root.len()).filter(|start| !root.starts_with('/') && start.eq_ignore_ascii_case(root));
    path.below(start.unwrap_or(root))
}

impl Recorded {
    /// `recorded_root` is the absolute path that the project had when the tests ran.
    pub fn load(project: &Project, path: &SlashPath, recorded_root: Option<&str>) -> Result<Self, Error> {
        let roots = coverage_roots(project, recorded_root)?;
        let is_folder = project.host.kind(path).is_ok_and(|kind| kind != EntryKind::File);
        let path = if is_folder { path.join(FILE_NAME) } else { path.clone() };
        let shown = path.below(&project.root).unwrap_or(&path).to_owned();
        let written = read_istanbul(project, &path)?;
        let (file_count, first_path) = (written.len(), written.first().map(|(path, _)| path.clone()));
        let own = |(path, recorded): (String, RecordedFile)| {
            from_root(&path, &roots).filter(|path| project.listing.get(path).is_some()).map(|path| (path, recorded))
        };
        Ok(Self { files: written.into_iter().filter_map(own).collect(), file_count, first_path, shown })
    }

    pub(crate) fn files_matched(&self) -> usize {
        self.files.len()
    }

    /// Says so when the file is of no use.
    pub fn warning(&self) -> Option<String> {
        let advice = match &self.first_path {
            Some(path) => {
                format!("It has paths such as {path}; name the folder that stood for the root with --coverage-root.")
            }
            None => "It is empty.".to_owned(),
        };
        self.files
            .is_empty()
            .then(|| format!("{} covers no file of this project, so coverage is estimated. {advice}", self.shown))
    }
}

fn from_root(written: &str, roots: &[SlashPath]) -> Option<SlashPath> {
    let path = SlashPath::new(written);
    if !path.is_absolute() {
        return Some(path);
    }
    roots.iter().find_map(|root| below_coverage_root(&path, root)).map(SlashPath::new)
}

impl WrittenFile {
    /// Fails with the name of a count that is missing.
    fn read(&self) -> Result<RecordedFile, String> {
        let statements = self.statement_map.iter().map(|(id, range)| (id, range, range, None));
        let functions =
            self.fn_map.iter().map(|(id, it)| (id, &it.loc, it.decl.as_ref().unwrap_or(&it.loc), it.name.clone()));
        Ok(RecordedFile {
            statements: stretches(statements, "s", &self.s)?,
            functions: stretches(functions, "f", &self.f)?,
            is_by_line: self.all.is_some(),
        })
    }
}

/// `ranges` gives each id with its range, its head and its name.
fn stretches<'w>(
    ranges: impl Iterator<Item = (&'w String, &'w Range, &'w Range, Option<Box<str>>)>,
    field: &str,
    counts: &FxHashMap<String, Option<f64>>,
) -> Result<Vec<Stretch>, String> {
    let place =
        |point: &Point, unknown| (point.line, point.column.and_then(|it| it.try_into().ok()).unwrap_or(unknown));
    let mut stretches = Vec::new();
    for (id, range, head, name) in ranges {
        let count = counts.get(id).ok_or_else(|| format!("{field}.{id}"))?;
        let (start, end) = (place(&range.start, 0), place(&range.end, u32::MAX));
        stretches.push(Stretch {
            start,
            end,
            head_line: head.start.line,
            count: count.map(|count| count.ceil() as u64),
            name,
        });
    }
    stretches.sort_by_key(|stretch| (stretch.start, std::cmp::Reverse(stretch.end)));
    Ok(stretches)
}
