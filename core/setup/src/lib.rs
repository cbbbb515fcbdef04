//! Connects fallow to the tools around a project by editing their files. It analyzes nothing.

pub mod agent;
mod block;
mod files;
pub mod hooks;
pub mod init;
mod machine;
pub mod recommend;
