//! Patterns such as `console.*`, and the names under which a call can match one.

use fallow_graph::{Module, Session};
use fallow_syntax::{CallSite, CalleeRoot, ExportSource, GLOBAL_OBJECTS, ImportId, Name};

use crate::Mistake;

/// A pattern that starts with one of these means the global, not a variable that shadows it. Any other name may well be
/// meant as a variable, as in `db.*` or `history.push`.
#[rustfmt::skip]
const SHADOWABLE_GLOBALS: &[&str] = &[
    "console", "process", "Buffer", "require", "eval", "fetch", "crypto", "performance", "structuredClone", "atob", "btoa",
    "setTimeout", "setInterval", "setImmediate", "queueMicrotask", "requestAnimationFrame", "parseInt", "parseFloat",
    "Array", "Date", "Error", "Function", "Intl", "JSON", "Map", "Math", "Number", "Object", "Promise", "Proxy", "Reflect",
    "RegExp", "Set", "String", "Symbol", "URL", "document", "navigator", "localStorage", "sessionStorage", "indexedDB",
    "alert", "confirm", "prompt", "open", "XMLHttpRequest", "WebSocket", "EventSource", "Worker", "Deno", "Bun",
];

#[derive(Debug, Clone)]
pub(crate) struct CalleePattern {
    pub written: String,
    shape: Shape,
}

#[derive(Debug, Clone)]
enum Shape {
    /// `a.b`
    Exact(String),
    /// `a.*`, with its dot.
    MembersOf(String),
    /// `*.b`, with its dot.
    OnAnything(String),
}

impl CalleePattern {
    pub fn parse_all(written: &[String]) -> Result<Vec<Self>, Mistake> {
        if written.is_empty() {
            return Err(Mistake::new("no callee is listed", "List at least one, such as `console.*`."));
        }
        written.iter().map(|pattern| Self::parse(pattern)).collect()
    }

    fn parse(written: &str) -> Result<Self, Mistake> {
        let text = without_node_prefix(written);
        let (name, shape) = match (text.strip_suffix(".*"), text.strip_prefix("*.")) {
            (Some(object), _) => (object, Shape::MembersOf(format!("{object}."))),
            (_, Some(member)) => (member, Shape::OnAnything(format!(".{member}"))),
            _ => (text, Shape::Exact(text.to_owned())),
        };
        if name.trim().is_empty() || name.contains('*') {
            return Err(Mistake::new(
                format!("`{written}` is not a callee pattern"),
                "Write a name (`fetch`, `Date.now`), all members of one (`console.*`), or a member of anything (`*.query`).",
            ));
        }
        Ok(Self { written: written.to_owned(), shape })
    }

    pub fn matches(&self, callee: &Callee) -> bool {
        match &self.shape {
            Shape::Exact(name) => {
                let on_global_object = name.split_once('.').filter(|(first, _)| GLOBAL_OBJECTS.contains(first));
                let global = on_global_object.map(|(_, rest)| rest).filter(|_| callee.is_global);
                callee.names().any(|known| known == name || Some(known) == global)
            }
            Shape::MembersOf(object) => callee.names().any(|known| known.starts_with(object)),
            Shape::OnAnything(member) => {
                callee.chains.iter().any(|chain| with_target(chain).any(|known| known.ends_with(member)))
            }
        }
    }
}

/// One call, under every name that it answers to.
pub(crate) struct Callee {
    /// Names whose start is known for what it is.
    rooted: Vec<String>,
    /// Chains of members, whatever they start from.
    chains: [String; 2],
    is_global: bool,
    /// For reports: `cp.exec`, or `new Date`.
    pub shown: String,
}

impl Callee {
    pub fn new(session: &Session, module: &Module, call: &CallSite) -> Self {
        let (written, traced) = (call.written.to_string(), call.path.join("."));
        let unless_global = |name: &String| (!starts_with_global(name)).then(|| name.clone());
        let mut rooted: Vec<String> = match call.root {
            CalleeRoot::Global => vec![traced.clone()],
            CalleeRoot::Import(import) => imported_names(session, module, import, &call.path),
            CalleeRoot::Local => unless_global(&traced).into_iter().collect(),
            CalleeRoot::Value => Vec::new(),
        };
        rooted.extend(match call.root {
            CalleeRoot::Global if GLOBAL_OBJECTS.contains(&first_name(&written)) => Some(written.clone()),
            // A package that is imported under a global's name stands in for it, as `node-fetch` does.
            CalleeRoot::Import(import) if module.links[import].targets.is_empty() => Some(written.clone()),
            CalleeRoot::Value => written.starts_with("this.").then(|| written.clone()),
            _ => unless_global(&written),
        });
        let name = match call.root {
            CalleeRoot::Value if !written.starts_with("this.") => format!("(...).{written}"),
            CalleeRoot::Import(_) if written.is_empty() => rooted[0].clone(),
            _ if written.is_empty() => traced.clone(),
            _ => written.clone(),
        };
        let shown = if call.is_new { format!("new {name}") } else { name };
        let traced = if call.root == CalleeRoot::Value { format!(".{traced}") } else { traced };
        Self { rooted, chains: [written, traced], is_global: call.root == CalleeRoot::Global, shown }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.rooted.iter().flat_map(|name| with_target(name))
    }
}

/// A name, and for `f.call` or `f.apply` also `f`.
fn with_target(name: &str) -> impl Iterator<Item = &str> {
    [Some(name), name.strip_suffix(".call"), name.strip_suffix(".apply")].into_iter().flatten()
}

fn first_name(chain: &str) -> &str {
    chain.split('.').next().unwrap_or(chain)
}

fn starts_with_global(chain: &str) -> bool {
    SHADOWABLE_GLOBALS.contains(&first_name(chain)) || GLOBAL_OBJECTS.contains(&first_name(chain))
}

/// `fs/promises.rm` and `fs.promises.rm`, also when a file of the project re-exports it.
fn imported_names(session: &Session, module: &Module, import: ImportId, path: &[Name]) -> Vec<String> {
    let mut sources = vec![(&module.facts.module.imports[import].specifier, path.to_vec())];
    sources.extend(re_exported_source(session, module, import, path));
    let spell = |(specifier, path): (&Name, Vec<Name>)| {
        let members = path.strip_prefix(&[Name::const_new("default")]).unwrap_or(&path);
        let start = without_node_prefix(specifier).to_owned();
        let name = members.iter().fold(start, |name, member| name + "." + member);
        [name.clone(), name.replace('/', ".")]
    };
    sources.into_iter().flat_map(spell).collect()
}

fn re_exported_source<'s>(
    session: &'s Session,
    module: &Module,
    import: ImportId,
    path: &[Name],
) -> Option<(&'s Name, Vec<Name>)> {
    let (name, members) = path.split_first()?;
    let first = module.links[import].targets.iter().find_map(|target| session.find_export(*target, name).first())?;
    let last = session.forwarding_chain(*first).last()?;
    let (import, name) = match &session.export(last).source {
        ExportSource::Named(import, name) => (import, Some(name)),
        ExportSource::Namespace(import) => (import, None),
        ExportSource::Local(_) => return None,
    };
    let specifier = &session.modules[last.module].facts.module.imports[*import].specifier;
    Some((specifier, name.into_iter().chain(members).cloned().collect()))
}

pub(crate) fn without_node_prefix(specifier: &str) -> &str {
    specifier.strip_prefix("node:").unwrap_or(specifier)
}
