//! Maps the frames of a stack trace to the definitions that they name. Source maps are not read.

mod definitions;
mod locate;
mod parse;

use fallow_graph::{ModuleId, Session};
use fallow_host::words::counted;
use fallow_syntax::Position;
use rustc_hash::FxHashMap;
use serde::Serialize;
use tsify::Tsify;

use crate::is_false;
use definitions::{Definition, definitions};
use locate::{Whereabouts, locate};
use parse::{Frame, FunctionName};

const MOST_FRAMES: usize = 256;
const MOST_CANDIDATES: usize = 10;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ErrorTrace {
    #[tsify(type = "\"1\"")]
    pub schema_version: &'static str,
    pub source: String,
    /// The message above the first frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<String>,
    /// The message of each error that caused it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<String>,
    pub frames: Vec<StackFrame>,
    pub counts: FrameCounts,
    pub reason: String,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct StackFrame {
    pub index: usize,
    pub raw: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    /// From the root, when it is a file of the project.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    /// An index into `causes`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<usize>,
    pub origin: FrameOrigin,
    pub resolution: FrameResolution,
    pub candidates: Vec<FrameDefinition>,
    pub candidates_omitted: usize,
    /// The line lies outside the function of that name, as when the code was compiled or has changed.
    #[serde(default, skip_serializing_if = "is_false")]
    pub line_mismatch: bool,
    /// The innermost named function at that line, unless the frame is resolved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enclosing: Option<FrameDefinition>,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum FrameOrigin {
    InProject,
    NodeModules,
    OutOfCorpus,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum FrameResolution {
    Resolved,
    Ambiguous,
    NotFound,
    NotAttempted,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct FrameDefinition {
    pub file: String,
    /// The name that it, or the owner of `member`, is exported under; else its own.
    pub symbol: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<String>,
    #[tsify(type = "\"export\" | \"function\" | \"class\" | \"class-method\" | \"object-method\"")]
    pub kind: &'static str,
    pub line: u32,
    /// The frame's line is inside it.
    #[serde(default, skip_serializing_if = "is_false")]
    pub contains_line: bool,
}

impl FrameDefinition {
    pub fn name(&self) -> String {
        self.member.as_ref().map_or_else(|| self.symbol.clone(), |member| format!("{}.{member}", self.symbol))
    }
}

/// All but `frames_omitted` and `unparsed_lines` count the frames that are listed.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct FrameCounts {
    pub frames: usize,
    pub frames_omitted: usize,
    pub in_project: usize,
    pub node_modules: usize,
    pub out_of_corpus: usize,
    pub resolved: usize,
    pub ambiguous: usize,
    pub not_found: usize,
    pub not_attempted: usize,
    pub unparsed_lines: usize,
}

/// `source` says where `text` came from. The session needs no facts.
pub fn trace_error(session: &Session, text: &str, source: &str) -> ErrorTrace {
    let parsed = parse::parse(text);
    let frames_omitted = parsed.frames.len().saturating_sub(MOST_FRAMES);
    let mut resolver = Resolver { session, files: FxHashMap::default() };
    let listed = parsed.frames.into_iter().take(MOST_FRAMES).enumerate();
    let frames: Vec<StackFrame> = listed.map(|(index, frame)| resolver.resolve(index, frame)).collect();
    let from = |origin| frames.iter().filter(|frame| frame.origin == origin).count();
    let with = |resolution| frames.iter().filter(|frame| frame.resolution == resolution).count();
    let counts = FrameCounts {
        frames: frames.len(),
        frames_omitted,
        in_project: from(FrameOrigin::InProject),
        node_modules: from(FrameOrigin::NodeModules),
        out_of_corpus: from(FrameOrigin::OutOfCorpus),
        resolved: with(FrameResolution::Resolved),
        ambiguous: with(FrameResolution::Ambiguous),
        not_found: with(FrameResolution::NotFound),
        not_attempted: with(FrameResolution::NotAttempted),
        unparsed_lines: parsed.unparsed_lines,
    };
    let reason = match counts.frames {
        0 => "The text has no stack frames".to_owned(),
        all => format!("{}, {} in the project, {} resolved", counted(all, "frame"), counts.in_project, counts.resolved),
    };
    let (source, header, causes) = (source.to_owned(), parsed.header, parsed.causes);
    ErrorTrace { schema_version: "1", source, header, causes, frames, counts, reason }
}

struct Resolver<'s> {
    session: &'s Session,
    files: FxHashMap<ModuleId, Vec<Definition>>,
}

impl Resolver<'_> {
    fn resolve(&mut self, index: usize, frame: Frame) -> StackFrame {
        let (whereabouts, file) = frame.location.map(|location| locate(self.session, &location)).unzip();
        let (origin, reason) = match whereabouts {
            Some(Whereabouts::Project(_)) => (FrameOrigin::InProject, "The frame names no function"),
            Some(Whereabouts::Installed) => (FrameOrigin::NodeModules, "It is in an installed package"),
            Some(Whereabouts::Runtime) | None => (FrameOrigin::OutOfCorpus, "It is inside the runtime"),
            Some(Whereabouts::Generated) => {
                (FrameOrigin::OutOfCorpus, "It is in generated build output, and source maps are not read")
            }
            Some(Whereabouts::Elsewhere) => (FrameOrigin::OutOfCorpus, "No source file of the project has that path"),
        };
        let mut resolved = StackFrame {
            index,
            raw: frame.raw,
            function: frame.function,
            file,
            line: frame.line,
            column: frame.column,
            cause: frame.cause,
            origin,
            resolution: FrameResolution::NotAttempted,
            candidates: Vec::new(),
            candidates_omitted: 0,
            line_mismatch: false,
            enclosing: None,
            reason: reason.to_owned(),
        };
        if let Some(Whereabouts::Project(modules)) = whereabouts {
            self.look_up(&mut resolved, &modules);
        }
        resolved
    }

    fn look_up(&mut self, frame: &mut StackFrame, modules: &[ModuleId]) {
        for &module in modules {
            self.files.entry(module).or_insert_with(|| definitions(self.session, module));
        }
        let all: Vec<&Definition> = modules.iter().flat_map(|module| &self.files[module]).collect();
        let line = frame.line;
        let show =
            |found: &Definition| FrameDefinition { contains_line: found.holds_line(line), ..found.shown.clone() };
        if let [module] = modules {
            frame.file = Some(self.session.modules[*module].path.to_string());
            frame.enclosing = enclosing(&all, frame).map(show);
        }
        let Some(name) = frame.function.as_deref().and_then(parse::function_name) else { return };
        let found = matching(&all, &name, line);
        (frame.resolution, frame.reason) = match found[..] {
            [] => (FrameResolution::NotFound, format!("The file defines nothing called '{}'", name.name)),
            [only] => {
                frame.file = Some(only.shown.file.clone());
                frame.enclosing = None;
                frame.line_mismatch = only.body.is_some() && line.is_some() && !only.holds_line(line);
                let caveat = if frame.line_mismatch { ", though the line lies outside it" } else { "" };
                (FrameResolution::Resolved, format!("It is {} in {}{caveat}", only.shown.name(), only.shown.file))
            }
            _ => (FrameResolution::Ambiguous, format!("{} definitions are called '{}'", found.len(), name.name)),
        };
        frame.candidates_omitted = found.len().saturating_sub(MOST_CANDIDATES);
        frame.candidates = found.into_iter().take(MOST_CANDIDATES).map(show).collect();
    }
}

fn enclosing<'d>(all: &[&'d Definition], frame: &StackFrame) -> Option<&'d Definition> {
    let at = Position { line: frame.line?, col: frame.column.unwrap_or(1).saturating_sub(1) };
    let holds_position = |found: &&&Definition| found.body.as_ref().is_some_and(|body| body.contains(&at));
    all.iter().rfind(holds_position).or_else(|| all.iter().rfind(|found| found.holds_line(frame.line))).copied()
}

/// The definitions that a name can mean, the one that holds the line first.
fn matching<'d>(all: &[&'d Definition], wanted: &FunctionName, line: Option<u32>) -> Vec<&'d Definition> {
    let called = |name: &str| -> Vec<&Definition> {
        let is_called =
            |found: &&Definition| found.name == name || (found.owner.is_none() && found.shown.symbol == name);
        all.iter().copied().filter(is_called).collect()
    };
    let mut found = called(wanted.name);
    if found.is_empty() {
        found = wanted.alias.map(called).unwrap_or_default();
    }
    let mut prefer = |fits: &dyn Fn(&Definition) -> bool| {
        if found.iter().any(|candidate| fits(candidate)) {
            found.retain(|candidate| fits(candidate));
        }
    };
    // Lines shift when code is compiled, so they decide only where a name cannot: it does not say which scope it is from.
    prefer(&|found| !found.is_exported && found.holds_line(line));
    prefer(&|found| found.owner.is_some() && found.owner.as_deref() == wanted.receiver);
    prefer(&|found| wanted.receiver.is_some() && found.holds_line(line));
    prefer(&|found| found.is_exported);
    found.sort_by_key(|found| !found.holds_line(line));
    found
}
