//! Who owns a file, by the CODEOWNERS rules of GitHub and GitLab.

use fallow_host::{EntryKind, Error, ErrorCode, SlashPath, describe_io_error};
use fallow_project::Project;

use super::pattern::{Dialect, Patterns};

/// This order agrees with GitHub's (`.github`, top, `docs`) and with GitLab's (top, `docs`, `.gitlab`).
const LOCATIONS: [&str; 4] = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"];

#[derive(Debug)]
pub struct CodeOwners {
    /// The way from the folder that patterns start at to the project's root.
    prefix: SlashPath,
    sections: Vec<OwnerSection>,
    entries: Vec<Entry>,
    /// One for each entry.
    patterns: Patterns,
}

#[derive(Debug)]
pub struct OwnerSection {
    /// As first written; names that differ only in case are one section.
    pub name: String,
    pub default_owners: Vec<String>,
}

#[derive(Debug)]
struct Entry {
    section: Option<usize>,
    owners: Vec<String>,
    is_exclusion: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Ownership<'a> {
    /// Never empty.
    pub owners: &'a [String],
    pub section: Option<&'a OwnerSection>,
}

impl CodeOwners {
    pub fn load(project: &Project) -> Result<Self, Error> {
        let (base, path) = find(project)?;
        let text = project.read_text(&path).map_err(|cause| unreadable(&path.relative_to(&project.root), &cause))?;
        Ok(Self::parse(&text, project.root.relative_to(base), path.dir().file_name() == ".gitlab"))
    }

    pub fn has_sections(&self) -> bool {
        !self.sections.is_empty()
    }

    /// In each section the last match decides, unless an exclusion matches too. Of several sections that give the
    /// file an owner, the one whose entry comes last is the answer.
    pub fn ownership(&self, path: &SlashPath) -> Option<Ownership<'_>> {
        let numbers = self.patterns.matching(&self.prefix.join(path));
        let matches = || numbers.iter().map(|&number| &self.entries[number]);
        let mut decided: Vec<_> = matches().filter(|entry| entry.is_exclusion).map(|entry| entry.section).collect();
        let entry = matches().find(|entry| {
            let is_open = !decided.contains(&entry.section);
            decided.push(entry.section);
            is_open && !entry.owners.is_empty()
        })?;
        Some(Ownership { owners: &entry.owners, section: entry.section.map(|index| &self.sections[index]) })
    }

    fn parse(text: &str, prefix: SlashPath, is_gitlab: bool) -> Self {
        let (mut sections, mut entries, mut patterns) = (Vec::new(), Vec::new(), Vec::new());
        let (mut section, mut default_owners) = (None, Vec::new());
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some((name, rest)) = section_header(line) {
                default_owners = owners_in(rest);
                section = Some(enter_section(&mut sections, name, &default_owners));
                continue;
            }
            let (pattern, rest) = split_pattern(line);
            let owners = Some(owners_in(rest)).filter(|own| !own.is_empty()).unwrap_or_else(|| default_owners.clone());
            entries.push(Entry { section, owners, is_exclusion: pattern.starts_with('!') });
            patterns.push(pattern.strip_prefix('!').unwrap_or(pattern));
        }
        let dialect = if is_gitlab || !sections.is_empty() { Dialect::GitLab } else { Dialect::GitHub };
        Self { prefix, sections, entries, patterns: Patterns::new(patterns.into_iter(), dialect) }
    }
}

/// The folder that patterns start at, and the file. Both are absolute.
fn find(project: &Project) -> Result<(&SlashPath, SlashPath), Error> {
    let bases = [&project.root, project.repository.as_ref().unwrap_or(&project.root)];
    if let Some(written) = &project.config.codeowners {
        let path = project.host.real_path(&project.root.join(written)).map_err(|cause| unreadable(written, &cause))?;
        let base = bases.into_iter().find(|base| path.below(base).is_some()).ok_or_else(|| {
            Error::new(
                ErrorCode::InvalidConfig,
                format!("`codeowners` names '{written}', which is outside the repository"),
            )
            .with_help("Name a file of this repository, relative to the project's root.")
        })?;
        return Ok((base, path));
    }
    let mut candidates = bases.into_iter().flat_map(|base| LOCATIONS.map(|location| (base, base.join(location))));
    candidates.find(|(_, path)| project.host.kind(path).is_ok_and(|kind| kind == EntryKind::File)).ok_or_else(|| {
        Error::new(ErrorCode::InvalidParameters, format!("no CODEOWNERS file found (tried {})", LOCATIONS.join(", ")))
            .with_help("Add one, name yours with the config key `codeowners`, or use --group-by directory.")
    })
}

fn unreadable(path: &str, cause: &std::io::Error) -> Error {
    let message = format!("cannot read the CODEOWNERS file '{path}': {}", describe_io_error(cause));
    Error::new(ErrorCode::InvalidConfig, message)
        .with_help("Check the file, and the config key `codeowners`, which is relative to the project's root.")
}

/// The name in `^[Name][2] @owner`, and what follows the brackets. `[id]/page.tsx` is a pattern.
fn section_header(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line.strip_prefix('^').unwrap_or(line).strip_prefix('[')?.split_once(']')?;
    let rest = rest.strip_prefix('[').and_then(|count| count.split_once(']')).map_or(rest, |(_, rest)| rest);
    (rest.is_empty() || rest.starts_with([' ', '\t', '@'])).then_some((name.trim(), rest))
}

fn enter_section(sections: &mut Vec<OwnerSection>, name: &str, default_owners: &[String]) -> usize {
    let lowercase = name.to_lowercase();
    sections.iter().position(|section| section.name.to_lowercase() == lowercase).unwrap_or_else(|| {
        sections.push(OwnerSection { name: name.to_owned(), default_owners: default_owners.to_vec() });
        sections.len() - 1
    })
}

/// Splits at the first space that no backslash escapes.
fn split_pattern(line: &str) -> (&str, &str) {
    let mut is_escaped = false;
    let end = line.find(|c: char| {
        let ends = c.is_whitespace() && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        ends
    });
    line.split_at(end.unwrap_or(line.len()))
}

/// Users, teams, roles and e-mail addresses all hold an `@`.
fn owners_in(text: &str) -> Vec<String> {
    let before_comment = text.split('#').next().unwrap_or(text);
    before_comment.split_whitespace().filter(|word| word.contains('@')).map(str::to_owned).collect()
}
