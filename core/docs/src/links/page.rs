//! Links one page to the code: its examples first, then its headings, then its text in the light of both.

use fallow_graph::fit::Manner;
use fallow_host::SlashPath;
use fallow_navigate::Index;
use fallow_project::Listing;
use fallow_prose::{Example, Mention, MentionPlace, Page};

use super::phrase::{Phrase, flags, has_seam};
use super::vocabulary::{Setting, Topic, Vocabulary};
use super::{Link, LinkKind, Target};
use crate::library::{ExampleRef, Library, SectionRef};
use crate::state::State;

pub(super) struct Linker<'a> {
    pub index: &'a Index,
    pub state: &'a State<'a>,
    pub library: &'a Library<'a>,
    pub vocabulary: &'a Vocabulary<'a>,
}

/// The line of the page on which an offset of an example lies, unless the page shows that line as a mistake.
pub(crate) fn line_at(example: &Example, offset: u32) -> Option<u32> {
    let before = example.code.as_bytes().get(..offset as usize)?;
    Some(example.line + before.iter().filter(|it| **it == b'\n').count() as u32)
        .filter(|it| !example.wrong_lines.contains(it))
}

impl Linker<'_> {
    pub fn link(&self, at: usize) -> Vec<Link> {
        let page = &self.library.pages[at];
        let mut links: Vec<Link> = (0..page.examples.len()).flat_map(|example| self.uses(at, example)).collect();
        links.extend(self.flags_in(at));
        for is_heading in [true, false] {
            let (whole, sections) = self.topics(page, &links);
            for mention in page.mentions.iter().filter(|it| (it.place == MentionPlace::Heading) == is_heading) {
                let setting = Setting {
                    place: mention.place,
                    path: &page.path,
                    section: &sections[mention.section],
                    page: &whole,
                };
                links.extend(self.mentioned(at, mention, &setting));
            }
        }
        links
    }

    fn uses(&self, page: usize, example: usize) -> impl Iterator<Item = Link> {
        let at = ExampleRef { page, example };
        self.state.fit(at).uses.iter().filter_map(move |used| {
            Some(Link {
                section: self.library.section_of(at),
                example: Some(example),
                line: line_at(self.library.example(at), used.offset)?,
                target: Target::at(self.index, &used.spot)?,
                kind: match used.manner {
                    Manner::Restated => LinkKind::Restates,
                    Manner::Called | Manner::Passed => LinkKind::Uses,
                    Manner::Named => LinkKind::Names,
                    Manner::Imported => LinkKind::Imports,
                },
                is_firm: !used.is_assumed,
                has_rivals: false,
            })
        })
    }

    /// Those of the commands that a page shows.
    fn flags_in(&self, page: usize) -> Vec<Link> {
        let is_shell = |it: &Example| matches!(it.language.as_str(), "" | "sh" | "bash" | "shell" | "console" | "zsh");
        let mut links = Vec::new();
        for example in self.library.pages[page].examples.iter().filter(|it| !it.is_quiet && is_shell(it)) {
            for (line, text) in (example.line..).zip(example.code.lines()) {
                links.extend(flags(text).map(|flag| Link {
                    section: SectionRef { page, section: example.section },
                    example: None,
                    line,
                    target: Target::Word(flag.into()),
                    kind: LinkKind::Uses,
                    is_firm: false,
                    has_rivals: false,
                }));
            }
        }
        links
    }

    /// What the page is about, and each section, which is also about what the headings above it name.
    fn topics(&self, page: &Page, links: &[Link]) -> (Topic, Vec<Topic>) {
        let (mut whole, mut sections) =
            (Topic::default(), Vec::from_iter(page.sections.iter().map(|_| Topic::default())));
        let mut headed: Vec<Vec<&Target>> = vec![Vec::new(); sections.len()];
        for link in links {
            self.vocabulary.add_to(&mut whole, &link.target);
            self.vocabulary.add_to(&mut sections[link.section.section], &link.target);
            headed[link.section.section].extend((link.kind == LinkKind::Heads).then_some(&link.target));
        }
        for (section, topic) in page.sections.iter().zip(&mut sections) {
            let above = std::iter::successors(section.parent, |&parent| page.sections[parent].parent);
            above.flat_map(|parent| &headed[parent]).for_each(|target| self.vocabulary.add_to(topic, target));
        }
        (whole, sections)
    }

    fn mentioned(&self, page: usize, mention: &Mention, setting: &Setting) -> Vec<Link> {
        let link = |target, kind, is_firm, has_rivals| {
            let section = SectionRef { page, section: mention.section };
            Link { section, example: None, line: mention.line, target, kind, is_firm, has_rivals }
        };
        let own_path = self.library.is_own(page).then_some(&self.library.pages[page].path);
        if let Some(path) = file_named(&self.state.session.project.listing, own_path, &mention.text) {
            return vec![link(Target::File(path), LinkKind::Names, true, false)];
        }
        let kind = match mention.place {
            MentionPlace::Heading => LinkKind::Heads,
            MentionPlace::Term => LinkKind::Describes,
            MentionPlace::Prose => LinkKind::Names,
        };
        let word = |word: &str| link(Target::Word(word.into()), kind, false, false);
        let Some(phrase) = Phrase::read(&mention.text) else { return flags(&mention.text).map(word).collect() };
        let Some(meaning) = self.vocabulary.meaning(&phrase, setting) else {
            return Vec::from_iter(phrase.names.last().copied().filter(|name| has_seam(name)).map(word));
        };
        let passed = self.vocabulary.passed(&phrase, &meaning.targets).into_iter();
        let has_rivals = meaning.targets.len() > 1;
        (meaning.targets.into_iter().map(|target| link(target, kind, meaning.is_firm, has_rivals)))
            .chain(passed.map(|target| link(target, LinkKind::Names, meaning.is_firm, has_rivals)))
            .collect()
    }
}

/// A path with a folder in it, from the page or from the root. A bare `index.ts` is more often the reader's own.
fn file_named(listing: &Listing, page: Option<&SlashPath>, text: &str) -> Option<SlashPath> {
    let written = text.split([':', '#']).next().filter(|it| it.contains('/') && !it.starts_with('/'))?;
    let places = page.map(|page| page.dir().join(written)).into_iter().chain([SlashPath::new(written)]);
    places.into_iter().find(|path| listing.has_file(path))
}
