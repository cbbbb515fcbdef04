//! The operation registry behind every front end.
