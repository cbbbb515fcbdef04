//! The host of a native process.

use std::fs::{self, File, FileType};
use std::io::{self, BufRead, Read, Seek, Write};
use std::process::{Command, Stdio};
use std::time::{Instant, SystemTime};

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
        // Unlike `fs::read`, this does not ask for the size a second time.
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        File::open(path.as_str())?.take(u64::MAX).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn read_part(&self, path: &SlashPath, offset: u64, length: u32) -> io::Result<Vec<u8>> {
        if self.kind(path)? != EntryKind::File {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        let (mut file, mut bytes) = (File::open(path.as_str())?, Vec::with_capacity(length as usize));
        file.seek(io::SeekFrom::Start(offset))?;
        file.take(length.into()).read_to_end(&mut bytes)?;
        Ok(bytes)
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
        Ok(Command::new(program).args(args).current_dir(cwd.as_str()).stdin(Stdio::null()).output()?.into())
    }

    fn run_with_input(&self, program: &str, args: &[&str], cwd: &SlashPath, input: &[u8]) -> io::Result<ProcessOutput> {
        let mut command = Command::new(program);
        command.args(args).current_dir(cwd.as_str());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let mut stdin = child.stdin.take().expect("it was piped");
        // The program may fill its output before it has read everything. One that stops reading says why itself.
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output()
        })?;
        Ok(output.into())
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

    fn unix_time(&self) -> u64 {
        SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs())
    }

    fn read_input(&self, whole: bool) -> io::Result<String> {
        let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
        if whole { input.read_to_end(&mut bytes) } else { input.read_until(b'\n', &mut bytes) }?;
        Ok(crate::decode(&bytes))
    }

    fn read_pipe(&self, path: &SlashPath) -> io::Result<Vec<u8>> {
        fs::read(path.as_str())
    }

    fn write_staged(&self, path: &SlashPath, bytes: &[u8], staging: &SlashPath) -> io::Result<()> {
        let old = fs::metadata(path.as_str()).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return fs::write(path.as_str(), bytes);
        }
        // Created as any new file would be; a temporary one is private by default.
        let mut staged =
            tempfile::Builder::new().prefix(".fallow-").make_in(staging.as_str(), |at| File::create_new(at))?;
        if let Some(old) = old {
            staged.as_file().set_permissions(old.permissions())?;
        }
        staged.write_all(bytes)?;
        staged.persist(path.as_str()).map(drop).map_err(|failure| failure.error)
    }

    fn make_dirs(&self, dir: &SlashPath) -> io::Result<()> {
        fs::create_dir_all(dir.as_str())
    }

    #[cfg(unix)]
    fn make_executable(&self, path: &SlashPath) -> io::Result<()> {
        use std::os::unix::fs::PermissionsExt;
        let mode = fs::metadata(path.as_str())?.permissions().mode();
        fs::set_permissions(path.as_str(), fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
    }

    #[cfg(not(unix))]
    fn make_executable(&self, _path: &SlashPath) -> io::Result<()> {
        Ok(())
    }

    fn remove(&self, path: &SlashPath) -> io::Result<()> {
        fs::remove_file(path.as_str())
    }
}

impl From<std::process::Output> for ProcessOutput {
    fn from(output: std::process::Output) -> Self {
        Self { success: output.status.success(), stdout: output.stdout, stderr: output.stderr }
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
