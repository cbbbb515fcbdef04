//! The formats of a report. All but `human` and `json` are written once, over the findings of any analysis.

mod annotations;
pub(crate) mod brief;
mod codeclimate;
mod columns;
mod compact;
pub(crate) mod json;
mod listing;
mod markdown;
mod rule_page;
mod sarif;
mod security;

use clap::ValueEnum;
use fallow_api::to_json;
use fallow_host::Error;

pub(crate) use listing::{Listing, rules_of};
pub(crate) use rule_page::rule_page;
pub(crate) use security::security_log;

use self::markdown::Page;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Human,
    Json,
    Sarif,
    Compact,
    #[value(alias = "md")]
    Markdown,
    #[value(aliases = ["gitlab-codequality", "gitlab-code-quality"])]
    Codeclimate,
    GithubAnnotations,
    GithubSummary,
    PrCommentGithub,
    PrCommentGitlab,
}

impl Format {
    pub fn parse(text: &str) -> Option<Self> {
        Self::from_str(text, true).ok()
    }

    pub fn name(self) -> String {
        self.to_possible_value().expect("no format is hidden").get_name().to_owned()
    }

    /// Whether the report is read where it is printed, and not handed to a service in a later step of a job.
    pub fn is_for_person(self) -> bool {
        matches!(self, Self::Human | Self::Compact | Self::Markdown)
    }

    /// Whether the report has a place for what could not be analyzed.
    pub fn shows_gaps(self) -> bool {
        !matches!(self, Self::Compact | Self::Codeclimate)
    }

    /// The findings in this format, or `None` for the two that need the whole response.
    pub fn list(self, listing: &Listing, pretty: bool) -> Result<Option<String>, Error> {
        Ok(Some(match self {
            Self::Human | Self::Json => return Ok(None),
            Self::Sarif => to_json(&sarif::log(listing), pretty)? + "\n",
            Self::Codeclimate => to_json(&codeclimate::issues(listing), pretty)? + "\n",
            Self::Compact => compact::lines(listing),
            Self::GithubAnnotations => annotations::commands(listing),
            Self::Markdown => markdown::document(listing, Page::PLAIN),
            Self::GithubSummary => markdown::document(listing, Page::JOB_SUMMARY),
            Self::PrCommentGithub | Self::PrCommentGitlab => markdown::document(listing, Page::COMMENT),
        }))
    }
}
