//! Flags that are read without a call: from the environment, an SDK's object of flags, a config object or a constant.

use fallow_graph::ModuleId;
use fallow_syntax::flag::{Probe, Recipe, RecipeId};

use super::words::{Words, written};
use super::{Finder, Site, Source};
use crate::values::{At, CALLED, Value, Values};
use crate::{FlagKind, env};

/// Members that a collection has, whatever it holds.
const BUILT_IN: &[&str] = &["length", "size", "current", "value", "prototype", "constructor"];

impl<'s> Finder<'s> {
    /// What a member's object is, if each of its properties is a flag.
    fn store(&self, module: ModuleId, object: RecipeId, may_be_variable: bool) -> Option<Source<'s>> {
        let of_value = |value: &Value| {
            let Value::Outside(outside) = value else { return None };
            match (outside.sdk, &outside.path[..]) {
                (Some(sdk), [.., name, CALLED]) if sdk.bags.split(' ').any(|bag| bag == *name) => Some(Source::of(sdk)),
                _ => env::is_environment(outside, outside.path.len())
                    .then(|| Source::sure(FlagKind::EnvironmentVariable)),
            }
        };
        self.evaluator().values(At(module, object)).iter().find_map(of_value).or_else(|| {
            let doubt = Some("the object is taken for the environment by its name");
            let is_env =
                may_be_variable && Words::of(self.facts(module), Some(object)).ends_with(&["env", "environment"]);
            is_env.then(|| Source { doubt, ..Source::sure(FlagKind::EnvironmentVariable) })
        })
    }

    /// The store that a member read is from, and the names that it may read.
    pub(super) fn member_read(&self, module: ModuleId, probe: &Probe) -> Option<(Source<'s>, Values<'s>)> {
        let (object, key) = match &self.facts(module).recipes[probe.recipe] {
            Recipe::Member(object, name) => (*object, Ok(name)),
            Recipe::Computed(object, key) => (*object, Err(*key)),
            _ => return None,
        };
        let may_be_variable = key.ok().is_none_or(|name| self.is_env_flag(name));
        // An `env` of the project's own may have a function for each variable.
        let store = self
            .store(module, object, may_be_variable)
            .filter(|it| !probe.is_callee || it.kind == FlagKind::EnvironmentVariable)?;
        let names = match key {
            Ok(name) => Values::from_iter([Value::Text(name.to_string())]),
            Err(key) => self.evaluator().values(At(module, key)),
        };
        Some((store, names))
    }

    pub(super) fn config_read(&self, module: ModuleId, probe: &'s Probe) -> Option<Site<'s>> {
        let facts = self.facts(module);
        let (name, object) = written(facts, probe.recipe).filter(|_| !probe.is_callee)?;
        let (owner, _) = written(facts, object?)?;
        if BUILT_IN.contains(&name) || !Words::of(facts, object).names_flags() {
            return None;
        }
        // The members of an enum, of ours or of a package, name flags or bits and are not switches.
        let is_enum_member = |value: &Value| matches!(value, Value::Text(_) | Value::Outside(_));
        if owner.starts_with(char::is_uppercase)
            && self.evaluator().values(At(module, probe.recipe)).iter().any(is_enum_member)
        {
            return None;
        }
        let source =
            Source { doubt: Some("only the name of the object says so"), ..Source::sure(FlagKind::ConfigObject) };
        Some(Site::new(source, module, probe, Some(format!("{owner}.{name}"))))
    }

    /// A name in capitals: a variable imported from a framework's module of the environment, or a literal in a guard.
    pub(super) fn name_read(&self, module: ModuleId, probe: &'s Probe) -> Option<Site<'s>> {
        let facts = self.facts(module);
        let Recipe::Named(written, _) = &facts.recipes[probe.recipe] else { return None };
        match &self.evaluator().values(At(module, probe.recipe))[..] {
            // Where a member was read into the variable, that read is the site.
            [Value::Outside(outside)] if outside.path.len() == 1 => {
                let name = env::variable(outside).filter(|name| self.is_env_flag(name))?;
                Some(Site::new(Source::sure(FlagKind::EnvironmentVariable), module, probe, Some(name.to_owned())))
            }
            &[Value::Boolean(value, home, offset)] if self.is_env_flag(written) => {
                let site = Site::new(Source::sure(FlagKind::Constant), module, probe, Some(written.to_string()));
                Some(Site { literal: Some((value, home, offset)), ..site })
            }
            _ => None,
        }
    }
}
