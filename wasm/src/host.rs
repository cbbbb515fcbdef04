//! The core's [`Host`] on top of `npm/wasm/host.js`. Each question is one call into JavaScript.

use std::io::{self, ErrorKind};

use fallow_host::{DirEntry, EntryKind, Host, ProcessOutput, SlashPath};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "object")]
    pub type NodeHost;

    #[wasm_bindgen(method, catch, js_name = read)]
    fn js_read(this: &NodeHost, path: &str, max_bytes: f64) -> Result<Vec<u8>, SystemError>;

    #[wasm_bindgen(method, catch, js_name = readPart)]
    fn js_read_part(this: &NodeHost, path: &str, offset: f64, length: u32) -> Result<Vec<u8>, SystemError>;

    /// Entries joined by `/`, each the letter of its kind and then its name.
    #[wasm_bindgen(method, catch, js_name = list)]
    fn js_list(this: &NodeHost, dir: &str) -> Result<String, SystemError>;

    #[wasm_bindgen(method, catch, js_name = kind)]
    fn js_kind(this: &NodeHost, path: &str) -> Result<char, SystemError>;

    #[wasm_bindgen(method, catch, js_name = realPath)]
    fn js_real_path(this: &NodeHost, path: &str) -> Result<String, SystemError>;

    #[wasm_bindgen(method, catch, js_name = run)]
    fn js_run(
        this: &NodeHost,
        program: &str,
        args: Vec<String>,
        cwd: &str,
        input: &[u8],
    ) -> Result<Finished, SystemError>;

    #[wasm_bindgen(method, catch, js_name = cwd)]
    fn js_cwd(this: &NodeHost) -> Result<String, SystemError>;

    #[wasm_bindgen(method, js_name = env)]
    fn js_env(this: &NodeHost, name: &str) -> Option<String>;

    #[wasm_bindgen(method, js_name = clockMs)]
    fn js_clock_ms(this: &NodeHost) -> f64;

    #[wasm_bindgen(method, js_name = unixTime)]
    fn js_unix_time(this: &NodeHost) -> f64;

    #[wasm_bindgen(method, catch, js_name = readInput)]
    fn js_read_input(this: &NodeHost, whole: bool) -> Result<Vec<u8>, SystemError>;

    #[wasm_bindgen(method, catch, js_name = readPipe)]
    fn js_read_pipe(this: &NodeHost, path: &str) -> Result<Vec<u8>, SystemError>;

    #[wasm_bindgen(method, catch, js_name = writeStaged)]
    fn js_write_staged(this: &NodeHost, path: &str, bytes: &[u8], staging: &str) -> Result<(), SystemError>;

    #[wasm_bindgen(method, catch, js_name = makeDirs)]
    fn js_make_dirs(this: &NodeHost, dir: &str) -> Result<(), SystemError>;

    #[wasm_bindgen(method, catch, js_name = makeExecutable)]
    fn js_make_executable(this: &NodeHost, path: &str) -> Result<(), SystemError>;

    #[wasm_bindgen(method, catch, js_name = remove)]
    fn js_remove(this: &NodeHost, path: &str) -> Result<(), SystemError>;

    /// Writes to stderr at once.
    #[wasm_bindgen(method)]
    pub fn progress(this: &NodeHost, text: &str);

    type SystemError;

    #[wasm_bindgen(method, getter)]
    fn code(this: &SystemError) -> Option<String>;

    type Finished;

    #[wasm_bindgen(method, getter)]
    fn status(this: &Finished) -> Option<i32>;

    #[wasm_bindgen(method, getter)]
    fn stdout(this: &Finished) -> Vec<u8>;

    #[wasm_bindgen(method, getter)]
    fn stderr(this: &Finished) -> Vec<u8>;
}

impl Host for NodeHost {
    fn read(&self, path: &SlashPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        Ok(self.js_read(path, max_bytes as f64)?)
    }

    fn read_part(&self, path: &SlashPath, offset: u64, length: u32) -> io::Result<Vec<u8>> {
        Ok(self.js_read_part(path, offset as f64, length)?)
    }

    fn list(&self, dir: &SlashPath) -> io::Result<Vec<DirEntry>> {
        let listing = self.js_list(dir)?;
        let entries = listing.split('/').filter_map(|entry| {
            let mut chars = entry.chars();
            Some(DirEntry { kind: kind_of(chars.next()?), name: chars.as_str().to_owned() })
        });
        Ok(entries.collect())
    }

    fn kind(&self, path: &SlashPath) -> io::Result<EntryKind> {
        Ok(kind_of(self.js_kind(path)?))
    }

    fn real_path(&self, path: &SlashPath) -> io::Result<SlashPath> {
        Ok(SlashPath::new(&self.js_real_path(path)?))
    }

    fn run(&self, program: &str, args: &[&str], cwd: &SlashPath) -> io::Result<ProcessOutput> {
        self.run_with_input(program, args, cwd, &[])
    }

    fn run_with_input(&self, program: &str, args: &[&str], cwd: &SlashPath, input: &[u8]) -> io::Result<ProcessOutput> {
        let finished = self.js_run(program, args.iter().map(ToString::to_string).collect(), cwd, input)?;
        Ok(ProcessOutput {
            success: finished.status() == Some(0),
            stdout: finished.stdout(),
            stderr: finished.stderr(),
        })
    }

    fn cwd(&self) -> SlashPath {
        SlashPath::new(&self.js_cwd().unwrap_or_default())
    }

    fn env(&self, name: &str) -> Option<String> {
        self.js_env(name)
    }

    fn clock_ms(&self) -> f64 {
        self.js_clock_ms()
    }

    fn unix_time(&self) -> u64 {
        self.js_unix_time() as u64
    }

    fn read_input(&self, whole: bool) -> io::Result<String> {
        Ok(fallow_host::decode(&self.js_read_input(whole)?))
    }

    fn read_pipe(&self, path: &SlashPath) -> io::Result<Vec<u8>> {
        Ok(self.js_read_pipe(path)?)
    }

    fn write_staged(&self, path: &SlashPath, bytes: &[u8], staging: &SlashPath) -> io::Result<()> {
        Ok(self.js_write_staged(path, bytes, staging)?)
    }

    fn make_dirs(&self, dir: &SlashPath) -> io::Result<()> {
        Ok(self.js_make_dirs(dir)?)
    }

    fn make_executable(&self, path: &SlashPath) -> io::Result<()> {
        Ok(self.js_make_executable(path)?)
    }

    fn remove(&self, path: &SlashPath) -> io::Result<()> {
        Ok(self.js_remove(path)?)
    }
}

fn kind_of(letter: char) -> EntryKind {
    match letter {
        'f' => EntryKind::File,
        'd' => EntryKind::Dir,
        'l' => EntryKind::Symlink,
        _ => EntryKind::Special,
    }
}

/// Sorts errors as the standard library does on a native host.
impl From<SystemError> for io::Error {
    fn from(error: SystemError) -> Self {
        let kind = match error.code().unwrap_or_default().as_str() {
            "ENOENT" => ErrorKind::NotFound,
            "EACCES" | "EPERM" => ErrorKind::PermissionDenied,
            "EISDIR" => ErrorKind::IsADirectory,
            "ENOTDIR" => ErrorKind::NotADirectory,
            "EEXIST" => ErrorKind::AlreadyExists,
            "EROFS" => ErrorKind::ReadOnlyFilesystem,
            "ENOSPC" | "EDQUOT" => ErrorKind::StorageFull,
            "EXDEV" => ErrorKind::CrossesDevices,
            "ENAMETOOLONG" => ErrorKind::InvalidFilename,
            "EFBIG" | "ERR_FS_FILE_TOO_LARGE" => ErrorKind::FileTooLarge,
            // The second is Node's word for a path that holds a NUL.
            "EINVAL" | "ERR_INVALID_ARG_VALUE" => ErrorKind::InvalidInput,
            _ => ErrorKind::Other,
        };
        kind.into()
    }
}
