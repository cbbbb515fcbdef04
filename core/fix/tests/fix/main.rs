//! Each test is a small project and all that a fix changes in it. Every fix is also checked to be final.

mod data;
mod generated;
mod projects;
mod scripts;

use std::collections::BTreeMap;
use std::sync::Arc;

use fallow_fix::{FixReport, Fixer, Hold};
use fallow_graph::Session;
use fallow_host::{Host, MemoryHost, parallel};
use fallow_project::{OpenOptions, Project};

const MANIFEST: (&str, &str) = ("package.json", r#"{ "name": "app", "private": true, "main": "main.ts" }"#);

#[derive(Default, Clone, Copy)]
struct Flags {
    delete_files: bool,
    show_cascade: bool,
    production: bool,
}

fn with_fixer<T: Send>(host: Arc<dyn Host>, flags: Flags, work: impl FnOnce(&Fixer) -> T + Send) -> T {
    let Flags { delete_files, show_cascade, production } = flags;
    let open = OpenOptions { production: Some(production), ..OpenOptions::default() };
    let run = || {
        let session = Session::load(Project::open(host, &open).unwrap(), fallow_fix::wanted());
        work(&Fixer {
            session: &session,
            open: &open,
            scope: &Default::default(),
            show_cascade,
            delete_files,
            refuted: &[],
        })
    };
    parallel::with_workers(Some(1), run).unwrap()
}

struct Fixed {
    host: Arc<MemoryHost>,
    report: FixReport,
}

/// The project has [`MANIFEST`] unless it brings its own.
fn host(files: &[(&str, &str)]) -> MemoryHost {
    MemoryHost::new(&[&[MANIFEST], files].concat())
}

fn fix(files: &[(&str, &str)]) -> Fixed {
    fix_with(host(files), Flags::default())
}

fn fix_with(host: MemoryHost, flags: Flags) -> Fixed {
    let host = Arc::new(host);
    let report = with_fixer(host.clone(), flags, |fixer| fixer.apply(&fixer.plan().unwrap(), false).unwrap());
    let again = with_fixer(host.clone(), flags, |fixer| fixer.plan().unwrap().preview());
    assert_eq!(again.diff, "", "a second fix changes more, after:\n{}", report.diff);
    Fixed { host, report }
}

impl Fixed {
    fn bytes(&self, path: &str) -> Option<Vec<u8>> {
        self.host.read(&self.host.cwd().join(path), u64::MAX).ok()
    }

    fn text(&self, path: &str) -> String {
        self.bytes(path).map_or("(deleted)".to_owned(), |bytes| String::from_utf8(bytes).unwrap())
    }

    #[track_caller]
    fn changes(&self, expected: &[(&str, &str)]) -> &Self {
        let changed: BTreeMap<_, _> =
            self.report.files_changed.iter().map(|path| (path.as_str(), self.text(path))).collect();
        let expected: BTreeMap<_, _> = expected.iter().map(|(path, text)| (*path, (*text).to_owned())).collect();
        assert_eq!(changed, expected, "held back: {:?}", self.report.held_back);
        self
    }

    #[track_caller]
    fn holds(&self, expected: &[Hold]) {
        let held: Vec<_> = self.report.held_back.iter().map(|held| held.skip_reason).collect();
        assert_eq!(held, expected, "{:?}", self.report.held_back);
    }
}
