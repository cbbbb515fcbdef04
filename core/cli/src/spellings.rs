//! Other ways to type a command. Each operation has one subcommand; scripts in use reach some through a flag of another.

/// `fallow COMMAND --FLAG VALUE` means `fallow MEANS VALUE`.
pub(crate) struct Spelling {
    pub commands: &'static [&'static str],
    pub flag: &'static str,
    pub means: &'static str,
}

const DEAD_CODE: &[&str] = &["dead-code", "check"];

pub(crate) const SPELLINGS: &[Spelling] = &[
    Spelling { commands: DEAD_CODE, flag: "--trace", means: "trace-export" },
    Spelling { commands: DEAD_CODE, flag: "--symbol-impact", means: "symbol-impact" },
    Spelling { commands: DEAD_CODE, flag: "--trace-file", means: "trace-file" },
    Spelling { commands: DEAD_CODE, flag: "--trace-dependency", means: "trace-dependency" },
    Spelling { commands: DEAD_CODE, flag: "--impact-closure", means: "impact-closure" },
    Spelling { commands: &["audit"], flag: "--brief", means: "review" },
    Spelling { commands: &["review"], flag: "--brief", means: "review" },
    Spelling { commands: &["dupes"], flag: "--trace", means: "trace-clone" },
    Spelling { commands: &["trace"], flag: "--path", means: "trace-path" },
    Spelling { commands: &["trace"], flag: "--dependency", means: "trace-dependency" },
    Spelling { commands: &["coverage analyze"], flag: "--cloud", means: "coverage cloud" },
    Spelling { commands: &["coverage analyze"], flag: "--runtime-coverage-cloud", means: "coverage cloud" },
];

pub(crate) fn respell(mut args: Vec<String>) -> Vec<String> {
    // A group has commands of its own with such names as `check`.
    let is_in_group = args.first().is_some_and(|word| crate::nesting::is_group(word));
    if args.first().is_some_and(|word| word == "workspaces") {
        args.splice(..1, ["list".to_owned(), "--workspaces".to_owned()]);
    }
    // Whoever names an output file for `viz` means the page, not the line that says where it is.
    if args.first().is_some_and(|word| word == "viz") {
        for word in args.iter_mut().take_while(|word| **word != "--") {
            if let Some(rest) = word.strip_prefix("--output-file").or_else(|| word.strip_prefix("-o")) {
                let joint = if rest.is_empty() || rest.starts_with('=') { "" } else { "=" };
                *word = format!("--out{joint}{rest}");
            }
        }
    }
    let options = &args[..args.iter().position(|word| word == "--").unwrap_or(args.len())];
    let found = SPELLINGS.iter().find_map(|spelling| {
        let length = spelling.commands[0].split(' ').count();
        let start = options.windows(length).position(|words| spelling.commands.contains(&words.join(" ").as_str()));
        let command = start.filter(|&start| start == 0 || !is_in_group).map(|start| start..start + length)?;
        let flag = options.iter().position(|word| word.split('=').next() == Some(spelling.flag))?;
        (command.end <= flag).then_some((command, flag, spelling.means))
    });
    let is_type_aware = options.iter().any(|word| word.starts_with("--type-aware"));
    if let Some((command, flag, means)) = found {
        let means = if means == "trace-export" && is_type_aware { "trace-symbol" } else { means };
        let attached = args[flag].split_once('=').map(|(_, value)| value.to_owned());
        args.splice(flag..=flag, attached);
        args.splice(command, means.split(' ').map(str::to_owned));
    }
    args
}
