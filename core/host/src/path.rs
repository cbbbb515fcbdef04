//! A `/`-separated path that means the same on every platform.
//!
//! `std::path` will not do: in WebAssembly it calls no path absolute, and on Windows it prints backslashes.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use compact_str::CompactString;
use serde::Serialize;

/// A normalized path: no `.` or empty segments, no trailing `/`, and `..` only at the start of a relative one.
/// The empty path is the folder that relative paths start from.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct SlashPath(CompactString);

impl SlashPath {
    /// Normalizes a path as a person or the system wrote it, with either separator.
    pub fn new(text: &str) -> Self {
        Self::default().join(text)
    }

    /// Follows `other` from this folder. An absolute `other` stands for itself.
    #[must_use]
    pub fn join(&self, other: &str) -> Self {
        let (anchor, rest) = other.split_at(anchor_len(other));
        let mut path = if anchor.is_empty() {
            let mut path = CompactString::with_capacity(self.0.len() + 1 + rest.len());
            path.push_str(&self.0);
            path
        } else {
            CompactString::from(anchor.replace('\\', "/"))
        };
        let floor = if anchor.is_empty() { anchor_len(&path) } else { anchor.len() };
        for segment in segments(rest).filter(|segment| !matches!(*segment, "" | ".")) {
            if segment == ".." && path.len() > floor && last_segment(&path) != ".." {
                path.truncate(last_slash(&path).unwrap_or(0).max(floor));
            } else if segment != ".." || floor == 0 {
                if path.len() > floor {
                    path.push('/');
                }
                path.push_str(segment);
            }
        }
        Self(path)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_absolute(&self) -> bool {
        anchor_len(&self.0) > 0
    }

    /// Whether a path relative to some folder names something outside it.
    pub fn escapes(&self) -> bool {
        self.is_absolute() || self.0 == ".." || self.0.starts_with("../")
    }

    /// The folder that holds this path; the top folder is its own.
    #[must_use]
    pub fn dir(&self) -> Self {
        Self(parent_of(&self.0).unwrap_or(&self.0).into())
    }

    /// The folders above this path, nearest first.
    pub fn ancestors(&self) -> impl Iterator<Item = &str> {
        std::iter::successors(parent_of(&self.0), |path| parent_of(path))
    }

    pub fn file_name(&self) -> &str {
        last_segment(&self.0)
    }

    /// The text after the last dot of the name; empty for `Makefile` and `.gitignore`.
    pub fn extension(&self) -> &str {
        match self.file_name().rsplit_once('.') {
            Some((stem, extension)) if !stem.is_empty() => extension,
            _ => "",
        }
    }

    /// The rest of this path when it is `dir` or lies below it.
    pub fn below(&self, dir: &str) -> Option<&str> {
        let rest = self.0.strip_prefix(dir)?;
        if dir.is_empty() || rest.is_empty() || dir.ends_with('/') { Some(rest) } else { rest.strip_prefix('/') }
    }

    /// The way from `base` to this path, or the path itself when they share no folder.
    #[must_use]
    pub fn relative_to(&self, base: &Self) -> Self {
        std::iter::once(base.as_str())
            .chain(base.ancestors())
            .enumerate()
            .find_map(|(up, dir)| Some(Self::new(&"../".repeat(up)).join(self.below(dir)?)))
            .unwrap_or_else(|| self.clone())
    }
}

/// The length of a leading `/`, `C:/` or the `\\` of a network share.
fn anchor_len(path: &str) -> usize {
    match path.as_bytes() {
        [b'/' | b'\\', b'/' | b'\\', name, ..] if !matches!(name, b'/' | b'\\') => 2,
        [b'/' | b'\\', ..] => 1,
        [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() => 3,
        _ => 0,
    }
}

// Segments are a few bytes long, too short for the standard searches to repay their set-up on a path this hot.
fn segments(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    text.as_bytes().split(|byte| matches!(byte, b'/' | b'\\')).map(move |segment| {
        start += segment.len() + 1;
        &text[start - segment.len() - 1..start - 1]
    })
}

fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

fn last_segment(path: &str) -> &str {
    last_slash(path).map_or(path, |at| &path[at + 1..])
}

fn parent_of(path: &str) -> Option<&str> {
    let floor = anchor_len(path);
    (path.len() > floor).then(|| &path[..last_slash(path).unwrap_or(0).max(floor)])
}

impl Deref for SlashPath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for SlashPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for SlashPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if self.0.is_empty() { "." } else { &self.0 })
    }
}

impl fmt::Debug for SlashPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::SlashPath;

    #[test]
    fn join_normalizes() {
        for (base, other, expected) in [
            ("src", "./a/../b.ts", "src/b.ts"),
            ("src", "../../x", "../x"),
            ("..", "..", "../.."),
            ("/a", "../../b", "/b"),
            ("a", "/b//c/", "/b/c"),
            ("", r"C:\code\app\..", "C:/code"),
            ("", r"\\server\share\a", "//server/share/a"),
            ("a", "..", ""),
        ] {
            assert_eq!(SlashPath::new(base).join(other).as_str(), expected);
        }
    }

    #[test]
    fn ancestors_end_at_the_top() {
        assert_eq!(SlashPath::new("a/b/c.ts").ancestors().collect::<Vec<_>>(), ["a/b", "a", ""]);
        assert_eq!(SlashPath::new("/a/b").ancestors().collect::<Vec<_>>(), ["/a", "/"]);
    }

    #[test]
    fn below_and_relative_to_respect_segment_borders() {
        assert_eq!(SlashPath::new("src2/a").below("src"), None);
        assert_eq!(SlashPath::new("/a/b2/c").relative_to(&SlashPath::new("/a/b")).as_str(), "../b2/c");
        assert_eq!(SlashPath::new("/a/b").relative_to(&SlashPath::new("/a/b")).as_str(), "");
    }
}
