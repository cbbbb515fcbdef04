//! Counts that are sent to a server, and read back from it.

use fallow_api::operations::runtime::cloud::{CloudRuntimeOutput, CloudRuntimeRequest, GetCloudRuntimeContext};
use fallow_api::operations::runtime::upload::{CoverageUploadOutput, CoverageUploadRequest, UploadCoverage};
use fallow_api::words::counted;
use fallow_host::words::escape;
use fallow_runtime::counted_calls;

use super::runtime::section_with_lists;
use super::{Human, View, ending};

impl Human for UploadCoverage {
    fn render(view: &mut View, _: &CoverageUploadRequest, response: &CoverageUploadOutput) {
        let title = match response.is_new {
            Some(true) => "Uploaded",
            Some(false) => "Already uploaded",
            None => "Would upload",
        };
        let (functions, files) = (counted(response.functions, "function"), counted(response.files, "file"));
        view.heading(title, &format!("{} of {functions} in {files}", counted_calls(response.trace_count)));
        let labels = [&response.project_id, &response.environment, &response.commit_sha];
        view.flow(&Vec::from_iter([&response.repo].into_iter().chain(labels.into_iter().flatten()).cloned()));
    }

    fn notes(_: &CoverageUploadRequest, response: &CoverageUploadOutput) -> String {
        response.warnings.iter().map(|warning| format!("warning: {}\n", escape(&warning.message))).collect()
    }
}

impl Human for GetCloudRuntimeContext {
    fn render(view: &mut View, request: &CloudRuntimeRequest, response: &CloudRuntimeOutput) {
        let (uploads, days) =
            (counted(response.uploads as usize, "upload"), counted(response.period_days as usize, "day"));
        view.heading(&response.repo, &format!("{uploads} in {days}"));
        section_with_lists(view, &response.runtime_coverage, request.lists);
        ending::render(view, &response.header, &response.footer);
    }

    fn notes(request: &CloudRuntimeRequest, response: &CloudRuntimeOutput) -> String {
        let unmatched = response.unmatched.iter().filter(|_| request.debug_unmatched);
        unmatched.map(|function| format!("unmatched: {}\n", escape(function))).collect()
    }
}
