//! Takes a response apart into a frame that every page repeats, and pieces that each appear once.
//!
//! Each step knows the `room` that is left below the frames around it, so any piece fits on an empty page.

use serde_json::{Map, Value};

use super::rank::{self, Piece, Tier};

pub(super) const ROOT: usize = 0;
/// `"":{"shown":,"total":,"unit":"fields"},` and two numbers.
const TALLY_BYTES: usize = 52;
/// The room that a frame leaves to what lies deeper.
const DEPTH_RESERVE: usize = 512;
/// An item of this size is split only if no page could hold it.
const ORDINARY_ITEM: usize = 4096;
/// The longest spelling of a character in JSON.
const ESCAPE_BYTES: usize = 6;

pub(super) enum Shape<'a> {
    /// Its JSON.
    Whole(String),
    Object {
        fields: usize,
    },
    List {
        items: usize,
    },
    Text {
        bytes: usize,
    },
    /// A stretch of a text.
    Excerpt(&'a str),
}

pub(super) struct Node<'a> {
    pub shape: Shape<'a>,
    pub parent: usize,
    /// Its key, if the parent is an object.
    pub name: Option<&'a str>,
    /// The children that are shown whenever it is.
    pub frame: Vec<usize>,
    /// The most that it adds to a page, with its frame. Nothing for a part of its parent's frame.
    pub bytes: usize,
    /// The longest that its path can be.
    path_bytes: usize,
}

pub(super) struct Outline<'a> {
    /// Siblings are in the order in which a page shows them.
    pub nodes: Vec<Node<'a>>,
    budget: usize,
}

/// Where a value stands.
#[derive(Clone, Copy)]
struct Slot<'a> {
    parent: usize,
    name: Option<&'a str>,
    path_bytes: usize,
}

/// A value whose node exists, and whose contents are still to be cut.
type Pending<'a> = (usize, &'a Value);

impl<'a> Outline<'a> {
    pub fn of(response: &'a Value, budget: usize, room: usize) -> (Self, Vec<Piece<'a>>) {
        let mut outline = Self { nodes: Vec::new(), budget };
        let pieces = outline.open(Slot { parent: ROOT, name: None, path_bytes: 1 }, response, room);
        (outline, rank::take_turns(pieces))
    }

    fn add(&mut self, Slot { parent, name, path_bytes }: Slot<'a>, shape: Shape<'a>) -> usize {
        let own = match &shape {
            Shape::Whole(json) => json.len(),
            Shape::Excerpt(text) => quoted_bytes(text),
            _ => 2 + path_bytes + TALLY_BYTES,
        };
        let bytes = own + name.map_or(0, |name| quoted_bytes(name) + 1) + 1;
        self.nodes.push(Node { shape, parent, name, frame: Vec::new(), bytes, path_bytes });
        self.nodes.len() - 1
    }

    fn slot(&self, parent: usize, name: Option<&'a str>) -> Slot<'a> {
        let step = match self.nodes[parent].shape {
            Shape::List { items } => items.to_string().len() + 2,
            _ => name.map_or(0, quoted_bytes),
        };
        Slot { parent, name, path_bytes: self.nodes[parent].path_bytes + step }
    }

    /// Adds a value that pages share. Its first piece is its bare frame, if it has no other.
    fn open(&mut self, slot: Slot<'a>, value: &'a Value, room: usize) -> Vec<Piece<'a>> {
        let node = self.add(slot, shape_of(value));
        let (allowed, mut pending) = (room.saturating_sub(DEPTH_RESERVE) / 2, Vec::new());
        let mut allowance = allowed;
        self.frame(node, value, &mut allowance, &mut pending);
        self.nodes[node].bytes += allowed - allowance;
        let room = room.saturating_sub(self.nodes[node].bytes);
        let mut pieces: Vec<Piece> =
            pending.into_iter().flat_map(|(node, value)| self.cut(node, value, room)).collect();
        if pieces.is_empty() {
            pieces.push(self.piece(node));
        }
        pieces
    }

    /// Puts as many fields as `allowance` pays for into the frame: totals whole, lists and long texts empty.
    fn frame(&mut self, node: usize, value: &'a Value, allowance: &mut usize, pending: &mut Vec<Pending<'a>>) {
        pending.push((node, value));
        for (name, field) in value.as_object().map(totals_first).unwrap_or_default() {
            let is_shared = holds_items(field)
                || field.as_str().is_some_and(|text| text.len() > self.start_bytes().max(ORDINARY_ITEM));
            let shape = if is_shared { shape_of(field) } else { Shape::Whole(field.to_string()) };
            let child = self.add(self.slot(node, Some(name)), shape);
            let Some(left) = allowance.checked_sub(self.nodes[child].bytes) else {
                self.nodes.pop();
                continue;
            };
            *allowance = left;
            self.nodes[child].bytes = 0;
            self.nodes[node].frame.push(child);
            if is_shared {
                self.frame(child, field, allowance, pending);
            }
        }
    }

    fn cut(&mut self, node: usize, value: &'a Value, room: usize) -> Vec<Piece<'a>> {
        let name = self.nodes[node].name.unwrap_or_default();
        let mut pieces = Vec::new();
        let mut start = self.start_bytes();
        match value {
            Value::Array(items) => {
                for (tier, item) in rank::in_order(name, items) {
                    let slot = self.slot(node, None);
                    if name == "groups" && item.get("key").is_some() {
                        pieces.extend(self.open(slot, item, room));
                    } else if let Some(tier) = tier {
                        let mut own_start = self.start_bytes();
                        pieces.extend(in_lane(self.item(slot, item, room), name, node, tier, &mut own_start));
                    } else {
                        pieces.extend(in_lane(self.item(slot, item, room), name, node, Tier::START, &mut start));
                    }
                }
            }
            Value::Object(fields) => {
                let framed: rustc_hash::FxHashSet<_> =
                    self.nodes[node].frame.iter().map(|&child| self.nodes[child].name).collect();
                for (key, field) in totals_first(fields).into_iter().filter(|(key, _)| !framed.contains(&Some(*key))) {
                    let slot = self.slot(node, Some(key));
                    if holds_items(field) {
                        pieces.extend(self.open(slot, field, room));
                    } else {
                        pieces.extend(in_lane(self.item(slot, field, room), name, node, Tier::START, &mut start));
                    }
                }
            }
            Value::String(text) => {
                for excerpt in excerpts(text, self.start_bytes().min(room.saturating_sub(3))) {
                    let child = self.add(self.slot(node, None), Shape::Excerpt(excerpt));
                    pieces.extend(in_lane(vec![self.piece(child)], name, node, Tier::START, &mut start));
                }
            }
            _ => {}
        }
        pieces
    }

    /// One piece, or several for an item that would take over a page.
    fn item(&mut self, slot: Slot<'a>, value: &'a Value, room: usize) -> Vec<Piece<'a>> {
        let node = self.add(slot, Shape::Whole(value.to_string()));
        if self.nodes[node].bytes <= room.min((self.budget / 4).max(ORDINARY_ITEM)) {
            return vec![self.piece(node)];
        }
        self.nodes.pop();
        rank::take_turns(self.open(slot, value, room))
    }

    fn piece(&self, node: usize) -> Piece<'a> {
        let Node { bytes, parent, .. } = self.nodes[node];
        Piece { node, bytes, tier: Tier::START, kind: "", list: parent }
    }

    /// How much of something long is shown before the findings behind it.
    fn start_bytes(&self) -> usize {
        self.budget / 16
    }
}

/// Makes the pieces of an item queue in its list: at `tier` while `start` lasts, and then as a remainder.
fn in_lane<'a>(
    mut pieces: Vec<Piece<'a>>,
    kind: &'a str,
    list: usize,
    tier: Tier,
    start: &mut usize,
) -> Vec<Piece<'a>> {
    for piece in &mut pieces {
        let tier = if *start > 0 || tier == Tier::Notice { tier } else { tier.max(Tier::Remainder) };
        *start = start.saturating_sub(piece.bytes);
        *piece = Piece { tier, kind, list, ..*piece };
    }
    pieces
}

fn shape_of<'a>(value: &Value) -> Shape<'a> {
    match value {
        Value::Object(fields) => Shape::Object { fields: fields.len() },
        Value::Array(items) => Shape::List { items: items.len() },
        Value::String(text) => Shape::Text { bytes: text.len() },
        plain => Shape::Whole(plain.to_string()),
    }
}

fn holds_items(value: &Value) -> bool {
    match value {
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => fields.values().any(holds_items),
        _ => false,
    }
}

fn totals_first(fields: &Map<String, Value>) -> Vec<(&str, &Value)> {
    let mut fields: Vec<_> = fields.iter().map(|(name, value)| (name.as_str(), value)).collect();
    fields.sort_by_cached_key(|&(name, value)| match value {
        Value::Array(_) if Tier::of_list(name) == Some(Tier::Notice) => 2,
        Value::Array(items) if items.is_empty() => 4,
        Value::String(text) if text.len() > ORDINARY_ITEM => 3,
        _ if holds_items(value) => 3,
        Value::Object(_) => 1,
        _ => 0,
    });
    fields
}

fn quoted_bytes(text: &str) -> usize {
    text.chars().map(escaped_bytes).sum::<usize>() + 2
}

fn escaped_bytes(character: char) -> usize {
    match character {
        '"' | '\\' | '\n' | '\r' | '\t' => 2,
        '\0'..' ' => ESCAPE_BYTES,
        _ => character.len_utf8(),
    }
}

/// Stretches of at most `most` bytes in JSON, which end with a line where they can.
fn excerpts(mut text: &str, most: usize) -> Vec<&str> {
    let mut excerpts = Vec::new();
    while !text.is_empty() {
        let mut bytes = 0;
        let overflow = text.char_indices().find(|&(_, character)| {
            bytes += escaped_bytes(character);
            bytes > most.max(ESCAPE_BYTES)
        });
        let end = overflow.map_or(text.len(), |(end, _)| text[..end].rfind('\n').map_or(end, |line| line + 1));
        excerpts.push(&text[..end]);
        text = &text[end..];
    }
    excerpts
}
