//! Numbers as people read them.

/// `12,345`.
pub fn grouped(number: usize) -> String {
    match (number / 1000, number % 1000) {
        (0, units) => units.to_string(),
        (thousands, units) => format!("{},{units:03}", grouped(thousands)),
    }
}

/// `1 file` or `2,000 files`, for a noun with a regular plural.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `2026-01-31T09:30:00Z`.
pub fn timestamp(unix_seconds: u64) -> String {
    jiff::Timestamp::from_second(unix_seconds as i64).unwrap_or_default().to_string()
}
