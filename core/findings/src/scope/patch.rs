//! Reads a unified diff as far as scoping needs: which files it names, and which of their lines it adds.
//!
//! Libraries that apply patches refuse a whole diff over one oddity (mail around it, a miscounted hunk, a binary file),
//! so this is a forgiving scan of its own.

use std::iter::Peekable;

/// Names are as the diff writes them, prefix included.
#[derive(Debug, Default)]
pub(super) struct FilePatch {
    /// None for a new file.
    pub old: Option<String>,
    /// None for a deleted file.
    pub new: Option<String>,
    /// How many folders come before the part that the two names share, if they share any.
    pub prefix_depth: Option<usize>,
    pub is_copy: bool,
    /// Line numbers in the new text, ascending.
    pub added: Vec<u32>,
    /// Line numbers in the old text, ascending.
    pub removed: Vec<u32>,
    pub first_added_text: Option<String>,
}

impl FilePatch {
    /// Where lines of the old text, in ascending order, stand in the new one. Removed lines drop out.
    pub fn carry(&self, lines: &[u32]) -> Vec<u32> {
        let mut inserted = 0;
        let moved = |line: &u32| {
            let removed_above = self.removed.binary_search(line).err()?;
            let rank = (*line as usize).saturating_sub(removed_above);
            while self.added.get(inserted).is_some_and(|&added| added as usize <= rank.saturating_add(inserted)) {
                inserted += 1;
            }
            u32::try_from(rank.checked_add(inserted)?).ok()
        };
        lines.iter().filter_map(moved).collect()
    }
}

/// The error is the cause, in words.
pub(super) fn parse(text: &str) -> Result<Vec<FilePatch>, String> {
    let text = text.trim_start_matches('\u{feff}');
    let mut lines = text.lines().map(|line| line.trim_end_matches('\r')).peekable();
    let mut patches: Vec<FilePatch> = Vec::new();
    // Whether the last patch came from a `diff --git` line and may still get its `---` and `+++` lines.
    let mut awaits_names = false;
    while let Some(line) = lines.next() {
        if let Some(names) = line.strip_prefix("diff --git ") {
            patches.push(git_header(names, &mut lines));
            awaits_names = true;
        } else if let Some(old) = line.strip_prefix("--- ")
            && let Some(new) = lines.next_if(|next| next.starts_with("+++ "))
        {
            let header = patches.pop_if(|_| awaits_names).unwrap_or_default();
            let (old, new) = (file_name(old), file_name(&new[4..]));
            let prefix_depth = header.prefix_depth.or_else(|| prefix_depth(old.as_ref()?, new.as_ref()?));
            patches.push(FilePatch { old, new, prefix_depth, ..header });
            awaits_names = false;
        } else if line.starts_with("@@ -") || line.starts_with("@@@") {
            let hunk = patches.last_mut().and_then(|patch| read_hunk(line, &mut lines, patch));
            hunk.ok_or_else(|| format!("it has a hunk that cannot be read ({})", line.escape_debug()))?;
        }
    }
    if patches.is_empty() && !text.trim().is_empty() {
        return Err("it is not a unified diff".to_owned());
    }
    Ok(patches)
}

/// Binary files, empty files and pure renames have only this header to name them.
fn git_header<'a>(names: &str, lines: &mut Peekable<impl Iterator<Item = &'a str>>) -> FilePatch {
    const KEYWORDS: [&str; 8] =
        ["old ", "new ", "deleted ", "rename ", "copy ", "similarity ", "dissimilarity ", "index "];
    let details: Vec<&str> =
        std::iter::from_fn(|| lines.next_if(|line| KEYWORDS.iter().any(|word| line.starts_with(word)))).collect();
    let detail = |key: &str| details.iter().find_map(|line| line.strip_prefix(key));
    let source = detail("rename from ").or(detail("copy from ")).and_then(file_name);
    // Names may hold spaces, so the space that parts them is the one after the old name.
    let is_split = |(old, new): &(String, String)| match &source {
        Some(source) => old.ends_with(source),
        None => prefix_depth(old, new).is_some(),
    };
    let splits =
        || names.match_indices(' ').filter_map(|(at, _)| file_name(&names[..at]).zip(file_name(&names[at + 1..])));
    let (old, new) = splits().find(is_split).or_else(|| splits().next()).unzip();
    FilePatch {
        prefix_depth: old.as_ref().zip(new.as_ref()).and_then(|(old, new)| prefix_depth(old, new)),
        old: old.filter(|_| detail("new file").is_none()),
        new: new.filter(|_| detail("deleted file").is_none()),
        is_copy: detail("copy from ").is_some(),
        ..FilePatch::default()
    }
}

fn prefix_depth(old: &str, new: &str) -> Option<usize> {
    let shared = old.rsplit('/').zip(new.rsplit('/')).take_while(|(old, new)| old == new).count();
    (shared > 0).then(|| new.split('/').count() - shared)
}

fn read_hunk<'a>(
    header: &str,
    lines: &mut Peekable<impl Iterator<Item = &'a str>>,
    patch: &mut FilePatch,
) -> Option<()> {
    let (old, rest) = header.strip_prefix("@@ -")?.split_once(" +")?;
    let (mut old, mut new) = (line_range(old)?, line_range(rest.split(' ').next()?)?);
    // The counts tell a removed `-- x` from the next file's header. Editors strip the space off an empty context line.
    while let Some(line) = lines.next_if(|line| match line.bytes().next() {
        Some(b'+' | b' ' | b'\\') => true,
        Some(b'-') => !old.is_empty(),
        None => !old.is_empty() && !new.is_empty(),
        Some(_) => false,
    }) {
        let (in_old, in_new) = (!line.starts_with(['+', '\\']), !line.starts_with(['-', '\\']));
        if let Some(text) = line.strip_prefix('+') {
            patch.first_added_text.get_or_insert_with(|| text.to_owned());
            patch.added.push(new.start);
        } else if line.starts_with('-') {
            patch.removed.push(old.start);
        }
        old.start = old.start.checked_add(in_old.into())?;
        new.start = new.start.checked_add(in_new.into())?;
    }
    Some(())
}

/// `12,3`, or `12` for one line.
fn line_range(text: &str) -> Option<std::ops::Range<u32>> {
    let (start, count) = text.split_once(',').unwrap_or((text, "1"));
    let start: u32 = start.parse().ok()?;
    Some(start..start.checked_add(count.parse().ok()?)?)
}

/// A tab parts the name from the time that `diff -u` prints.
fn file_name(field: &str) -> Option<String> {
    let name = field.split('\t').next().filter(|name| *name != "/dev/null")?;
    Some(name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).map_or_else(|| name.to_owned(), unquote))
}

/// Git quotes an unusual name as C would, with an octal escape for each byte outside ASCII.
fn unquote(quoted: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), quoted.as_bytes());
    loop {
        let (byte, tail) = match rest {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', tail @ ..] => {
                (((a - b'0') << 6) | ((b - b'0') << 3) | (c - b'0'), tail)
            }
            [b'\\', letter, tail @ ..] => {
                let control = (0x07..).zip(b"abtnvfr").find(|(_, known)| *known == letter);
                (control.map_or(*letter, |(code, _)| code), tail)
            }
            [byte, tail @ ..] => (*byte, tail),
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
        };
        bytes.push(byte);
        rest = tail;
    }
}
