//! The keys that say which files are entry points, and which belong to the project.

use fallow_project::Globs;
use serde_json::Value;

use super::Place;
use crate::draft::Draft;

/// A trailing `!` marks what ships. A list without any such mark makes no difference between its patterns.
pub fn entry(draft: &mut Draft, place: &Place, key: &str, value: &Value) {
    let patterns = draft.texts(key, value);
    let (negated, included): (Vec<&str>, Vec<&str>) = patterns.iter().partition(|pattern| pattern.starts_with('!'));
    let has_marks = included.iter().any(|pattern| pattern.ends_with('!'));
    let (shipped, support): (Vec<&str>, Vec<&str>) = included.iter().partition(|it| !has_marks || it.ends_with('!'));
    let (unshipped, excluded): (Vec<&str>, Vec<&str>) = negated.iter().partition(|pattern| pattern.ends_with('!'));
    for (target, patterns) in [("entry", shipped), ("supportEntry", support)] {
        if !patterns.is_empty() {
            draft.append(&[target], patterns.iter().chain(&excluded).map(|it| place.glob(it.trim_end_matches('!'))));
        }
    }
    draft.append(&["production", "ignore"], unshipped.iter().map(|pattern| place.glob(pattern.trim_matches('!'))));
    if included.is_empty() && !excluded.is_empty() {
        draft.note(key, "fallow cannot take back the entry points that it finds by itself.", "Nothing to do.");
    }
}

/// A file outside `project` is still followed when it is imported, but is never reported as unused.
pub fn project(draft: &mut Draft, place: &Place, key: &str, value: &Value) {
    let (mut inside, mut outside) = (Vec::new(), Vec::new());
    for pattern in draft.texts(key, value) {
        let glob = place.glob(pattern.trim_matches('!'));
        match (pattern.starts_with('!'), pattern.ends_with('!')) {
            (true, true) => draft.append(&["production", "ignore"], [glob]),
            (true, false) => outside.push(glob),
            (false, _) => inside.push(glob),
        }
    }
    let mut files = Vec::new();
    if !inside.is_empty() && !inside.contains(&place.glob("**/*")) {
        files.push(place.glob("**"));
        files.extend(inside.iter().map(|glob| format!("!{glob}")));
        files.extend(nested_workspaces(place).iter().map(|folder| format!("!{}/**", Globs::escape(folder))));
    }
    files.extend(outside);
    draft.turn_off(files, &["unused-files"]);
}

/// The outermost workspaces inside this one, whose files its `project` does not speak of.
fn nested_workspaces<'a>(place: &Place<'a>) -> Vec<&'a str> {
    let (own, below) = (Globs::new(place.workspace), Globs::new([place.glob("**")]));
    let is_nested = |folder: &&str| !matches!(*folder, "" | ".") && below.matches(folder) && !own.matches(folder);
    let nested: Vec<&str> = place.folders.iter().map(String::as_str).filter(is_nested).collect();
    let is_outermost = |folder: &&str| !nested.iter().any(|outer| folder.starts_with(&format!("{outer}/")));
    nested.iter().copied().filter(is_outermost).collect()
}

pub fn ignore_workspaces(draft: &mut Draft, place: &Place, key: &str, value: &Value) {
    for pattern in draft.texts(key, value) {
        let folder = pattern.trim_end_matches('/').trim_end_matches("/**");
        if folder == "." || folder.ends_with('!') {
            let reason =
                format!("fallow cannot ignore the root alone, or in production mode only, as `{pattern}` asks.");
            draft.note(key, &reason, "Choose workspaces with --workspace.");
        } else {
            draft.append(&["ignoreFindings"], [place.glob(&format!("{folder}/**"))]);
            ignore_dependencies(draft, place, key, pattern.trim_end_matches('/'));
        }
    }
}

/// `ignoreFindings` does not hide what is found in a package.json.
fn ignore_dependencies(draft: &mut Draft, place: &Place, key: &str, pattern: &str) {
    let workspaces = Globs::new([pattern]);
    if pattern.starts_with('!') {
        let reason = format!("`{pattern}` brings back the findings in source files, but not those on dependencies.");
        draft.note(key, &reason, "Narrow the globs under `workspaces.settings`.");
    } else if place.folders.iter().any(|folder| workspaces.matches(folder)) {
        draft.append(&["workspaces", "settings", pattern, "ignoreDependencies"], ["*"]);
    }
}

/// Any other key names a plugin. The files that it lists are loaded by a tool, so they are entry points.
pub fn plugin(draft: &mut Draft, place: &Place, key: &str, value: &Value) {
    let Some(settings) = value.as_object() else {
        if value.is_string() || value.is_array() {
            return config_files(draft, place, key, value);
        }
        let reason = "It switches a plugin or is unknown, and fallow turns plugins on by the dependencies it finds.";
        return draft.note(key, reason, "See which are on with `fallow list --plugins`.");
    };
    for (name, value) in settings {
        let key = format!("{key}.{name}");
        match name.as_str() {
            "entry" => tool_entries(draft, place, &key, value),
            "config" => config_files(draft, place, &key, value),
            _ => draft.note(&key, "fallow's plugins have no such setting.", "Write a plugin under `framework`."),
        }
    }
}

fn config_files(draft: &mut Draft, place: &Place, key: &str, value: &Value) {
    tool_entries(draft, place, key, value);
    let reason = "These config files became entry points: their imports count, but their settings are not read.";
    draft.note(key, reason, "Add packages that they only name to `ignoreDependencies`.");
}

fn tool_entries(draft: &mut Draft, place: &Place, key: &str, value: &Value) {
    let globs = place.globs(draft, key, value);
    draft.append(&["supportEntry"], globs);
}
