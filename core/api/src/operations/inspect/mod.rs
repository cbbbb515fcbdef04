//! `fallow inspect`, the tool `inspect_target`: all that is known of one file or symbol, from one parse.

mod evidence;
mod sections;
mod subject;

use fallow_findings::{Scope, ScopeRequest};
use fallow_host::Error;
use fallow_project::{Analysis, Project};
use fallow_syntax::Wanted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use tsify::Tsify;

pub use self::evidence::{EvidenceScope, EvidenceSection, EvidenceStatus};
pub(crate) use self::sections::churn_of;
use self::subject::Subject;
pub use self::subject::TargetIdentity;
use super::trace::TraceParams;
use super::trace::file_and_name;
use crate::run::{Opening, Run};
use crate::type_aware::TypeAwareParams;
use crate::{Advice, Context, Family, Operation, ReportFooter, dead_code};

pub struct InspectTarget;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(tag = "type", rename_all = "lowercase")]
#[schemars(extend("type" = "object"))]
pub enum InspectedTarget {
    File { file: String },
    Symbol { file: String, export_name: String },
}

impl Default for InspectedTarget {
    fn default() -> Self {
        Self::File { file: String::new() }
    }
}

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct InspectRequest {
    /// The source file.
    #[arg(long, value_name = "PATH", required_unless_present = "symbol", conflicts_with = "symbol")]
    #[serde(skip)]
    file: Option<String>,
    /// The file, a colon, then an export, a member or Owner.member.
    #[arg(long, value_name = "FILE:NAME", value_parser = file_and_name)]
    #[serde(skip)]
    symbol: Option<(String, String)>,
    /// A file, or a symbol that it exports.
    #[arg(skip)]
    target: InspectedTarget,
    /// Add how often the file changes, and who changes it.
    #[arg(long = "churn")]
    #[serde(default)]
    include_churn: bool,
    /// Add a symbol's callers and callees.
    #[arg(long)]
    #[serde(default)]
    symbol_chain: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub type_aware: TypeAwareParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub params: TraceParams,
}

#[derive(Serialize, Tsify)]
pub struct InspectOutput {
    #[tsify(type = "\"inspect_target\"")]
    kind: &'static str,
    /// With its path from the root.
    pub target: InspectedTarget,
    pub identity: TargetIdentity,
    pub warnings: Vec<String>,
    #[serde(serialize_with = "in_order")]
    #[tsify(type = "Record<string, EvidenceSection>")]
    pub evidence: Vec<(&'static str, EvidenceSection)>,
    /// Its warnings have moved to `warnings`.
    #[serde(flatten)]
    #[tsify(type = "Omit<ReportFooter, \"warnings\">")]
    pub footer: ReportFooter,
}

fn in_order<S: Serializer>(sections: &[(&str, EvidenceSection)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(sections.iter().map(|(name, section)| (name, section)))
}

impl Operation for InspectTarget {
    const TOOL: &str = "inspect_target";
    const COMMAND: &str = "inspect";
    const SUMMARY: &str =
        "Gather the evidence on one file or export before you edit it: users, dead code, clones, complexity, reach";
    const FAMILY: Family = Family::Trace;
    const GUIDE: &[Advice] = &[(
        "sections",
        "Check each section's `status` and `scope`: `unavailable` says nothing about the code. Lists are cut, and \
         `omitted` counts the rest; the tool that a section is named after has it all.",
    )];

    type Request = InspectRequest;
    type Response = InspectOutput;

    fn run(context: &Context, request: &InspectRequest) -> Result<InspectOutput, Error> {
        let history = request.include_churn.then(Default::default);
        let common = &request.params.common;
        let opening = Opening { common, scope: None, analysis: Analysis::DeadCode, history: history.as_ref() };
        let wanted = |project: &Project| Wanted {
            tokens: true,
            complexity: true,
            flows: true,
            outline: request.symbol_chain,
            ..dead_code::wanted(project)
        };
        context.open(&opening, wanted, |run| request.inspect(run))
    }

    fn footer(response: &InspectOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}

impl InspectRequest {
    fn file_and_symbol(&self) -> (&str, Option<&str>) {
        match (&self.file, &self.symbol, &self.target) {
            (Some(file), ..) | (None, None, InspectedTarget::File { file }) => (file, None),
            (_, Some((file, export_name)), _) | (_, _, InspectedTarget::Symbol { file, export_name }) => {
                (file, Some(export_name))
            }
        }
    }

    fn inspect(&self, run: &Run) -> Result<InspectOutput, Error> {
        let workspaces = ScopeRequest { workspaces: self.params.workspace.clone(), ..ScopeRequest::default() };
        let scope = Scope::resolve(&run.session.project, &workspaces)?;
        let subject = Subject::find(run, self)?;
        let evidence = run.stage("evidence", || sections::gather(&subject));
        let gate = subject.judged.as_ref().and_then(|(_, it)| self.type_aware.checker.gate(run, &it.proof));
        let (identity, mut footer) = (subject.identity(), run.footer(Vec::from_iter(gate), Vec::new()));

        let mut warnings = std::mem::take(&mut footer.warnings);
        if !scope.contains_file(&identity.file) {
            warnings.push(format!("{} lies outside the workspaces that were named.", identity.file));
        }
        let is_wide = |it: &EvidenceSection| it.status == EvidenceStatus::Ok && it.scope != EvidenceScope::Symbol;
        let wide = Vec::from_iter(evidence.iter().filter(|(_, section)| is_wide(section)).map(|(name, _)| *name));
        if subject.symbol.is_some() {
            warnings.push(format!("These sections cover the whole file, not only the symbol: {}.", wide.join(", ")));
        }
        footer.workspace_diagnostics.retain(|it| it.degrades_analysis || it.path == identity.file);
        let file = identity.file.clone();
        let target = match identity.export_name.clone() {
            Some(export_name) => InspectedTarget::Symbol { file, export_name },
            None => InspectedTarget::File { file },
        };
        Ok(InspectOutput { kind: InspectTarget::TOOL, target, identity, warnings, evidence, footer })
    }
}
