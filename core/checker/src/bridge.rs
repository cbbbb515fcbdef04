//! Runs the bridge in `npm/checker`, whose `protocol.d.ts` is the other side of these types.

use std::collections::BTreeSet;

use fallow_graph::{Module, ModuleId};
use fallow_host::{Error, ErrorCode, ProcessOutput};
use fallow_syntax::ImportKind;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tsify::Tsify;

use crate::Checker;
use crate::install::{Install, unavailable};
use crate::question::Question;

macro_rules! sources {
    ($($name:literal),*) => { [$((concat!("./", $name), include_str!(concat!("../../../npm/checker/", $name)))),*] };
}

const BOOT: &str = include_str!("../../../npm/checker/boot.js");
const SOURCES: &[(&str, &str)] =
    &sources!("answer.js", "dependents.js", "projects.js", "search.js", "symbols.js", "syntax.js", "workspace.js");

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum SymbolNamespace {
    Value,
    Type,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ReferenceMatch {
    Exact,
    /// A member that it overrides or implements, or the other way round.
    Related,
    /// A member of an unrelated type that its owner fits.
    Structural,
    /// Its name in a string, beside its owner.
    String,
    /// A member of its name, on a value of type `any`.
    Untyped,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
pub struct CheckedReference {
    pub file: String,
    pub line: u32,
    /// In bytes, from 0.
    pub col: u32,
    /// Such as `import`, `call`, `new`, `jsx`, `read`, `write`, `type` or `extends`.
    pub kind: String,
    pub namespace: SymbolNamespace,
    pub matched: ReferenceMatch,
    /// What it is called there.
    pub name: String,
    /// The top-level declaration or class member that holds the reference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<String>,
    #[serde(skip_serializing)]
    pub(crate) from: Option<String>,
}

impl CheckedReference {
    pub(crate) fn is_proven(&self) -> bool {
        self.matched <= ReferenceMatch::Related
    }

    pub(crate) fn is_re_export(&self) -> bool {
        matches!(&*self.kind, "re-export" | "star-re-export")
    }

    pub(crate) fn is_declaration(&self) -> bool {
        matches!(&*self.kind, "declaration" | "export")
    }

    /// Whether it does more than declare, hand on or mention the symbol.
    pub(crate) fn is_use(&self) -> bool {
        !self.is_re_export() && !self.is_declaration() && !matches!(&*self.kind, "import" | "doc")
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
pub struct AffectedFile {
    /// 1 for a file that refers to the symbol, 2 for one that uses what refers to it, and so on.
    pub distance: u32,
    pub file: String,
    /// The affected file that it depends on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Found {
    /// Empty when the checker does not know the symbol.
    pub namespaces: Vec<SymbolNamespace>,
    pub references: Vec<CheckedReference>,
}

/// A file that no config owns, or a broken one.
#[derive(Deserialize)]
pub(crate) struct Flaw {
    pub file: String,
    pub config: Option<String>,
    pub cause: Option<String>,
}

#[derive(Default, Deserialize)]
pub(crate) struct Answer {
    pub version: String,
    pub projects: BTreeSet<String>,
    pub flaws: Vec<Flaw>,
    /// One for each question.
    pub found: Vec<Found>,
    pub affected: Vec<AffectedFile>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Reply {
    Answer(Answer),
    Refusal { unusable: String },
}

/// Asks what a change reaches.
pub(crate) struct Spread {
    /// The files that it could reach.
    pub within: BTreeSet<ModuleId>,
    /// Those that may use the symbol where the checker cannot see it.
    pub unseen_users: Vec<String>,
}

impl Checker<'_> {
    pub(crate) fn ask(
        &self,
        install: &Install,
        questions: &[Question],
        spread: Option<&Spread>,
    ) -> Result<Answer, Error> {
        let project = &self.session.project;
        let mut searched: BTreeSet<ModuleId> = questions.iter().flat_map(|it| &it.files).copied().collect();
        searched.extend(spread.iter().flat_map(|spread| &spread.within));
        let files =
            self.session.modules.iter_enumerated().map(|(id, module)| self.file(module, searched.contains(&id)));
        let request = json!({
            "root": project.root,
            "typescript": install.folder,
            "projects": self.projects,
            "configs": Vec::from_iter(self.session.setup.tsconfigs.iter().map(|config| &config.path)),
            "files": Vec::from_iter(files),
            "targets": Vec::from_iter(questions.iter().map(|question| self.target(question))),
            "spread_from": spread.map(|spread| &spread.unseen_users),
        });
        let script = format!("{BOOT}\nmodule.exports({}, {request});", json!(SOURCES));
        let output =
            project.host.run_with_input("node", &["--input-type=commonjs", "-"], &project.root, script.as_bytes());
        let output = output.map_err(|_| {
            unavailable("type-aware analysis runs TypeScript in Node.js, and `node` could not be started")
                .with_help("Install Node.js 20 or later, and put it on the PATH.")
        })?;
        let last_line = output.stdout.rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
        match serde_json::from_slice(last_line) {
            Ok(Reply::Answer(mut answer)) => {
                answer.found.iter_mut().for_each(|found| found.references.sort());
                answer.affected.sort();
                Ok(answer)
            }
            Ok(Reply::Refusal { unusable }) => Err(install.broken(&unusable)),
            Err(_) => Err(crash(install, &output)),
        }
    }

    fn file(&self, module: &Module, is_searched: bool) -> Value {
        let links = module.imports().filter(|(_, link)| !link.targets.is_empty()).map(|(import, link)| {
            json!({
                "specifier": import.specifier,
                "targets": self.paths(&link.targets),
                "is_static": matches!(import.kind, ImportKind::Static | ImportKind::Star),
            })
        });
        let is_script = module.language.is_script();
        json!({
            "path": module.path,
            "text": (is_searched && is_script).then(|| self.session.project.read_text(&module.path).ok()),
            "is_foreign": !is_script,
            "links": Vec::from_iter(links),
        })
    }

    fn target(&self, Question { sought, names, files, .. }: &Question) -> Value {
        json!({
            "file": self.session.modules[sought.module].path,
            "name": sought.name,
            "member": sought.member.as_ref().map(|(name, line)| json!({ "name": name, "line": line })),
            "as_export": sought.as_export,
            "has_both_sides": sought.has_both_sides,
            "names": names,
            "files": self.paths(files),
        })
    }

    fn paths<'m>(&self, modules: impl IntoIterator<Item = &'m ModuleId>) -> Vec<&str> {
        modules.into_iter().map(|&module| self.session.modules[module].path.as_str()).collect()
    }
}

fn crash(install: &Install, output: &ProcessOutput) -> Error {
    let stderr = fallow_host::decode(&output.stderr);
    let is_error = |line: &&str| line.split(':').next().is_some_and(|head| head.to_lowercase().ends_with("error"));
    let cause = stderr.lines().find(is_error).or(stderr.lines().next()).unwrap_or("it was stopped");
    let help = if stderr.contains("heap out of memory") {
        "Give Node more memory, as with NODE_OPTIONS=--max-old-space-size=8192, or name smaller projects."
    } else {
        "See whether `tsc --noEmit` runs on the project. Without type-aware analysis, fallow needs no TypeScript."
    };
    Error::new(ErrorCode::Internal, format!("TypeScript {} gave no answer: {cause}", install.version)).with_help(help)
}
