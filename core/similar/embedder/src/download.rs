//! Fetches a model's files into a folder, which appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

use crate::Result;
use crate::checksum::sha256;
use crate::progress::Bar;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// A mirror may fetch a whole file itself before it sends the first byte.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(300);

#[derive(Deserialize)]
pub struct Download {
    /// Each file's name follows it, after a slash.
    url: String,
    files: Vec<Pinned>,
    folder: PathBuf,
    shows_progress: bool,
}

#[derive(Deserialize)]
struct Pinned {
    name: String,
    bytes: u64,
    sha256: String,
}

#[derive(Serialize)]
pub struct Downloaded {
    /// 0 when the folder was intact.
    bytes: u64,
}

impl Download {
    pub fn run(&self) -> Result<Downloaded> {
        let unwritable = |cause: io::Error| format!("{} cannot be written ({cause})", self.folder.display());
        let (lock, staging) = (self.folder.with_added_extension("lock"), self.folder.with_added_extension("partial"));
        // It is held until the process ends, however that happens, so what is in `staging` is never another's.
        let lock = create(&lock).map_err(unwritable)?;
        lock.lock().map_err(unwritable)?;
        remove(&staging).map_err(unwritable)?;
        let is_intact = |file: &Pinned| fs::read(self.folder.join(&file.name)).is_ok_and(|it| file.matches(&it));
        if self.files.iter().all(is_intact) {
            return Ok(Downloaded { bytes: 0 });
        }

        let total = self.files.iter().map(|file| file.bytes).sum();
        let (agent, mut bar) = (agent(), Bar::new(total, self.shows_progress));
        let fetch = |file: &Pinned| -> Result<()> {
            let bytes = file.fetch(&agent, &self.url, &mut bar).map_err(|cause| format!("{}: {cause}", file.name))?;
            let mut staged = create(&staging.join(&file.name)).map_err(unwritable)?;
            Ok(staged.write_all(&bytes).and_then(|()| staged.sync_all()).map_err(unwritable)?)
        };
        let place = || remove(&self.folder).and_then(|()| fs::rename(&staging, &self.folder)).map_err(unwritable);
        let outcome = self.files.iter().try_for_each(fetch).and_then(|()| Ok(place()?));
        let _ = remove(&staging);
        outcome.map(|()| Downloaded { bytes: total })
    }
}

impl Pinned {
    fn matches(&self, bytes: &[u8]) -> bool {
        sha256(bytes) == self.sha256
    }

    fn fetch(&self, agent: &Agent, url: &str, bar: &mut Bar) -> Result<Vec<u8>> {
        let response = agent.get(format!("{url}/{}", self.name)).call().map_err(|cause| match cause {
            ureq::Error::StatusCode(status) => format!("the server answers with status {status}"),
            ureq::Error::Io(cause) => cause.to_string(),
            other => other.to_string(),
        })?;
        // One byte too many is enough to fail the checksum.
        let mut body = response.into_body().into_reader().take(self.bytes + 1);
        let mut bytes = Vec::new();
        loop {
            match body.by_ref().take(1 << 18).read_to_end(&mut bytes) {
                Ok(0) => break,
                Ok(count) => bar.advance(count as u64),
                Err(cause) => return Err(format!("the transfer broke off ({cause})").into()),
            }
        }
        if !self.matches(&bytes) {
            return Err(format!("its SHA-256 checksum is {}, not the pinned {}", sha256(&bytes), self.sha256).into());
        }
        Ok(bytes)
    }
}

/// It takes its proxy from the environment, and trusts the system's certificates.
#[allow(deprecated, reason = "the other provider, aws-lc, is a large C build; every file is checked by its checksum")]
fn agent() -> Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("fallow/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_per_read(Some(SILENCE_TIMEOUT))
        .build()
        .into()
}

fn create(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create(path)
}

fn remove(folder: &Path) -> io::Result<()> {
    fs::remove_dir_all(folder)
        .or_else(|cause| if cause.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(cause) })
}
