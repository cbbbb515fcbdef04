//! Tells one set of captures from another.

use fallow_host::parallel::prelude::*;
use fallow_host::{Error, Host, SlashPath};
use fallow_project::Project;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::input::Input;

const PART_BYTES: u32 = 4 << 20;

/// A hash of the bytes of the captures at `path`, whatever their names.
pub fn digest(project: &Project, path: &SlashPath) -> Result<u128, Error> {
    let files = match Input::find(project, path)? {
        Input::Istanbul(report) => vec![report],
        Input::V8(files) => files,
    };
    let mut digests: Vec<_> = files.par_iter().map(|file| digest_of(&*project.host, file).to_le_bytes()).collect();
    digests.sort_unstable();
    Ok(xxh3_128(digests.as_flattened()))
}

/// Of as much as can be read. [`crate::read`] reports a file that cannot.
fn digest_of(host: &dyn Host, file: &SlashPath) -> u128 {
    let (mut hasher, mut offset) = (Xxh3::new(), 0);
    while let Some(part) = host.read_part(file, offset, PART_BYTES).ok().filter(|part| !part.is_empty()) {
        hasher.update(&part);
        offset += part.len() as u64;
    }
    hasher.digest128()
}
