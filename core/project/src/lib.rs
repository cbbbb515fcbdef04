//! A project as its files, manifests and tool configs describe it: what is source, where execution starts, and what
//! each specifier means. Nothing here looks inside ordinary source files or runs the project's code.

mod cache;
mod catalogs;
mod config;
mod conventions;
mod data;
mod diagnostic;
pub mod editing;
pub mod git;
mod glob;
mod installed;
mod listing;
mod manifest;
mod packages;
pub mod plugins;
mod resolve;
mod setup;
mod shell;
mod tsconfig;
mod walk;

use std::io;
use std::sync::Arc;

use fallow_host::{EntryKind, Error, ErrorCode, Host, SlashPath, describe_io_error};

pub use cache::{git_folder, write_cache_file};
pub use catalogs::{Catalog, Catalogs, DEFAULT_CATALOG, catalog_name};
pub use config::*;
pub use conventions::{Folder, is_test_path};
pub use data::parse_jsonc;
pub use diagnostic::{Diagnostic, DiagnosticKind};
pub use glob::{Globs, NameGlobs};
pub use installed::{Installed, InstalledPackage};
pub use listing::{ListedFile, Listing, Visibility};
pub use manifest::{Dependency, Manifest, Section};
pub use packages::{Package, PackageId, Packages};
pub use resolve::{Importer, Outcome, Resolution, Resolver, match_star};
pub use setup::{AutoImport, Convention, Entry, Mention, MentionSource, Origin, PackageMention, Role, Setup};
pub use tsconfig::{Tsconfig, Tsconfigs};
pub use walk::REPORT_START;

pub const DEFAULT_MAX_FILE_SIZE_MB: u32 = 5;

/// Hears the stage, how much of it is done, and its total.
pub type Progress = Arc<dyn Fn(&'static str, usize, usize) + Send + Sync>;

#[derive(Default, Clone)]
pub struct OpenOptions {
    pub root: Option<String>,
    pub config: Option<String>,
    pub max_file_size_mb: Option<u32>,
    /// What a flag or the environment says; it beats the config.
    pub production: Option<bool>,
    /// Which analysis is asking, since the config can put each in production mode by itself.
    pub analysis: Analysis,
    pub no_cache: bool,
    pub progress: Option<Progress>,
}

pub struct Project {
    pub host: Arc<dyn Host>,
    /// Absolute, with links resolved. Every other path in the core is relative to it.
    pub root: SlashPath,
    /// The top of the git work tree that holds the root.
    pub repository: Option<SlashPath>,
    exclusions: walk::Exclusions,
    pub config: Config,
    pub listing: Arc<Listing>,
    pub packages: Packages,
    /// The project's own plugins.
    pub plugins: Vec<plugins::Plugin>,
    pub diagnostics: Vec<Diagnostic>,
    pub max_file_size_mb: u32,
    /// Only code that ships counts as a use.
    pub production: bool,
    /// No cache on disk is read or written.
    pub no_cache: bool,
    pub progress: Option<Progress>,
    /// How long opening took.
    pub elapsed_ms: f64,
}

impl Project {
    pub fn open(host: Arc<dyn Host>, options: &OpenOptions) -> Result<Self, Error> {
        let started = host.clock_ms();
        let root = find_root(&*host, options.root.as_deref().unwrap_or("."))?;
        let repository = find_repository(&*host, &root);
        let (config, mut diagnostics) = Config::load(&*host, &root, options.config.as_deref())?;
        let exclusions = walk::Exclusions::new(&config.ignore_patterns);
        let ((listing, gaps), _) = fallow_host::parallel::join(
            || walk::walk(&*host, &root, repository.as_ref(), &exclusions),
            plugins::built_in,
        );
        diagnostics.extend(gaps);
        let mut project = Self {
            production: options.production.unwrap_or(config.production.is_on(options.analysis)),
            max_file_size_mb: options.max_file_size_mb.unwrap_or(DEFAULT_MAX_FILE_SIZE_MB),
            no_cache: options.no_cache,
            progress: options.progress.clone(),
            listing: Arc::new(listing),
            packages: Packages::default(),
            plugins: Vec::new(),
            elapsed_ms: 0.0,
            host,
            root,
            repository,
            exclusions,
            config,
            diagnostics,
        };
        let (packages, gaps) = Packages::load(&project);
        project.diagnostics.extend(project.config.unmatched_settings(&packages));
        project.packages = packages;
        project.diagnostics.extend(gaps);
        let (plugins, remarks) = plugins::load_external(&project)?;
        project.plugins = plugins;
        project.diagnostics.extend(remarks);
        project.elapsed_ms = project.host.clock_ms() - started;
        Ok(project)
    }

    /// Whether `ignorePatterns` keeps a file out of the analysis.
    pub fn is_excluded(&self, path: &str) -> bool {
        self.listing
            .get(path)
            .map_or_else(|| self.exclusions.excluded.matches(path), |file| file.visibility == Visibility::Excluded)
    }

    /// Reads a file within the size limit, which 0 lifts as far as 32-bit offsets allow.
    pub fn read(&self, path: &SlashPath) -> io::Result<Vec<u8>> {
        let megabytes = if self.max_file_size_mb == 0 { u32::MAX } else { self.max_file_size_mb };
        self.host.read(&self.root.join(path), u64::from(megabytes.min(1024)) << 20)
    }

    pub fn read_text(&self, path: &SlashPath) -> io::Result<String> {
        self.read(path).map(|bytes| fallow_host::decode(&bytes))
    }
}

/// The folder to analyze: absolute, with links resolved.
pub fn find_root(host: &dyn Host, written: &str) -> Result<SlashPath, Error> {
    let path = host.cwd().join(written);
    let found = host.kind(&path).and_then(|kind| match kind {
        EntryKind::Dir => host.list(&path).and_then(|_| host.real_path(&path)),
        _ => Err(io::ErrorKind::NotADirectory.into()),
    });
    found.map_err(|cause| {
        Error::new(ErrorCode::InvalidRoot, format!("cannot analyze '{written}': {}", describe_io_error(&cause)))
            .with_help("Give the folder of the project, usually the one that holds package.json.")
    })
}

/// The nearest folder from `root` upwards that has a `.git`, which in a linked work tree is a file.
pub fn find_repository(host: &dyn Host, root: &SlashPath) -> Option<SlashPath> {
    let mut folders = std::iter::once(root.as_str()).chain(root.ancestors()).map(SlashPath::new);
    folders.find(|dir| host.kind(&dir.join(".git")).is_ok())
}
