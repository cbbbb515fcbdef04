//! The clone groups at one place, or the one with a given fingerprint.

use fallow_host::{Error, ErrorCode, SlashPath};
use serde::Serialize;
use tsify::Tsify;

use crate::{CloneGroup, CloneInstance, Copies, Found, Suggestion, text};

pub enum Target<'t> {
    Line(&'t SlashPath, u32),
    Fingerprint(&'t str),
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CloneTrace {
    /// The place asked about; for a fingerprint, where its first instance starts.
    #[tsify(type = "string")]
    pub file: SlashPath,
    pub line: u32,
    /// The instance of the first group that holds that place.
    pub matched_instance: CloneInstance,
    pub clone_groups: Vec<TracedClone>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct TracedClone {
    #[serde(flatten)]
    pub copies: Copies,
    pub suggestion: Suggestion,
}

impl Target<'_> {
    fn instance_in<'g>(&self, group: &'g CloneGroup) -> Option<&'g CloneInstance> {
        match *self {
            Self::Line(file, line) => {
                group.instances.iter().find(|at| at.file == *file && (at.start_line..=at.end_line).contains(&line))
            }
            Self::Fingerprint(fingerprint) => group.instances.first().filter(|_| group.fingerprint == fingerprint),
        }
    }

    fn not_found(&self, groups: &[CloneGroup]) -> Error {
        const SAME_OPTIONS: &str = "Trace with the options, such as mode and near, of the run that found the clone.";
        let (message, nearest) = match *self {
            Self::Fingerprint(fingerprint) => (format!("no clone group with fingerprint {fingerprint}"), None),
            Self::Line(file, line) => {
                let in_file = groups.iter().flat_map(|group| &group.instances).filter(|at| at.file == *file);
                let nearest = in_file.min_by_key(|at| at.start_line.abs_diff(line).min(at.end_line.abs_diff(line)));
                (format!("no clone found at {}:{line}", file.as_str()), nearest)
            }
        };
        Error::new(ErrorCode::TraceTargetNotFound, message).with_help(nearest.map_or(SAME_OPTIONS.to_owned(), |at| {
            format!("The nearest one is on lines {} to {}.", at.start_line, at.end_line)
        }))
    }
}

impl Found<'_> {
    pub fn trace(&self, target: &Target, fragments: bool) -> Result<CloneTrace, Error> {
        let mut groups: Vec<_> =
            self.groups.iter().filter(|group| target.instance_in(group).is_some()).cloned().collect();
        text::fill_in(&mut groups, self.project, fragments);
        let matched = groups.first().and_then(|group| target.instance_in(group));
        let matched_instance = matched.ok_or_else(|| target.not_found(&self.groups))?.clone();
        let traced = |group: CloneGroup| TracedClone { suggestion: Suggestion::of(&group), copies: group.subject };
        Ok(CloneTrace {
            file: matched_instance.file.clone(),
            line: if let Target::Line(_, line) = *target { line } else { matched_instance.start_line },
            matched_instance,
            clone_groups: groups.into_iter().map(traced).collect(),
        })
    }
}
