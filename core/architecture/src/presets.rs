//! The ready-made architectures, and how a config's own zones and rules are laid over one.

use fallow_host::SlashPath;
use fallow_project::{BoundariesConfig, BoundaryPreset, Project, Tsconfigs, ZoneConfig, ZoneRuleConfig};

use crate::Mistake;

const INDEX: &str = "index.{ts,tsx,mts,cts,js,jsx,mjs,cjs}";
const SLICED_LAYERS: &[&str] = &["app", "pages", "widgets", "features", "entities", "shared"];
const SHARED_FOLDERS: &[&str] =
    &["components", "hooks", "lib", "utils", "utilities", "providers", "shared", "types", "styles", "i18n"];

#[derive(Default)]
pub(crate) struct Preset {
    zones: Vec<ZoneConfig>,
    /// Zones that take what is left, and so come after the config's own.
    last_zones: Vec<ZoneConfig>,
    rules: Vec<ZoneRuleConfig>,
}

impl Preset {
    /// Empty when the config names none.
    pub fn of(project: &Project) -> Result<Self, Mistake> {
        let BoundariesConfig { preset, preset_public_files: public, .. } = project.config.boundaries;
        if public && matches!(preset, None | Some(BoundaryPreset::Layered | BoundaryPreset::Hexagonal)) {
            let cause = "`presetPublicFiles` works only with the presets `bulletproof` and `feature-sliced`";
            let remedy = "Remove it, or set `publicFiles` on your own zones.";
            return Err(Mistake::new(cause, remedy).at("presetPublicFiles"));
        }
        let Some(preset) = preset else { return Ok(Self::default()) };
        let source = source_folder(project);
        Ok(match preset {
            BoundaryPreset::Layered => Self::layers(
                &source,
                &[
                    ("presentation", &["application"]),
                    ("application", &["domain"]),
                    ("domain", &[]),
                    ("infrastructure", &["domain", "application"]),
                ],
            ),
            BoundaryPreset::Hexagonal => {
                Self::layers(&source, &[("adapters", &["ports"]), ("ports", &["domain"]), ("domain", &[])])
            }
            BoundaryPreset::FeatureSliced => Self::feature_sliced(&source, public),
            BoundaryPreset::Bulletproof => Self::bulletproof(&source, public),
            BoundaryPreset::DeepModules => Self::deep_modules(&source),
        })
    }

    pub fn zones_with(&self, own: &[ZoneConfig]) -> Vec<ZoneConfig> {
        let is_kept = |zone: &&ZoneConfig| !own.iter().any(|own| own.name == zone.name);
        self.zones.iter().filter(is_kept).chain(own).chain(self.last_zones.iter().filter(is_kept)).cloned().collect()
    }

    pub fn rules_with(&self, own: &[ZoneRuleConfig]) -> Vec<ZoneRuleConfig> {
        let is_kept = |rule: &&ZoneRuleConfig| !own.iter().any(|own| own.from == rule.from);
        self.rules.iter().filter(is_kept).chain(own).cloned().collect()
    }

    fn layers(source: &str, layers: &[(&str, &[&str])]) -> Self {
        Self {
            zones: layers.iter().map(|(name, _)| zone(name, source, &[name])).collect(),
            last_zones: Vec::new(),
            rules: layers.iter().map(|(name, allow)| rule(name, allow)).collect(),
        }
    }

    fn feature_sliced(source: &str, public: bool) -> Self {
        let layers = SLICED_LAYERS.iter().enumerate().map(|(at, name)| (*name, &SLICED_LAYERS[at + 1..]));
        let mut preset = Self::layers(source, &layers.collect::<Vec<_>>());
        for layer in preset.zones.iter_mut().filter(|layer| public && !matches!(&*layer.name, "app" | "shared")) {
            layer.public_files.push(format!("{source}/{}/*/{INDEX}", layer.name));
            if layer.name == "entities" {
                layer.public_files.push(format!("{source}/entities/*/@x/*"));
            }
        }
        preset
    }

    fn bulletproof(source: &str, public: bool) -> Self {
        Self {
            zones: vec![
                zone("app", source, &["app"]),
                zone_per_subfolder("features", source, public),
                zone("shared", source, SHARED_FOLDERS),
                zone("server", source, &["server"]),
            ],
            last_zones: Vec::new(),
            rules: vec![
                rule("app", &["features", "shared", "server"]),
                rule("features", &["shared", "server"]),
                rule("server", &["shared"]),
                rule("shared", &[]),
            ],
        }
    }

    fn deep_modules(source: &str) -> Self {
        Self {
            zones: vec![zone_per_subfolder("modules", source, true)],
            last_zones: vec![zone("app", "", &[source]), zone("tests", "", &["test", "tests", "e2e"])],
            rules: Vec::new(),
        }
    }
}

/// The `rootDir` of the project's own tsconfig, if that is a folder inside the project.
fn source_folder(project: &Project) -> String {
    let (tsconfigs, _) = Tsconfigs::load(project);
    let root_dir = |name: &str| tsconfigs.iter().find(|config| config.path.as_str() == name)?.root_dir.as_ref();
    let mut folders = ["tsconfig.json", "tsconfig.app.json"].into_iter().filter_map(root_dir);
    folders.find(|dir| !dir.is_empty() && !dir.escapes()).map_or("src", SlashPath::as_str).to_owned()
}

fn zone(name: &str, parent: &str, folders: &[&str]) -> ZoneConfig {
    let patterns = folders.iter().map(|folder| format!("{}/**", SlashPath::new(parent).join(folder))).collect();
    ZoneConfig { name: name.to_owned(), patterns, ..ZoneConfig::default() }
}

fn zone_per_subfolder(name: &str, source: &str, public: bool) -> ZoneConfig {
    ZoneConfig {
        auto_discover: vec![format!("{source}/{name}")],
        public_files: public.then(|| INDEX.to_owned()).into_iter().collect(),
        ..zone(name, source, &[name])
    }
}

fn rule(from: &str, allow: &[&str]) -> ZoneRuleConfig {
    let allow = allow.iter().map(|&name| name.to_owned()).collect();
    ZoneRuleConfig { from: from.to_owned(), allow, allow_type_only: Vec::new() }
}
