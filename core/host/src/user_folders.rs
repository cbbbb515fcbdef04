//! The user's own folders, as the environment names them.

use crate::{Host, SlashPath};

/// WebAssembly is built once for every system, so `cfg!` cannot tell.
pub fn is_windows(host: &dyn Host) -> bool {
    host.env("OS").is_some_and(|name| name == "Windows_NT")
}

/// An empty variable counts as unset.
pub fn named_by(host: &dyn Host, variable: &str) -> Option<SlashPath> {
    host.env(variable).filter(|path| !path.is_empty()).map(|path| host.cwd().join(&path))
}

pub fn home(host: &dyn Host) -> Option<SlashPath> {
    named_by(host, if is_windows(host) { "USERPROFILE" } else { "HOME" })
}

/// Where desktop programs keep their settings.
pub fn settings(host: &dyn Host) -> Option<SlashPath> {
    if is_windows(host) {
        return named_by(host, "APPDATA");
    }
    let in_home = |path| Some(home(host)?.join(path));
    let on_macos = in_home("Library/Application Support").filter(|path| host.kind(path).is_ok());
    on_macos.or_else(|| named_by(host, "XDG_CONFIG_HOME")).or_else(|| in_home(".config"))
}

/// Where we keep what can be made again and belongs to no one project.
pub fn cache(host: &dyn Host) -> Option<SlashPath> {
    let of_system = || match is_windows(host) {
        true => named_by(host, "LOCALAPPDATA"),
        false => {
            let on_macos = home(host)?.join("Library/Caches");
            if host.kind(&on_macos).is_ok() { Some(on_macos) } else { Some(home(host)?.join(".cache")) }
        }
    };
    named_by(host, "FALLOW_CACHE_DIR")
        .or_else(|| Some(named_by(host, "XDG_CACHE_HOME").or_else(of_system)?.join("fallow")))
}

/// Where we keep what cannot be made again and belongs to no one project.
pub fn data(host: &dyn Host) -> Option<SlashPath> {
    let of_system = || match is_windows(host) {
        true => named_by(host, "APPDATA"),
        false => {
            let on_macos = home(host)?.join("Library/Application Support");
            if host.kind(&on_macos).is_ok() { Some(on_macos) } else { Some(home(host)?.join(".local/share")) }
        }
    };
    named_by(host, "FALLOW_DATA_DIR")
        .or_else(|| Some(named_by(host, "XDG_DATA_HOME").or_else(of_system)?.join("fallow")))
}
