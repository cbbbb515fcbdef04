//! Where a request may save a file. An agent chooses these paths, so they must not reach the rest of the machine.

use fallow_host::{Error, ErrorCode, Host, SlashPath, describe_write_error};
use fallow_project::find_repository;

use crate::run::Run;

/// Variables that name a CI workspace or a temporary folder.
const FOLDER_VARIABLES: [&str; 6] = ["GITHUB_WORKSPACE", "CI_PROJECT_DIR", "RUNNER_TEMP", "TMPDIR", "TEMP", "TMP"];

impl Run<'_> {
    /// A relative path starts from the working folder on the command line, and from the root for a program.
    pub fn locate(&self, written: &str) -> SlashPath {
        let project = &self.session.project;
        if self.context.from_command_line { project.host.cwd().join(written) } else { project.root.join(written) }
    }

    /// The real place of a file to save, if the rule allows it.
    pub fn destination(&self, written: &str) -> Result<SlashPath, Error> {
        let project = &self.session.project;
        permitted_destination(&*project.host, &project.root, &self.locate(written), written)
    }

    pub fn save(&self, path: &SlashPath, text: &str) -> Result<(), Error> {
        self.context.host.write(path, text.as_bytes()).map_err(|cause| {
            Error::new(
                ErrorCode::WriteFailed,
                format!("cannot save {}: {}", self.shown(path), describe_write_error(&cause)),
            )
            .with_help("Choose a file that you can write to.")
        })
    }

    /// A path as messages give it.
    pub fn shown(&self, path: &SlashPath) -> String {
        path.below(&self.session.project.root).unwrap_or(path).to_owned()
    }
}

/// Writes a file that a person named. They may name any place, but a path in the project must not lead elsewhere,
/// since a commit can put a link there.
pub fn write_typed(host: &dyn Host, root: &SlashPath, path: &SlashPath, typed: &str, text: &str) -> Result<(), Error> {
    if path.below(&find_repository(host, root).unwrap_or_else(|| root.clone())).is_some() {
        permitted_destination(host, root, path, typed)?;
    }
    host.write(path, text.as_bytes()).map_err(|cause| {
        Error::new(ErrorCode::WriteFailed, format!("cannot write `{typed}`: {}", describe_write_error(&cause)))
            .with_help("Name a file in a folder that you can write to.")
    })
}

/// The real place of `path`, if a run in `root` may save there. `written` is its name for messages.
fn permitted_destination(
    host: &dyn Host,
    root: &SlashPath,
    path: &SlashPath,
    written: &str,
) -> Result<SlashPath, Error> {
    let named = FOLDER_VARIABLES.iter().filter_map(|name| host.env(name)).map(|dir| SlashPath::new(&dir));
    let allowed = [root.clone(), SlashPath::new("/tmp")].into_iter().chain(find_repository(host, root)).chain(named);
    let path = resolve(host, path);
    let inside = allowed.filter(SlashPath::is_absolute).filter_map(|dir| path.below(&resolve(host, &dir)));
    let cause = match inside.map(|rest| rest.split('/').any(|name| name.eq_ignore_ascii_case(".git"))).min() {
        Some(false) => return Ok(path),
        Some(true) => "it leads into git's own folder",
        None => "it leads outside the project",
    };
    Err(Error::new(ErrorCode::InvalidParameters, format!("cannot save to {written}: {cause}, to {path}"))
        .with_help("Save inside the project, its git work tree, the CI workspace or the temporary folder."))
}

/// Follows the links in as much of `path` as exists.
fn resolve(host: &dyn Host, path: &SlashPath) -> SlashPath {
    let mut existing = std::iter::once(path.as_str()).chain(path.ancestors());
    let real = existing.find_map(|start| Some(host.real_path(&SlashPath::new(start)).ok()?.join(path.below(start)?)));
    real.unwrap_or_else(|| path.clone())
}
