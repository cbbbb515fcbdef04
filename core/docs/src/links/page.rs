//! Links one page to the code: its examples first, then its headings, then its text in the light of both.

use fallow_graph::fit::Manner;
use fallow_navigate::Index;
use fallow_prose::{Example, Mention, MentionPlace, Page};

use super::phrase::{Phrase, has_seam};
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

pub(super) struct Topics<'p> {
    path: &'p str,
    whole: Topic,
    sections: Vec<Topic>,
}

impl Topics<'_> {
    pub fn setting(&self, place: MentionPlace, section: usize) -> Setting<'_> {
        Setting { place, path: self.path, section: &self.sections[section], page: &self.whole }
    }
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
        links.extend(self.commands(at));
        links.extend(self.linked_files(at));
        let (headings, rest): (Vec<_>, Vec<_>) = page.mentions.iter().partition(|it| it.place == MentionPlace::Heading);
        let topics = self.topics(page, &links);
        links.extend(headings.into_iter().flat_map(|mention| self.mentioned(at, mention, &topics)));
        let topics = self.topics(page, &links);
        links.extend(rest.into_iter().flat_map(|mention| self.mentioned(at, mention, &topics)));
        links.extend(
            (0..page.examples.len()).flat_map(|example| self.loose_names(ExampleRef { page: at, example }, &topics)),
        );
        links.extend((0..page.examples.len()).flat_map(|example| self.loose_calls(ExampleRef { page: at, example })));
        links.extend(beneath(page, at, &links));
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

    /// What the page is about, and each section, which is also about what the headings above it name.
    fn topics<'p>(&self, page: &'p Page, links: &[Link]) -> Topics<'p> {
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
        Topics { path: &page.path, whole, sections }
    }

    fn mentioned(&self, page: usize, mention: &Mention, topics: &Topics) -> Vec<Link> {
        let setting = &topics.setting(mention.place, mention.section);
        let link = |target, kind, is_firm, has_rivals| {
            let section = SectionRef { page, section: mention.section };
            Link { section, example: None, line: mention.line, target, kind, is_firm, has_rivals }
        };
        if let Some(path) = self.file_named(page, &mention.text) {
            return vec![link(Target::File(path), LinkKind::Names, true, false)];
        }
        let kind = match mention.place {
            MentionPlace::Heading => LinkKind::Heads,
            MentionPlace::Term => LinkKind::Describes,
            MentionPlace::Prose => LinkKind::Names,
        };
        let word = |word: &str| link(Target::Word(word.into()), kind, false, false);
        let Some(phrase) = Phrase::read(&mention.text) else {
            let in_command = self.in_command(page, &mention.text).into_iter();
            return in_command.map(|(target, is_firm)| link(target, kind, is_firm, false)).collect();
        };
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

/// A section whose own heading names nothing is about what the nearest heading above it names.
fn beneath(page: &Page, at: usize, links: &[Link]) -> Vec<Link> {
    let mut heads: Vec<Vec<&Link>> = vec![Vec::new(); page.sections.len()];
    let naming =
        links.iter().filter(|link| link.kind == LinkKind::Heads && link.is_firm && link.target.symbol().is_some());
    naming.for_each(|link| heads[link.section.section].push(link));
    let mut inherited = Vec::new();
    for (section, own) in page.sections.iter().enumerate().filter(|(section, _)| heads[*section].is_empty()) {
        let mut above = std::iter::successors(own.parent, |&parent| page.sections[parent].parent);
        let nearest = above.find(|parent| !heads[*parent].is_empty()).map_or(&[][..], |parent| &heads[parent]);
        let section = SectionRef { page: at, section };
        let link =
            |&head: &&Link| Link { section, line: own.line, kind: LinkKind::Beneath, is_firm: false, ..head.clone() };
        inherited.extend(nearest.iter().map(link));
    }
    inherited
}
