//! The file of a dead-code baseline: the keys of the findings, under the names of the report's arrays.

use fallow_findings::Headline;
use fallow_findings::baseline::{Document, Entry, Format, Reading, strings};

use crate::registry::ARRAYS;
use crate::rules::{circular_dependency, package_cycle};

pub const BASELINE: Format = Format { kind: "dead-code", version: 1, read, write };

fn read(document: &Document, reading: Reading) -> Result<Vec<Entry>, String> {
    let mut entries = Vec::new();
    for (array, _) in ARRAYS {
        entries.extend(strings(document, array)?.into_iter().map(|key| entry(key, reading)));
    }
    Ok(entries)
}

fn entry(key: &str, reading: Reading) -> Entry {
    let key = &if reading.is_foreign { unescaped(key) } else { key.to_owned() };
    let mut entry = Entry::new(sorted(key));
    // A tangle has more loops than anyone lists, and the published package picks other ones than we do.
    if reading.is_foreign && [circular_dependency::RULE.id, package_cycle::RULE.id].contains(&entry.rule_id()) {
        entry.open_keys = loop_keys(key).split_off(1);
    }
    entry
}

/// The published package escapes its separators inside a path or name, as in `node%3Afs`.
fn unescaped(key: &str) -> String {
    key.replace("%3A", ":").replace("%7C", "|").replace("%25", "%")
}

/// The key of a loop, then one for each of its members that any loop through that member has too.
pub(crate) fn loop_keys(key: &str) -> Vec<String> {
    let (rule, members) = key.split_once(':').unwrap_or_default();
    std::iter::once(sorted(key)).chain(members.split('|').map(|member| format!("{rule}:|{member}"))).collect()
}

/// A key that ends in a list of files names them as a set.
pub(crate) fn sorted(key: &str) -> String {
    let start = key.find('|').and_then(|bar| key[..bar].rfind(':')).map_or(key.len(), |colon| colon + 1);
    let mut files: Vec<&str> = key[start..].split('|').collect();
    files.sort_unstable();
    format!("{}{}", &key[..start], files.join("|"))
}

fn write(findings: &[&Headline]) -> Document {
    let mut document = Document::from_iter([("identity".to_owned(), "dc1".into())]);
    for (array, rules) in ARRAYS {
        let of_array = findings.iter().filter(|finding| rules.iter().any(|rule| rule.id == finding.rule.id));
        let mut keys: Vec<&str> = of_array.map(|finding| finding.baseline_keys[0].as_str()).collect();
        keys.sort_unstable();
        document.insert((*array).to_owned(), keys.into());
    }
    document
}
