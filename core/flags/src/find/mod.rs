//! Finds every place that reads or defines a flag.
//!
//! A function that passes its parameter on as the name of a flag is a wrapper: its callers are the sites.

mod calls;
mod reads;
mod words;

use fallow_graph::{ModuleId, Session};
use fallow_host::parallel::prelude::*;
use fallow_project::{FlagsConfig, PackageId};
use fallow_syntax::flag::{FlagFacts, Probe, Recipe};
use rustc_hash::FxHashMap;

use crate::sdks::{SDKS, Sdk, SdkCall};
use crate::values::{At, Evaluator, ImportedSdks, Slot, Value, Values};
use crate::{FlagKind, env};

/// Where a flag's value comes from.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Source<'s> {
    pub kind: FlagKind,
    pub sdk: Option<&'s str>,
    pub doubt: Option<&'static str>,
    pub is_definition: bool,
}

impl Source<'_> {
    fn sure(kind: FlagKind) -> Self {
        Self { kind, sdk: None, doubt: None, is_definition: false }
    }

    fn of(sdk: &Sdk) -> Self {
        Self { sdk: sdk.label(), ..Self::sure(FlagKind::SdkCall) }
    }
}

pub(crate) struct Site<'s> {
    pub source: Source<'s>,
    pub module: ModuleId,
    pub probe: &'s Probe,
    /// None when it is only known at run time.
    pub name: Option<String>,
    /// The value of a constant, and where it is written.
    pub literal: Option<(bool, ModuleId, u32)>,
}

impl<'s> Site<'s> {
    fn new(source: Source<'s>, module: ModuleId, probe: &'s Probe, name: Option<String>) -> Self {
        Self { source, module, probe, name, literal: None }
    }
}

/// How a call reads a flag.
#[derive(Clone, Copy)]
struct Reader<'s> {
    source: Source<'s>,
    /// The call that holds the name: this one, or the one that defined the flag.
    call: At,
    slot: Slot<'s>,
    is_configured: bool,
}

impl<'s> Reader<'s> {
    fn new(source: Source<'s>, call: At, slot: Slot<'s>) -> Self {
        Self { source, call, slot, is_configured: false }
    }
}

/// A call of one of the project's functions, which may turn out to be a wrapper.
struct LocalCall<'s> {
    module: ModuleId,
    probe: &'s Probe,
    function: At,
    /// What its name suggests.
    guess: Option<Reader<'s>>,
}

/// A read whose name is a parameter.
struct Forward<'s> {
    site: Site<'s>,
    function: At,
    slot: Slot<'s>,
}

#[derive(Default)]
struct Found<'s> {
    sites: Vec<Site<'s>>,
    forwards: Vec<Forward<'s>>,
    local_calls: Vec<LocalCall<'s>>,
}

struct Finder<'s> {
    session: &'s Session,
    config: &'s FlagsConfig,
    sdks: &'s ImportedSdks,
    declared: FxHashMap<PackageId, Vec<&'static Sdk>>,
    calls: FxHashMap<&'static str, Vec<SdkCall>>,
}

pub(crate) fn imported_sdks(session: &Session) -> ImportedSdks {
    let of_module = |module: &fallow_graph::Module| {
        let imports = module.imports();
        imports.map(|(import, link)| link.targets.is_empty().then(|| Sdk::of_specifier(&import.specifier))?).collect()
    };
    session.modules.raw.par_iter().map(of_module).collect()
}

/// In the order of files, then of their text.
pub(crate) fn sites<'s>(session: &'s Session, sdks: &'s ImportedSdks) -> Vec<Site<'s>> {
    let mut calls: FxHashMap<_, Vec<_>> = FxHashMap::default();
    SDKS.iter().flat_map(Sdk::calls).for_each(|(name, call)| calls.entry(name).or_default().push(call));
    let declared = session.project.packages.iter().map(|package| {
        let dependencies = package.manifest.dependencies.iter();
        (package.id, dependencies.filter_map(|dependency| Sdk::of_specifier(dependency.real_name())).collect())
    });
    let finder = Finder { session, config: &session.project.config.flags, sdks, declared: declared.collect(), calls };

    let modules: Vec<ModuleId> = session.sources().map(|(id, _)| id).collect();
    let mut found = Found::default();
    for part in modules.par_iter().map(|&module| finder.scan(module)).collect::<Vec<_>>() {
        found.sites.extend(part.sites);
        found.forwards.extend(part.forwards);
        found.local_calls.extend(part.local_calls);
    }
    finder.follow_wrappers(&mut found);
    let place = |site: &Site| (site.module, session.modules[site.module].position(site.probe.offset));
    found.sites.sort_by(|a, b| (place(a), &a.name).cmp(&(place(b), &b.name)));
    found.sites.dedup_by(|a, b| place(a) == place(b) && a.name == b.name);
    found.sites
}

impl<'s> Finder<'s> {
    fn facts(&self, module: ModuleId) -> &'s FlagFacts {
        &self.session.modules[module].facts.flags
    }

    fn evaluator(&self) -> Evaluator<'s> {
        Evaluator::new(self.session, self.sdks)
    }

    fn is_env_flag(&self, name: &str) -> bool {
        env::is_flag(name, &self.config.env_prefixes)
    }

    fn scan(&self, module: ModuleId) -> Found<'s> {
        let (facts, mut found) = (self.facts(module), Found::default());
        for probe in &facts.probes {
            match &facts.recipes[probe.recipe] {
                Recipe::Call(callee, _) => self.scan_call(module, probe, At(module, *callee), &mut found),
                Recipe::Named(..) => found.sites.extend(self.name_read(module, probe)),
                _ => match self.member_read(module, probe) {
                    Some((source, names)) => self.add(source, module, probe, names, &mut found),
                    None if self.config.config_object_heuristics => found.sites.extend(self.config_read(module, probe)),
                    None => {}
                },
            }
        }
        found
    }

    fn scan_call(&self, module: ModuleId, probe: &'s Probe, callee: At, found: &mut Found<'s>) {
        let (call, mut evaluator) = (At(module, probe.recipe), self.evaluator());
        if let Some((source, name)) = self.accessor(call) {
            return found.sites.push(Site::new(source, module, probe, Some(name.to_owned())));
        }
        let mut callees = evaluator.values(callee);
        if let [Value::Module(required)] = callees[..] {
            callees = evaluator.commonjs_value(required).unwrap_or(callees);
        }
        let reader = self.reader(call, &callees);
        let function = callees.iter().find_map(|callee| if let Value::Made(at) = callee { Some(*at) } else { None });
        // A client that is a mock on one path and the SDK's on another is the SDK's.
        match function.filter(|_| reader.is_none_or(|reader| !reader.is_configured && reader.source.doubt.is_some())) {
            Some(function) => found.local_calls.push(LocalCall { module, probe, function, guess: reader }),
            None => reader.into_iter().for_each(|reader| self.read(reader, module, probe, found)),
        }
    }

    fn read(&self, reader: Reader<'s>, module: ModuleId, probe: &'s Probe, found: &mut Found<'s>) {
        let mut names = self.evaluator().passed(reader.call, reader.slot);
        if reader.call != At(module, probe.recipe) {
            names.retain(|name| !matches!(name, Value::Parameter(..)));
        }
        self.add(reader.source, module, probe, names, found);
    }

    fn add(&self, source: Source<'s>, module: ModuleId, probe: &'s Probe, names: Values<'s>, found: &mut Found<'s>) {
        let is_env = source.kind == FlagKind::EnvironmentVariable;
        let is_forwarded = names.iter().any(|name| matches!(name, Value::Parameter(..)));
        let site = |name| Site::new(source, module, probe, name);
        for name in names {
            match name {
                Value::Text(name) | Value::Prefix(name) if is_env && !self.is_env_flag(&name) => {}
                Value::Text(name) => found.sites.extend((!name.is_empty()).then(|| site(Some(name)))),
                Value::Prefix(_) => found.sites.push(site(None)),
                Value::Parameter(function, slot) => found.forwards.push(Forward { site: site(None), function, slot }),
                // This is some other function of the same name.
                Value::Boolean(..) => {}
                Value::Made(_) if source.doubt.is_some() => {}
                _ if is_env || is_forwarded => {}
                _ => found.sites.push(site(None)),
            }
        }
    }

    /// Reads the calls of each wrapper, which can reveal more wrappers. Guesses come last, for the calls that are left.
    fn follow_wrappers(&self, found: &mut Found<'s>) {
        let local_calls = std::mem::take(&mut found.local_calls);
        let mut callers: FxHashMap<At, Vec<&LocalCall>> = FxHashMap::default();
        local_calls.iter().for_each(|call| callers.entry(call.function).or_default().push(call));
        let mut followed: FxHashMap<At, Vec<(Slot, FlagKind)>> = FxHashMap::default();
        let mut guesses = local_calls.iter().filter_map(|call| Some((call, call.guess?)));
        loop {
            if let Some(Forward { site, function, slot }) = found.forwards.pop() {
                let Some(calls) = callers.get(&function) else {
                    // Any variable may be read like this, so it is no sign of a flag.
                    found.sites.extend((site.source.kind != FlagKind::EnvironmentVariable).then_some(site));
                    continue;
                };
                let slots = followed.entry(function).or_default();
                if !slots.contains(&(slot, site.source.kind)) {
                    slots.push((slot, site.source.kind));
                    for LocalCall { module, probe, .. } in calls {
                        self.read(Reader::new(site.source, At(*module, probe.recipe), slot), *module, probe, found);
                    }
                }
            } else if let Some((call, guess)) = guesses.next() {
                let slots = followed.get(&call.function).map_or(&[][..], Vec::as_slice);
                if !slots.iter().any(|(_, kind)| *kind == FlagKind::SdkCall) {
                    self.read(guess, call.module, call.probe, found);
                }
            } else {
                return;
            }
        }
    }
}
