//! Who uses a package: imports, scripts, configs and other packages.

use fallow_dead_code::{Cause, DependencyEvidence, Verdict};
use fallow_graph::Session;
use fallow_host::words::counted;
use fallow_host::{Error, SlashPath};
use fallow_project::{Origin, Outcome, PackageId, PackageMention};
use fallow_syntax::{ImportKind, package_name};
use serde::Serialize;
use tsify::Tsify;

use crate::dependency_usage::{self, DependencyUsage, UsageQuery};
use crate::imports::{Edge, kind_of};
use crate::target::{did_you_mean, near_names};
use crate::{Standing, Tracer, UseStatus, is_false, sorted};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct DependencyTrace {
    pub package_name: String,
    pub imported_by: Vec<String>,
    /// The files none of whose imports of it is left after compiling.
    pub type_only_imported_by: Vec<String>,
    /// A package.json script, a CI step or another command runs or names it.
    pub used_in_scripts: bool,
    /// Of the package as a whole; each of `declared_in` has a status of its own.
    #[serde(flatten)]
    pub standing: Standing,
    /// The length of `imported_by`.
    pub import_count: usize,
    pub declared_in: Vec<DependencyDeclaration>,
    pub imports: Vec<DependencyImport>,
    pub indirect_uses: Vec<IndirectUse>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<DependencyUsage>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct DependencyDeclaration {
    pub path: String,
    pub line: u32,
    /// Such as `devDependencies`.
    pub section: &'static str,
    pub range: String,
    pub status: UseStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct DependencyImport {
    pub from_file: String,
    pub line: u32,
    pub specifier: String,
    pub kind: &'static str,
    pub type_only: bool,
    /// No package.json above the file declares the package.
    #[serde(default, skip_serializing_if = "is_false")]
    pub unlisted: bool,
    /// It still counts, since the file would stop compiling without the package.
    #[serde(default, skip_serializing_if = "is_false")]
    pub from_unused_file: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
pub struct IndirectUse {
    pub file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[tsify(
        type = "\"script\" | \"command\" | \"config\" | \"tool\" | \"code\" | \"peer\" | \"types\" | \"platform\""
    )]
    pub kind: &'static str,
    pub detail: String,
}

/// Only the files and manifests that `in_scope` accepts are looked at.
pub fn trace_dependency(
    tracer: &Tracer,
    name: &str,
    in_scope: &dyn Fn(&str) -> bool,
    query: Option<&UsageQuery>,
) -> Result<DependencyTrace, Error> {
    let (session, name) = (tracer.session, package_name(name.trim()));
    let mut evidence = tracer.verdicts.dependency(name);
    evidence.declarations.retain(|(package, ..)| in_scope(&package.manifest_path()));
    evidence.causes.retain(|(user, _)| in_scope(&session.project.packages[*user].manifest_path()));
    let mut edges = imports_of(session, name);
    edges.retain(|edge| in_scope(&session.modules[edge.from].path));
    let imports: Vec<_> = edges.iter().map(|edge| describe_import(tracer, *edge, &evidence)).collect();
    let by_file = || imports.chunk_by(|a, b| a.from_file == b.from_file);
    let file_of = |imports: &[DependencyImport]| imports[0].from_file.clone();
    let imported_by = sorted(by_file().map(file_of));
    let indirect_uses = indirect_uses(session, &evidence);
    Ok(DependencyTrace {
        package_name: name.to_owned(),
        type_only_imported_by: sorted(by_file().filter(|all| all.iter().all(|import| import.type_only)).map(file_of)),
        used_in_scripts: indirect_uses.iter().any(|used| matches!(used.kind, "script" | "command")),
        standing: standing(session, name, &evidence, imported_by.len(), &indirect_uses),
        import_count: imported_by.len(),
        imported_by,
        declared_in: declarations(&evidence),
        imports,
        indirect_uses,
        usage: query.map(|query| dependency_usage::measure(tracer, name, &edges, query)).transpose()?,
    })
}

/// A module of Node counts with and without `node:`.
fn imports_of(session: &Session, name: &str) -> Vec<Edge> {
    let bare = |specifier| package_name(specifier).trim_start_matches("node:");
    let links = session.modules.iter_enumerated().flat_map(|(from, module)| {
        module.links.iter_enumerated().map(move |(import, link)| (Edge { from, import }, link))
    });
    let leads_there = links.filter(|(edge, link)| {
        let import = edge.facts(session);
        import.kind != ImportKind::Guess
            && (link.package.as_deref() == Some(name)
                || (link.outcome == Outcome::Builtin && bare(&import.specifier) == bare(name)))
    });
    leads_there.map(|(edge, _)| edge).collect()
}

fn describe_import(tracer: &Tracer, edge: Edge, evidence: &DependencyEvidence) -> DependencyImport {
    let (session, path) = (tracer.session, &tracer.session.modules[edge.from].path);
    DependencyImport {
        from_file: path.to_string(),
        line: edge.line(session),
        specifier: edge.facts(session).specifier.to_string(),
        kind: kind_of(edge.facts(session)),
        type_only: edge.is_type_only(session),
        unlisted: evidence.unlisted_in.iter().any(|module| module.path == *path),
        from_unused_file: !tracer.is_reachable(edge.from),
    }
}

fn declarations(evidence: &DependencyEvidence) -> Vec<DependencyDeclaration> {
    let declared = evidence.declarations.iter().map(|(package, dependency, verdict)| DependencyDeclaration {
        path: package.manifest_path().to_string(),
        line: dependency.line,
        section: dependency.section.key(),
        range: dependency.range.clone(),
        status: UseStatus::of(verdict),
        doubt: if let Verdict::Unknown(doubt) = verdict { Some(doubt.clone()) } else { None },
    });
    declared.collect()
}

/// What someone wrote comes first. A use that many files imply, as JSX does, is given once.
fn indirect_uses(session: &Session, evidence: &DependencyEvidence) -> Vec<IndirectUse> {
    let all = sorted(evidence.causes.iter().filter_map(|(user, cause)| describe_cause(session, *user, *cause)));
    let (mut implied, mut uses): (Vec<_>, Vec<_>) = all.into_iter().partition(|used| used.kind == "code");
    uses.sort_by_key(|used| !matches!(used.kind, "script" | "command" | "config"));
    implied.sort_by(|a, b| a.detail.cmp(&b.detail));
    implied.dedup_by(|a, b| (&a.file, &a.detail) == (&b.file, &b.detail));
    for alike in implied.chunk_by(|a, b| a.detail == b.detail) {
        let others = (alike.len() > 1).then(|| format!(", like {}", counted(alike.len() - 1, "other file")));
        uses.push(IndirectUse {
            detail: format!("the file {}{}", alike[0].detail, others.unwrap_or_default()),
            ..alike[0].clone()
        });
    }
    uses
}

fn describe_cause(session: &Session, user: PackageId, cause: Cause) -> Option<IndirectUse> {
    let manifest = session.project.packages[user].manifest_path();
    let in_manifest = |kind, detail| IndirectUse { file: manifest.to_string(), line: None, kind, detail };
    Some(match cause {
        Cause::Import => return None,
        Cause::Implied(module, offset, how) => IndirectUse {
            file: module.path.to_string(),
            line: offset.map(|offset| module.position(offset).line),
            kind: "code",
            detail: how.to_owned(),
        },
        Cause::Mention(mention) => describe_mention(session, mention, &manifest),
        Cause::PeerOf(other) => in_manifest("peer", format!("{other} requires it as a peer")),
        Cause::TypesOf(other) => in_manifest("types", format!("it has the types of {other}, which is used")),
        Cause::GlobalTypes => in_manifest("types", "the compiler loads its global types".to_owned()),
        Cause::PlatformBuild => in_manifest("platform", "a loader picks it as the build for its platform".to_owned()),
    })
}

fn describe_mention(session: &Session, mention: &PackageMention, manifest: &SlashPath) -> IndirectUse {
    let source = &mention.source;
    let (kind, detail) = match (&source.origin, &source.file) {
        (Some(Origin::Script(script)), _) => ("script", format!("the script \"{script}\" uses it")),
        (Some(Origin::Plugin(tool)), _) if source.is_command => ("command", format!("a command of {tool} uses it")),
        _ if source.is_command => ("command", "a command that the file runs uses it".to_owned()),
        (Some(Origin::Plugin(tool)), Some(_)) => ("config", format!("this config of {tool} needs it")),
        (Some(Origin::Plugin(tool)), None) => {
            ("tool", format!("the {tool} plugin applies to this package and counts it as tooling"))
        }
        _ => ("config", "it is named here".to_owned()),
    };
    let line = source.file.as_ref().and_then(|file| {
        let text = session.project.read_text(file).ok()?;
        match &source.origin {
            Some(Origin::Script(script)) => line_with(&text, "\"scripts\"", &format!("\"{script}\"")),
            _ if file.file_name() == "package.json" => None,
            _ => line_with(&text, "", mention.name.trim_end_matches('*')),
        }
    });
    IndirectUse { file: source.file.as_ref().unwrap_or(manifest).to_string(), line, kind, detail }
}

/// The line of the first `word` that follows `after`. Config readers keep no positions.
fn line_with(text: &str, after: &str, word: &str) -> Option<u32> {
    let start = text.find(after)?;
    let offset = start + text[start..].find(word)?;
    Some(text[..offset].matches('\n').count() as u32 + 1)
}

fn standing(
    session: &Session,
    name: &str,
    evidence: &DependencyEvidence,
    files: usize,
    indirect: &[IndirectUse],
) -> Standing {
    let verdicts = || evidence.declarations.iter().map(|(.., verdict)| verdict);
    let imported = (files > 0).then(|| format!("Imported by {}", counted(files, "file")));
    let other_files = sorted(indirect.iter().map(|used| &used.file));
    let other = indirect.first().map(|first| match other_files.len() - 1 {
        0 => format!("through {}", first.file),
        more => format!("through {} and {}", first.file, counted(more, "other file")),
    });
    let mut uses = match (imported, other) {
        (Some(imported), Some(other)) => format!("{imported}, and used {other}"),
        (Some(imported), None) => imported,
        (None, Some(other)) => format!("Used {other}"),
        (None, None) => return without_uses(session, name, verdicts().min_by_key(|verdict| UseStatus::of(verdict))),
    };
    let idle = evidence.declarations.iter().filter(|(.., verdict)| UseStatus::of(verdict) > UseStatus::Kept);
    let idle = sorted(idle.map(|(package, ..)| package.manifest_path().to_string()));
    if !idle.is_empty() {
        uses += &format!("; declared without a known use in {}", idle.join(", "));
    }
    if !evidence.unlisted_in.is_empty() {
        uses += "; not declared for every file that imports it";
    }
    Standing::new(Verdict::Used, uses)
}

fn without_uses(session: &Session, name: &str, verdict: Option<&Verdict>) -> Standing {
    let evidence = match verdict {
        Some(Verdict::Used) => "Used only by other packages of the project".to_owned(),
        Some(_) => "No import, script or config uses it".to_owned(),
        None => {
            let declared = session.project.packages.iter().flat_map(|package| &package.manifest.dependencies);
            let others = declared.map(|dependency| dependency.name.as_str()).filter(|other| *other != name);
            let hint = did_you_mean(&near_names(name, others)).map(|hint| format!(". {hint}"));
            format!("Nothing declares or uses it{}", hint.unwrap_or_default())
        }
    };
    Standing::new(verdict.cloned().unwrap_or(Verdict::Unused), evidence)
}
