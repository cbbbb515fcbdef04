use fallow_host::{Host, MemoryHost, OsHost, SlashPath};
use fallow_verdicts::DocsVerdictKind::{Governed, Ok, Stale};
use fallow_verdicts::{DocsDecision, DocsVerdict, Folder, Records, latest, section_hash, superseded_by};

fn verdict(section: &str, reason: &str) -> DocsVerdict {
    DocsVerdict { change: "c".into(), section_id: section.into(), reason: reason.into(), ..Default::default() }
}

#[test]
fn the_stored_samples_open() {
    let (host, root) =
        (OsHost::default(), SlashPath::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/stored/docs/v1"));
    let folder = Folder::new(&host, &root);
    let (decisions, verdicts) = (folder.decisions().unwrap(), folder.verdicts().unwrap());
    assert_eq!(superseded_by(&decisions, &decisions[0].id), Some(&decisions[1]));
    assert_eq!(superseded_by(&decisions, &decisions[1].id), None);
    assert_eq!(Vec::from_iter(verdicts.iter().map(|it| it.verdict)), [Ok, Governed, Stale]);
    let latest = latest(&verdicts, "https://github.com/acme/client/pull/7");
    assert_eq!(Vec::from_iter(latest.into_values()), [&verdicts[1], &verdicts[2]]);
    assert_eq!(verdicts[2].section_hash, section_hash("## Query\n\nCall `query(text)`.\n"));
}

#[test]
fn a_later_write_wins_on_a_clock_that_stands_still_or_lags() {
    let ahead = serde_json::json!({ "version": 1, "order": 9_999_999_999_999_u64, "records": [verdict("a", "ahead")] });
    let host = MemoryHost::new(&[(".fallow-docs/verdicts/z.json", &ahead.to_string())]);
    let folder = Folder::new(&host, &host.cwd());
    for reason in ["yes", "no", "yes", "maybe"] {
        let added = folder.add_verdicts(vec![verdict("a", "overruled"), verdict("a", reason)]).unwrap();
        assert_ne!(added[0].id, added[1].id);
        assert_eq!(latest(&folder.verdicts().unwrap(), "c")["a"], &added[1]);
    }
    assert_eq!(folder.verdicts().unwrap().len(), 9);
    assert!(latest(&folder.verdicts().unwrap(), "another").is_empty());
}

#[test]
fn concurrent_writers_lose_nothing() {
    let (host, dir) = (OsHost::default(), tempfile::tempdir().unwrap());
    let folder = &Folder::new(&host, &SlashPath::new(dir.path().to_str().unwrap()));
    std::thread::scope(|scope| {
        for writer in 0..16 {
            let decision = DocsDecision { title: writer.to_string(), ..Default::default() };
            scope.spawn(move || folder.add_decision(decision).unwrap());
        }
    });
    assert_eq!(folder.decisions().unwrap().len(), 16);
}

fn open(text: &str) -> Result<Vec<DocsDecision>, String> {
    let host = MemoryHost::new(&[(".fallow-docs/decisions/a.json", text)]);
    Folder::new(&host, &host.cwd()).decisions().map_err(|error| {
        assert!(error.help.is_some());
        error.message.strip_prefix("cannot read .fallow-docs/decisions/a.json: ").unwrap().to_owned()
    })
}

#[test]
fn an_edited_file_loads_and_a_damaged_one_names_its_fault() {
    let good = r#"{"version": 1, "order": 1, "records": [
        {"id": "d", "title": "t", "text": "x", "governs": ["s"], "created_at": "now"}]}"#;
    let edited = format!("\u{feff}// Why.\n{}", good.replace("\"id\"", "\"later\": {}, \"id\"")).replace('\n', "\r\n");
    assert_eq!(open(&edited).unwrap(), open(good).unwrap());
    for (text, fault) in [
        (good.replace("[\"s\"]", "[3]"), "`records[0].governs[0]`: invalid type: integer `3`, expected a string"),
        (good.replace("\"title\"", "\"name\""), "`records[0]`: missing field `title`"),
        (r#"{"version": 2}"#.into(), "`version` is 2, and this fallow reads up to 1"),
        (String::new(), "invalid type: null, expected an object"),
    ] {
        assert_eq!(open(&text).unwrap_err(), fault);
    }
    assert!(open(&good[..40]).unwrap_err().starts_with("it is not JSON"));
    assert!(open(&"[".repeat(100_000)).unwrap_err().starts_with("it is not JSON"));
}

#[test]
fn a_hash_sees_only_the_text() {
    assert_eq!(section_hash("# A\r\n\r\nb\r\n \r\n\r\n"), section_hash("# A\n\nb"));
    assert_ne!(section_hash("# A\nb"), section_hash("# A\n\nb"));
}
