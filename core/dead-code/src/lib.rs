//! Finds what nothing uses, and imports that lead nowhere.
