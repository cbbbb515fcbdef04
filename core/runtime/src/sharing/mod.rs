//! Counts on their way to a server, and back to a checkout that may have changed since.

mod matching;
mod signing;

use fallow_captures::{CaptureFormat, Observations, ObservedFile, ResolutionStatus};
use fallow_graph::Session;
use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_project::Project;
use fallow_uploads::{Counts, Format, Mapping, Upload, UploadedFile, UploadedFunction};
pub use matching::Matcher;
use xxhash_rust::xxh3::xxh3_128;

use crate::functions::product_filter;

/// What an upload is filed under.
pub struct UploadLabels {
    pub repo: String,
    pub project_id: Option<String>,
    pub commit_sha: Option<String>,
    pub environment: Option<String>,
}

/// `digest` is that of the captures from which `observations` were read. The session needs [`crate::WANTED`].
pub fn upload_of(session: &Session, observations: &Observations, digest: u128, labels: UploadLabels) -> Upload {
    let (folder, is_product) = (folder_in_repository(&session.project), product_filter(&session.project));
    let of_product = observations.files.iter().filter(|file| is_product(&session.modules[file.module].path));
    let volume = of_product.flat_map(|file| &file.functions).filter_map(|it| it.calls).fold(0, u64::saturating_add);
    let uploaded = |file: &ObservedFile| {
        let module = &session.modules[file.module];
        let (path, signed) = (folder.join(&module.path), signing::sign(session, module));
        let functions = signed.functions.into_iter().zip(&file.functions).map(|(signature, observed)| {
            let resolution_status = observed.mapping.map(|status| match status {
                ResolutionStatus::Resolved => Mapping::Resolved,
                ResolutionStatus::Fallback => Mapping::Fallback,
                ResolutionStatus::Unresolved => Mapping::Unresolved,
            });
            let counts = Counts { calls: observed.calls, busiest_block: observed.busiest_block, resolution_status };
            UploadedFunction { name: signature.name, hash: signature.hash, counts }
        });
        let (hash, is_stale) = (signed.hash, file.is_stale);
        UploadedFile { path: path.as_str().to_owned(), hash, is_stale, functions: functions.collect() }
    };
    let UploadLabels { repo, project_id, commit_sha, environment } = labels;
    // No label is empty or holds a line break. One capture can be sent from each project of a repository.
    let optional = [&project_id, &commit_sha, &environment].map(|it| it.as_deref().unwrap_or_default()).join("\n");
    let id = xxh3_128(format!("{digest:x}\n{repo}\n{optional}\n{folder}").as_bytes());
    Upload {
        version: Upload::VERSION,
        id: format!("{id:032x}"),
        repo,
        project_id,
        commit_sha,
        environment,
        format: match observations.format {
            CaptureFormat::V8 => Format::V8,
            CaptureFormat::Istanbul => Format::Istanbul,
        },
        captures: observations.captures,
        observed_seconds: observations.observed_seconds,
        has_blocks: observations.has_blocks,
        volume,
        unmatched_scripts: observations.unmatched_scripts.len() as u32,
        unreadable_inputs: observations.problems.len() as u32,
        files: observations.files.par_iter().map(uploaded).collect(),
    }
}

/// Uploaded paths start at the top of the repository, so that those of two projects in it stay apart.
fn folder_in_repository(project: &Project) -> SlashPath {
    project.root.relative_to(project.repository.as_ref().unwrap_or(&project.root))
}
