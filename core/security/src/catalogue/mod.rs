//! What is known of libraries: sinks, sources, and what carries or cleans a value. The data is in `catalogue/`.

mod entries;
mod paths;

use std::sync::LazyLock;

pub use entries::*;
use fallow_syntax::Name;
pub use paths::*;
use rustc_hash::{FxHashMap, FxHashSet};

const FILES: [&str; 7] = [
    include_str!("../../catalogue/sources.toml"),
    include_str!("../../catalogue/values.toml"),
    include_str!("../../catalogue/injection.toml"),
    include_str!("../../catalogue/markup.toml"),
    include_str!("../../catalogue/network.toml"),
    include_str!("../../catalogue/files.toml"),
    include_str!("../../catalogue/secrets.toml"),
];

static ENTRIES: LazyLock<Vec<Entries>> =
    LazyLock::new(|| FILES.map(|text| toml::from_str(text).expect("the catalogue is tested")).into());

pub static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| Catalogue::new(&ENTRIES));

#[derive(Clone, Copy)]
pub struct SinkRef {
    pub category: &'static Category,
    pub sink: &'static Sink,
}

#[derive(Clone, Copy)]
pub enum Role {
    CallSink(SinkRef),
    StoreSink(SinkRef),
    Source(&'static Source),
    Sanitizer(&'static Sanitizer),
    Check(&'static Sanitizer),
    Carrier(&'static Carrier),
    /// Set by whoever runs the program, like all that is read from it.
    Trusted,
    /// Gives back its first argument, or something that stands for it.
    Wrapper,
    /// Its result reads as its arguments with slashes between them.
    Joiner,
    /// Gives an instance of the class that is its first argument.
    Injector,
}

pub struct Catalogue {
    pub paths: Paths<Role>,
    pub by_property: FxHashMap<&'static str, Vec<SinkRef>>,
    /// The sinks that no path or key leads to.
    pub unbound: Vec<SinkRef>,
    /// The sources that go by name alone.
    pub named_sources: Vec<&'static Source>,
    pub escapes: Vec<&'static Escape>,
    /// The members that can be a sink, and those that can be an untrusted source. Most code names neither.
    pub sink_names: FxHashSet<Name>,
    pub source_names: FxHashSet<Name>,
}

pub fn categories() -> impl Iterator<Item = &'static Category> {
    ENTRIES.iter().flat_map(|entries| &entries.category)
}

impl Catalogue {
    fn new(files: &'static [Entries]) -> Self {
        let (mut paths, mut by_property) = (Paths::new(), FxHashMap::<_, Vec<_>>::default());
        let (mut unbound, mut named_sources) = (Vec::new(), Vec::new());
        for entries in files {
            entries.kind.iter().for_each(|kind| paths.give_kind(&kind.is, &kind.name));
            entries.source.iter().for_each(|it| paths.give_role(&it.values, Role::Source(it)));
            entries.sanitizer.iter().for_each(|it| paths.give_role(&it.calls, Role::Sanitizer(it)));
            entries.check.iter().for_each(|it| paths.give_role(&it.calls, Role::Check(it)));
            entries.carrier.iter().for_each(|it| paths.give_role(&it.calls, Role::Carrier(it)));
            paths.give_role(&entries.trusted, Role::Trusted);
            paths.give_role(&entries.wrappers, Role::Wrapper);
            paths.give_role(&entries.joiners, Role::Joiner);
            paths.give_role(&entries.injectors, Role::Injector);
            named_sources.extend(entries.source.iter().filter(|source| source.values.is_empty()));
            for category in &entries.category {
                for sink in &category.sink {
                    let found = SinkRef { category, sink };
                    paths.give_role(&sink.calls, Role::CallSink(found));
                    paths.give_role(&sink.stores, Role::StoreSink(found));
                    sink.properties.iter().for_each(|key| by_property.entry(key.as_str()).or_default().push(found));
                    unbound.extend((sink.named.is_some() || sink.computed_stores || sink.strings).then_some(found));
                }
            }
        }
        let is_sink = |role| matches!(role, Role::CallSink(_) | Role::StoreSink(_));
        let is_source = |role| matches!(role, Role::Source(source) if source.class == Class::Untrusted);
        Self {
            sink_names: paths.names_where(is_sink).cloned().collect(),
            source_names: paths.names_where(is_source).cloned().collect(),
            escapes: files.iter().flat_map(|entries| &entries.escape).collect(),
            paths,
            by_property,
            unbound,
            named_sources,
        }
    }
}

impl Source {
    pub fn takes_name(&self, name: &str) -> bool {
        let words = heck::ToSnakeCase::to_snake_case(name);
        self.named.as_ref().is_some_and(|it| it.matches(&words))
            && !self.not_named.as_ref().is_some_and(|it| it.matches(&words))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles_and_needs_some_text() {
        let sinks = || categories().flat_map(|category| &category.sink);
        let conditions = sinks().flat_map(|sink| &sink.when).flat_map(|it| [&it.is, &it.is_not]);
        let sources = ENTRIES.iter().flat_map(|it| &it.source).flat_map(|it| [&it.named, &it.not_named]);
        let patterns = conditions.chain(sources).chain(sinks().map(|sink| &sink.named)).flatten();
        let all = Vec::from_iter(patterns.chain(CATALOGUE.escapes.iter().map(|escape| &escape.replaces)));
        assert!(all.iter().all(|pattern| !pattern.matches("")));
    }
}
