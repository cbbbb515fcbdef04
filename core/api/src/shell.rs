//! Writes commands that can be pasted into a POSIX shell.

/// The words for `--name value`. A value that looks like a flag has to be attached to its name.
pub fn flag(name: &str, value: &str) -> Vec<String> {
    if value.starts_with('-') { vec![format!("--{name}={value}")] } else { vec![format!("--{name}"), value.to_owned()] }
}

/// `fallow` followed by `words`, each quoted where it needs to be.
pub fn command(words: &[String]) -> String {
    line(std::iter::once("fallow").chain(words.iter().map(String::as_str)))
}

pub fn line<'w>(words: impl IntoIterator<Item = &'w str>) -> String {
    shlex::Quoter::new().allow_nul(true).join(words).expect("only a NUL can be refused")
}
