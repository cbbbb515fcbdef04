//! What a project is built with.

use fallow_host::SlashPath;
use fallow_project::{Packages, Project, Setup, parse_jsonc};
use serde::Serialize;
use tsify::Tsify;

use crate::machine::Machine;

/// A package, and its name for people.
type Known = &'static [(&'static str, &'static str)];

const TEST_FRAMEWORKS: Known = &[
    ("vitest", "Vitest"),
    ("jest", "Jest"),
    ("mocha", "Mocha"),
    ("ava", "AVA"),
    ("@playwright/test", "Playwright"),
    ("cypress", "Cypress"),
];
const UI_FRAMEWORKS: Known = &[
    ("react", "React"),
    ("vue", "Vue"),
    ("svelte", "Svelte"),
    ("@angular/core", "Angular"),
    ("solid-js", "Solid"),
    ("preact", "Preact"),
    ("lit", "Lit"),
];
const APP_FRAMEWORKS: &[&str] =
    &["next", "nuxt", "@sveltejs/kit", "astro", "@remix-run/react", "gatsby", "expo", "@nestjs/core"];
const LOCKFILES: Known = &[
    ("pnpm-lock.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
    ("package-lock.json", "npm"),
];

#[derive(Debug, Serialize, Tsify)]
pub struct DetectedProject {
    pub is_monorepo: bool,
    #[tsify(type = "string | null")]
    pub workspace_tool: Option<String>,
    pub workspace_patterns: Vec<String>,
    pub has_typescript: bool,
    #[tsify(type = "string | null")]
    pub test_framework: Option<String>,
    /// There is more than one.
    pub test_framework_ambiguous: bool,
    #[tsify(type = "string | null")]
    pub ui_framework: Option<String>,
    /// By package name.
    pub frameworks_present: Vec<String>,
    /// There is more than one UI framework.
    pub heterogeneous_frameworks: bool,
    pub has_storybook: bool,
    #[tsify(type = "string | null")]
    pub package_manager: Option<String>,
    /// The active plugins.
    pub plugins: Vec<String>,
}

pub(super) fn detect(machine: &Machine, project: &Project, setup: &Setup) -> DetectedProject {
    let declares = |name: &str| {
        project.packages.iter().any(|package| !package.is_fixture && !package.manifest.declarations(name).is_empty())
    };
    let labels = |known: Known| -> Vec<String> {
        known.iter().filter(|(name, _)| declares(name)).map(|&(_, label)| label.to_owned()).collect()
    };
    let (tests, ui) = (labels(TEST_FRAMEWORKS), labels(UI_FRAMEWORKS));
    let frameworks = APP_FRAMEWORKS.iter().chain(UI_FRAMEWORKS.iter().map(|(name, _)| name));
    let mut plugins: Vec<String> = setup.plugins.iter().map(ToString::to_string).collect();
    plugins.sort_unstable();
    plugins.dedup();
    let is_monorepo = project.packages.workspaces().next().is_some();
    let package_manager = package_manager(machine, project);
    let (workspace_tool, workspace_patterns) = match pnpm_patterns(project) {
        Some(patterns) => (Some("pnpm".to_owned()), patterns),
        None => (package_manager.clone().or_else(|| Some("npm".to_owned())), manifest_patterns(project)),
    };
    let is_typescript =
        |name: &str| name == "tsconfig.json" || [".ts", ".tsx", ".mts", ".cts"].iter().any(|end| name.ends_with(end));
    DetectedProject {
        is_monorepo,
        workspace_tool: workspace_tool.filter(|_| is_monorepo),
        workspace_patterns,
        has_typescript: project
            .listing
            .files()
            .iter()
            .map(|file| file.path.file_name())
            .any(|name| is_typescript(name) && !name.ends_with(".d.ts")),
        test_framework_ambiguous: tests.len() > 1,
        test_framework: tests.into_iter().next(),
        heterogeneous_frameworks: ui.len() > 1,
        ui_framework: ui.into_iter().next(),
        frameworks_present: frameworks.filter(|name| declares(name)).map(|&name| name.to_owned()).collect(),
        has_storybook: plugins.iter().any(|name| name == "storybook")
            || machine.exists(&project.root.join(".storybook")),
        package_manager,
        plugins,
    }
}

fn package_manager(machine: &Machine, project: &Project) -> Option<String> {
    let declared = project.packages[Packages::ROOT].manifest.text("packageManager").and_then(|it| it.split('@').next());
    let by_lockfile = |dir: SlashPath| LOCKFILES.iter().find(|(name, _)| machine.exists(&dir.join(name)));
    declared.or_else(|| Some(machine.upwards().find_map(by_lockfile)?.1)).map(str::to_owned)
}

fn pnpm_patterns(project: &Project) -> Option<Vec<String>> {
    let text = project.read_text(&SlashPath::new("pnpm-workspace.yaml")).ok()?;
    let documents = yaml_rust2::YamlLoader::load_from_str(&text).ok()?;
    Some(documents.first()?["packages"].as_vec()?.iter().filter_map(|it| Some(it.as_str()?.to_owned())).collect())
}

fn manifest_patterns(project: &Project) -> Vec<String> {
    let text = project.read_text(&SlashPath::new("package.json")).unwrap_or_default();
    let written = &parse_jsonc::<serde_json::Value>(&text).unwrap_or_default()["workspaces"];
    let patterns = written.as_array().or(written["packages"].as_array()).into_iter().flatten();
    patterns.filter_map(|it| Some(it.as_str()?.to_owned())).collect()
}
