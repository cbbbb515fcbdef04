//! Who reads an export: first every name that it goes by, through all barrels, then every import of one of those.

use std::collections::BTreeMap;

use fallow_graph::{ExportRef, ModuleId, Root};
use fallow_host::parallel::prelude::*;
use fallow_syntax::{ExportSource, FileFacts, ImportKind, Name, Reach, Site, SiteKind, UsePath};
use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

use crate::imports::{AUTO_IMPORT, Edge, kind_of};
use crate::{SITES, Tracer, is_false, reread, sorted};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ExportReference {
    pub from_file: String,
    /// Such as `named import`, `default import`, `namespace import`, `dynamic import` or `require`.
    pub kind: &'static str,
    /// Of the imported name. Absent for an import that a framework adds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The lines that use what is imported.
    pub use_lines: Vec<u32>,
    /// The barrel that it is imported from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
    pub type_only: bool,
    /// Whether a text search for the export's name finds the uses. `unnamed`: the whole module is passed on.
    #[tsify(type = "\"found\" | \"renamed\" | \"unnamed\"")]
    pub search_visibility: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search_as: Option<String>,
    /// No entry point leads to `from_file`, so this does not count as a use.
    #[serde(default, skip_serializing_if = "is_false")]
    pub from_unused_file: bool,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ReExportChain {
    pub barrel_file: String,
    /// `space.name` inside a namespace.
    pub exported_as: String,
    /// The file that the barrel takes it from.
    pub source_file: String,
    pub line: u32,
    /// The files that import it from this barrel, or from one further out.
    pub reference_count: usize,
}

/// A way to reach the export: `path` in `module`.
struct Alias {
    module: ModuleId,
    path: UsePath,
    /// The alias that this one forwards, and the line that does so if it is in another file.
    forwards: Option<(usize, Option<u32>)>,
}

impl Alias {
    /// Whether it is the `default` under which an `import` sees a CommonJS module.
    fn is_interop(&self) -> bool {
        matches!(self.forwards, Some((_, None)))
    }
}

/// One import that reads the export.
pub(crate) struct Reader {
    pub module: ModuleId,
    pub edge: Option<Edge>,
    alias: usize,
    /// False when only an object that holds the export is passed on.
    pub is_named: bool,
}

pub(crate) struct References<'t, 's> {
    tracer: &'t Tracer<'s>,
    aliases: Vec<Alias>,
    pub readers: Vec<Reader>,
    /// Those that never name the export, but pass on a whole barrel that has it, or the path of its file.
    pub holders: Vec<Reader>,
}

/// Whether reading `path` gets at what lies at `alias`, and if so, whether by name.
fn reads(path: &[Name], reach: Reach, alias: &[Name]) -> Option<bool> {
    let is_named = path.starts_with(alias);
    (is_named || (reach == Reach::Whole && alias.starts_with(path))).then_some(is_named)
}

impl<'t, 's> References<'t, 's> {
    pub fn to(tracer: &'t Tracer<'s>, export: ExportRef) -> Self {
        Self::through(tracer, export.module, export)
    }

    /// Only those that go through `module`, whose stars forward the export.
    pub fn through(tracer: &'t Tracer<'s>, module: ModuleId, export: ExportRef) -> Self {
        let path = UsePath::from([tracer.session.export(export).name.clone()]);
        let mut seen: FxHashSet<_> = [(module, path.clone())].into_iter().collect();
        let aliases = vec![Alias { module, path, forwards: None }];
        let mut found = Self { tracer, aliases, readers: Vec::new(), holders: Vec::new() };
        let mut next = 0;
        while next < found.aliases.len() {
            found.add_readers(next);
            let mut further = found.forwarders(next);
            further.retain(|alias| seen.insert((alias.module, alias.path.clone())) && !found.is_idle_loop(alias));
            found.aliases.append(&mut further);
            next += 1;
        }
        found.readers.sort_by_key(|reader| (reader.module, reader.edge, !reader.is_named));
        found.readers.dedup_by_key(|reader| (reader.module, reader.edge));
        let is_declared = matches!(tracer.session.export(export).source, ExportSource::Local(_));
        let is_holder = |reader: &mut Reader| {
            let is_real = |edge: Edge| {
                !matches!(edge.facts(tracer.session).kind, ImportKind::PathString { .. } | ImportKind::Resolve)
            };
            let takes_its_file =
                is_declared && found.aliases[reader.alias].module == module && reader.edge.is_some_and(is_real);
            !reader.is_named && !takes_its_file
        };
        found.holders = found.readers.extract_if(.., is_holder).collect();
        found
    }

    /// Namespaces that export each other give a thing endless names. Of those, only the ones that code spells count.
    fn is_idle_loop(&self, alias: &Alias) -> bool {
        let source = |alias: &Alias| Some(&self.aliases[alias.forwards?.0]);
        let nests = |alias: &Alias| source(alias).is_some_and(|source| source.path.len() < alias.path.len());
        let mut earlier = std::iter::successors(source(alias), |alias| source(alias));
        let imports = self.tracer.session.modules.iter().flat_map(|module| &module.facts.module.imports);
        let mut paths = imports.flat_map(|import| &import.uses).flat_map(|used| used.path.windows(alias.path.len()));
        nests(alias)
            && earlier
                .any(|other| nests(other) && other.module == alias.module && other.is_interop() == alias.is_interop())
            && !paths.any(|path| *path == *alias.path)
    }

    fn forwarders(&self, index: usize) -> Vec<Alias> {
        let (session, Alias { module, path, .. }) = (self.tracer.session, &self.aliases[index]);
        let inside = |name: &str, rest: &[Name]| [Name::from(name)].into_iter().chain(rest.iter().cloned()).collect();
        let mut found = Vec::new();
        // To an `import`, the default export of a CommonJS module is its whole exports object.
        if session.modules[*module].facts.module.is_commonjs && !self.aliases[index].is_interop() {
            found.push(Alias { module: *module, path: inside("default", path), forwards: Some((index, None)) });
        }
        for &edge in self.tracer.importers.of(*module) {
            let barrel = &session.modules[edge.from];
            let mut add = |path, offset| {
                found.push(Alias {
                    module: edge.from,
                    path,
                    forwards: Some((index, Some(barrel.position(offset).line))),
                });
            };
            let is_visible = |export| session.find_export(edge.from, &path[0]).contains(export);
            if edge.facts(session).kind == ImportKind::Star
                && session.find_export(*module, &path[0]).iter().any(is_visible)
            {
                add(path.clone(), edge.facts(session).offset);
            }
            for export in &barrel.facts.module.exports {
                match &export.source {
                    ExportSource::Named(import, name) if *import == edge.import && *name == path[0] => {
                        add(inside(&export.name, &path[1..]), export.offset);
                    }
                    ExportSource::Namespace(import) if *import == edge.import => {
                        add(inside(&export.name, path), export.offset);
                    }
                    _ => {}
                }
            }
        }
        found
    }

    fn add_readers(&mut self, alias: usize) {
        let (tracer, Alias { module, path, .. }) = (self.tracer, &self.aliases[alias]);
        for &edge in tracer.importers.of(*module) {
            let uses = edge.facts(tracer.session).uses.iter();
            let is_named = uses.filter_map(|used| reads(&used.path, used.reach, path)).max();
            self.readers.extend(is_named.map(|is_named| Reader {
                module: edge.from,
                edge: Some(edge),
                alias,
                is_named,
            }));
        }
        let offers =
            tracer.auto_imported.iter().filter(|offer| offer.module == *module && path.starts_with(&offer.export));
        let users = offers.flat_map(|offer| &offer.users);
        self.readers.extend(users.map(|&module| Reader { module, edge: None, alias, is_named: true }));
    }

    /// The entry points and conventions that hand the export out, nearest first.
    pub fn roots(&self) -> impl Iterator<Item = &Root<'s>> {
        self.aliases.iter().flat_map(|alias| {
            let takes_it = |root: &&Root| {
                root.module == alias.module && root.read.as_ref().is_some_and(|path| alias.path.starts_with(path))
            };
            self.tracer.roots.iter().filter(takes_it)
        })
    }

    /// Whether a barrel re-exports it under a name that stays whatever imports it, as a component's exports do.
    pub fn pinned_in(&self) -> Option<ModuleId> {
        let session = self.tracer.session;
        let is_pinned = |alias: &&Alias| {
            self.tracer.is_reachable(alias.module)
                && session.find_export(alias.module, &alias.path[0]).iter().any(|export| session.export(*export).pinned)
        };
        self.aliases.iter().find(is_pinned).map(|alias| alias.module)
    }

    pub fn kind(&self, reader: &Reader) -> &'static str {
        let Some(import) = reader.edge.map(|edge| edge.facts(self.tracer.session)) else { return AUTO_IMPORT };
        let name = &self.aliases[reader.alias].path[0];
        match import.kind {
            ImportKind::Static if name == "default" && !import.uses.iter().any(|used| used.path.is_empty()) => {
                "default import"
            }
            ImportKind::Static if import.binds_namespace || !reader.is_named => "namespace import",
            ImportKind::Static => "named import",
            _ => kind_of(import),
        }
    }

    /// The places in `facts`, the reader's own, that name the export.
    pub fn sites<'f>(&self, reader: &Reader, facts: &'f FileFacts) -> Vec<(&'f Site, &'f [Name])> {
        let path = &self.aliases[reader.alias].path;
        let of_import =
            facts.module.sites.iter().filter(|site| Some(site.import) == reader.edge.map(|edge| edge.import));
        of_import.filter_map(|site| Some((site, site.path.strip_prefix(&path[..])?))).collect()
    }

    /// A holder has no site to look up.
    pub fn describe_holders(&self) -> Vec<ExportReference> {
        self.holders.iter().map(|holder| self.describe(holder, &FileFacts::default())).collect()
    }

    pub fn describe_readers(&self) -> Vec<ExportReference> {
        let describe = |readers: &[Reader]| {
            let facts = reread(self.tracer.session, readers[0].module, SITES);
            readers.iter().map(|reader| self.describe(reader, &facts)).collect::<Vec<_>>()
        };
        let mut references: Vec<_> =
            self.readers.par_chunk_by(|a, b| a.module == b.module).flat_map_iter(describe).collect();
        references.sort_by(|a, b| (&a.from_file, a.line).cmp(&(&b.from_file, b.line)));
        references
    }

    fn describe(&self, reader: &Reader, facts: &FileFacts) -> ExportReference {
        let (session, alias, origin) = (self.tracer.session, &self.aliases[reader.alias], &self.aliases[0]);
        let sites = self.sites(reader, facts);
        let line_of = |site: &Site| facts.lines.position(site.offset).line;
        // The first name bound on the way to it: its own, or that of the namespace it is read from.
        let binding = facts.module.sites.iter().find(|site| {
            site.kind == SiteKind::Binding
                && Some(site.import) == reader.edge.map(|edge| edge.import)
                && !site.path.is_empty()
                && alias.path.starts_with(&site.path)
        });
        let is_static = reader.edge.is_some_and(|edge| edge.facts(session).kind == ImportKind::Static);
        let imported = binding.filter(|_| is_static && self.kind(reader) != "namespace import");
        let own_name = sites.iter().find(|(site, rest)| site.kind == SiteKind::Binding && rest.is_empty());
        let spelled = own_name.and_then(|(site, _)| site.local.as_ref()).or(alias.path.last());
        let search_as = spelled.filter(|name| reader.is_named && **name != origin.path[0]).map(Name::to_string);
        let uses = || sites.iter().map(|(site, _)| *site).filter(|site| site.kind != SiteKind::Binding);
        ExportReference {
            from_file: session.modules[reader.module].path.to_string(),
            kind: self.kind(reader),
            line: imported.map(line_of).or(reader.edge.map(|edge| edge.line(session))),
            use_lines: sorted(uses().map(line_of)),
            via: (alias.module != origin.module).then(|| session.modules[alias.module].path.to_string()),
            type_only: reader.edge.is_some_and(|edge| edge.is_type_only(session))
                || (uses().next().is_some() && uses().all(|site| site.kind == SiteKind::Type)),
            search_visibility: match (reader.is_named, &search_as) {
                (false, _) => "unnamed",
                (_, Some(_)) => "renamed",
                _ => "found",
            },
            search_as,
            from_unused_file: !self.tracer.is_reachable(reader.module),
        }
    }

    /// Nearest barrel first.
    pub fn chains(&self) -> Vec<ReExportChain> {
        let mut users: BTreeMap<usize, FxHashSet<ModuleId>> = BTreeMap::new();
        for reader in &self.readers {
            for alias in std::iter::successors(Some(reader.alias), |alias| Some(self.aliases[*alias].forwards?.0)) {
                users.entry(alias).or_default().insert(reader.module);
            }
        }
        let path_of = |alias: &Alias| self.tracer.session.modules[alias.module].path.to_string();
        let chain = |(index, alias): (usize, &Alias)| {
            let (source, line) = alias.forwards?;
            Some(ReExportChain {
                barrel_file: path_of(alias),
                exported_as: alias.path.join("."),
                source_file: path_of(&self.aliases[source]),
                line: line?,
                reference_count: users.get(&index).map_or(0, FxHashSet::len),
            })
        };
        self.aliases.iter().enumerate().filter_map(chain).collect()
    }
}
