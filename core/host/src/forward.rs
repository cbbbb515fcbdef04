//! For a host that wraps another, and changes only some of its answers.

/// In an `impl Host`, `forward!(disk: read, list)` hands those methods to the field `disk`. Each is named, so that a
/// wrapper which confines or records never passes on a new one unawares.
#[macro_export]
macro_rules! forward {
    ($inner:tt: $($method:ident),+) => {
        $($crate::forward!(@$inner $method);)+
    };
    (@$inner:tt fn $method:ident($($name:ident: $type:ty),*) -> $answer:ty) => {
        fn $method(&self, $($name: $type),*) -> $answer {
            self.$inner.$method($($name),*)
        }
    };
    (@$inner:tt read) => {
        $crate::forward!(@$inner fn read(path: &$crate::SlashPath, max_bytes: u64) -> ::std::io::Result<Vec<u8>>);
    };
    (@$inner:tt list) => {
        $crate::forward!(@$inner fn list(dir: &$crate::SlashPath) -> ::std::io::Result<Vec<$crate::DirEntry>>);
    };
    (@$inner:tt kind) => {
        $crate::forward!(@$inner fn kind(path: &$crate::SlashPath) -> ::std::io::Result<$crate::EntryKind>);
    };
    (@$inner:tt real_path) => {
        $crate::forward!(@$inner fn real_path(path: &$crate::SlashPath) -> ::std::io::Result<$crate::SlashPath>);
    };
    (@$inner:tt run) => {
        $crate::forward!(@$inner fn run(program: &str, args: &[&str], cwd: &$crate::SlashPath)
            -> ::std::io::Result<$crate::ProcessOutput>);
    };
    (@$inner:tt run_with_input) => {
        $crate::forward!(@$inner fn run_with_input(program: &str, args: &[&str], cwd: &$crate::SlashPath, input: &[u8])
            -> ::std::io::Result<$crate::ProcessOutput>);
    };
    (@$inner:tt cwd) => {
        $crate::forward!(@$inner fn cwd() -> $crate::SlashPath);
    };
    (@$inner:tt env) => {
        $crate::forward!(@$inner fn env(name: &str) -> Option<String>);
    };
    (@$inner:tt clock_ms) => {
        $crate::forward!(@$inner fn clock_ms() -> f64);
    };
    (@$inner:tt unix_time) => {
        $crate::forward!(@$inner fn unix_time() -> u64);
    };
    (@$inner:tt read_input) => {
        $crate::forward!(@$inner fn read_input(whole: bool) -> ::std::io::Result<String>);
    };
    (@$inner:tt read_pipe) => {
        $crate::forward!(@$inner fn read_pipe(path: &$crate::SlashPath) -> ::std::io::Result<Vec<u8>>);
    };
    (@$inner:tt write_staged) => {
        $crate::forward!(@$inner fn write_staged(path: &$crate::SlashPath, bytes: &[u8], staging: &$crate::SlashPath)
            -> ::std::io::Result<()>);
    };
    (@$inner:tt make_dirs) => {
        $crate::forward!(@$inner fn make_dirs(dir: &$crate::SlashPath) -> ::std::io::Result<()>);
    };
    (@$inner:tt make_executable) => {
        $crate::forward!(@$inner fn make_executable(path: &$crate::SlashPath) -> ::std::io::Result<()>);
    };
    (@$inner:tt remove) => {
        $crate::forward!(@$inner fn remove(path: &$crate::SlashPath) -> ::std::io::Result<()>);
    };
    (@$inner:tt write) => {
        $crate::forward!(@$inner fn write(path: &$crate::SlashPath, bytes: &[u8]) -> ::std::io::Result<()>);
    };
}
