//! Folders and files as they reach us.

use crate::{FORMS, Folder};

#[test]
fn a_capture_that_is_cut_short_is_a_problem_and_the_rest_count() {
    let folder = Folder::new(&[("a.js", FORMS)]);
    let counted = folder.record("a.js");
    let whole = folder.text(&folder.captures()[0]);
    folder.write("captures/killed.json", &whole[..whole.len() - 9]);
    let seen = folder.read();
    seen.assert_agrees("a.js", &counted);
    let [problem] = &seen.observations.problems[..] else { panic!("{:?}", seen.observations.problems) };
    assert_eq!((seen.observations.captures, problem.path.as_str()), (1, "captures/killed.json"));
    assert!(problem.message.contains("cut short"));
}

#[test]
fn one_file_may_have_any_encoding_and_size() {
    let folder = Folder::new(&[("a.js", FORMS)]);
    let counted = folder.record("a.js");
    let marked = format!("\u{feff}{}", folder.text(&folder.captures()[0]));
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let streamed = marked.replacen('[', &format!("[{}", " ".repeat(8 << 20)), 1);
    for content in [marked.as_bytes(), &utf16, streamed.as_bytes()] {
        folder.write("one.json", content);
        folder.try_read("one.json", None).unwrap().assert_agrees("a.js", &counted);
    }
}

#[test]
fn nothing_usable_is_an_error_that_names_the_cause() {
    let files =
        [("empty/notes.txt", ""), ("cut/a.json", "{\"result\":["), ("other.json", "{\"a\":1}"), ("lcov.info", "TN:")];
    let folder = Folder::new(&files);
    for (path, cause) in [
        ("missing", "it does not exist"),
        ("empty", "holds no capture"),
        ("cut", "a.json, it is cut short"),
        ("other.json", "missing field `result`"),
        ("lcov.info", "not a V8 capture"),
    ] {
        let error = folder.try_read(path, None).err().unwrap();
        assert!(error.message.contains(path) && error.message.contains(cause), "{error}");
        assert!(error.help.unwrap().contains("NODE_V8_COVERAGE"));
    }
    assert!(folder.try_read("cut", Some("app")).err().unwrap().message.contains("not absolute"));
}
