//! From what a scan hit to the candidate that is reported.

use fallow_architecture::Boundaries;
use fallow_findings::Location;
use fallow_graph::ModuleId;
use fallow_syntax::flow::Value;

use crate::candidate::*;
use crate::catalogue::{Class, Origin};
use crate::program::{Program, RoutineRef, Spot};
use crate::reach::Reach;
use crate::scan::Hit;
use crate::search::{Found, Hop};

pub struct Describer<'d, 's> {
    pub program: &'d Program<'s>,
    pub reach: &'d Reach,
    pub boundaries: &'d Boundaries,
}

impl Describer<'_, '_> {
    pub fn location(&self, module: ModuleId, offset: u32) -> Location {
        let module = &self.program.session.modules[module];
        Location::new(&module.path, module.position(offset))
    }

    pub fn hop(&self, module: ModuleId, offset: u32, role: HopRole) -> SecurityHop {
        SecurityHop { location: self.location(module, offset), role }
    }

    fn hop_at(&self, spot: Spot, role: HopRole) -> SecurityHop {
        self.hop(spot.module, self.program.offset(spot), role)
    }

    pub fn candidate(&self, module: ModuleId, blast_radius: usize, hit: &Hit) -> SecurityCandidate {
        let (category, found) = (hit.sink.category, hit.found.as_ref());
        let source = found.and_then(|found| found.source);
        let is_untrusted = source.is_some_and(|source| matches!(source.class, Class::Untrusted | Class::ArchiveEntry));
        let sink = self.hop(module, hit.offset, HopRole::Sink);
        let mut trace =
            found.filter(|found| found.origin >= Origin::Open).map(|found| self.way_of(found)).unwrap_or_default();
        trace.push(sink.clone());

        // Imports can only hint at a value, and a sink that takes none has no use for the hint.
        let by_imports = || self.way_by_imports(module, &sink).filter(|_| found.is_some() && source.is_none());
        let untrusted = if is_untrusted { Some(trace.clone()) } else { by_imports() };
        let module_hops = untrusted.as_deref().map(module_changes);
        let location = sink.location;
        let is_url = hit.sink.sink.hazard.unwrap_or(category.hazard).is_of_url() && category.cwe != Some(942);
        let url_shape = found
            .filter(|_| is_url)
            .map(|found| if found.is_in_path { UrlShape::FixedOriginDynamicPath } else { UrlShape::DynamicOrigin });
        let controls = Vec::from_iter(found.and_then(|found| self.control(found.control?)));
        let is_remote = is_untrusted && source.is_some_and(|source| !source.is_local);
        let severity = match found {
            Some(found) if is_remote && !found.is_in_path && controls.is_empty() => ReviewPriority::High,
            Some(found) if source.is_none() && (untrusted.is_none() || found.origin < Origin::Spliced) => {
                ReviewPriority::Low
            }
            _ => ReviewPriority::Medium,
        };
        let (category_id, cwe) = (category.id.as_str(), category.cwe);
        SecurityCandidate {
            stable_finding_id: String::new(),
            kind: "tainted-sink",
            category: category_id,
            cwe,
            evidence: self.evidence(hit, &trace[0].location, controls.first()),
            source_backed: source.is_some(),
            severity,
            candidate: CandidateParts {
                source_kind: source.map(|source| source.kind.as_str()),
                sink: SecuritySink {
                    location: location.clone(),
                    category: category_id,
                    cwe,
                    callee: hit.written.clone(),
                    url_shape,
                },
                boundary: CandidateBoundary {
                    client_server: false,
                    cross_module: module_hops.unwrap_or_else(|| module_changes(&trace)) > 0,
                },
            },
            taint_flow: untrusted.as_ref().zip(module_hops).map(|(way, hops)| TaintFlow {
                source: way[0].location.clone(),
                sink: location.clone(),
                path: TaintPath { intra_module: hops == 0, cross_module_hops: hops },
            }),
            reachability: SecurityReachability {
                reachable_from_entry: self.reach.is_from_entry(module),
                reachable_from_untrusted_source: untrusted.is_some(),
                taint_confidence: untrusted
                    .as_ref()
                    .map(|_| if is_untrusted { TaintConfidence::ArgLevel } else { TaintConfidence::ModuleLevel }),
                untrusted_source_hop_count: module_hops,
                crosses_boundary: self.crosses_zones(untrusted.as_ref().unwrap_or(&trace)),
                untrusted_source_trace: untrusted.unwrap_or_default(),
                blast_radius,
            },
            trace,
            location,
            runtime: None,
            title: &category.title,
            verify: &category.verify,
            function: self
                .program
                .flows(module)
                .named_routine_at(hit.offset)
                .map(|it| it.name.to_string())
                .unwrap_or_default(),
            offset: hit.offset,
            controls,
        }
    }

    fn way_of(&self, found: &Found) -> Vec<SecurityHop> {
        let role = match found.source.map(|source| source.class) {
            Some(Class::Untrusted) => HopRole::UntrustedSource,
            Some(Class::Secret | Class::Personal) => HopRole::SecretSource,
            _ => HopRole::Origin,
        };
        let role_of = |hop: Hop| if hop == Hop::Argument { HopRole::CallArgument } else { HopRole::CallResult };
        let hops = found.hops.iter().map(|&(call, hop)| self.hop_at(call, role_of(hop)));
        std::iter::once(self.hop_at(found.at, role)).chain(hops).collect()
    }

    fn way_by_imports(&self, module: ModuleId, sink: &SecurityHop) -> Option<Vec<SecurityHop>> {
        let mut imports = self.reach.from_sources.to(module)?;
        if imports.is_empty() {
            imports.push((module, self.reach.sources[&module]));
        }
        let role = |at: usize| if at == 0 { HopRole::ModuleSource } else { HopRole::Intermediate };
        let hops = imports.iter().enumerate().map(|(at, &(importer, offset))| self.hop(importer, offset, role(at)));
        Some(hops.chain([sink.clone()]).collect())
    }

    fn control(&self, call: Spot) -> Option<SecurityControl> {
        let location = self.location(call.module, self.program.offset(call));
        Some(SecurityControl { kind: "validation", location, callee: self.program.call(call)?.written.to_string() })
    }

    pub fn crosses_zones(&self, hops: &[SecurityHop]) -> bool {
        let mut zones = hops.iter().filter_map(|hop| self.boundaries.zone_name(&hop.location.path));
        zones.next().is_some_and(|first| zones.any(|zone| zone != first))
    }

    /// It names code and never quotes a value.
    fn evidence(&self, hit: &Hit, start: &Location, control: Option<&SecurityControl>) -> String {
        let sink = &hit.written;
        let Some(found) = &hit.found else {
            return format!("Unverified: {sink} is written in a way that is often unsafe.");
        };
        let place = format!("{}:{}", start.path.as_str(), start.line);
        let what = match (found.source, found.origin) {
            (Some(source), _) => {
                format!("{} from {place}", source.kind.replace('-', " ").replace("http", "HTTP").replace("url", "URL"))
            }
            (None, Origin::Open) => {
                format!("{}, which code that was not seen may set,", self.opening(found.at, &place))
            }
            (None, Origin::Spliced) => "text with a part that could not be followed".to_owned(),
            (None, _) => "a value that could not be followed".to_owned(),
        };
        let limit = if found.is_in_path { " It sets only the path or the query, not the host." } else { "" };
        let check =
            control.map(|it| format!(" {} runs first, and may or may not stop it.", it.callee)).unwrap_or_default();
        format!("Unverified: {what} reaches {sink}.{limit}{check}")
    }

    fn opening(&self, spot: Spot, place: &str) -> String {
        match self.program.value(spot) {
            &Value::Parameter(routine, _) => {
                match self.program.routine(RoutineRef { module: spot.module, routine }).name.as_str() {
                    "" => format!("a parameter at {place}"),
                    name => format!("a parameter of {name} at {place}"),
                }
            }
            _ => format!("a global at {place}"),
        }
    }
}

fn module_changes(hops: &[SecurityHop]) -> usize {
    hops.windows(2).filter(|pair| pair[0].location.path != pair[1].location.path).count()
}
