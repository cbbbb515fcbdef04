//! Credits each change to the name that its file has now.

use fallow_host::SlashPath;
use rustc_hash::{FxHashMap, FxHashSet};

use super::log::{Origin, Record};
use crate::timeline::Touch;

/// `records` has children before their parents. The answer holds the files below `root`, as seen from there.
pub(super) fn follow(records: &[&Record], root: &SlashPath) -> FxHashMap<SlashPath, Vec<Touch>> {
    let mut touches: FxHashMap<&str, Vec<Touch>> = FxHashMap::default();
    let mut present_names: FxHashMap<&str, &str> = FxHashMap::default();
    let mut taken_later: FxHashSet<&str> = FxHashSet::default();
    for (commit, record) in records.iter().enumerate() {
        for change in &record.changes {
            let path = change.path.as_str();
            let present = present_names.get(path).copied().unwrap_or(path);
            touches.entry(present).or_default().push(Touch { commit, added: change.added, deleted: change.deleted });
            if change.origin != Origin::Same {
                taken_later.insert(path);
            }
            if let Origin::Renamed(former) = &change.origin {
                let is_first_rename = present_names.insert(former, present).is_none();
                // Unless a new file took the name, later changes to it come from a branch that had not seen the rename.
                if !taken_later.remove(former.as_str()) && is_first_rename {
                    let strays = touches.remove(former.as_str()).unwrap_or_default();
                    touches.entry(present).or_default().extend(strays);
                }
            }
        }
    }
    // A backslash is part of a name here, and `SlashPath` would turn it into the path of another file.
    let inside = touches.into_iter().filter(|(path, _)| !path.contains('\\'));
    inside.filter_map(|(path, touches)| Some((SlashPath::new(SlashPath::new(path).below(root)?), touches))).collect()
}
