//! Tells a call that reads a flag from any other.

use fallow_graph::ModuleId;
use fallow_syntax::flag::{Recipe, RecipeId};

use super::words::{Words, written};
use super::{Finder, Reader, Source};
use crate::sdks::{SDKS, Sdk, SdkCall, Tier};
use crate::values::{At, CALLED, Outside, Slot, Value};
use crate::{FlagKind, env};

const BY_NAME: &str = "the call is matched by its name, and does not lead to an SDK";

impl<'s> Finder<'s> {
    /// How `call` reads a flag, if it does. `callees` is what it may call.
    pub(super) fn reader(&self, call: At, callees: &[Value<'s>]) -> Option<Reader<'s>> {
        let facts = self.facts(call.0);
        let Recipe::Call(callee, arguments) = &facts.recipes[call.1] else { return None };
        let outsides = || callees.iter().filter_map(|it| if let Value::Outside(it) = it { Some(it) } else { None });
        // The result of a call has no name of its own.
        let spelled = written(facts, *callee).filter(|_| !matches!(facts.recipes[*callee], Recipe::Call(..)));
        (self.custom(call, spelled, outsides().filter_map(|outside| outside.path.last().copied())))
            .or_else(|| outsides().find_map(|outside| self.traced(call, arguments, outside)))
            .or_else(|| self.guessed(call, arguments, spelled?, callees))
    }

    fn custom(
        &self,
        call: At,
        spelled: Option<(&str, Option<RecipeId>)>,
        imported: impl Iterator<Item = &'s str> + Clone,
    ) -> Option<Reader<'s>> {
        let is_spelled = |dotted: &str| {
            let mut part = spelled;
            dotted.rsplit('.').all(|wanted| {
                let is_same = part.is_some_and(|(name, _)| name == wanted);
                part = part.and_then(|(_, object)| written(self.facts(call.0), object?));
                is_same
            })
        };
        let mut patterns = self.config.sdk_patterns.iter();
        let pattern =
            patterns.find(|it| is_spelled(&it.function) || imported.clone().any(|name| name == it.function))?;
        let source = Source { sdk: pattern.provider.as_deref(), ..Source::sure(FlagKind::SdkCall) };
        Some(Reader { source, call, slot: Slot { index: pattern.name_arg, key: None }, is_configured: true })
    }

    fn traced(&self, call: At, arguments: &[RecipeId], outside: &Outside<'s>) -> Option<Reader<'s>> {
        let first = Slot { index: 0, key: None };
        if matches!(env::variable(outside), Some("get" | "has")) {
            return Some(Reader::new(Source::sure(FlagKind::EnvironmentVariable), call, first));
        }
        let sdk = outside.sdk?;
        let (name, is_made) = match outside.path[..] {
            [.., name, CALLED] | [.., name, CALLED, "run"] if sdk.is_definer(name) => (name, true),
            [.., name] => (name, false),
            [] => return None,
        };
        let known = self.calls.get(name)?.iter().find(|known| known.sdk == sdk)?;
        let source = Source { is_definition: sdk.is_definer(name) && !is_made, ..Source::of(sdk) };
        match is_made {
            true => Some(Reader::new(source, outside.call?, Slot { key: known.key, ..first })),
            false => Some(Reader::new(source, call, self.slot(call.0, arguments, known))),
        }
    }

    /// Goes by the names of the function and of its object, and by the SDKs that the code around it has.
    fn guessed(
        &self,
        call: At,
        arguments: &[RecipeId],
        (name, object): (&str, Option<RecipeId>),
        callees: &[Value<'s>],
    ) -> Option<Reader<'s>> {
        let known: Vec<_> = self.calls.get(name)?.iter().filter(|known| known.tier != Tier::Traced).collect();
        let receiver = Words::of(self.facts(call.0), object);
        let is_other = callees.iter().any(|callee| match callee {
            Value::Outside(it) => !it.source.is_empty() && !it.path.contains(&CALLED),
            other => matches!(other, Value::Made(_)),
        });
        // `useFeature(project, id)` of the project's own fetches a record.
        if is_other && name.ends_with("Feature") && arguments.len() > 1 {
            return None;
        }
        let is_named = |it: &&&SdkCall| receiver.names_client_of(it.sdk);
        let is_used = |it: &&&SdkCall| !is_other && self.is_in_use(call.0, it.sdk);
        let is_imported = |it: &&&SdkCall| is_used(it) && self.sdks[call.0.index()].contains(&Some(it.sdk));
        let is_distinct = known.iter().any(|it| it.tier == Tier::Distinct);
        let (named, used) = (known.iter().find(is_named), known.iter().filter(is_used));
        let used = known.iter().find(is_imported).or_else(|| only(used));
        let could_be_client = receiver.ends_with(&["client", "sdk"]) && used.is_some();
        if !(is_distinct || named.is_some() || receiver.names_flags() || could_be_client) {
            return None;
        }
        let vendor = named.or(used).or_else(|| only(known.iter()).filter(|_| is_distinct && !is_other));
        let is_sure = !is_other && (is_distinct || named.is_some_and(|it| is_used(&it)));
        let source = Source {
            sdk: vendor.and_then(|it| it.sdk.label()),
            doubt: (!is_sure).then_some(BY_NAME),
            ..Source::sure(FlagKind::SdkCall)
        };
        Some(Reader::new(source, call, self.slot(call.0, arguments, vendor.or(known.first())?)))
    }

    fn slot(&self, module: ModuleId, arguments: &[RecipeId], known: &SdkCall) -> Slot<'s> {
        let facts = self.facts(module);
        let holds_options = |id: RecipeId| {
            matches!(facts.recipes[id], Recipe::Object { .. })
                || Words::of(facts, Some(id)).ends_with(&["options", "opts", "attributes", "attrs", "undefined"])
        };
        let is_shifted =
            arguments.len() >= known.sdk.shifts_from && known.key.is_none() && !holds_options(arguments[1]);
        Slot { index: usize::from(is_shifted), key: known.key }
    }

    /// The flag in a call such as `hypertune.newCheckout({ fallback: false })`. That client is generated code.
    pub(super) fn accessor(&self, call: At) -> Option<(Source<'s>, &'s str)> {
        let facts = self.facts(call.0);
        let Recipe::Call(callee, arguments) = &facts.recipes[call.1] else { return None };
        let Recipe::Member(object, name) = &facts.recipes[*callee] else { return None };
        let Recipe::Object { fields, .. } = &facts.recipes[*arguments.first()?] else { return None };
        let mut sdks = SDKS.iter().filter(|sdk| !sdk.accessor_key.is_empty());
        let sdk = sdks.find(|sdk| {
            fields.iter().any(|(key, _)| key == sdk.accessor_key)
                && Words::of(facts, Some(*object)).names_client_of(sdk)
        })?;
        Some((Source { doubt: (!self.is_in_use(call.0, sdk)).then_some(BY_NAME), ..Source::of(sdk) }, name))
    }

    /// Whether the file imports the SDK, or its package or one above depends on it.
    fn is_in_use(&self, module: ModuleId, sdk: &'static Sdk) -> bool {
        let mut packages = self.session.project.packages.lineage(self.session.modules[module].package);
        self.sdks[module.index()].contains(&Some(sdk))
            || packages.any(|package| self.declared.get(&package.id).is_some_and(|sdks| sdks.contains(&sdk)))
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
