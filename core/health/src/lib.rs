//! Scores the complexity of each function.
