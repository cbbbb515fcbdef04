//! SHA-256, written as `sha256sum` writes it.

use ring::digest::{SHA256, digest};

pub fn sha256(bytes: &[u8]) -> String {
    digest(&SHA256, bytes).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
