//! Connects fallow to the tools around a project by editing their files. It analyzes nothing.

pub mod agent;
mod files;
mod machine;
