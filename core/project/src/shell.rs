//! Finds the programs that a piece of shell runs, through wrappers, `cd` and nested quoting.

use fallow_host::SlashPath;

const MAX_NESTING: u8 = 4;
const KEYWORDS: &[&str] =
    &["if", "then", "else", "elif", "do", "while", "until", "!", "{", "}", "export", "RUN", "CMD", "ENTRYPOINT"];

/// Programs that run the rest of their arguments as a command, each with its flags that take a value.
const WRAPPERS: &[(&str, &[&str])] = &[
    ("npx", &["-p", "--package"]),
    ("pnpx", &[]),
    ("bunx", &["-p", "--package"]),
    ("env", &["-u"]),
    ("exec", &[]),
    ("time", &[]),
    ("sudo", &["-u"]),
    ("nohup", &[]),
    ("xargs", &["-n", "-I", "-P"]),
    ("xvfb-run", &["-s"]),
    ("cross-env", &[]),
    ("cross-env-shell", &[]),
    ("dotenv", &["-e", "-c", "-v"]),
    ("env-cmd", &["-f", "-e"]),
    ("nyc", &["-r", "--reporter"]),
    ("c8", &["-r", "--reporter"]),
    ("corepack", &[]),
];
/// Programs whose arguments are each a whole command.
const MULTIPLEXERS: &[&str] =
    &["concurrently", "conc", "sh", "bash", "zsh", "start-server-and-test", "start-test", "cross-env-shell"];
/// Flags whose value is a command.
const COMMAND_FLAGS: &[&str] = &["--exec", "-x", "-c", "--command", "--onSuccess", "--on-success", "--call", "--"];
const PACKAGE_MANAGERS: &[&str] = &["npm", "pnpm", "yarn", "bun"];
const MANAGER_DIR_FLAGS: &[&str] = &["-C", "--dir", "--cwd", "--prefix"];
const MANAGER_VALUE_FLAGS: &[&str] = &["--filter", "-F", "--workspace", "workspace", "--package"];
const MANAGER_COMMANDS: &[&str] = &[
    "install",
    "i",
    "ci",
    "add",
    "remove",
    "uninstall",
    "update",
    "up",
    "upgrade",
    "link",
    "publish",
    "pack",
    "version",
    "audit",
    "config",
    "init",
    "create",
    "view",
    "info",
    "why",
    "dlx",
    "workspaces",
    "set",
    "cache",
    "store",
    "dedupe",
];
/// Programs that print, move or inspect their arguments rather than use them.
const INERT: &[&str] = &[
    "echo", "printf", "cat", "rm", "mv", "mkdir", "touch", "ls", "grep", "sed", "awk", "git", "gh", "curl", "wget",
    "test", "[", "[[", "exit", "true", "false", "set", "sleep", "find", "diff", "tar", "zip", "head", "tail", "wc",
    "tee", "jq", "for", "fi", "done", "case", "esac", "read", "local", "return", "pwd", "sort", "cut", "tr", "date",
    "dirname", "basename",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Invocation {
    /// As written, which may be a path. A package manager's script is listed too, since we cannot tell it from a binary.
    pub program: String,
    /// With `--flag=value` split in two.
    pub arguments: Vec<String>,
    pub cwd: SlashPath,
}

pub(crate) fn invocations(script: &str, cwd: &SlashPath) -> Vec<Invocation> {
    let mut found = Vec::new();
    read_script(script, cwd, MAX_NESTING, &mut found);
    found
}

fn read_script(script: &str, start: &SlashPath, nesting: u8, found: &mut Vec<Invocation>) {
    let Some(nesting) = nesting.checked_sub(1) else { return };
    let mut cwd = start.clone();
    for words in simple_commands(&without_here_documents(script)) {
        match words.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
            ["cd" | "pushd", dir, ..] if !dir.contains('$') && *dir != "-" => cwd = cwd.join(dir),
            ["cd" | "pushd" | "popd", ..] => cwd = start.clone(),
            words => read_command(words, cwd.clone(), nesting, found),
        }
    }
}

fn read_command<'w>(mut words: &'w [&'w str], mut cwd: SlashPath, nesting: u8, found: &mut Vec<Invocation>) {
    while let [first, rest @ ..] = words {
        words = rest;
        let program = first.trim_start_matches(['@', '-']).rsplit("node_modules/.bin/").next().unwrap_or(first);
        let program = if first.starts_with('@') && first.contains('/') { first } else { program };
        if let Some((variable, value)) = first.split_once('=').filter(|(name, _)| !name.contains(' ')) {
            if variable == "NODE_OPTIONS" {
                read_script(&format!("node {value}"), &cwd, nesting, found);
            }
        } else if first.contains(' ') {
            read_script(first, &cwd, nesting, found);
        } else if INERT.contains(&program) {
            return;
        } else if let Some((_, value_flags)) = WRAPPERS.iter().find(|(name, _)| *name == program) {
            let own = flag_count(rest, value_flags);
            found.push(invocation(program, &rest[..own], &cwd));
            words = &rest[own..];
        } else if PACKAGE_MANAGERS.contains(&program) {
            found.push(invocation(program, &[], &cwd));
            words = manager_command(program, rest, &mut cwd, found);
        } else if !KEYWORDS.contains(first) {
            let call = invocation(program, rest, &cwd);
            let after_flag =
                call.arguments.windows(2).enumerate().filter(|(_, pair)| COMMAND_FLAGS.contains(&pair[0].as_str()));
            let mut nested: Vec<String> =
                after_flag.map(|(at, _)| call.arguments[at + 1..].join(" ")).take(2).collect();
            if MULTIPLEXERS.contains(&program) {
                nested = call.arguments.iter().filter(|word| !word.starts_with('-')).cloned().collect();
            }
            found.push(call);
            return nested.iter().for_each(|command| read_script(command, &cwd, nesting, found));
        }
    }
}

/// What is left to run after a package manager's own words.
fn manager_command<'w>(
    manager: &str,
    mut words: &'w [&'w str],
    cwd: &mut SlashPath,
    found: &mut Vec<Invocation>,
) -> &'w [&'w str] {
    let mut runs_anything = manager != "npm";
    loop {
        words = match words {
            [flag, dir, rest @ ..] if MANAGER_DIR_FLAGS.contains(flag) => {
                *cwd = cwd.join(dir);
                rest
            }
            [flag, _, rest @ ..] if MANAGER_VALUE_FLAGS.contains(flag) => rest,
            [flag, rest @ ..] if flag.starts_with('-') && manager != "bun" => rest,
            ["exec" | "x", rest @ ..] => {
                runs_anything = true;
                rest
            }
            ["run" | "run-script", rest @ ..] if matches!(manager, "yarn" | "bun") => rest,
            // Bun is also a runtime, a test runner and a bundler.
            [first, ..]
                if manager == "bun"
                    && (first.starts_with('-') || first.contains('.') || matches!(*first, "test" | "build")) =>
            {
                found.push(invocation(manager, words, cwd));
                return &[];
            }
            [first, ..] if runs_anything && *first != "run" && !MANAGER_COMMANDS.contains(first) => return words,
            _ => return &[],
        };
    }
}

fn flag_count(words: &[&str], value_flags: &[&str]) -> usize {
    let mut count = 0;
    while let Some(flag) = words.get(count).filter(|word| word.starts_with('-')) {
        count += 1 + usize::from(value_flags.contains(flag));
    }
    count.min(words.len())
}

fn invocation(program: &str, words: &[&str], cwd: &SlashPath) -> Invocation {
    let split = |word: &&str| {
        word.splitn(if word.starts_with('-') { 2 } else { 1 }, '=').map(str::to_owned).collect::<Vec<_>>()
    };
    // `npx tool@1.2.3`
    let program = program
        .match_indices('@')
        .find(|(at, _)| *at > 0 && !program[*at..].contains('/'))
        .map_or(program, |(at, _)| &program[..at]);
    Invocation { program: program.to_owned(), arguments: words.iter().flat_map(split).collect(), cwd: cwd.clone() }
}

/// The text between `cat <<END` and `END` is data.
fn without_here_documents(script: &str) -> String {
    let mut end = None;
    let is_code = |line: &&str| {
        let was_code = end.is_none();
        end.take_if(|word: &mut String| line.trim() == word);
        if let Some((_, rest)) = line
            .split_once("<<")
            .filter(|(command, _)| was_code && command.split_whitespace().any(|word| word == "cat"))
        {
            end = rest
                .split([' ', '-', '\'', '"', '\r', '\n'])
                .find(|word| !word.is_empty())
                .filter(|word| !word.starts_with('<'))
                .map(str::to_owned);
        }
        was_code
    };
    script.split_inclusive('\n').filter(is_code).collect()
}

/// Splits at operators, line ends and substitutions, and takes the quotes off words. Redirections are dropped.
fn simple_commands(script: &str) -> Vec<Vec<String>> {
    let mut commands = vec![Vec::new()];
    let (mut word, mut quote, mut is_redirect) = (String::new(), None, false);
    let mut chars = script.chars().chain(['\n']).peekable();
    while let Some(c) = chars.next() {
        match (quote, c) {
            (None | Some('"'), '\\') if chars.peek().is_some_and(|next| !next.is_alphanumeric()) => {
                let escaped = chars.next().filter(|next| !matches!(next, '\r' | '\n'));
                _ = chars.next_if(|next| escaped.is_none() && *next == '\n');
                word.extend(escaped);
            }
            (Some(open), _) if c == open => quote = None,
            (Some(_), _) => word.push(c),
            (None, '\'' | '"') => quote = Some(c),
            (None, '#') if word.is_empty() => while chars.next_if(|next| *next != '\n').is_some() {},
            (None, ' ' | '\t' | '\r' | '>' | '\n' | ';' | '&' | '|' | '(' | ')' | '`') => {
                if let Some(command) =
                    commands.last_mut().filter(|_| !word.is_empty() && !std::mem::take(&mut is_redirect))
                {
                    command.push(word.clone());
                }
                word.clear();
                is_redirect |= c == '>';
                if !matches!(c, ' ' | '\t' | '\r' | '>') {
                    is_redirect = false;
                    commands.push(Vec::new());
                }
            }
            (None, _) => word.push(c),
        }
    }
    commands
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(script: &str) -> Vec<String> {
        let describe = |call: Invocation| {
            format!("{}: {} {}", call.cwd, call.program, call.arguments.join(" ")).trim_end().to_owned()
        };
        invocations(script, &SlashPath::default()).into_iter().map(describe).collect()
    }

    #[test]
    fn wrappers_and_folders_are_followed() {
        assert_eq!(
            run("cd web && CI=1 npx -y cross-env A=b vite@6 build --config=x.ts > out.js # tsc"),
            ["web: npx -y", "web: cross-env", "web: vite build --config x.ts"]
        );
        assert_eq!(run("pnpm -C api exec tsx a.ts; npm run lint"), [".: pnpm", "api: tsx a.ts", ".: npm"]);
    }

    #[test]
    fn quoted_commands_run_but_printed_words_do_not() {
        assert_eq!(run("echo 'tsc a.js' && sh -c \"node \\\r\n b.js\""), [".: sh -c node  b.js", ".: node b.js"]);
    }
}
