//! From an import to the value that it stands for.

use fallow_graph::ModuleId;
use fallow_project::Outcome;
use fallow_syntax::flow::{Flows, Store, Value, ValueId};
use fallow_syntax::{ExportSource, ImportId};

use crate::program::{Program, Spot};

/// Ends a loop of re-exports.
const MOST_HOPS: u8 = 32;

#[derive(Clone, Copy)]
pub enum Imported<'s> {
    /// A value, or a member of one.
    Value(Spot, Option<&'s str>),
    Module(ModuleId),
    /// A specifier, and the name of an export.
    Package(&'s str, Option<&'s str>),
    Missing,
}

impl<'s> Program<'s> {
    pub fn imported<'n>(&self, module: ModuleId, import: ImportId, name: Option<&'n str>) -> Vec<Imported<'n>>
    where
        's: 'n,
    {
        self.follow_import(module, import, name, MOST_HOPS)
    }

    pub fn exported<'n>(&self, module: ModuleId, name: &'n str) -> Vec<Imported<'n>>
    where
        's: 'n,
    {
        self.follow_export(module, name, MOST_HOPS)
    }

    fn follow_import<'n>(
        &self,
        module: ModuleId,
        import: ImportId,
        name: Option<&'n str>,
        hops: u8,
    ) -> Vec<Imported<'n>>
    where
        's: 'n,
    {
        let importer = &self.session.modules[module];
        let link = &importer.links[import];
        let Some(&target) = link.targets.first().filter(|_| hops > 0) else {
            let specifier = &importer.facts.module.imports[import].specifier;
            let is_missing = link.outcome == Outcome::Missing && link.package.is_none();
            return vec![if is_missing { Imported::Missing } else { Imported::Package(specifier, name) }];
        };
        match name {
            Some(name) => self.follow_export(target, name, hops - 1),
            None => self.module_values(target, None).chain([Imported::Module(target)]).collect(),
        }
    }

    fn follow_export<'n>(&self, module: ModuleId, name: &'n str, hops: u8) -> Vec<Imported<'n>>
    where
        's: 'n,
    {
        let mut found = Vec::new();
        let Some(&export) = self.session.find_export(module, name).first() else {
            return self.commonjs_export(module, name);
        };
        let (facts, home) = (self.session.export(export), export.module);
        match &facts.source {
            ExportSource::Named(import, name) => found = self.follow_import(home, *import, Some(name), hops),
            ExportSource::Namespace(import) => found = self.follow_import(home, *import, None, hops),
            ExportSource::Local(_) if self.session.modules[home].facts.module.is_commonjs => {
                found = self.commonjs_export(home, name);
            }
            ExportSource::Local(local) => {
                let value = self.flows(home).top_level(local.as_ref().unwrap_or(&facts.name));
                found.extend(value.map(|value| Imported::Value(Spot { module: home, value }, None)));
            }
        }
        found
    }

    fn commonjs_export<'n>(&self, module: ModuleId, name: &'n str) -> Vec<Imported<'n>> {
        let flows = self.flows(module);
        let is_export = |store: &&Store| {
            store.property.key.name().is_some_and(|key| key == name) && is_exports(flows, store.object)
        };
        let assigned = flows
            .stores
            .iter()
            .filter(is_export)
            .map(|it| Imported::Value(Spot { module, value: it.property.value }, None));
        let mut found = Vec::from_iter(assigned);
        if found.is_empty() {
            found.extend(self.module_values(module, Some(name).filter(|name| *name != "default")));
            found.extend((name == "default").then_some(Imported::Module(module)));
        }
        found
    }

    /// What is assigned to `module.exports`.
    fn module_values<'n>(&self, module: ModuleId, member: Option<&'n str>) -> impl Iterator<Item = Imported<'n>> {
        let flows = self.flows(module);
        let stores = if self.session.modules[module].facts.module.is_commonjs { &flows.stores[..] } else { &[] };
        let is_whole = |store: &&Store| {
            store.property.key.name().is_some_and(|key| key == "exports") && is_global(flows, store.object, "module")
        };
        stores.iter().filter(is_whole).map(move |it| Imported::Value(Spot { module, value: it.property.value }, member))
    }
}

fn is_global(flows: &Flows, value: ValueId, name: &str) -> bool {
    matches!(&flows[value], Value::Global(global) if global == name)
}

fn is_exports(flows: &Flows, value: ValueId) -> bool {
    is_global(flows, value, "exports")
        || matches!(&flows[value], Value::Member(module, name) if name == "exports" && is_global(flows, *module, "module"))
}
