//! The parameters that every analysis takes.

use fallow_host::Error;
use fallow_project::{Analysis, OpenOptions};
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use crate::values::{AtLeast, on_or_off};
use crate::{Context, env};

// Flatten it last into a request, or the fields after it fall under its help heading.
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
#[command(next_help_heading = "Project")]
pub struct CommonParams {
    /// Project folder; the current one by default.
    #[arg(short, long, global = true, value_name = "DIR")]
    pub root: Option<String>,
    /// Config file, in place of the one found from the root.
    #[arg(short, long, global = true, value_name = "FILE")]
    pub config: Option<String>,
    /// Leave out tests, stories and development tooling.
    #[arg(long, global = true, num_args = 0, default_missing_value = "true")]
    pub production: Option<bool>,
    /// Keep them in, whatever the config and FALLOW_PRODUCTION say.
    #[arg(long, global = true, conflicts_with = "production")]
    #[serde(skip)]
    pub no_production: bool,
    /// Skip and name source files above this many MB (default 5; 0 lifts the limit).
    #[arg(long, global = true, value_name = "MB")]
    pub max_file_size: Option<u32>,
    /// Worker threads; one per core by default.
    #[arg(long, global = true, value_name = "N")]
    #[tsify(type = "number")]
    pub threads: Option<AtLeast<1>>,
    /// Report how long each stage took.
    #[arg(long, global = true)]
    pub performance: bool,
    /// Use nothing that an earlier run or call kept.
    #[arg(long, global = true)]
    pub no_cache: bool,
    /// No effect: a config is never fetched.
    #[arg(long, global = true, hide = true)]
    pub allow_remote_extends: bool,
    /// Fail when a source file does not parse.
    #[arg(long, global = true)]
    #[serde(skip)]
    pub fail_on_parse_error: bool,
}

impl CommonParams {
    pub(crate) fn open_options(&self, context: &Context) -> Result<OpenOptions, Error> {
        self.options_for(context, Analysis::DeadCode)
    }

    /// A parameter beats the environment, which beats the config.
    pub(crate) fn options_for(&self, context: &Context, analysis: Analysis) -> Result<OpenOptions, Error> {
        let host = &*context.host;
        let max_file_size = match self.max_file_size {
            None => env::read(host, "FALLOW_MAX_FILE_SIZE", "a whole number of MB", |text| text.parse().ok())?,
            given => given,
        };
        let production = match self.production() {
            None => env::production(host, analysis)?.map(|(_, on)| on),
            given => given,
        };
        Ok(OpenOptions {
            root: self.root(context).map(str::to_owned),
            config: self.config.clone(),
            max_file_size_mb: max_file_size,
            production,
            analysis,
            no_cache: self.no_cache,
            progress: context.progress.clone(),
        })
    }

    /// The flags that make another command see the same project.
    pub(crate) fn flags(&self, context: &Context) -> Vec<String> {
        let size = self.max_file_size.map(|size| size.to_string());
        let valued =
            [("root", self.root(context)), ("config", self.config.as_deref()), ("max-file-size", size.as_deref())];
        let mut flags: Vec<String> =
            valued.into_iter().filter_map(|(name, value)| Some(crate::shell::flag(name, value?))).flatten().collect();
        flags.extend(self.production().map(|on| if on { "--production" } else { "--no-production" }.to_owned()));
        flags
    }

    fn root<'a>(&'a self, context: &'a Context) -> Option<&'a str> {
        self.root.as_deref().or(context.root.as_deref())
    }

    #[must_use]
    pub(crate) fn in_production_if(&self, production: bool) -> Self {
        if production { Self { production: Some(true), no_production: false, ..self.clone() } } else { self.clone() }
    }

    pub(crate) fn production(&self) -> Option<bool> {
        on_or_off(self.production, self.no_production)
    }
}
