//! Joins runtime counts with what static analysis knows.
