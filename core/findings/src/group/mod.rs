//! Sorts files into the groups of `--group-by`.

mod codeowners;
mod pattern;

use clap::ValueEnum;
use fallow_host::{Error, ErrorCode, SlashPath};
use fallow_project::Project;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::scope::ByWorkspace;
pub use codeowners::{CodeOwners, OwnerSection, Ownership};

const UNOWNED: &str = "(unowned)";
const NO_SECTION: &str = "(no section)";
const ROOT: &str = "(root)";

// Doc comments on the variants would turn the short `enum` of every tool's schema into a long `oneOf`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum GroupBy {
    #[value(aliases = ["team", "codeowner"])]
    #[serde(alias = "team", alias = "codeowner")]
    Owner,
    Directory,
    #[value(aliases = ["workspace", "pkg"])]
    #[serde(alias = "workspace", alias = "pkg")]
    Package,
    #[value(alias = "gl-section")]
    #[serde(alias = "gl-section")]
    Section,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
pub struct GroupKey {
    pub key: String,
    /// The section's default owners, when grouping by section.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owners: Option<Vec<String>>,
}

impl GroupKey {
    /// Reports list this group last.
    pub fn is_unowned(&self) -> bool {
        self.key == UNOWNED
    }
}

#[derive(Debug)]
pub struct Grouping(Basis);

#[derive(Debug)]
enum Basis {
    Owner(CodeOwners),
    Directory,
    Package(ByWorkspace<String>),
    Section(CodeOwners),
}

impl Grouping {
    pub fn new(project: &Project, by: GroupBy) -> Result<Self, Error> {
        Ok(Self(match by {
            GroupBy::Owner => Basis::Owner(CodeOwners::load(project)?),
            GroupBy::Directory => Basis::Directory,
            GroupBy::Package => Basis::Package(ByWorkspace::new(project, |package| match &package.name {
                _ if !package.is_workspace => ROOT.to_owned(),
                Some(name) => name.clone(),
                None => package.dir.to_string(),
            })),
            GroupBy::Section => {
                Basis::Section(Some(CodeOwners::load(project)?).filter(CodeOwners::has_sections).ok_or_else(|| {
                    Error::new(ErrorCode::InvalidParameters, "cannot group by section: CODEOWNERS has no sections")
                        .with_help("Add GitLab `[Section]` headers to it, or use --group-by owner.")
                })?)
            }
        }))
    }

    pub fn group_of(&self, path: &SlashPath) -> GroupKey {
        let (key, owners): (&str, Option<&[String]>) = match &self.0 {
            Basis::Owner(file) => (file.ownership(path).map_or(UNOWNED, |found| &found.owners[0]), None),
            Basis::Directory => (path.split('/').find(|part| !part.is_empty()).unwrap_or(ROOT), None),
            Basis::Package(names) => (names.of(path).map_or(ROOT, String::as_str), None),
            Basis::Section(file) => match file.ownership(path).map(|found| found.section) {
                Some(Some(section)) => (&section.name, Some(&section.default_owners)),
                Some(None) => (NO_SECTION, Some(&[])),
                None => (UNOWNED, Some(&[])),
            },
        };
        GroupKey { key: key.to_owned(), owners: owners.map(<[String]>::to_vec) }
    }
}
