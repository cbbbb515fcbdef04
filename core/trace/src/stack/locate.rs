//! From the path or URL of a frame to the files of the project that it can mean.

use fallow_graph::{ModuleId, Session};
use fallow_host::SlashPath;
use percent_encoding::percent_decode_str;

const OUTPUT_FOLDERS: &[&str] = &["dist", "build", "out", ".next", "_next", ".nuxt", "_nuxt", ".output", ".svelte-kit"];

pub(super) enum Whereabouts {
    /// Never empty. Several packages may have a file at the same path.
    Project(Vec<ModuleId>),
    Installed,
    Runtime,
    Generated,
    Elsewhere,
}

/// Also gives the path to show, should the frame not be the project's.
pub(super) fn locate(session: &Session, location: &str) -> (Whereabouts, String) {
    let is_internal = ["node:", "bun:", "ext:", "deno:", "wasm:", "internal/", "<", "[", "evalmachine."]
        .iter()
        .any(|start| location.starts_with(start));
    if is_internal {
        return (Whereabouts::Runtime, location.to_owned());
    }
    let path = SlashPath::new(&path_in(location));
    let inside = path.below(&session.project.root).filter(|_| path.is_absolute()).map(SlashPath::new);
    let shown = inside.as_ref().unwrap_or(&path);
    let has_folder = |names: &[&str]| shown.dir().split('/').any(|folder| names.contains(&folder));
    let found = match &inside {
        _ if has_folder(&["node_modules"]) => return (Whereabouts::Installed, shown.to_string()),
        Some(inside) => Vec::from_iter(own_module(session, inside)),
        None => by_ending(session, &path),
    };
    let whereabouts = if !found.is_empty() {
        Whereabouts::Project(found)
    } else if has_folder(OUTPUT_FOLDERS) || shown.ends_with(".min.js") {
        Whereabouts::Generated
    } else {
        Whereabouts::Elsewhere
    };
    (whereabouts, shown.to_string())
}

/// The path part of a URL. A dev server's paths start from its own root, so they come out relative.
fn path_in(location: &str) -> String {
    let Some((scheme, rest)) = location.split_once("://").filter(|(scheme, _)| scheme.len() > 1) else {
        return location.split('?').next().unwrap_or(location).to_owned();
    };
    let rest = percent_decode_str(rest.split(['?', '#']).next().unwrap_or(rest)).decode_utf8_lossy();
    let path = rest.split_once('/').map_or(&*rest, |(_host, path)| path);
    let absolute = |path: &str| if SlashPath::new(path).is_absolute() { path.to_owned() } else { format!("/{path}") };
    match (scheme, path.strip_prefix("@fs/"), path.split_once("/./")) {
        ("file", ..) => absolute(path),
        (_, Some(path), _) => absolute(path),
        // webpack puts a layer first: `(app-pages-browser)/./src/a.ts`.
        (_, _, Some((_, path))) => path.to_owned(),
        _ => path.to_owned(),
    }
}

fn own_module(session: &Session, path: &str) -> Option<ModuleId> {
    session.module_at(path).filter(|module| session.modules[*module].is_own)
}

/// Drops leading folders until the rest is a file below the root or below a package.
fn by_ending(session: &Session, path: &SlashPath) -> Vec<ModuleId> {
    let segments: Vec<&str> = path.split('/').filter(|segment| !segment.is_empty()).collect();
    for start in 0..segments.len() {
        let (dropped, rest) = segments.split_at(start);
        let is_built = dropped.last().is_some_and(|folder| OUTPUT_FOLDERS.contains(folder));
        // A bare `index.js` could be anyone's, unless it lay at the top of a checkout such as `/app`.
        let is_vague = rest.len() == 1
            && dropped.len() > 1
            && !matches!(dropped.last(), Some(&"app" | &"task"))
            && dropped.last() != Some(&session.project.root.file_name());
        if is_built || is_vague {
            continue;
        }
        let rest = rest.join("/");
        let in_packages =
            || session.project.packages.iter().filter_map(|package| own_module(session, &package.dir.join(&rest)));
        let found: Vec<ModuleId> =
            own_module(session, &rest).map_or_else(|| in_packages().collect(), |module| vec![module]);
        if !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}
