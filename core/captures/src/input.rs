//! Which files a path stands for, and in which format.

use fallow_host::{EntryKind, Error, ErrorCode, SlashPath, decode, describe_io_error};
use fallow_project::Project;

const ISTANBUL_REPORT: &str = "coverage-final.json";
const RECORD_ONE: &str = "Run the program with NODE_V8_COVERAGE set to a folder, let it exit, and pass that folder; \
    or pass one V8 capture, or Istanbul's coverage-final.json.";
/// Istanbul opens each file's entry with its path and then this key.
const ISTANBUL_KEY: &str = "\"statementMap\"";
const OPENING_BYTES: u32 = 16 << 10;

pub(crate) enum Input {
    V8(Vec<SlashPath>),
    Istanbul(SlashPath),
}

impl Input {
    pub fn find(project: &Project, path: &SlashPath) -> Result<Self, Error> {
        let unreadable = |cause: std::io::Error| unusable(project, path, describe_io_error(&cause));
        if project.host.kind(path).map_err(unreadable)? != EntryKind::Dir {
            let opening = decode(&project.host.read_part(path, 0, OPENING_BYTES).map_err(unreadable)?);
            let is_istanbul = opening.contains(ISTANBUL_KEY)
                || path.file_name() == ISTANBUL_REPORT && !opening.contains("\"functions\"");
            return Ok(if is_istanbul { Self::Istanbul(path.clone()) } else { Self::V8(vec![path.clone()]) });
        }
        let (mut files, mut folders) = (Vec::new(), vec![path.clone()]);
        while let Some(folder) = folders.pop() {
            let entries =
                project.host.list(&folder).map_err(|cause| unusable(project, &folder, describe_io_error(&cause)))?;
            for entry in entries.into_iter().filter(|entry| entry.name != "node_modules") {
                let found = folder.join(&entry.name);
                match entry.kind {
                    EntryKind::Dir => folders.push(found),
                    _ if found.extension() == "json" => files.push(found),
                    _ => {}
                }
            }
        }
        files.sort();
        // c8 keeps the captures in a folder below its report, which has been through the test runner's source maps.
        let has_captures = files.iter().any(|file| file.dir() == *path && CaptureName::of(file).is_some());
        let report = path.join(ISTANBUL_REPORT);
        if !has_captures && files.contains(&report) {
            return Ok(Self::Istanbul(report));
        }
        files.retain(|file| !matches!(file.file_name(), ISTANBUL_REPORT | "coverage-summary.json"));
        if files.is_empty() {
            return Err(unusable(project, path, "the folder holds no capture"));
        }
        files.sort_by_cached_key(|file| (file.dir(), CaptureName::of(file)));
        Ok(Self::V8(files))
    }
}

/// Node names a capture `coverage-<process>-<time>-<thread>.json`. The order is that in which one thread wrote them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CaptureName {
    pub process: u64,
    pub thread: u64,
    time: u64,
}

impl CaptureName {
    pub fn of(path: &SlashPath) -> Option<Self> {
        let numbers = path.file_name().strip_prefix("coverage-")?.strip_suffix(".json")?;
        let mut numbers = numbers.split('-').map(|number| number.parse().ok());
        Some(Self { process: numbers.next()??, time: numbers.next()??, thread: numbers.next()?? })
    }
}

pub(crate) fn unusable(project: &Project, path: &SlashPath, cause: &str) -> Error {
    let shown = path.below(&project.root).filter(|rest| !rest.is_empty()).unwrap_or(path);
    Error::new(ErrorCode::InvalidParameters, format!("cannot read the runtime coverage in {shown}: {cause}"))
        .with_help(RECORD_ONE)
}
