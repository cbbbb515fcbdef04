//! Spells the command that repeats this run, or one section of it, in full.

use std::cell::OnceCell;

use clap::{ArgMatches, Command};
use fallow_api::shell;

use crate::args::{self, FOLDER, typed_flags};
use crate::nesting::{self, Typed};

/// Flags that shape only the run they were typed for. The root is added apart, since it may have been a PATH.
const NOT_REPEATED: &[&str] = &[
    "dry-run",
    "yes",
    "top",
    "all",
    "summary",
    "quiet",
    "ci",
    "performance",
    "blast-radius",
    "importance",
    "output-file",
    "json-file",
    "sarif-file",
    "root",
];

pub(crate) struct Rerun<'a> {
    /// It has the flags of the typed command alone.
    grammar: &'a Command,
    whole_grammar: OnceCell<Command>,
    matches: &'a ArgMatches,
    root: Option<&'a str>,
}

impl<'a> Rerun<'a> {
    pub fn new(grammar: &'a Command, matches: &'a ArgMatches, root: Option<&'a str>) -> Self {
        Self { grammar, whole_grammar: OnceCell::new(), matches, root }
    }

    /// `fallow WORDS`, with those typed flags that the command accepts. The bare run's `--dupes-mode` becomes the
    /// `--mode` of `dupes`. The first of `words` may hold both words of a command.
    pub fn command(&self, words: &[&str]) -> String {
        let spread = words.iter().take(1).flat_map(|name| name.split(' ')).chain(words.iter().skip(1).copied());
        let mut line: Vec<String> = spread.map(str::to_owned).collect();
        let Typed { command: source, matches, .. } = Typed::of(self.grammar, self.matches);
        let (name, _) = nesting::find(self.grammar, line.iter().map(String::as_str));
        let prefix = format!("{name}-");

        for (flag, arg) in typed_flags(source, matches) {
            let flag = flag.strip_prefix(&prefix).unwrap_or(flag);
            let is_left_out = NOT_REPEATED.contains(&flag) || words.contains(&format!("--{flag}").as_str());
            if is_left_out || !self.accepts(&name, flag) {
                continue;
            }
            if arg.get_num_args().is_some_and(|range| range.takes_values()) {
                let values = matches.get_raw(arg.get_id().as_str()).into_iter().flatten();
                line.extend(values.flat_map(|value| shell::flag(flag, &value.to_string_lossy())));
            } else {
                line.push(format!("--{flag}"));
            }
        }
        line.extend(self.root.into_iter().flat_map(|root| shell::flag("root", root)));
        shell::command(&line)
    }

    fn accepts(&self, command: &str, flag: &str) -> bool {
        let (_, command) = nesting::find(self.whole_grammar.get_or_init(args::command), command.split(' '));
        let shared = self.grammar.get_arguments().filter(|arg| arg.is_global_set());
        command.get_arguments().chain(shared).any(|arg| arg.get_long() == Some(flag))
    }

    pub fn is(&self, command: &str) -> bool {
        Typed::of(self.grammar, self.matches).name == command
    }

    /// The command that was typed, with nothing cut.
    pub fn in_full(&self) -> String {
        self.again_with(&["--all"])
    }

    /// The command that was typed, with its operands, and `flags` besides.
    pub fn again_with(&self, flags: &[&str]) -> String {
        let Typed { name, command, matches } = Typed::of(self.grammar, self.matches);
        let operands = command.get_positionals().filter(|arg| arg.get_id() != FOLDER);
        let typed = operands.filter_map(|arg| matches.get_raw(arg.get_id().as_str())).flatten();
        let words: Vec<&str> = name.split_terminator(' ').chain(typed.filter_map(|word| word.to_str())).collect();
        self.command(&[&words, flags].concat())
    }
}
