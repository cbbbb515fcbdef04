//! Codex's server list, in TOML.
//!
//! A new table is appended as text, and a table is cut out by its spans, because the library's editor moves comments
//! with the table below them and rewrites line ends. Only inline tables and dotted keys go through that editor.

use std::ops::Range;

use fallow_project::editing::{edit_toml, line_ending};
use toml_edit::{Array, Document, DocumentMut, InlineTable, Item, Table, TomlError, Value, value};

use super::servers::{Fault, NAME, ServerList, splice, strip_line_end};

const KEY: &str = "mcp_servers";

pub(super) struct Toml;

impl ServerList for Toml {
    fn command(&self, text: &str) -> Result<Option<Vec<String>>, Fault> {
        Ok(entry(text, &parse(text)?)?.map(|entry| words(entry).unwrap_or_default()))
    }

    fn add(&self, text: Option<&str>, command: &[String]) -> Result<String, Fault> {
        let (program, args) = (Value::from(&command[0]), Array::from_iter(&command[1..]));
        let table = format!("[{KEY}.{NAME}]\ncommand = {program}\nargs = {args}");
        let Some(text) = text else { return Ok(table + "\n") };
        if parse(text)?.get(KEY).is_some_and(Item::is_inline_table) {
            let entry = InlineTable::from_iter([("command", program), ("args", args.into())]);
            return edit(text, |document| document[KEY][NAME] = value(entry));
        }
        let added = if text.ends_with('\n') { format!("\n{table}\n") } else { format!("\n{table}") };
        Ok(text.to_owned() + &added.replace('\n', line_ending(text)))
    }

    fn relaunch(&self, text: &str, length: usize, launcher: &[String]) -> Result<String, Fault> {
        edit(text, |document| {
            let entry = &mut document[KEY][NAME];
            let old_args = entry.get("args").and_then(Item::as_array).into_iter().flatten();
            let kept = old_args.skip(length - 1).filter_map(Value::as_str);
            let args: Array = launcher[1..].iter().map(String::as_str).chain(kept).collect();
            set(&mut entry["command"], (&launcher[0]).into());
            set(&mut entry["args"], args.into());
        })
    }

    fn remove(&self, text: &str) -> Result<Option<String>, Fault> {
        let document = parse(text)?;
        let table = entry(text, &document)?.and_then(Item::as_table).filter(|table| !table.is_dotted());
        let Some(table) = table else {
            let remove = |document: &mut DocumentMut| _ = document[KEY].as_table_like_mut().map(|it| it.remove(NAME));
            return edit(text, remove).map(Some);
        };
        let mut sections = sections(table);
        sections.sort_by_key(|section| std::cmp::Reverse(section.start));
        let opens_file = sections.last().is_some_and(|first| first.start == 0);
        let rest = sections.into_iter().fold(text.to_owned(), |text, section| cut_lines(&text, section));
        Ok(Some(rest).filter(|rest| !(opens_file && rest.is_empty())))
    }

    fn empty(&self) -> &'static str {
        ""
    }
}

fn fault(text: &str, error: &TomlError) -> Fault {
    Fault::at(text, error.span().map_or(0, |span| span.start), error.message())
}

fn parse(text: &str) -> Result<Document<&str>, Fault> {
    Document::parse(text).map_err(|error| fault(text, &error))
}

fn edit(text: &str, change: impl FnOnce(&mut DocumentMut)) -> Result<String, Fault> {
    let edited = edit_toml(text, change).map_err(|error| fault(text, &error))?;
    Ok(strip_line_end(&edited).filter(|_| !text.ends_with('\n')).unwrap_or(&edited).to_owned())
}

fn entry<'a>(text: &str, document: &'a Document<&str>) -> Result<Option<&'a Item>, Fault> {
    let table_at = |parent: &'a Item, key: &str| match parent.get(key) {
        Some(item) if !item.is_table_like() => {
            Err(Fault::at(text, item.span().map_or(0, |span| span.start), format!("`{key}` must be a table")))
        }
        found => Ok(found),
    };
    table_at(document.as_item(), KEY)?.map_or(Ok(None), |servers| table_at(servers, NAME))
}

fn words(entry: &Item) -> Option<Vec<String>> {
    let args: Vec<&Value> =
        entry.get("args").map_or(Some(Vec::new()), |args| Some(args.as_array()?.iter().collect()))?;
    let words = std::iter::once(entry.get("command")?.as_value()?).chain(args);
    words.map(|word| word.as_str().map(str::to_owned)).collect()
}

/// Keeps the comment behind the old value.
fn set(item: &mut Item, mut new: Value) {
    *new.decor_mut() = item.as_value().map(|old| old.decor().clone()).unwrap_or_default();
    *item = Item::Value(new);
}

/// From the header to the last value, for `table` and each table below it.
fn sections(table: &Table) -> Vec<Range<usize>> {
    let (mut sections, mut pending) = (Vec::new(), vec![table]);
    while let Some(table) = pending.pop() {
        for (_, item) in table {
            pending.extend(item.as_table().into_iter().chain(item.as_array_of_tables().into_iter().flatten()));
        }
        if let Some(header) = table.span().filter(|_| !table.is_implicit() && !table.is_dotted()) {
            let ends = table.get_values().into_iter().filter_map(|(_, value)| Some(value.span()?.end));
            sections.push(header.start..ends.fold(header.end, usize::max));
        }
    }
    sections
}

/// Cuts the lines that `span` touches, and the line end that sets them apart from what is above.
fn cut_lines(text: &str, span: Range<usize>) -> String {
    let above = text[..span.start].trim_end_matches([' ', '\t']);
    let end = text[span.end..].find('\n').map(|at| span.end + at + 1);
    let start = strip_line_end(above).filter(|rest| end.is_none() || rest.ends_with('\n')).unwrap_or(above).len();
    splice(text, start..end.unwrap_or(text.len()), "")
}
