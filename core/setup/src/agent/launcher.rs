//! Finds a command that starts this very server and cannot download the registry's package of the same name.

use fallow_host::{Error, ErrorCode, SlashPath, decode};

use super::AgentScope;
use crate::machine::Machine;

const PROGRAM: &str = "fallow-mcp";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const SCRIPT: &str = "node_modules/fallow/npm/bin/fallow-mcp.js";
const PNP_MAP: &str = ".pnp.cjs";

const NPX: &[&str] = &["npx", "--no-install", "--package", "fallow", PROGRAM];
/// With that setting on, `pnpm exec` first installs whatever is out of date.
const PNPM: &[&str] = &["pnpm", "--config.verify-deps-before-run=false", "exec", PROGRAM];
/// Without `--silent`, Yarn 1 writes its banner into the protocol.
const YARN: &[&str] = &["yarn", "--silent", "run", PROGRAM];
/// From Yarn 2 on, a workspace sees the root's programs only on request.
const YARN_TOP_LEVEL: &[&str] = &["yarn", "run", "--top-level", PROGRAM];
const BUN: &[&str] = &["bun", "run", "--silent", "--no-install", PROGRAM];

type Runners = &'static [&'static [&'static str]];

const RUNNERS_BY_LOCKFILE: &[(&str, Runners)] = &[
    ("pnpm-lock.yaml", &[PNPM]),
    ("yarn.lock", &[YARN, YARN_TOP_LEVEL]),
    ("bun.lock", &[BUN]),
    ("bun.lockb", &[BUN]),
    ("package-lock.json", &[]),
];

/// How many of an entry's words start the server; the rest are the user's arguments to it.
/// `None` for a command that we cannot take apart, such as a wrapper script or a container.
pub(super) fn length_in(words: &[String]) -> Option<usize> {
    let stem =
        |word: &String| word.rsplit(['/', '\\']).next().and_then(|name| name.split('.').next()).map(str::to_owned);
    let stems: Vec<String> = words.iter().filter_map(stem).collect();
    let program = if stems.first()? == "cmd" { stems.get(2)? } else { &stems[0] };
    let is_known = [PROGRAM, "npx", "npm", "pnpm", "yarn", "bun", "bunx", "node"].contains(&program.as_str());
    stems.iter().position(|stem| stem == PROGRAM).filter(|_| is_known).map(|at| at + 1)
}

struct Candidate {
    written: Vec<String>,
    probed: Vec<String>,
}

impl Candidate {
    fn new(words: Vec<String>) -> Self {
        Self { written: words.clone(), probed: words }
    }
}

/// The words of the first command that answers `--version` as this build does.
pub(super) fn find(machine: &Machine, scope: AgentScope) -> Result<Vec<String>, Error> {
    let candidates: Vec<Candidate> = match scope {
        AgentScope::Project => {
            through_runners(machine).into_iter().chain(by_relative_path(machine)).chain(global(machine)).collect()
        }
        AgentScope::User => global(machine).into_iter().chain(by_full_path(machine)).collect(),
    };
    let mut failures = Vec::new();
    for Candidate { written, probed } in candidates {
        match probe(machine, &probed) {
            Ok(()) => return Ok(written),
            Err(cause) => failures.push(format!("`{}` {cause}", probed.join(" "))),
        }
    }
    let cause =
        if failures.is_empty() { "it is installed neither here nor globally".to_owned() } else { failures.join("; ") };
    Err(Error::new(ErrorCode::NoLauncher, format!("no command starts {PROGRAM} {VERSION}: {cause}")).with_help(
        format!(
            "Install this fallow with `npm install --save-dev path/to/fallow-{VERSION}.tgz`, or with --global, and try \
         again. The `fallow` on the npm registry is another program."
        ),
    ))
}

fn probe(machine: &Machine, words: &[String]) -> Result<(), String> {
    let args: Vec<&str> = words[1..].iter().map(String::as_str).chain(["--version"]).collect();
    let output = machine.host.run(&words[0], &args, &machine.root).map_err(|_| "cannot be started")?;
    let answer = decode(&output.stdout);
    // Anything else on stdout, such as a runner's banner, would also land in the protocol.
    match answer.trim() {
        _ if !output.success => Err("fails".to_owned()),
        answer if answer == format!("{PROGRAM} {VERSION}") => Ok(()),
        answer => Err(format!("answers {:?}", answer.lines().next().unwrap_or_default())),
    }
}

/// On Windows a package's programs are `.cmd` files, which only a shell can start.
fn shim(machine: &Machine, words: &[&str]) -> Vec<String> {
    let shell: &[&str] = if machine.is_windows() { &["cmd", "/c"] } else { &[] };
    shell.iter().chain(words).map(|&word| word.to_owned()).collect()
}

fn nearest_with(machine: &Machine, path: &str) -> Option<SlashPath> {
    machine.upwards().find(|dir| machine.exists(&dir.join(path)))
}

/// The project's own package manager, then npx. Without a local install none is tried: npx would ask the registry,
/// and the others would fall back on the `PATH`.
fn through_runners(machine: &Machine) -> Vec<Candidate> {
    let is_installed = nearest_with(machine, "node_modules/fallow").is_some();
    let own = machine.upwards().find_map(|dir| {
        RUNNERS_BY_LOCKFILE
            .iter()
            .find(|(lockfile, _)| machine.exists(&dir.join(lockfile)))
            .map(|(_, runners)| *runners)
    });
    let own = own.filter(|_| is_installed || nearest_with(machine, PNP_MAP).is_some()).unwrap_or_default();
    own.iter().copied().chain(is_installed.then_some(NPX)).map(|words| Candidate::new(shim(machine, words))).collect()
}

/// An install in a folder above, where npx looks only from a workspace.
fn by_relative_path(machine: &Machine) -> Option<Candidate> {
    let script = nearest_with(machine, SCRIPT).filter(|dir| *dir != machine.root)?.join(SCRIPT);
    Some(Candidate::new(vec!["node".to_owned(), script.relative_to(&machine.root).to_string()]))
}

/// The project's install, spelled so that it starts from any folder.
fn by_full_path(machine: &Machine) -> Vec<Candidate> {
    let node = nearest_with(machine, SCRIPT).map(|dir| vec!["node".to_owned(), dir.join(SCRIPT).to_string()]);
    let pnp_folders = nearest_with(machine, PNP_MAP).into_iter().flat_map(|top| [top, machine.root.clone()]);
    let yarn = pnp_folders.map(|dir| shim(machine, &["yarn", "--cwd", &dir, "run", PROGRAM]));
    node.into_iter().chain(yarn).map(Candidate::new).collect()
}

/// The program on the `PATH`, less the folders that a runner has lent to this process and the agent will not have.
fn global(machine: &Machine) -> Option<Candidate> {
    let (separator, suffixes): (char, &[&str]) =
        if machine.is_windows() { (';', &[".exe", ".cmd"]) } else { (':', &[""]) };
    let lent_by_yarn = machine.folder_in("BERRY_BIN_FOLDER");
    let is_lent = |dir: &SlashPath| dir.ends_with("node_modules/.bin") || Some(dir) == lent_by_yarn.as_ref();
    let path = machine.env("PATH")?;
    let folders = path.split(separator).map(SlashPath::new).filter(|dir| dir.is_absolute() && !is_lent(dir));
    let mut programs =
        folders.flat_map(|dir| suffixes.iter().map(move |suffix| dir.join(&format!("{PROGRAM}{suffix}"))));
    let program = programs.find(|program| machine.exists(program))?.to_string();
    // `cmd` takes a slash for the start of a switch.
    let program = if machine.is_windows() { program.replace('/', "\\") } else { program };
    Some(Candidate { written: shim(machine, &[PROGRAM]), probed: shim(machine, &[&program]) })
}
