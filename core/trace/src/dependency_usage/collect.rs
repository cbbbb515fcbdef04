//! Goes through the files that import a package, and one step further through their wrappers.

use std::collections::{BTreeMap, BTreeSet};

use fallow_graph::{ExportRef, ModuleId};
use fallow_host::parallel::prelude::*;
use fallow_syntax::{ExportSource, FileFacts, ImportKind, Name, Site, SiteKind};

use super::{SpecifierUsage, UnnamedImports, UsageSite, UsageWrapper};
use crate::imports::Edge;
use crate::references::References;
use crate::{SITES, Tracer, reread, sorted};

#[derive(Default)]
pub(super) struct Found {
    pub names: BTreeMap<String, SpecifierUsage>,
    pub unnamed: UnnamedImports,
    pub sites: Vec<UsageSite>,
    /// Each importing file with each name that it takes.
    pub users: BTreeSet<(ModuleId, Option<String>)>,
}

/// What one file does with one name.
#[derive(Default)]
struct InFile {
    has_use: bool,
    has_value_use: bool,
    has_value_import: bool,
}

struct Collector<'t, 's> {
    tracer: &'t Tracer<'s>,
    found: Found,
    /// Each with the name that it wraps, and its shape.
    wrappers: Vec<(String, ExportRef, &'static str)>,
}

pub(super) fn find(tracer: &Tracer, edges: &[Edge]) -> Found {
    let mut collector = Collector { tracer, found: Found::default(), wrappers: Vec::new() };
    let with_sites = |edges: &[Edge]| (edges.to_vec(), sites_of(tracer, edges[0].from));
    for (edges, facts) in edges.par_chunk_by(|a, b| a.from == b.from).map(with_sites).collect::<Vec<_>>() {
        collector.read_file(&edges, &facts);
    }
    collector.follow_wrappers();
    collector.found
}

/// Only the sites and their lines, since many files are held at once.
fn sites_of(tracer: &Tracer, module: ModuleId) -> FileFacts {
    let FileFacts { lines, module, .. } = reread(tracer.session, module, SITES);
    FileFacts { lines, module, ..FileFacts::default() }
}

fn name_of(path: &[Name]) -> &str {
    path.first().map_or("*", Name::as_str)
}

impl Collector<'_, '_> {
    fn usage(&mut self, name: &str) -> &mut SpecifierUsage {
        self.found.names.entry(name.to_owned()).or_default()
    }

    fn add_site(&mut self, module: ModuleId, offset: u32, name: Option<&str>, kind: &'static str) -> &mut UsageSite {
        let (file, specifier) = (&self.tracer.session.modules[module], name.map(str::to_owned));
        let position = file.position(offset);
        self.found.sites.push_mut(UsageSite {
            file: file.path.to_string(),
            line: position.line,
            col: position.col,
            specifier,
            local_name: None,
            member: None,
            kind,
            via: None,
        })
    }

    fn add_use(
        &mut self,
        module: ModuleId,
        site: &Site,
        name: &str,
        members: &[Name],
        kind: &'static str,
    ) -> &mut UsageSite {
        let added = self.add_site(module, site.offset, Some(name), kind);
        added.local_name = site.local.as_ref().map(Name::to_string);
        added.member = (!members.is_empty()).then(|| members.join("."));
        added
    }

    fn read_file(&mut self, edges: &[Edge], facts: &FileFacts) {
        let (session, module) = (self.tracer.session, edges[0].from);
        let mut in_file: BTreeMap<String, InFile> = BTreeMap::new();
        for &edge in edges {
            let is_value = !edge.is_type_only(session);
            let mut note = |name: &str, kind: SiteKind| {
                let state = in_file.entry(name.to_owned()).or_default();
                state.has_value_import |= is_value;
                state.has_use |= kind != SiteKind::Binding;
                state.has_value_use |= is_value && !matches!(kind, SiteKind::Binding | SiteKind::Type);
            };
            let sites = || facts.module.sites.iter().filter(|site| site.import == edge.import);
            // Binding the module object uses no name yet.
            for site in sites().filter(|site| site.kind != SiteKind::Binding || !site.path.is_empty()) {
                note(name_of(&site.path), site.kind);
                self.read_site(module, site);
            }
            let re_exported = self.read_re_exports(edge);
            re_exported.iter().for_each(|name| note(name, SiteKind::ReExport));
            self.read_import(edge, sites().next().is_some() || !re_exported.is_empty());
        }
        for (name, state) in in_file {
            let usage = self.usage(&name);
            usage.file_count += 1;
            usage.type_only_file_count +=
                usize::from(!state.has_value_use && (state.has_use || !state.has_value_import));
            usage.unresolved.binding_without_site += usize::from(!state.has_use);
            self.found.users.insert((module, Some(name)));
        }
    }

    fn read_import(&mut self, edge: Edge, has_names: bool) {
        let (import, unnamed) = (edge.facts(self.tracer.session), &mut self.found.unnamed);
        let (count, kind) = match import.kind {
            ImportKind::Dynamic => (&mut unnamed.dynamic_import, "dynamic_import"),
            ImportKind::Require => (&mut unnamed.require, "require"),
            ImportKind::Star => (&mut unnamed.star_re_export, "star_re_export"),
            _ if has_names => return,
            ImportKind::Static if import.uses.is_empty() => (&mut unnamed.side_effect_import, "side_effect_import"),
            _ => (&mut unnamed.unattributed_file, "unattributed_file"),
        };
        *count += 1;
        self.found.users.insert((edge.from, None));
        self.add_site(edge.from, import.offset, None, kind);
    }

    /// Gives the names that the file passes on from this import.
    fn read_re_exports(&mut self, edge: Edge) -> Vec<String> {
        let mut names = Vec::new();
        for (id, export) in self.tracer.session.modules[edge.from].facts.module.exports.iter_enumerated() {
            let name = match &export.source {
                ExportSource::Named(import, name) if *import == edge.import => name.as_str(),
                ExportSource::Namespace(import) if *import == edge.import => "*",
                _ => continue,
            };
            self.usage(name).unresolved.re_export += 1;
            self.add_site(edge.from, export.offset, Some(name), "re_export").local_name = Some(export.name.to_string());
            self.wrappers.push((name.to_owned(), ExportRef { module: edge.from, export: id }, "re_export"));
            names.push(name.to_owned());
        }
        names
    }

    fn exports_defined_by(&self, module: ModuleId, site: &Site) -> Vec<ExportRef> {
        let Some(local) = site.defines.as_deref() else { return Vec::new() };
        let exports = self.tracer.session.modules[module].facts.module.exports.iter_enumerated();
        let defined = exports.filter(|(_, export)| match &export.source {
            ExportSource::Local(name) => {
                name.as_ref().unwrap_or(&export.name) == local || local == "default" && export.name == local
            }
            _ => false,
        });
        defined.map(|(export, _)| ExportRef { module, export }).collect()
    }

    fn read_site(&mut self, module: ModuleId, site: &Site) {
        let (name, defined) = (name_of(&site.path), self.exports_defined_by(module, site));
        let usage = self.usage(name);
        let (count, kind) = match site.kind {
            SiteKind::Binding | SiteKind::Type | SiteKind::ReExport => return,
            SiteKind::Call => (Some(&mut usage.call_site_count), "call"),
            SiteKind::JsxElement => (Some(&mut usage.unresolved.jsx_element), "jsx_element"),
            SiteKind::Alias => (defined.is_empty().then_some(&mut usage.unresolved.value_alias), "value_alias"),
            SiteKind::Other => (Some(&mut usage.unresolved.non_call_reference), "non_call_reference"),
        };
        count.into_iter().for_each(|count| *count += 1);
        let kind = if defined.is_empty() { kind } else { "wrapper_definition" };
        self.add_use(module, site, name, site.path.get(1..).unwrap_or_default(), kind);
        let shape = if site.kind == SiteKind::Call { "call" } else { "alias" };
        self.wrappers.extend(defined.into_iter().map(|export| (name.to_owned(), export, shape)));
    }

    fn follow_wrappers(&mut self) {
        let tracer = self.tracer;
        let wrappers = std::mem::take(&mut self.wrappers);
        let references: Vec<_> = wrappers.par_iter().map(|(_, export, _)| References::to(tracer, *export)).collect();
        let readers = sorted(references.iter().flat_map(|found| &found.readers).map(|reader| reader.module));
        let facts: BTreeMap<_, _> = readers.into_par_iter().map(|module| (module, sites_of(tracer, module))).collect();
        for ((name, export, shape), references) in wrappers.into_iter().zip(references) {
            let (file, declared) = (&tracer.session.modules[export.module], tracer.session.export(export));
            let mut wrapper = UsageWrapper {
                file: file.path.to_string(),
                export: declared.name.to_string(),
                shape,
                line: file.position(declared.offset).line,
                consumer_file_count: sorted(references.readers.iter().map(|reader| reader.module)).len(),
                call_site_count: 0,
            };
            for reader in &references.readers {
                for (site, members) in references.sites(reader, &facts[&reader.module]) {
                    self.read_wrapper_site(reader.module, site, &name, members, &mut wrapper);
                }
            }
            if shape != "re_export" || wrapper.consumer_file_count > 0 {
                self.usage(&name).wrappers.push(wrapper);
            }
        }
    }

    fn read_wrapper_site(
        &mut self,
        module: ModuleId,
        site: &Site,
        name: &str,
        members: &[Name],
        wrapper: &mut UsageWrapper,
    ) {
        // A method of what a call returned, as in `schema.parse()`, is no use of the name that was called.
        if wrapper.shape == "call" && !members.is_empty() {
            return;
        }
        let is_nested = !self.exports_defined_by(module, site).is_empty();
        self.usage(name).unresolved.nested_wrapper += usize::from(is_nested);
        wrapper.call_site_count += usize::from(site.kind == SiteKind::Call);
        let kind = match site.kind {
            _ if is_nested => "nested_wrapper",
            SiteKind::Call => "call",
            SiteKind::JsxElement => "jsx_element",
            _ => return,
        };
        self.add_use(module, site, name, members, kind).via = Some(format!("{}:{}", wrapper.file, wrapper.export));
    }
}
