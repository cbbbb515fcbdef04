//! Whom to ask about a file.

use fallow_findings::group::CodeOwners;
use fallow_history::History;
use fallow_host::SlashPath;
use fallow_project::git::Git;

use crate::Comparison;

const MOST_EXPERTS: usize = 2;

pub(super) struct Experts<'a> {
    history: Option<&'a History>,
    code_owners: Option<CodeOwners>,
    /// Those who made the change, as history names them.
    authors: Vec<&'a str>,
}

impl<'a> Experts<'a> {
    pub fn new(comparison: &Comparison, history: Option<&'a History>) -> Self {
        let addresses = author_addresses(comparison).unwrap_or_default();
        let authors = addresses.lines().filter_map(|address| history?.identifier_of(address.trim())).collect();
        Self { history, code_owners: CodeOwners::load(&comparison.after.project).ok(), authors }
    }

    /// Also whether one person alone knows the file. History has it under its old path until a rename is committed.
    pub fn of(&self, path: &SlashPath, old_path: &SlashPath) -> (Vec<String>, bool) {
        let known = |path: &&SlashPath| Some(self.history?.contributors(path)).filter(|people| !people.is_empty());
        let people = [old_path, path].iter().find_map(known).unwrap_or_default();
        let is_alone = people.len() == 1;
        let (authors, others): (Vec<_>, Vec<_>) =
            people.into_iter().map(|person| person.identifier).partition(|name| self.authors.contains(&name.as_str()));
        let declared =
            self.code_owners.as_ref().and_then(|file| file.ownership(path)).map(|found| found.owners.to_vec());
        let choices = [others, declared.unwrap_or_default(), authors];
        let mut experts = choices.into_iter().find(|names| !names.is_empty()).unwrap_or_default();
        experts.truncate(MOST_EXPERTS);
        (experts, is_alone)
    }
}

/// One on each line: the authors of the change's commits, or where it has none, whoever would commit it.
fn author_addresses(Comparison { change, after, .. }: &Comparison) -> Option<String> {
    let git = Git::open(&after.project).ok()?;
    match &change.base_sha {
        Some(base) if change.base_sha != change.head_sha => git
            .output(&["log", "--no-merges", "--no-show-signature", "--format=%aE", &format!("{base}..HEAD"), "--"])
            .ok(),
        _ => git.look_up(&["config", "user.email"]).ok()?,
    }
}
