//! Imports from one zone into another that its rule does not allow.

use std::collections::BTreeMap;

use fallow_findings::{Action, Draft, Location, Place, Rule, Subject};
use fallow_graph::{Module, ModuleId, Session};
use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_project::Severity;
use fallow_syntax::ImportKind;
use oxc_index::IndexVec;
use serde::Serialize;
use tsify::Tsify;

use super::route::route;
use super::statements::{EVERYTHING, Statement, Taken, places, statements};
use super::{in_each_file, locate};
use crate::zones::ZoneId;
use crate::{Architecture, Boundaries};

pub const BOUNDARY_RULE: Rule = Rule {
    id: "boundary-violation",
    key: "boundary-violation",
    flag: "boundary-violations",
    title: "Boundary violations",
    why: "The file imports a zone that its own may not, or a file that the other zone keeps private.",
    default: Severity::Error,
};

/// One for each pair of files, however many imports join them.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct BoundaryViolation {
    #[tsify(type = "string")]
    pub from_path: SlashPath,
    #[tsify(type = "string")]
    pub to_path: SlashPath,
    pub from_zone: String,
    pub to_zone: String,
    /// The same as `to_path`.
    pub import_specifier: String,
    pub line: u32,
    pub col: u32,
    /// The file that the import names, when that re-exports from `to_path`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional, type = "string")]
    pub via_path: Option<SlashPath>,
    /// Present when the zone may be imported, but not this file of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional, type = "\"internal_file\"")]
    pub reason: Option<&'static str>,
    /// With `reason`: the files to import instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional, type = "string[]")]
    pub public_files: Option<Vec<SlashPath>>,
    #[serde(skip)]
    lines: Vec<u32>,
}

pub fn check_imports(session: &Session, architecture: &Architecture) -> Vec<Draft<BoundaryViolation>> {
    let boundaries = &architecture.boundaries;
    if !boundaries.is_configured() {
        return Vec::new();
    }
    let zones: Vec<_> = session.modules.raw.par_iter().map(|module| boundaries.zones.of(&module.path)).collect();
    let map = ZoneMap { session, boundaries, zones: zones.into() };
    in_each_file(session, |module| map.violations(module))
}

struct ZoneMap<'a> {
    session: &'a Session,
    boundaries: &'a Boundaries,
    zones: IndexVec<ModuleId, Option<ZoneId>>,
}

/// One way in which a file reaches another that it may not.
struct Crossing {
    to: ModuleId,
    to_zone: ZoneId,
    via: Option<ModuleId>,
    /// The zone is allowed, and the file is not public.
    is_internal: bool,
    is_type: bool,
    location: Location,
}

impl ZoneMap<'_> {
    fn violations(&self, module: &Module) -> Vec<BoundaryViolation> {
        let Some(from) = self.session.module_at(&module.path).and_then(|id| self.zones[id]) else { return Vec::new() };
        let mut by_target: BTreeMap<ModuleId, Vec<Crossing>> = BTreeMap::new();
        for crossing in statements(module).flat_map(|statement| self.crossings(from, &statement)) {
            by_target.entry(crossing.to).or_default().push(crossing);
        }
        by_target.into_values().filter_map(|crossings| self.violation(from, &crossings)).collect()
    }

    fn crossings(&self, from: ZoneId, statement: &Statement) -> Vec<Crossing> {
        let (mut crossings, taken) = (Vec::new(), statement.taken());
        let first_offset =
            taken.iter().min_by_key(|taken| taken.is_type).map_or(statement.import.offset, |first| first.offset);
        for target in self.targets(statement) {
            if self.zones[target] == Some(from) {
                continue;
            }
            let location = |offset| {
                // A comment above a statement of several lines has to reach the finding.
                Some(locate(statement.module, offset))
                    .filter(|name| name.line == statement.start().line)
                    .unwrap_or_else(|| statement.start())
            };
            if let Some(direct) = self.judge(from, &[target], statement.is_type_only(), || location(first_offset)) {
                crossings.push(direct);
                continue;
            }
            for Taken { name, offset, is_type } in with_namespace_members(statement, &taken) {
                crossings.extend(self.judge(from, &route(self.session, target, name), is_type, || location(offset)));
            }
        }
        crossings
    }

    /// A specifier can mean a file for each platform or export condition. One in each zone stands for the others.
    fn targets(&self, statement: &Statement) -> Vec<ModuleId> {
        let mut targets = statement.link.targets.to_vec();
        if targets.len() > 1 && !matches!(statement.import.kind, ImportKind::Glob { .. } | ImportKind::Context { .. }) {
            targets.sort_by_key(|&target| (self.zones[target], !self.is_public(target)));
            targets.dedup_by_key(|target| self.zones[*target]);
        }
        targets
    }

    /// Whether the zone `from` may have what comes to it from the end of `route`.
    fn judge(
        &self,
        from: ZoneId,
        route: &[ModuleId],
        is_type: bool,
        location: impl FnOnce() -> Location,
    ) -> Option<Crossing> {
        let to = *route.last()?;
        let to_zone = self.zones[to]?;
        if self.may_have(from, route, is_type) || self.has_faulty_step(route, is_type) {
            return None;
        }
        let (via, is_internal) = ((route.len() > 1).then(|| route[0]), self.boundaries.allows(from, to_zone, is_type));
        Some(Crossing { to, to_zone, via, is_internal, is_type, location: location() })
    }

    fn may_have(&self, from: ZoneId, route: &[ModuleId], is_type: bool) -> bool {
        let Some(to) = route.last().and_then(|&last| self.zones[last]) else { return true };
        let in_zone = |zone| route.iter().copied().filter(move |&module| self.zones[module] == Some(zone));
        // A re-export in its own zone answers for itself.
        in_zone(from).next().is_some()
            || (self.boundaries.allows(from, to, is_type) && in_zone(to).any(|module| self.is_public(module)))
    }

    /// Such a re-export is reported once, and not again for each file that uses it.
    fn has_faulty_step(&self, route: &[ModuleId], is_type: bool) -> bool {
        route.windows(2).any(|step| self.zones[step[0]].is_some_and(|zone| !self.may_have(zone, &step[1..], is_type)))
    }

    fn is_public(&self, module: ModuleId) -> bool {
        let zones = &self.boundaries.zones;
        self.zones[module].is_none_or(|zone| zones.all[zone].public_files.is_empty())
            || zones.is_public(&self.session.modules[module].path)
    }

    fn violation(&self, from: ZoneId, crossings: &[Crossing]) -> Option<BoundaryViolation> {
        let main = crossings.iter().min_by_key(|way| (way.via.is_some(), way.is_type, way.location.line))?;
        let path = |module: ModuleId| self.session.modules[module].path.clone();
        let zone_name = |zone: ZoneId| self.boundaries.zones.all[zone].name.clone();
        let public_files = || {
            let files = self.session.sources().map(|(id, _)| id);
            files.filter(|&id| self.zones[id] == Some(main.to_zone) && self.is_public(id)).map(path).collect()
        };
        Some(BoundaryViolation {
            from_path: main.location.path.clone(),
            to_path: path(main.to),
            from_zone: zone_name(from),
            to_zone: zone_name(main.to_zone),
            import_specifier: path(main.to).to_string(),
            line: main.location.line,
            col: main.location.col,
            via_path: main.via.map(path),
            reason: main.is_internal.then_some("internal_file"),
            public_files: main.is_internal.then(public_files),
            lines: crossings.iter().map(|way| way.location.line).collect(),
        })
    }
}

/// Puts the members that are read from a namespace in its place.
fn with_namespace_members<'m>(statement: &Statement<'m>, taken: &[Taken<'m>]) -> Vec<Taken<'m>> {
    let members = |whole: Taken<'m>| statement.read_names().map(move |name| Taken { name, ..whole });
    let (namespaces, named): (Vec<Taken>, Vec<Taken>) = taken.iter().partition(|taken| taken.name == EVERYTHING);
    named.into_iter().chain(namespaces.into_iter().flat_map(members)).collect()
}

impl Subject for BoundaryViolation {
    const IS_IGNORABLE: bool = false;

    fn places(&self) -> Vec<Place> {
        places(&Location { path: self.from_path.clone(), line: self.line, col: self.col }, &self.lines)
    }

    fn name(&self) -> String {
        let private = if self.reason.is_some() { ", not public" } else { "" };
        let via = self.via_path.as_ref().map(|via| format!(" via {via}")).unwrap_or_default();
        format!("{}{via} ({} → {}{private})", self.to_path, self.from_zone, self.to_zone)
    }

    fn identity(&self) -> String {
        format!("{}:{}", self.from_path, self.to_path)
    }

    fn message(&self, _: &Rule) -> String {
        let Self { from_zone, to_zone, to_path, .. } = self;
        let via = self.via_path.as_ref().map(|via| format!(", re-exported by {via}")).unwrap_or_default();
        match self.reason {
            Some(_) => format!("Zone '{from_zone}' imports a file that zone '{to_zone}' keeps private: {to_path}{via}"),
            None => format!("Zone '{from_zone}' may not import zone '{to_zone}': {to_path}{via}"),
        }
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        let remedy = match self.reason {
            Some(_) => format!("Import it through one of the public files of zone '{}'", self.to_zone),
            None => format!("Move what it needs into a zone that '{}' may import, or pass it in", self.from_zone),
        };
        vec![Action::manual("refactor-boundary", remedy), Action::suppress_line(rule.key)]
    }
}
