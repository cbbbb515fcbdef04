//! The format: what is refused, what is selected, and how uploads add up.

use fallow_uploads::{Counts, Mapping, Selection, Totals, Upload};
use serde_json::{Value, json};

const STORED: &[u8] = include_bytes!("../../../tests/stored/uploads/v1/upload.json");

fn stored() -> Upload {
    Upload::parse(STORED).unwrap()
}

fn selection(fields: &Value) -> Selection {
    let mut all = json!({ "repo": "acme/shop" });
    all.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    serde_json::from_value(all).unwrap()
}

#[test]
fn the_stored_upload_is_written_as_it_is_read() {
    assert_eq!(json!(stored()), serde_json::from_slice::<Value>(STORED).unwrap());
}

#[test]
fn a_bad_field_is_refused_by_name() {
    let file = &stored().files[1];
    for (pointer, value, named) in [
        ("/version", json!(2), "has version 2"),
        ("/version", json!(0), "`version`"),
        ("/id", json!("../../etc"), "`id`"),
        ("/repo", json!("shop"), "`repo`"),
        ("/repo", json!("../shop"), "`repo`"),
        ("/repo", json!("a/b/c"), "`repo`"),
        ("/environment", json!("a\nb"), "`environment`"),
        ("/project_id", json!("x".repeat(201)), "`project_id`"),
        ("/commit_sha", json!("main"), "`commit_sha`"),
        ("/format", json!("lcov"), "format"),
        ("/captures", json!(0), "`captures`"),
        ("/observed_seconds", json!(1e308), "`observed_seconds`"),
        ("/volume", json!(u64::MAX), "`volume`"),
        ("/files/0/path", json!("../a.js"), "files[0].path"),
        ("/files/0/path", json!("/a.js"), "files[0].path"),
        ("/files/0/path", json!(file.path), "files[1].path"),
        ("/files/1/hash", json!(""), "files[1].hash"),
        ("/files/1/functions/1/hash", json!(file.functions[0].hash), "files[1].functions[1].hash"),
        ("/files/1/functions/0/name", json!("x".repeat(513)), "files[1].functions[0].name"),
        ("/files/1/functions/0/calls", json!(-1), "files[1].functions[0]"),
    ] {
        let mut upload = json!(stored());
        *upload.pointer_mut(pointer).unwrap() = value;
        let message = Upload::parse(upload.to_string().as_bytes()).unwrap_err().message;
        assert!(message.contains(named), "{pointer}: {message}");
    }
    for bytes in [&b""[..], b"[]", b"\xff", &STORED[..STORED.len() / 2], &[STORED, b"x"].concat()] {
        assert!(Upload::parse(bytes).is_err());
    }
}

#[test]
fn each_label_narrows_the_selection() {
    let upload = stored();
    let sha = upload.commit_sha.as_deref().unwrap();
    for (fields, is_accepted) in [
        (json!({}), true),
        (json!({ "project_id": "web", "environment": "production", "commit_sha": sha }), true),
        (json!({ "commit_sha": sha[..7] }), true),
        (json!({ "commit_sha": sha[1..] }), false),
        (json!({ "repo": "acme/shop2" }), false),
        (json!({ "project_id": "api" }), false),
        (json!({ "environment": "staging" }), false),
    ] {
        assert_eq!(selection(&fields).accepts(&upload), is_accepted, "{fields}");
    }
    assert!(!selection(&json!({ "commit_sha": sha })).accepts(&Upload { commit_sha: None, ..stored() }));
}

#[test]
fn a_selection_is_checked() {
    assert_eq!(selection(&json!({})).period_days, 30);
    let passes = |days: u32| selection(&json!({ "period_days": days })).check().is_ok();
    assert_eq!([0, 1, 90, 91].map(passes), [false, true, true, false]);
    assert!(selection(&json!({ "environment": "" })).check().is_err());
    assert!(serde_json::from_value::<Selection>(json!({ "repo": "acme/shop", "enviroment": "test" })).is_err());
}

#[test]
fn unknown_never_adds_up_to_zero_in_any_order() {
    let counts = |calls: Option<u64>| Counts { calls, busiest_block: calls, resolution_status: None };
    let mapped = |counts, status| Counts { resolution_status: Some(status), ..counts };
    let [unknown, zero, five, most] = [None, Some(0), Some(5), Some(u64::MAX)].map(counts);
    for (mut parts, sum) in [
        ([zero, zero, zero], zero),
        ([zero, unknown, zero], unknown),
        ([zero, unknown, five], five),
        ([five, five, unknown], counts(Some(10))),
        ([most, five, zero], most),
        ([mapped(zero, Mapping::Fallback), mapped(five, Mapping::Resolved), zero], mapped(five, Mapping::Fallback)),
    ] {
        for _ in 0..parts.len() {
            parts.rotate_left(1);
            let (mut totals, mut upload) = (Totals::default(), stored());
            for part in parts {
                upload.files[1].functions[0].counts = part;
                totals.add(&upload);
            }
            let function = &totals.files[&upload.files[1].path].functions[&upload.files[1].functions[0].hash];
            assert_eq!((function.counts, function.volume, totals.uploads), (sum, 3 * upload.volume, 3));
            assert_eq!(serde_json::from_value::<Totals>(json!(totals)).unwrap(), totals);
        }
    }
}
