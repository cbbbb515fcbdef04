//! One contract, held against the files and against a real FalkorDB.

mod database;
mod graphs;
mod machine;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use fallow_host::{Host, MemoryHost};
use fallow_project::{OpenOptions, Project};
use fallow_team::{Entry, IndexedRepo, Kind, Org, SharedRecords, Snapshot, Store, Stores};
use fallow_verdicts::{DocsDecision, DocsVerdict, Records};
use tempfile::TempDir;

use crate::database::Database;
use crate::machine::Machine;

const START: u64 = 1_800_000_000;
const AWKWARD: &str = "é 'a' \"b\" \\' `c` $d }) // \n\r\t\u{2028} 😀 -x|y@z";
const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/team/v1");

struct Place {
    database: Option<Database>,
    machine: Arc<Machine>,
    _folder: TempDir,
}

impl Place {
    fn new(folder: TempDir, database: Option<Database>, data: &Path) -> Self {
        let variable = match &database {
            Some(database) => ("FALKORDB_URL", database.url.clone()),
            None => ("FALLOW_DATA_DIR", data.display().to_string()),
        };
        let machine = Arc::new(Machine { disk: Default::default(), variable, now: START.into() });
        Self { database, machine, _folder: folder }
    }

    fn files() -> Option<Self> {
        let folder = tempfile::tempdir().unwrap();
        let data = folder.path().join("with é");
        Some(Self::new(folder, None, &data))
    }

    fn falkordb() -> Option<Self> {
        Self::falkordb_in(tempfile::tempdir().unwrap())
    }

    fn falkordb_in(folder: TempDir) -> Option<Self> {
        let database = Database::start(folder.path())?;
        Some(Self::new(folder, Some(database), Path::new("")))
    }

    /// As another process would.
    fn open(&self, org: &str) -> Arc<dyn Store> {
        Stores::default().open(&(self.machine.clone() as Arc<dyn Host>), &Org::named(org).unwrap()).unwrap()
    }

    fn wait(&self, seconds: u64) {
        self.machine.now.fetch_add(seconds, Ordering::Relaxed);
    }
}

fn snapshot(name: &str, files: &[(&str, &str)]) -> Snapshot {
    let project = Project::open(Arc::new(MemoryHost::new(files)), &OpenOptions::default()).unwrap();
    Snapshot::of(&project, IndexedRepo { name: name.to_owned(), ..Default::default() }, u64::MAX).unwrap()
}

fn entries(store: &dyn Store, kind: Kind, topic: Option<&str>, since: u64) -> Vec<String> {
    let mut all = Vec::new();
    let mut keep = |json: &str| {
        all.push(json.to_owned());
        Ok(())
    };
    store.each(kind, topic, since, &mut keep).unwrap();
    all.sort();
    all
}

fn names(repos: Vec<IndexedRepo>) -> Vec<String> {
    repos.into_iter().map(|it| it.name).collect()
}

fn a_new_store_is_empty(place: &Place) {
    let store = place.open("acme");
    store.check().unwrap();
    assert_eq!((store.repos().unwrap(), store.repo("a/b").unwrap()), (Vec::new(), None));
    assert_eq!((store.snapshot("a/b").unwrap(), store.remove("a/b").unwrap()), (None, false));
    assert!(entries(&*store, Kind::Runs, None, 0).is_empty());
}

fn an_entry_counts_once_and_is_found_by_kind_topic_and_time(place: &Place) {
    let store = place.open("acme");
    let add = |kind, topic, id, json| store.add(&Entry { kind, topic, id, json }).unwrap();
    let text = serde_json::to_string(&format!("{AWKWARD}\0")).unwrap();
    assert!(add(Kind::Uploads, AWKWARD, "../1", &text) && add(Kind::Checks, AWKWARD, "../1", "2"));
    place.wait(10);
    assert!(!add(Kind::Uploads, AWKWARD, "../1", "3") && add(Kind::Uploads, "", "../1", "4"));

    let reader = place.open("ACME");
    assert_eq!(entries(&*reader, Kind::Uploads, Some(AWKWARD), 0), [text.as_str()]);
    assert_eq!(entries(&*reader, Kind::Uploads, None, START), [text.as_str(), "4"]);
    assert_eq!(entries(&*reader, Kind::Uploads, None, START + 1), ["4"]);
    assert!(entries(&*place.open("other"), Kind::Uploads, None, 0).is_empty());
}

fn writers_at_once_lose_nothing_and_double_nothing(place: &Place) {
    std::thread::scope(|scope| {
        for writer in 0..4 {
            scope.spawn(move || {
                let store = place.open("acme");
                for id in (0..20).map(|it| (writer / 2 * 20 + it).to_string()) {
                    store.add(&Entry { kind: Kind::Uploads, topic: "t", id: &id, json: &id }).unwrap();
                }
            });
        }
    });
    assert_eq!(entries(&*place.open("acme"), Kind::Uploads, Some("t"), 0).len(), 40);
}

fn records_keep_their_order_whatever_the_clocks_say(place: &Place) {
    let store = place.open("acme");
    let at = |now| SharedRecords { store: &*store, now };
    let verdict =
        |change: &str, reason: &str| DocsVerdict { change: change.into(), reason: reason.into(), ..Default::default() };
    for (now, reason) in [(START, "1"), (START, "2"), (START - 100, "3"), (START, "4")] {
        at(now).add_verdicts(vec![verdict("a", reason)]).unwrap();
    }
    at(START).add_verdicts(vec![verdict("b", "5"), verdict("b", "6")]).unwrap();
    let reasons = |change| String::from_iter(at(0).verdicts_on(change).unwrap().into_iter().map(|it| it.reason));
    assert_eq!([reasons("a"), reasons("b")], ["1234", "56"]);
    assert_eq!(at(0).verdicts().unwrap().len(), 6);
    let decision = at(START).add_decision(DocsDecision { title: AWKWARD.into(), ..Default::default() }).unwrap();
    assert_eq!(at(0).decisions().unwrap(), [decision]);
}

fn repositories_are_tied_by_the_packages_that_examples_import(place: &Place) {
    let store = place.open("acme");
    let code = snapshot(
        "acme/Lib",
        &[("package.json", r#"{"name":"@acme/lib","main":"a.js"}"#), ("src/pylib/__init__.py", "")],
    );
    assert_eq!(code.repo.packages, ["@acme/lib", "pylib"]);
    let mut told = snapshot("acme/told", &[("a.md", AWKWARD), (".env", "KEY=1")]);
    told.repo.describes.push("acme/lib".into());
    assert_eq!(told.files, [(".env".into(), String::new()), ("a.md".into(), AWKWARD.into())]);
    for snapshot in [
        &code,
        &told,
        &snapshot("acme/js", &[("a.md", "```js\nconst { a } = require('@acme/lib/sub')\n```\n")]),
        &snapshot("acme/py", &[("a.md", "```python\nfrom pylib.a import b\n```\n")]),
        &snapshot("acme/near", &[("a.md", "@acme/lib\n\n```js\nimport a from '@acme/lib-two'\n```\n")]),
    ] {
        store.put(snapshot).unwrap();
    }
    let documenting = || names(store.documenting("ACME/lib", &code.repo.packages).unwrap());
    assert_eq!(documenting(), ["acme/js", "acme/py", "acme/told"]);
    assert_eq!(
        (store.repo("acme/lib").unwrap(), store.snapshot("Acme/Told").unwrap()),
        (Some(code.repo.clone()), Some(told))
    );
    assert!(store.remove("acme/JS").unwrap());
    assert_eq!(documenting(), ["acme/py", "acme/told"]);
    assert_eq!(names(store.repos().unwrap()), ["acme/Lib", "acme/near", "acme/py", "acme/told"]);
}

fn a_reader_sees_one_index_or_the_next_and_the_records_stay(place: &Place) {
    // Large enough to take a database several writes.
    let versions = ["é", "ü"].map(|letter| snapshot("acme/lib", &[("a.py", &letter.repeat(1_200_000))]));
    let (writer, reader) = (place.open("acme"), place.open("acme"));
    writer.add(&Entry { kind: Kind::Verdicts, topic: "acme/lib", id: "1", json: "1" }).unwrap();
    writer.put(&versions[0]).unwrap();
    std::thread::scope(|scope| {
        let writing = scope.spawn(|| [1, 0, 0, 1].iter().for_each(|&at| writer.put(&versions[at]).unwrap()));
        while !writing.is_finished() {
            assert!(versions.contains(&reader.snapshot("acme/lib").unwrap().unwrap()));
        }
    });
    assert!(reader.snapshot("acme/lib").unwrap().as_ref() == Some(&versions[1]));
    assert_eq!(entries(&*reader, Kind::Verdicts, None, 0), ["1"]);
    place.database.iter().for_each(|database| assert_eq!(database.count("Chunk"), 2));
}

macro_rules! on_both_stores {
    ($($test:ident),*) => {
        mod files { $(#[test] fn $test() { super::Place::files().iter().for_each(super::$test) })* }
        mod in_falkordb { $(#[test] fn $test() { super::Place::falkordb().iter().for_each(super::$test) })* }
    };
}

on_both_stores!(
    a_new_store_is_empty,
    an_entry_counts_once_and_is_found_by_kind_topic_and_time,
    writers_at_once_lose_nothing_and_double_nothing,
    records_keep_their_order_whatever_the_clocks_say,
    repositories_are_tied_by_the_packages_that_examples_import,
    a_reader_sees_one_index_or_the_next_and_the_records_stay
);

#[test]
fn the_stores_of_version_1_open_whole() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(format!("{SAMPLES}/dump.rdb"), folder.path().join("dump.rdb")).unwrap();
    let files = Place::new(tempfile::tempdir().unwrap(), None, Path::new(SAMPLES));
    for place in [files].into_iter().chain(Place::falkordb_in(folder)) {
        let store = place.open("gh-acme");
        let records = SharedRecords { store: &*store, now: 0 };
        assert_eq!(records.decisions().unwrap()[0].title, "Keep it short");
        assert_eq!(records.verdicts_on("https://github.com/acme/mini-client/pull/7").unwrap()[0].reason, "It holds.");
        assert_eq!(names(store.documenting("acme/mini-client", &["mini-client".into()]).unwrap()), ["acme/mini-docs"]);
        assert_eq!(store.snapshot("acme/mini-docs").unwrap().unwrap().files.len(), 3);
        assert_eq!([Kind::Checks, Kind::Uploads].map(|kind| entries(&*store, kind, None, 1).len()), [1, 1]);
    }
}

#[test]
fn a_damaged_or_newer_file_is_named() {
    let place = Place::files().unwrap();
    let store = place.open("acme");
    store.put(&snapshot("acme/lib", &[("a.md", "# A\n")])).unwrap();
    let path = std::fs::read_dir(format!("{}/repos", store.place())).unwrap().next().unwrap().unwrap().path();
    let (text, name) = (std::fs::read_to_string(&path).unwrap(), path.file_name().unwrap().to_str().unwrap());
    std::fs::write(&path, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    assert_eq!(store.snapshot("acme/lib").unwrap().unwrap().files.len(), 1);
    for (changed, cause) in
        [(text.replace(r#""version":1"#, r#""version":2"#), "its version is 2"), (text[..20].into(), "damaged")]
    {
        std::fs::write(&path, changed).unwrap();
        let message = store.repos().unwrap_err().message;
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}
