//! Follows the tokens of StyleX, vanilla-extract and PandaCSS to the places that read them.

use std::sync::LazyLock;

use fallow_graph::{Module, ModuleId, Session};
use fallow_syntax::{ExportSource, Name, Site, SiteKind};
use regex::Regex;
use rustc_hash::FxHashMap;

use crate::corpus::{Corpus, Document};
use crate::report::{TokenConsumer, TokenConsumerKind, TokenConsumers};
use crate::scripts::TokenSet;
use crate::words::words;

/// Only a loop of re-exports has more steps.
const MOST_HOPS: usize = 256;

/// By the path of the defining file and the token's full name.
type Reads<'c> = FxHashMap<(&'c str, String), Vec<TokenConsumer>>;

pub(crate) fn blast_radii(corpus: &Corpus) -> Vec<TokenConsumers> {
    let sets = || corpus.reported().flat_map(|it| it.script.token_sets.iter().map(move |set| (it, set)));
    if sets().next().is_none() {
        return Vec::new();
    }
    let (members, calls) = (member_reads(corpus), token_calls(corpus));
    let mut radii = Vec::new();
    for (document, set) in sets() {
        for token in &set.tokens {
            let name = set.name_of(&token.path);
            let mut consumers = members.get(&(document.path.as_str(), name.clone())).cloned().unwrap_or_default();
            if set.is_read_by_call {
                consumers.extend(
                    calls.get(token.path.join(".").trim_end_matches(".DEFAULT")).into_iter().flatten().cloned(),
                );
            }
            radii.push(TokenConsumers::new(name, &set.binding, document.place(token.offset), consumers));
        }
    }
    radii
}

impl TokenSet {
    pub fn name_of(&self, path: &[String]) -> String {
        format!("{}.{}", self.binding, path.join("."))
    }
}

fn member_reads<'c>(corpus: &'c Corpus) -> Reads<'c> {
    let mut reads = Reads::default();
    let mut add = |definer: &'c Document, binding: &str, members: &[String], reader: &Document, offset: u32| {
        let members = [members, &numbered_members(reader.code.get(offset as usize..).unwrap_or_default())].concat();
        let set = definer.script.token_sets.iter().find(|set| set.binding == binding);
        // The path may go on past the token, as in `vars.gap.length`.
        let token = set.and_then(|set| Some((set, set.tokens.iter().find(|it| members.starts_with(&it.path))?)));
        if let Some((set, token)) = token {
            let consumer = TokenConsumer { place: reader.place(offset), kind: TokenConsumerKind::JsMember };
            reads.entry((definer.path.as_str(), set.name_of(&token.path))).or_default().push(consumer);
        }
    };
    for document in &corpus.documents {
        for set in &document.script.token_sets {
            for (offset, members) in &set.local_reads {
                add(document, &set.binding, members, document, *offset);
            }
        }
        let Some(module) = document.module else { continue };
        let is_read = |site: &&Site| !matches!(site.kind, SiteKind::Binding | SiteKind::ReExport | SiteKind::Type);
        for site in module.facts.module.sites.iter().filter(is_read) {
            let Some((definer, binding, members)) = declaration(corpus.session, module, site) else { continue };
            let Some(definer) = corpus.at(&definer.path).map(|at| &corpus.documents[at]) else { continue };
            if !definer.script.token_sets.is_empty() {
                let members: Vec<String> = members.iter().map(Name::to_string).collect();
                add(definer, binding, &members, document, module.facts.lines.source_offset(site.offset));
            }
        }
    }
    reads
}

/// The members from the first number on, as in `vars.space[2]`, where the paths in the facts end.
fn numbered_members(read: &str) -> Vec<String> {
    static NUMBERED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^[\w$.?]+((?:\[[0-9]+\][\w.]*)+)").expect("it is valid"));
    let members = NUMBERED.captures(read).and_then(|found| found.get(1)).map_or("", |found| found.as_str());
    words(members).map(|(_, member)| member.to_owned()).collect()
}

/// The file and variable that a site leads to through barrels, namespaces and aliases, and the members read from it.
fn declaration<'s>(session: &'s Session, from: &Module, site: &Site) -> Option<(&'s Module, &'s str, Vec<Name>)> {
    let mut target: ModuleId = *from.links[site.import].targets.first()?;
    let mut path = site.path.to_vec();
    for _ in 0..MOST_HOPS {
        let export = *session.find_export(target, path.first()?).first()?;
        let (module, rest) = (&session.modules[export.module], &path[1..]);
        let (import, start) = match &session.export(export).source {
            ExportSource::Named(import, name) => (*import, std::slice::from_ref(name)),
            ExportSource::Namespace(import) => (*import, &[][..]),
            ExportSource::Local(name) => {
                let name = name.as_deref().unwrap_or("default");
                let is_alias = |site: &&Site| site.kind == SiteKind::Alias && site.defines.as_deref() == Some(name);
                match module.facts.module.sites.iter().find(is_alias) {
                    Some(alias) => (alias.import, &alias.path[..]),
                    None => return Some((module, name, rest.to_vec())),
                }
            }
        };
        (target, path) = (*module.links[import].targets.first()?, [start, rest].concat());
    }
    None
}

/// The calls of `token` and `token.var`, by their first argument. PandaCSS generates the module that they come from,
/// so it is often missing, and its name is the project's choice.
fn token_calls<'c>(corpus: &'c Corpus) -> FxHashMap<&'c str, Vec<TokenConsumer>> {
    let mut calls: FxHashMap<&str, Vec<TokenConsumer>> = FxHashMap::default();
    for (document, module) in corpus.documents.iter().filter_map(|document| Some((document, document.module?))) {
        let is_token = |site: &&Site| site.path[..] == ["token"] || site.path[..] == ["token", "var"];
        for site in module.facts.module.sites.iter().filter(|site| site.kind == SiteKind::Call).filter(is_token) {
            let offset = module.facts.lines.source_offset(site.offset);
            if let Some(path) = document.code.get(offset as usize..).and_then(first_string_argument) {
                let consumer = TokenConsumer { place: document.place(offset), kind: TokenConsumerKind::JsCall };
                calls.entry(path).or_default().push(consumer);
            }
        }
    }
    calls
}

fn first_string_argument(call: &str) -> Option<&str> {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    Some(call.split_once('(')?.1.trim_start().strip_prefix(QUOTES)?.split_once(QUOTES)?.0)
}
