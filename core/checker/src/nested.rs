//! Members that dead code does not track: constructors, and those of objects and namespaces.

use fallow_graph::ModuleId;
use fallow_host::Error;
use fallow_syntax::{Definition, DefinitionKind, FileFacts, Wanted};
use fallow_trace::{MemberTrace, SymbolTrace, trace_export};

use crate::Checker;

impl Checker<'_> {
    /// As [`trace_export`], and also for what only the checker can follow.
    pub fn trace(&self, module: ModuleId, name: &str) -> Result<SymbolTrace, Error> {
        trace_export(&self.tracer, module, name).or_else(|error| self.trace_nested(module, name).ok_or(error))
    }

    /// Such a member stands and falls with its owner.
    fn trace_nested(&self, module: ModuleId, name: &str) -> Option<SymbolTrace> {
        let (session, (owner, path)) = (self.session, name.split_once('.')?);
        let SymbolTrace::Export(export) = trace_export(&self.tracer, module, owner).ok()? else { return None };
        let origin = session.forwarding_chain(*session.find_export(module, &export.export_name).first()?).last()?;
        let (home, declared) = (&session.modules[origin.module], session.export(origin).local_name());
        let text = session.project.read_text(&home.path).ok()?;
        let facts =
            FileFacts::extract(&text, home.language, Wanted { modules: true, outline: true, ..Wanted::NOTHING });
        let definitions = &facts.outline.definitions;
        let is_meant = |member: &&Definition| {
            let lineage = || std::iter::successors(Some(*member), |it| Some(&definitions[it.parent?]));
            // What a function declares leaves it as a value, which has no references.
            lineage().map(|it| it.name.as_str()).eq(path.rsplit('.').chain([declared.unwrap_or("default")]))
                && !lineage().skip(1).any(|it| matches!(it.kind, DefinitionKind::Function | DefinitionKind::Method))
        };
        let member = definitions.iter().find(is_meant)?;
        let is_called = matches!(member.kind, DefinitionKind::Function | DefinitionKind::Method);
        let mut standing = export.standing.clone();
        standing.reason = format!("{name} goes with its owner. {}", standing.reason);
        Some(SymbolTrace::Member(Box::new(MemberTrace {
            file: export.file,
            member_name: member.name.to_string(),
            member_kind: if is_called { "class-method" } else { "class-property" },
            declared_in: export.declared_in,
            line: facts.lines.position(member.offset).line,
            standing,
            references: Vec::new(),
            namesakes: Vec::new(),
            owner_export: match path.rsplit_once('.') {
                Some((between, _)) => format!("{}.{between}", export.export_name),
                None => export.export_name,
            },
            owner_namespace: export.namespace,
            owner_is_used: export.standing.is_used,
            owner_file_reachable: export.file_reachable,
            owner_is_entry_point: export.is_entry_point,
            owner_direct_references: export.direct_references,
            owner_re_export_chains: export.re_export_chains,
            reachability: export.reachability,
        })))
    }
}
