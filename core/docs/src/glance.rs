//! Tells cheaply whether a change can touch the docs at all, so that an audit seldom pays for linking them.

use fallow_host::parallel::prelude::*;
use fallow_project::{Project, Visibility};
use fallow_review::Change;

use crate::changes::Versions;
use crate::links::words;

impl Versions {
    /// Whether a page, or an example in a changed file, has in code the name of something that is gone or altered.
    pub fn may_touch_docs(&self, project: &Project, change: &Change) -> bool {
        let names = self.altered_names();
        let moved =
            change.files.iter().filter(|file| file.before != file.after).filter_map(|file| file.before.as_ref());
        let moved: Vec<&str> = moved.map(|path| path.as_str()).collect();
        if names.is_empty() && moved.is_empty() {
            return false;
        }
        let has_name = |code: &str| words(code).any(|word| names.contains(word));
        let is_in_page = |text: String| {
            // Every other piece is code, since a fence has an odd number of backticks too.
            let headings = text.lines().filter(|line| line.starts_with('#'));
            text.split('`').skip(1).step_by(2).chain(headings).any(has_name)
                || moved.iter().any(|path| text.contains(path))
        };
        let is_in_comment =
            |text: &str| text.split("@example").skip(1).filter_map(|it| it.split("*/").next()).any(has_name);
        let pages = project.listing.files().par_iter();
        let pages = pages.filter(|file| file.visibility != Visibility::Excluded && fallow_prose::is_page(&file.path));
        let in_pages: Vec<bool> = pages.map(|file| project.read_text(&file.path).is_ok_and(is_in_page)).collect();
        in_pages.contains(&true) || change.texts().any(|(_, text)| is_in_comment(&text))
    }
}
