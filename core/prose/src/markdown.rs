//! A Markdown or MDX file as a page.

use fallow_host::SlashPath;

use crate::blocks::Blocks;
use crate::examples::{Setting, examples};
use crate::front_matter::FrontMatter;
use crate::inline::{Heading, Inline};
use crate::kind::{kind_of, target_version, tells_of_migration};
use crate::labels::{Label, Versions};
use crate::lines::{Lines, is_blank, number, without_mark};
use crate::slug::{Anchors, slug};
use crate::{Mention, MentionPlace, Page, PageKind, Section};

/// What holds for a section, and for those below it.
#[derive(Clone, Default)]
struct Standing {
    is_ignored: bool,
    is_migration: bool,
    label: Option<Label>,
}

impl Page {
    /// Any text is a page. `path` is relative to the checkout, since its folders say what kind of page this is.
    pub fn parse(path: SlashPath, text: String) -> Self {
        let text = without_mark(text);
        let lines = Lines::new(&text);
        let front = FrontMatter::read(&lines.all).unwrap_or_default();
        let mut blocks = Blocks::read(&lines.all, front.len, path.extension().eq_ignore_ascii_case("mdx"));
        let Inline { headings, mut mentions, mut links } = Inline::read(&blocks.prose);
        links.append(&mut blocks.links);
        mentions.extend(blocks.references.iter().map(|&(index, name)| (index, name.to_owned(), MentionPlace::Heading)));

        let title = front.title.and_then(|(index, title)| {
            let mut title = Inline::read(&format!("# {}", title.replace('\r', " ")));
            mentions.extend(title.mentions.into_iter().map(|(_, text, place)| (index, text, place)));
            title.headings.pop().map(|heading| heading.text)
        });
        mentions.sort_by_key(|&(index, ..)| index);
        let first = headings.first().map_or(lines.all.len(), |heading| heading.index);
        let has_preamble = title.is_some()
            || !blocks.prose.lines().take(first).all(is_blank)
            || blocks.fences.first().is_some_and(|fence| fence.start <= first)
            || mentions.first().is_some_and(|&(index, ..)| index < first);
        let top = headings.first().filter(|heading| heading.level == 1).map(|heading| heading.text.as_str());
        let page_title = title.as_deref().or(top).unwrap_or_default().to_owned();
        let sections = sections(&lines, has_preamble.then_some(title), headings);
        let kind = kind_of(&path, &page_title, &sections);
        let section_at = |index| sections.partition_point(|section| section.line <= number(index)).saturating_sub(1);

        let standings = standings(&sections, kind, blocks.ignored_sections.iter().map(|&index| section_at(index)));
        let mut versions = Versions::default();
        let target = target_version(&path).filter(|_| kind == PageKind::Migration);
        let target = target.map(|version| Label::Version(String::new(), version));
        for label in standings.iter().filter_map(|standing| standing.label.as_ref()).chain(&target) {
            versions.note(label);
        }
        let placed = blocks.fences.into_iter().map(|fence| {
            let section = section_at(fence.start - 1);
            let Standing { is_ignored, label, .. } = standings[section].clone();
            (fence, Setting { section, is_quiet: is_ignored, label })
        });
        let examples = examples(placed.collect(), &mut versions);
        let mentions = (mentions.into_iter())
            .map(|(index, text, place)| Mention { section: section_at(index), line: number(index), text, place })
            .filter(|mention| {
                let Standing { is_ignored, is_migration, label } = &standings[mention.section];
                let is_old = label.as_ref().is_some_and(|label| versions.disowns(label));
                kind != PageKind::Migration && !is_ignored && !is_migration && !is_old
            })
            .collect();

        let is_quiet = blocks.is_ignored || kind == PageKind::History;
        let mut page = Self { path, kind, text, sections, examples, mentions, links };
        if is_quiet {
            page.silence();
        }
        page
    }
}

/// `preamble` is there if anything comes before the first heading, and holds the page's title if it has one.
fn sections(lines: &Lines, preamble: Option<Option<String>>, headings: Vec<Heading>) -> Vec<Section> {
    let starts: Vec<_> = headings.iter().map(|heading| heading.index).chain([lines.all.len()]).collect();
    let section = |anchor, heading, parent, start: usize, end: usize| Section {
        anchor,
        heading,
        parent,
        line: number(start),
        end_line: number(end.max(start + 1) - 1),
        bytes: lines.bytes(start..end),
    };
    let mut sections = Vec::with_capacity(starts.len());
    // The level and the section of each heading that is still open.
    let mut open = Vec::new();
    if let Some(title) = preamble {
        open.extend(title.is_some().then_some((1, 0)));
        sections.push(section(String::new(), title.unwrap_or_default(), None, 0, starts[0]));
    }
    let mut anchors = Anchors::new();
    for (heading, &end) in headings.into_iter().zip(&starts[1..]) {
        open.retain(|&(level, _)| level < heading.level);
        let parent = open.last().map(|&(_, parent)| parent);
        open.push((heading.level, sections.len()));
        let anchor = anchors.claim(&heading.id.unwrap_or_else(|| slug(&heading.text)));
        sections.push(section(anchor, heading.text, parent, heading.index, end));
    }
    sections
}

fn standings(sections: &[Section], kind: PageKind, ignored: impl Iterator<Item = usize>) -> Vec<Standing> {
    let mut standings = vec![Standing::default(); sections.len()];
    for section in ignored {
        if let Some(standing) = standings.get_mut(section) {
            standing.is_ignored = true;
        }
    }
    let newest = sections.iter().filter_map(|section| major_of_step(&section.heading)).max();
    for (index, section) in sections.iter().enumerate() {
        let is_past_step =
            kind == PageKind::Migration && major_of_step(&section.heading).is_some_and(|it| Some(it) < newest);
        let above = section.parent.map(|parent| standings[parent].clone()).unwrap_or_default();
        // `## before` and `## before()` document a hook of that name, and a page's title labels nothing.
        let is_name = index == 0 && section.line == 1 && section.anchor.is_empty()
            || section.heading.starts_with(|c: char| c.is_ascii_lowercase())
                && !section.heading.contains(char::is_numeric);
        let is_changelog = pattern!(r"(?i-u)^(change ?log|release (notes|history))$").is_match(&section.heading);
        let is_migration = above.is_migration || tells_of_migration(&section.heading);
        // Elsewhere, `Nuxt 2` and `Nuxt 3` head two things that both work.
        let counts =
            |label: &Label| is_migration || kind == PageKind::Migration || !matches!(label, Label::Version(..));
        standings[index] = Standing {
            is_ignored: standings[index].is_ignored || above.is_ignored || is_changelog || is_past_step,
            is_migration,
            label: Label::of_title(&section.heading).filter(|label| !is_name && counts(label)).or(above.label),
        };
    }
    standings
}

/// The major version that a heading such as `v2.7 to v3.0` leads to. What follows it is old once there is a later one.
fn major_of_step(heading: &str) -> Option<u32> {
    let step = pattern!(r"^(?:[A-Za-z]+ ){0,2}[vV]?[0-9][0-9.x]* *(?:to|->|-|→) *[vV]?([0-9]+)");
    step.captures(heading)?[1].parse().ok()
}
