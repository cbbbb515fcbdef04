//! Our own configuration file.

mod audit;
mod boundaries;
mod docs;
mod document;
mod duplicates;
mod edit;
mod exemptions;
mod extends;
mod health;
mod history;
mod load;
mod mistake;
mod production;
mod rules;
mod scans;
mod sections;
mod syntax;
mod type_aware;
mod validate;
mod workspaces;

use fallow_host::SlashPath;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use audit::*;
pub use boundaries::*;
pub use docs::*;
pub use document::{Document, read_file};
pub use duplicates::*;
pub use edit::with_regression_baseline;
pub use exemptions::*;
pub use health::*;
pub use history::*;
pub use mistake::nearest;
pub use production::*;
pub use rules::*;
pub use scans::*;
pub use sections::*;
pub use syntax::{GlobList, GlobPattern, GlobText, unsupported};
pub use type_aware::*;
pub use workspaces::*;

/// The configuration of fallow. Globs and paths are relative to the project root.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(title = "fallow configuration", deny_unknown_fields, transform = load::describe_header)]
#[schemars(transform = unsupported(&[
    "ignoreBinaries", "ignoreDependencyOverrides", "markupExtensions", "sharedStateAllowlist", "effect", "mutation",
]))]
pub struct Config {
    /// Where it was read from, as seen from the root.
    #[serde(skip)]
    pub path: Option<SlashPath>,
    /// That file and those that it extends, weakest first.
    #[serde(skip)]
    pub sources: Vec<Document>,
    /// What they say, merged.
    #[serde(skip)]
    written: serde_json::Value,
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
    /// `false` counts all that Nuxt could import by itself as used. Otherwise code has to name it.
    pub auto_imports: Option<bool>,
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
    /// Settings of the health report.
    pub health: HealthConfig,
    /// Settings of `fallow audit`.
    pub audit: AuditConfig,
    /// Settings of `fallow docs`.
    pub docs: DocsConfig,
    /// Settings of `fallow flags`.
    #[serde(deserialize_with = "syntax::null_as_default")]
    #[schemars(with = "Option<FlagsConfig>")]
    pub flags: FlagsConfig,
    /// Settings of `fallow security`.
    #[serde(deserialize_with = "syntax::null_as_default")]
    #[schemars(with = "Option<SecurityConfig>")]
    pub security: SecurityConfig,
    /// Settings of `fallow similar-code`.
    #[serde(deserialize_with = "syntax::null_as_default")]
    #[schemars(with = "Option<SimilarCodeConfig>")]
    pub similar_code: SimilarCodeConfig,
    /// Proof from the TypeScript checker.
    #[serde(deserialize_with = "syntax::null_as_default")]
    #[schemars(with = "Option<TypeAwareConfig>")]
    pub type_aware: TypeAwareConfig,
    /// Where the git history is cached.
    #[serde(deserialize_with = "syntax::null_as_default")]
    #[schemars(with = "Option<CacheConfig>")]
    pub cache: CacheConfig,
    /// Zones of the code, and what each may import and call.
    pub boundaries: BoundariesConfig,
}
