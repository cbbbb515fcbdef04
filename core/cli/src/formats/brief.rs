//! A review as Markdown, short enough for a comment on a pull request.

use fallow_api::ReportFooter;
use fallow_api::operations::audit::{AuditBody, AuditVerdict};
use fallow_api::words::counted;
use fallow_findings::Headline;
use fallow_host::markup::{code, sentence};
use fallow_review::{Decisions, ReviewDecision};

use super::markdown::cut;
use super::{Format, listing};

const MOST_ITEMS: usize = 15;
/// Lets a job find its earlier comment, beside that of an audit.
const MARKER: &str = "<!-- fallow-id: fallow-review -->\n";

/// Nothing for a format that is not Markdown.
pub(crate) fn document(
    format: Format,
    Decisions { decisions, signal_count }: &Decisions,
    audit: Option<&AuditBody>,
    footer: &ReportFooter,
) -> Option<String> {
    let opening = match format {
        Format::Markdown | Format::GithubSummary => "",
        Format::PrCommentGithub | Format::PrCommentGitlab => MARKER,
        _ => return None,
    };
    let mut blocks = vec![format!("{opening}## Fallow review: {}", counted(*signal_count, "decision"))];
    blocks.extend(decisions.iter().enumerate().map(|(at, decision)| item(at + 1, decision)));
    blocks.extend((*signal_count > decisions.len()).then(|| format!("These are the {} gravest.", decisions.len())));
    blocks.extend(audit.map(findings));
    let gaps = footer.workspace_diagnostics.iter().filter(|it| it.degrades_analysis);
    let gaps = Vec::from_iter(gaps.map(|gap| format!("{} {}", code(&gap.path), sentence(&gap.message))));
    if !gaps.is_empty() {
        blocks.push(format!(
            "### Gaps\n\nThese may make the review incomplete.\n\n{}",
            cut("", gaps.into_iter(), MOST_ITEMS)
        ));
    }
    Some(blocks.join("\n\n") + "\n")
}

fn item(number: usize, decision: &ReviewDecision) -> String {
    let place = code(&format!("{}:{}", decision.anchor_file, decision.anchor_line));
    let lines = [Some(prose(&decision.question)), Some(prose(&decision.tradeoff)), whom_to_ask(decision, code)];
    let lines: String = lines.into_iter().flatten().map(|line| format!("\n   - {line}")).collect();
    format!("{number}. **{}** {place} <!-- {} -->{lines}", decision.category, decision.signal_id)
}

/// A name with a space in it is one code span, and a closing question mark stays outside any.
fn prose(text: &str) -> String {
    let (text, mark) = text.strip_suffix('?').map_or((text, ""), |text| (text, "?"));
    let parts = Vec::from_iter(text.split('`'));
    // Backticks that do not pair up, or touch, come from a name, and would run two spans together.
    if parts.len() % 2 == 0 || text.contains("``") || parts.iter().step_by(2).any(|it| sentence(it) != *it) {
        return sentence(text) + mark;
    }
    let quote = |(at, part): (usize, &&str)| if at % 2 == 1 { code(part) } else { (*part).to_owned() };
    parts.iter().enumerate().map(quote).collect::<String>() + mark
}

pub(crate) fn whom_to_ask(decision: &ReviewDecision, quote: fn(&str) -> String) -> Option<String> {
    let names = Vec::from_iter(decision.expert.iter().map(|name| quote(name)));
    let risk = if decision.bus_factor_one { " Only one person has changed this file lately." } else { "" };
    (!names.is_empty()).then(|| format!("Ask {}.{risk}", names.join(" or ")))
}

pub(crate) fn verdict(audit: &AuditBody) -> &'static str {
    match audit.verdict {
        AuditVerdict::Pass => "pass",
        AuditVerdict::Warn => "warn",
        AuditVerdict::Fail => "fail",
    }
}

fn findings(audit: &AuditBody) -> String {
    let line = |it: &Headline| format!("{} {}", code(&listing::span(it.path(), &it.places[0])), sentence(&it.message));
    let (found, files) =
        (counted(audit.gated.len(), "finding"), counted(audit.change.changed_files_count, "changed file"));
    let list = cut("", audit.gated.iter().map(line), MOST_ITEMS);
    let text =
        format!("### Audit: {}\n\n{found} for {files}. The verdict is for information only.\n\n{list}", verdict(audit));
    text.trim_end().to_owned()
}
