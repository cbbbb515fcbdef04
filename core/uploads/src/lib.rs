//! The format in which runtime counts are sent, stored and added up.
//!
//! It holds paths, names, hashes and counts, and no source text. A server needs no checkout to work with it, so this
//! crate depends on no analysis.

mod labels;
mod selection;
mod totals;
mod upload;

pub use selection::Selection;
pub use totals::{FileTotals, FunctionTotals, Totals};
pub use upload::{Counts, Format, Mapping, Upload, UploadedFile, UploadedFunction};
