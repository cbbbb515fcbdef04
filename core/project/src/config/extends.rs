//! The file that an entry of `extends` stands for.

use fallow_host::{EntryKind, Host, SlashPath, describe_io_error};
use fallow_syntax::package_name;

use super::load::FILE_NAMES;
use crate::Manifest;
use crate::resolve::{is_package_name, map_targets_under};

const MAX_MANIFEST_BYTES: u64 = 4 << 20;

pub(super) struct Refusal {
    pub cause: String,
    pub help: &'static str,
}

fn refusal(cause: impl Into<String>, help: &'static str) -> Refusal {
    Refusal { cause: cause.into(), help }
}

/// The real path of the file that `specifier` means to a config in the absolute folder `dir`.
pub(super) fn resolve(
    host: &dyn Host,
    dir: &SlashPath,
    specifier: &str,
    is_sealed: bool,
) -> Result<SlashPath, Refusal> {
    let unsealed = || {
        refusal(
            "this config is `sealed`, so it only extends files in its own folder",
            "Copy that config into the folder, or remove `sealed`.",
        )
    };
    if specifier.contains("://") {
        return Err(refusal(
            "fallow never downloads a config, with or without --allow-remote-extends",
            "Save that file in the repository and extend its relative path, or install it as a package and write `npm:NAME`.",
        ));
    }
    let file = match specifier.strip_prefix("npm:") {
        Some(_) if is_sealed => return Err(unsealed()),
        Some(package) => in_package(host, dir, package.trim())?,
        None if SlashPath::new(specifier).is_absolute() => {
            return Err(refusal(
                "the path is absolute",
                "Write it relative to this file, so that it works everywhere.",
            ));
        }
        None => dir.join(specifier),
    };
    let real = host.real_path(&file).map_err(|cause| {
        refusal(describe_io_error(&cause), "Write a path relative to this file, or `npm:NAME` for a package.")
    })?;
    if is_sealed && !host.real_path(dir).is_ok_and(|dir| real.below(&dir).is_some()) {
        return Err(unsealed());
    }
    Ok(real)
}

/// Looks in `exports`, then at the file of that path; for the package itself, at `main` and then for a config file.
fn in_package(host: &dyn Host, from: &SlashPath, specifier: &str) -> Result<SlashPath, Refusal> {
    let name = package_name(specifier);
    if !is_package_name(name) {
        return Err(refusal("it names no package", "Write `npm:NAME` or `npm:NAME/FILE`."));
    }
    let above = std::iter::once(from.as_str()).chain(from.ancestors());
    let mut places = above.map(|dir| SlashPath::new(dir).join("node_modules").join(name));
    let dir = places.find(|dir| host.kind(dir).is_ok()).ok_or_else(|| {
        refusal(format!("the package {name} is not in node_modules"), "Install the project's dependencies.")
    })?;
    let manifest = host.read_text(&dir.join("package.json"), MAX_MANIFEST_BYTES).unwrap_or_default();
    let manifest = Manifest::parse(&manifest).unwrap_or_default();
    let subpath = format!(".{}", &specifier[name.len()..]);
    let exports = manifest.value.get("exports");
    let mut targets = exports.map(|map| map_targets_under(map, &subpath, &["default"])).unwrap_or_default();
    if subpath == "." {
        targets.extend(manifest.text("main").iter().chain(FILE_NAMES).map(|target| (*target).to_owned()));
    } else {
        targets.push(subpath);
    }
    let is_config = |file: &SlashPath| {
        file.below(&dir).is_some()
            && matches!(file.extension(), "json" | "jsonc" | "toml")
            && host.kind(file).is_ok_and(|kind| kind == EntryKind::File)
    };
    targets.iter().map(|target| dir.join(target)).find(is_config).ok_or_else(|| {
        refusal(
            format!("the package {name} has no such JSON or TOML file"),
            "Name a file inside the package, as in `npm:NAME/fallow.json`, or point its `exports` or `main` at one.",
        )
    })
}
