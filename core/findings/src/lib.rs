//! The one shape that every finding has.
