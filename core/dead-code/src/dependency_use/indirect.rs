//! Uses that no import or config spells out: commands, peers of used packages, and global types.

use fallow_project::{Dependency, Package, PackageId, PackageMention};

use super::{Cause, Ledger, Need, types_package};

/// `@types` packages that declare globals rather than a module to import.
const GLOBAL_TYPES: &[&str] = &[
    "node",
    "bun",
    "deno",
    "web",
    "jest",
    "mocha",
    "jasmine",
    "qunit",
    "chrome",
    "firefox-webext-browser",
    "webpack-env",
    "serviceworker",
    "google.maps",
    "gtag.js",
    "jquery",
    "cordova",
    "office-js",
];
const PLATFORMS: &[&str] =
    &["-linux-", "-darwin-", "-win32-", "-android-", "-freebsd-", "-wasm32-", "/linux-", "/darwin-", "/win32-"];

impl<'s> Ledger<'s> {
    pub(super) fn credit_indirect_uses(&mut self) {
        for (package, dependency) in self.to_examine() {
            // A loader picks its platform's binary package by a name that it computes.
            let is_platform_build = PLATFORMS.iter().any(|platform| dependency.name.contains(platform));
            let mut causes: Vec<Cause> = self.runs(package, dependency).into_iter().map(Cause::Mention).collect();
            causes.extend(is_platform_build.then_some(Cause::PlatformBuild));
            causes.extend(self.gives_global_types(package, dependency).then_some(Cause::GlobalTypes));
            for cause in causes {
                self.used.insert((package.id, &dependency.name), Need::Anything);
                self.note(&dependency.name, package.id, cause);
            }
        }
        self.credit_peers();
        for (package, name) in self.used.clone().into_keys() {
            self.credit(package, &types_package(name), Cause::TypesOf(name));
        }
    }

    /// The declarations in question, and those of a watched package, of which every use is wanted. By package.
    fn to_examine(&self) -> Vec<(&'s Package, &'s Dependency)> {
        let mut declarations = self.in_question();
        declarations.extend(self.declarations().filter(|(_, dependency)| self.is_watched(&dependency.name)));
        declarations.sort_by_key(|(package, _)| package.id);
        declarations
    }

    /// Commands of the root and its CI often run inside a workspace, through `--filter` or a working folder.
    fn commands_near(&self, package: &Package) -> impl Iterator<Item = &'s PackageMention> {
        let (packages, id) = (&self.session.project.packages, package.id);
        let is_within =
            move |inner: PackageId, outer: PackageId| packages.lineage(inner).any(|above| above.id == outer);
        self.commands
            .iter()
            .copied()
            .filter(move |command| is_within(command.package, id) || is_within(id, command.package))
    }

    /// The commands of a dependency: the ones on record, or else the names that such a package customarily uses.
    pub(super) fn commands_of(&self, package: &Package, dependency: &Dependency) -> Vec<String> {
        match self.installed.describe(package, dependency) {
            Some(known) if !known.has_unnamed_binaries => known.binaries,
            _ => {
                let name = dependency.real_name();
                let (scope, base) = name.trim_start_matches('@').split_once('/').unwrap_or(("", name));
                let customary =
                    [base, base.trim_end_matches("-cli"), if matches!(base, "cli" | "core") { scope } else { name }];
                customary.map(str::to_owned).into()
            }
        }
    }

    fn runs(&self, package: &Package, dependency: &Dependency) -> Vec<&'s PackageMention> {
        let provided = self.commands_of(package, dependency);
        if provided.is_empty() {
            return Vec::new();
        }
        self.commands_near(package).filter(|command| provided.iter().any(|name| *name == command.name)).collect()
    }

    fn gives_global_types(&self, package: &Package, dependency: &Dependency) -> bool {
        dependency.name.strip_prefix("@types/").is_some_and(|name| GLOBAL_TYPES.contains(&name))
            && self.loads_all_types(package)
    }

    /// Whether the compiler loads every `@types` package that it finds for some code of `package`.
    pub(super) fn loads_all_types(&self, package: &Package) -> bool {
        let mut configs =
            self.session.setup.tsconfigs.iter().filter(|config| config.path.below(&package.dir).is_some()).peekable();
        configs.peek().is_none() || configs.any(|config| config.types.is_none())
    }

    /// A required peer of a used package is used, and may require peers in turn.
    fn credit_peers(&mut self) {
        let packages = &self.session.project.packages;
        let mut in_question: Vec<PackageId> = self.to_examine().iter().map(|(package, _)| package.id).collect();
        in_question.dedup();
        let mut described = rustc_hash::FxHashSet::default();
        loop {
            let matters =
                |id: PackageId| packages.lineage(id).any(|above| in_question.binary_search(&above.id).is_ok());
            let fresh: Vec<_> =
                self.used.keys().copied().filter(|used| matters(used.0) && described.insert(*used)).collect();
            if fresh.is_empty() {
                return;
            }
            for (id, name) in fresh {
                let known = packages[id]
                    .manifest
                    .declarations(name)
                    .first()
                    .and_then(|dependency| self.installed.describe(&packages[id], dependency));
                let Some(known) = known else { continue };
                for peer in &known.peers {
                    if known.optional_peers.contains(peer) {
                        self.optional_peers
                            .entry((id, peer.clone()))
                            .and_modify(|user| *user = name.min(user))
                            .or_insert(name);
                    } else {
                        self.require(id, peer, Cause::PeerOf(name));
                    }
                }
            }
        }
    }
}
