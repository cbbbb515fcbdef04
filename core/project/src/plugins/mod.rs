//! What we know about tools and frameworks, as data. The built-in plugins in `plugins/*.toml` and a project's own
//! share one model; `setup` decides what follows from it.

mod manifests;
mod model;
mod read;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use fallow_host::{Error, ErrorCode, SlashPath, describe_io_error};
use serde::Deserialize;

pub use manifests::*;
pub use model::*;
pub use read::*;

use crate::Project;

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
pub(crate) fn load_external(project: &Project) -> Result<Vec<Plugin>, Error> {
    let config_dir = project.config.path.as_ref().map(SlashPath::dir).unwrap_or_default();
    let files_in = |dir: &SlashPath, name: &str| {
        project.listing.glob(dir, &format!("{name}.{{json,jsonc,toml}}")).into_iter().cloned()
    };
    let mut files: Vec<SlashPath> = files_in(&SlashPath::default(), "fallow-plugin-*")
        .chain(files_in(&SlashPath::new(".fallow/plugins"), "*"))
        .collect();
    for path in project.config.plugins.iter().map(|written| config_dir.join(written)) {
        if project.listing.has_dir(&path) { files.extend(files_in(&path, "*")) } else { files.push(path) }
    }
    files.sort_unstable();
    files.dedup();
    let read = |file: &SlashPath| {
        let text = project
            .read_text(file)
            .map_err(|cause| format!("cannot read the plugin because {}", describe_io_error(&cause)));
        let plugin = text.and_then(|text| crate::config::parse::<Plugin>(file, &text));
        plugin.and_then(|plugin| plugin.check().map(|()| plugin)).map_err(|cause| invalid(file, &cause))
    };
    let inline = project.config.framework.iter().map(|plugin| match plugin.check() {
        Ok(()) => Ok(plugin.clone()),
        Err(cause) => Err(invalid(&format!("framework '{}'", plugin.name), &cause)),
    });
    files.iter().map(read).chain(inline).map(|plugin| Ok(Plugin { is_external: true, ..plugin? })).collect()
}

fn invalid(place: &str, cause: &str) -> Error {
    Error::new(ErrorCode::InvalidConfig, format!("{place}: {cause}"))
        .with_help("Correct the plugin; docs/plugins.md describes the format.")
}
