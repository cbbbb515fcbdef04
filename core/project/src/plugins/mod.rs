//! What we know about tools and frameworks, as data. The built-in plugins in `plugins/*.toml` and a project's own
//! share one model; `setup` decides what follows from it.

mod model;

use std::sync::LazyLock;

use fallow_host::{Error, ErrorCode, SlashPath, describe_io_error};
use serde::Deserialize;

pub use model::*;

use crate::Project;

const CATALOGUE: &[(&str, &str)] = &[
    ("automation", include_str!("../../plugins/automation.toml")),
    ("bundlers", include_str!("../../plugins/bundlers.toml")),
    ("compilers", include_str!("../../plugins/compilers.toml")),
    ("frameworks", include_str!("../../plugins/frameworks.toml")),
    ("linters", include_str!("../../plugins/linters.toml")),
    ("testing", include_str!("../../plugins/testing.toml")),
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
        text.and_then(|text| crate::config::parse::<Plugin>(file, &text)).map_err(|cause| {
            Error::new(ErrorCode::InvalidConfig, format!("{file}: {cause}"))
                .with_help("Correct the plugin; docs/plugins.md describes the format.")
        })
    };
    let plugins = files.iter().map(read).chain(project.config.framework.iter().cloned().map(Ok));
    plugins.map(|plugin| Ok(Plugin { is_external: true, ..plugin? })).collect()
}
