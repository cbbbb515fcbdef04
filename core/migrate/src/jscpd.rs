//! The keys of jscpd.

use heck::ToLowerCamelCase;
use serde_json::{Map, Value};

use crate::draft::Draft;

pub fn translate(draft: &mut Draft, settings: &Map<String, Value>) {
    for (written, value) in settings {
        // jscpd takes `min-tokens` for `minTokens`.
        let key = &if written.contains('-') { written.to_lower_camel_case() } else { written.clone() };
        match key.as_str() {
            "$schema" => {}
            "minTokens" | "minLines" if value.is_u64() => *draft.at(&["duplicates", key]) = value.clone(),
            "minTokens" | "minLines" => draft.mistyped(key, "a whole number"),
            "threshold" if value.as_f64() == Some(0.0) => *draft.at(&["rules", "code-duplication"]) = "error".into(),
            "threshold" if value.is_number() => *draft.at(&["duplicates", key]) = value.clone(),
            "threshold" => draft.mistyped(key, "a number"),
            "skipLocal" | "ignoreIdentifiers" | "ignoreLiterals" | "noSymlinks" => switch(draft, key, value),
            "mode" => mode(draft, value),
            "ignore" => {
                let globs: Vec<String> = draft.texts(key, value).into_iter().map(at_any_depth).collect();
                draft.append(&["duplicates", "ignore"], globs);
            }
            _ => {
                let (reason, remedy) = without_counterpart(key);
                draft.note(key, reason, remedy);
            }
        }
    }
}

/// jscpd matches a glob below every folder, and fallow from the root.
fn at_any_depth(glob: &str) -> String {
    if glob.starts_with(['/', '!']) || glob.starts_with("**/") || glob.starts_with("./") {
        glob.to_owned()
    } else {
        format!("**/{glob}")
    }
}

fn switch(draft: &mut Draft, key: &str, value: &Value) {
    let is_on = match value {
        Value::Bool(is_on) => *is_on,
        _ if key == "ignoreIdentifiers" && *value == "consistent" => {
            *draft.at(&["duplicates", "normalization", "consistentIdentifiers"]) = true.into();
            true
        }
        _ => return draft.mistyped(key, "true or false"),
    };
    let targets: &[&[&str]] = match key {
        "skipLocal" => &[&["duplicates", "skipLocal"]],
        "noSymlinks" => &[&["duplicates", "ignoreSymlinks"]],
        "ignoreIdentifiers" => &[&["duplicates", "normalization", "ignoreIdentifiers"]],
        _ => &[
            &["duplicates", "normalization", "ignoreStringValues"],
            &["duplicates", "normalization", "ignoreNumericValues"],
        ],
    };
    for target in targets {
        *draft.at(target) = is_on.into();
    }
}

fn mode(draft: &mut Draft, value: &Value) {
    match value.as_str() {
        Some("strict" | "mild") => *draft.at(&["duplicates", "mode"]) = value.clone(),
        Some("weak") => {
            *draft.at(&["duplicates", "mode"]) = "mild".into();
            let reason = "jscpd's `weak` skips comments, as fallow's `mild` does, so it became `mild`.";
            draft.note("mode", reason, "Set `duplicates.mode` to `weak` only to let strings differ too.");
        }
        _ => draft.mistyped("mode", "strict, mild or weak"),
    }
}

fn without_counterpart(key: &str) -> (&'static str, &'static str) {
    match key {
        "reporters" | "reportersOptions" | "output" | "absolute" | "silent" | "verbose" | "blame" => {
            ("fallow chooses its output on the command line.", "Pass --format to `fallow dupes`.")
        }
        "path" | "pattern" | "format" | "formatsExts" => {
            ("fallow compares all source files of the project.", "List the files to leave out in `duplicates.ignore`.")
        }
        "gitignore" => ("fallow always leaves out what git ignores.", "Nothing to do, unless it was false."),
        "maxSize" | "maxLines" => ("fallow has one size limit for all analyses.", "Set FALLOW_MAX_FILE_SIZE, in MB."),
        "exitCode" => ("The severity of a rule decides the exit code.", "Set `rules.code-duplication` to `error`."),
        "ignorePattern" => ("fallow skips no code by pattern.", "Use a suppression comment or `duplicates.ignore`."),
        _ => ("fallow has no such setting.", "See `duplicates` in `fallow config-schema` for what it has."),
    }
}
