//! Translates the configs of knip and jscpd into one of ours, and names all that it could not carry over.

mod draft;
mod jscpd;
mod knip;
mod regex;
mod render;
mod source;

use std::sync::Arc;

use fallow_host::{Error, ErrorCode, Host, MemoryHost, SlashPath, describe_write_error};
use fallow_project::{Config, OpenOptions, Project};
use serde::Serialize;
use tsify::Tsify;

use draft::Draft;
pub use render::Syntax;
use source::Tool;

pub struct Options<'a> {
    pub syntax: Syntax,
    pub dry_run: bool,
    /// The one file to read, in place of those that are found in the root.
    pub from: Option<&'a str>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct MigrateOutput {
    /// The files that were read.
    pub sources: Vec<String>,
    /// The new config file.
    pub path: String,
    /// Its text.
    pub content: String,
    pub written: bool,
    /// Each setting that was left out, or that means something else now.
    pub notes: Vec<MigrateNote>,
}

#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct MigrateNote {
    pub source: String,
    pub key: String,
    pub reason: String,
    pub remedy: String,
}

pub fn migrate(host: &Arc<dyn Host>, root: &SlashPath, options: &Options) -> Result<MigrateOutput, Error> {
    let open = OpenOptions { root: Some(root.to_string()), ..OpenOptions::default() };
    let project = Project::open(host.clone(), &open)?;
    if let Some(existing) = project.config.path.as_ref().filter(|path| !options.dry_run && !path.escapes()) {
        return Err(Error::new(ErrorCode::AlreadyExists, format!("{existing} exists already"))
            .with_help("Pass --dry-run to see the migrated config, and merge the two by hand."));
    }
    let folders: Vec<String> = project.packages.workspaces().map(|package| package.dir.to_string()).collect();
    let mut draft = Draft::default();
    let mut sources = Vec::new();
    for source in source::find(&**host, root, options.from)? {
        draft.source.clone_from(&source.name);
        if sources.iter().any(|(tool, _)| *tool == source.tool) {
            draft.note("*", "Another config of the same tool comes first.", "Pass --from to migrate this one.");
            continue;
        }
        if source.has_spread {
            let reason = "An object spread whose value is computed at run time adds keys that cannot be seen.";
            draft.note("...", reason, "Check that each spread has been carried over.");
        }
        let settings = draft.without_computed("", source.settings);
        match source.tool {
            Tool::Knip => knip::translate(&mut draft, &settings, &folders),
            Tool::Jscpd => jscpd::translate(&mut draft, &settings),
        }
        sources.push((source.tool, source.name));
    }
    if let Some(parent) = project.config.path.as_ref().filter(|path| path.escapes()) {
        draft.source = parent.to_string();
        draft.note("*", "The new config takes the place of this one here.", "Name it in `extends` to keep it.");
    }
    let sources: Vec<String> = sources.into_iter().map(|(_, name)| name).collect();
    let (path, content) = (options.syntax.file_name(), options.syntax.render(&draft.config));
    check_loads(path, &content)?;
    if !options.dry_run {
        host.write(&root.join(path), content.as_bytes()).map_err(|error| {
            Error::new(ErrorCode::WriteFailed, format!("cannot write {path}: {}", describe_write_error(&error)))
                .with_help("Pass --dry-run to print the config instead.")
        })?;
    }
    Ok(MigrateOutput { sources, path: path.to_owned(), content, written: !options.dry_run, notes: draft.notes })
}

fn check_loads(path: &str, content: &str) -> Result<(), Error> {
    let host = MemoryHost::new(&[(path, content)]);
    let cause = match Config::load(&host, &host.cwd(), Some(path)) {
        Ok((_, remarks)) if remarks.is_empty() => return Ok(()),
        Ok((_, remarks)) => remarks[0].message.clone(),
        Err(error) => error.message,
    };
    Err(Error::new(ErrorCode::InvalidConfig, format!("the migrated config would not load: {cause}"))
        .with_help("Nothing was written. Correct that value in the knip or jscpd config, and run this again."))
}
