//! The file of a duplication baseline: each group's fingerprint with its number of copies.

use fallow_findings::baseline::{Document, Entry, Format, Reading, strings};
use fallow_findings::{Headline, Place};

use crate::RULE;

pub const BASELINE: Format = Format { kind: "dupes", version: 2, read, write };

const FINGERPRINTS: &str = "clone_fingerprints";
/// Read only where the fingerprints are of no use: from a program, or a version, that draws clones differently.
const PLACES: &str = "clone_groups";

/// Past this many copies, a group is accepted only at its saved count, so that a huge count costs nothing.
const MOST_LESSER_COUNTS: usize = 1000;

pub(crate) fn key_of_copies(fingerprint: &str, copies: usize) -> String {
    format!("{}:{fingerprint}:{copies}", RULE.id)
}

pub(crate) fn key_of_files<'f>(files: impl Iterator<Item = &'f str>) -> String {
    let files: std::collections::BTreeSet<&str> = files.collect();
    format!("{}:|{}", RULE.id, Vec::from_iter(files).join("|"))
}

fn read(document: &Document, reading: Reading) -> Result<Vec<Entry>, String> {
    if reading.is_foreign {
        return Ok(strings(document, PLACES)?.into_iter().map(foreign_entry).collect());
    }
    let entry = |saved: &str| {
        let (fingerprint, copies) = saved.rsplit_once(':')?;
        let copies: usize = copies.parse().ok()?;
        let fewer = (2..copies.min(MOST_LESSER_COUNTS)).map(|copies| key_of_copies(fingerprint, copies));
        Some(Entry { lesser_keys: fewer.collect(), ..Entry::new(key_of_copies(fingerprint, copies)) })
    };
    let malformed = |saved| format!("`{saved}` under `{FINGERPRINTS}` is not of the form dup:ID:COPIES");
    strings(document, FINGERPRINTS)?.into_iter().map(|saved| entry(saved).ok_or_else(|| malformed(saved))).collect()
}

/// The published package and version 1 have other fingerprints and borders, so their groups are known by their files.
fn foreign_entry(instances: &str) -> Entry {
    let key =
        key_of_files(instances.split('|').map(|instance| instance.rsplit_once(':').map_or(instance, |(file, _)| file)));
    Entry { open_keys: vec![key.clone()], ..Entry::new(key) }
}

fn write(findings: &[&Headline]) -> Document {
    let mut saved: Vec<&str> = findings.iter().map(|finding| &finding.baseline_keys[0][RULE.id.len() + 1..]).collect();
    saved.sort_unstable();
    let span = |place: &Place| format!("{}:{}-{}", place.path, place.line.unwrap_or(1), place.end_line.unwrap_or(1));
    let mut places: Vec<String> =
        findings.iter().map(|finding| finding.places.iter().map(span).collect::<Vec<_>>().join("|")).collect();
    places.sort_unstable();
    Document::from_iter([(PLACES.to_owned(), places.into()), (FINGERPRINTS.to_owned(), saved.into())])
}
