//! The difference between two texts, by line.

pub use similar::{Algorithm, DiffOp, DiffTag};
use similar::{ChangeTag, udiff::UnifiedHunkHeader};

/// The lines as git counts them, each with its end. A lone CR ends none.
pub fn lines_of(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// The steps from `old` to `new`. Every caller goes through here, since each use of the library adds half a megabyte.
pub fn steps(algorithm: Algorithm, old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    similar::capture_diff_slices(algorithm, old, new)
}

/// A change to one file as `patch` reads it, with `context` lines around each hunk. `None` stands for no file.
pub fn unified(path: &str, before: Option<&str>, after: Option<&str>, context: usize) -> String {
    let [old, new] = [before, after].map(|text| lines_of(text.unwrap_or_default()));
    let hunks = similar::group_diff_ops(steps(Algorithm::Myers, &old, &new), context);
    if hunks.is_empty() {
        return String::new();
    }
    let name = |side, text: Option<&str>| match text.map(|_| quoted(side, path)) {
        // A tab tells `patch` where a name with spaces ends.
        Some(name) if name.contains(' ') && !name.starts_with('"') => name + "\t",
        Some(name) => name,
        None => "/dev/null".to_owned(),
    };
    let mut diff = format!("--- {}\n+++ {}\n", name('a', before), name('b', after));
    for hunk in hunks {
        diff += &format!("{}\n", UnifiedHunkHeader::new(&hunk));
        for change in hunk.iter().flat_map(|step| step.iter_changes(&old, &new)) {
            let line: &str = change.value();
            diff.push(match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            });
            diff += line;
            if !line.ends_with('\n') {
                diff += "\n\\ No newline at end of file\n";
            }
        }
    }
    diff
}

/// The name of one side of a diff, quoted as git does it if it is odd.
pub fn quoted(side: char, path: &str) -> String {
    let is_odd = |letter: char| letter.is_ascii_control() || letter == '"';
    if !path.contains(is_odd) {
        return format!("{side}/{path}");
    }
    let escaped = |letter: char| if is_odd(letter) { format!("\\{:03o}", letter as u32) } else { letter.into() };
    format!("\"{side}/{}\"", String::from_iter(path.chars().map(escaped)))
}

#[cfg(test)]
mod tests {
    use super::unified;

    #[test]
    fn a_lone_carriage_return_stays_inside_its_line() {
        let diff = unified("a b.ts", Some("x\ry\nz\n"), Some("x\ry\n"), 1);
        assert_eq!(diff, "--- a/a b.ts\t\n+++ b/a b.ts\t\n@@ -1,2 +1 @@\n x\ry\n-z\n");
    }

    #[test]
    fn a_missing_side_is_dev_null_and_no_change_is_no_text() {
        let diff = unified("a\"b", None, Some("x"), 3);
        assert_eq!(diff, "--- /dev/null\n+++ \"b/a\\042b\"\n@@ -0,0 +1 @@\n+x\n\\ No newline at end of file\n");
        assert_eq!(unified("a", Some("x\n"), Some("x\n"), 3), "");
    }
}
