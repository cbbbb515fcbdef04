//! Server code that a `use client` file pulls into the browser's bundle.

use fallow_graph::ModuleId;
use fallow_host::parallel::prelude::*;
use fallow_syntax::flow::Value;

use crate::candidate::*;
use crate::catalogue::{Class, Role};
use crate::describe::Describer;
use crate::program::Spot;
use crate::reach::Routes;
use crate::resolve::{Resolver, roles};

pub const CATEGORIES: [&str; 2] = ["client-server-leak", "server-only-import"];

const SERVER_MODULES: [&str; 5] = ["server-only", "next/headers", "child_process", "fs", "fs/promises"];

struct Leak {
    module: ModuleId,
    offset: u32,
    is_secret: bool,
    /// The variable's name, or the specifier.
    name: String,
}

impl Describer<'_, '_> {
    pub fn leaks(&self) -> Vec<SecurityCandidate> {
        let program = self.program;
        let says =
            |module: ModuleId, directive: &str| program.flows(module).directives.iter().any(|it| it == directive);
        let clients = program.shipped.iter().copied().filter(|module| says(*module, "use client"));
        // The bundler leaves only a reference to what a `use server` file exports.
        let routes = Routes::from(program.session, clients, |module| !says(module, "use server"));
        let in_bundle = program.shipped.par_iter().filter(|module| routes.to(**module).is_some());
        let leaks: Vec<Leak> = in_bundle
            .flat_map_iter(|module| self.secret_in(*module).into_iter().chain(self.server_import_in(*module)))
            .collect();
        leaks.into_iter().map(|leak| self.leak(&routes.to(leak.module).unwrap_or_default(), leak)).collect()
    }

    fn secret_in(&self, module: ModuleId) -> Option<Leak> {
        let (flows, mut resolver) = (self.program.flows(module), Resolver::new(self.program));
        flows.values.iter().find_map(|placed| {
            let Value::Member(object, name) = &placed.value else { return None };
            let is_secret =
                |role| matches!(role, Role::Source(source) if source.class == Class::Secret && source.takes_name(name));
            let is_env = matches!(&flows[*object], Value::Member(_, name) if name == "env");
            (is_env && roles(&resolver.things(Spot { module, value: *object })).any(is_secret)).then(|| Leak {
                module,
                offset: placed.offset,
                is_secret: true,
                name: name.to_string(),
            })
        })
    }

    fn server_import_in(&self, module: ModuleId) -> Option<Leak> {
        let importer = &self.program.session.modules[module];
        let mut imports = importer.facts.module.imports.iter().filter(|it| importer.survives_compilation(it));
        let import = imports.find(|it| SERVER_MODULES.contains(&it.specifier.trim_start_matches("node:")))?;
        Some(Leak { module, offset: import.offset, is_secret: false, name: import.specifier.to_string() })
    }

    fn leak(&self, imports: &[(ModuleId, u32)], leak: Leak) -> SecurityCandidate {
        let role = |at: usize| if at == 0 { HopRole::ClientBoundary } else { HopRole::Intermediate };
        let mut trace = Vec::from_iter(
            imports.iter().enumerate().map(|(at, &(module, offset))| self.hop(module, offset, role(at))),
        );
        let end =
            self.hop(leak.module, leak.offset, if leak.is_secret { HopRole::SecretSource } else { HopRole::Sink });
        let (category, title, deed, verify) = match leak.is_secret {
            true => (
                CATEGORIES[0],
                "Secret read in client code",
                "reads",
                "Does the bundler put the value into the page? Read it in server code only.",
            ),
            false => (
                CATEGORIES[1],
                "Server module in client code",
                "imports",
                "Is the import left in the bundle? Move it behind a server action or a route.",
            ),
        };
        let evidence = format!(
            "Unverified: this client file's bundle takes in {}, which {deed} {}.",
            end.location.path.as_str(),
            leak.name
        );
        trace.push(end);
        let (location, (client, offset)) =
            (trace[0].location.clone(), imports.first().copied().unwrap_or((leak.module, leak.offset)));
        SecurityCandidate {
            stable_finding_id: String::new(),
            kind: CATEGORIES[0],
            category,
            cwe: None,
            evidence,
            source_backed: false,
            severity: if leak.is_secret { ReviewPriority::High } else { ReviewPriority::Medium },
            reachability: SecurityReachability {
                reachable_from_entry: self.reach.is_from_entry(client),
                reachable_from_untrusted_source: false,
                taint_confidence: None,
                untrusted_source_hop_count: None,
                untrusted_source_trace: Vec::new(),
                blast_radius: self.reach.blast_radius(client),
                crosses_boundary: self.crosses_zones(&trace),
            },
            candidate: CandidateParts {
                source_kind: None,
                sink: SecuritySink {
                    location: location.clone(),
                    category,
                    cwe: None,
                    callee: leak.name,
                    url_shape: None,
                },
                boundary: CandidateBoundary { client_server: true, cross_module: !imports.is_empty() },
            },
            trace,
            location,
            taint_flow: None,
            runtime: None,
            title,
            verify,
            function: String::new(),
            offset,
            controls: Vec::new(),
        }
    }
}
