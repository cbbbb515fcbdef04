//! Adds a command to lefthook's YAML by inserting lines, so that comments and layout stay.

use fallow_host::{Error, SlashPath};
use fallow_project::editing::line_ending;
use serde_json::Value;
use yaml_rust2::YamlLoader;

use super::Job;
use super::git::{Entry, Manager};
use crate::block;
use crate::files::File;

pub(super) fn find(job: &Job, top: &SlashPath) -> Option<Manager> {
    let names = ["yml", "yaml", "json", "jsonc", "toml"].into_iter().flat_map(|extension| {
        ["lefthook", ".lefthook", ".config/lefthook"].map(|stem| top.join(&format!("{stem}.{extension}")))
    });
    let config = names.into_iter().find(|path| job.machine.exists(path))?;
    Some(Manager {
        name: "lefthook",
        config,
        next_step: "Run `lefthook install` to bring git's hooks up to date.",
        edit,
    })
}

fn edit(file: &File, entry: &Entry, is_wanted: bool) -> Result<Option<String>, Error> {
    let text = file.text().unwrap_or_default();
    if !is_wanted {
        let rest = entry.markers.find(file)?.map(|range| block::put(text, range, "", line_ending(text)));
        // Someone may have put commands of their own under a key that the block holds.
        return Ok(rest.filter(|rest| other_commands(rest, entry) == other_commands(text, entry)));
    }
    let runs_ours = |text: &String| {
        let documents = YamlLoader::load_from_str(text).unwrap_or_default();
        let ours = documents.first().map(|top| &top["pre-commit"]["commands"][entry.name.as_str()]["run"]);
        ours.and_then(|run| run.as_str()) == Some(&entry.command)
    };
    let is_yaml = file.shown.ends_with(".yml") || file.shown.ends_with(".yaml");
    Ok(is_yaml.then(|| add(text, entry)).filter(runs_ours))
}

/// How many pre-commit commands are not ours; `None` if the text does not parse.
fn other_commands(text: &str, entry: &Entry) -> Option<usize> {
    let documents = YamlLoader::load_from_str(text).ok()?;
    let commands = documents.first().and_then(|top| top["pre-commit"]["commands"].as_hash());
    Some(commands.map_or(0, |all| all.keys().filter(|name| name.as_str() != Some(&entry.name)).count()))
}

/// Walks down the keys that are there, and writes the rest below the last of them.
fn add(text: &str, entry: &Entry) -> String {
    let content = |line: &str| line.split(" #").next().unwrap_or_default().trim().to_owned();
    let depth = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let mut inside: Vec<_> =
        block::lines(text).filter(|(_, line)| !line.trim().is_empty() && !line.trim().starts_with('#')).collect();
    let (mut at, mut indent) = (text.len(), 0);
    let keys = ["pre-commit:".to_owned(), "commands:".to_owned(), format!("{}:", Value::from(&*entry.name))];
    let mut missing = &keys[..];
    while let [key, rest @ ..] = missing
        && let Some(index) = inside.iter().position(|(_, line)| depth(line) == indent && content(line) == *key)
    {
        at = inside[index].0 + inside[index].1.len();
        inside = inside[index + 1..].iter().copied().take_while(|(_, line)| depth(line) > indent).collect();
        indent = inside.first().map_or(indent + 2, |(_, line)| depth(line));
        missing = rest;
    }
    let run = format!("run: {}", Value::from(&*entry.command));
    let nested = missing.iter().chain([&run]).enumerate().map(|(level, line)| "  ".repeat(level) + line + "\n");
    let lines = entry.markers.around(&nested.collect::<String>());
    let lines: String = lines.split_inclusive('\n').map(|line| " ".repeat(indent) + line).collect();
    block::put(text, at..at, &lines, line_ending(text))
}
