//! The memory that a snippet may use. Past either limit the sandbox dies, and the server says why.

pub const HEAP_BYTES: usize = 256 << 20;
pub const STACK_BYTES: usize = 32 << 20;
