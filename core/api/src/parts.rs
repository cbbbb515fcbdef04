//! The choice of analyses in a run that has several, with the production mode and the baseline of each.

use fallow_host::Error;
use fallow_project::{Analysis as Part, Config};
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use crate::operations::check_architecture;
use crate::params::invalid;
use crate::{CommonParams, Context};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Analysis {
    #[value(alias = "check")]
    #[serde(alias = "check")]
    DeadCode,
    Dupes,
    Health,
    /// The part of dead-code that is about cycles, boundaries and rule packs.
    Architecture,
}

#[derive(Default, Clone, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct PartParams {
    /// Run only these analyses.
    #[arg(long, value_delimiter = ',', value_name = "LIST")]
    pub only: Vec<Analysis>,
    /// Leave out these analyses.
    #[arg(long, value_delimiter = ',', value_name = "LIST")]
    pub skip: Vec<Analysis>,
    /// Production mode for dead code alone.
    #[arg(long)]
    pub production_dead_code: bool,
    /// Production mode for duplication alone.
    #[arg(long)]
    pub production_dupes: bool,
    /// Production mode for health alone.
    #[arg(long)]
    pub production_health: bool,
    /// The baseline for duplication; --baseline is that for dead code.
    #[arg(long, value_name = "FILE", help_heading = "Baseline")]
    pub dupes_baseline: Option<String>,
    /// The baseline for health.
    #[arg(long, value_name = "FILE", help_heading = "Baseline")]
    pub health_baseline: Option<String>,
}

/// What the parameters and the environment say of production mode, for duplication and for health.
#[derive(Clone, Copy)]
pub(crate) struct AskedModes([Option<bool>; 2]);

impl AskedModes {
    pub fn or_configured(self, config: &Config) -> [bool; 2] {
        let Self([dupes, health]) = self;
        [(dupes, Part::Dupes), (health, Part::Health)]
            .map(|(asked, part)| asked.unwrap_or(config.production.is_on(part)))
    }
}

impl PartParams {
    pub(crate) fn check(&self) -> Result<(), Error> {
        if !<Analysis as clap::ValueEnum>::value_variants().iter().any(|&analysis| self.selects(analysis)) {
            return Err(invalid("every analysis is skipped, so there is nothing to run".to_owned())
                .with_help("Leave at least one of dead-code, dupes and health in."));
        }
        Ok(())
    }

    pub(crate) fn selects(&self, analysis: Analysis) -> bool {
        let is_named = |list: &[Analysis]| {
            list.contains(&analysis)
                || (analysis == Analysis::Architecture
                    && list.contains(&Analysis::DeadCode)
                    && !self.only.contains(&analysis))
        };
        (self.only.is_empty() || is_named(&self.only)) && !is_named(&self.skip)
    }

    /// The flags of the dead-code rules to report; empty for all.
    pub(crate) fn rule_flags(&self) -> Vec<&'static str> {
        let (structure, rest) = (self.selects(Analysis::Architecture), self.selects(Analysis::DeadCode));
        let is_structure = |flag: &&str| check_architecture::FLAGS.iter().any(|flags| flags.contains(flag));
        let flags = fallow_dead_code::RULES.iter().map(|rule| rule.flag);
        flags.filter(|flag| structure != rest && is_structure(flag) == structure).collect()
    }

    pub(crate) fn asked_modes(&self, common: &CommonParams, context: &Context) -> Result<AskedModes, Error> {
        let mode = |flag, part| common.in_production_if(flag).options_for(context, part).map(|it| it.production);
        Ok(AskedModes([mode(self.production_dupes, Part::Dupes)?, mode(self.production_health, Part::Health)?]))
    }
}
