//! The operations that give evidence, and what they share.

pub mod clone;
pub mod dependency;
pub mod error;
pub mod export;
pub mod file;
pub mod impact_closure;
pub mod import_path;
pub mod symbol;

use fallow_findings::scope::{Scope, ScopeRequest};
use fallow_graph::Session;
use fallow_host::Error;
use fallow_syntax::Wanted;
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use crate::values::Names;
use crate::{CommonParams, Context, ReportFooter};

const KIND: &str = "trace";
const MODULES: Wanted = Wanted { modules: true, ..Wanted::NOTHING };

#[derive(Debug, Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct TraceParams {
    /// Narrows a dependency trace to these workspaces; other traces stay whole.
    #[arg(short, long, value_name = "NAMES")]
    #[serde(deserialize_with = "Names::list")]
    #[schemars(with = "String")]
    #[tsify(type = "string | string[]")]
    pub workspace: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

impl TraceParams {
    fn run<T: Send>(
        &self,
        context: &Context,
        wanted: Wanted,
        trace: impl FnOnce(&Session, &Scope) -> Result<T, Error> + Send,
    ) -> Result<(T, ReportFooter), Error> {
        let request = ScopeRequest { workspaces: self.workspace.clone(), ..ScopeRequest::default() };
        context.analyze(
            &self.common,
            |_| wanted,
            |run| {
                let scope = Scope::resolve(&run.session.project, &request)?;
                let answer = run.stage("trace", || trace(run.session, &scope))?;
                Ok((answer, run.footer(Vec::new(), Vec::new())))
            },
        )?
    }
}

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct SymbolParams {
    /// The file, a colon, then an export, a member or Owner.member.
    #[arg(required = true, value_name = "FILE:NAME", value_parser = file_and_name)]
    #[serde(skip)]
    target: Option<(String, String)>,
    /// The file that exports it.
    #[arg(skip)]
    file: String,
    /// An export, a member, or Owner.member.
    #[arg(skip)]
    export_name: String,
}

impl SymbolParams {
    fn file_and_name(&self) -> (&str, &str) {
        self.target.as_ref().map_or((&self.file, &self.export_name), |(file, name)| (file, name))
    }
}

/// The last colon divides them, since a Windows path has one too.
pub(super) fn file_and_name(text: &str) -> Result<(String, String), &'static str> {
    let parts =
        text.rsplit_once(':').filter(|(file, name)| !file.is_empty() && !name.is_empty() && !name.contains('\\'));
    parts.map(|(file, name)| (file.to_owned(), name.to_owned())).ok_or("expected FILE:NAME, such as src/tax.ts:vat")
}
