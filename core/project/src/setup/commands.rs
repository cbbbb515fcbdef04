//! The files and packages that one command uses.

use fallow_host::SlashPath;
use fallow_syntax::Language;
use rustc_hash::FxHashMap;

use super::{Mention, Origin, Pending, Uses};
use crate::plugins::{self, Plugin};
use crate::shell::Invocation;
use crate::{PackageId, Project, Resolver};

/// Programs that take a script's path without its extension, or its folder.
const RUNTIMES: &[&str] =
    &["node", "tsx", "ts-node", "bun", "deno", "nodemon", "babel-node", "esno", "jiti", "vite-node", "electron"];
const SYSTEM_COMMANDS: &[&str] = &[
    "node",
    "npm",
    "npx",
    "pnpm",
    "pnpx",
    "yarn",
    "bun",
    "bunx",
    "deno",
    "corepack",
    "sh",
    "bash",
    "zsh",
    "env",
    "exec",
    "time",
    "cp",
    "ln",
    "chmod",
    "xargs",
    "make",
    "docker",
    "docker-compose",
    "python",
    "python3",
    "cargo",
    "go",
    "open",
    "kill",
];
/// Flags whose value is written, skipped or watched rather than run.
const PASSIVE_FLAGS: &[&str] =
    &["-o", "--out", "--outfile", "--output", "--out-file", "--ignore", "--ignore-pattern", "--exclude", "--ext"];
const LOADING_FLAGS: &[&str] =
    &["-c", "--config", "-r", "--require", "--import", "--plugin", "--format", "-f", "--rulesdir"];

/// The plugin behind each known command.
pub(super) struct Tools<'a>(FxHashMap<&'a str, (&'a Plugin, &'a str)>);

impl<'a> Tools<'a> {
    pub fn new(project: &'a Project) -> Self {
        let plugins = plugins::built_in().iter().chain(&project.plugins);
        Self(
            plugins
                .flat_map(|plugin| {
                    plugin.binaries.iter().map(move |(binary, package)| (binary.as_str(), (plugin, package.as_str())))
                })
                .collect(),
        )
    }
}

pub(super) fn look_up(
    project: &Project,
    resolver: &Resolver,
    tools: &Tools,
    call: &Invocation,
    package: PackageId,
    pending: &Pending,
    uses: &mut Uses,
) {
    // A pattern of a `case` statement stands where a program would.
    if call.program.contains('*') || call.program.ends_with('/') {
        return;
    }
    let tool = tools.0.get(call.program.as_str());
    let is_unknown = tool.is_none()
        && matches!(pending.origin, Origin::Script(_))
        && !call.program.contains(['/', '.', '$', ':'])
        && !SYSTEM_COMMANDS.contains(&call.program.as_str());
    let kind = if is_unknown { Mention::UnknownBinary } else { Mention::Binary };
    for user in [package, project.packages.owner(&call.cwd).id] {
        uses.mention_as(kind, user, &call.program);
        if let Some((_, provider)) = tool {
            uses.mention(user, provider);
        }
    }
    let only_inspects = tool.is_some_and(|(plugin, _)| plugin.inspects_arguments);
    let takes_data = project.config.ignores_arguments_of(&call.program);
    let is_runtime = RUNTIMES.contains(&call.program.as_str());
    let flags = std::iter::once("").chain(std::iter::once("")).chain(call.arguments.iter().map(String::as_str));
    for (at, (word, flag)) in std::iter::once(&call.program).chain(&call.arguments).zip(flags).enumerate() {
        if word.starts_with('-')
            || PASSIVE_FLAGS.contains(&flag)
            || (at > 0 && only_inspects && !LOADING_FLAGS.contains(&flag))
        {
            continue;
        }
        let word = word.replace('\\', "/");
        if (at > 0 || word.contains('/')) && !word.contains('*') {
            // `--presets a,b` and `./node_modules/x/cli.js`
            word.split(',').for_each(|name| uses.mention(package, name.rsplit("node_modules/").next().unwrap_or(name)));
        }
        let has_extension = Language::of(&SlashPath::new(&word)).is_some() || word.ends_with('}');
        let is_data = takes_data && !matches!(flag, "-c" | "--config");
        if !is_data && (has_extension || (is_runtime && at > 0) || word.contains('/') && at == 0) {
            uses.enter(files_named(project, resolver, &word, &call.cwd, package), pending.role, &pending.origin);
        }
    }
}

fn files_named(
    project: &Project,
    resolver: &Resolver,
    word: &str,
    cwd: &SlashPath,
    package: PackageId,
) -> Vec<SlashPath> {
    // A variable at the start stands for some folder, most often one of those tried here.
    let path = word
        .rsplit_once('$')
        .map_or(word, |(_, rest)| rest.split_once('/').map_or("", |(_, path)| path))
        .trim_start_matches('/');
    if path.is_empty() {
        return Vec::new();
    }
    let find_from = |dir: &SlashPath| {
        let matched = project.listing.glob(dir, path);
        if matched.is_empty() { resolver.source_of(&dir.join(path)) } else { matched.into_iter().cloned().collect() }
    };
    let dirs = [cwd, &project.packages[package].dir, &SlashPath::default()];
    dirs.into_iter().map(find_from).find(|files| !files.is_empty()).unwrap_or_else(|| {
        // The working folder can be set where we do not look, as by a CI step or a `--filter`.
        if path.contains('*') || Language::of(&SlashPath::new(path)).is_none() {
            return Vec::new();
        }
        let ending = format!("/{}", path.trim_start_matches("./"));
        let below = project.listing.files_below(&project.packages[package].dir).iter().map(|file| &file.path);
        let matches: Vec<SlashPath> = below.filter(|file| file.ends_with(&ending)).cloned().collect();
        // A bare name such as `index.js` only tells when one file has it.
        if matches.len() == 1 || ending[1..].contains('/') { matches } else { Vec::new() }
    })
}
