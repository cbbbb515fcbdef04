//! One module for each operation. The list in `registry` makes it a command, a tool and a function.

pub mod agent;
pub mod analyze;
pub mod check_architecture;
pub mod check_health;
pub mod combined;
pub mod config;
pub mod config_schema;
pub mod explain;
pub mod find_dupes;
pub mod fix;
pub mod guard;
pub mod list_boundaries;
pub mod list_suppressions;
pub mod plugin_schema;
pub mod project_info;
pub mod rule_pack_schema;
pub mod token_blast_radius;
pub mod trace;
