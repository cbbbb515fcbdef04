//! Where snapshots are kept, and which of them a trend starts from.

use fallow_health::{CoverageModel, Snapshot, SnapshotSource, VitalSigns};
use fallow_host::{Error, SlashPath, describe_io_error};
use fallow_project::git::Git;

use crate::VERSION;
use crate::baseline::MAX_BYTES;
use crate::params::invalid;
use crate::run::Run;
use crate::words::timestamp;

const FOLDER: &str = ".fallow/snapshots";

/// The snapshot to compare with, and how many there were to choose from.
pub(super) fn latest(run: &Run, named: Option<&str>) -> Result<Option<(Snapshot, usize)>, Error> {
    let mut all = all(run, named)?;
    let count = all.len();
    Ok(all.pop().map(|latest| (latest, count)))
}

/// The one that is named, or else those in the usual folder, oldest first.
pub(crate) fn all(run: &Run, named: Option<&str>) -> Result<Vec<Snapshot>, Error> {
    let mut paths = Vec::from_iter(named.map(|written| run.locate(written)));
    if named.is_none() {
        let folder = run.session.project.root.join(FOLDER);
        let entries = run.context.host.list(&folder).unwrap_or_default();
        paths.extend(entries.iter().map(|entry| folder.join(&entry.name)).filter(|path| path.extension() == "json"));
        // Of two from one second, the later has a number added to its name.
        paths.sort_by_key(|path| (path.len(), path.clone()));
    }
    let mut all = paths.iter().map(|path| read(run, path)).collect::<Result<Vec<_>, _>>()?;
    all.sort_by(|a, b| a.timestamp.cmp(&b.timestamp));
    Ok(all)
}

fn read(run: &Run, path: &SlashPath) -> Result<Snapshot, Error> {
    let text = run.context.host.read_text(path, MAX_BYTES).map_err(|cause| describe_io_error(&cause).to_owned());
    text.and_then(|text| Snapshot::read(&text)).map_err(|cause| {
        invalid(format!("cannot read the snapshot {}: {cause}", run.shown(path)))
            .with_help("Correct or delete that file. `fallow health --save-snapshot` saves a new one.")
    })
}

/// An empty `written` stands for a new file in the usual folder. Gives the file's name.
pub(super) fn save(
    run: &Run,
    written: &str,
    coverage_model: CoverageModel,
    signs: &VitalSigns,
    groups: Option<(&str, Vec<(&str, &VitalSigns)>)>,
) -> Result<String, Error> {
    let (project, host) = (&run.session.project, &run.context.host);
    let git = Git::open(project).ok();
    let ask = |args: &[&str]| git.as_ref()?.look_up(args).ok()?;
    let source = SnapshotSource {
        version: VERSION,
        timestamp: timestamp(host.unix_time()),
        git_sha: ask(&["rev-parse", "--quiet", "--verify", "--short", "HEAD"]),
        git_branch: ask(&["symbolic-ref", "--quiet", "--short", "HEAD"]),
        shallow_clone: git.as_ref().is_some_and(Git::is_shallow),
        coverage_model,
    };
    let path = if written.is_empty() {
        run.destination(&free_name(run, &source.timestamp))?
    } else {
        run.destination(written)?
    };
    let old = host.read_text(&path, MAX_BYTES).unwrap_or_default();
    if !matches!(old.trim(), "" | "{}") && !old.contains("\"snapshot_schema_version\"") {
        return Err(invalid(format!("cannot save to {written}: that file is not a snapshot"))
            .with_help("Choose another file, or delete that one first."));
    }
    run.save(&path, &Snapshot::write(&source, signs, groups))?;
    Ok(run.shown(&path))
}

fn free_name(run: &Run, timestamp: &str) -> SlashPath {
    // Windows allows no colon in a name.
    let stem = format!("{FOLDER}/{}", timestamp.replace(':', "-"));
    let names = (1..).map(|copy| if copy == 1 { format!("{stem}.json") } else { format!("{stem}-{copy}.json") });
    let mut paths = names.map(|name| run.session.project.root.join(&name));
    paths.find(|path| run.context.host.kind(path).is_err()).expect("the names never run out")
}
