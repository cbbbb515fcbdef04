//! Finds the project's own TypeScript. Node's lookup would go on to `NODE_PATH` and the home folder.

use std::ops::RangeInclusive;

use fallow_host::{Error, ErrorCode, SlashPath};
use fallow_project::{Project, find_repository};
use serde::Deserialize;

/// The second is how TypeScript 6 is installed beside 7, which has no API that JavaScript can call in process.
const PACKAGES: [&str; 2] = ["typescript", "@typescript/typescript6"];
const SUPPORTED: RangeInclusive<u32> = 5..=6;
const MAX_MANIFEST_BYTES: u64 = 1 << 20;

const INSTALL: &str = "Install the project's dependencies, or add it: npm install --save-dev typescript@6";
const INSTALL_BESIDE: &str = "Install TypeScript 6 beside it: npm install --save-dev @typescript/typescript6";
const UPGRADE: &str = "Install TypeScript 5 or 6: npm install --save-dev typescript@6";

pub(crate) struct Install {
    pub folder: SlashPath,
    pub version: String,
    /// The folder, as seen from the root.
    shown: SlashPath,
}

#[derive(Deserialize)]
struct Manifest {
    version: String,
}

impl Install {
    /// Looks in and above each of `dirs`, which start from the root. Above the root, only a package of the same
    /// repository counts: the monorepo that the root is a workspace of.
    pub fn find<'d>(project: &Project, dirs: impl IntoIterator<Item = &'d SlashPath>) -> Result<Self, Error> {
        let (root, host) = (&project.root, &*project.host);
        let repository = find_repository(host, root);
        let is_ours = |dir: &SlashPath| {
            let is_within = |top: &SlashPath| dir == top || dir.below(top).is_some();
            is_within(root)
                || (repository.as_ref().is_none_or(is_within) && host.kind(&dir.join("package.json")).is_ok())
        };
        let read = |folder: SlashPath| {
            let text = host.read_text(&folder.join("package.json"), MAX_MANIFEST_BYTES).ok()?;
            let Manifest { version } = serde_json::from_str(&text).ok()?;
            Some(Self { shown: folder.relative_to(root), folder, version })
        };
        let mut unsupported = None;
        for start in dirs.into_iter().map(|dir| root.join(dir)) {
            for dir in std::iter::once(start.as_str()).chain(start.ancestors()).map(SlashPath::new).filter(is_ours) {
                for install in PACKAGES.iter().filter_map(|name| read(dir.join("node_modules").join(name))) {
                    if SUPPORTED.contains(&install.major()) {
                        return Ok(install);
                    }
                    unsupported.get_or_insert(install);
                }
            }
        }
        Err(match unsupported {
            Some(old) if old.major() < *SUPPORTED.start() => old.error("it is too old", UPGRADE),
            Some(new) => new.error("it has no JavaScript compiler API", INSTALL_BESIDE),
            None => unavailable("type-aware analysis needs the project's own TypeScript, and none is installed")
                .with_help(INSTALL),
        })
    }

    pub fn broken(&self, cause: &str) -> Error {
        self.error(cause, "Install it again: npm install --save-dev typescript@6")
    }

    fn error(&self, cause: &str, help: &str) -> Error {
        unavailable(format!("TypeScript {} in {} cannot be used: {cause}", self.version, self.shown)).with_help(help)
    }

    fn major(&self) -> u32 {
        self.version.split('.').next().and_then(|major| major.parse().ok()).unwrap_or(0)
    }
}

pub(crate) fn unavailable(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::TypeScriptUnavailable, message)
}
