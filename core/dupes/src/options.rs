//! What one run asks for, laid over the project's config.

use fallow_project::{DuplicatesConfig, Globs};

use crate::Mode;

/// Tests repeat themselves on purpose, and the rest is generated.
const DEFAULT_IGNORES: &[&str] = &[
    "**/*.{test,spec}.*",
    "**/{__tests__,__mocks__}/**",
    "**/{.next,.nuxt,.svelte-kit,.turbo,.parcel-cache,.vite,.cache,out,storybook-static}/**",
];

/// A field left as `None` takes its value from the config.
#[derive(Debug, Clone, Default)]
pub struct Options {
    pub mode: Option<Mode>,
    pub min_tokens: Option<usize>,
    pub min_lines: Option<usize>,
    pub min_occurrences: Option<usize>,
    pub skip_local: Option<bool>,
    pub ignore_imports: Option<bool>,
    pub threshold: Option<f64>,
    /// How many groups to show.
    pub top: Option<usize>,
    /// Whether each instance carries its source text.
    pub fragments: bool,
}

impl Options {
    pub(crate) fn over(&self, config: &DuplicatesConfig) -> DuplicatesConfig {
        DuplicatesConfig {
            mode: self.mode.unwrap_or(config.mode),
            min_tokens: self.min_tokens.unwrap_or(config.min_tokens).max(1),
            min_lines: self.min_lines.unwrap_or(config.min_lines),
            min_occurrences: self.min_occurrences.unwrap_or(config.min_occurrences),
            skip_local: self.skip_local.unwrap_or(config.skip_local),
            ignore_imports: self.ignore_imports.unwrap_or(config.ignore_imports),
            threshold: self.threshold.unwrap_or(config.threshold),
            ..config.clone()
        }
    }
}

pub(crate) fn ignored_paths(config: &DuplicatesConfig) -> impl Fn(&str) -> bool + use<> {
    let defaults = if config.ignore_defaults { DEFAULT_IGNORES } else { &[] };
    let globs = Globs::new(defaults.iter().copied().chain(config.ignore.iter().map(String::as_str)));
    move |path| globs.matches(path)
}
