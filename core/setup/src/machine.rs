//! The project and the user's folders, as the host shows them.

use fallow_host::user_folders;
use fallow_host::{Host, SlashPath};

pub(crate) struct Machine<'a> {
    pub host: &'a dyn Host,
    pub root: SlashPath,
}

impl Machine<'_> {
    /// An empty variable counts as unset.
    pub fn env(&self, name: &str) -> Option<String> {
        self.host.env(name).filter(|value| !value.is_empty())
    }

    pub fn is_windows(&self) -> bool {
        user_folders::is_windows(self.host)
    }

    pub fn exists(&self, path: &SlashPath) -> bool {
        self.host.kind(path).is_ok()
    }

    pub fn folder_in(&self, variable: &str) -> Option<SlashPath> {
        user_folders::named_by(self.host, variable)
    }

    pub fn home(&self) -> Option<SlashPath> {
        user_folders::home(self.host)
    }

    pub fn root_is_home(&self) -> bool {
        self.home().is_some_and(|home| self.host.real_path(&home).is_ok_and(|home| home == self.root))
    }

    pub fn settings_folder(&self) -> Option<SlashPath> {
        user_folders::settings(self.host)
    }

    /// The root and the folders above it, nearest first.
    pub fn upwards(&self) -> impl Iterator<Item = SlashPath> {
        std::iter::once(self.root.as_str()).chain(self.root.ancestors()).map(SlashPath::new)
    }

    /// A path from the root, else from `~`, else in full.
    pub fn show(&self, path: &SlashPath) -> String {
        let in_home = || Some(format!("~/{}", path.below(&self.home()?)?));
        path.below(&self.root).map(str::to_owned).or_else(in_home).unwrap_or_else(|| path.to_string())
    }
}
