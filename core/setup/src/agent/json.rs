//! Server lists in JSON with comments.
//!
//! Adding only inserts text, because the library's tree editor respaces what stands around an edit. Layout also
//! records what was ours: an object that we make has its member on a line of its own, while one that we found empty
//! gets it on the line of its brace. Removal can so restore `{}`, or no file, without any stored state.

use jsonc_parser::ast::{Object, ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use jsonc_parser::errors::ParseError;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, parse_to_ast};

use fallow_host::{Error, ErrorCode};
use fallow_project::editing::line_ending;

use super::servers::{Fault, NAME, ServerList, splice, strip_line_end};
use crate::files::File;

pub(super) struct Json {
    /// The top-level key that holds the servers.
    pub key: &'static str,
    /// Whether an entry says `"type": "stdio"`.
    pub states_type: bool,
}

const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

impl ServerList for Json {
    fn command(&self, text: &str) -> Result<Option<Vec<String>>, Fault> {
        let Some(top) = parse(text)? else { return Ok(None) };
        let Some((_, servers)) = object_at(text, &top, self.key)? else { return Ok(None) };
        Ok(object_at(text, servers, NAME)?.map(|(_, entry)| words(entry).unwrap_or_default()))
    }

    fn add(&self, text: Option<&str>, command: &[String]) -> Result<String, Fault> {
        let is_new = text.is_none();
        let text = text.unwrap_or_default();
        let top = parse(text)?;
        let layout = Layout::of(text, top.as_ref());
        let entry = self.entry(&layout, command);
        let list = layout.object(&format!("\"{}\": ", self.key), std::slice::from_ref(&entry));
        let Some(top) = top else {
            let document = layout.object("", &[list]);
            return Ok(if is_new { document + layout.eol } else { [text, layout.eol, &document].concat() });
        };
        Ok(match object_at(text, &top, self.key)? {
            Some((_, servers)) => layout.insert(text, servers, &entry),
            None => layout.insert(text, &top, &list),
        })
    }

    fn relaunch(&self, text: &str, length: usize, launcher: &[String]) -> Result<String, Fault> {
        let root = CstRootNode::parse(text, &SYNTAX).map_err(|error| fault(text, &error))?;
        let entry = root.object_value_or_set().object_value_or_set(self.key).object_value_or_set(NAME);
        let word = |word: &String| CstInputValue::String(word.clone());
        entry.get("command").into_iter().for_each(|command| command.set_value(word(&launcher[0])));
        let args = entry.array_value_or_set("args");
        let old = args.elements();
        for (index, arg) in launcher[1..].iter().enumerate() {
            args.insert(index, word(arg));
        }
        old.into_iter().take(length - 1).for_each(|arg| arg.remove());
        Ok(root.to_string())
    }

    fn remove(&self, text: &str) -> Result<Option<String>, Fault> {
        let unchanged = || Ok(Some(text.to_owned()));
        let Some(top) = parse(text)? else { return unchanged() };
        let Some((list, servers)) = object_at(text, &top, self.key)? else { return unchanged() };
        let Some((entry, _)) = object_at(text, servers, NAME)? else { return unchanged() };
        if !was_made_for(text, servers, entry) {
            return Ok(Some(delete(text, servers, entry)));
        }
        let (before, after) = (&text[..top.start()], &text[top.end()..]);
        Ok(match (was_made_for(text, &top, list), strip_line_end(before)) {
            (true, Some(blank_file)) if after.is_empty() => Some(blank_file.to_owned()),
            (true, _) if before.is_empty() && after.trim().is_empty() => None,
            _ => Some(delete(text, &top, list)),
        })
    }

    fn empty(&self) -> &'static str {
        "{}\n"
    }
}

impl Json {
    fn entry(&self, layout: &Layout, command: &[String]) -> String {
        let quoted: Vec<String> = command.iter().map(|word| serde_json::Value::from(&**word).to_string()).collect();
        let kind = self.states_type.then(|| r#""type": "stdio""#.to_owned());
        let launch = [format!("\"command\": {}", quoted[0]), format!("\"args\": [{}]", quoted[1..].join(", "))];
        layout.object(&format!("\"{NAME}\": "), &kind.into_iter().chain(launch).collect::<Vec<_>>())
    }
}

/// A file's top object as an editable tree, for edits inside lists. It is empty if there is no file.
pub(crate) fn tree(file: &File) -> Result<(CstRootNode, CstObject), Error> {
    let text = file.text().unwrap_or("{}\n");
    let root = parse(text).and_then(|_| CstRootNode::parse(text, &SYNTAX).map_err(|error| fault(text, &error)));
    let root = root.map_err(|Fault { line, cause }| {
        Error::new(ErrorCode::InvalidConfig, format!("cannot use {}:{line}: {cause}", file.shown))
            .with_help("Correct that line. No file was changed.")
    })?;
    let top = root.object_value_or_set();
    Ok((root, top))
}

fn fault(text: &str, error: &ParseError) -> Fault {
    Fault::at(text, error.range().start, error.kind())
}

/// `None` for a text of only blanks and comments.
fn parse(text: &str) -> Result<Option<Object<'_>>, Fault> {
    match parse_to_ast(text, &CollectOptions::default(), &SYNTAX).map_err(|error| fault(text, &error))?.value {
        None => Ok(None),
        Some(Value::Object(top)) => Ok(Some(top)),
        Some(other) => Err(Fault::at(text, other.start(), "the file must hold an object")),
    }
}

fn object_at<'a>(
    text: &str,
    parent: &'a Object<'a>,
    key: &str,
) -> Result<Option<(&'a ObjectProp<'a>, &'a Object<'a>)>, Fault> {
    let mut found = parent.properties.iter().filter(|member| member.name.as_str() == key);
    match (found.next(), found.next()) {
        (None, _) => Ok(None),
        (_, Some(second)) => Err(Fault::at(text, second.start(), format!("\"{key}\" is written twice"))),
        (Some(member), None) => match &member.value {
            Value::Object(object) => Ok(Some((member, object))),
            _ => Err(Fault::at(text, member.start(), format!("\"{key}\" must be an object"))),
        },
    }
}

fn words(entry: &Object) -> Option<Vec<String>> {
    let args = match entry.get("args") {
        Some(args) => args.value.as_array()?.elements.as_slice(),
        None => &[],
    };
    let words = std::iter::once(&entry.get("command")?.value).chain(args);
    words.map(|word| Some(word.as_string_lit()?.value.to_string())).collect()
}

struct Layout<'a> {
    eol: &'static str,
    step: &'a str,
}

impl<'a> Layout<'a> {
    fn of(text: &'a str, top: Option<&Object>) -> Self {
        let step = top.and_then(|top| top.properties.first()).map(|first| indent_at(text, first.start()));
        Self { eol: line_ending(text), step: step.filter(|step| !step.is_empty()).unwrap_or("  ") }
    }

    fn indented(&self, text: &str, indent: &str) -> String {
        text.replace(self.eol, &[self.eol, indent].concat())
    }

    fn object(&self, head: &str, members: &[String]) -> String {
        let body = [self.eol, &members.join(&[",", self.eol].concat())].concat();
        format!("{head}{{{}{}}}", self.indented(&body, self.step), self.eol)
    }

    /// Makes `member` the first of `object`, which needs no comma on any other line.
    fn insert(&self, text: &str, object: &Object, member: &str) -> String {
        let inside = object.start() + 1;
        let Some(first) = object.properties.first() else {
            let member = self.indented(member, indent_at(text, object.start()));
            let padding = if text[inside..].starts_with(['\r', '\n']) { "" } else { " " };
            return splice(text, inside..inside, &format!(" {member}{padding}"));
        };
        let indent = indent_at(text, first.start());
        let member = self.indented(member, indent);
        // A comment above the first member stays with it, and one behind the brace stays there.
        let opening = &text[inside..first.start()];
        let brace_line = opening.lines().next().filter(|line| opening.contains('\n') && !line.contains("/*"));
        match brace_line.map(|line| inside + line.len()) {
            Some(at) => splice(text, at..at, &format!("{}{indent}{member},", self.eol)),
            None => splice(text, inside..inside, &format!(" {member},")),
        }
    }
}

fn indent_at(text: &str, offset: usize) -> &str {
    let line = text[..offset].rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Whether `object` holds nothing but `member`, on a line of its own.
fn was_made_for(text: &str, object: &Object, member: &ObjectProp) -> bool {
    let (before, after) = (&text[object.start() + 1..member.start()], &text[member.end()..object.end() - 1]);
    before.contains('\n') && before.trim().is_empty() && matches!(after.trim(), "" | ",")
}

/// The offset of the comma that follows the member which ends at `end`, past any comments.
fn comma_after(text: &str, end: usize) -> Option<usize> {
    let mut scanner = Scanner::new(&text[end..], &ScannerOptions::default());
    while scanner.scan().ok()?.is_some() {
        match text.as_bytes()[end + scanner.token_start()] {
            b',' => return Some(end + scanner.token_start()),
            b'/' => {}
            _ => break,
        }
    }
    None
}

/// Cuts out `member` with one comma and the space that leads up to it. Comments beside it stay.
fn delete(text: &str, object: &Object, member: &ObjectProp) -> String {
    let previous = object.properties.iter().rfind(|other| other.end() <= member.start());
    let comma = comma_after(text, member.end()).or_else(|| comma_after(text, previous?.end()));
    let rest = &text[member.end() + usize::from(comma == Some(member.end()))..];
    let ends_line = rest.starts_with(['\r', '\n']);
    let lead = &text[..member.start()];
    let start = match strip_line_end(lead.trim_end_matches([' ', '\t'])) {
        Some(above) if ends_line => above.len(),
        // What follows on this line must not join a comment on the line above.
        Some(_) => lead.len(),
        None => lead.strip_suffix(' ').unwrap_or(lead).len(),
    };
    let end = member.end() + usize::from(comma.is_none() && rest.starts_with(' '));
    let is_kept = |at: &usize| !(start..end).contains(at) && Some(*at) != comma;
    text.char_indices().filter(|(at, _)| is_kept(at)).map(|(_, character)| character).collect()
}
