//! Lines of ours between two marker lines, in a file that is someone else's.

use std::ops::Range;

use fallow_host::{Error, ErrorCode};

use crate::files::File;

pub(crate) struct Markers {
    pub begin: String,
    pub end: String,
}

impl Markers {
    /// `body` ends with a line end.
    pub fn around(&self, body: &str) -> String {
        format!("{}\n{body}{}\n", self.begin, self.end)
    }

    /// The whole lines of the block, markers included.
    pub fn find(&self, file: &File) -> Result<Option<Range<usize>>, Error> {
        let marked = |marker: &str| -> Vec<Range<usize>> {
            let lines = lines(file.text().unwrap_or_default());
            lines.filter(|(_, line)| line.trim() == marker).map(|(at, line)| at..at + line.len()).collect()
        };
        match (&marked(&self.begin)[..], &marked(&self.end)[..]) {
            ([], []) => Ok(None),
            ([begin], [end]) if begin.start < end.start => Ok(Some(begin.start..end.end)),
            _ => Err(Error::new(
                ErrorCode::InvalidConfig,
                format!("cannot edit {}: its markers do not pair up", file.shown),
            )
            .with_help(format!("Leave one `{}` above one `{}`, or neither.", self.begin, self.end))),
        }
    }
}

/// Each line with its offset and its line end.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| Some((std::mem::replace(next, *next + line.len()), line)))
}

/// Puts whole `lines` in place of `range`, ending the line above if nothing does.
pub(crate) fn put(text: &str, range: Range<usize>, lines: &str, eol: &str) -> String {
    let above = &text[..range.start];
    let joint = if above.is_empty() || above.ends_with('\n') { "" } else { eol };
    [above, joint, &lines.replace('\n', eol), &text[range.end..]].concat()
}
