//! What a name in running text means: something that the project offers, going by what its page is about.

use fallow_graph::fit::{Offer, OfferKind};
use fallow_navigate::{Index, SymbolKind};
use fallow_project::{Folder, PackageId, Packages};
use fallow_prose::MentionPlace;
use rustc_hash::{FxHashMap, FxHashSet};

use super::phrase::{Phrase, words};
use super::target::Target;

/// A name that could mean more things than this, with nothing to choose by, means none.
const MOST_MEANINGS: usize = 6;

/// In inline code these are the language's own, unless they are written as a call.
const COMMON_WORDS: &str = "any array async await bigint bool boolean class const default dict else enum export false \
    float function if import int list never new null number object return self set str string symbol this throw true \
    tuple type undefined unknown void Array Date Error False Function Map None Number Object Promise Request Response \
    Set String Symbol True URL";

/// What is read from these is not the project's.
const FOREIGN_OWNERS: &str = "Array Buffer Date Error JSON Map Math Number Object Promise React Reflect Set String \
    Symbol URL asyncio console crypto document fs globalThis import module navigator os package path process sys \
    tsconfig window";

const FILE_EXTENSIONS: &str = "astro cjs com css dev env html io js json jsx lock md mdx mjs mts org py svelte toml ts \
    tsx txt vue yaml yml";

pub(crate) struct Vocabulary<'a> {
    index: &'a Index,
    packages: &'a Packages,
    offers: &'a [Offer],
    /// What each offer is in the index, and its package.
    places: Vec<(Option<Target>, PackageId)>,
    by_name: FxHashMap<&'a str, Vec<usize>>,
    by_target: FxHashMap<Target, Vec<usize>>,
}

/// What a page or a section is known to be about.
#[derive(Default)]
pub(crate) struct Topic {
    offers: FxHashSet<usize>,
    /// Their members and options.
    within: FxHashSet<usize>,
    packages: FxHashSet<PackageId>,
}

/// Where a phrase stands.
pub(crate) struct Setting<'s> {
    pub place: MentionPlace,
    pub path: &'s str,
    pub section: &'s Topic,
    pub page: &'s Topic,
}

pub(crate) struct Meaning {
    pub targets: Vec<Target>,
    /// The page gives a reason beyond the spelling, or the spelling is unmistakable.
    pub is_firm: bool,
}

impl<'a> Vocabulary<'a> {
    pub fn new(index: &'a Index, packages: &'a Packages, offers: &'a [Offer]) -> Self {
        let place = |offer: &Offer| (Target::at(index, &offer.spot), packages.owner(&offer.spot.path).id);
        let places: Vec<_> = offers.iter().map(place).collect();
        let (mut by_name, mut by_target) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (at, offer) in offers.iter().enumerate() {
            by_name.entry(offer.name.as_str()).or_default().push(at);
            places[at].0.iter().for_each(|target| by_target.entry(target.clone()).or_default().push(at));
        }
        Self { index, packages, offers, places, by_name, by_target }
    }

    pub fn is_package(&self, name: &str) -> bool {
        self.packages.iter().any(|package| package.name.as_deref() == Some(name))
    }

    pub fn is_offered(&self, target: &Target) -> bool {
        self.by_target.contains_key(target)
    }

    pub fn add_to(&self, topic: &mut Topic, target: &Target) {
        for &at in self.by_target.get(target).into_iter().flatten() {
            if topic.offers.insert(at) {
                topic.within.extend(self.offers[at].members.iter().chain(&self.offers[at].options));
                topic.packages.insert(self.places[at].1);
            }
        }
    }

    pub fn meaning(&self, phrase: &Phrase, setting: &Setting) -> Option<Meaning> {
        let (first, last) = (*phrase.names.first()?, *phrase.names.last()?);
        let is_in = |list: &str, word: &str| list.split(' ').any(|it| it == word);
        let is_foreign = match phrase.names.len() {
            1 if phrase.is_marked => false,
            1 => setting.place == MentionPlace::Prose && is_in(COMMON_WORDS, first) || self.is_package(first),
            _ => is_in(FOREIGN_OWNERS, first) && !self.by_name.contains_key(first) || is_in(FILE_EXTENSIONS, last),
        };
        if is_foreign {
            return None;
        }
        self.offered(phrase, setting).or_else(|| self.internal(phrase))
    }

    /// The options that a phrase passes to what it names.
    pub fn passed(&self, phrase: &Phrase, callees: &[Target]) -> Vec<Target> {
        let callees = callees.iter().filter_map(|it| self.by_target.get(it)).flatten();
        let options = callees.flat_map(|&at| &self.offers[at].options);
        let passed = options.filter(|at| phrase.keys.contains(&self.offers[**at].name.as_str()));
        passed.filter_map(|&at| self.places[at].0.clone()).collect()
    }

    /// The options and properties whose value has this member, as `hooks` has `hooks.init`.
    pub fn holders_of(&self, member: &Target) -> Vec<Target> {
        let Some(own) = self.by_target.get(member) else { return Vec::new() };
        let holds =
            |offer: &Offer| offer.kind == OfferKind::Property && own.iter().any(|it| offer.members.contains(it));
        self.targets((0..self.offers.len()).filter(|at| holds(&self.offers[*at])).collect())
    }

    /// Every offer that a dotted name can mean.
    pub fn spelled(&self, names: &[&str]) -> Vec<Target> {
        self.targets(self.follow(names))
    }

    pub fn offered(&self, phrase: &Phrase, setting: &Setting) -> Option<Meaning> {
        // The first names may be a variable or an alias of the module: `z.string`, `options.retry`.
        let mut tails = (0..phrase.names.len()).map(|skipped| (skipped, self.follow(&phrase.names[skipped..])));
        let (skipped, mut found) = tails.find(|(_, found)| !found.is_empty())?;
        let closeness = |at: &usize| self.closeness(*at, setting);
        let best = found.iter().map(closeness).max()?;
        found.retain(|at| closeness(at) == best);
        let (targets, (topical, is_export, ..)) = (self.targets(found), best);
        let is_whole_path = phrase.names.len() - skipped > 1;
        let is_set_off = setting.place != MentionPlace::Prose;
        let is_plain =
            !Phrase { names: phrase.names[skipped..].to_vec(), keys: Vec::new(), ..*phrase }.is_distinctive();
        let is_likely = match topical {
            0 => !is_plain || (is_export && (is_set_off || phrase.names[skipped].starts_with(char::is_uppercase))),
            _ => true,
        };
        let is_firm = is_whole_path || topical > 0 && (is_set_off || !is_plain) || (!is_plain && targets.len() <= 2);
        (is_likely && (topical > 0 || targets.len() <= MOST_MEANINGS)).then_some(Meaning { targets, is_firm })
    }

    fn follow(&self, names: &[&str]) -> Vec<usize> {
        let named = |name: &str| self.by_name.get(name).into_iter().flatten().copied();
        let mut found: Vec<usize> = named(names[0]).collect();
        if names.len() > 1 {
            // An instance goes by the name of its class.
            let mut letters = names[0].chars();
            let class: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
            found
                .extend(named(&class).filter(|at| matches!(self.offers[*at].kind, OfferKind::Class | OfferKind::Type)));
        }
        for name in &names[1..] {
            let inside = found.iter().flat_map(|&at| self.offers[at].members.iter().chain(&self.offers[at].options));
            found = inside.copied().filter(|at| self.offers[*at].name == *name).collect();
            found.sort_unstable();
            found.dedup();
        }
        found
    }

    /// The greater, the likelier it is what is meant.
    fn closeness(&self, at: usize, setting: &Setting) -> (u8, bool, bool, usize) {
        let (Setting { section, page, .. }, package) = (setting, self.places[at].1);
        let sets = [&page.within, &page.offers, &section.within, &section.offers];
        let topical = sets.iter().rposition(|set| set.contains(&at)).map_or(0, |place| place as u8 + 1);
        let folder = self.packages.owner(&self.offers[at].spot.path).dir.as_str();
        let shared = words(folder).filter(|word| words(setting.path).any(|it| it == *word)).count();
        (topical, !self.offers[at].modules.is_empty(), page.packages.contains(&package), shared)
    }

    fn targets(&self, offers: Vec<usize>) -> Vec<Target> {
        let mut targets: Vec<Target> = offers.into_iter().filter_map(|at| self.places[at].0.clone()).collect();
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    /// Notes for contributors and agents name what no package exports.
    fn internal(&self, phrase: &Phrase) -> Option<Meaning> {
        let (index, (name, owners)) = (self.index, phrase.names.split_last()?);
        let fits = |&symbol: &_| {
            let (facts, mut outer) = (&index.symbols[symbol], index.lineage(symbol).skip(1));
            let is_placed = match (outer.next().map(|it| &index.symbols[it]), owners.last()) {
                (Some(owner), Some(written)) => owner.name.eq_ignore_ascii_case(written),
                (Some(owner), None) => owner.kind == SymbolKind::Class && phrase.is_distinctive(),
                (None, None) => phrase.is_distinctive() || matches!(facts.kind, SymbolKind::Class),
                (None, Some(written)) => words(&index.file_of(symbol).path).any(|it| it == *written),
            };
            is_placed && !facts.is_test && Folder::of(&index.file_of(symbol).path).is_none()
        };
        let targets: Vec<Target> = index.named(name).iter().copied().filter(fits).map(Target::Symbol).collect();
        let is_firm = targets.len() == 1 && phrase.is_distinctive();
        (1..=MOST_MEANINGS / 2).contains(&targets.len()).then_some(Meaning { targets, is_firm })
    }
}
