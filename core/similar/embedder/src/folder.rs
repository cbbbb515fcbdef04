//! The files of a sentence-transformers model. Each one that is read becomes part of the model's checksum.

use std::path::Path;
use std::{fs, io};

use serde::de::DeserializeOwned;

use crate::Result;
use crate::checksum::sha256;

pub struct Folder<'a> {
    path: &'a Path,
    /// A line of `sha256sum` for each file read.
    listing: String,
}

impl<'a> Folder<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, listing: String::new() }
    }

    pub fn has(&self, name: &str) -> bool {
        self.path.join(name).exists()
    }

    pub fn read(&mut self, name: &str) -> Result<Vec<u8>> {
        let bytes = fs::read(self.path.join(name)).map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => format!("it has no {name}"),
            _ => format!("{name} cannot be read ({cause})"),
        })?;
        self.listing += &format!("{}  {name}\n", sha256(&bytes));
        Ok(bytes)
    }

    pub fn text(&mut self, name: &str) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.read(name)?).trim_start_matches('\u{feff}').to_owned())
    }

    pub fn json<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        Ok(serde_json::from_str(&self.text(name)?).map_err(|cause| format!("{name} is not valid ({cause})"))?)
    }

    pub fn checksum(&self) -> String {
        sha256(self.listing.as_bytes())
    }
}
