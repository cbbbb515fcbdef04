//! Turns proposed edits into diffs, against the pages as they are now.

use std::collections::BTreeMap;

use fallow_host::markup::{code, sentence};
use fallow_host::{Error, ErrorCode, describe_io_error};
use fallow_verdicts::{DocsVerdict, Edit, section_hash};
use serde::Serialize;
use tsify::Tsify;

use crate::library::{Library, SectionRef};

#[derive(Default)]
pub struct Mending<'v> {
    /// The documented project's comes first.
    pub patches: Vec<RepoPatch>,
    /// The ids of the pages that they change.
    pub files: Vec<String>,
    pub edits: Vec<&'v DocsVerdict>,
    pub conflicts: Vec<EditConflict>,
    /// The ids of the sections that already have their new text.
    pub applied: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct RepoPatch {
    pub repo: String,
    pub diff: String,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct EditConflict {
    pub section_id: String,
    pub reason: String,
}

type Proposal<'v> = (SectionRef, &'v DocsVerdict, Edit);

impl<'v> Mending<'v> {
    /// `verdicts` has at most one for each section.
    pub fn of(library: &Library, verdicts: impl Iterator<Item = &'v DocsVerdict>) -> Result<Self, Error> {
        let mut mending = Self::default();
        let mut by_shelf: BTreeMap<(bool, &str), Vec<Proposal>> = BTreeMap::new();
        for (verdict, replacement) in verdicts.filter_map(|it| Some((it, it.replacement.as_ref()?))) {
            let id = &verdict.section_id;
            let page = id.rsplit_once('#').and_then(|(page, _)| library.find_page(page));
            let has_new_text = |page: usize| {
                let new = replacement.replace('\r', "");
                !new.trim().is_empty() && library.pages[page].text.replace('\r', "").contains(new.trim())
            };
            match library.find_section(id) {
                Ok(at) if section_hash(library.text_of(at)) == verdict.section_hash => {
                    let shelf = (!library.is_own(at.page), library.shelf(at.page).repo.as_str());
                    by_shelf.entry(shelf).or_default().push((at, verdict, edit(library, at, replacement)?));
                }
                _ if page.is_some_and(has_new_text) => mending.applied.push(id.clone()),
                Ok(_) => mending.conflict(id, "the section changed after the edit was proposed"),
                Err(_) if page.is_some() => mending.conflict(id, "the section is gone"),
                Err(_) => mending.conflict(id, "its page is gone, or its checkout is not in `with`"),
            }
        }
        by_shelf.into_iter().for_each(|((_, repo), edits)| mending.add(library, repo, &edits));
        Ok(mending)
    }

    fn add(&mut self, library: &Library, repo: &str, edits: &[Proposal<'v>]) {
        let patch = fallow_verdicts::patch(&Vec::from_iter(edits.iter().map(|(.., edit)| edit.clone())));
        for (place, (at, verdict, _)) in edits.iter().enumerate() {
            match patch.refused.iter().find(|it| it.edit == place) {
                Some(refusal) => self.conflict(&verdict.section_id, &refusal.reason),
                None => {
                    self.edits.push(verdict);
                    self.files.push(library.page_id(at.page));
                }
            }
        }
        self.files.dedup();
        self.patches.extend((!patch.diff.is_empty()).then(|| RepoPatch { repo: repo.to_owned(), diff: patch.diff }));
    }

    fn conflict(&mut self, section_id: &str, reason: &str) {
        self.conflicts.push(EditConflict { section_id: section_id.to_owned(), reason: reason.to_owned() });
    }

    /// Markdown.
    pub fn description(&self, change: &str) -> String {
        let rows = self.edits.iter().map(|it| format!("- {}: {}\n", code(&it.section_id), sentence(&it.reason)));
        format!("Brings the docs in line with {}.\n\n{}", sentence(change), String::from_iter(rows))
    }
}

fn edit(library: &Library, at: SectionRef, replacement: &str) -> Result<Edit, Error> {
    let (project, path, section) = (library.shelf(at.page).project, &library.pages[at.page].path, library.section(at));
    let file = project.read(path).map_err(|cause| {
        Error::new(ErrorCode::InvalidRoot, format!("cannot read {path}: {}", describe_io_error(&cause)))
    })?;
    let top = project.repository.as_ref().unwrap_or(&project.root);
    let path = project.root.join(path).relative_to(top);
    Ok(Edit { path, file, lines: section.line..=section.end_line, replacement: replacement.to_owned() })
}
