//! `fallow viz`. It is no entry of the registry: a page is for a person, and may be written anywhere.

use fallow_findings::Headline;
use fallow_host::Error;
use fallow_viz::{Area, Diagram, Found, Page, open_in_browser};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::analyze::DeadCodeParams;
use super::check_architecture;
use super::check_health::{HealthInputParams, MatchingParams, snapshots};
use super::combined::{Bodies, CombinedRequest};
use super::find_dupes::PrefixedCloneParams;
use crate::params::invalid;
use crate::parts::{Analysis, PartParams};
use crate::run::Run;
use crate::type_aware::TypeAwareParams;
use crate::{
    BaselineParams, CommonParams, Context, Hints, Operation, ReportFooter, ReportHeader, ScopeParams, Sifted, VERSION,
    write_typed,
};

const USUAL_NAME: &str = "fallow-report.html";

pub struct Viz;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum VizFormat {
    #[default]
    Html,
    Dot,
    Mermaid,
}

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
#[command(mut_arg("include_fragments", |arg| arg.help("Leave all source text out of the page")))]
pub struct VizRequest {
    /// The file to write (default fallow-report.html in the project).
    #[arg(long, value_name = "FILE")]
    pub out: Option<String>,
    /// Open the page in a browser.
    #[arg(long, overrides_with = "no_open")]
    pub open: bool,
    /// Do not open it (the default).
    #[arg(long, overrides_with = "open")]
    pub no_open: bool,
    /// The page (default), or only the module graph, which is printed unless --out is set.
    #[arg(long, value_name = "KIND")]
    pub viz_format: Option<VizFormat>,
    #[command(flatten)]
    #[serde(flatten)]
    pub parts: PartParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub dead_code: DeadCodeParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub clones: PrefixedCloneParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub scope: ScopeParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub baseline: BaselineParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub matching: MatchingParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub health: HealthInputParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub type_aware: TypeAwareParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

#[derive(Serialize, Tsify)]
pub struct VizOutput {
    kind: &'static str,
    #[serde(flatten)]
    pub header: ReportHeader,
    /// The file that was written, from the working folder if it lies below that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// A diagram that went to no file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagram: Option<String>,
    pub bytes: usize,
    pub files: usize,
    pub findings: usize,
    pub opened: bool,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl Operation for Viz {
    const TOOL: &str = "viz";
    const COMMAND: &str = "viz";
    const SUMMARY: &str = "Write one HTML page with a map of the project, its module graph, findings, clones and trend";
    const HINTS: Hints = Hints { read_only: false, destructive: true, listed: false, ..Hints::READ_ONLY };

    type Request = VizRequest;
    type Response = VizOutput;

    fn run(context: &Context, request: &VizRequest) -> Result<VizOutput, Error> {
        if request.open && request.diagram().is_some() {
            return Err(invalid("--open shows a page, and this --viz-format makes none".to_owned())
                .with_help("Leave out --open or --viz-format."));
        }
        request.bare_run().survey(context, |run, _, bodies| request.deliver(run, &bodies))
    }

    fn footer(response: &VizOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}

impl VizRequest {
    fn diagram(&self) -> Option<Diagram> {
        match self.viz_format.unwrap_or_default() {
            VizFormat::Html => None,
            VizFormat::Dot => Some(Diagram::Dot),
            VizFormat::Mermaid => Some(Diagram::Mermaid),
        }
    }

    fn bare_run(&self) -> CombinedRequest {
        CombinedRequest {
            parts: self.parts.clone(),
            dead_code: self.dead_code,
            clones: PrefixedCloneParams { include_fragments: false, ..self.clones.clone() },
            scope: self.scope.clone(),
            baseline: self.baseline.clone(),
            matching: self.matching,
            // The score brings the history, and with it the hotspots.
            health: HealthInputParams { score: self.diagram().is_none(), ..self.health.clone() },
            type_aware: self.type_aware.clone(),
            common: self.common.clone(),
            ..CombinedRequest::default()
        }
    }

    fn deliver(&self, run: &Run, (dead_code, duplication, health): &Bodies) -> Result<VizOutput, Error> {
        let mut warnings = Vec::from_iter(duplication.as_ref().and_then(|body| body.warning.clone()));
        warnings.extend(health.iter().flat_map(|body| body.warnings.clone()));
        let areas = [
            (Area::DeadCode, self.parts.selects(Analysis::DeadCode)),
            (Area::Architecture, self.parts.selects(Analysis::Architecture)),
            (Area::Duplication, duplication.is_some()),
            (Area::Health, health.is_some()),
        ];
        let sifted = [
            dead_code.as_ref().map(|body| &body.checked.outcome.sifted),
            duplication.as_ref().map(|body| &body.sifted),
            health.as_ref().map(|body| &body.sifted),
        ];
        let found = Found {
            version: VERSION,
            session: run.session,
            scope: run.scope,
            areas: areas.into_iter().filter_map(|(area, is_checked)| is_checked.then_some(area)).collect(),
            findings: findings(sifted),
            accepted: sifted.iter().flatten().filter_map(|it| it.baseline.as_ref()).map(|it| it.matched).sum(),
            dead_code: dead_code.as_ref().map(|body| &body.checked.report.findings),
            duplication_pct: duplication.as_ref().map(|body| body.report.stats.duplication_percentage),
            signs: health.as_ref().map(|body| &body.figures.vital_signs),
            file_scores: health.as_ref().and_then(|body| body.figures.file_scores.as_deref()).unwrap_or_default(),
            history: health.as_ref().and_then(|body| body.history.as_ref()),
            snapshots: &snapshots::all(run, self.health.trend_from.as_deref())?,
            warnings: &[run.scope.warnings(), warnings.clone()].concat(),
        };
        let diagram = self.diagram();
        let page = run.stage("page", || Page::new(&found, self.clones.include_fragments && diagram.is_none()))?;
        let text = diagram.map_or_else(|| page.html(), |kind| page.diagram(kind));

        let (host, root) = (&*run.context.host, &run.session.project.root);
        let usual = diagram.is_none().then(|| root.join(USUAL_NAME));
        let file = self.out.as_deref().map(|typed| run.locate(typed)).or(usual);
        let path = file.as_ref().map(|file| file.below(&host.cwd()).unwrap_or(file).to_owned());
        if let Some((file, shown)) = file.as_ref().zip(path.as_deref()) {
            write_typed(host, root, file, shown, &text)?;
        }
        let opened = self.open && file.as_ref().is_some_and(|file| open_in_browser(host, file));
        if self.open && !opened {
            warnings.push("No browser could be started. Open the file yourself, or name one in BROWSER.".to_owned());
        }

        let mut footer = run.footer(Vec::new(), Vec::new());
        footer.warnings.extend(warnings);
        footer.warnings.extend(page.cuts().iter().filter(|_| diagram.is_none()).cloned());
        Ok(VizOutput {
            kind: "viz",
            header: run.header(),
            bytes: text.len(),
            diagram: file.is_none().then_some(text),
            path,
            files: page.file_count(),
            findings: found.findings.len(),
            opened,
            footer,
        })
    }
}

fn findings([dead_code, duplication, health]: [Option<&Sifted>; 3]) -> Vec<(Area, &Headline)> {
    let area_of = |finding: &Headline| {
        let is_structure = check_architecture::FLAGS.iter().any(|flags| flags.contains(&finding.rule.flag));
        if is_structure { Area::Architecture } else { Area::DeadCode }
    };
    let [dead_code, clones, functions] =
        [dead_code, duplication, health].map(|sifted| sifted.into_iter().flat_map(|sifted| &sifted.headlines));
    let others = clones.map(|it| (Area::Duplication, it)).chain(functions.map(|it| (Area::Health, it)));
    dead_code.map(|it| (area_of(it), it)).chain(others).collect()
}
