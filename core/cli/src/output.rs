//! The flags that say how an answer is shown, and their environment variables.

use clap::{ArgMatches, FromArgMatches, ValueEnum};
use fallow_api::env;
use fallow_host::{Error, Host};

use crate::failure;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Human,
    Json,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputFlags {
    /// How to print the report (default human).
    #[arg(short, long, alias = "output", global = true, ignore_case = true)]
    format: Option<Format>,
    /// Indent JSON.
    #[arg(long, global = true)]
    pretty: bool,
    /// Show N entries of each list in human output.
    #[arg(long, global = true, value_name = "N")]
    top: Option<usize>,
    /// Show every entry in human output.
    #[arg(long, global = true, conflicts_with = "top")]
    all: bool,
    /// Print no progress.
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Exit 1 on any finding, warnings and clones included.
    #[arg(long, global = true)]
    fail_on_issues: bool,
}

pub(crate) struct Output {
    pub format: Format,
    pub pretty: bool,
    /// How many entries of each list to show; by default, what fits on a screen.
    pub limit: Option<usize>,
    pub quiet: bool,
    pub fail_on_issues: bool,
}

impl Output {
    pub fn new(matches: &ArgMatches, host: &dyn Host) -> Result<Self, Error> {
        let flags = OutputFlags::from_arg_matches(matches).map_err(|error| failure::from_clap(&error))?;
        Ok(Self {
            format: flags.format.map_or_else(|| Format::from_env(host), Ok)?,
            pretty: flags.pretty,
            limit: if flags.all { Some(usize::MAX) } else { flags.top },
            quiet: flags.quiet || env::switch(host, "FALLOW_QUIET")?.unwrap_or(false),
            fail_on_issues: flags.fail_on_issues,
        })
    }
}

impl Format {
    fn parse(text: &str) -> Option<Self> {
        Self::from_str(text, true).ok()
    }

    fn from_env(host: &dyn Host) -> Result<Self, Error> {
        Ok(env::read(host, "FALLOW_FORMAT", "human or json", Self::parse)?.unwrap_or_default())
    }

    /// The format for an error. It reads the raw words, because clap gives up at the first wrong one.
    pub fn guess(args: &[String], host: &dyn Host) -> Self {
        let named = args.iter().enumerate().rev().find_map(|(index, word)| {
            let rest = ["--format", "--output", "-f"].iter().find_map(|flag| word.strip_prefix(flag))?;
            Self::parse(if rest.is_empty() { args.get(index + 1)? } else { rest.trim_start_matches('=') })
        });
        named.or_else(|| Self::from_env(host).ok()).unwrap_or_default()
    }
}
