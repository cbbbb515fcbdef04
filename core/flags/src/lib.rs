//! Finds feature flags.
