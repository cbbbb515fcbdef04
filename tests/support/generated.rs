//! Keeps generated files of the repository current. Rust tests include this file with `#[path]`.

use std::fs;
use std::path::Path;

/// Fails unless the file at `path`, from the top of the repository, equals what `generate` makes from its present text.
/// With `UPDATE_DOCS=1` it is rewritten instead.
pub fn assert_current(path: &str, generate: impl FnOnce(&str) -> String) {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().find(|folder| folder.join("Cargo.lock").exists());
    let file = top.unwrap().join(path);
    let stored = fs::read_to_string(&file).unwrap_or_default().replace("\r\n", "\n");
    let current = generate(&stored);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(file, current).unwrap();
    } else {
        assert!(stored == current, "{path} is stale; run this test with UPDATE_DOCS=1");
    }
}
