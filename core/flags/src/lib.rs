//! Finds feature flags, and tells which of them can be retired.

mod env;
mod find;
pub mod retirement;
mod sdks;
mod values;

use std::cell::LazyCell;

use fallow_findings::{Action, Collector, Draft, Finding, Location, Place, Rule, Subject};
use fallow_graph::{ExportRef, Liveness, ModuleId, Session, Usage};
use fallow_project::Severity;
use fallow_syntax::flag::Branches;
use fallow_syntax::{Export, Wanted};
use serde::Serialize;
use tsify::Tsify;

use crate::find::Site;

pub const RULE: Rule = Rule {
    id: "feature-flag",
    key: "feature-flags",
    flag: "feature-flags",
    title: "Feature flags",
    why: "The code has two ways to run here, and both need care until the flag goes.",
    default: Severity::Off,
};

pub fn wanted() -> Wanted {
    Wanted { modules: true, flags: true, ..Wanted::NOTHING }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum FlagKind {
    EnvironmentVariable,
    SdkCall,
    ConfigObject,
    /// Only in the retirement report.
    Constant,
    /// Only in the retirement report.
    VendorExport,
}

impl FlagKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::EnvironmentVariable => "environment variable",
            Self::SdkCall => "SDK call",
            Self::ConfigObject => "config object",
            Self::Constant => "constant",
            Self::VendorExport => "vendor export",
        }
    }
}

/// One place that reads or defines a flag.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct FeatureFlag {
    #[serde(flatten)]
    pub location: Location,
    pub flag_name: String,
    pub kind: FlagKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sdk_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dead_code_overlap: Option<DeadCodeOverlap>,
}

/// The unused exports on the lines that a flag decides.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct DeadCodeOverlap {
    pub guarded_lines: u32,
    pub dead_export_count: usize,
    pub dead_exports: Vec<String>,
}

/// A read of a flag whose name is only known at run time.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UnnamedFlagRead {
    #[serde(flatten)]
    pub location: Location,
    pub kind: FlagKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sdk_name: Option<String>,
}

impl Subject for FeatureFlag {
    const IS_INVENTORY: bool = true;

    fn places(&self) -> Vec<Place> {
        vec![self.location.place()]
    }

    fn name(&self) -> String {
        self.flag_name.clone()
    }

    fn message(&self, _: &Rule) -> String {
        format!("Feature flag: {} ({})", self.flag_name, self.sdk_name.as_deref().unwrap_or(self.kind.label()))
    }

    fn figures(&self) -> Vec<(&'static str, String)> {
        let kind = match self.kind {
            FlagKind::EnvironmentVariable => "env",
            FlagKind::SdkCall => "sdk",
            _ => "config",
        };
        vec![("kind", kind.to_owned())]
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        vec![
            Action::manual("investigate-flag", "Check whether it still switches anything"),
            Action::suppress_line(rule.id),
        ]
    }
}

/// A site with all that the reports need of it.
pub(crate) struct Use {
    flag: FeatureFlag,
    doubt: Option<&'static str>,
    is_definition: bool,
    /// For a definition: whether it is surely not handed to other code.
    is_unused: bool,
    /// The line of each conditional that it decides.
    guards: Vec<(u32, Branches)>,
    literal: Option<(bool, Location)>,
}

pub struct Flags {
    /// By place, without those that a comment or the config hides.
    pub findings: Vec<Finding<FeatureFlag>>,
    pub unnamed: Vec<UnnamedFlagRead>,
    /// Hidden ones too: they still keep a flag in use.
    uses: Vec<Use>,
    has_unnamed_sdk_read: bool,
}

/// The session must have the facts of [`wanted`].
pub fn analyze(session: &Session) -> Flags {
    let (sdks, collector) = (find::imported_sdks(session), Collector::new(session, &[RULE.key]));
    let usage = LazyCell::new(|| Usage::compute(session, false));
    let is_dead = |module: ModuleId, export| {
        let reference = ExportRef { module, export };
        !session.export(reference).pinned && usage.export(reference) == Liveness::Unused
    };
    let (mut uses, mut unnamed) = (Vec::new(), Vec::new());
    for site in find::sites(session, &sdks) {
        let module = &session.modules[site.module];
        let location = Location::new(&module.path, module.position(site.probe.offset));
        let (kind, sdk_name) = (site.source.kind, site.source.sdk.map(str::to_owned));
        let Some(flag_name) = site.name.clone() else {
            unnamed.push(UnnamedFlagRead { location, kind, sdk_name });
            continue;
        };
        let dead_exports = |is_meant: &dyn Fn(&Export) -> bool| -> Vec<&Export> {
            let exports = module.facts.module.exports.iter_enumerated();
            exports.filter(|(id, it)| is_meant(it) && is_dead(site.module, *id)).map(|(_, it)| it).collect()
        };
        let line_at = |offset| module.position(offset).line;
        let dead_code_overlap = site.probe.guards.iter().find_map(|guard| {
            let lines = line_at(guard.start)..=line_at(guard.end);
            let dead = dead_exports(&|export| lines.contains(&line_at(export.offset)));
            (!dead.is_empty()).then(|| DeadCodeOverlap {
                guarded_lines: lines.end() - lines.start() + 1,
                dead_export_count: dead.len(),
                dead_exports: dead.iter().map(|export| export.name.to_string()).collect(),
            })
        });
        let Site { source, probe, literal, .. } = site;
        let holds_it = |export: &Export| Some(export.offset) == probe.holder && !export.used_locally;
        uses.push(Use {
            flag: FeatureFlag { location, flag_name, kind, sdk_name, dead_code_overlap },
            doubt: source.doubt,
            is_definition: source.is_definition,
            is_unused: source.is_definition && !dead_exports(&holds_it).is_empty(),
            guards: probe.guards.iter().map(|guard| (line_at(guard.start), guard.branches)).collect(),
            literal: literal.map(|(value, home, offset)| {
                (value, Location::new(&session.modules[home].path, session.modules[home].position(offset)))
            }),
        });
    }
    let has_unnamed_sdk_read = unnamed.iter().any(|read| read.kind == FlagKind::SdkCall);
    unnamed.retain(|read| !collector.comments.hide(RULE.id, None, &read.location.place()));
    let listed = uses.iter().filter(|it| it.flag.kind != FlagKind::Constant);
    let findings = collector.collect(&RULE, || listed.map(|it| Draft::new(it.flag.clone(), it.doubt)).collect());
    uses.retain(|it| it.literal.is_none() || !collector.comments.hide(RULE.id, None, &it.flag.location.place()));
    Flags { findings, unnamed, uses, has_unnamed_sdk_read }
}
