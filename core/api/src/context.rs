//! What an operation knows about its caller.

use std::sync::Arc;

use fallow_host::Host;

pub struct Context {
    pub host: Arc<dyn Host>,
    pub policy: Policy,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Policy {
    pub fail_on_issues: bool,
}

impl Context {
    pub fn new(host: Arc<dyn Host>) -> Self {
        Self { host, policy: Policy::default() }
    }
}
