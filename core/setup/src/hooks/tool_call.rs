//! Reads the shell command that an agent is about to run, and tells which audits cover what it commits or pushes.

use fallow_host::{Error, ErrorCode, Host, SlashPath};
use serde_json::Value;

use super::HookAudit;

/// Words after which the next may still be the program.
const LEADS: &[&str] =
    &["env", "command", "exec", "time", "sudo", "nohup", "if", "then", "else", "elif", "do", "while", "!", "{"];
const GIT_VALUE_FLAGS: &[&str] = &["-c", "--git-dir", "--work-tree", "--namespace", "--config-env"];
const MESSAGE_FLAGS: &[&str] = &["-m", "-qm", "-sm", "--message", "-F", "--file"];
/// With only these, a commit takes the index as it is.
const INDEX_FLAGS: &[&str] = &["-q", "--quiet", "-s", "--signoff", "-n", "--no-verify", "--amend", "--no-edit"];

pub(super) fn audits(host: &dyn Host) -> Result<Vec<HookAudit>, Error> {
    let input = host.read_input(true).unwrap_or_default();
    if input.trim().is_empty() {
        return Ok(Vec::new());
    }
    let call: Value = serde_json::from_str(&input).map_err(|cause| {
        Error::new(ErrorCode::InvalidParameters, format!("standard input is no tool call: {cause}"))
            .with_help("Send the JSON of a PreToolUse event.")
    })?;
    let folder = host.cwd().join(call["cwd"].as_str().unwrap_or("."));
    let mut reader = Reader { folder, may_have_staged: false, audits: Vec::new() };
    reader.script(call["tool_input"]["command"].as_str().unwrap_or_default());
    Ok(reader.audits)
}

struct Reader {
    folder: SlashPath,
    /// An earlier command of the same call can have changed the index, which the hook runs too early to see.
    may_have_staged: bool,
    audits: Vec<HookAudit>,
}

impl Reader {
    fn script(&mut self, script: &str) {
        for words in commands(script) {
            let is_lead = |word: &&str| LEADS.contains(word) || word.contains('=') || word.starts_with('-');
            let words: Vec<&str> = words.iter().map(String::as_str).skip_while(is_lead).collect();
            let Some((program, args)) = words.split_first() else { continue };
            match (program.rsplit('/').next().unwrap_or_default(), args) {
                ("cd" | "pushd", [.., folder]) => {
                    self.folder = self.folder.join(folder);
                    continue;
                }
                ("sh" | "bash" | "zsh", [flags, script, ..]) if flags.ends_with('c') => self.script(script),
                ("git" | "git.exe", _) => self.git(self.folder.clone(), args),
                _ => {}
            }
            self.may_have_staged = true;
        }
    }

    fn git(&mut self, folder: SlashPath, args: &[&str]) {
        let change = match args {
            ["-C", path, rest @ ..] => return self.git(folder.join(path), rest),
            [flag, _, rest @ ..] if GIT_VALUE_FLAGS.contains(flag) => return self.git(folder, rest),
            [flag, rest @ ..] if flag.starts_with('-') => return self.git(folder, rest),
            ["commit", rest @ ..] if !self.may_have_staged && takes_only_index(rest) => "staged",
            ["commit", ..] => "uncommitted",
            ["push", ..] => "branch",
            _ => return,
        };
        let audit = HookAudit { change, folder: folder.to_string() };
        if !self.audits.contains(&audit) {
            self.audits.push(audit);
        }
    }
}

fn takes_only_index(args: &[&str]) -> bool {
    match args {
        [] => true,
        [flag, _, rest @ ..] if MESSAGE_FLAGS.contains(flag) => takes_only_index(rest),
        [flag, rest @ ..] => (INDEX_FLAGS.contains(flag) || flag.starts_with("--message=")) && takes_only_index(rest),
    }
}

/// The words of each simple command. It takes any text, where a real lexer would give up on an open quote.
fn commands(script: &str) -> Vec<Vec<String>> {
    let script = without_documents(script);
    let (mut commands, mut words, mut word) = (Vec::new(), Vec::new(), None::<String>);
    let (mut characters, mut quote) = (script.chars().chain(['\n']), None);
    while let Some(character) = characters.next() {
        match (quote, character) {
            (Some(open), _) if open == character => quote = None,
            (None | Some('"'), '\\') => {
                characters.next().filter(|&next| next != '\n').inspect(|&next| word.get_or_insert_default().push(next));
            }
            (None, '\'' | '"') => {
                quote = Some(character);
                word.get_or_insert_default();
            }
            (None, ' ' | '\t' | '\r') => words.extend(word.take()),
            (None, '#') if word.is_none() => {
                characters.find(|&next| next == '\n');
                commands.push(std::mem::take(&mut words));
            }
            (None, ';' | '&' | '|' | '(' | ')' | '`' | '\n') => {
                words.extend(word.take());
                commands.push(std::mem::take(&mut words));
            }
            _ => word.get_or_insert_default().push(character),
        }
    }
    commands.push(words);
    commands
}

/// Drops the text of here-documents, in which agents write commit messages and files.
fn without_documents(script: &str) -> String {
    let (mut lines, mut kept) = (script.lines(), Vec::new());
    while let Some(line) = lines.next() {
        kept.push(line);
        let Some((_, opening)) = line.split_once("<<") else { continue };
        let mut words =
            opening.trim_start_matches(['-', ' ', '\'', '"']).split(|it: char| !it.is_alphanumeric() && it != '_');
        let delimiter = words.next().filter(|word| !word.is_empty());
        if let Some(length) = lines.clone().position(|line| Some(line.trim()) == delimiter) {
            lines.nth(length);
        }
    }
    kept.join("\n")
}
