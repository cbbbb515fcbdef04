//! A change, symbol by symbol.

mod places;
mod script;
mod versions;

use fallow_graph::fit::{Offer, Spot};
use fallow_host::SlashPath;
use fallow_navigate::TOP_LEVEL;
use fallow_review::Change;
use fallow_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use tsify::Tsify;

pub use self::versions::Versions;
use self::versions::{Declared, Pair};
use crate::links::{DocGraph, Target, flags, words};
use crate::state::State;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum DriftSeverity {
    /// Something was removed or renamed.
    Breaking,
    /// A signature changed.
    Api,
    /// A body changed.
    Behavior,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum SymbolChangeKind {
    Removed,
    Renamed,
    /// It is still there, and no longer exported as it was.
    Unexported,
    Signature,
    Body,
    Added,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct SymbolChange {
    /// Its name before the change, or the path of a file.
    pub symbol: String,
    #[tsify(type = "string")]
    pub file: SlashPath,
    /// After the change; for what is gone, before it.
    pub line: u32,
    pub change: SymbolChangeKind,
    pub severity: DriftSeverity,
    /// The new name, the signatures, or the module that no longer exports it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

/// A change, placed in the code as it was.
pub(crate) struct Changed {
    pub report: SymbolChange,
    /// It, and for what is gone its members. For an added member, its owner.
    pub targets: Vec<Target>,
    /// For an added member, the others of its owner, each with whether it stands next to the new one.
    pub siblings: Vec<(Target, bool)>,
    /// The words that went or came.
    pub words: Vec<Name>,
    /// Those of them that are in strings or in capitals, as flags and environment variables are.
    pub literals: Vec<Name>,
    /// Whether users of the project can name it.
    pub is_public: bool,
}

const MOST_DETAIL: usize = 160;

impl SymbolChangeKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Removed => "removed",
            Self::Renamed => "renamed",
            Self::Unexported => "unexported",
            Self::Signature => "signature",
            Self::Body => "body",
            Self::Added => "added",
        }
    }

    fn severity(self) -> DriftSeverity {
        match self {
            Self::Removed | Self::Renamed | Self::Unexported => DriftSeverity::Breaking,
            Self::Signature | Self::Added => DriftSeverity::Api,
            Self::Body => DriftSeverity::Behavior,
        }
    }
}

impl DriftSeverity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Breaking => "breaking",
            Self::Api => "api",
            Self::Behavior => "behavior",
        }
    }
}

struct Differ<'a> {
    before: &'a DocGraph<'a>,
    /// The exports after the change as (module, name), and the members as (owner, name).
    still_offered: FxHashSet<(&'a str, &'a str)>,
    offered_spots: FxHashSet<&'a Spot>,
    /// The offers before the change, by declaration.
    offers_at: FxHashMap<&'a Spot, Vec<&'a Offer>>,
}

/// The gravest first.
pub(crate) fn changes(change: &Change, versions: &Versions, before: &DocGraph, after: &State) -> Vec<Changed> {
    let differ = Differ::new(before, after);
    let mut all: Vec<Changed> = versions.pairs().into_iter().filter_map(|pair| differ.describe(pair)).collect();
    let gone: FxHashSet<Target> = all.iter().filter(|it| it.is_gone()).flat_map(|it| it.targets.clone()).collect();
    all.extend(differ.unexported(&gone, &versions.unreadable));
    all.extend(places::gone(change, before, after));
    all.sort_by_cached_key(|Changed { report, .. }| (report.severity, report.file.clone(), report.line));
    all
}

impl Changed {
    /// For what went as a whole, with no code to look into.
    fn whole(report: SymbolChange, target: Target, is_public: bool) -> Self {
        Self { report, targets: vec![target], siblings: Vec::new(), words: Vec::new(), literals: Vec::new(), is_public }
    }

    pub fn is_gone(&self) -> bool {
        self.report.severity == DriftSeverity::Breaking
    }
}

impl<'a> Differ<'a> {
    fn new(before: &'a DocGraph<'a>, after: &'a State) -> Self {
        let mut still_offered = FxHashSet::default();
        for offer in &after.offers {
            still_offered.extend(offer.modules.iter().map(|module| (module.as_str(), offer.name.as_str())));
            let inside = offer.members.iter().chain(&offer.options).map(|&at| after.offers[at].name.as_str());
            still_offered.extend(inside.map(|name| (offer.spot.name.as_str(), name)));
        }
        let mut offers_at: FxHashMap<_, Vec<_>> = FxHashMap::default();
        before.state.offers.iter().for_each(|offer| offers_at.entry(&offer.spot).or_default().push(offer));
        Self { before, still_offered, offered_spots: after.offers.iter().map(|it| &it.spot).collect(), offers_at }
    }

    fn describe(&self, pair: Pair) -> Option<Changed> {
        use SymbolChangeKind::{Body, Removed, Renamed, Signature};
        let shown = |it: Declared| shortened(it.part().signature.trim_end_matches([';', ',', ' ']));
        Some(match pair {
            Pair::Kept(old, new) if !old.has_signature_of(new) => {
                self.changed(old, new, Signature, Some(format!("{} → {}", shown(old), shown(new))))
            }
            Pair::Kept(old, new) if old.part().body != new.part().body => self.changed(old, new, Body, None),
            Pair::Kept(..) => return None,
            Pair::Removed(it) | Pair::Added(it, _) if it.part().name == TOP_LEVEL => return None,
            Pair::Removed(old) | Pair::Renamed(old, _) if self.is_still_offered(old) => {
                self.changed(old, old, Signature, Some("now declared elsewhere".to_owned()))
            }
            Pair::Removed(old) => self.changed(old, old, Removed, None),
            Pair::Renamed(old, new) => self.changed(old, new, Renamed, Some(new.part().name.to_string())),
            Pair::Added(new, owner) => self.added(new, owner),
        })
    }

    /// Its name still works, through an alias or a base type.
    fn is_still_offered(&self, old: Declared) -> bool {
        let offers = self.offers_at.get(&old.spot()).into_iter().flatten();
        let mut exported =
            offers.flat_map(|it| it.modules.iter().map(|module| (module.as_str(), it.name.as_str()))).peekable();
        match old.owner() {
            Some(owner) => self.still_offered.contains(&(&owner.part().name, &old.part().name)),
            None => exported.peek().is_some() && exported.all(|it| self.still_offered.contains(&it)),
        }
    }

    fn target(&self, old: Declared) -> Option<Target> {
        Target::at(self.before.index, &old.spot())
    }

    fn changed(&self, old: Declared, new: Declared, kind: SymbolChangeKind, detail: Option<String>) -> Changed {
        let affected = if kind == SymbolChangeKind::Removed { old.with_nested() } else { vec![old] };
        let targets: Vec<Target> = affected.into_iter().filter_map(|it| self.target(it)).collect();
        let now = (kind != SymbolChangeKind::Removed).then_some(new);
        Changed {
            report: report(old.qualified_name(), &new.version.path, new.line(), kind, detail),
            is_public: targets.first().is_some_and(|it| self.before.is_offered(it)),
            targets,
            siblings: Vec::new(),
            words: differing_words(old, now, |_| true),
            literals: differing_words(old, now, is_literal),
        }
    }

    fn added(&self, new: Declared, owner: Option<Declared>) -> Changed {
        let now: Vec<&Name> = new.owner().into_iter().flat_map(Declared::members).map(|it| &it.part().name).collect();
        let is_beside =
            |name: &Name| now.windows(2).any(|pair| pair.contains(&name) && pair.contains(&&new.part().name));
        let sibling = |it: Declared| Some((self.target(it)?, is_beside(&it.part().name)));
        let is_public = self.offered_spots.contains(&new.spot());
        let detail = (!new.part().is_optional).then(|| "required".to_owned());
        // A new private member says nothing about its owner.
        let owner = owner.filter(|_| is_public || detail.is_some());
        Changed {
            report: report(new.qualified_name(), &new.version.path, new.line(), SymbolChangeKind::Added, detail),
            targets: owner.and_then(|it| self.target(it)).into_iter().collect(),
            siblings: owner.into_iter().flat_map(Declared::members).filter_map(sibling).collect(),
            words: vec![new.part().name.clone()],
            literals: Vec::new(),
            is_public,
        }
    }

    /// While a file does not parse, what it exports is unknown.
    fn unexported(&self, gone: &FxHashSet<Target>, unreadable: &[SlashPath]) -> Vec<Changed> {
        let index = self.before.index;
        let of_offer = |offer: &Offer| {
            let module = offer.modules.iter().find(|it| !self.still_offered.contains(&(it, &offer.name)))?;
            let target = Target::at(index, &offer.spot).filter(|it| !gone.contains(it))?;
            let line = index.symbols[target.symbol()?].line;
            let report =
                report(&offer.name, &offer.spot.path, line, SymbolChangeKind::Unexported, Some(module.to_string()));
            // While another module has it, only the examples that import it from this one are touched, and they break.
            let is_elsewhere = offer.modules.iter().any(|it| self.still_offered.contains(&(it, &offer.name)));
            let changed = Changed::whole(report, target, true);
            Some(if is_elsewhere { Changed { targets: Vec::new(), ..changed } } else { changed })
        };
        self.before.state.offers.iter().filter(|_| unreadable.is_empty()).filter_map(of_offer).collect()
    }
}

fn report(symbol: &str, file: &SlashPath, line: u32, change: SymbolChangeKind, detail: Option<String>) -> SymbolChange {
    SymbolChange { symbol: symbol.to_owned(), file: file.clone(), line, change, severity: change.severity(), detail }
}

/// The words that one version has more often than the other.
fn differing_words(old: Declared, new: Option<Declared>, counts_token: fn(&&str) -> bool) -> Vec<Name> {
    let mut counts: FxHashMap<&str, i32> = FxHashMap::default();
    for (version, step) in [(Some(old), 1), (new, -1)] {
        let Some(part) = version.map(Declared::part) else { continue };
        let all = part.body.iter().map(Name::as_str).chain([part.signature.as_str()]);
        let all = all.filter(counts_token).flat_map(|text| words(text).chain(flags(text)));
        all.for_each(|word| *counts.entry(word).or_default() += step);
    }
    let mut differing: Vec<Name> =
        counts.into_iter().filter(|(_, count)| *count != 0).map(|(word, _)| word.into()).collect();
    differing.sort_unstable();
    differing
}

/// A piece of a template can end at a placeholder.
fn is_literal(token: &&str) -> bool {
    token.ends_with(['"', '\'', '`']) || token.ends_with("${") || !token.contains(char::is_lowercase)
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(MOST_DETAIL) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
