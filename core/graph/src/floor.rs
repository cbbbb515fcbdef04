//! The work that no analysis can do without, for the benchmark to measure the rest against.

use std::sync::Arc;

use fallow_host::parallel::{self, prelude::*};
use fallow_host::{Error, Host};
use fallow_project::{OpenOptions, Project, Visibility};
use fallow_syntax::{Language, with_tree};

/// Walks the project in the working folder, then reads, parses and binds its source. Gives the number of sound files.
pub fn floor(host: Arc<dyn Host>) -> Result<usize, Error> {
    parallel::with_workers(None, || {
        let project = Project::open(host, &OpenOptions::default())?;
        let own = project.listing.files().par_iter().with_max_len(4).filter(|file| file.visibility == Visibility::Own);
        let bound = own.filter_map(|file| {
            let language = Language::of(&file.path)?;
            with_tree(&project.read_text(&file.path).ok()?, language, |_| ())
        });
        Ok(bound.count())
    })?
}
