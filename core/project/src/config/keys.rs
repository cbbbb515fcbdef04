//! Tells the keys that work from those that only load and those that are mistakes.

use fallow_host::SlashPath;
use serde_json::Value;

use super::{duplicates, health};
use crate::{Diagnostic, DiagnosticKind};

const KEYS: &[&str] = &[
    "$schema",
    "entry",
    "dynamicallyLoaded",
    "supportEntry",
    "ignorePatterns",
    "ignoreDependencies",
    "usedClassMembers",
    "rules",
    "production",
    "includeEntryExports",
    "showCascade",
    "plugins",
    "framework",
    "duplicates",
    "health",
];

/// Keys that configs in use may hold, and that have no effect here.
const PENDING_KEYS: &[&str] = &[
    "minimumVersion",
    "extends",
    "sealed",
    "ignoreFindings",
    "ignoreBinaries",
    "ignoreUnresolvedImports",
    "ignoreCommandEntries",
    "ignoreExports",
    "ignoreExportsUsedInFile",
    "keepExportTags",
    "ignoreDecorators",
    "ignoreCatalogReferences",
    "ignoreDependencyOverrides",
    "overrides",
    "failOnParseError",
    "autoImports",
    "workspaces",
    "publicPackages",
    "rulePacks",
    "boundaries",
    "audit",
    "baselines",
    "regression",
    "flags",
    "security",
    "resolve",
    "codeowners",
    "cache",
    "circularDependencies",
    "unusedComponentProps",
    "typeAware",
    "similarCode",
    "fix",
    "markupExtensions",
    "sharedStateAllowlist",
    "effect",
    "mutation",
];

/// Gives a remark for each key without effect, or the cause and remedy for the first unknown one.
pub(super) fn check(config: &Value, path: &SlashPath) -> Result<Vec<Diagnostic>, (String, String)> {
    if !config.is_object() {
        return Err(("the config is not an object".to_owned(), "Write it as { \"entry\": [...] }.".to_owned()));
    }
    let sections = [
        ("", config, KEYS, PENDING_KEYS),
        ("duplicates.", &config["duplicates"], duplicates::KEYS, duplicates::PENDING_KEYS),
        ("health.", &config["health"], health::KEYS, health::PENDING_KEYS),
    ];
    let mut remarks = Vec::new();
    for (prefix, section, known, pending) in sections {
        for key in section.as_object().into_iter().flat_map(|section| section.keys()) {
            if pending.contains(&key.as_str()) {
                let message = format!("The key `{prefix}{key}` is not supported and has no effect.");
                remarks.push(Diagnostic::remark(path, DiagnosticKind::UnsupportedConfigKey, message));
            } else if !known.contains(&key.as_str()) {
                let help = match nearest(key, known.iter().chain(pending).copied()) {
                    Some(meant) => format!("Did you mean `{prefix}{meant}`?"),
                    None => format!("Remove it. The keys here are: {}.", known.join(", ")),
                };
                return Err((format!("unknown key `{prefix}{key}`"), help));
            }
        }
    }
    Ok(remarks)
}

/// The name that `written` is most likely a slip for.
pub fn nearest<'a>(written: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let scored = names.map(|name| (strsim::jaro_winkler(&written.to_lowercase(), &name.to_lowercase()), name));
    scored.filter(|(likeness, _)| *likeness > 0.82).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}
