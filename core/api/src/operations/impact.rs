//! `fallow impact`, the tools `impact` and `impact_all`. Only the command line reaches the verbs that change state.

use fallow_host::{Error, ErrorCode, Host};
pub use fallow_impact::{
    ImpactCounts, ImpactDirection, ImpactEnabledSource, ImpactProject, ImpactProjects, ImpactReport, ImpactSort,
    ImpactTrend,
};
use fallow_impact::{Ledger, Store, is_ci};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::{Advice, Context, Family, Operation};

pub struct Impact;
pub struct ImpactAll;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ImpactVerb {
    Status,
    Enable,
    Disable,
    Default,
    Reset,
}

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct ImpactRequest {
    /// Show the report, turn tracking on or off here, set it for all other projects, or delete the history.
    #[arg(value_enum, requires_if("default", "state"))]
    #[serde(skip)]
    pub verb: Option<ImpactVerb>,
    /// After `default`.
    #[arg(value_parser = ["on", "off"])]
    #[serde(skip)]
    pub state: Option<String>,
    /// Report on every project on this machine; after `reset`, delete the history of each.
    #[arg(long)]
    #[serde(skip)]
    pub all: bool,
    #[command(flatten)]
    #[serde(skip)]
    pub rows: ImpactAllRequest,
    /// Project folder; the current one by default.
    #[arg(short, long, global = true, value_name = "DIR", help_heading = "Project")]
    pub root: Option<String>,
}

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct ImpactAllRequest {
    /// The order of the projects; recent by default.
    #[arg(long, value_enum, requires = "all")]
    pub sort: Option<ImpactSort>,
    /// List at most this many projects; the totals still cover all.
    #[arg(long, value_name = "N", requires = "all")]
    pub limit: Option<u32>,
}

#[derive(Serialize, Tsify)]
pub struct ImpactOutput {
    #[tsify(type = "\"impact\"")]
    kind: &'static str,
    #[serde(flatten)]
    pub report: ImpactReport,
    /// The folder of the store; there is none in CI.
    #[serde(skip)]
    pub folder: Option<String>,
}

#[derive(Serialize, Tsify)]
pub struct ImpactAllOutput {
    #[tsify(type = "\"impact-cross-repo\"")]
    kind: &'static str,
    #[tsify(type = "\"2\"")]
    schema_version: &'static str,
    #[serde(flatten)]
    pub all: ImpactProjects,
}

/// Only `--all` on the command line gives the second.
#[derive(Serialize, Tsify)]
#[serde(untagged)]
pub enum ImpactAnswer {
    Project(Box<ImpactOutput>),
    All(ImpactAllOutput),
}

impl Operation for Impact {
    const TOOL: &str = "impact";
    const COMMAND: &str = "impact";
    const SUMMARY: &str = "Show the local, opt-in record of commits stopped and findings resolved; runs no analysis";
    const FAMILY: Family = Family::Review;
    const GUIDE: &[Advice] = &[(
        "enabled",
        "Read `enabled`, then `record_count`. Suggest `fallow impact enable` only while `explicit_decision` is false; \
         once it is true the user has chosen. In CI the report is always empty.",
    )];

    type Request = ImpactRequest;
    type Response = ImpactAnswer;

    fn run(context: &Context, request: &ImpactRequest) -> Result<ImpactAnswer, Error> {
        request.check()?;
        let host = &*context.host;
        if request.all {
            if request.verb == Some(ImpactVerb::Reset) {
                Ledger::open(host).ok_or_else(|| no_store(host))?.reset()?;
            }
            return ImpactAll::run(context, &request.rows).map(ImpactAnswer::All);
        }
        let root = context.find_root(request.root.as_deref())?;
        let store = Store::open(host, &root);
        let writable = || store.as_ref().ok_or_else(|| no_store(host));
        match request.verb {
            None | Some(ImpactVerb::Status) => {}
            Some(ImpactVerb::Enable) => writable()?.set_tracking(true)?,
            Some(ImpactVerb::Disable) => writable()?.set_tracking(false)?,
            Some(ImpactVerb::Reset) => writable()?.reset()?,
            Some(ImpactVerb::Default) => {
                Ledger::open(host).ok_or_else(|| no_store(host))?.set_default(request.is_on())?
            }
        }
        let report = store.as_ref().map_or_else(|| Ok(ImpactReport::untracked()), Store::report)?;
        let folder = store.map(|store| store.folder().to_string());
        Ok(ImpactAnswer::Project(Box::new(ImpactOutput { kind: "impact", report, folder })))
    }
}

impl Operation for ImpactAll {
    const TOOL: &str = "impact_all";
    const COMMAND: &str = "impact --all";
    const SUMMARY: &str = "Sum the impact records of every tracked project on this machine; runs no analysis";
    const FAMILY: Family = Family::Review;

    type Request = ImpactAllRequest;
    type Response = ImpactAllOutput;

    fn run(context: &Context, request: &ImpactAllRequest) -> Result<ImpactAllOutput, Error> {
        let (sort, limit) = (request.sort.unwrap_or_default(), request.limit.map(|limit| limit as usize));
        let all = Ledger::open(&*context.host).map(|ledger| ledger.report(sort, limit)).transpose()?;
        Ok(ImpactAllOutput { kind: "impact-cross-repo", schema_version: "2", all: all.unwrap_or_default() })
    }
}

impl ImpactRequest {
    pub fn is_on(&self) -> bool {
        self.state.as_deref() == Some("on")
    }

    fn check(&self) -> Result<(), Error> {
        let fault = match self.verb {
            Some(ImpactVerb::Enable | ImpactVerb::Disable | ImpactVerb::Default) if self.all => {
                "--all goes only with the report and with `reset`"
            }
            verb if self.state.is_some() && verb != Some(ImpactVerb::Default) => "only `default` takes `on` or `off`",
            _ => return Ok(()),
        };
        Err(Error::new(ErrorCode::InvalidCliArguments, fault)
            .with_help("`fallow impact enable` tracks this project, and `fallow impact default on` tracks all."))
    }
}

fn no_store(host: &dyn Host) -> Error {
    let (message, help) = match is_ci(host) {
        true => ("impact is never stored in CI", "Run this on your own machine."),
        false => ("there is no config folder to store impact in", "Set HOME or XDG_CONFIG_HOME; on Windows, APPDATA."),
    };
    Error::new(ErrorCode::InvalidImpactStore, message).with_help(help)
}
