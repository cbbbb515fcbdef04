//! Finds a script's text and source map, and the project's files among the map's sources.

use std::borrow::Cow;

use fallow_graph::ModuleId;
use fallow_host::{EntryKind, SlashPath, decode, describe_io_error};

use super::fold::Script;
use crate::Reading;
use crate::roots::{RootId, bundler_path, decoded, path_of, split_scheme, without_query};

const MAX_BYTES: u64 = 256 << 20;
/// Where a build puts what a web server offers at `/`.
const SERVED_FOLDERS: [&str; 4] = ["dist", "build", "public", "out"];

/// A script, and where its file is on this machine.
pub(super) struct Located<'r> {
    reading: &'r Reading<'r>,
    script: &'r Script,
    /// Its recorded path, or for one that was served the path of the file behind it.
    path: SlashPath,
    file: Option<SlashPath>,
}

impl<'r> Located<'r> {
    pub fn new(reading: &'r Reading<'r>, script: &'r Script) -> Self {
        let project = &reading.sources.session.project;
        let is_file = |file: &SlashPath| project.host.kind(file).is_ok_and(|kind| kind == EntryKind::File);
        let placed = reading.roots.places(&script.path).map(|(_, rest)| project.root.join(&rest));
        // A build can lie outside the project.
        if let Some(file) = placed.chain(script.path.is_absolute().then(|| script.path.clone())).find(is_file) {
            return Self { reading, script, path: script.path.clone(), file: Some(file) };
        }
        let served = SERVED_FOLDERS.iter().map(|folder| format!("{folder}{}", script.path));
        let served = served.chain(script.path.strip_prefix("/_next/").map(|rest| format!(".next/{rest}")));
        let file = served.map(|path| project.root.join(&path)).find(is_file);
        Self { reading, script, path: file.clone().unwrap_or_else(|| script.path.clone()), file }
    }

    /// From the capture if it is there, and else from the disk.
    pub fn text(&self) -> Option<Cow<'r, str>> {
        match &self.script.source {
            Some(source) => Some(Cow::Borrowed(&source.value)),
            None => self.read(self.file.as_ref()?).ok().map(Cow::Owned),
        }
    }

    /// The map that `text` names or that lies beside it, with the folder that its sources start from. The error is the
    /// cause in words.
    pub fn map_of(&self, text: &str) -> Result<Option<(String, SlashPath)>, String> {
        let Some(url) = map_url(text) else {
            // A "hidden" map has no comment.
            let beside = self.file.as_ref().and_then(|file| self.read(&SlashPath::new(&format!("{file}.map"))).ok());
            return Ok(beside.map(|json| (json, self.path.dir())));
        };
        if let Some((kind, data)) = url.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
            let json = match kind.ends_with(";base64") {
                true => decode(
                    &base64_simd::forgiving_decode_to_vec(data.as_bytes()).map_err(|_| "it is not valid base64")?,
                ),
                false => decoded(data),
            };
            return Ok(Some((json, self.path.dir())));
        }
        // A map at an absolute address is looked for beside the script: nothing is fetched.
        let name = decoded(without_query(url));
        let is_absolute = split_scheme(&name).is_some() || name.starts_with('/');
        let name = if is_absolute { name.rsplit('/').next().unwrap_or_default() } else { &name };
        let file = self.file.as_ref().ok_or("the script is not on this machine")?.dir().join(name);
        let json = self
            .read(&file)
            .map_err(|cause| format!("{}: {}", self.reading.shown(&file), describe_io_error(&cause)))?;
        Ok(Some((json, self.path.dir().join(name).dir())))
    }

    fn read(&self, file: &SlashPath) -> std::io::Result<String> {
        self.reading.sources.session.project.host.read_text(file, MAX_BYTES)
    }

    /// The project's file that a map in `folder` calls `name`, and that held `content` when the map was made.
    pub fn source(&self, folder: &SlashPath, name: &str, content: Option<&str>) -> Option<(RootId, ModuleId)> {
        let reading = self.reading;
        let paths = match (split_scheme(name), path_of(name)) {
            (Some(_), Some(path)) => vec![path],
            (None, _) => vec![folder.join(name), folder.join(&decoded(without_query(name)))],
            // The name starts from the bundler's working folder, which the map does not give.
            (Some((_, rest)), None) => {
                // Node takes the `@` of a scoped package for the end of a user name, and drops it.
                let mut names = reading.sources.session.project.packages.iter().filter_map(|it| it.name.as_deref());
                let in_package = names.find_map(|name| {
                    rest.strip_prefix("//")?.strip_prefix(name.strip_prefix('@')?).filter(|it| it.starts_with('/'))
                });
                let rest = bundler_path(in_package.unwrap_or(rest));
                let folders = folder.ancestors().map(SlashPath::new).chain([folder.clone(), SlashPath::default()]);
                folders.map(|folder| folder.join(&rest)).collect()
            }
        };
        let last = paths.last()?;
        if reading.roots.is_dependency(last) {
            return None;
        }
        let holds_content = |module| {
            content.is_some_and(|content| reading.sources.get(module).is_some_and(|it| it.text.is_same_as(content)))
        };
        let named: Vec<_> = paths.iter().filter_map(|path| reading.file_at(path)).collect();
        let by_content = || {
            let mut same = reading.sources.named(last.file_name()).iter().filter(|&&module| holds_content(module));
            same.next().filter(|_| same.next().is_none()).map(|&module| (RootId::KNOWN, module))
        };
        named.iter().find(|it| holds_content(it.1)).or(named.first()).copied().or_else(by_content)
    }
}

/// The address in the comment that ends a generated script.
fn map_url(text: &str) -> Option<&str> {
    let comments = text.lines().rev().map(str::trim).filter(|line| !line.is_empty());
    for line in comments {
        let found = ["//# sourceMappingURL=", "//@ sourceMappingURL=", "/*# sourceMappingURL="]
            .iter()
            .find_map(|it| line.rsplit_once(it));
        match found.map(|(_, url)| url.trim_end_matches("*/").trim()) {
            Some(url) => return Some(url).filter(|url| !url.is_empty() && !url.contains(['"', '\'', '`'])),
            None if line.starts_with("//") => {}
            None => return None,
        }
    }
    None
}
