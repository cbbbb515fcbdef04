//! The files that are compared, each as the tokens that the options leave of it.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use fallow_findings::{Comments, Place};
use fallow_graph::{Module, Session};
use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_project::{DuplicatesConfig, Folder, Globs, is_test_path};
use fallow_syntax::{Extent, LineIndex, TokenClass, Tokens};

use crate::RULE;

pub(crate) struct Source<'s> {
    pub path: &'s SlashPath,
    pub lines: &'s LineIndex,
    pub tokens: Cow<'s, Tokens>,
    /// The lines from each `fallow-ignore-start` to its end.
    pub accepted: Vec<RangeInclusive<u32>>,
    pub is_symlink: bool,
    pub role: Role,
}

/// What a file is for, the most important first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Product,
    /// An example, a benchmark or a fixture.
    Sample,
    Test,
}

impl Source<'_> {
    /// The accepted ranges that share a line with `lines`.
    pub fn accepted_in(&self, lines: RangeInclusive<u32>) -> impl Iterator<Item = &RangeInclusive<u32>> {
        self.accepted.iter().filter(move |range| range.start() <= lines.end() && lines.start() <= range.end())
    }
}

/// In the order of their paths.
pub(crate) fn gather<'s>(session: &'s Session, config: &DuplicatesConfig, comments: &Comments) -> Vec<Source<'s>> {
    let ignored = config.ignored_files();
    let tests = Globs::new(&config.tests.patterns);
    let source = |(path, module): (&'s SlashPath, &'s Module)| {
        let tokens = &module.facts.tokens;
        let is_symlink = session.project.listing.get(path).is_none_or(|file| file.is_link);
        let is_left_out = tokens.as_slice().is_empty()
            || (is_symlink && config.ignore_symlinks)
            || ignored.matches(path)
            || comments.hide(RULE.id, None, &Place::file(&module.path));
        (!is_left_out).then(|| Source {
            path,
            lines: &module.facts.lines,
            tokens: as_compared(tokens, config),
            accepted: accepted_ranges(module),
            is_symlink,
            role: match module.folder.or_else(|| Folder::of(path)) {
                _ if is_test_path(path) || tests.matches(path) => Role::Test,
                Some(_) => Role::Sample,
                None => Role::Product,
            },
        })
    };
    files(session).into_par_iter().filter_map(source).collect()
}

fn as_compared<'s>(tokens: &'s Tokens, config: &DuplicatesConfig) -> Cow<'s, Tokens> {
    let tokens = if config.cross_language { Cow::Owned(tokens.without_types()) } else { Cow::Borrowed(tokens) };
    if config.lets_differ(TokenClass::Name) { Cow::Owned(tokens.without_keys_of_names()) } else { tokens }
}

/// A link to another source file is that file once more, under the link's path.
fn files(session: &Session) -> Vec<(&SlashPath, &Module)> {
    let mut files: Vec<_> = session.sources().map(|(_, module)| (&module.path, module)).collect();
    let links = session.project.listing.links().iter().filter(|(link, _)| !session.project.is_excluded(link));
    files.extend(links.filter_map(|(link, target)| Some((link, &session.modules[session.module_at(target)?]))));
    files.sort_by_key(|&(path, _)| path);
    files
}

fn accepted_ranges(module: &Module) -> Vec<RangeInclusive<u32>> {
    let ours = module.facts.suppressions.iter().filter(|comment| comment.kinds.iter().any(|kind| kind == RULE.id));
    ours.filter_map(|comment| match comment.extent {
        Extent::Range { end_line } => Some(comment.line..=end_line?),
        Extent::NextLine | Extent::File => None,
    })
    .collect()
}
