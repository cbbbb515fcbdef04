//! Captures that Node makes while the tests run, held against programs that count their own calls.

mod input;
mod istanbul;
mod plain;
mod source_maps;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use fallow_captures::{Observations, ObservedFunction};
use fallow_graph::Session;
use fallow_host::parallel::with_workers;
use fallow_host::{Error, OsHost, SlashPath};
use fallow_project::{OpenOptions, Project};
use fallow_syntax::Wanted;
use serde_json::Value;
use tempfile::TempDir;

/// Each function calls `hit` with its name, and the totals are printed at the end.
const COUNTER: &str =
    "const hits = Object.create(null); globalThis.hit = (name) => { hits[name] = (hits[name] ?? 0) + 1 };
    process.on('exit', () => console.log(JSON.stringify(hits)));";

/// Every form of function, after characters whose lengths differ in UTF-8 and UTF-16.
const FORMS: &str = r#"globalThis.text = "é 😀"; function first() { hit("first") }
function never() { hit("never"); function deep() { hit("deep") } return deep }
async function waits() { hit("waits"); await 0 }
const curried = (a) => { hit("curried"); const inner = (b) => (hit("inner"), a + b); return inner };
class Shape {
  field = () => hit("field");
  static made = 0;
  constructor() { hit("constructor") }
  get area() { hit("area"); return 1 }
  static async load() { hit("load") }
  *corners() { hit("corners"); yield 1; yield 2 }
  #secret() { hit("secret") }
  idle() { hit("idle"); this.#secret() }
}
class Unmade { size = 1; unused() { hit("unused") } static used() { hit("used") } }
const table = { method() { hit("method") }, property: function () { hit("property") } };
for (const key of ["computed"]) table[key] = function () { hit("anonymous") };
function loops() { hit("loops"); for (let i = 0; i < 40; i++) globalThis.text = i }
globalThis.kept = [first, never, waits, curried, Shape, Unmade, table, loops];
for (let i = 0; i < 3; i++) { first(); new Shape().field(); table.computed() }
waits(); curried(1)(2); curried(2); Shape.load(); Unmade.used(); table.method(); loops(); loops();
globalThis.text = [new Shape().area, ...new Shape().corners()];
"#;

type Calls = BTreeMap<String, Option<u64>>;

struct Folder {
    root: PathBuf,
    _guard: TempDir,
}

struct Seen {
    session: Session,
    observations: Observations,
}

impl Folder {
    fn new(files: &[(&str, &str)]) -> Self {
        let guard = tempfile::tempdir().unwrap();
        let folder = Self { root: guard.path().join("my app é"), _guard: guard };
        folder.write("package.json", "{}");
        folder.write(".gitignore", "dist\ncaptures\n");
        folder.write("node_modules/counter.cjs", COUNTER);
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.root.join(path).parent().unwrap()).unwrap();
        fs::write(self.root.join(path), content).unwrap();
    }

    fn text(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    fn edit(&self, path: &str, from: &str, to: &str) {
        assert!(self.text(path).contains(from), "{path} lacks {from}");
        self.write(path, self.text(path).replace(from, to));
    }

    fn node(&self, command: &mut Command) -> String {
        let packages = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../node_modules");
        let output =
            command.current_dir(&self.root).env("NODE_PATH", packages).output().expect("these tests need Node");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs a script that may `require` our development packages.
    fn build(&self, script: &str) {
        self.node(Command::new("node").args(["-e", script]));
    }

    /// Records into `captures`, and gives what the program counted itself.
    fn record(&self, entry: &str) -> BTreeMap<String, u64> {
        let mut command = Command::new("node");
        command.args(["-r", "./node_modules/counter.cjs", entry]).env("NODE_V8_COVERAGE", "captures");
        serde_json::from_str(self.node(&mut command).lines().last().unwrap()).unwrap()
    }

    /// The paths of the captures, oldest first.
    fn captures(&self) -> Vec<String> {
        let entries = fs::read_dir(self.root.join("captures")).unwrap();
        let mut paths: Vec<_> = entries.map(|it| format!("captures/{}", it.unwrap().file_name().display())).collect();
        paths.sort();
        paths
    }

    fn rewrite_captures(&self, change: impl Fn(&mut Value)) {
        for path in self.captures() {
            let mut capture = serde_json::from_str(&self.text(&path)).unwrap();
            change(&mut capture);
            self.write(&path, capture.to_string());
        }
    }

    /// Makes the captures say that the project lay at `url`.
    fn relocate(&self, url: &str) {
        for path in self.captures() {
            let text = self.text(&path);
            let end = text.find("my%20app%20%C3%A9").unwrap() + "my%20app%20%C3%A9".len();
            self.edit(&path, &text[text[..end].rfind("file://").unwrap()..end], url);
        }
    }

    fn try_read(&self, path: &str, coverage_root: Option<&str>) -> Result<Seen, Error> {
        let options = OpenOptions { root: Some(self.root.display().to_string()), ..OpenOptions::default() };
        let project = Project::open(Arc::new(OsHost::default()), &options).unwrap();
        let read = || {
            let path: SlashPath = project.root.join(path);
            let session = Session::load(project, Wanted { modules: true, complexity: true, ..Wanted::default() });
            Ok(Seen { observations: fallow_captures::read(&session, &path, coverage_root)?, session })
        };
        with_workers(Some(2), read).unwrap()
    }

    fn read(&self) -> Seen {
        self.try_read("captures", None).unwrap()
    }
}

impl Seen {
    fn functions(&self, path: &str) -> BTreeMap<String, ObservedFunction> {
        let module = self.session.module_at(path).unwrap();
        let file = self.observations.files.iter().find(|file| file.module == module);
        let file = file.unwrap_or_else(|| panic!("{path} is not in {:?}", self.observations));
        let names = self.session.modules[module].facts.functions.iter().map(|it| it.name.replace(['<', '>', '#'], ""));
        names.zip(file.functions.iter().copied()).collect()
    }

    fn calls(&self, path: &str) -> Calls {
        self.functions(path).into_iter().map(|(name, function)| (name, function.calls)).collect()
    }

    fn stale(&self) -> Vec<&str> {
        let stale = self.observations.files.iter().filter(|file| file.is_stale);
        stale.map(|file| self.session.modules[file.module].path.as_str()).collect()
    }

    #[track_caller]
    fn assert_agrees(&self, path: &str, counted: &BTreeMap<String, u64>) {
        let calls = self.calls(path);
        let names = calls.keys().chain(counted.keys());
        let expected: Calls = names.map(|name| (name.clone(), Some(counted.get(name).copied().unwrap_or(0)))).collect();
        assert_eq!(calls, expected, "in {path}");
    }

    #[track_caller]
    fn assert_left_out(&self, path: &str) {
        assert_eq!(self.stale(), [path]);
        assert!(self.calls(path).values().all(Option::is_none));
    }
}

fn calls<const N: usize>(expected: [(&str, Option<u64>); N]) -> Calls {
    expected.into_iter().map(|(name, calls)| (name.to_owned(), calls)).collect()
}
