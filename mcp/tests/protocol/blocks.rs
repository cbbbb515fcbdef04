//! Tools that answer in several text blocks.

use fallow_host::{Host, SlashPath};
use serde_json::{Value, json};

use crate::Client;

const SECTIONS: usize = 30;

async fn blocks(client: &mut Client, params: Value) -> (String, Value) {
    client.call_tool(1, "docs_for_symbol", params).await;
    let answer = client.receive().await.unwrap();
    let [summary, data] = &answer["result"]["content"].as_array().unwrap()[..] else { panic!("{answer}") };
    (summary["text"].as_str().unwrap().to_owned(), serde_json::from_str(data["text"].as_str().unwrap()).unwrap())
}

#[tokio::test]
async fn the_summary_comes_before_the_data_on_every_page() {
    let mut client = Client::connect().await;
    let section = |number| format!("# Use {number}\n\n```ts\nimport {{ add }} from 'lib';\nadd();\n```\n\n");
    for (path, text) in [
        ("package.json", r#"{"name": "lib", "main": "index.ts"}"#),
        ("index.ts", "export function add() {}\n"),
        ("README.md", &(0..SECTIONS).map(section).collect::<String>()),
    ] {
        client.host.files.write(&SlashPath::new("/project").join(path), text.as_bytes()).unwrap();
    }
    let (summary, whole) = blocks(&mut client, json!({ "symbol": "add" })).await;
    assert_eq!(whole["summary"], summary);
    assert_eq!(whole["sections"].as_array().unwrap().len(), SECTIONS);

    let (mut pages, mut cursor) = (Vec::new(), Value::Null);
    while pages.is_empty() || !cursor.is_null() {
        let params = json!({ "symbol": "add", "max_output_bytes": 4000, "cursor": cursor });
        let (repeated, page) = blocks(&mut client, params).await;
        assert_eq!(repeated, summary);
        cursor = page["page"]["next_cursor"].clone();
        pages.push(page["sections"].as_array().unwrap().clone());
    }
    assert!(pages.len() > 1);
    assert_eq!(Value::from(pages.concat()), whole["sections"]);
}
