//! The explanation of a rule as Markdown, for `fallow explain` and the reference of rules.

use fallow_explain::{ExampleFile, Explanation};
use fallow_host::SlashPath;
use fallow_host::markup::{block, code};

/// Everything below the heading.
pub(crate) fn rule_page(explanation: &Explanation) -> String {
    let Explanation { id, summary, rationale, example, example_files, how_to_fix, .. } = explanation;
    let files: String = example_files.iter().map(file).collect();
    format!(
        "`{id}`: {summary} {rationale}\n\n**How to fix.** {how_to_fix}\n\n**Example.** {example}\n\n\
         <details><summary>Files</summary>\n\n{files}</details>\n"
    )
}

fn file(file: &ExampleFile) -> String {
    format!("{}\n\n{}\n\n", code(&file.path), block(SlashPath::new(&file.path).extension(), &file.code))
}
