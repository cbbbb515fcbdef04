//! The project as its users see it: what its packages offer, and how example code fits them.
//!
//! Each example joins the project's files as a guest, and the resolver of navigation evaluates it. That happens twice:
//! first with what its page says, then with what is assumed of the names that are left.

mod assume;
mod calls;
mod check;
mod installed;
mod library;
mod offers;
mod signature;
mod trust;

use fallow_graph::fit::{Fit, Offer, Snippets};
use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use self::installed::{GUEST_FOLDER, Installed};
use self::library::Library;
use super::syntax::example::Example;
use crate::facts::{FILE_SCOPE, Term};
use crate::resolve::{Evaluator, Guest};
use crate::sources::{Family, Source};

/// How many earlier blocks with an `import *` are asked for a name.
const MOST_STARS: usize = 8;

struct Block {
    /// Its place among the blocks of its page.
    place: usize,
    file: usize,
    example: Example,
}

pub fn offers(family: &Family) -> Vec<Offer> {
    let installed = Installed::new(family);
    offers::all(&Library::new(family, &installed, &family.files, Vec::new()))
}

/// Fills in the fit of each Python block.
pub fn fit_examples(family: &Family, pages: &[Snippets], fits: &mut [Vec<Fit>]) {
    let read = |page: &Snippets| {
        let python = page.blocks.iter().enumerate().filter(|(_, it)| it.language == "py");
        Vec::from_iter(python.map(|(place, it)| (place, Example::read(it.code))))
    };
    let read: Vec<_> = pages.par_iter().map(read).collect();
    if read.iter().all(Vec::is_empty) {
        return;
    }
    let (mut files, mut guests, mut blocks) = (family.files.clone(), Vec::new(), Vec::new());
    for (page, read) in pages.iter().zip(read) {
        let mut own = Vec::new();
        for (place, (example, facts, code)) in read {
            own.push(Block { place, file: files.len(), example });
            files.push(Source::guest(SlashPath::new(&format!("{GUEST_FOLDER}/{}.py", files.len())), facts, &code));
        }
        guests.extend(introduce(&files, &own, page.path.and_then(|it| family.place(it))));
        blocks.push(own);
    }
    let installed = Installed::new(family);
    let mut library = Library::new(family, &installed, &files, guests);
    let stated = check_all(&library, &blocks, &assume::Customs::default());
    let customs = assume::assume(&mut library, &blocks);
    let assumed = check_all(&library, &blocks, &customs);
    for (((fits, blocks), stated), assumed) in fits.iter_mut().zip(&blocks).zip(stated).zip(assumed) {
        for ((block, stated), assumed) in blocks.iter().zip(stated).zip(assumed) {
            fits[block.place] = merged(stated, assumed);
        }
    }
}

/// Tells each block of a page where its free names are bound. `host` is the file whose docstrings they are in.
fn introduce(files: &[Source], page: &[Block], host: Option<usize>) -> Vec<Guest> {
    let (mut binders, mut stars, mut guests) = (FxHashMap::<&Name, usize>::default(), Vec::new(), Vec::new());
    for &Block { file, .. } in page {
        let facts = &files[file].facts;
        let names = facts.terms.iter().filter(|it| matches!(it, Term::Name { .. })).filter_map(Term::name);
        let earlier = names.filter_map(|name| Some((name.clone(), *binders.get(name)?))).collect();
        let around = stars.iter().rev().take(MOST_STARS).copied().chain(host).collect();
        guests.push(Guest { earlier, around, assumed: FxHashMap::default() });
        binders.extend(facts.scopes[FILE_SCOPE].names.keys().map(|name| (name, file)));
        stars.extend((!facts.scopes[FILE_SCOPE].globs.is_empty()).then_some(file));
    }
    guests
}

fn check_all(library: &Library, pages: &[Vec<Block>], customs: &assume::Customs) -> Vec<Vec<Fit>> {
    let check = |page: &Vec<Block>| {
        let mut evaluator = Evaluator::new(&library.world);
        page.iter().map(|block| check::check(library, customs, &mut evaluator, block)).collect()
    };
    pages.par_iter().map(check).collect()
}

/// What the page itself settles stands. The rest is assumed, and so never sure.
fn merged(mut fit: Fit, mut assumed: Fit) -> Fit {
    let uses = fit.uses.iter().map(|it| it.offset);
    let settled: FxHashSet<u32> = uses.chain(fit.misfits.iter().map(|it| it.offset)).collect();
    assumed.uses.retain(|it| !settled.contains(&it.offset));
    assumed.misfits.retain(|it| !settled.contains(&it.offset));
    assumed.uses.iter_mut().for_each(|it| it.is_assumed = true);
    assumed.misfits.iter_mut().for_each(|it| it.is_sure = false);
    fit.uses.append(&mut assumed.uses);
    fit.misfits.append(&mut assumed.misfits);
    fit.uses.sort_by(|a, b| (a.offset, &a.spot, a.manner).cmp(&(b.offset, &b.spot, b.manner)));
    fit.uses.dedup_by(|a, b| a.offset == b.offset && a.spot == b.spot);
    fit.misfits.sort_by_key(|it| (it.offset, it.kind));
    fit
}
