//! Reads V8 and Istanbul captures, and counts the calls of each function of a project.

mod observations;

pub use observations::*;
