//! The entry points that package.json declares, mapped back to source where they name a build's output.

use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_syntax::{Language, Value};
use rustc_hash::FxHashSet;

use super::{Origin, Role, Uses};
use crate::resolve::{MAIN_FIELDS, all_targets, map_targets, match_star, without_output_marks};
use crate::{Diagnostic, DiagnosticKind, Package, Project, Resolver, is_test_path};

const OTHER_FIELDS: &[&str] = &["bin", "unpkg", "jsdelivr", "style", "sass"];
const DEFAULT_INDEX: &str = "{,src/}{index,main}.{ts,tsx,js,jsx,mts,mjs,cts,cjs}";

/// Adds every package's entries to `uses`, and gives a gap for each one whose source cannot be found.
pub(super) fn add(project: &Project, resolver: &Resolver, uses: &mut Uses) -> Vec<Diagnostic> {
    let runs_by_itself =
        |entry: &&super::Entry| entry.role == Role::Runtime && !matches!(entry.origin, Origin::Script(_));
    let served: FxHashSet<_> =
        uses.entries.iter().filter(runs_by_itself).map(|entry| project.packages.owner(&entry.path).id).collect();
    let packages: Vec<&Package> = project.packages.iter().collect();
    let found: Vec<_> = packages
        .par_iter()
        .map(|package| entries_of(project, resolver, package, served.contains(&package.id)))
        .collect();
    let mut gaps = Vec::new();
    for (found, gap) in found {
        *uses = std::mem::take(uses).absorb(found);
        gaps.extend(gap);
    }
    gaps
}

fn entries_of(
    project: &Project,
    resolver: &Resolver,
    package: &Package,
    is_served: bool,
) -> (Uses, Option<Diagnostic>) {
    let manifest = &package.manifest.value;
    let mut declared: Vec<(&'static str, &str, &str)> = Vec::new();
    for &field in MAIN_FIELDS.iter().chain(OTHER_FIELDS) {
        let targets = manifest.get(field).into_iter().flat_map(Value::descendants).filter_map(Value::as_text);
        declared.extend(targets.map(|target| (field, if MAIN_FIELDS.contains(&field) { "." } else { field }, target)));
    }
    let exports: Vec<&Value> = [manifest.select("exports"), manifest.select("publishConfig.exports")].concat();
    declared
        .extend(exports.iter().flat_map(|map| all_targets(map)).map(|(subpath, target)| ("exports", subpath, target)));

    let mut uses = Uses::default();
    let (mut mapped, mut unmapped) = (FxHashSet::default(), Vec::new());
    for (field, subpath, target) in declared {
        let mut files = if field == "exports" && (target.contains('*') || target.ends_with('/')) {
            pattern_files(project, resolver, package, &exports, subpath, target)
        } else {
            resolver.source_of(&package.dir.join(target))
        };
        let is_code = Language::of(&SlashPath::new(target)).is_some_and(Language::is_script);
        if files.is_empty() && is_code {
            files = resolver.guess_source(package, subpath);
        }
        if files.is_empty() {
            // An application's `main` may be a framework's, as in `expo-router/entry`.
            uses.mention(package.id, target);
            unmapped.extend(is_code.then_some((subpath, target)));
        } else {
            mapped.insert(subpath);
        }
        uses.enter(files, Role::Runtime, &Origin::Manifest(field));
    }
    let is_imported_by_default = manifest.get("main").is_none()
        && exports.is_empty()
        && package.is_published()
        && package.manifest.text("version").is_some();
    if uses.entries.is_empty() && (!is_served || is_imported_by_default) {
        uses.enter(
            project.listing.glob(&package.dir, DEFAULT_INDEX).into_iter().cloned(),
            Role::Runtime,
            &Origin::DefaultIndex,
        );
    }
    // `npm init` writes `"main": "index.js"` into packages that never get one; only missing output is a gap.
    let lost = unmapped.into_iter().find(|(subpath, target)| {
        !mapped.contains(subpath) && !resolver.source_places(&package.dir.join(target)).is_empty()
    });
    let gap = lost.filter(|_| !is_served && project.packages.folder_custom(&package.manifest_path()).is_none()).map(|(_, target)| {
        let message = format!("No source was found for the entry point {target}. If it is built from a file here, add that file to `entry` in the config.");
        Diagnostic::gap(package.manifest_path(), DiagnosticKind::UnmappedEntryPoint, message)
    });
    (uses, gap.filter(|_| project.config.entry.is_empty()))
}

/// The files behind a subpath pattern, in which `*` also crosses folders, less those that another pattern shuts off.
fn pattern_files(
    project: &Project,
    resolver: &Resolver,
    package: &Package,
    maps: &[&Value],
    subpath: &str,
    target: &str,
) -> Vec<SlashPath> {
    let starred = |text: &str| if text.contains('*') { text.to_owned() } else { format!("{text}*") };
    let written = package.dir.join(&starred(target));
    let is_open =
        |filling: &str| maps.iter().any(|map| !map_targets(map, &starred(subpath).replace('*', filling)).is_empty());
    let matches = |place: &SlashPath, is_source: bool| -> Vec<SlashPath> {
        let folder =
            place.split('*').next().and_then(|prefix| prefix.rsplit_once('/')).map_or("", |(folder, _)| folder);
        let files = project.listing.files_below(folder).iter().map(|file| &file.path);
        let fits = |file: &&SlashPath| {
            let by_stem = || match_star(without_output_marks(place), file.rsplit_once('.')?.0);
            let filling = if is_source {
                by_stem()
            } else {
                match_star(place, file).or_else(|| by_stem().filter(|_| !place.ends_with(".d.ts")))
            };
            filling.is_some_and(is_open) && !file.below(&package.dir).is_some_and(is_test_path)
        };
        files.filter(fits).cloned().collect()
    };
    let places = std::iter::once((written.clone(), false))
        .chain(resolver.source_places(&written).into_iter().map(|place| (place, true)));
    places.map(|(place, is_source)| matches(&place, is_source)).find(|files| !files.is_empty()).unwrap_or_default()
}
