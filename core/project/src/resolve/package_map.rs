//! The `exports` and `imports` maps of package.json, with every condition taken at once.

use fallow_syntax::Value;

use super::match_star;

/// The targets for `key` under any condition.
pub(crate) fn map_targets(map: &Value, key: &str) -> Vec<String> {
    map_targets_under(map, key, &[""; 0])
}

/// The targets for `key` (`.`, `./sub` or `#name`), following Node's choice of the most specific pattern. Where one of
/// `conditions` is offered, the others are passed over.
pub(crate) fn map_targets_under(map: &Value, key: &str, conditions: &[impl AsRef<str>]) -> Vec<String> {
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
    chosen(target, conditions).into_iter().flat_map(leaves).map(fill).collect()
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

/// The compiler reads `types` whatever the runtime is.
fn chosen<'v>(target: &'v Value, conditions: &[impl AsRef<str>]) -> Vec<&'v Value> {
    let Value::Object(offered) = target else { return vec![target] };
    let wanted = offered.iter().map(|(name, _)| name).find(|name| conditions.iter().any(|set| set.as_ref() == *name));
    let taken = offered.iter().filter(|(name, _)| wanted.is_none_or(|wanted| name == wanted || name == "types"));
    taken.flat_map(|(_, inner)| chosen(inner, conditions)).collect()
}

fn leaves(target: &Value) -> impl Iterator<Item = &str> {
    target.descendants().into_iter().filter_map(Value::as_text)
}
