//! Uses that a framework turns into imports: a component's tag in a template, or an export's name in code.

use fallow_host::SlashPath;
use fallow_syntax::{Name, UsePath};
use rustc_hash::FxHashMap;

use crate::{ModuleId, Session};

/// Something that can be imported automatically, with the files that name it.
pub struct AutoImported {
    pub module: ModuleId,
    /// Empty for a component, all of which is used.
    pub export: UsePath,
    pub users: Vec<ModuleId>,
}

impl Session {
    pub fn auto_imported(&self) -> Vec<AutoImported> {
        if self.setup.auto_imports.is_empty() {
            return Vec::new();
        }
        let named_by = self.unbound_names();
        let mut candidates = Vec::new();
        for automatic in &self.setup.auto_imports {
            let Some(module) = self.module_at(&automatic.path) else { continue };
            let mut offer = |names: &[String], export: UsePath| {
                // A layer's files are also offered to the projects that extend it, wherever those are.
                let users = names.iter().filter_map(|name| named_by.get(&comparable(name))).flatten().copied();
                candidates.push(AutoImported { module, export, users: users.filter(|user| *user != module).collect() });
            };
            match &automatic.component_root {
                Some(root) => offer(&component_names(&automatic.path, root), UsePath::new()),
                None => {
                    for export in self.visible_exports(module) {
                        let name = &self.modules[export.module].facts.module.exports[export.export].name;
                        let known_as = if name == "default" {
                            name_segments(&automatic.path, &SlashPath::default()).pop()
                        } else {
                            Some(name.as_str())
                        };
                        offer(&[known_as.unwrap_or_default().to_owned()], UsePath::from([name.clone()]));
                    }
                }
            }
        }
        candidates
    }

    /// Who uses each name that no ordinary import or declaration explains.
    fn unbound_names(&self) -> FxHashMap<String, Vec<ModuleId>> {
        let mut named_by: FxHashMap<String, Vec<ModuleId>> = FxHashMap::default();
        for (id, module) in self.modules.iter_enumerated() {
            let facts = &module.facts.module;
            let from_virtual =
                module.imports().filter(|(import, link)| link.targets.is_empty() && import.specifier.starts_with('#'));
            let imported = from_virtual.flat_map(|(import, _)| &import.uses).filter_map(|used| used.path.first());
            for name in facts.globals.iter().chain(&facts.tags).chain(imported).map(Name::as_str) {
                named_by.entry(comparable(name)).or_default().push(id);
            }
        }
        named_by
    }
}

/// `shop-basket`, `ShopBasket` and `LazyShopBasket` are one name.
fn comparable(name: &str) -> String {
    let name = name.strip_prefix("Lazy").filter(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(name);
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A component is known by its folders and file name joined, less any folders that the name repeats or that the
/// config drops. Accepting every tail of that path covers all of those.
fn component_names(path: &SlashPath, root: &SlashPath) -> Vec<String> {
    let segments = name_segments(path, root);
    let Some((file, folders)) = segments.split_last() else { return Vec::new() };
    let tails = (0..segments.len()).map(|start| segments[start..].concat());
    tails.chain((0..folders.len()).map(|end| folders[..end].concat() + file)).collect()
}

/// The folders below `root` and the file's name, without extensions such as `.client.vue` and without `index`.
fn name_segments<'p>(path: &'p SlashPath, root: &SlashPath) -> Vec<&'p str> {
    let segments = path.below(root).unwrap_or(path).split('/').filter_map(|segment| segment.split('.').next());
    segments.filter(|segment| *segment != "index" && !segment.starts_with('(')).collect()
}
