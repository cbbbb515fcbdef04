//! Finds zones and rules that check nothing, so that a slip in one does not pass for clean code.

use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_project::{Diagnostic, DiagnosticKind, Project};

use crate::checks::{BOUNDARY_RULE, POLICY_RULE};
use crate::packs::Policy;
use crate::zones::ZoneId;
use crate::{Boundaries, has_zones, source_files};

/// Each source file with its zone.
type Placed<'p> = [(&'p SlashPath, Option<ZoneId>)];

pub(crate) fn diagnose(project: &Project, boundaries: &Boundaries, policies: &[Policy]) -> Vec<Diagnostic> {
    if !boundaries.is_configured() && policies.is_empty() {
        return Vec::new();
    }
    let files: Vec<&SlashPath> = source_files(project).collect();
    let files: Vec<_> = files.into_par_iter().map(|path| (path, boundaries.zones.of(path))).collect();
    let of_config = |kind| move |message: String| Diagnostic::remark(config_file(project), kind, message);
    let zones = idle_zones(project, boundaries, &files).into_iter().map(of_config(DiagnosticKind::UnmatchedZone));
    let rules = idle_boundary_rules(project).into_iter().map(of_config(DiagnosticKind::IneffectiveConfig));
    zones.chain(rules).chain(policies.iter().filter_map(|policy| idle_policy(policy, &files))).collect()
}

/// For a run that asks for checks by their `flags`: a remark for each one that has nothing to go by.
pub fn unconfigured(project: &Project, flags: &[&str]) -> Vec<Diagnostic> {
    let file = config_file(project);
    let mut remarks = Vec::new();
    if flags.contains(&BOUNDARY_RULE.flag) && !has_zones(project) {
        let message = "No zones are defined, so no boundary was checked. Add `boundaries` to the config.";
        remarks.push(Diagnostic::remark(file, DiagnosticKind::BoundariesNotConfigured, message));
    }
    if flags.contains(&POLICY_RULE.flag) && project.config.rule_packs.is_empty() {
        let message = "No rule pack is listed, so no policy was checked. Add `rulePacks` to the config.";
        remarks.push(Diagnostic::remark(file, DiagnosticKind::RulePacksNotConfigured, message));
    }
    remarks
}

fn config_file(project: &Project) -> &str {
    project.config.path.as_ref().map_or(".", SlashPath::as_str)
}

fn idle_zones(project: &Project, boundaries: &Boundaries, files: &Placed) -> Vec<String> {
    let (config, zones) = (&project.config.boundaries, &boundaries.zones);
    let is_own = |name: &str| config.zones.iter().any(|zone| zone.name == name);
    let mut messages = Vec::new();
    // Few projects have every layer of a preset, so its zones are judged together.
    if config.preset.is_some() {
        let of_preset = |zone: ZoneId| !is_own(zones.all[zone].name.split('/').next().unwrap_or_default());
        if zones.all.indices().any(of_preset) && !files.iter().any(|(_, zone)| zone.is_some_and(of_preset)) {
            messages.push(format!(
                "No source file is in a zone of the preset, which looks for folders such as `{}`. Set `rootDir` in \
                 tsconfig.json, or write zones of your own.",
                zones.all.iter().flat_map(|zone| &zone.patterns).next().map_or("", String::as_str)
            ));
        }
    }
    for group in zones.groups.iter().filter(|group| is_own(&group.name)) {
        let name = &group.name;
        messages.extend(group.missing_folders.iter().map(|folder| {
            format!("The zone `{name}` discovers nothing in `{folder}`, which is not a folder. Correct `autoDiscover`.")
        }));
        if group.members.is_empty() && group.missing_folders.is_empty() {
            messages.push(format!("The zone `{name}` discovers no subfolder. Correct `autoDiscover`."));
        }
    }
    let declared =
        zones.all.iter_enumerated().filter(|(_, zone)| is_own(&zone.name) && zones.group(&zone.name).is_none());
    messages.extend(declared.filter_map(|(id, _)| idle_zone(boundaries, id, files)));
    messages
}

fn idle_zone(boundaries: &Boundaries, id: ZoneId, files: &Placed) -> Option<String> {
    let zones = &boundaries.zones;
    let name = &zones.all[id].name;
    let mut own = files.iter().filter(|(_, zone)| *zone == Some(id)).peekable();
    if own.peek().is_some() {
        return (!own.any(|(path, _)| zones.is_public(path))).then(|| {
            format!("The `publicFiles` of the zone `{name}` match none of its files, so no other zone may import it.")
        });
    }
    Some(match files.iter().find_map(|(path, zone)| zone.filter(|_| zones.matches(id, path))) {
        Some(earlier) => format!(
            "The zone `{name}` has no file, because `{}` comes first and takes them. Put the narrower zone first.",
            zones.all[earlier].name
        ),
        None => format!(
            "The zone `{name}` matches no source file, so its rules check nothing. Correct its `patterns`: they start \
             from {}, and a whole folder is `folder/**`.",
            if zones.all[id].root.is_empty() { "the project root" } else { "its `root`" }
        ),
    })
}

fn idle_boundary_rules(project: &Project) -> Vec<String> {
    let config = &project.config.boundaries;
    let rules = config.rules.iter().enumerate();
    let repeated = rules.filter(|(at, rule)| config.rules[..*at].iter().any(|earlier| earlier.from == rule.from));
    let repeated = repeated.map(|(at, rule)| {
        format!("boundaries.rules[{at}] has no effect, because `{}` has an earlier rule. Merge the two.", rule.from)
    });
    let callees = config.calls.forbidden.iter().flat_map(|rule| rule.callee.as_slice());
    repeated.chain(callees.filter_map(|callee| unmatchable(callee))).collect()
}

/// A pattern with characters that no callee has, such as `eval()` or `new Date`.
fn unmatchable(callee: &str) -> Option<String> {
    callee.contains([' ', '(', ')', ',', '?', '|', '{']).then(|| {
        format!("The callee `{callee}` can match no call. Write one name alone, such as `Date` or `console.log`.")
    })
}

fn idle_policy(policy: &Policy, files: &Placed) -> Option<Diagnostic> {
    let (name, kind) = (policy.name(), policy.rule.kind);
    if !kind.is_checked() {
        let message = format!("The rule `{name}` is not checked: its kind, {}, is not supported.", kind.as_str());
        return Some(Diagnostic::remark(&policy.file, DiagnosticKind::UnsupportedRuleKind, message));
    }
    let message = if files.iter().any(|(path, zone)| policy.applies_to(path, *zone)) {
        policy.rule.callees.iter().find_map(|callee| unmatchable(callee))?
    } else {
        format!("The rule `{name}` applies to no source file. Correct its `files`, `exclude` or `zones`.")
    };
    Some(Diagnostic::remark(&policy.file, DiagnosticKind::IneffectiveConfig, message))
}
