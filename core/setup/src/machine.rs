//! The project and the user's folders, as the host shows them.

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

    /// WebAssembly is built once for every system, so `cfg!` cannot tell.
    pub fn is_windows(&self) -> bool {
        self.env("OS").is_some_and(|name| name == "Windows_NT")
    }

    pub fn exists(&self, path: &SlashPath) -> bool {
        self.host.kind(path).is_ok()
    }

    pub fn folder_in(&self, variable: &str) -> Option<SlashPath> {
        self.env(variable).map(|path| self.host.cwd().join(&path))
    }

    pub fn home(&self) -> Option<SlashPath> {
        self.folder_in(if self.is_windows() { "USERPROFILE" } else { "HOME" })
    }

    pub fn root_is_home(&self) -> bool {
        self.home().is_some_and(|home| self.host.real_path(&home).is_ok_and(|home| home == self.root))
    }

    /// Where desktop programs keep their settings.
    pub fn settings_folder(&self) -> Option<SlashPath> {
        if self.is_windows() {
            return self.folder_in("APPDATA");
        }
        let home = self.home()?;
        let on_macos = Some(home.join("Library/Application Support")).filter(|path| self.exists(path));
        on_macos.or_else(|| self.folder_in("XDG_CONFIG_HOME")).or_else(|| Some(home.join(".config")))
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
