//! Names checkouts, and fetches pull requests into a cache.
