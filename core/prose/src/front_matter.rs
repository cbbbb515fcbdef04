//! The YAML or TOML that opens a page. Only its title matters, and a fault elsewhere in it must not lose that.

use crate::lines::is_blank;

#[derive(Default)]
pub(crate) struct FrontMatter {
    /// How many lines it takes.
    pub len: usize,
    /// The index of the title's line, and its text.
    pub title: Option<(usize, String)>,
}

impl FrontMatter {
    pub fn read(lines: &[&str]) -> Option<Self> {
        let start = lines.iter().position(|line| !is_blank(line))?;
        let rule = Some(lines[start].trim_end()).filter(|rule| matches!(*rule, "---" | "+++"))?;
        let rest = &lines[start + 1..];
        let body = &rest[..rest.iter().position(|line| line.trim_end() == rule)?];
        // Two thematic breaks may also have prose between them.
        let first = body.iter().find(|line| !is_blank(line) && !line.starts_with('#'));
        if first.is_some_and(|line| !pattern!(r#"^\s*(\[|["']?[\w$.-]+["']?\s*[:=])"#).is_match(line)) {
            return None;
        }
        let title = body.iter().enumerate().find_map(|(index, line)| {
            let key = pattern!(r"^(?i-u:title)\s*[:=]").find(line)?;
            Some((start + 1 + index, scalar(&line[key.end()..], &body[index + 1..])))
        });
        Some(Self { len: start + body.len() + 2, title: title.filter(|(_, text)| !text.is_empty()) })
    }
}

fn scalar(first: &str, following: &[&str]) -> String {
    let first = Some(first.trim()).filter(|first| !first.starts_with(['>', '|']));
    let continued = following.iter().take_while(|line| line.starts_with([' ', '\t'])).map(|line| line.trim());
    let joined = first.into_iter().chain(continued).collect::<Vec<_>>().join(" ");
    let value = joined.trim();
    let quoted = |quote: char| Some(value.strip_prefix(quote)?.rsplit_once(quote)?.0);
    match (quoted('"'), quoted('\'')) {
        (Some(text), _) => text.replace("\\\"", "\""),
        (_, Some(text)) => text.replace("''", "'"),
        _ => value.split(" #").next().unwrap_or(value).trim_end().to_owned(),
    }
}
