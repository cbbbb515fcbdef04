//! Links by spelling what inference could not place in an example.

use fallow_navigate::{SymbolId, SymbolKind};
use fallow_prose::MentionPlace;
use rustc_hash::FxHashSet;

use super::page::{Linker, Topics, line_at};
use super::phrase::{Phrase, has_seam, words};
use super::{Link, LinkKind, Target};
use crate::library::ExampleRef;

impl Linker<'_> {
    /// Inference does not see methods that are put on a prototype, so a call of one goes by its name.
    pub fn loose_calls(&self, at: ExampleRef) -> Vec<Link> {
        let (example, uses, index) = (self.library.example(at), &self.state.fit(at).uses, self.index);
        let is_assigned = |symbol: &&SymbolId| {
            let facts = &index.symbols[**symbol];
            let is_in_class = facts.parent.is_some_and(|it| index.symbols[it].bytes.contains(&facts.bytes.start));
            facts.kind == SymbolKind::Method
                && !is_in_class
                && !facts.is_test
                && index.file_of(**symbol).language == "javascript"
        };
        let called = |(dot, _): (usize, &str)| {
            let rest = &example.code[dot + 1..];
            let name =
                words(rest).next().filter(|name| rest.strip_prefix(name).is_some_and(|it| it.starts_with('(')))?;
            let mut methods = index.named(name).iter().filter(is_assigned);
            let only = methods
                .next()
                .filter(|_| methods.next().is_none() && uses.iter().all(|it| it.offset as usize != dot + 1))?;
            Some(Link {
                section: self.library.section_of(at),
                example: Some(at.example),
                line: line_at(example, dot as u32)?,
                target: Target::Symbol(*only),
                kind: LinkKind::Uses,
                is_firm: false,
                has_rivals: false,
            })
        };
        example.code.match_indices('.').filter(|_| !uses.is_empty()).filter_map(called).collect()
    }

    /// The keys and type names of an example that inference could not place, as in a config with no type to go by.
    pub fn loose_names(&self, at: ExampleRef, topics: &Topics) -> Vec<Link> {
        let example = self.library.example(at);
        let placed: FxHashSet<u32> = self.state.fit(at).uses.iter().map(|it| it.offset).collect();
        let (mut links, mut offset) = (Vec::new(), 0);
        for (line, text) in (example.line..).zip(example.code.split_inclusive('\n')).filter(|_| !example.is_quiet) {
            let rest = text.trim_start().trim_start_matches("export ");
            let (kind, rest) = match rest.strip_prefix("interface ").or(rest.strip_prefix("type ")) {
                Some(declared) => (LinkKind::Restates, declared),
                None => (LinkKind::Names, rest.trim_start_matches(['"', '\''])),
            };
            let phrase = rest
                .split_once([':', '?', '"', '\'', '<', ' '])
                .filter(|_| kind == LinkKind::Restates || rest.contains(':'));
            let phrase =
                phrase.map(|(name, _)| name).filter(|it| words(it).eq([*it]) && has_seam(it)).and_then(Phrase::read);
            offset += text.len();
            let is_loose = !placed.contains(&((offset - rest.len()) as u32)) && !example.wrong_lines.contains(&line);
            let setting = topics.setting(MentionPlace::Prose, example.section);
            let meaning = phrase.filter(|_| is_loose).and_then(|phrase| self.vocabulary.offered(&phrase, &setting));
            links.extend(meaning.into_iter().flat_map(|it| it.targets).map(|target| Link {
                section: self.library.section_of(at),
                example: Some(at.example),
                line,
                target,
                kind,
                is_firm: false,
                has_rivals: true,
            }));
        }
        links
    }
}
