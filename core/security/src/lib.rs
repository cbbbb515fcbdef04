//! Finds security candidates: sinks, and the untrusted values that reach them.
