//! What people decided about docs: decisions, verdicts and the patch that they add up to.
