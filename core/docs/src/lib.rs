//! Which docs a change makes false.
