//! Pairs each finding with the one that the base had, across moves and renames.

use std::collections::VecDeque;
use std::hash::Hash;

use fallow_findings::{Attribution, Headline};
use fallow_host::SlashPath;
use fallow_syntax::{Token, TokenClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Attributions;
use crate::{Comparison, Side, runs};

/// How many earlier statements of the same shape one is compared with.
const MOST_NAMESAKES: usize = 200;

/// A shorter statement under another name in another file is as likely another statement.
const TELLING_TOKENS: usize = 20;

/// The findings of each side that have no partner yet, and the pairs.
struct Pairing<'h> {
    before: Vec<&'h Headline>,
    after: Vec<&'h Headline>,
    pairs: Vec<(&'h Headline, &'h Headline)>,
}

impl<'h> Pairing<'h> {
    /// Pairs those with equal keys that `fits` accepts, in their order.
    fn by<K: Hash + Eq>(
        &mut self,
        key: impl Fn(&'h Headline, Side) -> Option<K>,
        fits: impl Fn(&Headline, &Headline) -> bool,
    ) {
        if self.after.is_empty() {
            return;
        }
        let mut waiting: FxHashMap<(&str, K), VecDeque<usize>> = FxHashMap::default();
        for (at, old) in self.before.iter().enumerate() {
            if let Some(key) = key(old, Side::Before) {
                waiting.entry((old.rule.id, key)).or_default().push_back(at);
            }
        }
        let mut taken = FxHashSet::default();
        self.after.retain(|&new| {
            let partner = key(new, Side::After).and_then(|key| {
                let queue = waiting.get_mut(&(new.rule.id, key))?;
                queue.remove(queue.iter().take(MOST_NAMESAKES).position(|&old| fits(self.before[old], new))?)
            });
            partner.inspect(|&old| self.pairs.push((self.before[old], new))).is_none_or(|old| !taken.insert(old))
        });
        let mut at = 0..;
        self.before.retain(|_| at.next().is_some_and(|at| !taken.contains(&at)));
    }
}

impl Comparison<'_> {
    /// Holds the findings in changed files, and those elsewhere that the base did not have.
    pub fn attribute_findings(&self, before: &[Headline], after: &[Headline]) -> Attributions {
        let mut pairing = Pairing { before: before.iter().collect(), after: after.iter().collect(), pairs: Vec::new() };
        let any = |_: &Headline, _: &Headline| true;
        let files = |finding, side| self.present_files(finding, side);
        pairing.by(|it, side| Some((&it.subject, files(it, side)?, self.line_of(it, side))), any);
        pairing.by(|it, _| Some(&it.id), any);
        pairing.by(|it, side| Some((&it.subject, files(it, side)?)), any);
        // The subject of a loop spells out its files.
        pairing.by(|it, side| files(it, side).filter(|files| files.len() > 1), any);
        let is_named = |it: &Headline| !matches!(it.subject.as_str(), "" | "default");
        let is_moved = |old: &Headline, new: &Headline| self.touches(new) || new.places.len() < old.places.len();
        pairing.by(|it, _| is_named(it).then_some(&it.subject), is_moved);
        let statement = |it: &Headline, side| self.version_at(&it.places[0], side)?.statement_at(&it.places[0]);
        pairing.by(
            |it, side| statement(it, side).map(shape_of),
            |old, new| {
                let stayed = self.change.new_path(old.path()) == Some(new.path());
                let statements = statement(old, Side::Before).zip(statement(new, Side::After));
                statements.is_some_and(|both| (stayed || both.0.len() >= TELLING_TOKENS) && is_renamed(both))
            },
        );

        let grown = |old: &Headline, new: &Headline| match new.places.len() > old.places.len() {
            true => Attribution::Worsened,
            false => Attribution::Inherited,
        };
        let paired = pairing.pairs.iter().map(|&(old, new)| (new, grown(old, new)));
        let cycles = self.cycle_judge();
        let unpaired = pairing.after.iter().map(|&new| (new, cycles(new).unwrap_or(Attribution::Introduced)));
        let is_reported =
            |&(finding, attribution): &(&Headline, _)| attribution == Attribution::Introduced || self.touches(finding);
        paired.chain(unpaired).filter(is_reported).map(|(finding, it)| (finding.id.clone(), it)).collect()
    }

    /// The files of a finding under their present names, sorted; `None` if one is gone.
    fn present_files<'f>(&'f self, finding: &'f Headline, side: Side) -> Option<Vec<&'f SlashPath>> {
        let present = |path| if side == Side::Before { self.change.new_path(path) } else { Some(path) };
        let mut files: Vec<_> = finding.places.iter().map(|place| present(&place.path)).collect::<Option<_>>()?;
        files.sort_unstable();
        Some(files)
    }

    /// The text of a finding's line, if its file changed. It tells apart findings that say the same.
    fn line_of(&self, finding: &Headline, side: Side) -> Option<&str> {
        Some(self.version_at(&finding.places[0], side)?.line(finding.line()?))
    }
}

/// A statement without its names and, since a move rewrites them, without the specifier of an import.
fn shape_of(statement: &[Token]) -> Vec<u32> {
    let kept = statement.iter().filter(|token| !(token.is_import() && token.class() == TokenClass::Text));
    kept.map(|&token| runs::shape(token)).collect()
}

/// Whether two statements of one shape differ in one name, or in few of many.
fn is_renamed((old, new): (&[Token], &[Token])) -> bool {
    let names = old.iter().zip(new).filter(|(old, _)| old.class() == TokenClass::Name);
    let pairs: FxHashSet<(u32, u32)> = names.map(|(old, new)| (old.value(), new.value())).collect();
    pairs.iter().filter(|(old, new)| old != new).count() <= (pairs.len() / 3).max(1)
}
