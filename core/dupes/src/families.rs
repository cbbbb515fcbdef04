//! A clone family: the groups that join the same set of files, and are best refactored together.

use std::collections::BTreeMap;

use fallow_findings::Action;
use fallow_host::SlashPath;
use serde::Serialize;
use tsify::Tsify;

use crate::{CloneGroup, RULE};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CloneFamily {
    #[tsify(type = "string[]")]
    pub files: Vec<SlashPath>,
    pub groups: Vec<CloneGroup>,
    /// The lines of one copy of each group.
    pub total_duplicated_lines: usize,
    pub total_duplicated_tokens: usize,
    pub suggestions: Vec<Suggestion>,
    pub actions: Vec<Action>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct Suggestion {
    pub kind: SuggestionKind,
    pub description: String,
    /// In lines.
    pub estimated_savings: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
pub enum SuggestionKind {
    ExtractFunction,
}

impl Suggestion {
    pub(crate) fn of(group: &CloneGroup) -> Self {
        let shared = if group.is_declarative { "definition" } else { "function" };
        let name = group.suggested_name.as_ref().map(|name| format!(", such as `{name}`")).unwrap_or_default();
        let copies = group.instances.len();
        Self {
            kind: SuggestionKind::ExtractFunction,
            description: format!("Replace the {copies} copies of {} with one {shared}{name}", group.fingerprint),
            estimated_savings: group.lines_saved(),
        }
    }
}

/// In the order of their first groups.
pub(crate) fn gather(groups: &[CloneGroup]) -> Vec<CloneFamily> {
    let mut families: Vec<CloneFamily> = by_files(groups).into_iter().map(family).collect();
    families.sort_by_cached_key(|family| family.groups[0].rank());
    families
}

pub(crate) fn by_files(groups: &[CloneGroup]) -> BTreeMap<Vec<&SlashPath>, Vec<&CloneGroup>> {
    let mut families: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for group in groups {
        families.entry(group.files()).or_default().push(group);
    }
    families
}

fn family((files, groups): (Vec<&SlashPath>, Vec<&CloneGroup>)) -> CloneFamily {
    let extract = match files.len() {
        1 => "Gather what this file repeats into helpers of its own".to_owned(),
        count => format!("Move what these {count} files have in common into one module"),
    };
    CloneFamily {
        files: files.into_iter().cloned().collect(),
        total_duplicated_lines: groups.iter().map(|group| group.line_count).sum(),
        total_duplicated_tokens: groups.iter().map(|group| group.token_count).sum(),
        suggestions: groups.iter().copied().map(Suggestion::of).collect(),
        groups: groups.into_iter().cloned().collect(),
        actions: vec![Action::manual("extract-shared", extract), Action::suppress_line(RULE.id)],
    }
}
