//! Zones and their rules: all of them for `list`, and those of some files for `guard`.

use fallow_api::operations::guard::{Guard, GuardOutput, GuardRequest};
use fallow_api::words::{counted, grouped};
use fallow_architecture::{BoundaryListing, GuardPolicy, GuardedFile, ListedZone, ZoneInfo};
use fallow_host::SlashPath;
use fallow_project::Severity;

use super::{Human, View, ending};
use crate::screen::{Cell, ERROR, FAINT, PLAIN, STRONG, WARNING};

impl Human for Guard {
    fn render(view: &mut View, _: &GuardRequest, response: &GuardOutput) {
        for file in &response.files {
            let zone = file.zone.as_ref().map_or_else(|| "no zone".to_owned(), |zone| format!("zone {}", zone.name));
            view.heading(&view.path(&file.path), &(zone + if file.exists { "" } else { " · new file" }));
            let mut rows = boundary_rows(file);
            rows.extend(file.policy_rules.iter().flat_map(policy_rows));
            view.screen.table(&rows);
            file.notes.iter().for_each(|note| view.screen.put(FAINT, &format!("  {note}")).end());
        }
        ending::gaps(view, &response.workspace_diagnostics);
    }
}

fn boundary_rows(file: &GuardedFile) -> Vec<[Cell; 2]> {
    let boundary = &file.boundary;
    let is_free = boundary.unrestricted && boundary.configured;
    let is_off = boundary.configured && file.severities.boundary_violation == Severity::Off;
    let mut rows = vec![
        ("may import", if is_free { "any zone".to_owned() } else { boundary.allowed_zones.join(", ") }),
        ("only types from", boundary.allowed_type_only_zones.join(", ")),
    ];
    let public = |zone: &ZoneInfo| format!("{}: {}", zone.name, from_root(zone, &zone.public_files));
    rows.extend(boundary.public_only_zones.iter().map(|zone| ("only through", public(zone))));
    rows.push(("may not call", boundary.forbidden_calls.join(", ")));
    rows.extend(is_off.then(|| ("not enforced", "boundary-violation is off for this file".to_owned())));
    rows.retain(|(_, text)| !text.is_empty());
    rows.into_iter().map(|(label, text)| [(FAINT, label.to_owned()), (PLAIN, text)]).collect()
}

fn policy_rows(policy: &GuardPolicy) -> Vec<[Cell; 2]> {
    let verb = policy.kind.as_str().replace("banned-", "may not ");
    let (style, severity) = if policy.severity == Severity::Error { (ERROR, "error") } else { (WARNING, "warning") };
    let mut banned = policy.patterns.join(", ");
    if !policy.allowed_names.is_empty() {
        banned += &format!(", except {}", policy.allowed_names.join(", "));
    }
    let advice = policy.message.iter().map(|message| [(PLAIN, String::new()), (FAINT, message.clone())]);
    let rule = [(style, verb), (PLAIN, format!("{banned} ({severity}, {})", policy.suppress_token))];
    [rule].into_iter().chain(advice).collect()
}

/// Shows at most `room` zones.
pub(super) fn zones(view: &mut View, listing: &BoundaryListing, room: usize) {
    if !listing.configured {
        return view.heading("Zones", "none; add `boundaries` to the config");
    }
    view.heading("Zones", &grouped(listing.zones.len()));
    let shown = &listing.zones[..listing.zones.len().min(view.limit(room))];
    let rows: Vec<_> = shown.iter().flat_map(|zone| zone_rows(listing, zone)).collect();
    view.screen.table(&rows);
    view.more(listing.zones.len() - shown.len(), &view.rerun.command(&["list", "--boundaries"]));

    if !listing.logical_groups.is_empty() {
        view.heading("Discovered groups", &grouped(listing.logical_groups.len()));
        let rows = listing.logical_groups.iter().map(|group| {
            let found = format!("{} in {}", counted(group.children.len(), "zone"), group.auto_discover.join(", "));
            [(STRONG, group.name.clone()), (PLAIN, counted(group.file_count, "file")), (FAINT, found)]
        });
        view.screen.table(&rows.collect::<Vec<_>>());
    }
}

fn zone_rows(listing: &BoundaryListing, ListedZone { zone, file_count }: &ListedZone) -> Vec<[Cell; 3]> {
    let mut details = Vec::new();
    details.extend((!zone.public_files.is_empty()).then(|| format!("public: {}", from_root(zone, &zone.public_files))));
    match listing.rules.iter().find(|rule| rule.from == zone.name).map(|rule| &rule.allowed) {
        None => details.push("may import any zone".to_owned()),
        Some(allowed) => {
            let types = allowed.allow_type_only.iter().map(|name| format!("{name} (types only)"));
            let names: Vec<String> = allowed.allow.iter().cloned().chain(types).collect();
            let names = if names.is_empty() { "no other zone".to_owned() } else { names.join(", ") };
            details.push(format!("may import {names}"));
        }
    }
    let files = (if *file_count == 0 { WARNING } else { PLAIN }, counted(*file_count, "file"));
    let head = [(STRONG, zone.name.clone()), files, (FAINT, from_root(zone, &zone.patterns))];
    let details = details.into_iter().map(|detail| [(PLAIN, String::new()), (PLAIN, String::new()), (PLAIN, detail)]);
    [head].into_iter().chain(details).collect()
}

fn from_root(zone: &ZoneInfo, globs: &[String]) -> String {
    let root = SlashPath::new(zone.root.as_deref().unwrap_or_default());
    globs.iter().map(|glob| root.join(glob).to_string()).collect::<Vec<_>>().join(", ")
}
