//! Who knows a file: each author's share of its recent commits, beside what CODEOWNERS declares.

use std::collections::BTreeMap;

use fallow_findings::group::CodeOwners;
use fallow_host::SlashPath;
use fallow_project::EmailMode;
use serde::Serialize;
use tsify::Tsify;

use crate::authors::Person;
use crate::timeline::DAY;
use crate::{History, rounded};

/// Someone who has not changed a file for this long is no longer active on it.
const ACTIVE_DAYS: i64 = 90;
const OTHERS_LISTED: usize = 3;
/// A file has drifted when its first author began at least this long ago and is left with less than this share.
const DRIFT_DAYS: i64 = 30;
const DRIFT_SHARE: f64 = 0.1;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct FileOwnership {
    /// The fewest people who together made half of the weighted commits.
    pub bus_factor: usize,
    pub contributor_count: usize,
    pub top_contributor: Contributor,
    /// The next three by share.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[tsify(optional)]
    pub recent_contributors: Vec<Contributor>,
    /// Those of them who changed the file in the last 90 days.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[tsify(optional)]
    pub suggested_reviewers: Vec<Contributor>,
    /// The first owner that CODEOWNERS names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declared_owner: Option<String>,
    /// Null without a CODEOWNERS file.
    #[tsify(type = "boolean | null")]
    pub unowned: Option<bool>,
    pub ownership_state: OwnershipState,
    /// Whether the file has passed from its first author in the window to someone else.
    pub drift: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drift_reason: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct Contributor {
    pub identifier: String,
    pub format: EmailMode,
    /// Of the file's weighted commits by people, from 0 to 1.
    pub share: f64,
    /// Days since their last commit to the file.
    pub stale_days: i64,
    pub commits: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum OwnershipState {
    Active,
    Unowned,
    DeclaredInactive,
    Drifting,
}

/// One person's work on one file.
struct Stake<'a> {
    person: &'a Person,
    share: f64,
    commits: usize,
    first: i64,
    last: i64,
}

impl History {
    /// The people who changed a file in the window, by falling share. Any tracked file can be asked about.
    pub fn contributors(&self, path: &str) -> Vec<Contributor> {
        self.stakes(path).iter().map(|stake| self.contributor(stake)).collect()
    }

    /// How reports name the author with this address, if they have a commit in the window.
    pub fn identifier_of(&self, address: &str) -> Option<&str> {
        self.authors.person(address).map(|person| person.identifier.as_str())
    }

    /// The person to ask about a file: the one with the largest share of its recent commits.
    pub fn expert(&self, path: &str) -> Option<Contributor> {
        self.contributors(path).into_iter().next()
    }

    /// Nothing when no person changed the file in the window.
    pub fn ownership(&self, path: &SlashPath, code_owners: Option<&CodeOwners>) -> Option<FileOwnership> {
        let stakes = self.stakes(path);
        let top_contributor = self.contributor(stakes.first()?);
        let others: Vec<_> = stakes[1..].iter().take(OTHERS_LISTED).map(|stake| self.contributor(stake)).collect();

        let declared = code_owners.and_then(|file| file.ownership(path)).map(|found| found.owners);
        let unowned = code_owners.map(|_| declared.is_none());
        let is_owner_active = declared.map(|owners| owners.iter().any(|owner| self.is_active(owner, &stakes)));
        let drift_reason = self.drift(&stakes).filter(|_| is_owner_active != Some(true));
        let ownership_state = match (unowned, is_owner_active) {
            (Some(true), _) => OwnershipState::Unowned,
            (_, Some(false)) => OwnershipState::DeclaredInactive,
            _ if drift_reason.is_some() => OwnershipState::Drifting,
            _ => OwnershipState::Active,
        };
        Some(FileOwnership {
            bus_factor: bus_factor(&stakes),
            contributor_count: stakes.len(),
            top_contributor,
            suggested_reviewers: others.iter().filter(|other| other.stale_days < ACTIVE_DAYS).cloned().collect(),
            recent_contributors: others,
            declared_owner: declared.map(|owners| owners[0].clone()),
            unowned,
            ownership_state,
            drift: drift_reason.is_some(),
            drift_reason,
        })
    }

    fn stakes(&self, path: &str) -> Vec<Stake<'_>> {
        let mut by_person: BTreeMap<&str, Stake> = BTreeMap::new();
        for (commit, _) in self.timeline.recent(path) {
            let Some(person) = self.authors.person(&commit.author) else { continue };
            let none = Stake { person, share: 0.0, commits: 0, first: commit.time, last: commit.time };
            let stake = by_person.entry(&person.identifier).or_insert(none);
            stake.share += self.timeline.weight(commit);
            stake.commits += 1;
            (stake.first, stake.last) = (stake.first.min(commit.time), stake.last.max(commit.time));
        }
        let total: f64 = by_person.values().map(|stake| stake.share).sum();
        let mut stakes: Vec<_> = by_person.into_values().map(|it| Stake { share: it.share / total, ..it }).collect();
        stakes.sort_by(|a, b| b.share.total_cmp(&a.share));
        stakes
    }

    fn contributor(&self, stake: &Stake) -> Contributor {
        Contributor {
            identifier: stake.person.identifier.clone(),
            format: self.authors.mode,
            share: rounded(stake.share, 3),
            stale_days: self.days_since(stake.last),
            commits: stake.commits,
        }
    }

    /// History does not say who is in a team, so anyone's recent work counts for `@org/team`.
    fn is_active(&self, owner: &str, stakes: &[Stake]) -> bool {
        let is_team = owner.starts_with('@') && (owner.contains('/') || owner.starts_with("@@"));
        stakes.iter().any(|stake| self.days_since(stake.last) < ACTIVE_DAYS && (is_team || stake.person.is(owner)))
    }

    fn drift(&self, stakes: &[Stake]) -> Option<String> {
        let (top, first) = (stakes.first()?, stakes.iter().min_by_key(|stake| stake.first)?);
        let has_drifted = first.share < DRIFT_SHARE.min(top.share) && self.days_since(first.first) >= DRIFT_DAYS;
        let describe = |stake: &Stake| format!("{} ({}%)", stake.person.identifier, rounded(stake.share * 100.0, 0));
        has_drifted
            .then(|| format!("{} changed it first in the window, and {} now leads", describe(first), describe(top)))
    }

    fn days_since(&self, time: i64) -> i64 {
        self.timeline.age(time) / DAY
    }
}

fn bus_factor(stakes: &[Stake]) -> usize {
    let mut covered = 0.0;
    let is_short_of_half = |stake: &&Stake| {
        covered += stake.share;
        // Three sixths are a half, whatever their sum's last bit says.
        rounded(covered, 9) < 0.5
    };
    stakes.iter().take_while(is_short_of_half).count() + 1
}
