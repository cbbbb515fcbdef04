//! Columns as editors and SARIF count them: UTF-16 units from 1. A finding's own `col` counts bytes from 0.

use std::collections::{BTreeMap, BTreeSet};

use fallow_findings::Place;

use super::Listing;

pub(super) struct Columns<'a>(BTreeMap<&'a Place, usize>);

impl<'a> Columns<'a> {
    /// Reads each file once, and only if a place in it is past the start of its line.
    pub fn of(listing: &Listing<'a>) -> Self {
        let places = listing.findings.iter().flat_map(|finding| &finding.places);
        let places = Vec::from_iter(places.filter(|place| place.col > 0).collect::<BTreeSet<_>>());
        let mut columns = BTreeMap::new();
        for in_file in places.chunk_by(|a, b| a.path == b.path) {
            let text = listing.host.read_text(&listing.root.join(&in_file[0].path), u64::MAX).unwrap_or_default();
            let lines: Vec<&str> = text.split('\n').collect();
            columns.extend(in_file.iter().filter_map(|&place| Some((place, column(&lines, place)?))));
        }
        Self(columns)
    }

    /// `None` for a whole file, and when the file no longer has the place.
    pub fn at(&self, place: &Place) -> Option<usize> {
        if place.col == 0 { place.line.map(|_| 1) } else { self.0.get(place).copied() }
    }
}

fn column(lines: &[&str], place: &Place) -> Option<usize> {
    let line = lines.get(place.line?.checked_sub(1)? as usize)?;
    Some(line.get(..place.col as usize)?.encode_utf16().count() + 1)
}
