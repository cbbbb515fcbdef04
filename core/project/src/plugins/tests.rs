use std::collections::BTreeSet;

#[path = "../../../../tests/support/generated.rs"]
mod generated;

use super::*;

fn assert_unique<'a>(names: impl Iterator<Item = &'a String>) {
    let mut seen = BTreeSet::new();
    let repeated: Vec<_> = names.filter(|name| !seen.insert(*name)).collect();
    assert!(repeated.is_empty(), "repeated: {repeated:?}");
}

#[test]
fn plugins_and_commands_are_each_described_once() {
    assert!(built_in().len() > 100);
    assert_unique(built_in().iter().map(|plugin| &plugin.name));
    assert_unique(built_in().iter().flat_map(|plugin| plugin.binaries.keys()));
}

#[test]
fn every_plugin_can_apply_and_names_only_what_exists() {
    let handed_to: Vec<&String> =
        built_in().iter().flat_map(|plugin| &plugin.reads).filter_map(|read| read.plugin.as_ref()).collect();
    for name in &handed_to {
        assert!(built_in().iter().any(|plugin| plugin.name == **name), "no plugin is named {name}");
    }
    let variable = regex::Regex::new(r#"["!.{]<(\w+)>"#).unwrap();
    for plugin in built_in() {
        let name = &plugin.name;
        let signs = [&plugin.enablers, &plugin.config_patterns, &plugin.config_names, &plugin.manifest_keys];
        let has_sign = signs.iter().any(|list| !list.is_empty()) || plugin.detection.is_some();
        assert!(has_sign || !plugin.binaries.is_empty() || handed_to.contains(&name), "{name} never applies");
        assert!(plugin.config_flags.is_empty() || !plugin.binaries.is_empty(), "{name} has flags but no command");
        for used in variable.captures_iter(&format!("{plugin:?}")) {
            let is_own = plugin.variables.iter().any(|variable| variable.name == used[1]);
            assert!(is_own || matches!(&used[1], "js" | "package" | "configDir"), "{name} lacks {}", &used[0]);
        }
        assert_eq!(plugin.check(), Ok(()), "{name}");
    }
}

#[test]
fn a_mistake_in_a_read_is_named() {
    let check = |read: &str| toml::from_str::<Plugin>(&format!("name = 'x'\nreads = [{read}]")).unwrap().check();
    assert!(check("{ as = 'entry', capture = '(' }").unwrap_err().contains("`(` is no regular expression"));
    assert!(check("{ as = 'entry', capture = 'a' }").unwrap_err().contains("needs a group"));
}

/// `UPDATE_DOCS=1` rewrites the list.
#[test]
fn the_manual_lists_every_plugin() {
    const HEADER: &str = "| Page | Plugins |\n|---|---|\n";
    let row = |(page, text): &(&str, &str)| {
        let names: Vec<String> = toml::from_str::<Page>(text).unwrap().plugin.into_iter().map(|it| it.name).collect();
        format!("| `{page}.toml` | {} |\n", names.join(", "))
    };
    let table: String = CATALOGUE.iter().map(row).collect();
    generated::assert_current("docs/plugins.md", |manual| {
        [manual.split_once(HEADER).unwrap().0, HEADER, &table].concat()
    });
}
