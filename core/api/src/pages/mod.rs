//! Answers that fit an agent's context: a large response, cut into pages of the same shape.
//!
//! It works on JSON and knows no operation. `outline` takes a response apart, `rank` decides what comes first and
//! `layout` fills the pages.

mod layout;
mod outline;
mod rank;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use fallow_host::{Error, ErrorCode};
use serde_json::{Map, Value, json};
use xxhash_rust::xxh3::Xxh3;

use crate::params::invalid;
use crate::{Context, Engine, catalogue, env};

pub const DEFAULT_BUDGET: usize = 40_000;
const LEAST_BUDGET: usize = 1024;
const BUDGET: &str = "max_output_bytes";
const CURSOR: &str = "cursor";
/// Tells our cursors from those of a tool that has a `cursor` of its own.
const CURSOR_PREFIX: &str = "page:";

/// The fields that differ from one run to the next. The last is the text of `queries`.
const TIMED: [&str; 3] = ["elapsed_ms", "queries", "text_block_3"];

const MOST_KEPT_RESULTS: usize = 8;
const MOST_KEPT_BYTES: usize = 64 << 20;

/// Runs tools within a budget, and keeps the last results so that a next page repeats no work and no side effect.
#[derive(Default)]
pub struct Pager {
    /// The one read last comes first.
    kept: Mutex<VecDeque<Paged>>,
}

struct Paged {
    id: String,
    tool: String,
    params: Map<String, Value>,
    pages: Vec<String>,
}

impl Pager {
    pub fn call(&self, engine: &Engine, context: &Context, tool: &str, params: Value) -> Result<String, Error> {
        let mut params = match params {
            Value::Object(params) => params,
            Value::Null => Map::new(),
            malformed => return engine.call_in(context, tool, malformed),
        };
        let asked = take_budget(&mut params)?;
        let operation = catalogue().into_iter().find(|operation| operation.tool == tool);
        let has_own_cursor =
            || operation.as_ref().is_some_and(|it| it.input_schema()["properties"].get(CURSOR).is_some());
        if let Some(cursor) = take_cursor(&mut params, has_own_cursor)? {
            let turn = || self.turn_to(&cursor, tool, &params, asked);
            // Another server may have cut the result, or other clients pushed it out. An equal one has the same id.
            if context.served.is_some() && operation.is_some_and(|it| it.read_only || it.saves) && turn().is_err() {
                let mut first = params.clone();
                first.extend(asked.map(|bytes| (BUDGET.to_owned(), bytes.into())));
                self.call(engine, context, tool, first.into())?;
            }
            return turn();
        }
        let budget = asked.map_or_else(|| default_budget(context), Ok)?;
        let is_text =
            operation.as_ref().is_some_and(|it| it.has_text) && params.get("format").is_none_or(|it| it != "json");
        let context = &Context { prefers_text: true, ..context.clone() };
        let whole =
            engine.call_in(context, tool, params.clone().into()).map_err(crate::params::with_page_parameters)?;
        let edits_sources = operation.is_some_and(|operation| operation.destructive);
        let outdated = |old: &Paged| edits_sources || (old.tool == tool && old.params == params);
        self.kept().retain(|old| !outdated(old));
        if whole.len() <= budget {
            return Ok(whole);
        }
        let unreadable =
            |cause| Error::new(ErrorCode::Internal, format!("cannot cut the response into pages: {cause}"));
        let response =
            if is_text { json!({ "text": whole }) } else { serde_json::from_str(&whole).map_err(unreadable)? };
        let id = identify(tool, &params, budget, &response);
        let cursor = |number| format!("{CURSOR_PREFIX}{id}:{number}");
        let pages =
            if is_text { text_pages(&whole, budget, cursor) } else { layout::pages(&response, budget, &cursor)? };
        let first = pages[0].clone();
        self.keep(Paged { id, tool: tool.to_owned(), params, pages });
        Ok(first)
    }

    fn kept(&self) -> MutexGuard<'_, VecDeque<Paged>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The newest result stays whatever its size, or its cursor would lead nowhere.
    fn keep(&self, result: Paged) {
        let mut kept = self.kept();
        kept.push_front(result);
        let mut bytes = 0;
        let fitting = kept.iter().take(MOST_KEPT_RESULTS).take_while(|result| {
            bytes += result.pages.iter().map(String::len).sum::<usize>();
            bytes <= MOST_KEPT_BYTES
        });
        let fitting = fitting.count();
        kept.truncate(fitting.max(1));
    }

    fn turn_to(
        &self,
        cursor: &str,
        tool: &str,
        params: &Map<String, Value>,
        budget: Option<usize>,
    ) -> Result<String, Error> {
        let refuse = |cause: &str| {
            invalid(format!("the cursor `{cursor}` {cause}"))
                .with_help("Call the tool again without `cursor`, and follow `page.next_cursor` from there.")
        };
        let mut kept = self.kept();
        let found = cursor.strip_prefix(CURSOR_PREFIX).and_then(|rest| {
            let (id, number) = rest.split_once(':')?;
            let place = kept.iter().position(|result| result.id == id)?;
            Some((place, kept[place].pages.get(number.parse::<usize>().ok()?.checked_sub(1)?)?.clone()))
        });
        let (place, page) =
            found.ok_or_else(|| refuse("is unknown, or its result has changed or is no longer kept"))?;
        let result = &kept[place];
        if result.tool != tool {
            return Err(refuse(&format!("belongs to `{}`", result.tool)));
        }
        if let Some((name, _)) =
            params.iter().find(|&(name, value)| result.params.get(name).unwrap_or(&Value::Null) != value)
        {
            return Err(refuse(&format!("belongs to a call with another `{name}`")));
        }
        if budget.is_some_and(|budget| page.len() > budget) {
            return Err(refuse(&format!("leads to a page that was cut for a larger `{BUDGET}`")));
        }
        kept.make_contiguous()[..=place].rotate_right(1);
        Ok(page)
    }
}

/// Cuts between lines where it can, and ends each page but the last with the way to the next.
fn text_pages(mut text: &str, budget: usize, cursor: impl Fn(usize) -> String) -> Vec<String> {
    let mut pages = Vec::new();
    while text.len() > budget {
        let more = format!("\nMore: call again with cursor \"{}\"", cursor(pages.len() + 2));
        let room = text.floor_char_boundary(budget - more.len());
        let (page, rest) = text.split_at(text[..room].rfind('\n').map_or(room, |end| end + 1));
        pages.push(format!("{page}{more}"));
        text = rest;
    }
    pages.push(text.to_owned());
    pages
}

/// The schemas of the parameters that every tool gains.
pub(crate) fn parameters() -> [(&'static str, Value); 2] {
    let budget = format!("The most bytes in an answer (default {DEFAULT_BUDGET}).");
    [
        (CURSOR, json!({ "description": "The page.next_cursor of the answer before.", "type": "string" })),
        (BUDGET, json!({ "description": budget, "type": "integer", "minimum": LEAST_BUDGET })),
    ]
}

fn as_budget(bytes: u64) -> Option<usize> {
    Some(usize::try_from(bytes).unwrap_or(usize::MAX)).filter(|&bytes| bytes >= LEAST_BUDGET)
}

fn take_budget(params: &mut Map<String, Value>) -> Result<Option<usize>, Error> {
    let Some(value) = params.shift_remove(BUDGET).filter(|value| !value.is_null()) else { return Ok(None) };
    let refusal = || invalid(format!("`{BUDGET}` must be a whole number from {LEAST_BUDGET} upwards, not {value}"));
    value.as_u64().and_then(as_budget).map(Some).ok_or_else(refusal)
}

fn default_budget(context: &Context) -> Result<usize, Error> {
    let expected = format!("a whole number from {LEAST_BUDGET} upwards");
    let set = env::read(&**context.machine(), "FALLOW_MCP_MAX_OUTPUT_BYTES", &expected, |text| {
        as_budget(text.parse().ok()?)
    })?;
    Ok(set.unwrap_or(DEFAULT_BUDGET))
}

fn take_cursor(params: &mut Map<String, Value>, has_own: impl FnOnce() -> bool) -> Result<Option<String>, Error> {
    let Some(cursor) = params.get(CURSOR) else { return Ok(None) };
    if !cursor.as_str().is_some_and(|text| text.starts_with(CURSOR_PREFIX)) && has_own() {
        return Ok(None);
    }
    match params.shift_remove(CURSOR).unwrap_or_default() {
        Value::Null => Ok(None),
        // Models fill in optional strings with empty ones.
        Value::String(cursor) => Ok(Some(cursor).filter(|cursor| !cursor.is_empty())),
        other => Err(invalid(format!("`{CURSOR}` must be the string in `page.next_cursor`, not {other}"))),
    }
}

/// The same call with the same findings gets the same id, so asking again does not end its cursors.
fn identify(tool: &str, params: &Map<String, Value>, budget: usize, response: &Value) -> String {
    let mut hash = Xxh3::new();
    hash.update(json!([tool, params, budget]).to_string().as_bytes());
    for (_, value) in response.as_object().into_iter().flatten().filter(|(name, _)| !TIMED.contains(&name.as_str())) {
        hash.update(value.to_string().as_bytes());
    }
    format!("{:012x}", hash.digest() >> 16)
}
