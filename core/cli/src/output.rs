//! The flags that say how an answer is shown and where it goes, and their environment variables.

use clap::{ArgMatches, FromArgMatches, ValueEnum};
use fallow_api::env;
use fallow_host::{Error, Host};

use crate::failure::{self, usage_error};
use crate::formats::Format;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputFlags {
    /// How to print the report (default human).
    #[arg(short, long, alias = "output", global = true, ignore_case = true)]
    format: Option<Format>,
    /// Indent JSON, SARIF and CodeClimate.
    #[arg(long, global = true)]
    pub pretty: bool,
    /// Leave empty lists and zero counts out of a JSON report.
    #[arg(long, global = true)]
    pub lean: bool,
    /// Show N entries of each list in human output and Markdown.
    #[arg(long, global = true, value_name = "N")]
    top: Option<usize>,
    /// Show every entry in human output.
    #[arg(long, global = true, conflicts_with = "top")]
    all: bool,
    /// Show only counts in human output and Markdown.
    #[arg(long, global = true)]
    summary: bool,
    /// Describe each rule that has findings.
    #[arg(long, global = true)]
    pub explain: bool,
    /// List everything that could not be analyzed on stderr.
    #[arg(long, global = true)]
    pub explain_skipped: bool,
    /// Write the report to this file, not to stdout.
    #[arg(short, long, global = true, value_name = "FILE")]
    pub output_file: Option<String>,
    /// Also write the report to this file as JSON.
    #[arg(long, global = true, value_name = "FILE")]
    pub json_file: Option<String>,
    /// Also write the report to this file as SARIF.
    #[arg(long, global = true, value_name = "FILE")]
    pub sarif_file: Option<String>,
    /// Start paths in CI formats with this (default: the way from the repository's top to the root).
    #[arg(long, alias = "annotations-path-prefix", global = true, value_name = "DIR")]
    pub report_path_prefix: Option<String>,
    /// Print no progress or warnings.
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Exit 1 on any finding, warnings and clones included.
    #[arg(long, global = true)]
    fail_on_issues: bool,
    /// The same as --fail-on-issues --quiet, with sarif as the default format.
    #[arg(long, global = true)]
    ci: bool,
}

pub(crate) struct Output {
    pub format: Format,
    /// How many entries of each list to show; by default, what fits on a screen.
    pub limit: Option<usize>,
    pub quiet: bool,
    pub fail_on_issues: bool,
    pub flags: OutputFlags,
}

impl Output {
    pub fn new(matches: &ArgMatches, host: &dyn Host) -> Result<Self, Error> {
        let flags = OutputFlags::from_arg_matches(matches).map_err(|error| failure::from_clap(&error))?;
        flags.reject_shared_file(host)?;
        let format = if flags.format.is_some() { flags.format } else { format_from_env(host)? };
        Ok(Self {
            format: format.unwrap_or(if flags.ci { Format::Sarif } else { Format::Human }),
            limit: if flags.all { Some(usize::MAX) } else { flags.top.or(flags.summary.then_some(0)) },
            quiet: flags.quiet || flags.ci || env::switch(host, "FALLOW_QUIET")?.unwrap_or(false),
            fail_on_issues: flags.fail_on_issues || flags.ci,
            flags,
        })
    }

    /// The further files to write, each with its format.
    pub fn copies(&self) -> impl Iterator<Item = (Format, &str)> {
        let files = [(Format::Json, &self.flags.json_file), (Format::Sarif, &self.flags.sarif_file)];
        files.into_iter().filter_map(|(format, file)| Some((format, file.as_deref()?)))
    }
}

impl OutputFlags {
    fn reject_shared_file(&self, host: &dyn Host) -> Result<(), Error> {
        let mut taken = Vec::new();
        for file in [&self.output_file, &self.json_file, &self.sarif_file].into_iter().flatten() {
            let path = host.cwd().join(file);
            if taken.contains(&path) {
                return Err(usage_error(format!("two reports would be written to `{file}`"))
                    .with_help("Give --output-file, --json-file and --sarif-file a file each."));
            }
            taken.push(path);
        }
        Ok(())
    }
}

fn format_from_env(host: &dyn Host) -> Result<Option<Format>, Error> {
    let names: Vec<String> = Format::value_variants().iter().map(|format| format.name()).collect();
    env::read(host, "FALLOW_FORMAT", &format!("one of {}", names.join(", ")), Format::parse)
}

/// The format for an error. It reads the raw words, because clap gives up at the first wrong one.
pub(crate) fn guess_format(args: &[String], host: &dyn Host) -> Format {
    let named = args.iter().enumerate().rev().find_map(|(index, word)| {
        let rest = ["--format", "--output", "-f"].iter().find_map(|flag| word.strip_prefix(flag))?;
        Format::parse(if rest.is_empty() { args.get(index + 1)? } else { rest.trim_start_matches('=') })
    });
    named.or_else(|| format_from_env(host).ok()?).unwrap_or_default()
}
