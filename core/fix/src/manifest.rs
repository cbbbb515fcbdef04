//! Edits to package.json that leave the rest of it as it is written.

use fallow_host::SlashPath;
use fallow_project::{Project, Section};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};

use crate::{Hold, Refusal};

fn parse(text: &str) -> Result<(CstRootNode, CstObject), Refusal> {
    let root = CstRootNode::parse(text, &ParseOptions::default()).ok();
    let parsed = root.and_then(|root| root.object_value().map(|object| (root, object)));
    parsed.ok_or_else(|| (Hold::Unsupported, "a package.json does not parse".to_owned()))
}

fn print(root: &CstRootNode) -> Result<String, Refusal> {
    let text = root.to_string();
    parse(&text).map(|_| text)
}

fn name_of(property: &CstObjectProp) -> String {
    property.name().and_then(|name| name.decoded_value().ok()).unwrap_or_default()
}

/// Removes the property that `keys` lead to. Gives the new text, and the value if that was a string.
pub(crate) fn remove(text: &str, keys: &[&str]) -> Result<(String, String), Refusal> {
    let (root, top) = parse(text)?;
    let find = || {
        let [above @ .., section, name] = keys else { return None };
        let holder = above.iter().try_fold(top, |object, key| object.object_value(key))?.get(section)?;
        let property = holder.object_value()?.get(name)?;
        Some((holder, property))
    };
    let (holder, property) = find().ok_or_else(|| (Hold::Unsupported, "its section is written twice".to_owned()))?;
    let value = property.value().and_then(|value| value.as_string_lit()?.decoded_value().ok());
    property.remove();
    if holder.object_value().is_some_and(|object| object.to_string().split_whitespace().collect::<String>() == "{}") {
        holder.set_value(CstInputValue::Object(Vec::new()));
    }
    Ok((print(&root)?, value.unwrap_or_default()))
}

/// Declares a dependency in its place by the alphabet, unless the manifest has it or is that very package.
pub(crate) fn add(text: &str, section: &str, name: &str, range: &str) -> Result<String, Refusal> {
    let (root, top) = parse(text)?;
    let own_name = top.get("name").and_then(|name| name.value()?.as_string_lit()?.decoded_value().ok());
    let declares = |section: &Section| top.object_value(section.key()).is_some_and(|object| object.get(name).is_some());
    if own_name.as_deref() != Some(name)
        && ![Section::Dependencies, Section::Dev, Section::Optional].iter().any(declares)
    {
        let object = top.object_value_or_set(section);
        let properties = object.properties();
        let place = properties.iter().position(|other| name_of(other).as_str() > name).unwrap_or(properties.len());
        object.insert(place, name, CstInputValue::String(range.to_owned()));
    }
    print(&root)
}

/// A range as another manifest has to write it, which differs when it is a path.
pub(crate) fn rebased(range: &str, from: &SlashPath, to: &SlashPath) -> String {
    let (protocol, path) = range.split_at(range.find(':').map_or(0, |colon| colon + 1));
    let is_path = matches!(protocol, "file:" | "link:" | "portal:") || path.starts_with('.');
    if !is_path || path.starts_with(['/', '~']) {
        return range.to_owned();
    }
    let moved = from.dir().join(path).relative_to(&to.dir());
    format!("{protocol}{}{}", if moved.escapes() { "" } else { "./" }, moved.as_str())
}

/// Installing fails when a patch, an override or a bundle refers to a package that is gone.
pub(crate) fn check_unreferenced(project: &Project, manifest: &SlashPath, name: &str) -> Result<(), Refusal> {
    let refuse = |what: &str| Err((Hold::Unsupported, format!("{what} refers to it")));
    let owner = project.packages.owner(manifest);
    let is_bundled =
        ["bundleDependencies", "bundledDependencies"].iter().any(|key| owner.manifest.value.texts(key).contains(&name));
    if is_bundled {
        return refuse("the list of bundled dependencies");
    }
    for package in project.packages.lineage(owner.id) {
        let mut values = package.manifest.value.descendants().into_iter().filter_map(|value| value.as_text());
        if values.any(|value| value.strip_prefix('$') == Some(name)) {
            return refuse(&format!("an override in {}", package.manifest_path()));
        }
        let patches = project.listing.files_below(&package.dir.join("patches"));
        let is_for_it = |file: &str| {
            let file = file.replace("%2F", "/").replacen("__", "/", 1);
            [name.to_owned(), name.replace('/', "+")]
                .iter()
                .any(|name| file.strip_prefix(name).is_some_and(|rest| rest.starts_with(['+', '@', '.'])))
        };
        if let Some(patch) = patches.iter().find(|patch| is_for_it(patch.path.file_name())) {
            return refuse(&patch.path);
        }
    }
    Ok(())
}
