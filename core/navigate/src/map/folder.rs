//! From what someone typed to the folder that they mean.

use std::collections::BTreeSet;

use fallow_host::{Error, ErrorCode, SlashPath};

use crate::{FileId, Index};

const MOST_SUGGESTIONS: usize = 6;
const LEAST_LIKENESS: f64 = 0.6;

impl Index {
    /// `typed` is the path of a folder with source files, or the end of only one such path.
    pub fn find_folder(&self, root: &SlashPath, typed: &str) -> Result<SlashPath, Error> {
        let path = root.join(typed.trim()).relative_to(root);
        let folders: BTreeSet<&str> = self.files.iter().flat_map(|file| file.path.ancestors()).collect();
        if path.is_empty() || folders.contains(path.as_str()) {
            return Ok(path);
        }
        let (typed, ending) = (typed.escape_debug(), format!("/{path}"));
        let listed = |folders: &[&str]| folders[..folders.len().min(MOST_SUGGESTIONS)].join(", ");
        let missing = |message| Error::new(ErrorCode::TraceTargetNotFound, message);
        match Vec::from_iter(folders.iter().copied().filter(|it| it.ends_with(&ending)))[..] {
            [only] => Ok(SlashPath::new(only)),
            [] if self.file_at(&path).is_some() => Err(missing(format!("'{typed}' is a file, not a folder"))
                .with_help("Name the folder that holds it, or use `context` for its outline.")),
            [] => {
                let top = Vec::from_iter(folders.iter().copied().filter(|it| !it.is_empty() && !it.contains('/')));
                let help = match near_folders(&folders, &path)[..] {
                    [] if top.is_empty() => "The project has no folder with source files.".to_owned(),
                    [] => format!("Folders at the top include {}.", listed(&top)),
                    ref near => format!("Did you mean {}?", listed(near)),
                };
                Err(missing(format!("no folder with source files is named '{typed}'")).with_help(help))
            }
            ref several => {
                let message = format!("'{typed}' is ambiguous: it fits {} folders", several.len());
                Err(Error::new(ErrorCode::AmbiguousTarget, message).with_help(format!("Name one: {}", listed(several))))
            }
        }
    }

    pub(crate) fn files_below(&self, folder: &str) -> Vec<FileId> {
        self.files.indices().filter(|it| self.files[*it].path.below(folder).is_some()).collect()
    }
}

/// Those whose own name is like the last one in `wanted`, the likest as a whole first.
fn near_folders<'f>(folders: &BTreeSet<&'f str>, wanted: &SlashPath) -> Vec<&'f str> {
    let likeness = |a: &str, b: &str| strsim::normalized_damerau_levenshtein(&a.to_lowercase(), &b.to_lowercase());
    let score = |&folder: &&'f str| {
        let of_name = likeness(folder.rsplit('/').next()?, wanted.file_name());
        (of_name >= LEAST_LIKENESS).then(|| (of_name + likeness(folder, wanted), folder))
    };
    let mut near: Vec<(f64, &str)> = folders.iter().filter_map(score).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    near.into_iter().map(|(_, folder)| folder).collect()
}
