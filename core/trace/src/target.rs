//! From what someone typed to the file that they mean, or to an error with the nearest names.

use fallow_graph::{ModuleId, Session};
use fallow_host::{EntryKind, Error, ErrorCode, SlashPath};
use fallow_project::is_test_path;
use fallow_syntax::Language;

const MOST_SUGGESTIONS: usize = 3;
const LEAST_LIKENESS: f64 = 0.6;

/// `typed` is absolute, or starts from the root or else from the working folder.
pub fn find_module(session: &Session, typed: &str) -> Result<ModuleId, Error> {
    let (project, host) = (&session.project, &session.project.host);
    let places = [project.root.join(typed), host.cwd().join(typed)];
    let real = places.iter().filter_map(|place| host.real_path(place).ok());
    let paths: Vec<SlashPath> =
        places.iter().cloned().chain(real).map(|path| path.relative_to(&project.root)).collect();
    if let Some(module) = paths.iter().find_map(|path| session.module_at(path)) {
        return Ok(module);
    }
    let existing = paths.iter().find_map(|path| Some((path, host.kind(&project.root.join(path)).ok()?)));
    Err(match existing {
        Some((path, kind)) => {
            let (cause, help) = why_left_out(session, path, kind);
            not_found(format!("'{typed}' cannot be traced: {cause}")).with_help(help)
        }
        None => not_found(format!("file '{typed}' not found in the project")).with_help(
            did_you_mean(&near_files(session, &paths[0]))
                .unwrap_or_else(|| "`fallow list --files` lists the source files.".to_owned()),
        ),
    })
}

fn why_left_out(session: &Session, path: &SlashPath, kind: EntryKind) -> (&'static str, &'static str) {
    if kind == EntryKind::Dir {
        ("it is a folder", "Name a file in it.")
    } else if path.escapes() || path.is_absolute() {
        ("it lies outside the project", "Pass a root that holds it.")
    } else if Language::of(path).is_none() {
        ("it is not a source file", "Name a script, a component, a page or a stylesheet.")
    } else if session.project.is_excluded(path) {
        ("ignorePatterns leaves it out", "Take it out of ignorePatterns.")
    } else if session.project.production && (is_test_path(path) || session.project.listing.has_file(path)) {
        ("production mode leaves it out", "Trace it with production mode off.")
    } else {
        (
            "it is ignored, installed or generated, and nothing imports it",
            "`fallow list --files` lists the source files.",
        )
    }
}

fn near_files<'s>(session: &'s Session, path: &SlashPath) -> Vec<&'s str> {
    let stem = |path: &SlashPath| path.file_name().split('.').next().unwrap_or_default().to_owned();
    let wanted = stem(path);
    best(session.sources().map(|(_, module)| {
        let score = 0.7 * likeness(&wanted, &stem(&module.path)) + 0.3 * likeness(path, &module.path);
        (score, module.path.as_str())
    }))
}

pub(crate) fn near_names<'n>(name: &str, names: impl IntoIterator<Item = &'n str>) -> Vec<&'n str> {
    // A bare member name is compared with the last part of `Owner.member`.
    let score = |other: &str| likeness(name, other).max(likeness(name, other.rsplit('.').next().unwrap_or(other)));
    best(crate::sorted(names).into_iter().map(|other| (score(other), other)))
}

fn likeness(one: &str, other: &str) -> f64 {
    strsim::normalized_damerau_levenshtein(&one.to_lowercase(), &other.to_lowercase())
}

fn best<'n>(scored: impl Iterator<Item = (f64, &'n str)>) -> Vec<&'n str> {
    let mut close: Vec<_> = scored.filter(|(score, _)| *score >= LEAST_LIKENESS).collect();
    close.sort_by(|a, b| b.0.total_cmp(&a.0));
    close.into_iter().take(MOST_SUGGESTIONS).map(|(_, name)| name).collect()
}

pub(crate) fn did_you_mean(names: &[&str]) -> Option<String> {
    (!names.is_empty()).then(|| format!("Did you mean {}?", names.join(" or ")))
}

pub(crate) fn not_found(message: String) -> Error {
    Error::new(ErrorCode::TraceTargetNotFound, message)
}
