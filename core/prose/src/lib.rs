//! The sections, examples, mentions and links of documentation pages.

mod page;

pub use page::*;
