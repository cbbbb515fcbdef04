mod node;
mod python;
mod sandbox;

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use fallow_examples::{ExampleRun, ExampleStatus, Job};
use fallow_graph::Session;
use fallow_graph::fit::Snippet;
use fallow_host::{Host, OsHost, SlashPath};
use fallow_project::{OpenOptions, Project};
use fallow_syntax::Wanted;
use tempfile::TempDir;

/// A project on disk, with a cache of its own and some files shown differently, as an overlay would.
#[derive(Clone)]
struct Checkout {
    os: Arc<OsHost>,
    folder: Arc<TempDir>,
    shown: BTreeMap<SlashPath, String>,
}

impl Checkout {
    fn new(files: &[(&str, &str)]) -> Self {
        let checkout = Self { os: Arc::default(), folder: Arc::new(TempDir::new().unwrap()), shown: BTreeMap::new() };
        checkout.os.make_dirs(&checkout.cwd()).unwrap();
        files.iter().for_each(|(path, text)| checkout.put(path, text));
        checkout
    }

    fn put(&self, path: &str, text: &str) {
        self.os.write(&self.cwd().join(path), text.as_bytes()).unwrap();
    }

    fn showing(&self, path: &str, text: &str) -> Self {
        Self { shown: [(self.cwd().join(path), text.into())].into(), ..self.clone() }
    }

    fn run_with(&self, blocks: &[(&str, &str)], timeout_ms: u32, fresh: bool) -> ExampleRun {
        let project = Project::open(Arc::new(self.clone()), &OpenOptions::default()).unwrap();
        let session = Session::load(project, Wanted { modules: true, ..Wanted::NOTHING });
        let blocks = blocks.iter().map(|&(language, code)| Snippet { code, language }).collect();
        let page = Some(SlashPath::new("docs/guide.md"));
        fallow_examples::run(&session, &Job { page, blocks, timeout_ms, fresh }).unwrap()
    }

    fn example(&self, blocks: &[(&str, &str)]) -> ExampleRun {
        self.run_with(blocks, 120_000, false)
    }

    /// What an example that must pass prints.
    #[track_caller]
    fn prints(&self, blocks: &[(&str, &str)]) -> String {
        let run = self.example(blocks);
        assert_eq!(run.status, ExampleStatus::Passed, "{run:#?}");
        run.stdout.trim_end().replace("\r\n", "\n")
    }

    /// Why an example cannot run.
    #[track_caller]
    fn obstacle(&self, language: &str, code: &str) -> String {
        let run = self.example(&[(language, code)]);
        assert_eq!(run.status, ExampleStatus::NotRunnable, "{run:#?}");
        assert!(!fallow_examples::is_recorded(self, &run.id));
        run.reason.unwrap()
    }
}

impl Host for Checkout {
    fallow_host::forward!(os: list, kind, real_path, run, run_with_input);

    fn read(&self, path: &SlashPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        self.shown.get(path).map_or_else(|| self.os.read(path, max_bytes), |text| Ok(text.clone().into()))
    }

    fn cwd(&self) -> SlashPath {
        self.os.real_path(&SlashPath::new(self.folder.path().to_str().unwrap())).unwrap().join("my café")
    }

    fn env(&self, name: &str) -> Option<String> {
        match name {
            "FALLOW_CACHE_DIR" => Some(self.cwd().join("../cache").to_string()),
            "FALLOW_PACKAGE_DIR" => Some(concat!(env!("CARGO_MANIFEST_DIR"), "/../..").into()),
            _ => None,
        }
    }

    fn clock_ms(&self) -> f64 {
        0.0
    }
}
