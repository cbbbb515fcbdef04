//! The people behind the addresses in history, and how reports name them.

use std::collections::BTreeMap;

use fallow_project::{EmailMode, NameGlobs, OwnershipConfig};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::timeline::Timeline;

const GITHUB_DOMAIN: &str = "@users.noreply.github.com";

pub(crate) struct Authors {
    /// By address in any of its spellings. Bots are left out.
    people: FxHashMap<String, Person>,
    pub mode: EmailMode,
}

#[derive(Clone)]
pub(crate) struct Person {
    /// As reports show it. No two people have the same.
    pub identifier: String,
    address: String,
}

impl Authors {
    pub fn new(timeline: &Timeline, config: &OwnershipConfig) -> Self {
        let bots = NameGlobs::new(config.bot_patterns.iter().map(|pattern| pattern.to_lowercase()));
        let is_bot = |address: &str| [address, local_part(address), handle(address)].iter().any(|it| bots.matches(it));

        let mut spellings: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        let mut addresses: Vec<&str> =
            timeline.commits.iter().filter(|commit| commit.is_recent).map(|commit| commit.author.as_str()).collect();
        addresses.sort_unstable();
        addresses.dedup();
        for address in addresses.into_iter().filter(|address| !address.is_empty() && !is_bot(&address.to_lowercase())) {
            spellings.entry(account(address)).or_default().push(address);
        }

        let mut namesakes: FxHashMap<String, usize> = FxHashMap::default();
        let mut people = FxHashMap::default();
        for spellings in spellings.into_values() {
            let address = spellings[spellings.len() - 1];
            let name = shown(address, config.email_mode);
            let count = namesakes.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            let identifier = if *count == 1 { name } else { format!("{name} ({count})") };
            let person = Person { identifier, address: address.to_owned() };
            people.extend(spellings.into_iter().map(|spelling| (spelling.to_owned(), person.clone())));
        }
        Self { people, mode: config.email_mode }
    }

    pub fn person(&self, address: &str) -> Option<&Person> {
        self.people.get(address)
    }
}

impl Person {
    /// Whether a CODEOWNERS entry, `@user` or an address, names this person.
    pub fn is(&self, owner: &str) -> bool {
        match owner.strip_prefix('@') {
            Some(user) => user.eq_ignore_ascii_case(handle(&self.address)),
            None => account(owner) == account(&self.address),
        }
    }
}

fn shown(address: &str, mode: EmailMode) -> String {
    match mode {
        EmailMode::Raw => address.to_owned(),
        EmailMode::Handle => handle(address).to_owned(),
        EmailMode::Anonymized | EmailMode::Hash => format!("xxh3:{:016x}", xxh3_64(address.as_bytes())),
    }
}

/// What all spellings of an address have in common.
fn account(address: &str) -> String {
    let address = address.to_lowercase();
    if address.ends_with(GITHUB_DOMAIN) { format!("{}{GITHUB_DOMAIN}", handle(&address)) } else { address }
}

fn local_part(address: &str) -> &str {
    address.split_once('@').map(|(local, _)| local).filter(|local| !local.is_empty()).unwrap_or(address)
}

/// GitHub writes its users as `12345+name`.
fn handle(address: &str) -> &str {
    let local = local_part(address);
    match local.split_once('+') {
        Some((id, name)) if !name.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit()) => name,
        _ => local,
    }
}
