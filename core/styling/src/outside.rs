//! What lies beyond a package's own files: the users of a library, and the styles of dependencies.

use fallow_project::{Package, PackageId};
use fallow_syntax::{ImportKind, package_name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::corpus::{Corpus, Document};
use crate::css::value::is_among;

/// Fields that only the manifest of a library has. `main` is not one: `npm init` writes it for any project.
const LIBRARY_FIELDS: &str = "exports module style sass files types typings svelte publishConfig peerDependencies";
/// Their stylesheets neither read nor define names of the kind that a project would.
const SELF_CONTAINED: &[&str] = &["tailwindcss", "tw-animate", "normalize", "reset", "fontsource", "sass:"];
/// The first part of the classes and custom properties that well-known libraries set or read.
const LIBRARY_PREFIXES: &str = "tw un radix reka bs mui Mui mdc mat cdk ng ant el van ion sl vp md v q p rt ag fc cm \
    ProseMirror tiptap ql hljs token language katex shiki astro pagefind docsearch DocSearch ifm swiper slick splide \
    tippy leaflet mapboxgl maplibregl recharts monaco xterm Toastify grecaptcha nprogress router nuxt wp gatsby \
    chakra mantine rdp ReactModal rbc apexcharts highcharts medium twitter footnotes footnote task contains ui";
/// Parts of package names that say nothing about a library's classes.
const COMMON_PARTS: &str = "core cli plugin config utils types test js ts css ui app dev node loader preset";

#[derive(Default)]
pub(crate) struct Outside {
    /// Users we cannot see may read and set its names.
    pub is_published: bool,
    /// It loads a stylesheet or a Tailwind plugin of a dependency, which may read or define any global name.
    pub has_foreign_styles: bool,
    pub has_tailwind: bool,
    /// Tailwind or one of its kin, which generate keyframes and custom properties.
    pub has_utilities: bool,
    dependency_parts: FxHashSet<String>,
}

pub(crate) struct Surroundings(FxHashMap<PackageId, Outside>);

impl Surroundings {
    pub fn of(corpus: &Corpus) -> Self {
        let packages = &corpus.session.project.packages;
        let outside = |package: &Package| {
            let manifests = packages.lineage(package.id).map(|package| &package.manifest);
            let names: Vec<&str> = manifests.flat_map(|it| &it.dependencies).map(|it| it.name.as_str()).collect();
            let depends_on = |part: &str| names.iter().any(|name| name.contains(part));
            let parts = names.iter().flat_map(|name| name.split(['@', '/', '-', '.']));
            Outside {
                is_published: is_library(package),
                has_foreign_styles: false,
                has_tailwind: depends_on("tailwind"),
                has_utilities: ["tailwind", "unocss", "windicss", "pandacss"].into_iter().any(depends_on),
                dependency_parts: parts.filter(|part| !is_among(part, COMMON_PARTS)).map(str::to_owned).collect(),
            }
        };
        let mut all: FxHashMap<_, _> = packages.iter().map(|package| (package.id, outside(package))).collect();
        for document in corpus.reported() {
            let outside = all.entry(document.package).or_default();
            let mut at_rules = document.sheets.iter().flat_map(|sheet| &sheet.at_rules);
            let has_tailwind = at_rules
                .any(|rule| matches!(&*rule.name, "tailwind" | "theme") || rule.prelude.text.contains("tailwindcss"));
            outside.has_tailwind |= has_tailwind;
            outside.has_utilities |= has_tailwind;
            outside.has_foreign_styles |= loads_foreign_styles(document);
        }
        Self(all)
    }

    pub fn around(&self, document: &Document) -> &Outside {
        &self.0[&document.package]
    }
}

impl Outside {
    /// Whether a class or a custom property is named after a library.
    pub fn owns(&self, name: &str) -> bool {
        let family = family(name);
        is_among(family, LIBRARY_PREFIXES)
            || self.dependency_parts.contains(&family.to_lowercase())
            || family.starts_with("Mui")
    }
}

/// `swiper` for `swiper-slide` and `--swiper-theme-color`.
pub(crate) fn family(name: &str) -> &str {
    name.split(['-', '_']).find(|part| !part.is_empty()).unwrap_or(name)
}

fn is_library(package: &Package) -> bool {
    let manifest = &package.manifest;
    let is_built =
        |main: &str| main.ends_with("css") || main.split('/').any(|folder| matches!(folder, "dist" | "lib" | "build"));
    let has_fields = LIBRARY_FIELDS.split(' ').any(|field| manifest.value.get(field).is_some());
    package.settings.is_public
        || (package.is_published() && (has_fields || manifest.text("main").is_some_and(is_built)))
}

fn loads_foreign_styles(document: &Document) -> bool {
    let matters = |name: &str| !SELF_CONTAINED.iter().any(|part| name.contains(part));
    let imports_one = document.module.into_iter().flat_map(|module| module.imports()).any(|(import, link)| {
        let path = import.specifier.split('?').next().unwrap_or_default();
        // `swiper/css` and `animate.css` are stylesheets; `postcss` and `@emotion/css` are not.
        let is_style = import.kind == ImportKind::Style
            || matches!(path.rsplit_once('.'), Some((_, "css" | "scss" | "sass" | "less")))
            || path[package_name(path).len()..].split('/').any(|part| part == "css");
        is_style && link.targets.is_empty() && link.package.is_some() && matters(package_name(path))
    });
    let names_one = document.sheets.iter().flat_map(|sheet| &sheet.at_rules).any(|rule| {
        let target = &rule.prelude.text;
        match &*rule.name {
            "plugin" => matters(target),
            "source" => target.contains("node_modules"),
            "import" => target.contains("//") && !target.contains("fonts."),
            _ => false,
        }
    });
    let links_one = |tag: &str| tag.contains("stylesheet") && tag.contains("//") && !tag.contains("fonts.");
    let mut links = document.code.split("<link").skip(1).filter_map(|rest| rest.split('>').next());
    imports_one || names_one || links.any(links_one)
}
