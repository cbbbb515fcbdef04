//! One module for each operation. The list in `registry` makes it a command, a tool and a function.

pub mod analyze;
pub mod check_health;
pub mod combined;
pub mod find_dupes;
pub mod plugin_schema;
pub mod project_info;
