//! Puts our command in front of the one that simple-git-hooks writes into the hook.

use fallow_host::{Error, SlashPath};
use fallow_project::parse_jsonc;
use jsonc_parser::cst::CstInputValue;

use super::Job;
use super::git::{Entry, Manager};
use crate::agent::json;
use crate::files::File;

const NAME: &str = "simple-git-hooks";
const HOOK: &str = "pre-commit";

pub(super) fn find(job: &Job, top: &SlashPath) -> Option<Manager> {
    let in_folder = |dir: &SlashPath| {
        let names =
            ["cjs", "js", "mjs", "json"].map(|extension| [".", ""].map(|dot| format!("{dot}{NAME}.{extension}")));
        let own_file = names.iter().flatten().map(|name| dir.join(name)).find(|path| job.machine.exists(path));
        own_file.or_else(|| {
            let manifest = dir.join("package.json");
            let text = job.machine.host.read_text(&manifest, u64::MAX).ok()?;
            parse_jsonc::<serde_json::Value>(&text).ok()?.get(NAME).map(|_| manifest)
        })
    };
    let config = in_folder(top).or_else(|| in_folder(&job.machine.root))?;
    Some(Manager { name: NAME, config, next_step: "Run `simple-git-hooks` to bring git's hooks up to date.", edit })
}

fn edit(file: &File, entry: &Entry, is_wanted: bool) -> Result<Option<String>, Error> {
    if !file.shown.ends_with(".json") {
        return Ok(None);
    }
    let (root, top) = json::tree(file)?;
    let hooks = if file.shown.ends_with("package.json") { top.object_value(NAME) } else { Some(top) };
    let Some(hooks) = hooks else { return Ok(None) };
    let lead = format!("{} || exit 1; ", entry.command);
    let hook = hooks.get(HOOK);
    let old = hook.as_ref().and_then(|hook| hook.value()?.as_string_lit()?.decoded_value().ok());
    match (hook, old) {
        (None, _) if is_wanted => _ = hooks.append(HOOK, CstInputValue::String(entry.command.clone())),
        (Some(hook), Some(old)) if is_wanted => hook.set_value(CstInputValue::String(lead + &old)),
        (Some(hook), Some(old)) if old == entry.command => hook.remove(),
        (Some(hook), Some(old)) if old.contains(&lead) => hook.set_value(CstInputValue::String(old.replace(&lead, ""))),
        _ => return Ok(None),
    }
    Ok(Some(root.to_string()))
}
