//! The entry points that our own config names.

use fallow_host::SlashPath;

use super::{Origin, Pending, Reference, Role};
use crate::glob::with_slashes;
use crate::{Diagnostic, DiagnosticKind, Project, Resolver};

pub(super) fn entries(project: &Project) -> Vec<Pending> {
    let config = &project.config;
    let keys = [
        ("entry", &config.entry, Role::Runtime),
        ("dynamicallyLoaded", &config.dynamically_loaded, Role::Runtime),
        ("supportEntry", &config.support_entry, Role::Test),
    ];
    let pending = |(key, patterns, role): (_, &Vec<String>, _)| {
        let split = |pattern: &String| {
            (SlashPath::default(), with_slashes(pattern.trim_start_matches('!')), pattern.starts_with('!'))
        };
        Pending { reference: Reference::Files(patterns.iter().map(split).collect()), role, origin: Origin::Config(key) }
    };
    keys.into_iter().map(pending).collect()
}

pub(super) fn unmatched(project: &Project, resolver: &Resolver) -> Vec<Diagnostic> {
    let matches_nothing = |pattern: &&String| {
        !pattern.starts_with('!')
            && project.listing.glob(&SlashPath::default(), &with_slashes(pattern)).is_empty()
            && resolver.source_of(&SlashPath::new(pattern)).is_empty()
    };
    let remark = |pattern| {
        let message = format!("The entry `{pattern}` matches no file. Check its spelling, letter case and accents.");
        Diagnostic::remark(project.config.path.clone().unwrap_or_default(), DiagnosticKind::UnmatchedEntry, message)
    };
    project.config.entry.iter().filter(matches_nothing).map(remark).collect()
}
