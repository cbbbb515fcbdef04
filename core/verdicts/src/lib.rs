//! What people decided about docs: decisions, verdicts and the patch that they add up to.

mod batch;
mod folder;
mod patch;
mod records;

pub use batch::{Batch, Record};
pub use folder::{FOLDER, Folder};
pub use patch::{Edit, Patch, Refusal, patch};
pub use records::{DocsDecision, DocsVerdict, DocsVerdictKind, Records, latest, section_hash, superseded_by};
