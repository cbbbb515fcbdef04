//! The classes of source that a project cannot have, since no code spells a name that leads to one.
//!
//! Every argument of every log call is a sink for these, and a search that can find nothing runs to its limit.

use fallow_graph::Session;
use fallow_host::parallel::prelude::*;
use fallow_syntax::flow::{Flows, Value};
use rustc_hash::FxHashSet;

use crate::catalogue::{CATALOGUE, Class, Role};

pub fn absent_classes(session: &Session) -> Vec<Class> {
    let names: FxHashSet<&str> = session.modules.iter().flat_map(|module| names_in(&module.facts.flows)).collect();
    let is_absent = |class: &Class| {
        let mut members = CATALOGUE.paths.names_where(|role| matches!(role, Role::Source(it) if it.class == *class));
        let mut by_name = CATALOGUE.named_sources.iter().filter(|source| source.class == *class);
        !members.any(|name| names.contains(name.as_str()))
            && !by_name.any(|source| names.par_iter().any(|name| source.takes_name(name)))
    };
    [Class::Secret, Class::Personal].into_iter().filter(is_absent).collect()
}

fn names_in(flows: &Flows) -> impl Iterator<Item = &str> {
    let read = flows.values.iter().filter_map(|placed| match &placed.value {
        Value::Member(_, name) | Value::Import(_, Some(name)) => Some(name),
        _ => None,
    });
    read.chain(flows.routines.iter().flat_map(|routine| &routine.parameters)).map(|name| name.as_str())
}
