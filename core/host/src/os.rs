//! The host of a native process.

use std::fs::{self, FileType};
use std::io;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::{DirEntry, EntryKind, Host, ProcessOutput, SlashPath};

pub struct OsHost {
    started: Instant,
}

impl Default for OsHost {
    fn default() -> Self {
        Self { started: Instant::now() }
    }
}

impl Host for OsHost {
    fn read(&self, path: &SlashPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        let metadata = fs::metadata(path.as_str())?;
        if !metadata.is_file() {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        if metadata.len() > max_bytes {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        fs::read(path.as_str())
    }

    fn list(&self, dir: &SlashPath) -> io::Result<Vec<DirEntry>> {
        fs::read_dir(dir.as_str())?
            .map(|entry| {
                let entry = entry?;
                let name = entry.file_name().to_string_lossy().into_owned();
                Ok(DirEntry { name, kind: kind_of(entry.file_type()?) })
            })
            .collect()
    }

    fn kind(&self, path: &SlashPath) -> io::Result<EntryKind> {
        Ok(kind_of(fs::metadata(path.as_str())?.file_type()))
    }

    fn real_path(&self, path: &SlashPath) -> io::Result<SlashPath> {
        let real = fs::canonicalize(path.as_str())?;
        // Windows answers in its verbatim spelling, in which `/` is no separator.
        Ok(SlashPath::new(&real.to_string_lossy().replacen(r"\\?\UNC\", r"\\", 1).replacen(r"\\?\", "", 1)))
    }

    fn run(&self, program: &str, args: &[&str], cwd: &SlashPath) -> io::Result<ProcessOutput> {
        let output = Command::new(program).args(args).current_dir(cwd.as_str()).stdin(Stdio::null()).output()?;
        Ok(ProcessOutput { success: output.status.success(), stdout: output.stdout, stderr: output.stderr })
    }

    fn cwd(&self) -> SlashPath {
        SlashPath::new(&std::env::current_dir().unwrap_or_default().to_string_lossy())
    }

    fn env(&self, name: &str) -> Option<String> {
        std::env::var(name).ok()
    }

    fn clock_ms(&self) -> f64 {
        self.started.elapsed().as_secs_f64() * 1000.0
    }
}

fn kind_of(file_type: FileType) -> EntryKind {
    if file_type.is_file() {
        EntryKind::File
    } else if file_type.is_dir() {
        EntryKind::Dir
    } else if file_type.is_symlink() {
        EntryKind::Symlink
    } else {
        EntryKind::Special
    }
}
