//! What checking docs asks of Python. The WebAssembly engine has no Python files, and so no answers.
#![cfg_attr(target_family = "wasm", allow(unused_variables, unused_mut))]

use fallow_graph::fit::{Fit, Offer, Part, Snippets};
use fallow_host::SlashPath;

use crate::Sources;
#[cfg(not(target_family = "wasm"))]
use crate::languages::python::{PYTHON, syntax, usage};

impl Sources {
    /// One fit for each block of each page. It is empty for a block that is not Python.
    pub fn fit_examples(&self, pages: &[Snippets]) -> Vec<Vec<Fit>> {
        let mut fits = Vec::from_iter(pages.iter().map(|page| vec![Fit::default(); page.blocks.len()]));
        #[cfg(not(target_family = "wasm"))]
        if let Some(family) = self.family(&PYTHON) {
            usage::fit_examples(family, pages, &mut fits);
        }
        fits
    }

    /// What the project's Python packages offer their users.
    pub fn offers(&self) -> Vec<Offer> {
        #[cfg(not(target_family = "wasm"))]
        if let Some(family) = self.family(&PYTHON) {
            return usage::offers(family);
        }
        Vec::new()
    }
}

/// The declarations of a file, if it is Python and parses.
pub fn parts(path: &SlashPath, text: &str) -> Option<Vec<Part>> {
    #[cfg(not(target_family = "wasm"))]
    if PYTHON.extensions.contains(&path.extension()) {
        return syntax::parts::parts(text);
    }
    None
}
