//! The limits that apply to a function: the config's, a flag's, then those of overrides and of a comment.

use fallow_graph::Module;
use fallow_project::{Config, Globs, ThresholdOverride};
use fallow_syntax::ThresholdComment;
use serde::Serialize;
use tsify::Tsify;

use crate::Options;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tsify)]
pub struct Thresholds {
    pub max_cyclomatic: u32,
    pub max_cognitive: u32,
    /// 0 when CRAP is not checked.
    pub max_crap: f64,
    pub max_unit_size: u32,
}

/// The limits that one override or comment sets.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Tsify)]
pub struct ConfiguredThresholds {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_cyclomatic: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_cognitive: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_crap: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_unit_size: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_file_lines: Option<u32>,
}

impl Thresholds {
    fn with(self, other: &ConfiguredThresholds) -> Self {
        Self {
            max_cyclomatic: other.max_cyclomatic.unwrap_or(self.max_cyclomatic),
            max_cognitive: other.max_cognitive.unwrap_or(self.max_cognitive),
            max_crap: other.max_crap.unwrap_or(self.max_crap),
            max_unit_size: other.max_unit_size.unwrap_or(self.max_unit_size),
        }
    }
}

/// An entry of `thresholdOverrides`, or a comment.
#[derive(Debug, Clone, Default)]
pub(crate) struct Exception<'c> {
    /// Its place in the config.
    pub index: Option<usize>,
    /// The line below the comment.
    pub line: Option<u32>,
    functions: &'c [String],
    pub sets: ConfiguredThresholds,
    pub reason: Option<&'c str>,
    /// What is wrong with the comment.
    pub mistake: Option<String>,
    pub is_disabled: bool,
}

impl<'c> Exception<'c> {
    fn configured(index: usize, entry: &'c ThresholdOverride) -> Self {
        let &ThresholdOverride { max_cyclomatic, max_cognitive, max_crap, max_unit_size, max_file_lines, .. } = entry;
        let max_file_lines = max_file_lines.filter(|_| entry.functions.is_empty());
        Self {
            index: Some(index),
            functions: &entry.functions,
            sets: ConfiguredThresholds { max_cyclomatic, max_cognitive, max_crap, max_unit_size, max_file_lines },
            reason: entry.reason.as_deref(),
            ..Self::default()
        }
    }

    fn commented(module: &Module, comment: &'c ThresholdComment, is_disabled: bool) -> Self {
        let (settings, reason) = comment.text.split_once("--").unwrap_or((&comment.text, ""));
        let read = read_settings(settings);
        Self {
            line: Some(module.position(comment.end).line + 1),
            sets: read.clone().unwrap_or_default(),
            reason: Some(reason.trim()).filter(|reason| !reason.is_empty()),
            mistake: read.err(),
            is_disabled,
            ..Self::default()
        }
    }

    pub fn covers(&self, name: &str, line: u32) -> bool {
        !self.is_disabled
            && self.mistake.is_none()
            && self.line.is_none_or(|below| below == line)
            && (self.functions.is_empty() || self.functions.iter().any(|listed| listed == name))
    }
}

fn read_settings(text: &str) -> Result<ConfiguredThresholds, String> {
    let mut sets = ConfiguredThresholds::default();
    for word in text.split([' ', '\t', '\r', '\n', ',', '*']).filter(|word| !word.is_empty()) {
        let (key, value) = word.split_once('=').unwrap_or((word, ""));
        let wrong = || format!("`{word}` needs a number, as in `{key}=40`");
        let whole = || value.parse().map(Some).map_err(|_| wrong());
        match key {
            "maxCyclomatic" => sets.max_cyclomatic = whole()?,
            "maxCognitive" => sets.max_cognitive = whole()?,
            "maxUnitSize" => sets.max_unit_size = whole()?,
            "maxCrap" => {
                sets.max_crap =
                    Some(value.parse().ok().filter(|it| (0.0..f64::INFINITY).contains(it)).ok_or_else(wrong)?);
            }
            _ => return Err(format!("`{key}` is none of maxCyclomatic, maxCognitive, maxCrap and maxUnitSize")),
        }
    }
    if sets == ConfiguredThresholds::default() { Err("it sets no limit".to_owned()) } else { Ok(sets) }
}

pub(crate) struct Limits<'c> {
    pub base: Thresholds,
    /// 0 for any number.
    pub max_file_lines: u32,
    pub configured: Vec<(Globs, Exception<'c>)>,
    reads_comments: bool,
}

impl<'c> Limits<'c> {
    pub fn new(config: &'c Config, options: &Options) -> Self {
        let health = &config.health;
        let entries = health.threshold_overrides.iter().enumerate();
        Self {
            base: Thresholds {
                max_cyclomatic: options.max_cyclomatic.unwrap_or(health.max_cyclomatic),
                max_cognitive: options.max_cognitive.unwrap_or(health.max_cognitive),
                max_crap: options.max_crap.unwrap_or(health.max_crap),
                max_unit_size: health.max_unit_size,
            },
            max_file_lines: options.max_file_lines.or(health.max_file_lines).unwrap_or(0),
            configured: entries
                .map(|(at, entry)| (Globs::new(&entry.files), Exception::configured(at, entry)))
                .collect(),
            reads_comments: health.inline_threshold_overrides,
        }
    }

    /// A later one wins.
    pub fn exceptions_in(&self, module: &'c Module) -> Vec<Exception<'c>> {
        let configured = self.configured.iter().filter(|(files, _)| files.matches(&module.path));
        let comments = module.facts.threshold_comments.iter();
        let commented = comments.map(|comment| Exception::commented(module, comment, !self.reads_comments));
        configured.map(|(_, exception)| exception.clone()).chain(commented).collect()
    }

    pub fn of_function(&self, exceptions: &[Exception], name: &str, line: u32) -> Thresholds {
        let covering = exceptions.iter().filter(|exception| exception.covers(name, line));
        covering.fold(self.base, |limits, exception| limits.with(&exception.sets))
    }

    pub fn file_lines(&self, exceptions: &[Exception]) -> u32 {
        exceptions.iter().rev().find_map(|exception| exception.sets.max_file_lines).unwrap_or(self.max_file_lines)
    }
}
