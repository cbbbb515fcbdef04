//! What one run asks for, laid over the project's config.

use fallow_project::DuplicatesConfig;

use crate::Mode;

/// A field left as `None` takes its value from the config.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Options {
    pub mode: Option<Mode>,
    pub near: Option<bool>,
    pub min_tokens: Option<usize>,
    pub min_lines: Option<usize>,
    pub min_occurrences: Option<usize>,
    pub skip_local: Option<bool>,
    pub ignore_imports: Option<bool>,
    pub ignore_symlinks: Option<bool>,
    pub cross_language: Option<bool>,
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
            near: self.near.unwrap_or(config.near),
            min_tokens: self.min_tokens.unwrap_or(config.min_tokens).max(1),
            min_lines: self.min_lines.unwrap_or(config.min_lines),
            min_occurrences: self.min_occurrences.unwrap_or(config.min_occurrences),
            skip_local: self.skip_local.unwrap_or(config.skip_local),
            ignore_imports: self.ignore_imports.unwrap_or(config.ignore_imports),
            ignore_symlinks: self.ignore_symlinks.unwrap_or(config.ignore_symlinks),
            cross_language: self.cross_language.unwrap_or(config.cross_language),
            threshold: self.threshold.unwrap_or(config.threshold),
            ..config.clone()
        }
    }
}
