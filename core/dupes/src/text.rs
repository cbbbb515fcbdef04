//! The parts of a report that need the text of the files, which the session does not keep.

use std::collections::BTreeMap;

use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_project::Project;
use heck::ToLowerCamelCase;

use crate::passage::NameHint;
use crate::{CloneGroup, CloneInstance, Copies};

enum Blank<'g> {
    Name(NameHint, &'g mut Option<String>),
    Fragment(&'g mut CloneInstance),
}

/// Adds suggested names and, on request, fragments. A file that has gone or shrunk meanwhile gives neither.
pub(crate) fn fill_in(groups: &mut [CloneGroup], project: &Project, fragments: bool) {
    let mut by_file: BTreeMap<SlashPath, Vec<Blank>> = BTreeMap::new();
    for Copies { instances, name_hint, suggested_name, .. } in groups.iter_mut().map(|group| &mut group.subject) {
        if let Some(hint) = *name_hint {
            by_file.entry(instances[0].file.clone()).or_default().push(Blank::Name(hint, suggested_name));
        }
        for instance in instances.iter_mut().filter(|_| fragments) {
            by_file.entry(instance.file.clone()).or_default().push(Blank::Fragment(instance));
        }
    }
    by_file.into_par_iter().for_each(|(file, blanks)| {
        let Ok(text) = project.read_text(&file) else { return };
        for blank in blanks {
            match blank {
                Blank::Name(hint, name) => *name = name_at(&text, hint),
                Blank::Fragment(instance) => {
                    let fragment = text.get(instance.bytes.start as usize..instance.bytes.end as usize);
                    instance.fragment = fragment.map(|fragment| fragment.replace("\r\n", "\n"));
                }
            }
        }
    });
}

fn name_at(text: &str, hint: NameHint) -> Option<String> {
    let rest = text.get(hint.offset as usize..)?.trim_start_matches('#');
    let name = rest.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '_' | '$')).next()?;
    let is_usable = name.starts_with(|first: char| !first.is_numeric()) && name != "constructor";
    is_usable.then(|| if hint.is_result { format!("get_{name}").to_lower_camel_case() } else { name.to_owned() })
}
