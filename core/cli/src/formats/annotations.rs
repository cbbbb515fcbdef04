//! GitHub Actions workflow commands, which show as annotations on a pull request.

use super::columns::Columns;
use super::listing::{self, Entry, Level, Listing};
use crate::screen;

/// Errors come first, and gaps ahead of other warnings, because GitHub shows only the first few of each level.
pub(super) fn commands(listing: &Listing) -> String {
    let columns = Columns::of(listing);
    let gaps = listing.gaps().map(|gap| {
        let properties = [("file", listing.repository_path(&gap.path)), ("title", "Not fully analyzed".to_owned())];
        (Level::Warning, command(Level::Warning, &properties, &gap.message))
    });
    let entries = listing.entries();
    let findings = entries.iter().map(|entry| (Level::of(entry.finding), annotation(listing, &columns, entry)));
    let mut lines: Vec<(Level, String)> = gaps.chain(findings).collect();
    lines.sort_by_key(|&(level, _)| level);
    lines.into_iter().map(|(_, line)| line).collect()
}

fn annotation(listing: &Listing, columns: &Columns, entry: &Entry) -> String {
    let Entry { finding, place, related, .. } = entry;
    let mut properties = vec![("file", listing.repository_path(&place.path))];
    properties.extend(place.line.map(|line| ("line", line.to_string())));
    // The runner drops the column of an annotation that spans lines.
    properties.extend(match place.end_line {
        Some(line) => Some(("endLine", line.to_string())),
        None => columns.at(place).map(|column| ("col", column.to_string())),
    });
    properties.push(("title", finding.rule.title.to_owned()));

    let mut message = format!("{}\n{}", listing::message(finding), finding.rule.why);
    for other in related {
        message += &format!("\nAlso at {}", listing::span(&listing.repository_path(&other.path), other));
    }
    command(Level::of(finding), &properties, &message)
}

fn command(level: Level, properties: &[(&str, String)], message: &str) -> String {
    let name = match level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "notice",
    };
    let properties: Vec<String> = properties.iter().map(|(key, value)| format!("{key}={}", property(value))).collect();
    format!("::{name} {}::{}\n", properties.join(","), data(message))
}

fn data(text: &str) -> String {
    screen::escape(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
