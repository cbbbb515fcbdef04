//! Runs a documentation example in a scratch copy of the project.
