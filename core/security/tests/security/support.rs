use std::sync::Arc;

use fallow_findings::Finding;
use fallow_graph::Session;
use fallow_host::MemoryHost;
use fallow_project::{OpenOptions, Project};
use fallow_security::{Candidates, SecurityCandidate};

pub fn search(files: &[(&str, &str)]) -> Result<Candidates, fallow_host::Error> {
    let project = Project::open(Arc::new(MemoryHost::new(files)), &OpenOptions::default())?;
    fallow_security::find(&Session::load(project, fallow_security::WANTED))
}

pub fn candidates(files: &[(&str, &str)]) -> Vec<Finding<SecurityCandidate>> {
    search(files).unwrap().findings
}
