//! Workspace packages whose shipped code imports each other in a loop.

use fallow_graph::ModuleId;
use fallow_project::PackageId;

use super::prelude::*;
use crate::cycles;

pub(crate) const RULE: Rule = Rule {
    id: "package-cycle",
    key: "package-cycle",
    flag: "package-cycles",
    title: "Package cycles",
    why: "None of these packages can be built or published before the others.",
    default: Severity::Warn,
};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct PackageCycle {
    pub packages: Vec<String>,
    pub package_roots: Vec<String>,
    pub length: usize,
    /// One import for each step, preferring one that loads code.
    pub edges: Vec<PackageEdge>,
    /// These packages form more loops than are listed.
    pub group_truncated: bool,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct PackageEdge {
    pub from_package: String,
    pub to_package: String,
    #[serde(flatten)]
    pub location: Location,
    #[tsify(type = "string")]
    pub target_path: SlashPath,
    pub type_only: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Witness {
    type_only: bool,
    from: ModuleId,
    offset: u32,
    to: ModuleId,
}

pub(crate) fn check(context: &Context) -> Vec<Draft<PackageCycle>> {
    let (modules, packages) = (&context.session.modules, &context.session.project.packages);
    let workspace_of = |module: ModuleId| {
        packages.lineage(modules[module].package).find(|package| package.is_workspace).map(|package| package.id.index())
    };
    let mut edges = Vec::new();
    for (from, module) in context.reportable().filter(|(id, _)| context.is_shipped(*id)) {
        for (import, link) in module.imports().filter(|(import, _)| import.is_required()) {
            let Some(&to) = link.targets.first().filter(|to| modules[**to].package != module.package) else { continue };
            let witness = Witness { type_only: !module.survives_compilation(import), from, offset: import.offset, to };
            edges.extend(workspace_of(from).zip(workspace_of(to)).map(|(from, to)| (from, to, witness)));
        }
    }
    let draft = |cycle: cycles::Cycle<Witness>| {
        let members: Vec<_> = cycle.steps.iter().map(|(node, _)| &packages[PackageId::new(*node)]).collect();
        let names: Vec<String> =
            members.iter().map(|package| package.name.clone().unwrap_or_else(|| package.dir.to_string())).collect();
        let edge = |(at, (_, witness)): (usize, &(usize, Witness))| PackageEdge {
            from_package: names[at].clone(),
            to_package: names[(at + 1) % names.len()].clone(),
            location: locate(&modules[witness.from], witness.offset),
            target_path: modules[witness.to].path.clone(),
            type_only: witness.type_only,
        };
        let needs_types = cycle.steps.iter().any(|(_, witness)| witness.type_only);
        let subject = PackageCycle {
            edges: cycle.steps.iter().enumerate().map(edge).collect(),
            package_roots: members.iter().map(|package| package.dir.to_string()).collect(),
            length: names.len(),
            packages: names,
            group_truncated: cycle.omitted > 0,
        };
        Draft::new(subject, needs_types.then_some("one step imports only types, so the loop is not there at run time"))
    };
    cycles::find(packages.iter().count(), edges).into_iter().map(draft).collect()
}

impl Subject for PackageCycle {
    fn places(&self) -> Vec<Place> {
        self.edges.iter().map(|edge| edge.location.place()).collect()
    }

    fn name(&self) -> String {
        cycles::arrows(self.packages.iter().map(String::as_str))
    }

    fn identity(&self) -> String {
        self.package_roots.join("|")
    }

    fn baseline_keys(&self, rule: &Rule) -> Vec<String> {
        crate::baseline::loop_keys(&format!("{}:{}", rule.id, self.identity()))
    }

    fn actions(&self, _rule: &Rule) -> Vec<Action> {
        vec![Action::manual("refactor-cycle", "Move what these packages share into one that imports none of them")]
    }
}
