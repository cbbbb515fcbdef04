//! The `exports` and `imports` maps of package.json, with every condition taken at once.

use fallow_syntax::Value;

use super::match_star;

/// The targets for `key` (`.`, `./sub` or `#name`), following Node's choice of the most specific pattern.
pub(crate) fn map_targets(map: &Value, key: &str) -> Vec<String> {
    let fitting = subpaths(map).into_iter().filter_map(|(pattern, target)| {
        let filling =
            match_star(pattern, key).or_else(|| key.strip_prefix(pattern).filter(|_| pattern.ends_with('/')))?;
        Some((pattern, target, filling))
    });
    let specificity = |pattern: &str| (pattern == key, pattern.find('*').unwrap_or(pattern.len()), pattern.len());
    let Some((pattern, target, filling)) = fitting.max_by_key(|(pattern, ..)| specificity(pattern)) else {
        return Vec::new();
    };
    let fill =
        |target: &str| if pattern.ends_with('/') { format!("{target}{filling}") } else { target.replace('*', filling) };
    leaves(target).map(fill).collect()
}

/// Each subpath with each of its targets, as written.
pub(crate) fn all_targets(map: &Value) -> Vec<(&str, &str)> {
    subpaths(map).into_iter().flat_map(|(key, target)| leaves(target).map(move |leaf| (key, leaf))).collect()
}

fn subpaths(map: &Value) -> Vec<(&str, &Value)> {
    match map {
        Value::Object(entries) if entries.iter().any(|(key, _)| key.starts_with(['.', '#'])) => map.entries(),
        conditions => vec![(".", conditions)],
    }
}

fn leaves(target: &Value) -> impl Iterator<Item = &str> {
    target.descendants().into_iter().filter_map(Value::as_text)
}
