//! What we know about tools and frameworks, as data. The built-in plugins in `plugins/*.toml` and a project's own
//! share one model; `setup` decides what follows from it.

mod manifests;
mod model;
mod read;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use fallow_host::{Error, SlashPath};
use serde::Deserialize;

pub use manifests::*;
pub use model::*;
pub use read::*;

use crate::{Diagnostic, DiagnosticKind, Document, Project};

const CATALOGUE: &[(&str, &str)] = &[
    ("automation", include_str!("../../plugins/automation.toml")),
    ("bundlers", include_str!("../../plugins/bundlers.toml")),
    ("commands", include_str!("../../plugins/commands.toml")),
    ("compilers", include_str!("../../plugins/compilers.toml")),
    ("frameworks", include_str!("../../plugins/frameworks.toml")),
    ("linters", include_str!("../../plugins/linters.toml")),
    ("react", include_str!("../../plugins/react.toml")),
    ("servers", include_str!("../../plugins/servers.toml")),
    ("shipping", include_str!("../../plugins/shipping.toml")),
    ("sites", include_str!("../../plugins/sites.toml")),
    ("testing", include_str!("../../plugins/testing.toml")),
    ("vue", include_str!("../../plugins/vue.toml")),
];

const CORRECT_IT: &str = "Correct the plugin; docs/plugins.md describes the format.";

#[derive(Deserialize)]
struct Page {
    plugin: Vec<Plugin>,
}

pub fn built_in() -> &'static [Plugin] {
    static PLUGINS: LazyLock<Vec<Plugin>> = LazyLock::new(|| {
        let parse = |(name, text): &(&str, &str)| match toml::from_str::<Page>(text) {
            Ok(page) => page.plugin,
            Err(cause) => panic!("the built-in plugins in {name}.toml are invalid: {cause}"),
        };
        CATALOGUE.iter().flat_map(parse).collect()
    });
    &PLUGINS
}

/// The project's own plugins: inline in the config, named by it, or in the places that load by themselves.
pub(crate) fn load_external(project: &Project) -> Result<(Vec<Plugin>, Vec<Diagnostic>), Error> {
    let config_path = project.config.path.clone().unwrap_or_default();
    let files_in = |dir: &SlashPath, name: &str| {
        project.listing.glob(dir, &format!("{name}.{{json,jsonc,toml}}")).into_iter().cloned()
    };
    let mut files: Vec<SlashPath> = files_in(&SlashPath::default(), "fallow-plugin-*")
        .chain(files_in(&SlashPath::new(".fallow/plugins"), "*"))
        .collect();
    let (mut plugins, mut remarks) = (Vec::new(), Vec::new());
    for written in &project.config.plugins {
        let places = [SlashPath::new(written), config_path.dir().join(written)];
        match places.into_iter().find(|path| project.host.kind(&project.root.join(path)).is_ok()) {
            Some(path) if project.listing.has_dir(&path) => files.extend(files_in(&path, "*")),
            Some(path) => files.push(path),
            None => {
                let message = format!("`{written}` under `plugins` does not exist. Correct the path, or remove it.");
                remarks.push(Diagnostic::remark(&config_path, DiagnosticKind::IneffectiveConfig, message));
            }
        }
    }
    files.sort_unstable();
    files.dedup();
    for file in &files {
        let document = Document::read(&*project.host, &project.root, file, "plugin")?;
        let (plugin, left_out) = document.decode::<Plugin>()?;
        plugin.check().map_err(|cause| document.error_at("/reads", &cause, CORRECT_IT))?;
        plugins.push(plugin);
        remarks.extend(left_out);
    }
    for (at, plugin) in project.config.framework.iter().enumerate() {
        plugin
            .check()
            .map_err(|cause| project.config.error_at(&format!("/framework/{at}/reads"), &cause, CORRECT_IT))?;
        plugins.push(plugin.clone());
    }
    Ok((plugins.into_iter().map(|plugin| Plugin { is_external: true, ..plugin }).collect(), remarks))
}
