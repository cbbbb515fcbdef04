//! The sections, examples, mentions and links of documentation pages.

/// A regular expression that is compiled on first use.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("the pattern is valid"));
        &*PATTERN
    }};
}

mod blocks;
mod code;
mod comments;
mod examples;
mod front_matter;
mod info;
mod inline;
mod kind;
mod labels;
mod lines;
mod markdown;
mod mistakes;
mod page;
mod rank;
mod slug;
mod tags;

pub use kind::{is_page, quiet_older_guides};
pub use page::*;
pub use rank::page_ranks;
