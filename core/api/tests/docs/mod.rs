//! The docs tools, on a package held in memory.

mod changes;
mod records;
mod standing;

use std::sync::Arc;

use fallow_api::Engine;
use fallow_host::{Error, MemoryHost};
use serde_json::{Value, json};

const INDEX: &str = "export { connect, Client, type Options } from './client';\nexport { retry } from './retry';\n";
const CLIENT: &str = "import { pad } from './pad';
export interface Options {
  host?: string;
  cacheTime?: number;
  tls?: { verify?: boolean };
}
export class Client {
  send(text: string) { return pad(text); }
  close() {}
}
export function connect(options: Options = {}) { return new Client(); }
";
const README: &str = "# Kit

```ts
import { connect } from 'kit';
const client = connect({ cacheTime: 5, tls: { verify: true } });
```

## Sending

```ts
client.send('hi');
```

## Options

- `host`: where to.
- `cacheTime`: how long.

## Licence

MIT, with no `string` attached.
";

struct Kit(Engine);

impl Kit {
    fn new(more: &[(&str, &str)]) -> Self {
        let files = [
            ("package.json", r#"{"name": "kit", "exports": {".": "./dist/index.js"}}"#),
            ("src/index.ts", INDEX),
            ("src/client.ts", CLIENT),
            ("src/pad.ts", "export const pad = (text: string) => text + ' ';\n"),
            ("src/retry.ts", "export function retry() {}\n"),
            ("README.md", README),
        ];
        let kept = files.into_iter().filter(|(path, _)| more.iter().all(|(other, _)| other != path));
        Self(Engine::new(Arc::new(MemoryHost::new(&Vec::from_iter(kept.chain(more.iter().copied()))))))
    }

    fn try_ask(&self, tool: &str, params: Value) -> Result<Value, Error> {
        Ok(serde_json::from_str(&self.0.call(tool, params)?).unwrap())
    }

    fn ask(&self, tool: &str, params: Value) -> Value {
        self.try_ask(tool, params).unwrap()
    }

    fn check(&self, files: &[(&str, &str)]) -> Value {
        self.ask("check_changes", json!({ "files": sent(files) }))
    }
}

/// An empty text deletes the file.
fn sent(files: &[(&str, &str)]) -> Value {
    files
        .iter()
        .map(|(path, text)| json!({ "path": path, "content": Some(text).filter(|it| !it.is_empty()) }))
        .collect()
}

/// The named fields of each item, on one line.
fn rows(list: &Value, fields: &[&str]) -> Vec<String> {
    let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let row = |item: &Value| Vec::from_iter(fields.iter().map(|field| cell(&item[field]))).join(" ");
    list.as_array().unwrap_or_else(|| panic!("{list}")).iter().map(row).collect()
}
