//! Classes that no element gets, and classes on elements that look like a slip for one that exists.

use std::collections::{BTreeMap, BTreeSet};

use fallow_syntax::Reach as UseReach;
use heck::{ToLowerCamelCase, ToUpperCamelCase};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::actions::{searching, verify_undefined, verify_unused};
use crate::corpus::Document;
use crate::css::{Class, ClassRole, Dialect, Reach, Sheet, is_hole};
use crate::index::Index;
use crate::markup::{ClassValue, class_values, has_opaque_class};
use crate::names::named;
use crate::outside::family;
use crate::report::{CssName, ScopedUnusedClasses, UnreferencedCssClass, UnresolvedClassReference};
use crate::words::{Names, is_letter, words};

/// What Vue and React Transition Group add to the name of a transition.
const TRANSITION_STAGES: &[&str] = &["-enter", "-leave", "-exit", "-appear", "-move"];
const DEFAULT_TRANSITIONS: &[&str] = &["v", "page", "layout"];
/// So many classes of one family, none of them in use, are those of a library.
const SMALLEST_FOREIGN_FAMILY: usize = 3;
/// Shorter names are one letter apart by chance.
const SHORTEST_SLIP: usize = 6;

pub(crate) struct Classes<'i, 'c> {
    index: &'i Index<'c>,
    /// For each document, those that import it.
    importers: Vec<Vec<usize>>,
    /// The words of scripts that set classes on elements that may be anyone's.
    set_by_scripts: Names<'c>,
}

impl<'i, 'c> Classes<'i, 'c> {
    pub fn new(index: &'i Index<'c>) -> Self {
        let corpus = index.corpus;
        let (mut importers, mut set_by_scripts) = (vec![Vec::new(); corpus.documents.len()], Names::default());
        for (at, document) in corpus.documents.iter().enumerate() {
            corpus.imported_by(document).for_each(|imported| importers[imported].push(at));
            let is_setter = |line: &&str| ["classList", ".className", "addClass"].iter().any(|it| line.contains(it));
            document.code.lines().filter(is_setter).for_each(|line| set_by_scripts.add_text(line));
        }
        Self { index, importers, set_by_scripts }
    }

    pub fn unused_scoped(&self) -> Vec<ScopedUnusedClasses> {
        let documents = self.index.corpus.documents.iter().enumerate().filter(|(_, document)| document.is_reported);
        let of_component = |(at, document): (usize, &Document)| {
            let mut unused: Vec<&Class> = self.unused_in_component(at, document);
            let offset = unused.first()?.offset;
            unused.sort_by_key(|class| &class.name);
            let mut names: Vec<&str> = unused.iter().map(|class| class.name.as_str()).collect();
            names.dedup();
            let advice =
                "Check that no parent, script or computed name gives an element these classes, then remove them";
            let at = document.candidate(offset, searching("verify-unused", advice.to_owned(), &names));
            Some(ScopedUnusedClasses { classes: names.into_iter().map(str::to_owned).collect(), at })
        };
        documents.filter_map(of_component).collect()
    }

    fn unused_in_component<'d>(&self, at: usize, document: &'d Document) -> Vec<&'d Class> {
        let (index, outside) = (self.index, self.index.surroundings.around(document));
        let scoped = document.sheets.iter().filter(|sheet| sheet.reach == Reach::Scoped);
        let rules = scoped.flat_map(Sheet::plain_rules);
        let classes = rules.flat_map(|rule| rule.selectors.classes.iter().map(move |class| (rule, class)));
        let mut unused: Vec<&Class> = classes
            .filter(|(rule, class)| {
                // A rule around others may be about an ancestor, which any file can give the class.
                let is_own = class.role == ClassRole::Subject && !rule.has_more;
                let users = if is_own { &index.mentions_in[at] } else { &index.mentions };
                class.role != ClassRole::Foreign && !rule.selectors.is_stem && !may_apply(users, &class.name)
            })
            .map(|(_, class)| class)
            .filter(|class| !outside.owns(&class.name) && !may_apply(&self.set_by_scripts, &class.name))
            .collect();
        if unused.is_empty() || has_opaque_class(&document.code) {
            return Vec::new();
        }
        let neighbours = self.neighbours(at, document);
        unused.retain(|class| !neighbours.iter().any(|&other| may_apply(&index.mentions_in[other], &class.name)));
        unused
    }

    /// A parent's classes land on a component's root, and what it imports may hold its template or name its classes.
    fn neighbours(&self, at: usize, document: &Document) -> Vec<usize> {
        let corpus = self.index.corpus;
        let stem = document.path.file_name().split('.').next().unwrap_or_default();
        let tag = if stem == "index" {
            document.path.dir().file_name().to_upper_camel_case()
        } else {
            stem.to_upper_camel_case()
        };
        // Nuxt puts the names of folders before that of a component.
        let renders = |other: &Document| {
            other.module.is_some_and(|it| it.facts.module.tags.iter().any(|name| name.ends_with(&tag)))
        };
        let parents = corpus.documents.iter().enumerate().filter(|(_, other)| renders(other)).map(|(at, _)| at);
        let through_barrels =
            self.importers[at].iter().filter(|&&it| corpus.documents[it].path.file_name().starts_with("index."));
        let importers = self.importers[at].iter().chain(through_barrels.flat_map(|&barrel| &self.importers[barrel]));
        let helpers = corpus.imported_by(document).filter(|&it| !corpus.documents[it].is_component());
        parents.chain(importers.copied()).chain(helpers).collect()
    }

    pub fn unreferenced(&self) -> Vec<UnreferencedCssClass> {
        let (index, idle) = (self.index, self.idle_families());
        let documents = index.corpus.documents.iter().enumerate().filter(|(_, document)| document.is_reported);
        let unused = documents.flat_map(|(at, document)| {
            let outside = index.surroundings.around(document);
            let classes = document.sheets.iter().flat_map(|sheet| match sheet.reach {
                Reach::Module if document.code.is_empty() => self.unused_in_module(at, sheet),
                Reach::Global if !outside.is_published => {
                    let mut classes = self.unused_in_global(sheet);
                    // Beside a dependency's stylesheet, even one class of a family that we never use may be its own.
                    let smallest = if outside.has_foreign_styles { 1 } else { SMALLEST_FOREIGN_FAMILY };
                    let is_foreign = |name: &str| {
                        outside.owns(name) || idle.get(family(name)).is_some_and(|it| it.len() >= smallest)
                    };
                    classes.retain(|class| !is_foreign(&class.name));
                    classes
                }
                _ => Vec::new(),
            });
            classes.map(|class| (document, class.offset, class.name.clone())).collect::<Vec<_>>()
        });
        let unused = named(unused, |name| verify_unused("class", name));
        unused.into_iter().map(|CssName { name, at }| UnreferencedCssClass { class: name, at }).collect()
    }

    /// A sheet none of whose classes is in use styles markup from elsewhere.
    fn unused_in_global<'s>(&self, sheet: &'s Sheet) -> Vec<&'s Class> {
        let is_used = |class: &&Class| self.is_used_anywhere(&class.name);
        let (used, unused): (Vec<_>, Vec<_>) = introduced(sheet).partition(is_used);
        if used.is_empty() { Vec::new() } else { unused }
    }

    fn is_used_anywhere(&self, class: &str) -> bool {
        may_apply(&self.index.mentions, class) || self.index.styles.composed.has(class)
    }

    /// The families of which no class is in use, with their classes.
    fn idle_families(&self) -> FxHashMap<&'c str, FxHashSet<&'c str>> {
        let mut families: FxHashMap<&str, FxHashSet<&str>> = FxHashMap::default();
        for class in self.index.corpus.sheets().flat_map(|(_, sheet)| &sheet.rules).flat_map(|it| &it.selectors.classes)
        {
            families.entry(family(&class.name)).or_default().insert(&class.name);
        }
        families.retain(|_, it| !it.iter().any(|name| self.is_used_anywhere(name)));
        families
    }

    /// Only where every importer reads its classes one by one.
    fn unused_in_module<'s>(&self, at: usize, sheet: &'s Sheet) -> Vec<&'s Class> {
        let (index, corpus) = (self.index, self.index.corpus);
        let own = corpus.session.module_at(corpus.documents[at].path);
        let modules = self.importers[at].iter().filter_map(|&importer| corpus.documents[importer].module);
        let is_followed =
            modules.flat_map(|it| it.imports().map(move |import| (it, import))).all(|(module, (import, link))| {
                let is_whole = |used: &fallow_syntax::Use| {
                    used.reach == UseReach::Whole && used.path.iter().all(|name| name == "default")
                };
                let is_read = module.language.is_stylesheet() || !import.uses.is_empty();
                !own.is_some_and(|own| link.targets.contains(&own)) || (is_read && !import.uses.iter().any(is_whole))
            });
        if self.importers[at].is_empty() || !is_followed {
            return Vec::new();
        }
        let is_used = |name: &str| {
            let mut users = self.importers[at].iter().chain([&at]).map(|&user| &index.mentions_in[user]);
            index.styles.composed.has(name)
                || users.any(|it| may_apply(it, name) || it.has(&name.to_lower_camel_case()))
        };
        introduced(sheet).filter(|class| !is_used(&class.name)).collect()
    }

    /// A class that no stylesheet has is usually a utility or a hook for tests. One counts only if it is written once
    /// and is one letter from a class that exists.
    pub fn unresolved(&self) -> Vec<UnresolvedClassReference> {
        let index = self.index;
        let mut defined: FxHashMap<_, BTreeSet<&str>> = FxHashMap::default();
        let mut built = Names::default();
        for (document, sheet) in index.corpus.sheets() {
            for rule in &sheet.rules {
                let names = rule.selectors.classes.iter().map(|class| class.name.as_str());
                names.clone().filter(|_| rule.selectors.is_stem).for_each(|name| built.add_start(name));
                if sheet.reach != Reach::Module && sheet.dialect != Dialect::Template {
                    defined.entry(document.package).or_default().extend(names.filter(|name| !name.contains(is_hole)));
                }
            }
        }
        let mut unknown: BTreeMap<&str, Vec<(&Document, usize)>> = BTreeMap::new();
        for document in index.corpus.reported().filter(|document| defined.contains_key(&document.package)) {
            for (offset, class) in static_classes(&document.code) {
                if class.len() >= SHORTEST_SLIP && !index.styles.classes.may_have(class) && !built.may_have(class) {
                    unknown.entry(class).or_default().push((document, offset));
                }
            }
        }
        let slip = |(class, uses): (&str, Vec<(&Document, usize)>)| {
            let (document, offset) = uses[0];
            let is_alone = uses.iter().all(|(other, _)| other.path == document.path);
            let is_hook = document.code.contains(&format!(".{class}"));
            let known = defined[&document.package].iter().find(|known| is_slip(class, known))?;
            (is_alone && !is_hook && !index.surroundings.around(document).owns(class)).then(|| {
                UnresolvedClassReference {
                    class: class.to_owned(),
                    suggestion: (*known).to_owned(),
                    at: document.candidate(offset as u32, verify_undefined("class", class)),
                }
            })
        };
        let mut slips: Vec<_> = unknown.into_iter().filter_map(slip).collect();
        slips.sort_by(|a, b| a.at.place.cmp(&b.at.place));
        slips
    }
}

fn introduced(sheet: &Sheet) -> impl Iterator<Item = &Class> {
    let rules = sheet.plain_rules().filter(|rule| !rule.selectors.is_stem);
    rules.flat_map(|rule| &rule.selectors.classes).filter(|class| class.leads)
}

fn may_apply(names: &Names, class: &str) -> bool {
    let mut transitions = TRANSITION_STAGES.iter().filter_map(|stage| Some(class.rsplit_once(stage)?.0));
    class.contains(is_hole)
        // A class such as `sm:w-1/2` is several words.
        || words(class).all(|(_, word)| names.may_have(word))
        || transitions.any(|name| DEFAULT_TRANSITIONS.contains(&name) || names.may_have(name))
}

fn static_classes(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let lists = class_values(code).filter_map(|value| match value {
        ClassValue::Text(offset, text) if !text.contains(['{', '<']) => Some((offset, text)),
        _ => None,
    });
    lists.flat_map(|(offset, text)| {
        let classes = text.split_whitespace().filter(|class| class.chars().all(is_letter));
        classes.map(move |class| (offset + class.as_ptr().addr() - text.as_ptr().addr(), class))
    })
}

/// Plurals, numbered steps and short parts (`size-sm`, `size-sx`) differ by one letter on purpose.
fn is_slip(written: &str, known: &str) -> bool {
    if written.len().abs_diff(known.len()) > 1 || strsim::osa_distance(written, known) != 1 {
        return false;
    }
    let parts = written.split(['-', '_']).zip(known.split(['-', '_']));
    parts.filter(|(a, b)| a != b).all(|(a, b)| {
        let is_word = |part: &str| !part.contains(|letter: char| letter.is_ascii_digit());
        a.len().max(b.len()) > 3 && is_word(a) && is_word(b) && a.trim_end_matches('s') != b.trim_end_matches('s')
    })
}
