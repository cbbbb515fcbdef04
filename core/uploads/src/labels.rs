//! What the labels of an upload, and of a selection, may hold.

use std::ops::RangeInclusive;

const MOST_LABEL_BYTES: usize = 200;
const COMMIT_DIGITS: RangeInclusive<usize> = 7..=64;

pub(crate) struct Labels<'a> {
    pub repo: &'a str,
    pub project_id: Option<&'a str>,
    pub environment: Option<&'a str>,
    pub commit_sha: Option<&'a str>,
}

impl Labels<'_> {
    /// The error is a clause about the first bad label.
    pub fn check(&self) -> Result<(), String> {
        let is_name = |name: &str| is_label(name) && !matches!(name, "." | "..") && !name.contains(['/', '\\']);
        if !self.repo.split_once('/').is_some_and(|(owner, repo)| is_name(owner) && is_name(repo)) {
            return Err("`repo` must have the form owner/repo".to_owned());
        }
        for (field, label) in [("project_id", self.project_id), ("environment", self.environment)] {
            if !label.is_none_or(is_label) {
                return Err(format!(
                    "`{field}` must have 1 to {MOST_LABEL_BYTES} bytes, no control character and no space at either end"
                ));
            }
        }
        match self.commit_sha.is_none_or(|sha| is_hex(sha, COMMIT_DIGITS)) {
            true => Ok(()),
            false => Err("`commit_sha` must be 7 to 64 lowercase hexadecimal digits".to_owned()),
        }
    }
}

fn is_label(text: &str) -> bool {
    (1..=MOST_LABEL_BYTES).contains(&text.len()) && text.trim() == text && !text.contains(char::is_control)
}

pub(crate) fn is_hex(text: &str, digits: RangeInclusive<usize>) -> bool {
    digits.contains(&text.len()) && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}
