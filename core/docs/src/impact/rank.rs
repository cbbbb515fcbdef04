//! Weighs the ways from changes to sections, so that the few that are likely wrong come before the many that are near.

use std::collections::BTreeMap;

use fallow_host::Error;
use fallow_host::parallel::prelude::*;
use fallow_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::changes::{Changed, DriftSeverity, SymbolChangeKind};
use crate::library::SectionRef;
use crate::links::{DocGraph, Link, LinkKind, Target, Trail, Walk, has_seam, words};

/// What is left of a weight after each call.
const HOP: f64 = 0.35;
/// A section's further reasons count this much beside its best.
const FURTHER_REASONS: [f64; 3] = [1.0, 0.4, 0.2];
/// A word in more sections than this tells nothing about one of them.
const MOST_SECTIONS_OF_RARE_WORD: usize = 12;
/// A section that names this many members of a type is where a new one belongs.
const LEAST_LISTED_SIBLINGS: usize = 3;
const MOST_OPTIONS_OF_A_NAME: usize = 4;

/// One change's best way to one section.
pub(crate) struct Reason<'g> {
    pub change: usize,
    /// Where the trail starts, which may be a member of the changed symbol, its owner or an option that it reads.
    pub start: Target,
    pub trail: Trail<'g>,
    pub severity: DriftSeverity,
    pub weight: f64,
}

pub(crate) type Reasons<'g> = BTreeMap<SectionRef, Vec<Reason<'g>>>;

/// For each section that a change reaches, the reasons by falling weight.
pub(crate) fn reasons<'g>(graph: &'g DocGraph, changes: &[Changed], most_hops: usize) -> Result<Reasons<'g>, Error> {
    let rare = &rare_words(graph, changes);
    let prepare = |(at, change)| {
        let weigher = Weigher { graph, at, change, rare, most_hops };
        (weigher.starts(), weigher)
    };
    let weighers: Vec<(Vec<Start>, Weigher)> = changes.par_iter().enumerate().map(prepare).collect();
    let walk = Walk::new(graph, weighers.iter().flat_map(|(starts, _)| starts).map(|Start(target, ..)| target))?;
    let found: Vec<_> = weighers.into_par_iter().map(|(starts, weigher)| weigher.reasons(starts, &walk)).collect();
    let mut all = Reasons::new();
    for reason in found.into_iter().flatten() {
        all.entry(reason.trail.link.section).or_default().push(reason);
    }
    all.values_mut().for_each(|reasons| reasons.sort_by(|a, b| b.weight.total_cmp(&a.weight)));
    Ok(all)
}

pub(crate) fn score(reasons: &[Reason]) -> f64 {
    reasons.iter().zip(FURTHER_REASONS).map(|(reason, share)| reason.weight * share).sum()
}

/// How much a link says that its section is about the target.
pub(crate) fn strength(link: &Link) -> f64 {
    let by_kind = match link.kind {
        LinkKind::Heads => 1.0,
        LinkKind::Describes | LinkKind::Restates => 0.9,
        LinkKind::Uses => 0.5,
        LinkKind::Names => 0.4,
        LinkKind::Imports | LinkKind::Beneath => 0.3,
    };
    by_kind * if link.is_firm { 1.0 } else { 0.7 }
}

/// The sections that hold each word of a change that few sections hold.
fn rare_words<'c>(graph: &DocGraph, changes: &'c [Changed]) -> FxHashMap<&'c str, FxHashSet<SectionRef>> {
    let changed = changes.iter().flat_map(|change| &change.words).filter(|word| word.len() > 3);
    let mut holders: FxHashMap<&str, FxHashSet<SectionRef>> =
        changed.map(|it| (it.as_str(), Default::default())).collect();
    let linked: FxHashSet<SectionRef> = graph.links.iter().map(|link| link.section).collect();
    for section in linked {
        for word in words(graph.library.text_of(section)) {
            holders.get_mut(word).map(|sections| sections.insert(section));
        }
    }
    holders.retain(|_, sections| sections.len() <= MOST_SECTIONS_OF_RARE_WORD);
    holders
}

struct Weigher<'g, 'c> {
    graph: &'g DocGraph<'g>,
    at: usize,
    change: &'c Changed,
    rare: &'c FxHashMap<&'c str, FxHashSet<SectionRef>>,
    most_hops: usize,
}

/// A place to start from, how much it counts, and how far it is followed.
struct Start(Target, f64, usize);

impl<'g> Weigher<'g, '_> {
    fn reasons(&self, starts: Vec<Start>, walk: &Walk<'g>) -> Vec<Reason<'g>> {
        // For each section, the best trail from each start.
        let mut found: BTreeMap<SectionRef, Vec<Reason>> = BTreeMap::new();
        for Start(start, share, most_hops) in starts {
            let trails = walk.trails(&start, most_hops);
            let crowds = crowds(&trails);
            for trail in trails {
                let (severity, strength) = (self.severity(&start, &trail), strength(trail.link));
                // A heading that names it is as telling however many examples use it.
                let crowd = crowds[trail.hops].powf(if trail.hops == 0 && strength > 0.6 { 0.15 } else { 0.4 });
                let weight = gravity(severity) * share * strength * HOP.powi(trail.hops as i32) / crowd;
                let known = found.entry(trail.link.section).or_default();
                let reason = Reason { change: self.at, start: start.clone(), trail, severity, weight };
                match known.last_mut().filter(|last| last.start == start) {
                    Some(last) if weight > last.weight => *last = reason,
                    Some(_) => {}
                    None => known.push(reason),
                }
            }
        }
        found.into_values().filter_map(|reasons| self.best(reasons)).collect()
    }

    fn best(&self, reasons: Vec<Reason<'g>>) -> Option<Reason<'g>> {
        let count = reasons.iter().filter(|it| !self.change.targets.contains(&it.start)).count();
        let sum: f64 = reasons.iter().map(|it| it.weight).sum();
        let mut best = reasons.into_iter().reduce(|best, next| if next.weight > best.weight { next } else { best })?;
        if self.is_optional_addition() {
            // It leaves examples true, and makes lists and declarations incomplete.
            let is_listing = matches!(best.trail.link.kind, LinkKind::Heads | LinkKind::Describes | LinkKind::Restates);
            best.weight = (is_listing || count >= LEAST_LISTED_SIBLINGS).then(|| (best.weight * sum).sqrt())?;
        }
        let holds = |word: &Name| self.rare.get(word.as_str()).is_some_and(|it| it.contains(&best.trail.link.section));
        Some(Reason { weight: best.weight * if self.change.words.iter().any(holds) { 2.0 } else { 1.0 }, ..best })
    }

    fn is_optional_addition(&self) -> bool {
        self.change.report.change == SymbolChangeKind::Added && self.change.report.detail.is_none()
    }

    fn starts(&self) -> Vec<Start> {
        let Changed { targets, siblings, literals, .. } = self.change;
        let own = targets.iter().enumerate().map(|(at, target)| match () {
            // Whatever used it in the project has changed too, and speaks for itself.
            () if self.change.is_gone() => Start(target.clone(), if at == 0 { 1.0 } else { 0.5 }, 0),
            () if self.is_optional_addition() => Start(target.clone(), 0.6, self.most_hops),
            () => Start(target.clone(), 1.0, self.most_hops),
        });
        let beside = siblings
            .iter()
            .filter(|_| self.is_optional_addition())
            .map(|(it, is_next)| Start(it.clone(), if *is_next { 0.4 } else { 0.15 }, 0));
        let neighbour = siblings.iter().find(|(it, is_next)| *is_next && self.graph.is_offered(it));
        let holders = neighbour.into_iter().flat_map(|(it, _)| self.graph.holders_of(it)).map(|it| Start(it, 0.6, 0));
        let spelled = literals.iter().map(|word| Start(Target::Word(word.clone()), 0.8, 0));
        own.chain(beside)
            .chain(holders)
            .chain(self.options().map(|option| Start(option, 0.8, 0)))
            .chain(spelled)
            .collect()
    }

    /// The options whose handling or default may have changed, going by the names in the changed code.
    fn options(&self) -> impl Iterator<Item = Target> {
        let Changed { report, words, targets, is_public, .. } = self.change;
        let (packages, own) = (&self.graph.state.session.project.packages, targets.first().and_then(Target::symbol));
        let is_near = move |target: &Target| match target {
            Target::Member(owner, _) => {
                packages.owner(&self.graph.index.file_of(*owner).path).id == packages.owner(&report.file).id
            }
            _ => false,
        };
        // Such as a key in an object of defaults.
        let own_name = report.symbol.rsplit_once('.').map(|(_, name)| name).filter(|_| !is_public);
        let names = words.iter().map(|it| it.as_str()).filter(|it| has_seam(it)).chain(own_name);
        let options = names.map(move |name| Vec::from_iter(self.graph.offered_as(name).into_iter().filter(is_near)));
        let parameters = words.iter().filter_map(move |word| Some(Target::Member(own?, word.clone())));
        let all = options.filter(|options| options.len() <= MOST_OPTIONS_OF_A_NAME).flatten().chain(parameters);
        all.filter(|_| matches!(report.change, SymbolChangeKind::Body | SymbolChangeKind::Signature))
    }

    /// What calls a changed function behaves differently, and what is built on a changed type has another shape.
    fn severity(&self, start: &Target, trail: &Trail) -> DriftSeverity {
        let is_declared = self.change.targets.contains(start) || self.change.report.change == SymbolChangeKind::Added;
        match is_declared && (trail.hops == 0 || start.symbol().is_some_and(|it| self.graph.is_type(it))) {
            true => self.change.report.severity,
            false => DriftSeverity::Behavior,
        }
    }
}

fn gravity(severity: DriftSeverity) -> f64 {
    match severity {
        DriftSeverity::Breaking => 10.0,
        DriftSeverity::Api => 4.0,
        DriftSeverity::Behavior => 1.5,
    }
}

/// For each distance, how many sections lie within it.
fn crowds(trails: &[Trail]) -> Vec<f64> {
    let (mut seen, mut crowds) = (FxHashSet::default(), Vec::new());
    for trail in trails {
        seen.insert(trail.link.section);
        crowds.resize(trail.hops + 1, 0.0);
        crowds[trail.hops] = seen.len() as f64;
    }
    crowds
}
