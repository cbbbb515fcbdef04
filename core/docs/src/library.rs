//! The pages of a project and of the checkouts that document it, and the ids of what is on them.

use fallow_graph::fit::{Snippet, Snippets};
use fallow_host::parallel::prelude::*;
use fallow_host::{Error, ErrorCode, SlashPath};
use fallow_project::{Diagnostic, Folder, Globs, Project, Visibility, is_test_path};
use fallow_prose::{Example, Page, Section};
use fallow_syntax::Language;

const MOST_SUGGESTIONS: usize = 3;

pub struct Library<'a> {
    /// The project that is documented comes first.
    pub shelves: Vec<Shelf<'a>>,
    /// By shelf, then by path.
    pub pages: Vec<Page>,
    shelf_of: Vec<usize>,
    /// The pages that could not be read.
    pub gaps: Vec<Diagnostic>,
}

/// A checkout.
pub struct Shelf<'a> {
    /// `owner/name`.
    pub repo: String,
    pub project: &'a Project,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SectionRef {
    pub page: usize,
    pub section: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExampleRef {
    pub page: usize,
    pub example: usize,
}

impl<'a> Library<'a> {
    pub fn read(shelves: Vec<Shelf<'a>>) -> Self {
        let mut library = Self { shelves: Vec::new(), pages: Vec::new(), shelf_of: Vec::new(), gaps: Vec::new() };
        for (at, shelf) in shelves.iter().enumerate() {
            let (mut pages, gaps) = read_pages(shelf.project, at == 0);
            fallow_prose::quiet_older_guides(&mut pages);
            library.shelf_of.extend(pages.iter().map(|_| at));
            library.pages.extend(pages);
            library.gaps.extend(gaps);
        }
        Self { shelves, ..library }
    }

    pub fn shelf(&self, page: usize) -> &Shelf<'a> {
        &self.shelves[self.shelf_of[page]]
    }

    /// Whether the page is in the documented project itself.
    pub fn is_own(&self, page: usize) -> bool {
        self.shelf_of[page] == 0
    }

    pub fn section(&self, at: SectionRef) -> &Section {
        &self.pages[at.page].sections[at.section]
    }

    pub fn text_of(&self, at: SectionRef) -> &str {
        &self.pages[at.page].text[self.section(at).bytes.clone()]
    }

    pub fn example(&self, at: ExampleRef) -> &Example {
        &self.pages[at.page].examples[at.example]
    }

    pub fn section_of(&self, at: ExampleRef) -> SectionRef {
        SectionRef { page: at.page, section: self.example(at).section }
    }

    pub fn examples_in(&self, at: SectionRef) -> impl Iterator<Item = ExampleRef> {
        let examples = &self.pages[at.page].examples;
        let before = |section| examples.partition_point(|it| it.section < section);
        (before(at.section)..before(at.section + 1)).map(move |example| ExampleRef { page: at.page, example })
    }

    /// `owner/repo:path`.
    pub fn page_id(&self, page: usize) -> String {
        format!("{}:{}", self.shelf(page).repo, self.pages[page].path)
    }

    pub fn section_id(&self, at: SectionRef) -> String {
        format!("{}#{}", self.page_id(at.page), self.section(at).anchor)
    }

    pub fn example_id(&self, at: ExampleRef) -> String {
        format!("{}:{}", self.page_id(at.page), at.example)
    }

    /// The repository may be left out of an id, and a page alone means its first section.
    pub fn find_section(&self, id: &str) -> Result<SectionRef, Error> {
        let splits = id.match_indices('#').map(|(at, _)| (&id[..at], &id[at + 1..])).chain([(id, "")]);
        let Some((page, anchor)) = splits.into_iter().find_map(|(page, anchor)| Some((self.find_page(page)?, anchor)))
        else {
            return Err(self.unknown_page(id, id.split('#').next().unwrap_or(id)));
        };
        let sections = &self.pages[page].sections;
        let found = sections.iter().position(|it| it.anchor == anchor);
        let found = found.or_else(|| sections.iter().position(|it| it.anchor.eq_ignore_ascii_case(anchor)));
        let section = found.or((anchor.is_empty() && !sections.is_empty()).then_some(0));
        section.map(|section| SectionRef { page, section }).ok_or_else(|| {
            let near = nearest(anchor, sections.iter().map(|it| format!("#{}", it.anchor)));
            not_found("section", id).with_help(format!("The nearest on that page: {near}."))
        })
    }

    pub fn find_example(&self, id: &str) -> Result<ExampleRef, Error> {
        let parts = id.rsplit_once(':').and_then(|(page, number)| Some((page, number.parse::<usize>().ok()?)));
        let Some((written, example)) = parts else {
            return Err(not_found("example", id).with_help("An example is PATH:N, counting a page's blocks from 0."));
        };
        let page = self.find_page(written).ok_or_else(|| self.unknown_page(id, written))?;
        match self.pages[page].examples.len() {
            count if example < count => Ok(ExampleRef { page, example }),
            0 => Err(not_found("example", id).with_help("That page has no code block.")),
            count => Err(not_found("example", id).with_help(format!("That page has blocks 0 to {}.", count - 1))),
        }
    }

    pub fn find_page(&self, written: &str) -> Option<usize> {
        let on_shelf = |(at, shelf): (usize, &Shelf)| {
            let path = written.split_once(':').filter(|(repo, _)| repo.eq_ignore_ascii_case(&shelf.repo));
            let path = SlashPath::new(path.map_or(written, |(_, path)| path));
            (0..self.pages.len()).find(|&page| self.shelf_of[page] == at && self.pages[page].path == path)
        };
        self.shelves.iter().enumerate().find_map(on_shelf)
    }

    fn unknown_page(&self, id: &str, page: &str) -> Error {
        let repo = page.split_once(':').map(|(repo, _)| repo);
        let is_known = |repo: &str| self.shelves.iter().any(|it| it.repo.eq_ignore_ascii_case(repo));
        not_found("page", id).with_help(match repo.filter(|repo| !is_known(repo)) {
            Some(repo) => format!("{} is not at hand. Name its checkout in `with`.", repo.escape_debug()),
            None if self.pages.is_empty() => "The project has no docs.".to_owned(),
            None => format!("The nearest pages: {}.", nearest(page, (0..self.pages.len()).map(|it| self.page_id(it)))),
        })
    }

    /// What there is to check, with one block for each example. A quiet one is empty, and one without a language is
    /// tried as what most others are.
    pub(crate) fn snippets<'s>(&'s self) -> Vec<Snippets<'s>> {
        let count = |names: &[&str]| {
            self.pages.iter().flat_map(|it| &it.examples).filter(|it| names.contains(&&*it.language)).count()
        };
        let usual = if count(&["py"]) > count(&["js", "jsx", "ts", "tsx"]) { "py" } else { "tsx" };
        let snippet = |example: &'s Example| match example.language.as_str() {
            language if example.is_quiet => Snippet { code: "", language },
            "" if example.code.contains('(') => Snippet { code: &example.code, language: usual },
            language => Snippet { code: &example.code, language },
        };
        (self.pages.iter().enumerate())
            .map(|(at, page)| Snippets {
                path: self.is_own(at).then_some(&page.path),
                blocks: page.examples.iter().map(snippet).collect(),
            })
            .collect()
    }

    /// The PageRank of each page among those of its checkout.
    pub fn ranks(&self) -> Vec<f64> {
        let mut rest = self.pages.as_slice();
        let of_shelf = |run: &[usize]| fallow_prose::page_ranks(rest.split_off(..run.len()).unwrap_or_default());
        self.shelf_of.chunk_by(|a, b| a == b).flat_map(of_shelf).collect()
    }
}

/// Doc comments count only in the documented project.
fn read_pages(project: &Project, with_comments: bool) -> (Vec<Page>, Vec<Diagnostic>) {
    let ignored = Globs::new(&project.config.docs.ignore);
    let has_comments = |path: &SlashPath| {
        (Language::of(path).is_some_and(Language::is_script) || path.extension() == "py")
            && !is_test_path(path)
            && Folder::of(path).is_none()
    };
    let read = |file: &fallow_project::ListedFile| match file.visibility {
        Visibility::Excluded => None,
        _ if ignored.matches(&file.path) => None,
        _ if fallow_prose::is_page(&file.path) => Some(match project.read_text(&file.path) {
            Ok(text) => Ok(Page::parse(file.path.clone(), text)),
            Err(cause) => Err(Diagnostic::unread(&file.path, cause.kind(), project.max_file_size_mb)),
        }),
        Visibility::Own if with_comments && has_comments(&file.path) => {
            Page::of_comments(file.path.clone(), project.read_text(&file.path).ok()?).map(Ok)
        }
        _ => None,
    };
    let (mut pages, mut gaps) = (Vec::new(), Vec::new());
    for outcome in project.listing.files().par_iter().filter_map(read).collect::<Vec<_>>() {
        match outcome {
            Ok(page) => pages.push(page),
            Err(gap) => gaps.push(gap),
        }
    }
    (pages, gaps)
}

fn not_found(what: &str, id: &str) -> Error {
    Error::new(ErrorCode::TraceTargetNotFound, format!("there is no {what} for the id '{}'", id.escape_debug()))
}

fn nearest(wanted: &str, choices: impl Iterator<Item = String>) -> String {
    let mut scored: Vec<(f64, String)> = choices.map(|it| (strsim::sorensen_dice(wanted, &it), it)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    Vec::from_iter(scored.into_iter().take(MOST_SUGGESTIONS).map(|(_, it)| it)).join(", ")
}
