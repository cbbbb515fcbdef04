//! One file's text in, owned facts out.
