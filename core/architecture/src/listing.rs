//! The zones and rules in force, as `list --boundaries` reports them.

use fallow_project::Project;
use oxc_index::{IndexVec, index_vec};
use serde::Serialize;
use tsify::Tsify;

use crate::discovery::Group;
use crate::zones::{Zone, ZoneId};
use crate::{Boundaries, source_files};

#[derive(Debug, Serialize, Tsify)]
pub struct BoundaryListing {
    pub configured: bool,
    zone_count: usize,
    /// In the order in which they claim files.
    pub zones: Vec<ListedZone>,
    rule_count: usize,
    /// A zone without one may import anything.
    pub rules: Vec<ListedZoneRule>,
    logical_group_count: usize,
    pub logical_groups: Vec<LogicalGroup>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct ListedZone {
    #[serde(flatten)]
    pub zone: ZoneInfo,
    pub file_count: usize,
}

#[derive(Debug, Serialize, Tsify)]
pub struct ZoneInfo {
    pub name: String,
    pub patterns: Vec<String>,
    /// The folder that `patterns` and `public_files` start from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    /// The only files that other zones may import.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub public_files: Vec<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct ListedZoneRule {
    pub from: String,
    #[serde(flatten)]
    pub allowed: AllowedZones,
}

#[derive(Debug, Serialize, Tsify)]
pub struct AllowedZones {
    pub allow: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allow_type_only: Vec<String>,
}

/// A zone with `autoDiscover`, before it is expanded.
#[derive(Debug, Serialize, Tsify)]
pub struct LogicalGroup {
    pub name: String,
    pub children: Vec<String>,
    /// The folders, as written.
    pub auto_discover: Vec<String>,
    pub status: LogicalGroupStatus,
    /// Its place among the zones of the preset and the config.
    source_zone_index: usize,
    /// Of its children and its fallback zone.
    pub file_count: usize,
    /// The rule that its children inherit.
    #[serde(skip_serializing_if = "Option::is_none")]
    authored_rule: Option<AllowedZones>,
    /// The zone of the files that match its `patterns` and lie in no child.
    #[serde(skip_serializing_if = "Option::is_none")]
    fallback_zone: Option<String>,
    /// The place of each declaration, when there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    merged_from: Option<Vec<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    original_zone_root: Option<String>,
    /// For each child, which of several `auto_discover` folders holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    child_source_indices: Option<Vec<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum LogicalGroupStatus {
    Ok,
    Empty,
    InvalidPath,
}

impl From<&Zone> for ZoneInfo {
    fn from(zone: &Zone) -> Self {
        Self {
            name: zone.name.clone(),
            patterns: zone.patterns.clone(),
            root: (!zone.root.is_empty()).then(|| zone.root.to_string()),
            public_files: zone.public_files.clone(),
        }
    }
}

impl Boundaries {
    pub fn listing(&self, project: &Project) -> BoundaryListing {
        let mut counts: IndexVec<ZoneId, usize> = index_vec![0; self.zones.all.len()];
        source_files(project).filter_map(|file| self.zones.of(file)).for_each(|zone| counts[zone] += 1);
        let zones = self.zones.all.iter().zip(&counts);
        let zones: Vec<_> = zones.map(|(zone, &file_count)| ListedZone { zone: zone.into(), file_count }).collect();
        let rules: Vec<_> = self.zones.all.indices().filter_map(|zone| self.listed_rule(zone)).collect();
        let logical_groups: Vec<_> = self.zones.groups.iter().map(|group| self.listed_group(group, &counts)).collect();
        BoundaryListing {
            configured: self.is_configured(),
            zone_count: zones.len(),
            zones,
            rule_count: rules.len(),
            rules,
            logical_group_count: logical_groups.len(),
            logical_groups,
        }
    }

    fn listed_rule(&self, zone: ZoneId) -> Option<ListedZoneRule> {
        let access = self.access[zone].clone()?;
        let (allow, allow_type_only) = (self.zones.names(access.allow), self.zones.names(access.allow_type_only));
        Some(ListedZoneRule {
            from: self.zones.all[zone].name.clone(),
            allowed: AllowedZones { allow, allow_type_only },
        })
    }

    fn listed_group(&self, group: &Group, counts: &IndexVec<ZoneId, usize>) -> LogicalGroup {
        let fallback = self.zones.id(&group.name);
        let rule = self.written_rules.iter().find(|rule| rule.from == group.name);
        LogicalGroup {
            name: group.name.clone(),
            children: self.zones.names(group.children()),
            auto_discover: group.folders.clone(),
            status: match (group.members.is_empty(), group.missing_folders.is_empty()) {
                (false, _) => LogicalGroupStatus::Ok,
                (true, true) => LogicalGroupStatus::Empty,
                (true, false) => LogicalGroupStatus::InvalidPath,
            },
            source_zone_index: group.declarations[0],
            file_count: group.children().chain(fallback).map(|zone| counts[zone]).sum(),
            authored_rule: rule
                .map(|rule| AllowedZones { allow: rule.allow.clone(), allow_type_only: rule.allow_type_only.clone() }),
            fallback_zone: fallback.map(|_| group.name.clone()),
            merged_from: (group.declarations.len() > 1).then(|| group.declarations.clone()),
            original_zone_root: group.root.clone(),
            child_source_indices: (group.folders.len() > 1)
                .then(|| group.members.iter().map(|(_, folder)| *folder).collect()),
        }
    }
}
