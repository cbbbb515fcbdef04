//! Removes an entry or an empty group from a catalog.
//!
//! YAML is edited by lines, which keeps its comments and layout, and then read back to see that just one key is gone.

use fallow_project::{DEFAULT_CATALOG, PrecedingComments};
use yaml_rust2::{Yaml, YamlLoader};

use crate::{Hold, Refusal, manifest};

/// Bun's catalogs stand at the top of package.json, or below `workspaces`.
pub(crate) fn remove_from_manifest(text: &str, catalog: &str, entry: Option<&str>) -> Result<String, Refusal> {
    let groups = [Some(&["catalogs", catalog][..]), (catalog == DEFAULT_CATALOG).then_some(&["catalog"])];
    let places = groups
        .iter()
        .flatten()
        .flat_map(|group| [&["workspaces"][..], &[]].map(|above| [above, group, entry.as_slice()].concat()));
    let mut results = places.filter_map(|keys| manifest::remove(text, &keys).ok());
    results.next().map(|(text, _)| text).ok_or_else(|| (Hold::Unsupported, "its catalog is written twice".to_owned()))
}

/// Removes the key on `line` of pnpm-workspace.yaml, with its value.
pub(crate) fn remove(text: &str, line: u32, comments: PrecedingComments) -> Result<String, Refusal> {
    let edited = without_key(text, line as usize - 1, comments);
    let loses_one_key = |edited: &String| {
        let (Some(before), Some(after)) = (leaves(text), leaves(edited)) else { return false };
        let gone: Vec<_> = before.iter().filter(|leaf| !after.contains(leaf)).collect();
        let is_emptied_parent = |leaf: &&Leaf| gone[0].0.split_last().is_some_and(|(_, parent)| leaf.0 == parent);
        gone.len() == 1 && after.iter().filter(|leaf| !before.contains(leaf)).all(|leaf| is_emptied_parent(&leaf))
    };
    edited
        .filter(loses_one_key)
        .ok_or_else(|| (Hold::Unsupported, "it shares its line, or an anchor refers to it".to_owned()))
}

fn without_key(text: &str, at: usize, comments: PrecedingComments) -> Option<String> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_blank = |line: &str| line.trim().is_empty();
    let is_comment = |line: &str| line.trim_start().starts_with('#');
    let is_code = |line: &str| !is_blank(line) && !is_comment(line);
    let depth = indent(lines.get(at)?);
    let next = (at + 1..lines.len()).find(|&other| is_code(lines[other]) && indent(lines[other]) <= depth);
    let mut end = (at..next.unwrap_or(lines.len())).rfind(|&other| is_code(lines[other]))? + 1;
    let parent = (0..at).rfind(|&other| is_code(lines[other]) && indent(lines[other]) < depth)?;

    let top = (0..at).rfind(|&other| !is_comment(lines[other]))? + 1;
    let is_banner = |line: &&str| ["==", "--", "**", "##"].iter().any(|rule| line.contains(rule));
    // After a blank line and above several entries, a comment is their heading.
    let heads_others = next == Some(end) && indent(lines[end]) == depth;
    let is_own = top == parent + 1 || (is_blank(lines[top - 1]) && !heads_others);
    let start = match comments {
        _ if lines[top..at].iter().any(|line| line.contains("fallow-keep")) => at,
        PrecedingComments::Always => top,
        PrecedingComments::Auto if is_own && !lines[top..at].iter().any(is_banner) => top,
        _ => at,
    };
    if (start == parent + 1 && next.is_some_and(|next| indent(lines[next]) == depth)) || is_blank(lines[start - 1]) {
        end += lines[end..].iter().take_while(|line| is_blank(line)).count();
    }

    let mut kept: Vec<String> = lines[..start].iter().chain(&lines[end..]).map(|line| (*line).to_owned()).collect();
    // pnpm fails on a catalog that is null.
    let has_siblings =
        lines[parent + 1..at].iter().any(|line| is_code(line)) || next.is_some_and(|next| indent(lines[next]) == depth);
    if !has_siblings {
        let header = lines[parent];
        let key = header[..header.find(" #").unwrap_or(header.len())].trim_end();
        kept[parent].insert_str(key.len(), " {}");
    }
    Some(kept.concat())
}

/// A value that holds no further keys, with the keys that lead to it.
type Leaf = (Vec<Yaml>, Yaml);

fn leaves(text: &str) -> Option<Vec<Leaf>> {
    let mut pending: Vec<Leaf> =
        YamlLoader::load_from_str(text).ok()?.into_iter().map(|top| (Vec::new(), top)).collect();
    let mut leaves = Vec::new();
    while let Some((keys, value)) = pending.pop() {
        match value {
            Yaml::Hash(map) if !map.is_empty() => {
                pending.extend(map.into_iter().map(|(key, value)| ([&keys[..], &[key]].concat(), value)));
            }
            value => leaves.push((keys, value)),
        }
    }
    Some(leaves)
}
