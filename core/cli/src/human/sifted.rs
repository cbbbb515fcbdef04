//! What any report says about its groups and its baseline.

use std::collections::BTreeMap;

use fallow_api::words::{counted, grouped};
use fallow_api::{Group, Sifted};
use fallow_findings::Headline;

use super::View;
use crate::screen::FAINT;

/// The findings under the label of each group; one list without a label when the report is not grouped.
pub(super) fn groups<'h, T>(
    sifted: &'h Sifted,
    groups: Option<&[Group<T>]>,
) -> Vec<(Option<String>, Vec<&'h Headline>)> {
    let Some(groups) = groups else { return vec![(None, sifted.headlines.iter().collect())] };
    let mut by_key: BTreeMap<Option<&str>, Vec<&Headline>> = BTreeMap::new();
    sifted.headlines.iter().for_each(|finding| by_key.entry(finding.group.as_deref()).or_default().push(finding));
    let findings_of = |group: &Group<T>| by_key.get(&Some(group.key.key.as_str())).cloned().unwrap_or_default();
    groups.iter().map(|group| (Some(label(group)), findings_of(group))).collect()
}

/// How many findings each group has.
pub(super) fn sizes<T>(view: &mut View, groups: Option<&[Group<T>]>) {
    let size = |group: &Group<T>| format!("{}: {}", label(group), grouped(group.total_issues));
    view.flow(&groups.into_iter().flatten().map(size).collect::<Vec<_>>());
}

pub(super) fn label<T>(group: &Group<T>) -> String {
    match group.key.owners.as_deref() {
        None | Some([]) => group.key.key.clone(),
        Some(owners) => format!("{} ({})", group.key.key, owners.join(" ")),
    }
}

pub(super) fn notes(view: &mut View, sifted: &Sifted) {
    if let Some(baseline) = &sifted.baseline {
        note(view, &format!("The baseline hides {}.", counted(baseline.matched, "finding")));
    }
    if let Some(file) = &sifted.baseline_saved_to {
        note(view, &format!("Saved the baseline to {file}."));
    }
}

pub(super) fn note(view: &mut View, text: &str) {
    view.screen.put(FAINT, &format!("  {text}")).end();
}
