//! Security candidates, the most urgent first, each with the way that its value takes.

use fallow_api::operations::security::{SecurityCandidates, SecurityOutput, SecurityRequest};
use fallow_api::words::{counted, grouped};
use fallow_security::{HopRole, ReviewPriority, SecurityCandidate};
use serde_json::Value;

use super::{Human, View, ending};
use crate::formats::{self, Listing};
use crate::screen::{ERROR, FAINT, PLAIN, STRONG, WARNING};

const ROOM: usize = 10;
const EXIT_GATE_FAILED: u8 = 8;
const PRIORITIES: [(ReviewPriority, &str); 3] =
    [(ReviewPriority::High, "high"), (ReviewPriority::Medium, "medium"), (ReviewPriority::Low, "low")];

impl Human for SecurityCandidates {
    fn render(view: &mut View, _: &SecurityRequest, response: &SecurityOutput) {
        let findings = &response.security_findings;
        let tiers =
            PRIORITIES.map(|(priority, name)| (findings.iter().filter(|it| it.severity == priority).count(), name));
        let tiers = Vec::from_iter(
            tiers.iter().filter(|(count, _)| *count > 0).map(|(count, name)| format!("{} {name}", grouped(*count))),
        );
        let summary = format!("{}, unverified: {}", counted(findings.len(), "candidate"), tiers.join(", "));
        view.heading("Security", if findings.is_empty() { "no candidates" } else { &summary });
        let shown = view.limit(ROOM).min(findings.len());
        findings[..shown].iter().for_each(|finding| candidate(view, finding));
        if shown < findings.len() {
            view.screen.gap();
            view.more(findings.len() - shown, &view.rerun.in_full());
        }
        let blind = &response.blind_spots;
        if blind.unresolved_callee_sites + blind.unresolved_edge_files > 0 {
            let (calls, files) =
                (counted(blind.unresolved_callee_sites, "call"), counted(blind.unresolved_edge_files, "file"));
            view.heading("Not followed", &format!("{calls}, and the imports of {files}"));
        }
        ending::render(view, &response.header, &response.footer);
    }

    fn exit_code(_: &SecurityRequest, response: &SecurityOutput) -> u8 {
        if response.gate.as_ref().is_some_and(|gate| gate.new_count > 0) { EXIT_GATE_FAILED } else { 0 }
    }

    fn own_sarif(listing: &Listing, response: &SecurityOutput) -> Option<Value> {
        Some(formats::security_log(listing, response))
    }
}

fn candidate(view: &mut View, found: &SecurityCandidate) {
    let (style, priority) = [ERROR, WARNING, FAINT]
        .into_iter()
        .zip(PRIORITIES)
        .find(|(_, (it, _))| *it == found.severity)
        .map_or((FAINT, ""), |(style, (_, name))| (style, name));
    let cwe = found.cwe.map(|cwe| format!(", CWE-{cwe}")).unwrap_or_default();
    let place = view.location(&found.location.path, found.location.line);
    view.screen.gap();
    view.screen.put(style, priority).put(PLAIN, "  ").put(STRONG, &place).put(PLAIN, &format!("  {}", found.title));
    view.screen.put(FAINT, &format!(" ({}{cwe})", found.category)).end();
    let mut evidence = found.evidence.trim_start_matches("Unverified: ").to_owned();
    evidence.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    view.paragraph(&evidence);
    let between = found
        .trace
        .iter()
        .filter(|hop| matches!(hop.role, HopRole::CallArgument | HopRole::CallResult | HopRole::Intermediate));
    let mut between = Vec::from_iter(between.map(|hop| view.location(&hop.location.path, hop.location.line)));
    between.dedup();
    between.retain(|hop| *hop != place);
    if !between.is_empty() {
        view.paragraph(&format!("By way of {}.", between.join(", ")));
    }
    if let Some(calls) = found.runtime.and_then(|activity| activity.invocations) {
        view.paragraph(&format!("Its function had {} in the captures.", fallow_runtime::counted_calls(calls)));
    }
    view.screen.put(FAINT, &format!("  {}", found.verify)).end();
}
