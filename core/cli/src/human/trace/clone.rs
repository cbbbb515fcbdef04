//! A clone: its copies, what merging them would save, and its code.

use fallow_api::operations::trace::clone::{TraceClone, TraceCloneOutput, TraceCloneRequest};
use fallow_api::words::counted;
use fallow_dupes::{CloneInstance, TracedClone};

use super::{ROWS, place, remarks, section, when};
use crate::human::{Human, View, dupes, ending};
use crate::screen::{FAINT, PLAIN, STRONG};

const MOST_INDENT: u32 = 16;

impl Human for TraceClone {
    fn render(view: &mut View, _: &TraceCloneRequest, response: &TraceCloneOutput) {
        let trace = &response.trace;
        let (at, groups) = (view.location(&trace.file, trace.line), counted(trace.clone_groups.len(), "clone group"));
        view.screen.put(STRONG, &format!("{at} is in {groups}")).end();
        trace.clone_groups.iter().for_each(|group| copies(view, group));
        code(view, &trace.matched_instance);
        ending::gaps(view, &response.footer.workspace_diagnostics);
    }
}

fn copies(view: &mut View, TracedClone { copies, suggestion }: &TracedClone) {
    section(view, &format!("Copies of {}", dupes::label(copies)), &copies.instances, |view, copy| {
        let size = Some(counted(copy.line_count(), "line"));
        [place(view, &copy.file, Some(copy.start_line)), remarks([size, when(copy.is_symlink, "a link")])]
    });
    let savings = counted(suggestion.estimated_savings, "line");
    view.paragraph(&format!("{}, to save about {savings}.", suggestion.description));
    view.screen.put(FAINT, &format!("  To accept it, add \"{}\" to duplicates.ignoredClones.", copies.key())).end();
}

fn code(view: &mut View, instance: &CloneInstance) {
    let Some(fragment) = &instance.fragment else { return };
    // The fragment starts in the middle of its first line.
    let text = " ".repeat(instance.start_col.min(MOST_INDENT) as usize) + &fragment.replace('\t', "  ");
    let lines: Vec<_> = (instance.start_line..).zip(text.lines()).take(view.limit(ROWS)).collect();
    view.heading("Code", &view.location(&instance.file, instance.start_line));
    let rows: Vec<_> =
        lines.iter().map(|(number, line)| [(FAINT, number.to_string()), (PLAIN, (*line).to_owned())]).collect();
    view.screen.table(&rows);
    view.more(text.lines().count() - rows.len(), &view.rerun.in_full());
}
