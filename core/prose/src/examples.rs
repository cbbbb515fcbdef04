//! Fenced blocks as examples. A block's language and standing may depend on the others on its page.

use crate::Example;
use crate::blocks::Fence;
use crate::code;
use crate::info::{Info, known_language};
use crate::labels::{Label, Versions};
use crate::lines::{is_blank, number};
use crate::mistakes::Remarks;

/// Where a block stands.
pub(crate) struct Setting {
    pub section: usize,
    pub is_quiet: bool,
    /// That of the nearest heading which is one.
    pub label: Option<Label>,
}

pub(crate) fn examples(blocks: Vec<(Fence, Setting)>, versions: &mut Versions) -> Vec<Example> {
    let infos: Vec<_> = blocks.iter().map(|(fence, _)| Info::read(fence.info)).collect();
    let usual = ["py", "js", "jsx", "ts", "tsx"]
        .into_iter()
        .map(|language| (infos.iter().filter(|info| info.language == language).count(), language))
        .filter(|&(count, _)| count > 0)
        .max_by_key(|&(count, _)| count)
        .map(|(_, language)| language);

    let mut drafts = Vec::with_capacity(blocks.len());
    for ((mut fence, setting), mut info) in blocks.into_iter().zip(infos) {
        let failed = clean(&mut fence.lines, &mut info, usual);
        let is_read = known_language(&info.language).is_some();
        let remarks = Remarks::read(if is_read { &fence.lines } else { &[] }, info.language == "py");
        let label = info.label.or(fence.label).or(setting.label);
        for label in label.iter().chain(remarks.labels()) {
            versions.note(label);
        }
        let lists_errors = fence.lines.iter().any(|line| line.trim_start().starts_with("// @errors:"));
        let example = Example {
            section: setting.section,
            language: info.language,
            code: fence.lines.iter().flat_map(|line| [line, "\n"]).collect(),
            line: number(fence.start),
            is_quiet: setting.is_quiet || fence.is_skipped || info.is_skipped || lists_errors,
            wrong_lines: Vec::new(),
        };
        drafts.push((example, fence.start, label, remarks, failed));
    }
    let finished = drafts.into_iter().map(|(mut example, start, label, remarks, mut wrong)| {
        example.is_quiet |= label.is_some_and(|label| versions.disowns(&label));
        wrong.extend(remarks.wrong_lines(versions));
        wrong.sort_unstable();
        wrong.dedup();
        example.wrong_lines = wrong.into_iter().map(|index| number(start + index)).collect();
        example
    });
    finished.collect()
}

/// Leaves only code, and settles its language. Gives the indices of the lines that a session shows failing.
fn clean(lines: &mut [&str], info: &mut Info, usual: Option<&str>) -> Vec<usize> {
    let first = lines.iter().find(|line| !is_blank(line)).copied().unwrap_or_default();
    let is_plain = matches!(&*info.language, "" | "text" | "txt" | "console" | "shell" | "sh" | "bash");
    if is_plain && code::is_python_prompt(first) {
        "py".clone_into(&mut info.language);
    }
    if info.language == "py"
        && let Some(prompt) = lines.iter().position(|line| code::is_python_prompt(line))
    {
        // A script may come before the session that tries it.
        let start = if info.is_session || first.starts_with('$') { 0 } else { prompt };
        return code::strip_session(&mut lines[start..], ">>>").into_iter().map(|index| start + index).collect();
    }
    if matches!(&*info.language, "js" | "ts") && (code::is_node_prompt(first) || first.trim_end() == "$ node") {
        return code::strip_session(lines, ">");
    }
    if info.is_diff || known_language(&info.language).is_some() && code::has_diff_marks(lines, &info.language) {
        code::apply_diff(lines);
    }
    code::drop_removed(lines);
    if let Some(usual) = usual.filter(|_| info.language == "diff" && code::looks_like_code(lines.iter().copied())) {
        usual.clone_into(&mut info.language);
    }
    Vec::new()
}
