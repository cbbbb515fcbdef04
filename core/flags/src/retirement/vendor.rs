//! A vendor's list of flags, read from a file, against the flags in the code.

use fallow_host::{Error, ErrorCode, SlashPath, describe_io_error};
use fallow_project::Project;
use fallow_syntax::LineIndex;
use heck::ToLowerCamelCase;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{RetirementReason, RetirementRow, VendorSummary, age};
use crate::sdks::SDKS;
use crate::{FlagKind, Flags};

const MOST_BYTES: u64 = 64 << 20;

const HELP: &str = r#"Give a file, relative to the root, like {"schema_version": 1, "source": "launchdarkly", "exported_at": "2026-01-31", "flags": [{"key": "new-checkout", "state": "rolled_out"}]}."#;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    schema_version: u32,
    source: String,
    exported_at: String,
    flags: Vec<VendorFlag>,
}

#[derive(Debug, Clone, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct VendorFlag {
    pub key: String,
    pub state: VendorFlagState,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub serves_single_variation: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub created_at: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_evaluated_at: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum VendorFlagState {
    On,
    Off,
    RolledOut,
    Archived,
    Experiment,
}

pub struct VendorState {
    path: SlashPath,
    document: Document,
    exported: Timestamp,
    /// The line of each `"key":`, in order.
    lines: Vec<u32>,
}

impl VendorState {
    pub fn read(project: &Project, written: &str) -> Result<Self, Error> {
        let invalid = |cause: String| {
            Error::new(ErrorCode::InvalidFlagState, format!("cannot read the flag state '{written}': {cause}"))
                .with_help(HELP)
        };
        let file = project.root.join(&SlashPath::new(written));
        let text =
            project.host.read_text(&file, MOST_BYTES).map_err(|it| invalid(describe_io_error(&it).to_owned()))?;
        let value: serde_json::Value = fallow_project::parse_jsonc(&text).map_err(invalid)?;
        let document: Document = serde_path_to_error::deserialize(value).map_err(|it| invalid(it.to_string()))?;
        if document.schema_version != 1 {
            return Err(invalid(format!("its schema_version is {}, and only 1 is known", document.schema_version)));
        }
        let day = document.exported_at.get(..10).and_then(|day| day.parse::<Date>().ok()?.to_zoned(TimeZone::UTC).ok());
        let day = day.ok_or_else(|| invalid("exported_at does not start with a date such as 2026-01-31".to_owned()))?;
        let index = LineIndex::new(&text);
        let keys =
            text.match_indices("\"key\"").filter(|(at, key)| text[at + key.len()..].trim_start().starts_with(':'));
        let lines = keys.map(|(at, _)| index.position(at as u32).line).collect();
        Ok(Self { path: file.relative_to(&project.root), document, exported: day.timestamp(), lines })
    }

    pub(super) fn summary(&self, now: Option<Timestamp>) -> VendorSummary {
        let Document { source, exported_at, flags, .. } = &self.document;
        let export_age_days = now.map(|now| age::days(self.exported.as_second(), now));
        VendorSummary { source: source.clone(), exported_at: exported_at.clone(), export_age_days, flags: flags.len() }
    }

    /// Gives `rows` the vendor's reasons, and returns rows for the flags that no code reads.
    pub(super) fn judge(
        &self,
        project: &Project,
        flags: &Flags,
        rows: &mut [RetirementRow],
        warnings: &mut Vec<String>,
    ) -> Vec<RetirementRow> {
        let Document { source, flags: known, .. } = &self.document;
        let prefix = project.config.flags.vendor_key_prefix.as_deref().unwrap_or_default();
        let names: Vec<&str> = known.iter().map(|flag| flag.key.strip_prefix(prefix).unwrap_or(&flag.key)).collect();
        let exact: FxHashMap<&str, usize> = names.iter().copied().zip(0..).collect();
        let camel: FxHashMap<String, usize> = names.iter().map(|name| name.to_lower_camel_case()).zip(0..).collect();
        // An SDK's object of flags has them in camel case.
        let find = |name: &str, sdk: Option<&str>| {
            let has_bag = SDKS.iter().any(|it| it.label() == sdk && !it.bags.is_empty());
            exact.get(name).or_else(|| camel.get(name).filter(|_| has_bag)).copied()
        };
        for row in rows.iter_mut().filter(|row| row.kind == FlagKind::SdkCall) {
            let at = row.sites[0].location.clone();
            row.vendor = find(&row.flag_name, row.sdk_name.as_deref()).map(|found| known[found].clone());
            let (reason, detail) = match &row.vendor {
                Some(it) if it.state == VendorFlagState::Archived => {
                    (RetirementReason::ArchivedInVendor, "has archived it")
                }
                Some(it) if it.state == VendorFlagState::RolledOut => {
                    (RetirementReason::FullyRolledOut, "has rolled it out")
                }
                Some(it) if it.serves_single_variation == Some(true) => {
                    (RetirementReason::FullyRolledOut, "serves everyone the same value")
                }
                None if row.sdk_name.as_deref().is_none_or(|sdk| self.speaks_for(sdk)) => {
                    (RetirementReason::MissingInVendor, "has no such key")
                }
                _ => continue,
            };
            row.add(reason, &at.path, at.line, format!("{source} {detail}"));
        }

        let in_code = flags.uses.iter().map(|it| &it.flag).filter(|flag| flag.kind == FlagKind::SdkCall);
        let read: FxHashSet<usize> =
            in_code.filter_map(|flag| find(&flag.flag_name, flag.sdk_name.as_deref())).collect();
        let unread = (0..known.len()).filter(|at| !read.contains(at)).map(|at| {
            let mut row = RetirementRow::new(names[at], FlagKind::VendorExport);
            let line = self.lines.get(at).copied().unwrap_or(1);
            row.add(RetirementReason::VendorOnly, &self.path, line, format!("{source} has it, and no code names it"));
            RetirementRow { vendor: Some(known[at].clone()), ..row }
        });
        let unread: Vec<_> = unread.collect();
        if flags.has_unnamed_sdk_read && !unread.is_empty() {
            warnings.push("A vendor-only flag may still be read where the code computes the name.".to_owned());
        }
        unread
    }

    /// A file from one known vendor says nothing of another's flags.
    fn speaks_for(&self, sdk: &str) -> bool {
        let letters = |name: &str| name.replace(|it: char| !it.is_alphanumeric(), "").to_lowercase();
        let source = letters(&self.document.source);
        let is_source = |name: &str| source.contains(&letters(name)) || letters(name).starts_with(&source);
        is_source(sdk) || !SDKS.iter().filter_map(|it| it.label()).any(is_source)
    }
}
