//! The `docs` section of the config.

use fallow_host::SlashPath;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Config, GlobText};

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct DocsConfig {
    /// Folders of other checkouts whose docs describe this project, relative to this config file.
    pub with: Vec<String>,
    /// Pages that are not checked.
    #[schemars(with = "Vec<GlobText>")]
    pub ignore: Vec<String>,
}

impl Config {
    /// The folders of `docs.with`, as absolute paths.
    pub fn docs_checkouts(&self, root: &SlashPath) -> Vec<SlashPath> {
        let dir = self.source_of("/docs/with").map_or_else(|| root.clone(), |source| root.join(&source.path).dir());
        self.docs.with.iter().map(|folder| dir.join(folder)).collect()
    }
}

#[cfg(test)]
mod tests {
    use fallow_host::{Host, MemoryHost};

    use super::*;

    #[test]
    fn other_checkouts_are_found_from_the_file_that_names_them() {
        let host = MemoryHost::new(&[
            (".fallowrc.json", r#"{"extends": "./tools/base.json", "docs": {"ignore": ["old/**"]}}"#),
            ("tools/base.json", r#"{"docs": {"with": ["../../site"]}}"#),
        ]);
        let (config, _) = Config::load(&host, &host.cwd(), None).unwrap();
        assert_eq!(config.docs_checkouts(&host.cwd()), [host.cwd().join("../site")]);
    }
}
