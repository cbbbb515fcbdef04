//! Numbers as people read them.

pub use fallow_host::words::{counted, grouped};

/// `2026-01-31T09:30:00Z`.
pub fn timestamp(unix_seconds: u64) -> String {
    jiff::Timestamp::from_second(unix_seconds as i64).unwrap_or_default().to_string()
}
