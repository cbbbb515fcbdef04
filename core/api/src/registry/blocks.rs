//! An answer of several text blocks as one JSON object, so that it is cut into pages like any other.
//!
//! The object has the fields of the block that is JSON, and a field for each block: its text, or `true` for that one.
//! A short text is thus repeated on every page, and a long one continues from page to page.

use serde_json::{Map, Value};

const PREFIX: &str = "text_block_";

pub(super) fn join(blocks: Vec<String>) -> String {
    let (mut fields, mut data) = (Map::new(), None);
    for (number, block) in (1..).zip(blocks) {
        let object = data.is_none().then(|| serde_json::from_str::<Map<String, Value>>(&block).ok()).flatten();
        fields.insert(format!("{PREFIX}{number}"), if object.is_some() { true.into() } else { block.into() });
        data = data.or(object);
    }
    fields.extend(data.unwrap_or_default());
    Value::Object(fields).to_string()
}

/// Takes apart what [`join`] gave, or a page of it. A page's note goes with the JSON, or comes last.
pub(super) fn split(answer: String) -> Vec<String> {
    let Ok(fields) = serde_json::from_str::<Map<String, Value>>(&answer) else { return vec![answer] };
    let (mut blocks, mut data) = (Vec::new(), Map::new());
    for (name, value) in fields {
        match name.strip_prefix(PREFIX).and_then(|number| number.parse::<usize>().ok()) {
            Some(number) => blocks.push((number, value)),
            None => drop(data.insert(name, value)),
        }
    }
    if !data.is_empty() && blocks.iter().all(|(_, block)| block.is_string()) {
        blocks.push((usize::MAX, true.into()));
    }
    blocks.sort_by_key(|(number, _)| *number);
    let text = |(_, block)| match block {
        Value::String(text) => text,
        _ => Value::Object(std::mem::take(&mut data)).to_string(),
    };
    blocks.into_iter().map(text).filter(|text| !text.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_come_back_in_order() {
        let cases: [&[&str]; 3] = [
            &["2 sections.", r#"{"sections":[1,2],"share":0.1}"#, r#"{"more":true}"#],
            &["# Report\n\n\"quoted\"\n", "Stored."],
            &["Nothing.", "{}"],
        ];
        for blocks in cases {
            assert_eq!(split(join(blocks.iter().map(|&block| block.to_owned()).collect())), blocks);
        }
    }

    #[test]
    fn a_page_of_text_ends_with_its_note() {
        let page = r#"{"text_block_2":"Stored.","text_block_1":"the middle","page":{"number":2}}"#.to_owned();
        assert_eq!(split(page), ["the middle", "Stored.", r#"{"page":{"number":2}}"#]);
    }
}
