//! Finds repeated runs of tokens.
