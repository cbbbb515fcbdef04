//! The rules that hold for a file, told before it is edited or even exists.

use fallow_findings::Rule;
use fallow_host::{EntryKind, Error, ErrorCode, SlashPath};
use fallow_project::{Diagnostic, Project, Severity};
use serde::Serialize;
use tsify::Tsify;

use crate::checks::{BOUNDARY_RULE, POLICY_RULE, severity_at};
use crate::packs::Policy;
use crate::zones::ZoneId;
use crate::{Architecture, PolicyKind, ZoneInfo};

#[derive(Debug, Serialize, Tsify)]
pub struct GuardedFile {
    #[tsify(type = "string")]
    pub path: SlashPath,
    pub exists: bool,
    #[tsify(type = "ZoneInfo | null")]
    pub zone: Option<ZoneInfo>,
    pub boundary: GuardBoundary,
    pub policy_rules: Vec<GuardPolicy>,
    pub severities: GuardSeverities,
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct GuardBoundary {
    pub configured: bool,
    /// No rule limits which zones it imports.
    pub unrestricted: bool,
    /// With its own; empty when it is unrestricted.
    pub allowed_zones: Vec<String>,
    pub allowed_type_only_zones: Vec<String>,
    /// The zones that it may import only through their `public_files`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub public_only_zones: Vec<ZoneInfo>,
    pub forbidden_calls: Vec<String>,
    /// It is in no zone, and has to be.
    pub coverage_required: bool,
}

#[derive(Debug, Serialize, Tsify)]
pub struct GuardPolicy {
    pub pack: String,
    pub rule_id: String,
    pub kind: PolicyKind,
    pub patterns: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allowed_names: Vec<String>,
    #[tsify(type = "string | null")]
    pub message: Option<String>,
    pub severity: Severity,
    /// What a `fallow-ignore` comment names to hide this rule alone.
    pub suppress_token: String,
}

#[derive(Debug, Serialize, Tsify)]
pub struct GuardSeverities {
    pub boundary_violation: Severity,
    pub policy_violation: Severity,
}

/// Describes `files`, which are absolute or relative to the root. Also gives the remarks on the set-up.
pub fn guard(project: &Project, files: &[String]) -> Result<(Vec<GuardedFile>, Vec<Diagnostic>), Error> {
    if files.is_empty() {
        return Err(Error::new(ErrorCode::InvalidParameters, "`files` is empty").with_help("List at least one file."));
    }
    let paths: Vec<SlashPath> = files.iter().map(|file| project_path(project, file)).collect::<Result<_, _>>()?;
    let architecture = Architecture::load_with(project, &paths)?;
    let guarded = paths.into_iter().map(|path| architecture.guard_file(project, path)).collect();
    Ok((guarded, architecture.diagnostics(project)))
}

fn project_path(project: &Project, written: &str) -> Result<SlashPath, Error> {
    let absolute = project.root.join(written);
    // The root has its links resolved, so the part of the path that exists needs the same.
    let real = |start: &str| Some(project.host.real_path(&SlashPath::new(start)).ok()?.join(absolute.below(start)?));
    let resolved = absolute.ancestors().find_map(real).map(|path| path.relative_to(&project.root));
    let inside = resolved.into_iter().chain([absolute.relative_to(&project.root)]).find(|path| !path.escapes());
    let invalid = |cause: &str| {
        Error::new(ErrorCode::InvalidParameters, format!("cannot guard '{written}': {cause}"))
            .with_help("Give the path of a file, from the project root. It need not exist yet.")
    };
    if matches!(project.host.kind(&absolute), Ok(EntryKind::Dir)) {
        return Err(invalid("it is a folder"));
    }
    inside.ok_or_else(|| invalid("it is outside the project"))
}

impl Architecture {
    fn guard_file(&self, project: &Project, path: SlashPath) -> GuardedFile {
        let zone = self.boundaries.zones.of(&path);
        let severity = |rule: &Rule| severity_at(project, rule, &path);
        let severities =
            GuardSeverities { boundary_violation: severity(&BOUNDARY_RULE), policy_violation: severity(&POLICY_RULE) };
        let policies = self.policies.iter().filter(|_| severities.policy_violation != Severity::Off);
        let policies = policies.filter(|policy| policy.applies_to(&path, zone));
        GuardedFile {
            exists: project.host.kind(&project.root.join(&path)).is_ok(),
            zone: zone.map(|zone| (&self.boundaries.zones.all[zone]).into()),
            boundary: self.guard_boundary(&path, zone),
            policy_rules: policies.map(|policy| guard_policy(policy, severities.policy_violation)).collect(),
            notes: self.notes(project, &path, zone),
            severities,
            path,
        }
    }

    fn guard_boundary(&self, path: &SlashPath, zone: Option<ZoneId>) -> GuardBoundary {
        let (boundaries, zones) = (&self.boundaries, &self.boundaries.zones);
        let access = zone.and_then(|zone| boundaries.access[zone].as_ref());
        let names = |keep: &dyn Fn(ZoneId, ZoneId) -> bool| {
            let from = zone.filter(|_| access.is_some());
            let mut names = zones.names(zones.all.indices().filter(|to| from.is_some_and(|from| keep(from, *to))));
            names.sort_unstable();
            names
        };
        let public_only = zones.all.iter_enumerated().filter(|(to, target)| {
            !target.public_files.is_empty()
                && zone.is_some_and(|from| from != *to && boundaries.allows(from, *to, true))
        });
        let forbidden = zone.into_iter().flat_map(|zone| &boundaries.forbidden_calls[zone]);
        GuardBoundary {
            configured: boundaries.is_configured(),
            unrestricted: access.is_none(),
            allowed_zones: names(&|from, to| boundaries.allows(from, to, false)),
            allowed_type_only_zones: names(&|from, to| {
                boundaries.allows(from, to, true) && !boundaries.allows(from, to, false)
            }),
            public_only_zones: public_only.map(|(_, target)| target.into()).collect(),
            forbidden_calls: forbidden.map(|pattern| pattern.written.clone()).collect(),
            coverage_required: zone.is_none() && boundaries.needs_zone(path),
        }
    }

    fn notes(&self, project: &Project, path: &SlashPath, zone: Option<ZoneId>) -> Vec<String> {
        let boundaries = &self.boundaries;
        let notes = [
            (!boundaries.is_configured() && self.policies.is_empty(), "The config has no zones and no rule packs."),
            (project.is_excluded(path), "It matches ignorePatterns, so it is not checked."),
            (zone.is_some(), "Imports inside its own zone always pass."),
            (
                !boundaries.zones.is_public(path),
                "It is not a public file of its zone, so other zones may not import it.",
            ),
            (zone.is_none() && boundaries.is_configured(), "It is in no zone, so no zone limits its imports or calls."),
            (
                zone.is_none() && boundaries.needs_zone(path),
                "Every file needs a zone: move it into one, or add it to boundaries.coverage.allowUnmatched.",
            ),
        ];
        notes.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note.to_owned()).collect()
    }
}

fn guard_policy(policy: &Policy, default: Severity) -> GuardPolicy {
    let rule = &policy.rule;
    GuardPolicy {
        pack: policy.pack.clone(),
        rule_id: rule.id.clone(),
        kind: rule.kind,
        patterns: rule.patterns().1.to_vec(),
        allowed_names: rule.allow_names.clone(),
        message: rule.message.clone(),
        severity: rule.severity.unwrap_or(default),
        suppress_token: format!("{}:{}", POLICY_RULE.id, policy.name()),
    }
}
