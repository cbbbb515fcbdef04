//! Edits to several files, held in memory until all of them are known to be possible.

use std::io::{self, ErrorKind};

use fallow_host::{EntryKind, Error, ErrorCode, Host, SlashPath, describe_io_error, describe_write_error};
use fallow_project::editing::{self, BOM, Encoding};

use crate::machine::Machine;

/// The lines around an entry may hold another server's secrets, so a diff shows few of them.
const DIFF_CONTEXT: usize = 1;

pub(crate) struct File {
    /// With links resolved.
    path: SlashPath,
    pub shown: String,
    /// Deleting the file would leave a link that leads nowhere.
    pub is_linked: bool,
    /// It is made executable when it is written.
    pub is_program: bool,
    encoding: Encoding,
    before: Option<String>,
    after: Option<String>,
}

impl File {
    /// Without a byte order mark; `None` if there is no file.
    pub fn text(&self) -> Option<&str> {
        self.after.as_deref().map(|text| text.strip_prefix(BOM).unwrap_or(text))
    }

    pub fn set_text(&mut self, text: Option<String>) {
        let has_mark = self.before.as_ref().is_some_and(|before| before.starts_with(BOM));
        self.after = text.map(|text| if has_mark { format!("{BOM}{text}") } else { text });
    }

    /// Removes the file, and gives what it held.
    pub fn take_text(&mut self) -> Option<String> {
        self.after.take()
    }

    fn store(&self, host: &dyn Host, text: Option<&str>) -> io::Result<()> {
        match text {
            Some(text) => {
                host.write(&self.path, &self.encoding.encode(text))?;
                if self.is_program { host.make_executable(&self.path) } else { Ok(()) }
            }
            None => host.remove(&self.path),
        }
    }
}

#[derive(Default)]
pub(crate) struct Files(Vec<File>);

impl Files {
    /// Two paths that lead to one file share its edits.
    pub fn open(&mut self, machine: &Machine, path: &SlashPath) -> Result<&mut File, Error> {
        let real = machine.host.real_path(path).unwrap_or_else(|_| path.clone());
        let known = self.0.iter().position(|file| file.path == real);
        if known.is_none() {
            self.0.push(read(machine, real, machine.show(path))?);
        }
        let index = known.unwrap_or(self.0.len() - 1);
        self.0[index].is_linked |= is_link(machine.host, path);
        Ok(&mut self.0[index])
    }

    pub fn changed(&self) -> impl Iterator<Item = &File> {
        self.0.iter().filter(|file| file.before != file.after)
    }

    pub fn diff(&self) -> String {
        let of_file = |file: &File| {
            fallow_host::diff::unified(&file.shown, file.before.as_deref(), file.after.as_deref(), DIFF_CONTEXT)
        };
        self.changed().map(of_file).collect()
    }

    /// When one write fails, those before it are undone.
    pub fn write(&self, host: &dyn Host) -> Result<(), Error> {
        for (done, file) in self.changed().enumerate() {
            let Err(cause) = file.store(host, file.after.as_deref()) else { continue };
            let stuck = self.changed().take(done).filter(|file| file.store(host, file.before.as_deref()).is_err());
            let stuck: Vec<&str> = stuck.map(|file| file.shown.as_str()).collect();
            let changed = if stuck.is_empty() { "No file".to_owned() } else { format!("Only {}", stuck.join(", ")) };
            let message = format!("cannot write {}: {}", file.shown, describe_write_error(&cause));
            return Err(Error::new(ErrorCode::WriteFailed, message)
                .with_help(format!("Make the file and its folder writable. {changed} was changed.")));
        }
        Ok(())
    }
}

fn read(machine: &Machine, path: SlashPath, shown: String) -> Result<File, Error> {
    let fail = |cause: &str| {
        Error::new(ErrorCode::InvalidConfig, format!("cannot read {shown}: {cause}"))
            .with_help("Repair the file or move it away, and try again.")
    };
    let (encoding, before) = match machine.host.read(&path, u64::MAX) {
        Ok(bytes) => {
            let (encoding, text) = editing::decode(&bytes).ok_or_else(|| fail("it is not valid UTF-8 or UTF-16"))?;
            (encoding, Some(text))
        }
        Err(cause) => match cause.kind() {
            ErrorKind::NotFound if is_link(machine.host, &path) => return Err(fail("it is a link to a missing file")),
            ErrorKind::NotFound | ErrorKind::NotADirectory => (Encoding::Utf8, None),
            _ => return Err(fail(describe_io_error(&cause))),
        },
    };
    Ok(File { path, shown, is_linked: false, is_program: false, encoding, after: before.clone(), before })
}

fn is_link(host: &dyn Host, path: &SlashPath) -> bool {
    let siblings = host.list(&path.dir()).unwrap_or_default();
    siblings.iter().any(|entry| entry.name == path.file_name() && entry.kind == EntryKind::Symlink)
}
