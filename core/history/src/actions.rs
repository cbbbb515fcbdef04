//! What to do about a hotspot.

use fallow_findings::Action;
use fallow_host::SlashPath;
use serde::Serialize;
use tsify::Tsify;

use crate::FileOwnership;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct HotspotAction {
    #[serde(flatten)]
    pub action: Action,
    /// A CODEOWNERS pattern that would cover the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggested_pattern: Option<String>,
    /// How that pattern was chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heuristic: Option<&'static str>,
}

pub(crate) fn for_hotspot(path: &SlashPath, ownership: Option<&FileOwnership>) -> Vec<HotspotAction> {
    let mut actions = vec![
        action(
            "refactor-file",
            format!("Simplify `{path}`, which is both dense in branches and often changed"),
            "Start with the most complex function that recent commits touched",
        ),
        action(
            "add-tests",
            format!("Test the parts of `{path}` that keep changing"),
            "A test pays off most where the next change is likely",
        ),
    ];
    let Some(ownership) = ownership else { return actions };
    if ownership.bus_factor == 1 {
        actions.push(low_bus_factor(path, ownership));
    }
    if ownership.unowned == Some(true) {
        let description = format!("Give `{path}` an owner in CODEOWNERS");
        actions.push(HotspotAction {
            suggested_pattern: Some(owners_pattern(path)),
            heuristic: Some("directory-deepest"),
            ..action("unowned-hotspot", description, "Nobody is asked to review its many changes")
        });
    }
    if let Some(reason) = &ownership.drift_reason {
        let description = format!("Check who reviews `{path}`: {reason}");
        actions.push(action("ownership-drift", description, "CODEOWNERS should name those who work on it now"));
    }
    actions
}

fn action(kind: &'static str, description: String, note: &str) -> HotspotAction {
    let action = Action::manual(kind, description).with_note(Some(note));
    HotspotAction { action, suggested_pattern: None, heuristic: None }
}

fn low_bus_factor(path: &SlashPath, ownership: &FileOwnership) -> HotspotAction {
    let reviewers: Vec<&str> = ownership.suggested_reviewers.iter().map(|it| it.identifier.as_str()).collect();
    let note = match reviewers.as_slice() {
        [] => "Pair with someone on the next large change".to_owned(),
        _ => format!("Others who changed it lately: {}", reviewers.join(", ")),
    };
    let expert = &ownership.top_contributor.identifier;
    let description = format!("Have a second person review `{path}`: {expert} did at least half of its recent work");
    action("low-bus-factor", description, &note)
}

fn owners_pattern(path: &SlashPath) -> String {
    let pattern = if path.dir().is_empty() { format!("/{path}") } else { format!("/{}/", path.dir()) };
    pattern.replace(' ', "\\ ")
}
