//! Pull requests from a loopback server, and the changes that they and other sources give, on real repositories.

mod changes;
mod pulls;

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use fallow_host::{EntryKind, Host, OsHost, ProcessOutput, SlashPath};
use fallow_review::Change;
use tempfile::TempDir;

/// The real machine with an environment of its own, which notes what it is asked to run.
struct Machine {
    os: OsHost,
    env: Vec<(String, String)>,
    /// Each command line, followed by its input.
    runs: Mutex<Vec<String>>,
}

impl Host for Machine {
    fallow_host::forward!(os: read, list, kind, real_path, cwd, clock_ms);

    fn run(&self, program: &str, args: &[&str], cwd: &SlashPath) -> io::Result<ProcessOutput> {
        self.run_with_input(program, args, cwd, &[])
    }
    fn run_with_input(&self, program: &str, args: &[&str], cwd: &SlashPath, input: &[u8]) -> io::Result<ProcessOutput> {
        self.runs.lock().unwrap().push(format!("{program} {}\n{}", args.join(" "), fallow_host::decode(input)));
        let mut command = self.command(program);
        command.args(args).current_dir(cwd.as_str());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        child.stdin.take().unwrap().write_all(input)?;
        child.wait_with_output().map(Into::into)
    }
    fn env(&self, name: &str) -> Option<String> {
        self.env.iter().rfind(|(key, _)| key == name).map(|(_, value)| value.clone())
    }
}

impl Machine {
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.env.iter().cloned());
        command
    }
}

/// A home folder that holds `repo`, a folder with no repository yet.
struct Sandbox {
    _folder: TempDir,
    home: SlashPath,
    repo: SlashPath,
}

impl Sandbox {
    fn new() -> Self {
        let folder = TempDir::with_prefix("café ").unwrap();
        let home = OsHost::default().real_path(&SlashPath::new(folder.path().to_str().unwrap())).unwrap();
        std::fs::create_dir(home.join("repo").as_str()).unwrap();
        Self { _folder: folder, repo: home.join("repo"), home }
    }

    /// With `files` committed on `main`.
    fn with_commit(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new();
        sandbox.git("init -b main");
        sandbox.commit(files);
        sandbox
    }

    fn machine(&self, env: &[(&str, &str)]) -> Arc<Machine> {
        let needed = std::env::vars().filter(|(name, _)| matches!(&*name.to_uppercase(), "PATH" | "SYSTEMROOT"));
        let own = [("HOME", &*self.home), ("XDG_CACHE_HOME", &*self.home), ("GIT_CONFIG_NOSYSTEM", "1")];
        let env = needed.chain(own.iter().chain(env).map(|&(name, value)| (name.to_owned(), value.to_owned())));
        Arc::new(Machine { os: OsHost::default(), env: env.collect(), runs: Mutex::default() })
    }

    fn disk(&self) -> Arc<dyn Host> {
        self.machine(&[])
    }

    fn git(&self, line: &str) -> String {
        let args =
            Vec::from_iter(["-c", "user.name=a", "-c", "user.email=a@example.com"].into_iter().chain(line.split(' ')));
        let output = self.disk().run("git", &args, &self.repo).unwrap();
        assert!(output.success, "git {line}: {}", fallow_host::decode(&output.stderr));
        fallow_host::decode(&output.stdout).trim().to_owned()
    }

    fn write(&self, files: &[(&str, &str)]) {
        files.iter().for_each(|(path, text)| OsHost::default().write(&self.repo.join(path), text.as_bytes()).unwrap());
    }

    fn commit(&self, files: &[(&str, &str)]) -> String {
        self.write(files);
        self.git("add -A");
        self.git("commit -m change");
        self.git("rev-parse HEAD")
    }
}

/// Each changed file as `path=text -> path=text`.
fn shown(change: &Change) -> Vec<String> {
    let side =
        |side: Option<(&SlashPath, String)>| side.map_or("none".to_owned(), |(path, text)| format!("{path}={text}"));
    change.files.iter().map(|file| change.both_texts(file).map(side).join(" -> ")).collect()
}

/// Every file below `dir` that a host lists.
fn files_of(host: &dyn Host, root: &SlashPath, dir: &str) -> Vec<String> {
    let mut files = Vec::new();
    for entry in host.list(&root.join(dir)).unwrap().into_iter().filter(|entry| entry.name != ".git") {
        let path = SlashPath::new(dir).join(&entry.name);
        match entry.kind {
            EntryKind::Dir => files.extend(files_of(host, root, &path)),
            _ => files.push(format!("{path}={}", host.read_text(&root.join(&path), 99).unwrap())),
        }
    }
    files.sort();
    files
}
