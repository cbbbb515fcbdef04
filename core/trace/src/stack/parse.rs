//! The text of a stack trace, as V8, Firefox, Safari and test runners print it.

use std::sync::LazyLock;

use regex::Regex;

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// Colours and hyperlinks.
static TERMINAL_CODE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\x1b(?:\[[0-9;:?]*[A-Za-z]|\][^\x07\x1b]*(?:\x07|\x1b\\))"));
/// A line break as a JSON log spells it.
static ESCAPED_BREAK: LazyLock<Regex> = LazyLock::new(|| regex(r"(?:\\r)?\\n( {2,}at )"));
/// What stands before a frame: `at`, perhaps indented after a log's prefix, or a test runner's pointer.
static MARKER: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?:(?:.*\s\s)?at |[❯›] (?:at )?)"));
/// What Node, or the rest of a JSON log, adds to the last frame.
static TRAILER: LazyLock<Regex> = LazyLock::new(|| regex(r#"([0-9)])(?: \{|,|".*)$"#));
static POSITION: LazyLock<Regex> = LazyLock::new(|| regex(r"^(.+?):([0-9]+)(?::([0-9]+))?$"));
static EVAL_CALLER: LazyLock<Regex> = LazyLock::new(|| regex(r"^.*eval at (.+?) \((.+?:[0-9]+:[0-9]+)\)"));
static AT_SIGN: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(?:([^@:]*)@((?:[A-Za-z][A-Za-z0-9+.-]*:|/|\[native code\]).*)|([^@:/\\]*)@(.+))$"));
static FIREFOX_EVAL: LazyLock<Regex> = LazyLock::new(|| regex(r"^(.+?) line ([0-9]+) > "));
static MESSAGE: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?:error:|(?:Uncaught )?[\w.$]*(?:Error|Exception)\b)"));
static CAUSE: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?:[Cc]aused [Bb]y|\[cause\]|cause):\s*(.*)$"));

#[derive(Default)]
pub(super) struct Parsed {
    pub header: Option<String>,
    pub causes: Vec<String>,
    pub frames: Vec<Frame>,
    pub unparsed_lines: usize,
}

#[derive(Default)]
pub(super) struct Frame {
    pub raw: String,
    pub function: Option<String>,
    /// Absent for native code.
    pub location: Option<String>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub cause: Option<usize>,
}

pub(super) fn parse(text: &str) -> Parsed {
    let text = TERMINAL_CODE.replace_all(text.trim_start_matches('\u{feff}'), "");
    let text = ESCAPED_BREAK.replace_all(&text, "\n$1");
    let (mut parsed, mut opening) = (Parsed::default(), Vec::new());
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if let Some(cause) = CAUSE.captures(line) {
            parsed.causes.push(cause[1].to_owned());
        } else if let Some(frame) = frame(line) {
            parsed.frames.push(Frame { raw: line.to_owned(), cause: parsed.causes.len().checked_sub(1), ..frame });
        } else if parsed.frames.is_empty() {
            opening.push(line);
        } else {
            parsed.unparsed_lines += 1;
        }
    }
    // Node and test runners print a place and an excerpt above the message.
    let header = opening.iter().find(|line| MESSAGE.is_match(line)).or(opening.first());
    parsed.header = header.map(|line| (*line).to_owned());
    parsed.unparsed_lines += opening.len().saturating_sub(1);
    parsed
}

fn frame(line: &str) -> Option<Frame> {
    if let Some(marker) = MARKER.find(line) {
        let body = TRAILER.replace(&line[marker.end()..], "$1");
        let body = body.trim_start_matches("async ");
        // Vitest leaves out the parentheses.
        let spaced =
            body.split_once(' ').filter(|(name, _)| !marker.as_str().ends_with("at ") && !name.contains(['/', '\\']));
        return parenthesized(body)
            .or_else(|| spaced.and_then(|(name, place)| located(name, place)))
            .or_else(|| located("", body));
    }
    if MESSAGE.is_match(line) && line.contains(": ") {
        return None;
    }
    let unmarked = if let Some(parts) = AT_SIGN.captures(line).filter(|_| !line.ends_with(')')) {
        let part = |one, other| parts.get(one).or(parts.get(other)).map_or("", |part| part.as_str());
        return located(part(1, 3), part(2, 4));
    } else if line == "[native code]" {
        return located("", line);
    } else if line.ends_with(')') {
        parenthesized(line.trim_start_matches("async "))
    } else {
        located("", line).filter(|_| !line.contains(' '))
    };
    // Without a marker, only a full position tells a frame from prose.
    unmarked.filter(|frame| frame.column.is_some())
}

/// `name (place)`.
fn parenthesized(text: &str) -> Option<Frame> {
    let (name, place) = text.strip_suffix(')')?.split_once(" (")?;
    match EVAL_CALLER.captures(place) {
        Some(caller) => located(&caller[1], &caller[2]),
        None => located(name, place),
    }
}

fn located(function: &str, place: &str) -> Option<Frame> {
    // Firefox puts the cause of an asynchronous call first: `async*run`.
    let function = function.rsplit('*').next().unwrap_or(function).trim_start_matches("new ");
    let function = (!function.is_empty()).then(|| function.to_owned());
    if matches!(place, "<anonymous>" | "native" | "[native code]" | "unknown location") || place.starts_with("index ") {
        return Some(Frame { function, ..Frame::default() });
    }
    let parts = FIREFOX_EVAL.captures(place).or_else(|| POSITION.captures(place))?;
    let number = |index| parts.get(index).and_then(|digits| digits.as_str().parse().ok());
    Some(Frame {
        function,
        location: Some(parts[1].to_owned()),
        line: number(2),
        column: number(3),
        ..Frame::default()
    })
}

/// The names in a frame's function, such as `Cart.total [as sum]`.
pub(super) struct FunctionName<'f> {
    /// The type of `this`, which need not be the class that declares the method.
    pub receiver: Option<&'f str>,
    pub name: &'f str,
    pub alias: Option<&'f str>,
}

pub(super) fn function_name(function: &str) -> Option<FunctionName<'_>> {
    let (function, alias) = match function.strip_suffix(']').and_then(|rest| rest.split_once(" [as ")) {
        Some((function, alias)) => (function, Some(alias)),
        None => (function, None),
    };
    // Firefox writes a nested function as `outer/inner`, and an anonymous one with `<`.
    let mut parts = function.rsplit('/').next()?.rsplit('.');
    let name = parts.next()?.trim_start_matches("get ").trim_start_matches("set ");
    let is_anonymous = name.is_empty() || name.contains(['<', ' ']) || matches!(name, "eval" | "anonymous");
    let name = if is_anonymous { alias? } else { name };
    Some(FunctionName { receiver: parts.find(|part| *part != "prototype"), name, alias })
}
