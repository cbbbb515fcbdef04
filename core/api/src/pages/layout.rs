//! Fills pages with the pieces of an outline, and says on each what it leaves out.

use std::collections::{BTreeMap, BTreeSet};

use fallow_host::Error;
use serde_json::{Map, Value, json};

use super::outline::{Outline, ROOT, Shape};
use crate::params::invalid;

const HINT: &str = "For more, call this tool with `cursor` set to next_cursor, or narrow the call with its filters.";

/// The nodes on a page, by their parent.
type Contents = BTreeMap<usize, BTreeSet<usize>>;

/// Every page of `response`, an object. `cursor` names the page with a number, from 1.
pub(super) fn pages(response: &Value, budget: usize, cursor: &dyn Fn(usize) -> String) -> Result<Vec<String>, Error> {
    const MOST_PAGES: usize = 9_999_999;
    let note_bytes = note(MOST_PAGES - 1, MOST_PAGES, Map::new(), cursor).len();
    let room = budget - note_bytes;
    let (outline, pieces) = Outline::of(response, budget, room);

    let empty_page = room.saturating_sub(outline.nodes[ROOT].bytes);
    let (mut filled, mut page, mut left) = (Vec::new(), Contents::new(), empty_page);
    for piece in pieces {
        if outline.cost(&page, piece.node) > left {
            filled.push(std::mem::take(&mut page));
            left = empty_page;
        }
        left = left.checked_sub(outline.cost(&page, piece.node)).ok_or_else(|| {
            invalid(format!("the answer is nested too deeply for pages of {budget} bytes"))
                .with_help("Raise `max_output_bytes`.")
        })?;
        for node in outline.missing(&page, piece.node) {
            page.entry(outline.nodes[node].parent).or_default().insert(node);
        }
    }
    filled.push(page);

    let write = |(index, contents)| {
        let mut writer = Writer { outline: &outline, contents, json: String::new(), cut: Map::new() };
        writer.write(ROOT, "");
        let Writer { mut json, cut, .. } = writer;
        json.pop();
        let comma = if json == "{" { "" } else { "," };
        format!("{json}{comma}{}}}", note(index + 1, filled.len(), cut, cursor))
    };
    Ok(filled.iter().enumerate().map(write).collect())
}

/// The field `page`.
fn note(number: usize, count: usize, cut: Map<String, Value>, cursor: &dyn Fn(usize) -> String) -> String {
    let mut note = json!({ "number": number, "count": count, "cut": cut });
    if number < count {
        note["next_cursor"] = cursor(number + 1).into();
        note["hint"] = HINT.into();
    }
    format!("\"page\":{note}")
}

impl Outline<'_> {
    /// A node and those around it, as far as the page lacks them.
    fn missing(&self, page: &Contents, node: usize) -> Vec<usize> {
        let is_shown = |node: &usize| page.get(&self.nodes[*node].parent).is_some_and(|shown| shown.contains(node));
        let outwards = std::iter::successors(Some(node), |&node| Some(self.nodes[node].parent));
        outwards.take_while(|node| *node != ROOT && !is_shown(node)).collect()
    }

    fn cost(&self, page: &Contents, node: usize) -> usize {
        self.missing(page, node).into_iter().map(|node| self.nodes[node].bytes).sum()
    }
}

struct Writer<'a> {
    outline: &'a Outline<'a>,
    contents: &'a Contents,
    json: String,
    /// How much is shown of each value that is not all there, by its path on this page.
    cut: Map<String, Value>,
}

impl Writer<'_> {
    fn write(&mut self, node: usize, path: &str) {
        let nodes = &self.outline.nodes;
        let chosen = self.contents.get(&node).into_iter().flatten();
        let children: BTreeSet<usize> = nodes[node].frame.iter().chain(chosen).copied().collect();
        match nodes[node].shape {
            Shape::Whole(ref json) => self.json += json,
            Shape::Object { fields } => {
                self.tally(path, children.len(), fields, Some("fields"));
                self.write_between(['{', '}'], &children, path);
            }
            Shape::List { items } => {
                self.tally(path, children.len(), items, None);
                self.write_between(['[', ']'], &children, path);
            }
            Shape::Text { bytes } => {
                let excerpt = |&child: &usize| match nodes[child].shape {
                    Shape::Excerpt(text) => text,
                    _ => unreachable!("a text holds only excerpts"),
                };
                let text: String = children.iter().map(excerpt).collect();
                self.tally(path, text.len(), bytes, Some("bytes"));
                self.json += &Value::from(text).to_string();
            }
            Shape::Excerpt(_) => unreachable!("its text writes an excerpt"),
        }
    }

    fn write_between(&mut self, [opening, closing]: [char; 2], children: &BTreeSet<usize>, path: &str) {
        self.json.push(opening);
        for (index, &child) in children.iter().enumerate() {
            if index > 0 {
                self.json.push(',');
            }
            let name = self.outline.nodes[child].name;
            if let Some(name) = name {
                self.json += &format!("{}:", Value::from(name));
            }
            let path = match name {
                Some(name) if path.is_empty() => name.to_owned(),
                Some(name) => format!("{path}.{name}"),
                None => format!("{path}[{index}]"),
            };
            self.write(child, &path);
        }
        self.json.push(closing);
    }

    fn tally(&mut self, path: &str, shown: usize, total: usize, unit: Option<&str>) {
        if shown < total {
            let mut tally = json!({ "shown": shown, "total": total });
            if let Some(unit) = unit {
                tally["unit"] = unit.into();
            }
            self.cut.insert(if path.is_empty() { "." } else { path }.to_owned(), tally);
        }
    }
}
