//! Commands of two words, such as `docs check`. The first names an earlier command, or a group, which does
//! nothing by itself.

use clap::{ArgMatches, Command};

/// Each group, and what it is for.
const GROUPS: &[(&str, &str)] = &[
    ("coverage", "Learn from a running program which code is hot and which never runs"),
    ("docs", "Find the docs that a change makes false"),
];

pub(crate) fn is_group(word: &str) -> bool {
    GROUPS.iter().any(|(name, _)| *name == word)
}

/// Moves each command whose name has two words into its group, which stands where its first command stood.
/// Commands and groups alike pass through `finish`, with the command above them.
pub(crate) fn nest(
    flat: Vec<(&'static str, Command)>,
    bare: &Command,
    finish: impl Fn(Command, &Command) -> Command,
) -> Vec<Command> {
    let mut commands: Vec<Command> = Vec::new();
    for (name, command) in flat {
        let command = finish(command, bare);
        let Some((first, second)) = name.split_once(' ') else {
            commands.push(command);
            continue;
        };
        let at = commands.iter().position(|group| group.get_name() == first).unwrap_or_else(|| {
            let &(name, summary) = GROUPS.iter().find(|(name, _)| *name == first).expect("the group is described");
            commands.push(finish(Command::new(name).about(summary), bare));
            commands.len() - 1
        });
        let command = finish(command, &commands[at]);
        commands[at] = std::mem::take(&mut commands[at]).subcommand(command.name(second));
    }
    commands
}

/// Every command that runs something, with all its words.
pub(crate) fn leaves(fallow: &Command) -> Vec<(String, &Command)> {
    let mut leaves = Vec::new();
    for command in fallow.get_subcommands() {
        let name = command.get_name();
        leaves.extend((!is_group(name)).then(|| (name.to_owned(), command)));
        leaves.extend(command.get_subcommands().map(|it| (format!("{name} {}", it.get_name()), it)));
    }
    leaves
}

/// The command that the first of `words` name, and its name; for the bare run, that is empty.
pub(crate) fn find<'a, 'w>(fallow: &'a Command, words: impl IntoIterator<Item = &'w str>) -> (String, &'a Command) {
    let (mut names, mut command) = (Vec::new(), fallow);
    for word in words {
        let Some(inner) = command.find_subcommand(word) else { break };
        names.push(inner.get_name());
        command = inner;
    }
    (names.join(" "), command)
}

/// The command that was typed.
pub(crate) struct Typed<'a> {
    /// All its words; empty for the bare run.
    pub name: String,
    pub command: &'a Command,
    pub matches: &'a ArgMatches,
}

impl<'a> Typed<'a> {
    pub fn of(fallow: &'a Command, matches: &'a ArgMatches) -> Self {
        let (name, command) = find(fallow, steps(matches).map(|(word, _)| word));
        Self { name, command, matches: steps(matches).last().map_or(matches, |(_, matches)| matches) }
    }
}

/// Each word of the typed command, with what follows it.
pub(crate) fn steps(matches: &ArgMatches) -> impl Iterator<Item = (&str, &ArgMatches)> {
    std::iter::successors(matches.subcommand(), |(_, matches)| matches.subcommand())
}
