//! Groups files into modules.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use oxc_index::{IndexVec, index_vec};

use super::links::Links;
use super::louvain::{self, Tie};
use super::names;
use crate::{FileId, Index};

/// The tie of a file to its folder: this much of its ties to other files, and a little even if it has none.
const FOLDER_SHARE: f64 = 0.5;
const LEAST_FOLDER_TIE: f64 = 0.3;
/// The tie of a folder to the one above, as a share of the root of what is tied to it: small folders lean on theirs.
const PARENT_SHARE: f64 = 0.7;
const PACKAGE_LISTS: &[&str] = &["packages", "apps", "libs", "crates", "services"];
/// Plain modularity joins small groups of a large graph that have little in common, so the grain gets finer with size.
const EXTRA_RESOLUTION: f64 = 0.5;
const FILES_FOR_FINE_GRAIN: f64 = 300.0;

pub(crate) struct Module {
    pub name: String,
    pub folder: String,
    pub terms: Vec<String>,
    /// The most central first.
    pub files: Vec<FileId>,
}

pub(crate) struct Modules {
    /// By lines, the most first.
    pub all: Vec<Module>,
    pub of_file: IndexVec<FileId, Option<usize>>,
}

impl Modules {
    pub fn new(index: &Index, links: &Links, files: &[FileId]) -> Self {
        let (size, ties) = ties(index, links, files);
        let resolution = 1.0 + (files.len() as f64 / FILES_FOR_FINE_GRAIN).min(1.0) * EXTRA_RESOLUTION;
        let mut groups: BTreeMap<usize, Vec<FileId>> = BTreeMap::new();
        for (community, &file) in louvain::communities(size, &ties, resolution).into_iter().zip(files) {
            groups.entry(community).or_default().push(file);
        }
        let mut groups: Vec<Vec<FileId>> = groups.into_values().collect();
        groups.iter_mut().for_each(|group| links.sort_by_rank(group));
        let lines = |group: &[FileId]| group.iter().map(|it| u64::from(index.files[*it].line_count)).sum::<u64>();
        groups.sort_by_cached_key(|group| Reverse(lines(group)));
        let mut of_file = index_vec![None; index.files.len()];
        for (at, group) in groups.iter().enumerate() {
            group.iter().for_each(|&file| of_file[file] = Some(at));
        }
        Self { all: names::name(index, groups), of_file }
    }

    /// The modules of these files, each with how many of them it holds; the most first.
    pub fn tally(&self, files: impl Iterator<Item = FileId>) -> Vec<(usize, usize)> {
        let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
        files.filter_map(|file| self.of_file[file]).for_each(|module| *counts.entry(module).or_default() += 1);
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, count)| Reverse(count));
        counts
    }
}

/// The files are the first nodes. Folders are nodes too, so that what no import places stays with its neighbours.
fn ties(index: &Index, links: &Links, files: &[FileId]) -> (usize, Vec<Tie>) {
    let mut node_of: IndexVec<FileId, Option<usize>> = index_vec![None; index.files.len()];
    files.iter().enumerate().for_each(|(node, &file)| node_of[file] = Some(node));
    let (mut ties, mut degrees) = (Vec::new(), vec![0.0; files.len()]);
    for (node, &file) in files.iter().enumerate() {
        for (other, bond) in links.from[file].iter().filter_map(|link| Some((node_of[link.to]?, link.bond))) {
            ties.push((node, other, bond));
            degrees[node] += bond;
            degrees[other] += bond;
        }
    }
    let mut folders: BTreeMap<&str, (usize, f64)> = BTreeMap::new();
    for (node, &file) in files.iter().enumerate() {
        for (height, folder) in index.files[file].path.ancestors().enumerate() {
            let fresh = files.len() + folders.len();
            let (folder_node, held) = folders.entry(folder).or_insert((fresh, 0.0));
            let weight = LEAST_FOLDER_TIE + FOLDER_SHARE * degrees[node];
            *held += weight;
            ties.extend((height == 0).then_some((node, *folder_node, weight)));
        }
    }
    for (folder, &(node, held)) in &folders {
        // To lie in one repository, or in its list of packages, is to have nothing in common.
        let parent = folder.rsplit_once('/').filter(|(parent, _)| !PACKAGE_LISTS.contains(parent));
        let parent = parent.and_then(|(parent, _)| folders.get(parent));
        ties.extend(parent.map(|&(parent, _)| (node, parent, PARENT_SHARE * held.sqrt())));
    }
    (files.len() + folders.len(), ties)
}
