//! The `boundaries` of a config, with its preset applied, its folders discovered and its names checked.

use fallow_host::{Error, SlashPath};
use fallow_project::{BoundariesConfig, Globs, Project, ZoneConfig, ZoneRuleConfig};
use oxc_index::IndexVec;

use crate::callee::CalleePattern;
use crate::presets::Preset;
use crate::zones::{ZoneId, Zones};
use crate::{Mistake, discovery};

#[derive(Debug, Default)]
pub struct Boundaries {
    pub(crate) zones: Zones,
    /// `None` for a zone that may import anything.
    pub(crate) access: IndexVec<ZoneId, Option<Access>>,
    pub(crate) forbidden_calls: IndexVec<ZoneId, Vec<CalleePattern>>,
    /// The preset's and the config's, before names of groups are expanded.
    pub(crate) written_rules: Vec<ZoneRuleConfig>,
    /// The files that need no zone, when all others do.
    exempt_from_coverage: Option<Globs>,
}

/// The other zones that one may import.
#[derive(Debug, Clone)]
pub(crate) struct Access {
    pub allow: Vec<ZoneId>,
    pub allow_type_only: Vec<ZoneId>,
}

impl Boundaries {
    pub(crate) fn resolve(project: &Project, planned: &[SlashPath]) -> Result<Self, Error> {
        let config = &project.config.boundaries;
        let resolved = Preset::of(project).and_then(|preset| {
            check_folders(&config.zones)?;
            let zones = discovery::zones(project, &preset.zones_with(&config.zones), planned);
            let written_rules = preset.rules_with(&config.rules);
            check_names(&zones, &config.rules)?;
            Ok(Self {
                access: access(&zones, &written_rules)?,
                forbidden_calls: forbidden_calls(&zones, config)?,
                exempt_from_coverage: config
                    .coverage
                    .require_all_files
                    .then(|| Globs::new(&config.coverage.allow_unmatched)),
                zones,
                written_rules,
            })
        });
        resolved.map_err(|Mistake { pointer, cause, remedy }| {
            project.config.error_at(&format!("/boundaries{pointer}"), &cause, &remedy)
        })
    }

    pub fn is_configured(&self) -> bool {
        !self.zones.all.is_empty() || !self.zones.groups.is_empty()
    }

    /// The name of the zone that a file is in, or would be in.
    pub fn zone_name(&self, path: &SlashPath) -> Option<&str> {
        self.zones.of(path).map(|zone| self.zones.all[zone].name.as_str())
    }

    pub(crate) fn allows(&self, from: ZoneId, to: ZoneId, only_types: bool) -> bool {
        let lists =
            |access: &Access| access.allow.contains(&to) || (only_types && access.allow_type_only.contains(&to));
        from == to || self.access[from].as_ref().is_none_or(lists)
    }

    /// Whether it is a violation for this file to be in no zone.
    pub(crate) fn needs_zone(&self, path: &str) -> bool {
        self.exempt_from_coverage.as_ref().is_some_and(|exempt| !exempt.matches(path))
    }
}

fn check_folders(zones: &[ZoneConfig]) -> Result<(), Mistake> {
    for (at, zone) in zones.iter().enumerate() {
        if let Some(outside) = zone.auto_discover.iter().chain(&zone.root).find(|dir| SlashPath::new(dir).escapes()) {
            let cause = format!("the folder `{outside}` of zone `{}` is outside the project", zone.name);
            return Err(Mistake::new(cause, "Write it from the project root, without `..`.").at(&format!("zones/{at}")));
        }
    }
    Ok(())
}

fn check_names(zones: &Zones, rules: &[ZoneRuleConfig]) -> Result<(), Mistake> {
    for (at, rule) in rules.iter().enumerate() {
        let from = std::slice::from_ref(&rule.from);
        for (key, names) in [("from", from), ("allow", &rule.allow), ("allowTypeOnly", &rule.allow_type_only)] {
            zones.all_named(names).map_err(|mistake| mistake.at(&format!("rules/{at}/{key}")))?;
        }
    }
    Ok(())
}

/// A zone follows the first rule with its name, or else the first with its group's.
fn access(zones: &Zones, rules: &[ZoneRuleConfig]) -> Result<IndexVec<ZoneId, Option<Access>>, Mistake> {
    let mut access: IndexVec<ZoneId, Option<Access>> = zones.all.iter().map(|_| None).collect();
    let mut inherited = Vec::new();
    for rule in rules {
        let children: Vec<ZoneId> = zones.group(&rule.from).into_iter().flat_map(|group| group.children()).collect();
        // Naming its own group does not open a discovered zone to its siblings; naming each of them does.
        let expand = |names: &[String]| -> Result<Vec<ZoneId>, Mistake> {
            let mut found = Vec::new();
            for name in names {
                found.extend(if *name == rule.from {
                    zones.id(name).into_iter().collect()
                } else {
                    zones.named(name)?
                });
            }
            Ok(found)
        };
        let written = Access { allow: expand(&rule.allow)?, allow_type_only: expand(&rule.allow_type_only)? };
        if let Some(zone) = zones.id(&rule.from) {
            // The loose files beside discovered folders are their barrels.
            let allow = [&written.allow[..], &children].concat();
            access[zone].get_or_insert(Access { allow, ..written.clone() });
        }
        inherited.push((children, written));
    }
    for (children, written) in inherited {
        for child in children {
            access[child].get_or_insert_with(|| written.clone());
        }
    }
    Ok(access)
}

fn forbidden_calls(zones: &Zones, config: &BoundariesConfig) -> Result<IndexVec<ZoneId, Vec<CalleePattern>>, Mistake> {
    let mut forbidden: IndexVec<ZoneId, Vec<CalleePattern>> = zones.all.iter().map(|_| Vec::new()).collect();
    for (at, rule) in config.calls.forbidden.iter().enumerate() {
        let key = |field| format!("calls/forbidden/{at}/{field}");
        let patterns =
            CalleePattern::parse_all(rule.callee.as_slice()).map_err(|mistake| mistake.at(&key("callee")))?;
        for zone in zones.named(&rule.from).map_err(|mistake| mistake.at(&key("from")))? {
            forbidden[zone].extend(patterns.iter().cloned());
        }
    }
    Ok(forbidden)
}
