//! Answers that need the config and the list of files, and no source text.

use fallow_host::{Error, parallel};
use fallow_project::Project;

use crate::values::AtLeast;
use crate::{CommonParams, Context};

impl Context {
    /// Opens the project and hands it to `work`, on the worker threads.
    pub(crate) fn survey<T: Send>(
        &self,
        common: &CommonParams,
        work: impl FnOnce(&Project) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let options = common.open_options(self)?;
        parallel::with_workers(common.threads.map(AtLeast::count), || {
            work(&Project::open(self.host.clone(), &options)?)
        })?
    }
}
