//! The settings of a run, each with what decided it.

use fallow_host::{Error, SlashPath};
use fallow_project::{Analysis, Config, DEFAULT_MAX_FILE_SIZE_MB, ProductionConfig};
use serde::Serialize;

use crate::{CommonParams, Context, env};

#[derive(Serialize)]
pub(crate) struct ResolvedRun {
    schema_version: u32,
    kind: &'static str,
    root: Decision<SlashPath>,
    config_file: Decision<Option<SlashPath>>,
    /// The files that it extends, weakest first.
    extends: Vec<SlashPath>,
    analyses: Analyses,
    settings: Settings,
}

#[derive(Serialize)]
struct Analyses {
    dead_code: AnalysisDecisions,
    duplication: AnalysisDecisions,
    health: AnalysisDecisions,
}

#[derive(Serialize)]
struct AnalysisDecisions {
    /// Whether the bare run includes it.
    selection: Decision<&'static str>,
    production: Decision<bool>,
}

#[derive(Serialize)]
struct Settings {
    max_file_size_bytes: Decision<u64>,
    include_entry_exports: Decision<bool>,
    show_cascade: Decision<bool>,
    fail_on_parse_error: Decision<bool>,
}

#[derive(Serialize)]
struct Decision<T> {
    value: T,
    source: Source,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Source {
    Flag { name: &'static str },
    Environment { name: &'static str },
    ConfigFile { file: SlashPath, key: String },
    Default,
}

impl ResolvedRun {
    pub fn of(context: &Context, common: &CommonParams, root: &SlashPath, config: &Config) -> Result<Self, Error> {
        let options = common.open_options(context)?;
        let analysis = |analysis, selection| {
            production(context, common, config, analysis).map(|production| AnalysisDecisions { selection, production })
        };
        let always = || Decision { value: "run", source: Source::Default };
        let dupes = if config.duplicates.enabled { "run" } else { "skip" };
        let size_source = match (common.max_file_size, options.max_file_size_mb) {
            (None, Some(_)) => Source::Environment { name: "FALLOW_MAX_FILE_SIZE" },
            (given, _) => flag_if(given.is_some(), "--max-file-size"),
        };
        let bases = config.sources.iter().rev().skip(1).rev();
        Ok(Self {
            schema_version: 1,
            kind: "resolved-run",
            root: Decision { value: root.clone(), source: flag_if(options.root.is_some(), "--root") },
            config_file: Decision { value: config.path.clone(), source: flag_if(options.config.is_some(), "--config") },
            extends: bases.map(|base| base.path.clone()).collect(),
            analyses: Analyses {
                dead_code: analysis(Analysis::DeadCode, always())?,
                duplication: analysis(Analysis::Dupes, configured(config, "duplicates.enabled", dupes))?,
                health: analysis(Analysis::Health, always())?,
            },
            settings: Settings {
                max_file_size_bytes: Decision {
                    value: u64::from(options.max_file_size_mb.unwrap_or(DEFAULT_MAX_FILE_SIZE_MB)) << 20,
                    source: size_source,
                },
                include_entry_exports: configured(config, "includeEntryExports", config.include_entry_exports),
                show_cascade: configured(config, "showCascade", config.show_cascade),
                fail_on_parse_error: configured(config, "failOnParseError", config.fail_on_parse_error),
            },
        })
    }
}

fn production(
    context: &Context,
    common: &CommonParams,
    config: &Config,
    analysis: Analysis,
) -> Result<Decision<bool>, Error> {
    if let Some(value) = common.production() {
        return Ok(Decision {
            value,
            source: Source::Flag { name: if value { "--production" } else { "--no-production" } },
        });
    }
    if let Some((name, value)) = env::production(&*context.host, analysis)? {
        return Ok(Decision { value, source: Source::Environment { name } });
    }
    let key = match (&config.production, analysis) {
        (ProductionConfig::All(_), _) => "production",
        (_, Analysis::DeadCode) => "production.deadCode",
        (_, Analysis::Health) => "production.health",
        (_, Analysis::Dupes) => "production.dupes",
    };
    Ok(configured(config, key, config.production.is_on(analysis)))
}

fn flag_if(is_given: bool, name: &'static str) -> Source {
    if is_given { Source::Flag { name } } else { Source::Default }
}

fn configured<T>(config: &Config, key: &str, value: T) -> Decision<T> {
    let holder = config.source_of(&format!("/{}", key.replace('.', "/")));
    let source = holder.map(|holder| Source::ConfigFile { file: holder.path.clone(), key: key.to_owned() });
    Decision { value, source: source.unwrap_or(Source::Default) }
}
