//! History read from real git repositories in temporary folders.

mod cache;
mod churn_files;
mod clones;
mod commits;
mod people;
mod ranking;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::{fs, io};

use fallow_graph::Session;
use fallow_history::{FileMeasure, History, Request};
use fallow_host::{Error, Host, OsHost, ProcessOutput, SlashPath};
use fallow_project::{OpenOptions, Project};
use fallow_syntax::Wanted;
use serde_json::{Value, json};
use tempfile::TempDir;

/// 2026-07-01T00:00:00Z.
const NOW: i64 = 1_782_864_000;
const DAY: i64 = 86_400;
const ANN: &str = "ann@example.com";
const BOB: &str = "bob@example.com";

struct Repo {
    _temp: Arc<TempDir>,
    dir: PathBuf,
}

impl Repo {
    fn folder() -> Self {
        let temp = Arc::new(TempDir::new().unwrap());
        let dir = temp.path().join("le dépôt");
        fs::create_dir(&dir).unwrap();
        Self { _temp: temp, dir }
    }

    fn new() -> Self {
        let repo = Self::folder();
        repo.git(&["init", "--initial-branch=main"]);
        repo
    }

    fn at(&self, path: &str) -> Self {
        Self { _temp: self._temp.clone(), dir: self.dir.join(path) }
    }

    fn git(&self, args: &[&str]) -> String {
        self.git_as(ANN, 0, args)
    }

    fn git_as(&self, author: &str, days_ago: i64, args: &[&str]) -> String {
        let date = format!("{} +0000", NOW - days_ago * DAY);
        let output = Command::new("git")
            .args(["-c", "user.name=Someone", "-c", &format!("user.email={author}")])
            .args(args)
            .current_dir(&self.dir)
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| !name.to_string_lossy().starts_with("GIT_")))
            .envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")])
            .envs([("GIT_AUTHOR_DATE", &date), ("GIT_COMMITTER_DATE", &date)])
            .output()
            .unwrap();
        assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.dir.join(path).parent().unwrap()).unwrap();
        fs::write(self.dir.join(path), content).unwrap();
    }

    /// Adds one line to each of the files, and commits all that has changed.
    fn commit(&self, author: &str, days_ago: i64, paths: &[&str]) {
        for path in paths {
            let text = fs::read_to_string(self.dir.join(path)).unwrap_or_default();
            self.write(path, format!("{text}// line {} of {path:?}\n", text.lines().count()));
        }
        self.git(&["add", "--all"]);
        self.git_as(author, days_ago, &["commit", "--allow-empty", "--message=Change"]);
    }

    fn clone_with(&self, option: &str) -> Self {
        self.git(&["config", "uploadpack.allowFilter", "true"]);
        self.git(&["clone", "--no-local", option, ".", "../clone"]);
        self.at("../clone")
    }

    fn report(&self) -> Value {
        Ask::default().of(self).unwrap()
    }
}

#[derive(Default)]
struct Ask {
    request: Request,
    no_cache: bool,
    min_commits: usize,
    host: Arc<Watched>,
}

impl Ask {
    fn project(&self, repo: &Repo) -> Project {
        let root = Some(repo.dir.to_str().unwrap().to_owned());
        Project::open(self.host.clone(), &OpenOptions { root, no_cache: self.no_cache, ..OpenOptions::default() })
            .unwrap()
    }

    /// A file has a density of 0.2, or of 0.4 with `dense` in its name.
    fn of(&self, repo: &Repo) -> Result<Value, Error> {
        let project = self.project(repo);
        let Some(history) = History::load(&project, &self.request)? else { return Ok(Value::Null) };
        let session = Session::load(project, Wanted { modules: true, ..Wanted::default() });
        let measure = |path| FileMeasure {
            path,
            complexity_density: density(path),
            fan_in: 0,
            is_product: !fallow_project::is_test_path(path),
        };
        let files: Vec<_> = session.sources().map(|(_, module)| measure(&module.path)).collect();
        Ok(json!(history.hotspots(&session, &files, self.min_commits, true)))
    }

    /// How many commits git was asked to diff since the last call.
    fn diffed(&self) -> usize {
        std::mem::take(&mut self.host.diffed.lock().unwrap())
    }
}

fn density(path: &SlashPath) -> f64 {
    if path.contains("dense") { 0.4 } else { 0.2 }
}

/// The real system, with an environment of the test's own.
#[derive(Default)]
struct Watched {
    os: OsHost,
    cache_dir: Option<PathBuf>,
    lacks_git: bool,
    diffed: Mutex<usize>,
}

impl Host for Watched {
    fallow_host::forward!(os: read, list, kind, real_path, cwd, clock_ms, write_staged, make_dirs);

    fn run(&self, program: &str, args: &[&str], cwd: &SlashPath) -> io::Result<ProcessOutput> {
        if self.lacks_git {
            return Err(io::ErrorKind::NotFound.into());
        }
        if args.contains(&"log") {
            let is_hash = |arg: &&&str| arg.len() >= 40 && arg.bytes().all(|byte| byte.is_ascii_hexdigit());
            *self.diffed.lock().unwrap() += args.iter().filter(is_hash).count();
        }
        self.os.run(program, args, cwd)
    }
    fn env(&self, name: &str) -> Option<String> {
        let cache_dir = self.cache_dir.as_deref().and_then(Path::to_str).filter(|_| name == "FALLOW_CACHE_DIR");
        cache_dir.map(str::to_owned).or_else(|| self.os.env(name).filter(|_| name.starts_with("GIT_")))
    }
}

/// For each item, the values at some pointers.
fn columns(items: &Value, pointers: &[&str]) -> Value {
    let cell = |item: &Value, pointer| item.pointer(&format!("/{pointer}")).cloned().unwrap_or_default();
    let row = |item| pointers.iter().map(|pointer| cell(item, pointer)).collect::<Value>();
    items.as_array().unwrap().iter().map(row).collect()
}

fn churn(report: &Value) -> Value {
    columns(&report["hotspots"], &["path", "commits", "lines_added"])
}

#[track_caller]
fn assert_warns(report: &Value, words: &str) {
    let warnings = report["hotspot_summary"]["warnings"].to_string();
    assert!(warnings.contains(words), "{warnings}");
}
