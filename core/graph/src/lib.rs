//! The module graph and the session that holds it.
