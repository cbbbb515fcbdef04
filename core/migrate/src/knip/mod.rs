//! The keys of knip. Those of a workspace may also stand at the top, where most hold for all workspaces.

mod files;
mod issues;

use serde_json::{Map, Value};

use crate::draft::{Draft, items};
use crate::regex;
use crate::source::REGEX;

/// Where a key stands.
struct Place<'a> {
    /// The folder or glob under `workspaces`; `None` at the top.
    workspace: Option<&'a str>,
    /// The folders of all workspaces of the project.
    folders: &'a [String],
}

impl Place<'_> {
    /// A glob of this workspace, as seen from the root.
    fn glob(&self, pattern: &str) -> String {
        let (sign, pattern) = pattern.strip_prefix('!').map_or(("", pattern), |rest| ("!", rest));
        let mut folder = self.workspace.filter(|folder| *folder != ".").unwrap_or_default();
        let mut pattern = pattern.trim_start_matches("./");
        while let Some(rest) = pattern.strip_prefix("../").filter(|_| !folder.is_empty()) {
            (folder, pattern) = (folder.rsplit_once('/').map_or("", |(parent, _)| parent), rest);
        }
        if folder.is_empty() { format!("{sign}{pattern}") } else { format!("{sign}{folder}/{pattern}") }
    }

    fn globs(&self, draft: &mut Draft, key: &str, value: &Value) -> Vec<String> {
        draft.texts(key, value).into_iter().map(|pattern| self.glob(pattern.trim_end_matches('!'))).collect()
    }

    /// The path of a key that fallow has both at the top and for single workspaces.
    fn setting<'p>(&'p self, name: &'p str) -> Vec<&'p str> {
        self.workspace.map_or_else(|| vec![name], |folder| vec!["workspaces", "settings", folder, name])
    }
}

pub fn translate(draft: &mut Draft, settings: &Map<String, Value>, folders: &[String]) {
    for (name, value) in settings {
        if !matches!(name.as_str(), "$schema" | "workspaces" | "rules" | "include" | "exclude") {
            setting(draft, &Place { workspace: None, folders }, name, name, value);
        }
    }
    issues::severities(draft, settings);
    let Some(workspaces) = settings.get("workspaces") else { return };
    let Some(workspaces) = workspaces.as_object() else { return draft.mistyped("workspaces", "an object") };
    for (folder, settings) in workspaces {
        let Some(settings) = settings.as_object() else {
            draft.mistyped(&format!("workspaces.{folder}"), "an object");
            continue;
        };
        let tidy = folder.trim_start_matches("./").trim_end_matches('/');
        let place = Place { workspace: Some(if tidy.is_empty() { "." } else { tidy }), folders };
        let covers = |other: &&String| *other != folder && fallow_project::Globs::new([other.as_str()]).matches(tidy);
        if let Some(wider) = workspaces.keys().find(covers) {
            let reason = format!("knip uses these settings in place of those for `{wider}`, and fallow uses both.");
            draft.note(&format!("workspaces.{folder}"), &reason, "Narrow the wider globs in the new config.");
        }
        for (name, value) in settings {
            setting(draft, &place, &format!("workspaces.{folder}.{name}"), name, value);
        }
    }
}

fn setting(draft: &mut Draft, place: &Place, key: &str, name: &str, value: &Value) {
    match name {
        "entry" => files::entry(draft, place, key, value),
        "project" => files::project(draft, place, key, value),
        "ignore" => {
            let globs = place.globs(draft, key, value);
            draft.append(&["ignoreFindings"], globs);
        }
        "ignoreFiles" => {
            let globs = place.globs(draft, key, value);
            draft.turn_off(globs, &["unused-files"]);
        }
        "ignoreWorkspaces" => files::ignore_workspaces(draft, place, key, value),
        "ignoreDependencies" => names(draft, key, value, &place.setting(name)),
        "ignoreUnresolved" => {
            names(draft, key, value, &["ignoreUnresolvedImports"]);
            note_widened(draft, place, key);
        }
        "ignoreMembers" => {
            names(draft, key, value, &["usedClassMembers"]);
            let reason = "It became `usedClassMembers`, which does not cover the members of enums.";
            draft.note(key, reason, "Keep an enum member with a suppression comment.");
            note_widened(draft, place, key);
        }
        "ignoreExportsUsedInFile" => {
            issues::used_in_file(draft, key, value);
            note_widened(draft, place, key);
        }
        "includeEntryExports" if value.is_boolean() => *draft.at(&place.setting(name)) = value.clone(),
        "includeEntryExports" => draft.mistyped(key, "true or false"),
        "ignoreIssues" => issues::ignore(draft, place, key, value),
        "tags" => issues::tags(draft, key, value),
        "cycles" => issues::cycles(draft, key, value),
        "ignoreBinaries" | "ignoreGlobalBinaries" => {
            draft.note(key, "fallow does not report unlisted binaries.", "Nothing to do.");
        }
        "paths" => draft.note(key, "fallow has no aliases of its own.", "Put them in `paths` of tsconfig.json."),
        "compilers" => draft.note(key, "fallow runs no compilers.", "Vue, Svelte, Astro, MDX and CSS need none."),
        "preprocessor" | "preprocessorOptions" => {
            draft.note(key, "fallow runs no preprocessors.", "Process the output of --format json.");
        }
        "treatConfigHintsAsErrors" | "treatTagHintsAsErrors" | "includeSubpathExports" => {
            draft.note(key, "fallow has no such setting.", "Keep running knip if you rely on it.");
        }
        _ => files::plugin(draft, place, key, value),
    }
}

fn note_widened(draft: &mut Draft, place: &Place, key: &str) {
    if place.workspace.is_some() {
        draft.note(key, "fallow has this setting only for the whole project.", "Check that it suits all workspaces.");
    }
}

/// Names and regular expressions, as globs.
fn names(draft: &mut Draft, key: &str, value: &Value, target: &[&str]) {
    for item in items(value) {
        let Some(written) = item.as_str().or_else(|| item[REGEX].as_str()) else {
            draft.mistyped(key, "a list of names and regular expressions");
            continue;
        };
        if let Some(name) = written.strip_suffix('!') {
            let reason = format!("`{name}` was ignored in production mode only, which fallow cannot say.");
            draft.note(key, &reason, "Add it by hand to ignore it in all modes.");
        } else if item.is_string() && !regex::looks_like_pattern(written) {
            draft.append(target, [fallow_project::Globs::escape(written)]);
        } else if let Some(globs) = regex::to_globs(written) {
            draft.append(target, globs);
        } else {
            let remedy = format!("List the names in `{}`.", target.join("."));
            draft.note(key, &format!("No glob matches the same names as /{written}/."), &remedy);
        }
    }
}
