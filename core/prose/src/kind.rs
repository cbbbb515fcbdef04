//! Which files are pages, and what a page's path and headings say of its purpose.

use fallow_host::SlashPath;
use rustc_hash::FxHashMap;

use crate::{Page, PageKind, Section};

pub(crate) const EXTENSIONS: [&str; 4] = ["md", "mdx", "markdown", "mdc"];

/// Whether the file at a path within a checkout documents it.
pub fn is_page(path: &SlashPath) -> bool {
    let path = path.as_str().to_ascii_lowercase();
    let is_markdown = path.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension));
    let other = pattern!(
        r"(?x)(^|/)(
            (_*(tests?|(test[-_]?)?fixtures?|(file_)?snapshots?|mocks|playgrounds?|test[-_]?data)_*
                |node_modules|\.fallow-docs|licenses|(issue|pull_request|discussion)_template|(issue|merge_request)_templates)/
            |((un)?licen[cs]es?([-_.][^/]*)?|[^/]*[-_]licen[cs]es?|copying|notice|(issue|pull_request)_template)\.[a-z]+$
        )"
    );
    (is_markdown || is_instructions(&path)) && !other.is_match(&path)
}

fn is_instructions(lower_path: &str) -> bool {
    pattern!(
        r"(?x)(^|/)(
            (agents|claude|gemini|skill)(\.local|\.override)?\.md | \.(cursor|windsurf|cline)rules | llms\.txt
            | \.github/copilot-instructions\.md | [^/]+\.instructions\.md
            | (\.(cursor|windsurf|claude)/rules|\.clinerules)/([^/]+/)*([^/.]+|[^/]+\.(md|mdc|txt))
        )$"
    )
    .is_match(lower_path)
}

fn stem(path: &SlashPath) -> &str {
    let name = path.file_name();
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub(crate) fn tells_of_migration(text: &str) -> bool {
    // `upgradeWebSocket`, `db.migrate()` and `@scope/upgrade` are names.
    pattern!(r"(^|[^a-zA-Z/.])(?i-u:(migrat|upgrad)(e[sd]?|ing|ions?)|breaking)($|[^a-zA-Z(]|Guide|Changes)")
        .is_match(text)
}

pub(crate) fn kind_of(path: &SlashPath, title: &str, sections: &[Section]) -> PageKind {
    let lower = path.as_str().to_ascii_lowercase();
    if is_instructions(&lower) {
        PageKind::Instructions
    } else if is_history(path, &lower, title) || lists_releases(sections) {
        PageKind::History
    } else if tells_of_migration(stem(path))
        || tells_of_migration(title)
        || pattern!(r"(^|/)((migrat|upgrad|breaking)[^/]*|changes)/[^/]+$").is_match(&lower) && stem(path) != "README"
    {
        PageKind::Migration
    } else {
        PageKind::Guide
    }
}

fn is_history(path: &SlashPath, lower: &str, title: &str) -> bool {
    let by_path = pattern!(
        r"(?x)(^|/)(
            (\.changesets?|\.changes|changelogs?(\.d)?|blogs?|_posts|news|announcements?|releases|release[-_\ ]?notes
                |adrs?|decisions|decision[-_]records|rfcs?|proposals?|_?archived?
                |[a-z_-]*versioned[-_]docs|version-[0-9][^/]*|docs?[-_.]v?[0-9][0-9.x]*|(old|legacy)[-_]docs)/
            |([^/]*[-_.])?(change[-_\ ]?logs?|release[-_\ ]?notes)([-_.][^/]*)?\.[a-z]+$
            |(announcing[-_]|(adr|rfc)[-_]?[0-9]|what-?s[-_]?new)[^/]*$
        )"
    );
    // Below the top, `history.md` may well be about an API of that name.
    let name = stem(path);
    let is_record = ["HISTORY", "CHANGES", "NEWS", "RELEASES"]
        .iter()
        .any(|record| name == *record || !lower.contains('/') && name.eq_ignore_ascii_case(record));
    let by_title = pattern!(r"(?i-u)^(change ?log$|release (notes|history)\b|announcing\b|(adr|rfc)[- ]?\d*:)");
    is_record || by_path.is_match(lower) || by_title.is_match(title)
}

/// Whether the page is mostly a list of versions, whatever it is called.
fn lists_releases(sections: &[Section]) -> bool {
    let release = pattern!(r"(?i-u)^\[?(version |v)?\d+\.\d+\.\d+\]?($| +[-(/\d])");
    let releases = sections.iter().filter(|section| release.is_match(&section.heading)).count();
    releases >= 3 && releases * 5 >= sections.len()
}

/// The version that a migration guide is named after, and what the names of the guides in its series share.
fn series_and_version(path: &SlashPath) -> Option<(String, Vec<u32>)> {
    let name = stem(path).to_ascii_lowercase();
    let version = pattern!(r"[0-9]+([._][0-9]+)*").find_iter(&name).last()?;
    // A leading number only puts the files in order.
    if version.start() == 0 && name[version.end()..].contains(|c: char| c.is_alphabetic() && c != 'x') {
        return None;
    }
    let before = &name[..version.start()];
    let origin = before.split_once("from").map(|(_, origin)| origin).filter(|origin| !origin.contains("-to-"));
    let numbers = version.as_str().split(['.', '_']).filter_map(|part| part.parse().ok()).collect();
    Some((format!("{}/{}", path.dir().as_str(), origin.unwrap_or_default()), numbers))
}

/// The version that a migration guide leads to, if its name says.
pub(crate) fn target_version(path: &SlashPath) -> Option<Vec<u32>> {
    series_and_version(path).filter(|(series, _)| series.ends_with('/')).map(|(_, version)| version)
}

/// Makes history of each migration guide that has a guide to a later version beside it.
pub fn quiet_older_guides(pages: &mut [Page]) {
    let guides: Vec<_> = (pages.iter_mut().filter(|page| page.kind == PageKind::Migration))
        .filter_map(|page| Some((series_and_version(&page.path)?, page)))
        .collect();
    let mut latest = FxHashMap::<String, Vec<u32>>::default();
    for ((series, version), _) in &guides {
        let known = latest.entry(series.clone()).or_default();
        if version > known {
            known.clone_from(version);
        }
    }
    for ((series, version), page) in guides {
        if version < latest[&series] {
            page.make_history();
        }
    }
}

impl Page {
    pub(crate) fn make_history(&mut self) {
        self.kind = PageKind::History;
        self.silence();
    }

    pub(crate) fn silence(&mut self) {
        self.mentions.clear();
        for example in &mut self.examples {
            example.is_quiet = true;
        }
    }
}
