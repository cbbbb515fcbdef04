//! Our own configuration file.

mod boundaries;
mod duplicates;
mod exemptions;
mod health;
mod keys;
mod production;
mod rules;
mod sections;
mod syntax;
mod workspaces;

use fallow_host::{Error, ErrorCode, Host, SlashPath, describe_io_error};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use boundaries::*;
pub use duplicates::*;
pub use exemptions::*;
pub use health::*;
pub use keys::nearest;
pub use production::*;
pub use rules::*;
pub use sections::*;
pub use syntax::{GlobList, GlobText, unsupported};
pub use workspaces::*;

use crate::data::parse_jsonc;
use crate::Diagnostic;

/// In order of precedence.
const FILE_NAMES: &[&str] = &[".fallowrc.json", ".fallowrc.jsonc", "fallow.toml", ".fallow.toml"];
const MAX_CONFIG_BYTES: u64 = 4 << 20;

/// The configuration of fallow. Globs and paths are relative to the project root.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(title = "fallow configuration", deny_unknown_fields, transform = unsupported(&[
    "ignoreBinaries", "ignoreDependencyOverrides", "audit", "flags", "security", "cache", "typeAware", "similarCode",
    "markupExtensions", "sharedStateAllowlist", "effect", "mutation",
]))]
pub struct Config {
    /// Where it was read from, as seen from the root.
    #[serde(skip)]
    pub path: Option<SlashPath>,
    /// Further entry points.
    #[schemars(with = "Vec<GlobText>")]
    pub entry: Vec<String>,
    /// Files that are loaded in ways that no import shows. They are entry points too.
    #[schemars(with = "Vec<GlobText>")]
    pub dynamically_loaded: Vec<String>,
    /// Further entry points that production mode leaves out.
    #[schemars(with = "Vec<GlobText>")]
    pub support_entry: Vec<String>,
    /// Files that are not read at all, beside build output. `!` brings files back, also from build and hidden folders.
    #[schemars(with = "Vec<GlobText>")]
    pub ignore_patterns: Vec<String>,
    /// Files that are analyzed, but whose dead code is not reported. `!` makes an exception.
    #[schemars(with = "Vec<GlobText>")]
    pub ignore_findings: Vec<String>,
    /// Packages that are never reported as unused or unlisted. Here `*` also matches `/`.
    #[schemars(with = "Vec<GlobText>")]
    pub ignore_dependencies: Vec<String>,
    /// Specifiers, as the code writes them, that are not reported when they lead nowhere.
    #[schemars(with = "Vec<GlobText>")]
    pub ignore_unresolved_imports: Vec<String>,
    /// Commands whose file arguments are data, not entry points. `*` stands for any text.
    pub ignore_command_entries: Vec<String>,
    /// Exports that are not reported as unused or duplicate.
    pub ignore_exports: Vec<IgnoredExports>,
    /// An export that its own file uses counts as used.
    pub ignore_exports_used_in_file: UsedInFile,
    /// The JSDoc tags that keep an export from being reported as unused.
    pub keep_export_tags: KeepExportTags,
    /// Decorators that do not make a class member count as used. `a` also stands for `a.b`.
    pub ignore_decorators: Vec<String>,
    /// References to a missing catalog entry that are not reported.
    pub ignore_catalog_references: Vec<IgnoredCatalogReference>,
    /// Class members that a framework calls: names or globs, for all classes or for those with a given ancestor.
    pub used_class_members: Vec<crate::plugins::UsedMembers>,
    /// Workspaces, by name or glob, whose API is used outside the repository.
    #[schemars(with = "Vec<GlobText>")]
    pub public_packages: Vec<String>,
    /// The severity of each rule, by its key or id.
    pub rules: RuleLevels,
    /// Severities for some files. A later entry wins.
    pub overrides: Vec<Override>,
    /// Counts only the code that ships, in all analyses or in some.
    pub production: ProductionConfig,
    /// Reports unused exports of entry points too.
    pub include_entry_exports: bool,
    /// Reports what is unused inside unused files too.
    pub show_cascade: bool,
    /// Fails the run when a source file does not parse.
    pub fail_on_parse_error: bool,
    /// Reports a component or composable that Nuxt would import by itself, but that no code names.
    pub auto_imports: bool,
    /// Further workspaces, and settings for single ones.
    #[serde(deserialize_with = "syntax::null_as_default")]
    #[schemars(with = "Option<WorkspacesConfig>")]
    pub workspaces: WorkspacesConfig,
    /// How imports are resolved.
    pub resolve: ResolveConfig,
    /// Which import cycles are reported.
    pub circular_dependencies: CircularDependenciesConfig,
    /// Which unused props are reported.
    pub unused_component_props: UnusedComponentPropsConfig,
    /// Plugin files, or folders that hold them.
    pub plugins: Vec<String>,
    /// Plugins written in place.
    #[serde(skip_serializing)]
    #[schemars(!skip_serializing, extend("x-lenient" = true))]
    pub framework: Vec<crate::plugins::Plugin>,
    /// Files of rules that ban calls, imports and exports.
    pub rule_packs: Vec<String>,
    /// The CODEOWNERS file, if it is not in a usual place.
    pub codeowners: Option<String>,
    /// Baseline files, used when no flag names one.
    pub baselines: BaselinePaths,
    /// What `--fail-on-regression` compares with when no flag names a file.
    #[serde(deserialize_with = "syntax::null_as_default")]
    #[schemars(with = "Option<RegressionConfig>")]
    pub regression: RegressionConfig,
    /// Settings of `fallow fix`.
    pub fix: FixConfig,
    /// Settings of the search for duplicated code.
    pub duplicates: DuplicatesConfig,
    /// Settings of the complexity check.
    pub health: HealthConfig,
    /// Zones of the code, and what each may import and call.
    pub boundaries: BoundariesConfig,
}

impl Config {
    /// Reads `explicit`, or else the first config found from `root` upwards.
    pub(crate) fn load(
        host: &dyn Host,
        root: &SlashPath,
        explicit: Option<&str>,
    ) -> Result<(Self, Vec<Diagnostic>), Error> {
        let Some(file) = explicit.map(|path| host.cwd().join(path)).or_else(|| find(host, root)) else {
            return Ok(Default::default());
        };
        let shown = file.relative_to(root);
        let invalid = |cause: String, help: &str| {
            Error::new(ErrorCode::InvalidConfig, format!("{shown}: {cause}")).with_help(help)
        };
        let text = host.read_text(&file, MAX_CONFIG_BYTES).map_err(|cause| {
            invalid(
                format!("cannot read the config because {}", describe_io_error(&cause)),
                "Check the path given as the config.",
            )
        })?;
        let fix_syntax = |cause| {
            invalid(cause, "Correct the config at that place; docs/configuration.md lists the keys and their types.")
        };
        let written: Option<serde_json::Value> = parse(&file, &text).map_err(fix_syntax)?;
        let Some(written) = written else { return Ok(Default::default()) };
        let remarks = keys::check(&written, &shown).map_err(|(cause, help)| invalid(cause, &help))?;
        let config: Self = parse(&file, &text).map_err(fix_syntax)?;
        Ok((Self { path: Some(shown), ..config }, remarks))
    }
}

fn find(host: &dyn Host, root: &SlashPath) -> Option<SlashPath> {
    for dir in std::iter::once(root.as_str()).chain(root.ancestors()).map(SlashPath::new) {
        let file = FILE_NAMES.iter().map(|name| dir.join(name)).find(|file| host.kind(file).is_ok());
        // A config above the repository belongs to something else.
        if file.is_some() || host.kind(&dir.join(".git")).is_ok() {
            return file;
        }
    }
    None
}

pub(crate) fn parse<T: serde::de::DeserializeOwned>(file: &SlashPath, text: &str) -> Result<T, String> {
    if file.extension() == "toml" { toml::from_str(text).map_err(|error| error.to_string()) } else { parse_jsonc(text) }
}
